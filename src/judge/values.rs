//! Reads values for the rules, and keeps "not set" apart from "not shown".

use super::Answer;
use super::cidr::Ranges;
use super::identity::DISPLAY_NAMES;
use crate::groups::Distinct;
use crate::plan::{Action, Resource, Value};
use crate::prose::{code, list};

/// One side's value: null if it is not set, and `None` if it is unknown, masked or left out of the input.
pub fn shown<'a>(resource: &Resource, side: &'a Value, path: &str) -> Option<&'a Value> {
    match side.get(path) {
        Some(Value::Unknown | Value::NotShown | Value::Secret(_)) => None,
        Some(text @ Value::String(_)) if text.is_masked() => None,
        Some(value) => Some(value),
        None if lists_all(resource) && *side != Value::NotShown => Some(&Value::Null),
        None => None,
    }
}

/// The same for a flag, which is off unless it is set.
pub fn shown_flag(resource: &Resource, side: &Value, path: &str) -> Option<bool> {
    shown(resource, side, path).map(|flag| flag.reads("true"))
}

/// Whether an attribute that is missing is not set.
pub fn lists_all(resource: &Resource) -> bool {
    // Text lists everything that a creation or a deletion has, but only what changes otherwise.
    let is_whole = !resource.partial || matches!(resource.action, Action::Create | Action::Delete);
    // A link that was made before the type had rules holds the changed lines alone, without even a name.
    let before = &resource.before;
    let lacks_context = matches!(before, Value::Object(_))
        && ["id"].iter().chain(DISPLAY_NAMES).all(|key| before.get(key).is_none());
    is_whole && !lacks_context
}

/// Whether all or part of a value is unknown, masked or left out.
pub fn is_hidden(value: &Value) -> bool {
    match value {
        Value::Unknown | Value::NotShown | Value::Secret(_) => true,
        Value::String(_) => value.is_masked(),
        _ => value.children().any(is_hidden),
    }
}

/// The whole number that a value starts with, as in `30`, `"30"` or `"86400s"`.
pub fn number(value: &Value) -> Option<u64> {
    value.as_str_or_digits()?.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

/// The numbers in a version such as `MYSQL_8_0_36`, in order.
pub fn version_numbers(version: &Value) -> Vec<u64> {
    let parts = version.as_str_or_digits().unwrap_or_default().split(|c: char| !c.is_ascii_digit());
    parts.filter_map(|part| part.parse().ok()).collect()
}

/// Whether the new version is older, as far as both are spelled out: `8_0` is not older than `8_0_36`.
pub fn is_lower_version(old: &Value, new: &Value) -> bool {
    let (old_numbers, new_numbers) = (version_numbers(old), version_numbers(new));
    let length = old_numbers.len().min(new_numbers.len());
    !is_hidden(old) && !is_hidden(new) && new_numbers[..length] < old_numbers[..length]
}

/// The old blocks with which no new one agrees in these keys. Providers reorder their sets, so a position
/// says nothing.
pub fn lost_blocks<'a>(old: &'a Value, new: &Value, keys: &[impl AsRef<str>]) -> Vec<&'a Value> {
    let kept: Distinct<Vec<&Value>> = new.children().map(|block| values_at(block, keys)).collect();
    let is_lost = |block: &&Value| {
        let identity = values_at(block, keys);
        // The legacy SDK leaves an empty block where it removes one from a set.
        identity.iter().any(|value| **value != Value::Null) && !kept.contains(&identity)
    };
    old.children().filter(is_lost).collect()
}

/// A block's values at these keys, with every way to write "unset" as null.
pub fn values_at<'a>(block: &'a Value, keys: &[impl AsRef<str>]) -> Vec<&'a Value> {
    let at = |key: &str| block.get(key).filter(|value| !value.is_zero()).unwrap_or(&Value::Null);
    keys.iter().map(|key| at(key.as_ref())).collect()
}

/// The old values that are neither among the new ones nor ranges inside them.
pub fn lost_ranges<'a>(old: &[&'a Value], new: &[&Value]) -> Vec<&'a Value> {
    let same: Distinct<&Value> = new.iter().copied().collect();
    let ranges = Ranges::of(new.iter().filter_map(|range| range.as_str()));
    let stays =
        |range: &Value| same.contains(range) || range.as_str().is_some_and(|text| ranges.covers(text));
    old.iter().copied().filter(|range| !range.is_zero() && !stays(range)).collect()
}

/// Whether some old range is not inside the new ones.
pub fn loses_a_range(old: &[&Value], new: &[&Value]) -> Answer {
    let lost = lost_ranges(old, new);
    if lost.is_empty() {
        return Answer::No;
    }
    let may_be_covered = lost.iter().chain(new).any(|range| is_hidden(range));
    if may_be_covered { Answer::likely(Answer::NEW_VALUE) } else { Answer::Yes }
}

/// "`a` and `b`", if the plan shows every one.
pub fn names_of<'a>(values: impl IntoIterator<Item = &'a Value>) -> Option<String> {
    let mut names = Vec::new();
    for value in values {
        if is_hidden(value) {
            return None;
        }
        names.push(code(value.as_str_or_digits()?));
    }
    if names.is_empty() { None } else { Some(list(names)) }
}
