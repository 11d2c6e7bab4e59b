//! What the platforms share when they describe an apply for a snapshot.

use itertools::Itertools;

use super::facts;
use crate::catalog::Fact;
use crate::diff::Leaf;
use crate::drain::{self, ClusterApply, Growth, Limit, MACHINE_LABEL, Naming, NodeEdit, Size, Step};
use crate::groups::{Groups, distinct};
use crate::plan::{Order, Resource, Value};
use crate::prose::{code, count, range};
use crate::report::{Impact, Range};
use crate::roll::Call;
use crate::snapshot::{CPU, GPU, MEMORY, PODS, STORAGE, Snapshot};
use crate::sort;

/// In keys. Deeper ones are the entries of a map.
const LONGEST_SETTING: usize = 3;

/// A snapshot whose nodes are being given to the pools of the plan.
pub struct Claims<'a> {
    snapshot: &'a Snapshot,
    /// The nodes by the name of their pool, in order of name.
    unclaimed: Groups<&'a str, usize>,
    pub apply: ClusterApply,
}

impl<'a> Claims<'a> {
    pub fn new(snapshot: &'a Snapshot, naming: &'static Naming) -> Self {
        let pool_of = |&node: &usize| snapshot.nodes[node].label(naming.pool_label).unwrap_or_default();
        let mut nodes: Vec<usize> = (0..snapshot.nodes.len()).collect();
        sort::by_key(&mut nodes, pool_of);
        let mut unclaimed = Groups::default();
        for node in nodes {
            unclaimed.add(pool_of(&node), node);
        }
        Self { snapshot, unclaimed, apply: ClusterApply::new(naming) }
    }

    /// The name of the pool, not yet claimed, that has such a node.
    pub fn pool_with(&self, is_sought: &dyn Fn(usize) -> bool) -> Option<&'a str> {
        for (name, nodes) in self.unclaimed.iter() {
            if nodes.iter().any(|&node| is_sought(node)) {
                return Some(name);
            }
        }
        None
    }

    /// The pool as it runs today.
    pub fn claim(&mut self, name: &str, resource: usize) -> drain::Pool {
        let nodes = self.unclaimed.take(name);
        drain::Pool { name: name.into(), resource, nodes, ..drain::Pool::default() }
    }

    /// Notes a pool whose size in the snapshot is not what the plan has for today.
    pub fn compare_size(&mut self, pool: &drain::Pool, today: Option<Range>, may_scale: bool) {
        let Some(today) = today else { return };
        let found = pool.nodes.len() as u32;
        // An autoscaler changes a pool's size all the time, but hardly from some nodes to none.
        let is_expected =
            if may_scale { found > 0 || today.min == 0 } else { (today.min..=today.max).contains(&found) };
        if !is_expected {
            let (name, found, planned) =
                (&code(&pool.name), &count(found, "node"), &range(today.likely(may_scale)));
            self.apply.differences.push(facts::SizeDiffers { name, found, planned }.phrase());
        }
    }

    pub fn zones_seen(&self, nodes: &[usize]) -> Vec<String> {
        distinct(nodes.iter().map(|&node| self.snapshot.nodes[node].zone().to_owned()))
    }

    /// The same, where one without a name stands for zones that are not known.
    pub fn zones_of(&self, nodes: &[usize]) -> Vec<String> {
        if nodes.is_empty() { unknown_zones() } else { self.zones_seen(nodes) }
    }

    /// A call that is no step of its own may still touch nodes.
    pub fn pass_over(&mut self, resource: usize, call: &Call) {
        if matches!(call.impact, Impact::Unknown | Impact::NodesRemoved | Impact::PoolDestroyed) {
            self.apply.not_played.push(resource);
        }
    }

    /// Adds the pools that the plan does not hold. A destroyed cluster takes every pool with it, and a new
    /// one starts empty, so no pod comes back.
    pub fn finish(mut self, destroyed_cluster: Option<usize>) -> ClusterApply {
        for (name, nodes) in std::mem::take(&mut self.unclaimed) {
            if nodes.is_empty() {
                continue;
            }
            let growth = Some(Growth { zones: self.zones_of(&nodes), limit: Limit::Unknown });
            self.apply.pools.push(drain::Pool { name: name.into(), nodes, growth, ..drain::Pool::default() });
        }
        if let Some(cluster) = destroyed_cluster {
            self.apply.destroy_cluster(cluster);
        }
        self.apply
    }
}

pub fn unknown_zones() -> Vec<String> {
    vec![String::new()]
}

/// Puts the deletion of a destroyed pool before or after the steps that create its replacement.
pub fn add_deletion(pool: &mut drain::Pool, resource: &Resource, respects_budgets: bool) {
    if resource.is_destroyed() {
        let position = if resource.order == Some(Order::CreateFirst) { pool.steps.len() } else { 0 };
        pool.steps.insert(position, Step::Delete { respects_budgets });
    }
}

/// For a pool with one size for all its zones. New nodes are spread evenly, and it is not known which zones
/// get the rest.
pub fn create(zones: Vec<String>, nodes: Option<u32>, edit: NodeEdit) -> Vec<Step> {
    let number_of_zones = zones.len().max(1) as u32;
    let rest = nodes.map_or(0, |nodes| nodes % number_of_zones);
    let mut steps = vec![Step::Create { zones, per_zone: nodes.map(|nodes| nodes / number_of_zones), edit }];
    if rest > 0 {
        steps.push(Step::Create { zones: unknown_zones(), per_zone: Some(rest), edit: NodeEdit::default() });
    }
    steps
}

/// There is no step where the size stays, or where the plan does not show it.
pub fn resize(zones: Vec<String>, old: Option<u32>, new: Option<u32>, respects_budgets: bool) -> Vec<Step> {
    match old.zip(new) {
        Some((old, new)) if new < old => vec![Step::Shrink { nodes: new, respects_budgets }],
        Some((old, new)) if new > old => create(zones, Some(new - old), NodeEdit::default()),
        _ => Vec::new(),
    }
}

/// The first changed setting that is not among those whose effect on pods is `known`. The first
/// `skipped_steps` of each path lead to the pool's block.
pub fn unmodelled<'a>(
    leaves: impl IntoIterator<Item = &'a Leaf<'a>>,
    skipped_steps: usize,
    known: &[&str],
) -> Option<String> {
    let changed = leaves.into_iter().filter(|leaf| !leaf.is_still_unset());
    let mut paths = changed.map(|leaf| leaf.path.tail(skipped_steps));
    let path = paths.find(|path| !known.iter().any(|setting| path.is_under(setting)))?;
    Some(path.keys().take(LONGEST_SETTING).join("."))
}

pub fn labels(map: Option<&Value>) -> NodeEdit {
    let mut edit = NodeEdit::default();
    match map {
        Some(Value::Object(labels)) => {
            for (key, value) in labels.members() {
                edit.set_label(key, value.as_str());
            }
        }
        Some(Value::Null) => {}
        _ => edit.hides_labels = true,
    }
    edit
}

/// Adds blocks of `key`, `value` and `effect`. `unset_value` is what a missing value stands for, if that is known.
pub fn add_taints(edit: &mut NodeEdit, taints: Option<&[Value]>, unset_value: Option<&str>) {
    edit.hides_taints = taints.is_none();
    for taint in taints.unwrap_or_default() {
        let value = match taint.get("value") {
            None | Some(Value::Null) => unset_value,
            Some(value) => value.as_str(),
        };
        match (taint.text("key"), value, taint.text("effect")) {
            (_, _, Some("PREFER_NO_SCHEDULE")) => {}
            (Some(key), Some(value), Some(effect)) => edit.add_taint(key, value, effect == "NO_EXECUTE"),
            _ => edit.hides_taints = true,
        }
    }
}

/// No table gives the sizes of these machines, so what fits on another type is not known.
pub fn change_machine(edit: &mut NodeEdit, name: Option<&str>) {
    edit.set_label(MACHINE_LABEL, name);
    edit.set_label("beta.kubernetes.io/instance-type", name);
    edit.set_label("kubernetes.io/arch", None);
    edit.set_label("beta.kubernetes.io/arch", None);
    for resource in [CPU, MEMORY, PODS, STORAGE, GPU] {
        edit.sizes.insert(resource.into(), Size::UNKNOWN);
    }
}
