//! What clusters and their pools depend on.

use super::{CLUSTER, DEFAULT_POOL, POOL};
use crate::checks::managed::clusters::Clusters;
use crate::checks::managed::needed::{dependent, id, kept, key_id, stays};
use crate::judge::dependents::{Dependent, Need};
use crate::judge::{AssessedPlan, paths};
use crate::plan::Resource;

const SUBNETS: &[&str] = &[
    "vnet_subnet_id",
    "pod_subnet_id",
    "default_node_pool.vnet_subnet_id",
    "default_node_pool.pod_subnet_id",
];
const IDENTITIES: &[&str] = &["identity.identity_ids", "kubelet_identity.user_assigned_identity_id"];
const KEY: &str = "key_management_service.key_vault_key_id";
const API_SUBNET: &str = "api_server_access_profile.subnet_id";
const WAY_OUT: &str = "network_profile.outbound_type";

pub fn context() -> Vec<String> {
    paths(&[SUBNETS, IDENTITIES, &[KEY, API_SUBNET, WAY_OUT]].concat())
}

pub fn dependents(plan: &AssessedPlan) -> Vec<Dependent> {
    let clusters = Clusters::of_type(plan, CLUSTER);
    let mut dependents = Vec::new();
    for change in plan.changes().filter(|it| stays(it) && it.is_any(&[CLUSTER, POOL])) {
        let (resource, cluster) = (change.resource, clusters.of(change));
        let way_out = cluster.and_then(|cluster| cluster.resource.after.text(WAY_OUT));
        let needs = needs(resource, way_out.is_none_or(|way| way == "userAssignedNATGateway"));
        let side = resource.before.get(DEFAULT_POOL).unwrap_or(&resource.before);
        dependents.push(dependent(change, cluster, side.count("node_count"), needs));
    }
    dependents
}

fn needs(resource: &Resource, may_use_nat: bool) -> Vec<Need> {
    let ids = |paths: &[&str]| paths.iter().flat_map(|path| kept(resource, path)).map(id).collect::<Vec<_>>();
    let mut needs: Vec<Need> = ids(IDENTITIES).into_iter().map(Need::Account).collect();
    for subnet in [ids(SUBNETS), ids(&[API_SUBNET])].concat() {
        needs.extend(subnet.split_once("/subnets/").map(|(network, _)| Need::Occupies(network.into())));
        needs.push(Need::Occupies(subnet));
    }
    if may_use_nat {
        needs.extend(ids(SUBNETS).into_iter().map(Need::PrivateIn));
    }
    for key in ids(&[KEY]) {
        needs.extend(key.split_once("/keys/").map(|(vault, _)| Need::Key(vault.into())));
        needs.push(Need::Key(key_id(&key)));
    }
    needs
}
