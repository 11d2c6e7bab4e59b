//! Puts the arguments together into one answer for each workload.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::apply::ClusterApply;
use super::budgets::{Blocking, Budgets};
use super::exposure::Exposure;
use super::fresh_node::FreshNodes;
use super::landing::{Landing, When};
use super::look::Refusal;
use super::outage;
use super::scene::Scene;
use super::slots::{End, Stage, StageKind};
use super::stranding::{self, Stranding};
use crate::report::roll::BlockedDrain;
use crate::report::workload::Seat;
use crate::report::{Answer, Range};
use crate::snapshot::{Keeper, Snapshot};

#[derive(Default)]
pub struct Outcome {
    /// For each workload that is disturbed, or that could not start again.
    pub fates: Vec<Fate>,
    /// How many waves a budget holds until the deadline, by pool and by call of its schedule.
    pub held_waves: BTreeMap<(usize, usize), Range>,
}

pub struct Fate {
    pub workload: usize,
    /// The pool whose change reaches it first.
    pub pool: usize,
    /// False for a workload that only could not start again.
    pub is_disturbed: bool,
    pub replicas: u32,
    pub ready: u32,
    pub down: Answer,
    pub outage: Option<Outage>,
    pub blocked: Answer,
    pub block: Option<Block>,
    pub budgets: Vec<usize>,
    /// What the platform does about the block, outside a blue-green roll.
    pub blocked_drain: Option<BlockedDrain>,
    pub has_budget: bool,
    pub is_paced_by_budget: bool,
    pub stranded: Answer,
    pub stranded_pods: u32,
    pub refusal: Option<Refusal>,
    /// Its pods find a node only because an autoscaler adds one.
    pub waits_for_autoscaler: bool,
    pub lost: Answer,
    /// Why a pod that runs on today would find no node if it were restarted.
    pub restart_refusal: Option<Refusal>,
    pub loses_empty_dir: bool,
    pub has_claim: bool,
    pub seats: Vec<Seat>,
}

/// Why no pod is ready.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outage {
    NowhereToLand,
    /// Its nodes are deleted before any other can take its pods.
    NoNodeMeanwhile,
    OneReplica,
    OneNode,
    OneWave,
    /// Its nodes are deleted together.
    AllAtOnce,
    /// A taint evicts its pods together.
    Evicted,
    /// Its budget holds its pods until they are removed by force.
    Forced,
    /// Its pods can land on one old node, which is drained later.
    MayGather,
    /// Its evicted pods may still wait for a node when the last one goes.
    ReplacementsWait,
}

/// Why a budget refuses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Block {
    AllowsNone,
    UnreadyPods,
    TwoBudgets,
    Uncountable,
    ReplacementWaits,
}

/// What is known of a disturbed workload before its budgets are looked at.
pub struct Prospects<'a> {
    pub exposure: Exposure<'a>,
    /// How soon each evicted pod surely has a ready replacement.
    pub returns: Option<When>,
    /// What may keep a pod from a node until the end.
    doubt: Option<Refusal>,
    pub stranding: Option<Stranding>,
    lost: Answer,
}

pub fn play(snapshot: &Snapshot, apply: &ClusterApply) -> Outcome {
    if apply.pools.iter().all(|pool| pool.steps.is_empty()) {
        return Outcome::default();
    }
    let scene = &Scene::new(snapshot, apply);
    let mut exposures = Vec::new();
    for (index, workload) in snapshot.workloads.iter().enumerate() {
        if workload.keeper != Keeper::Node {
            exposures.extend(Exposure::of(scene, index));
        }
    }
    let landing = Landing::new(scene);
    let fresh_nodes = FreshNodes::new(scene, &landing, &exposures);
    let all: Vec<Prospects> =
        exposures.into_iter().map(|exposure| prospects(scene, &landing, &fresh_nodes, exposure)).collect();
    let budgets = Budgets::new(scene, &all);

    let mut outcome = Outcome::default();
    let mut held_slots: BTreeMap<usize, BTreeSet<usize>> = BTreeMap::new();
    for own in &all {
        let blocking = budgets.blocking(own);
        if blocking.answer == Answer::Yes {
            note_held_slots(own, &blocking, &mut held_slots);
        }
        outcome.fates.push(fate(scene, &budgets, own, blocking));
    }
    for (stage, slots) in held_slots {
        if let Some(call) = scene.stages[stage].call {
            outcome.held_waves.extend(
                held_waves(scene, stage, &slots).map(|waves| ((scene.stages[stage].pool, call), waves)),
            );
        }
    }
    add_restart_refusals(scene, &mut outcome.fates);
    outcome
}

fn prospects<'a>(
    scene: &Scene,
    landing: &Landing,
    fresh_nodes: &FreshNodes,
    exposure: Exposure<'a>,
) -> Prospects<'a> {
    let lost = lost(scene, &exposure);
    let mut own = Prospects { exposure, returns: None, doubt: None, stranding: None, lost };
    if own.exposure.keeper.is_resident() || lost == Answer::Yes || own.exposure.keeper == Keeper::Nobody {
        return own;
    }
    let exposure = &own.exposure;
    for when in [When::AtOnce, When::BeforeTheNextWave, When::ByTheEnd] {
        let mut unsure = exposure
            .moving_templates
            .iter()
            .filter(|&&template| !fresh_nodes.takes(scene, exposure, template, when));
        own.doubt = unsure.find_map(|&template| landing.is_sure(exposure, template, when).err());
        if own.doubt.is_none() {
            own.returns = Some(when);
            break;
        }
    }
    if own.doubt.is_some() {
        own.stranding = stranding::find(scene, exposure);
    }
    // The platform may make a pool that suits the pod, though it cannot move a disk.
    if scene.apply.provisions_pools
        && let Some(stranding) = own.stranding.take_if(|it| !matches!(it.refusal, Refusal::Volume(_)))
    {
        own.doubt = Some(stranding.refusal);
    }
    let is_stuck_in_order =
        exposure.keeper == Keeper::InOrder && exposure.pods.iter().any(|pod| !pod.is_ready);
    if is_stuck_in_order || exposure.ignores_cordons(scene) {
        own.returns = own.returns.min(Some(When::ByTheEnd));
    }
    if lost == Answer::Maybe {
        own.returns = None;
    }
    own
}

fn lost(scene: &Scene, exposure: &Exposure) -> Answer {
    let surely_evicted = exposure.movers.iter().filter(|pod| pod.goes() == Answer::Yes).count();
    match exposure.keeper {
        Keeper::Nobody => Answer::of(surely_evicted > 0, true),
        Keeper::Job(None) => Answer::Maybe,
        Keeper::Job(Some(survived)) => {
            // In a roll, a pod can land on an old node again and again.
            let times_in = |&stage: &usize| match scene.stages[stage].kind {
                StageKind::Surge(_) => {
                    scene.slots.iter().filter(|slot| slot.pool == scene.stages[stage].pool).count()
                }
                _ => 1,
            };
            let most =
                exposure.stages.iter().map(times_in).sum::<usize>().saturating_mul(exposure.pods.len());
            Answer::of(surely_evicted > survived as usize, most > survived as usize)
        }
        _ => Answer::No,
    }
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
        stranded_pods: own.stranding.as_ref().map_or(0, |stranding| stranding.pods as u32),
        refusal: own.stranding.as_ref().map(|stranding| stranding.refusal.clone()).or(own.doubt.clone()),
        waits_for_autoscaler: needs_more_nodes && scene.slots.iter().any(|slot| slot.end == End::OnDemand),
        lost: own.lost,
        loses_empty_dir: templates().any(|template| template.has_empty_dir),
        has_claim: templates().any(|template| template.has_claim),
        seats: seats(scene, exposure, pool),
        ..Fate::undisturbed(scene, exposure.workload, pool)
    }
}

impl Fate {
    fn undisturbed(scene: &Scene, workload: usize, pool: usize) -> Self {
        let pods = &scene.pods_of_workload[workload];
        Self {
            workload,
            pool,
            is_disturbed: false,
            replicas: pods.len() as u32,
            ready: pods.iter().filter(|&&pod| scene.pods[pod].is_ready).count() as u32,
            down: Answer::No,
            outage: None,
            blocked: Answer::No,
            block: None,
            budgets: Vec::new(),
            blocked_drain: None,
            has_budget: false,
            is_paced_by_budget: false,
            stranded: Answer::No,
            stranded_pods: 0,
            refusal: None,
            waits_for_autoscaler: false,
            lost: Answer::No,
            restart_refusal: None,
            loses_empty_dir: false,
            has_claim: false,
            seats: Vec::new(),
        }
    }
}

fn seats(scene: &Scene, exposure: &Exposure, pool: usize) -> Vec<Seat> {
    let mut seats = Vec::new();
    for slot in exposure.ready().filter(|pod| !pod.hits.is_empty()).filter_map(|pod| pod.slot) {
        let slot = &scene.slots[slot];
        if slot.pool == pool {
            seats.push(Seat { zone: slot.zone.clone(), position: slot.position_in_zone });
        }
    }
    seats
}

fn note_held_slots(own: &Prospects, blocking: &Blocking, held: &mut BTreeMap<usize, BTreeSet<usize>>) {
    // Where the budget allows some evictions, it is only certain that one of its pods is held.
    let pods_held =
        if blocking.allows_none && blocking.cause != Some(Block::UnreadyPods) { usize::MAX } else { 1 };
    for pod in own.exposure.movers.iter().rev().take(pods_held) {
        if let Some(hit) = pod.hits.last() {
            held.entry(hit.stage).or_default().extend(pod.slot);
        }
    }
}

/// From the held nodes sharing waves as far as they can, to each having its own.
fn held_waves(scene: &Scene, stage: usize, held: &BTreeSet<usize>) -> Option<Range> {
    let StageKind::Surge(waves) = scene.stages[stage].kind else { return None };
    let mut by_zone: BTreeMap<&str, (usize, usize)> = BTreeMap::new();
    for (index, slot) in scene.slots.iter().enumerate() {
        if slot.hits.iter().any(|hit| hit.stage == stage) {
            let (nodes, held_nodes) =
                by_zone.entry(if waves.is_by_zone { &slot.zone } else { "" }).or_default();
            *nodes += 1;
            *held_nodes += usize::from(held.contains(&index));
        }
    }
    let mut range = Range::default();
    for (nodes, held_nodes) in by_zone.into_values() {
        range.min += held_nodes.div_ceil(waves.at_once.unwrap_or(usize::MAX)) as u32;
        range.max += held_nodes.min(nodes.div_ceil(waves.at_once.unwrap_or(1))) as u32;
    }
    Some(range)
}

/// Finds the pods that keep running on an edited node, but that no node would admit again.
fn add_restart_refusals(scene: &Scene, fates: &mut Vec<Fate>) {
    let staying = scene.slots.iter().filter(|slot| slot.end != End::Removed);
    let last_looks: BTreeSet<usize> = staying.map(|slot| slot.last_look()).collect();
    let mut judged = HashSet::new();
    let mut refused = BTreeMap::new();
    for pod in scene.pods.iter().filter(|pod| pod.goes() != Answer::Yes) {
        let Some(slot) = pod.slot.map(|slot| &scene.slots[slot]) else { continue };
        let (template, today) = (scene.template(pod.template), slot.states[0].look);
        let is_replaced = matches!(scene.keeper(pod.template), Keeper::Replicas | Keeper::InOrder);
        if !is_replaced || today == slot.last_look() || !judged.insert((pod.template, today)) {
            continue;
        }
        let is_admitted = |look: usize| scene.looks[look].admits(template) != Answer::No;
        if is_admitted(today) && !last_looks.iter().copied().any(is_admitted) {
            refused.insert(
                template.workload,
                (slot.pool, stranding::closest_refusal(scene, template, slot.pool)),
            );
        }
    }
    for fate in fates.iter_mut() {
        fate.restart_refusal = refused.remove(&fate.workload).map(|(_, refusal)| refusal);
    }
    for (workload, (pool, refusal)) in refused {
        fates.push(Fate { restart_refusal: Some(refusal), ..Fate::undisturbed(scene, workload, pool) });
    }
}
