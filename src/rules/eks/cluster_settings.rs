//! What each attribute of a cluster does when it is updated in place. None rolls a managed node group.

use super::sources::*;
use super::{UNKNOWN, cluster_access};
use crate::engine::{Rule, advice};
use crate::plan::Value;
use crate::report::Evidence::{Documented, Likely, Observed};
use crate::report::Harm;
use crate::rules::managed::Effect::*;
use crate::rules::managed::{NOTHING_TO_DO, ONE_MINOR_AT_A_TIME, Row, Scope, Settings, Table, minor_steps};

/// These switch together.
pub const AUTO_MODE: &[&str] =
    &["compute_config", "storage_config", "kubernetes_network_config.elastic_load_balancing"];

pub const BOOTSTRAP_FLAGS: &[&str] =
    &["bootstrap_self_managed_addons", "access_config.bootstrap_cluster_creator_admin_permissions"];

const BUILT_IN_POOLS: &str = "compute_config.node_pools";
const AUTHENTICATION: &str = "access_config.authentication_mode";

/// A cluster can only move on in this order.
const AUTHENTICATION_MODES: &[&str] = &["CONFIG_MAP", "API_AND_CONFIG_MAP", "API"];

pub static SETTINGS: Settings = Settings {
    effects: &EFFECTS,
    refusals: &REFUSALS,
    outputs: &[
        "arn",
        "certificate_authority",
        "cluster_id",
        "created_at",
        "endpoint",
        "id",
        "identity",
        "kubernetes_network_config.service_ipv6_cidr",
        "platform_version",
        "status",
        "vpc_config.cluster_security_group_id",
        "vpc_config.vpc_id",
    ],
    unknown: &UNKNOWN,
};

pub static EFFECTS: Table = Table { title: "Cluster attributes", rows: &[ROWS, cluster_access::ROWS] };
pub static REFUSALS: Table = Table { title: "Cluster attributes", rows: &[REFUSED] };

static ROWS: &[Row] = &[
    Row::new(
        ControlPlane,
        &["version"],
        Rule {
            id: "eks-cluster-version",
            summary: "The control plane moves to another Kubernetes version",
            explanation: "Pods keep running, and node groups move only with their own `version`. Auto Mode \
                          nodes likely follow later. An upgrade can be rolled back for seven days.",
            evidence: Documented,
            sources: &[guide!("update-cluster"), guide!("rollback-cluster")],
            remedy: advice("Check for removed APIs first", "`aws eks list-insights` finds their users."),
        },
    ),
    Row::new(
        ControlPlane,
        &[AUTHENTICATION],
        Rule {
            id: "eks-authentication-mode",
            summary: "A cluster moves to access entries, which cannot be undone",
            explanation: "No node is touched. In the mode `API`, whoever is only in the `aws-auth` ConfigMap \
                          likely loses access.",
            evidence: Documented,
            sources: &[guide!("setting-up-access-entries")],
            remedy: advice("Create the access entries first", "Every role in `aws-auth` needs one."),
        },
    )
    .irreversible(),
    Row::new(
        ControlPlane,
        &["encryption_config"],
        Rule {
            id: "eks-encryption-added",
            summary: "A cluster's Secrets get a KMS key, which cannot be undone",
            explanation: "The key can never be changed or taken off, and the cluster is lost if it is deleted.",
            evidence: Documented,
            sources: &[guide!("enable-kms")],
            remedy: advice("Protect the key", "Allow as few as possible to disable or delete it."),
        },
    )
    .irreversible()
    .only_if(|scope, _| scope.before.list("encryption_config") == Some(&[])),
    Row::new(
        Unsent,
        &["encryption_config", "outpost_config.outpost_arns"],
        Rule {
            id: "eks-cluster-unsent",
            summary: "A cluster setting is never sent, so its diff comes back",
            explanation: "The provider plans an update, but has no call for it.",
            evidence: Observed,
            sources: &[CLUSTER_SOURCE],
            remedy: advice("Write the old value again", "Only a new cluster can have another."),
        },
    )
    .perpetual(),
    Row::new(
        DeletePool,
        AUTO_MODE,
        Rule {
            id: "eks-auto-mode-off",
            summary: "Turning Auto Mode off ends its nodes and deletes its load balancers",
            explanation: "The plan calls it an update, but every instance that Auto Mode manages goes.",
            evidence: Documented,
            sources: &[guide!("auto-disable")],
            remedy: advice(
                "Move everything off Auto Mode first",
                "Bring up node groups, add-ons and load balancers of your own in an earlier apply.",
            ),
        },
    )
    .harms(&[Harm::Downtime])
    .only_if(|scope, _| turns_auto_mode_off(scope)),
    Row::new(
        Shrink,
        &[BUILT_IN_POOLS],
        Rule {
            id: "eks-auto-mode-pool-removed",
            summary: "A built-in pool of Auto Mode loses its nodes",
            explanation: "Its pods run again only if another pool takes them.",
            evidence: Likely,
            sources: &[guide!("set-builtin-node-pools")],
            remedy: advice("Add a pool of your own first", "Check that it fits the same pods."),
        },
    )
    .only_if(|scope, leaf| !turns_auto_mode_off(scope) && !leaf.before.is_empty()),
    Row::new(
        ControlPlane,
        &[
            "vpc_config.endpoint_private_access",
            "vpc_config.endpoint_public_access",
            "vpc_config.public_access_cidrs",
            "vpc_config.security_group_ids",
            "vpc_config.subnet_ids",
            "compute_config",
            "storage_config",
            "kubernetes_network_config.elastic_load_balancing",
            "control_plane_scaling_config",
            "remote_network_config",
        ],
        Rule {
            id: "eks-control-plane",
            summary: "A setting of the control plane changes; no node is recreated",
            explanation: "Pods keep running. Whether the API server restarts is not documented.",
            evidence: Likely,
            sources: &[UPDATE_CLUSTER],
            remedy: NOTHING_TO_DO,
        },
    ),
    Row::new(
        Nothing,
        &[
            "deletion_protection",
            "enabled_cluster_log_types",
            "tags",
            "tags_all",
            "upgrade_policy",
            "zonal_shift_config",
        ],
        Rule {
            id: "eks-cluster-quiet",
            summary: "A cluster's logs, tags or policies change; no node is touched",
            explanation: "Nothing that runs should notice.",
            evidence: Likely,
            sources: &[UPDATE_CLUSTER],
            remedy: NOTHING_TO_DO,
        },
    ),
    Row::new(
        Unsent,
        &[
            "force_update_version",
            "timeouts",
            "bootstrap_self_managed_addons",
            "access_config.bootstrap_cluster_creator_admin_permissions",
        ],
        Rule {
            id: "eks-cluster-state-only",
            summary: "A setting that only steers Terraform changes on a cluster",
            explanation: "It sends nothing by itself.",
            evidence: Observed,
            sources: &[CLUSTER_SOURCE],
            remedy: NOTHING_TO_DO,
        },
    ),
];

static REFUSED: &[Row] = &[
    Row::new(
        RefusedByService,
        &["version"],
        Rule {
            id: "eks-version-skipped",
            summary: "The apply fails, because the control plane would skip a minor version",
            explanation: "EKS moves it by one minor version at a time.",
            evidence: Documented,
            sources: &[guide!("update-cluster")],
            remedy: ONE_MINOR_AT_A_TIME,
        },
    )
    .fails()
    .only_if(|_, leaf| minor_steps(&leaf.before, &leaf.after).is_some_and(|steps| steps.abs() > 1)),
    Row::new(
        RefusedByService,
        &[AUTHENTICATION],
        Rule {
            id: "eks-authentication-mode-back",
            summary: "The apply fails, because the authentication mode cannot go back",
            explanation: "The order is `CONFIG_MAP`, `API_AND_CONFIG_MAP`, `API`.",
            evidence: Documented,
            sources: &[guide!("setting-up-access-entries")],
            remedy: advice("Write the old mode again", "Grant access with access entries instead."),
        },
    )
    .fails()
    .only_if(|_, leaf| {
        let rank = |mode: &Value| AUTHENTICATION_MODES.iter().position(|known| mode.reads(known));
        rank(&leaf.before).zip(rank(&leaf.after)).is_some_and(|(old, new)| new < old)
    }),
];

/// A switch that the plan hides may be off.
fn turns_auto_mode_off(scope: &Scope) -> bool {
    let switch = "compute_config.enabled";
    scope.before.flag(switch) == Some(true) && scope.after.flag(switch) != Some(true)
}
