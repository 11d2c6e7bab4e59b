//! `google_artifact_registry_repository`.

use super::case::Case;
use super::links::last_part;
use super::{SHARED, context, facts};
use crate::catalog::Named;
use crate::judge::dependents::Users;
use crate::judge::destruction::Loss;
use crate::judge::values::{is_hidden, shown, shown_flag};
use crate::judge::{Kind, hidden};
use crate::plan::{Action, Value};
use crate::report::Harm;

const POLICIES: &str = "cleanup_policies";
const DRY_RUN: &str = "cleanup_policy_dry_run";
const PREFIXES: &[&str] = &[
    "condition.tag_prefixes",
    "condition.version_name_prefixes",
    "condition.package_name_prefixes",
    "most_recent_versions.package_name_prefixes",
];
/// Policies are compared in pairs. A repository may have 10, so a far longer list counts as not shown.
const MOST_ENTRIES: usize = 100;

pub static KIND: Kind = Kind {
    types: &["google_artifact_registry_repository"],
    context: |resource| context(resource, &[POLICIES, DRY_RUN]),
    ..SHARED
};

static CLEANUP: Named = Named::new("registry-cleanup-deletes");

pub fn judge(case: &mut Case) {
    case.explain(&[POLICIES, DRY_RUN]);
    let resource = case.resource;
    if resource.is_destroyed() {
        let users = readers(case);
        return case.destroy(Loss::of(case.change), &users, facts::NodesPullFromIt);
    }
    if resource.action != Action::Update || !case.changes(&[POLICIES, DRY_RUN]) {
        return;
    }
    let is_dry = |side| shown_flag(resource, side, DRY_RUN);
    if is_dry(&resource.after) == Some(true) {
        return;
    }
    // After a dry run, every policy is new.
    let starts = case.changes(&[DRY_RUN]) && is_dry(&resource.before) != Some(false);
    let old = if starts { Some(&[][..]) } else { policies(case, &resource.before) };
    let deletes_more =
        old.zip(policies(case, &resource.after)).map(|(old, new)| deletes_more(old, new, resource.partial));
    if deletes_more == Some(false) && !(starts && resource.partial) {
        return;
    }
    if is_dry(&resource.after).is_none() {
        let claim = facts::MayDeleteMore { name: &case.name() };
        return case.add_unclear(&CLEANUP, claim, DRY_RUN, &[POLICIES, DRY_RUN]);
    }
    let fact = facts::DeletesMore { name: &case.name() };
    let mut finding = case.finding(&CLEANUP, &[Harm::DataLoss], fact);
    if deletes_more != Some(true) {
        hidden::doubt(&mut finding, POLICIES);
    }
    let users = readers(case);
    case.tell(&mut finding, &users, facts::NodesPullFromIt);
    case.add(finding, &[POLICIES, DRY_RUN]);
}

/// The pools whose account has a grant on the repository itself.
fn readers<'a>(case: &mut Case<'a>) -> Users<'a> {
    let before = &case.resource.before;
    let name = before.text("repository_id").or(before.text("name")).map_or("", last_part);
    let holders = case.around.holders().on_parent(case.resource.address.kind(), name);
    case.users_holding(holders)
}

fn policies<'a>(case: &Case, side: &'a Value) -> Option<&'a [Value]> {
    let policies = shown(case.resource, side, POLICIES)?;
    let listed = if policies.is_empty() { &[] } else { side.list(POLICIES)? };
    if listed.len() > MOST_ENTRIES || is_hidden(policies) { None } else { Some(listed) }
}

/// `may_hide_more` says that unchanged policies may be missing from both lists.
fn deletes_more(old: &[Value], new: &[Value], may_hide_more: bool) -> bool {
    // Text hides the action of an edited policy, which then counts as either.
    let may_be = |policy: &Value, action: &str| policy.text("action").is_none_or(|own| own == action);
    let is_unmatched = |policy: &Value, others: &[Value], action: &str| {
        may_be(policy, action)
            && !others.iter().any(|other| may_be(other, action) && matches_all_of(other, policy))
    };
    let deletes = may_hide_more || new.iter().any(|policy| may_be(policy, "DELETE"));
    new.iter().any(|policy| is_unmatched(policy, old, "DELETE"))
        || (deletes && old.iter().any(|policy| is_unmatched(policy, new, "KEEP")))
}

/// Whether `wide` matches every version that `narrow` does.
fn matches_all_of(wide: &Value, narrow: &Value) -> bool {
    let age = |policy: &Value, key: &str| policy.text(key).and_then(seconds);
    let count = |policy: &Value| policy.count("most_recent_versions.keep_count").filter(|&count| count > 0);
    let is_within = |wide: Option<u64>, narrow: Option<u64>| {
        wide.is_none_or(|wide| narrow.is_some_and(|narrow| narrow <= wide))
    };
    let state = wide.text("condition.tag_state").filter(|state| *state != "ANY");
    state.is_none_or(|state| narrow.text("condition.tag_state") == Some(state))
        && age(wide, "condition.older_than") <= age(narrow, "condition.older_than")
        && is_within(age(wide, "condition.newer_than"), age(narrow, "condition.newer_than"))
        && is_within(count(wide).map(u64::from), count(narrow).map(u64::from))
        && PREFIXES.iter().all(|key| has_all_prefixes(wide, narrow, key))
}

/// An empty list of prefixes matches everything.
fn has_all_prefixes(wide: &Value, narrow: &Value, key: &str) -> bool {
    let (wide, narrow) = (wide.list(key).unwrap_or_default(), narrow.list(key).unwrap_or_default());
    let is_covered = |prefix: &Value| {
        let starts = |start: &Value| {
            prefix.as_str().zip(start.as_str()).is_some_and(|(text, start)| text.starts_with(start))
        };
        wide.iter().take(MOST_ENTRIES).any(starts)
    };
    wide.is_empty() || wide == narrow || (!narrow.is_empty() && narrow.iter().all(is_covered))
}

/// Reads `2592000s` or `30d`.
fn seconds(age: &str) -> Option<u64> {
    let unit = match age.chars().next_back()? {
        's' => 1,
        'm' => 60,
        'h' => 60 * 60,
        'd' => 24 * 60 * 60,
        _ => return None,
    };
    age[..age.len() - 1].split('.').next()?.parse::<u64>().ok()?.checked_mul(unit)
}
