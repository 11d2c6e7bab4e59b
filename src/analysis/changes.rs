//! Writes changed leaves as the report's text.

use std::collections::HashSet;

use crate::diff::{self, Leaf};
use crate::plan::{Action, Output, Path, Resource, SENSITIVE, UNKNOWN, Value};
use crate::report::{Annotation, Change, Entry, ValueKind};

pub fn change(leaf: &Leaf, annotation: Option<Annotation>) -> Change {
    let ((before, before_kind), (after, after_kind)) = (text(&leaf.before), text(&leaf.after));
    let lines = leaf.before.as_str().zip(leaf.after.as_str()).map(|(old, new)| diff::changed_lines(old, new));
    Change {
        path: leaf.path.to_string(),
        before,
        after,
        before_kind,
        after_kind,
        forces_replacement: leaf.forces,
        annotation,
        remark: leaf.remark.map(Into::into),
        lines: lines.unwrap_or_default(),
    }
}

/// An output that is a plain value has one change, with the path `value`.
pub fn output(output: &Output) -> Entry {
    let wrap = |side: &Value| Value::object(vec![("value".into(), side.clone())]);
    let (before, after) = (wrap(&output.before), wrap(&output.after));
    let changes = diff::between(&before, &after).iter().map(|leaf| change(leaf, None)).collect();
    Entry { address: output.name.clone(), action: output.action, changes }
}

/// The leaves that are set and that the plan leaves alone; for a delete, those that go with it.
pub fn unchanged(resource: &Resource) -> Vec<Change> {
    let is_gone = matches!(resource.action, Action::Delete | Action::Forget);
    let changed = if is_gone { Vec::new() } else { diff::between(&resource.before, &resource.after) };
    let changed: HashSet<&[_]> = changed.iter().map(|leaf| leaf.path.0.as_slice()).collect();
    let is_changed = |path: &Path| (1..=path.0.len()).any(|length| changed.contains(&path.0[..length]));
    let all = diff::between(&Value::Null, &resource.before);
    all.iter()
        .filter(|leaf| !leaf.after.is_empty() && !is_changed(&leaf.path))
        .map(|leaf| change(leaf, None))
        .collect()
}

fn text(value: &Value) -> (Option<String>, ValueKind) {
    match value {
        Value::Null | Value::NotShown => (None, ValueKind::Null),
        Value::String(text) => (Some(text.to_string()), ValueKind::String),
        Value::Number(digits) => (Some(digits.to_string()), ValueKind::Number),
        Value::Bool(flag) => (Some(flag.to_string()), ValueKind::Bool),
        Value::Unknown => (Some(UNKNOWN.into()), ValueKind::Unknown),
        Value::Secret(_) => (Some(SENSITIVE.into()), ValueKind::Sensitive),
        Value::List(_) | Value::Object(_) => (Some(value.to_json()), ValueKind::Json),
    }
}
