//! What a list loses. Providers reorder their sets, so elements are compared by value and not by position.

use std::collections::HashSet;

use super::{Answer, Edit, is_hidden};
use crate::plan::Value;
use crate::report::prose::{code, list};
use crate::rules::dependencies::cidr::Ranges;

impl<'a> Edit<'a> {
    /// Today's blocks with which no planned block agrees in these keys. `None` if the list is hidden.
    pub fn lost_blocks(&self, path: &str, keys: &[&str]) -> Option<Vec<&'a Value>> {
        let kept: HashSet<Vec<&Value>> = self.after(path)?.children().map(|block| at(block, keys)).collect();
        let is_lost = |block: &&Value| {
            let identity = at(block, keys);
            // The legacy SDK leaves an empty block where it removes one from a set.
            identity.iter().any(|value| **value != Value::Null) && !kept.contains(&identity)
        };
        Some(self.before(path)?.children().filter(is_lost).collect())
    }

    pub fn loses_a_block(&self, path: &'static str, keys: &[&str]) -> Answer {
        let Some(lost) = self.lost_blocks(path, keys) else { return Answer::Unclear(path) };
        if lost.is_empty() {
            return Answer::No;
        }
        let mut planned = self.after(path).into_iter().flat_map(Value::children);
        let may_stay = planned.any(|block| at(block, keys).into_iter().any(is_hidden));
        if may_stay { Answer::Likely(Self::NEW_VALUE) } else { Answer::Yes }
    }

    /// Whether some old range is not inside the new ones.
    pub fn loses_a_range(&self, old: &[&Value], new: &[&Value]) -> Answer {
        let lost = lost_ranges(old, new);
        if lost.is_empty() {
            return Answer::No;
        }
        let may_be_covered = lost.iter().chain(new).any(|range| is_hidden(range));
        if may_be_covered { Answer::Likely(Self::NEW_VALUE) } else { Answer::Yes }
    }
}

/// A block's values at these keys, with every way to write "unset" as null.
fn at<'a>(block: &'a Value, keys: &[&str]) -> Vec<&'a Value> {
    keys.iter().map(|key| block.get(key).filter(|value| !value.is_zero()).unwrap_or(&Value::Null)).collect()
}

/// The old values that are neither among the new ones nor ranges inside them.
pub fn lost_ranges<'a>(old: &[&'a Value], new: &[&Value]) -> Vec<&'a Value> {
    let same: HashSet<&Value> = new.iter().copied().collect();
    let ranges = Ranges::of(new.iter().filter_map(|range| range.as_str()));
    let stays =
        |range: &Value| same.contains(range) || range.as_str().is_some_and(|text| ranges.covers(text));
    old.iter().copied().filter(|range| !range.is_zero() && !stays(range)).collect()
}

/// "`a` and `b`", if the plan shows every one.
pub fn names_of<'a>(values: impl IntoIterator<Item = &'a Value>) -> Option<String> {
    let mut names = Vec::new();
    for value in values {
        if is_hidden(value) {
            return None;
        }
        names.push(code(value.as_str_or_digits()?));
    }
    if names.is_empty() { None } else { Some(list(names)) }
}
