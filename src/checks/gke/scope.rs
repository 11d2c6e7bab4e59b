//! A cluster resource holds settings of the cluster and of pools. This sorts changed lines by what they are
//! about.

use super::pool::Pool;
use super::{CLUSTER, POOL};
use crate::catalog;
use crate::diff::Leaf;
use crate::groups::Groups;
use crate::judge::{BLOCK_STEPS, Part, ResourceChange, Scope};
use crate::plan::{Resource, Step, Value};
use crate::prose::code;

pub const DEFAULT_POOL: &str = "default-pool";

/// A cluster's own `node_config` and `node_version` go to the pool named `default-pool`.
fn part_of(resource: &Resource, leaf: &Leaf) -> Part {
    if !resource.is(CLUSTER) {
        return Part::Whole;
    }
    match leaf.path.0.as_slice() {
        [Step::Key(key), Step::Index(pool), _, ..] if key == "node_pool" && !is_of_whole_pool(leaf) => {
            Part::InlinePool(*pool)
        }
        [Step::Key(key), ..] if key == "node_config" || key == "node_version" => Part::DefaultPool,
        _ => Part::Cluster,
    }
}

/// The chosen lines by their scopes, in the order in which those first appear.
pub fn split<'a>(change: &'a ResourceChange<'a>, chosen: &[usize]) -> Vec<(Scope<'a>, Vec<usize>)> {
    let mut by_part = Groups::default();
    for &index in chosen {
        by_part.add(part_of(change.resource, &change.leaves[index]), index);
    }
    by_part.into_iter().map(|(part, lines)| (Scope::of_part(change, part), lines)).collect()
}

impl<'a> Scope<'a> {
    pub fn of_part(change: &'a ResourceChange<'a>, part: Part) -> Self {
        let mut scope = Self { part, ..Self::of(change) };
        if let Part::InlinePool(index) = part {
            // Nothing is known of a pool that the plan does not list.
            let block = |side: &'a Value| {
                side.list("node_pool").unwrap_or_default().get(index).unwrap_or(&Value::NotShown)
            };
            (scope.block, scope.before, scope.after) =
                (Some("node_pool"), block(scope.before), block(scope.after));
        }
        if matches!(part, Part::InlinePool(_) | Part::DefaultPool) {
            scope.rules = catalog::of_type(POOL);
            scope.own_name = scope.pool_name().map(code);
        }
        scope
    }

    /// The pool as it runs today.
    pub fn pool(&self) -> Pool<'a> {
        Pool(match self.part {
            Part::Whole | Part::InlinePool(_) => self.before,
            Part::DefaultPool => default_pool(self.resource).unwrap_or(&Value::NotShown),
            Part::Cluster => &Value::NotShown,
        })
    }

    pub fn pool_name(&self) -> Option<&'a str> {
        match self.part {
            Part::Whole | Part::InlinePool(_) => self.before.text("name"),
            Part::DefaultPool => Some(DEFAULT_POOL),
            Part::Cluster => None,
        }
    }

    pub fn has_no_maintenance_window(&self) -> bool {
        [self.before, self.after].iter().all(|side| side.list("maintenance_policy") == Some(&[]))
    }

    /// Whether the plan shows every pool of the cluster.
    pub fn lists_pools(&self) -> bool {
        let pools = self.resource.before.list("node_pool").unwrap_or_default();
        // A masked name could be any name.
        !self.resource.partial && !pools.is_empty() && pools.iter().all(|pool| pool.text("name").is_some())
    }
}

/// Whether the line is part of a `node_pool` block that is itself added or removed.
pub fn is_of_whole_pool(leaf: &Leaf) -> bool {
    leaf.whole_element_at == Some(BLOCK_STEPS)
}

pub fn default_pool(cluster: &Resource) -> Option<&Value> {
    cluster.before.list("node_pool")?.iter().find(|pool| pool.text("name") == Some(DEFAULT_POOL))
}
