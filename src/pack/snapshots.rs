//! Keeps of each cluster snapshot only what the plans' workloads need.

use crate::groups::Distinct;
use crate::judge::{AssessedPlan, Played};
use crate::snapshot::Snapshot;

pub fn reduce(snapshots: &[Snapshot], plans: &[AssessedPlan]) -> Vec<Snapshot> {
    let mut plays: Vec<Vec<&Played>> = vec![Vec::new(); snapshots.len()];
    for played in plans.iter().flat_map(|plan| &plan.played) {
        plays[played.snapshot].push(played);
    }
    let mut reduced = Vec::new();
    for (snapshot, played) in snapshots.iter().zip(plays) {
        let Some(first) = played.first() else {
            // One that lost to a newer snapshot of its cluster is left out.
            if snapshot.is_stray() {
                reduced.push(snapshot.clone());
            }
            continue;
        };
        let affected: Distinct<usize> = played.iter().flat_map(|played| &played.affected).copied().collect();
        let is_counted = |workload: &&usize| first.counted.contains(workload);
        let kept = affected.iter().filter(is_counted).count() as u32;
        let workloads_left_out = first.summary.workloads.saturating_sub(kept);
        reduced.push(Snapshot { workloads_left_out, ..snapshot.reduced(&affected, first.label_keys) });
    }
    reduced
}
