//! Reads an AWS policy document as grants.

use super::entry::{Entry, Limit, MOST_ENTRIES, Test, product};
use super::party::Party;
use crate::plan::Value;

const PLAIN_TESTS: &[&str] =
    &["ArnEquals", "ArnLike", "Bool", "IpAddress", "StringEquals", "StringEqualsIgnoreCase", "StringLike"];

/// A policy of an identity has its `holders`. That of a resource names its principals itself, and is `on` that
/// resource. `None` if the plan hides the document.
pub fn entries(document: &Value, holders: &[Party], on: &Party) -> Option<Vec<Entry>> {
    if document.is_empty() {
        return Some(Vec::new());
    }
    // Text shows a document as its structure.
    let parsed = document.embedded_json();
    let statements = parsed.as_ref().unwrap_or(document).get("Statement");
    let mut entries = Vec::new();
    for statement in
        one_or_more(statements.unwrap_or(if parsed.is_some() { &Value::Null } else { &Value::Unknown }))
    {
        match statement {
            Value::Object(_) => entries.extend(of_statement(statement, holders, on)?),
            _ if statement.is_hidden() && *document != Value::NotShown => {}
            _ => return None,
        }
        if entries.len() > MOST_ENTRIES {
            return None;
        }
    }
    Some(entries)
}

fn of_statement(statement: &Value, holders: &[Party], on: &Party) -> Option<Vec<Entry>> {
    let mut limits = conditions(statement);
    let mut part = |key: &str, noun: &str| {
        if let Some(excepted) = statement.get(&format!("Not{key}")) {
            let values = one_or_more(excepted).to_vec();
            limits.push(Limit { key: noun.into(), values, test: Test::Differs });
            return vec![Party::new(noun, "*".into())];
        }
        statement.get(key).map_or_else(|| vec![Party::not_shown(noun)], |value| parties(noun, value))
    };
    let can = part("Action", "action");
    let mut objects = part("Resource", "resource");
    let who = if holders.is_empty() { part("Principal", "principal") } else { holders.to_vec() };
    if holders.is_empty() {
        // In the policy of a resource, `*` is that resource alone.
        for object in objects.iter_mut().filter(|object| matches!(object.text(), "*" | "")) {
            object.clone_from(on);
        }
    }
    product(&[who, can, objects], &limits, statement.text("Effect") == Some("Deny"))
}

/// A principal is a map such as `{"Service": [...]}`.
fn parties(noun: &str, value: &Value) -> Vec<Party> {
    let Value::Object(by_sort) = value else {
        let shown = one_or_more(value).iter().filter(|name| !name.is_hidden());
        return shown.map(|name| Party::new(noun, name.clone())).collect();
    };
    let mut all = Vec::new();
    for (sort, names) in by_sort.members() {
        let noun = match sort.as_str() {
            "Service" => "service",
            "Federated" => "identity provider",
            _ => "principal",
        };
        all.extend(parties(noun, names));
    }
    all
}

fn conditions(statement: &Value) -> Vec<Limit> {
    let mut limits = Vec::new();
    let Some(Value::Object(tests)) = statement.get("Condition") else { return limits };
    for (test, keys) in tests.members() {
        let Value::Object(keys) = keys else { continue };
        let is_plain = PLAIN_TESTS.contains(&test.trim_start_matches("ForAnyValue:"));
        for (key, values) in keys.members() {
            let test = if is_plain { Test::Matches } else { Test::Other(test.to_string()) };
            limits.push(Limit {
                key: key.as_str().to_lowercase(),
                values: one_or_more(values).to_vec(),
                test,
            });
        }
    }
    limits
}

fn one_or_more(value: &Value) -> &[Value] {
    match value {
        Value::List(items) => items,
        Value::Null => &[],
        _ => std::slice::from_ref(value),
    }
}
