//! Runs the rules over redacted plans and assembles the report.

mod changes;
mod groups;
mod resource;
mod same_change;

use foldhash::{HashMap, HashSet};

pub use changes::unchanged;
pub use same_change::SameChange;

use crate::judge::AssessedPlan;
use crate::pack::Pack;
use crate::plan::Plan;
use crate::report::facts::Private;
use crate::report::standing::Standing;
use crate::report::{PlanReport, Report, Workload};
use crate::roll::MINUTES_PER_WAVE;
use crate::sort;
use crate::words::{self, warnings};
use crate::{checks, gate};

pub fn report(pack: &Pack) -> Report {
    assemble(pack, true)
}

/// The page shows fingerprints only beside a gate, and they take a twentieth of its time.
pub fn report_for_page(pack: &Pack) -> Report {
    assemble(pack, pack.gate.is_some())
}

fn assemble(pack: &Pack, has_fingerprints: bool) -> Report {
    let minutes_per_wave = pack.minutes_per_wave.unwrap_or(MINUTES_PER_WAVE);
    let mut plans = Vec::new();
    let mut used_snapshots = HashSet::default();
    let mut namesakes = HashMap::default();
    let snapshots = checks::Snapshots::new(&pack.snapshots);
    for (plan, assessed) in
        pack.plans.iter().zip(checks::assess_all(&pack.plans, &snapshots, minutes_per_wave))
    {
        used_snapshots.extend(assessed.played.iter().map(|played| played.snapshot));
        plans.push(plan_report(plan, numbered(&plan.name, &mut namesakes), assessed, has_fingerprints));
    }
    let mut report = Report {
        report_version: 1,
        groups: groups::gather(&plans),
        plans,
        errors: pack.errors.clone(),
        skipped: pack.skipped,
        warnings: warnings::of_unused_snapshots(&pack.snapshots, &used_snapshots),
        ..Report::default()
    };
    let standing = Standing::of_report(&report);
    report.verdict = standing.verdict();
    report.severity = standing.severity;
    report.harms = standing.harms;
    report.headline = match report.plans.as_slice() {
        [only] if report.errors.is_empty() => only.headline.clone(),
        _ => words::review::headline(&report),
    };
    gate::accept::apply(&pack.accepted, &mut report);
    report.gate = pack.gate.as_ref().map(|terms| gate::decide(terms, &report));
    report
}

/// Files from different folders reach the page under one name.
fn numbered<'a>(name: &'a str, namesakes: &mut HashMap<&'a str, usize>) -> String {
    let copies = namesakes.entry(name).or_default();
    *copies += 1;
    if *copies > 1 { format!("{name} ({copies})") } else { name.into() }
}

fn plan_report(plan: &Plan, name: String, assessed: AssessedPlan, has_fingerprints: bool) -> PlanReport {
    let causes: HashSet<usize> = assessed.changes().filter_map(|change| change.cause).collect();
    let mut disturbed: HashMap<&str, Vec<&Workload>> = HashMap::default();
    for workload in assessed.played.iter().flat_map(|played| &played.workloads) {
        disturbed.entry(&workload.address).or_default().push(workload);
    }
    let mut resources = Vec::new();
    for entry in &assessed.resources {
        let change = &entry.change;
        if change.resource.is_listed() || !entry.assessment.findings.is_empty() {
            let mut shown = resource::report(&assessed, entry, causes.contains(&change.index));
            if has_fingerprints {
                let workloads = disturbed.get(shown.address.as_str()).map_or(&[][..], Vec::as_slice);
                shown.fingerprint =
                    gate::fingerprint(&name, change.resource, &change.leaves, &shown, workloads);
            }
            resources.push(shown);
        }
    }
    let mut report = PlanReport {
        name,
        status: plan.status(),
        summary: plan.summary(),
        unlisted: Private(plan.unlisted),
        warnings: warnings::of(plan),
        resources,
        drift: plan.drift.iter().map(changes::drift).collect(),
        outputs: plan.outputs.iter().map(changes::output).collect(),
        failed_checks: plan.failed_checks.clone(),
        apply: plan.apply.clone(),
        ..PlanReport::default()
    };
    for played in assessed.played {
        report.workloads.get_or_insert_default().extend(played.workloads);
        report.warnings.extend(played.summary.doubts.iter().cloned());
        report.snapshots.push(played.summary);
    }
    if let Some(workloads) = &mut report.workloads {
        sort::by_key(workloads, Workload::rank);
    }
    let standing = Standing::of_plan(&report);
    report.verdict = standing.verdict();
    report.severity = standing.severity;
    report.harms = standing.harms;
    with_headline(report)
}

/// A plan's headline is that of a report that holds nothing else.
fn with_headline(plan: PlanReport) -> PlanReport {
    let mut alone = Report {
        verdict: plan.verdict,
        severity: plan.severity,
        harms: plan.harms.clone(),
        plans: vec![plan],
        ..Report::default()
    };
    let headline = words::review::headline(&alone);
    PlanReport { headline, ..alone.plans.remove(0) }
}
