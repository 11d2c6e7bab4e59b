//! Which nodes would take a pod that had them to itself.
//!
//! A large cluster has far fewer breeds than templates, and fewer habitats still. Whatever is worked out
//! for every node is therefore worked out for these, so that the work does not grow with pods times nodes.

use std::collections::BTreeSet;

use super::look::{Look, Refusal};
use super::look_index::LookIndex;
use super::slots::Slots;
use super::startup::Startup;
use crate::groups::Distinct;
use crate::report::Answer;
use crate::snapshot::{Peers, Snapshot, Template, ZONE};

/// Templates that ask the same of a node.
pub struct Breed {
    pub habitat: usize,
    /// What may keep a pod from starting on some node that the scheduler can pick.
    pub obstacle: Option<Refusal>,
    /// The stages that evict a pod from some node on which it can land, in order.
    pub stages: Vec<usize>,
}

/// The nodes that may admit some breeds. The looks and the slots are in order.
pub struct Habitat {
    /// No answer is `No`.
    pub looks: Vec<(usize, Answer)>,
    /// The slots that have one of the looks at some time.
    pub slots: Vec<usize>,
    pub zones: Vec<Option<String>>,
    /// The stages that hit a slot once it has had one of the looks.
    stages: BTreeSet<usize>,
}

#[derive(Default)]
pub struct Habitats {
    /// For each template, the index of its breed.
    pub breed_of: Vec<usize>,
    pub breeds: Vec<Breed>,
    pub all: Vec<Habitat>,
}

/// The looks that may admit a template, and what may keep its pods from starting there.
struct Admissions {
    looks: Vec<(usize, Answer)>,
    obstacle: Option<Refusal>,
}

impl Habitats {
    pub fn new(snapshot: &Snapshot, built: &Slots, startup: &Startup) -> Self {
        let index = LookIndex::new(&built.looks);
        let mut slots_of_look = vec![Vec::new(); built.looks.len()];
        for (position, slot) in built.slots.iter().enumerate() {
            for state in &slot.states {
                slots_of_look[state.look].push(position);
            }
        }
        let mut habitats = Self::default();
        let mut known_breeds = Distinct::default();
        let mut known_habitats = Distinct::default();
        for (position, template) in snapshot.templates.iter().enumerate() {
            let breed =
                known_breeds.position_or_insert((demands_on_a_node(template), startup.machine(position)));
            habitats.breed_of.push(breed);
            if breed < habitats.breeds.len() {
                continue;
            }
            let Admissions { looks, obstacle } =
                admissions(&built.looks, &index, startup, template, position);
            let habitat = known_habitats.position_or_insert(looks);
            if habitat == habitats.all.len() {
                habitats.all.push(Habitat::new(&known_habitats[habitat], built, &slots_of_look));
            }
            let at_risk = &habitats.all[habitat].stages;
            let evicts = |stage: &usize| built.stages[*stage].evicts(template) != Answer::No;
            habitats.breeds.push(Breed {
                habitat,
                obstacle,
                stages: at_risk.iter().copied().filter(evicts).collect(),
            });
        }
        habitats
    }
}

/// The template without its owner and without the other pods that it reckons with.
fn demands_on_a_node(template: &Template) -> Template {
    let mut demands = Template {
        workload: 0,
        budgets: Vec::new(),
        port_rivals: Vec::new(),
        affinity: Vec::new(),
        anti_affinity: Vec::new(),
        ..template.clone()
    };
    for spread in &mut demands.spread {
        spread.term.peers = Peers::default();
    }
    demands
}

fn admissions(
    looks: &Distinct<Look>,
    index: &LookIndex,
    startup: &Startup,
    template: &Template,
    position: usize,
) -> Admissions {
    let mut found = Admissions { looks: Vec::new(), obstacle: None };
    for look in index.candidates(template) {
        let mut answer = looks[look].admits(template);
        if answer != Answer::No
            && let Some(obstacle) = startup.obstacle(&looks[look], position)
        {
            answer = Answer::of(false, !obstacle.is_certain);
            found.obstacle = Some(obstacle.refusal);
        }
        if answer != Answer::No {
            found.looks.push((look, answer));
        }
    }
    found
}

impl Habitat {
    fn new(looks: &[(usize, Answer)], built: &Slots, slots_of_look: &[Vec<usize>]) -> Self {
        let mut habitat =
            Self { looks: looks.to_vec(), slots: Vec::new(), zones: Vec::new(), stages: BTreeSet::new() };
        for &(look, _) in looks {
            habitat.slots.extend(&slots_of_look[look]);
            let zone = built.looks[look].label(ZONE).map(String::from);
            if !habitat.zones.contains(&zone) {
                habitat.zones.push(zone);
            }
        }
        habitat.slots.sort_unstable();
        habitat.slots.dedup();
        for slot in habitat.slots.iter().map(|&slot| &built.slots[slot]) {
            let first = slot.states.iter().find(|state| habitat.admits(state.look) != Answer::No);
            let later =
                slot.hits.iter().filter(|hit| first.is_some_and(|state| state.since < Some(hit.stage)));
            habitat.stages.extend(later.map(|hit| hit.stage));
        }
        habitat
    }

    pub fn admits(&self, look: usize) -> Answer {
        let position = self.looks.binary_search_by_key(&look, |(look, _)| *look);
        position.map_or(Answer::No, |position| self.looks[position].1)
    }
}
