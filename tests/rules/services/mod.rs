//! Ordinary services, from the tables of cases in this folder. `any.txt` explains how a case is written.

mod labels;

use nodequake::report::{Evidence, Harm, ResourceReport, Severity};
use serde_json::{Value, json};

use crate::examples::Example;
use crate::plans::{Entry, fired, report, resource};

const TABLES: &[&str] = &[
    include_str!("any.txt"),
    include_str!("sql.txt"),
    include_str!("google.txt"),
    include_str!("kubernetes.txt"),
    include_str!("aws.txt"),
    include_str!("azure.txt"),
];

struct Case {
    line: &'static str,
    entry: Entry,
    outcome: String,
    fires: Vec<&'static str>,
    near_miss_of: Vec<&'static str>,
}

/// JSON where it is JSON, and otherwise a string. `·` stands for a space.
fn value(written: &str) -> Value {
    let written = written.replace('·', " ");
    serde_json::from_str(&written).unwrap_or(Value::String(written))
}

fn with_step(entry: Entry, step: &str) -> Entry {
    let Some((path, values)) = step.split_once('=') else {
        return match step {
            "delete" => entry.deleted(),
            "create" => entry.created(),
            "forget" => entry.deleted().actions(&["forget"]),
            "create-first" => entry.create_first(),
            _ => panic!("{step} is no step"),
        };
    };
    match (path.strip_suffix('!'), values.split_once("->")) {
        (Some(path), Some((old, new))) => entry.force(path, value(old), value(new)),
        (None, Some((old, new))) => entry.edit(path, value(old), value(new)),
        _ => entry.set(path, value(values)),
    }
}

fn cases() -> Vec<Case> {
    let mut cases = Vec::new();
    let mut base = None;
    for line in TABLES.iter().flat_map(|table| table.lines()) {
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        if let Some(heading) = line.strip_prefix("@ ") {
            let mut words = heading.split_whitespace();
            let entry = resource(&format!("{}.this", words.next().unwrap()), json!({}));
            base = Some(words.fold(entry, with_step));
            continue;
        }
        let (steps, expected) = line.split_once(" => ").unwrap_or_else(|| panic!("no outcome in {line}"));
        let (outcome, rules) = expected.split_once(" | ").unwrap_or((expected, ""));
        cases.push(Case {
            line,
            entry: steps.split_whitespace().fold(base.clone().unwrap(), with_step),
            outcome: outcome.into(),
            fires: rules.split_whitespace().filter(|rule| !rule.starts_with('!')).collect(),
            near_miss_of: rules.split_whitespace().filter_map(|rule| rule.strip_prefix('!')).collect(),
        });
    }
    cases
}

/// Each rule's first case, beside each of its near misses.
pub fn examples() -> Vec<Example> {
    let cases = cases();
    let mut examples = Vec::new();
    for near_miss in &cases {
        for &rule in &near_miss.near_miss_of {
            let firing = cases.iter().find(|case| case.fires.contains(&rule));
            let firing = firing.unwrap_or_else(|| panic!("no case fires {rule}"));
            examples.push((rule, vec![firing.entry.clone()], vec![near_miss.entry.clone()]));
        }
    }
    examples
}

fn outcome(resource: &ResourceReport) -> String {
    let mut words = vec![resource.severity.as_str()];
    words.extend(resource.harms.iter().copied().map(Harm::as_str));
    if resource.apply_fails {
        words.push("fails");
    }
    words.join(" ")
}

#[test]
fn each_case_has_its_outcome_and_exactly_its_rules() {
    let mut wrong = Vec::new();
    for mut case in cases() {
        let plan = report(&[case.entry]);
        case.fires.sort_unstable();
        let found = outcome(&plan.resources[0]);
        if found != case.outcome || fired(&plan) != case.fires {
            wrong.push(format!("{}\n    is {found} | {}", case.line, fired(&plan).join(" ")));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_lost_store_is_called_by_its_real_name() {
    let table = resource("aws_dynamodb_table.this", json!({"name": "orders"})).deleted().report();
    assert_eq!((table.name.as_deref(), table.severity), (Some("orders"), Severity::Danger));
    assert_eq!(table.findings[0].title, "`orders` is deleted, and its data is lost");
    assert_eq!(table.findings[0].evidence, Evidence::Likely);
}

#[test]
fn a_policy_on_a_parent_that_is_created_with_it_cuts_nobody_off() {
    let policy = |bucket: &str| resource("aws_s3_bucket_policy.this", json!({"bucket": bucket})).created();
    let bucket = resource("aws_s3_bucket.this", json!({"bucket": "new"})).created();
    let severity = |name| report(&[policy(name), bucket.clone()]).resources[0].severity;
    assert_eq!(["new", "?", "old"].map(severity), [Severity::Calm, Severity::Calm, Severity::Caution]);
}

#[test]
fn a_record_whose_name_and_type_are_taken_over_is_only_caution() {
    let record = |address: &str, kind: &str| {
        resource(address, json!({"name": "www.example.com.", "type": kind, "managed_zone": "public"}))
    };
    let severity = |kind| {
        let new = record("google_dns_record_set.new", kind).set("ttl", 60).created();
        report(&[record("google_dns_record_set.old", "A").deleted(), new]).resources[0].severity
    };
    assert_eq!(["A", "AAAA"].map(severity), [Severity::Caution, Severity::Danger]);
}
