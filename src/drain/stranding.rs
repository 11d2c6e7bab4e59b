//! Shows that pods are left without a node, however kindly they are placed.

use itertools::Itertools;

use super::exposure::Exposure;
use super::look::Refusal;
use super::scene::Scene;
use super::slots::{End, Slot};
use crate::groups::{Distinct, distinct};
use crate::report::Answer;
use crate::snapshot::HOSTNAME;

pub struct Stranding {
    /// How many pods have no node at the end, at least.
    pub pods: usize,
    pub refusal: Refusal,
}

/// `None` unless some pod is stranded in every order.
pub fn find(scene: &Scene, exposure: &Exposure) -> Option<Stranding> {
    let by_filter = by_filter(scene, exposure);
    let by_count = by_count(scene, exposure);
    match (by_filter, by_count) {
        (Some(filter), Some(count)) => Some(Stranding { pods: filter.pods.max(count.pods), ..filter }),
        (filter, count) => filter.or(count),
    }
}

/// Whether a pod that lands on the slot at some time can still be there at the end.
fn may_end_on(scene: &Scene, exposure: &Exposure, slot: &Slot, template: usize) -> bool {
    let own = scene.template(template);
    for state in exposure.states_met(scene, slot).iter().rev() {
        if scene.may_admit(state.look, template) {
            return slot.end != End::Removed;
        }
        // A pod from an earlier state does not outlive this one.
        if state.is_fresh || state.since.is_some_and(|stage| scene.stages[stage].evicts(own) == Answer::Yes) {
            break;
        }
    }
    false
}

/// The pods that no node which is left admits.
fn by_filter(scene: &Scene, exposure: &Exposure) -> Option<Stranding> {
    let mut found: Option<Stranding> = None;
    for &template in &exposure.moving_templates {
        let going: Vec<_> = scene.pods_of(template).filter(|pod| pod.goes() == Answer::Yes).collect();
        let Some(slot) = going.first().and_then(|pod| pod.slot) else { continue };
        if scene.slots_for(template).any(|slot| may_end_on(scene, exposure, slot, template)) {
            continue;
        }
        let refusal = closest_refusal(scene, template, scene.slots[slot].pool);
        found.get_or_insert(Stranding { pods: 0, refusal }).pods += going.len();
    }
    found
}

/// Why the nodes that are left refuse a pod. Those of its own pool are asked first.
pub fn closest_refusal(scene: &Scene, template: usize, own_pool: usize) -> Refusal {
    let closest = |looks: &mut dyn Iterator<Item = usize>| {
        looks.filter_map(|look| refusal(scene, look, template)).max_by_key(Refusal::closeness)
    };
    closest(&mut scene.last_looks[own_pool].iter().copied())
        .or_else(|| closest(&mut distinct(scene.last_looks.iter().flatten().copied()).into_iter()))
        .unwrap_or(Refusal::NoNodes)
}

fn refusal(scene: &Scene, look: usize, template: usize) -> Option<Refusal> {
    let look = &scene.looks[look];
    let obstacle = || scene.startup.obstacle(look, template).filter(|obstacle| obstacle.is_certain);
    look.refusal(scene.template(template)).or_else(|| Some(obstacle()?.refusal))
}

/// The pods beyond what the nodes that are left can hold.
fn by_count(scene: &Scene, exposure: &Exposure) -> Option<Stranding> {
    let is_apart = exposure.is_kept_apart(scene, HOSTNAME);
    let placed = exposure.pods.iter().filter(|pod| pod.slot.is_some()).count();
    let may_stay = exposure.pods.iter().filter(|pod| pod.goes() != Answer::Yes);
    let mut own_slots: Vec<usize> = may_stay.filter_map(|pod| pod.slot).collect();
    own_slots.sort_unstable();

    let mut usable = Vec::new();
    let mut places_by_lot = vec![Vec::new(); scene.lots.len()];
    let mut places: usize = 0;
    let first = scene.template(*exposure.moving_templates.first()?);
    let wider_terms = || first.anti_affinity.iter().filter(|term| term.topology_key != HOSTNAME);
    let habitats = exposure.moving_templates.iter().map(|&template| &scene.habitat(template).slots);
    for &index in habitats.chain([&own_slots]).kmerge().dedup() {
        // Most workloads fit many times over, which the first few nodes show.
        if places >= placed && wider_terms().next().is_none() {
            return None;
        }
        let slot = &scene.slots[index];
        let mut newcomers: usize = 0;
        for &template in &exposure.moving_templates {
            if may_end_on(scene, exposure, slot, template) {
                newcomers = newcomers.saturating_add(most_that_fit(scene, index, template));
            }
        }
        let staying =
            own_slots.partition_point(|&own| own <= index) - own_slots.partition_point(|&own| own < index);
        // The room on a node that may go is counted as if it were empty.
        let in_all = if matches!(slot.end, End::InLot(_)) {
            newcomers.max(staying)
        } else {
            newcomers.saturating_add(staying)
        };
        let here = if is_apart { in_all.min(1) } else { in_all };
        if here > 0 {
            usable.push(index);
        }
        match slot.end {
            End::InLot(lot) => places_by_lot[lot].push(here),
            _ => places = places.saturating_add(here.saturating_mul(slot.copies as usize)),
        }
    }
    for (mut in_lot, lot) in places_by_lot.into_iter().zip(&scene.lots) {
        in_lot.sort_unstable();
        places = in_lot.into_iter().rev().take(lot.kept).fold(places, usize::saturating_add);
    }

    let mut refusal = if !is_apart {
        Refusal::Crowded
    } else if first.port_rivals.is_empty() {
        Refusal::AntiAffinity
    } else {
        Refusal::HostPort
    };
    for term in wider_terms() {
        let domains: Option<Distinct<&str>> =
            usable.iter().map(|&slot| scene.domain(slot, &term.topology_key)).collect();
        if let Some(domains) = domains
            && domains.len() < places
            && exposure.is_kept_apart(scene, &term.topology_key)
        {
            (places, refusal) = (domains.len(), Refusal::AntiAffinity);
        }
    }
    if places >= placed {
        return None;
    }
    Some(Stranding { pods: placed - places, refusal })
}

fn most_that_fit(scene: &Scene, slot: usize, template: usize) -> usize {
    let look = &scene.looks[scene.slots[slot].last_look()];
    // A pod can preempt those of a lower priority.
    let may_preempt = scene.template(template).priority > scene.lowest_priority;
    let mut most = usize::MAX;
    for (resource, &request) in scene.requests[template].iter().enumerate() {
        if request == 0 {
            continue;
        }
        let taken = if may_preempt { 0 } else { scene.fixed_load[slot][resource] };
        let fitting = look.room(scene.resources[resource]).most.saturating_sub(taken) / request;
        most = most.min(usize::try_from(fitting).unwrap_or(usize::MAX));
    }
    most
}
