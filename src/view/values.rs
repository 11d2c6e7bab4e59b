//! A changed line's values, in short for its row and in full for the detail.

use serde::{Deserialize, Serialize};

use crate::diff::reader::{DiffRow, Sign, TextLine, Words};
use crate::prose::{shorten, visible};
use crate::words::{DiffStyle, Quotes};

/// A row has no room for more of one value.
const IN_ROW: DiffStyle = DiffStyle { two_lines: false, longest_value: 120, is_whole: false };
/// In bytes. A line whose name and values are longer than this is likely to be cut in its row.
const ROOM_IN_ROW: usize = 68;

/// The old and the new value as they are read. They hold no control character.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sides {
    pub sign: Sign,
    pub before: Option<Words>,
    pub after: Option<Words>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ValueLine {
    pub name: String,
    /// It has no values where the lines show them.
    pub sides: Sides,
    pub lines: Vec<TextLine>,
    pub note: Option<String>,
}

impl Sides {
    fn new(row: &DiffRow, style: DiffStyle) -> Self {
        let [before, after] = style.sides(row, Quotes::IfNeeded);
        Self { sign: row.sign, before, after }
    }

    pub(super) fn for_row(row: &DiffRow) -> Self {
        Self::new(row, IN_ROW)
    }

    /// `+` for a value that is added, and `-` for one that is removed.
    pub fn symbol(&self) -> Option<&'static str> {
        match self.sign {
            Sign::Added => Some("+"),
            Sign::Removed => Some("-"),
            Sign::Changed | Sign::Folded => None,
        }
    }
}

pub fn fits_in_row(row: &DiffRow) -> bool {
    let length = [&row.before, &row.after].into_iter().flatten().map(|side| side.words.text.len());
    row.sign == Sign::Folded
        || (row.lines.is_empty() && row.name.len() + length.sum::<usize>() <= ROOM_IN_ROW)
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

    /// A value that does not fit shows the words that change, and not its start.
    fn style(&mut self, longest: usize) -> DiffStyle {
        self.has_cut |= longest > self.bytes;
        DiffStyle { two_lines: false, longest_value: self.bytes, is_whole: longest <= self.bytes }
    }

    pub fn value_line(&mut self, row: &DiffRow) -> ValueLine {
        let mut lines = Vec::new();
        for line in self.first(&row.lines) {
            let mut spaced = TextLine { kind: line.kind, words: Words::default() };
            for (text, is_changed) in line.words.pieces() {
                spaced.words.push(&text.replace('\t', "    "), is_changed);
            }
            lines.push(TextLine { words: self.style(spaced.words.text.len()).line(&spaced), ..spaced });
        }
        let mut sides = Sides { sign: row.sign, ..Sides::default() };
        if lines.is_empty() {
            let lengths = [&row.before, &row.after].into_iter().flatten().map(|side| side.words.text.len());
            sides = Sides::new(row, self.style(lengths.max().unwrap_or(0)));
        }
        let note = row.note.as_ref().map(|note| visible(&note.text).into());
        ValueLine { name: self.text(&row.name), sides, lines, note }
    }
}
