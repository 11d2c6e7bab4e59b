//! Folds `after_unknown` and the sensitivity masks into values.

use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::carry::{carried_mask, is_marked};
use super::wire::Change;
use crate::fields::Raw;
use crate::input::Problem;
use crate::input::secrets::Mark;
use crate::plan::Value;

pub fn parse(raw: &Raw) -> Result<Value, Problem> {
    // The text was already checked as JSON, which leaves depth, or half a surrogate pair.
    let problem = |error: serde_json::Error| if error.is_data() { Problem::TooDeep } else { Problem::Escape };
    if raw.is_set() { Value::parse(raw.json()).map_err(problem) } else { Ok(Value::Null) }
}

/// Most masks mark nothing, and need no parsing to show it.
pub fn has_marks(mask: &Raw) -> bool {
    static TRUE: LazyLock<Finder> = LazyLock::new(|| Finder::new("true"));
    TRUE.find(mask.json().as_bytes()).is_some()
}

pub fn parse_mask(mask: &Raw) -> Result<Value, Problem> {
    if has_marks(mask) { parse(mask) } else { Ok(Value::Null) }
}

/// One side of a change, with its sensitivity mask.
struct Side {
    value: Value,
    mask: Value,
}

impl Side {
    fn both(change: &Change) -> Result<[Self; 2], Problem> {
        let before = Self { value: parse(&change.before)?, mask: parse_mask(&change.before_sensitive)? };
        let value = if change.before == change.after { before.value.clone() } else { parse(&change.after)? };
        let mut after = Self { value, mask: parse_mask(&change.after_sensitive)? };
        add_unknowns(&mut after.value, &parse_mask(&change.after_unknown)?);
        Ok([before, after])
    }

    /// The masks that the marks of the other sides amount to on this one.
    fn masks_from<'a>(&self, others: impl Iterator<Item = &'a Self>) -> Vec<Value> {
        others.map(|other| carried_mask(&other.mask, &other.value, &self.value, &self.mask)).collect()
    }

    fn hidden(mut self, carried: &[Value], hide: &mut dyn FnMut(Mark, &mut Value)) -> Value {
        visit_marked(&mut self.value, &self.mask, hide);
        for mask in carried {
            visit_marked(&mut self.value, mask, hide);
        }
        self.value
    }
}

/// The value before and after. What is marked on either side, or in `twin`, is hidden on both.
pub fn sides(
    change: &Change,
    twin: Option<&Change>,
    hide: &mut dyn FnMut(Mark, &mut Value),
) -> Result<(Value, Value), Problem> {
    let [before, after] = Side::both(change)?;
    let twin_sides = match twin {
        Some(twin) if has_marks(&twin.before_sensitive) || has_marks(&twin.after_sensitive) => {
            Vec::from(Side::both(twin)?)
        }
        _ => Vec::new(),
    };
    let onto_before = before.masks_from(twin_sides.iter().chain([&after]));
    let onto_after = after.masks_from(twin_sides.iter().chain([&before]));
    Ok((before.hidden(&onto_before, hide), after.hidden(&onto_after, hide)))
}

/// An unknown member is missing from `after`, and an unknown element is null.
fn add_unknowns(value: &mut Value, mask: &Value) {
    if !is_marked(mask) {
        return;
    }
    *value = match (std::mem::take(value), mask) {
        (_, Value::Bool(_)) => Value::Unknown,
        (Value::List(mut items), Value::List(masks)) => {
            items.resize(items.len().max(masks.len()), Value::Null);
            for (item, mask) in items.iter_mut().zip(masks) {
                add_unknowns(item, mask);
            }
            Value::List(items)
        }
        (Value::Object(mut object), Value::Object(masks)) => {
            let mut missing = Vec::new();
            for (key, mask) in masks.members() {
                match object.get_mut(key) {
                    Some(member) => add_unknowns(member, mask),
                    None if is_marked(mask) => missing.push((key.clone(), unknowns_alone(mask))),
                    None => {}
                }
            }
            missing.extend(object.into_members());
            Value::object(missing)
        }
        (Value::Null, _) => unknowns_alone(mask),
        (other, _) => other,
    };
}

fn unknowns_alone(mask: &Value) -> Value {
    let mut value = match mask {
        Value::List(_) => Value::List(Vec::new()),
        _ => Value::object(Vec::new()),
    };
    add_unknowns(&mut value, mask);
    value
}

/// Calls `visit` with each part of a resource or an output that the mask marks.
pub fn visit_marked(value: &mut Value, mask: &Value, visit: &mut dyn FnMut(Mark, &mut Value)) {
    visit_below(Mark::default(), value, mask, visit);
}

fn visit_below(mark: Mark, value: &mut Value, mask: &Value, visit: &mut dyn FnMut(Mark, &mut Value)) {
    match (value, mask) {
        (Value::List(items), Value::List(masks)) => {
            for (item, mask) in items.iter_mut().zip(masks) {
                visit_below(Mark { is_element: true, ..mark }, item, mask, visit);
            }
        }
        (Value::Object(object), Value::Object(masks)) => {
            // The resource itself and its blocks have attributes. Any other object is a map.
            let is_attribute = mark.name.is_empty() || (mark.is_attribute && mark.is_element);
            for (name, mask) in masks.members() {
                if let Some(member) = object.get_mut(name) {
                    visit_below(Mark { name, is_attribute, is_element: false }, member, mask, visit);
                }
            }
        }
        // Where the shapes disagree, a mark anywhere beneath covers the whole value.
        (value, mask) if is_marked(mask) => visit(mark, value),
        _ => {}
    }
}
