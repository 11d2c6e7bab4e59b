//! Runs the rules over redacted plans and sums up the results.

mod changes;
mod groups;
mod public;
mod resource;
mod same_change;

pub use changes::unchanged;
pub use same_change::SameChange;

use crate::checks;
use crate::gate;
use crate::groups::{Distinct, Groups, Map};
use crate::judge::{AssessedPlan, DisturbedWorkload};
use crate::pack::Pack;
use crate::plan::Plan;
use crate::report::{Ending, Report};
use crate::results::{PlanResult, Results, Standing};
use crate::roll::MINUTES_PER_WAVE;
use crate::sort;
use crate::words::{self, warnings};
use resource::Ties;

pub fn results(pack: &Pack) -> Results {
    assemble(pack, true)
}

pub fn report(pack: &Pack) -> Report {
    results(pack).into()
}

/// The page shows fingerprints only beside a gate, and they take a twentieth of its time.
pub fn results_for_page(pack: &Pack) -> Results {
    assemble(pack, pack.gate.is_some())
}

fn assemble(pack: &Pack, has_fingerprints: bool) -> Results {
    let minutes_per_wave = pack.minutes_per_wave.unwrap_or(MINUTES_PER_WAVE);
    let mut plans = Vec::new();
    let mut used_snapshots = Distinct::default();
    let mut namesakes = Map::default();
    let snapshots = checks::Snapshots::new(&pack.snapshots);
    for (plan, assessed) in
        pack.plans.iter().zip(checks::assess_all(&pack.plans, &snapshots, minutes_per_wave))
    {
        used_snapshots.extend(assessed.played.iter().map(|played| played.snapshot));
        plans.push(plan_result(plan, numbered(&plan.name, &mut namesakes), assessed, has_fingerprints));
    }
    let mut results = Results {
        groups: groups::gather(&plans),
        plans,
        errors: pack.errors.clone(),
        skipped: pack.skipped,
        warnings: warnings::of_unused_snapshots(&pack.snapshots, &used_snapshots),
        ..Results::default()
    };
    let standing = Standing::of_results(&results);
    results.verdict = standing.verdict();
    results.severity = standing.severity;
    results.harms = standing.harms;
    results.headline = match results.plans.as_slice() {
        [only] if results.errors.is_empty() => only.headline.clone(),
        _ => words::review::headline(&results),
    };
    gate::accept::apply(&pack.accepted, &mut results);
    results.gate = pack.gate.as_ref().map(|terms| words::explain_gate(gate::decide(terms, &results)));
    results
}

/// Files from different folders reach the page under one name.
fn numbered<'a>(name: &'a str, namesakes: &mut Map<&'a str, usize>) -> String {
    let copies = namesakes.get_or_default(name);
    *copies += 1;
    if *copies > 1 { format!("{name} ({copies})") } else { name.into() }
}

fn plan_result(plan: &Plan, name: String, assessed: AssessedPlan, has_fingerprints: bool) -> PlanResult {
    let causes: Distinct<usize> = assessed.changes().filter_map(|change| change.cause).collect();
    let mut all_ties = Vec::new();
    for entry in &assessed.resources {
        let is_listed = entry.change.resource.is_listed() || !entry.assessment.findings.is_empty();
        all_ties.push(is_listed.then(|| Ties::of(&assessed, entry, causes.contains(&entry.change.index))));
    }
    let mut disturbed = Groups::default();
    for workload in assessed.played.iter().flat_map(|played| &played.workloads) {
        disturbed.add(workload.address.as_str(), workload);
    }
    let has_failed = plan.apply.as_ref().is_none_or(|apply| apply.ending == Ending::Failed);
    let mut resources = Vec::new();
    for (entry, ties) in assessed.resources.into_iter().zip(all_ties) {
        let Some(ties) = ties else { continue };
        let planned = entry.change.resource;
        let mut shown = resource::result(entry, ties);
        shown.was_refused =
            has_failed && planned.applied.as_ref().is_some_and(|it| it.error.is_some() && !it.timed_out);
        if has_fingerprints {
            shown.fingerprint =
                gate::fingerprint(&name, planned, &shown, disturbed.get(shown.address.as_str()));
        }
        resources.push(shown);
    }
    let mut result = PlanResult {
        name,
        status: plan.status(),
        summary: plan.summary(),
        unlisted: plan.unlisted,
        warnings: warnings::of(plan),
        resources,
        drift: plan.drift.iter().map(changes::drift).collect(),
        outputs: plan.outputs.iter().map(changes::output).collect(),
        failed_checks: plan.failed_checks.clone(),
        apply: plan.apply.clone(),
        ..PlanResult::default()
    };
    for played in assessed.played {
        result.workloads.get_or_insert_default().extend(played.workloads);
        result.warnings.extend(played.summary.doubts.iter().cloned());
        result.snapshots.push(played.summary);
    }
    if let Some(workloads) = &mut result.workloads {
        sort::by_key(workloads, DisturbedWorkload::rank);
    }
    let standing = Standing::of_plan(&result);
    result.verdict = standing.verdict();
    result.severity = standing.severity;
    result.harms = standing.harms;
    with_headline(result)
}

/// A plan's headline is that of a run that holds nothing else.
fn with_headline(plan: PlanResult) -> PlanResult {
    let mut alone = Results {
        verdict: plan.verdict,
        severity: plan.severity,
        harms: plan.harms.clone(),
        plans: vec![plan],
        ..Results::default()
    };
    let headline = words::review::headline(&alone);
    PlanResult { headline, ..alone.plans.remove(0) }
}
