//! Matches a cluster snapshot to an EKS cluster of the plan, and describes what the apply does to its nodes.

use itertools::Itertools;

use super::group_settings::DESIRED_SIZE;
use super::{CLUSTER, GROUP, SCALING_GROUP, name_of_group, template};
use crate::checks::managed::clusters::Clusters;
use crate::checks::managed::drains::{self, Claims};
use crate::drain::{ClusterApply, Growth, Limit, MACHINE_LABEL, Naming, NodeEdit, Step};
use crate::groups::Groups;
use crate::judge::{Assessed, AssessedPlan, Drains, Place, ResourceChange, paths};
use crate::plan::{Action, Resource, Value};
use crate::report::{Answer, Impact, Range};
use crate::snapshot::{Node, Snapshot, ZONE};

const POOL_LABEL: &str = "eks.amazonaws.com/nodegroup";
const TEMPLATE_LABEL: &str = "eks.amazonaws.com/sourceLaunchTemplateId";
const CLUSTER_LABEL: &str = "alpha.eksctl.io/cluster-name";
/// Karpenter's nodes have it, and so have those of Auto Mode.
const KARPENTER_LABEL: &str = "karpenter.sh/nodepool";

pub static DRAINS: Drains = Drains {
    describe,
    ties_of_node,
    ties_of_resource,
    label_keys: &[POOL_LABEL, TEMPLATE_LABEL, CLUSTER_LABEL, KARPENTER_LABEL, MACHINE_LABEL],
};

static NAMING: Naming = Naming {
    pool_label: POOL_LABEL,
    zone_labels: &[ZONE, "topology.ebs.csi.aws.com/zone", "failure-domain.beta.kubernetes.io/zone"],
    label_prefixes: &["eks.amazonaws.com/", "k8s.io/", "topology.", "beta.kubernetes.io/"],
    lasting_labels: &[CLUSTER_LABEL, "k8s.io/cloud-provider-aws"],
    // Every type of instance attaches every type of EBS volume.
    attaches: |_| Answer::Yes,
    namespaces: &["amazon-cloudwatch", "amazon-guardduty"],
};

/// What decides the size of a node, in a group or in its template.
const MACHINE: &[&str] = &[
    "ami_type",
    "block_device_mappings",
    "cpu_options",
    "disk_size",
    "instance_requirements",
    "instance_type",
    "instance_types",
];

/// The settings of a group, and of its template, that are modelled or do not matter to a pod.
const KNOWN_OF_GROUPS: &[&str] = &[
    "arn",
    "capacity_type",
    "force_update_version",
    "id",
    "labels",
    "launch_template",
    "node_group_name",
    "node_group_name_prefix",
    "node_repair_config",
    "release_version",
    "remote_access",
    "resources",
    "scaling_config",
    "status",
    "tags",
    "tags_all",
    "taint",
    "timeouts",
    "update_config",
    "version",
];
const KNOWN_OF_TEMPLATES: &[&str] = &[
    "arn",
    "default_version",
    "description",
    "id",
    "key_name",
    "latest_version",
    "monitoring",
    "name",
    "name_prefix",
    "tag_specifications",
    "tags",
    "tags_all",
    "update_default_version",
];

pub fn context() -> Vec<String> {
    paths(&["capacity_type", "instance_types", "labels", "taint"])
}

/// Names recur in every cluster, so a tie also holds the template, which is empty on a node that names none.
fn ties_of_node(node: &Node) -> Vec<String> {
    let Some(name) = node.label(POOL_LABEL) else { return Vec::new() };
    vec![name.into(), format!("{name}/{}", node.label(TEMPLATE_LABEL).unwrap_or_default())]
}

fn ties_of_resource(resource: &Resource) -> Vec<String> {
    if !resource.is(GROUP) {
        return Vec::new();
    }
    let Some(name) = name_of_group(resource) else { return Vec::new() };
    match resource.before.text("launch_template.id") {
        Some(template) => vec![format!("{name}/{template}"), format!("{name}/")],
        None => vec![name.into()],
    }
}

fn describe(plan: &AssessedPlan, snapshot: &Snapshot) -> Option<ClusterApply> {
    let groups = groups_of_its_cluster(plan, snapshot)?;
    let mut claims = Claims::new(snapshot, &NAMING);
    claims.apply.provisions_pools = snapshot.nodes.iter().any(|node| node.label(KARPENTER_LABEL).is_some());
    for group in &groups {
        claims.apply.resources.push(group.change.index);
        add_group(&mut claims, plan, group);
    }

    // Self-managed nodes and those of Auto Mode have no label that ties them to a resource.
    let place = groups[0].change.place()?;
    for other in plan.resources.iter().filter(|it| it.change.resource.is(SCALING_GROUP)) {
        if other.impact() >= Impact::Unknown && is_in(&other.change, &place) {
            claims.apply.not_played.push(other.change.index);
        }
    }
    let Some(cluster) = Clusters::of_type(plan, CLUSTER).of(&groups[0].change) else {
        return Some(claims.finish(None));
    };
    claims.apply.resources.push(cluster.index);
    for call in plan.resources[cluster.index].calls() {
        claims.pass_over(cluster.index, call);
    }
    Some(claims.finish(cluster.resource.is_destroyed().then_some(cluster.index)))
}

/// No label has to name the cluster, so it is the one that has the most of the snapshot's groups. Where two
/// have as many, it is not known.
fn groups_of_its_cluster<'a>(plan: &'a AssessedPlan, snapshot: &Snapshot) -> Option<Vec<&'a Assessed<'a>>> {
    let mut samples = Groups::default();
    for node in &snapshot.nodes {
        if let Some(name) = node.label(POOL_LABEL) {
            samples.add(name, node);
        }
    }
    let mut by_cluster = Groups::default();
    let groups = || plan.resources.iter().filter(|it| it.change.resource.is(GROUP));
    for group in groups().filter(|it| it.change.resource.action != Action::Create) {
        by_cluster.add(group.change.place()?, group);
    }
    let runs_there = |group: &&&Assessed| {
        let sample = name_of_group(group.change.resource).and_then(|name| samples.get(name).last());
        sample.is_some_and(|node| may_be_in(node, &group.change))
    };
    let score = |groups: &[&Assessed]| groups.iter().filter(runs_there).count();
    let best = by_cluster.iter().map(|(_, groups)| score(groups)).max().filter(|&best| best > 0)?;
    let leaders = by_cluster.into_iter().filter(|(_, groups)| score(groups) == best);
    let (place, mut found) = leaders.exactly_one().ok()?;
    for group in groups() {
        if group.change.resource.action == Action::Create && is_in(&group.change, &place) {
            found.push(group);
        }
    }
    Some(found)
}

fn is_in(member: &ResourceChange, cluster: &Place) -> bool {
    member.place().is_some_and(|own| own.cluster == cluster.cluster && own.may_share_location(cluster))
}

/// Whether nothing on a node of the group's name says that it is of another cluster.
fn may_be_in(node: &Node, group: &ResourceChange) -> bool {
    let place = group.place().unwrap_or_default();
    let agree =
        |label: &str, planned: Option<&str>| node.label(label).zip(planned).is_none_or(|(a, b)| a == b);
    let region = place.location.as_ref().and_then(Value::as_str).unwrap_or_default();
    (node.zone().is_empty() || node.zone().starts_with(region))
        && agree(CLUSTER_LABEL, place.cluster.as_ref().and_then(Value::as_str))
        && agree(TEMPLATE_LABEL, group.resource.before.text("launch_template.id"))
}

fn add_group(claims: &mut Claims, plan: &AssessedPlan, group: &Assessed) {
    let (change, resource) = (&group.change, group.change.resource);
    let before = &resource.before;
    let after = if resource.action == Action::Forget { before } else { &resource.after };
    let may_scale = |side: &Value| {
        let limits = side.count("scaling_config.min_size").zip(side.count("scaling_config.max_size"));
        limits.is_none_or(|(least, most)| least < most)
    };
    let mut pool = claims.claim(name_of_group(resource).unwrap_or_default(), change.index);
    claims.compare_size(&pool, before.count(DESIRED_SIZE).map(Range::exactly), may_scale(before));
    let keeps_subnets = before.get("subnet_ids") == after.get("subnet_ids");
    let zones = if keeps_subnets { claims.zones_of(&pool.nodes) } else { drains::unknown_zones() };
    if *after != Value::Null {
        pool.blueprint = blueprint(after);
        // The plan does not show whether an autoscaler manages the group.
        pool.growth = may_scale(after).then(|| Growth { zones: zones.clone(), limit: Limit::Unknown });
    }

    if matches!(resource.action, Action::Create | Action::Replace) {
        let mut edit = NodeEdit::between(&blueprint(before), &pool.blueprint);
        if resource.action == Action::Create || may_change_machine(plan, change) {
            change_machine(&mut edit, after);
        }
        pool.steps = drains::create(zones.clone(), after.count(DESIRED_SIZE), edit);
    }
    drains::add_deletion(&mut pool, resource, false);
    if resource.action != Action::Create {
        pool.unmodelled = unmodelled(plan, change);
    }
    for (index, call) in group.calls().iter().enumerate() {
        let sends = |paths: &[&str]| call.changes.iter().any(|&line| change.leaves[line].is_under_any(paths));
        if call.recreates_nodes() {
            let mut edit = NodeEdit::default();
            if after.list("instance_types").is_some_and(|types| types.len() > 1) {
                edit.set_label(MACHINE_LABEL, None);
            }
            if may_change_machine(plan, change) {
                change_machine(&mut edit, after);
            }
            pool.steps.push(Step::Roll { roll: call.roll.clone(), edit, call: Some(index) });
        }
        if sends(&["labels", "taint"]) {
            pool.steps.push(Step::Edit(NodeEdit::between(&blueprint(before), &pool.blueprint)));
        }
        if sends(&[DESIRED_SIZE]) && after.count(DESIRED_SIZE).is_some() {
            let (old, new) = (before.count(DESIRED_SIZE), after.count(DESIRED_SIZE));
            pool.steps.extend(drains::resize(zones.clone(), old, new, false));
        } else {
            claims.pass_over(change.index, call);
        }
    }
    claims.apply.pools.push(pool);
}

/// A template version that this plan does not make could hold anything.
fn unmodelled(plan: &AssessedPlan, group: &ResourceChange) -> Option<String> {
    let own = drains::unmodelled(&group.leaves, 0, KNOWN_OF_GROUPS);
    if own.is_some() || !group.edits(&["launch_template"]) {
        return own;
    }
    match group.cause.map(|cause| &plan.resources[cause].change) {
        Some(cause) if template::shows_new_version(cause) => {
            drains::unmodelled(&cause.leaves, 0, KNOWN_OF_TEMPLATES)
        }
        _ => Some("launch_template".into()),
    }
}

/// Whether the group may pick among types of different sizes, such as `m5.large` and `c5.large`.
fn mixes_sizes(side: &Value) -> bool {
    let types = side.texts("instance_types");
    !types.map(|name| (name.chars().next(), name.rsplit('.').next())).all_equal()
}

fn may_change_machine(plan: &AssessedPlan, group: &ResourceChange) -> bool {
    if group.edits(MACHINE) || mixes_sizes(&group.resource.after) {
        return true;
    }
    if !group.edits(&["launch_template"]) {
        return false;
    }
    match group.cause.map(|cause| &plan.resources[cause].change) {
        Some(cause) if template::shows_new_version(cause) => cause.edits(MACHINE),
        _ => true,
    }
}

fn change_machine(edit: &mut NodeEdit, after: &Value) {
    let only_type = match after.list("instance_types") {
        Some([only]) => only.as_str(),
        _ => None,
    };
    drains::change_machine(edit, only_type);
}

/// What the group's own settings say of a node.
fn blueprint(side: &Value) -> NodeEdit {
    let mut edit = drains::labels(side.get("labels"));
    edit.set_label(POOL_LABEL, side.text("node_group_name"));
    edit.set_label("eks.amazonaws.com/capacityType", side.text("capacity_type"));
    drains::add_taints(&mut edit, side.list("taint"), Some(""));
    edit
}
