//! The cluster snapshots of the open report, and whether one would tell more.

use serde::{Deserialize, Serialize};

use super::workloads::{self, wants_a_snapshot};
use crate::pack::Pack;
use crate::plan::Notice;
use crate::prose::{count, minutes, shorten, visible};
use crate::results::Results;
use crate::snapshot::COMMAND;

/// The bar has no room for more, nor for a longer name in bytes.
const MOST_LISTED: usize = 3;
const LONGEST_NAME: usize = 80;
const DAY: u32 = 24 * 60;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Snapshots {
    pub listed: Vec<SnapshotLine>,
    /// What becomes of the workloads of all plans. It is empty unless a snapshot was played.
    pub summary: String,
    /// The command that makes a snapshot, if the page should ask for one.
    pub invitation: Option<String>,
    /// A snapshot would tell more, but this form of the plan hides what matches one to its cluster.
    pub needs_json: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SnapshotLine {
    pub name: String,
    /// Its age, or that it was not used.
    pub note: String,
    /// The whole name, by which it can be removed.
    pub input: Option<String>,
}

impl Snapshots {
    pub(crate) fn of(pack: &Pack, results: &Results) -> Self {
        let mut listed = Vec::new();
        for snapshot in pack.snapshots.iter().take(MOST_LISTED) {
            let mut played = results.plans.iter().flat_map(|plan| &plan.snapshots);
            let note = match played.find(|played| played.name == snapshot.name) {
                Some(played) if !snapshot.is_stray() => age(played.age_minutes),
                _ => "not used".into(),
            };
            listed.push(SnapshotLine {
                name: visible(&shorten(&snapshot.name, LONGEST_NAME)).into(),
                note,
                input: Some(snapshot.name.clone()),
            });
        }
        if pack.snapshots.len() > MOST_LISTED {
            let name = count(pack.snapshots.len() - MOST_LISTED, "more snapshot");
            listed.push(SnapshotLine { name, note: String::new(), input: None });
        }
        // After the apply, a snapshot can no longer show what will go down.
        let is_wanted = matches!(&results.plans[..], [plan] if plan.apply.is_none() && plan.resources.iter().any(wants_a_snapshot));
        let needs_json = is_wanted && pack.plans.iter().any(|plan| plan.notices.contains(&Notice::FromText));
        Self {
            listed,
            needs_json,
            summary: workloads::summary(results).unwrap_or_default(),
            invitation: (is_wanted && !needs_json).then(|| COMMAND.into()),
        }
    }
}

/// It is measured against the plan, so that a report says the same on any day.
fn age(before_the_plan: Option<u32>) -> String {
    match before_the_plan {
        None => "age not known".into(),
        Some(0) => "no older than the plan".into(),
        Some(age @ DAY..) => format!("{} before the plan", count(age / DAY, "day")),
        Some(age) => format!("{} before the plan", minutes(age)),
    }
}
