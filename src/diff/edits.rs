//! The edits that turn one value into another.

use super::align::{Alignment, align};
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
    let mut differ = Differ { path: Path::default(), edits: Vec::new() };
    differ.compare(before, after);
    differ.edits
}

struct Differ<'a> {
    path: Path,
    edits: Vec<Edit<'a>>,
}

impl<'a> Differ<'a> {
    fn add(&mut self, kind: EditKind, before: &'a Value, after: &'a Value) {
        self.edits.push(Edit { kind, path: self.path.clone(), before, after });
    }

    fn at(&mut self, step: Step, work: impl FnOnce(&mut Self)) {
        self.path.0.push(step);
        work(self);
        self.path.0.pop();
    }

    /// An empty label or keeper is still a label or keeper.
    fn is_map_entry(&self) -> bool {
        matches!(self.path.0.as_slice(), [.., Step::Key(_), Step::Key(_)])
    }

    fn compare(&mut self, before: &'a Value, after: &'a Value) {
        match (before, after) {
            (Value::Object(old), Value::Object(new)) => {
                for (key, before, after) in old.zip(new).filter(|(_, before, after)| before != after) {
                    self.at(Step::Key(key.clone()), |differ| differ.compare(before, after));
                }
            }
            // Two unknowns may well differ, but only `after` holds any.
            _ if before == after => {}
            (Value::Object(object), Value::Null) | (Value::Null, Value::Object(object)) => {
                for (key, member) in object.members() {
                    let (old, new) = if *after == Value::Null { (member, after) } else { (before, member) };
                    self.at(Step::Key(key.clone()), |differ| differ.compare(old, new));
                }
            }
            (Value::List(old), Value::List(new)) => self.compare_lists(before, old, after, new),
            _ if before.is_empty() && after.is_empty() => {
                if self.is_map_entry() && (before.as_str().is_some() || after.as_str().is_some()) {
                    self.add(EditKind::Changed, before, after);
                }
            }
            _ => self.add(EditKind::Changed, before, after),
        }
    }

    fn compare_lists(&mut self, before: &'a Value, old: &'a [Value], after: &'a Value, new: &'a [Value]) {
        let Alignment { pairs, reordered } = align(self.path.last_key(), old, new);
        let count = self.edits.len();
        for pair in pairs {
            match pair {
                (Some(from), Some(to)) => {
                    self.at(Step::Index(from), |differ| differ.compare(&old[from], &new[to]))
                }
                (Some(from), None) => {
                    self.at(Step::Index(from), |differ| {
                        differ.add(EditKind::Removed, &old[from], &Value::Null)
                    });
                }
                (None, Some(to)) => {
                    self.at(Step::Index(to), |differ| differ.add(EditKind::Inserted, &Value::Null, &new[to]));
                }
                (None, None) => {}
            }
        }
        if reordered && self.edits.len() == count {
            self.add(EditKind::Reordered, before, after);
        }
    }
}
