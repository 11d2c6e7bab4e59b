//! The report as text.

use crate::harness::{Folder, fixture, large_plan, plan, report_full_of, unwrapped};
use crate::support::{self, case_results, cases};
use nodequake::internal::analysis::Results;
use nodequake::internal::render::terminal::{Options, render};
use serde_json::json;

fn plain(report: &Results, all: bool) -> String {
    render(report, &Options { width: 100, colour: false, all })
}

#[track_caller]
fn assert_in_order(text: &str, parts: &[&str]) {
    let flat = unwrapped(text);
    let mut rest = flat.as_str();
    for part in parts {
        rest = rest.split_once(part).unwrap_or_else(|| panic!("no {part:?} in its place in:\n{text}")).1;
    }
}

#[test]
fn a_roll_goes_from_verdict_to_remedy() {
    let text = plain(&case_results("image-type", "plan.json"), false);
    assert!(text.starts_with("Both nodes of `default-pool-premium-skylark` are recreated\nGKE · "), "{text}");
    let line = r#"~ node_config[0].image_type = "COS" → "COS_CONTAINERD" ← recreates every node"#;
    assert_in_order(
        &text,
        &["0 to add, 2 to change, 0 to destroy", "How long: 8 to 20 min", line, "Before you apply"],
    );
    assert_in_order(&text, &["nodequake rules gke-image-type", "ignore_annotations = [", "Other changes"]);
    assert_in_order(
        &text,
        &["1 roll, 2 nodes in 1 zone, 2 waves", "surge 1, unavailable 0", "4 to 10 min a wave"],
    );
}

#[test]
fn every_case_shows_all_of_its_report_with_all() {
    for case in cases() {
        let report = case_results(&case, "plan.json");
        let text = unwrapped(&plain(&report, true));
        for resource in &report.plans[0].resources {
            let findings = resource.findings.iter();
            let code =
                findings.clone().flat_map(|finding| &finding.remedies).filter_map(|it| it.code.clone());
            let prose = findings.flat_map(|finding| [finding.title().to_owned(), finding.explanation()]);
            for part in prose.chain(code).chain([resource.address.clone()]) {
                assert!(text.contains(&unwrapped(&part)), "{case}: {part}");
            }
        }
    }
}

#[test]
fn a_plan_that_is_not_whole_says_so_in_its_headline() {
    let errored = plain(&case_results("errored", "plan.json"), false);
    assert!(
        errored.starts_with("Pool `general` is destroyed, and the plan failed\nIncomplete: "),
        "{errored}"
    );
    let mut targeted = plan([]);
    targeted["complete"] = false.into();
    let text = plain(&support::results_of("", targeted.to_string().as_bytes()), false);
    assert!(
        text.starts_with("The plan is partial, so the full effect is not known\n")
            && !text.contains("No disruption"),
        "{text}"
    );
}

#[test]
fn identical_findings_are_told_once_with_their_cause() {
    let text = plain(&case_results("keepers-upgrade", "plan.json"), false);
    assert_in_order(
        &text,
        &["3 pools are destroyed", "Cause: `module.cluster.random_id.name[", "(`keepers`) →"],
    );
    assert_eq!(text.matches("nodequake repair-state").count(), 1);
    assert!(!text.contains("No disruption"), "{text}");
}

#[test]
fn what_is_a_cause_in_one_workspace_is_none_in_another() {
    let keepers = fixture("keepers-upgrade", "plan.json");
    let mut ids_alone: serde_json::Value = serde_json::from_slice(&keepers).unwrap();
    ids_alone["resource_changes"].as_array_mut().unwrap().retain(|entry| entry["type"] == "random_id");
    let report = support::results([("a", keepers), ("b", ids_alone.to_string().into_bytes())]);
    let text = plain(&report, false);
    assert_in_order(&text, &["random_id", " in a (replace, create first) Cause", "Other changes", " in b "]);
}

#[test]
fn a_roll_that_follows_a_resize_gives_its_own_size() {
    let text = plain(&case_results("update-order", "plan.json"), false);
    let (before, after) =
        ("`logging_variant`: nodes recreated, 4 to 5 nodes,", "`version`: nodes recreated, 6 to 7");
    assert_in_order(&text, &["18 calls, 10 rolls, 42 to ", before, after]);
}

#[test]
fn checks_moves_drift_and_outputs_are_shown() {
    let text = plain(&case_results("core-actions", "plan.json"), false);
    assert_in_order(
        &text,
        &["`-replace`", "marked as tainted", "Moved from: google_container_node_pool.old_name"],
    );
    assert_in_order(
        &text,
        &["Failed check:", "should be regional", "Changed outside", "2 → 6", "Outputs", "retired"],
    );
}

#[test]
fn an_apply_log_stands_beside_the_prediction() {
    let log = |case| [fixture(case, "plan.txt"), fixture(case, "apply.txt")].concat();
    let folder = Folder::of("image-type").with("apply.log", log("image-type"));
    assert_in_order(&folder.run("explain .").out, &["Apply: took", "(predicted: 8 to 20 min)"]);
    let failed = folder.with("failed", log("pool-replace-name-clash")).run("explain failed");
    assert_in_order(&failed.out, &["Apply: failed", "already exists"]);
}

#[test]
fn many_plans_are_ranked_and_share_their_findings() {
    let keepers = (0..14).map(|index| (format!("env-{index}"), fixture("keepers-upgrade", "plan.json")));
    let others = ["no-changes", "destroy-all"].map(|case| (case.to_owned(), fixture(case, "plan.json")));
    let text = plain(&support::results(others.into_iter().chain(keepers)), false);
    assert_in_order(
        &text,
        &["destroy-all Cluster destroyed", "env-0 Pool destroyed", "no-changes No disruption"],
    );
    assert_in_order(&text, &["Before you apply", "Update the keepers in the state", "and 39 more)"]);
}

#[test]
fn a_large_plan_stays_short_and_keeps_the_worst_on_top() {
    let text = plain(&support::results_of("", large_plan(3000).as_bytes()), false);
    assert!(text.lines().count() < 300, "{text}");
    assert_in_order(
        &text,
        &["google_container_cluster.last", "995 more with the same edit", "Before you apply", "`--all`"],
    );
}

#[test]
fn long_values_are_shown_where_they_differ() {
    let side = |end: &str| json!({"text": "é".repeat(500) + end});
    let change = json!({"actions": ["update"], "before": side("old"), "after": side("new")});
    let plan = plan([json!({"address": "a.b", "change": change})]).to_string();
    assert_in_order(
        &plain(&support::results_of("", plan.as_bytes()), false),
        &["= \"…é", "éold\" →", "énew\""],
    );
}

#[test]
fn no_text_from_a_plan_emits_a_control_code() {
    const HOSTILE: &str = "a\x1b[2J\x1b]0;title\x07\r\u{9b}1m\u{202e}\x08\nforged line";
    let is_hidden = |c: char| (c.is_control() && c != '\n') || c == '\u{202e}';
    for all in [false, true] {
        let text = plain(&report_full_of(HOSTILE), all);
        assert!(
            text.contains("\\u001b[2J") && !text.contains(is_hidden) && !text.contains("\nforged"),
            "{text}"
        );
    }
    let errors =
        Folder::new().command("explain").arg(HOSTILE).env("CLICOLOR_FORCE", "1").output().unwrap().stderr;
    assert!(String::from_utf8(errors).unwrap().contains("a\\u001b[2J"));
}
