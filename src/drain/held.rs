//! Counts the waves of a roll that disruption budgets hold until the deadline.

use std::collections::{BTreeMap, BTreeSet};

use super::budgets::Blocking;
use super::exposure::Exposure;
use super::fate::Block;
use super::scene::Scene;
use super::slots::StageKind;
use crate::report::{Answer, Range};

/// For each stage, the slots on which a pod is surely held.
#[derive(Default)]
pub struct HeldNodes(BTreeMap<usize, BTreeSet<usize>>);

impl HeldNodes {
    pub fn add(&mut self, exposure: &Exposure, blocking: &Blocking) {
        if blocking.answer != Answer::Yes {
            return;
        }
        // Where the budget allows some evictions, it is only certain that one of its pods is held.
        let holds_all = blocking.allows_none && blocking.cause != Some(Block::UnreadyPods);
        for pod in exposure.movers.iter().rev().take(if holds_all { usize::MAX } else { 1 }) {
            if let Some(hit) = pod.hits.last() {
                self.0.entry(hit.stage).or_default().extend(pod.slot);
            }
        }
    }

    /// By pool and by call of its schedule.
    pub fn waves(&self, scene: &Scene) -> BTreeMap<(usize, usize), Range> {
        let mut by_call = BTreeMap::new();
        for (&stage, slots) in &self.0 {
            if let (Some(call), Some(waves)) = (scene.stages[stage].call, held_waves(scene, stage, slots)) {
                by_call.insert((scene.stages[stage].pool, call), waves);
            }
        }
        by_call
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
