//! Shows that pods land even in a full cluster, when a pool is rolled one node at a time.
//!
//! Each drained node is then matched by an empty one in its zone, which holds whatever the old one held.

use std::collections::BTreeSet;

use super::exposure::Exposure;
use super::habitat::Habitat;
use super::landing::{Landing, When};
use super::scene::{Domain, Scene};
use super::slots::{End, Slot, StageKind};
use crate::groups::{Distinct, Map};
use crate::report::Answer;
use crate::snapshot::{HOSTNAME, Spread};
use crate::sort;

pub struct FreshNodes {
    /// For each pool, how soon the fresh node takes pods. `None` if the argument does not hold there.
    by_pool: Vec<Option<When>>,
    /// The templates that no fresh node admits. They take none from the others.
    left_behind: BTreeSet<usize>,
}

/// Pods that ask for a node, and that the same nodes admit.
#[derive(PartialEq, Eq, Hash)]
struct Arrival {
    habitat: usize,
    /// The one pool that they come from. `None` if there are several, or if they wait for a node today.
    home: Option<usize>,
}

/// The templates of each arrival.
fn arrivals(scene: &Scene, exposures: &[Exposure]) -> Map<Arrival, Vec<usize>> {
    let mut arrivals: Map<Arrival, Vec<usize>> = Map::default();
    let mut add = |template: usize, home: Option<usize>| {
        arrivals.get_or_default(Arrival { habitat: scene.breed(template).habitat, home }).push(template);
    };
    for waiting in scene.pods.iter().filter(|pod| pod.slot.is_none()) {
        add(waiting.template, None);
    }
    for exposure in exposures.iter().filter(|exposure| exposure.keeper.replaces_pods()) {
        for &template in &exposure.moving_templates {
            add(template, exposure.only_pool(scene));
        }
    }
    arrivals
}

impl FreshNodes {
    pub fn new(scene: &Scene, landing: &Landing, exposures: &[Exposure]) -> Self {
        let arrivals = arrivals(scene, exposures);
        let mut fresh = Self { by_pool: Vec::new(), left_behind: BTreeSet::new() };
        for pool in 0..scene.apply.pools.len() {
            let slots = PoolSlots::of(scene, pool);
            let when = slots.pace();
            let holds =
                when.is_some() && slots.never_shrink() && fresh.suits_every_pod(&slots, landing, &arrivals);
            fresh.by_pool.push(if holds { when } else { None });
        }
        fresh
    }

    /// One pod that comes from elsewhere, or has to wait, could take the room of another.
    fn suits_every_pod(
        &mut self,
        slots: &PoolSlots,
        landing: &Landing,
        arrivals: &Map<Arrival, Vec<usize>>,
    ) -> bool {
        for (arrival, templates) in arrivals.iter() {
            let habitat = &slots.scene.habitats.all[arrival.habitat];
            let is_at_home = arrival.home == Some(slots.pool);
            if !slots.may_take(habitat) {
                if is_at_home {
                    self.left_behind.extend(templates);
                }
            } else if !is_at_home || !slots.stay_in(habitat) || !slots.suit(templates, landing) {
                return false;
            }
        }
        true
    }

    pub fn takes(&self, scene: &Scene, exposure: &Exposure, template: usize, when: When) -> bool {
        let pace = exposure.only_pool(scene).and_then(|pool| self.by_pool[pool]);
        pace >= Some(when) && !self.left_behind.contains(&template)
    }
}

struct PoolSlots<'a> {
    scene: &'a Scene<'a>,
    pool: usize,
    /// The distinct ways in which the pool's nodes go through the apply, each as its looks in order.
    histories: Vec<Vec<usize>>,
    fresh_looks: BTreeSet<usize>,
}

impl<'a> PoolSlots<'a> {
    fn of(scene: &'a Scene, pool: usize) -> Self {
        let mut slots = Self { scene, pool, histories: Vec::new(), fresh_looks: BTreeSet::new() };
        let is_rolled = |slot: &&Slot| slot.end == End::Stays && !slot.hits.is_empty();
        for slot in scene.slots[scene.slots_of_pool(pool)].iter().filter(is_rolled) {
            slots.histories.push(slot.states.iter().map(|state| state.look).collect());
            let after_renewal = slot.states.iter().skip_while(|state| !state.is_fresh);
            slots.fresh_looks.extend(after_renewal.map(|state| state.look));
        }
        sort::by(&mut slots.histories, Ord::cmp);
        slots.histories.dedup();
        slots
    }

    /// `None` unless the pool only gains nodes, or is rolled one node at a time.
    fn pace(&self) -> Option<When> {
        let mut pace = None;
        for stage in self.scene.stages.iter().filter(|stage| stage.pool == self.pool) {
            match &stage.kind {
                StageKind::Add => {}
                StageKind::Edit(Some(evicting)) if evicting.is_empty() => {}
                StageKind::Surge(waves) if waves.at_once == Some(1) => {
                    let when =
                        if waves.unavailable == Some(0) { When::AtOnce } else { When::BeforeTheNextWave };
                    pace = Some(pace.map_or(when, |earlier: When| earlier.min(when)));
                }
                _ => return None,
            }
        }
        pace
    }

    fn never_shrink(&self) -> bool {
        let (looks, resources) = (&self.scene.looks, &self.scene.resources);
        let holds_as_much = |pair: &[usize]| {
            resources
                .iter()
                .all(|resource| looks[pair[1]].room(resource).least >= looks[pair[0]].room(resource).least)
        };
        self.histories.iter().all(|history| history.windows(2).all(holds_as_much))
    }

    fn may_take(&self, habitat: &Habitat) -> bool {
        self.fresh_looks.iter().any(|&look| habitat.admits(look) != Answer::No)
    }

    /// Whether every node in the habitat is replaced by one that is surely in it.
    fn stay_in(&self, habitat: &Habitat) -> bool {
        for history in &self.histories {
            let first = history.iter().position(|&look| habitat.admits(look) != Answer::No);
            let Some(first) = first else { continue };
            // The look from before the apply is left out, unless it is the only one.
            let later = &history[first.max(1).min(history.len() - 1)..];
            if later.iter().any(|&look| habitat.admits(look) != Answer::Yes) {
                return false;
            }
        }
        true
    }

    /// Whether each pod of these templates can go to the node that replaces its own.
    fn suit(&self, templates: &[usize], landing: &Landing) -> bool {
        let scene = self.scene;
        let mut judged_spreads = Distinct::default();
        for &template in templates {
            let own = scene.template(template);
            let slots = scene.pods_of(template).filter(|pod| !pod.hits.is_empty()).filter_map(|pod| pod.slot);
            let mut later = slots.flat_map(|slot| &scene.slots[slot].states[1..]);
            if !own.affinity.is_empty()
                || later.any(|state| scene.admits(state.look, template) != Answer::Yes)
            {
                return false;
            }
            for spread in &own.spread {
                let is_new = judged_spreads.insert((scene.habitats.breed_of[template], spread));
                if is_new && !is_within_skew(scene, template, spread) {
                    return false;
                }
            }
            let rivals = landing.rival_templates(template);
            if !rivals.iter().all(|(key, rivals)| is_apart_today(scene, template, key, rivals)) {
                return false;
            }
        }
        true
    }
}

/// A pod can go back to the zone that it left if the zones are within the skew today.
fn is_within_skew(scene: &Scene, template: usize, spread: &Spread) -> bool {
    let key = spread.term.topology_key.as_str();
    let mut pods_by_domain: Map<&str, usize> = Map::default();
    for look in &scene.looks {
        if look.may_count_for(spread, scene.template(template))
            && let Some(domain) = look.label(key)
        {
            pods_by_domain.insert(domain, 0);
        }
    }
    for &peer in spread.term.peers.iter() {
        // A peer without this constraint could upset the balance.
        if !scene.template(peer).spread.contains(spread) {
            return false;
        }
        for slot in scene.pods_of(peer).filter_map(|pod| pod.slot) {
            if let Some(pods) = scene.domain(slot, key).and_then(|domain| pods_by_domain.get_mut(domain)) {
                *pods += 1;
            }
        }
    }
    let (fewest, most) = (pods_by_domain.values().min(), pods_by_domain.values().max());
    key != HOSTNAME
        && pods_by_domain.len() >= spread.min_domains as usize
        && fewest.zip(most).is_some_and(|(fewest, most)| most - fewest <= spread.max_skew as usize)
}

fn is_apart_today(scene: &Scene, template: usize, key: &str, rivals: &BTreeSet<usize>) -> bool {
    let mut rivals_by_domain: Map<Domain, usize> = Map::default();
    for slot in rivals.iter().flat_map(|&rival| scene.pods_of(rival)).filter_map(|pod| pod.slot) {
        *rivals_by_domain.get_or_default(Domain::of(scene, slot, key)) += 1;
    }
    let itself = usize::from(rivals.contains(&template));
    let mut own_slots = scene.pods_of(template).filter_map(|pod| pod.slot);
    own_slots
        .all(|slot| rivals_by_domain.get(&Domain::of(scene, slot, key)).is_none_or(|&pods| pods <= itself))
}
