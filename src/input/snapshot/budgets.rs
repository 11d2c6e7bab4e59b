//! Reads the disruption budgets, and notes on each template which of them select it.

use super::item::{Object, Objects};
use super::peers::Index;
use super::wire::BudgetSpec;
use crate::groups::Distinct;
use crate::snapshot::{Budget, Snapshot};

pub fn add(objects: &Objects, index: &Index, snapshot: &mut Snapshot) {
    let mut pods_of = vec![0_u32; snapshot.templates.len()];
    for pod in &snapshot.pods {
        pods_of[pod.template] += 1;
    }
    let mut seen = Distinct::default();
    for Object { spec, metadata, status } in &objects.budgets {
        // A budget without a selector selects no pod.
        let Some(selector) = &spec.selector else { continue };
        if !seen.insert((&metadata.namespace, &metadata.name)) {
            continue;
        }
        let mut selected_pods = 0;
        for template in index.select(&metadata.namespace, selector) {
            snapshot.templates[template].budgets.push(snapshot.budgets.len());
            selected_pods += pods_of[template];
        }
        let has_failed = status.conditions.iter().any(|condition| condition.reason == "SyncFailed");
        snapshot.budgets.push(Budget {
            namespace: metadata.namespace.to_string(),
            name: metadata.name.to_string(),
            desired_healthy: match status.expected_pods {
                Some(1..) => status.desired_healthy,
                _ => desired_healthy(spec, selected_pods),
            },
            is_uncountable: has_failed || (status.expected_pods == Some(0) && !counts_pods_itself(spec)),
            lets_unready_go: spec.unhealthy_pod_eviction_policy == "AlwaysAllow",
        });
    }
}

/// Only a whole number in `minAvailable` needs no controller to say how many pods there should be.
fn counts_pods_itself(spec: &BudgetSpec) -> bool {
    spec.min_available.as_ref().is_some_and(|amount| !amount.0.ends_with('%'))
}

/// For a budget whose status has not been written yet.
fn desired_healthy(spec: &BudgetSpec, expected: u32) -> u32 {
    let pods = |amount: &str| match amount.strip_suffix('%') {
        Some(percent) => Some(percent.parse::<u32>().ok()?.saturating_mul(expected).div_ceil(100)),
        None => amount.parse().ok(),
    };
    match (&spec.min_available, &spec.max_unavailable) {
        (Some(least), _) => pods(&least.0).unwrap_or(expected),
        (None, Some(most)) => expected.saturating_sub(pods(&most.0).unwrap_or(0)),
        (None, None) => expected,
    }
}
