//! Chooses the pairs of ends between which a changed rule is weighed.

use itertools::{Itertools, iproduct};

use super::Party;
use super::rule::{Ends, Point, Rule};

/// This keeps the work linear. A source with more counts as not shown.
const MOST_PAIRS: usize = 1024;

/// One peer and one sort of machine of a rule.
#[derive(Clone, Copy)]
pub struct Pair<'a> {
    pub rule: &'a Rule,
    pub peer: &'a Party,
    pub near: Option<&'a Party>,
    pub tag: Option<&'a Party>,
}

impl<'a> Pair<'a> {
    /// `resource` is the one that asks.
    pub fn ends(self, resource: usize) -> Ends<'a> {
        Ends {
            resource,
            is_outbound: self.rule.is_outbound,
            peer: Point::of(self.peer),
            near: self.near.map(Point::of),
            tag: self.tag.map(Point::of),
        }
    }
}

/// The pairs for a source's own rules, and whether those are all.
pub fn choose<'a>(own: &[&'a Rule], group: &[&'a Rule]) -> (Vec<Pair<'a>>, bool) {
    let mut pairs = first_pairs(own);
    if pairs.len() > MOST_PAIRS {
        return (sample(own), false);
    }
    // A denial also decides for the ends of the rules that it stands before.
    if own.iter().any(|rule| rule.denies) {
        let mut rules = own.to_vec();
        rules.extend(group.iter().filter(|rule| rule.is_sure));
        pairs = first_pairs(&rules);
    }
    let is_complete = pairs.len() <= MOST_PAIRS;
    (pairs, is_complete)
}

/// It stops at one more than the most.
fn first_pairs<'a>(rules: &[&'a Rule]) -> Vec<Pair<'a>> {
    let all = rules.iter().flat_map(|rule| pairs_of(rule, rule.peers.parties.iter()));
    all.unique_by(|pair| (pair.rule.is_outbound, pair.peer, pair.near, pair.tag))
        .take(MOST_PAIRS + 1)
        .collect()
}

/// Some pairs of each rule, starting with the peers that come or go.
fn sample<'a>(own: &[&'a Rule]) -> Vec<Pair<'a>> {
    let stays = |peer: &&Party| {
        let point = Point::of(peer);
        own.iter().all(|rule| rule.peers.has_range(&point))
    };
    let mut pairs = Vec::new();
    for rule in own {
        let (staying, changing): (Vec<&Party>, Vec<&Party>) = rule.peers.parties.iter().partition(stays);
        pairs.extend(pairs_of(rule, changing.into_iter().chain(staying)).take(MOST_PAIRS / own.len()));
    }
    pairs
}

fn pairs_of<'a>(rule: &'a Rule, peers: impl Iterator<Item = &'a Party>) -> impl Iterator<Item = Pair<'a>> {
    iproduct!(peers, rule.near.each(), rule.tags.each()).map(move |(peer, near, tag)| Pair {
        rule,
        peer,
        near,
        tag,
    })
}
