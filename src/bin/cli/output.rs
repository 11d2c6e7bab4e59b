//! Standard output and standard error. A reader that stops reading is no error.

use std::io::{self, BufWriter, StdoutLock, Write};

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use nodequake::internal::prose::visible;

use crate::Outcome;

pub fn stream(write: impl FnOnce(&mut BufWriter<StdoutLock>) -> io::Result<()>) -> Outcome<()> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(format!("Cannot write the output: {error}"))
        }
        _ => Ok(()),
    }
}

pub fn print(text: impl AsRef<[u8]>) -> Outcome<()> {
    stream(|out| out.write_all(text.as_ref()))
}

/// Writes JSON with each `#` that follows another escaped. It means the same, but a CI runner no longer
/// finds a command such as `##[error]` in it.
pub struct JsonWriter<W> {
    out: W,
    follows_hash: bool,
}

impl<W> JsonWriter<W> {
    pub fn new(out: W) -> Self {
        Self { out, follows_hash: false }
    }
}

impl<W: Write> Write for JsonWriter<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut rest = bytes;
        while !rest.is_empty() {
            let length = memchr::memchr(b'#', rest).map_or(rest.len(), |hash| hash + 1);
            let piece;
            (piece, rest) = rest.split_at(length);
            let is_second_hash = self.follows_hash && piece == b"#";
            self.out.write_all(if is_second_hash { br"\u0023" } else { piece })?;
            self.follows_hash = piece.ends_with(b"#");
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

/// Follows `NO_COLOR` and `CLICOLOR_FORCE`, and turns escape codes on in a Windows console.
pub fn has_colour() -> bool {
    AutoStream::auto(io::stdout()).current_choice() != ColorChoice::Never
}

pub fn width() -> usize {
    terminal_size::terminal_size_of(io::stdout())
        .map_or(100, |(width, _)| usize::from(width.0).clamp(40, 110))
}

pub fn error(message: &str) {
    say(AnsiColor::Red.on_default().bold(), "error", message);
}

pub fn note(message: &str) {
    say(Style::new().bold(), "note", message);
}

fn say(style: Style, label: &str, message: &str) {
    _ = writeln!(anstream::stderr(), "{style}{label}:{style:#} {}", visible(message));
}
