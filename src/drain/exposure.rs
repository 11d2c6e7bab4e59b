//! What one workload is exposed to: the stages that can hit its pods, and how many they can take at once.

use std::rc::Rc;

use itertools::Itertools;

use super::scene::{Domain, PodMoves, Scene};
use super::slots::{Batch, Lot, Slot, StageKind, State, Waves};
use crate::groups::{Distinct, Map};
use crate::snapshot::{HOSTNAME, Keeper, Spread, Taint, ZONE};
use crate::sort;

pub struct Exposure<'a> {
    pub workload: usize,
    pub keeper: Keeper,
    pub pods: Vec<&'a PodMoves>,
    /// Its pods that lose their node, or may.
    pub movers: Vec<&'a PodMoves>,
    pub moving_templates: Vec<usize>,
    /// The stages that can hit a pod where it is today, or where it lands. They are in order, and so by pool.
    pub stages: Rc<[usize]>,
    /// If all its moving pods are in one pool, that pool's first stage that can hit one.
    pub first_stage: Option<usize>,
}

/// All that decides the stages of an exposure. Workloads that have the same share one list.
#[derive(PartialEq, Eq, Hash)]
struct Course {
    /// The breeds of the pods that come back.
    breeds: Vec<usize>,
    /// The stages that hit a pod where it is today, if those of its breed do not cover them.
    other_stages: Vec<usize>,
    first_stage: Option<usize>,
}

impl Course {
    fn stages(&self, scene: &Scene) -> Rc<[usize]> {
        let is_past = |stage: usize| {
            self.first_stage
                .is_some_and(|first| stage < first && scene.stages[stage].pool == scene.stages[first].pool)
        };
        let mut stages = self.other_stages.clone();
        for &breed in &self.breeds {
            stages.extend(scene.habitats.breeds[breed].stages.iter().filter(|&&stage| !is_past(stage)));
        }
        sort::ascending(stages).into()
    }
}

impl<'a> Exposure<'a> {
    /// One for each workload of which some pod can lose its node.
    pub fn all(scene: &'a Scene) -> Vec<Self> {
        let mut courses = Map::default();
        (0..scene.snapshot.workloads.len())
            .filter_map(|workload| Self::of(scene, workload, &mut courses))
            .collect()
    }

    fn of(scene: &'a Scene, workload: usize, courses: &mut Map<Course, Rc<[usize]>>) -> Option<Self> {
        let keeper = scene.snapshot.workloads[workload].keeper;
        let pods: Vec<&PodMoves> =
            scene.pods_of_workload[workload].iter().map(|&pod| &scene.pods[pod]).collect();
        let movers: Vec<&PodMoves> = pods.iter().copied().filter(|pod| !pod.hits.is_empty()).collect();
        if movers.is_empty() || keeper == Keeper::Node {
            return None;
        }
        let hit_stages = || movers.iter().flat_map(|pod| &pod.hits).map(|hit| hit.stage);
        let is_in_one_pool = hit_stages().map(|stage| scene.stages[stage].pool).all_equal();
        let first_stage = if is_in_one_pool { hit_stages().min() } else { None };
        let moving_templates = sort::ascending(movers.iter().map(|pod| pod.template));

        let mut course =
            Course { breeds: Vec::new(), other_stages: sort::ascending(hit_stages()), first_stage };
        if keeper.replaces_pods() {
            course.breeds =
                sort::ascending(moving_templates.iter().map(|&template| scene.habitats.breed_of[template]));
            for &template in &moving_templates {
                course
                    .other_stages
                    .retain(|stage| scene.breed(template).stages.binary_search(stage).is_err());
            }
        }
        let stages = courses.get_or_insert_with(course, |course| course.stages(scene)).clone();
        Some(Self { workload, keeper, pods, movers, moving_templates, stages, first_stage })
    }

    pub fn ready(&self) -> impl Iterator<Item = &'a PodMoves> {
        self.pods.iter().copied().filter(|pod| pod.is_ready)
    }

    /// The one pool in which all its stages are, if there is one.
    pub fn only_pool(&self, scene: &Scene) -> Option<usize> {
        let pool = scene.stages[*self.stages.first()?].pool;
        (scene.stages[*self.stages.last()?].pool == pool).then_some(pool)
    }

    /// The states of a slot that its evicted pods can meet. Those before its first stage are over by then.
    pub fn states_met<'s>(&self, scene: &Scene, slot: &'s Slot) -> &'s [State] {
        match self.first_stage_in(scene, slot.pool) {
            Some(stage) => slot.states_from(stage),
            None => &slot.states,
        }
    }

    pub fn first_stage_in(&self, scene: &Scene, pool: usize) -> Option<usize> {
        self.first_stage.filter(|&stage| scene.stages[stage].pool == pool)
    }

    pub fn only_meets_budgeted_drains(&self, scene: &Scene) -> bool {
        self.stages.iter().all(|&stage| scene.surely_heeds_budgets(stage))
    }

    /// A pod that tolerates the cordon can land on a node that is being drained.
    pub fn ignores_cordons(&self, scene: &Scene) -> bool {
        self.moving_templates.iter().any(|&template| scene.template(template).tolerates(&Taint::cordon()))
    }

    /// Whether no two of its pods can share a domain of this topology key.
    pub fn is_kept_apart(&self, scene: &Scene, key: &str) -> bool {
        let templates = sort::ascending(self.pods.iter().map(|pod| pod.template));
        let covers_all = |peers: &[usize]| templates.iter().all(|own| peers.contains(own));
        let demands_it = |&index: &usize| {
            let template = scene.template(index);
            let mut terms =
                template.anti_affinity.iter().filter(|term| term.topology_key == key && !term.is_inexact);
            terms.any(|term| covers_all(&term.peers))
                || (key == HOSTNAME && covers_all(&template.port_rivals))
        };
        // A rule holds only when a pod is placed, so pods from before it may share a domain.
        templates.iter().all(demands_it) && self.pods_by_domain(scene, key).values().all(|&pods| pods == 1)
    }

    fn pods_by_domain<'s>(&self, scene: &'s Scene, key: &str) -> Map<Domain<'s>, usize> {
        let mut pods = Map::default();
        for slot in self.pods.iter().filter_map(|pod| pod.slot) {
            *pods.get_or_default(Domain::of(scene, slot, key)) += 1;
        }
        pods
    }

    /// The most of its pods that can be evicted before the first of them is back.
    pub fn most_at_once(&self, scene: &Scene) -> usize {
        let mut most = 0;
        for in_pool in self.stages.chunk_by(|&one, &other| scene.stages[one].pool == scene.stages[other].pool)
        {
            most += in_pool.iter().map(|&stage| self.most_in_stage(scene, stage)).max().unwrap_or(0);
            if most >= self.may_move() {
                return self.may_move();
            }
        }
        most
    }

    /// A pod that waits for a node today may find one, and then lose it.
    fn may_move(&self) -> usize {
        self.pods.iter().filter(|pod| pod.may_need_a_node()).count()
    }

    fn most_in_stage(&self, scene: &Scene, stage: usize) -> usize {
        let is_apart = self.is_kept_apart(scene, HOSTNAME);
        match scene.stages[stage].kind {
            StageKind::Surge(Waves { at_once, is_by_zone, .. }) => {
                let mut most = self.may_move();
                if is_apart && let Some(nodes) = at_once {
                    most = most.min(nodes);
                }
                if is_by_zone {
                    most = most.min(self.most_in_a_zone(scene));
                }
                most
            }
            // All the nodes are cordoned first, so the pods cannot gather on them.
            StageKind::Remove { batch: Batch::All, .. } if self.stages.len() == 1 => self.movers.len(),
            StageKind::Remove { batch: Batch::Nodes(nodes), .. } if self.stages.len() == 1 => {
                let mut slots: Vec<Option<usize>> = self.movers.iter().map(|pod| pod.slot).collect();
                sort::by(&mut slots, Ord::cmp);
                let mut counts: Vec<usize> = slots.chunk_by(PartialEq::eq).map(<[_]>::len).collect();
                counts.sort_unstable();
                counts.iter().rev().take(nodes).sum()
            }
            StageKind::Remove { batch: Batch::Nodes(nodes), .. } if is_apart => nodes.min(self.may_move()),
            _ => self.may_move(),
        }
    }

    fn most_in_a_zone(&self, scene: &Scene) -> usize {
        if self.is_kept_apart(scene, ZONE) {
            return 1;
        }
        let mut able: Map<Domain, usize> = Map::default();
        for pod in self.pods.iter().filter(|pod| pod.may_need_a_node()) {
            let mut zones: Vec<_> = scene.habitat(pod.template).zones.iter().map(Option::as_deref).collect();
            let own_zone = pod.slot.map(|slot| scene.domain(slot, ZONE));
            zones.extend(own_zone.filter(|zone| !zones.contains(zone)));
            for zone in zones {
                *able.get_or_default(Domain::Label(zone)) += 1;
            }
        }
        let by_reach = able.values().copied().max().unwrap_or(0);
        self.most_by_zone_spread(scene).map_or(by_reach, |by_spread| by_spread.min(by_reach))
    }

    /// A zone takes a pod only while it is within the skew of every other, and those hold the rest.
    fn most_by_zone_spread(&self, scene: &Scene) -> Option<usize> {
        let templates = sort::ascending(self.pods.iter().map(|pod| pod.template));
        let is_among_own = |spread: &&Spread| {
            spread.term.topology_key == ZONE
                && spread.term.peers.iter().copied().eq(templates.iter().copied())
        };
        let mut skew = 0;
        for &template in &self.moving_templates {
            skew = scene.template(template).spread.iter().find(is_among_own)?.max_skew.max(skew);
        }
        let today = self.pods_by_domain(scene, ZONE);
        // The zones that hold its pods today keep counting only if they keep their nodes.
        if self.stages.iter().any(|&stage| !matches!(scene.stages[stage].kind, StageKind::Surge(_))) {
            return None;
        }
        let zones = today.len().max(1);
        let by_skew = (self.pods.len() + (zones - 1) * skew as usize) / zones;
        Some(today.values().copied().fold(by_skew, usize::max))
    }

    /// Whether the pods sit on more nodes of some lot than `nodes` gives for that lot.
    pub fn outnumber_a_lot(scene: &Scene, pods: &[&PodMoves], nodes: fn(&Lot) -> usize) -> bool {
        let mut slots = Distinct::default();
        let mut nodes_by_lot = vec![0; scene.lots.len()];
        for pod in pods {
            if let (Some(lot), Some(slot)) = (scene.lot_of(pod), pod.slot)
                && slots.insert(slot)
            {
                nodes_by_lot[lot] += 1;
            }
        }
        nodes_by_lot.into_iter().zip(&scene.lots).any(|(own, lot)| own > nodes(lot))
    }
}
