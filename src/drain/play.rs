//! Puts the arguments together into one answer for each workload.

use super::apply::{ClusterApply, Pool, Step};
use super::budgets::{Blocking, Budgets};
use super::exposure::Exposure;
use super::fate::{Fate, Outcome};
use super::fresh_node::FreshNodes;
use super::held::HeldNodes;
use super::landing::{Landing, When};
use super::prospects::{Prospects, prospects};
use super::scene::Scene;
use super::slots::{End, Stage, StageKind};
use super::{Seat, outage, restart};
use crate::groups::Distinct;
use crate::report::Answer;
use crate::snapshot::{Keeper, Snapshot};

pub fn play(snapshot: &Snapshot, apply: &ClusterApply) -> Outcome {
    if apply.pools.iter().all(|pool| pool.steps.is_empty()) {
        return Outcome::default();
    }
    let scene = &Scene::new(snapshot, apply);
    let exposures = Exposure::all(scene);
    let landing = Landing::new(scene);
    let fresh_nodes = FreshNodes::new(scene, &landing, &exposures);
    let all: Vec<Prospects> =
        exposures.into_iter().map(|exposure| prospects(scene, &landing, &fresh_nodes, exposure)).collect();
    let budgets = Budgets::new(scene, &all);

    let mut outcome = Outcome::default();
    let mut held = HeldNodes::new(scene);
    for own in &all {
        let blocking = budgets.blocking(own);
        held.add(&own.exposure, &blocking);
        outcome.fates.push(fate(scene, &budgets, own, blocking));
    }
    let drainable = drainable_pools(scene, &all);
    for fate in &mut outcome.fates {
        fate.can_drain_first = drainable.get(fate.pool) == Some(&true);
    }
    outcome.held_waves = held.waves(scene);
    restart::add_refusals(scene, &mut outcome.fates);
    outcome
}

/// Whether each pool is deleted and can be drained before the apply, without leaving a pod with nowhere to go.
fn drainable_pools(scene: &Scene, all: &[Prospects]) -> Vec<bool> {
    let is_deleted = |pool: &Pool| pool.steps.iter().any(|step| matches!(step, Step::Delete { .. }));
    let mut pools: Vec<bool> = scene.apply.pools.iter().map(is_deleted).collect();
    let staying = scene.slots.iter().filter(|slot| slot.node.is_some() && slot.end == End::Stays);
    let refuges: Distinct<usize> = staying.map(|slot| slot.states[0].look).collect();
    let is_refuge = |(look, admits): &(usize, Answer)| *admits == Answer::Yes && refuges.contains(look);
    for own in all.iter().filter(|own| !own.exposure.keeper.is_resident()) {
        for pod in &own.exposure.movers {
            if let Some(slot) = pod.slot
                && pools.get(scene.slots[slot].pool) == Some(&true)
                && !scene.habitat(pod.template).looks.iter().any(is_refuge)
            {
                pools[scene.slots[slot].pool] = false;
            }
        }
    }
    pools
}

fn fate(scene: &Scene, budgets: &Budgets, own: &Prospects, blocking: Blocking) -> Fate {
    let exposure = &own.exposure;
    let (down, outage) = match exposure.keeper {
        Keeper::Daemon => outage::of_daemon(scene, exposure),
        _ => outage::of_replicas(scene, budgets, own, &blocking),
    };
    let hits = || exposure.movers.iter().flat_map(|pod| &pod.hits);
    let first_hit = hits().min_by_key(|hit| (!hit.is_certain, hit.stage)).map_or(0, |hit| hit.stage);
    let pool = scene.stages[first_hit].pool;
    let can_be_held = |stage: &&Stage| match stage.kind {
        StageKind::Surge(_) => true,
        StageKind::Remove { is_blue_green, .. } => !is_blue_green && stage.respects_budgets,
        StageKind::Add | StageKind::Edit(_) => false,
    };
    let held = hits().map(|hit| &scene.stages[hit.stage]).find(can_be_held);
    let templates = || exposure.moving_templates.iter().map(|&template| scene.template(template));
    let needs_more_nodes = own.returns == Some(When::ByTheEnd) && !exposure.ignores_cordons(scene);
    Fate {
        is_disturbed: true,
        down,
        outage,
        blocked: blocking.answer,
        block: blocking.cause,
        budgets: blocking.budgets.into_iter().collect(),
        blocked_drain: held.and_then(|stage| stage.blocked_drain),
        has_budget: templates().any(|template| !template.budgets.is_empty()),
        is_paced_by_budget: budgets.may_pace(exposure) && !blocking.allows_none,
        stranded: Answer::of(own.stranding.is_some() && own.lost == Answer::No, own.doubt.is_some()),
        stranded_pods: own.stranded_pods() as u32,
        refusal: own.stranding.as_ref().map(|stranding| stranding.refusal.clone()).or(own.doubt.clone()),
        waits_for_autoscaler: needs_more_nodes && scene.has_nodes_on_demand,
        lost: own.lost,
        loses_empty_dir: templates().any(|template| template.has_empty_dir),
        has_claim: templates().any(|template| template.has_claim),
        seats: seats(scene, exposure, pool),
        ..Fate::undisturbed(scene, exposure.workload, pool)
    }
}

fn seats(scene: &Scene, exposure: &Exposure, pool: usize) -> Vec<Seat> {
    let first_slot = scene.slots_of_pool(pool).start;
    let mut seats = Vec::new();
    for index in exposure.ready().filter(|pod| !pod.hits.is_empty()).filter_map(|pod| pod.slot) {
        let slot = &scene.slots[index];
        if slot.pool == pool {
            let position_in_pool = index.saturating_sub(first_slot) as u32;
            seats.push(Seat { zone: slot.zone.clone(), position: slot.position_in_zone, position_in_pool });
        }
    }
    seats
}
