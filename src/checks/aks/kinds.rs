//! What the interpreter is told of a pool and of a cluster.

use super::{CLUSTER, PLACE_CONTEXT, PLATFORM, POOL, SETS, cluster, drains, needs, place, pool, roll};
use crate::judge::{Kind, Role, identity, paths};

pub static POOLS: Kind = Kind {
    types: &[POOL],
    role: Role::Pool,
    autoscales: |side| side.count("max_count") > Some(0),
    context: |_| paths(&[PLACE_CONTEXT, pool::CONTEXT, &["timeouts.update"]].concat()),
    place: |side| Some(place(side, "kubernetes_cluster_id")),
    ..SHARED
};

pub static CLUSTERS: Kind = Kind {
    types: &[CLUSTER],
    role: Role::Cluster,
    autoscales: |side| side.count("default_node_pool.max_count") > Some(0),
    context: cluster::context,
    place: |side| Some(place(side, "name")),
    ..SHARED
};

const SHARED: Kind = Kind {
    platform: Some(&PLATFORM),
    dependency_context: needs::context,
    is_read_when_unchanged: true,
    snapshot_context: drains::context,
    sets: SETS,
    surge_remedy: Some(roll::surge_remedy),
    name: identity::plain_name,
    reads_values: |_| true,
    ..Kind::ORDINARY
};
