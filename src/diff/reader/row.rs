//! Writes one difference as a row.

use itertools::Itertools;

use super::difference::{Difference, DifferenceKind, Noise};
use super::notes::Noted;
use super::place::{Label, Place};
use super::spread::{self, LONGEST_INLINE};
use super::{Comparison, DiffRow, Note, Reading, Side, Sign, TextLine, hunks, words, write};
use crate::diff::Leaf;
use crate::plan::{Step, Value};
use crate::report::{LineKind, Severity};

#[derive(Clone, Copy)]
pub struct Ranked<'a> {
    pub difference: &'a Difference,
    pub noted: Noted<'a>,
    pub fold: Option<Noise>,
    /// How many moves of its list it stands for.
    pub moves: usize,
}

pub struct Writer<'a> {
    pub comparison: &'a Comparison,
    pub reading: Reading,
}

impl Writer<'_> {
    pub fn row(&self, ranked: &Ranked) -> DiffRow {
        let Ranked { difference, noted, .. } = ranked;
        let mut place = difference.place.clone();
        if ranked.moves > 1 {
            place.pop();
        }
        let name = place.name(self.comparison.hints.wrapper_blocks);
        let (holder, key) = place.holder_and_key();
        let mut row = DiffRow {
            name: name.text,
            setting_start: name.setting_start,
            short_name: name.short,
            key,
            holder,
            path: place.path.to_string(),
            forces_replacement: noted.forces,
            note: note(ranked, self.comparison.is_partial),
            ..DiffRow::default()
        };
        match (difference.kind, difference.only_side()) {
            (DifferenceKind::Moved { .. }, _) if ranked.moves > 1 => {}
            (DifferenceKind::Moved { .. }, _) => {
                // An element without a name is known only by its value.
                let is_named = matches!(place.labels.last(), Some(Label::Name(..)));
                row.after = (!is_named).then(|| side(&difference.after, &place));
            }
            (_, Some(value)) => self.write_one_side(&mut row, difference, value),
            (_, None) => write_both_sides(&mut row, difference),
        }
        row
    }

    fn write_one_side(&self, row: &mut DiffRow, difference: &Difference, value: &Value) {
        let place = &difference.place;
        let is_added = difference.before == Value::Null && difference.kind != DifferenceKind::Removed;
        let (sign, kind) =
            if is_added { (Sign::Added, LineKind::Added) } else { (Sign::Removed, LineKind::Removed) };
        row.sign = sign;
        let is_element = matches!(place.path.0.last(), Some(Step::Index(_)));
        let is_object = matches!(value, Value::Object(_));
        let is_taint = write::taint(value).is_some() && !place.is_free_form();
        if is_element
            && (is_taint || (matches!(place.labels.last(), Some(Label::None | Label::InSet)) && !is_object))
        {
            let mut list = place.clone();
            list.pop();
            let name = list.name(self.comparison.hints.wrapper_blocks);
            (row.name, row.setting_start, row.short_name) = (name.text, name.setting_start, name.short);
            row.is_member = true;
        }
        let value = &if is_taint { value.clone() } else { without_name(value, place) };
        let written = side(value, place);
        let line = |text: String| TextLine { kind, words: text.into() };
        match value {
            Value::String(text) if hunks::has_lines(text) => {
                row.lines = text.split_terminator('\n').map(|text| line(text.into())).collect();
                return;
            }
            // Its name says all that the input shows of it.
            Value::Object(_) if value.is_empty() && matches!(place.labels.last(), Some(Label::Name(..))) => {
                return;
            }
            _ if written.words.text.len() <= LONGEST_INLINE => {}
            Value::List(items) => {
                row.lines =
                    items.iter().map(|item| line(write::inline(item, place.is_free_form()))).collect();
            }
            Value::Object(_) => {
                for part in spread::parts_of(difference, value, &self.comparison.hints, self.reading) {
                    let name = part.place.name_after(place.labels.len());
                    match without_name(&part.value, &part.place) {
                        Value::String(text) if hunks::has_lines(&text) => {
                            row.lines.push(line(format!("{name}:")));
                            row.lines
                                .extend(text.split_terminator('\n').map(|text| line(format!("  {text}"))));
                        }
                        value => {
                            let value = write::inline(&value, part.place.is_free_form());
                            row.lines.push(line(format!("{name} = {value}")));
                        }
                    }
                }
            }
            _ => {}
        }
        *(if is_added { &mut row.after } else { &mut row.before }) = Some(written);
    }
}

fn write_both_sides(row: &mut DiffRow, Difference { before, after, place, .. }: &Difference) {
    if let (Some(old), Some(new)) = (before.as_str(), after.as_str())
        && (hunks::has_lines(old) || hunks::has_lines(new))
    {
        row.lines = hunks::compare(old, new);
        let only = |kind| row.lines.iter().filter(|line| line.kind == kind).exactly_one().ok();
        if let (Some(old), Some(new)) = (only(LineKind::Removed), only(LineKind::Added))
            && old.words.text.trim() != new.words.text.trim()
        {
            let lines = words::compare(old.words.text.trim(), new.words.text.trim());
            [row.before, row.after] = lines.map(|words| Some(Side { words, is_string: false }));
        }
        return;
    }
    let (mut old, mut new) = (side(before, place), side(after, place));
    if old.is_string == new.is_string
        && ![before, after].iter().any(|it| matches!(it, Value::Unknown | Value::NotShown))
    {
        [old.words, new.words] = words::compare(&old.words.text, &new.words.text);
    }
    (row.before, row.after) = (Some(old), Some(new));
}

fn side(value: &Value, place: &Place) -> Side {
    match value {
        Value::String(text) => Side { words: text.as_str().into(), is_string: true },
        _ => Side { words: write::inline(value, place.is_free_form()).into(), is_string: false },
    }
}

/// An element without the field that its label already shows. Of a name and a value, only the value.
fn without_name(value: &Value, place: &Place) -> Value {
    let (Value::Object(object), Some(Label::Name(name, fields))) = (value, place.labels.last()) else {
        return value.clone();
    };
    if let [(key, member @ Value::Object(_))] = object.members()
        && key == name
    {
        return member.clone();
    }
    let is_name = |key: &str, member: &Value| fields[..] == [key] && write::inline(member, true) == *name;
    let mut members = object.members().to_vec();
    members.retain(|(key, member)| !is_name(key, member) && (place.is_free_form() || !member.is_empty()));
    match &members[..] {
        [(key, member)] if key == "value" => member.clone(),
        _ => Value::object(members),
    }
}

fn note(Ranked { difference, noted, moves, .. }: &Ranked, is_partial: bool) -> Option<Note> {
    let from = match difference.place.path.0.last() {
        Some(Step::Index(index)) => index + 1,
        _ => 0,
    };
    let remark = match (difference.kind, difference.noise) {
        // Text leaves out the blocks that stay, so it does not tell an element's place.
        (DifferenceKind::Moved { .. }, _) if is_partial => Some("the order changes".into()),
        (DifferenceKind::Inserted { among: Some(_) }, _) if is_partial => {
            Some("it comes before others".into())
        }
        (DifferenceKind::Moved { among, .. }, _) if *moves > 1 => {
            Some(format!("{moves} of {among} elements move"))
        }
        (DifferenceKind::Moved { to, among }, _) => {
            Some(format!("moves from place {from} to {} of {among}", to + 1))
        }
        (DifferenceKind::Inserted { among: Some(among) }, _) => Some(format!("at place {from} of {among}")),
        _ if noted.annotation.is_some() => None,
        (_, Some(Noise::Reordered)) => Some("only the order changes".into()),
        (_, Some(Noise::Respelled)) => Some("only the spelling, layout or comments change".into()),
        _ => None,
    };
    let effect = noted.annotation.map(|note| note.note.clone());
    let effect = effect.or_else(|| noted.forces.then(|| "forces replacement".into()));
    let text = remark.into_iter().chain(effect).join("; ");
    let severity = noted.annotation.map_or(Severity::Unassessed, |note| note.severity);
    (!text.is_empty()).then_some(Note { text, severity })
}

/// A value that the plan leaves alone.
pub fn row_of_leaf(leaf: &Leaf, place: Option<Place>) -> DiffRow {
    let path = leaf.path.to_string();
    let after = Some(side(&leaf.after, &Place::default()));
    DiffRow {
        name: place.map_or_else(|| path.clone(), |place| place.name(&[]).text),
        path,
        after,
        ..DiffRow::default()
    }
}
