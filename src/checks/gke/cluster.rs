//! `google_container_cluster`, with the pools that are written inside it.

use super::{CLUSTER, SHARED, SHARED_CONTEXT, place, pool, scope};
use crate::diff::Leaf;
use crate::judge::{Kind, Role, paths};
use crate::plan::{Resource, Value};

pub static KIND: Kind = Kind {
    types: &[CLUSTER],
    role: Role::Cluster,
    autoscales: |side| {
        side.list("node_pool").unwrap_or_default().iter().any(|it| super::pool::Pool(it).may_be_uneven())
    },
    context,
    place: |side| Some(place::of_cluster(side)),
    correct_forcing: drop_blamed_neighbours,
    ..SHARED
};

const CONTEXT: &[&str] = &[
    "deletion_protection",
    "enable_autopilot",
    "master_version",
    "node_locations",
    "release_channel.channel",
    "remove_default_node_pool",
    "maintenance_policy.daily_maintenance_window.start_time",
    "network_policy.enabled",
    "addons_config.lustre_csi_driver_config.enabled",
    "dns_config",
    "private_cluster_config.enable_private_endpoint",
];

fn context(resource: &Resource) -> Vec<String> {
    let mut context = paths(&[SHARED_CONTEXT, pool::CONTEXT, CONTEXT].concat());
    context.extend(pool::CONTEXT.iter().map(|path| format!("node_pool.{path}")));
    let networks = "master_authorized_networks_config";
    if resource.before.get(networks) != resource.after.get(networks) {
        context.extend(paths(&[networks, "control_plane_endpoints_config.ip_endpoints_config"]));
    }
    context
}

/// When a `node_pool` block comes or goes, the provider also blames the computed values of every other block.
fn drop_blamed_neighbours(_: &Resource, leaves: &mut Vec<Leaf>) {
    let is_blamed = |leaf: &Leaf| leaf.forces && leaf.path.is_under("node_pool");
    let is_known = |leaf: &Leaf| *leaf.after != Value::Unknown;
    if leaves.iter().any(|leaf| is_blamed(leaf) && scope::is_of_whole_pool(leaf) && is_known(leaf)) {
        leaves.retain(|leaf| !is_blamed(leaf) || is_known(leaf));
    }
}
