//! What the moving pods ask for, summed over those that can come to the same nodes.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use super::scene::Scene;
use super::slots::End;
use crate::groups::{Distinct, Map};

/// A request above this share of a node is large. Few fit on one node, so they may leave gaps that no
/// other large pod can fill.
const LARGE_SHARE: f64 = 1.0 / 12.0;
/// With more ways to combine them than this, large pods are taken to fill any node exactly.
const MOST_COMBINATIONS: usize = 2000;

pub struct Demands {
    /// For each template that may need a node, the index of its reach.
    pub reach_of: Vec<Option<usize>>,
    reaches: Vec<Reach>,
    /// The largest node's room, by which different resources are made comparable.
    pub largest: Vec<f64>,
}

/// The looks on which some pods can be, and the pods that compete for them.
#[derive(Default)]
struct Reach {
    looks: BTreeSet<usize>,
    meanwhile: Demand,
    /// Without the pods that fit only nodes which are gone by then.
    at_the_end: Demand,
}

#[derive(Clone, Default)]
pub struct Demand {
    pub by_resource: Vec<ResourceDemand>,
    /// The sum of each pod's largest share of a node.
    pub shares: f64,
}

#[derive(Clone, Default)]
pub struct ResourceDemand {
    pub total: f64,
    /// The sum of the requests that are not large.
    pub small: f64,
    /// How many pods have each large request.
    large: Map<u64, usize>,
    /// The sums of large requests that a node can hold, the smallest first. `None` if there are too many.
    combinations: OnceCell<Option<Vec<u64>>>,
}

impl Demands {
    pub fn new(scene: &Scene, rooms: &[Vec<u64>]) -> Self {
        let largest =
            |resource: usize| rooms.iter().map(|room| room[resource]).max().unwrap_or(0).max(1) as f64;
        let mut demands = Self {
            reach_of: vec![None; scene.snapshot.templates.len()],
            reaches: Vec::new(),
            largest: (0..scene.resources.len()).map(largest).collect(),
        };
        let mut own_demands: Vec<Demand> = Vec::new();
        let mut known = Distinct::default();
        for template in 0..scene.snapshot.templates.len() {
            let movers = scene.pods_of(template).filter(|pod| pod.may_need_a_node()).count();
            if movers == 0 || scene.keeper(template).is_resident() {
                continue;
            }
            let reach =
                known.position_or_insert((scene.breed(template).habitat, foreign_looks(scene, template)));
            if reach == own_demands.len() {
                let mut looks = known[reach].1.clone();
                looks.extend(scene.habitat(template).looks.iter().map(|(look, _)| look));
                demands.reaches.push(Reach { looks, ..Reach::default() });
                own_demands.push(Demand::default());
            }
            demands.reach_of[template] = Some(reach);
            own_demands[reach].add(&demands.of_pods(&scene.requests[template], movers));
        }
        demands.add_competitors(scene, &own_demands);
        demands
    }

    /// `own_demands` has one entry for each reach.
    fn add_competitors(&mut self, scene: &Scene, own_demands: &[Demand]) {
        let mut reaches_of_look: Vec<Vec<usize>> = vec![Vec::new(); scene.looks.len()];
        for (index, reach) in self.reaches.iter().enumerate() {
            for &look in &reach.looks {
                reaches_of_look[look].push(index);
            }
        }
        let lasting = lasting_looks(scene);
        for reach in &mut self.reaches {
            let mut met_meanwhile: BTreeSet<usize> = BTreeSet::new();
            let mut met_at_the_end: BTreeSet<usize> = BTreeSet::new();
            for &look in &reach.looks {
                met_meanwhile.extend(&reaches_of_look[look]);
                if lasting[look] {
                    met_at_the_end.extend(&reaches_of_look[look]);
                }
            }
            for other in met_meanwhile {
                reach.meanwhile.add(&own_demands[other]);
            }
            for other in met_at_the_end {
                reach.at_the_end.add(&own_demands[other]);
            }
        }
    }

    pub fn of_pods(&self, requests: &[u64], pods: usize) -> Demand {
        let mut demand = Demand::default();
        for (&request, largest) in requests.iter().zip(&self.largest) {
            let (share, total) = (request as f64 / largest, request as f64 * pods as f64);
            demand.shares = demand.shares.max(share * pods as f64);
            demand.by_resource.push(if share > LARGE_SHARE {
                ResourceDemand {
                    total,
                    large: Map::from_iter([(request, pods)]),
                    ..ResourceDemand::default()
                }
            } else {
                ResourceDemand { total, small: total, ..ResourceDemand::default() }
            });
        }
        demand
    }

    /// The looks on which a moving pod of the template can be.
    pub fn reach(&self, template: usize) -> Option<&BTreeSet<usize>> {
        Some(&self.reaches[self.reach_of[template]?].looks)
    }

    /// All the pods that can be where one of this template can, itself included.
    pub fn competing_with(&self, template: usize, is_at_the_end: bool) -> Option<&Demand> {
        let reach = &self.reaches[self.reach_of[template]?];
        Some(if is_at_the_end { &reach.at_the_end } else { &reach.meanwhile })
    }
}

/// Until it is moved, a pod takes room where it is today, even on a look that would not admit it again.
fn foreign_looks(scene: &Scene, template: usize) -> BTreeSet<usize> {
    let mut looks = BTreeSet::new();
    for slot in scene.pods_of(template).filter(|pod| pod.may_need_a_node()).filter_map(|pod| pod.slot) {
        let before_renewal = scene.slots[slot].states.iter().take_while(|state| !state.is_fresh);
        looks.extend(before_renewal.map(|state| state.look).filter(|&look| !scene.may_admit(look, template)));
    }
    looks
}

/// For each look, whether some node that is still there at the end has it at some time.
fn lasting_looks(scene: &Scene) -> Vec<bool> {
    let mut lasting = vec![false; scene.looks.len()];
    for slot in scene.slots.iter().filter(|slot| slot.end != End::Removed) {
        let last_renewal = slot.states.iter().rposition(|state| state.is_fresh).unwrap_or(0);
        for state in &slot.states[last_renewal..] {
            lasting[state.look] = true;
        }
    }
    lasting
}

impl Demand {
    fn add(&mut self, other: &Self) {
        self.by_resource.resize_with(other.by_resource.len(), ResourceDemand::default);
        for (sum, more) in self.by_resource.iter_mut().zip(&other.by_resource) {
            sum.total += more.total;
            sum.small += more.small;
            for (&request, &pods) in more.large.iter() {
                *sum.large.get_or_default(request) += pods;
            }
        }
        self.shares += other.shares;
    }
}

impl ResourceDemand {
    /// The most of `room` that large pods can take. No node has more room than `largest`.
    pub fn most_taken_by_large(&self, room: u64, largest: f64) -> u64 {
        match self.combinations.get_or_init(|| self.combine(largest as u64)) {
            Some(sums) => up_to(sums, room).last().copied().unwrap_or(0),
            None => room,
        }
    }

    fn combine(&self, limit: u64) -> Option<Vec<u64>> {
        let mut sums = vec![0];
        for (&request, &pods) in self.large.iter() {
            for _ in 0..(pods as u64).min(limit / request) {
                let more: Vec<u64> = up_to(&sums, limit - request).iter().map(|sum| sum + request).collect();
                sums.extend(more);
                sums.sort_unstable();
                sums.dedup();
                if sums.len() > MOST_COMBINATIONS {
                    return None;
                }
            }
        }
        Some(sums)
    }
}

fn up_to(sums: &[u64], limit: u64) -> &[u64] {
    &sums[..sums.partition_point(|&sum| sum <= limit)]
}
