//! What the terminal, the comment and the page all say, and in which order.

mod access;
mod alike;
pub mod badge;
pub mod captions;
mod chain;
pub mod drawn_roll;
mod effect;
mod gate;
mod gate_reasons;
pub mod labels;
mod lines;
pub mod live;
mod ranking;
mod remarks;
pub mod review;
mod rollout;
mod snapshots;
mod time;
pub mod warnings;
mod workloads;
mod workspaces;

pub use access::{AccessRow, AccessTable, access_tables};
pub use alike::alike;
pub use chain::{Chain, ChainLink};
pub use drawn_roll::{Figure, Phase};
pub use effect::{detail, kind_and_name, node_noun, real_effect, short_name, timeout};
pub use gate::{GateLine, GateText};
pub use gate_reasons::explain_gate;
pub use lines::{DiffLine, DiffStyle, Quotes, diff_lines, gist, line_counts};
pub use ranking::{
    Located, PlanEntry, entries, is_alarming, ranked_plans, ranked_resources, split_alarming, tally,
};
pub use remarks::{Remark, remarks};
pub use rollout::{RolloutText, applied, rollout, settings, size};
pub use snapshots::{SnapshotLine, Snapshots};
pub use time::rounded_duration;
pub use warnings::{all_warnings, first_warnings};
pub use workloads::{Folded, WorkloadRow, WorkloadsText, all_keep_serving, wants_a_snapshot};
pub use workspaces::workspace_names;

/// The parts that are there, with commas between them.
pub fn commas(parts: impl IntoIterator<Item = Option<String>>) -> String {
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}
