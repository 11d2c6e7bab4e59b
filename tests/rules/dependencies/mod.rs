//! What a cluster depends on, and what a change cuts off on the cluster itself.

mod cluster;
mod identity;
mod network;
mod outages;

use nodequake::report::{Harm, Severity};
use serde_json::json;

use crate::examples::Example;
use crate::plans::{Entry, pool, report};

const NODES: &str = "nodes@shop.iam.gserviceaccount.com";
const NETWORK: &str = "projects/shop/global/networks/main";
const KEY: &str = "projects/shop/locations/us-east1/keyRings/ring/cryptoKeys/secrets";

pub fn examples() -> Vec<Example> {
    [cluster::examples(), identity::examples(), network::examples()].concat()
}

fn private_cluster() -> Entry {
    crate::plans::cluster()
        .set("project", "shop")
        .set("network", NETWORK)
        .set("subnetwork", "projects/shop/regions/us-east1/subnetworks/nodes")
        .set("node_pool", json!([]))
        .set("remove_default_node_pool", true)
        .set("private_cluster_config.enable_private_nodes", true)
        .set("ip_allocation_policy.cluster_secondary_range_name", "pods")
        .set("workload_identity_config.workload_pool", "shop.svc.id.goog")
        .set("database_encryption.key_name", KEY)
        .actions(&["no-op"])
}

fn web() -> Entry {
    let pool = pool().set("project", "shop").set("node_config.service_account", NODES);
    pool.set("node_config.tags", json!(["node"])).actions(&["no-op"])
}

/// The entries, and after them an unchanged cluster and pool.
fn beside_cluster(entries: &[Entry]) -> Vec<Entry> {
    [entries, &[private_cluster(), web()]].concat()
}

/// Checks the severity and harms of the first entry.
#[track_caller]
fn check(entries: &[Entry], severity: Severity, harms: &[Harm]) {
    let resource = report(entries).resources.remove(0);
    assert_eq!((resource.severity, resource.harms.as_slice()), (severity, harms), "{:#?}", resource.findings);
}
