//! Tests of a pool's settings.

use crate::checks::gke::modules::name_the_cluster_labels;
use crate::checks::gke::pool::Pool;
use crate::diff::Leaf;
use crate::judge::{Answer, Functions, Scope, functions};
use crate::plan::Value;

pub static FUNCTIONS: Functions = functions![
    Line(changes_surge_of_blue_green),
    Line(switches_metadata_server),
    Whole(has_gpus),
    Whole(is_arm),
    Whole(may_have_nodes),
    Whole(may_lose_its_last_label),
    Whole(switches_autoscaling),
    Details(name_the_cluster_labels),
];

fn has_gpus(scope: &Scope) -> Answer {
    (scope.pool().has_gpus() == Some(true)).into()
}

fn is_arm(scope: &Scope) -> Answer {
    (scope.pool().is_arm() == Some(true)).into()
}

fn may_have_nodes(scope: &Scope) -> Answer {
    (!scope.pool().has_no_nodes()).into()
}

fn switches_autoscaling(scope: &Scope) -> Answer {
    (Pool(scope.before).autoscales() != Pool(scope.after).autoscales()).into()
}

/// Pods get their credentials from the metadata server, so a switch either way takes away those they have.
fn switches_metadata_server(scope: &Scope, leaf: &Leaf) -> bool {
    let is_gke = |mode: &Value| mode.as_str().is_some_and(|mode| mode.starts_with("GKE_METADATA"));
    let is_hidden = *leaf.after == Value::Unknown || leaf.after.is_masked();
    (is_hidden || is_gke(&leaf.before) != is_gke(&leaf.after)) && !scope.pool().has_no_nodes()
}

/// Text hides the labels that stay.
fn may_lose_its_last_label(scope: &Scope) -> Answer {
    let labels = scope.after.get("node_config.labels").unwrap_or(&Value::Null);
    let shows_none =
        matches!(labels, Value::Null | Value::Object(_)) && labels.children().all(Value::is_empty);
    (scope.resource.partial && shows_none).into()
}

/// A value that is dropped as the pool turns blue-green is no edit of it.
fn changes_surge_of_blue_green(scope: &Scope, leaf: &Leaf) -> bool {
    let is_set = leaf.after.as_str_or_digits().is_some();
    Pool(scope.after).is_blue_green()
        && is_set
        && (Pool(scope.before).is_blue_green() || !leaf.after.is_zero())
}
