//! What the page says of the whole report: the review, the warnings and the gate.

use serde::{Deserialize, Serialize};

use super::fleet::{self, PlanClass};
use super::label::{Label, Tone};
use crate::pack::Pack;
use crate::prose::{count, shorten, visible};
use crate::report::Unread;
use crate::results::Results;
use crate::words::review::{Avoidable, Question, Review};
use crate::words::{self, GateText, Snapshots, labels};

/// Nobody reads more in one list, and each workspace's row has its own.
const MOST_WARNINGS: usize = 100;
/// The JSON report lists them all.
const MOST_GATE_LINES: usize = 100;
/// In bytes. The bar has no room for more.
const LONGEST_NAME: usize = 200;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Overview {
    pub review: Review,
    /// The headline's tone.
    pub tone: Tone,
    /// Whether no harm and no churn remains once the fixes are made.
    pub is_calm_after_fixes: bool,
    /// The plan's name, or the count of the plans.
    pub inputs: String,
    pub snapshots: Snapshots,
    pub summary: String,
    pub has_findings: bool,
    pub warnings: Vec<String>,
    pub errors: Vec<Unread>,
    pub gate: Option<GateText>,
    /// The scale of the bars that compare workspaces.
    pub longest_roll_minutes: u32,
}

impl Overview {
    pub(super) fn of(pack: &Pack, results: &Results) -> Self {
        let mut review = Review::of(results);
        let snapshots = Snapshots::of(pack, results);
        if snapshots.invitation.is_some() || snapshots.needs_json || review.is_outcome {
            for basis in &mut review.basis {
                basis.advice = None;
            }
        }
        let is_avoidable =
            review.facts.iter().any(|fact| fact.question == Question::CanItBeAvoided(Avoidable::Entirely));
        let inputs = match results.plans.as_slice() {
            [plan] => visible(&shorten(&plan.name, LONGEST_NAME)).into_owned(),
            plans => count(plans.len(), "plan"),
        };
        let rolling = results.plans.iter().filter(|plan| PlanClass::of(plan) == PlanClass::Rolls);
        let roll_minutes = rolling.filter_map(|plan| words::review::roll_minutes(&fleet::rolling(plan)));
        Self {
            tone: Label::worst_of(&review.standing).tone,
            is_calm_after_fixes: is_avoidable && review.place.incomplete.is_none(),
            inputs,
            snapshots,
            summary: labels::summary(review.summary),
            has_findings: !results.groups.is_empty(),
            warnings: words::first_warnings(results, MOST_WARNINGS),
            errors: results.errors.clone(),
            gate: GateText::of_first(results, MOST_GATE_LINES),
            longest_roll_minutes: roll_minutes.map(|minutes| minutes.max).max().unwrap_or(0),
            review,
        }
    }
}
