//! The attribute tables. A pool's rows also serve `node_pool` blocks and a cluster's own `node_config`.

mod access;
mod cluster_control_plane;
mod cluster_nodes;
mod cluster_quiet;
mod cluster_replacements;
mod cluster_unknown;
mod pool_quiet;
mod pool_replacements;
mod pool_rolls;
mod set_on_clusters;
mod set_on_pools;
mod size;

use super::effect::Effect;
use super::scope::Scope;
use crate::diff::Leaf;
use crate::engine::table::{Row, Table};
use crate::plan::{Value, Version};
use crate::report::prose::{code, list};
use crate::report::{Finding, Harm};

pub type Setting = Row<Effect>;

/// Of two rows with a condition that both hold, the earlier wins, so the values that GKE sets come first.
pub static OF_POOLS: Table<Effect> = Table {
    title: "Node pool attributes",
    rows: &[set_on_pools::ROWS, pool_rolls::ROWS, size::OF_POOLS, pool_quiet::ROWS, pool_replacements::ROWS],
};

pub static OF_CLUSTERS: Table<Effect> = Table {
    title: "Cluster attributes",
    rows: &[
        set_on_clusters::ROWS,
        size::OF_CLUSTERS,
        access::ROWS,
        cluster_nodes::ROWS,
        cluster_control_plane::ROWS,
        cluster_quiet::ROWS,
        cluster_replacements::ROWS,
        cluster_unknown::ROWS,
    ],
};

const GPU_TAINT: &str = "nvidia.com/gpu";
const ARM_TAINT: &str = "kubernetes.io/arch";

const PRIVATE_NODES: &str = "private_cluster_config.enable_private_nodes";
const AUTO_KUBELET: &str = "node_pool_auto_config.node_kubelet_config";
const AUTO_TAGS: &str = "node_pool_auto_config.resource_manager_tags";
const DEFAULT_CONTAINERD: &str = "node_pool_defaults.node_config_defaults.containerd_config";
const DEFAULT_STREAMING: &str = "node_pool_defaults.node_config_defaults.gcfs_config";
const FQDN_POLICY: &str = "enable_fqdn_network_policy";

fn on_autopilot(scope: &Scope, _: &Leaf) -> bool {
    scope.is_autopilot() == Some(true)
}

fn on_standard(scope: &Scope, _: &Leaf) -> bool {
    scope.is_autopilot() == Some(false)
}

/// Tags select firewall rules and routes, so a node that loses one loses what those allow.
fn warn_of_lost_tags(_: &Scope, leaves: &[&Leaf], finding: &mut Finding) {
    let is_lost = |leaf: &&&Leaf| !leaf.forces && !leaf.before.is_empty() && leaf.remark.is_none();
    let lost: Vec<&Value> = leaves.iter().filter(is_lost).map(|leaf| &*leaf.before).collect();
    if lost.is_empty() {
        return;
    }
    finding.harm(&[Harm::AccessLoss]);
    finding.facts.is_mild = true;
    let names = list(lost.iter().filter_map(|tag| tag.as_str()).map(code));
    let tags = if names.is_empty() { "a tag that goes".into() } else { names };
    finding.doubt(&format!("Traffic that a rule or route allows by {tags} likely stops."));
}

fn lost_tags_title(scope: &Scope, leaves: &[&Leaf]) -> Option<String> {
    let lost = list(leaves.iter().filter_map(|leaf| leaf.before.as_str()).map(code));
    if lost.is_empty() {
        return None;
    }
    Some(format!("The nodes of {} lose the network tag {lost}, and likely what it allows", scope.name()))
}

fn may_predate(scope: &Scope, version: Version) -> bool {
    scope.resource.provider.from < version
}
