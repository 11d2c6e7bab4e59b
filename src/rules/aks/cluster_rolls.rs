//! Settings of a cluster that reimage its pools, although the plan shows no change to those.

use super::sources::*;
use crate::diff::Leaf;
use crate::engine::{Advice, Rule, advice};
use crate::report::Evidence::Documented;
use crate::rules::any::service::is_hidden;
use crate::rules::managed::Effect::RollOfCluster;
use crate::rules::managed::{Row, Scope};

const MODE: &str = "network_profile.network_plugin_mode";

/// Provider 3 has the second name.
pub const OS_CHANNELS: &[&str] = &["node_os_upgrade_channel", "node_os_channel_upgrade"];

const AT_A_QUIET_TIME: Advice = advice(
    "Apply it at a quiet time",
    "Check first that every pool has quota for its surge, and that no disruption budget allows zero.",
);

pub static ROWS: &[Row] = &[
    Row::new(
        RollOfCluster,
        &[
            "custom_ca_trust_certificates_base64",
            "http_proxy_config",
            "network_profile.ebpf_data_plane",
            "network_profile.network_data_plane",
            "network_profile.network_plugin",
            "network_profile.network_policy",
            "service_principal",
        ],
        Rule {
            id: "aks-cluster-reimage",
            summary: "A cluster setting reimages every node of every pool",
            explanation: "The setting is part of each node's image, so even one `no_proxy` entry or a new \
                          secret rolls every pool at once, whether or not the plan shows the pool.",
            evidence: Documented,
            sources: &[DISRUPTIONS],
            remedy: AT_A_QUIET_TIME,
        },
    )
    .surprising(),
    Row::new(
        RollOfCluster,
        &[MODE, "network_profile.pod_cidr", "network_profile.pod_cidrs"],
        Rule {
            id: "aks-overlay",
            summary: "The move to an overlay network reimages every node, and cannot be undone",
            explanation: "Every pool rolls at once. Going back means a new cluster.",
            evidence: Documented,
            sources: &[aks!("update-azure-cni"), DISRUPTIONS],
            remedy: AT_A_QUIET_TIME,
        },
    )
    .irreversible()
    .only_if(|scope, _| scope.changes(MODE)),
    Row::new(
        RollOfCluster,
        &[
            "api_server_access_profile.subnet_id",
            "api_server_access_profile.virtual_network_integration_enabled",
            "api_server_access_profile.vnet_integration_enabled",
        ],
        Rule {
            id: "aks-api-vnet-integration",
            summary: "Moving the API server into a virtual network reimages every node",
            explanation: "Every pool rolls at once, and the cluster must then be stopped and started by hand.",
            evidence: Documented,
            sources: &[aks!("api-server-vnet-integration"), DISRUPTIONS],
            remedy: advice("Plan for an outage", "Nothing runs while the cluster is stopped."),
        },
    )
    .surprising()
    .only_if(|_, leaf| leaf.before.is_zero() && !leaf.after.is_zero()),
    Row::new(
        RollOfCluster,
        OS_CHANNELS,
        Rule {
            id: "aks-os-channel-unmanaged",
            summary: "An OS upgrade channel to or from `Unmanaged` reimages every node",
            explanation: "Every pool rolls at once. Two of Microsoft's pages differ on whether leaving it for \
                          `NodeImage` or `SecurityPatch` does.",
            evidence: Documented,
            sources: &[DISRUPTIONS, aks!("auto-upgrade-node-os-image")],
            remedy: AT_A_QUIET_TIME,
        },
    )
    .surprising()
    .only_if(|_, leaf| [&leaf.before, &leaf.after].iter().any(|it| it.reads("Unmanaged") || is_hidden(it))),
    Row::new(
        RollOfCluster,
        &["identity", "service_principal"],
        Rule {
            id: "aks-system-identity",
            summary: "Going from a service principal to a system-assigned identity reimages every node",
            explanation: "Every pool rolls at once. The new identity has none of the old one's roles.",
            evidence: Documented,
            sources: &[aks!("system-assigned-managed-identity"), DISRUPTIONS],
            remedy: AT_A_QUIET_TIME,
        },
    )
    .surprising()
    .only_if(leaves_principal_for_system_identity),
    Row::new(
        RollOfCluster,
        &["windows_profile.gmsa"],
        Rule {
            id: "aks-gmsa",
            summary: "A change to gMSA reimages every Windows node",
            explanation: "The Windows pools roll, whether or not the plan shows them.",
            evidence: Documented,
            sources: &[DISRUPTIONS],
            remedy: AT_A_QUIET_TIME,
        },
    )
    .surprising()
    .titled(|scope, _| Some(format!("Changing `gmsa` recreates the Windows nodes of {}", scope.name))),
];

fn leaves_principal_for_system_identity(scope: &Scope, _: &Leaf) -> bool {
    scope.removes("service_principal") && scope.after.text("identity.type") != Some("UserAssigned")
}
