//! Walks the providers' schemas. `--nocapture` prints the shares.

use nodequake::report::Impact;

use crate::plans::{cluster, pool};
use crate::support;

const CLUSTER: &str = "google_container_cluster";
const POOL: &str = "google_container_node_pool";

#[derive(PartialEq)]
enum Class {
    Classified,
    NotEstablished,
    Unlisted,
}

/// An attribute is classified if an update of it has a known effect, or a rule explains why it replaces.
fn class(kind: &str, path: &str) -> Class {
    let base = if kind == POOL { pool() } else { cluster().set("node_pool.node_count", 2) };
    let updated = base.clone().edit(path, "1", "2").report();
    if updated.impact != Impact::Unknown {
        return Class::Classified;
    }
    if updated.findings.iter().all(|finding| finding.rule != "gke-unknown-change") {
        return Class::NotEstablished;
    }
    let replaced = base.force(path, "1", "2").report();
    let mut notes = replaced.changes.iter().filter_map(|change| change.annotation.as_ref());
    if notes.any(|note| !note.rule.ends_with("-destroyed")) { Class::Classified } else { Class::Unlisted }
}

fn attributes(major: u32, kind: &str, role: &str) -> Vec<String> {
    let table =
        String::from_utf8(support::read(support::root().join(format!("tests/schema/google-{major}.tsv"))))
            .unwrap();
    let lines = table.lines().map(|line| line.split('\t').collect::<Vec<_>>());
    let paths: Vec<String> =
        lines.filter(|line| line[0] == kind && line[2] == role).map(|line| line[1].into()).collect();
    assert!(!paths.is_empty());
    paths
}

#[test]
fn every_configurable_attribute_is_classified_or_listed_as_not_established() {
    for major in 4..=7 {
        for (kind, least) in [(POOL, 95), (CLUSTER, 90)] {
            let paths = attributes(major, kind, "configurable");
            let classes: Vec<_> = paths.iter().map(|path| (path, class(kind, path))).collect();
            let having = |wanted: Class| {
                classes.iter().filter(move |(_, class)| *class == wanted).map(|(path, _)| *path)
            };
            let unlisted: Vec<_> = having(Class::Unlisted).collect();
            assert!(unlisted.is_empty(), "google {major}, {kind}: no rule names {unlisted:?}");

            let classified = having(Class::Classified).count();
            let is_own =
                |path: &&String| !path.starts_with("node_pool.") && !path.starts_with("node_config.");
            let (own, own_classified) =
                (paths.iter().filter(is_own).count(), having(Class::Classified).filter(is_own).count());
            println!(
                "google {major} {kind}: {classified} of {}; outside pool blocks {own_classified} of {own}",
                paths.len()
            );
            assert!(
                classified * 100 >= paths.len() * least && own_classified * 100 >= own * least,
                "google {major}, {kind}: {classified} of {}, and {own_classified} of {own}",
                paths.len()
            );
        }
    }
}

#[test]
fn an_output_that_becomes_unknown_raises_no_alarm() {
    for (kind, base) in [(POOL, pool()), (CLUSTER, cluster())] {
        for path in attributes(7, kind, "output") {
            let impact = base.clone().edit(&path, "1", crate::plans::UNKNOWN).report().impact;
            assert!(impact <= Impact::Live, "{kind} {path}: {impact}");
        }
    }
}
