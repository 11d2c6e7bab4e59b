//! The settings whose effect on pods is known: they are modelled, or they do not matter to a pod. After an
//! edit of any other, no pod is known to start on the new nodes.

use super::allocatable::{HUGE_PAGES, THREADS};
use super::pool::Pool;
use crate::checks::managed::drains::unmodelled;
use crate::diff::{self, Leaf};
use crate::judge::{ResourceChange, Scope};
use crate::plan::{Action, Value};

const OF_POOLS: &[&str] = &[
    "autoscaling",
    "cluster",
    "deletion_policy",
    "id",
    "ignore_node_count_changes",
    "initial_node_count",
    "instance_group_urls",
    "location",
    "managed_instance_group_urls",
    "management",
    "max_pods_per_node",
    "name",
    "name_prefix",
    "network_config.create_pod_range",
    "network_config.network_performance_config",
    "network_config.pod_ipv4_cidr_block",
    "network_config.pod_range",
    "node_config.boot_disk",
    "node_config.boot_disk_kms_key",
    "node_config.disk_size_gb",
    "node_config.disk_type",
    "node_config.effective_taints",
    "node_config.fast_socket",
    "node_config.gcfs_config",
    "node_config.guest_accelerator.count",
    "node_config.gvnic",
    "node_config.image_type",
    "node_config.kubelet_config.container_log_max_files",
    "node_config.kubelet_config.container_log_max_size",
    "node_config.kubelet_config.cpu_cfs_quota",
    "node_config.kubelet_config.cpu_cfs_quota_period",
    "node_config.kubelet_config.image_gc_high_threshold_percent",
    "node_config.kubelet_config.image_gc_low_threshold_percent",
    "node_config.kubelet_config.image_maximum_gc_age",
    "node_config.kubelet_config.image_minimum_gc_age",
    "node_config.kubelet_config.insecure_kubelet_readonly_port_enabled",
    "node_config.kubelet_config.max_parallel_image_pulls",
    "node_config.labels",
    "node_config.logging_variant",
    "node_config.machine_type",
    "node_config.preemptible",
    "node_config.resource_labels",
    "node_config.spot",
    "node_config.storage_pools",
    "node_config.tags",
    "node_config.taint",
    "node_count",
    "node_drain_config",
    "node_locations",
    "node_version",
    "operation",
    "project",
    "timeouts",
    "upgrade_settings",
    "version",
    HUGE_PAGES,
    THREADS,
];

/// Of the settings of a cluster that recreate its nodes.
const OF_CLUSTERS: &[&str] = &["enable_intranode_visibility", "enable_shielded_nodes", "node_version"];

pub fn of_call(scope: &Scope, leaves: Vec<&Leaf>) -> Option<String> {
    architecture(scope.before, scope.after).or_else(|| unmodelled(leaves, scope.skipped_steps(), OF_POOLS))
}

pub fn of_cluster(leaves: Vec<&Leaf>) -> Option<String> {
    unmodelled(leaves, 0, OF_CLUSTERS)
}

/// A pool that is created under a new address is compared with the pools that go, whose pods it takes.
pub fn of_new_pool(new: &ResourceChange, pools: &[&ResourceChange]) -> Option<String> {
    let after = &new.resource.after;
    if new.resource.action == Action::Replace {
        return architecture(&new.resource.before, after).or_else(|| unmodelled(&new.leaves, 0, OF_POOLS));
    }
    let mut deleted = pools.iter().filter(|pool| pool.resource.action == Action::Delete);
    deleted.find_map(|old| {
        let before = &old.resource.before;
        let mut leaves = diff::between(before, after, new.kind.sets);
        // A value that is not known yet is GKE's default, and a setting that a link left out says nothing.
        let is_shown = |leaf: &Leaf| {
            leaf.path.keys().nth(1).is_some_and(|key| before.get(&format!("node_config.{key}")).is_some())
        };
        leaves.retain(|leaf| {
            leaf.path.is_under("node_config") && *leaf.after != Value::Unknown && is_shown(leaf)
        });
        architecture(before, after).or_else(|| unmodelled(&leaves, 0, OF_POOLS))
    })
}

/// A snapshot does not show for which architectures an image is built.
fn architecture(before: &Value, after: &Value) -> Option<String> {
    let (old, new) = (Pool(before).is_arm()?, Pool(after).is_arm());
    (new != Some(old)).then(|| "node_config.machine_type".into())
}
