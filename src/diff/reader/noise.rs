//! Tells the differences that nobody wrote, or that change no meaning, from the edits.

use super::difference::{Difference, DifferenceKind, Noise};
use super::place::Place;
use super::{Comparison, Hints};
use crate::diff::telling;
use crate::groups::Distinct;
use crate::plan::{Action, Step, Text, Value, seconds};

/// Attributes in which a provider repeats another, together with its defaults.
const MIRRORS: &[&str] =
    &["tags_all", "terraform_labels", "effective_labels", "effective_annotations", "effective_taints"];

/// The endings of what servers keep about an object, for the types that the catalogue does not know.
const BOOKKEEPING: &[&str] = &["_at", "_date", "_on", "_time", "_timestamp", "etag", "revision", "status"];

/// The documents to which the service adds its empty defaults.
const FILLED_BY_SERVICE: &[&str] = &["container_definitions", "container_properties"];

/// The noise that two values show by themselves.
pub fn between(before: &Value, after: &Value, place: &Place) -> Option<Noise> {
    // In a document or a map, a key with an empty value says something that no key does not.
    let is_written = if place.is_free_form() {
        !place.path.keys().any(|key| FILLED_BY_SERVICE.contains(&key))
    } else {
        place.path.is_map_entry() && (is_scalar(before) || is_scalar(after))
    };
    if before.is_empty() && after.is_empty() {
        return (!is_written).then_some(Noise::Empty);
    }
    // A provider writes a block anew when anything in it changes, with a zero for what is unset.
    let is_unset = (before.is_empty() || after.is_empty()) && before.is_zero() && after.is_zero();
    if is_unset && !is_written && place.labels.len() > 1 {
        return Some(Noise::Zero);
    }
    let is_respelled = match (before, after) {
        _ if is_written => false,
        (Value::Number(old), Value::Number(new)) => without_last_zeros(old) == without_last_zeros(new),
        (Value::String(old), Value::String(new)) => is_same_duration(old, new) || is_same_link(old, new),
        _ => false,
    };
    is_respelled.then_some(Noise::Respelled)
}

fn is_scalar(value: &Value) -> bool {
    matches!(value, Value::String(_) | Value::Number(_) | Value::Bool(_))
}

fn without_last_zeros(digits: &str) -> &str {
    let is_fraction = digits.contains('.') && !digits.contains(['e', 'E']);
    if is_fraction { digits.trim_end_matches('0').trim_end_matches('.') } else { digits }
}

/// `1h` and `3600s`. Parts of a second are not counted, so a duration that has any is left alone.
fn is_same_duration(old: &str, new: &str) -> bool {
    let whole_seconds = |text: &str| seconds(text).filter(|_| !text.contains('.') && !text.contains("ms"));
    whole_seconds(old).is_some_and(|old| Some(old) == whole_seconds(new))
}

/// Google takes a resource's link with or without the address of its API.
fn is_same_link(old: &str, new: &str) -> bool {
    let relative = |link: &'_ str| -> Option<usize> {
        let start = link.find("projects/")?;
        (start == 0 || link.starts_with("https://www.googleapis.com/")).then_some(start)
    };
    matches!((relative(old), relative(new)), (Some(a), Some(b)) if old[a..] == new[b..])
}

/// Marks the noise that shows only beside the other differences.
pub fn mark(differences: &mut [Difference], Comparison { action, hints, defaults, .. }: &Comparison) {
    mark_mirrors(differences, hints);
    let defaults: Distinct<&str> = defaults.iter().map(Text::as_str).collect();
    let is_update = matches!(action, Action::Update | Action::Unrecognised);
    for difference in differences.iter_mut().filter(|it| it.noise.is_none() && !it.place.is_in_document()) {
        let Difference { before, after, place, .. } = &*difference;
        if *after == Value::Unknown && (!is_update || *before == Value::Null || is_bookkeeping(place, hints))
        {
            difference.noise = Some(Noise::Unknown);
        } else if !is_update && (is_default(difference) || is_chosen_by_provider(place, &defaults)) {
            difference.noise = Some(Noise::Zero);
        }
    }
    if is_update {
        unfold_what_has_no_cause(differences, hints);
    }
}

/// An unknown or a zero is a side effect only beside an edit. Without one, it is the edit.
fn unfold_what_has_no_cause(differences: &mut [Difference], hints: &Hints) {
    let is_side_effect = |it: &Difference| matches!(it.noise, Some(Noise::Unknown | Noise::Zero));
    if differences.iter().all(|it| it.noise.is_some()) {
        for difference in
            differences.iter_mut().filter(|it| is_side_effect(it) && !is_bookkeeping(&it.place, hints))
        {
            difference.noise = None;
        }
    }
    if differences.iter().all(is_side_effect) {
        differences.iter_mut().for_each(|difference| difference.noise = None);
    }
}

/// A block that is added says something even if it is empty. One that a replacement drops was the server's.
fn is_default(Difference { before, after, place, .. }: &Difference) -> bool {
    match (place.path.0.last(), before) {
        (Some(Step::Index(_)), Value::Object(_)) => {
            *after == Value::Null && before.children().all(Value::is_zero)
        }
        (Some(Step::Index(_)), _) => false,
        _ => before.is_zero() && after.is_zero() && !place.path.is_map_entry() && !place.is_free_form(),
    }
}

/// What says where or what a resource is, such as its project, is shown whoever chose it.
fn is_chosen_by_provider(Place { path, .. }: &Place, defaults: &Distinct<&str>) -> bool {
    !defaults.is_empty() && !telling::is_telling(path) && defaults.contains(path.dotted().as_str())
}

/// Whether only the provider sets it.
pub fn is_bookkeeping(place: &Place, hints: &Hints) -> bool {
    let key = place.path.last_key();
    let is_kept_by_server = place.labels.len() == 1 && BOOKKEEPING.iter().any(|ending| key.ends_with(ending));
    // An update keeps the resource's own ARN, so one that changes is that of something it points to.
    key != "arn" && (is_kept_by_server || MIRRORS.contains(&key) || hints.is_computed(&place.path))
}

/// A mirror that changes alone, as with a provider's default tags, is the edit.
fn mark_mirrors(differences: &mut [Difference], hints: &Hints) {
    let edit = |difference: &Difference| {
        let is_entry = matches!(difference.place.path.0.last(), Some(Step::Key(_)));
        let key = if is_entry { difference.place.path.last_key() } else { "" };
        let is_removal = difference.after == Value::Null;
        (key.to_owned(), if is_removal { &difference.before } else { &difference.after }.clone(), is_removal)
    };
    let is_edit = |it: &Difference| {
        it.noise.is_none() && it.after != Value::Unknown && !matches!(it.kind, DifferenceKind::Moved { .. })
    };
    let is_in_mirror = |it: &Difference| {
        it.place.path.keys().any(|key| MIRRORS.contains(&key)) || hints.is_computed(&it.place.path)
    };
    if !differences.iter().any(is_in_mirror) {
        return;
    }
    let mut edits: Distinct<_> =
        differences.iter().filter(|it| is_edit(it) && !is_in_mirror(it)).map(edit).collect();
    for difference in differences.iter_mut().filter(|it| is_edit(it) && is_in_mirror(it)) {
        let is_providers_own = difference.place.path.last_key() == "goog-terraform-provisioned";
        if !edits.insert(edit(difference)) || is_providers_own {
            difference.noise = Some(Noise::Mirror);
        }
    }
}
