//! Writes changed leaves as the report's text.

use std::sync::Arc;

use foldhash::HashSet;

use crate::checks;
use crate::diff::reader::{self, Comparison, Hints, Place};
use crate::diff::{self, Leaf};
use crate::plan::{Action, Output, Path, Resource, Value};
use crate::report::diff::{DiffRow, LazyDiff};
use crate::report::facts::{ChangeFacts, Private};
use crate::report::{Change, Entry, ValueKind};

pub fn of_leaves(leaves: &[Leaf], comparison: &Comparison) -> Vec<Change> {
    let Comparison { before, after, hints, .. } = comparison;
    let places = reader::named_places(leaves, before, after, hints);
    leaves.iter().zip(places).map(|(leaf, place)| change(leaf, place, hints.wrapper_blocks)).collect()
}

fn change(leaf: &Leaf, place: Option<Place>, wrapper_blocks: &[&str]) -> Change {
    let lines = match (leaf.before.as_str(), leaf.after.as_str()) {
        (Some(old), Some(new)) => diff::changed_lines(old, new),
        _ => Vec::new(),
    };
    let path = leaf.path.to_string();
    let setting = leaf.path.keys().find(|key| !wrapper_blocks.contains(key));
    let facts = ChangeFacts {
        setting_start: diff::setting_start(&leaf.path, &path, wrapper_blocks),
        attribute: setting.or(leaf.path.keys().next()).unwrap_or_default().into(),
        is_still_unset: leaf.is_still_unset(),
    };
    Change {
        facts: Private(facts),
        path,
        name: place.map(|place| place.name(wrapper_blocks).text),
        before: leaf.before.as_text(),
        after: leaf.after.as_text(),
        before_kind: kind(&leaf.before),
        after_kind: kind(&leaf.after),
        forces_replacement: leaf.forces,
        annotation: None,
        remark: leaf.remark.map(Into::into),
        lines,
    }
}

pub fn lazy_diff(comparison: Comparison) -> LazyDiff {
    LazyDiff::new(Arc::new(move |changes, reading| comparison.diff(changes, reading)))
}

fn entry(address: String, action: Action, comparison: Comparison) -> Entry {
    let leaves = diff::between(&comparison.before, &comparison.after, comparison.hints.sets);
    let changes = of_leaves(&leaves, &comparison);
    Entry { address, action, changes, diff: Private(lazy_diff(comparison)) }
}

/// An output that is a plain value has one change, with the path `value`.
pub fn output(output: &Output) -> Entry {
    let wrap = |side: &Value| match side {
        Value::Null => Value::Null,
        _ => Value::object(vec![("value".into(), side.clone())]),
    };
    let comparison = Comparison::of_update(wrap(&output.before), wrap(&output.after), Hints::none());
    entry(output.name.clone(), output.action, comparison)
}

pub fn drift(drifted: &Resource) -> Entry {
    let after = if drifted.action == Action::Delete { &drifted.before } else { &drifted.after };
    let comparison =
        Comparison::of_update(drifted.before.clone(), after.clone(), checks::hints(&drifted.address));
    entry(
        drifted.address.to_string(),
        drifted.action,
        Comparison { is_partial: drifted.partial, ..comparison },
    )
}

/// The leaves that are set and that the plan leaves alone. For a delete, those that go with it.
pub fn unchanged(resource: &Resource) -> Vec<DiffRow> {
    let is_gone = matches!(resource.action, Action::Delete | Action::Forget);
    let hints = checks::hints(&resource.address);
    let changed =
        if is_gone { Vec::new() } else { diff::between(&resource.before, &resource.after, hints.sets) };
    let changed: HashSet<&[_]> = changed.iter().map(|leaf| leaf.path.0.as_slice()).collect();
    let is_changed = |path: &Path| (1..=path.0.len()).any(|length| changed.contains(&path.0[..length]));
    let mut leaves = diff::between(&Value::Null, &resource.before, hints.sets);
    leaves.retain(|leaf| !leaf.after.is_empty() && *leaf.after != Value::NotShown && !is_changed(&leaf.path));
    let places = reader::named_places(&leaves, &Value::Null, &resource.before, &hints);
    leaves.iter().zip(places).map(|(leaf, place)| reader::row_of_leaf(leaf, place)).collect()
}

fn kind(value: &Value) -> ValueKind {
    match value {
        Value::Null | Value::NotShown => ValueKind::Null,
        Value::String(_) => ValueKind::String,
        Value::Number(_) => ValueKind::Number,
        Value::Bool(_) => ValueKind::Bool,
        Value::Unknown => ValueKind::Unknown,
        Value::Secret(_) => ValueKind::Sensitive,
        Value::List(_) | Value::Object(_) => ValueKind::Json,
    }
}
