//! Who can do what, and what can reach what, on every cloud.
//!
//! The catalogue says where each type holds its entries. This module works out their net change over the whole
//! plan, as rows, and the rules in `rules/access` say what each row means. `dependencies` takes the rows of
//! Google's firewall rules and grants, and adds what they mean to clusters.

mod entry;
mod findings;
pub mod google_iam;
mod ledger;
pub mod links;
mod names;
pub mod parent;
mod party;
mod policy;
mod reading;
mod traffic;

use entry::Limit;
pub use findings::{GRANT_STAYS, SAME_TWICE, TRAFFIC_STAYS, judge};
pub use party::Party;
pub use traffic::google as google_firewall;

use crate::catalog::Access;
use crate::catalog::facts::access as facts;
use crate::judge::{AssessedPlan, Relation, ResourceChange};
use crate::plan::{Action, Value};
use crate::report::AccessVerb;
use crate::sort;

/// One list of entries of one resource.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    change: &'a ResourceChange<'a>,
    access: &'static Access,
}

/// One change of access.
#[derive(Clone, Default)]
pub struct Row {
    pub verb: AccessVerb,
    pub who: Party,
    pub can: Party,
    pub on: Party,
    /// The part of `on` that some traffic is limited to.
    pub target: Option<Party>,
    /// Where a route that moves led before.
    was: Party,
    limits: Vec<Limit>,
    /// A denial comes or goes, and nothing in the plan allows what it is about.
    pub is_denial: bool,
    /// It is the doing of a rule that denies traffic, whether or not another allows that.
    pub is_by_denial: bool,
    pub is_outbound: bool,
    is_defined: bool,
    /// The route has other targets, or another resource gives the very same grant.
    pub has_others: bool,
    /// The roles that the loser of a grant on Google Cloud keeps there, each with the position of its resource.
    pub kept: Vec<(usize, Party)>,
    pub lasts: Lasts,
}

/// How long something is lost.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Lasts {
    #[default]
    ForGood,
    /// The apply gives it again, but perhaps only after it has gone.
    Briefly,
    /// The apply gives it again as the same object, which the deletion then removes if it comes last.
    IfDeletedLast,
}

/// What the apply does to one source.
pub struct Outcome<'a> {
    source: Source<'a>,
    pub rows: Vec<Row>,
    /// The plan shows every entry on both sides.
    pub is_read: bool,
    /// The rows assume something that the plan hides, so no table lists them.
    pub is_guess: bool,
    /// The entries themselves differ, whether or not that has a net effect.
    entries_differ: bool,
    /// A resource whose rule allows inbound traffic, and loses to this one's denial.
    pub overrules: Option<usize>,
    /// The other resources whose entries decide the rows.
    rests_on: Vec<usize>,
}

/// Judges the types whose rows no other rules take.
pub fn relate(plan: &AssessedPlan) -> Vec<Relation> {
    let outcomes = outcomes(plan, |access| !access.has_dependents);
    judge(plan, &outcomes, &|position| &plan.resources[position].assessment.findings)
}

/// The outcome of each wanted source that changes, in the plan's order.
pub fn outcomes<'a>(plan: &'a AssessedPlan, is_wanted: fn(&Access) -> bool) -> Vec<Outcome<'a>> {
    let mut sources = Vec::new();
    for change in plan.changes() {
        let wanted = change.rules.all(|document| &document.access).filter(|access| is_wanted(access));
        sources.extend(wanted.map(|access| Source { change, access }));
    }
    let mut outcomes = ledger::outcomes(&sources);
    outcomes.extend(traffic::outcomes(&sources));
    // Most resources of a type that can hold entries hold none, and then no link needs their values.
    outcomes.retain(|it| {
        it.source.access.is_whole_resource
            || it.entries_differ
            || !it.is_read
            || it.source.change.resource.action == Action::Update
    });
    sort::by_key(&mut outcomes, Outcome::position);
    outcomes
}

impl<'a> Outcome<'a> {
    fn of(source: Source<'a>) -> Self {
        Self {
            source,
            rows: Vec::new(),
            is_read: true,
            is_guess: false,
            entries_differ: false,
            overrules: None,
            rests_on: Vec::new(),
        }
    }

    /// That of its resource in the plan.
    pub fn position(&self) -> usize {
        self.source.change.index
    }
}

impl Source<'_> {
    fn changes(&self) -> bool {
        match self.change.resource.action {
            // A link leaves out the values of a creation only if no rule read them.
            Action::Create => self.access.is_whole_resource || self.change.resource.after != Value::NotShown,
            Action::Replace => true,
            // The rules for the resource itself say what its deletion does.
            Action::Delete => self.access.is_whole_resource,
            Action::Update => !self.lines(true).is_empty(),
            _ => false,
        }
    }

    /// The changed lines that hold entries. With `whole_elements`, also whatever else those elements hold.
    fn lines(&self, whole_elements: bool) -> Vec<usize> {
        if self.access.google_iam {
            return self.change.lines_under(google_iam::ATTRIBUTES);
        }
        if self.access.google_firewall {
            return self.change.lines_under(google_firewall::ATTRIBUTES);
        }
        let attributes = self.access.attributes();
        let each = self.access.each.as_deref();
        self.change.select(|leaf| {
            let is_in_element = each.is_some_and(|each| leaf.path.is_under(each));
            let is_element = is_in_element && each.is_some_and(|each| each.ends_with(leaf.path.last_key()));
            let is_read = attributes.iter().any(|attribute| leaf.path.is_under(attribute));
            let goes_with_entry =
                whole_elements || leaf.whole_element_at.is_some() || leaf.path.last_key() == "description";
            is_read || is_element || (is_in_element && goes_with_entry)
        })
    }
}
