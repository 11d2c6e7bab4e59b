//! Runs a registry's rules over the plans of a run.

use super::dependents::Dependents;
use super::{Assessed, AssessedPlan, Registry, ResourceChange, causes, drift, workspaces};
use crate::plan::{Action, Plan};
use crate::report::Range;
use crate::snapshot::Snapshot;

pub fn assess<'a>(
    plans: &'a [Plan],
    snapshots: &'a [Snapshot],
    candidate_snapshots: &dyn Fn(&Plan) -> Vec<usize>,
    registry: &'static Registry,
    minutes_per_wave: Range,
) -> Vec<AssessedPlan<'a>> {
    let families = || registry.families.iter();
    let mut all: Vec<AssessedPlan> = plans
        .iter()
        .map(|plan| each_alone(plan, snapshots, candidate_snapshots(plan), registry, minutes_per_wave))
        .collect();

    let may_be_needed =
        |change: &ResourceChange| change.kind.platform.is_none() && change.resource.action != Action::NoOp;
    if all.iter().flat_map(AssessedPlan::changes).any(may_be_needed) {
        let of_plan = |plan: &AssessedPlan| {
            let dependents = families().filter_map(|family| family.dependents).flat_map(|list| list(plan));
            dependents
                .map(|it| (plan.resources[it.resource].change.place().unwrap_or_default(), it))
                .collect()
        };
        let found = Dependents::of_run(all.iter().map(of_plan).collect());
        for (plan, dependents) in all.iter_mut().zip(found) {
            plan.dependents = dependents;
        }
    }

    for plan in &mut all {
        let relations = families().flat_map(|family| family.relations).copied();
        for relate in families().filter_map(|family| family.reassess).chain(relations) {
            for relation in relate(plan) {
                plan.add(relation);
            }
        }
        plan.finish();
    }
    for (plan, relation) in workspaces::relate(&all) {
        all[plan].add(relation);
    }
    all
}

/// Judges each resource by itself.
fn each_alone<'a>(
    plan: &'a Plan,
    snapshots: &'a [Snapshot],
    candidate_snapshots: Vec<usize>,
    registry: &'static Registry,
    minutes_per_wave: Range,
) -> AssessedPlan<'a> {
    let mut changes = Vec::new();
    for (index, resource) in plan.resources.iter().enumerate() {
        changes.push(registry.change(index, resource));
    }
    drift::mark(plan, &mut changes);
    let causes = causes::find(&changes);

    let mut assessed = AssessedPlan {
        name: &plan.name,
        resources: Vec::new(),
        dependents: Dependents::default(),
        affects_dependents: false,
        awaits_a_snapshot: false,
        made_at: plan.made_at,
        snapshots,
        candidate_snapshots,
        played: Vec::new(),
        minutes_per_wave,
    };
    for (mut change, cause) in changes.into_iter().zip(causes) {
        change.cause = cause;
        let assessment = registry.assess(&change).at_pace(change.resource, minutes_per_wave);
        assessed.resources.push(Assessed { change, assessment, is_read_by_relation: false });
    }
    assessed
}
