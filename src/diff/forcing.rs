//! Finds the leaves that `replace_paths` points at.

use super::{Leaf, leaf};
use crate::groups::{Distinct, Map};
use crate::plan::{Path, Resource, Step, Value};

/// The paths that lie beneath no other, in order and without repeats.
pub fn outermost(paths: &[Path]) -> Vec<&Path> {
    let all: Distinct<&[Step]> = paths.iter().map(|path| path.0.as_slice()).collect();
    let mut seen = Distinct::default();
    let mut outermost = Vec::new();
    for path in paths {
        let is_nested = (1..path.0.len()).any(|length| all.contains(&path.0[..length]));
        if !path.0.is_empty() && !is_nested && seen.insert(path) {
            outermost.push(path);
        }
    }
    outermost
}

/// How likely a leaf is to be the reason why its block forces the replacement, least first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Likelihood {
    SideEffect,
    Edited,
    InAddedOrRemovedElement,
}

/// A leaf beneath a block that forces the replacement.
struct Candidate<'a> {
    leaf: usize,
    block: &'a [&'a str],
    likelihood: Likelihood,
}

/// Paths are compared by their keys alone, because the provider counts list elements by position and
/// the diff does not. A path may stop at a whole block; then the likeliest leaves beneath it are marked.
pub fn mark<'a>(leaves: &mut Vec<Leaf<'a>>, resource: &'a Resource) {
    if resource.replace_paths.is_empty() {
        return;
    }
    let forcing_keys: Vec<Vec<&str>> =
        resource.replace_paths.iter().map(|path| path.keys().collect()).collect();
    let forcing: Distinct<&[&str]> = forcing_keys.iter().map(Vec::as_slice).collect();
    let at_or_above_forcing: Distinct<&[&str]> =
        forcing_keys.iter().flat_map(|keys| prefixes(keys)).collect();

    let mut forcing_leaves = Vec::new();
    let mut exact_paths: Distinct<&[&str]> = Distinct::default();
    let mut candidates = Vec::new();
    let mut best_beneath: Map<&[&str], Likelihood> = Map::default();
    for (index, leaf) in leaves.iter().enumerate() {
        let keys: Vec<&str> = leaf.path.keys().collect();
        if let Some(path) = at_or_above_forcing.position(keys.as_slice()) {
            forcing_leaves.push(index);
            exact_paths.insert(at_or_above_forcing[path]);
        }
        for length in 1..keys.len() {
            let Some(block) = forcing.position(&keys[..length]).map(|at| forcing[at]) else { continue };
            let likelihood = likelihood(leaf, keys.len() - length);
            let best = best_beneath.get_or_insert_with(block, |_| likelihood);
            *best = likelihood.max(*best);
            candidates.push(Candidate { leaf: index, block, likelihood });
        }
    }
    let likeliest = candidates.iter().filter(|it| best_beneath.get(it.block) == Some(&it.likelihood));
    forcing_leaves.extend(likeliest.map(|candidate| candidate.leaf));

    let mut between_empty_values = Vec::new();
    for (path, keys) in resource.replace_paths.iter().zip(&forcing_keys) {
        let is_shown = keys.is_empty()
            || best_beneath.contains_key(keys.as_slice())
            || prefixes(keys).any(|prefix| exact_paths.contains(prefix));
        if !is_shown {
            between_empty_values.extend(change_between_empty_values(resource, path));
        }
    }
    for index in forcing_leaves {
        leaves[index].forces = true;
    }
    leaves.extend(between_empty_values);
}

/// The first key of a path, the first two, and so on.
fn prefixes<'a>(keys: &'a [&'a str]) -> impl Iterator<Item = &'a [&'a str]> {
    (1..=keys.len()).map(|length| &keys[..length])
}

fn likelihood(leaf: &Leaf, keys_beneath_block: usize) -> Likelihood {
    let is_map_entry = keys_beneath_block == 1 && leaf.path.is_map_entry();
    if leaf.is_side_effect() && !is_map_entry {
        Likelihood::SideEffect
    } else if leaf.whole_element_at.is_some() {
        Likelihood::InAddedOrRemovedElement
    } else {
        Likelihood::Edited
    }
}

/// The diff takes null and empty as equal, but that difference can be what forces a replacement.
fn change_between_empty_values<'a>(resource: &'a Resource, path: &Path) -> Option<Leaf<'a>> {
    let before = resource.before.at(path).unwrap_or(&Value::Null);
    let after = resource.after.at(path).unwrap_or(&Value::Null);
    if before == after || !before.is_empty() || !after.is_empty() {
        return None;
    }
    Some(Leaf { forces: true, ..leaf(path.clone(), before, after) })
}
