//! Reads a `google_compute_firewall`. Text leaves out whatever an edit keeps, even the direction and whether the
//! rule allows or denies, so those are taken from the attributes that change.

use super::rule::{ANYWHERE, End, Rule, Side};
use super::{Party, Source};
use crate::checks::access::links;
use crate::judge::ports::Ports;
use crate::judge::values::is_hidden;
use crate::plan::{Action, Resource, Value};

/// The attributes that say which traffic it decides.
pub const ATTRIBUTES: &[&str] = &[
    "allow",
    "deny",
    "destination_ranges",
    "direction",
    "disabled",
    "network",
    "priority",
    "source_ranges",
    "source_service_accounts",
    "source_tags",
    "target_service_accounts",
    "target_tags",
];
pub const DEFAULT_PRIORITY: u32 = 1000;

/// An attribute, and the noun of its values.
type Key = (&'static str, &'static str);

const SOURCES: &[Key] =
    &[("source_ranges", "range"), ("source_tags", "tag"), ("source_service_accounts", "service account")];
const DESTINATIONS: &[Key] = &[("destination_ranges", "range")];
const TARGETS: &[Key] = &[("target_tags", "tag"), ("target_service_accounts", "service account")];

pub fn read(source: Source, side: &Value) -> Side {
    let resource = source.change.resource;
    if *side == Value::Null || side.flag("disabled") == Some(true) {
        return Side::default();
    }
    let is_in_part = hides_unchanged(resource, side);
    let is_outbound = match side.text("direction") {
        Some(direction) => direction.eq_ignore_ascii_case("EGRESS"),
        None => {
            let shows_only_destinations =
                side.get("destination_ranges").is_some() && side.get("source_ranges").is_none();
            is_in_part && shows_only_destinations && resource.action == Action::Update
        }
    };
    let (far, near) = if is_outbound { (DESTINATIONS, &SOURCES[..1]) } else { (SOURCES, DESTINATIONS) };
    let mut peers = parties(resource, side, far);
    if is_in_part {
        let left_out = far.iter().filter(|(key, _)| side.get(key).is_none());
        peers.extend(left_out.map(|(_, noun)| Party::not_shown(noun)));
    }
    if peers.is_empty() {
        peers.push(Party::new("range", ANYWHERE.into()));
    }
    let mut near = parties(resource, side, near);
    if !is_in_part && matches!(&near[..], [only] if only.text() == ANYWHERE) {
        near.clear();
    }
    let mut tags = parties(resource, side, TARGETS);
    if is_in_part && TARGETS.iter().all(|(key, _)| side.get(key).is_none()) {
        tags.push(Party::not_shown("tag"));
    }
    let denies = denies(resource, side) == Some(true);
    let ports = ports(side, if denies { "deny" } else { "allow" }, is_in_part);
    let is_default = side.get("priority").map_or(!is_in_part, Value::is_empty);
    let priority = if is_default { Some(DEFAULT_PRIORITY) } else { side.count("priority") };
    let is_guess = is_in_part || hides_an_edit(resource, side);
    let rule = Rule {
        resource: source.change.index,
        is_outbound,
        denies,
        priority: priority.unwrap_or_default(),
        peers: End::of(peers),
        near: End::of(near),
        tags: End::of(tags),
        is_sure: !is_guess
            && priority.is_some()
            && !ports.has_hidden()
            && !side.get("disabled").is_some_and(is_hidden),
        ports,
        is_steady: !matches!(resource.action, Action::Create | Action::Replace),
    };
    let network = match links::network_of(side) {
        Some(path) => path.as_str().into(),
        None => side.get("network").cloned().unwrap_or(Value::NotShown),
    };
    Side { group: Party::new("network", network), rules: vec![rule], is_guess }
}

fn hides_unchanged(resource: &Resource, side: &Value) -> bool {
    let is_edit = matches!(resource.action, Action::Update | Action::Replace);
    // Every rule has a network, so a side without one is from a link that kept only the changed values.
    let is_pruned = side.get("network").is_none() && !resource.partial;
    (resource.partial && is_edit) || is_pruned || *side == Value::NotShown
}

/// Whether a value is hidden in such a way that the two sides may look alike although they differ.
fn hides_an_edit(resource: &Resource, side: &Value) -> bool {
    let hides = |side: &Value, key: &str| side.get(key).is_some_and(is_hidden);
    let is_edited = |key: &str| resource.before.get(key) != resource.after.get(key);
    let is_masked = |key: &str| matches!(side.get(key), Some(Value::Secret(_)));
    if ["allow", "deny", "direction"].into_iter().any(is_masked) {
        return true;
    }
    let has_both_sides = matches!(resource.action, Action::Update | Action::Replace);
    let hides_both =
        |key: &str| is_edited(key) && hides(&resource.before, key) && hides(&resource.after, key);
    // The provider computes the direction of a new rule where it is not set.
    let hides_direction = resource.action == Action::Update && hides(side, "direction");
    let hides_place = ["network", "priority"].into_iter().any(|key| is_edited(key) && hides(side, key));
    has_both_sides && (hides_both("allow") || hides_both("deny") || hides_direction || hides_place)
}

/// `None` where the plan hides it. Such a rule is read as one that allows.
pub fn denies(resource: &Resource, side: &Value) -> Option<bool> {
    let has = |side: &Value, key: &str| side.get(key).is_some_and(|blocks| !blocks.is_empty());
    if has(side, "deny") || has(side, "allow") || !hides_unchanged(resource, side) {
        return Some(has(side, "deny"));
    }
    // In text, the block that one side lacks is on the other.
    let edits = |key: &str| has(&resource.before, key) || has(&resource.after, key);
    (edits("deny") != edits("allow")).then(|| edits("deny"))
}

fn parties(resource: &Resource, side: &Value, keys: &[Key]) -> Vec<Party> {
    let mut parties = Vec::new();
    for &(key, noun) in keys {
        match side.get(key) {
            Some(Value::List(items)) => {
                parties.extend(items.iter().map(|item| Party::new(noun, item.clone())))
            }
            // The provider computes this one where it is not set.
            Some(Value::Unknown) if key == "destination_ranges" && resource.action != Action::Update => {}
            Some(value) if !value.is_empty() => parties.push(Party::new(noun, value.clone())),
            _ => {}
        }
    }
    parties
}

fn ports(side: &Value, key: &str, is_in_part: bool) -> Ports {
    let Some(blocks) = side.list(key) else {
        return if is_in_part || side.get(key).is_some() { Ports::hidden() } else { Ports::default() };
    };
    let mut all = Ports::default();
    for block in blocks {
        let listed: Vec<&str> = match block.get("ports") {
            Some(Value::List(listed)) => {
                listed.iter().map(|it| it.as_str_or_digits().unwrap_or_default()).collect()
            }
            Some(hidden) if !hidden.is_empty() => vec![""],
            _ => Vec::new(),
        };
        all = all.with(&Ports::of(block.text("protocol").unwrap_or_default(), &listed));
    }
    all
}
