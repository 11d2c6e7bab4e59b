//! The diff that people read: elements by name, documents by meaning, and noise folded.
//!
//! It is finer than the leaves that rules and fingerprints read, and is made apart from them, so that a
//! better diff changes no verdict and lets no approval lapse.

mod changes;
mod compare;
mod difference;
mod drawn;
mod hunks;
mod leaf_names;
mod matching;
mod names;
mod noise;
mod notes;
mod order;
mod place;
mod row;
mod rows;
mod spread;
mod words;
mod write;

pub use changes::Changes;
pub use difference::{Difference, DifferenceKind, Noise};
pub use drawn::{Diff, DiffRow, Note, Reading, Side, Sign, TextLine, Words};
pub use leaf_names::named_places;
pub use row::row_of_leaf;

use super::{Leaf, Sets};
use crate::catalog::{ListKey, NO_RULES, TypeRules};
use crate::plan::{Action, Path, Resource, Text, Value};
use notes::NotedLeaf;

/// What is known of a resource type beyond the shape of its values.
#[derive(Clone, Copy)]
pub struct Hints {
    pub sets: Sets,
    pub rules: &'static TypeRules,
    /// Blocks that hold nearly everything, and so do not say which setting changes.
    pub wrapper_blocks: &'static [&'static str],
}

impl Hints {
    pub fn none() -> Self {
        Self { sets: Sets::ONLY_COMMON, rules: NO_RULES, wrapper_blocks: &[] }
    }

    fn key_of(&self, list: &str) -> Option<&'static ListKey> {
        self.rules.all(|document| &document.keys).find(|key| key.lists.matches(list))
    }

    fn is_computed(&self, path: &Path) -> bool {
        self.rules.all(|document| &document.computed).any(|computed| path.is_under(computed))
    }
}

/// All that a diff is made from. The values share their memory with the plan's.
#[derive(Clone)]
pub struct Comparison {
    pub before: Value,
    pub after: Value,
    pub action: Action,
    /// The input may hide values that stay the same, as text does.
    pub is_partial: bool,
    pub hints: Hints,
    /// The dotted paths of the values that the provider chose.
    pub defaults: Vec<Text>,
}

impl Comparison {
    pub fn of_update(before: Value, after: Value, hints: Hints) -> Self {
        Self { before, after, action: Action::Update, is_partial: false, hints, defaults: Vec::new() }
    }

    pub fn of_resource(resource: &Resource, hints: Hints) -> Self {
        let after = match resource.action {
            Action::NoOp => resource.before.clone(),
            Action::Delete | Action::Forget => Value::Null,
            _ => resource.after.clone(),
        };
        let update = Self::of_update(resource.before.clone(), after, hints);
        Self {
            action: resource.action,
            is_partial: resource.partial,
            defaults: resource.defaults.clone(),
            ..update
        }
    }

    /// Every difference, noise too. Applied to the old value, they give the new.
    pub fn differences(&self, reading: Reading) -> Vec<Difference> {
        compare::differences(self, reading)
    }

    /// The dotted paths that a link must carry beside the leaves, for its diff to read the same.
    pub fn paths_read(&self, leaves: &[Leaf]) -> Vec<String> {
        let mut paths = Vec::new();
        for place in named_places(leaves, &self.before, &self.after, &self.hints).into_iter().flatten() {
            paths.extend(place.naming_paths());
        }
        if matches!(self.action, Action::Update | Action::Replace) {
            for Difference { place, kind, .. } in self.differences(Reading::Literal) {
                paths.extend(place.naming_paths());
                if kind != DifferenceKind::Changed {
                    paths.push(place.path.dotted());
                }
            }
        }
        paths
    }

    pub fn diff(&self, noted: &[NotedLeaf], reading: Reading) -> Diff {
        let mut differences = spread::spread(self.differences(reading), self, reading);
        noise::mark(&mut differences, self);
        rows::diff(self, &differences, noted, reading)
    }
}
