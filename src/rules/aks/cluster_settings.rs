//! What the other attributes of a cluster do when they are updated in place.

use super::sources::*;
use super::{UNKNOWN, cluster_access, cluster_rolls};
use crate::diff::Leaf;
use crate::engine::{Rule, advice};
use crate::plan::Value;
use crate::report::Evidence::{Documented, Likely, NotEstablished as Unsure, Observed, Source};
use crate::rules::any::hidden;
use crate::rules::managed::Effect::*;
use crate::rules::managed::{
    NOTHING_TO_DO, ONE_MINOR_AT_A_TIME, Row, Scope, Settings, TRY_IT_FIRST, Table, minor_steps,
};

pub static SETTINGS: Settings = Settings {
    effects: &EFFECTS,
    refusals: &REFUSALS,
    outputs: &[
        "aci_connector_linux.connector_identity",
        "current_kubernetes_version",
        "fqdn",
        "http_application_routing_zone_name",
        "id",
        "identity.principal_id",
        "identity.tenant_id",
        "ingress_application_gateway.effective_gateway_id",
        "ingress_application_gateway.ingress_application_gateway_identity",
        "key_vault_secrets_provider.secret_identity",
        "kube_admin_config",
        "kube_admin_config_raw",
        "kube_config",
        "kube_config_raw",
        "network_profile.load_balancer_profile.effective_outbound_ips",
        "network_profile.nat_gateway_profile.effective_outbound_ips",
        "node_resource_group_id",
        "oidc_issuer_url",
        "oms_agent.oms_agent_identity",
        "portal_fqdn",
        "private_fqdn",
        "web_app_routing.web_app_routing_identity",
    ],
    unknown: &UNKNOWN,
};

pub static EFFECTS: Table =
    Table { title: "Cluster attributes", rows: &[cluster_rolls::ROWS, cluster_access::ROWS, ROWS] };
pub static REFUSALS: Table = Table { title: "Cluster attributes", rows: &[REFUSED] };

static ROWS: &[Row] = &[
    Row::new(
        ControlPlane,
        &["kubernetes_version"],
        Rule {
            id: "aks-cluster-version",
            summary: "The control plane moves to another Kubernetes version",
            explanation: "Pods keep running. Each pool moves only with its own `orchestrator_version`.",
            evidence: Observed,
            sources: &[CLUSTER_SOURCE, aks!("upgrade-aks-control-plane")],
            remedy: advice("Check for removed APIs first", "Read the release notes of the new version."),
        },
    ),
    Row::new(
        ControlPlane,
        &["oidc_issuer_enabled"],
        Rule {
            id: "aks-oidc-issuer",
            summary: "Turning the OIDC issuer on restarts the control plane, and cannot be undone",
            explanation: "There is a short outage. Turning it off again means a new cluster.",
            evidence: Documented,
            sources: &[aks!("use-oidc-issuer")],
            remedy: advice("Apply it at a quiet time", "Restart any pod whose token stops working."),
        },
    )
    .irreversible(),
    Row::new(
        NewNodesOnly,
        &["bootstrap_profile", "identity", "service_principal"],
        Rule {
            id: "aks-until-reimage",
            summary: "A cluster setting leaves the running nodes as they are",
            explanation: "Where it concerns them, they get it when they are next upgraded or reimaged.",
            evidence: Documented,
            sources: &[DISRUPTIONS, aks!("user-assigned-managed-identity")],
            remedy: advice("Keep the old access until then", "A new identity needs the old one's roles."),
        },
    )
    .only_if(|scope, leaf| !leaf.path.is_under("service_principal") || scope.removes("service_principal")),
    Row::new(
        Nothing,
        &[
            "automatic_channel_upgrade",
            "automatic_upgrade_channel",
            "maintenance_window",
            "maintenance_window_auto_upgrade",
            "maintenance_window_node_os",
            "node_os_channel_upgrade",
            "node_os_upgrade_channel",
            "support_plan",
            "tags",
            "upgrade_override",
        ],
        Rule {
            id: "aks-cluster-quiet",
            summary: "A cluster's tags or upgrade policies change; no node is touched now",
            explanation: "Channels and windows decide when AKS rolls the nodes later. A forced upgrade \
                          ignores disruption budgets.",
            evidence: Documented,
            sources: &[aks!("upgrade-options"), aks!("auto-upgrade-node-os-image")],
            remedy: NOTHING_TO_DO,
        },
    ),
    Row::new(
        Unsent,
        &["timeouts"],
        Rule {
            id: "aks-cluster-state-only",
            summary: "A setting that only steers Terraform changes on a cluster",
            explanation: "It sends nothing by itself.",
            evidence: Source,
            sources: &[CLUSTER_SOURCE],
            remedy: NOTHING_TO_DO,
        },
    ),
    Row::new(
        NotEstablished,
        &[
            "aci_connector_linux",
            "ai_toolchain_operator_enabled",
            "auto_scaler_profile",
            "azure_active_directory_role_based_access_control",
            "azure_policy_enabled",
            "confidential_computing",
            "cost_analysis_enabled",
            "http_application_routing_enabled",
            "image_cleaner_enabled",
            "image_cleaner_interval_hours",
            "ingress_application_gateway",
            "key_management_service",
            "key_vault_secrets_provider",
            "local_account_disabled",
            "microsoft_defender",
            "monitor_metrics",
            "network_profile.advanced_networking",
            "network_profile.load_balancer_profile",
            "network_profile.nat_gateway_profile",
            "node_provisioning_profile",
            "oms_agent",
            "open_service_mesh_enabled",
            "private_cluster_public_fqdn_enabled",
            "run_command_enabled",
            "service_mesh_profile",
            "sku_tier",
            "storage_profile",
            "web_app_routing",
            "windows_profile.admin_password",
            "windows_profile.license",
            "workload_autoscaler_profile",
            "workload_identity_enabled",
        ],
        Rule {
            id: "aks-cluster-not-established",
            summary: "What a cluster's add-on or profile does to what runs is not established",
            explanation: "The provider sends it with the cluster's other settings. What AKS restarts for it \
                          has not been studied.",
            evidence: Unsure,
            sources: &[CLUSTER_SOURCE, DISRUPTIONS],
            remedy: TRY_IT_FIRST,
        },
    ),
];

static REFUSED: &[Row] = &[
    Row::new(
        RefusedByService,
        &["kubernetes_version"],
        Rule {
            id: "aks-version-refused",
            summary: "The apply fails, because the control plane would skip a minor version or go back",
            explanation: "AKS moves it up by one minor version at a time, except with long-term support.",
            evidence: Documented,
            sources: &[aks!("upgrade-aks-control-plane")],
            remedy: ONE_MINOR_AT_A_TIME,
        },
    )
    .fails()
    .only_if(is_version_refused)
    .refine(|scope, _, finding| {
        if scope.planned("support_plan").is_none() {
            finding.doubt(&hidden::sentence("support_plan"));
        }
    }),
    Row::new(
        RefusedByService,
        &["oidc_issuer_enabled"],
        Rule {
            id: "aks-oidc-issuer-off",
            summary: "The apply fails, because the OIDC issuer cannot be turned off",
            explanation: "From provider 4.68 the same edit replaces the cluster.",
            evidence: Likely,
            sources: &[aks!("use-oidc-issuer"), CLUSTER_SOURCE],
            remedy: advice("Keep it on", "Write `oidc_issuer_enabled = true`."),
        },
    )
    .fails()
    .only_if(|_, leaf| *leaf.before == Value::Bool(true) && leaf.after.is_zero()),
    Row::new(
        RefusedByProvider,
        &["upgrade_override"],
        Rule {
            id: "aks-upgrade-override-removed",
            summary: "The apply fails, because `upgrade_override` cannot be unset",
            explanation: "The plan does not warn.",
            evidence: Source,
            sources: &[CLUSTER_SOURCE],
            remedy: advice("Keep the block", "Write `force_upgrade_enabled = false` in it."),
        },
    )
    .fails()
    .only_if(|scope, _| scope.removes("upgrade_override")),
];

/// The step counts from the version that runs, which an upgrade channel may have moved.
fn is_version_refused(scope: &Scope, leaf: &Leaf) -> bool {
    let running = scope.before.get("current_kubernetes_version").filter(|version| !version.is_empty());
    let has_long_term_support = scope.after.text("support_plan") == Some("AKSLongTermSupport");
    let steps = minor_steps(running.unwrap_or(&leaf.before), &leaf.after);
    steps.is_some_and(|steps| steps < 0 || (steps > 1 && !has_long_term_support))
}
