//! One grant or one target of a route, and whether one gives all that another gives.

use std::rc::Rc;

use super::parent::Parent;
use super::party::Party;
use crate::catalog::pattern;
use crate::plan::Value;

/// A resource with more entries than this counts as not shown, since lists multiply each other.
pub const MOST_ENTRIES: usize = 4096;

/// One grant, or one target of a route.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Entry {
    pub who: Party,
    pub can: Party,
    pub on: Party,
    pub limits: Vec<Limit>,
    pub denies: bool,
    /// On Google Cloud, where `on` is.
    pub parent: Option<Rc<Parent>>,
}

/// A condition of a grant: the key has one of the values.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Limit {
    /// In small letters.
    pub key: String,
    pub values: Vec<Value>,
    pub test: Test,
}

/// Only a plain match is taken to narrow anything.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Test {
    Matches,
    Differs,
    /// Any other, as the policy names it.
    Other(String),
}

impl Entry {
    /// Whether it gives all that the other gives.
    pub fn covers(&self, other: &Self) -> bool {
        let is_no_narrower = |limit: &Limit| other.limits.iter().any(|own| limit.covers(own));
        self.denies == other.denies
            && self.who == other.who
            && !self.who.is_unknown()
            && self.can.covers(&other.can)
            && self.on.covers(&other.on)
            && (self.parent == other.parent || self.relates_to(other, Parent::is_same))
            && self.limits.iter().all(is_no_narrower)
    }

    /// Whether both have a parent, and those are related in this way.
    pub fn relates_to(&self, other: &Self, relation: fn(&Parent, &Parent) -> bool) -> bool {
        self.parent.as_ref().zip(other.parent.as_ref()).is_some_and(|(own, other)| relation(own, other))
    }

    /// Whether the two may turn out the same once the apply has filled in this one.
    pub fn may_become(&self, old: &Self) -> bool {
        let pairs = [(&self.who, &old.who), (&self.can, &old.can), (&self.on, &old.on)];
        self.denies == old.denies && pairs.iter().all(|(new, old)| new.is_unknown() || new.covers(old))
    }
}

impl Limit {
    fn covers(&self, other: &Self) -> bool {
        let takes = |value: &Value| {
            let text = value.as_str();
            self.values
                .iter()
                .filter_map(Value::as_str)
                .any(|own| text.is_some_and(|it| pattern::matches(own, it)))
        };
        let is_plain = self.test == Test::Matches && other.test == Test::Matches;
        self == other || (is_plain && self.key == other.key && other.values.iter().all(takes))
    }

    /// A value such as `*` or `repo:*` lets anyone in.
    pub fn narrows(&self) -> bool {
        let is_open = |text: &str| {
            let start = text.trim_end_matches(['*', ':', '/']);
            text.ends_with("/0") || (text.ends_with('*') && !start.contains([':', '/', '-']))
        };
        self.test == Test::Matches && !self.values.iter().filter_map(Value::as_str).any(is_open)
    }
}

/// An entry for each principal, permission and object.
pub fn product([who, can, on]: &[Vec<Party>; 3], limits: &[Limit], denies: bool) -> Option<Vec<Entry>> {
    if who.len().saturating_mul(can.len()).saturating_mul(on.len()) > MOST_ENTRIES {
        return None;
    }
    let mut entries = Vec::new();
    for who in who {
        for can in can {
            let entry = |on: &Party| Entry {
                who: who.clone(),
                can: can.clone(),
                on: on.clone(),
                limits: limits.to_vec(),
                denies,
                parent: None,
            };
            entries.extend(on.iter().map(entry));
        }
    }
    Some(entries)
}
