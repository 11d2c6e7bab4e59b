//! Reads files within the size limit, and writes them whole or not at all.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use nodequake::internal::input::{MAX_BYTES, check_size};
use nodequake::internal::prose::code;

use crate::Outcome;

/// Unix permissions, before the umask.
pub const SHARED: u32 = 0o666;
pub const OWNER_ONLY: u32 = 0o600;

/// A pipe that gives more than this gets room for the whole limit at once.
const SMALL_BYTES: u64 = 16 << 20;

/// The path as the user would type it, with forward slashes everywhere.
pub fn name(path: &Path) -> String {
    let path = path.strip_prefix(".").ok().filter(|rest| !rest.as_os_str().is_empty()).unwrap_or(path);
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

pub fn code_name(path: &Path) -> String {
    code(name(path))
}

/// A message that starts with the file that it is about.
pub fn about(path: &Path, message: impl Display) -> String {
    format!("{}: {message}", name(path))
}

/// As `read`, with the file's name in the error.
pub fn read_named(path: &Path) -> Outcome<Vec<u8>> {
    read(path).map_err(|message| about(path, message))
}

pub fn read(path: &Path) -> Outcome<Vec<u8>> {
    let file = File::open(path).map_err(cannot_read)?;
    let size = file.metadata().map_err(cannot_read)?.len();
    check_size(size).map_err(|error| error.to_string())?;
    read_stream(file, size as usize)
}

/// Stops at the limit, since a pipe has no size to check beforehand.
pub fn read_stream(stream: impl Read, expected: usize) -> Outcome<Vec<u8>> {
    let mut stream = stream.take(MAX_BYTES + 1);
    let mut bytes = Vec::with_capacity(expected);
    let first = SMALL_BYTES.max(expected as u64 + 1);
    stream.by_ref().take(first).read_to_end(&mut bytes).map_err(cannot_read)?;
    if bytes.len() as u64 == first {
        // A growing buffer is copied each time it doubles. Memory that is only reserved costs nothing.
        bytes.reserve_exact(stream.limit() as usize);
        stream.read_to_end(&mut bytes).map_err(cannot_read)?;
    }
    check_size(bytes.len() as u64).map_err(|error| error.to_string())?;
    Ok(bytes)
}

pub fn cannot_read(error: io::Error) -> String {
    match error.kind() {
        io::ErrorKind::NotFound => "There is no such file or folder.".into(),
        _ => format!("It cannot be read: {error}."),
    }
}

/// Compares the files themselves, so that no symbolic or hard link gets past.
pub fn refuse_overwrite(output: &Path, inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Outcome<()> {
    // Only regular files are compared, because opening a named pipe would block.
    if !output.is_file() {
        return Ok(());
    }
    for input in inputs {
        let input = input.as_ref();
        if input.is_file() && same_file::is_same_file(input, output).unwrap_or(false) {
            return Err(format!(
                "Writing {} would overwrite the input {}. Give another path.",
                code_name(output),
                code_name(input)
            ));
        }
    }
    Ok(())
}

/// A new file that only its owner can read, and that is not removed.
pub fn temporary(prefix: &str, suffix: &str) -> Outcome<(File, PathBuf)> {
    let file = tempfile::Builder::new().prefix(prefix).suffix(suffix).tempfile();
    file.and_then(|file| Ok(file.keep()?)).map_err(|error| format!("Cannot make a temporary file: {error}."))
}

/// For a saved plan, which holds secrets. Only its owner can enter it, and it is removed when it is dropped.
pub fn private_folder() -> Outcome<tempfile::TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder
        .prefix("nodequake-")
        .tempdir()
        .map_err(|error| format!("Cannot make a temporary folder: {error}."))
}

/// The root of the Git checkout, or else the working folder.
pub fn checkout() -> PathBuf {
    let here = std::env::current_dir().unwrap_or_default();
    here.ancestors().find(|folder| folder.join(".git").exists()).unwrap_or(&here).into()
}

pub fn write(path: &Path, bytes: &[u8], mode: u32) -> Outcome<()> {
    without_interruption(|| write_and_rename(path, bytes, mode))
        .map_err(|error| format!("Cannot write {}: {error}.", code_name(path)))
}

#[cfg_attr(not(unix), expect(unused_variables, reason = "only Unix has modes"))]
fn write_and_rename(path: &Path, bytes: &[u8], mode: u32) -> io::Result<()> {
    // A rename would replace a device or a pipe with a file.
    if path.exists() && !path.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    // `kill -9` or a power cut can still leave this file behind, so it is not hidden.
    let mut builder = tempfile::Builder::new();
    builder.prefix("nodequake-").suffix(".partial");
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(mode));
    let mut file = builder.tempfile_in(path.parent().unwrap_or(&path))?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist(&path)?;
    Ok(())
}

/// Holds back signals such as Ctrl-C until `work` has renamed or removed its temporary file.
/// The mask covers only this thread, so no other may be running.
#[cfg(unix)]
fn without_interruption(work: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
    use nix::sys::signal::{SigSet, SigmaskHow};

    let previous = SigSet::all().thread_swap_mask(SigmaskHow::SIG_BLOCK)?;
    let result = work();
    previous.thread_set_mask()?;
    result
}

#[cfg(not(unix))]
fn without_interruption(work: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
    work()
}
