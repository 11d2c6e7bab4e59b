//! Writes one assessed resource as the report's entry.

use std::cmp::Reverse;

use itertools::Itertools;

use super::changes;
use crate::diff::reader::{Comparison, NotedLeaf};
use crate::diff::{self, telling};
use crate::groups::distinct;
use crate::judge::{Assessed, AssessedPlan, team};
use crate::plan::{Action, Resource, VersionRange};
use crate::report::facts::{LineNote, Private, ResourceFacts};
use crate::report::{
    Annotation, Cause, Change, Cluster, Finding, Harm, Impact, ResourceReport, Rollout, Severity,
};
use crate::sort;

/// Longer chains of causes are cut, so that a report stays in proportion to its plan.
const LONGEST_CHAIN: usize = 16;

pub fn report(plan: &AssessedPlan, assessed: &Assessed, is_a_cause: bool) -> ResourceReport {
    let Assessed { change, assessment, .. } = assessed;
    let (resource, kind) = (change.resource, change.kind);
    let mut comparison = Comparison::of_resource(resource, kind.hints(change.rules));
    let of_team = team::findings(change);
    let changes = annotated_changes(assessed, &of_team, &mut comparison);
    let paths: Vec<&str> = changes.iter().map(|change| change.path.as_str()).collect();
    let findings = findings([assessment.findings.as_slice(), &of_team].concat(), &paths);
    let causes = causes(plan, change.index);

    let own_impact = assessed.impact();
    let is_told = assessment.findings.iter().any(|finding| finding.impact >= own_impact);
    let impact = of_team.iter().map(|finding| finding.impact).fold(own_impact, Ord::max);
    let apply_fails = findings.iter().any(|finding| finding.apply_fails);
    let has_failed = resource.applied.as_ref().is_some_and(|applied| applied.error.is_some());
    let effect_severity =
        findings.iter().map(Finding::effect_severity).fold(Severity::of_impact(impact), Ord::max);
    let facts = ResourceFacts {
        position_in_plan: change.index,
        platform: kind.platform,
        role: kind.role,
        reason: resource.reason,
        modules: resource.address.modules().map(String::from).collect(),
        local_address: resource.address.local().into(),
        real_name: telling::real_name(resource),
        diff: changes::lazy_diff(comparison),
        effect_severity,
        is_only_a_cause: is_a_cause && impact == Impact::None && !apply_fails && !has_failed,
        has_unexplained_line: assessed.has_unexplained_line(),
        untold_impact: (!of_team.is_empty() && !is_told).then_some(own_impact),
        autoscales: (kind.autoscales)(&resource.before),
        schedule: assessment.schedule.clone(),
        is_played: plan.played.iter().any(|played| played.resources.contains(&change.index)),
        capacity: assessment.capacity,
        vcpus: assessment.vcpus.clone(),
        affected_clusters: clusters_at(plan, &assessment.affects),
    };
    ResourceReport {
        address: resource.address.to_string(),
        resource_type: resource.address.kind().into(),
        platform: kind.platform.map(|platform| platform.id.into()),
        cluster: change.place().map(|place| place.to_report()),
        affects: assessment.affects.iter().map(|&index| address_at(plan, index)).collect(),
        source: None,
        deposed: resource.deposed.clone(),
        moved_from: resource.moved_from.as_ref().map(ToString::to_string),
        imported: resource.imported,
        name: change.name.map(Into::into),
        action: resource.action,
        order: resource.order,
        forces_replacement: forcing(resource),
        impact,
        severity: if apply_fails || has_failed { Severity::Danger } else { effect_severity },
        harms: Harm::sorted(findings.iter().flat_map(|finding| &finding.harms)),
        perpetual: assessed.is_perpetual(),
        apply_fails,
        caused_by: causes.iter().map(|cause| cause.change.resource.address.to_string()).collect(),
        cause_chain: cause_chain(&causes, assessed),
        rollout: assessment.schedule.as_ref().map(|schedule| Rollout::of(schedule, &paths)),
        changes,
        findings,
        access: assessment.access.clone(),
        nodes: assessment.nodes,
        provider_version: (resource.provider != VersionRange::ANY).then(|| resource.provider.to_string()),
        fingerprint: String::new(),
        accepted: None,
        applied: resource.applied.clone(),
        facts: Private(facts),
    }
}

fn address_at(plan: &AssessedPlan, index: usize) -> String {
    plan.resources[index].change.resource.address.to_string()
}

fn clusters_at(plan: &AssessedPlan, indexes: &[usize]) -> Vec<Cluster> {
    let places = indexes.iter().filter_map(|&index| plan.resources[index].change.place());
    distinct(places.map(|place| place.to_report()))
}

/// Also tells the comparison which of them have something to say.
fn annotated_changes(assessed: &Assessed, of_team: &[Finding], comparison: &mut Comparison) -> Vec<Change> {
    let mut notes = assessed.notes();
    for finding in of_team {
        for note in &finding.facts.lines {
            if notes[note.change].is_none_or(|(other, _)| severity(other) < severity(finding)) {
                notes[note.change] = Some((finding, note));
            }
        }
    }
    let leaves = &assessed.change.leaves;
    let mut changes = changes::of_leaves(leaves, comparison);
    for (index, (change, note)) in changes.iter_mut().zip(notes).enumerate() {
        if note.is_some() || change.forces_replacement {
            comparison.noted.push(NotedLeaf { path: leaves[index].path.clone(), change: index });
        }
        change.annotation = note.map(|(finding, note)| annotation(finding, note));
    }
    changes
}

fn annotation(finding: &Finding, note: &LineNote) -> Annotation {
    Annotation {
        rule: note.rule.map_or_else(|| finding.rule.clone(), String::from),
        impact: finding.impact,
        severity: severity(finding),
        note: note.text.to_string(),
    }
}

fn severity(finding: &Finding) -> Severity {
    if finding.apply_fails { Severity::Danger } else { finding.effect_severity() }
}

/// The findings as the report lists them, worst first.
fn findings(mut findings: Vec<Finding>, paths: &[&str]) -> Vec<Finding> {
    for finding in &mut findings {
        finding.severity = severity(finding);
        finding.paths = finding.facts.lines.iter().map(|line| paths[line.change].into()).collect();
    }
    sort::by_key(&mut findings, |finding| {
        Reverse((finding.severity, finding.apply_fails, finding.impact, finding.facts.leads))
    });
    findings
}

/// The resources that bring one about, nearest first.
fn causes<'a>(plan: &'a AssessedPlan, start: usize) -> Vec<&'a Assessed<'a>> {
    let mut chain: Vec<usize> = Vec::new();
    let mut last = start;
    while let Some(cause) = plan.resources[last].change.cause {
        if cause == start || chain.contains(&cause) || chain.len() == LONGEST_CHAIN {
            break;
        }
        chain.push(cause);
        last = cause;
    }
    chain.into_iter().map(|index| &plan.resources[index]).collect()
}

fn cause_chain(causes: &[&Assessed], assessed: &Assessed) -> Vec<Cause> {
    let Some(nearest) = causes.first() else { return Vec::new() };
    let mut chain = Vec::new();
    for cause in causes.iter().rev() {
        let resource = cause.change.resource;
        let attributes =
            if resource.action == Action::Update { worst_edits(cause) } else { forcing(resource) };
        chain.push(Cause { address: resource.address.to_string(), attributes });
    }
    let resource = assessed.change.resource;
    let mut attributes = forcing(resource);
    if resource.action == Action::Update && nearest.change.resource.action == Action::Update {
        let findings = assessed.assessment.findings.iter();
        let following = findings.filter(|finding| finding.facts.rests_on.contains(&nearest.change.index));
        let lines = following.flat_map(|finding| &finding.facts.lines);
        attributes = lines.map(|line| assessed.change.leaves[line.change].path.to_string()).collect();
    }
    chain.push(Cause { address: resource.address.to_string(), attributes });
    chain
}

/// The attributes behind the worst findings of an update.
fn worst_edits(updated: &Assessed) -> Vec<String> {
    let worst = updated.assessment.findings.iter().max_set_by_key(|finding| finding.impact);
    let lines = worst.into_iter().flat_map(|finding| &finding.facts.lines);
    let attributes = lines.filter_map(|line| updated.change.leaves[line.change].path.keys().next());
    distinct(attributes.map(String::from))
}

fn forcing(resource: &Resource) -> Vec<String> {
    diff::outermost(&resource.replace_paths).into_iter().map(ToString::to_string).collect()
}
