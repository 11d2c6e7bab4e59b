//! The roles that nodes and Google's own accounts need.

use super::facts;
use crate::catalog::Fact;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ability {
    Logs,
    Metrics,
    /// Pulling from Artifact Registry.
    Images,
    /// Pulling from Container Registry, which keeps its images in a bucket.
    BucketImages,
}

use Ability::*;

const NODE_ROLES: &[(&str, &[Ability])] = &[
    ("owner", &[Logs, Metrics, Images]),
    ("editor", &[Logs, Metrics, Images]),
    ("viewer", &[Images]),
    ("container.defaultNodeServiceAccount", &[Logs, Metrics]),
    ("container.nodeServiceAccount", &[Logs, Metrics]),
    ("logging.logWriter", &[Logs]),
    ("logging.admin", &[Logs]),
    ("monitoring.metricWriter", &[Metrics]),
    ("monitoring.editor", &[Metrics]),
    ("monitoring.admin", &[Metrics]),
    ("artifactregistry.reader", &[Images]),
    ("artifactregistry.writer", &[Images]),
    ("artifactregistry.repoAdmin", &[Images]),
    ("artifactregistry.admin", &[Images]),
    ("storage.objectViewer", &[BucketImages]),
    ("storage.objectUser", &[BucketImages]),
    ("storage.objectAdmin", &[BucketImages]),
    ("storage.admin", &[BucketImages]),
];

/// What a role lets a node do.
pub fn abilities(role: &str) -> &'static [Ability] {
    NODE_ROLES.iter().find(|(name, _)| *name == role).map_or(&[], |(_, abilities)| abilities)
}

impl Ability {
    pub fn phrase(self) -> String {
        match self {
            Logs => facts::WritesLogs.phrase(),
            Metrics => facts::ReportsMetrics.phrase(),
            Images | BucketImages => facts::PullsImages.phrase(),
        }
    }
}

/// Roles that only nodes are given.
pub fn is_only_for_nodes(role: &str) -> bool {
    role.starts_with("container.") && !abilities(role).is_empty()
}

pub const CLUSTER_AGENT: &str = "@container-engine-robot.iam.gserviceaccount.com";
pub const COMPUTE_AGENT: &str = "@compute-system.iam.gserviceaccount.com";
pub const GROUPS_AGENT: &str = "@cloudservices.gserviceaccount.com";
pub const USES_KEYS: &str = "cloudkms.cryptoKeyEncrypterDecrypter";

/// Roles that a cluster's agents need in the project that owns a shared network.
pub const ON_HOST_PROJECT: &[&str] =
    &["container.hostServiceAgentUser", "compute.networkUser", "compute.securityAdmin"];
