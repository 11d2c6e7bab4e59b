//! A changed line's values, in short for its row and in full for the detail.

use serde::{Deserialize, Serialize};

use crate::digest::{self, Quotes};
use crate::report::prose::{shorten, visible};
use crate::report::{Change, Line};

/// In bytes. A row has no room for more of one value.
const LONGEST_IN_ROW: usize = 120;
/// A line whose path and values are longer than this is likely to be cut in its row.
const ROOM_IN_ROW: usize = 68;
/// How much of what two long values share is kept before the place where they part.
const SHARED_CONTEXT: usize = 12;

/// The old and the new value as they are read. They hold no control character but line breaks.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sides {
    pub before: Option<String>,
    pub after: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ValueLine {
    pub path: String,
    /// Both are `None` for a text that is shown by its lines.
    pub sides: Sides,
    pub lines: Vec<Line>,
    pub note: Option<String>,
}

impl Sides {
    fn whole(change: &Change) -> Self {
        // Only quotes tell the number 1 from the string "1".
        let quotes = if change.before == change.after { Quotes::Always } else { Quotes::IfNeeded };
        Self {
            before: change.before.as_ref().map(|text| digest::readable(text, change.before_kind, quotes)),
            after: change.after.as_ref().map(|text| digest::readable(text, change.after_kind, quotes)),
        }
    }

    /// `+` for a value that is added, and `-` for one that is removed.
    pub fn sign(&self) -> Option<&'static str> {
        match (&self.before, &self.after) {
            (None, Some(_)) => Some("+"),
            (Some(_), None) => Some("-"),
            _ => None,
        }
    }

    pub(super) fn for_row(change: &Change) -> Self {
        let whole = Self::whole(change);
        let start = whole.start_of_difference();
        let cut = |text: String| {
            let ellipsis = if start > 0 { "…" } else { "" };
            format!("{ellipsis}{}", visible(&shorten(&text[start..], LONGEST_IN_ROW)))
        };
        Self { before: whole.before.map(cut), after: whole.after.map(cut) }
    }

    /// Two long values with the same start would otherwise be cut to the same text.
    fn start_of_difference(&self) -> usize {
        let (Some(before), Some(after)) = (&self.before, &self.after) else { return 0 };
        let shared = before.bytes().zip(after.bytes()).take_while(|(old, new)| old == new).count();
        if shared <= 2 * SHARED_CONTEXT {
            return 0;
        }
        before.floor_char_boundary(shared - SHARED_CONTEXT)
    }
}

pub fn fits_in_row(change: &Change) -> bool {
    let length = |side: &Option<String>| side.as_ref().map_or(0, String::len);
    change.lines.is_empty()
        && change.path.len() + length(&change.before) + length(&change.after) <= ROOM_IN_ROW
}

/// Keeps what goes to the page small, however large the resource. Each request for more doubles the limits.
pub struct Limits {
    items: usize,
    bytes: usize,
    pub has_cut: bool,
}

impl Limits {
    const FIRST_ITEMS: usize = 60;
    const FIRST_BYTES: usize = 4000;
    /// By then the limits are above the size of any value.
    const MOST_DOUBLINGS: u32 = 18;

    pub fn new(requests_for_more: u32) -> Self {
        let factor = 1 << requests_for_more.min(Self::MOST_DOUBLINGS);
        Self { items: Self::FIRST_ITEMS * factor, bytes: Self::FIRST_BYTES * factor, has_cut: false }
    }

    pub fn first<'a, T>(&mut self, items: &'a [T]) -> &'a [T] {
        self.has_cut |= items.len() > self.items;
        &items[..items.len().min(self.items)]
    }

    pub fn text(&mut self, text: &str) -> String {
        self.has_cut |= text.len() > self.bytes;
        shorten(text, self.bytes).split('\n').map(visible).collect::<Vec<_>>().join("\n")
    }

    pub fn value_line(&mut self, change: &Change) -> ValueLine {
        let mut lines = self.first(&change.lines).to_vec();
        for line in &mut lines {
            line.text = self.text(&line.text.replace('\t', "    "));
        }
        let mut sides = Sides::default();
        if lines.is_empty() {
            let whole = Sides::whole(change);
            sides.before = whole.before.map(|text| self.text(&text));
            sides.after = whole.after.map(|text| self.text(&text));
        }
        ValueLine {
            path: self.text(&change.path),
            sides,
            lines,
            note: digest::note(change).map(|note| note.text),
        }
    }
}
