//! Multi-line strings, compared by line.

use super::subsequence::{Match, common};
use crate::report::{Line, LineKind};

/// How many unchanged lines are shown on each side of a change.
const CONTEXT: usize = 2;

struct Marked<'a> {
    kind: LineKind,
    text: &'a str,
}

/// The changed lines with their neighbours. Empty unless one side has several lines.
pub fn changed_lines(before: &str, after: &str) -> Vec<Line> {
    if !before.trim_end().contains('\n') && !after.trim_end().contains('\n') {
        return Vec::new();
    }
    let all = mark_lines(before, after);
    let mut lines: Vec<Line> = Vec::new();
    for (index, line) in all.iter().enumerate() {
        let nearby = &all[index.saturating_sub(CONTEXT)..all.len().min(index + CONTEXT + 1)];
        if nearby.iter().any(|near| near.kind != LineKind::Same) {
            lines.push(Line { kind: line.kind, text: line.text.into() });
        } else if lines.last().is_none_or(|last| last.kind != LineKind::Gap) {
            lines.push(Line { kind: LineKind::Gap, text: String::new() });
        }
    }
    lines
}

fn mark_lines<'a>(before: &'a str, after: &'a str) -> Vec<Marked<'a>> {
    let old: Vec<&str> = before.split('\n').collect();
    let new: Vec<&str> = after.split('\n').collect();
    let mut matches = common(&old, &new);
    matches.push(Match { from: old.len(), to: new.len() });

    let mut all = Vec::new();
    let mut next = Match { from: 0, to: 0 };
    for same in matches {
        all.extend(old[next.from..same.from].iter().map(|text| Marked { kind: LineKind::Removed, text }));
        all.extend(new[next.to..same.to].iter().map(|text| Marked { kind: LineKind::Added, text }));
        if let Some(text) = old.get(same.from) {
            all.push(Marked { kind: LineKind::Same, text });
        }
        next = Match { from: same.from + 1, to: same.to + 1 };
    }
    // What follows a final line break is no line.
    all.pop_if(|last| last.kind == LineKind::Same && last.text.is_empty());
    all
}
