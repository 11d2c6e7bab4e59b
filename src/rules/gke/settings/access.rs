//! Attributes that decide who can reach the control plane, and as whom pods call Google's APIs.

use super::Setting;
use crate::diff::Leaf;
use crate::engine::{Advice, Rule, advice};
use crate::plan::Value;
use crate::report::Evidence::{Documented, Likely};
use crate::report::prose::{code, list};
use crate::report::{Finding, Harm};
use crate::rules::dependencies::cidr::Ranges;
use crate::rules::gke::effect::Effect::*;
use crate::rules::gke::remedies::NOTHING_TO_DO;
use crate::rules::gke::scope::Scope;
use crate::rules::gke::sources::*;

const NETWORKS: &str = "master_authorized_networks_config";
const BLOCKS: &str = "master_authorized_networks_config.cidr_blocks";
const PRIVATE_ENDPOINT: &str = "private_cluster_config.enable_private_endpoint";
const IP_ENDPOINTS: &str = "control_plane_endpoints_config.ip_endpoints_config.enabled";
const ENDPOINTS: &[&str] = &[
    NETWORKS,
    "control_plane_endpoints_config",
    PRIVATE_ENDPOINT,
    "private_cluster_config.master_global_access_config",
];
/// Flags that close a way in when they are turned on. Every other flag opens one.
const CLOSING_FLAGS: &[&str] = &["enable_private_endpoint", "private_endpoint_enforcement_enabled"];
/// GKE allows fewer. Every changed line reads the whole list, so a longer one counts as not shown.
const MOST_NETWORKS: usize = 256;

const IN_TWO_APPLIES: Advice = advice(
    "Check where Terraform and CI connect from",
    "Add a new range or endpoint in one apply, and remove the old one in the next.",
);

pub static ROWS: &[Setting] = &[
    Setting::new(
        Disrupt,
        &[NETWORKS],
        Rule {
            id: "gke-control-plane-exposed",
            summary: "A control plane is opened to the whole internet",
            explanation: "Any address can then reach the Kubernetes API. Callers still need credentials.",
            evidence: Documented,
            sources: &[NETWORK_ISOLATION],
            remedy: advice("List the ranges that need it", "Other clients can use the DNS endpoint."),
        },
    )
    .harms(&[Harm::Exposure])
    .only_if(opens_to_the_world)
    .titled(|scope, _| Some(format!("The control plane of {} is opened to the whole internet", scope.name())))
    .refine(doubt_exposure),
    Setting::new(
        Disrupt,
        &[NETWORKS],
        Rule {
            id: "gke-authorized-network-lost",
            summary: "A network loses access to the control plane",
            explanation: "No node is touched, but clients there are locked out at once. That can include CI, \
                          and the Kubernetes and Helm providers later in this apply.",
            evidence: Likely,
            sources: &[NETWORK_ISOLATION],
            remedy: IN_TWO_APPLIES,
        },
    )
    .harms(&[Harm::AccessLoss])
    .only_if(|scope, leaf| !is_flag(leaf) && !lost_networks(scope).is_empty())
    .titled(lost_networks_title)
    .refine(doubt_lost_networks),
    Setting::new(
        Disrupt,
        ENDPOINTS,
        Rule {
            id: "gke-control-plane-closed",
            summary: "A way in to the control plane closes",
            explanation: "No node is touched, but clients that come this way are locked out at once.",
            evidence: Likely,
            sources: &[NETWORK_ISOLATION],
            remedy: IN_TWO_APPLIES,
        },
    )
    .harms(&[Harm::AccessLoss])
    .only_if(closes_a_way_in)
    .titled(|scope, _| Some(format!("A way in to the control plane of {} likely closes", scope.name()))),
    Setting::new(
        Nothing,
        ENDPOINTS,
        Rule {
            id: "gke-control-plane-access",
            summary: "Access to the control plane changes, and nobody loses it",
            explanation: "No node should be touched, and every way in stays open.",
            evidence: Likely,
            sources: &[NETWORK_ISOLATION],
            remedy: NOTHING_TO_DO,
        },
    )
    .in_place_for(PRIVATE_ENDPOINT, 4, 45),
    Setting::new(
        Disrupt,
        &["workload_identity_config"],
        Rule {
            id: "gke-workload-identity-off",
            summary: "Pods lose their Workload Identity",
            explanation: "Pods can no longer get tokens from the old identity pool, so their calls to Google's \
                          APIs fail. The control plane may restart too.",
            evidence: Likely,
            sources: &[WORKLOAD_IDENTITY],
            remedy: advice(
                "Give the pods other credentials first",
                "Then switch the pools, and the cluster last.",
            ),
        },
    )
    .harms(&[Harm::AccessLoss])
    .only_if(|_, leaf| !leaf.before.is_empty())
    .titled(|scope, _| Some(format!("The pods of {} likely lose their Workload Identity", scope.name()))),
];

/// The ranges that may reach the control plane, as far as the plan shows them.
fn allowed(side: &Value) -> Vec<&str> {
    if side.list(NETWORKS) == Some(&[]) {
        return vec!["0.0.0.0/0"];
    }
    let blocks = side.list(BLOCKS).filter(|blocks| blocks.len() <= MOST_NETWORKS).unwrap_or_default();
    blocks.iter().filter_map(|block| block.text("cidr_block")).collect()
}

fn hides_networks(side: &Value) -> bool {
    let is_shown = |blocks: &[Value]| {
        blocks.len() <= MOST_NETWORKS && blocks.iter().all(|block| block.text("cidr_block").is_some())
    };
    !side.list(BLOCKS).is_some_and(is_shown)
}

fn opens_to_the_world(scope: &Scope, leaf: &Leaf) -> bool {
    let is_open = |side| Ranges::of(allowed(side)).is_world();
    let has_no_public_endpoint = scope.after.flag(PRIVATE_ENDPOINT) == Some(true)
        || scope.after.get(IP_ENDPOINTS) == Some(&Value::Bool(false));
    !leaf.forces && !has_no_public_endpoint && is_open(scope.after) && !is_open(scope.before)
}

fn doubt_exposure(scope: &Scope, _: &[&Leaf], finding: &mut Finding) {
    if scope.resource.partial && scope.after.flag(PRIVATE_ENDPOINT).is_none() {
        finding.doubt("The plan does not show whether the cluster has a public endpoint.");
    }
}

/// Ready for a sentence.
fn lost_networks(scope: &Scope) -> Vec<String> {
    if scope.before.list(NETWORKS) == Some(&[]) && !Ranges::of(allowed(scope.after)).is_world() {
        return vec!["Every address outside the new authorized networks".into()];
    }
    let kept = Ranges::of(allowed(scope.after));
    let mut lost: Vec<String> =
        allowed(scope.before).into_iter().filter(|range| !kept.covers(range)).map(code).collect();
    if lost.is_empty() && loses_hidden_network(scope) && !kept.is_world() {
        lost.push("A range that the plan hides".into());
    }
    lost
}

/// A masked range can still be compared with the others.
fn loses_hidden_network(scope: &Scope) -> bool {
    let Some(old) = scope.before.list(BLOCKS).filter(|blocks| blocks.len() <= MOST_NETWORKS) else {
        return scope.before.get(BLOCKS) != scope.after.get(BLOCKS);
    };
    let new = scope.after.list(BLOCKS).unwrap_or_default();
    old.iter().filter(|block| block.text("cidr_block").is_none()).any(|block| !new.contains(block))
}

fn lost_networks_title(scope: &Scope, _: &[&Leaf]) -> Option<String> {
    let lost = lost_networks(scope);
    let verb = if lost.len() == 1 { "loses" } else { "lose" };
    Some(format!("{} {verb} access to the control plane of {}", list(lost), scope.name()))
}

fn doubt_lost_networks(scope: &Scope, _: &[&Leaf], finding: &mut Finding) {
    if scope.resource.partial || hides_networks(scope.after) {
        finding.doubt("The plan does not show every range that stays, and one of those may cover it.");
    }
}

fn is_flag(leaf: &Leaf) -> bool {
    matches!(*leaf.before, Value::Bool(_)) || matches!(*leaf.after, Value::Bool(_))
}

fn closes_a_way_in(scope: &Scope, leaf: &Leaf) -> bool {
    let lifts_every_limit = leaf.path.is_under(NETWORKS) && scope.after.list(NETWORKS) == Some(&[]);
    if leaf.forces || lifts_every_limit || !is_flag(leaf) {
        return false;
    }
    let was_on = *leaf.before == Value::Bool(true);
    if CLOSING_FLAGS.contains(&leaf.path.last_key()) {
        !was_on && !leaf.after.is_zero()
    } else {
        was_on && *leaf.after != Value::Bool(true)
    }
}
