//! What the terminal, the comment and the page all say, and in which order.

mod causes;
mod cohorts;
mod lines;
mod rollout;

use std::cmp::Reverse;
use std::collections::HashMap;

pub use causes::Causes;
pub use cohorts::{Cohort, Placed, cohorts, ranked_resources, shared};
pub use lines::{cause, diff_lines, ranked_changes};
pub use rollout::{applied, rollout, size};

use crate::report::prose::{code, list};
use crate::report::{Impact, PlanReport, Report, ResourceReport, Status, labels};

/// "Plan errored · Nodes recreated".
pub fn verdict(report: &Report) -> String {
    qualified(labels::caveat(report), report.verdict)
}

pub fn plan_verdict(plan: &PlanReport) -> String {
    qualified(labels::plan_caveat(plan), plan.verdict)
}

pub fn effect(resource: &ResourceReport) -> String {
    let effect = qualified(labels::resource_caveat(resource), resource.impact);
    if resource.accepted.is_some() && !resource.apply_fails { effect + " (accepted)" } else { effect }
}

fn qualified(caveat: Option<&str>, impact: Impact) -> String {
    let impact = labels::impact_beside(caveat, impact).map(labels::impact);
    caveat.into_iter().chain(impact).collect::<Vec<_>>().join(" · ")
}

/// Terraform's counts, over all plans.
pub fn counts(report: &Report) -> Option<String> {
    let summary = labels::summary(report.total());
    match report.plans.as_slice() {
        [] => None,
        [plan] => Some(format!("Plan {}: {summary}.", code(&plan.name))),
        plans => Some(format!("{} plans: {summary}.", plans.len())),
    }
}

pub fn ranked_plans(report: &Report) -> Vec<&PlanReport> {
    let mut plans: Vec<_> = report.plans.iter().collect();
    plans.sort_by_cached_key(|plan| Reverse(plan.gravity()));
    plans
}

/// Each warning once, with the plans that it is about. Those of errored and incomplete plans lead.
pub fn warnings(report: &Report) -> Vec<String> {
    let mut plans: Vec<_> = report.plans.iter().collect();
    plans.sort_by_key(|plan| plan.status == Status::Complete);
    let mut positions = HashMap::new();
    let mut found: Vec<(&str, Vec<&str>)> = Vec::new();
    for plan in plans {
        for warning in &plan.warnings {
            let position = *positions.entry(warning).or_insert(found.len());
            if position == found.len() {
                found.push((warning, Vec::new()));
            }
            found[position].1.push(&plan.name);
        }
    }
    let of_plans = found.into_iter().map(|(warning, names)| match report.plans.len() {
        1 => warning.to_owned(),
        _ => format!("{}: {warning}", list(names.into_iter().map(code))),
    });
    of_plans.chain(report.warnings.iter().cloned()).collect()
}

pub fn commas(parts: impl IntoIterator<Item = Option<String>>) -> String {
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}
