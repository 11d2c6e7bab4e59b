//! The order in which plans and resources are listed.

use std::cmp::Reverse;

use crate::groups::groups;
use crate::report::Severity;
use crate::results::{EntryResult, PlanResult, ResourceResult, Results, Standing};
use crate::sort;

/// A resource, and the plan that it is in.
#[derive(Clone, Copy)]
pub struct Located<'a> {
    pub plan: &'a PlanResult,
    pub resource: &'a ResourceResult,
}

/// A drifted resource or a changed output, and the plan that it is in.
pub struct PlanEntry<'a> {
    pub plan: &'a PlanResult,
    pub entry: &'a EntryResult,
}

/// Whether it is the very same resource.
impl PartialEq for Located<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.resource, other.resource)
    }
}

impl Located<'_> {
    pub fn standing(&self) -> Standing {
        Standing::of_resource(self.resource)
    }
}

/// Whether it belongs before the fold: it disrupts something, or brings about a change that does.
pub fn is_alarming(resource: &ResourceResult) -> bool {
    resource.severity >= Severity::Caution || resource.is_only_a_cause
}

/// Every resource of every plan, worst first. The alarming ones come before all others.
pub fn ranked_resources(results: &Results) -> Vec<Located<'_>> {
    let mut all = Vec::new();
    for plan in &results.plans {
        all.extend(plan.resources.iter().map(|resource| Located { plan, resource }));
    }
    sort::by_key(&mut all, |located| Reverse((is_alarming(located.resource), located.standing().rank())));
    all
}

/// The alarming ones among resources that are ranked, and the others.
pub fn split_alarming<'s, 'a>(ranked: &'s [Located<'a>]) -> (&'s [Located<'a>], &'s [Located<'a>]) {
    ranked.split_at(ranked.partition_point(|located| is_alarming(located.resource)))
}

/// One of the lists of every plan.
pub fn entries(results: &Results, list: fn(&PlanResult) -> &[EntryResult]) -> Vec<PlanEntry<'_>> {
    let mut entries = Vec::new();
    for plan in &results.plans {
        entries.extend(list(plan).iter().map(|entry| PlanEntry { plan, entry }));
    }
    entries
}

pub fn ranked_plans(results: &Results) -> Vec<&PlanResult> {
    let mut plans: Vec<_> = results.plans.iter().collect();
    sort::by_key(&mut plans, |plan| Reverse(Standing::of_plan(plan).rank()));
    plans
}

/// "not assessed (1), no disruption (2)".
pub fn tally(resources: &[Located]) -> String {
    let effect = |located: Located| located.standing().text().to_lowercase();
    let mut counts = Vec::new();
    for alike in groups(resources, effect) {
        counts.push(format!("{} ({})", effect(alike[0]), alike.len()));
    }
    counts.join(", ")
}
