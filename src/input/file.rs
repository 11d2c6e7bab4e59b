//! Decides what one file is, by its content alone, and hands it to the right reader.

use super::part::{Content, Form, Unit};
use super::secrets::Vault;
use super::snapshot::{Piece, SnapshotError};
use super::{Part, Problem, forms, json, log, snapshot, text};
use crate::decode::decode;
use crate::groups::Distinct;
use crate::pack::{self, Pack};
use crate::plan::{Notice, Plan, Status, Summary};

pub enum Read {
    /// Terraform's output. There is at least one part.
    Parts(Vec<Part>),
    /// A link or a saved report.
    Stored(Box<Pack>),
}

pub type Snapshots = Vec<Result<Piece, SnapshotError>>;

/// Adds the cluster snapshots in the file to `snapshots`, whether or not it also holds a plan.
pub fn read(
    file: usize,
    bytes: &[u8],
    vault: &mut Vault,
    snapshots: &mut Snapshots,
) -> Result<Read, Problem> {
    // Text has no zero bytes, while the headers of archives and of UTF-16 without a mark do.
    let has_utf16_mark = matches!(bytes, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]);
    if !has_utf16_mark && bytes.iter().take(64).any(|&byte| byte == 0) {
        return Err(Problem::Binary);
    }
    let decoded = decode(bytes);
    let trimmed = decoded.text.trim();
    if trimmed.is_empty() {
        return Err(Problem::Empty);
    }
    if let Some(stored) = pack::find(trimmed) {
        return stored.map(Box::new).map(Read::Stored).map_err(Problem::Packed);
    }

    let mut otherwise = Problem::NotAPlan;
    if trimmed.starts_with('{') && !snapshot::opens_list(trimmed) {
        match json::read(trimmed, decoded.is_lossy, vault) {
            Ok(plan) => {
                let content = Content::plan(plan, Form::Json);
                return Ok(Read::Parts(vec![Part { file, unit: Unit::default(), content }]));
            }
            // The JSON may be only the first line of a log, or the first of several plans.
            Err(problem) if problem.may_be_part_of_a_log() => otherwise = problem,
            Err(problem) => return Err(problem),
        }
    }
    let rest = take_snapshot(&decoded.text, snapshots);
    let parts = read_log(file, rest.as_deref().unwrap_or(&decoded.text), decoded.is_lossy, vault, snapshots);
    if !parts.is_empty() {
        return Ok(Read::Parts(forms::merge_in_log(parts)));
    }
    if snapshots.is_empty() && snapshot::mentions_nodes(trimmed) {
        snapshots.push(Err(SnapshotError::Broken));
    }
    Err(otherwise)
}

/// The text without kubectl's lists, if it has any.
fn take_snapshot(text: &str, snapshots: &mut Snapshots) -> Option<String> {
    let found = snapshot::find(text)?;
    snapshots.extend(found.piece);
    Some(found.rest)
}

fn read_log(
    file: usize,
    log: &str,
    is_lossy: bool,
    vault: &mut Vault,
    snapshots: &mut Snapshots,
) -> Vec<Part> {
    let mentions_terraform = text::mentions_terraform(log);
    let mut parts = Vec::new();
    let mut reported_failure = None;
    let mut quoted_totals = Vec::new();
    for log::Stream { unit, text, has_hidden_lines } in log::streams(log) {
        let parts_before = parts.len();
        let part = |content| Part { file, unit: unit.clone(), content };
        // A snapshot that stood behind prefixes shows only now. A broken one would be reported twice.
        let is_sound = |snapshots: &Snapshots| snapshots.iter().all(Result::is_ok);
        let text = if is_sound(snapshots) { take_snapshot(&text, snapshots).unwrap_or(text) } else { text };
        let json = json::in_log(&text, is_lossy, vault);
        drop(text);
        if is_sound(snapshots) && snapshot::has_end_of_a_list(&json.rest) {
            snapshots.push(Err(SnapshotError::Broken));
        }
        parts.extend(json.contents.into_iter().map(part));
        let context = text::Context { is_workspace: unit.is_workspace, mentions_terraform, is_lossy };
        let found = text::read(&json.rest, context, vault).unwrap_or_else(|problem| {
            parts.push(part(Content::Unread(problem)));
            text::Found::default()
        });
        for text::Run { project, contents } in found.runs {
            let unit =
                if project.is_empty() { unit.clone() } else { Unit { name: project, is_workspace: true } };
            parts.extend(contents.into_iter().map(|content| Part { file, unit: unit.clone(), content }));
        }
        quoted_totals.extend(found.quoted_totals);
        if found.is_program_missing {
            parts.push(part(Content::Unread(Problem::MissingProgram)));
        }
        if has_hidden_lines {
            parts.push(part(Content::Unread(Problem::VaryingPrefix)));
        }
        // State beside a plan is some other command's output. Alone, it was meant to be the plan.
        if let Some(problem) = json.look_alike
            && parts.len() == parts_before
        {
            parts.push(part(Content::Unread(problem)));
        }
        if let Some(message) = found.reported_failure {
            let plan = Plan { notices: vec![Notice::Errored], failures: vec![message], ..Plan::default() };
            reported_failure.get_or_insert(part(Content::plan(plan, Form::Planned)));
        }
    }
    // What a runner says of a failure is news only if Terraform's own error is not in the log.
    if !parts.iter().any(shows_failure) {
        parts.extend(reported_failure);
    }
    if !are_all_matched(&quoted_totals, &parts) {
        parts.push(Part { file, unit: Unit::default(), content: Content::Unread(Problem::UnmatchedTotals) });
    }
    parts
}

/// A `Plan:` line among other words is a summary of a plan in the log, or all that can be read of another.
fn are_all_matched(totals: &[Summary], parts: &[Part]) -> bool {
    let counts = |summary: Summary| [summary.add, summary.change, summary.destroy];
    let mut planned = Distinct::default();
    for part in parts {
        match &part.content {
            Content::Plan(plan, _) if plan.status() == Status::Complete => {
                _ = planned.insert(counts(plan.summary()))
            }
            // The log is known not to be whole already.
            Content::Plan(..) | Content::Unread(_) => return true,
            Content::Apply(_) | Content::Events(_) => {}
        }
    }
    totals.iter().all(|totals| planned.contains(&counts(*totals)))
}

fn shows_failure(part: &Part) -> bool {
    match &part.content {
        Content::Plan(plan, _) => {
            let mut results = plan.resources.iter().filter_map(|resource| resource.applied.as_ref());
            plan.status() == Status::Errored || results.any(|applied| applied.error.is_some())
        }
        Content::Apply(log) => log.has_failed(),
        Content::Events(_) | Content::Unread(_) => false,
    }
}
