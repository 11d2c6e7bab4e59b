//! Which pods have to move, and which nodes would take them.

use std::ops::Range;

use super::apply::ClusterApply;
use super::follow::follow;
use super::habitat::{Breed, Habitat, Habitats};
use super::look::Look;
use super::slots::{End, Hit, Lot, Slot, Slots, Stage, StageKind};
use super::startup::Startup;
use crate::groups::{Distinct, Map, distinct};
use crate::report::Answer;
use crate::snapshot::{HOSTNAME, Keeper, Snapshot, Template};

pub struct Scene<'a> {
    pub snapshot: &'a Snapshot,
    pub apply: &'a ClusterApply,
    pub slots: Vec<Slot>,
    pub looks: Distinct<Look>,
    pub stages: Vec<Stage>,
    pub lots: Vec<Lot>,
    /// In the order of the snapshot's pods.
    pub pods: Vec<PodMoves>,
    /// For each template and each workload, the indexes of its pods.
    pods_of_template: Vec<Vec<usize>>,
    pub pods_of_workload: Vec<Vec<usize>>,
    pub habitats: Habitats,
    pub startup: Startup<'a>,
    /// The resources that pods request. The figures below are in this order.
    pub resources: Vec<&'a str>,
    pub requests: Vec<Vec<u64>>,
    /// For each slot, what the pods take that never leave it.
    pub fixed_load: Vec<Vec<u64>>,
    pub lowest_priority: i64,
    /// For each stage, how many nodes it hits in each zone.
    pub nodes_hit: Vec<Map<String, usize>>,
    /// For each pool, the different looks that its nodes have when the apply ends.
    pub last_looks: Vec<Distinct<usize>>,
    pub has_nodes_on_demand: bool,
}

pub struct PodMoves {
    pub template: usize,
    /// `None` while it waits for a node.
    pub slot: Option<usize>,
    pub is_ready: bool,
    /// The stages that can be the first to take it from its node. Only the last can be certain.
    pub hits: Vec<Hit>,
}

/// Where a slot is, by one topology key.
#[derive(PartialEq, Eq, Hash)]
pub enum Domain<'a> {
    /// Looks leave out the names of nodes, so the slot stands for its own.
    Slot(usize),
    Label(Option<&'a str>),
}

impl<'a> Domain<'a> {
    pub fn of(scene: &'a Scene, slot: usize, key: &str) -> Self {
        if key == HOSTNAME { Self::Slot(slot) } else { Self::Label(scene.domain(slot, key)) }
    }
}

impl PodMoves {
    /// Whether it loses its node.
    pub fn goes(&self) -> Answer {
        Answer::of(self.hits.iter().any(|hit| hit.is_certain), !self.hits.is_empty())
    }

    /// Whether it may ask the scheduler for a node.
    pub fn may_need_a_node(&self) -> bool {
        self.slot.is_none() || !self.hits.is_empty()
    }
}

fn nodes_hit(built: &Slots) -> Vec<Map<String, usize>> {
    let mut nodes = vec![Map::default(); built.stages.len()];
    for slot in &built.slots {
        for hit in &slot.hits {
            *nodes[hit.stage].get_or_default(slot.zone.clone()) += 1;
        }
    }
    nodes
}

fn last_looks(slots: &[Slot], pools: usize) -> Vec<Distinct<usize>> {
    let mut looks = vec![Distinct::default(); pools];
    for slot in slots.iter().filter(|slot| slot.end != End::Removed) {
        looks[slot.pool].insert(slot.last_look());
    }
    looks
}

impl<'a> Scene<'a> {
    pub fn new(snapshot: &'a Snapshot, apply: &'a ClusterApply) -> Self {
        let built = follow(snapshot, apply);
        let startup = Startup::new(snapshot, apply.naming);
        let (habitats, nodes_hit) = (Habitats::new(snapshot, &built, &startup), nodes_hit(&built));
        let Slots { slots, looks, stages, lots } = built;
        let names = snapshot.templates.iter().flat_map(|template| template.requests.keys());
        let resources = distinct(names.map(String::as_str));
        let requests_of = |template: &Template| {
            resources.iter().map(|resource| template.requests.get(*resource).copied().unwrap_or(0)).collect()
        };
        let mut scene = Self {
            snapshot,
            apply,
            pods: Vec::new(),
            pods_of_template: vec![Vec::new(); snapshot.templates.len()],
            pods_of_workload: vec![Vec::new(); snapshot.workloads.len()],
            habitats,
            startup,
            requests: snapshot.templates.iter().map(requests_of).collect(),
            fixed_load: vec![vec![0; resources.len()]; slots.len()],
            lowest_priority: snapshot.templates.iter().map(|template| template.priority).min().unwrap_or(0),
            nodes_hit,
            last_looks: last_looks(&slots, apply.pools.len()),
            has_nodes_on_demand: slots.iter().any(|slot| slot.end == End::OnDemand),
            resources,
            slots,
            looks,
            stages,
            lots,
        };
        scene.add_pods();
        scene
    }

    fn add_pods(&mut self) {
        let mut slot_of_node = vec![None; self.snapshot.nodes.len()];
        for (index, slot) in self.slots.iter().enumerate() {
            if let Some(node) = slot.node {
                slot_of_node[node] = Some(index);
            }
        }
        for (index, pod) in self.snapshot.pods.iter().enumerate() {
            let template = self.snapshot.template_of(pod);
            let keeper = self.keeper(pod.template);
            let slot = pod.node.and_then(|node| slot_of_node[node]);
            let hits = slot.map_or(Vec::new(), |slot| self.hits_on(slot, template));
            let mut moves = PodMoves { template: pod.template, slot, is_ready: !pod.is_unready, hits };
            if slot.is_none() {
                let stages = self.breed(pod.template).stages.iter();
                moves.hits = stages.map(|&stage| Hit { stage, is_certain: false }).collect();
            }
            if let Some(slot) = slot
                && moves.hits.is_empty()
                && !keeper.is_resident()
            {
                for (load, request) in self.fixed_load[slot].iter_mut().zip(&self.requests[pod.template]) {
                    *load = load.saturating_add(*request);
                }
            }
            self.pods_of_template[pod.template].push(index);
            self.pods_of_workload[template.workload].push(index);
            self.pods.push(moves);
        }
    }

    fn hits_on(&self, slot: usize, template: &Template) -> Vec<Hit> {
        let mut hits = Vec::new();
        for hit in &self.slots[slot].hits {
            let evicts = self.stages[hit.stage].evicts(template);
            if evicts == Answer::No {
                continue;
            }
            let is_certain = hit.is_certain && evicts == Answer::Yes;
            hits.push(Hit { stage: hit.stage, is_certain });
            if is_certain {
                break;
            }
        }
        hits
    }

    pub fn surely_heeds_budgets(&self, stage: usize) -> bool {
        let stage = &self.stages[stage];
        let is_roll = matches!(stage.kind, StageKind::Surge(_));
        stage.respects_budgets && !(is_roll && self.apply.pools[stage.pool].may_be_forced)
    }

    pub fn template(&self, index: usize) -> &'a Template {
        &self.snapshot.templates[index]
    }

    pub fn keeper(&self, template: usize) -> Keeper {
        self.snapshot.workloads[self.template(template).workload].keeper
    }

    pub fn breed(&self, template: usize) -> &Breed {
        &self.habitats.breeds[self.habitats.breed_of[template]]
    }

    pub fn habitat(&self, template: usize) -> &Habitat {
        &self.habitats.all[self.breed(template).habitat]
    }

    /// The slots that may admit the template at some time.
    pub fn slots_for(&self, template: usize) -> impl Iterator<Item = &Slot> {
        self.habitat(template).slots.iter().map(|&slot| &self.slots[slot])
    }

    pub fn slots_of_pool(&self, pool: usize) -> Range<usize> {
        self.slots.partition_point(|slot| slot.pool < pool)
            ..self.slots.partition_point(|slot| slot.pool <= pool)
    }

    pub fn admits(&self, look: usize, template: usize) -> Answer {
        self.habitat(template).admits(look)
    }

    pub fn may_admit(&self, look: usize, template: usize) -> bool {
        self.admits(look, template) != Answer::No
    }

    pub fn pods_of(&self, template: usize) -> impl Iterator<Item = &PodMoves> {
        self.pods_of_template[template].iter().map(|&pod| &self.pods[pod])
    }

    /// The lot of a pod that goes only if its node is picked.
    pub fn lot_of(&self, pod: &PodMoves) -> Option<usize> {
        let [Hit { stage, is_certain: false }] = pod.hits[..] else { return None };
        match (self.slots[pod.slot?].end, &self.stages[stage].kind) {
            (End::InLot(lot), StageKind::Remove { .. }) => Some(lot),
            _ => None,
        }
    }

    /// The value of a topology key on a slot when the apply ends.
    pub fn domain(&self, slot: usize, key: &str) -> Option<&str> {
        self.looks[self.slots[slot].last_look()].label(key)
    }
}
