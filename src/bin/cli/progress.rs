//! A line on the terminal that says what is being done, once the work has taken a while.

use std::io::{IsTerminal, Write, stderr};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use nodequake::internal::prose::{shorten, visible};

const QUIET_AT_FIRST: Duration = Duration::from_millis(500);
const TICK: Duration = Duration::from_millis(100);
const CLEAR_LINE: &str = "\r\x1b[K";

/// The line is gone once this is dropped.
pub struct Progress {
    /// `None` unless standard error is a terminal.
    drawer: Option<Drawer>,
}

struct Drawer {
    texts: Sender<String>,
    thread: JoinHandle<()>,
}

impl Progress {
    pub fn start() -> Self {
        if !stderr().is_terminal() {
            return Self { drawer: None };
        }
        let (texts, receiver) = channel();
        let thread = std::thread::spawn(move || draw_until_disconnected(&receiver));
        Self { drawer: Some(Drawer { texts, thread }) }
    }

    pub fn show(&self, text: &str) {
        if let Some(drawer) = &self.drawer {
            _ = drawer.texts.send(shorten(&visible(text), 64).into_owned());
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some(Drawer { texts, thread }) = self.drawer.take() {
            drop(texts);
            _ = thread.join();
        }
    }
}

fn draw_until_disconnected(texts: &Receiver<String>) {
    let start = Instant::now();
    let mut text = String::new();
    let mut is_drawn = false;
    loop {
        match texts.recv_timeout(TICK) {
            Ok(next) => text = next,
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => break,
        }
        if start.elapsed() > QUIET_AT_FIRST && !text.is_empty() {
            _ = write!(stderr(), "{CLEAR_LINE}{text} ({} s)", start.elapsed().as_secs());
            is_drawn = true;
        }
    }
    if is_drawn {
        _ = write!(stderr(), "{CLEAR_LINE}");
    }
}
