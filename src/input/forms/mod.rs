//! Counts a plan once when it was given in several forms: as JSON, as text, as an event stream, or
//! printed again by `show` or `apply`. Forms merge only if their changes agree.

pub mod binary;
mod changes;

use super::Part;
use super::part::{Content, Form, Unit};
use crate::groups::Map;
use crate::plan::{Action, Notice, Plan};
use crate::sort;

/// A form is compared with this many plans at most, so that work stays linear in a log of many
/// similar plans. One that finds no match is kept, which can repeat a plan but never hide one.
const MOST_CANDIDATES: usize = 16;

/// Where two parts lie, which decides how much it takes to call them one plan.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Scope {
    /// One unit of a log, which may have planned several workspaces in turn.
    Unit,
    /// Different steps of a log.
    Steps,
    /// Different files that are named for one workspace.
    Files,
}

pub fn merge_in_log(parts: Vec<Part>) -> Vec<Part> {
    merge(merge(parts, Scope::Unit), Scope::Steps)
}

pub fn merge_in_workspace(parts: Vec<Part>) -> Vec<Part> {
    merge(parts, Scope::Files)
}

/// The changes that every form of a plan lists, in a fixed order. Text does not name an action in full.
type Listing = Vec<(String, Action)>;

fn listing(plan: &Plan) -> Listing {
    let listed = plan.resources.iter().filter(|it| it.is_listed() && it.action != Action::Invoke);
    let mut listing: Listing = listed.map(|it| (it.address.to_string(), it.action)).collect();
    sort::by(&mut listing, Ord::cmp);
    listing
}

/// Only parts in the same group are compared.
fn group(part: &Part, scope: Scope) -> Unit {
    let is_own_group = scope == Scope::Unit || (scope == Scope::Steps && part.unit.is_workspace);
    if is_own_group { part.unit.clone() } else { Unit::default() }
}

/// A plan that stays, and the files whose text it has taken in.
struct Kept {
    position: usize,
    part: Part,
    merged_files: Vec<usize>,
}

fn merge(parts: Vec<Part>, scope: Scope) -> Vec<Part> {
    if parts.len() < 2 {
        return parts;
    }
    // JSON says the most, so it goes first and is the form that stays.
    let mut parts: Vec<(usize, Part)> = parts.into_iter().enumerate().collect();
    sort::by_key(&mut parts, |(_, part)| match part.content {
        Content::Plan(_, Form::Json) => 0,
        Content::Plan(..) => 1,
        _ => 2,
    });

    let mut kept: Vec<Kept> = Vec::new();
    let mut by_listing: Map<(Unit, Listing), Vec<usize>> = Map::default();
    let mut by_address: Map<(Unit, String), Vec<usize>> = Map::default();
    for (position, part) in parts {
        let group = group(&part, scope);
        let candidates = match &part.content {
            Content::Plan(plan, _) => by_listing.get(&(group.clone(), listing(plan))),
            Content::Events(events) => by_listing.get(&(group.clone(), events.listing())),
            Content::Apply(log) => by_address.get(&(group.clone(), log.first_address().into())),
            Content::Unread(_) => None,
        };
        let mut candidates = candidates.into_iter().flatten().rev().take(MOST_CANDIDATES).copied();
        if let Some(index) = candidates.find(|&index| repeats(&part, &kept[index], scope)) {
            absorb(&mut kept[index], part);
            continue;
        }
        if let Content::Plan(plan, _) = &part.content {
            let listing = listing(plan);
            for (address, _) in &listing {
                by_address.get_or_default((group.clone(), address.clone())).push(kept.len());
            }
            by_listing.get_or_default((group, listing)).push(kept.len());
        }
        kept.push(Kept { position, part, merged_files: Vec::new() });
    }
    sort::by_key(&mut kept, |kept| kept.position);
    kept.into_iter().map(|kept| kept.part).collect()
}

/// Whether `part` is another form of the kept plan.
fn repeats(part: &Part, kept: &Kept, scope: Scope) -> bool {
    let Content::Plan(kept_plan, kept_form) = &kept.part.content else { return false };
    let is_compared_already = match scope {
        Scope::Unit => false,
        Scope::Steps => part.unit == kept.part.unit,
        Scope::Files => part.file == kept.part.file,
    };
    if is_compared_already {
        return false;
    }
    match &part.content {
        Content::Plan(plan, form) => {
            let is_likely = match scope {
                Scope::Unit => is_printed_again(*kept_form, *form, kept),
                Scope::Steps => {
                    is_printed_again(*kept_form, *form, kept) && changes::share_an_object(kept_plan, plan)
                }
                // Two plans in one file are two workspaces, so a plan takes only one from each file.
                Scope::Files => !kept.merged_files.contains(&part.file),
            };
            is_likely && have_same_outcome(kept_plan, plan) && changes::agree(kept_plan, plan)
        }
        Content::Events(events) => events.adds_nothing_to(kept_plan),
        Content::Apply(log) => log.belongs_to(kept_plan) && kept_plan.apply.is_none(),
        Content::Unread(_) => false,
    }
}

/// Equal plans in a log may be two workspaces, unless the second is how Terraform repeats the first.
fn is_printed_again(first: Form, second: Form, kept: &Kept) -> bool {
    match (first, second) {
        (_, Form::Json) | (Form::Applied, _) => false,
        (_, Form::Applied) | (Form::Json | Form::Planned, Form::Shown) => true,
        (Form::Json, Form::Planned) => kept.merged_files.is_empty(),
        (Form::Planned | Form::Shown, _) => false,
    }
}

fn have_same_outcome(kept: &Plan, other: &Plan) -> bool {
    // What is missing from a damaged form cannot be compared.
    let is_damaged = |plan: &Plan| plan.notices.iter().any(Notice::is_damage);
    let failed = |plan: &Plan| plan.notices.contains(&Notice::Errored);
    // A run that failed before it listed anything is not a form of a plan with no changes.
    let lists_changes = other.resources.iter().any(|resource| resource.is_listed());
    !is_damaged(kept) && !is_damaged(other) && (lists_changes || failed(kept) == failed(other))
}

/// Moves what only the repeated form knows into the plan that stays.
fn absorb(kept: &mut Kept, part: Part) {
    let Content::Plan(plan, _) = &mut kept.part.content else { return };
    match part.content {
        Content::Plan(other, _) => {
            kept.merged_files.push(part.file);
            take_news(plan, *other);
        }
        Content::Apply(log) => log.attach(plan),
        Content::Events(events) if events.log.has_begun() => events.log.attach(plan),
        Content::Events(_) | Content::Unread(_) => {}
    }
}

fn take_news(plan: &mut Plan, other: Plan) {
    if other.status() > plan.status() {
        plan.notices.extend(other.notices.into_iter().filter(|notice| *notice != Notice::FromText));
    }
    if plan.failures.is_empty() {
        plan.failures = other.failures;
    }
    if plan.failed_checks.is_empty() {
        plan.failed_checks = other.failed_checks;
    }
    plan.apply = other.apply.or(plan.apply.take());
    let mut results = Map::default();
    for resource in other.resources {
        if resource.applied.is_some() {
            results.insert(resource.address, resource.applied);
        }
    }
    for resource in &mut plan.resources {
        if let Some(applied) = results.get_mut(&resource.address).and_then(Option::take) {
            resource.applied = Some(applied);
        }
    }
}
