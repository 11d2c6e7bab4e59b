//! Shows that a pod finds a node, however the other pods are placed.
//!
//! A pod stays pending only if every node that admits it is taken by a rival or is too full.

use std::cell::RefCell;
use std::collections::BTreeSet;

use super::exposure::Exposure;
use super::look::Refusal;
use super::room::{Missing, Rooms};
use super::scene::Scene;
use super::slots::{End, Slot, StageKind, State};
use crate::groups::{Distinct, Map};
use crate::report::Answer;
use crate::snapshot::{HOSTNAME, PodTerm, Spread};

/// Each is a stronger claim than the one before.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum When {
    ByTheEnd,
    BeforeTheNextWave,
    AtOnce,
}

pub struct Landing<'a> {
    scene: &'a Scene<'a>,
    rooms: Rooms<'a>,
    /// For each template, the terms of anti-affinity by which other templates keep it away.
    repelled_by: Vec<Vec<Repulsion<'a>>>,
    answers: RefCell<Map<Question<'a>, Result<(), Refusal>>>,
}

/// All that a search depends on, for a pod without rivals.
#[derive(PartialEq, Eq, Hash)]
struct Question<'a> {
    breed: usize,
    reach: Option<usize>,
    affinity: &'a [PodTerm],
    spread: &'a [Spread],
    /// For each spread constraint, whether it counts the pod itself.
    counts_itself: Vec<bool>,
    when: When,
    first_stage: Option<usize>,
    only_pool: Option<usize>,
}

#[derive(Clone, Copy)]
struct Repulsion<'a> {
    by: usize,
    key: &'a str,
}

/// The pods that can keep one pod out of the domains of one topology key.
#[derive(Default)]
struct Rivals {
    /// The slots of those that never move.
    fixed: Vec<usize>,
    /// How many domains the others can take.
    roaming: usize,
    has_daemon: bool,
}

/// One question: whether a pod of this template lands in time.
struct Search<'a, 'scene> {
    landing: &'a Landing<'scene>,
    exposure: &'a Exposure<'a>,
    template: usize,
    when: When,
}

impl<'a> Landing<'a> {
    pub fn new(scene: &'a Scene) -> Self {
        let mut repelled_by = vec![Vec::new(); scene.snapshot.templates.len()];
        for (by, template) in scene.snapshot.templates.iter().enumerate() {
            for term in &template.anti_affinity {
                for &peer in term.peers.iter() {
                    repelled_by[peer].push(Repulsion { by, key: &term.topology_key });
                }
            }
        }
        Self { scene, rooms: Rooms::new(scene), repelled_by, answers: RefCell::default() }
    }

    /// The templates that a pod of this one may not share a domain with, by topology key.
    pub fn rival_templates(&self, template: usize) -> Vec<(&'a str, BTreeSet<usize>)> {
        let own = self.scene.template(template);
        let mut rivals: Map<&str, BTreeSet<usize>> = Map::default();
        for term in &own.anti_affinity {
            rivals.get_or_default(&term.topology_key).extend(term.peers.iter());
        }
        for repulsion in &self.repelled_by[template] {
            rivals.get_or_default(repulsion.key).insert(repulsion.by);
        }
        if !own.port_rivals.is_empty() {
            rivals.get_or_default(HOSTNAME).extend(&own.port_rivals);
        }
        rivals.into_sorted()
    }

    /// Shows that a pod lands in time. `Err` holds what may keep the pod from landing.
    pub fn prove(&self, exposure: &Exposure, template: usize, when: When) -> Result<(), Refusal> {
        let search = Search { landing: self, exposure, template, when };
        if !self.rival_templates(template).is_empty() {
            return search.run();
        }
        let own = self.scene.template(template);
        let question = Question {
            breed: self.scene.habitats.breed_of[template],
            reach: self.rooms.demands.reach_of[template],
            affinity: &own.affinity,
            spread: &own.spread,
            counts_itself: own
                .spread
                .iter()
                .map(|it| it.term.peers.binary_search(&template).is_ok())
                .collect(),
            when,
            first_stage: exposure.first_stage,
            only_pool: exposure.only_pool(self.scene),
        };
        self.answers.borrow_mut().get_or_insert_with(question, |_| search.run()).clone()
    }
}

impl Search<'_, '_> {
    fn scene(&self) -> &Scene<'_> {
        self.landing.scene
    }

    fn run(&self) -> Result<(), Refusal> {
        let template = self.scene().template(self.template);
        let habitat = self.scene().habitat(self.template);
        let mut hosts: Vec<usize> =
            habitat.slots.iter().copied().filter(|&slot| self.is_open(slot)).collect();
        if hosts.is_empty() {
            let looks = habitat.looks.iter().filter(|(_, admits)| *admits == Answer::Maybe);
            return Err(looks
                .filter_map(|&(look, _)| self.scene().looks[look].doubt(template))
                .next_back()
                .unwrap_or(Refusal::NotShown));
        }
        for term in &template.affinity {
            self.keep_near_fixed_peers(term, &mut hosts);
        }
        if hosts.is_empty() {
            return Err(Refusal::Affinity);
        }
        let mut rivals = Vec::new();
        for (key, templates) in self.landing.rival_templates(self.template) {
            rivals.push((key, self.rivals(key, &Vec::from_iter(templates))));
        }
        if rivals.is_empty() && template.spread.is_empty() {
            return if self.has_room(&hosts, 0) { Ok(()) } else { Err(Refusal::Crowded) };
        }
        if self.lands_among(&hosts, &rivals) {
            return Ok(());
        }
        Err(if !self.has_room(&hosts, 0) {
            Refusal::Crowded
        } else if !template.spread.is_empty() {
            Refusal::Spread
        } else if template.port_rivals.is_empty() {
            Refusal::AntiAffinity
        } else {
            Refusal::HostPort
        })
    }

    /// Whether the slot surely has a node that admits the pod, for as long as it matters.
    fn is_open(&self, index: usize) -> bool {
        let scene = self.scene();
        let slot = &scene.slots[index];
        let admits = |state: &State| scene.admits(state.look, self.template) == Answer::Yes;
        match (self.when, slot.end) {
            (_, End::Removed | End::Unsure) => false,
            (When::ByTheEnd, _) => admits(&slot.states[slot.states.len() - 1]),
            (_, End::OnDemand) => false,
            _ => {
                let since = self.exposure.first_stage_in(scene, slot.pool);
                let is_there = slot.states[0].since.is_none() || slot.states[0].since < since;
                is_there && self.exposure.states_met(scene, slot).iter().all(admits)
            }
        }
    }

    /// A peer that moves may be anywhere or nowhere, so only the others can be relied on.
    fn keep_near_fixed_peers(&self, term: &PodTerm, hosts: &mut Vec<usize>) {
        let scene = self.scene();
        let peers = term.peers.iter().flat_map(|&peer| scene.pods_of(peer));
        let fixed: Distinct<usize> =
            peers.filter(|pod| pod.hits.is_empty()).filter_map(|pod| pod.slot).collect();
        if term.is_inexact {
            hosts.clear();
        } else if term.topology_key == HOSTNAME {
            hosts.retain(|host| fixed.contains(host));
        } else {
            let domains: Distinct<&str> =
                fixed.iter().filter_map(|&slot| scene.domain(slot, &term.topology_key)).collect();
            hosts.retain(|&host| {
                scene.domain(host, &term.topology_key).is_some_and(|domain| domains.contains(domain))
            });
        }
    }

    fn rivals(&self, key: &str, templates: &[usize]) -> Rivals {
        let scene = self.scene();
        let mut rivals = Rivals::default();
        for &template in templates {
            let is_resident = scene.keeper(template).is_resident();
            rivals.has_daemon |= is_resident;
            let can_come = !is_resident && self.may_meet(template, key);
            for pod in scene.pods_of(template) {
                if is_resident || !pod.may_need_a_node() {
                    rivals.fixed.extend(pod.slot);
                } else if can_come {
                    rivals.roaming += 1;
                }
            }
            // A pod is no rival of itself.
            if can_come && template == self.template {
                rivals.roaming -= 1;
            }
        }
        rivals
    }

    /// Whether a moving pod of another template can be in a domain where this one can.
    fn may_meet(&self, other: usize, key: &str) -> bool {
        let demands = &self.landing.rooms.demands;
        let (Some(own), Some(theirs)) = (demands.reach(self.template), demands.reach(other)) else {
            return false;
        };
        let shares_a_look = !own.is_disjoint(theirs);
        if shares_a_look || key == HOSTNAME {
            return shares_a_look;
        }
        let domains = |reach: &BTreeSet<usize>| -> Distinct<Option<&str>> {
            reach.iter().map(|&look| self.scene().looks[look].label(key)).collect()
        };
        let their_domains = domains(theirs);
        domains(own).iter().any(|domain| their_domains.contains(domain))
    }

    fn lands_among(&self, hosts: &[usize], rivals: &[(&str, Rivals)]) -> bool {
        let scene = self.scene();
        let mut hosts = hosts.to_vec();
        // How many domains of each key may be closed by the time that the pod needs one.
        let mut closed: Map<&str, usize> = Map::default();
        for &(key, ref rivals) in rivals {
            if key == HOSTNAME {
                let taken: Distinct<usize> = rivals.fixed.iter().copied().collect();
                hosts.retain(|host| {
                    !taken.contains(host) && (!rivals.has_daemon || scene.slots[*host].node.is_some())
                });
            } else {
                let taken: Distinct<_> = rivals.fixed.iter().map(|&slot| scene.domain(slot, key)).collect();
                hosts.retain(|&host| !taken.contains(&scene.domain(host, key)));
            }
            *closed.get_or_default(key) += rivals.roaming;
        }
        // A constraint whose key nothing else closes, so that its emptiest domain is always open.
        let mut lone_spread: Option<&Spread> = None;
        for spread in &scene.template(self.template).spread {
            // A domain refuses a pod only if it holds at least `maxSkew` of its peers.
            let key = spread.term.topology_key.as_str();
            let peers = self.rivals(key, &spread.term.peers);
            let may_close = (peers.fixed.len() + peers.roaming) / spread.max_skew.max(1) as usize;
            let so_far = closed.get_or_default(key);
            if key != HOSTNAME && *so_far == 0 {
                lone_spread = Some(spread);
            } else if lone_spread.is_some_and(|earlier| earlier.term.topology_key == key) {
                lone_spread = None;
            }
            *so_far += may_close;
        }
        let closed_hosts = closed.get(HOSTNAME).copied().unwrap_or(0);
        let mut closed = closed.into_iter().filter(|(key, _)| *key != HOSTNAME);
        let Some((key, closed_domains)) = closed.next() else {
            return self.has_room(&hosts, closed_hosts);
        };
        // Nothing can be shown where the domains of two keys close together.
        if closed.next().is_some() {
            return false;
        }
        let open = self.open_domains(&hosts, key, closed_hosts);
        open.len() > closed_domains || lone_spread.is_some_and(|spread| self.has_every_domain(spread, &open))
    }

    fn open_domains(&self, hosts: &[usize], key: &str, closed_hosts: usize) -> Distinct<&str> {
        let mut by_domain: Map<&str, Vec<usize>> = Map::default();
        for &host in hosts {
            if let Some(domain) = self.scene().domain(host, key) {
                by_domain.get_or_default(domain).push(host);
            }
        }
        by_domain
            .iter()
            .filter(|(_, hosts)| self.has_room(hosts, closed_hosts))
            .map(|(domain, _)| *domain)
            .collect()
    }

    /// The emptiest domain always takes a pod, so it lands if every domain that counts has room.
    fn has_every_domain(&self, spread: &Spread, open: &Distinct<&str>) -> bool {
        let scene = self.scene();
        let counts = |slot: &&Slot| self.when != When::ByTheEnd || slot.end != End::Removed;
        let looks: Distinct<usize> =
            scene.slots.iter().filter(counts).flat_map(|slot| &slot.states).map(|state| state.look).collect();
        let is_open_or_ignored = |look: usize| {
            let look = &scene.looks[look];
            let is_counted = look.may_count_for(spread, scene.template(self.template));
            !is_counted || look.label(&spread.term.topology_key).is_none_or(|domain| open.contains(domain))
        };
        open.len() >= spread.min_domains as usize && looks.into_iter().all(is_open_or_ignored)
    }

    /// Whether some host keeps room for the pod, though rivals take any `closed_hosts` of them.
    fn has_room(&self, hosts: &[usize], closed_hosts: usize) -> bool {
        let missing = Missing { in_waves: &self.unavailable_by_pool(), taken_by_rivals: closed_hosts };
        self.landing.rooms.is_left(self.template, hosts, &missing, self.when == When::ByTheEnd)
    }

    fn unavailable_by_pool(&self) -> Vec<usize> {
        let scene = self.scene();
        let mut unavailable = vec![0; scene.apply.pools.len()];
        // Another pool may be in the middle of a wave when this one is between two.
        let between_waves =
            if self.when == When::BeforeTheNextWave { self.exposure.only_pool(scene) } else { None };
        for stage in &scene.stages {
            if let StageKind::Surge(waves) = stage.kind
                && self.when != When::ByTheEnd
                && between_waves != Some(stage.pool)
            {
                unavailable[stage.pool] = waves.most_unavailable().max(unavailable[stage.pool]);
            }
        }
        unavailable
    }
}
