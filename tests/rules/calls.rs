//! The predicted calls against those that the provider really made.

use std::collections::BTreeMap;

use nodequake::report::{Action, RolloutStep, Strategy};
use serde_json::Value;

use crate::support;

/// A field of the request, or the method's name, and the attribute that it carries.
const FIELDS: &str = "
    desiredNodePoolAutoscaling=autoscaling loggingConfig=node_config.logging_variant machineType=node_config.machine_type
    machineType=node_config.disk_size_gb machineType=node_config.disk_type taints=node_config.taint tags=node_config.tags
    resourceLabels=node_config.resource_labels labels=node_config.labels desiredImageType=node_config.image_type
    workloadMetadataConfig=node_config.workload_metadata_config gcfsConfig=node_config.gcfs_config gvnic=node_config.gvnic
    kubeletConfig=node_config.kubelet_config linuxNodeConfig=node_config.linux_node_config fastSocket=node_config.fast_socket
    nodeCount=node_count management=management nodeVersion=version locations=node_locations upgradeSettings=upgrade_settings
    nodeNetworkConfig=network_config desiredControlPlaneEndpointsConfig=master_authorized_networks_config
    desiredAddonsConfig=addons_config desiredClusterAutoscaling=cluster_autoscaling desiredDnsConfig=dns_config
    desiredBinaryAuthorization=binary_authorization desiredShieldedNodes=enable_shielded_nodes
    desiredReleaseChannel=release_channel gkeAutoUpgradeConfig=gke_auto_upgrade_config
    desiredIntraNodeVisibilityConfig=enable_intranode_visibility desiredPrivateIpv6GoogleAccess=private_ipv6_google_access
    desiredL4ilbSubsettingConfig=enable_l4_ilb_subsetting desiredDisableL4LbFirewallReconciliation=disable_l4_lb
    desiredInTransitEncryptionConfig=in_transit_encryption_config desiredEnableMultiNetworking=enable_multi_networking
    desiredEnableFqdnNetworkPolicy=enable_fqdn_network_policy desiredEnableCiliumClusterwideNetworkPolicy=enable_cilium
    desiredCostManagementConfig=cost_management_config desiredAuthenticatorGroupsConfig=authenticator_groups_config
    desiredDefaultSnatStatus=default_snat_status desiredLocations=node_locations setLegacyAbac=enable_legacy_abac
    networkPolicy=network_policy desiredMasterVersion=min_master_version desiredNodeVersion=node_version
    maintenancePolicy=maintenance_policy desiredNotificationConfig=notification_config
    desiredVerticalPodAutoscaling=vertical_pod_autoscaling desiredServiceExternalIpsConfig=service_external_ips_config
    desiredMeshCertificates=mesh_certificates desiredDatabaseEncryption=database_encryption
    desiredPodAutoscaling=pod_autoscaling desiredSecretManagerConfig=secret_manager_config
    desiredWorkloadIdentityConfig=workload_identity_config desiredIdentityServiceConfig=identity_service_config
    desiredLoggingConfig=logging_config desiredMonitoringConfig=monitoring_config setResourceLabels=effective_labels
    desiredResourceUsageExportConfig=resource_usage_export_config desiredNetworkPerformanceConfig=network_performance_config
    desiredGatewayApiConfig=gateway_api_config desiredK8sBetaApis=enable_k8s_beta_apis
    desiredNodePoolLoggingConfig=node_pool_defaults.node_config_defaults.logging_variant
    desiredGcfsConfig=node_pool_defaults.node_config_defaults.gcfs_config desiredSecurityPostureConfig=security_posture_config
    desiredNodePoolAutoConfigNetworkTags=node_pool_auto_config.network_tags
    desiredAnonymousAuthenticationConfig=anonymous_authentication_config desiredRbacBindingConfig=rbac_binding_config
    DELETE=remove_default_node_pool";

fn fields(call: &Value) -> Vec<&str> {
    let body = call["body"].get("update").unwrap_or(&call["body"]);
    let keys = body.as_object().into_iter().flatten().map(|(key, _)| key.as_str());
    let names = keys.chain(call["path"].as_str().unwrap().split(':').nth(1)).chain(call["method"].as_str());
    names.filter(|name| !["name", "nodePoolId", "desiredNodePoolId", "PUT", "POST"].contains(name)).collect()
}

fn carries(call: &Value, step: &RolloutStep) -> bool {
    let bare = |path: &String| {
        let keys = path.split('.').map(|key| key.split('[').next().unwrap());
        keys.skip_while(|key| *key == "node_pool").collect::<Vec<_>>().join(".")
    };
    let fields = fields(call);
    // Taking GKE's own labels off sends a request with nothing in it.
    let fields = if fields.is_empty() { vec!["resourceLabels"] } else { fields };
    let known = FIELDS.split_whitespace().filter_map(|pair| pair.split_once('='));
    let mut attributes = known.filter(|(field, _)| fields.contains(field)).map(|(_, attribute)| attribute);
    attributes.any(|attribute| step.attributes.iter().any(|path| bare(path).starts_with(attribute)))
}

fn check_settings(call: &Value, step: &RolloutStep, context: &str) {
    let Some(settings) = call.get("upgrade_settings_before") else { return };
    if settings["strategy"] == "BLUE_GREEN" {
        assert_eq!(step.strategy, Some(Strategy::BlueGreen), "{context}");
    } else if step.strategy.is_some() || !context.starts_with("terraform-0.12") {
        // Provider 2.18 has no `upgrade_settings` to read.
        let sent = ["maxSurge", "maxUnavailable"].map(|key| Some(settings[key].as_u64().unwrap_or(0) as u32));
        assert_eq!([step.max_surge, step.max_unavailable], sent, "{context}");
    }
}

#[test]
fn the_calls_their_order_and_their_surge_settings_are_predicted() {
    let mut compared = 0;
    for case in support::cases().iter().filter(|case| support::case_file(case, "calls.json").exists()) {
        let calls: Vec<Value> =
            serde_json::from_slice(&support::read(support::case_file(case, "calls.json"))).unwrap();
        let plan = support::report(case, "plan.json").plans.remove(0);
        let named = |wanted: &dyn Fn(Action) -> bool| -> Vec<&str> {
            plan.resources
                .iter()
                .filter(|resource| wanted(resource.action))
                .filter_map(|resource| resource.name.as_deref())
                .collect()
        };
        let (updated, destroyed) =
            (named(&|action| action == Action::Update), named(&|action| action != Action::Update));

        // Resources run in parallel, so only the order within each is fixed.
        let mut made: BTreeMap<&str, Vec<&Value>> = BTreeMap::new();
        for call in calls.iter().filter(|call| call["api"] == "gke") {
            let pool = call["pool"].as_str();
            let Some(cluster) = call["path"].as_str().unwrap().split(['/', ':']).nth(5) else { continue };
            let is_create = call["body"].get("nodePool").is_some();
            let is_destroyed = [Some(cluster), pool].iter().flatten().any(|name| destroyed.contains(name));
            if !is_create && !is_destroyed {
                made.entry(pool.filter(|pool| updated.contains(pool)).unwrap_or(cluster))
                    .or_default()
                    .push(call);
            }
        }
        for resource in &plan.resources {
            let Some(rollout) = &resource.rollout else { continue };
            let made = made.remove(resource.name.as_deref().unwrap()).unwrap_or_default();
            // The provider refuses some updates before it sends anything.
            if resource.apply_fails && made.is_empty() {
                continue;
            }
            for (call, step) in made.iter().zip(&rollout.steps) {
                let context = format!("{case}: {:?} predicted, {:?} sent", step.attributes, fields(call));
                assert!(carries(call, step), "{context}");
                assert_eq!(step.pool.as_deref(), call["pool"].as_str(), "{context}");
                check_settings(call, step, &context);
                compared += 1;
            }
            assert_eq!(rollout.steps.len(), made.len(), "{case}: {}", resource.address);
        }
        assert!(made.is_empty(), "{case}: calls that nothing predicted: {made:?}");
    }
    println!("{compared} calls compared");
    assert!(compared > 150);
}
