//! A resource's changes and their cause, as lines of text.

use std::cmp::Reverse;

use crate::report::prose::{code, list, shorten, visible};
use crate::report::{Change, LineKind, ResourceReport, Severity, ValueKind};

/// One line of a diff. Its text holds no control character.
pub struct DiffLine {
    pub sign: char,
    pub text: String,
    pub note: Option<Note>,
}

/// What a changed line does.
pub struct Note {
    pub text: String,
    pub severity: Severity,
}

pub fn note(change: &Change) -> Option<Note> {
    if let Some(annotation) = &change.annotation {
        return Some(Note { text: visible(&annotation.note).into_owned(), severity: annotation.severity });
    }
    let text = if change.forces_replacement { "forces replacement" } else { change.remark.as_deref()? };
    Some(Note { text: visible(text).into_owned(), severity: Severity::Unassessed })
}

/// The changes that matter most come first, so that a cut list keeps them.
pub fn ranked_changes(changes: &[Change]) -> Vec<&Change> {
    let mut ranked: Vec<_> = changes.iter().collect();
    ranked.sort_by_key(|it| {
        Reverse((it.forces_replacement, it.annotation.as_ref().map(|note| (note.severity, note.impact))))
    });
    ranked
}

/// Values are cut after `longest` bytes.
pub fn diff_lines(change: &Change, longest: usize) -> impl Iterator<Item = DiffLine> {
    let cut = move |text: &str| visible(&shorten(text, longest)).into_owned();
    // Two long values are shown from near where they part, or they would be cut to the same text.
    let from = change.before.as_ref().zip(change.after.as_ref()).map_or(0, |(before, after)| {
        let same = before.bytes().zip(after.bytes()).take_while(|(old, new)| old == new).count();
        let is_in_view = same < longest / 4 * 3 || before.len().max(after.len()) <= longest;
        if is_in_view { 0 } else { before.floor_char_boundary(same - longest / 4) }
    });
    let value = |text: &str, kind| {
        let text = format!("{}{}", if from > 0 { "…" } else { "" }, cut(&text[from..]));
        if kind == ValueKind::String { format!("\"{}\"", text.replace('"', "\\\"")) } else { text }
    };
    let path = cut(&change.path);
    let (sign, text) = match (&change.before, &change.after) {
        _ if !change.lines.is_empty() => ('~', format!("{path}:")),
        (Some(old), Some(new)) => {
            ('~', format!("{path}: {} → {}", value(old, change.before_kind), value(new, change.after_kind)))
        }
        (None, Some(new)) => ('+', format!("{path}: {}", value(new, change.after_kind))),
        (Some(old), None) => ('-', format!("{path}: {}", value(old, change.before_kind))),
        (None, None) => ('~', path),
    };
    let lines = change.lines.iter().map(move |line| {
        let (sign, text) = match line.kind {
            LineKind::Removed => ('-', cut(&line.text)),
            LineKind::Added => ('+', cut(&line.text)),
            LineKind::Same => (' ', cut(&line.text)),
            LineKind::Gap => (' ', "…".into()),
        };
        DiffLine { sign, text: format!("  {text}"), note: None }
    });
    [DiffLine { sign, text, note: note(change) }].into_iter().chain(lines)
}

/// "`random_id.name` (`keepers`) → `a_pool.web` (`name`)".
pub fn cause(resource: &ResourceReport) -> Option<String> {
    let links = resource.cause_chain.iter().map(|link| match link.attributes.as_slice() {
        [] => code(&link.address),
        attributes => format!("{} ({})", code(&link.address), list(attributes.iter().map(code))),
    });
    (!resource.cause_chain.is_empty()).then(|| links.collect::<Vec<_>>().join(" → "))
}
