//! What clusters, node groups and Fargate profiles depend on.

use super::group_settings::DESIRED_SIZE;
use super::{CLUSTER, FARGATE_PROFILE, GROUP};
use crate::checks::managed::clusters::Clusters;
use crate::checks::managed::needed::{dependent, id, kept, stays};
use crate::judge::AssessedPlan;
use crate::judge::dependents::{Dependent, Need};

type AsNeed = fn(String) -> Need;

/// Each attribute that holds ids, and what kind of need those are.
const NEEDS: &[(&str, AsNeed)] = &[
    ("role_arn", Need::Account),
    ("compute_config.node_role_arn", Need::Account),
    ("encryption_config.provider.key_arn", Need::Key),
    ("vpc_config.security_group_ids", Need::Occupies),
    ("vpc_config.subnet_ids", Need::Occupies),
    ("vpc_config.vpc_id", Need::Occupies),
    ("node_role_arn", Need::Account),
    ("pod_execution_role_arn", Need::Account),
    ("subnet_ids", Need::Occupies),
    // Only a subnet whose routes lead to a NAT gateway is ever looked up so.
    ("subnet_ids", Need::PrivateIn),
];

pub fn context() -> Vec<String> {
    NEEDS.iter().map(|&(path, _)| path.into()).collect()
}

pub fn dependents(plan: &AssessedPlan) -> Vec<Dependent> {
    let clusters = Clusters::of_type(plan, CLUSTER);
    let mut dependents = Vec::new();
    for change in plan.changes().filter(|it| stays(it) && it.is_any(&[CLUSTER, GROUP, FARGATE_PROFILE])) {
        let resource = change.resource;
        let mut needs = Vec::new();
        for (path, need) in NEEDS {
            needs.extend(kept(resource, path).into_iter().map(id).map(need));
        }
        dependents.push(dependent(change, clusters.of(change), resource.before.count(DESIRED_SIZE), needs));
    }
    dependents
}
