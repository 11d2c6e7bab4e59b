//! Azure Kubernetes Service: clusters with their default pools, and the pools that are managed beside them.

mod capacity;
mod cluster;
mod cluster_settings;
mod destroy;
mod drains;
mod fleet;
mod kinds;
mod needs;
mod pool;
mod pool_settings;
mod roll;

use crate::catalog::Named;
use crate::catalog::facts::aks as facts;
use crate::diff::Sets;
use crate::judge::hcl::{added_to, in_resource};
use crate::judge::{Assessment, Family, Place, Platform, ResourceChange, Scope, identity};
use crate::plan::Value;

const CLUSTER: &str = "azurerm_kubernetes_cluster";
const POOL: &str = "azurerm_kubernetes_cluster_node_pool";
const DEFAULT_POOL: &str = "default_node_pool";

pub static FAMILY: Family = Family {
    kinds: &[&kinds::POOLS, &kinds::CLUSTERS],
    relations: &[capacity::relate, fleet::relate_timeouts],
    functions: &[cluster_settings::FUNCTIONS, pool_settings::FUNCTIONS],
    assess,
    reassess: Some(fleet::reassess_pools),
    dependents: Some(needs::dependents),
    drains: Some(&drains::DRAINS),
    ..Family::EMPTY
};

static PLATFORM: Platform = Platform {
    id: "aks",
    name: "AKS",
    node: "node",
    pool: "pool",
    later: "at the next upgrade",
    wrapper_blocks: &[DEFAULT_POOL],
};

/// The taints are a list to Terraform, but their order means nothing to AKS.
const SETS: Sets = Sets(&["authorized_ip_ranges", "no_proxy", "node_taints", "zones"]);

static UNKNOWN: Named = Named::new("aks-unknown-change");

/// The attributes that [`place`] reads.
const PLACE_CONTEXT: &[&str] = &["id", "name", "kubernetes_cluster_id", "resource_group_name", "location"];

/// The part that follows a label in `/subscriptions/S/resourceGroups/G/providers/P/managedClusters/C`.
fn in_id<'a>(side: &'a Value, label: &str) -> Option<&'a str> {
    let mut ids = ["id", "kubernetes_cluster_id"].into_iter().filter_map(|key| side.text(key));
    ids.find_map(|id| id.split('/').skip_while(|part| !part.eq_ignore_ascii_case(label)).nth(1))
}

/// The resource group stands for the project. `own_name` is the attribute that names or refers to the cluster.
fn place(side: &Value, own_name: &str) -> Place {
    let known = |key| identity::known(side, key).cloned();
    Place {
        project: in_id(side, "resourceGroups").map(Value::from).or_else(|| known("resource_group_name")),
        location: known("location"),
        cluster: in_id(side, "managedClusters").map(Value::from).or_else(|| known(own_name)),
    }
}

/// Lines to add to a pool, whether it is a resource or a block of its cluster.
fn in_pool(scope: &Scope, lines: &str) -> Option<String> {
    match scope.block {
        Some(block) => in_resource(scope.resource, &added_to(block, lines)),
        None => in_resource(scope.resource, lines),
    }
}

fn assess(change: &ResourceChange) -> Assessment {
    if change.resource.is(POOL) { pool::assess(Scope::of(change)) } else { cluster::assess(change) }
}
