//! Tests of who can reach the control plane.

use crate::catalog::Fact;
use crate::checks::gke::facts;
use crate::diff::Leaf;
use crate::judge::cidr::Ranges;
use crate::judge::{Answer, Functions, Scope, functions};
use crate::plan::Value;
use crate::prose::{code, list};

pub static FUNCTIONS: Functions = functions![
    Line(closes_a_way_to_control_plane),
    Line(loses_a_network),
    Whole(hides_kept_networks),
    Whole(opens_control_plane),
    Placeholder(all_lost_networks),
    Placeholder(only_lost_network),
];

const NETWORKS: &str = "master_authorized_networks_config";
const BLOCKS: &str = "master_authorized_networks_config.cidr_blocks";
const PRIVATE_ENDPOINT: &str = "private_cluster_config.enable_private_endpoint";
const IP_ENDPOINTS: &str = "control_plane_endpoints_config.ip_endpoints_config.enabled";
/// Flags that close a way in when they are turned on. Every other flag opens one.
const CLOSING_FLAGS: &[&str] = &["enable_private_endpoint", "private_endpoint_enforcement_enabled"];
/// GKE allows fewer. Every changed line reads the whole list, so a longer one counts as not shown.
const MOST_NETWORKS: usize = 256;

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

fn opens_control_plane(scope: &Scope) -> Answer {
    let is_open = |side| Ranges::of(allowed(side)).is_world();
    let has_no_public_endpoint = scope.after.flag(PRIVATE_ENDPOINT) == Some(true)
        || scope.after.get(IP_ENDPOINTS) == Some(&Value::Bool(false));
    (!has_no_public_endpoint && is_open(scope.after) && !is_open(scope.before)).into()
}

fn loses_a_network(scope: &Scope, leaf: &Leaf) -> bool {
    !is_flag(leaf) && !lost_networks(scope).is_empty()
}

/// Ready for a sentence.
fn lost_networks(scope: &Scope) -> Vec<String> {
    if scope.before.list(NETWORKS) == Some(&[]) && !Ranges::of(allowed(scope.after)).is_world() {
        return vec![facts::WorldLosesAccess.phrase()];
    }
    let kept = Ranges::of(allowed(scope.after));
    let mut lost: Vec<String> =
        allowed(scope.before).into_iter().filter(|range| !kept.covers(range)).map(code).collect();
    if lost.is_empty() && loses_hidden_network(scope) && !kept.is_world() {
        lost.push(facts::HiddenRangeLosesAccess.phrase());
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

fn only_lost_network(scope: &Scope, _: &[&Leaf]) -> Option<String> {
    let mut lost = lost_networks(scope);
    if lost.len() == 1 { lost.pop() } else { None }
}

fn all_lost_networks(scope: &Scope, _: &[&Leaf]) -> Option<String> {
    Some(list(lost_networks(scope)))
}

fn hides_kept_networks(scope: &Scope) -> Answer {
    (scope.resource.partial || hides_networks(scope.after)).into()
}

fn is_flag(leaf: &Leaf) -> bool {
    matches!(*leaf.before, Value::Bool(_)) || matches!(*leaf.after, Value::Bool(_))
}

fn closes_a_way_to_control_plane(scope: &Scope, leaf: &Leaf) -> bool {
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
