//! Google Kubernetes Engine: clusters, node pools, and what GKE writes into other resources.

mod allocatable;
mod call_order;
mod call_sequence;
mod calls;
mod capacity;
mod cluster;
mod cluster_loss;
mod destroy;
mod disks;
mod drains;
mod elsewhere;
mod fleet;
mod guards;
mod initial_size;
mod instance_groups;
pub mod keepers;
mod known_edits;
mod machines;
pub mod modules;
mod needs;
mod neg_annotation;
mod node_pool;
mod node_shape;
mod place;
mod pool;
mod provider_versions;
mod refusals;
mod scope;
mod settings;
mod strategy;
mod timeouts;
mod unsent;
mod update;
mod version;

use crate::catalog::Named;
use crate::catalog::facts::gke as facts;
use crate::diff::Sets;
use crate::judge::{Assessment, Family, Kind, Platform, ResourceChange, identity, ordinary};
use crate::plan::Action;

const CLUSTER: &str = "google_container_cluster";
const POOL: &str = "google_container_node_pool";

pub static FAMILY: Family = Family {
    kinds: &[&node_pool::KIND, &cluster::KIND, &elsewhere::KIND],
    relations: &[
        cluster_loss::relate,
        keepers::relate,
        machines::relate,
        refusals::relate,
        capacity::relate,
        timeouts::relate,
        neg_annotation::relate,
    ],
    functions: &[
        settings::access::FUNCTIONS,
        settings::clusters::FUNCTIONS,
        settings::pools::FUNCTIONS,
        settings::set_by_gke::FUNCTIONS,
        settings::size::FUNCTIONS,
    ],
    assess,
    dependents: Some(needs::dependents),
    drains: Some(&drains::DRAINS),
    modules: modules::PUBLISHED,
    ..Family::EMPTY
};

static PLATFORM: Platform = Platform {
    id: "gke",
    name: "GKE",
    node: "node",
    pool: "pool",
    later: "at the next maintenance window, or soon if it has none",
    wrapper_blocks: &["node_pool", "node_config", "node_pool_auto_config"],
};

/// What the descriptors of pools and clusters share.
const SHARED: Kind = Kind {
    platform: Some(&PLATFORM),
    dependency_context: needs::context,
    snapshot_context: drains::context,
    is_read_when_unchanged: true,
    sets: Sets(&[
        "additional_zones",
        "effective_taints",
        "enable_components",
        "enabled_apis",
        "node_locations",
        "oauth_scopes",
        "storage_pools",
    ]),
    name: identity::plain_name,
    provider_versions: Some(provider_versions::of),
    address_changed: Some(&ADDRESS_CHANGED),
    surge_remedy: Some(modules::surge_remedy),
    reads_values: |_| true,
    ..Kind::ORDINARY
};

const SHARED_CONTEXT: &[&str] =
    &["id", "name", "project", "location", "zone", "deletion_policy", "timeouts.update"];

static ADDRESS_CHANGED: Named = Named::new("gke-address-changed");

fn assess(change: &ResourceChange) -> Assessment {
    let resource = change.resource;
    if !resource.is(POOL) && !resource.is(CLUSTER) {
        return elsewhere::assess(change);
    }
    let mut assessment = match resource.action {
        Action::Update => update::assess(change),
        Action::Create | Action::Delete | Action::Replace => destroy::assess(change),
        _ => ordinary::assess(change),
    };
    if resource.is(POOL) {
        assessment.nodes = pool::Pool(&resource.before).likely_size();
    }
    assessment
}
