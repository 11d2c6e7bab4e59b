//! Works out which leaves of a resource change. A plan carries no schema, so shape is all there is.

mod align;
mod edits;
mod forcing;
mod lines;
pub mod reader;
mod sets;
mod subsequence;
pub mod telling;

use std::borrow::Cow;

pub use edits::{Edit, EditKind, edits};
pub use forcing::outermost;
pub use lines::changed_lines;
pub use sets::Sets;

use crate::plan::{Action, Path, Resource, Step, Value};

/// In bytes. Every leaf repeats its whole path, so the work beneath a long key or a deep nest would
/// not stay in proportion to the plan. A value with a longer path is therefore one leaf. The paths in
/// a Kubernetes resource definition, the deepest that plans hold, come to a few hundred bytes.
const LONGEST_PATH: usize = 512;

/// One changed leaf. An element of a set, such as a taint, counts as one.
#[derive(Clone, Debug)]
pub struct Leaf<'a> {
    pub path: Path,
    pub before: Cow<'a, Value>,
    pub after: Cow<'a, Value>,
    pub forces: bool,
    /// The length of the path of a list element that is added or removed whole, with this leaf in it.
    pub whole_element_at: Option<usize>,
    pub remark: Option<&'static str>,
}

impl Leaf<'_> {
    pub fn into_owned(self) -> Leaf<'static> {
        let Self { path, before, after, forces, whole_element_at, remark } = self;
        let (before, after) = (Cow::Owned(before.into_owned()), Cow::Owned(after.into_owned()));
        Leaf { path, before, after, forces, whole_element_at, remark }
    }

    pub fn is_removal(&self) -> bool {
        self.after.is_empty()
    }

    pub fn is_under_any(&self, paths: &[&str]) -> bool {
        paths.iter().any(|path| self.path.is_under(path))
    }

    /// Most providers store "unset" as `false` or `0`, so going from one to the other is no change.
    pub fn is_still_unset(&self) -> bool {
        self.before.is_zero() && self.after.is_zero()
    }

    /// On a replacement every computed value becomes unknown, and every stored zero null.
    fn is_side_effect(&self) -> bool {
        *self.after == Value::Unknown || self.is_still_unset()
    }
}

/// The leaves that the action changes. A delete has none.
pub fn leaves(resource: &Resource, sets: Sets) -> Vec<Leaf<'_>> {
    match resource.action {
        Action::NoOp | Action::Delete | Action::Forget => Vec::new(),
        Action::Update | Action::Unrecognised => between(&resource.before, &resource.after, sets),
        Action::Create | Action::Read | Action::Invoke | Action::Replace => {
            let mut leaves = between(&resource.before, &resource.after, sets);
            forcing::mark(&mut leaves, resource);
            leaves.retain(|leaf| leaf.forces || !leaf.is_side_effect());
            leaves
        }
    }
}

/// Where a printed path goes on after the blocks that nearly every setting is in.
pub fn setting_start(path: &Path, printed: &str, wrapper_blocks: &[&str]) -> usize {
    let is_setting = |step: &Step| matches!(step, Step::Key(key) if !wrapper_blocks.contains(&key.as_str()));
    match path.0.iter().position(is_setting) {
        None | Some(0) => 0,
        Some(skipped) => printed.len().saturating_sub(path.tail(skipped).to_string().len()),
    }
}

pub fn between<'a>(before: &'a Value, after: &'a Value, sets: Sets) -> Vec<Leaf<'a>> {
    between_within(before, after, sets, LONGEST_PATH)
}

fn between_within<'a>(before: &'a Value, after: &'a Value, sets: Sets, longest_path: usize) -> Vec<Leaf<'a>> {
    let mut collector = Collector { sets, longest_path, leaves: Vec::new() };
    for edit in edits::edits_within(before, after, sets, longest_path) {
        collector.add_edit(edit);
    }
    collector.leaves
}

fn leaf<'a>(path: Path, before: &'a Value, after: &'a Value) -> Leaf<'a> {
    Leaf {
        path,
        before: Cow::Borrowed(before),
        after: Cow::Borrowed(after),
        forces: false,
        whole_element_at: None,
        remark: None,
    }
}

/// The side of a change that holds a value, when the other is null.
#[derive(Clone, Copy)]
enum Side {
    Before,
    After,
}

/// Turns edits into leaves.
struct Collector<'a> {
    sets: Sets,
    longest_path: usize,
    leaves: Vec<Leaf<'a>>,
}

impl<'a> Collector<'a> {
    fn add_edit(&mut self, Edit { kind, mut path, before, after }: Edit<'a>) {
        let first = self.leaves.len();
        let element_depth = path.0.len();
        if kind == EditKind::Reordered {
            self.leaves.push(Leaf { remark: Some("only the order changes"), ..leaf(path, before, after) });
        } else if *before == Value::Null {
            self.add_one_side(&mut path, after, Side::After);
        } else if *after == Value::Null {
            self.add_one_side(&mut path, before, Side::Before);
        } else {
            self.add_changed(path, before, after);
        }
        if matches!(kind, EditKind::Inserted | EditKind::Removed) {
            for leaf in &mut self.leaves[first..] {
                leaf.whole_element_at = Some(element_depth);
            }
        }
    }

    /// JSON inside a string is compared by structure.
    fn add_changed(&mut self, path: Path, before: &'a Value, after: &'a Value) {
        let room = self.longest_path.checked_sub(path.byte_length());
        let (Some(room), Some(old), Some(new)) = (room, before.embedded_json(), after.embedded_json()) else {
            self.leaves.push(leaf(path, before, after));
            return;
        };
        let inner_leaves = between_within(&old, &new, self.sets, room);
        if inner_leaves.is_empty() {
            let remark = if old == new {
                "only the formatting of the JSON changes"
            } else {
                "only empty values change"
            };
            self.leaves.push(Leaf { remark: Some(remark), ..leaf(path, before, after) });
            return;
        }
        for inner in inner_leaves {
            self.leaves.push(Leaf {
                path: Path([path.0.as_slice(), &inner.path.0].concat()),
                before: Cow::Owned(inner.before.into_owned()),
                after: Cow::Owned(inner.after.into_owned()),
                forces: false,
                whole_element_at: None,
                remark: inner.remark,
            });
        }
    }

    /// Lists the leaves of a value that is on one side only. A value with none is a leaf itself.
    fn add_one_side(&mut self, path: &mut Path, value: &'a Value, side: Side) {
        let first = self.leaves.len();
        let is_in_set = matches!(path.0.last(), Some(Step::Index(_))) && self.sets.contains(path.last_key());
        match value {
            _ if is_in_set || path.byte_length() > self.longest_path => {}
            Value::Object(object) => {
                for (key, member) in object.members() {
                    self.add_child(path, Step::Key(key.clone()), member, side);
                }
            }
            Value::List(items) => {
                for (index, item) in items.iter().enumerate() {
                    self.add_child(path, Step::Index(index), item, side);
                }
            }
            _ => {}
        }
        if self.leaves.len() == first && !path.0.is_empty() {
            self.leaves.push(match side {
                Side::Before => leaf(path.clone(), value, &Value::Null),
                Side::After => leaf(path.clone(), &Value::Null, value),
            });
        }
    }

    fn add_child(&mut self, path: &mut Path, step: Step, child: &'a Value, side: Side) {
        if child.is_empty() || *child == Value::NotShown {
            return;
        }
        path.0.push(step);
        self.add_one_side(path, child, side);
        path.0.pop();
    }
}
