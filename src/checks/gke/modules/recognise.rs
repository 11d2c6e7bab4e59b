//! Recognises the published modules that users call instead of writing a pool.

use crate::judge::Module;

pub const KUBERNETES_ENGINE: &str = "kubernetes-engine";
pub const FABRIC: &str = "fabric";

const INPUTS: &[&str] = &[
    "cluster_resource_labels",
    "enable_features",
    "enable_l4_ilb_subsetting",
    "initial_node_count",
    "labels",
    "node_config",
    "node_count",
    "node_pools",
    "nodepool_config",
    "timeouts",
    "upgrade_settings",
    "windows_node_pools",
];

pub const PUBLISHED: &[Module] = &[
    Module {
        id: KUBERNETES_ENGINE,
        is_source: |parts| {
            parts.contains(&"terraform-google-kubernetes-engine")
                || parts.windows(2).any(|pair| pair == ["kubernetes-engine", "google"])
        },
        copies: &[&["node_pools_oauth_scopes", "ip_range_pods", "disable_legacy_metadata_endpoints"]],
        inputs: INPUTS,
    },
    Module {
        id: FABRIC,
        is_source: |parts| {
            let is_for_gke = |part: &&str| *part == "gke-nodepool" || part.starts_with("gke-cluster");
            parts.contains(&"cloud-foundation-fabric") && parts.iter().any(is_for_gke)
        },
        copies: &[
            &["nodepool_config", "sole_tenant_nodegroup", "gke_version"],
            &["enable_features", "enable_addons", "vpc_config", "issue_client_certificate"],
        ],
        inputs: INPUTS,
    },
];
