//! Carries a sensitivity mask from one side of a change to the other.
//!
//! A value that becomes sensitive is marked only after the change, but its old value is a secret too.
//! A mask finds list elements by position, and the elements of a set move when one is added.

use crate::groups::{Distinct, Map};
use crate::plan::{Text, Value};

pub fn is_marked(mask: &Value) -> bool {
    matches!(mask, Value::Bool(true)) || mask.children().any(is_marked)
}

/// What `mask`, which belongs to `source`, marks in `target` beyond `target_mask`.
pub fn carried_mask(mask: &Value, source: &Value, target: &Value, target_mask: &Value) -> Value {
    if mask == target_mask || !is_marked(mask) {
        return Value::Null;
    }
    match (mask, target) {
        (Value::Object(masks), Value::Object(members)) => {
            let mut carried = Vec::new();
            for (key, target) in members.members() {
                if let Some(mask) = masks.get(key) {
                    let mask = carried_mask(mask, source.member(key), target, target_mask.member(key));
                    carried.push((key.clone(), mask));
                }
            }
            Value::object(carried)
        }
        (Value::List(masks), Value::List(targets)) => {
            Value::List(carried_elements(masks, source.items(), targets, target_mask.items()))
        }
        _ => Value::Bool(true),
    }
}

fn carried_elements(
    masks: &[Value],
    sources: &[Value],
    targets: &[Value],
    target_masks: &[Value],
) -> Vec<Value> {
    let mut source_positions = Map::default();
    for (index, source) in sources.iter().enumerate() {
        // Of two elements that look the same, a marked one decides.
        if masks.get(index).is_some_and(is_marked) || !source_positions.contains_key(identity(source)) {
            source_positions.insert(identity(source), index);
        }
    }
    let kept: Distinct<&Value> = targets.iter().map(identity).collect();
    let is_lost = |index: usize| sources.get(index).is_none_or(|source| !kept.contains(identity(source)));
    let lost_masks = (0..masks.len()).filter(|&index| is_lost(index)).map(|index| &masks[index]);
    let mask_of_lost = union(lost_masks.collect());

    let mut carried = Vec::new();
    for (index, target) in targets.iter().enumerate() {
        let is_single_block = sources.len() == 1 && targets.len() == 1;
        let source = if is_single_block { Some(&0) } else { source_positions.get(identity(target)) };
        let target_mask = element(target_masks, index);
        carried.push(match source {
            Some(&source) => carried_mask(element(masks, source), &sources[source], target, target_mask),
            // This may be any of the elements that the other side has lost.
            None => carried_mask(&mask_of_lost, &Value::Null, target, target_mask),
        });
    }
    carried
}

/// What tells an element from the others: its name or key if it has one, else its whole value.
fn identity(element: &Value) -> &Value {
    let mut labels = ["name", "key"].into_iter().map(|key| element.member(key));
    labels.find(|label| matches!(label, Value::String(_))).unwrap_or(element)
}

/// A mask that marks whatever any of these marks.
fn union(masks: Vec<&Value>) -> Value {
    let mut members: Map<&Text, Vec<&Value>> = Map::default();
    let mut items = Vec::new();
    for mask in masks.into_iter().filter(|mask| is_marked(mask)) {
        match mask {
            Value::Object(object) => {
                for (key, member) in object.members() {
                    members.get_or_default(key).push(member);
                }
            }
            Value::List(masks) => items.extend(masks),
            _ => return Value::Bool(true),
        }
    }
    match (members.is_empty(), items.is_empty()) {
        (true, true) => Value::Null,
        (true, false) => Value::List(vec![union(items)]),
        (false, true) => {
            Value::object(members.into_iter().map(|(key, masks)| (key.clone(), union(masks))).collect())
        }
        (false, false) => Value::Bool(true),
    }
}

fn element(items: &[Value], index: usize) -> &Value {
    items.get(index).unwrap_or(&Value::Null)
}
