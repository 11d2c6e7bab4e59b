//! Values that GKE sets on a cluster by itself, so that nobody wrote the diff.

use super::{AUTO_KUBELET, DEFAULT_CONTAINERD, DEFAULT_STREAMING, Setting, may_predate};
use crate::diff::Leaf;
use crate::engine::{Rule, advice};
use crate::plan::{Value, Version};
use crate::report::Evidence::{Likely, Observed, Reported};
use crate::report::Finding;
use crate::rules::gke::effect::Effect::*;
use crate::rules::gke::modules::{self, Edit};
use crate::rules::gke::remedies::{NOTHING_TO_DO, provider_at_least};
use crate::rules::gke::scope::Scope;
use crate::rules::gke::sources::*;

pub static ROWS: &[Setting] = &[
    Setting::new(
        Replace,
        &["enable_l4_ilb_subsetting"],
        Rule {
            id: "gke-ilb-subsetting",
            summary: "ILB subsetting is on, and turning it off replaces the cluster",
            explanation: "GKE can turn `enable_l4_ilb_subsetting` on by itself, and it cannot be turned \
                          off. Providers up to 7.12 replace the cluster when it is unset, and later ones \
                          when it is `false`.",
            evidence: Reported,
            sources: &[CLUSTER_SOURCE, provider!("issues/24718")],
            remedy: advice("Set it to `true`", "The configuration then matches the running cluster."),
        },
    )
    .set_by_platform()
    .only_if(|scope, _| scope.before.flag("enable_l4_ilb_subsetting") == Some(true))
    .titled(subsetting_title)
    .refine(keep_subsetting_on),
    Setting::new(
        Replace,
        &["dns_config"],
        Rule {
            id: "gke-autopilot-dns",
            summary: "Autopilot's own DNS setting replaces the cluster on every apply",
            explanation: "Autopilot clusters have used Cloud DNS since August 2023, and providers before \
                          4.80 replace the cluster to remove that setting.",
            evidence: Reported,
            sources: &[module!("issues/1700")],
            remedy: advice(
                "Declare the block",
                "Copy the live `dns_config` from this plan into the configuration.",
            ),
        },
    )
    .set_by_platform()
    .only_if(removes_autopilot_dns)
    .refine(accept_autopilot_dns),
    Setting::new(
        ControlPlane,
        &["database_encryption.state"],
        Rule {
            id: "gke-encryption-state",
            summary: "GKE's own name for encryption shows in every plan",
            explanation: "GKE answers `ENCRYPTED` with `ALL_OBJECTS_ENCRYPTION_ENABLED`, and providers \
                          before 7.30 take that for a change. Each apply likely restarts the control plane.",
            evidence: Likely,
            sources: &[CHANGELOG],
            remedy: advice(
                "Ignore the attribute",
                "Put `database_encryption[0].state` under `ignore_changes` where the resource is yours.",
            ),
        },
    )
    .set_by_platform()
    .only_if(renames_encryption_state)
    .refine(accept_encryption_state),
    Setting::new(
        StateOnly,
        &[AUTO_KUBELET, DEFAULT_CONTAINERD, DEFAULT_STREAMING],
        Rule {
            id: "gke-left-to-gke",
            summary: "A value that a new block leaves unset is read back, not sent",
            explanation: "It is known only after apply because the block around it is new and does not set \
                          it.",
            evidence: Observed,
            sources: &[CLUSTER_SOURCE],
            remedy: NOTHING_TO_DO,
        },
    )
    .only_if(is_unset_in_new_block),
];

fn subsetting_title(scope: &Scope, _: &[&Leaf]) -> Option<String> {
    Some(format!("ILB subsetting is on for {}, and turning it off replaces the cluster", scope.name()))
}

fn keep_subsetting_on(scope: &Scope, _: &[&Leaf], finding: &mut Finding) {
    modules::prescribe(finding, scope.resource, Edit::Subsetting);
}

fn removes_autopilot_dns(scope: &Scope, leaf: &Leaf) -> bool {
    leaf.forces
        && scope.after.list("dns_config") == Some(&[])
        && scope.is_autopilot() != Some(false)
        && may_predate(scope, Version::minor(4, 80))
}

fn accept_autopilot_dns(scope: &Scope, _: &[&Leaf], finding: &mut Finding) {
    if scope.is_autopilot().is_none() {
        finding.doubt("The plan does not show whether this is an Autopilot cluster; a JSON plan does.");
    }
    finding.advise(provider_at_least(Version::minor(4, 80), "It accepts Autopilot's DNS setting."));
}

fn renames_encryption_state(_: &Scope, leaf: &Leaf) -> bool {
    leaf.before.as_str() == Some("ALL_OBJECTS_ENCRYPTION_ENABLED") && leaf.after.as_str() == Some("ENCRYPTED")
}

fn accept_encryption_state(_: &Scope, _: &[&Leaf], finding: &mut Finding) {
    finding.advise(provider_at_least(Version::minor(7, 30), "It treats the two names as equal."));
}

fn is_unset_in_new_block(_: &Scope, leaf: &Leaf) -> bool {
    let is_computed =
        matches!(leaf.path.last_key(), "node_kubelet_config" | "containerd_config" | "gcfs_config");
    is_computed && leaf.whole_element_at.is_some() && *leaf.after == Value::Unknown
}
