//! Decides what one file is, by its content alone, and hands it to the right reader.

use super::part::{Content, Form, Unit};
use super::secrets::Vault;
use super::{MAX_BYTES, Part, Problem, forms, json, log, snapshot, text};
use crate::decode::decode;
use crate::pack::{self, Pack};
use crate::plan::{Notice, Plan, Status};
use crate::snapshot::Snapshot;

pub enum Read {
    /// Terraform's output. There is at least one part.
    Parts(Vec<Part>),
    /// A link or a saved report.
    Stored(Box<Pack>),
    Snapshot(Box<Snapshot>),
}

pub fn read(file: usize, bytes: &[u8], vault: &mut Vault) -> Result<Read, Problem> {
    if bytes.len() as u64 > MAX_BYTES {
        return Err(Problem::TooLarge);
    }
    if bytes.starts_with(b"PK\x03\x04") {
        return Err(Problem::BinaryPlan);
    }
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
    if let Some(snapshot) = snapshot::find(trimmed) {
        return snapshot.map(Box::new).map(Read::Snapshot);
    }

    let mut otherwise = Problem::NotAPlan;
    if trimmed.starts_with('{') {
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
    let parts = read_log(file, &decoded.text, decoded.is_lossy, vault);
    if parts.is_empty() { Err(otherwise) } else { Ok(Read::Parts(forms::merge_in_log(parts))) }
}

fn read_log(file: usize, log: &str, is_lossy: bool, vault: &mut Vault) -> Vec<Part> {
    let mentions_terraform = text::mentions_terraform(log);
    let mut parts = Vec::new();
    let mut reported_failure = None;
    for log::Stream { unit, text, has_hidden_lines } in log::streams(log) {
        let parts_before = parts.len();
        let part = |content| Part { file, unit: unit.clone(), content };
        let json = json::in_log(&text, is_lossy, vault);
        drop(text);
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
    parts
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
