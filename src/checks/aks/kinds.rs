//! What the interpreter is told of a pool and of a cluster.

use super::{CLUSTER, PLACE_CONTEXT, PLATFORM, POOL, SETS, cluster, drains, needs, place, pool, roll};
use crate::judge::{Kind, identity, paths};
use crate::report::facts::Role;

pub static POOLS: Kind = Kind {
    types: &[POOL],
    platform: Some(&PLATFORM),
    role: Role::Pool,
    autoscales: |side| side.count("max_count") > Some(0),
    context: |_| paths(&[PLACE_CONTEXT, pool::CONTEXT, &["timeouts.update"]].concat()),
    dependency_context: needs::context,
    is_read_when_unchanged: true,
    snapshot_context: drains::context,
    sets: SETS,
    surge_remedy: Some(roll::surge_remedy),
    name: identity::plain_name,
    place: |side| Some(place(side, "kubernetes_cluster_id")),
    reads_values: |_| true,
    ..Kind::ORDINARY
};

pub static CLUSTERS: Kind = Kind {
    types: &[CLUSTER],
    platform: Some(&PLATFORM),
    role: Role::Cluster,
    autoscales: |side| side.count("default_node_pool.max_count") > Some(0),
    context: cluster::context,
    dependency_context: needs::context,
    is_read_when_unchanged: true,
    snapshot_context: drains::context,
    sets: SETS,
    surge_remedy: Some(roll::surge_remedy),
    name: identity::plain_name,
    place: |side| Some(place(side, "name")),
    reads_values: |_| true,
    ..Kind::ORDINARY
};
