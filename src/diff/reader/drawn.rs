//! A resource's diff as people read it. The page, the comment and the terminal all draw these rows.
//!
//! It is no part of the JSON, and no rule or fingerprint reads it.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::report::{LineKind, Severity};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Diff {
    /// The most telling come first. If anything is folded, the last row counts it.
    pub rows: Vec<DiffRow>,
    pub folded: Vec<DiffRow>,
    /// Some row lies inside a string, so the literal text reads differently.
    pub opens_documents: bool,
}

impl Diff {
    /// The rows without the one that counts what is folded.
    pub fn edits(&self) -> &[DiffRow] {
        &self.rows[..self.rows.len() - usize::from(!self.folded.is_empty())]
    }

    pub fn is_only_noise(&self) -> bool {
        self.edits().is_empty() && !self.folded.is_empty()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct DiffRow {
    pub sign: Sign,
    /// `container "app" › env "MODE" › value`, or Terraform's path where no element has a name.
    pub name: String,
    /// Where the name goes on after the blocks that nearly every setting is in.
    pub setting_start: usize,
    /// Its nearest named element and its last key, for where there is little room.
    pub short_name: String,
    /// The last part of the name that tells something, such as `team` or `env "MODE"`.
    pub key: String,
    /// The part before it, such as `labels`. It is empty for an attribute of the resource itself.
    pub holder: String,
    /// Terraform's path.
    pub path: String,
    /// A text of which one line changes has that line here too.
    pub before: Option<Side>,
    pub after: Option<Side>,
    /// The value joins or leaves a set, whose name this is.
    pub is_member: bool,
    /// The hunks of a text, or the parts of an element that is too long for one line.
    pub lines: Vec<TextLine>,
    pub forces_replacement: bool,
    pub note: Option<Note>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Sign {
    #[default]
    Changed,
    Added,
    Removed,
    /// The row counts what is folded.
    Folded,
}

/// The old or the new value.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Side {
    pub words: Words,
    /// Its words lack the quotes that would say so.
    pub is_string: bool,
}

/// What a changed line does.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Note {
    pub text: String,
    pub severity: Severity,
}

/// The words of a gap say where the next hunk stands.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct TextLine {
    pub kind: LineKind,
    pub words: Words,
}

/// A text in which the words that changed are marked.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Words {
    pub text: String,
    /// In order. An empty one marks the place of words that only the other side has.
    pub changed: Vec<Range<usize>>,
}

impl<T: Into<String>> From<T> for Words {
    fn from(text: T) -> Self {
        Self { text: text.into(), changed: Vec::new() }
    }
}

impl Words {
    pub fn push(&mut self, text: &str, is_changed: bool) {
        if is_changed {
            self.changed.push(self.text.len()..self.text.len() + text.len());
        }
        self.text.push_str(text);
    }

    pub fn append(&mut self, other: &Self) {
        for (text, is_changed) in other.pieces() {
            self.push(text, is_changed);
        }
    }

    /// Each stretch, with whether it changed. The first and the last did not, and any may be empty.
    pub fn pieces(&self) -> Vec<(&str, bool)> {
        let mut pieces = Vec::new();
        let mut at = 0;
        for range in &self.changed {
            pieces.push((&self.text[at..range.start], false));
            pieces.push((&self.text[range.clone()], true));
            at = range.end;
        }
        pieces.push((&self.text[at..], false));
        pieces
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Reading {
    #[default]
    ByMeaning,
    /// No document is opened, and nothing is folded.
    Literal,
}
