//! Finds the rules of a security group, a network or a list that a changed rule must be weighed against.

use itertools::Itertools;

use super::rule::Rule;
use super::{MOST_RULES, Party};
use crate::groups::Groups;
use crate::sort;

#[derive(Default)]
pub struct Group<'a> {
    rules: Vec<&'a Rule>,
    /// The positions of the rules for each tag, and under `None` of those that may be for any machine.
    by_target: Groups<Option<&'a Party>, usize>,
    denials: Vec<usize>,
    /// The rule that allows inbound traffic with the highest priority number.
    pub weakest: Option<&'a Rule>,
}

impl<'a> Group<'a> {
    pub fn add(&mut self, rule: &'a Rule) {
        let position = self.rules.len();
        self.rules.push(rule);
        if rule.denies {
            return self.denials.push(position);
        }
        if !rule.is_outbound && self.weakest.is_none_or(|weakest| weakest.priority < rule.priority) {
            self.weakest = Some(rule);
        }
        let targets =
            if rule.near.is_only_names() && rule.tags.parties.is_empty() { &rule.near } else { &rule.tags };
        for target in targets.each() {
            self.by_target.add(target, position);
        }
    }

    /// The rules that may be for the same machines as these. A denial meets every rule.
    pub fn beside(&self, own: &[&'a Rule]) -> Vec<&'a Rule> {
        if own.iter().any(|rule| rule.denies) {
            return self.rules.iter().take(MOST_RULES).copied().collect();
        }
        let with_target = |target| self.by_target.get(&target).iter().copied();
        let targets = own.iter().flat_map(|rule| rule.tags.parties.iter().chain(&rule.near.parties));
        let mut positions: Vec<usize> = with_target(None).take(MOST_RULES).collect();
        positions.extend(targets.flat_map(|target| with_target(Some(target))).take(MOST_RULES));
        positions.extend(self.denials.iter().take(MOST_RULES));
        sort::by(&mut positions, Ord::cmp);
        positions.into_iter().dedup().map(|position| self.rules[position]).collect()
    }
}
