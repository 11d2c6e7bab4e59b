//! Resources that have the same findings, and so are told once.

use std::cmp::Reverse;
use std::collections::HashMap;

use indexmap::IndexMap;

use super::{Fix, fixes};
use crate::report::facts::Reason;
use crate::report::standing::Standing;
use crate::report::{Evidence, Finding, Member, Order, PlanReport, Report, ResourceReport, Strategy};

/// A resource, and the plan that it is in.
#[derive(Clone, Copy)]
pub struct Located<'a> {
    pub plan: &'a PlanReport,
    pub resource: &'a ResourceReport,
}

impl Located<'_> {
    pub fn standing(&self) -> Standing {
        Standing::of_resource(self.resource)
    }
}

/// Resources that have the very same findings. The first stands for all of them, except in the fixes.
pub struct Cohort<'a> {
    pub members: Vec<Located<'a>>,
    pub findings: Vec<CohortFinding<'a>>,
}

pub struct CohortFinding<'a> {
    /// A title that holds for every member.
    pub title: &'a str,
    /// The first member's finding.
    pub finding: &'a Finding,
    pub fixes: Vec<Fix<'a>>,
}

/// What two resources must share for one explanation to hold for both.
#[derive(PartialEq, Eq, Hash)]
struct SameStory<'a> {
    groups: Vec<usize>,
    evidence: Vec<Evidence>,
    strategies: Vec<Option<Strategy>>,
    order: Option<Order>,
    reason: Option<Reason>,
    standing: Standing,
    accepted: Option<&'a str>,
    /// Set for a resource that is told by itself.
    position: Option<(usize, usize)>,
}

/// Every resource of every plan, worst first.
pub fn ranked_resources(report: &Report) -> Vec<Located<'_>> {
    let mut all = Vec::new();
    for plan in &report.plans {
        all.extend(plan.resources.iter().map(|resource| Located { plan, resource }));
    }
    all.sort_by_cached_key(|located| Reverse(located.standing().rank()));
    all
}

/// The resources that have findings, worst first. Unless `together`, each is a cohort of one.
pub fn cohorts(report: &Report, together: bool) -> Vec<Cohort<'_>> {
    let mut group_of: HashMap<Member, usize> = HashMap::new();
    for (index, group) in report.groups.iter().enumerate() {
        group_of.extend(group.members.iter().map(|&member| (member, index)));
    }
    let mut by_story: IndexMap<SameStory, Vec<Located>> = IndexMap::new();
    for (plan_index, plan) in report.plans.iter().enumerate() {
        for (index, resource) in plan.resources.iter().enumerate() {
            if resource.findings.is_empty() {
                continue;
            }
            let member = |finding| Member { plan: plan_index, resource: index, finding };
            let has_failed = resource.applied.as_ref().is_some_and(|applied| applied.error.is_some());
            let rolls = resource.facts.schedule.iter().flat_map(|schedule| schedule.rolls());
            let story = SameStory {
                groups: (0..resource.findings.len()).map(|finding| group_of[&member(finding)]).collect(),
                evidence: resource.findings.iter().map(|finding| finding.evidence).collect(),
                strategies: rolls.map(|call| call.roll.strategy()).collect(),
                order: resource.order,
                reason: resource.facts.reason,
                standing: Standing::of_resource(resource),
                accepted: resource.accepted.as_deref(),
                position: (!together || has_failed).then_some((plan_index, index)),
            };
            by_story.entry(story).or_default().push(Located { plan, resource });
        }
    }
    let mut cohorts: Vec<Cohort> = by_story.into_values().map(Cohort::of).collect();
    cohorts.sort_by_cached_key(|cohort| Reverse((cohort.members[0].standing().rank(), cohort.members.len())));
    cohorts
}

impl<'a> Cohort<'a> {
    fn of(members: Vec<Located<'a>>) -> Self {
        let mut findings = Vec::new();
        for (index, finding) in members[0].resource.findings.iter().enumerate() {
            findings.push(CohortFinding {
                title: if members.len() > 1 { finding.facts.summary } else { &finding.title },
                finding,
                fixes: fixes(members.iter().map(|&member| (member, &member.resource.findings[index]))),
            });
        }
        Self { members, findings }
    }
}
