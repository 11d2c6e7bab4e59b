//! The addresses from which a cluster's API can be reached.

use super::facts;
use crate::catalog::Fact;
use crate::judge::cidr::Ranges;
use crate::judge::values::is_hidden;
use crate::plan::Value;
use crate::prose::{code, list};

/// The services allow fewer. Every changed line reads the whole list, so a longer one counts as hidden.
const MOST_RANGES: usize = 256;

const WORLD: &str = "0.0.0.0/0";

/// A list of allowed ranges before and after the apply. An empty list allows every address.
pub struct Allowed<'a> {
    old: Option<&'a Value>,
    new: Option<&'a Value>,
}

fn shown(side: Option<&Value>) -> Vec<&str> {
    match side {
        Some(value) if value.is_empty() => vec![WORLD],
        Some(Value::List(ranges)) if ranges.len() <= MOST_RANGES => {
            ranges.iter().filter(|range| !is_hidden(range)).filter_map(Value::as_str).collect()
        }
        _ => Vec::new(),
    }
}

impl<'a> Allowed<'a> {
    pub fn at(path: &str, before: &'a Value, after: &'a Value) -> Self {
        Self { old: before.get(path), new: after.get(path) }
    }

    pub fn was_world(&self) -> bool {
        Ranges::of(shown(self.old)).is_world()
    }

    pub fn is_world(&self) -> bool {
        Ranges::of(shown(self.new)).is_world()
    }

    pub fn hides_new_ranges(&self) -> bool {
        match self.new {
            Some(Value::List(ranges)) if ranges.len() > MOST_RANGES => true,
            new => new.is_none_or(is_hidden),
        }
    }

    /// Who can no longer connect, to start a sentence. `None` if nobody is shown to lose access.
    pub fn lost(&self) -> Option<String> {
        if self.is_world() || self.old == self.new {
            return None;
        }
        if self.was_world() {
            return Some(facts::WorldLosesAccess.phrase());
        }
        let kept = Ranges::of(shown(self.new));
        let lost: Vec<&str> = shown(self.old).into_iter().filter(|range| !kept.covers(range)).collect();
        if !lost.is_empty() {
            return Some(list(lost.into_iter().map(code)));
        }
        if self.loses_hidden_range() { Some(facts::HiddenRangeLosesAccess.phrase()) } else { None }
    }

    /// A masked range can still be compared with the others.
    fn loses_hidden_range(&self) -> bool {
        match (self.old, self.new) {
            (Some(Value::List(old)), Some(Value::List(new))) if old.len().max(new.len()) <= MOST_RANGES => {
                old.iter().any(|range| is_hidden(range) && !new.contains(range))
            }
            _ => true,
        }
    }
}
