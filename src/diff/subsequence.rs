//! Finds the items that two sequences have in common, in order.

use std::collections::VecDeque;
use std::hash::Hash;
use std::ops::Range;

use crate::groups::{Distinct, Map};
use crate::sort;

/// Myers' algorithm is quadratic in the differences, so a stretch of more items gets a simpler one.
/// That one may show a repeated item as removed and added, but it never hides a change.
const MYERS_LIMIT: usize = 600;

/// The index of one item in the old sequence and in the new.
#[derive(Clone, Copy)]
pub struct Match {
    pub from: usize,
    pub to: usize,
}

/// A long common subsequence.
pub fn common<T: Hash + Eq>(old: &[T], new: &[T]) -> Vec<Match> {
    // Equal items get equal numbers, which are cheap to compare many times.
    let mut numbers = Distinct::default();
    let mut number = |item| numbers.position_or_insert(item);
    let old: Vec<usize> = old.iter().map(&mut number).collect();
    let new: Vec<usize> = new.iter().map(&mut number).collect();

    let head = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
    let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(|(a, b)| a == b).count();
    let old_middle = &old[head..old.len() - tail];
    let new_middle = &new[head..new.len() - tail];
    let middle = if old_middle.len() + new_middle.len() <= MYERS_LIMIT {
        myers(old_middle, new_middle)
    } else {
        longest_rising_run(&match_occurrences(old_middle, new_middle))
    };

    let mut matches: Vec<Match> = (0..head).map(|index| Match { from: index, to: index }).collect();
    for Match { from, to } in middle {
        matches.push(Match { from: head + from, to: head + to });
    }
    for back in (1..=tail).rev() {
        matches.push(Match { from: old.len() - back, to: new.len() - back });
    }
    matches
}

/// The same, but items that stand once on each side are matched first. That keeps the repeated lines of a
/// long text, such as its closing brackets, with their own neighbours.
pub fn anchored<T: Hash + Eq>(old: &[T], new: &[T]) -> Vec<Match> {
    if old.len() + new.len() <= MYERS_LIMIT {
        return common(old, new);
    }
    let mut places: Map<&T, ([usize; 2], usize)> = Map::default();
    for (side, items) in [old, new].into_iter().enumerate() {
        for (index, item) in items.iter().enumerate() {
            let (counts, last) = places.get_or_default(item);
            counts[side] += 1;
            *last = index;
        }
    }
    let unique = |(from, item)| match places.get(&item) {
        Some(&([1, 1], to)) => Some(Match { from, to }),
        _ => None,
    };
    let mut matches = longest_rising_run(&old.iter().enumerate().filter_map(unique).collect::<Vec<_>>());
    for [olds, news] in gaps(&matches, old.len(), new.len()) {
        for Match { from, to } in common(&old[olds.clone()], &new[news.clone()]) {
            matches.push(Match { from: olds.start + from, to: news.start + to });
        }
    }
    sort::by(&mut matches, |a, b| a.from.cmp(&b.from));
    matches
}

/// The stretches of both sequences that lie between matches. Either may be empty, but not both.
pub fn gaps(matches: &[Match], old_length: usize, new_length: usize) -> Vec<[Range<usize>; 2]> {
    let mut gaps = Vec::new();
    let mut next = Match { from: 0, to: 0 };
    for same in matches.iter().chain([&Match { from: old_length, to: new_length }]) {
        if next.from < same.from || next.to < same.to {
            gaps.push([next.from..same.from, next.to..same.to]);
        }
        next = Match { from: same.from + 1, to: same.to + 1 };
    }
    gaps
}

/// Matches the nth occurrence of each item to its nth on the other side, in the old order.
pub fn match_occurrences<T: Hash + Eq>(old: &[T], new: &[T]) -> Vec<Match> {
    let mut unmatched: Map<&T, VecDeque<usize>> = Map::default();
    for (to, item) in new.iter().enumerate() {
        unmatched.get_or_default(item).push_back(to);
    }
    let mut matches = Vec::new();
    for (from, item) in old.iter().enumerate() {
        if let Some(to) = unmatched.get_mut(item).and_then(VecDeque::pop_front) {
            matches.push(Match { from, to });
        }
    }
    matches
}

fn myers(old: &[usize], new: &[usize]) -> Vec<Match> {
    let mut capture = similar::algorithms::Capture::new();
    let Ok(()) = similar::algorithms::myers::diff(&mut capture, old, 0..old.len(), new, 0..new.len());
    let mut matches = Vec::new();
    for operation in capture.into_ops() {
        if operation.tag() == similar::DiffTag::Equal {
            let indexes = operation.old_range().zip(operation.new_range());
            matches.extend(indexes.map(|(from, to)| Match { from, to }));
        }
    }
    matches
}

/// The most matches that are also in order on the new side, found by patience sorting.
pub fn longest_rising_run(matches: &[Match]) -> Vec<Match> {
    // For each length, the match that ends the best run of that length.
    let mut run_ends: Vec<usize> = Vec::new();
    // For each match, the one before it in its run.
    let mut previous: Vec<Option<usize>> = Vec::with_capacity(matches.len());
    for (index, found) in matches.iter().enumerate() {
        let length = run_ends.partition_point(|&end| matches[end].to < found.to);
        previous.push(run_ends[..length].last().copied());
        if length == run_ends.len() {
            run_ends.push(index);
        } else {
            run_ends[length] = index;
        }
    }
    let mut run = Vec::new();
    let mut next = run_ends.last().copied();
    while let Some(index) = next {
        run.push(matches[index]);
        next = previous[index];
    }
    run.reverse();
    run
}
