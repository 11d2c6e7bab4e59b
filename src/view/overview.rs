//! The top of the page: the verdict, the workspaces and the findings.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use crate::plan::Address;
use crate::render::digest;
use crate::report::labels::{self, Badge, Tone};
use crate::report::prose::{code, count, list};
use crate::report::{Evidence, Group, Impact, PlanReport, Report, Summary, Unread};

/// The tree holds them all; the overview lists the worst.
const MOST_LINES: usize = 100;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Overview {
    pub verdict: Impact,
    pub caveat: Option<String>,
    pub headline: String,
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
    pub verdict: Impact,
    pub caveat: Option<String>,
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
        ranked.sort_by_cached_key(|(_, plan)| Reverse(plan.gravity()));
        let line = |(index, plan): (usize, &PlanReport)| PlanLine {
            index,
            name: plan.name.clone(),
            verdict: plan.verdict,
            caveat: labels::plan_caveat(plan).map(Into::into),
            summary: plan.summary,
        };
        let causes = digest::Causes::of(report);
        let groups = || report.groups.iter().enumerate().filter(|(_, group)| !causes.are_only_causes(group));
        Self {
            verdict: report.verdict,
            caveat: labels::caveat(report).map(Into::into),
            headline: report.headline.clone(),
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
            format!("{members} × {}.", code(Address::lenient(&resources().next()?.address).kind()))
        }
    };
    let badge = labels::finding(finding);
    Some(FindingLine {
        group: index,
        title: group.title.clone(),
        spread,
        badge,
        likely: finding.evidence == Evidence::Likely,
        accepted: resources().all(|resource| resource.accepted.is_some()),
        remedy: finding
            .remedies
            .first()
            .filter(|_| badge.tone() > Tone::Calm)
            .map(|remedy| remedy.title.clone()),
    })
}
