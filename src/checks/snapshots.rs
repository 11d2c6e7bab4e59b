//! Finds the snapshots that may be of a plan's clusters, so that a fleet's plans do not each try them all.

use crate::groups::{Groups, distinct};
use crate::plan::Plan;
use crate::snapshot::Snapshot;

#[derive(Default)]
pub struct Snapshots<'a> {
    pub(super) all: &'a [Snapshot],
    by_tie: Groups<String, usize>,
}

impl<'a> Snapshots<'a> {
    pub fn new(all: &'a [Snapshot]) -> Self {
        let mut by_tie = Groups::default();
        for (index, snapshot) in all.iter().enumerate() {
            for drains in super::drains() {
                for tie in distinct(snapshot.nodes.iter().flat_map(drains.ties_of_node)) {
                    by_tie.add(tie, index);
                }
            }
        }
        Self { all, by_tie }
    }

    /// Their indexes, in order.
    pub(super) fn candidates(&self, plan: &Plan) -> Vec<usize> {
        let mut candidates = Vec::new();
        if self.by_tie.is_empty() {
            return candidates;
        }
        for drains in super::drains() {
            for tie in plan.resources.iter().flat_map(drains.ties_of_resource) {
                candidates.extend(self.by_tie.get(&tie));
            }
        }
        candidates.sort_unstable();
        candidates.dedup();
        candidates
    }
}
