//! Gathers the workloads' troubles into findings on the resources that bring them about.

use itertools::Itertools;

use super::rules::{ALL, BLOCKED, CANNOT_RESTART, SCRATCH};
use super::troubles::Trouble;
use super::{Subject, facts};
use crate::catalog::{Fact, Words};
use crate::groups::{Groups, distinct};
use crate::judge::{AboutWorkloads, AssessedPlan, Concern, Finding, Relation};
use crate::prose::{count, duration, list};
use crate::report::{Evidence, Harm, Impact, Severity};
use crate::roll::BlockedDrain;
use crate::sort;

/// More workloads with one trouble share a finding. The list of workloads still has each one's own fix.
const MOST_TOLD_ALONE: usize = 4;

#[derive(Clone, Copy)]
struct Troubled<'a> {
    subject: &'a Subject<'a>,
    trouble: &'a Trouble,
}

#[derive(PartialEq, Eq, Hash)]
struct SameTrouble<'a> {
    resource: usize,
    rule: &'a str,
    outcome: &'a str,
}

pub fn of(plan: &AssessedPlan, subjects: &[Subject], troubles: &[Vec<Trouble>]) -> Vec<Relation> {
    let mut alike: Groups<SameTrouble, Troubled> = Groups::default();
    for (subject, troubles) in subjects.iter().zip(troubles) {
        for trouble in troubles {
            let key = SameTrouble {
                resource: subject.pool().resource,
                rule: &trouble.rule.id,
                outcome: &trouble.outcome,
            };
            alike.add(key, Troubled { subject, trouble });
        }
    }
    let mut alike: Vec<_> = alike.into_iter().collect();
    sort::by_key(&mut alike, |(key, _)| ALL.iter().position(|rule| rule.id == key.rule));
    let mut relations = Vec::new();
    for (key, mut group) in alike {
        // A list names only its first few, and those should be the user's own.
        sort::by_key(&mut group, |it| it.subject.is_background);
        let has_own_fixes = distinct(group.iter().map(|it| &it.trouble.fix)).len() == group.len();
        let is_pressing =
            group[0].trouble.is_certain && !is_mild_outage(group[0].trouble) && key.rule != SCRATCH.id;
        let size =
            if is_pressing && has_own_fixes && group.len() <= MOST_TOLD_ALONE { 1 } else { group.len() };
        for part in group.chunks(size) {
            relations.push(Relation::finding(key.resource, finding(plan, key.resource, part)));
        }
    }
    relations
}

fn is_mild_outage(trouble: &Trouble) -> bool {
    trouble.is_outage && trouble.severity < Severity::Danger
}

fn finding(plan: &AssessedPlan, resource: usize, group: &[Troubled]) -> Finding {
    let Troubled { subject, trouble } = group[0];
    let impact = match trouble.severity {
        Severity::Calm => Impact::None,
        _ if trouble.is_certain => Impact::Disrupted,
        _ => Impact::Unknown,
    };
    let mut finding = trouble.rule.finding(impact, title(group));
    if trouble.is_outage {
        finding.harm(&[Harm::Downtime]);
        finding.is_mild = is_mild_outage(trouble);
    }
    if !trouble.is_certain {
        finding.evidence = Evidence::Likely;
    }
    let down = if trouble.is_outage { group.len() as u32 } else { 0 };
    let cannot_restart = if trouble.rule.id == CANNOT_RESTART.id { group.len() as u32 } else { 0 };
    finding.about_workloads = Some(AboutWorkloads { concern: concern(trouble), down, cannot_restart });
    if let Ok(why) = group.iter().map(|it| &it.trouble.why).all_equal_value() {
        finding.add(facts::CauseIsShared { why });
    }
    if trouble.rule.id == BLOCKED.id {
        describe_wait(plan, resource, subject, &mut finding);
    }
    advise(group, &mut finding);
    finding
}

fn title(group: &[Troubled]) -> Words {
    let trouble = group[0].trouble;
    let names = &list(group.iter().map(|it| it.subject.name()));
    let outcome = &(trouble.outcome[..1].to_lowercase() + &trouble.outcome[1..]);
    match group.len() {
        _ if trouble.rule.id == SCRATCH.id => facts::EmptyDirsAreLost { names }.words(),
        1 => facts::OneIsTroubled { names, outcome }.words(),
        several => {
            facts::SeveralAreTroubled { workloads: &count(several, "workload"), outcome, names }.words()
        }
    }
}

fn concern(trouble: &Trouble) -> Concern {
    match trouble.severity {
        Severity::Calm => Concern::Minor,
        _ if trouble.is_outage => Concern::Outage,
        _ if !trouble.is_certain => Concern::Risk,
        _ if trouble.rule.id == BLOCKED.id => Concern::BlockedDrain,
        _ => Concern::NoNode,
    }
}

fn describe_wait(plan: &AssessedPlan, resource: usize, subject: &Subject, finding: &mut Finding) {
    let platform = &match plan.resources[resource].change.kind.platform {
        Some(platform) => platform.name.into(),
        None => facts::UnnamedPlatform.phrase(),
    };
    match subject.fate.blocked_drain {
        Some(BlockedDrain::Evicts { after_minutes }) => {
            finding.add(facts::WaitEndsInForce { platform, time: Some(&duration(after_minutes)) });
        }
        Some(BlockedDrain::Fails { after_minutes }) => {
            finding.add(facts::WaitEndsInFailure { platform, time: &duration(after_minutes) });
            finding.apply_fails = finding.impact == Impact::Disrupted;
        }
        Some(BlockedDrain::Skips { after_minutes }) => {
            finding.add(facts::WaitEndsInCordon { platform, time: &duration(after_minutes) });
        }
        None => finding.add(facts::WaitEndsInForce { platform, time: None }),
    }
}

/// The first remedy must serve the whole group. Their own fixes follow as other ways.
fn advise(group: &[Troubled], finding: &mut Finding) {
    if let Ok(Some(fix)) = group.iter().map(|it| &it.trouble.fix).all_equal_value() {
        finding.remedies = vec![fix.clone()];
        finding.is_avoidable = true;
        return;
    }
    let fixes = distinct(group.iter().filter_map(|it| it.trouble.fix.as_ref()));
    finding.remedies.extend(fixes.iter().take(MOST_TOLD_ALONE).copied().cloned());
    if !fixes.is_empty() {
        finding.add(facts::FixesDiffer);
    }
}
