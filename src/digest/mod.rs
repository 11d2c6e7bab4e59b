//! What the terminal, the comment and the page all say, and in which order.

mod cohorts;
mod effect;
mod fixes;
mod lines;
pub mod review;
mod rollout;
mod time;
mod values;
mod widespread;

use std::cmp::Reverse;

pub use cohorts::{Cohort, CohortFinding, Located, cohorts, ranked_resources};
pub use effect::{Effect, real_effect, short_name};
pub use fixes::{Fix, fixes};
use indexmap::IndexMap;
pub use lines::{cause, diff_lines, note, ranked_changes};
pub use rollout::{applied, rollout, settings, size, strategy};
pub use time::rounded_duration;
pub use values::{Quotes, readable, shown_changes};
pub use widespread::widespread;

use crate::report::prose::{code, list};
use crate::report::standing::Standing;
use crate::report::{PlanReport, Report, ResourceReport, Status, labels};

/// "Plan errored · Nodes recreated".
pub fn verdict(report: &Report) -> String {
    Standing::of_report(report).text()
}

pub fn plan_verdict(plan: &PlanReport) -> String {
    Standing::of_plan(plan).text()
}

pub fn effect(resource: &ResourceReport) -> String {
    let effect = Standing::of_resource(resource).text();
    if resource.accepted.is_some() && !resource.apply_fails { effect + " (accepted)" } else { effect }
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
    plans.sort_by_cached_key(|plan| Reverse(Standing::of_plan(plan).rank()));
    plans
}

/// Each warning once, with the plans that it is about. Those of errored and incomplete plans come first.
pub fn warnings(report: &Report) -> Vec<String> {
    let mut plans: Vec<_> = report.plans.iter().collect();
    plans.sort_by_key(|plan| plan.status == Status::Complete);
    let mut plans_by_warning: IndexMap<&str, Vec<&str>> = IndexMap::new();
    for plan in plans {
        for warning in &plan.warnings {
            plans_by_warning.entry(warning).or_default().push(&plan.name);
        }
    }
    let mut warnings = Vec::new();
    for (warning, names) in plans_by_warning {
        if report.plans.len() == 1 {
            warnings.push(warning.to_owned());
        } else {
            warnings.push(format!("{}: {warning}", list(names.into_iter().map(code))));
        }
    }
    warnings.extend(report.warnings.iter().cloned());
    warnings
}

pub fn commas(parts: impl IntoIterator<Item = Option<String>>) -> String {
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}
