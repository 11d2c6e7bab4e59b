//! Attributes of a cluster that change without recreating a node or restarting the control plane.

use super::{
    AUTO_TAGS, PRIVATE_NODES, Setting, lost_tags_title, on_autopilot, on_standard, warn_of_lost_tags,
};
use crate::diff::Leaf;
use crate::engine::{Rule, advice};
use crate::plan::Value;
use crate::report::Evidence::{self, Documented, Likely};
use crate::report::{Finding, Harm};
use crate::rules::gke::effect::Effect::*;
use crate::rules::gke::remedies::NOTHING_TO_DO;
use crate::rules::gke::scope::Scope;
use crate::rules::gke::sources::*;

const DNS_SCOPE: &str = "dns_config.cluster_dns_scope";

pub static ROWS: &[Setting] = &[
    Setting::new(
        Live,
        &["resource_labels", "effective_labels", "terraform_labels"],
        Rule {
            id: "gke-cluster-labels",
            summary: "Cluster labels change live; no node is recreated",
            explanation: "They reach the running VMs within an hour.",
            evidence: Documented,
            sources: &[LABELS],
            remedy: NOTHING_TO_DO,
        },
    ),
    Setting::new(
        Live,
        &["node_pool_auto_config.network_tags"],
        Rule {
            id: "gke-auto-network-tags",
            summary: "Network tags of auto-provisioned nodes change live; no node is recreated",
            explanation: "GKE updates the tags on running VMs, and with them the firewall rules that apply.",
            evidence: Documented,
            sources: &[gke!("how-to/autopilot-network-tags")],
            remedy: advice("Check the firewall rules", "A rule that targets a removed tag stops applying."),
        },
    )
    .titled(lost_tags_title)
    .refine(warn_of_lost_tags),
    Setting::new(
        Live,
        &[AUTO_TAGS],
        Rule {
            id: "gke-autopilot-tags",
            summary: "Resource Manager tags of Autopilot nodes change live; no node is recreated",
            explanation: "GKE updates the tags on running VMs, and with them the firewall policies that \
                          apply.",
            evidence: Documented,
            sources: &[FIREWALL_TAGS],
            remedy: NOTHING_TO_DO,
        },
    )
    .only_if(on_autopilot),
    Setting::new(
        NewNodesOnly,
        &[PRIVATE_NODES, AUTO_TAGS],
        Rule {
            id: "gke-standard-pool-default",
            summary: "A default of a Standard cluster changes for new pools only",
            explanation: "Existing pools keep their setting, and so differ from pools made later.",
            evidence: Documented,
            sources: &[NETWORK_ISOLATION, FIREWALL_TAGS],
            remedy: NOTHING_TO_DO,
        },
    )
    .in_place_for(PRIVATE_NODES, 7, 13)
    .only_if(on_standard),
    Setting::new(
        NewNodesOnly,
        &[
            "node_pool_defaults.node_config_defaults.logging_variant",
            "node_pool_defaults.node_config_defaults.insecure_kubelet_readonly_port_enabled",
        ],
        Rule {
            id: "gke-pool-default",
            summary: "A node default changes for new pools only",
            explanation: "Existing pools keep their setting. Changing it on a pool recreates that pool's \
                          nodes.",
            evidence: Documented,
            sources: &[LOG_THROUGHPUT, READONLY_PORT],
            remedy: NOTHING_TO_DO,
        },
    ),
    Setting::new(
        NewNodesOnly,
        &["dns_config"],
        Rule {
            id: "gke-cluster-dns",
            summary: "A new DNS provider reaches only new or upgraded pools",
            explanation: "Pods move to Cloud DNS only once their pool is made again or goes to a new \
                          version. The scope cannot be changed once it is set.",
            evidence: Documented,
            sources: &[CLOUD_DNS],
            remedy: advice(
                "Keep kube-dns running",
                "Existing pools use it until they have all been upgraded.",
            ),
        },
    )
    .in_place_from(5, 9),
    Setting::new(
        Disrupt,
        &["dns_config"],
        Rule {
            id: "gke-dns-vpc-scope",
            summary: "Moving to VPC scope DNS breaks name resolution until every node is recreated",
            explanation: "DNS queries fail from the moment that the cluster moves to VPC scope until its \
                          nodes are recreated, and the apply recreates none. Going back is not supported.",
            evidence: Documented,
            sources: &[CLOUD_DNS],
            remedy: advice(
                "Build a new cluster with VPC scope instead",
                "If this one must move, plan for an outage, and recreate every pool straight after the \
                 apply.",
            ),
        },
    )
    .harms(&[Harm::Downtime])
    .in_place_from(5, 9)
    .only_if(may_enter_vpc_scope)
    .titled(vpc_scope_title)
    .refine(doubt_hidden_scope),
    Setting::new(
        NotEstablished,
        &["dns_config"],
        Rule {
            id: "gke-dns-vpc-scope-left",
            summary: "Leaving VPC scope DNS is not supported",
            explanation: "GKE does not support going back from VPC scope. It may refuse the update, or \
                          leave pods without DNS.",
            evidence: Evidence::NotEstablished,
            sources: &[CLOUD_DNS],
            remedy: advice("Undo the edit", "To use another DNS setting, build a new cluster."),
        },
    )
    .in_place_from(5, 9)
    .only_if(leaves_vpc_scope),
    Setting::new(
        NewNodesOnly,
        &[
            "cluster_autoscaling.auto_provisioning_defaults",
            "cluster_autoscaling.auto_provisioning_locations",
            "cluster_autoscaling.resource_limits",
            "cluster_autoscaling.default_compute_class_enabled",
        ],
        Rule {
            id: "gke-auto-provisioning",
            summary: "Auto-provisioning settings likely affect only new nodes",
            explanation: "They govern what the autoscaler creates from now on.",
            evidence: Likely,
            sources: &[AUTO_PROVISIONING],
            remedy: NOTHING_TO_DO,
        },
    ),
    Setting::new(
        NewNodesOnly,
        &[
            "ip_allocation_policy.additional_pod_ranges_config",
            "ip_allocation_policy.additional_ip_ranges_config",
            "ip_allocation_policy.auto_ipam_config",
        ],
        Rule {
            id: "gke-pod-ranges",
            summary: "Additional address ranges likely affect only new pools",
            explanation: "A pool keeps the range that it was made with.",
            evidence: Likely,
            sources: &[gke!("how-to/multi-pod-cidr"), gke!("how-to/enable-auto-ipam"), CLUSTER_API],
            remedy: NOTHING_TO_DO,
        },
    ),
    Setting::new(
        Later,
        &["release_channel"],
        Rule {
            id: "gke-faster-channel",
            summary: "A faster release channel likely upgrades every node",
            explanation: "GKE upgrades the control plane, and then the nodes, to the new channel's version \
                          when the maintenance policy allows. An upgrade to a new minor version cannot be \
                          undone.",
            evidence: Likely,
            sources: &[gke!("concepts/release-channels"), WINDOWS],
            remedy: advice(
                "Hold the upgrade until you are ready",
                "Add a maintenance exclusion in an earlier apply, and check for removed Kubernetes APIs.",
            ),
        },
    )
    .only_if(joins_faster_channel),
    Setting::new(
        Nothing,
        &["release_channel", "maintenance_policy", "gke_auto_upgrade_config"],
        Rule {
            id: "gke-upgrade-schedule",
            summary: "The upgrade schedule changes; no node is recreated now",
            explanation: "Nothing should happen at once, but upgrades and node changes that were waiting \
                          may now be allowed.",
            evidence: Likely,
            sources: &[WINDOWS],
            remedy: advice(
                "Check what is waiting",
                "`gcloud container clusters get-upgrade-info` shows the next automatic upgrade.",
            ),
        },
    ),
    Setting::new(
        Nothing,
        &[
            "notification_config",
            "cost_management_config",
            "resource_usage_export_config",
            "fleet",
            "security_posture_config",
            "enterprise_config",
        ],
        Rule {
            id: "gke-cluster-reporting",
            summary: "Reporting or fleet membership changes; no node should be touched",
            explanation: "This is about what Google Cloud records of the cluster, and no effect on nodes is \
                          documented.",
            evidence: Likely,
            sources: &[DISRUPTIONS, CLUSTER_DOCS],
            remedy: NOTHING_TO_DO,
        },
    ),
    Setting::new(
        StateOnly,
        &[
            "timeouts",
            "deletion_protection",
            "deletion_policy",
            "ignore_node_count_changes",
            "skip_node_pool_refresh",
            "id",
            "endpoint",
            "self_link",
            "operation",
            "label_fingerprint",
            "master_version",
            "emulated_version",
            "services_ipv4_cidr",
            "tpu_ipv4_cidr_block",
            "instance_group_urls",
            "master_auth.client_certificate",
            "master_auth.client_key",
            "master_auth.cluster_ca_certificate",
            "private_cluster_config.peering_name",
            "private_cluster_config.private_endpoint",
            "private_cluster_config.public_endpoint",
            "user_managed_keys_config.control_plane_disk_encryption_key_versions",
        ],
        Rule {
            id: "gke-cluster-state-only",
            summary: "A cluster value that only Terraform keeps changes",
            explanation: "The value is a setting of the provider, or one that it reads back. Nothing is \
                          sent to GKE.",
            evidence: Documented,
            sources: &[CLUSTER_DOCS],
            remedy: NOTHING_TO_DO,
        },
    )
    .refine(warn_of_lifted_protection),
];

fn has_vpc_scope(side: &Value) -> bool {
    side.text(DNS_SCOPE) == Some("VPC_SCOPE")
}

fn hides_new_scope(scope: &Scope) -> bool {
    let new = scope.after.get(DNS_SCOPE);
    new != scope.before.get(DNS_SCOPE) && new.is_some_and(|new| *new == Value::Unknown || new.is_masked())
}

fn may_enter_vpc_scope(scope: &Scope, leaf: &Leaf) -> bool {
    !leaf.forces && !has_vpc_scope(scope.before) && (has_vpc_scope(scope.after) || hides_new_scope(scope))
}

fn leaves_vpc_scope(scope: &Scope, leaf: &Leaf) -> bool {
    !leaf.forces && has_vpc_scope(scope.before) && !has_vpc_scope(scope.after)
}

fn vpc_scope_title(scope: &Scope, _: &[&Leaf]) -> Option<String> {
    Some(format!("VPC scope breaks DNS in {} until every node is recreated", scope.name()))
}

fn doubt_hidden_scope(scope: &Scope, _: &[&Leaf], finding: &mut Finding) {
    if hides_new_scope(scope) {
        finding.doubt("The plan hides the new scope, so it may be another one.");
    }
}

/// A cluster on no channel is upgraded at about the pace of `STABLE`. A hidden channel may be any.
fn joins_faster_channel(_: &Scope, leaf: &Leaf) -> bool {
    let pace = |channel: &Value| match channel.as_str() {
        Some("EXTENDED") => Some(0),
        Some("STABLE" | "UNSPECIFIED") => Some(1),
        Some("REGULAR") => Some(2),
        Some("RAPID") => Some(3),
        _ => channel.is_empty().then_some(1),
    };
    pace(&leaf.before).zip(pace(&leaf.after)).is_none_or(|(old, new)| new > old)
}

fn warn_of_lifted_protection(scope: &Scope, _: &[&Leaf], finding: &mut Finding) {
    let protection = |side: &Value| side.flag("deletion_protection");
    if protection(scope.before) == Some(true) && protection(scope.after) == Some(false) {
        finding.say("With `deletion_protection` off, a later apply can destroy the cluster.");
    }
}
