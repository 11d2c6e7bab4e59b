//! The review of a report: what happens, where, for how long, whether it can be avoided, and what to do.
//!
//! It is worked out once, from typed facts, for the page, the comment and the terminal. It is plain data
//! of a bounded size. Its text is prose, with names between backticks, unless a field says otherwise.

mod avoidance;
mod basis;
mod clauses;
mod edits;
mod facts;
mod happenings;
mod headline;
mod outcome;
mod place;
mod problems;
mod steps;

use serde::{Deserialize, Serialize};

pub use avoidance::Avoidable;
pub use basis::{Basis, Source};
pub(crate) use facts::roll_minutes;
pub use facts::{Fact, Question};
pub use headline::headline;
pub use place::{Place, clusters_of};
pub use problems::{Claim, Problem, findings_behind};
pub use steps::{Step, Variant, is_a_problem};

use super::{AccessTable, Located, access_tables, labels, ranked_resources};
use crate::report::{Severity, Summary};
use crate::results::{Results, Standing};
use avoidance::Spared;
use outcome::Outcome;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Review {
    /// It gives the headline its tone.
    pub standing: Standing,
    pub place: Place,
    /// The worst effect or, if there is none to fear, what changes. It has no full stop.
    pub headline: String,
    /// "2 of 7 changes not assessed", where the headline says only what changes.
    pub doubt: Option<String>,
    /// Terraform's counts, over all plans.
    pub summary: Summary,
    /// The plans were applied, so the facts and the problems are about what happened.
    pub is_outcome: bool,
    /// At most four. There are none when nothing is disrupted.
    pub facts: Vec<Fact>,
    pub access: Vec<AccessTable>,
    /// Worst first.
    pub problems: Vec<Problem>,
    pub problems_left_out: usize,
    /// What each apply holds, in order, where a safe change takes several. Otherwise it is empty.
    pub applies: Vec<String>,
    /// What remains once the fixes are made, to follow "Then:". `None` if the fixes avoid nothing.
    pub then: Option<String>,
    pub basis: Vec<Basis>,
}

/// More problems than anyone works through in one review.
const MOST_PROBLEMS: usize = 40;
/// The most resources, claims, ways and variants that one problem lists.
const MOST_ITEMS: usize = 12;

impl Review {
    /// The line below the headline, as prose: what is missing, where it happens, and Terraform's counts.
    pub fn byline(&self) -> String {
        let mut parts = Vec::from_iter(self.place.incomplete.clone());
        parts.extend(self.doubt.clone());
        parts.extend(self.place.text());
        parts.push(labels::summary(self.summary));
        parts.join(" · ")
    }

    pub fn advice_heading(&self) -> &'static str {
        if self.is_outcome { "What to do next" } else { "Before you apply" }
    }

    /// "In 2 applies, in this order".
    pub fn applies_heading(&self) -> String {
        format!("In {} applies, in this order", self.applies.len())
    }

    /// Nothing is expected to be disrupted, and every input is whole.
    pub fn is_routine(&self) -> bool {
        self.standing.severity < Severity::Caution && !self.is_outcome
    }

    pub fn of(results: &Results) -> Self {
        Self::within(results, MOST_PROBLEMS, MOST_ITEMS)
    }

    /// Leaves nothing out, and so grows with the plan.
    pub fn in_full(results: &Results) -> Self {
        Self::within(results, usize::MAX, usize::MAX)
    }

    /// Every problem that is listed is whole.
    pub fn of_first(results: &Results, most_problems: usize) -> Self {
        Self::within(results, most_problems, usize::MAX)
    }

    fn within(results: &Results, most_problems: usize, most_items: usize) -> Self {
        let resources = ranked_resources(results);
        let spared = Spared::of(results);
        let happenings = happenings::happenings(&resources);
        let place = Place::of(results, &resources);
        let problems = problems::list(results, &spared, most_problems, most_items);
        let mut review = Self {
            standing: Standing::of_results(results),
            headline: results.headline.clone(),
            doubt: doubt(results, &resources),
            summary: results.total(),
            facts: facts::list_of(results, &resources, &happenings, &spared),
            access: access_tables(results, most_problems),
            is_outcome: false,
            applies: steps::applies(&resources, &spared, results.is_fleet()),
            problems_left_out: problems.left_out,
            problems: problems.shown,
            then: avoidance::what_remains(results, &resources, &spared),
            basis: basis::list(results, &resources),
            place,
        };
        if let Some(outcome) = Outcome::of(results) {
            let mut own = outcome.problems();
            review.problems_left_out += own.len().saturating_sub(most_problems);
            own.truncate(most_problems);
            review.problems.splice(0..0, own);
            review.is_outcome = true;
            (review.facts, review.then) = (outcome.facts(), None);
        }
        review
    }
}

fn doubt(results: &Results, resources: &[Located]) -> Option<String> {
    let unassessed = resources.iter().filter(|it| it.resource.severity == Severity::Unassessed).count();
    match results.severity {
        Severity::Unassessed if unassessed == resources.len() => Some("Effect not assessed".into()),
        Severity::Unassessed => Some(format!("{unassessed} of {} changes not assessed", resources.len())),
        _ => None,
    }
}
