//! What one row of the tree says.

use serde::{Deserialize, Serialize};

use super::outline::{Outline, Subject};
use crate::report::prose::{shorten, visible};
use crate::report::standing::{Badge, Standing};
use crate::report::{Action, Order, Report, labels};

const LONGEST_LABEL: usize = 240;
const LONGEST_VALUE: usize = 60;

/// A node of the outline, or one changed line of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Spot {
    pub node: usize,
    pub change: Option<usize>,
}

impl Spot {
    pub(super) fn label<'a>(self, report: &'a Report, outline: &'a Outline) -> &'a str {
        match self.change {
            Some(line) => &outline.nodes[self.node].subject.changes(report)[line].path,
            None => outline.label(report, self.node),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Placed {
    pub spot: Spot,
    pub level: usize,
    pub position: usize,
    pub siblings: usize,
}

/// What the filter lets through beneath a node.
#[derive(Clone, Default)]
pub struct Tally {
    pub is_shown: bool,
    entries: usize,
    worst: Option<Standing>,
}

impl Tally {
    pub fn of(report: &Report, subject: Subject) -> Self {
        let resource = subject.resource(report);
        Self {
            is_shown: true,
            entries: usize::from(subject.address(report).is_some()),
            worst: resource.map(Standing::of_resource),
        }
    }

    pub fn add(&mut self, other: &Self) {
        self.is_shown |= other.is_shown;
        self.entries += other.entries;
        if let Some(standing) = &other.worst {
            self.worst.get_or_insert_default().include(standing);
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum RowKind {
    /// A workspace, a module, a section or a group.
    #[default]
    Branch,
    Resource,
    /// A drifted resource, an output or a failed check.
    Aside,
    Attribute,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub spot: Spot,
    pub index: usize,
    pub level: usize,
    pub position: usize,
    pub siblings: usize,
    pub open: Option<bool>,
    pub kind: RowKind,
    pub label: String,
    /// A count, a workspace or the new value.
    pub aside: String,
    pub address: Option<String>,
    pub action: Option<(Action, Option<Order>)>,
    /// How many bytes at the start of the label may give way when there is no room for it.
    pub expendable_start: usize,
    pub badges: Vec<Badge>,
}

impl Row {
    pub(super) fn new(
        report: &Report,
        outline: &Outline,
        placed: Placed,
        index: usize,
        open: Option<bool>,
        tally: &Tally,
    ) -> Self {
        let Placed { spot, level, position, siblings } = placed;
        let node = &outline.nodes[spot.node];
        let label = visible(&shorten(spot.label(report, outline), LONGEST_LABEL)).into_owned();
        let mut row = Self { spot, index, level, position, siblings, open, label, ..Self::default() };
        if let Some(change) = spot.change.map(|line| &node.subject.changes(report)[line]) {
            let value = change
                .after
                .as_deref()
                .map_or("removed".into(), |after| format!("→ {}", shorten(after, LONGEST_VALUE)));
            row.kind = RowKind::Attribute;
            row.aside = visible(&value).into_owned();
            row.expendable_start = row.label.floor_char_boundary(change.facts.setting_start);
            let is_only_a_cause = tally.worst.as_ref().is_some_and(|standing| standing.is_only_a_cause);
            if let (Some(annotation), false) = (&change.annotation, is_only_a_cause) {
                row.badges.push(Badge {
                    text: labels::impact(annotation.impact).into(),
                    severity: annotation.severity,
                });
            }
            return row;
        }
        row.badges = tally.worst.as_ref().map(Standing::badges).unwrap_or_default();
        match (node.subject, node.subject.resource(report)) {
            (Subject::Resource(plan, _), Some(resource)) => {
                row.kind = RowKind::Resource;
                // The name and key at the end tell a resource from its neighbours, so its modules and type
                // give way.
                let name_length =
                    resource.facts.local_address.len().saturating_sub(resource.resource_type.len());
                row.expendable_start =
                    row.label.floor_char_boundary(row.label.len().saturating_sub(name_length));
                row.address = Some(resource.address.clone());
                row.action = Some((resource.action, resource.order));
                let is_among_workspaces = report.plans.len() > 1
                    && outline
                        .ancestors(spot.node)
                        .all(|node| outline.nodes[node].subject != Subject::Plan(plan));
                let notes = [
                    is_among_workspaces.then_some(report.plans[plan].name.as_str()),
                    resource.deposed.as_ref().map(|_| "deposed"),
                    resource.moved_from.as_ref().map(|_| "moved"),
                    resource.imported.then_some("imported"),
                    resource.accepted.as_ref().map(|_| "accepted"),
                ];
                row.aside = visible(&notes.into_iter().flatten().collect::<Vec<_>>().join(", ")).into_owned();
            }
            (Subject::Drift(..) | Subject::Output(..) | Subject::Check(..), _) => row.kind = RowKind::Aside,
            (Subject::Plan(plan), _) => {
                let mut standing = tally.worst.clone().unwrap_or_default();
                standing.include_status(report.plans[plan].status);
                row.badges = standing.badges();
                row.aside = tally.entries.to_string();
            }
            (Subject::Alike, _) => {}
            _ => row.aside = tally.entries.to_string(),
        }
        row
    }
}
