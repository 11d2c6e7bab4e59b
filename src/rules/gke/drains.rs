//! Matches a cluster snapshot to a GKE cluster of the plan, and describes what the apply does to its nodes.

use std::collections::{BTreeMap, HashSet};

use itertools::Itertools;

use super::call_order::MACHINE;
use super::fleet::{self, Fleet};
use super::guards::is_abandoned;
use super::node_shape::{self, GPU_LABEL, MACHINE_LABEL, POOL_LABEL};
use super::pool::Pool;
use super::scope::{self, Scope};
use super::version::GkeVersion;
use super::{POOL, place, strategy};
use crate::drain::{self, ClusterApply, Growth, Limit, NodeEdit, Step, Words};
use crate::engine::{AssessedPlan, Drains, ResourceChange, paths};
use crate::plan::{Action, Order, Value};
use crate::report::Impact;
use crate::report::prose::{code, count, range};
use crate::report::roll::{Call, Roll};
use crate::snapshot::{Node, Snapshot, ZONE};

pub static DRAINS: Drains = Drains { describe, label_keys: &[POOL_LABEL, MACHINE_LABEL, GPU_LABEL] };

static WORDS: Words = Words {
    pool_label: POOL_LABEL,
    zone_labels: &[ZONE, "topology.gke.io/zone", "failure-domain.beta.kubernetes.io/zone"],
    label_prefixes: &[
        "cloud.google.com/",
        "iam.gke.io/",
        "node.gke.io/",
        "addon.gke.io/",
        "sandbox.gke.io/",
        "topology.",
        "beta.kubernetes.io/",
    ],
    namespace_prefixes: &["kube-", "gke-", "gmp-", "config-management-"],
};

/// Settings of a pool that GKE shows in a label of its nodes.
const LABELLED_SETTINGS: &[(&str, &str)] = &[
    ("node_config.workload_metadata_config", "iam.gke.io/gke-metadata-server-enabled"),
    ("node_config.gcfs_config", "cloud.google.com/gke-image-streaming"),
    ("node_config.disk_type", "cloud.google.com/gke-boot-disk"),
];

const POOL_CONTEXT: &[&str] = &[
    "instance_group_urls",
    "max_pods_per_node",
    "version",
    "node_config.taint",
    "node_config.disk_size_gb",
    "node_config.guest_accelerator",
    "node_config.ephemeral_storage_local_ssd_config",
];

pub fn context() -> Vec<String> {
    let mut context = paths(&[POOL_CONTEXT, &["cluster_autoscaling.enabled"]].concat());
    context.extend(POOL_CONTEXT.iter().map(|path| format!("node_pool.{path}")));
    context
}

/// One cluster of the plan, and the snapshot that was taken of it.
struct Matched<'a> {
    plan: &'a AssessedPlan<'a>,
    fleet: Fleet<'a>,
    snapshot: &'a Snapshot,
    /// The nodes that no pool has claimed yet, by the name of their pool.
    unclaimed: BTreeMap<&'a str, Vec<usize>>,
    apply: ClusterApply,
}

fn describe(plan: &AssessedPlan, snapshot: &Snapshot) -> Option<ClusterApply> {
    let groups: HashSet<Group> = snapshot.nodes.iter().filter_map(Group::of_node).collect();
    let is_in_snapshot = |pool: &Value| Group::all_of(pool).any(|group| groups.contains(&group));
    let mut fleet = fleet::all(plan).into_iter().find(|fleet| pool_sides(fleet).any(is_in_snapshot))?;
    // A pool that is left over from a failed replacement still has its nodes.
    let leftovers =
        plan.changes().filter(|change| change.resource.is(POOL) && change.resource.deposed.is_some());
    fleet.pools.extend(leftovers.filter(|change| is_in_snapshot(&change.resource.before)));

    let mut unclaimed: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    for (index, node) in snapshot.nodes.iter().enumerate() {
        unclaimed.entry(node.label(POOL_LABEL).unwrap_or_default()).or_default().push(index);
    }
    let mut apply = ClusterApply::new(&WORDS);
    apply.resources = fleet.cluster.iter().chain(&fleet.pools).map(|change| change.index).collect();
    Some(Matched { plan, fleet, snapshot, unclaimed, apply }.describe())
}

/// How each pool is today, those that only the cluster lists included.
fn pool_sides<'a>(fleet: &Fleet<'a>) -> impl Iterator<Item = &'a Value> {
    let listed =
        fleet.cluster.and_then(|cluster| cluster.resource.before.list("node_pool")).unwrap_or_default();
    fleet.pools.iter().map(|pool| &pool.resource.before).chain(listed)
}

/// An instance group. Pool names recur in every cluster, but these do not.
#[derive(PartialEq, Eq, Hash)]
struct Group<'a> {
    project: &'a str,
    zone: &'a str,
    /// A node's name is this and four characters, and the group's is this and `grp`.
    stem: &'a str,
}

impl<'a> Group<'a> {
    fn of_node(node: &'a Node) -> Option<Self> {
        let (project, zone, name) = node.provider_id.strip_prefix("gce://")?.split('/').collect_tuple()?;
        Some(Self { project, zone, stem: name.rsplit_once('-')?.0 })
    }

    fn of_url(url: &'a str) -> Option<Self> {
        let (name, _, zone, _, project) = url.rsplit('/').take(5).collect_tuple()?;
        Some(Self { project, zone, stem: name.strip_suffix("-grp")? })
    }

    fn all_of(pool: &'a Value) -> impl Iterator<Item = Self> {
        pool.list("instance_group_urls")
            .unwrap_or_default()
            .iter()
            .filter_map(|url| Self::of_url(url.as_str()?))
    }
}

impl<'a> Matched<'a> {
    fn describe(mut self) -> ClusterApply {
        for change in self.fleet.pools.clone() {
            self.add_managed_pool(change);
        }
        if let Some(cluster) = self.fleet.cluster {
            let sides = cluster.resource.before.list("node_pool").unwrap_or_default();
            for side in sides.iter().filter(|side| !self.manages(side)).collect::<Vec<_>>() {
                self.add_listed_pool(cluster, side);
            }
        }
        for (name, nodes) in std::mem::take(&mut self.unclaimed) {
            let growth = Some(Growth { zones: self.zones_of(&nodes), limit: Limit::Unknown });
            self.apply.pools.push(drain::Pool { name: name.into(), nodes, growth, ..drain::Pool::default() });
        }
        if let Some(cluster) = self.fleet.cluster {
            self.add_cluster(cluster);
        }
        self.apply
    }

    fn manages(&self, listed: &Value) -> bool {
        self.fleet.pools.iter().any(|pool| pool.resource.before.get("name") == listed.get("name"))
    }

    fn zones_of(&self, nodes: &[usize]) -> Vec<String> {
        nodes.iter().map(|&node| self.snapshot.nodes[node].zone().into()).unique().collect()
    }

    /// The newest version that a new node may get.
    fn version(&self, side: &Value) -> Option<GkeVersion> {
        let clusters =
            self.fleet.cluster.iter().flat_map(|cluster| [&cluster.resource.before, &cluster.resource.after]);
        let of_cluster =
            clusters.flat_map(|side| [side.text("master_version"), side.text("min_master_version")]);
        let of_others = of_cluster.chain(pool_sides(&self.fleet).map(|side| side.text("version"))).flatten();
        side.text("version")
            .and_then(GkeVersion::parse)
            .or_else(|| of_others.filter_map(GkeVersion::parse).max())
    }

    fn blueprint(&self, side: &Value) -> NodeEdit {
        let has_plain_nodes = self.snapshot.nodes.iter().any(|node| node.label(GPU_LABEL).is_none());
        node_shape::blueprint(side, self.version(side), has_plain_nodes)
    }

    /// The pool as it runs today, with what it is after the apply.
    fn claim(&mut self, resource: usize, before: &Value, after: &Value) -> drain::Pool {
        let groups: Vec<Group> = Group::all_of(before).collect();
        let is_in_groups = |&node: &usize| {
            Group::of_node(&self.snapshot.nodes[node]).is_some_and(|group| groups.contains(&group))
        };
        let by_groups =
            self.unclaimed.iter().find(|(_, nodes)| nodes.iter().any(is_in_groups)).map(|(name, _)| *name);
        let name = by_groups.or(before.text("name")).or(after.text("name")).unwrap_or_default();
        let nodes = if *before == Value::Null { None } else { self.unclaimed.remove(name) };
        let nodes = nodes.unwrap_or_default();
        if !nodes.iter().all(is_in_groups) && !groups.is_empty() {
            self.apply.differences.push(format!("some nodes of {} are in other instance groups", code(name)));
        }
        self.compare(name, Pool(before), &nodes);
        let mut pool = drain::Pool { name: name.into(), resource, nodes, ..drain::Pool::default() };
        if *after != Value::Null {
            pool.blueprint = self.blueprint(after);
            pool.growth = growth(after, self.zones_after(&pool, after));
        }
        pool
    }

    fn compare(&mut self, name: &str, today: Pool, nodes: &[usize]) {
        let found = nodes.len() as u32;
        // An autoscaler changes a pool's size all the time, but hardly from some nodes to none.
        let is_expected = |size: &crate::report::Range| match today.autoscales() {
            Some(false) => (size.min..=size.max).contains(&found),
            _ => found > 0 || size.min == 0,
        };
        if let Some(size) = today.size().filter(|size| !is_expected(size)) {
            let planned = range(size.likely(today.may_be_uneven()));
            self.apply.differences.push(format!(
                "{} has {} there and {planned} in the plan",
                code(name),
                count(found, "node")
            ));
        }
        let mut machines = nodes.iter().filter_map(|&node| self.snapshot.nodes[node].label(MACHINE_LABEL));
        if let Some(planned) = today.machine_type()
            && let Some(other) = machines.find(|machine| *machine != planned)
        {
            self.apply.differences.push(format!(
                "{} has {} nodes there and {} in the plan",
                code(name),
                code(other),
                code(planned)
            ));
        }
    }

    /// A pool that names no zones gets its cluster's.
    fn zones_after(&self, pool: &drain::Pool, after: &Value) -> Vec<String> {
        let of_cluster = || cluster_zones(&self.fleet.cluster?.resource.after);
        let all_nodes: Vec<usize> = (0..self.snapshot.nodes.len()).collect();
        let seen = self.zones_of(if pool.nodes.is_empty() { &all_nodes } else { &pool.nodes });
        Pool(after).zone_names().or_else(of_cluster).unwrap_or(seen)
    }

    fn add_managed_pool(&mut self, change: &ResourceChange) {
        let resource = change.resource;
        let is_forgotten = resource.action == Action::Forget
            || (resource.action == Action::Delete && is_abandoned(resource));
        let (before, after) =
            (&resource.before, if is_forgotten { &resource.before } else { &resource.after });
        let mut pool = self.claim(change.index, before, after);
        let respects_budgets =
            before.flag("node_drain_config.respect_pdb_during_node_pool_deletion") == Some(true);
        if resource.is_destroyed() && !is_abandoned(resource) {
            pool.steps.push(Step::Delete { respects_budgets });
        }
        if matches!(resource.action, Action::Create | Action::Replace) {
            let edit = if pool.nodes.is_empty() {
                NodeEdit::default()
            } else {
                NodeEdit::between(&self.blueprint(before), &pool.blueprint)
            };
            let create = Step::Create {
                zones: self.zones_after(&pool, after),
                per_zone: Pool(after).starting_per_zone(),
                edit,
            };
            pool.steps.insert(
                if resource.order == Some(Order::CreateFirst) { 0 } else { pool.steps.len() },
                create,
            );
        }
        self.add_calls(change, &mut pool, |_| true);
        self.apply.pools.push(pool);
    }

    fn add_listed_pool(&mut self, cluster: &ResourceChange, before: &Value) {
        let mut after_list = cluster.resource.after.list("node_pool").unwrap_or_default().iter();
        let after = after_list.find(|after| after.get("name") == before.get("name")).unwrap_or(before);
        let mut pool = self.claim(cluster.index, before, after);
        self.add_calls(cluster, &mut pool, |call| {
            call.pool.is_some() && call.pool.as_deref() == before.text("name")
        });
        self.apply.pools.push(pool);
    }

    fn calls(&self, change: &ResourceChange) -> &'a [Call] {
        self.plan.resources[change.index].assessment.schedule.as_ref().map_or(&[], |schedule| &schedule.calls)
    }

    fn add_calls(&mut self, change: &ResourceChange, pool: &mut drain::Pool, is_own: impl Fn(&Call) -> bool) {
        for (index, call) in self.calls(change).iter().enumerate().filter(|(_, call)| is_own(call)) {
            let Some((scope, _)) = scope::classify(change, &call.changes).into_iter().next() else {
                continue;
            };
            let touches = |settings: &[&str]| {
                call.changes.iter().any(|&leaf| scope.is_under_any(&change.leaves[leaf].path, settings))
            };
            let edit = self.edit(&scope, &touches);
            if call.recreates_nodes() {
                pool.steps.push(Step::Roll { roll: call.roll.clone(), edit, call: Some(index) });
            } else if call.impact == Impact::PoolDestroyed {
                pool.steps.push(Step::Delete { respects_budgets: false });
                pool.growth = None;
            } else if touches(&["node_count"])
                && let Some(per_zone) = Pool(scope.after).per_zone()
            {
                pool.steps.push(Step::Resize {
                    zones: scope.pool.zone_names().unwrap_or_else(|| self.zones_of(&pool.nodes)),
                    per_zone: Some(per_zone),
                });
            } else if touches(&["node_locations"])
                && let Some(zones) = Pool(scope.after).zone_names()
            {
                pool.steps.push(Step::Resize { zones, per_zone: None });
            } else if edit != NodeEdit::default() {
                pool.steps.push(Step::Edit(edit));
            } else if may_touch_nodes(call) {
                self.apply.not_played.push(change.index);
            }
        }
    }

    fn edit(&self, scope: &Scope, touches: &dyn Fn(&[&str]) -> bool) -> NodeEdit {
        let version = self.version(scope.before);
        let between =
            |part: &dyn Fn(&Value) -> NodeEdit| NodeEdit::between(&part(scope.before), &part(scope.after));
        let mut edit = if touches(&["node_config.taint"]) {
            between(&node_shape::user_taints)
        } else if touches(&["node_config.labels"]) {
            between(&node_shape::user_labels)
        } else if touches(&["node_config.image_type"]) {
            between(&node_shape::image)
        } else if touches(MACHINE) {
            between(&|side| node_shape::machine(side, version))
        } else {
            NodeEdit::default()
        };
        for (_, label) in LABELLED_SETTINGS.iter().filter(|(setting, _)| touches(&[setting])) {
            edit.set_label(label, None);
        }
        edit
    }

    /// What is done to the cluster comes before what is done to its pools, which depend on it.
    fn add_cluster(&mut self, cluster: &ResourceChange) {
        let resource = cluster.resource;
        if resource.is_destroyed() && !is_abandoned(resource) {
            // A new cluster starts empty, so no pod comes back on its pools.
            for pool in &mut self.apply.pools {
                (pool.resource, pool.growth) = (cluster.index, None);
                pool.steps = vec![Step::Delete { respects_budgets: false }];
            }
            return;
        }
        let is_on = |setting: &str| resource.after.flag(setting) == Some(true);
        self.apply.provisions_pools = is_on("enable_autopilot") || is_on("cluster_autoscaling.enabled");
        for call in self.calls(cluster).iter().rev().filter(|call| call.pool.is_none()) {
            let zones = cluster_zones(&resource.after);
            if call.recreates_nodes() {
                self.add_to_every_pool(cluster, |side| Step::Roll {
                    roll: roll_of(side),
                    edit: NodeEdit::default(),
                    call: None,
                });
            } else if let (Impact::NodesRemoved, Some(zones)) = (call.impact, zones) {
                self.add_to_every_pool(cluster, |_| Step::Resize { zones: zones.clone(), per_zone: None });
            } else if may_touch_nodes(call) {
                self.apply.not_played.push(cluster.index);
            }
        }
    }

    fn add_to_every_pool(&mut self, cluster: &ResourceChange, step: impl Fn(Pool) -> Step) {
        for pool in self.apply.pools.iter_mut().filter(|pool| !pool.nodes.is_empty()) {
            let side = pool_sides(&self.fleet).find(|side| side.text("name") == Some(&pool.name));
            if pool.steps.is_empty() {
                pool.resource = cluster.index;
            }
            pool.steps.insert(0, step(Pool(side.unwrap_or(&Value::NotShown))));
        }
    }
}

fn may_touch_nodes(call: &Call) -> bool {
    matches!(call.impact, Impact::Unknown | Impact::NodesRecreatedLater | Impact::NodesRemoved)
}

fn roll_of(pool: Pool) -> Roll {
    Roll {
        nodes: pool.size(),
        zones: pool.zone_names(),
        method: strategy::method(pool, true),
        drains_before_replacing: pool.is_spot(),
        blocked_drain: Some(strategy::blocked_drain(pool)),
        ..Roll::default()
    }
}

/// A zonal cluster does not list its own zone.
fn cluster_zones(side: &Value) -> Option<Vec<String>> {
    let listed = side.list("node_locations")?.iter().map(|zone| zone.as_str().map(String::from));
    let mut zones: Vec<String> = listed.collect::<Option<_>>()?;
    if place::is_zonal(side)? {
        zones.push(side.text("location").or(side.text("zone"))?.into());
    }
    if zones.is_empty() { None } else { Some(zones.into_iter().unique().collect()) }
}

fn growth(after: &Value, zones: Vec<String>) -> Option<Growth> {
    let limit =
        match (after.count("autoscaling.total_max_node_count"), after.count("autoscaling.max_node_count")) {
            _ if Pool(after).autoscales() == Some(false) => return None,
            (Some(total @ 1..), _) => Limit::Total(total),
            (_, Some(per_zone)) => Limit::PerZone(per_zone),
            _ => Limit::Unknown,
        };
    Some(Growth { zones, limit })
}
