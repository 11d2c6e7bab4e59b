//! The library's modules depend on each other one way only.

mod support;

use std::path::{Path, PathBuf};

/// Each may use only those before it. docs/architecture.md lists them in this order.
const LAYERS: &[&str] = &[
    "decode", "sort", "groups", "fields", "measure", "prose", "roll", "report", "plan", "snapshot", "drain",
    "catalog", "diff", "judge", "checks", "results", "follow", "gate", "pack", "input", "words", "analysis",
    "render", "view", "repair", "cases",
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

/// Every Rust file below a folder, without its unit tests.
fn files(folder: &Path) -> Vec<(PathBuf, String)> {
    let mut found = Vec::new();
    for entry in std::fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            found.extend(files(&path));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let text = source(&path);
            found.push((path, text.split("#[cfg(test)]").next().unwrap().to_owned()));
        }
    }
    found
}

/// Each platform's folder in src/checks, and the words that would name it.
const PLATFORMS: &[(&str, &[&str])] = &[
    ("gke", &["gke", "google_container", "node_config", "\"node_pool\"", "\"node_pool."]),
    ("eks", &[" eks", "\"eks", "aws_eks", "launch_template", "autoscaling_group"]),
    ("aks", &[" aks", "\"aks", "azurerm_kubernetes", "\"default_node_pool"]),
    ("gce", &["compute engine", "instance_group_manager"]),
];

/// The registry lists the platforms, and the crate's and the command's introductions say what they are for.
const MAY_NAME_A_PLATFORM: &[&str] = &["checks/mod.rs", "lib.rs", "bin/cli/args.rs", "bin/web/ui/welcome.rs"];

#[test]
fn nothing_outside_a_platforms_folder_names_it() {
    let src = support::root().join("src");
    for (path, text) in files(&src) {
        if MAY_NAME_A_PLATFORM.iter().any(|allowed| path == src.join(allowed)) {
            continue;
        }
        let text = text.to_lowercase();
        for (folder, words) in PLATFORMS {
            let is_inside = path.starts_with(src.join("checks").join(folder));
            let named = words.iter().find(|word| text.contains(**word));
            assert!(is_inside || named.is_none(), "{} names {named:?}", path.display());
        }
    }
}

#[test]
fn code_names_only_rules_that_exist_and_each_of_them_once() {
    let all: String = files(&support::root().join("src")).into_iter().map(|(_, text)| text).collect();
    let named: Vec<&str> =
        all.split("Named::new(\"").skip(1).filter_map(|rest| rest.split('"').next()).collect();
    for id in &named {
        assert!(nodequake::internal::rules::has_rule(id), "{id} is no rule");
    }
    for rule in nodequake::internal::rules::all() {
        let times = usize::from(named.contains(&rule.id.as_str()));
        assert_eq!(all.matches(&format!("\"{}\"", rule.id)).count(), times, "{}", rule.id);
    }
}

/// The text between each pair of quotes, outside comments. A platform's descriptor may have its own words.
fn literals(source: &str) -> Vec<String> {
    let is_code = |line: &&str| !["//", "later: "].iter().any(|start| line.trim_start().starts_with(start));
    let code = source.lines().filter(is_code).collect::<Vec<_>>().join("\n");
    let code = code.replace("\\\\", "").replace("\\\"", "").replace("'\"'", "");
    code.split('"').skip(1).step_by(2).map(String::from).collect()
}

#[test]
fn rules_in_code_state_facts_and_write_no_sentence() {
    let is_word = |word: &&str| !word.is_empty() && word.chars().all(|c| c.is_ascii_alphabetic() || c == '.');
    let is_prose =
        |text: &str| text.split(' ').collect::<Vec<_>>().windows(4).any(|run| run.iter().all(is_word));
    assert!(is_prose("The old pool goes first."));
    let src = support::root().join("src");
    for (path, text) in [files(&src.join("checks")), files(&src.join("judge"))].concat() {
        let sentence = literals(&text).into_iter().find(|literal| is_prose(literal));
        assert_eq!(sentence, None, "{}: put it under `facts` in a rule file", path.display());
    }
}

#[test]
fn the_interpreter_names_no_providers_type() {
    for (path, text) in files(&support::root().join("src/judge")) {
        let named = ["\"google_", "\"aws_", "\"azurerm_"].into_iter().find(|prefix| text.contains(prefix));
        assert_eq!(named, None, "{}", path.display());
    }
}
