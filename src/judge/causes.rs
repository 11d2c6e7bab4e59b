//! Follows a change back to the replacement that brings it about. An attribute that becomes unknown held
//! an identifier of something that is being replaced, and text plans show that as well as JSON does.

use std::cmp::Reverse;

use super::ResourceChange;
use crate::groups::Groups;
use crate::plan::{Action, Value};
use crate::sort;

/// The attributes by which other resources refer to one.
pub const IDENTIFIERS: &[&str] =
    &["id", "self_link", "self_link_unique", "name", "email", "hex", "result", "dec"];

/// The parts of a name grow with the square of its length, and cloud names end at 63 characters.
const LONGEST_NAME: usize = 64;

/// For each change, the index of its cause.
pub fn find(changes: &[ResourceChange]) -> Vec<Option<usize>> {
    let owners = Owners::of(changes);
    changes.iter().map(|change| owners.cause_of(change)).collect()
}

/// The replaced resource to which each identifier belongs today.
struct Owners<'a> {
    changes: &'a [ResourceChange<'a>],
    in_module: Groups<(&'a Value, &'a str), usize>,
    anywhere: Groups<&'a Value, usize>,
}

impl<'a> Owners<'a> {
    fn of(changes: &'a [ResourceChange<'a>]) -> Self {
        let mut owners = Self { changes, in_module: Groups::default(), anywhere: Groups::default() };
        for change in changes {
            for value in identifiers_lost(change) {
                owners.anywhere.add(value, change.index);
                owners.in_module.add((value, change.resource.address.module()), change.index);
            }
        }
        owners
    }

    fn cause_of(&self, change: &ResourceChange) -> Option<usize> {
        if self.anywhere.is_empty() {
            return None;
        }
        for leaf in &change.leaves {
            let causes_action = leaf.forces || change.resource.action == Action::Update;
            if !causes_action || *leaf.after != Value::Unknown {
                continue;
            }
            let owner = self.owner(&leaf.before, change).or_else(|| self.random_part(&leaf.before, change));
            if owner.is_some() {
                return owner;
            }
        }
        None
    }

    /// An owner in the user's own module wins, because short identifiers repeat across modules.
    fn owner(&self, value: &Value, user: &ResourceChange) -> Option<usize> {
        let nearby = self.in_module.get(&(value, user.resource.address.module())).first();
        nearby.or(self.anywhere.get(value).first()).copied().filter(|&owner| owner != user.index)
    }

    /// The random resource from which a part of the name is made.
    fn random_part(&self, name: &Value, user: &ResourceChange) -> Option<usize> {
        for part in hyphenated_parts(name.as_str()?) {
            if let Some(owner) = self.owner(&part.into(), user)
                && self.changes[owner].resource.address.kind().starts_with("random_")
            {
                return Some(owner);
            }
        }
        None
    }
}

/// The identifiers that a replacement gives up.
fn identifiers_lost<'a>(change: &ResourceChange<'a>) -> Vec<&'a Value> {
    let resource = change.resource;
    if resource.action != Action::Replace {
        return Vec::new();
    }
    // A name that is made from a random suffix is passed on by the suffix's resource, not by this one.
    let name_is_borrowed = change.is_forced_by("name");
    let mut lost = Vec::new();
    for &key in IDENTIFIERS {
        if resource.after.get(key) != Some(&Value::Unknown) || (key == "name" && name_is_borrowed) {
            continue;
        }
        lost.extend(resource.before.get(key).filter(|value| !value.is_empty()));
    }
    lost
}

/// Every run of a name's hyphenated words, longest first.
fn hyphenated_parts(name: &str) -> Vec<&str> {
    if name.len() > LONGEST_NAME {
        return Vec::new();
    }
    let hyphens: Vec<usize> = name.match_indices('-').map(|(at, _)| at).collect();
    let mut parts = Vec::new();
    for start in hyphens.iter().map(|at| at + 1).chain([0]) {
        for end in hyphens.iter().copied().chain([name.len()]) {
            parts.extend(name.get(start..end));
        }
    }
    sort::by_key(&mut parts, |part| Reverse(part.len()));
    parts
}
