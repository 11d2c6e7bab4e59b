//! Gathers the resources that get the same edit, so that it is said once.

use std::borrow::Cow;

use itertools::izip;

use super::Located;
use crate::diff::reader::{Changes, Diff, DiffRow, Side, Sign};
use crate::groups::Groups;
use crate::plan::Path;
use crate::report::{Action, Severity};
use crate::results::{ResourceResult, Standing};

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
    path: &'a Path,
    name: Option<String>,
    before: Option<Cow<'a, str>>,
    after: Option<Cow<'a, str>>,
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

fn same_lines(changes: &Changes) -> Vec<SameLine<'_>> {
    let mut lines = Vec::new();
    for (leaf, name, annotation) in izip!(&changes.leaves, changes.names(), &changes.annotations) {
        lines.push(SameLine {
            path: &leaf.path,
            name,
            before: leaf.before.as_text(),
            after: leaf.after.as_text(),
            note: annotation.as_ref().map(|annotation| annotation.note.as_str()),
            forces_replacement: leaf.forces,
        });
    }
    lines
}

/// The order is kept. The diff of a group's first resource stands for all.
pub fn alike<'a>(resources: &[Located<'a>]) -> Vec<Vec<Located<'a>>> {
    let mut groups = Groups::default();
    for &located in resources {
        let resource = located.resource;
        let key = SameDiff {
            resource_type: &resource.resource_type,
            action: resource.action,
            standing: located.standing(),
            moved_from: resource.moved_from.as_deref(),
            lines: same_lines(&resource.changes),
            deleted: resource.changes.leaves.is_empty().then(|| resource.diff()),
        };
        groups.add(key, located);
    }
    let groups = groups.into_values();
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

fn has_note(resource: &ResourceResult) -> bool {
    resource.diff().edits().iter().any(|row| row.note.is_some())
}

/// `None` unless it is a routine update, of which there is nothing to say but its edits.
fn same_edit(resource: &ResourceResult) -> Option<SameEdit<'_>> {
    let is_routine = resource.action == Action::Update && resource.severity < Severity::Caution;
    if !is_routine || resource.moved_from.is_some() || resource.is_only_a_cause {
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
