//! What the rows of a table may look at.

use crate::diff::Leaf;
use crate::engine::ResourceChange;
use crate::plan::{Resource, Value};
use crate::report::{Finding, Range};
use crate::rules::any::hidden;
use crate::rules::any::service::{is_hidden, shown, version_numbers};

/// A resource, or a pool that is written inside one.
#[derive(Clone)]
pub struct Scope<'a> {
    pub change: &'a ResourceChange<'a>,
    pub resource: &'a Resource,
    /// The block that holds the pool, if it is written inside its cluster.
    pub block: Option<&'static str>,
    pub before: &'a Value,
    pub after: &'a Value,
    /// Ready for a sentence.
    pub name: String,
    /// The size that a roll meets.
    pub nodes: Option<Range>,
    /// The pool's cluster, where the plan holds it and a row needs it.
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
            block: None,
            before: &resource.before,
            after: &resource.after,
            name: change.display_name(),
            nodes: None,
            cluster: None,
            template: None,
        }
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

    /// Names a limit that the plan hides, and that a changed number may cross.
    pub fn mention_hidden_limit(&self, limit: &str, finding: &mut Finding) {
        if self.planned(limit).is_none() {
            finding.say(hidden::sentence(limit));
            finding.say("The apply fails if the new value crosses it.");
        }
    }

    /// Whether the plan shows that a block is there before the apply and gone after it.
    pub fn removes(&self, block: &str) -> bool {
        self.changes(block) && self.after.list(block) == Some(&[])
    }
}

fn numbers(leaf: &Leaf) -> Option<(u32, u32)> {
    let number = |value: &Value| value.as_str_or_digits()?.parse().ok();
    number(&leaf.before).zip(number(&leaf.after))
}

pub fn rises(_: &Scope, leaf: &Leaf) -> bool {
    numbers(leaf).is_some_and(|(old, new)| old < new)
}

pub fn falls(_: &Scope, leaf: &Leaf) -> bool {
    numbers(leaf).is_some_and(|(old, new)| old > new)
}

/// By how many minor versions Kubernetes goes up, or down if it is negative.
pub fn minor_steps(old: &Value, new: &Value) -> Option<i64> {
    let minor = |version: &Value| match version_numbers(version)[..] {
        [1, minor, ..] if !is_hidden(version) => i64::try_from(minor).ok(),
        _ => None,
    };
    Some(minor(new)? - minor(old)?)
}
