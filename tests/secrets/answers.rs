//! An unrelated secret changes no answer, and a value that is truly masked never makes one calmer.

use std::collections::BTreeSet;

use nodequake::internal::repair::{Repair, Scope};
use nodequake::internal::{accept, analysis, input};
use nodequake::report::{Impact, PlanReport};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Value, json};

use crate::outputs::{document, seeded, sensitive_variable, unrelated_secret};
use crate::{make, support, view};

fn coincidence(file: &str) -> Vec<u8> {
    support::read(support::root().join("tests/secrets/coincidences").join(file))
}

#[test]
fn a_remedy_keeps_its_instance_keys() {
    let report = serde_json::to_string(&view::report(coincidence("moved-block.json"))).unwrap();
    assert!(report.contains("moved {") && !report.contains("sensitive value"), "{report}");
}

#[test]
fn an_acceptance_still_matches() {
    let mut pack = input::read("plan", &coincidence("accepted-roll.json")).unwrap();
    let address = r#"module.gke["prod"].google_container_node_pool.p"#;
    let file = json!({"version": 1, "accepted": [{"address": address, "impact": "nodes_recreated", "reason": "ok"}]});
    pack.accepted = accept::read(file.to_string().as_bytes()).unwrap();
    assert_eq!(analysis::report(&pack).plans[0].resources[0].accepted.as_deref(), Some("ok"));
}

#[test]
fn a_reference_to_a_secret_is_none() {
    let outputs = view::every_output(&String::from_utf8(coincidence("existing-secret.json")).unwrap());
    assert!(!outputs.contains("sensitive value"), "{outputs}");
}

#[test]
fn a_marked_block_still_shows_which_attribute_changes() {
    assert_eq!(view::one_plan(coincidence("block-element-marked.json")).verdict, Impact::NodesRecreated);
}

#[test]
fn a_sensitive_variable_that_spells_a_setting_leaves_the_setting() {
    let mut plan = document("mig-proactive");
    let sections = sensitive_variable("PROACTIVE");
    plan["variables"] = sections["variables"].clone();
    plan["configuration"]["root_module"]["variables"] =
        sections["configuration"]["root_module"]["variables"].clone();
    assert_eq!(view::one_plan(plan.to_string()).verdict, Impact::NodesRecreated);
}

#[test]
fn a_secret_that_spells_a_duration_or_a_key_changes_no_answer() {
    for (case, word) in [
        ("blue-green", "1800s"),
        ("image-type", "cloud.google.com/neg"),
        ("image-type", "ingress"),
        ("legacy-endpoints", "disable-legacy-endpoints"),
    ] {
        let plan = document(case);
        assert!(plan.to_string().contains(word));
        let expected = answer(&view::one_plan(plan.to_string()));
        assert_eq!(answer(&view::one_plan(with_secret(plan, word))), expected, "{word}");
    }
}

/// The strings of a value, their parts between separators, and its keys.
fn add_words(value: &Value, words: &mut BTreeSet<String>) {
    match value {
        Value::String(text) => {
            words.extend(text.split(['/', '.', '-', '"', '[', ']']).map(String::from));
            words.extend(text.split('/').map(String::from));
            words.insert(text.clone());
        }
        Value::Number(number) => drop(words.insert(number.to_string())),
        Value::Array(items) => {
            for item in items {
                add_words(item, words);
            }
        }
        Value::Object(members) => {
            for (key, member) in members {
                words.insert(key.clone());
                add_words(member, words);
            }
        }
        _ => {}
    }
}

/// The words of a plan that someone could also keep in a Secret. A generated id is none: a Secret
/// that holds one holds a true copy.
fn own_words(plan: &Value) -> Vec<String> {
    let mut words = BTreeSet::from(["prod", "production", "default", "main"].map(String::from));
    for entry in plan["resource_changes"].as_array().into_iter().flatten() {
        let mut entry = entry.clone();
        for side in ["before", "after"] {
            if let Some(body) = entry["change"][side].as_object_mut() {
                body.retain(|name, _| !name.starts_with("b64_") && !name.contains("fingerprint"));
            }
        }
        add_words(&entry, &mut words);
    }
    words.retain(|word| word.len() >= 4 && !word.contains("CANARY"));
    words.into_iter().collect()
}

fn with_secret(mut plan: Value, word: &str) -> String {
    let mut changes = plan["resource_changes"].as_array().cloned().unwrap_or_default();
    changes.push(unrelated_secret(word));
    plan["resource_changes"] = changes.into();
    plan.to_string()
}

/// What gates, acceptances and people act on. The words of a title may quote a masked label.
fn answer(plan: &PlanReport) -> Value {
    let mut resources = Vec::new();
    for resource in &plan.resources {
        let findings: Vec<Value> = resource
            .findings
            .iter()
            .map(|finding| json!([finding.rule, finding.impact, finding.apply_fails]))
            .collect();
        resources.push(json!([resource.address, resource.impact, resource.changes.len(), findings]));
    }
    json!([plan.verdict, plan.status, resources])
}

#[test]
fn repair_state_writes_the_same_state_beside_any_unrelated_secret() {
    let state = support::read(support::case_file("keepers-upgrade", "before.tfstate"));
    let repaired = |plan: &str| {
        let repair = Repair::from_plan(plan.as_bytes(), Scope::Pools).unwrap();
        repair.apply(&state).ok().flatten().map(|repaired| repaired.text)
    };
    let plan = document("keepers-upgrade");
    let expected = repaired(&plan.to_string());
    assert!(expected.is_some());
    let mut words = own_words(&plan);
    words.retain(|word| repaired(&with_secret(plan.clone(), word)) != expected);
    assert!(words.is_empty(), "{words:?}");
}

/// For each part of a value, a mask that marks only that part.
fn single_masks(value: &Value) -> Vec<Value> {
    let mut masks = Vec::new();
    match value {
        Value::Object(members) => {
            for (key, member) in members {
                masks.extend(single_masks(member).into_iter().map(|mask| json!({key: mask})));
            }
        }
        Value::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                for mask in single_masks(item) {
                    masks.push([vec![json!(false); index], vec![mask]].concat().into());
                }
            }
        }
        _ => {}
    }
    if !value.is_null() {
        masks.push(json!(true));
    }
    masks
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_secret_that_holds_one_of_the_plans_own_words_changes_no_answer(
        case in select(support::cases()),
        choice in any::<Index>(),
    ) {
        let plan = document(&case);
        let words = own_words(&plan);
        let word = choice.get(&words);
        let expected = answer(&view::one_plan(make::fixture(&case, "plan.json")));
        prop_assert_eq!(answer(&view::one_plan(with_secret(plan, word))), expected, "{}", word);
    }

    #[test]
    fn marking_any_one_value_never_gives_a_calmer_verdict(
        case in select(support::cases()),
        choices in any::<[Index; 2]>(),
    ) {
        let mut plan = document(&case);
        let plain = view::one_plan(plan.to_string()).verdict;
        let entries = plan["resource_changes"].as_array_mut().into_iter().flatten();
        let mut changed: Vec<_> = entries.filter(|entry| entry["change"]["after"].is_object()).collect();
        prop_assume!(!changed.is_empty() && plain >= Impact::Unknown);
        let change = &mut choices[0].get_mut(&mut changed)["change"];
        let mask = choices[1].get(&single_masks(&change["after"])).clone();
        change["after_sensitive"] = mask.clone();
        let marked = view::one_plan(plan.to_string());
        let verdict = marked.verdict;
        // A deletion elsewhere in the plan outranks `unknown` in the verdict.
        let is_doubted = marked.resources.iter().any(|resource| resource.impact == Impact::Unknown);
        prop_assert!(verdict >= plain || is_doubted, "{mask}: {plain:?} became {verdict:?}");
    }
}
