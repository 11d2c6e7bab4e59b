//! Decides which old element became which new one: by equality, by identity, by likeness, by place.

use std::cmp::Reverse;
use std::hash::BuildHasher;

use foldhash::fast::FixedState;

use super::names::Names;
use super::order::Order;
use crate::diff::subsequence::{Match, anchored, longest_rising_run, match_occurrences};
use crate::groups::Map;
use crate::plan::Value;
use crate::sort;

/// A feature that more elements have tells little. Leaving it out keeps the work in step with the list.
const MOST_SHARING: usize = 16;
/// How many of the elements that look most alike are compared in full.
const MOST_CANDIDATES: usize = 4;
/// In percent of the features of both.
const ALIKE: usize = 50;
/// Elements with different names are one that is renamed if they differ in nothing else, and share this much.
const FEWEST_IN_RENAMED: usize = 4;

pub struct Lists<'a> {
    pub old: &'a [Value],
    pub new: &'a [Value],
    pub order: Order,
    pub names: &'a Names<'a>,
    pub is_partial: bool,
}

pub struct Pairing {
    /// Each element's index in the old list, in the new, or in both, in the order in which they are read.
    pub steps: Vec<(Option<usize>, Option<usize>)>,
    /// The fewest pairs that must move for the others to stand in the new order.
    pub moves: Vec<(usize, usize)>,
    last_kept: Option<usize>,
}

impl Pairing {
    pub fn of(lists: &Lists) -> Self {
        let Lists { old, new, order, .. } = *lists;
        let mut matcher = Matcher { lists, partner: vec![None; old.len()], is_taken: vec![false; new.len()] };
        if old.len() == 1 && new.len() == 1 && order != Order::Ignored && !lists.names.has_key() {
            matcher.pair(0, 0);
        } else {
            matcher.match_equals();
            matcher.match_identities();
            matcher.match_likenesses();
            matcher.match_places();
        }
        matcher.finish()
    }

    /// Whether a new element stands before one that was there already.
    pub fn is_before_kept(&self, to: usize) -> bool {
        self.last_kept.is_some_and(|last| to < last)
    }
}

struct Matcher<'a> {
    lists: &'a Lists<'a>,
    partner: Vec<Option<usize>>,
    is_taken: Vec<bool>,
}

impl Matcher<'_> {
    fn pair(&mut self, from: usize, to: usize) {
        self.partner[from] = Some(to);
        self.is_taken[to] = true;
    }

    /// The indexes without a partner. Those of a set are sorted by value, so that its order decides nothing.
    fn left(&self) -> [Vec<usize>; 2] {
        let Lists { old, new, order, .. } = *self.lists;
        let mut olds: Vec<usize> = (0..old.len()).filter(|&from| self.partner[from].is_none()).collect();
        let mut news: Vec<usize> = (0..new.len()).filter(|&to| !self.is_taken[to]).collect();
        if order == Order::Ignored {
            sort::by_key(&mut olds, |&from| old[from].to_json());
            sort::by_key(&mut news, |&to| new[to].to_json());
        }
        [olds, news]
    }

    fn match_equals(&mut self) {
        let Lists { old, new, .. } = *self.lists;
        for Match { from, to } in anchored(old, new) {
            self.pair(from, to);
        }
        let [olds, news] = self.left();
        let old_values: Vec<&Value> = olds.iter().map(|&from| &old[from]).collect();
        let new_values: Vec<&Value> = news.iter().map(|&to| &new[to]).collect();
        for Match { from, to } in match_occurrences(&old_values, &new_values) {
            self.pair(olds[from], news[to]);
        }
    }

    fn match_identities(&mut self) {
        let Lists { old, new, names, .. } = *self.lists;
        let mut bearers: Map<String, [Vec<usize>; 2]> = Map::default();
        for (side, indexes) in self.left().into_iter().enumerate() {
            for index in indexes {
                if let Some(identity) = names.identity(&[old, new][side][index]) {
                    bearers.get_or_default(identity)[side].push(index);
                }
            }
        }
        for [olds, news] in bearers.into_values() {
            if let ([from], [to]) = (&olds[..], &news[..]) {
                self.pair(*from, *to);
            }
        }
    }

    fn match_likenesses(&mut self) {
        let Lists { old, new, .. } = *self.lists;
        let [olds, news] = self.left();
        if olds.is_empty() || news.is_empty() {
            return;
        }
        let everywhere = features_of_all(old);
        let features = |element| -> Vec<u64> {
            features(element).into_iter().filter(|it| everywhere.binary_search(it).is_err()).collect()
        };
        let new_features: Vec<Vec<u64>> = news.iter().map(|&to| features(&new[to])).collect();
        let mut holders: Map<u64, Vec<usize>> = Map::default();
        for (candidate, features) in new_features.iter().enumerate() {
            for &feature in features {
                holders.get_or_default(feature).push(candidate);
            }
        }
        let mut alike = Vec::new();
        for &from in &olds {
            let own = features(&old[from]);
            for candidate in candidates(&own, &holders) {
                let other = &new_features[candidate];
                let shared = own.iter().filter(|feature| other.binary_search(feature).is_ok()).count();
                let percent = 200 * shared / (own.len() + other.len());
                let is_renamed = shared >= FEWEST_IN_RENAMED && own.len().max(other.len()) == shared + 1;
                alike.push((percent, is_renamed, from, news[candidate]));
            }
        }
        sort::by_key(&mut alike, |&(percent, ..)| Reverse(percent));
        // One large element may be the candidate of all the others, and each trial reads it.
        let mut trials = vec![0; new.len()];
        for (percent, is_renamed, from, to) in alike {
            if self.partner[from].is_some() || self.is_taken[to] || trials[to] == MOST_SHARING {
                continue;
            }
            trials[to] += 1;
            let is_same = if self.have_other_names(from, to) {
                is_renamed
            } else {
                percent >= ALIKE || self.lists.names.share_a_unique_field(&old[from], &new[to])
            };
            if is_same {
                self.pair(from, to);
            }
        }
    }

    fn have_other_names(&self, from: usize, to: usize) -> bool {
        let Lists { old, new, names, .. } = *self.lists;
        matches!((names.identity(&old[from]), names.identity(&new[to])), (Some(a), Some(b)) if a != b)
    }

    /// What is removed and added at one place of a list is most likely edited.
    fn match_places(&mut self) {
        let Lists { old, new, order, is_partial, .. } = *self.lists;
        let mut to = 0;
        for (from, element) in old.iter().enumerate() {
            let is_replaced = match (element, new.get(to)) {
                _ if self.partner[from].is_some() || order == Order::Ignored => false,
                (Value::Object(_), Some(Value::Object(_))) => {
                    (order == Order::Matters || is_partial) && !self.have_other_names(from, to)
                }
                (_, Some(other)) => order == Order::Matters || *other == Value::Unknown,
                (_, None) => false,
            };
            if is_replaced && !self.is_taken[to] {
                self.pair(from, to);
            }
            to = self.partner[from].map_or(to, |partner| partner + 1);
        }
    }

    fn finish(self) -> Pairing {
        let Lists { old, new, order, .. } = *self.lists;
        let pairs = self.partner.iter().enumerate().filter_map(|(from, to)| Some(Match { from, to: (*to)? }));
        let pairs: Vec<Match> = pairs.collect();
        let mut stays = vec![false; old.len()];
        for Match { from, .. } in longest_rising_run(&pairs) {
            stays[from] = true;
        }
        let mut steps = Vec::new();
        let mut inserted = (0..new.len()).filter(|&to| !self.is_taken[to]).peekable();
        for (from, &partner) in self.partner.iter().enumerate() {
            while let Some(to) = inserted.next_if(|&to| stays[from] && Some(to) < partner) {
                steps.push((None, Some(to)));
            }
            if partner.is_none_or(|to| old[from] != new[to]) {
                steps.push((Some(from), partner));
            }
        }
        steps.extend(inserted.map(|to| (None, Some(to))));
        if order == Order::Ignored {
            sort::by_key(&mut steps, |&(from, to)| {
                (from.is_none(), from.map(|from| old[from].to_json()), to.map(|to| new[to].to_json()))
            });
        }
        let moves = pairs.iter().filter(|pair| !stays[pair.from]).map(|pair| (pair.from, pair.to)).collect();
        Pairing { steps, moves, last_kept: pairs.iter().map(|pair| pair.to).max() }
    }
}

/// Those that share the most rare features.
fn candidates(features: &[u64], holders: &Map<u64, Vec<usize>>) -> Vec<usize> {
    let rare =
        features.iter().filter_map(|feature| holders.get(feature)).filter(|it| it.len() <= MOST_SHARING);
    let mut sharing: Vec<usize> = rare.flatten().copied().collect();
    sort::by(&mut sharing, Ord::cmp);
    let mut runs: Vec<&[usize]> = sharing.chunk_by(|a, b| a == b).collect();
    sort::by_key(&mut runs, |run| Reverse(run.len()));
    runs.iter().take(MOST_CANDIDATES).map(|run| run[0]).collect()
}

/// What all elements of a list have makes no two of them alike.
fn features_of_all(elements: &[Value]) -> Vec<u64> {
    let [first, _, _, ..] = elements else { return Vec::new() };
    let mut shared = features(first);
    for element in elements {
        let own = features(element);
        shared.retain(|feature| own.binary_search(feature).is_ok());
    }
    shared
}

/// A hash of each value that is set, with the keys that lead to it. They are sorted.
fn features(element: &Value) -> Vec<u64> {
    let mut found = Vec::new();
    match element {
        // A document is like another that has many of its lines.
        Value::String(text) if text.contains(['\n', '{']) => {
            found.extend(text.split(['\n', ',']).map(|part| FixedState::default().hash_one(part.trim())));
        }
        Value::Object(_) | Value::List(_) => add_features(element, 0, &mut found),
        _ => {}
    }
    found.sort_unstable();
    found.dedup();
    found
}

fn add_features(value: &Value, path: u64, found: &mut Vec<u64>) {
    match value {
        Value::Object(object) => {
            for (key, member) in object.members() {
                add_features(member, FixedState::default().hash_one((path, key)), found);
            }
        }
        Value::List(items) => {
            for item in items {
                add_features(item, path, found);
            }
        }
        _ if value.is_zero() => {}
        _ => found.push(FixedState::default().hash_one((path, value))),
    }
}
