//! Matches a cluster snapshot to an AKS cluster of the plan, and describes what the apply does to its nodes.

use itertools::Itertools;

use super::{CLUSTER, DEFAULT_POOL, POOL, cluster, fleet, in_id, pool, pool_settings, roll};
use crate::checks::managed::clusters::Fleet;
use crate::checks::managed::drains::{self, Claims};
use crate::diff::Leaf;
use crate::drain::{ClusterApply, DiskMove, Growth, Limit, MACHINE_LABEL, Naming, NodeEdit, Size, Step};
use crate::groups::{Distinct, Groups};
use crate::judge::{AssessedPlan, Drains, Scope};
use crate::plan::{Action, Resource, Value, unix_time};
use crate::report::{Answer, Impact};
use crate::roll::{Call, Roll};
use crate::snapshot::{Node, PODS, Snapshot, ZONE};

const POOL_LABEL: &str = "kubernetes.azure.com/agentpool";
/// It holds the node resource group, cut to the length of a label.
const CLUSTER_LABEL: &str = "kubernetes.azure.com/cluster";
const LONGEST_LABEL: usize = 63;
const SPOT: &str = "kubernetes.azure.com/scalesetpriority";

pub static DRAINS: Drains = Drains {
    describe,
    ties_of_node,
    ties_of_resource,
    label_keys: &[POOL_LABEL, CLUSTER_LABEL, MACHINE_LABEL],
};

static NAMING: Naming = Naming {
    pool_label: POOL_LABEL,
    zone_labels: &[ZONE, "topology.disk.csi.azure.com/zone", "failure-domain.beta.kubernetes.io/zone"],
    label_prefixes: &["kubernetes.azure.com/", "agentpool", "topology.", "beta.kubernetes.io/"],
    lasting_labels: &[CLUSTER_LABEL, "kubernetes.azure.com/role"],
    attaches,
    namespaces: &[
        "aks-command",
        "aks-istio-egress",
        "aks-istio-system",
        "app-routing-system",
        "gatekeeper-system",
    ],
};

const POOL_CONTEXT: &[&str] = &[
    "max_pods",
    "mode",
    "node_labels",
    "node_taints",
    "only_critical_addons_enabled",
    "os_sku",
    "vm_size",
    "zones",
];

/// The settings of a pool, and those of a cluster that reimage nodes, that are modelled or do not matter to
/// a pod.
const KNOWN_OF_POOLS: &[&str] = &[
    "auto_scaling_enabled",
    "enable_auto_scaling",
    "enable_host_encryption",
    "eviction_policy",
    "host_encryption_enabled",
    "id",
    "max_count",
    "min_count",
    "mode",
    "name",
    "node_count",
    "node_image_version",
    "node_labels",
    "node_taints",
    "only_critical_addons_enabled",
    "orchestrator_version",
    "priority",
    "scale_down_mode",
    "spot_max_price",
    "tags",
    "temporary_name_for_rotation",
    "timeouts",
    "upgrade_settings",
    "zones",
];
const KNOWN_OF_CLUSTERS: &[&str] = &["node_os_channel_upgrade", "node_os_upgrade_channel", "tags"];

/// The storage classes that AKS installs for disks that are not premium, and for those that are.
const STANDARD_CLASSES: &[&str] = &["default", "managed", "managed-csi"];
const PREMIUM_CLASSES: &[&str] = &["managed-premium", "managed-csi-premium"];

pub fn context() -> Vec<String> {
    let of_default_pool = POOL_CONTEXT.iter().map(|path| format!("{DEFAULT_POOL}.{path}"));
    let own = POOL_CONTEXT.iter().chain(&[
        "node_resource_group",
        "node_provisioning_profile.mode",
        "upgrade_override",
    ]);
    own.map(|&path| path.into()).chain(of_default_pool).collect()
}

/// These and [`ties_of_resource`] follow each way in which [`owns`] or [`has_a_pool_in`] can hold.
fn ties_of_node(node: &Node) -> Vec<String> {
    let pool = node.label(POOL_LABEL).unwrap_or_default();
    let Some(node_group) = node.label(CLUSTER_LABEL).map(group_tie) else { return vec![pool_tie(pool)] };
    if !node_group.starts_with("mc_") {
        return vec![node_group, pool_tie(pool)];
    }
    let mut ties = vec![node_group.clone()];
    ties.extend(node_group.match_indices('_').map(|(end, _)| node_group[..=end].to_owned()));
    ties
}

fn ties_of_resource(resource: &Resource) -> Vec<String> {
    let mut ties = Vec::new();
    if resource.is(CLUSTER) || resource.is(POOL) {
        let pool = resource.before.text(if resource.is(POOL) { "name" } else { "default_node_pool.name" });
        ties.extend(pool.map(pool_tie));
        ties.extend(resource.before.text("node_resource_group").map(group_tie));
        ties.extend(start_of_default_group(resource.first_side()).as_deref().map(group_tie));
    }
    ties
}

fn pool_tie(name: &str) -> String {
    format!("{POOL_LABEL}={name}")
}

/// As much of a node resource group as a label is sure to hold.
fn group_tie(name: &str) -> String {
    let name = name.to_lowercase();
    name[..name.floor_char_boundary(LONGEST_LABEL - 1)].into()
}

/// By default a node resource group is `MC_GROUP_CLUSTER_REGION`.
fn start_of_default_group(side: &Value) -> Option<String> {
    let (group, name) = (in_id(side, "resourceGroups")?, in_id(side, "managedClusters")?);
    Some(format!("mc_{group}_{name}_").to_lowercase())
}

fn describe(plan: &AssessedPlan, snapshot: &Snapshot) -> Option<ClusterApply> {
    let names: Distinct<&str> = snapshot.nodes.iter().filter_map(|node| node.label(POOL_LABEL)).collect();
    let node_group = snapshot.nodes.iter().find_map(|node| node.label(CLUSTER_LABEL)).map(str::to_lowercase);
    let fits =
        |fleet: &Fleet| owns(fleet, node_group.as_deref()).unwrap_or_else(|| has_a_pool_in(fleet, &names));
    let Fleet { cluster, pools } = fleets(plan).into_iter().filter(fits).exactly_one().ok()?;

    let mut claims = Claims::new(snapshot, &NAMING);
    claims.apply.resources = cluster.iter().chain(&pools).map(|change| change.index).collect();
    for change in pools {
        let calls = plan.resources[change.index].calls().iter().enumerate().collect();
        add_pool(&mut claims, &pool::with_size(Scope::of(change)), calls);
    }
    let Some(cluster) = cluster else { return Some(claims.finish(None)) };
    claims.apply.provisions_pools =
        cluster.resource.after.text("node_provisioning_profile.mode") == Some("Auto");
    let (own, others): (Vec<_>, Vec<_>) =
        plan.resources[cluster.index].calls().iter().enumerate().partition(|(_, call)| call.pool.is_some());
    add_pool(&mut claims, &cluster::default_pool(&Scope::of(cluster)), own);
    for (_, call) in others {
        claims.pass_over(cluster.index, call);
    }
    let managed = claims.apply.pools.len();
    let mut apply = claims.finish(cluster.resource.is_destroyed().then_some(cluster.index));
    // The pools of other workspaces roll with the cluster too, under settings that the plan does not show.
    for roll in fleet::cluster_rolls(&plan.resources[cluster.index]) {
        for pool in &mut apply.pools[managed..] {
            if roll.is_only_for_windows {
                apply.not_played.push(cluster.index);
            } else {
                pool.resource = cluster.index;
                pool.steps.push(Step::Roll { roll: Roll::default(), edit: NodeEdit::default(), call: None });
            }
        }
    }
    let rolls = plan.resources[cluster.index].calls().iter().filter(|call| call.recreates_nodes());
    let leaves = rolls.flat_map(|call| cluster.pick(&call.changes));
    let unmodelled =
        drains::unmodelled(leaves.filter(|leaf| !leaf.path.is_under(DEFAULT_POOL)), 0, KNOWN_OF_CLUSTERS);
    let is_forced = is_forced(&cluster.resource.after, plan.made_at.or(snapshot.taken_at));
    for pool in &mut apply.pools {
        pool.unmodelled = pool.unmodelled.take().or(unmodelled.clone());
        pool.may_be_forced = is_forced == Answer::Maybe;
        for step in &mut pool.steps {
            if let Step::Roll { roll, .. } = step
                && is_forced == Answer::Yes
            {
                (roll.ignores_budgets, roll.blocked_drain) = (true, None);
            }
        }
    }
    Some(apply)
}

/// Whether upgrades bypass budgets. `now` is in seconds since 1970.
fn is_forced(cluster: &Value, now: Option<u64>) -> Answer {
    if cluster.get("upgrade_override.force_upgrade_enabled").is_none_or(Value::is_zero) {
        return Answer::No;
    }
    let is_on = cluster.flag("upgrade_override.force_upgrade_enabled") == Some(true);
    let until = cluster.text("upgrade_override.effective_until").and_then(unix_time);
    match until.zip(now) {
        Some((until, now)) if until < now => Answer::No,
        Some(_) if is_on => Answer::Yes,
        _ => Answer::Maybe,
    }
}

/// A size such as `Standard_D8s_v5` attaches premium disks if it has an `s` in its name.
fn attaches(disk: &DiskMove) -> Answer {
    let takes_premium =
        disk.to.and_then(|size| size.split('_').nth(1)).is_some_and(|name| name.contains(['s', 'S']));
    Answer::of(
        STANDARD_CLASSES.contains(&disk.class) || (takes_premium && PREMIUM_CLASSES.contains(&disk.class)),
        true,
    )
}

fn fleets<'a>(plan: &'a AssessedPlan<'a>) -> Vec<Fleet<'a>> {
    let mut by_cluster = Groups::default();
    for change in plan.changes().filter(|it| it.is_any(&[CLUSTER, POOL])) {
        let side = change.resource.first_side();
        let id = ["subscriptions", "resourceGroups", "managedClusters"].map(|label| in_id(side, label));
        by_cluster.add(id.map(|part| part.map(str::to_lowercase)), change);
    }
    let mut fleets = Vec::new();
    for members in by_cluster.into_values() {
        let (pools, mut clusters): (Vec<_>, Vec<_>) =
            members.into_iter().partition(|it| it.resource.is(POOL));
        fleets.push(Fleet { cluster: clusters.pop(), pools });
    }
    fleets
}

fn has_a_pool_in(fleet: &Fleet, names: &Distinct<&str>) -> bool {
    let of_cluster = fleet.cluster.and_then(|it| it.resource.before.text("default_node_pool.name"));
    let of_pools = fleet.pools.iter().filter_map(|it| it.resource.before.text("name"));
    of_pools.chain(of_cluster).any(|name| names.contains(name))
}

/// Pool names recur in every cluster, but a node resource group does not. `None` where it says nothing.
fn owns(fleet: &Fleet, node_group: Option<&str>) -> Option<bool> {
    let seen = node_group?;
    // A label cannot end in a hyphen or an underscore, so one that is cut may be a little shorter.
    let is_cut = |whole: &str| seen.len() >= LONGEST_LABEL - 1 && whole.starts_with(seen);
    if let Some(own) = fleet.cluster.and_then(|it| it.resource.before.text("node_resource_group")) {
        return Some(own.eq_ignore_ascii_case(seen) || is_cut(&own.to_lowercase()));
    }
    let side = fleet.cluster.or(fleet.pools.first().copied())?.resource.first_side();
    let Some(start) = start_of_default_group(side) else { return Some(false) };
    if !seen.starts_with("mc_") {
        return None;
    }
    Some(seen.starts_with(&start) || is_cut(&start))
}

/// `calls` are those that concern the pool, each with its index in the resource's schedule.
fn add_pool(claims: &mut Claims, scope: &Scope, calls: Vec<(usize, &Call)>) {
    let (resource, before) = (scope.resource, scope.before);
    let after = if resource.action == Action::Forget { before } else { scope.after };
    let Some(name) = before.text("name").or(after.text("name")) else { return };
    let may_scale = before.count("max_count").is_none_or(|most| most > 0);
    let mut pool = claims.claim(name, scope.change.index);
    claims.compare_size(&pool, scope.nodes, may_scale);
    let zones = if scope.changes("zones") { drains::unknown_zones() } else { claims.zones_of(&pool.nodes) };
    pool.blocked_removal = Some(roll::blocked_removal(before));
    if *after != Value::Null {
        pool.blueprint = blueprint(after);
        pool.growth = limit(scope).map(|limit| Growth { zones: zones.clone(), limit });
    }
    if resource.action != Action::Create {
        let own = scope.change.leaves.iter().filter(|leaf| is_own_line(scope, leaf));
        pool.unmodelled = drains::unmodelled(own, scope.skipped_steps(), KNOWN_OF_POOLS);
    }
    let edit = || NodeEdit::between(&blueprint(before), &blueprint(after));
    let create = || drains::create(zones.clone(), starting_size(scope), with_machine(scope, edit()));

    if matches!(resource.action, Action::Create | Action::Replace) {
        pool.steps = create();
    }
    drains::add_deletion(&mut pool, resource, true);
    let is_cycled = calls.iter().any(|(_, call)| call.impact == Impact::PoolDestroyed);
    for (index, call) in calls {
        let is_own = call.changes.iter().any(|&line| is_own_line(scope, &scope.change.leaves[line]));
        if call.impact == Impact::PoolDestroyed {
            // The temporary pool stands for the new one. Whether the old one is drained is disputed.
            pool.steps.extend(create());
            pool.steps.push(Step::Delete { respects_budgets: false });
            claims.pass_over(pool.resource, call);
        }
        if is_own && is_cycled {
            continue;
        }
        if is_own && (scope.changes("node_labels") || scope.changes("node_taints")) {
            pool.steps.push(Step::Edit(edit()));
        }
        if call.recreates_nodes() {
            let edit = if is_own { edit() } else { NodeEdit::default() };
            pool.steps.push(Step::Roll { roll: call.roll.clone(), edit, call: Some(index) });
        }
        if is_own {
            let (old, new) = (before.count("node_count"), after.count("node_count"));
            pool.steps.extend(drains::resize(zones.clone(), old, new, true));
        }
        if call.impact == Impact::Unknown {
            claims.pass_over(pool.resource, call);
        }
    }
    claims.apply.pools.push(pool);
}

fn is_own_line(scope: &Scope, leaf: &Leaf) -> bool {
    scope.block.is_none_or(|block| leaf.path.is_under(block))
}

/// `None` if the pool does not autoscale.
fn limit(scope: &Scope) -> Option<Limit> {
    match (pool_settings::autoscales(scope), scope.after.count("max_count")) {
        (Some(false), _) => None,
        (Some(true), Some(most)) => Some(Limit::Total(most)),
        _ => Some(Limit::Unknown),
    }
}

/// An autoscaled pool without a count starts at its lower limit.
fn starting_size(scope: &Scope) -> Option<u32> {
    scope.after.count("node_count").or(scope.after.count("min_count"))
}

fn with_machine(scope: &Scope, mut edit: NodeEdit) -> NodeEdit {
    // The kubelet reserves memory for each pod that a node may hold.
    if ["vm_size", "max_pods", "os_disk_size_gb", "kubelet_disk_type"].iter().any(|path| scope.changes(path))
    {
        drains::change_machine(&mut edit, scope.after.text("vm_size"));
        if let Some(pods) = scope.after.count("max_pods") {
            edit.sizes.insert(PODS.into(), Size::exactly(pods.into()));
        }
    }
    edit
}

/// What the pool's own settings say of a node.
fn blueprint(side: &Value) -> NodeEdit {
    let mut edit = drains::labels(side.get("node_labels"));
    edit.set_label(POOL_LABEL, side.text("name"));
    edit.set_label("agentpool", side.text("name"));
    edit.set_label("kubernetes.azure.com/os-sku", side.text("os_sku"));
    edit.set_label("kubernetes.azure.com/mode", Some(&side.text("mode").unwrap_or("System").to_lowercase()));
    edit.set_label(
        "kubernetes.io/os",
        Some(if side.text("os_type") == Some("Windows") { "windows" } else { "linux" }),
    );
    if roll::is_spot(side) {
        edit.set_label(SPOT, Some("spot"));
        edit.add_taint(SPOT, "spot", false);
    }
    if side.flag("only_critical_addons_enabled") == Some(true) {
        edit.add_taint("CriticalAddonsOnly", "true", false);
    }
    // The default pool has no such attribute.
    let taints = side.get("node_taints").unwrap_or(&Value::Null);
    edit.hides_taints = matches!(taints, Value::Unknown | Value::Secret(_));
    for taint in taints.children() {
        match taint.as_str().and_then(|taint| taint.rsplit_once(':')) {
            Some((_, "PreferNoSchedule")) => {}
            Some((pair, effect)) => {
                let (key, value) = pair.split_once('=').unwrap_or((pair, ""));
                edit.add_taint(key, value, effect == "NoExecute");
            }
            None => edit.hides_taints = true,
        }
    }
    edit
}
