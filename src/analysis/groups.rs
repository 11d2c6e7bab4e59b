//! Gathers identical findings across resources and plans.

use std::cmp::Reverse;

use itertools::Itertools;

use super::SameChange;
use crate::groups::Groups;
use crate::report::{Impact, Member, Severity};
use crate::results::PlanResult;
use crate::sort;

#[derive(PartialEq, Eq, Hash)]
struct SameFinding<'a> {
    rule: &'a str,
    impact: Impact,
    severity: Severity,
    apply_fails: bool,
    change: SameChange<'a>,
}

/// The worst come first, and of those the ones in most workspaces.
pub fn gather(plans: &[PlanResult]) -> Vec<Vec<Member>> {
    let mut groups = Groups::default();
    for (plan_index, plan) in plans.iter().enumerate() {
        for (resource_index, resource) in plan.resources.iter().enumerate() {
            for (finding_index, finding) in resource.findings.iter().enumerate() {
                let key = SameFinding {
                    rule: &finding.rule.id,
                    impact: finding.impact,
                    severity: finding.severity(),
                    apply_fails: finding.apply_fails,
                    change: SameChange::of_finding(resource, finding),
                };
                groups
                    .add(key, Member { plan: plan_index, resource: resource_index, finding: finding_index });
            }
        }
    }
    let mut ranked = Vec::new();
    for (key, members) in groups {
        let workspaces = members.iter().map(|member| member.plan).dedup().count();
        ranked.push((Reverse((key.severity, key.apply_fails, key.impact, workspaces)), members));
    }
    sort::by_key(&mut ranked, |(rank, _)| *rank);
    ranked.into_iter().map(|(_, members)| members).collect()
}
