//! What a node of the tree stands for.

use crate::pack::{FocusKind, Pack};
use crate::plan::Resource;
use crate::report::diff::{Diff, DiffRow, LazyDiff, Reading};
use crate::report::{Change, Member, Report, ResourceReport};
pub use crate::words::captions::Section;

/// An item in one of a plan's lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry {
    pub plan: usize,
    pub index: usize,
}

impl Entry {
    /// A resource as the plan has it, with all its values.
    pub fn source<'a>(self, pack: &'a Pack, report: &Report) -> &'a Resource {
        let position = report.plans[self.plan].resources[self.index].facts.position_in_plan;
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
    pub fn find(report: &Report, plan: usize, address: &str, kind: &FocusKind) -> Option<Self> {
        let lists = report.plans.get(plan)?;
        let (length, subject): (usize, fn(Entry) -> Self) = match kind {
            FocusKind::Resource | FocusKind::Deposed(_) => (lists.resources.len(), Self::Resource),
            FocusKind::Drift => (lists.drift.len(), Self::Drift),
            FocusKind::Output => (lists.outputs.len(), Self::Output),
            FocusKind::Check => (lists.failed_checks.len(), Self::Check),
        };
        let mut same_address = None;
        for index in 0..length {
            let candidate = subject(Entry { plan, index });
            if candidate.address(report) != Some(address) {
                continue;
            }
            if candidate.focus_kind(report) == *kind {
                return Some(candidate);
            }
            same_address = same_address.or(Some(candidate));
        }
        same_address
    }

    /// What tells it from other rows with its address.
    pub fn focus_kind(self, report: &Report) -> FocusKind {
        match self {
            Self::Drift(_) => FocusKind::Drift,
            Self::Output(_) => FocusKind::Output,
            Self::Check(_) => FocusKind::Check,
            _ => match self.resource(report).and_then(|resource| resource.deposed.clone()) {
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

    pub fn resource(self, report: &Report) -> Option<&ResourceReport> {
        let Self::Resource(entry) = self else { return None };
        Some(&report.plans[entry.plan].resources[entry.index])
    }

    pub fn address(self, report: &Report) -> Option<&str> {
        match self {
            Self::Resource(entry) => Some(&report.plans[entry.plan].resources[entry.index].address),
            Self::Drift(entry) => Some(&report.plans[entry.plan].drift[entry.index].address),
            Self::Output(entry) => Some(&report.plans[entry.plan].outputs[entry.index].address),
            Self::Check(entry) => Some(&report.plans[entry.plan].failed_checks[entry.index].address),
            _ => None,
        }
    }

    /// The leaves that rules read. They take no work, where the diff does.
    pub fn changes(self, report: &Report) -> &[Change] {
        self.source(report).map_or(&[], |(changes, _)| changes)
    }

    pub fn diff(self, report: &Report) -> Option<&Diff> {
        self.source(report).map(|(changes, diff)| diff.get(changes))
    }

    pub fn literal_diff(self, report: &Report) -> Option<Diff> {
        self.source(report).map(|(changes, diff)| diff.read(changes, Reading::Literal))
    }

    /// The lines beneath its row. For a deletion, they are what is deleted.
    pub fn lines(self, report: &Report) -> &[DiffRow] {
        self.diff(report).map_or(&[], |diff| &diff.rows)
    }

    fn source(self, report: &Report) -> Option<(&[Change], &LazyDiff)> {
        let entry = match self {
            Self::Drift(entry) => &report.plans[entry.plan].drift[entry.index],
            Self::Output(entry) => &report.plans[entry.plan].outputs[entry.index],
            _ => return self.resource(report).map(|resource| (&resource.changes[..], &resource.facts.diff)),
        };
        Some((&entry.changes, &entry.diff))
    }
}
