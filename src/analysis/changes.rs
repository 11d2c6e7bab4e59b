//! The changes that no rule reads: outputs, drift, and the values that stay.

use crate::checks;
use crate::diff;
use crate::diff::reader::{self, Changes, Comparison, DiffRow, Hints};
use crate::groups::Distinct;
use crate::plan::{Action, Output, Path, Resource, Value};
use crate::results::EntryResult;

/// An output that is a plain value has one change, with the path `value`.
pub fn output(output: &Output) -> EntryResult {
    let wrap = |side: &Value| match side {
        Value::Null => Value::Null,
        _ => Value::object(vec![("value".into(), side.clone())]),
    };
    let comparison = Comparison::of_update(wrap(&output.before), wrap(&output.after), Hints::none());
    EntryResult { address: output.name.clone(), action: output.action, changes: Changes::of(&comparison) }
}

pub fn drift(drifted: &Resource) -> EntryResult {
    let after = if drifted.action == Action::Delete { &drifted.before } else { &drifted.after };
    let comparison =
        Comparison::of_update(drifted.before.clone(), after.clone(), checks::hints(&drifted.address));
    let changes = Changes::of(&Comparison { is_partial: drifted.partial, ..comparison });
    EntryResult { address: drifted.address.to_string(), action: drifted.action, changes }
}

/// The leaves that are set and that the plan leaves alone. For a delete, those that go with it.
pub fn unchanged(resource: &Resource) -> Vec<DiffRow> {
    let is_gone = matches!(resource.action, Action::Delete | Action::Forget);
    let hints = checks::hints(&resource.address);
    let changed =
        if is_gone { Vec::new() } else { diff::between(&resource.before, &resource.after, hints.sets) };
    let changed: Distinct<&[_]> = changed.iter().map(|leaf| leaf.path.0.as_slice()).collect();
    let is_changed = |path: &Path| (1..=path.0.len()).any(|length| changed.contains(&path.0[..length]));
    let mut leaves = diff::between(&Value::Null, &resource.before, hints.sets);
    leaves.retain(|leaf| !leaf.after.is_empty() && *leaf.after != Value::NotShown && !is_changed(&leaf.path));
    let places = reader::named_places(&leaves, &Value::Null, &resource.before, &hints);
    leaves.iter().zip(places).map(|(leaf, place)| reader::row_of_leaf(leaf, place)).collect()
}
