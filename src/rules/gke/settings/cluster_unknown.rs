//! Attributes of a cluster whose effect no source establishes. Each row says why.

use super::{AUTO_KUBELET, AUTO_TAGS, FQDN_POLICY, PRIVATE_NODES, Setting, on_standard};
use crate::engine::{Rule, advice};
use crate::report::Evidence;
use crate::rules::gke::effect::Effect::*;
use crate::rules::gke::remedies::TRY_IT_FIRST;
use crate::rules::gke::sources::*;

pub static ROWS: &[Setting] = &[
    Setting::new(
        NotEstablished,
        &[PRIVATE_NODES, AUTO_TAGS, AUTO_KUBELET, FQDN_POLICY],
        Rule {
            id: "gke-mode-not-shown",
            summary: "The effect depends on whether the cluster is Autopilot, which the plan does not show",
            explanation: "This setting acts on running nodes on Autopilot, and may recreate them, but not \
                          in the same way on a Standard cluster.",
            evidence: Evidence::NotEstablished,
            sources: &[DISRUPTIONS, NETWORK_ISOLATION],
            remedy: advice("Use the JSON plan", "`terraform show -json tfplan` includes `enable_autopilot`."),
        },
    )
    .in_place_for(PRIVATE_NODES, 7, 13),
    Setting::new(
        NotEstablished,
        &[AUTO_KUBELET],
        Rule {
            id: "gke-standard-auto-kubelet",
            summary: "What the read-only port setting does to auto-provisioned pools is not established",
            explanation: "On Autopilot it recreates every node. No source says whether it does so on a \
                          Standard cluster.",
            evidence: Evidence::NotEstablished,
            sources: &[READONLY_PORT],
            remedy: TRY_IT_FIRST,
        },
    )
    .only_if(on_standard),
    Setting::new(
        NotEstablished,
        &[
            "enable_multi_networking",
            "private_ipv6_google_access",
            "network_performance_config",
            "ip_allocation_policy.network_tier_config",
        ],
        Rule {
            id: "gke-networking-not-established",
            summary: "The effect of a networking change is not established",
            explanation: "No source says what this does to running nodes, and several other networking \
                          changes recreate them.",
            evidence: Evidence::NotEstablished,
            sources: &[DISRUPTIONS, CLUSTER_API],
            remedy: TRY_IT_FIRST,
        },
    )
    .in_place_for("enable_multi_networking", 6, 37),
    Setting::new(
        NotEstablished,
        &[
            "secret_manager_config",
            "secret_sync_config",
            "mesh_certificates",
            "workload_alts_config",
            "logging_service",
            "monitoring_service",
            "cluster_telemetry",
            "protect_config",
            "managed_opentelemetry_config",
            "managed_machine_learning_diagnostics_config",
            "node_creation_config",
            "addons_config.gcs_fuse_csi_driver_config",
            "addons_config.parallelstore_csi_driver_config",
            "addons_config.agent_sandbox_config",
            "addons_config.high_scale_checkpointing_config",
            "addons_config.node_readiness_config",
            "addons_config.slurm_operator_config",
        ],
        Rule {
            id: "gke-node-agent-not-established",
            summary: "The effect of a feature that runs on the nodes is not established",
            explanation: "The feature has a part on the nodes, and no source says whether GKE recreates \
                          them to change it.",
            evidence: Evidence::NotEstablished,
            sources: &[DISRUPTIONS, CLUSTER_API],
            remedy: TRY_IT_FIRST,
        },
    ),
    Setting::new(
        NotEstablished,
        &[
            "autopilot_cluster_policy_config",
            "identity_service_config",
            "pod_security_policy_config",
            "user_managed_keys_config",
            "master_auth.username",
            "master_auth.password",
            "desired_emulated_version",
            "rollback_safe_upgrade",
        ],
        Rule {
            id: "gke-policy-not-established",
            summary: "The effect of a control plane setting is not established",
            explanation: "It changes what the control plane admits, trusts or runs. No source says what \
                          that does to running pods and nodes.",
            evidence: Evidence::NotEstablished,
            sources: &[DISRUPTIONS, CLUSTER_API],
            remedy: TRY_IT_FIRST,
        },
    ),
];
