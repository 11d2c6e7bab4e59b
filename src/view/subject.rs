//! What a node of the tree stands for.

use crate::diff::reader::{Changes, Diff, DiffRow, Reading};
use crate::pack::{FocusKind, Pack};
use crate::plan::Resource;
use crate::report::Member;
use crate::results::{ResourceResult, Results};
pub use crate::words::captions::Section;

/// An item in one of a plan's lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry {
    pub plan: usize,
    pub index: usize,
}

impl Entry {
    /// A resource as the plan has it, with all its values.
    pub fn source<'a>(self, pack: &'a Pack, results: &Results) -> &'a Resource {
        let position = results.plans[self.plan].resources[self.index].position_in_plan;
        &pack.plans[self.plan].resources[position]
    }
}

impl From<Member> for Entry {
    fn from(member: Member) -> Self {
        Self { plan: member.plan, index: member.resource }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    /// The workspaces whose worst effect is a roll.
    RollingPlans,
    /// The workspaces in which nothing is disrupted.
    CalmPlans,
    Plan(usize),
    Module,
    /// Resources with the same change.
    SameChange,
    Section(Section),
    Resource(Entry),
    Drift(Entry),
    Output(Entry),
    Check(Entry),
}

impl Subject {
    /// The row that a link or a cause names.
    pub fn find(results: &Results, plan: usize, address: &str, kind: &FocusKind) -> Option<Self> {
        let lists = results.plans.get(plan)?;
        let (length, subject): (usize, fn(Entry) -> Self) = match kind {
            FocusKind::Resource | FocusKind::Deposed(_) => (lists.resources.len(), Self::Resource),
            FocusKind::Drift => (lists.drift.len(), Self::Drift),
            FocusKind::Output => (lists.outputs.len(), Self::Output),
            FocusKind::Check => (lists.failed_checks.len(), Self::Check),
        };
        let mut same_address = None;
        for index in 0..length {
            let candidate = subject(Entry { plan, index });
            if candidate.address(results) != Some(address) {
                continue;
            }
            if candidate.focus_kind(results) == *kind {
                return Some(candidate);
            }
            same_address = same_address.or(Some(candidate));
        }
        same_address
    }

    /// What tells it from other rows with its address.
    pub fn focus_kind(self, results: &Results) -> FocusKind {
        match self {
            Self::Drift(_) => FocusKind::Drift,
            Self::Output(_) => FocusKind::Output,
            Self::Check(_) => FocusKind::Check,
            _ => match self.resource(results).and_then(|resource| resource.deposed.clone()) {
                Some(key) => FocusKind::Deposed(key),
                None => FocusKind::Resource,
            },
        }
    }

    pub fn plan(self) -> Option<usize> {
        match self {
            Self::Plan(plan) => Some(plan),
            Self::Resource(entry) | Self::Drift(entry) | Self::Output(entry) | Self::Check(entry) => {
                Some(entry.plan)
            }
            _ => None,
        }
    }

    pub fn resource(self, results: &Results) -> Option<&ResourceResult> {
        let Self::Resource(entry) = self else { return None };
        Some(&results.plans[entry.plan].resources[entry.index])
    }

    pub fn address(self, results: &Results) -> Option<&str> {
        match self {
            Self::Resource(entry) => Some(&results.plans[entry.plan].resources[entry.index].address),
            Self::Drift(entry) => Some(&results.plans[entry.plan].drift[entry.index].address),
            Self::Output(entry) => Some(&results.plans[entry.plan].outputs[entry.index].address),
            Self::Check(entry) => Some(&results.plans[entry.plan].failed_checks[entry.index].address),
            _ => None,
        }
    }

    /// Whether rules read any line of it. That takes no work, where the diff does.
    pub fn has_changes(self, results: &Results) -> bool {
        self.changes(results).is_some_and(|changes| !changes.leaves.is_empty())
    }

    pub fn diff(self, results: &Results) -> Option<&Diff> {
        self.changes(results).map(Changes::diff)
    }

    pub fn literal_diff(self, results: &Results) -> Option<Diff> {
        Some(self.changes(results)?.read(Reading::Literal))
    }

    /// The lines beneath its row. For a deletion, they are what is deleted.
    pub fn lines(self, results: &Results) -> &[DiffRow] {
        self.diff(results).map_or(&[], |diff| &diff.rows)
    }

    pub fn changes(self, results: &Results) -> Option<&Changes> {
        match self {
            Self::Drift(entry) => Some(&results.plans[entry.plan].drift[entry.index].changes),
            Self::Output(entry) => Some(&results.plans[entry.plan].outputs[entry.index].changes),
            _ => Some(&self.resource(results)?.changes),
        }
    }
}
