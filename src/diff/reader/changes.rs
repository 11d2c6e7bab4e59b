//! The changed leaves of one entry, with what the rules say of each. Most entries of a large plan are never
//! looked at, so their names and their diff are made only when they are shown.

use std::fmt;
use std::sync::OnceLock;

use super::leaf_names::named_places;
use super::notes::NotedLeaf;
use super::{Comparison, Diff, Reading};
use crate::diff::{self, Leaf};
use crate::report::Annotation;

#[derive(Clone)]
pub struct Changes {
    pub leaves: Vec<Leaf<'static>>,
    /// One for each leaf.
    pub annotations: Vec<Option<Annotation>>,
    comparison: Comparison,
    reading: Reading,
    diff: OnceLock<Diff>,
}

impl Changes {
    pub fn new(comparison: Comparison, leaves: Vec<Leaf>, annotations: Vec<Option<Annotation>>) -> Self {
        let leaves = leaves.into_iter().map(Leaf::into_owned).collect();
        Self { leaves, annotations, comparison, reading: Reading::ByMeaning, diff: OnceLock::new() }
    }

    /// For an entry that no rule reads.
    pub fn of(comparison: &Comparison) -> Self {
        let leaves = diff::between(&comparison.before, &comparison.after, comparison.hints.sets);
        let annotations = vec![None; leaves.len()];
        Self::new(comparison.clone(), leaves, annotations)
    }

    pub fn diff(&self) -> &Diff {
        self.diff.get_or_init(|| self.read(self.reading))
    }

    pub fn read(&self, reading: Reading) -> Diff {
        let mut noted = Vec::new();
        for (leaf, annotation) in self.leaves.iter().zip(&self.annotations) {
            if leaf.forces || annotation.is_some() {
                noted.push(NotedLeaf { leaf, annotation: annotation.as_ref() });
            }
        }
        self.comparison.diff(&noted, reading)
    }

    pub fn show_literally(&mut self) {
        self.reading = Reading::Literal;
        self.diff = OnceLock::new();
    }

    /// For each leaf, its path with the list elements by name, if one of them has a name.
    pub fn names(&self) -> Vec<Option<String>> {
        let Comparison { before, after, hints, .. } = &self.comparison;
        let places = named_places(&self.leaves, before, after, hints);
        places.into_iter().map(|place| Some(place?.name(hints.wrapper_blocks).text)).collect()
    }

    /// A leaf's path without the blocks that nearly every setting of the platform is in.
    pub fn setting(&self, leaf: &Leaf) -> String {
        let path = leaf.path.to_string();
        let start = diff::setting_start(&leaf.path, &path, self.comparison.hints.wrapper_blocks);
        path.get(start..).unwrap_or(&path).into()
    }

    /// The first key of that setting, such as `labels`.
    pub fn attribute<'l>(&self, leaf: &'l Leaf) -> &'l str {
        let setting = leaf.path.keys().find(|key| !self.comparison.hints.wrapper_blocks.contains(key));
        setting.or(leaf.path.keys().next()).unwrap_or_default()
    }
}

impl fmt::Debug for Changes {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        (&self.leaves, &self.annotations).fmt(out)
    }
}
