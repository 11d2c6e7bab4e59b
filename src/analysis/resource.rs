//! Sums up one assessed resource.

use std::cmp::Reverse;

use itertools::Itertools;

use crate::diff::reader::{Changes, Comparison};
use crate::diff::{self, telling};
use crate::groups::distinct;
use crate::judge::{Assessed, AssessedPlan, Finding, LineNote, team};
use crate::plan::{Action, Resource};
use crate::report::{Annotation, Cause, Cluster, Harm, Impact, Severity};
use crate::results::ResourceResult;
use crate::sort;

/// Longer chains of causes are cut, so that a report stays in proportion to its plan.
const LONGEST_CHAIN: usize = 16;

/// What the rest of its plan says of a resource.
pub struct Ties {
    is_a_cause: bool,
    is_played: bool,
    caused_by: Vec<String>,
    cause_chain: Vec<Cause>,
    affects: Vec<String>,
    affected_clusters: Vec<Cluster>,
}

impl Ties {
    pub fn of(plan: &AssessedPlan, assessed: &Assessed, is_a_cause: bool) -> Self {
        let position = assessed.change.index;
        let causes = causes(plan, position);
        let affected = assessed.assessment.affects.iter().map(|&other| &plan.resources[other].change);
        Self {
            is_a_cause,
            is_played: plan.played.iter().any(|played| played.resources.contains(&position)),
            caused_by: causes.iter().map(|cause| cause.change.resource.address.to_string()).collect(),
            cause_chain: cause_chain(&causes, assessed),
            affects: affected.clone().map(|other| other.resource.address.to_string()).collect(),
            affected_clusters: distinct(affected.filter_map(|other| Some(other.place()?.to_report()))),
        }
    }
}

pub fn result(assessed: Assessed, ties: Ties) -> ResourceResult {
    let of_team = team::findings(&assessed.change);
    let annotations = annotations(&assessed, &of_team);
    let (own_impact, perpetual) = (assessed.impact(), assessed.is_perpetual());
    let has_unexplained_line = assessed.has_unexplained_line();
    let Assessed { change, assessment, .. } = assessed;
    let (resource, kind) = (change.resource, change.kind);

    let mut findings = assessment.findings;
    let is_told = findings.iter().any(|finding| finding.impact >= own_impact);
    let untold_impact = (!of_team.is_empty() && !is_told).then_some(own_impact);
    let impact = of_team.iter().map(|finding| finding.impact).fold(own_impact, Ord::max);
    findings.extend(of_team);
    sort::by_key(&mut findings, |it| Reverse((it.severity(), it.apply_fails, it.impact, it.leads)));

    let apply_fails = findings.iter().any(|finding| finding.apply_fails);
    let has_failed = resource.applied.as_ref().is_some_and(|applied| applied.error.is_some());
    let effect_severity =
        findings.iter().map(Finding::effect_severity).fold(Severity::of_impact(impact), Ord::max);
    let comparison = Comparison::of_resource(resource, kind.hints(change.rules));
    ResourceResult {
        address: resource.address.to_string(),
        modules: resource.address.modules().map(String::from).collect(),
        local_address: resource.address.local().into(),
        resource_type: resource.address.kind().into(),
        position_in_plan: change.index,
        source: None,
        deposed: resource.deposed.clone(),
        moved_from: resource.moved_from.as_ref().map(ToString::to_string),
        imported: resource.imported,
        name: change.name.map(Into::into),
        real_name: telling::real_name(resource),
        platform: kind.platform,
        role: kind.role,
        cluster: change.place().map(|place| place.to_report()),
        provider: resource.provider,
        action: resource.action,
        order: resource.order,
        reason: resource.reason,
        forces_replacement: forcing(resource),
        changes: Changes::new(comparison, change.leaves, annotations),
        caused_by: ties.caused_by,
        cause_chain: ties.cause_chain,
        impact,
        severity: if apply_fails || has_failed { Severity::Danger } else { effect_severity },
        effect_severity,
        harms: Harm::sorted(findings.iter().flat_map(|finding| &finding.harms)),
        findings,
        perpetual,
        apply_fails,
        is_only_a_cause: ties.is_a_cause && impact == Impact::None && !apply_fails && !has_failed,
        has_unexplained_line,
        untold_impact,
        access: assessment.access,
        affects: ties.affects,
        affected_clusters: ties.affected_clusters,
        nodes: assessment.nodes,
        autoscales: (kind.autoscales)(&resource.before),
        schedule: assessment.schedule,
        is_played: ties.is_played,
        capacity: assessment.capacity,
        vcpus: assessment.vcpus,
        fingerprint: String::new(),
        accepted: None,
        applied: resource.applied.clone(),
        was_refused: false,
    }
}

/// What is said of each changed line. A team's rule takes a line only from a milder finding.
fn annotations(assessed: &Assessed, of_team: &[Finding]) -> Vec<Option<Annotation>> {
    let mut notes = assessed.notes();
    for finding in of_team {
        for note in &finding.lines {
            if notes[note.change].is_none_or(|(other, _)| other.severity() < finding.severity()) {
                notes[note.change] = Some((finding, note));
            }
        }
    }
    notes.into_iter().map(|noted| noted.map(|(finding, note)| annotation(finding, note))).collect()
}

fn annotation(finding: &Finding, note: &LineNote) -> Annotation {
    Annotation {
        rule: note.rule.unwrap_or(&finding.rule.id).into(),
        impact: finding.impact,
        severity: finding.severity(),
        note: note.text.to_string(),
    }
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
        let following = findings.filter(|finding| finding.rests_on.contains(&nearest.change.index));
        let lines = following.flat_map(|finding| &finding.lines);
        attributes = lines.map(|line| assessed.change.leaves[line.change].path.to_string()).collect();
    }
    chain.push(Cause { address: resource.address.to_string(), attributes });
    chain
}

/// The attributes behind the worst findings of an update.
fn worst_edits(updated: &Assessed) -> Vec<String> {
    let worst = updated.assessment.findings.iter().max_set_by_key(|finding| finding.impact);
    let lines = worst.into_iter().flat_map(|finding| &finding.lines);
    let attributes = lines.filter_map(|line| updated.change.leaves[line.change].path.keys().next());
    distinct(attributes.map(String::from))
}

fn forcing(resource: &Resource) -> Vec<String> {
    diff::outermost(&resource.replace_paths).into_iter().map(ToString::to_string).collect()
}
