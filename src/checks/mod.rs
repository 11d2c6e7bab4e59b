//! The rules that need code: named functions, the calls of each platform, and what joins several resources.
//! Their words, and every rule that needs no code, are in the folder `rules` at the top of the project.
//!
//! `managed` holds what the platforms share, and `workloads` what a cluster snapshot adds.

mod access;
mod aks;
mod any;
mod aws;
mod azure;
mod dependencies;
mod eks;
mod gce;
mod gke;
mod google;
mod kubernetes;
mod managed;
mod snapshots;
mod workloads;

use std::sync::LazyLock;

pub use gke::keepers;
pub use snapshots::Snapshots;

use crate::catalog::Purpose;
use crate::catalog::team::TeamRules;
use crate::diff::reader::Hints;
use crate::drain::ClusterApply;
use crate::judge::{self, AssessedPlan, DisturbedWorkload, Drains, Family, Kind, Registry, Relation};
use crate::plan::{Address, Plan, PublishedModule};
use crate::report::Range;
use crate::roll::{MINUTES_PER_WAVE, Schedule};
use crate::snapshot::Snapshot;
use crate::sort;

/// `workloads` comes first, because a timeout must allow for blocked drains. `any` comes last, because
/// its rules build on what the others have found.
static FAMILIES: &[&Family] = &[
    &workloads::FAMILY,
    &gke::FAMILY,
    &eks::FAMILY,
    &aks::FAMILY,
    &gce::FAMILY,
    &google::FAMILY,
    &dependencies::FAMILY,
    &kubernetes::FAMILY,
    &aws::FAMILY,
    &azure::FAMILY,
    &managed::FAMILY,
    &any::FAMILY,
];

static REGISTRY: LazyLock<Registry> = LazyLock::new(|| Registry::new(FAMILIES));

pub fn assess<'a>(plan: &'a Plan, snapshots: &Snapshots<'a>, minutes_per_wave: Range) -> AssessedPlan<'a> {
    assess_all(std::slice::from_ref(plan), snapshots, minutes_per_wave).remove(0)
}

/// The plans of one run, each with the others' clusters in view.
pub fn assess_all<'a>(
    plans: &'a [Plan],
    snapshots: &Snapshots<'a>,
    minutes_per_wave: Range,
) -> Vec<AssessedPlan<'a>> {
    judge::assess(plans, snapshots.all, &|plan| snapshots.candidates(plan), &REGISTRY, minutes_per_wave)
}

pub fn apply_team_rules(rules: &TeamRules, plan: &mut Plan) {
    judge::team::apply(rules, plan, &REGISTRY);
}

/// The indexes of the snapshots that are of one of the plan's clusters.
pub fn matches(plan: &Plan, snapshots: &Snapshots) -> Vec<usize> {
    let mut candidates = snapshots.candidates(plan);
    if !candidates.is_empty() {
        let assessed = assess(plan, &Snapshots::default(), MINUTES_PER_WAVE);
        candidates
            .retain(|&index| drains().any(|it| (it.describe)(&assessed, &snapshots.all[index]).is_some()));
    }
    candidates
}

/// What the plan does to the snapshot's nodes. `None` unless the snapshot is of one of its clusters.
pub fn describe(plan: &Plan, snapshot: &Snapshot) -> Option<ClusterApply> {
    let assessed = assess(plan, &Snapshots::default(), MINUTES_PER_WAVE);
    drains().find_map(|drains| (drains.describe)(&assessed, snapshot))
}

/// Plays the plan again with another schedule for one resource, and notes in that schedule which waves
/// budgets now hold.
pub fn replay(
    plan: &Plan,
    snapshots: &[Snapshot],
    address: &str,
    schedule: &mut Schedule,
) -> Vec<DisturbedWorkload> {
    for call in &mut schedule.calls {
        call.roll.held_waves = Range::default();
    }
    let mut assessed = assess(plan, &Snapshots::default(), MINUTES_PER_WAVE);
    assessed.snapshots = snapshots;
    assessed.candidate_snapshots = Snapshots::new(snapshots).candidates(plan);
    let mut tried = None;
    for (index, entry) in assessed.resources.iter_mut().enumerate() {
        if entry.change.resource.address.as_str() == address && entry.change.resource.deposed.is_none() {
            entry.assessment.schedule = Some(schedule.clone());
            tried = Some(index);
        }
    }
    let mut workloads = Vec::new();
    for relation in workloads::relate(&assessed) {
        match relation {
            Relation::HeldWaves { on, call, waves } if Some(on) == tried => {
                schedule.calls[call].roll.held_waves = waves;
            }
            Relation::Played(played) => workloads.extend(played.workloads),
            _ => {}
        }
    }
    sort::by_key(&mut workloads, DisturbedWorkload::rank);
    workloads
}

fn drains() -> impl Iterator<Item = &'static Drains> {
    FAMILIES.iter().filter_map(|family| family.drains)
}

pub fn is_read_when_unchanged(address: &Address) -> bool {
    let by_catalog =
        || !address.is_data() && crate::catalog::of_type(address.kind()).is_read_when_unchanged();
    kind_of(address).is_read_when_unchanged || by_catalog()
}

pub fn kind_of(address: &Address) -> &'static Kind {
    REGISTRY.kind_of(address)
}

/// What the diff should know of a resource that no rule is run on.
pub fn hints(address: &Address) -> Hints {
    kind_of(address).hints(crate::catalog::of_type(address.kind()))
}

/// `source` is `None` for a local path, and `depth` counts the calls that lie outside this one.
pub fn recognise_module(source: Option<&str>, variables: &[String], depth: usize) -> Option<PublishedModule> {
    let mut modules = FAMILIES.iter().flat_map(|family| family.modules);
    modules.find_map(|module| module.recognise(source, variables, depth))
}

/// Whether a file of the catalogue may use this function so.
pub fn has_function(name: &str, purpose: Purpose) -> bool {
    REGISTRY.functions.get(name).is_some_and(|function| function.purpose() == purpose)
}
