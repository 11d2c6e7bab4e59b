//! What a rule may look at: a resource, or a pool that is written inside one.

use super::ResourceChange;
use crate::catalog::TypeRules;
use crate::judge::values::shown;
use crate::plan::{Path, Resource, Value};
use crate::report::Range;

/// The length of `block[N]`, which stands before each path of a pool that is written inside its cluster.
pub const BLOCK_STEPS: usize = 2;

/// What some lines of a resource are about.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Part {
    Whole,
    /// One of a cluster's blocks of pools.
    InlinePool(usize),
    /// A cluster's own settings for nodes, which go to its default pool.
    DefaultPool,
    /// The rest of a cluster that has such parts.
    Cluster,
}

#[derive(Clone)]
pub struct Scope<'a> {
    pub change: &'a ResourceChange<'a>,
    pub resource: &'a Resource,
    pub rules: &'static TypeRules,
    pub part: Part,
    /// The block that holds the pool, if it is written inside its cluster.
    pub block: Option<&'static str>,
    /// The values in which the rules' paths are looked up.
    pub before: &'a Value,
    pub after: &'a Value,
    /// What a sentence calls it, if that is not the resource's name.
    pub own_name: Option<String>,
    /// The size that a roll meets.
    pub nodes: Option<Range>,
    /// The pool's cluster, where the plan holds it and a rule needs it.
    pub cluster: Option<&'a ResourceChange<'a>>,
    /// The same for the template from which its nodes are made.
    pub template: Option<&'a ResourceChange<'a>>,
}

impl<'a> Scope<'a> {
    pub fn of(change: &'a ResourceChange<'a>) -> Self {
        let resource = change.resource;
        Self {
            change,
            resource,
            rules: change.rules,
            part: Part::Whole,
            block: None,
            before: &resource.before,
            after: &resource.after,
            own_name: None,
            nodes: None,
            cluster: None,
            template: None,
        }
    }

    /// Ready for a sentence.
    pub fn name(&self) -> String {
        self.own_name.clone().unwrap_or_else(|| self.change.display_name())
    }

    pub fn node_noun(&self) -> &'static str {
        self.change.kind.platform.map_or("node", |platform| platform.node)
    }

    /// A value before the apply. `None` if the plan hides it, and null if it is not set.
    pub fn old(&self, path: &str) -> Option<&'a Value> {
        shown(self.resource, self.before, path)
    }

    /// The same after the apply.
    pub fn planned(&self, path: &str) -> Option<&'a Value> {
        shown(self.resource, self.after, path)
    }

    pub fn changes(&self, path: &str) -> bool {
        match (self.before.get(path), self.after.get(path)) {
            (Some(old), Some(new)) => old != new && !(old.is_zero() && new.is_zero()),
            (old, new) => old.or(new).is_some_and(|value| !value.is_zero()),
        }
    }

    /// Whether the plan shows that a block is there before the apply and gone after it.
    pub fn removes(&self, block: &str) -> bool {
        self.changes(block) && self.after.list(block) == Some(&[])
    }

    /// Of several names for one attribute, the first that this resource has.
    pub fn spelling<'p>(&self, paths: &'p [impl AsRef<str>]) -> &'p str {
        let is_present = |path: &&str| {
            let top = path.split('.').next().unwrap_or_default();
            [self.before, self.after]
                .iter()
                .any(|side| matches!(side, Value::Object(it) if it.get(top).is_some()))
        };
        let mut all = paths.iter().map(AsRef::as_ref);
        all.clone().find(is_present).or(all.next()).unwrap_or_default()
    }

    /// The keys of a line's path, as the rules write it.
    pub fn keys<'p>(&self, path: &'p Path) -> impl Iterator<Item = &'p str> + use<'p> {
        path.keys().skip(self.block.iter().count())
    }

    /// A line's path as the rules write it.
    pub fn relative(&self, path: &Path) -> Path {
        path.tail(self.skipped_steps())
    }

    pub fn skipped_steps(&self) -> usize {
        if self.block.is_some() { BLOCK_STEPS } else { 0 }
    }

    /// Whether the path, as the rules write it, is one of the entries or lies beneath it. `*` is any key.
    pub fn is_under_any(&self, path: &Path, entries: &[impl AsRef<str>]) -> bool {
        entries.iter().any(|entry| self.is_under(path, entry.as_ref()))
    }

    pub fn is_under(&self, path: &Path, entry: &str) -> bool {
        let mut rest = entry;
        for key in self.keys(path) {
            let Some(after_key) = rest.strip_prefix(key).or_else(|| rest.strip_prefix('*')) else {
                return false;
            };
            let Some(deeper) = after_key.strip_prefix('.') else { return after_key.is_empty() };
            rest = deeper;
        }
        rest == "*"
    }
}
