//! Making a change worse, adding an input or respelling a path never turns blocked into passed.

use std::sync::LazyLock;

use nodequake::internal::gate::{Terms, Threshold, read_policy};
use nodequake::internal::pack::Pack;
use nodequake::internal::{analysis, input};
use nodequake::report::{Impact, Report, Severity};
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use crate::harness::{Folder, fixture, plan, rolling_pool};

fn updated(kind: &str, attribute: &str) -> Value {
    let side = |value| json!({"name": "it", attribute: {"key": value}});
    json!({"address": format!("{kind}.it"), "change": {"actions": ["update"], "before": side("a"), "after": side("b")}})
}

fn deleted(kind: &str) -> Value {
    json!({"address": format!("{kind}.it"), "change": {"actions": ["delete"], "before": {"name": "it"}}})
}

static CHANGES: LazyLock<Vec<Value>> = LazyLock::new(|| {
    vec![
        updated("google_pubsub_topic", "labels"),
        updated("vendor_thing", "settings"),
        updated("google_container_node_pool", "setting_of_tomorrow"),
        deleted("vendor_other"),
        rolling_pool("web"),
        deleted("google_sql_database"),
        deleted("google_container_cluster"),
    ]
});

/// The same selectors as a flag or as a policy.
fn terms(thresholds: &[Threshold], as_policy: bool) -> Terms {
    if !as_policy {
        return Terms { fail_on: thresholds.to_vec(), ..Terms::default() };
    }
    let mut lists = [Vec::new(), Vec::new(), Vec::new()];
    for threshold in thresholds {
        let list = match threshold {
            Threshold::Impact(_) => 0,
            Threshold::Severity(_) => 1,
            Threshold::Harm(_) => 2,
        };
        lists[list].push(threshold.name());
    }
    let [impacts, severities, harms] = lists;
    let text = format!(
        "[[plans]]\nmatch = ['*']\nblock = {{ impacts = {impacts:?}, severities = {severities:?}, harms = {harms:?} }}"
    );
    Terms { policy: Some(read_policy(text.as_bytes()).unwrap().policy), ..Terms::default() }
}

fn gated(inputs: &[String], terms: &Terms) -> Report {
    let mut batch = input::Batch::default();
    for (index, text) in inputs.iter().enumerate() {
        batch.add(&format!("{index}.json"), text.as_bytes());
    }
    analysis::report(&Pack { gate: Some(terms.clone()), ..batch.finish() })
}

fn blocks(inputs: &[String], terms: &Terms) -> bool {
    !gated(inputs, terms).gate.unwrap().passed
}

fn text(changes: &[Value]) -> String {
    plan(changes.iter().cloned()).to_string()
}

proptest! {
    #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(18), failure_persistence: None, ..Config::default() })]

    #[test]
    fn whatever_stops_a_change_stops_a_worse_one(threshold in select(Threshold::all())) {
        let (flag, policy) = (terms(&[threshold], false), terms(&[threshold], true));
        let mut judged = Vec::new();
        for change in CHANGES.iter() {
            let input = [text(std::slice::from_ref(change))];
            prop_assert_eq!(blocks(&input, &flag), blocks(&input, &policy));
            judged.push(gated(&input, &flag));
        }
        let is_blocked = |report: &Report| !report.gate.as_ref().unwrap().passed;
        for stopped in judged.iter().filter(|report| is_blocked(report)) {
            for other in &judged {
                let is_worse = match threshold {
                    Threshold::Harm(_) => stopped.harms.iter().all(|harm| other.harms.contains(harm)),
                    // An unknown effect is stopped for what it may be, and not for its rank.
                    Threshold::Impact(named) if stopped.verdict == Impact::Unknown && named >= Impact::Unknown => false,
                    _ => other.severity > stopped.severity
                        || (other.severity == stopped.severity && other.verdict >= stopped.verdict),
                };
                prop_assert!(!is_worse || is_blocked(other), "{threshold:?} {}", other.headline);
            }
        }
    }

    #[test]
    fn one_more_change_or_input_never_opens_the_gate(
        thresholds in subsequence(Threshold::all(), 1..4),
        as_policy: bool,
        first in subsequence(CHANGES.clone(), 0..3),
        added in subsequence(CHANGES.clone(), 0..3),
        other in select(vec!["{", "No changes. Your infrastructure matches the configuration.", "Error: no"]),
    ) {
        let terms = terms(&thresholds, as_policy);
        if blocks(&[text(&first)], &terms) {
            prop_assert!(blocks(&[text(&first), text(&added)], &terms));
            prop_assert!(blocks(&[text(&added), text(&first)], &terms));
            prop_assert!(blocks(&[text(&first), other.into()], &terms));
            let new = added.iter().filter(|change| !first.contains(change));
            let together: Vec<Value> = first.iter().chain(new).cloned().collect();
            prop_assert!(blocks(&[text(&together)], &terms));
        }
    }
}

#[test]
fn a_gate_on_rolls_stops_every_danger_and_the_unknown() {
    let terms = terms(&[Threshold::Impact(Impact::NodesRecreated)], true);
    for change in CHANGES.iter() {
        let report = gated(&[text(std::slice::from_ref(change))], &terms);
        let should_stop = report.severity == Severity::Danger
            || matches!(report.verdict, Impact::Unknown | Impact::NodesRecreated);
        assert_eq!(!report.gate.unwrap().passed, should_stop, "{change}");
    }
}

#[test]
fn an_allowed_finding_does_not_hide_a_line_that_nothing_explains() {
    let side = |tier, other| json!({"name": "db", "settings": [{"tier": tier}], "of_tomorrow": other});
    let database = |other| {
        let change = json!({"actions": ["update"], "before": side("db-g1-small", 1), "after": side("db-f1-micro", other)});
        text(&[json!({"address": "google_sql_database_instance.it", "change": change})])
    };
    let policy = "[[plans]]\nmatch = ['*']\nblock.severities = ['unassessed']\nallow.harms = ['downtime']";
    let terms = Terms { policy: Some(read_policy(policy.as_bytes()).unwrap().policy), ..Terms::default() };
    assert!(!blocks(&[database(1)], &terms));
    assert!(blocks(&[database(2)], &terms));
}

#[cfg(unix)]
#[test]
fn a_plan_gets_the_same_section_however_its_path_is_spelt() {
    let strict_prod =
        "[[plans]]\nmatch = ['envs/prod/*']\nblock.severities = ['danger']\n[[plans]]\nmatch = ['*']";
    let lax_dev =
        "[[plans]]\nmatch = ['envs/dev/*']\n[[plans]]\nmatch = ['*']\nblock.severities = ['danger']";
    for policy in [strict_prod, lax_dev] {
        let folder = Folder::new()
            .with("policy.toml", policy)
            .with("envs/dev/plan.json", fixture("pool-replace", "plan.json"))
            .with("envs/prod/plan.json", fixture("pool-replace", "plan.json"));
        std::os::unix::fs::symlink("envs/prod", folder.path("live")).unwrap();
        let root = folder.path("").display().to_string();
        let name = folder.path("").file_name().unwrap().display().to_string();
        for (workspace, code) in [("prod", 2), ("dev", 0)] {
            for start in ["", "./", ".//", "envs/dev/../../", &root, &format!("../{name}/")] {
                for path in [format!("envs/{workspace}"), format!("envs//{workspace}/./plan.json")] {
                    folder.run(&format!("explain '{start}{path}' --policy policy.toml")).exits(code);
                }
            }
        }
        folder.run("explain live --policy policy.toml").exits(2);
        for (working_folder, path) in [("envs/prod", "plan.json"), ("envs", "prod"), ("envs/dev", "../prod")]
        {
            let mut command = folder.command(&format!("explain {path} --policy '{root}policy.toml'"));
            assert_eq!(
                command.current_dir(folder.path(working_folder)).output().unwrap().status.code(),
                Some(2)
            );
        }
    }
}

#[test]
fn a_folder_further_up_never_makes_a_policy_laxer() {
    let policy = "[[plans]]\nmatch = ['dev/*']\n[[plans]]\nmatch = ['*']\nblock.severities = ['danger']";
    let folder = Folder::new()
        .with("dev/policy.toml", policy)
        .with("dev/prod/plan.json", fixture("pool-replace", "plan.json"));
    let mut command = folder.command("explain prod --policy policy.toml");
    assert_eq!(command.current_dir(folder.path("dev")).output().unwrap().status.code(), Some(2));
}

#[test]
fn a_report_that_was_read_back_reaches_what_the_flag_blocks() {
    let rule =
        "types: '*'\nrules:\n  - {id: any-edit, summary: It is edited, changes: '*', severity: caution}\n";
    let mut changes = CHANGES.clone();
    changes.push(updated("google_container_attached_cluster", "size"));
    for change in changes {
        for inputs in [
            vec![text(std::slice::from_ref(&change))],
            vec![text(std::slice::from_ref(&change)), rule.into()],
        ] {
            let written = json!(gated(&inputs, &Terms::default()));
            let report: Report = serde_json::from_value(written).unwrap();
            assert!(report.errors.is_empty(), "{:?}", report.errors);
            for &impact in Impact::ALL {
                let blocked = blocks(&inputs, &terms(&[Threshold::Impact(impact)], false));
                assert_eq!(report.reaches(impact), blocked, "{impact:?} on {change}");
            }
        }
    }
}
