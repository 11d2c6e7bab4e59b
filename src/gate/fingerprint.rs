//! Names one exact change and its outcome, so that an approval covers that and nothing else.
//!
//! Teams keep fingerprints in labels. Whatever alters one here makes every standing approval lapse.

use std::borrow::Cow;

use serde::Serialize;
use sha2::{Digest, Sha256};

use super::pattern::tidy;
use crate::diff::Leaf;
use crate::judge::{DisturbedWorkload, identity};
use crate::plan::{Action, PLACEHOLDER_START, Resource, Value};
use crate::report::gate::LABEL_PREFIX;
use crate::report::{Answer, GateEntry, Range, Strategy};
use crate::results::ResourceResult;
use crate::roll::{Call, Method, Schedule};
use crate::sort;

/// With 96 bits, making a harmless and a harmful change with one fingerprint takes about 2^48 tries.
const HEX_DIGITS: usize = 24;

/// Values that move by themselves between two plans of one change.
const RESTLESS: &[&str] = &[
    "desired_capacity",
    "desired_size",
    "etag",
    "fingerprint",
    "generation",
    "label_fingerprint",
    "last_modified",
    "last_modified_time",
    "latest_restorable_time",
    "node_count",
    "resource_version",
    "update_time",
];

/// `workloads` are those that it disturbs.
pub fn fingerprint(
    plan_name: &str,
    resource: &Resource,
    shown: &ResourceResult,
    workloads: &[&DisturbedWorkload],
) -> String {
    let action = (resource.action, resource.order, resource.forgets_old);
    let entry = (tidy(plan_name), without_secret_numbers(&shown.address), &resource.deposed, action);
    let values: Vec<_> = shown.changes.leaves.iter().map(spelled_leaf).collect();
    let outcome = (shown.impact, shown.severity, &shown.harms, shown.apply_fails);
    hash(&(entry, object(resource), sorted(values), outcome, size(shown), going_down(workloads)))
}

/// One fingerprint for all the entries that can be approved. That of a single entry is its own.
pub fn of_entries(entries: &[GateEntry]) -> Option<String> {
    let mut fingerprints = sorted(entries.iter().filter_map(|entry| entry.fingerprint.clone()).collect());
    if fingerprints.len() > 1 { Some(hash(&fingerprints)) } else { fingerprints.pop() }
}

/// The attributes that tell which object it is. Where no id or name does, all its values must.
pub fn object_attributes(resource: &Resource) -> Vec<&str> {
    let is_known = |key: &&str| identity::known(&resource.before, key).is_some();
    let id = ["id", "arn", "self_link"].into_iter().find(is_known);
    let mut attributes: Vec<&str> = identity::NAMES.iter().chain(identity::SCOPES).copied().collect();
    attributes.retain(is_known);
    let goes = matches!(resource.action, Action::Delete | Action::Forget);
    if id.is_none()
        && (goes || attributes.is_empty())
        && let Value::Object(values) = &resource.before
    {
        let keys = values.members().iter().map(|(key, _)| key.as_str());
        return keys.filter(|key| !RESTLESS.contains(key)).collect();
    }
    attributes.extend(id);
    attributes
}

fn object(resource: &Resource) -> Vec<String> {
    let spelled_at = |key: &str| Some(format!("{key}={}", spelled(resource.before.get(key)?)));
    object_attributes(resource).into_iter().filter_map(spelled_at).collect()
}

/// How many nodes go, and how many at a time.
fn size(shown: &ResourceResult) -> impl Serialize {
    // An autoscaler moves a pool's size all day, so there it counts only when it passes a power of two.
    let counted = |nodes: Option<Range>| match nodes {
        Some(nodes) if shown.autoscales => nodes.min.checked_next_power_of_two(),
        _ => nodes.map(|nodes| nodes.min),
    };
    let mut rolls = Vec::new();
    for Call { roll, .. } in shown.schedule.iter().flat_map(Schedule::rolls) {
        let amounts = match roll.method {
            Method::Surge(surge) => [surge.max_surge, surge.max_unavailable],
            Method::BlueGreen { batch, .. } => [batch, None],
            _ => [None, None],
        };
        let amounts = amounts.map(|amount| amount?.of(Some(u32::MAX)));
        rolls.push((
            counted(roll.nodes),
            roll.zone_count(),
            Strategy::of(roll.method),
            amounts,
            roll.ignores_budgets,
        ));
    }
    (counted(shown.nodes), rolls)
}

fn going_down(workloads: &[&DisturbedWorkload]) -> Vec<String> {
    let mut lines = Vec::new();
    for DisturbedWorkload { namespace, kind, name, down, stranded, .. } in workloads {
        if *down != Answer::No {
            let line = format!("{namespace}/{kind}/{name} {} {}", down.as_str(), stranded.as_str());
            lines.push(without_secret_numbers(&line).into());
        }
    }
    sorted(lines)
}

fn spelled_leaf(leaf: &Leaf) -> String {
    let path = leaf.path.to_string();
    format!("{}={}>{}", without_secret_numbers(&path), spelled(&leaf.before), spelled(&leaf.after))
}

fn spelled(value: &Value) -> String {
    without_secret_numbers(&value.to_json()).into()
}

/// A masked key sorts by its number, which another plan may give differently.
fn sorted(mut texts: Vec<String>) -> Vec<String> {
    sort::by(&mut texts, Ord::cmp);
    texts
}

fn hash(parts: &impl Serialize) -> String {
    // JSON keeps the parts apart, whatever they hold.
    let json = serde_json::to_vec(parts).unwrap_or_default();
    let mut hex = format!("{:x}", Sha256::digest(json));
    hex.truncate(HEX_DIGITS);
    hex
}

/// Secrets are numbered across the whole run, so an edit elsewhere may give them other numbers.
fn without_secret_numbers(text: &str) -> Cow<'_, str> {
    if !text.contains(PLACEHOLDER_START) {
        return text.into();
    }
    let mut pieces = text.split(PLACEHOLDER_START);
    let mut plain = pieces.next().unwrap_or_default().to_string();
    for piece in pieces {
        let after_number = piece.trim_start_matches(|c: char| c == ' ' || c.is_ascii_digit());
        plain += PLACEHOLDER_START;
        plain += if after_number.starts_with(')') { after_number } else { piece };
    }
    plain.into()
}

/// Reads a fingerprint, or the label that holds one.
pub fn parse_fingerprint(text: &str) -> Option<String> {
    let digits = text.trim().trim_start_matches(LABEL_PREFIX);
    let is_whole = digits.len() == HEX_DIGITS && digits.bytes().all(|byte| byte.is_ascii_hexdigit());
    is_whole.then(|| digits.to_ascii_lowercase())
}
