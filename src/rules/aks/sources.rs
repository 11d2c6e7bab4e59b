//! Where the rules' facts come from.

macro_rules! aks {
    ($page:literal) => {
        concat!("https://learn.microsoft.com/azure/aks/", $page)
    };
}

macro_rules! provider {
    ($file:literal) => {
        concat!(
            "https://github.com/hashicorp/terraform-provider-azurerm/blob/v4.74.0/",
            "internal/services/containers/",
            $file
        )
    };
}

pub(super) use aks;

pub const ROLLING: &str = aks!("upgrade-aks-node-pools-rolling");
pub const DISRUPTIONS: &str = aks!("node-disruption-policy");
pub const AUTHORIZED_RANGES: &str = aks!("api-server-authorized-ip-ranges");
pub const POOL_SOURCE: &str = provider!("kubernetes_cluster_node_pool_resource.go");
pub const CLUSTER_SOURCE: &str = provider!("kubernetes_cluster_resource.go");
pub const DEFAULT_POOL_SOURCE: &str = provider!("kubernetes_nodepool.go");
