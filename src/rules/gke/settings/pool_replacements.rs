//! Attributes that are fixed when a pool is made.

use super::Setting;
use crate::diff::Leaf;
use crate::engine::remedies::ignore_changes;
use crate::engine::{Rule, advice};
use crate::report::Evidence::{Documented, Source};
use crate::report::Finding;
use crate::rules::gke::effect::Effect::*;
use crate::rules::gke::remedies::NEW_POOL_FIRST;
use crate::rules::gke::scope::Scope;
use crate::rules::gke::sources::*;

pub static ROWS: &[Setting] = &[
    Setting::new(
        Replace,
        &["name", "name_prefix", "cluster", "location", "project", "zone", "region"],
        Rule {
            id: "gke-pool-identity",
            summary: "A pool cannot be renamed or moved",
            explanation: "A pool's name, cluster, location and project identify it.",
            evidence: Source,
            sources: &[POOL_SOURCE],
            remedy: NEW_POOL_FIRST,
        },
    ),
    Setting::new(
        Replace,
        &["initial_node_count"],
        Rule {
            id: "gke-initial-node-count",
            summary: "`initial_node_count` replaces the pool",
            explanation: "A resize in the console can change `initial_node_count`, so drift alone replaces \
                          the pool.",
            evidence: Documented,
            sources: &[POOL_DOCS, provider!("issues/6901")],
            remedy: advice(
                "Unset `initial_node_count`",
                "Setting it to the live value works too. Resize with `node_count` or the autoscaler.",
            ),
        },
    )
    .refine(ignore_initial_size),
    Setting::new(
        Replace,
        &["node_config.service_account", "node_config.oauth_scopes", "node_config.metadata"],
        Rule {
            id: "gke-node-identity",
            summary: "A new service account, scope or metadata key replaces the pool",
            explanation: "The service account, scopes and metadata of a pool's VMs are fixed when the pool \
                          is made.",
            evidence: Source,
            sources: &[NODE_SOURCE],
            remedy: NEW_POOL_FIRST,
        },
    ),
    Setting::new(
        Replace,
        &[
            "node_config.spot",
            "node_config.preemptible",
            "node_config.reservation_affinity",
            "node_config.node_group",
            "node_config.sole_tenant_config",
            "node_config.host_maintenance_policy",
            "node_config.max_run_duration",
            "node_config.flex_start",
            "queued_provisioning",
            "best_effort_provisioning",
            "placement_policy",
        ],
        Rule {
            id: "gke-node-provisioning",
            summary: "A new way of provisioning VMs replaces the pool",
            explanation: "The provider cannot change how a pool's VMs are bought or placed.",
            evidence: Source,
            sources: &[NODE_SOURCE, POOL_SOURCE],
            remedy: NEW_POOL_FIRST,
        },
    ),
    Setting::new(
        Replace,
        &[
            "node_config.guest_accelerator",
            "node_config.local_ssd_count",
            "node_config.ephemeral_storage_local_ssd_config",
            "node_config.local_nvme_ssd_block_config",
            "node_config.local_ssd_encryption_mode",
            "node_config.ephemeral_storage_config",
            "node_config.shielded_instance_config",
            "node_config.boot_disk_kms_key",
            "node_config.enable_confidential_storage",
            "node_config.confidential_nodes.confidential_instance_type",
            "node_config.min_cpu_platform",
            "node_config.advanced_machine_features",
            "node_config.sandbox_config",
            "node_config.secondary_boot_disks",
        ],
        Rule {
            id: "gke-node-hardware",
            summary: "New GPUs, local disks or VM features replace the pool",
            explanation: "The provider cannot change a pool's accelerators, local disks, encryption or VM \
                          features.",
            evidence: Source,
            sources: &[NODE_SOURCE],
            remedy: NEW_POOL_FIRST,
        },
    ),
    Setting::new(
        Replace,
        &[
            "max_pods_per_node",
            "network_config.pod_range",
            "network_config.create_pod_range",
            "network_config.pod_ipv4_cidr_block",
            "network_config.subnetwork",
            "network_config.additional_node_network_configs",
            "network_config.additional_pod_network_configs",
            "network_config.accelerator_network_profile",
            "network_config.pod_cidr_overprovision_config",
        ],
        Rule {
            id: "gke-pool-network",
            summary: "New address ranges or networks replace the pool",
            explanation: "A pool's networks and pod address ranges are fixed when it is made.",
            evidence: Source,
            sources: &[POOL_SOURCE],
            remedy: NEW_POOL_FIRST,
        },
    ),
];

fn ignore_initial_size(scope: &Scope, leaves: &[&Leaf], finding: &mut Finding) {
    finding.advise(ignore_changes(scope.resource, "Ignore `initial_node_count`", &[leaves[0].path.clone()]));
}
