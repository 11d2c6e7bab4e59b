//! Attributes of a pool that recreate its nodes.

use super::Setting;
use crate::diff::Leaf;
use crate::engine::{Advice, Rule, advice};
use crate::plan::{Value, Version, VersionRange};
use crate::report::Evidence::{Documented, Likely};
use crate::report::{Finding, Harm};
use crate::rules::gke::effect::Effect::*;
use crate::rules::gke::modules;
use crate::rules::gke::scope::Scope;
use crate::rules::gke::sources::*;

const PICK_THE_TIME: Advice = advice(
    "Apply it when a roll is acceptable",
    "The roll starts at once and ignores maintenance windows. To keep a way back, add a second pool with \
     the new setting instead, move the pods, and remove this one.",
);

pub static ROWS: &[Setting] = &[
    Setting::new(
        Roll,
        &["version", "node_version"],
        Rule {
            id: "gke-node-version",
            summary: "A new node version recreates every node",
            explanation: "GKE upgrades a pool by draining each node and making it again.",
            evidence: Documented,
            sources: &[DISRUPTIONS, STRATEGIES],
            remedy: PICK_THE_TIME,
        },
    ),
    Setting::new(
        Roll,
        &["node_config.image_type"],
        Rule {
            id: "gke-image-type",
            summary: "A new image type recreates every node",
            explanation: "Terraform calls this an update in place, but a running VM cannot change its \
                          image: GKE drains each node and makes a new one.",
            evidence: Documented,
            sources: &[DISRUPTIONS, STRATEGIES],
            remedy: PICK_THE_TIME,
        },
    ),
    Setting::new(
        Roll,
        &["node_config.node_image_config"],
        Rule {
            id: "gke-node-image",
            summary: "A new custom image likely recreates every node",
            explanation: "The provider sends a custom image with the same call as an image type, which \
                          recreates each node.",
            evidence: Likely,
            sources: &[NODE_SOURCE, DISRUPTIONS],
            remedy: PICK_THE_TIME,
        },
    ),
    Setting::new(
        Roll,
        &["node_config.machine_type"],
        Rule {
            id: "gke-machine-type",
            summary: "A new machine type recreates every node",
            explanation: "GKE does not resize VMs: it drains each node and makes a new one of the new type.",
            evidence: Documented,
            sources: &[STRATEGIES, POOLS],
            remedy: PICK_THE_TIME,
        },
    )
    .in_place_from(5, 10),
    Setting::new(
        Roll,
        &["node_config.disk_size_gb", "node_config.disk_type", "node_config.boot_disk"],
        Rule {
            id: "gke-boot-disk",
            summary: "A boot disk change recreates every node",
            explanation: "GKE makes each node again with a new boot disk, even when the disk only grows.",
            evidence: Documented,
            sources: &[STRATEGIES, POOLS, API],
            remedy: PICK_THE_TIME,
        },
    )
    .in_place_from(5, 10),
    Setting::new(
        Roll,
        &["node_config.storage_pools"],
        Rule {
            id: "gke-storage-pools",
            summary: "New storage pools recreate every node",
            explanation: "The boot disks must be made again in the new storage pools, and the nodes with \
                          them.",
            evidence: Documented,
            sources: &[DISRUPTIONS, STRATEGIES],
            remedy: PICK_THE_TIME,
        },
    )
    .in_place_from(6, 36),
    Setting::new(
        SurgeRoll,
        &["node_config.resource_labels"],
        Rule {
            id: "gke-pool-resource-labels",
            summary: "A pool's resource labels recreate every node",
            explanation: "Unlike Kubernetes labels, a pool's billing labels are applied by recreating its \
                          nodes.",
            evidence: Documented,
            sources: &[DISRUPTIONS, LABELS],
            remedy: advice(
                "Label the cluster instead",
                "The cluster's `resource_labels` reach running VMs within an hour, with no roll.",
            ),
        },
    )
    .refine(name_the_cluster_labels),
    Setting::new(
        SurgeRoll,
        &["node_config.kubelet_config"],
        Rule {
            id: "gke-kubelet-config",
            summary: "A kubelet setting recreates every node",
            explanation: "The kubelet reads its configuration when the node is made, so GKE makes each node \
                          again.",
            evidence: Documented,
            sources: &[DISRUPTIONS, SYSTEM_CONFIG, READONLY_PORT],
            remedy: PICK_THE_TIME,
        },
    ),
    Setting::new(
        SurgeRoll,
        &["node_config.linux_node_config"],
        Rule {
            id: "gke-linux-config",
            summary: "A Linux kernel setting recreates every node",
            explanation: "Sysctls, the cgroup mode, huge pages and swap are applied by recreating each node.",
            evidence: Documented,
            sources: &[DISRUPTIONS, SYSTEM_CONFIG],
            remedy: PICK_THE_TIME,
        },
    ),
    Setting::new(
        SurgeRoll,
        &["node_config.gcfs_config"],
        Rule {
            id: "gke-image-streaming",
            summary: "Switching image streaming recreates every node",
            explanation: "GKE recreates each node to turn image streaming on or off. Providers from 5.44.1 \
                          to the end of 5.x also update it in place.",
            evidence: Documented,
            sources: &[DISRUPTIONS],
            remedy: PICK_THE_TIME,
        },
    )
    .in_place_from(6, 4)
    .unsent_in(&[VersionRange::between(Version::minor(6, 2), Version::minor(6, 4))]),
    Setting::new(
        SurgeRoll,
        &["node_config.gvnic"],
        Rule {
            id: "gke-gvnic",
            summary: "Switching gVNIC recreates every node",
            explanation: "A node's network interface is fixed when it is made, so GKE makes each node again.",
            evidence: Documented,
            sources: &[DISRUPTIONS],
            remedy: PICK_THE_TIME,
        },
    )
    .in_place_from(6, 33),
    Setting::new(
        SurgeRoll,
        &["node_config.confidential_nodes"],
        Rule {
            id: "gke-confidential-nodes",
            summary: "Switching Confidential GKE Nodes recreates every node",
            explanation: "Each node is made again as a Confidential VM, or as an ordinary one.",
            evidence: Documented,
            sources: &[DISRUPTIONS],
            remedy: PICK_THE_TIME,
        },
    )
    .in_place_from(6, 31),
    Setting::new(
        SurgeRoll,
        &["node_config.logging_variant"],
        Rule {
            id: "gke-logging-variant",
            summary: "A new logging variant recreates every node",
            explanation: "GKE recreates each node to change its logging agent's throughput. That it does so \
                          at once, and by surge, is inferred.",
            evidence: Likely,
            sources: &[LOG_THROUGHPUT],
            remedy: PICK_THE_TIME,
        },
    ),
    Setting::new(
        SurgeRoll,
        &["node_config.containerd_config"],
        Rule {
            id: "gke-containerd-config",
            summary: "A containerd setting recreates every node",
            explanation: "The API says that this starts an upgrade that recreates the nodes. A guide says \
                          that it waits for the maintenance window. Assume that it starts at once.",
            evidence: Documented,
            sources: &[API, CONTAINERD],
            remedy: PICK_THE_TIME,
        },
    )
    .unsent_in(&[VersionRange::between(Version::minor(5, 31), Version::minor(6, 11))]),
    Setting::new(
        SurgeRoll,
        &["node_config.fast_socket"],
        Rule {
            id: "gke-fast-socket",
            summary: "Switching NCCL Fast Socket recreates every node",
            explanation: "GKE recreates each node to turn it off.",
            evidence: Documented,
            sources: &[gke!("how-to/nccl-fast-socket")],
            remedy: PICK_THE_TIME,
        },
    )
    .refine(doubt_turning_on),
    Setting::new(
        SurgeRoll,
        &["node_config.workload_metadata_config"],
        Rule {
            id: "gke-workload-metadata",
            summary: "Switching the metadata server likely recreates every node",
            explanation: "With `GKE_METADATA`, pods at once stop using the node's service account. That GKE \
                          recreates the nodes to switch is inferred.",
            evidence: Likely,
            sources: &[WORKLOAD_IDENTITY],
            remedy: advice(
                "Bind the pods' service accounts first",
                "Pods that rely on the node's account lose access at once. A second pool lets you move them \
                 one at a time.",
            ),
        },
    )
    .in_place_from(3, 23)
    .refine(warn_of_lost_credentials),
    Setting::new(
        SurgeRoll,
        &["node_config.windows_node_config"],
        Rule {
            id: "gke-windows-config",
            summary: "A new Windows version likely recreates every node",
            explanation: "The operating system version is part of the node image, so each node must be made \
                          again.",
            evidence: Likely,
            sources: &[NODE_SOURCE],
            remedy: PICK_THE_TIME,
        },
    )
    .in_place_from(6, 36),
    Setting::new(
        SurgeRoll,
        &["network_config.network_performance_config"],
        Rule {
            id: "gke-bandwidth-tier",
            summary: "A new bandwidth tier recreates every node",
            explanation: "GKE recreates each node to change its egress bandwidth tier.",
            evidence: Documented,
            sources: &[DISRUPTIONS],
            remedy: PICK_THE_TIME,
        },
    ),
    Setting::new(
        SurgeRoll,
        &["network_config.enable_private_nodes"],
        Rule {
            id: "gke-private-nodes",
            summary: "Switching private nodes likely recreates every node",
            explanation: "Private nodes have no external address, so they reach the internet only through \
                          NAT. That GKE recreates the nodes to switch is inferred.",
            evidence: Likely,
            sources: &[NETWORK_ISOLATION],
            remedy: advice(
                "Set up Cloud NAT first",
                "Then apply this when a roll is acceptable: it ignores maintenance windows.",
            ),
        },
    ),
];

fn doubt_turning_on(scope: &Scope, _: &[&Leaf], finding: &mut Finding) {
    if scope.after.flag("node_config.fast_socket.enabled") != Some(false) {
        finding.doubt("It likely does so to turn it on, too.");
    }
}

fn name_the_cluster_labels(scope: &Scope, _: &[&Leaf], finding: &mut Finding) {
    if let Some(sentence) = modules::cluster_labels_input(scope.resource) {
        finding.add_to_remedy(&sentence);
    }
}

/// Pods get their credentials from the metadata server, so a switch either way takes away those they have.
fn warn_of_lost_credentials(scope: &Scope, leaves: &[&Leaf], finding: &mut Finding) {
    let is_gke = |mode: &Value| mode.as_str().is_some_and(|mode| mode.starts_with("GKE_METADATA"));
    let switches = |leaf: &&Leaf| {
        let is_hidden = *leaf.after == Value::Unknown || leaf.after.is_masked();
        is_hidden || is_gke(&leaf.before) != is_gke(&leaf.after)
    };
    if !leaves.iter().any(switches) || scope.pool.has_no_nodes() {
        return;
    }
    finding.harm(&[Harm::AccessLoss]);
    if leaves.iter().any(|leaf| is_gke(&leaf.before)) {
        finding.say("Here the switch goes the other way, so pods lose their Workload Identity instead.");
    }
}
