//! Gathers the resources that get the same edit, so that it is said once.

use indexmap::IndexMap;

use super::Located;
use crate::report::diff::{Diff, DiffRow, Side, Sign};
use crate::report::standing::Standing;
use crate::report::{Action, Change, ResourceReport, Severity};

/// Comparing across types takes the diff of each group, which a plan of more groups is spared.
pub const MOST_COMPARED: usize = 200;

#[derive(PartialEq, Eq, Hash)]
struct SameDiff<'a> {
    resource_type: &'a str,
    action: Action,
    standing: Standing,
    moved_from: Option<&'a str>,
    lines: Vec<SameLine<'a>>,
    /// A deletion has no changed leaves to tell it by.
    deleted: Option<&'a Diff>,
}

#[derive(PartialEq, Eq, Hash)]
struct SameLine<'a> {
    path: &'a str,
    name: Option<&'a str>,
    before: Option<&'a str>,
    after: Option<&'a str>,
    note: Option<&'a str>,
    forces_replacement: bool,
}

#[derive(PartialEq)]
struct SameEdit<'a> {
    severity: Severity,
    rows: Vec<SameRow<'a>>,
}

#[derive(PartialEq)]
enum SameRow<'a> {
    /// Each type has its own place for labels.
    Label {
        noun: &'static str,
        key: &'a str,
        sign: Sign,
        sides: [&'a Option<Side>; 2],
    },
    Other(&'a DiffRow),
}

impl<'a> SameLine<'a> {
    fn of(change: &'a Change) -> Self {
        Self {
            path: &change.path,
            name: change.name.as_deref(),
            before: change.before.as_deref(),
            after: change.after.as_deref(),
            note: change.annotation.as_ref().map(|annotation| annotation.note.as_str()),
            forces_replacement: change.forces_replacement,
        }
    }
}

/// The order is kept. The diff of a group's first resource stands for all.
pub fn alike<'a>(resources: &[Located<'a>]) -> Vec<Vec<Located<'a>>> {
    let mut groups: IndexMap<SameDiff, Vec<Located>> = IndexMap::new();
    for &located in resources {
        let resource = located.resource;
        let key = SameDiff {
            resource_type: &resource.resource_type,
            action: resource.action,
            standing: located.standing(),
            moved_from: resource.moved_from.as_deref(),
            lines: resource.changes.iter().map(SameLine::of).collect(),
            deleted: resource.changes.is_empty().then(|| resource.diff()),
        };
        groups.entry(key).or_default().push(located);
    }
    let groups: Vec<_> = groups.into_values().collect();
    if groups.len() > MOST_COMPARED { groups } else { across_types(groups) }
}

fn across_types(groups: Vec<Vec<Located>>) -> Vec<Vec<Located>> {
    let mut merged: Vec<Vec<Located>> = Vec::new();
    let mut edits = Vec::new();
    for mut group in groups {
        let edit = same_edit(group[0].resource);
        let Some(position) = edits.iter().position(|earlier| edit.is_some() && *earlier == edit) else {
            merged.push(group);
            edits.push(edit);
            continue;
        };
        let members = &mut merged[position];
        // A note holds only for its own type, so a diff without one stands for the others.
        if has_note(members[0].resource) && !has_note(group[0].resource) {
            std::mem::swap(members, &mut group);
        }
        members.extend(group);
    }
    merged
}

fn has_note(resource: &ResourceReport) -> bool {
    resource.diff().edits().iter().any(|row| row.note.is_some())
}

/// `None` unless it is a routine update, of which there is nothing to say but its edits.
fn same_edit(resource: &ResourceReport) -> Option<SameEdit<'_>> {
    let is_routine = resource.action == Action::Update && resource.severity < Severity::Caution;
    if !is_routine || resource.moved_from.is_some() || resource.facts.is_only_a_cause {
        return None;
    }
    let mut rows = Vec::new();
    for row in resource.diff().edits() {
        rows.push(match label_noun(row) {
            Some(noun) => {
                SameRow::Label { noun, key: &row.key, sign: row.sign, sides: [&row.before, &row.after] }
            }
            None => SameRow::Other(row),
        });
    }
    (!rows.is_empty()).then_some(SameEdit { severity: resource.severity, rows })
}

/// What the row is called, if it is one entry among labels or the like.
pub fn label_noun(row: &DiffRow) -> Option<&'static str> {
    let noun = match row.holder.as_str() {
        "labels" | "user_labels" | "resource_labels" | "terraform_labels" | "effective_labels" => "label",
        "tags" | "tags_all" => "tag",
        "annotations" => "annotation",
        _ => return None,
    };
    (row.lines.is_empty() && !row.is_member).then_some(noun)
}
