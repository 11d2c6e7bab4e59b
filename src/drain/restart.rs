//! Finds the pods that keep running on an edited node, but that no node would admit again.

use super::fate::Fate;
use super::scene::Scene;
use super::stranding;
use crate::groups::{Distinct, Map};
use crate::report::Answer;
use crate::snapshot::Keeper;

pub fn add_refusals(scene: &Scene, fates: &mut Vec<Fate>) {
    let last_looks: Distinct<usize> = scene.last_looks.iter().flatten().copied().collect();
    let mut is_shut_out: Map<(usize, usize), bool> = Map::default();
    let mut judged = Distinct::default();
    let mut refused: Vec<Option<Fate>> = scene.snapshot.workloads.iter().map(|_| None).collect();
    for pod in scene.pods.iter().filter(|pod| pod.goes() != Answer::Yes) {
        let Some(slot) = pod.slot.map(|slot| &scene.slots[slot]) else { continue };
        let (template, today) = (scene.template(pod.template), slot.states[0].look);
        let is_replaced = matches!(scene.keeper(pod.template), Keeper::Replicas | Keeper::InOrder);
        if !is_replaced || today == slot.last_look() {
            continue;
        }
        let is_admitted = |look: usize| scene.looks[look].admits(template) != Answer::No;
        let judge = |_: &_| is_admitted(today) && !last_looks.iter().copied().any(is_admitted);
        let breed = scene.habitats.breed_of[pod.template];
        if *is_shut_out.get_or_insert_with((breed, today), judge) && judged.insert((pod.template, today)) {
            let mut fate = Fate::undisturbed(scene, template.workload, slot.pool);
            fate.restart_refusal = Some(stranding::closest_refusal(scene, pod.template, slot.pool));
            refused[template.workload] = Some(fate);
        }
    }
    for fate in fates.iter_mut() {
        fate.restart_refusal = refused[fate.workload].take().and_then(|refused| refused.restart_refusal);
    }
    fates.extend(refused.into_iter().flatten());
}
