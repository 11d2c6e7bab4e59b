//! Attributes that are fixed when a cluster is made.

use super::{FQDN_POLICY, Setting, on_standard};
use crate::engine::{Rule, advice};
use crate::report::Evidence::{Documented, Source};
use crate::rules::gke::effect::Effect::*;
use crate::rules::gke::remedies::NEW_CLUSTER_FIRST;
use crate::rules::gke::sources::*;

pub static ROWS: &[Setting] = &[
    Setting::new(
        Replace,
        &["name", "location", "project", "zone", "region", "description", "initial_node_count"],
        Rule {
            id: "gke-cluster-identity",
            summary: "A new name, location, description or initial size replaces the cluster",
            explanation: "The provider cannot change a cluster's name, location, project, description or \
                          initial size.",
            evidence: Source,
            sources: &[CLUSTER_SOURCE],
            remedy: NEW_CLUSTER_FIRST,
        },
    ),
    Setting::new(
        Replace,
        &[
            "network",
            "subnetwork",
            "networking_mode",
            "cluster_ipv4_cidr",
            "default_max_pods_per_node",
            "ip_allocation_policy",
            "datapath_provider",
            "dataplane_optimization_mode",
            "private_cluster_config.master_ipv4_cidr_block",
            "private_cluster_config.private_endpoint_subnetwork",
        ],
        Rule {
            id: "gke-cluster-network",
            summary: "A new network, address range or dataplane replaces the cluster",
            explanation: "The provider cannot change a cluster's network, its main address ranges or its \
                          dataplane.",
            evidence: Source,
            sources: &[CLUSTER_SOURCE],
            remedy: NEW_CLUSTER_FIRST,
        },
    ),
    Setting::new(
        Replace,
        &[
            "enable_autopilot",
            "enable_kubernetes_alpha",
            "enable_tpu",
            "tpu_config",
            "confidential_nodes",
            "master_auth.client_certificate_config",
            "cluster_autoscaling.auto_provisioning_defaults.boot_disk_kms_key",
            "user_managed_keys_config.aggregation_ca",
            "user_managed_keys_config.cluster_ca",
            "user_managed_keys_config.etcd_api_ca",
            "user_managed_keys_config.etcd_peer_ca",
        ],
        Rule {
            id: "gke-cluster-kind",
            summary: "A setting that is fixed at creation replaces the cluster",
            explanation: "The provider sets this only when it creates the cluster.",
            evidence: Source,
            sources: &[CLUSTER_SOURCE],
            remedy: NEW_CLUSTER_FIRST,
        },
    ),
    Setting::new(
        Replace,
        &[FQDN_POLICY, "enable_k8s_beta_apis"],
        Rule {
            id: "gke-one-way-feature",
            summary: "Turning a one-way feature off replaces the cluster",
            explanation: "This can be turned on in place, but the provider turns it off only by making a \
                          new cluster.",
            evidence: Source,
            sources: &[CLUSTER_SOURCE, BETA_APIS_GUIDE],
            remedy: advice("Leave it on", "Put the live value back into the configuration."),
        },
    )
    .only_if(|_, leaf| leaf.forces),
    Setting::new(
        Replace,
        &["dns_config.additive_vpc_scope_dns_domain"],
        Rule {
            id: "gke-autopilot-dns-domain",
            summary: "A new additive DNS domain replaces an Autopilot cluster",
            explanation: "On Autopilot the provider sets the additive VPC scope domain only when it creates \
                          the cluster.",
            evidence: Source,
            sources: &[CLUSTER_SOURCE, CLOUD_DNS],
            remedy: NEW_CLUSTER_FIRST,
        },
    )
    .only_if(|scope, leaf| leaf.forces && !on_standard(scope, leaf)),
    Setting::new(
        Replace,
        &["node_pool"],
        Rule {
            id: "gke-inline-pool-list",
            summary: "Adding or removing a `node_pool` block replaces the cluster",
            explanation: "The provider cannot add or remove a pool that is written inside the cluster.",
            evidence: Documented,
            sources: &[CLUSTER_DOCS],
            remedy: advice(
                "Leave the `node_pool` blocks as they were",
                "Add pools as `google_container_node_pool` resources. To retire a block, scale it to zero.",
            ),
        },
    ),
];
