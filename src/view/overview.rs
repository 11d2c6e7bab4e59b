//! The top of the page: the verdict, the workspaces and the findings.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use crate::digest;
use crate::report::facts::Headline;
use crate::report::prose::{code, count, list};
use crate::report::standing::{Badge, Standing};
use crate::report::{Evidence, Group, PlanReport, Report, Severity, Summary, Unread};

/// The tree holds them all; the overview lists the worst.
const MOST_LINES: usize = 100;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Overview {
    pub standing: Standing,
    pub headline: Headline,
    pub summary: Summary,
    pub warnings: Vec<String>,
    pub errors: Vec<Unread>,
    /// Worst first.
    pub plans: Vec<PlanLine>,
    pub plan_count: usize,
    /// Worst first. What only causes another finding is left to that one.
    pub findings: Vec<FindingLine>,
    pub finding_count: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlanLine {
    pub index: usize,
    pub name: String,
    pub standing: Standing,
    pub summary: Summary,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FindingLine {
    /// An index into the report's groups.
    pub group: usize,
    pub title: String,
    /// Where it is, when it is in several places.
    pub spread: String,
    pub badge: Badge,
    pub likely: bool,
    pub accepted: bool,
    /// Left out where the finding is good news.
    pub remedy: Option<String>,
}

impl Overview {
    pub(super) fn of(report: &Report) -> Self {
        let mut ranked: Vec<_> = report.plans.iter().enumerate().collect();
        ranked.sort_by_cached_key(|(_, plan)| Reverse(Standing::of_plan(plan).rank()));
        let line = |(index, plan): (usize, &PlanReport)| PlanLine {
            index,
            name: plan.name.clone(),
            standing: Standing::of_plan(plan),
            summary: plan.summary,
        };
        let groups = || report.groups.iter().enumerate().filter(|(_, group)| !group.is_only_a_cause(report));
        Self {
            standing: Standing::of_report(report),
            headline: report.headline_parts.0.clone(),
            summary: report.total(),
            warnings: warnings(report),
            errors: report.errors.clone(),
            plans: ranked.into_iter().take(MOST_LINES).map(line).collect(),
            plan_count: report.plans.len(),
            findings: groups()
                .take(MOST_LINES)
                .filter_map(|(index, group)| finding_line(report, index, group))
                .collect(),
            finding_count: groups().count(),
        }
    }
}

fn warnings(report: &Report) -> Vec<String> {
    let checks: usize = report.plans.iter().map(|plan| plan.failed_checks.len()).sum();
    let checks = (checks > 0).then(|| format!("{} failed.", count(checks, "check")));
    checks.into_iter().chain(digest::warnings(report)).take(MOST_LINES).collect()
}

fn finding_line(report: &Report, index: usize, group: &Group) -> Option<FindingLine> {
    let resources = || group.members.iter().map(|member| member.resource_in(report));
    let first = group.members.first()?;
    let finding = &resources().next()?.findings[first.finding];
    let names =
        || list(resources().map(|resource| code(resource.name.as_ref().unwrap_or(&resource.address))));
    let spread = match (group.members.len(), group.workspaces) {
        (1, _) if report.plans.len() == 1 => String::new(),
        (1, _) => format!("In {}.", code(&report.plans[first.plan].name)),
        (members, 2..) => {
            format!("{} in {}.", count(members, "resource"), count(group.workspaces, "workspace"))
        }
        (..=4, _) if resources().all(|resource| resource.name.is_some()) => format!("On {}.", names()),
        (members, _) => {
            format!("{members} × {}.", code(&resources().next()?.resource_type))
        }
    };
    let badge = Badge::of_finding(finding);
    let remedy = if badge.severity == Severity::Calm { None } else { finding.remedies.first() };
    Some(FindingLine {
        group: index,
        title: group.title.clone(),
        spread,
        badge,
        likely: finding.evidence == Evidence::Likely,
        accepted: resources().all(|resource| resource.accepted.is_some()),
        remedy: remedy.map(|remedy| remedy.title.clone()),
    })
}
