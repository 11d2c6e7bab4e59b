//! Counts the waves of a roll that disruption budgets hold until the deadline.

use std::collections::BTreeSet;

use super::budgets::Blocking;
use super::exposure::Exposure;
use super::fate::{Block, HeldWaves};
use super::scene::Scene;
use super::slots::StageKind;
use crate::groups::Groups;
use crate::report::{Answer, Range};

/// For each stage, the slots on which a pod is surely held.
pub struct HeldNodes(Vec<BTreeSet<usize>>);

impl HeldNodes {
    pub fn new(scene: &Scene) -> Self {
        Self(vec![BTreeSet::new(); scene.stages.len()])
    }

    pub fn add(&mut self, exposure: &Exposure, blocking: &Blocking) {
        if blocking.answer != Answer::Yes {
            return;
        }
        // Where the budget allows some evictions, it is only certain that one of its pods is held.
        let holds_all = blocking.allows_none && blocking.cause != Some(Block::UnreadyPods);
        let held_pods = if holds_all { exposure.movers.len() } else { 1 };
        for pod in exposure.movers.iter().rev().take(held_pods) {
            if let Some(hit) = pod.hits.last() {
                self.0[hit.stage].extend(pod.slot);
            }
        }
    }

    pub fn waves(&self, scene: &Scene) -> Vec<HeldWaves> {
        let mut all = Vec::new();
        for (stage, slots) in self.0.iter().enumerate().filter(|(_, slots)| !slots.is_empty()) {
            if let Some(call) = scene.stages[stage].call
                && let Some(waves) = held_waves(scene, stage, slots)
            {
                all.push(HeldWaves { pool: scene.stages[stage].pool, call, waves });
            }
        }
        all
    }
}

/// The fewest if the held nodes share waves as far as they can, and the most if each has its own.
fn held_waves(scene: &Scene, stage: usize, held: &BTreeSet<usize>) -> Option<Range> {
    let StageKind::Surge(waves) = scene.stages[stage].kind else { return None };
    // By the nodes that share waves: those of one zone, or of the whole pool.
    let mut groups: Groups<&str, usize> = Groups::default();
    for index in scene.slots_of_pool(scene.stages[stage].pool) {
        let slot = &scene.slots[index];
        if slot.is_hit_by(stage) {
            groups.add(if waves.is_by_zone { &slot.zone } else { "" }, index);
        }
    }
    let mut range = Range::default();
    for group in groups.into_values() {
        let (nodes, held_nodes) = (group.len(), group.iter().filter(|index| held.contains(index)).count());
        range.min += held_nodes.div_ceil(waves.at_once.unwrap_or(nodes)) as u32;
        range.max += held_nodes.min(nodes.div_ceil(waves.at_once.unwrap_or(1))) as u32;
    }
    Some(range)
}
