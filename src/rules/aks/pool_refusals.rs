//! Edits of a pool that the plan accepts, and that the provider refuses during the apply.

use super::pool_settings::{CYCLED, is_cycled, leave_count_alone};
use super::sources::*;
use crate::diff::Leaf;
use crate::engine::{Rule, advice};
use crate::plan::{Value, hcl_string};
use crate::report::Evidence::Observed;
use crate::report::Finding;
use crate::rules::any::service::{is_hidden, is_lower_version};
use crate::rules::managed::Effect::RefusedByProvider;
use crate::rules::managed::{CLUSTER_FIRST, Row, Scope, Table};

pub static REFUSALS: Table = Table { title: "Pool attributes", rows: &[ROWS] };

const TEMPORARY_NAME: &str = "temporary_name_for_rotation";

/// Provider 3 has the second name.
const SWITCHES: &[&str] = &["auto_scaling_enabled", "enable_auto_scaling"];

static ROWS: &[Row] = &[
    Row::new(
        RefusedByProvider,
        CYCLED,
        Rule {
            id: "aks-no-temporary-name",
            summary: "The apply fails, because a pool has no `temporary_name_for_rotation`",
            explanation: "The provider needs a temporary pool for this change, and the plan does not warn.",
            evidence: Observed,
            sources: &[POOL_SOURCE, CLUSTER_SOURCE],
            remedy: advice(
                "Name a temporary pool",
                "No other pool may have that name. The apply then deletes this pool and creates it again.",
            ),
        },
    )
    .fails()
    .only_if(|scope, leaf| is_cycled(leaf) && scope.planned(TEMPORARY_NAME).is_some_and(Value::is_empty))
    .refine(name_temporary_pool),
    Row::new(
        RefusedByProvider,
        &["orchestrator_version"],
        Rule {
            id: "aks-pool-version-refused",
            summary: "The apply fails, because a pool's version is above the control plane's",
            explanation: "The provider accepts only a version that the control plane offers.",
            evidence: Observed,
            sources: &[POOL_SOURCE],
            remedy: CLUSTER_FIRST,
        },
    )
    .fails()
    .only_if(is_ahead),
    Row::new(
        RefusedByProvider,
        &["node_count"],
        Rule {
            id: "aks-autoscaled-count",
            summary: "The apply fails, because the count of an autoscaled default pool changes",
            explanation: "That includes a count which the autoscaler has moved away from the configured one.",
            evidence: Observed,
            sources: &[DEFAULT_POOL_SOURCE],
            remedy: advice("Unset `node_count`", "The autoscaler then owns it."),
        },
    )
    .fails()
    .only_if(|scope, _| scope.block.is_some() && autoscales(scope) == Some(true))
    .refine(leave_count_alone),
    Row::new(
        RefusedByProvider,
        &["auto_scaling_enabled", "enable_auto_scaling", "min_count", "max_count"],
        Rule {
            id: "aks-autoscaling-limits",
            summary: "The apply fails, because a pool's limits do not fit its autoscaling",
            explanation: "With autoscaling, `max_count` is needed and cannot be below `min_count`. Without \
                          it, both must be unset.",
            evidence: Observed,
            sources: &[POOL_SOURCE, DEFAULT_POOL_SOURCE],
            remedy: advice("Change them together", "Edit the switch and both limits in one apply."),
        },
    )
    .fails()
    .only_if(|scope, _| has_wrong_limits(scope)),
];

/// Whether the pool autoscales after the apply. `None` if the plan does not show that.
pub fn autoscales(scope: &Scope) -> Option<bool> {
    SWITCHES
        .iter()
        .find(|switch| scope.after.get(switch).is_some())
        .and_then(|switch| scope.after.flag(switch))
}

fn has_wrong_limits(scope: &Scope) -> bool {
    // Today's maximum is set exactly if the pool autoscales today, so each tells the other if it is hidden.
    let is_switched = SWITCHES.iter().any(|switch| scope.changes(switch));
    let maximum = scope.after.get("max_count");
    if is_switched && maximum.is_none_or(is_hidden) && !scope.changes("max_count") {
        return autoscales(scope).is_some();
    }
    if maximum.is_none() {
        return false;
    }
    let is_set = |limit| scope.planned(limit).map(|value| !value.is_zero());
    let (least, most) = (scope.after.count("min_count"), scope.after.count("max_count"));
    let mut will_autoscale = autoscales(scope);
    if will_autoscale.is_none() && !is_switched {
        will_autoscale = scope.old("max_count").map(|maximum| !maximum.is_zero());
    }
    match will_autoscale {
        Some(true) => is_set("max_count") == Some(false) || least.zip(most).is_some_and(|(a, b)| a > b),
        Some(false) => is_set("max_count") == Some(true) || is_set("min_count") == Some(true),
        None => false,
    }
}

/// An upgrade channel may have moved the control plane past the version in the configuration.
fn is_ahead(scope: &Scope, leaf: &Leaf) -> bool {
    let Some(cluster) = scope.cluster.map(|cluster| &cluster.resource.after) else { return false };
    let is_above = |version: &Value| is_lower_version(&leaf.after, version);
    let running = cluster.get("current_kubernetes_version").filter(|version| version.as_str().is_some());
    cluster.get("kubernetes_version").is_some_and(is_above) && running.is_none_or(is_above)
}

/// A Windows pool's name has at most six characters, and a Linux pool's twelve.
fn name_temporary_pool(scope: &Scope, _: &[&Leaf], finding: &mut Finding) {
    let longest = if scope.before.text("os_type") == Some("Windows") { 6 } else { 12 };
    let Some(name) = scope.before.text("name").filter(|name| name.len() < longest) else { return };
    // The instances of one block would all get the same name.
    if scope.block.is_some() || scope.resource.address.key().is_empty() {
        let line = format!("{TEMPORARY_NAME} = {}", hcl_string(&format!("t{name}")));
        finding.paste("hcl", super::in_pool(scope, &line));
    }
}
