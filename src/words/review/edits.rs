//! Says what a plan changes, in the reader's terms. It needs no rule, and claims nothing of the effect.

use itertools::Itertools;

use crate::diff::reader::{DiffRow, Side, Sign};
use crate::groups::distinct;
use crate::plan::{Tally, UNKNOWN, Value};
use crate::prose::{code, count, list, width};
use crate::report::{AccessChange, AccessKind, AccessVerb, Action, Severity};
use crate::results::{ResourceResult, Results};
use crate::sort;
use crate::words::alike::{MOST_COMPARED, alike, label_noun};
use crate::words::effect::kind;
use crate::words::{Located, kind_and_name, short_name};

/// In characters. It fills a line of a comment's heading, and two of the page's.
const LONGEST: usize = 104;
/// Of more kinds of edit than these, two would be a poor sample, so they are only counted.
const MOST_KINDS: usize = 4;
/// Each of so many rows is compared with every leaf.
const MOST_CHECKED: usize = 20;
/// In bytes. A longer value is left to the diff.
const LONGEST_VALUE: usize = 32;

/// How much a clause tells, from the most to the least.
#[derive(Clone, Copy, PartialEq)]
enum Detail {
    Values,
    Keys,
    Names,
}

/// What the resources of one clause have in common.
#[derive(Clone, Copy, PartialEq)]
enum Kind<'a> {
    /// The edit of the group at this index.
    Edit(usize),
    Grant(usize),
    OfType(Action, &'a str),
    Noise,
    /// Moves, imports and the like, of any type.
    Bookkeeping,
}

/// A sentence without its capital and its full stop.
pub fn what_changes(results: &Results, resources: &[Located]) -> String {
    let unlisted = results.plans.iter().map(|plan| &plan.unlisted).collect_vec();
    let is_whole = !unlisted.iter().any(|tally| tally.has_resources());
    let clauses = if is_whole { gather(resources) } else { Vec::new() };
    if let [(Kind::Noise, members)] = clauses.as_slice() {
        let differ = if members.len() == 1 { "differs" } else { "differ" };
        return format!("nothing really changes: {} {differ} only in form", count(members.len(), "resource"));
    }
    let (most, least) = (Detail::Values, Detail::Names);
    let wordings: [&[Detail]; 7] = [
        &[most, most],
        &[most, least],
        &[Detail::Keys, least],
        &[most],
        &[least, least],
        &[Detail::Keys],
        &[least],
    ];
    if (1..=MOST_KINDS).contains(&clauses.len()) {
        for details in wordings {
            let sentence = sentence(&clauses, details);
            if width(&sentence) <= LONGEST {
                return sentence;
            }
        }
    }
    counts(results, resources, &unlisted)
}

/// The clause for one resource that is updated or replaced.
pub fn one_edit(located: &Located) -> String {
    let mut wordings = [Detail::Values, Detail::Keys].into_iter().map(|detail| edit(&[*located], detail));
    wordings.find(|sentence| width(sentence) <= LONGEST).unwrap_or_else(|| edit(&[*located], Detail::Names))
}

/// Empty if there are too many different changes to look at each.
fn gather<'a>(resources: &[Located<'a>]) -> Vec<(Kind<'a>, Vec<Located<'a>>)> {
    let groups = alike(resources);
    if groups.len() > MOST_COMPARED {
        return Vec::new();
    }
    let mut clauses: Vec<(Kind, Vec<Located>)> = Vec::new();
    for (index, group) in groups.into_iter().enumerate() {
        let resource = group[0].resource;
        let kind = match resource.action {
            Action::Update if is_only_noise(resource) => Kind::Noise,
            Action::Create if grant(resource).is_some() => Kind::Grant(index),
            Action::Update if resource.diff().edits().len() == 1 && grant(resource).is_some() => {
                Kind::Grant(index)
            }
            Action::Update | Action::Replace => Kind::Edit(index),
            Action::Create | Action::Delete => Kind::OfType(resource.action, &resource.resource_type),
            _ if bookkeeping(&group, &[]).is_empty() => continue,
            _ => Kind::Bookkeeping,
        };
        match clauses.iter_mut().find(|(earlier, _)| *earlier == kind) {
            Some((_, members)) => members.extend(group),
            None => clauses.push((kind, group)),
        }
    }
    // The minor ones come last.
    sort::by_key(&mut clauses, |(kind, members)| {
        matches!(kind, Kind::Noise | Kind::Bookkeeping) || only_follows(members[0].resource)
    });
    clauses
}

/// An entry without leaves may be one whose values a link left out.
fn is_only_noise(resource: &ResourceResult) -> bool {
    resource.severity == Severity::Calm
        && !resource.changes.leaves.is_empty()
        && resource.diff().is_only_noise()
}

/// Nobody edited it: its values become unknown because something else changes.
fn only_follows(resource: &ResourceResult) -> bool {
    resource.action == Action::Update && resource.changes.leaves.iter().all(|it| *it.after == Value::Unknown)
}

/// Words as many of the clauses as there are details, and counts the rest.
fn sentence(clauses: &[(Kind, Vec<Located>)], details: &[Detail]) -> String {
    let is_creation = |kind: &Kind| matches!(kind, Kind::OfType(Action::Create, _));
    let mut parts: Vec<String> = Vec::new();
    for ((kind, members), &detail) in clauses.iter().zip(details) {
        let clause = clause(*kind, members, detail);
        match (parts.last_mut(), clause.strip_prefix("adds ")) {
            (Some(last), Some(things)) if is_creation(&clauses[0].0) && is_creation(kind) => {
                *last = format!("{last} and {things}");
            }
            _ => parts.push(clause),
        }
    }
    let rest: usize = clauses.iter().skip(details.len()).map(|(_, members)| members.len()).sum();
    if rest > 0 {
        parts.push(format!("makes {}", count(rest, "more change")));
    }
    let last = parts.pop().unwrap_or_default();
    if parts.is_empty() { last } else { format!("{}, and {last}", parts.join(", ")) }
}

fn clause(kind: Kind, members: &[Located], detail: Detail) -> String {
    let first = members[0].resource;
    match kind {
        Kind::Edit(_) => edit(members, detail),
        Kind::Grant(_) => grant(first).unwrap_or_default(),
        Kind::OfType(Action::Create, _) => format!("adds {}", things(members)),
        Kind::OfType(..) => format!("removes {}", things(members)),
        Kind::Noise => format!("respells {}", things(members)),
        Kind::Bookkeeping => list(bookkeeping(members, &[])),
    }
}

/// "storage bucket `logs`", "3 storage buckets" or "7 resources".
fn things(members: &[Located]) -> String {
    if let [only] = members {
        return kind_and_name(only.resource);
    }
    let is_one_type = members.iter().map(|it| &it.resource.resource_type).all_equal();
    let noun = if is_one_type { kind(members[0].resource) } else { "resource".into() };
    match noun.strip_suffix('y') {
        Some(stem) if !stem.ends_with(['a', 'e', 'o']) => format!("{} {stem}ies", members.len()),
        _ if noun.ends_with("ss") || noun.ends_with(['x', 'h']) => format!("{} {noun}es", members.len()),
        _ if noun.ends_with("data") => format!("{} {noun} resources", members.len()),
        _ if noun.ends_with('s') => format!("{} {noun}", members.len()),
        _ => count(members.len(), &noun),
    }
}

/// `None` unless all that it does to access is to give one principal more.
fn grant(resource: &ResourceResult) -> Option<String> {
    let is_gain = |it: &AccessChange| (it.kind, it.change) == (AccessKind::Grant, AccessVerb::Gains);
    let whom = resource.access.iter().map(|it| &it.who).all_equal_value().ok()?;
    let what = list(distinct(resource.access.iter().map(|it| it.can.clone())));
    resource.access.iter().all(is_gain).then(|| format!("grants {what} to {whom}"))
}

fn edit(members: &[Located], detail: Detail) -> String {
    let first = members[0].resource;
    let (mut rows, things) = (first.diff().edits().iter().collect_vec(), things(members));
    // An empty block is no edit to speak of. It has no leaf, so a link does not carry it.
    if rows.len() <= MOST_CHECKED {
        let paths = first.changes.leaves.iter().map(|leaf| leaf.path.to_string()).collect_vec();
        rows.retain(|row| paths.iter().any(|path| overlap(path, &row.path)));
    }
    // A new object has many values that are not known yet, which nobody wrote.
    if first.action == Action::Replace {
        rows.retain(|row| row.after.as_ref().is_none_or(|side| !side.words.text.contains(UNKNOWN)));
    }
    let verb = if first.action == Action::Replace { "replaces" } else { "changes" };
    if detail == Detail::Names || rows.is_empty() {
        return format!("{verb} {things}");
    }
    if first.action == Action::Update {
        if let Ok((Some(noun), sign)) = rows.iter().map(|row| (label_noun(row), row.sign)).all_equal_value() {
            let plural = if rows.len() > 1 { "s" } else { "" };
            let labels = format!("the {noun}{plural} {}", list(rows.iter().map(|row| code(&row.key))));
            return match sign {
                Sign::Added => format!("adds {labels} to {things}"),
                Sign::Removed => format!("removes {labels} from {things}"),
                Sign::Changed | Sign::Folded => format!("changes {labels} of {things}"),
            };
        }
        if let ([row], [_]) = (rows.as_slice(), members)
            && let Some((old, new)) = image_tags(row)
        {
            return format!("deploys {} {} → {}", code(short_name(first)), code(old), code(new));
        }
    }
    let told =
        rows.iter().map(|row| if detail == Detail::Values { with_values(row) } else { code(&row.key) });
    format!("{verb} {things}: {}", list(distinct(told)))
}

/// Whether one path lies within the other. Indexes do not count, since a diff pairs elements in its own way.
fn overlap(first: &str, second: &str) -> bool {
    let is_key = |step: &&str| !step.bytes().all(|byte| byte.is_ascii_digit());
    let [first, second] = [first, second].map(|path| path.split(['.', '[', ']']).filter(is_key));
    first.zip(second).all(|(first, second)| first == second)
}

/// The old and the new tag of an image that stays in its repository.
fn image_tags(row: &DiffRow) -> Option<(&str, &str)> {
    let [old, new] = [&row.before, &row.after].map(|side| side.as_ref()?.words.text.rsplit_once(':'));
    let ((old_repository, old), (new_repository, new)) = old.zip(new).filter(|_| row.key == "image")?;
    (old_repository == new_repository && old.len().max(new.len()) <= LONGEST_VALUE).then_some((old, new))
}

fn with_values(row: &DiffRow) -> String {
    let key = code(&row.key);
    if let Some((old, new)) = image_tags(row) {
        return format!("{key} {} → {}", code(old), code(new));
    }
    match (row.sign, short_value(&row.before), short_value(&row.after)) {
        (Sign::Changed, Some(old), Some(new)) => format!("{key} {old} → {new}"),
        (Sign::Added, _, Some(new)) if row.is_member => format!("{key} gains {new}"),
        (Sign::Removed, Some(old), _) if row.is_member => format!("{key} loses {old}"),
        (Sign::Added, _, Some(new)) => format!("{key} set to {new}"),
        (Sign::Added, ..) if !row.is_member => format!("new {key}"),
        (Sign::Removed, ..) if !row.is_member => format!("no more {key}"),
        _ => key,
    }
}

fn short_value(side: &Option<Side>) -> Option<String> {
    let Side { words, is_string } = side.as_ref().filter(|side| side.words.text.len() <= LONGEST_VALUE)?;
    let text = words.text.as_str();
    if *is_string {
        return Some(code(text));
    }
    let is_number = text.chars().all(|c| c.is_ascii_digit() || ".-".contains(c));
    (is_number || text == "true" || text == "false").then(|| text.into())
}

/// Terraform's counts, and those of the entries that it does not count.
fn counts(results: &Results, resources: &[Located], unlisted: &[&Tally]) -> String {
    let total = results.total();
    let mut parts = Vec::new();
    for (verb, number) in [("adds", total.add), ("changes", total.change), ("removes", total.destroy)] {
        if number > 0 {
            let things = if parts.is_empty() { count(number, "resource") } else { number.to_string() };
            parts.push(format!("{verb} {things}"));
        }
    }
    parts.extend(bookkeeping(resources, unlisted));
    if parts.is_empty() { "changes only the state".into() } else { list(parts) }
}

fn bookkeeping(resources: &[Located], unlisted: &[&Tally]) -> Vec<String> {
    let mut parts = Vec::new();
    let mut add = |verb: &str, ending: &str, is_one: fn(&ResourceResult) -> bool, shed: fn(&Tally) -> u32| {
        let listed = resources.iter().filter(|located| is_one(located.resource)).count() as u64;
        let number = listed + unlisted.iter().map(|tally| u64::from(shed(tally))).sum::<u64>();
        if number > 0 {
            parts.push(format!("{verb} {}{ending}", count(number, "resource")));
        }
    };
    add("moves", " in the state", |it| it.moved_from.is_some(), |tally| tally.moves);
    add("imports", "", |it| it.imported, |tally| tally.imports);
    add("takes", " out of the state", |it| it.action == Action::Forget, |tally| tally.forgets);
    add("reads", "", |it| it.action == Action::Read, |tally| tally.reads);
    parts
}
