//! Finds the items that two sequences have in common, in order.

use std::collections::{HashMap, VecDeque};
use std::hash::Hash;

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
    let mut numbers = HashMap::new();
    let mut number = |item| {
        let next = numbers.len();
        *numbers.entry(item).or_insert(next)
    };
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

/// Matches the nth occurrence of each item to its nth on the other side, in the old order.
pub fn match_occurrences<T: Hash + Eq>(old: &[T], new: &[T]) -> Vec<Match> {
    let mut unmatched: HashMap<&T, VecDeque<usize>> = HashMap::new();
    for (to, item) in new.iter().enumerate() {
        unmatched.entry(item).or_default().push_back(to);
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
fn longest_rising_run(matches: &[Match]) -> Vec<Match> {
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
