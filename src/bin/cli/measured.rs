//! Reads and writes the file of measured times.

use std::path::{Path, PathBuf};

use crate::Outcome;
use crate::args::Context;
use crate::files;
use crate::output;
use nodequake::internal::analysis::Results;
use nodequake::internal::follow::Measured;

const FILE: &str = "nodequake-measured.json";

pub fn path(context: &Context) -> PathBuf {
    context.measured.clone().unwrap_or_else(|| files::checkout().join(FILE))
}

pub fn parse(path: &Path, bytes: Option<Vec<u8>>) -> Outcome<Measured> {
    let Some(bytes) = bytes else { return Ok(Measured::default()) };
    Measured::read(&bytes).map_err(|message| files::about(path, message))
}

/// It is empty until an apply has written it.
pub fn from_disk(context: &Context) -> Outcome<Measured> {
    let path = path(context);
    parse(&path, path.exists().then(|| files::read_named(&path)).transpose()?)
}

/// The file is read again, since another apply may have written it meanwhile.
pub fn learn(context: &Context, results: &Results) -> Outcome<()> {
    let known = from_disk(context)?;
    let mut measured = known.clone();
    for plan in &results.plans {
        measured.learn(plan);
    }
    if measured != known {
        let path = path(context);
        files::write(&path, measured.to_json().as_bytes(), files::SHARED)?;
        output::note(&format!(
            "The time of a wave is now in {}. Commit it for later reviews.",
            path.display()
        ));
    }
    Ok(())
}
