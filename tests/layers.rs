//! The library's modules depend on each other one way only.

mod support;

use std::path::Path;

/// Each may use only those before it. docs/architecture.md lists them in this order.
const LAYERS: &[&str] = &[
    "decode", "report", "plan", "diff", "rollout", "rules", "accept", "pack", "input", "analysis", "render",
    "view", "repair",
];

fn source(path: &Path) -> String {
    match std::fs::read_dir(path) {
        Ok(entries) => entries.map(|entry| source(&entry.unwrap().path())).collect(),
        Err(_) => String::from_utf8(support::read(path)).unwrap(),
    }
}

/// The first name of each `crate::a` and `crate::{a, b}`.
fn used(source: &str) -> impl Iterator<Item = &str> {
    let paths = source.split("crate::").skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(list) => list.split('}').next().unwrap().split(',').map(str::trim).collect(),
        None => vec![rest],
    });
    paths.filter_map(|path| path.split(|c: char| !c.is_alphanumeric()).next())
}

#[test]
fn no_module_uses_a_later_one() {
    let mut seen = 0;
    for entry in std::fs::read_dir(support::root().join("src")).unwrap() {
        let path = entry.unwrap().path();
        let module = path.file_stem().unwrap().to_str().unwrap();
        if module == "bin" || module == "lib" {
            continue;
        }
        let place = LAYERS.iter().position(|layer| *layer == module).expect("every module is a layer");
        for other in used(&source(&path)) {
            assert!(LAYERS[..=place].contains(&other), "{module} uses {other}");
            seen += 1;
        }
    }
    assert!(seen > LAYERS.len());
}
