//! Decides what one file is, by its content alone, and hands it to the right reader.

use super::part::{Content, Form, Unit};
use super::secrets::Vault;
use super::{MAX_BYTES, Part, Problem, forms, json, log, text};
use crate::decode::decode;
use crate::pack::{self, Pack};

pub enum Read {
    /// Terraform's output. There is at least one part.
    Parts(Vec<Part>),
    /// A link or a saved report.
    Stored(Pack),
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
        return stored.map(Read::Stored).map_err(Problem::Packed);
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
    let mut parts = Vec::new();
    for stream in log::streams(log) {
        let unit = Unit { is_workspace: !stream.unit.is_empty(), name: stream.unit };
        let found = json::in_log(&stream.text, is_lossy, vault);
        let parts_before = parts.len();
        for content in found.contents {
            parts.push(Part { file, unit: unit.clone(), content });
        }
        match text::read(&found.rest, unit.is_workspace, vault) {
            Ok(plans) => {
                for mut plan in plans {
                    let mut unit = unit.clone();
                    if !plan.name.is_empty() {
                        unit = Unit { name: std::mem::take(&mut plan.name), is_workspace: true };
                    }
                    parts.push(Part { file, unit, content: Content::plan(plan, Form::Shown) });
                }
            }
            Err(problem) => parts.push(Part { file, unit: unit.clone(), content: Content::Unread(problem) }),
        }
        if let Some(problem) = found.look_alike
            && parts.len() == parts_before
        {
            parts.push(Part { file, unit, content: Content::Unread(problem) });
        }
    }
    parts
}
