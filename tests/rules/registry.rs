//! What must hold of every rule.

use std::collections::HashSet;

use nodequake::internal::pack::{LinkOptions, link};
use nodequake::internal::render::rules::{explain, list, reference};
use nodequake::internal::{input, rules};

use crate::plans::{fired, report, to_json};
use crate::{examples, support};

#[test]
fn each_rule_fires_on_its_example_and_not_on_the_near_miss() {
    for (rule, fires, near_miss) in examples::all() {
        assert!(fired(&report(&fires)).contains(&rule), "{rule} is silent: {:?}", fired(&report(&fires)));
        assert!(!fired(&report(&near_miss)).contains(&rule), "{rule} fires on its near miss");
    }
}

#[test]
fn each_rule_has_an_example() {
    let tested: HashSet<&str> = examples::all().iter().map(|example| example.0).collect();
    let untested: Vec<&str> =
        rules::listings().iter().map(|listing| listing.rule.id).filter(|id| !tested.contains(id)).collect();
    // These need a snapshot, and tests/workloads sees to it that each fires.
    let untested: Vec<&str> = untested.into_iter().filter(|id| !id.starts_with("workload-")).collect();
    assert!(untested.is_empty(), "add a line to rows.txt or a pair to examples.rs for {untested:?}");
}

#[test]
fn each_rule_is_complete() {
    let mut ids = HashSet::new();
    for rule in rules::listings().into_iter().map(|listing| listing.rule) {
        assert!(ids.insert(rule.id), "{} is used twice", rule.id);
        assert!(rule.id.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-'), "{}", rule.id);
        assert!(
            !rule.summary.ends_with('.')
                && rule.explanation.ends_with('.')
                && rule.remedy.text.ends_with('.'),
            "{}",
            rule.id
        );
        assert!(
            !rule.sources.is_empty() && rule.sources.iter().all(|source| source.starts_with("https://")),
            "{}",
            rule.id
        );
        for text in [rule.summary, rule.explanation, rule.remedy.title, rule.remedy.text] {
            assert!(text.matches('`').count() % 2 == 0 && !text.contains("  "), "{}: {text}", rule.id);
        }
    }
}

/// A link falls back on the whole resource when its rules read something that `context` omits.
#[test]
fn a_link_carries_what_each_rule_reads_and_no_more() {
    for (rule, fires, near_miss) in examples::all() {
        for entries in [fires, near_miss] {
            let entries: Vec<_> = entries.into_iter().map(|entry| entry.with_unchanged("UNREAD")).collect();
            let pack = input::read("plan.json", &to_json(&entries)).unwrap();
            let url = link(
                &pack,
                &LinkOptions { viewer_url: "https://viewer.example/", budget: usize::MAX, minimal: false },
            )
            .url;
            let opened = nodequake::analyze("link", url.as_bytes()).unwrap();
            assert_eq!(opened.plans[0].resources, report(&entries).resources, "{rule}");
            let carried = format!("{:?}", input::read("link", url.as_bytes()).unwrap());
            assert!(!carried.contains("UNREAD"), "{rule} reads an attribute that is in no context list");
        }
    }
}

#[test]
fn the_list_and_the_explanations_cover_the_registry() {
    assert_eq!(list().lines().count(), rules::listings().len());
    assert!(list().lines().all(|line| explain(line.split(' ').next().unwrap()).is_some()));
    assert_eq!(explain("gke"), None);
    let text = explain("gke-machine-type").unwrap();
    for part in [
        "`node_config.machine_type`",
        "`nodes_recreated`",
        "from 5.10.0",
        "Evidence: documented",
        "Remedy: ",
        "https://",
    ] {
        assert!(text.contains(part), "no {part} in {text}");
    }
}

pub fn assert_page_is_current(page: &str, text: &str) {
    let path = support::root().join("docs").join(page);
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&path, text).unwrap();
    }
    assert!(
        support::read(path) == text.as_bytes(),
        "docs/{page} is stale: run `UPDATE_DOCS=1 cargo test --test rules reference`"
    );
}

#[test]
fn the_reference_is_current() {
    for page in reference() {
        assert_page_is_current(&page.path, &page.text);
    }
}
