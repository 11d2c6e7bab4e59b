//! Attributes that add or remove nodes.

use super::Setting;
use crate::diff::Leaf;
use crate::engine::remedies::ignore_changes;
use crate::engine::{Advice, Rule, advice};
use crate::plan::Value;
use crate::report::Evidence::{Documented, Likely, Observed, Source};
use crate::report::Finding;
use crate::report::prose::{self, code, count, list};
use crate::rules::gke::effect::Effect::*;
use crate::rules::gke::pool::Pool;
use crate::rules::gke::remedies::NOTHING_TO_DO;
use crate::rules::gke::scope::{Scope, default_pool};
use crate::rules::gke::sources::*;

const MOVE_VOLUMES_FIRST: Advice = advice(
    "Move zonal volumes first",
    "Snapshot or migrate the persistent disks in that zone before it goes.",
);

pub static OF_POOLS: &[Setting] = &[
    Setting::new(
        Grow,
        &["node_count", "node_locations"],
        Rule {
            id: "gke-pool-grows",
            summary: "A pool grows",
            explanation: "GKE adds nodes. Running pods stay where they are.",
            evidence: Documented,
            sources: &[RESIZING],
            remedy: advice("Check the quota", "`node_count` counts per zone."),
        },
    )
    .only_if(adds_nodes)
    .titled(resize_title)
    .refine(warn_of_autoscaler),
    Setting::new(
        Shrink,
        &["node_count"],
        Rule {
            id: "gke-pool-shrinks",
            summary: "A pool shrinks",
            explanation: "GKE picks nodes at random and drains them. It honours disruption budgets and \
                          grace periods for up to an hour.",
            evidence: Documented,
            sources: &[RESIZING],
            remedy: advice(
                "Check that the pods fit",
                "`node_count` counts per zone. To choose which nodes go, drain them first.",
            ),
        },
    )
    .titled(resize_title)
    .refine(describe_shrink),
    Setting::new(
        Shrink,
        &["node_locations"],
        Rule {
            id: "gke-pool-loses-zone",
            summary: "A pool loses a zone",
            explanation: "GKE removes every node in the zone. Pods with a zonal disk there likely cannot \
                          start anywhere else.",
            evidence: Documented,
            sources: &[API],
            remedy: MOVE_VOLUMES_FIRST,
        },
    )
    .titled(lost_zones_title)
    .refine(doubt_lost_zones),
    Setting::new(
        Shrink,
        &["autoscaling"],
        Rule {
            id: "gke-maximum-below-size",
            summary: "A pool's new maximum is below its size",
            explanation: "The pool can no longer grow, and nodes that the autoscaler removes do not come back. \
                          Pods that need more than the maximum then stay pending.",
            evidence: Likely,
            sources: &[gke!("concepts/cluster-autoscaler")],
            remedy: advice(
                "Keep the maximum at today's size or above",
                "`max_node_count` counts per zone, and `total_max_node_count` over the pool.",
            ),
        },
    )
    .only_if(sets_maximum_below_size)
    .titled(maximum_title)
    .refine(doubt_maximum),
];

pub static OF_CLUSTERS: &[Setting] = &[
    Setting::new(
        DeletePool,
        &["remove_default_node_pool"],
        Rule {
            id: "gke-default-pool-removed",
            summary: "`remove_default_node_pool` deletes the default pool",
            explanation: "Terraform shows one changed flag, but the provider deletes the pool named \
                          `default-pool`. All its nodes drain together, and its pods run again only if \
                          another pool has room.",
            evidence: Observed,
            sources: &[CLUSTER_SOURCE, POOLS],
            remedy: advice(
                "Drain `default-pool` yourself first",
                "Make room in another pool in an earlier apply, then drain these nodes one by one.",
            ),
        },
    )
    .titled(default_pool_title)
    .refine(doubt_default_pool),
    Setting::new(
        Nothing,
        &["remove_default_node_pool"],
        Rule {
            id: "gke-default-pool-already-gone",
            summary: "`remove_default_node_pool` finds no pool to delete",
            explanation: "The cluster has no pool named `default-pool`, and the provider accepts that.",
            evidence: Source,
            sources: &[CLUSTER_SOURCE],
            remedy: NOTHING_TO_DO,
        },
    )
    .only_if(finds_no_default_pool),
    Setting::new(
        StateOnly,
        &["remove_default_node_pool"],
        Rule {
            id: "gke-default-pool-kept",
            summary: "Turning `remove_default_node_pool` off changes only the state",
            explanation: "The provider makes no call, and does not bring a deleted default pool back.",
            evidence: Source,
            sources: &[CLUSTER_SOURCE],
            remedy: NOTHING_TO_DO,
        },
    )
    .only_if(|scope, _| scope.after.flag("remove_default_node_pool") == Some(false)),
    Setting::new(
        Grow,
        &["node_locations"],
        Rule {
            id: "gke-cluster-gains-zone",
            summary: "A cluster gains a zone",
            explanation: "Every pool gets nodes in the new zone. Running pods stay where they are.",
            evidence: Documented,
            sources: &[CLUSTER_API],
            remedy: advice("Check the quota", "Each pool adds its per-zone count."),
        },
    )
    .only_if(adds_nodes),
    Setting::new(
        Shrink,
        &["node_locations"],
        Rule {
            id: "gke-cluster-loses-zone",
            summary: "A cluster loses a zone",
            explanation: "Every pool loses its nodes in the zone, even a separately managed one. Pods with \
                          a zonal disk there likely cannot start anywhere else.",
            evidence: Documented,
            sources: &[CLUSTER_API],
            remedy: MOVE_VOLUMES_FIRST,
        },
    )
    .titled(lost_zones_title)
    .refine(doubt_lost_zones),
];

/// The nodes in each zone before and after.
fn node_counts(scope: &Scope) -> Option<(u32, u32)> {
    scope.before.count("node_count").zip(scope.after.count("node_count"))
}

fn is_node_count(leaf: &Leaf) -> bool {
    leaf.path.last_key() == "node_count"
}

/// Without a known new value, a resize has to be taken for a shrink.
fn adds_nodes(scope: &Scope, leaf: &Leaf) -> bool {
    if is_node_count(leaf) {
        return node_counts(scope).is_some_and(|(old, new)| new > old);
    }
    leaf.before.is_empty() || leaf.remark.is_some()
}

fn resize_title(scope: &Scope, leaves: &[&Leaf]) -> Option<String> {
    if !leaves.iter().any(|leaf| is_node_count(leaf)) {
        return None;
    }
    let (old, new) = node_counts(scope)?;
    let (name, verb) = (scope.name(), if new > old { "grows" } else { "shrinks" });
    Some(match scope.pool.zones() {
        Some(zones) if Pool(scope.after).zones() == Some(zones) => {
            let (old, new) = (old.saturating_mul(zones), new.saturating_mul(zones));
            format!("{name} {verb} from {old} to {}", count(new, "node"))
        }
        _ => format!("{name} {verb} from {old} to {} in each zone", count(new, "node")),
    })
}

fn warn_of_autoscaler(scope: &Scope, leaves: &[&Leaf], finding: &mut Finding) {
    let Some(leaf) = leaves.iter().find(|leaf| is_node_count(leaf)) else { return };
    if Pool(scope.after).autoscales() == Some(true) {
        finding.perpetual = leaves.len() == 1;
        finding.say("The pool autoscales, so `node_count` and the autoscaler will keep undoing each other.");
        let paths = std::slice::from_ref(&leaf.path);
        finding.advise(ignore_changes(scope.resource, "Leave the size to the autoscaler", paths));
    }
}

fn describe_shrink(scope: &Scope, leaves: &[&Leaf], finding: &mut Finding) {
    warn_of_autoscaler(scope, leaves, finding);
    if node_counts(scope).is_none() {
        finding.doubt("The plan does not show both sizes, so the pool may grow instead.");
    }
}

/// The size with which a maximum is compared: that of a zone, or of the whole pool.
fn size_under(scope: &Scope, maximum: &Leaf) -> Option<u32> {
    match maximum.path.last_key() {
        "max_node_count" => scope.pool.per_zone(),
        _ => scope.pool.size().map(|size| size.min),
    }
}

fn number(value: &Value) -> Option<u32> {
    value.as_str_or_digits()?.parse().ok()
}

fn sets_maximum_below_size(scope: &Scope, leaf: &Leaf) -> bool {
    let key = leaf.path.last_key();
    if !matches!(key, "max_node_count" | "total_max_node_count") || leaf.forces || leaf.after.is_empty() {
        return false;
    }
    // Of the two maximums, the one that is not in use is stored as 0.
    let other = if key == "max_node_count" { "total_max_node_count" } else { "max_node_count" };
    let other = scope.after.get(&format!("autoscaling.{other}"));
    if leaf.after.is_zero() && (key != "max_node_count" || other.is_some_and(|other| !other.is_zero())) {
        return false;
    }
    let (old, new) = (number(&leaf.before).filter(|&old| old > 0), number(&leaf.after));
    match (new, size_under(scope, leaf)) {
        (Some(new), Some(size)) => new < size && old.is_none_or(|old| new < old),
        (Some(new), None) => old.is_none_or(|old| new < old),
        (None, size) => size != Some(0),
    }
}

fn maximum_title(scope: &Scope, leaves: &[&Leaf]) -> Option<String> {
    let (name, leaf) = (scope.name(), leaves[0]);
    let Some((size, maximum)) = size_under(scope, leaf).zip(number(&leaf.after)) else {
        return Some(format!("The new maximum of {name} may be below its size"));
    };
    let unit = if leaf.path.last_key() == "max_node_count" { " a zone" } else { "" };
    Some(format!("{name} has {}{unit}, above its new maximum of {maximum}", count(size, "node")))
}

fn doubt_maximum(scope: &Scope, leaves: &[&Leaf], finding: &mut Finding) {
    if size_under(scope, leaves[0]).is_none() || number(&leaves[0].after).is_none() {
        finding.doubt("The plan does not show both today's size and the new maximum.");
    }
}

fn lost_zones<'a>(leaves: &[&'a Leaf]) -> Vec<&'a str> {
    leaves.iter().filter_map(|leaf| leaf.before.as_str()).collect()
}

fn lost_zones_title(scope: &Scope, leaves: &[&Leaf]) -> Option<String> {
    let zones = lost_zones(leaves);
    if zones.is_empty() {
        return None;
    }
    let nodes = match scope.pool.per_zone() {
        Some(per_zone) if !scope.pool.may_be_uneven() => {
            count(per_zone.saturating_mul(leaves.len() as u32), "node")
        }
        _ => "every node".into(),
    };
    Some(format!("{} loses {}, with {nodes} there", scope.name(), list(zones.into_iter().map(code))))
}

fn doubt_lost_zones(_: &Scope, leaves: &[&Leaf], finding: &mut Finding) {
    if lost_zones(leaves).is_empty() {
        finding.doubt("The plan does not show the new zones, so none may be lost.");
    }
}

fn finds_no_default_pool(scope: &Scope, leaf: &Leaf) -> bool {
    !leaf.after.is_zero() && scope.lists_pools() && default_pool(scope.resource).is_none()
}

fn default_pool_title(scope: &Scope, _: &[&Leaf]) -> Option<String> {
    let size = default_pool(scope.resource).and_then(|pool| Pool(pool).likely_size());
    let size = size.map_or(String::new(), |size| format!(" ({})", prose::nodes(size)));
    Some(format!("`remove_default_node_pool` deletes `default-pool`{size} of {}", scope.name()))
}

fn doubt_default_pool(scope: &Scope, _: &[&Leaf], finding: &mut Finding) {
    if default_pool(scope.resource).is_none() {
        finding.doubt("The plan does not show whether the cluster still has that pool.");
    }
}
