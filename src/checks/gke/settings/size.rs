//! Tests and figures for the settings that add or remove nodes.

use crate::catalog::Fact;
use crate::checks::gke::facts;
use crate::checks::gke::pool::Pool;
use crate::checks::gke::scope::default_pool;
use crate::diff::Leaf;
use crate::judge::remedies::ignore_changes;
use crate::judge::{Answer, Finding, Functions, Scope, functions};
use crate::plan::Value;
use crate::prose::{self, count};

pub static FUNCTIONS: Functions = functions![
    Line(adds_nodes),
    Line(finds_no_default_pool),
    Line(hides_size_or_maximum),
    Line(sets_maximum_below_size),
    Whole(falls_below_minimum),
    Whole(hides_a_size),
    Whole(shows_default_pool),
    Placeholder(default_pool_size),
    Placeholder(nodes_in_lost_zones),
    Placeholder(resize),
    Placeholder(size_and_maximum),
    Details(warn_of_autoscaler),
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

fn falls_below_minimum(scope: &Scope) -> Answer {
    let is_below = |size: Option<u32>, minimum: &str| size.is_some() && size < scope.after.count(minimum);
    let pool = Pool(scope.after);
    (is_below(pool.per_zone(), "autoscaling.min_node_count")
        || is_below(pool.size().map(|size| size.max), "autoscaling.total_min_node_count"))
    .into()
}

fn hides_a_size(scope: &Scope) -> Answer {
    node_counts(scope).is_none().into()
}

/// "from 6 to 9 nodes".
fn resize(scope: &Scope, leaves: &[&Leaf]) -> Option<String> {
    if !leaves.iter().any(|leaf| is_node_count(leaf)) {
        return None;
    }
    let (old, new) = node_counts(scope)?;
    Some(match scope.pool().zones() {
        Some(zones) if Pool(scope.after).zones() == Some(zones) => {
            let (old, new) = (old.saturating_mul(zones), new.saturating_mul(zones));
            facts::Resized { old: &old.to_string(), nodes: &count(new, "node") }.phrase()
        }
        _ => facts::ResizedInEachZone { old: &old.to_string(), nodes: &count(new, "node") }.phrase(),
    })
}

fn warn_of_autoscaler(scope: &Scope, leaves: &[&Leaf], finding: &mut Finding) {
    let Some(leaf) = leaves.iter().find(|leaf| is_node_count(leaf)) else { return };
    if Pool(scope.after).autoscales() == Some(true) {
        finding.perpetual = leaves.len() == 1;
        finding.add(facts::FightsAutoscaler);
        let paths = std::slice::from_ref(&leaf.path);
        finding.advise(ignore_changes(scope.resource, facts::AutoscalerOwnsSize, paths));
    }
}

/// The size with which a maximum is compared: that of a zone, or of the whole pool.
fn size_under(scope: &Scope, maximum: &Leaf) -> Option<u32> {
    match maximum.path.last_key() {
        "max_node_count" => scope.pool().per_zone(),
        _ => scope.pool().size().map(|size| size.min),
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

/// "9 nodes, above its new maximum of 6".
fn size_and_maximum(scope: &Scope, leaves: &[&Leaf]) -> Option<String> {
    let (size, maximum) = (size_under(scope, leaves[0])?, number(&leaves[0].after)?);
    let (nodes, maximum) = (&count(size, "node"), &maximum.to_string());
    Some(match leaves[0].path.last_key() {
        "max_node_count" => facts::AboveZoneMaximum { nodes, maximum }.phrase(),
        _ => facts::AboveMaximum { nodes, maximum }.phrase(),
    })
}

fn hides_size_or_maximum(scope: &Scope, leaf: &Leaf) -> bool {
    size_under(scope, leaf).is_none() || number(&leaf.after).is_none()
}

fn nodes_in_lost_zones(scope: &Scope, leaves: &[&Leaf]) -> Option<String> {
    if scope.pool().may_be_uneven() {
        return None;
    }
    Some(count(scope.pool().per_zone()?.saturating_mul(leaves.len() as u32), "node"))
}

fn finds_no_default_pool(scope: &Scope, leaf: &Leaf) -> bool {
    !leaf.after.is_zero() && scope.lists_pools() && default_pool(scope.resource).is_none()
}

fn shows_default_pool(scope: &Scope) -> Answer {
    default_pool(scope.resource).is_some().into()
}

fn default_pool_size(scope: &Scope, _: &[&Leaf]) -> Option<String> {
    Pool(default_pool(scope.resource)?).likely_size().map(prose::nodes)
}
