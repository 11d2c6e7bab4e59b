//! Who can do what, and what can reach what, on every cloud.
//!
//! The catalogue says where each type holds its entries. This module works out their net change over the whole
//! plan, as rows, and the rules in `rules/access` say what each row means.

mod entry;
mod findings;
mod ledger;
mod names;
mod party;
mod policy;
mod reading;
mod traffic;

use entry::Limit;
pub use findings::{GRANT_STAYS, SAME_TWICE, TRAFFIC_STAYS};
use party::Party;

use crate::catalog::Access;
use crate::catalog::facts::access as facts;
use crate::judge::{AssessedPlan, Relation, ResourceChange};
use crate::plan::{Action, Value};
use crate::report::AccessVerb;

/// One list of entries of one resource.
#[derive(Clone, Copy)]
struct Source<'a> {
    change: &'a ResourceChange<'a>,
    access: &'static Access,
}

/// One change of access.
#[derive(Clone, Default)]
struct Row {
    verb: AccessVerb,
    who: Party,
    can: Party,
    on: Party,
    /// The part of `on` that some traffic is limited to.
    target: Option<Party>,
    /// Where a route that moves led before.
    was: Party,
    limits: Vec<Limit>,
    is_denial: bool,
    is_outbound: bool,
    is_defined: bool,
    has_others: bool,
    lasts: Lasts,
}

/// How long something is lost.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
enum Lasts {
    #[default]
    ForGood,
    /// The apply gives it again, but perhaps only after it has gone.
    Briefly,
    /// The apply gives it again as the same object, which the deletion then removes if it comes last.
    IfDeletedLast,
}

/// What the apply does to one source.
struct Outcome<'a> {
    source: Source<'a>,
    rows: Vec<Row>,
    /// The plan shows every entry on both sides.
    is_read: bool,
    /// The entries themselves differ, whether or not that has a net effect.
    entries_differ: bool,
    /// The other resources whose entries decide the rows.
    rests_on: Vec<usize>,
}

pub fn relate(plan: &AssessedPlan) -> Vec<Relation> {
    let mut sources = Vec::new();
    for change in plan.changes() {
        sources.extend(change.rules.all(|document| &document.access).map(|access| Source { change, access }));
    }
    if !sources.iter().any(Source::changes) {
        return Vec::new();
    }
    let mut outcomes = ledger::outcomes(&sources);
    outcomes.extend(traffic::outcomes(&sources));
    findings::of(plan, outcomes)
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
            return self.change.select(|leaf| leaf.is_under_any(super::dependencies::GRANT_ATTRIBUTES));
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
