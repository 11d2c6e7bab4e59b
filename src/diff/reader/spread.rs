//! Takes apart a value that stands on one side only, so that each of its settings gets a row.

use super::difference::{Difference, DifferenceKind};
use super::names::Names;
use super::order::Order;
use super::place::{Label, Place};
use super::{Comparison, Hints, Reading, write};
use crate::diff::LONGEST_PATH;
use crate::plan::document::{self, Room};
use crate::plan::{Step, Value};

/// In bytes. A longer element is shown by its parts.
pub const LONGEST_INLINE: usize = 100;

pub fn spread(differences: Vec<Difference>, comparison: &Comparison, reading: Reading) -> Vec<Difference> {
    let mut spread = Vec::new();
    for mut difference in differences {
        // To a reader, what takes the place of an empty value is added.
        let Difference { kind, before, after, place, noise, .. } = &mut difference;
        let is_key = matches!(place.path.0.last(), Some(Step::Key(_))) && *kind == DifferenceKind::Changed;
        if is_key && noise.is_none() && !place.is_free_form() && !place.path.is_map_entry() {
            for side in [before, after].into_iter().filter(|side| side.is_empty()) {
                *side = Value::Null;
            }
        }
        let Some(value) = difference.only_side().filter(|_| difference.noise.is_none()) else {
            spread.push(difference);
            continue;
        };
        let mut spreader = Spreader::new(&difference, &comparison.hints, reading);
        spreader.add(value, true);
        let is_added = difference.before == Value::Null;
        for Part { place, value, room } in spreader.parts {
            let is_itself = place.labels.len() == difference.place.labels.len();
            let kind = if is_itself { difference.kind } else { DifferenceKind::Changed };
            let (before, after) = if is_added { (Value::Null, value) } else { (value, Value::Null) };
            spread.push(Difference { kind, place, before, after, noise: None, room });
        }
    }
    spread
}

/// Every setting of an element that stays one row.
pub fn parts_of(element: &Difference, value: &Value, hints: &Hints, reading: Reading) -> Vec<Part> {
    let mut spreader = Spreader::new(element, hints, reading);
    spreader.add_parts(value, false);
    spreader.parts
}

pub struct Part {
    pub place: Place,
    pub value: Value,
    room: Room,
}

struct Spreader<'a> {
    hints: &'a Hints,
    reading: Reading,
    place: Place,
    room: Room,
    /// All of it comes or goes, so a single block has no neighbours to stand apart from.
    is_whole_resource: bool,
    parts: Vec<Part>,
}

impl<'a> Spreader<'a> {
    fn new(start: &Difference, hints: &'a Hints, reading: Reading) -> Self {
        let is_whole_resource = start.place.labels.is_empty();
        Self {
            hints,
            reading,
            is_whole_resource,
            place: start.place.clone(),
            room: start.room,
            parts: Vec::new(),
        }
    }

    fn add_whole(&mut self, value: &Value) {
        if !value.is_hidden() && !self.place.labels.is_empty() {
            self.parts.push(Part { place: self.place.clone(), value: value.clone(), room: self.room });
        }
    }

    /// An element that has neighbours or a name comes and goes as one thing.
    fn add(&mut self, value: &Value, keeps_elements: bool) {
        let is_element = self.place.labels.last().is_some_and(|label| *label != Label::None);
        let is_short = || write::inline(value, self.place.is_free_form()).len() <= LONGEST_INLINE;
        if is_element && !matches!(value, Value::String(_)) && (keeps_elements || is_short()) {
            return self.add_whole(value);
        }
        self.add_parts(value, keeps_elements);
    }

    fn add_parts(&mut self, value: &Value, keeps_elements: bool) {
        let so_far = self.parts.len();
        match value {
            _ if self.place.path.byte_length() > LONGEST_PATH => {}
            Value::Object(object) => {
                for (key, member) in object.members() {
                    self.place.push_key(key);
                    let is_label = member.as_str().is_some() && self.place.path.is_map_entry();
                    if !member.is_empty() || is_label || self.place.is_free_form() {
                        self.add(member, keeps_elements);
                    }
                    self.place.pop();
                }
            }
            Value::List(items) if items.iter().any(has_parts) => {
                let names = Names::new(&self.place, self.hints, &[], items, false);
                for (index, item) in items.iter().enumerate() {
                    self.place.push_element(index, names.label(item, None, Order::Matters));
                    if self.is_whole_resource && items.len() == 1 {
                        self.add_parts(item, keeps_elements);
                    } else {
                        self.add(item, keeps_elements);
                    }
                    self.place.pop();
                }
            }
            Value::String(text) if text.len() <= LONGEST_INLINE && text.starts_with(['{', '[']) => {}
            Value::String(text) if self.reading == Reading::ByMeaning => {
                if let Some((document, room)) = document::open(text, self.room) {
                    let outside = (self.room, self.place.document_at);
                    self.room = room;
                    self.place.document_at.get_or_insert(self.place.labels.len());
                    self.add_parts(&document, keeps_elements);
                    (self.room, self.place.document_at) = outside;
                }
            }
            _ => {}
        }
        if self.parts.len() == so_far {
            self.add_whole(value);
        }
    }
}

fn has_parts(item: &Value) -> bool {
    matches!(item, Value::Object(_)) || item.as_str().is_some_and(|text| text.contains(['\n', '{']))
}
