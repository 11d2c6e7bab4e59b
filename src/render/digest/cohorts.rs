//! Resources and workspaces that have the same findings, and so are told once.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use super::{Causes, effect};
use crate::report::labels::{self, Badge, setting};
use crate::report::prose::{code, list, spans};
use crate::report::{Finding, Impact, PlanReport, Report, ResourceReport};
use crate::rules;

#[derive(Clone, Copy)]
pub struct Placed<'a> {
    pub plan: &'a PlanReport,
    pub resource: &'a ResourceReport,
}

impl Placed<'_> {
    pub fn tone(&self) -> labels::Tone {
        let fails = self.resource.apply_fails || self.has_failed();
        if fails { Badge::WillFail.tone() } else { labels::tone(self.resource.impact) }
    }

    fn has_failed(&self) -> bool {
        self.resource.applied.as_ref().is_some_and(|applied| applied.error.is_some())
    }
}

/// Resources that have the very same findings. The first stands for all of them.
pub struct Cohort<'a> {
    pub members: Vec<Placed<'a>>,
    /// The first member's findings, each under a title that holds for every member.
    pub findings: Vec<(&'a str, &'a Finding)>,
    is_only_a_cause: bool,
}

impl Cohort<'_> {
    pub fn effect(&self) -> String {
        if self.is_only_a_cause { Badge::Cause.text().into() } else { effect(self.members[0].resource) }
    }

    pub fn tone(&self) -> labels::Tone {
        if self.is_only_a_cause { Badge::Cause.tone() } else { self.members[0].tone() }
    }
}

/// Every resource of every plan, worst first.
pub fn ranked_resources(report: &Report) -> Vec<Placed<'_>> {
    let plans = report.plans.iter();
    let mut all: Vec<_> =
        plans.flat_map(|plan| plan.resources.iter().map(move |resource| Placed { plan, resource })).collect();
    all.sort_by_key(|placed| Reverse(gravity(placed)));
    all
}

fn gravity(placed: &Placed) -> impl Ord + use<> {
    (placed.resource.apply_fails || placed.has_failed(), placed.resource.impact)
}

/// The resources that have findings, worst first. Unless `together`, each is a cohort of one.
pub fn cohorts(report: &Report, together: bool) -> Vec<Cohort<'_>> {
    let mut group_of = HashMap::new();
    for (index, group) in report.groups.iter().enumerate() {
        group_of.extend(group.members.iter().map(|at| ((at.plan, at.resource, at.finding), index)));
    }
    let mut positions = HashMap::new();
    let causes = Causes::of(report);
    let mut found: Vec<(Vec<Placed>, Vec<usize>, bool)> = Vec::new();
    for (at_plan, plan) in report.plans.iter().enumerate() {
        for (at, resource) in plan.resources.iter().enumerate().filter(|(_, it)| !it.findings.is_empty()) {
            let placed = Placed { plan, resource };
            let groups: Vec<usize> =
                (0..resource.findings.len()).map(|finding| group_of[&(at_plan, at, finding)]).collect();
            let apart = (!together || placed.has_failed()).then_some((at_plan, at));
            let is_cause = causes.is_only_a_cause(at_plan, resource);
            let key = (groups.clone(), gist(resource), resource.impact, &resource.accepted, is_cause, apart);
            let position = *positions.entry(key).or_insert(found.len());
            if position == found.len() {
                found.push((Vec::new(), groups, is_cause));
            }
            found[position].0.push(placed);
        }
    }
    found.sort_by_key(|(members, ..)| Reverse((gravity(&members[0]), members.len())));
    let cohorts = found.into_iter().map(|(members, groups, is_only_a_cause)| {
        let findings = members[0].resource.findings.iter().zip(groups).map(|(finding, group)| {
            let title = if members.len() > 1 { &report.groups[group].title } else { &finding.title };
            (title.as_str(), finding)
        });
        Cohort { findings: findings.collect(), members, is_only_a_cause }
    });
    cohorts.collect()
}

/// What the findings say, without names and figures.
fn gist(resource: &ResourceReport) -> String {
    let spans = resource.findings.iter().flat_map(|finding| spans(&finding.explanation));
    spans
        .filter(|(is_code, _)| !is_code)
        .flat_map(|(_, text)| text.split(|c: char| c.is_ascii_digit()))
        .collect()
}

/// A finding that several workspaces have.
pub struct Shared {
    pub tone: labels::Tone,
    /// "Pool destroyed in 14 workspaces".
    pub spread: String,
    pub title: String,
}

/// Worst first. Groups that differ only in their values would read alike, so they count as one.
pub fn shared(report: &Report) -> Vec<Shared> {
    let mut workspaces: BTreeMap<_, HashSet<usize>> = BTreeMap::new();
    for group in report.groups.iter().filter(|group| group.apply_fails || group.impact > Impact::None) {
        let Some(at) = group.members.first() else { continue };
        let paths = &at.resource_in(report).findings[at.finding].paths;
        let mut names: Vec<&str> = paths.iter().map(|path| first_key(setting(path))).collect();
        names.dedup();
        let key = (group.apply_fails, group.impact, group.rule.as_str(), names);
        workspaces.entry(key).or_default().extend(group.members.iter().map(|member| member.plan));
    }
    let mut found: Vec<_> = workspaces.into_iter().filter(|(_, plans)| plans.len() > 1).collect();
    found.sort_by_key(|((apply_fails, impact, ..), plans)| Reverse((*apply_fails, *impact, plans.len())));
    let rules = if found.is_empty() { Vec::new() } else { rules::registry() };
    let shared = found.into_iter().map(|((apply_fails, impact, id, names), plans)| {
        let badge = if apply_fails { Badge::WillFail } else { Badge::Impact(impact) };
        let summary = rules.iter().find(|rule| rule.id == id).map_or(id, |rule| rule.summary);
        let is_told = names.iter().all(|name| summary.contains(&code(name)));
        Shared {
            tone: badge.tone(),
            spread: format!("{} in {} workspaces", badge.text(), plans.len()),
            title: if is_told {
                summary.into()
            } else {
                format!("{summary} ({})", list(names.into_iter().map(code)))
            },
        }
    });
    shared.collect()
}

fn first_key(path: &str) -> &str {
    path.split(['[', '.']).next().filter(|key| !key.is_empty()).unwrap_or(path)
}
