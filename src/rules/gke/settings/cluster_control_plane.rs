//! Attributes of a cluster that restart its control plane.

use super::{FQDN_POLICY, Setting, on_standard};
use crate::diff::Leaf;
use crate::engine::{Advice, Rule, advice};
use crate::plan::Value;
use crate::report::Evidence::{Documented, Likely, Source};
use crate::report::Finding;
use crate::report::prose::code;
use crate::rules::gke::effect::Effect::*;
use crate::rules::gke::remedies::NOTHING_TO_DO;
use crate::rules::gke::scope::Scope;
use crate::rules::gke::sources::*;
use crate::rules::gke::version::GkeVersion;

const EXPECT_A_PAUSE: Advice = advice(
    "Apply it when nothing is being deployed",
    "Running pods are not affected while the control plane restarts.",
);
const BE_SURE_FIRST: Advice = advice("Be sure first", "There is no way back but a new cluster.");

pub static ROWS: &[Setting] = &[
    Setting::new(
        ControlPlane,
        &["min_master_version"],
        Rule {
            id: "gke-control-plane-version",
            summary: "A higher minimum version upgrades the control plane",
            explanation: "GKE upgrades the control plane at once, whatever the maintenance window. Pools \
                          with auto-upgrade follow later, and are recreated then.",
            evidence: Documented,
            sources: &[DISRUPTIONS, CLUSTER_SOURCE],
            remedy: advice(
                "Check for removed APIs first",
                "A control plane cannot simply go back to an earlier minor version.",
            ),
        },
    )
    .titled(upgrade_title)
    .refine(doubt_running_version),
    Setting::new(
        StateOnly,
        &["min_master_version"],
        Rule {
            id: "gke-control-plane-version-met",
            summary: "The control plane already meets the new minimum version",
            explanation: "The provider sends `min_master_version` only when it is above the running version.",
            evidence: Source,
            sources: &[CLUSTER_SOURCE],
            remedy: NOTHING_TO_DO,
        },
    )
    .only_if(is_version_met),
    Setting::new(
        ControlPlane,
        &["min_master_version"],
        Rule {
            id: "gke-control-plane-version-latest",
            summary: "The apply fails, because an update cannot ask for `latest`",
            explanation: "The provider accepts `latest` when it creates a cluster, but on an update it \
                          needs a version number.",
            evidence: Source,
            sources: &[CLUSTER_SOURCE],
            remedy: advice(
                "Give a version number",
                "The `google_container_engine_versions` data source has the latest one.",
            ),
        },
    )
    .fails()
    .only_if(|_, leaf| leaf.after.as_str() == Some("latest"))
    .titled(latest_title),
    Setting::new(
        ControlPlane,
        &["database_encryption"],
        Rule {
            id: "gke-secrets-encryption",
            summary: "A change to Secrets encryption restarts the control plane",
            explanation: "GKE restarts the control plane and rewrites every Secret, which takes long on a \
                          large cluster.",
            evidence: Documented,
            sources: &[gke!("how-to/encrypting-secrets")],
            remedy: advice("Keep the old key enabled", "GKE needs it until every Secret has been rewritten."),
        },
    )
    .in_place_from(3, 30),
    Setting::new(
        ControlPlane,
        &["logging_config"],
        Rule {
            id: "gke-logging-components",
            summary: "A change to the logged components may restart the control plane",
            explanation: "Switching the logs of a control plane component restarts the control plane.",
            evidence: Documented,
            sources: &[DISRUPTIONS],
            remedy: EXPECT_A_PAUSE,
        },
    )
    .refine(doubt_node_logs),
    Setting::new(
        ControlPlane,
        &["workload_identity_config"],
        Rule {
            id: "gke-workload-identity",
            summary: "Switching Workload Identity may restart the control plane",
            explanation: "Existing pools keep their metadata server, and new ones follow the cluster. \
                          Moving a pool over is a change to its `workload_metadata_config`, which likely \
                          recreates its nodes.",
            evidence: Likely,
            sources: &[WORKLOAD_IDENTITY],
            remedy: EXPECT_A_PAUSE,
        },
    ),
    Setting::new(
        ControlPlane,
        &["cluster_autoscaling.enabled", "cluster_autoscaling.autoscaling_profile"],
        Rule {
            id: "gke-cluster-autoscaler",
            summary: "Switching auto-provisioning or the autoscaling profile may restart the control plane",
            explanation: "The autoscaler runs on the control plane. No node is recreated, but it may add or \
                          remove nodes differently afterwards.",
            evidence: Likely,
            sources: &[AUTOSCALER, AUTO_PROVISIONING],
            remedy: EXPECT_A_PAUSE,
        },
    ),
    Setting::new(
        ControlPlane,
        &["enable_l4_ilb_subsetting"],
        Rule {
            id: "gke-ilb-subsetting-on",
            summary: "ILB subsetting cannot be turned off again, and may restart the control plane",
            explanation: "It applies to new internal load balancers. Turning it off again replaces the \
                          cluster.",
            evidence: Likely,
            sources: &[gke!("how-to/internal-load-balancing"), CLUSTER_SOURCE],
            remedy: BE_SURE_FIRST,
        },
    ),
    Setting::new(
        ControlPlane,
        &["enable_k8s_beta_apis"],
        Rule {
            id: "gke-beta-apis",
            summary: "A beta API cannot be turned off again, and may restart the control plane",
            explanation: "The API server starts to serve it. Existing nodes are not recreated, so only new \
                          pools get what it needs of the kubelet. Removing it again replaces the cluster.",
            evidence: Likely,
            sources: &[BETA_APIS_GUIDE],
            remedy: BE_SURE_FIRST,
        },
    ),
    Setting::new(
        ControlPlane,
        &[FQDN_POLICY, "enable_cilium_clusterwide_network_policy"],
        Rule {
            id: "gke-dataplane-policy",
            summary: "A new kind of network policy needs `anetd` restarted by hand",
            explanation: "No node recreation is documented. It takes effect once you restart the `anetd` \
                          DaemonSet.",
            evidence: Likely,
            sources: &[FQDN_GUIDE, gke!("how-to/configure-cilium-network-policy")],
            remedy: advice(
                "Restart `anetd` after the apply",
                "GKE warns that the restart causes downtime, so pick the time.",
            ),
        },
    )
    .only_if(needs_anetd_restart)
    .refine(restart_anetd),
    Setting::new(
        ControlPlane,
        &[
            "addons_config.gce_persistent_disk_csi_driver_config",
            "addons_config.gcp_filestore_csi_driver_config",
        ],
        Rule {
            id: "gke-storage-driver-off",
            summary: "Turning a storage driver off breaks pods that use its volumes",
            explanation: "No node recreation is documented, but a pod with such a volume can no longer \
                          start.",
            evidence: Likely,
            sources: &[
                gke!("how-to/persistent-volumes/gce-pd-csi-driver"),
                gke!("how-to/persistent-volumes/filestore-csi-driver"),
            ],
            remedy: advice("Check for volumes first", "`kubectl get pv -o yaml` shows each volume's driver."),
        },
    )
    .surprising()
    .only_if(|_, leaf| *leaf.before == Value::Bool(true))
    .titled(storage_driver_title),
    Setting::new(
        ControlPlane,
        &["vertical_pod_autoscaling"],
        Rule {
            id: "gke-vertical-autoscaling",
            summary: "Switching vertical pod autoscaling may restart the control plane and recreate pods",
            explanation: "No node recreation is documented, but GKE may recreate running pods.",
            evidence: Likely,
            sources: &[gke!("how-to/vertical-pod-autoscaling")],
            remedy: advice("Check the disruption budgets", "Apply it when pods may be recreated."),
        },
    ),
    Setting::new(
        ControlPlane,
        &["network_policy"],
        Rule {
            id: "gke-network-policy-stays-off",
            summary: "Network policy stays off, so no node should be recreated",
            explanation: "The block changes, but enforcement is off before and after.",
            evidence: Likely,
            sources: &[DISRUPTIONS],
            remedy: EXPECT_A_PAUSE,
        },
    )
    .only_if(network_policy_stays_off),
    // Each add-on is named, because two of them do recreate nodes and a new one might.
    Setting::new(
        ControlPlane,
        &[
            "addons_config.cloudrun_config",
            "addons_config.config_connector_config",
            "addons_config.gce_persistent_disk_csi_driver_config",
            "addons_config.gcp_filestore_csi_driver_config",
            "addons_config.gke_backup_agent_config",
            "addons_config.horizontal_pod_autoscaling",
            "addons_config.http_load_balancing",
            "addons_config.istio_config",
            "addons_config.kalm_config",
            "addons_config.kubernetes_dashboard",
            "addons_config.lustre_csi_driver_config",
            "addons_config.network_policy_config",
            "addons_config.pod_snapshot_config",
            "addons_config.ray_operator_config",
            "addons_config.slice_controller_config",
            "addons_config.stateful_ha_config",
        ],
        Rule {
            id: "gke-addon",
            summary: "An add-on changes, which may restart the control plane",
            explanation: "GKE installs or removes the add-on's own workloads, and whatever relies on a \
                          removed one stops working. It is not among the changes that GKE lists as \
                          recreating nodes.",
            evidence: Likely,
            sources: &[DISRUPTIONS, CLUSTER_API],
            remedy: EXPECT_A_PAUSE,
        },
    ),
    Setting::new(
        ControlPlane,
        &[
            "monitoring_config",
            "gateway_api_config",
            "binary_authorization",
            "enable_binary_authorization",
            "enable_legacy_abac",
            "anonymous_authentication_config",
            "pod_autoscaling",
            "secret_manager_config.rotation_config",
            "secret_sync_config.rotation_config",
        ],
        Rule {
            id: "gke-control-plane-feature",
            summary: "A cluster feature changes, which may restart the control plane",
            explanation: "It is not among the changes that GKE lists as recreating nodes. The API says that \
                          some cluster updates restart the control plane, but not which.",
            evidence: Likely,
            sources: &[DISRUPTIONS, CLUSTER_API],
            remedy: EXPECT_A_PAUSE,
        },
    ),
    Setting::new(
        ControlPlane,
        &[
            "allow_net_admin",
            "autopilot_privileged_admission",
            "service_external_ips_config",
            "rbac_binding_config",
            "autopilot_cluster_policy_config.no_system_impersonation",
            "autopilot_cluster_policy_config.no_system_mutation",
            "autopilot_cluster_policy_config.no_unsafe_webhooks",
        ],
        Rule {
            id: "gke-admission-policy",
            summary: "An admission setting changes, which may restart the control plane",
            explanation: "The API server checks this on each request, so what runs should keep running. \
                          What it no longer allows cannot be created again.",
            evidence: Likely,
            sources: &[CLUSTER_API, gke!("how-to/hardening-your-cluster")],
            remedy: advice("Check what relies on it", "A refused pod shows only when it is next created."),
        },
    ),
    Setting::new(
        ControlPlane,
        &["disable_l4_lb_firewall_reconciliation"],
        Rule {
            id: "gke-load-balancer-firewalls",
            summary: "GKE starts or stops managing load balancer firewall rules, which may restart the \
                      control plane",
            explanation: "While this is on, GKE leaves existing rules as they are, and makes none for a new \
                          Service.",
            evidence: Likely,
            sources: &[gke!("how-to/user-managed-firewall-rules")],
            remedy: advice(
                "Check the firewall rules",
                "Without a rule of your own, a new load balancer gets no traffic.",
            ),
        },
    ),
    Setting::new(
        ControlPlane,
        &["authenticator_groups_config"],
        Rule {
            id: "gke-rbac-groups",
            summary: "A new security group changes who has access, and may restart the control plane",
            explanation: "Role bindings to groups outside the new security group stop working. No node \
                          recreation is documented.",
            evidence: Likely,
            sources: &[gke!("how-to/google-groups-rbac"), DISRUPTIONS],
            remedy: EXPECT_A_PAUSE,
        },
    )
    .in_place_from(4, 33),
    Setting::new(
        ControlPlane,
        &["default_snat_status"],
        Rule {
            id: "gke-default-snat",
            summary: "Switching default SNAT changes the source address of pod traffic",
            explanation: "Traffic that leaves the cluster carries the pod's address instead of the node's, \
                          or the reverse. No node recreation is documented.",
            evidence: Likely,
            sources: &[gke!("concepts/ip-masquerade-agent")],
            remedy: advice("Check firewall rules and NAT first", "They must allow the new source range."),
        },
    ),
];

fn upgrade_title(scope: &Scope, leaves: &[&Leaf]) -> Option<String> {
    Some(format!("The control plane of {} is upgraded to {}", scope.name(), code(leaves[0].after.as_str()?)))
}

fn doubt_running_version(scope: &Scope, _: &[&Leaf], finding: &mut Finding) {
    if scope.before.text("master_version").is_none() {
        finding.doubt(
            "The plan does not show the running version. If that is already as high, nothing is sent.",
        );
    }
}

/// Where text hides the running version, it is at least the old minimum.
fn is_version_met(scope: &Scope, leaf: &Leaf) -> bool {
    let running = scope.before.text("master_version").or(leaf.before.as_str()).and_then(GkeVersion::parse);
    let wanted = leaf.after.as_str().and_then(GkeVersion::parse);
    leaf.is_removal() || wanted.zip(running).is_some_and(|(wanted, running)| wanted <= running)
}

fn latest_title(scope: &Scope, _: &[&Leaf]) -> Option<String> {
    Some(format!("The apply fails: {} cannot be updated to `latest`", scope.name()))
}

fn doubt_node_logs(_: &Scope, leaves: &[&Leaf], finding: &mut Finding) {
    let is_on_nodes =
        |value: &Value| value.is_empty() || matches!(value.as_str(), Some("SYSTEM_COMPONENTS" | "WORKLOADS"));
    if leaves.iter().all(|leaf| is_on_nodes(&leaf.before) && is_on_nodes(&leaf.after)) {
        finding.doubt("Only logs from the nodes change here, so it may not.");
    }
}

fn needs_anetd_restart(scope: &Scope, leaf: &Leaf) -> bool {
    !leaf.forces && (on_standard(scope, leaf) || !leaf.path.is_under(FQDN_POLICY))
}

fn restart_anetd(_: &Scope, _: &[&Leaf], finding: &mut Finding) {
    finding.paste("sh", "kubectl rollout restart daemonset anetd --namespace kube-system".to_owned());
}

fn storage_driver_title(scope: &Scope, _: &[&Leaf]) -> Option<String> {
    Some(format!("Turning a storage driver off on {} breaks pods that use its volumes", scope.name()))
}

fn network_policy_stays_off(scope: &Scope, _: &Leaf) -> bool {
    [scope.before, scope.after].iter().all(|side| side.flag("network_policy.enabled") == Some(false))
}
