//! Where the rules' facts come from.

macro_rules! gke {
    ($page:literal) => {
        concat!("https://docs.cloud.google.com/kubernetes-engine/docs/", $page)
    };
}

macro_rules! provider {
    ($path:literal) => {
        concat!("https://github.com/hashicorp/terraform-provider-google/", $path)
    };
}

macro_rules! module {
    ($path:literal) => {
        concat!("https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/", $path)
    };
}

pub(crate) use {gke, module, provider};

pub const DISRUPTIONS: &str = gke!("concepts/managing-clusters");
pub const STRATEGIES: &str = gke!("concepts/node-pool-upgrade-strategies");
pub const POOLS: &str = gke!("how-to/node-pools");
pub const POOL_CONCEPTS: &str = gke!("concepts/node-pools");
pub const LIVE_UPDATES: &str = gke!("how-to/update-existing-nodepools");
pub const LABELS: &str = gke!("how-to/creating-managing-labels");
pub const SYSTEM_CONFIG: &str = gke!("how-to/node-system-config");
pub const CONTAINERD: &str = gke!("how-to/customize-containerd-configuration");
pub const WORKLOAD_IDENTITY: &str = gke!("how-to/workload-identity");
pub const NETWORK_ISOLATION: &str = gke!("how-to/latest/network-isolation");
pub const RESIZING: &str = gke!("how-to/resizing-a-cluster");
pub const AUTOSCALER: &str = gke!("how-to/cluster-autoscaler");
pub const WINDOWS: &str = gke!("concepts/maintenance-windows-and-exclusions");
pub const GPUS: &str = gke!("how-to/gpus");
pub const LOG_THROUGHPUT: &str = gke!("how-to/adjust-log-throughput");
pub const READONLY_PORT: &str = gke!("how-to/disable-kubelet-readonly-port");
pub const API: &str = gke!("reference/rest/v1/projects.locations.clusters.nodePools/update");
pub const CLUSTER_API: &str = gke!("reference/rest/v1/ClusterUpdate");
pub const AUTO_PROVISIONING: &str = gke!("how-to/node-auto-provisioning");
pub const FIREWALL_TAGS: &str = gke!("how-to/tags-firewall-policies");
pub const FQDN_GUIDE: &str = gke!("how-to/fqdn-network-policies");
pub const BETA_APIS_GUIDE: &str = gke!("how-to/use-beta-apis");
pub const CLOUD_DNS: &str = gke!("how-to/cloud-dns");

pub const POOL_SOURCE: &str =
    provider!("blob/v7.45.0/google/services/container/resource_container_node_pool.go");
pub const NODE_SOURCE: &str = provider!("blob/v7.45.0/google/services/container/node_config.go");
pub const CLUSTER_SOURCE: &str =
    provider!("blob/v7.45.0/google/services/container/resource_container_cluster.go");
pub const POOL_DOCS: &str = provider!("blob/v7.45.0/website/docs/r/container_node_pool.html.markdown");
pub const CLUSTER_DOCS: &str = provider!("blob/v7.45.0/website/docs/r/container_cluster.html.markdown");
pub const UPGRADE_TO_5: &str = provider!("blob/v7.45.0/website/docs/guides/version_5_upgrade.html.markdown");
pub const CHANGELOG: &str = provider!("blob/v7.45.0/CHANGELOG.md");

pub const REFACTORING: &str =
    "https://developer.hashicorp.com/terraform/language/modules/develop/refactoring";
