//! Shows that some node keeps room for a pod.
//!
//! The pod is kept off a node only if other pods fill it. That cannot happen to every node if it takes more
//! than all those pods ask for.

use super::demand::{Demand, Demands};
use super::scene::Scene;
use super::slots::End;

/// Sums of floating-point numbers must clear their bound by this much.
const MARGIN: f64 = 1e-9;

pub struct Rooms<'a> {
    scene: &'a Scene<'a>,
    /// For each look, the least that it has of each resource for pods that can move.
    of_look: Vec<Vec<u64>>,
    /// For each slot, the smallest share of a node that it ever has free of each resource.
    least_shares: Vec<Vec<f64>>,
    pub demands: Demands,
}

/// The nodes that a pod cannot count on, though it is not known which they are.
pub struct Missing<'a> {
    /// For each pool, how many are in the middle of a wave.
    pub in_waves: &'a [usize],
    pub taken_by_rivals: usize,
}

/// What it takes to fill one node, in three measures. Any one of them is proof enough.
#[derive(Clone, Copy)]
struct Cost {
    slot: usize,
    by_measure: [f64; 3],
}

/// As a share of a node, against the sum of each pod's largest share.
const OF_A_NODE: usize = 0;
/// As a share of the demand for a resource, against the number of resources that are scarce.
const OF_DEMAND: usize = 1;
/// The same for the small pods alone, which must fill the gaps that large ones leave.
const OF_SMALL_DEMAND: usize = 2;

struct Seeker<'a> {
    requests: &'a [u64],
    /// It includes the pod itself.
    competing: &'a Demand,
    is_at_the_end: bool,
    is_scarce: Vec<bool>,
}

impl<'a> Rooms<'a> {
    pub fn new(scene: &'a Scene) -> Self {
        let mut of_look: Vec<Vec<u64>> = Vec::new();
        for look in &scene.looks {
            of_look.push(scene.resources.iter().map(|resource| look.room(resource).least).collect());
        }
        let demands = Demands::new(scene, &of_look);
        let mut least_shares = Vec::new();
        for (slot, fixed) in scene.slots.iter().zip(&scene.fixed_load) {
            let share = |resource: usize| {
                let room = slot.states.iter().map(|state| of_look[state.look][resource]).min().unwrap_or(0);
                room.saturating_sub(fixed[resource]) as f64 / demands.largest[resource]
            };
            least_shares.push((0..fixed.len()).map(share).collect());
        }
        Self { scene, of_look, least_shares, demands }
    }

    pub fn is_left(&self, template: usize, hosts: &[usize], missing: &Missing, is_at_the_end: bool) -> bool {
        let Some(competing) = self.demands.competing_with(template, is_at_the_end) else { return false };
        let requests = &self.scene.requests[template];
        let other_shares = competing.shares - self.demands.of_pods(requests, 1).shares;
        if self.is_plainly_left(requests, hosts, missing, other_shares) {
            return true;
        }
        let mut seeker =
            Seeker { requests, competing, is_at_the_end, is_scarce: vec![false; requests.len()] };
        let mut costs: Vec<Cost> =
            hosts.iter().map(|&slot| Cost { slot, by_measure: self.cost(slot, &mut seeker) }).collect();
        let scarce_resources = seeker.is_scarce.iter().filter(|is_scarce| **is_scarce).count() as f64;
        self.sum_of_worst(&mut costs, OF_A_NODE, missing) > other_shares + MARGIN
            || self.sum_of_worst(&mut costs, OF_DEMAND, missing) > scarce_resources + MARGIN
            || self.sum_of_worst(&mut costs, OF_SMALL_DEMAND, missing) > scarce_resources + MARGIN
    }

    /// A rougher sum that needs no sorting and ends early. It settles most pods of a large cluster.
    fn is_plainly_left(
        &self,
        requests: &[u64],
        hosts: &[usize],
        missing: &Missing,
        other_shares: f64,
    ) -> bool {
        let removed = self.scene.lots.iter().map(|lot| lot.removed);
        let lost_hosts = removed
            .chain(missing.in_waves.iter().copied())
            .fold(missing.taken_by_rivals, usize::saturating_add);
        let asked = requests.iter().enumerate().filter(|(_, asked)| **asked > 0);
        let own_shares: Vec<(usize, f64)> = asked
            .map(|(resource, &asked)| (resource, asked as f64 / self.demands.largest[resource]))
            .collect();
        // No host costs more than a whole node, so that is the most that a lost one takes away.
        let mut to_outweigh = other_shares + lost_hosts as f64 + MARGIN;
        for &slot in hosts {
            let spare = own_shares.iter().map(|&(resource, own)| self.least_shares[slot][resource] - own);
            to_outweigh -= spare.fold(1.0, f64::min).max(0.0);
            if to_outweigh < 0.0 {
                return true;
            }
        }
        false
    }

    fn cost(&self, slot: usize, seeker: &mut Seeker) -> [f64; 3] {
        let states = &self.scene.slots[slot].states;
        let mut cost = [f64::INFINITY; 3];
        for state in if seeker.is_at_the_end { &states[states.len() - 1..] } else { &states[..] } {
            for (resource, &asked) in seeker.requests.iter().enumerate().filter(|(_, asked)| **asked > 0) {
                let room =
                    self.of_look[state.look][resource].saturating_sub(self.scene.fixed_load[slot][resource]);
                let Some(spare) = room.checked_sub(asked) else { return [0.0; 3] };
                let (demand, largest) =
                    (&seeker.competing.by_resource[resource], self.demands.largest[resource]);
                let (to_fill, of_others) = (spare as f64 + 1.0, demand.total - asked as f64);
                if to_fill > of_others {
                    continue;
                }
                let gap = (to_fill - demand.most_taken_by_large(room, largest) as f64).max(0.0);
                if gap > demand.small {
                    continue;
                }
                seeker.is_scarce[resource] = true;
                cost[OF_A_NODE] = cost[OF_A_NODE].min(to_fill / largest);
                cost[OF_DEMAND] = cost[OF_DEMAND].min(to_fill / of_others);
                cost[OF_SMALL_DEMAND] = cost[OF_SMALL_DEMAND].min(gap / demand.small.max(1.0));
            }
        }
        cost
    }

    /// The sum of the costs, once the best hosts are removed, drained or taken.
    fn sum_of_worst(&self, costs: &mut [Cost], measure: usize, missing: &Missing) -> f64 {
        let mut removed: Vec<usize> = self.scene.lots.iter().map(|lot| lot.removed).collect();
        let mut in_waves = missing.in_waves.to_vec();
        let mut taken = missing.taken_by_rivals;
        if taken > 0 || !removed.is_empty() || in_waves.iter().any(|&nodes| nodes > 0) {
            costs
                .sort_unstable_by(|one, other| other.by_measure[measure].total_cmp(&one.by_measure[measure]));
        }
        let mut sum = 0.0;
        for cost in costs {
            let slot = &self.scene.slots[cost.slot];
            if let End::InLot(lot) = slot.end
                && removed[lot] > 0
            {
                removed[lot] -= 1;
            } else if in_waves[slot.pool] > 0 {
                in_waves[slot.pool] -= 1;
            } else if taken > 0 {
                taken -= 1;
            } else {
                sum += cost.by_measure[measure];
            }
        }
        sum
    }
}
