//! Tells an ordinary deployment of a Helm release from an edit that may reshape it.

use super::settings::{self, Settings};
use crate::diff::Leaf;
use crate::judge::values::{is_hidden, is_lower_version, version_numbers};
use crate::judge::{Answer, Functions, Scope, functions};
use crate::plan::Value;
use crate::prose::{code, list};

pub static FUNCTIONS: Functions = functions![
    Values(is_compatible_chart),
    Values(is_new_major_chart),
    Whole(has_only_routine_values),
    Placeholder(reshaping_values)
];

/// By the conventions of charts, a key with one of these in it decides about storage, names, addresses or access.
const RESHAPING: &[&str] = &[
    "auth",
    "claim",
    "crd",
    "delet",
    "host",
    "loadbalancer",
    "nameoverride",
    "namespace",
    "networkpolicy",
    "nodeport",
    "password",
    "persist",
    "rbac",
    "retention",
    "secret",
    "selector",
    "serviceaccount",
    "storage",
    "strategy",
    "taint",
    "tls",
    "toleration",
    "volume",
];

/// The same for these whole keys.
const RESHAPING_KEYS: &[&str] =
    &["affinity", "architecture", "ingress", "kind", "mode", "port", "ports", "service", "type"];

/// Before 1.0, a chart may break anything in a minor version.
fn major(version: &Value) -> Option<(u64, u64)> {
    match version_numbers(version)[..] {
        [0, minor, _, ..] => Some((0, minor)),
        [major, _, _, ..] => Some((major, 0)),
        _ => None,
    }
}

fn is_compatible_chart(old: &Value, new: &Value) -> bool {
    major(old).is_some() && major(old) == major(new) && !is_lower_version(old, new)
}

fn is_new_major_chart(old: &Value, new: &Value) -> bool {
    major(old).zip(major(new)).is_some_and(|(old, new)| old < new)
}

fn has_only_routine_values(scope: &Scope) -> Answer {
    reshaping(scope).is_some_and(|paths| paths.is_empty()).into()
}

fn reshaping_values(scope: &Scope, _: &[&Leaf]) -> Option<String> {
    let paths = reshaping(scope).filter(|paths| !paths.is_empty())?;
    Some(list(paths.iter().map(code)))
}

/// The changed values that may do more than roll pods. `None` if the plan does not show the values.
fn reshaping(scope: &Scope) -> Option<Vec<String>> {
    let (old, new) = (values(scope, scope.before)?, values(scope, scope.after)?);
    let mut paths = Vec::new();
    for path in settings::changed(&old, &new) {
        let lower = path.to_lowercase();
        let reads = |text| new.get(path).is_some_and(|value| value.reads(text));
        let is_switch = ["enabled", "create", "install"].iter().any(|end| lower.ends_with(end));
        let is_count = lower.ends_with("replicas") || lower.ends_with("replicacount");
        if RESHAPING.iter().any(|word| lower.contains(word))
            || lower.split('.').any(|key| RESHAPING_KEYS.contains(&key))
            || (is_switch && !reads("true"))
            || (is_count && (reads("0") || new.get(path).is_some_and(is_hidden)))
        {
            paths.push(path.to_owned());
        }
    }
    Some(paths)
}

/// One side's values, from those attributes that change.
fn values(scope: &Scope, side: &Value) -> Option<Settings> {
    let mut all = Settings::default();
    for attribute in ["values", "set", "set_list", "set_sensitive"] {
        let entries = match side.get(attribute) {
            _ if !scope.changes(attribute) => continue,
            None | Some(Value::Null) => continue,
            Some(Value::List(entries)) => entries,
            Some(_) => return None,
        };
        for entry in entries {
            if attribute == "values" {
                settings::read_into(&mut all, entry.as_str()?)?;
            } else {
                all.insert(entry.text("name")?.into(), entry.get("value")?.clone());
            }
        }
    }
    Some(all)
}
