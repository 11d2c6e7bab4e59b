//! Decides which element of an old list corresponds to which of a new one.

use std::hash::Hash;

use super::subsequence::{Match, common, match_occurrences};
use crate::groups::Map;
use crate::plan::Value;

/// An element's index in the old list, in the new list, or in both.
pub enum Pair {
    Both { from: usize, to: usize },
    Removed { from: usize },
    Inserted { to: usize },
}

pub struct Alignment {
    pub pairs: Vec<Pair>,
    pub reordered: bool,
}

pub fn align(is_set: bool, old: &[Value], new: &[Value]) -> Alignment {
    if is_set {
        return align_by_key(old, new);
    }
    if old.len() == 1 && new.len() == 1 {
        return Alignment { pairs: vec![Pair::Both { from: 0, to: 0 }], reordered: false };
    }
    if let (Some(old_names), Some(new_names)) = (names(old), names(new)) {
        return align_by_key(&old_names, &new_names);
    }
    align_by_position(old, new)
}

/// The name of every block, if each has one.
fn names(blocks: &[Value]) -> Option<Vec<&str>> {
    let mut names = Vec::new();
    for block in blocks {
        if !matches!(block, Value::Object(_)) {
            return None;
        }
        names.push(block.text("name")?);
    }
    Some(names)
}

fn align_by_key<K: Hash + Eq>(old: &[K], new: &[K]) -> Alignment {
    let matches = match_occurrences(old, new);
    let mut pairs: Vec<Pair> = (0..old.len()).map(|from| Pair::Removed { from }).collect();
    let mut is_matched = vec![false; new.len()];
    for &Match { from, to } in &matches {
        pairs[from] = Pair::Both { from, to };
        is_matched[to] = true;
    }
    pairs.extend((0..new.len()).filter(|&to| !is_matched[to]).map(|to| Pair::Inserted { to }));
    Alignment { pairs, reordered: !matches.is_sorted_by_key(|found| found.to) }
}

/// Leaves out the elements that stay the same.
fn align_by_position(old: &[Value], new: &[Value]) -> Alignment {
    let mut matches = common(old, new);
    matches.push(Match { from: old.len(), to: new.len() });
    let mut pairs = Vec::new();
    let (mut from, mut to) = (0, 0);
    for same in matches {
        // What is removed and added at one place is most likely edited.
        while from < same.from && to < same.to {
            pairs.push(Pair::Both { from, to });
            from += 1;
            to += 1;
        }
        pairs.extend((from..same.from).map(|from| Pair::Removed { from }));
        pairs.extend((to..same.to).map(|to| Pair::Inserted { to }));
        (from, to) = (same.from + 1, same.to + 1);
    }
    Alignment { pairs, reordered: false }
}

/// The new index of each old element that is paired with another place.
pub fn partners(is_set: bool, old: &[Value], new: &[Value]) -> Map<usize, usize> {
    if old.len().max(new.len()) <= 1 {
        return Map::default();
    }
    let both = |pair| if let Pair::Both { from, to } = pair { Some((from, to)) } else { None };
    align(is_set, old, new).pairs.into_iter().filter_map(both).collect()
}
