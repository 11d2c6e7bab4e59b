//! Matches a cluster snapshot to a GKE cluster of the plan, and describes what the apply does to its nodes.

use super::call_order::MACHINE;
use super::instance_groups::Group;
use super::node_shape::{self, GPU_LABEL, POOL_LABEL};
use super::pool::Pool;
use super::version::GkeVersion;
use super::{POOL, allocatable, disks, facts, fleet, known_edits, place, scope, strategy};
use crate::catalog::Fact;
use crate::checks::managed::clusters::Fleet;
use crate::checks::managed::drains::{Claims, add_deletion};
use crate::drain::{self, ClusterApply, Growth, Limit, MACHINE_LABEL, Naming, NodeEdit, Step};
use crate::groups::{Distinct, distinct};
use crate::judge::destruction::{is_abandoned, is_deleted};
use crate::judge::{Assessed, AssessedPlan, Drains, ResourceChange, Scope, paths};
use crate::plan::{Action, Resource, Value};
use crate::prose::code;
use crate::report::Impact;
use crate::roll::{Call, Roll};
use crate::snapshot::{Snapshot, ZONE};

pub static DRAINS: Drains = Drains {
    describe,
    ties_of_node: |node| Vec::from_iter(Group::of_node(node).map(Group::tie)),
    ties_of_resource,
    label_keys: &[POOL_LABEL, MACHINE_LABEL, GPU_LABEL],
};

static NAMING: Naming = Naming {
    pool_label: POOL_LABEL,
    zone_labels: &[ZONE, "topology.gke.io/zone", "failure-domain.beta.kubernetes.io/zone"],
    label_prefixes: &[
        "cloud.google.com/",
        "iam.gke.io/",
        "node.gke.io/",
        "addon.gke.io/",
        "disk-type.gke.io/",
        "sandbox.gke.io/",
        "topology.",
        "beta.kubernetes.io/",
    ],
    lasting_labels: &[
        "addon.gke.io/node-local-dns-ds-ready",
        "cloud.google.com/gke-container-runtime",
        "cloud.google.com/gke-netd-ready",
        "cloud.google.com/gke-stack-type",
        "cloud.google.com/private-node",
        "iam.gke.io/gke-metadata-server-enabled",
        "node.kubernetes.io/masq-agent-ds-ready",
    ],
    attaches: disks::attaches,
    namespaces: &[
        "config-management-monitoring",
        "config-management-system",
        "gke-connect",
        "gke-gmp-system",
        "gke-managed-*",
        "gke-mcs",
        "gke-system",
        "gmp-public",
        "gmp-system",
    ],
};

const RANDOM_NAMES: &[&str] = &["random_id", "random_pet", "random_string"];

const POOL_CONTEXT: &[&str] = &[
    "instance_group_urls",
    "max_pods_per_node",
    "version",
    "node_config.taint",
    "node_config.disk_size_gb",
    "node_config.guest_accelerator",
    "node_config.ephemeral_storage_local_ssd_config",
    allocatable::HUGE_PAGES,
    allocatable::THREADS,
];

/// The names of the pools that auto-provisioning makes start with this.
const PROVISIONED_PREFIX: &str = "nap-";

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
    claims: Claims<'a>,
}

fn ties_of_resource(resource: &Resource) -> Vec<String> {
    let listed = resource.before.list("node_pool").unwrap_or_default();
    listed.iter().chain([&resource.before]).flat_map(Group::all_of).map(Group::tie).collect()
}

fn describe(plan: &AssessedPlan, snapshot: &Snapshot) -> Option<ClusterApply> {
    let groups: Distinct<Group> = snapshot.nodes.iter().filter_map(Group::of_node).collect();
    let is_in_snapshot = |pool: &Value| Group::all_of(pool).any(|group| groups.contains(&group));
    let mut fleet = fleet::all(plan).into_iter().find(|fleet| pool_sides(fleet).any(is_in_snapshot))?;
    // A pool that is left over from a failed replacement still has its nodes.
    let leftovers =
        plan.changes().filter(|change| change.resource.is(POOL) && change.resource.deposed.is_some());
    fleet.pools.extend(leftovers.filter(|change| is_in_snapshot(&change.resource.before)));

    let mut claims = Claims::new(snapshot, &NAMING);
    claims.apply.resources = fleet.cluster.iter().chain(&fleet.pools).map(|change| change.index).collect();
    let mut pool_names = snapshot.nodes.iter().filter_map(|node| node.label(POOL_LABEL));
    claims.apply.provisions_pools = pool_names.any(|name| name.starts_with(PROVISIONED_PREFIX));
    Some(Matched { plan, fleet, snapshot, claims }.describe())
}

/// How each pool is today, those that only the cluster lists included.
fn pool_sides<'a>(fleet: &Fleet<'a>) -> impl Iterator<Item = &'a Value> {
    let listed =
        fleet.cluster.and_then(|cluster| cluster.resource.before.list("node_pool")).unwrap_or_default();
    fleet.pools.iter().map(|pool| &pool.resource.before).chain(listed)
}

impl Matched<'_> {
    fn describe(mut self) -> ClusterApply {
        for change in self.fleet.pools.clone() {
            self.add_managed_pool(change);
        }
        let Some(cluster) = self.fleet.cluster else { return self.claims.finish(None) };
        for side in cluster.resource.before.list("node_pool").unwrap_or_default() {
            if !self.manages(side) {
                self.add_listed_pool(cluster, side);
            }
        }
        if is_deleted(cluster.resource) {
            return self.claims.finish(Some(cluster.index));
        }
        let mut apply = self.claims.finish(None);
        add_cluster_calls(&mut apply, &self.fleet, &self.plan.resources[cluster.index]);
        apply
    }

    fn manages(&self, listed: &Value) -> bool {
        self.fleet.pools.iter().any(|pool| pool.resource.before.get("name") == listed.get("name"))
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
        let snapshot = self.snapshot;
        let is_in_groups =
            |node: usize| Group::of_node(&snapshot.nodes[node]).is_some_and(|group| groups.contains(&group));
        let by_groups = self.claims.pool_with(&is_in_groups);
        let name = by_groups.or(before.text("name")).or(after.text("name")).unwrap_or_default();
        let mut pool = if *before == Value::Null {
            drain::Pool { name: name.into(), resource, ..drain::Pool::default() }
        } else {
            self.claims.claim(name, resource)
        };
        if !groups.is_empty() && !pool.nodes.iter().all(|&node| is_in_groups(node)) {
            self.claims.apply.differences.push(facts::OtherGroups { name: &code(name) }.phrase());
        }
        self.compare(&pool, Pool(before));
        if *after != Value::Null {
            pool.blueprint = self.blueprint(after);
            pool.growth = growth(after, self.zones_after(&pool, after));
        }
        pool
    }

    fn compare(&mut self, pool: &drain::Pool, today: Pool) {
        self.claims.compare_size(pool, today.size(), today.may_be_uneven());
        let mut machines =
            pool.nodes.iter().filter_map(|&node| self.snapshot.nodes[node].label(MACHINE_LABEL));
        if let Some(planned) = today.machine_type()
            && let Some(other) = machines.find(|machine| *machine != planned)
        {
            let (name, other, planned) = (&code(&pool.name), &code(other), &code(planned));
            self.claims.apply.differences.push(facts::OtherMachines { name, other, planned }.phrase());
        }
    }

    /// A pool that names no zones gets its cluster's.
    fn zones_after(&self, pool: &drain::Pool, after: &Value) -> Vec<String> {
        let of_cluster = || cluster_zones(&self.fleet.cluster?.resource.after);
        let all_nodes: Vec<usize> = (0..self.snapshot.nodes.len()).collect();
        let seen = self.claims.zones_seen(if pool.nodes.is_empty() { &all_nodes } else { &pool.nodes });
        Pool(after).zone_names().or_else(of_cluster).unwrap_or(seen)
    }

    fn add_managed_pool(&mut self, change: &ResourceChange) {
        let resource = change.resource;
        let is_forgotten = resource.action == Action::Forget
            || (resource.action == Action::Delete && is_abandoned(resource));
        let (before, after) =
            (&resource.before, if is_forgotten { &resource.before } else { &resource.after });
        let mut pool = self.claim(change.index, before, after);
        if self.gets_a_random_name(change) {
            // No pod can ask for a name that is yet to be drawn.
            pool.blueprint.set_label(POOL_LABEL, Some(""));
        }
        if matches!(resource.action, Action::Create | Action::Replace) {
            let edit = if pool.nodes.is_empty() {
                NodeEdit::default()
            } else {
                NodeEdit::between(&self.blueprint(before), &pool.blueprint)
            };
            let zones = self.zones_after(&pool, after);
            pool.steps.push(Step::Create { zones, per_zone: Pool(after).starting_per_zone(), edit });
            pool.unmodelled = known_edits::of_new_pool(change, &self.fleet.pools);
        }
        if !is_abandoned(resource) {
            let respects_budgets = before.flag("node_drain_config.respect_pdb_during_node_pool_deletion");
            add_deletion(&mut pool, resource, respects_budgets == Some(true));
        }
        self.add_calls(change, &mut pool, &|_| true);
        self.claims.apply.pools.push(pool);
    }

    fn gets_a_random_name(&self, change: &ResourceChange) -> bool {
        let cause = change.cause.map(|cause| self.plan.resources[cause].change.resource);
        change.resource.after.get("name") == Some(&Value::Unknown)
            && cause.is_some_and(|cause| RANDOM_NAMES.iter().any(|kind| cause.is(kind)))
    }

    fn add_listed_pool(&mut self, cluster: &ResourceChange, before: &Value) {
        let mut after_list = cluster.resource.after.list("node_pool").unwrap_or_default().iter();
        let after = after_list.find(|after| after.get("name") == before.get("name")).unwrap_or(before);
        let mut pool = self.claim(cluster.index, before, after);
        self.add_calls(cluster, &mut pool, &|call| {
            call.pool.is_some() && call.pool.as_deref() == before.text("name")
        });
        self.claims.apply.pools.push(pool);
    }

    fn add_calls(&mut self, change: &ResourceChange, pool: &mut drain::Pool, is_own: &dyn Fn(&Call) -> bool) {
        for (index, call) in self.plan.resources[change.index].calls().iter().enumerate() {
            if !is_own(call) {
                continue;
            }
            let Some((scope, _)) = scope::split(change, &call.changes).into_iter().next() else {
                continue;
            };
            let touches = |settings: &[&str]| {
                call.changes.iter().any(|&leaf| scope.is_under_any(&change.leaves[leaf].path, settings))
            };
            let edit = self.edit(&scope, &touches);
            if pool.unmodelled.is_none() {
                pool.unmodelled = known_edits::of_call(&scope, change.pick(&call.changes));
            }
            if call.recreates_nodes() {
                pool.steps.push(Step::Roll { roll: call.roll.clone(), edit, call: Some(index) });
            } else if call.impact == Impact::PoolDestroyed {
                pool.steps.push(Step::Delete { respects_budgets: false });
                pool.growth = None;
            } else if touches(&["node_count"])
                && let Some(per_zone) = Pool(scope.after).per_zone()
            {
                pool.steps.push(Step::Resize {
                    zones: scope.pool().zone_names().unwrap_or_else(|| self.claims.zones_seen(&pool.nodes)),
                    per_zone: Some(per_zone),
                });
            } else if touches(&["node_locations"])
                && let Some(zones) = Pool(scope.after).zone_names()
            {
                pool.steps.push(Step::Resize { zones, per_zone: None });
            } else if edit != NodeEdit::default() {
                pool.steps.push(Step::Edit(edit));
            } else if may_touch_nodes(call) {
                self.claims.apply.not_played.push(change.index);
            }
        }
    }

    fn edit(&self, scope: &Scope, touches: &dyn Fn(&[&str]) -> bool) -> NodeEdit {
        let version = self.version(scope.before);
        let between =
            |part: &dyn Fn(&Value) -> NodeEdit| NodeEdit::between(&part(scope.before), &part(scope.after));
        if touches(&["node_config.taint"]) {
            between(&node_shape::user_taints)
        } else if touches(&["node_config.labels"]) {
            between(&node_shape::user_labels)
        } else if touches(&["node_config.image_type"]) {
            between(&node_shape::image)
        } else if touches(MACHINE) || touches(&[allocatable::HUGE_PAGES]) {
            between(&|side| node_shape::machine(side, version))
        } else {
            NodeEdit::default()
        }
    }
}

/// What is done to the cluster comes before what is done to its pools, which depend on it.
fn add_cluster_calls(apply: &mut ClusterApply, fleet: &Fleet, cluster: &Assessed) {
    let (index, after) = (cluster.change.index, &cluster.change.resource.after);
    let is_on = |setting: &str| after.flag(setting) == Some(true);
    apply.provisions_pools = is_on("enable_autopilot") || is_on("cluster_autoscaling.enabled");
    for call in cluster.calls().iter().rev().filter(|call| call.pool.is_none()) {
        let fewer_zones = if call.impact == Impact::NodesRemoved { cluster_zones(after) } else { None };
        if !call.recreates_nodes() && fewer_zones.is_none() {
            if may_touch_nodes(call) {
                apply.not_played.push(index);
            }
            continue;
        }
        for pool in apply.pools.iter_mut().filter(|pool| !pool.nodes.is_empty()) {
            if pool.steps.is_empty() {
                pool.resource = index;
            }
            if call.recreates_nodes() && pool.unmodelled.is_none() {
                pool.unmodelled = known_edits::of_cluster(cluster.change.pick(&call.changes));
            }
            let step = match &fewer_zones {
                Some(zones) => Step::Resize { zones: zones.clone(), per_zone: None },
                None => roll_with_cluster(fleet, &pool.name),
            };
            pool.steps.insert(0, step);
        }
    }
}

fn may_touch_nodes(call: &Call) -> bool {
    matches!(call.impact, Impact::Unknown | Impact::NodesRecreatedLater | Impact::NodesRemoved)
}

fn roll_with_cluster(fleet: &Fleet, name: &str) -> Step {
    let side = pool_sides(fleet).find(|side| side.text("name") == Some(name));
    let pool = Pool(side.unwrap_or(&Value::NotShown));
    let roll = Roll {
        nodes: pool.size(),
        zones: pool.zone_names(),
        method: strategy::method(pool, true),
        drains_before_replacing: pool.is_spot(),
        blocked_drain: Some(strategy::blocked_drain(pool)),
        ..Roll::default()
    };
    Step::Roll { roll, edit: NodeEdit::default(), call: None }
}

/// A zonal cluster does not list its own zone.
fn cluster_zones(side: &Value) -> Option<Vec<String>> {
    let listed = side.list("node_locations")?.iter().map(|zone| zone.as_str().map(String::from));
    let mut zones: Vec<String> = listed.collect::<Option<_>>()?;
    if place::is_zonal(side)? {
        zones.push(side.text("location").or(side.text("zone"))?.into());
    }
    if zones.is_empty() { None } else { Some(distinct(zones)) }
}

fn growth(after: &Value, zones: Vec<String>) -> Option<Growth> {
    if Pool(after).autoscales() == Some(false) {
        return None;
    }
    let limit = match after.count("autoscaling.total_max_node_count") {
        Some(total @ 1..) => Limit::Total(total),
        _ => after.count("autoscaling.max_node_count").map_or(Limit::Unknown, Limit::PerZone),
    };
    Some(Growth { zones, limit })
}
