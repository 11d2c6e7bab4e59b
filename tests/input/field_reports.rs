//! Inputs modelled on public bug reports give the values in `expected.json`.

use std::collections::BTreeSet;

use nodequake::report::{Action, Impact, ResourceReport, Status};
use serde_json::{Value, json};

use crate::{support, view};

fn file(name: &str) -> Vec<u8> {
    support::read(support::root().join("tests/field-reports").join(name))
}

/// The impact that a label states, or else the one that follows from its effect on the nodes.
fn impact(expected: &Value) -> Impact {
    if let Some(stated) = expected.get("impact") {
        return serde_json::from_value(stated.clone()).unwrap();
    }
    match expected["effect"].as_str().unwrap() {
        "none" => Impact::None,
        "nodes_added" => Impact::NodesAdded,
        "nodes_recreated_rolling" => Impact::NodesRecreated,
        "pool_destroyed" | "pool_destroyed_then_created" | "pool_created_then_destroyed" => {
            Impact::PoolDestroyed
        }
        "cluster_destroyed" => Impact::ClusterDestroyed,
        "uncertain" => Impact::Unknown,
        other => panic!("{other} needs an impact"),
    }
}

fn without_indexes(path: &str) -> String {
    path.split(['[', ']']).step_by(2).collect()
}

fn assert_resource(name: &str, found: &ResourceReport, expected: &Value) {
    let effect = expected["effect"].as_str().unwrap();
    let forcing: BTreeSet<_> = found.forces_replacement.iter().map(|path| without_indexes(path)).collect();
    assert_eq!(
        json!([found.action, found.order, forcing, found.perpetual, found.apply_fails, found.impact]),
        json!([
            expected["action"].as_str().unwrap().replace('-', "_"),
            expected["order"],
            expected["forces_replacement"],
            expected["perpetual"] == true,
            effect == "apply_fails",
            impact(expected),
        ]),
        "{name}: {}",
        found.address
    );
    if let Some(cause) = expected["caused_by"].as_str() {
        assert_eq!(found.caused_by, [cause], "{name}");
    }
}

#[test]
fn each_input_gives_its_expected_values() {
    let all: Value = serde_json::from_slice(&file("expected.json")).unwrap();
    let files = std::fs::read_dir(support::root().join("tests/field-reports")).unwrap().count();
    assert_eq!(all.as_object().unwrap().len(), files - ["README.md", "expected.json"].len());
    for (name, expected) in all.as_object().unwrap() {
        let plan = view::one_plan(file(name));
        assert_eq!(json!(plan.summary), expected["counts"], "{name}");
        assert_eq!(plan.status != Status::Complete, expected["incomplete"] == true, "{name}");

        let mut resources = expected["resources"].as_object().unwrap().clone();
        resources.retain(|_, resource| resource["action"] != "no-op" || resource["effect"] != "none");
        for (address, label) in &resources {
            assert_resource(name, view::resource(&plan, address), label);
        }
        for found in &plan.resources {
            let is_quiet = found.action == Action::NoOp && found.impact == Impact::None;
            assert!(is_quiet || resources.contains_key(&found.address), "{name}: {}", found.address);
        }
        for (output, action) in expected["outputs"].as_object().into_iter().flatten() {
            let found = plan.outputs.iter().find(|found| found.address == *output).unwrap();
            assert_eq!(json!(found.action), *action, "{name}");
        }
        for secret in expected["must_not_show"].as_array().into_iter().flatten() {
            let outputs = view::every_output(&String::from_utf8(file(name)).unwrap());
            assert!(!outputs.contains(secret.as_str().unwrap()), "{name}");
        }
    }
}

#[test]
fn yaml_dashes_that_atlantis_moved_are_not_removals() {
    let change = view::one_resource(file("atlantis-yaml-dashes.txt")).changes.remove(0);
    let before = change.before.unwrap();
    assert!(before.contains("hosts:\n  - shop.example.com\n"), "{before}");
    assert_eq!(before.replace("replicas: 2", "replicas: 3"), change.after.unwrap());
}

#[test]
fn a_timed_out_apply_shows_its_time_and_error() {
    let applied = view::one_resource(file("upgrade-timeout-ci-log.txt")).applied.unwrap();
    assert_eq!((applied.seconds, applied.finished), (Some(45 * 60), false));
    assert!(applied.error.unwrap().contains("timeout while waiting"));
}
