//! Redacted plans and what goes with them, and the forms in which users store them: links and
//! saved reports.

mod codec;
mod find;
mod link;
mod prune;
mod snapshots;
mod wire;

pub use codec::{PackError, saved};
pub use find::{SAVED_OPENING, find};
pub use link::{DEFAULT_BUDGET, Link, LinkOptions, link, link_for_comment};
pub use prune::has_no_values;

use crate::gate::Terms;
use crate::gate::accept::Acceptance;
use crate::plan::Plan;
use crate::report::{Range, Unread};
use crate::snapshot::Snapshot;

/// Everything from which a report is made.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pack {
    pub plans: Vec<Plan>,
    pub snapshots: Vec<Snapshot>,
    pub errors: Vec<Unread>,
    /// How many files of folders and archives were shown to be something else.
    pub skipped: u32,
    pub accepted: Vec<Acceptance>,
    pub gate: Option<Terms>,
    pub minutes_per_wave: Option<Range>,
    /// The plan and the address that the viewer opens first.
    pub focus: Option<(usize, String)>,
    pub focus_kind: FocusKind,
}

/// Which of the rows with the focus's address is meant. Links store these names, so they never change.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FocusKind {
    #[default]
    Resource,
    /// A leftover object, by its key.
    Deposed(String),
    Drift,
    Output,
    Check,
}

impl Pack {
    /// Adds what one input held, or notes by name that it could not be read.
    pub fn add(&mut self, name: &str, read: Result<Self, impl ToString>) {
        let other = match read {
            Ok(other) => other,
            Err(error) => {
                self.errors.push(Unread { name: name.into(), message: error.to_string() });
                return;
            }
        };
        if self.focus.is_none()
            && let Some((plan, address)) = other.focus
        {
            self.focus = Some((self.plans.len() + plan, address));
            self.focus_kind = other.focus_kind;
        }
        self.minutes_per_wave = self.minutes_per_wave.or(other.minutes_per_wave);
        self.errors.extend(other.errors);
        self.skipped = self.skipped.saturating_add(other.skipped);
        self.accepted.extend(other.accepted);
        self.plans.extend(other.plans);
        self.snapshots.extend(other.snapshots);
    }
}
