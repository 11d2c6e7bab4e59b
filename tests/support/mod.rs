//! What several test crates share.
#![allow(dead_code, reason = "each test crate uses its own part")]

use std::path::{Path, PathBuf};

use nodequake::internal::analysis::{self, Results};
use nodequake::internal::input::{self, Batch};
use nodequake::report::Report;

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

pub fn case_file(case: &str, file: &str) -> PathBuf {
    root().join("tests/plans").join(case).join(file)
}

/// The names of the folders in tests/plans that hold a plan.
pub fn cases() -> Vec<String> {
    let folders = std::fs::read_dir(root().join("tests/plans")).unwrap();
    let mut cases: Vec<String> =
        folders.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    cases.retain(|case| case_file(case, "plan.json").exists());
    cases.sort();
    assert!(!cases.is_empty());
    cases
}

pub fn read(path: impl AsRef<Path>) -> Vec<u8> {
    std::fs::read(&path).unwrap_or_else(|error| panic!("{}: {error}", path.as_ref().display()))
}

pub fn report(case: &str, file: &str) -> Report {
    nodequake::analyze(file, &read(case_file(case, file)))
        .unwrap_or_else(|error| panic!("{case}/{file}: {error}"))
}

/// What the fronts draw from, where `nodequake::analyze_all` gives the public report.
pub fn results<N: AsRef<str>, B: AsRef<[u8]>>(inputs: impl IntoIterator<Item = (N, B)>) -> Results {
    let mut batch = Batch::default();
    for (name, bytes) in inputs {
        batch.add(name.as_ref(), bytes.as_ref());
    }
    analysis::results(&batch.finish())
}

pub fn results_of(name: &str, bytes: impl AsRef<[u8]>) -> Results {
    analysis::results(&input::read(name, bytes.as_ref()).unwrap_or_else(|error| panic!("{name}: {error}")))
}

pub fn case_results(case: &str, file: &str) -> Results {
    results_of(file, read(case_file(case, file)))
}

/// Other projects' plans, which are not in this repository. Tests that read them are `#[ignore]`d,
/// and scripts/test runs them when the variable is set.
pub fn public_plans() -> PathBuf {
    std::env::var_os("NODEQUAKE_PUBLIC_PLANS").expect("NODEQUAKE_PUBLIC_PLANS names the folder").into()
}
