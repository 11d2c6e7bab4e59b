//! `aws_eks_cluster`: its calls, and what stops its deletion.

use super::{
    CLUSTER, FARGATE_PROFILE, GROUP, NAME_CLASH, PLACE_CONTEXT, PLATFORM, UNKNOWN, cluster_access, facts,
};
use crate::catalog::Named;
use crate::checks::managed::clusters::Clusters;
use crate::checks::managed::destroy::Destruction;
use crate::checks::managed::{Update, timeouts};
use crate::diff::{Leaf, Sets};
use crate::judge::{
    AssessedPlan, Assessment, Kind, Relation, ResourceChange, Role, Scope, identity, ordinary, paths,
};
use crate::plan::Action;
use crate::prose::list;
use crate::roll::Schedule;

pub static KIND: Kind = Kind {
    types: &[CLUSTER],
    platform: Some(&PLATFORM),
    role: Role::Cluster,
    context: |resource| {
        let mut context = paths(&[PLACE_CONTEXT, CONTEXT].concat());
        if resource.before.get("vpc_config") != resource.after.get("vpc_config") {
            context.extend(paths(cluster_access::ENDPOINTS));
        }
        context
    },
    sets: Sets(&["enabled_cluster_log_types", "node_pools", "public_access_cidrs", "security_group_ids"]),
    dependency_context: super::needs::context,
    is_read_when_unchanged: true,
    name: identity::plain_name,
    place: |side| Some(super::place(side, identity::known(side, "name").cloned())),
    reads_values: |_| true,
    ..Kind::ORDINARY
};

const CONTEXT: &[&str] = &["version", "deletion_protection", "compute_config.enabled", "timeouts.update"];

const TIMEOUT_MINUTES: u32 = 60;

/// One call for each, and each waits for the one before it.
const CALL_ORDER: &[&[&str]] = &[
    &["tags", "tags_all"],
    &["version"],
    &["access_config"],
    &["compute_config", "storage_config", "kubernetes_network_config.elastic_load_balancing"],
    &["control_plane_scaling_config"],
    &["deletion_protection"],
    &["encryption_config"],
    &["enabled_cluster_log_types"],
    &["remote_network_config"],
    &["upgrade_policy"],
    cluster_access::ENDPOINTS,
    &["vpc_config.subnet_ids"],
    &["vpc_config.security_group_ids"],
    &["zonal_shift_config"],
];

static DESTROYED: Named = Named::new("eks-cluster-destroyed");
static DELETION_REFUSED: Named = Named::new("eks-cluster-deletion-refused");

static DESTRUCTION: Destruction =
    Destruction { rule: &DESTROYED, name_clash: &NAME_CLASH, identity: &["name", "region"] };

pub fn assess(change: &ResourceChange) -> Assessment {
    let scope = Scope::of(change);
    match change.resource.action {
        Action::Update => {
            let update = Update::of_all(&scope, &UNKNOWN);
            let calls = update.calls(&position);
            let timeout_minutes = timeouts::of_update(&scope, TIMEOUT_MINUTES);
            update.finish(Some(Schedule { calls, timeout_minutes, ..Schedule::default() }))
        }
        Action::Create | Action::Delete | Action::Replace => {
            let mut assessment = DESTRUCTION.assess(&scope);
            if is_protected(change) {
                let refusal = DELETION_REFUSED.failure(facts::ClusterIsProtected { name: &scope.name() });
                assessment.findings.push(refusal);
            }
            assessment
        }
        _ => ordinary::assess(change),
    }
}

fn position(leaf: &Leaf) -> usize {
    CALL_ORDER.iter().position(|paths| leaf.is_under_any(paths)).unwrap_or(CALL_ORDER.len())
}

fn is_protected(cluster: &ResourceChange) -> bool {
    cluster.resource.is_destroyed() && cluster.resource.before.flag("deletion_protection") == Some(true)
}

/// Finds the node groups and Fargate profiles that the plan keeps in a cluster which it destroys.
pub fn relate(plan: &AssessedPlan) -> Vec<Relation> {
    let mut relations = Vec::new();
    for (index, members) in Clusters::of_type(plan, CLUSTER).members(plan, &[GROUP, FARGATE_PROFILE]) {
        let cluster = &plan.resources[index].change;
        if !cluster.resource.is_destroyed() {
            continue;
        }
        let mut kept = Vec::new();
        for member in members.iter().map(|member| &member.change) {
            if !member.resource.is_destroyed() && member.resource.action != Action::Create {
                kept.push(member);
            } else if member.resource.is_destroyed() && member.cause.is_none() {
                relations.push(Relation::Cause { of: member.index, cause: index });
            }
        }
        if kept.is_empty() || is_protected(cluster) {
            continue;
        }
        let (name, members) =
            (&cluster.display_name(), &list(kept.iter().map(|member| member.display_name())));
        let mut finding = DELETION_REFUSED.failure(facts::ClusterKeepsMembers { name, members });
        finding.rests_on.extend(kept.iter().map(|member| member.index));
        relations.push(Relation::finding(index, finding));
    }
    relations
}
