//! Recognises and reads the output of `kubectl get nodes,pods,pdb,pv -A -o json`.

mod budgets;
mod find;
mod item;
mod nodes;
mod owners;
mod peers;
mod pieces;
mod pods;
mod requests;
mod volumes;
mod wire;
mod yaml;

use itertools::Itertools;

pub use find::Piece;
pub use find::{find, has_end_of_a_list, mentions_nodes, opens_list};
pub use pieces::join;

use crate::checks;
use crate::fields::Fault;
use crate::groups::Distinct;
use crate::pack::Pack;
use crate::snapshot::{COMMAND, Snapshot};
use item::Objects;

#[derive(Debug, thiserror::Error)]
pub enum SnapshotError {
    #[error("This cluster snapshot is cut off before its end. Make it again with `{COMMAND}`.")]
    Cut,
    #[error(
        "This cluster snapshot is not as kubectl wrote it, or has other output mixed in. Make it again with \
         `{COMMAND}`."
    )]
    Broken,
    #[error(
        "This cluster snapshot is a table, and only JSON and YAML can be read. Make it again with `{COMMAND}`."
    )]
    Table,
    #[error("This is not a cluster snapshot; kubectl may have failed. Make one with `{COMMAND}`.")]
    Other,
    #[error(
        "This cluster snapshot holds no {0}. kubectl leaves out a kind that you may not list. Make it again \
         with `{COMMAND}`."
    )]
    Lacks(&'static str),
    #[error("This file holds the snapshots of several clusters. Give each as a file of its own.")]
    Several,
    #[error(
        "This is a cluster snapshot. It says nothing alone, so give the plan with it, in a readable form."
    )]
    Alone,
}

impl From<Fault> for SnapshotError {
    fn from(fault: Fault) -> Self {
        if matches!(fault, Fault::Cut) { Self::Cut } else { Self::Broken }
    }
}

/// Reads what one `kubectl get` gave.
pub fn alone(text: &str) -> Result<Snapshot, SnapshotError> {
    let piece = find(text).and_then(|found| found.piece).ok_or(SnapshotError::Broken)??;
    Ok(*piece.alone?)
}

/// Once all inputs are read, sets aside the snapshots that have no plan.
pub fn settle(pack: &mut Pack) {
    if pack.plans.is_empty() {
        for snapshot in std::mem::take(&mut pack.snapshots) {
            pack.add(&snapshot.name, Err(SnapshotError::Alone));
        }
    }
    let mut is_matched = vec![false; pack.snapshots.len()];
    let snapshots = checks::Snapshots::new(&pack.snapshots);
    for plan in &mut pack.plans {
        let matches = checks::matches(plan, &snapshots);
        if matches.is_empty() {
            plan.made_at = None;
        }
        for index in matches {
            is_matched[index] = true;
        }
    }
    let matched = pack.snapshots.iter().zip(&is_matched).filter(|(_, is_matched)| **is_matched);
    let matched_names: Distinct<String> = matched.map(|(snapshot, _)| snapshot.name.clone()).collect();
    for (snapshot, is_matched) in std::mem::take(&mut pack.snapshots).into_iter().zip(is_matched) {
        if is_matched {
            pack.snapshots.push(snapshot);
        } else if !matched_names.contains(&snapshot.name) {
            // One whose namesake matches was a first try, which that one replaces.
            pack.snapshots.push(Snapshot::stray(snapshot.name));
        }
    }
}

fn assemble(objects: &Objects) -> Result<Snapshot, SnapshotError> {
    let conditions = objects.nodes.iter().flat_map(|node| &node.status.conditions);
    let heartbeats = conditions.map(|condition| &condition.last_heartbeat_time);
    let creations = objects.pods.iter().map(|pod| &pod.metadata.creation_timestamp);
    let mut snapshot = Snapshot {
        // Kubernetes' times sort as text.
        taken_at: heartbeats.chain(creations).max().and_then(|time| crate::plan::unix_time(time)),
        nodes: objects.nodes.iter().map(nodes::read).collect::<Result<_, _>>()?,
        has_no_budgets: objects.budgets.is_empty(),
        has_one_namespace: objects.pods.iter().map(|pod| &pod.metadata.namespace).all_equal(),
        ..Snapshot::default()
    };
    let drafts = pods::read(objects, &mut snapshot)?;
    let index = peers::link(drafts, objects, &mut snapshot);
    budgets::add(objects, &index, &mut snapshot);
    Ok(snapshot)
}
