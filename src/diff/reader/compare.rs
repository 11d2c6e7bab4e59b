//! Walks two values, and the documents in them, and lists every difference.

use super::difference::{Difference, DifferenceKind, Noise};
use super::matching::{Lists, Pairing};
use super::names::Names;
use super::order::Order;
use super::place::{Label, Place};
use super::{Comparison, Reading, noise};
use crate::diff::LONGEST_PATH;
use crate::plan::document::{self, Room};
use crate::plan::{Object, Value};

pub fn differences(comparison: &Comparison, reading: Reading) -> Vec<Difference> {
    let mut walk = Walk {
        comparison,
        reading,
        place: Place::default(),
        room: Room::FULL,
        is_partial: comparison.is_partial,
        is_shifted: false,
        found: Vec::new(),
    };
    walk.compare(&comparison.before, &comparison.after);
    walk.found
}

struct Walk<'a> {
    comparison: &'a Comparison,
    reading: Reading,
    place: Place,
    room: Room,
    is_partial: bool,
    /// Text compares elements by their place, and hides what is equal there. These two had different places,
    /// so a key that one lacks may well be set.
    is_shifted: bool,
    found: Vec<Difference>,
}

impl Walk<'_> {
    fn add(&mut self, kind: DifferenceKind, before: &Value, after: &Value, noise: Option<Noise>) {
        let (place, before, after) = (self.place.clone(), before.clone(), after.clone());
        self.found.push(Difference { kind, place, before, after, noise, room: self.room });
    }

    fn compare(&mut self, before: &Value, after: &Value) {
        if before == after {
            return;
        }
        match (before, after) {
            _ if self.place.path.byte_length() > LONGEST_PATH => self.compare_whole(before, after),
            (Value::Object(old), Value::Object(new)) => self.compare_objects(old, new),
            (Value::List(old), Value::List(new)) => self.compare_lists(old, new),
            (Value::String(old), Value::String(new)) if self.reading == Reading::ByMeaning => {
                self.compare_strings(old, new);
            }
            // A policy may write a list of one without its brackets.
            (Value::String(_), Value::List(new)) if Order::is_in_policy(&self.place) => {
                self.compare_respelled(before, after, |walk| {
                    walk.compare_lists(std::slice::from_ref(before), new)
                });
            }
            (Value::List(old), Value::String(_)) if Order::is_in_policy(&self.place) => {
                self.compare_respelled(before, after, |walk| {
                    walk.compare_lists(old, std::slice::from_ref(after))
                });
            }
            _ => self.compare_whole(before, after),
        }
    }

    fn compare_whole(&mut self, before: &Value, after: &Value) {
        let noise = noise::between(before, after, &self.place);
        self.add(DifferenceKind::Changed, before, after, noise);
    }

    /// Two values that differ, but not in what `compare` looks at, are one thing spelt in two ways.
    fn compare_respelled(&mut self, before: &Value, after: &Value, compare: impl FnOnce(&mut Self)) {
        let so_far = self.found.len();
        compare(self);
        if self.found.len() == so_far {
            self.add(DifferenceKind::Changed, before, after, Some(Noise::Respelled));
        }
    }

    fn compare_objects(&mut self, old: &Object, new: &Object) {
        for (key, before, after) in old.zip(new) {
            let is_null = *before == Value::Null && *after == Value::Null;
            if before == after && !(is_null && self.place.is_in_document()) {
                continue;
            }
            self.place.push_key(key);
            match (is_null, old.get(key), new.get(key)) {
                (_, None, _) if self.is_shifted => self.compare_with_hidden(&Value::NotShown, after),
                (_, _, None) if self.is_shifted => self.compare_with_hidden(before, &Value::NotShown),
                // In a document, a key that is set to null is not the same as no key.
                (true, None, _) => self.add(DifferenceKind::Inserted { among: None }, before, after, None),
                (true, _, None) => self.add(DifferenceKind::Removed, before, after, None),
                _ => self.compare(before, after),
            }
            self.place.pop();
        }
    }

    fn compare_with_hidden(&mut self, before: &Value, after: &Value) {
        let is_empty = before.is_empty() || after.is_empty();
        self.add(DifferenceKind::Changed, before, after, is_empty.then_some(Noise::Empty));
    }

    fn compare_strings(&mut self, old: &str, new: &str) {
        let (before, after) = (&Value::from(old), &Value::from(new));
        // Text hides parts of JSON, but shows every line of anything else.
        let is_partial = self.is_partial && old.starts_with(['{', '[']);
        let Some((old, new, room)) = document::open_both(old, new, self.room) else {
            return self.compare_whole(before, after);
        };
        self.compare_respelled(before, after, |walk| {
            let outside = (walk.room, walk.place.document_at, walk.is_partial, walk.is_shifted);
            (walk.room, walk.is_partial, walk.is_shifted) = (room, is_partial, is_partial && walk.is_shifted);
            walk.place.document_at.get_or_insert(walk.place.labels.len());
            walk.compare(&old, &new);
            (walk.room, walk.place.document_at, walk.is_partial, walk.is_shifted) = outside;
        });
    }

    fn compare_lists(&mut self, old: &[Value], new: &[Value]) {
        let (hints, is_partial) = (&self.comparison.hints, self.is_partial);
        let order = Order::of(&self.place, hints, old, new);
        let names = Names::new(&self.place, hints, old, new, is_partial);
        let pairing = Pairing::of(&Lists { old, new, order, names: &names, is_partial });
        let label = |element, other| names.label(element, other, order);

        let so_far = self.found.len();
        for &(from, to) in &pairing.steps {
            match (from, to) {
                (Some(from), Some(to)) => {
                    self.place.push_element(from, label(&old[from], Some(&new[to])));
                    let was_shifted = self.is_shifted;
                    self.is_shifted |= is_partial && from != to;
                    self.compare(&old[from], &new[to]);
                    self.is_shifted = was_shifted;
                }
                (Some(from), None) => {
                    self.place.push_element(from, label(&old[from], None));
                    self.add(DifferenceKind::Removed, &old[from], &Value::Null, None);
                }
                (None, Some(to)) => {
                    let among = (order == Order::Matters && pairing.is_before_kept(to)).then_some(new.len());
                    self.place.push_element(to, label(&new[to], None));
                    self.add(DifferenceKind::Inserted { among }, &Value::Null, &new[to], None);
                }
                (None, None) => continue,
            }
            self.place.pop();
        }

        if order == Order::Ignored {
            if self.found.len() == so_far && old != new {
                let [before, after] = [old, new].map(|items| Value::List(items.to_vec()));
                self.add(DifferenceKind::Changed, &before, &after, Some(Noise::Reordered));
            }
            return;
        }
        for (from, to) in pairing.moves {
            let label = match label(&old[from], Some(&new[to])) {
                Label::None => Label::Position,
                label => label,
            };
            self.place.push_element(from, label);
            let kind = DifferenceKind::Moved { to, among: new.len() };
            self.add(kind, &old[from], &new[to], (order == Order::Sorted).then_some(Noise::Reordered));
            self.place.pop();
        }
    }
}
