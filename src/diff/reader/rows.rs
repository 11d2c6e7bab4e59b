//! Ranks the differences, and folds and counts the noise.

use std::cmp::Reverse;

use super::difference::{Difference, DifferenceKind, Noise};
use super::notes::NotedLeaf;
use super::row::{Ranked, Writer};
use super::{Comparison, Diff, DiffRow, Reading, Sign, hunks, noise, notes};
use crate::diff::telling;
use crate::groups::{Distinct, distinct};
use crate::plan::{Action, Value};
use crate::prose::{count, list, shorten};
use crate::report::Severity;
use crate::sort;

/// More moves in one list are one row.
const MOST_MOVES: usize = 3;
/// In bytes.
const LONGEST_FOLDED_NAME: usize = 40;

pub fn diff(
    comparison: &Comparison,
    differences: &[Difference],
    leaves: &[NotedLeaf],
    reading: Reading,
) -> Diff {
    let noted = notes::attach(differences, leaves);
    let edits = differences.iter().zip(&noted).filter(|(difference, _)| difference.noise.is_none());
    let told: Distinct<&str> = edits.filter_map(|(_, noted)| noted.alarm()).collect();
    let mut all = Vec::new();
    for (difference, noted) in differences.iter().zip(noted) {
        let is_only_sign = noted.forces || noted.alarm().is_some_and(|rule| !told.contains(rule));
        let is_open =
            reading == Reading::Literal || (is_only_sign && difference.noise != Some(Noise::Mirror));
        all.push(Ranked { difference, noted, fold: difference.noise.filter(|_| !is_open), moves: 1 });
    }
    let mut all = with_moves_gathered(all);
    rank(&mut all, comparison.action);
    if matches!(comparison.action, Action::Delete | Action::Forget) && reading == Reading::ByMeaning {
        fold_details(&mut all);
    }

    let writer = Writer { comparison, reading };
    let (shown, mut folded): (Vec<_>, Vec<_>) = all.into_iter().partition(|it| it.fold.is_none());
    sort::by_key(&mut folded, |it| it.fold);
    let mut rows: Vec<DiffRow> = shown.iter().map(|it| writer.row(it)).collect();
    if !folded.is_empty() {
        let name = tally(&folded, comparison, rows.is_empty());
        rows.push(DiffRow { sign: Sign::Folded, short_name: name.clone(), name, ..DiffRow::default() });
    }
    let opens_documents = differences.iter().any(|difference| difference.place.is_in_document());
    Diff { rows, folded: folded.iter().map(|it| writer.row(it)).collect(), opens_documents }
}

fn with_moves_gathered(all: Vec<Ranked>) -> Vec<Ranked> {
    let list_of = |it: &Ranked<'_>| {
        let steps = &it.difference.place.path.0;
        let is_move = matches!(it.difference.kind, DifferenceKind::Moved { .. });
        is_move.then(|| (steps[..steps.len() - 1].to_vec(), it.fold))
    };
    let mut gathered = Vec::new();
    for run in all.chunk_by(|a, b| list_of(a).is_some() && list_of(a) == list_of(b)) {
        if run.len() > MOST_MOVES {
            gathered.push(Ranked { moves: run.len(), ..run[0] });
        } else {
            gathered.extend_from_slice(run);
        }
    }
    gathered
}

/// The rows that matter most come first, so that a cut list keeps them.
fn rank(all: &mut [Ranked], action: Action) {
    let is_whole =
        matches!(action, Action::Create | Action::Read | Action::Invoke | Action::Delete | Action::Forget);
    sort::by_key(all, |Ranked { difference, noted, .. }| {
        let effect = noted.annotation.map(|note| (note.severity, note.impact));
        let alarm = effect.filter(|(severity, _)| *severity >= Severity::Caution);
        let is_move = matches!(difference.kind, DifferenceKind::Moved { .. });
        let is_known = ![&difference.before, &difference.after]
            .iter()
            .any(|it| matches!(it, Value::Unknown | Value::NotShown));
        let is_an_edit = is_known && difference.noise.is_none() && !is_move;
        let is_one_line = ![&difference.before, &difference.after].into_iter().any(is_text);
        let telling = is_whole.then(|| telling::rank(&difference.place.path));
        (Reverse((noted.forces, alarm, is_an_edit, is_one_line)), telling)
    });
}

/// A few values are enough to recognise what is deleted.
fn fold_details(all: &mut [Ranked]) {
    let mut open: Vec<&mut Ranked> = all.iter_mut().filter(|it| it.fold.is_none()).collect();
    let shown = telling::enough(open.iter().map(|it| &it.difference.place.path));
    for detail in open.iter_mut().skip(shown) {
        detail.fold = Some(Noise::Detail);
    }
}

/// "folded: 2 mirrored, 3 known after apply (endpoint)".
fn tally(folded: &[Ranked], Comparison { action, hints, .. }: &Comparison, is_all: bool) -> String {
    match action {
        Action::Delete | Action::Forget => return format!("folded: {}", count(folded.len(), "more value")),
        Action::Create | Action::Read | Action::Invoke | Action::Replace => {
            return format!("folded: {}", count(folded.len(), "default or computed value"));
        }
        _ => {}
    }
    let mut parts = Vec::new();
    for run in folded.chunk_by(|a, b| a.fold == b.fold) {
        let Some(noise) = run[0].fold else { continue };
        let mut part = match noise {
            Noise::Detail => count(run.len(), "more value"),
            Noise::Reordered => format!("{} reordered", run.len()),
            Noise::Respelled => format!("{} respelled", run.len()),
            Noise::Mirror => format!("{} mirrored", run.len()),
            Noise::Empty => format!("{} null or empty", run.len()),
            Noise::Zero => format!("{} false or 0", run.len()),
            Noise::Unknown => format!("{} known after apply", run.len()),
        };
        // An edit may be among these, so they are named.
        if matches!(noise, Noise::Unknown | Noise::Zero) {
            let places =
                run.iter().map(|it| &it.difference.place).filter(|it| !noise::is_bookkeeping(it, hints));
            let keys = distinct(places.map(|place| place.path.last_key())).into_iter();
            let names = list(keys.map(|key| shorten(key, LONGEST_FOLDED_NAME).into()));
            if !names.is_empty() {
                part += &format!(" ({names})");
            }
        }
        parts.push(part);
    }
    format!("{}: {}", if is_all { "only noise" } else { "folded" }, parts.join(", "))
}

fn is_text(value: &Value) -> bool {
    value.as_str().is_some_and(hunks::has_lines)
}
