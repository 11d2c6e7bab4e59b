//! The edits that turn one value into another.

use super::align::{Alignment, Pair, align};
use super::{LONGEST_PATH, Sets};
use crate::plan::{Path, Step, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EditKind {
    Changed,
    /// A list element; the last index counts in the new list. Every other index counts in the old.
    Inserted,
    Removed,
    /// A set or a list of named blocks with the same members in another order.
    Reordered,
}

#[derive(Clone, Debug)]
pub struct Edit<'a> {
    pub kind: EditKind,
    pub path: Path,
    pub before: &'a Value,
    pub after: &'a Value,
}

/// Null, `""`, `[]` and `{}` count as equal, except as the value of a map key that comes or goes.
pub fn edits<'a>(before: &'a Value, after: &'a Value) -> Vec<Edit<'a>> {
    edits_within(before, after, Sets::ONLY_COMMON, LONGEST_PATH)
}

/// The same, except that a value whose path is longer than `longest_path` is edited whole.
pub(super) fn edits_within<'a>(
    before: &'a Value,
    after: &'a Value,
    sets: Sets,
    longest_path: usize,
) -> Vec<Edit<'a>> {
    let mut differ = Differ { path: Path::default(), sets, longest_path, edits: Vec::new() };
    differ.compare(before, after);
    differ.edits
}

struct Differ<'a> {
    path: Path,
    sets: Sets,
    longest_path: usize,
    edits: Vec<Edit<'a>>,
}

impl<'a> Differ<'a> {
    fn add(&mut self, kind: EditKind, before: &'a Value, after: &'a Value) {
        self.edits.push(Edit { kind, path: self.path.clone(), before, after });
    }

    fn add_at(&mut self, step: Step, kind: EditKind, before: &'a Value, after: &'a Value) {
        self.path.0.push(step);
        self.add(kind, before, after);
        self.path.0.pop();
    }

    fn compare_at(&mut self, step: Step, before: &'a Value, after: &'a Value) {
        self.path.0.push(step);
        self.compare(before, after);
        self.path.0.pop();
    }

    fn compare(&mut self, before: &'a Value, after: &'a Value) {
        // Two unknowns could differ, but only `after` holds any.
        if before == after {
            return;
        }
        if before.is_empty() && after.is_empty() {
            // An empty label or keeper is still a label or keeper.
            if self.path.is_map_entry() && (before.as_str().is_some() || after.as_str().is_some()) {
                self.add(EditKind::Changed, before, after);
            }
            return;
        }
        match (before, after) {
            _ if self.path.byte_length() > self.longest_path => self.add(EditKind::Changed, before, after),
            (Value::Object(old), Value::Object(new)) => {
                for (key, before, after) in old.zip(new) {
                    self.compare_at(Step::Key(key.clone()), before, after);
                }
            }
            (Value::Object(old), Value::Null) => {
                for (key, member) in old.members() {
                    self.compare_at(Step::Key(key.clone()), member, after);
                }
            }
            (Value::Null, Value::Object(new)) => {
                for (key, member) in new.members() {
                    self.compare_at(Step::Key(key.clone()), before, member);
                }
            }
            (Value::List(old), Value::List(new)) => self.compare_lists(before, old, after, new),
            _ => self.add(EditKind::Changed, before, after),
        }
    }

    fn compare_lists(&mut self, before: &'a Value, old: &'a [Value], after: &'a Value, new: &'a [Value]) {
        let Alignment { pairs, reordered } = align(self.sets.contains(self.path.last_key()), old, new);
        let edits_so_far = self.edits.len();
        for pair in pairs {
            match pair {
                Pair::Both { from, to } => self.compare_at(Step::Index(from), &old[from], &new[to]),
                Pair::Removed { from } => {
                    self.add_at(Step::Index(from), EditKind::Removed, &old[from], &Value::Null);
                }
                Pair::Inserted { to } => {
                    self.add_at(Step::Index(to), EditKind::Inserted, &Value::Null, &new[to]);
                }
            }
        }
        if reordered && self.edits.len() == edits_so_far {
            self.add(EditKind::Reordered, before, after);
        }
    }
}
