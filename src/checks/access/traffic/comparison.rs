//! The arithmetic of ranges, ports and priorities: what one source's change opens and closes in its group.

use itertools::{Itertools, iproduct};

use super::rule::{Ends, Point, Rule};
use super::{Lasts, Outcome, Party, Row};
use crate::judge::ports::Ports;
use crate::plan::Order;
use crate::report::AccessVerb::{Closes, Opens};
use crate::sort;

/// Each source is weighed between this many pairs of ends, which keeps the work linear. One with more counts as
/// not shown.
const MOST_ENDS: usize = 1024;

/// The direction, the peer, the near end and the tag.
type Parties<'a> = (bool, &'a Party, Option<&'a Party>, Option<&'a Party>);

/// Each list has the deciding rules first.
pub struct Comparison<'a> {
    pub group: &'a Party,
    /// The source's own rules.
    pub old: Vec<&'a Rule>,
    pub new: Vec<&'a Rule>,
    /// Those together with the rest of the group.
    pub before: Vec<&'a Rule>,
    pub after: Vec<&'a Rule>,
}

impl<'a> Comparison<'a> {
    /// `own` are the same rules as `old` and `new`, in the order in which the source has them.
    pub fn add_rows(&self, own: &[&'a Rule], outcome: &mut Outcome) {
        let (all, is_complete) = self.parties(own);
        outcome.is_read &= is_complete;
        for (is_outbound, peer, near, tag) in all {
            let resource = outcome.source.change.index;
            let ends = Ends {
                resource,
                is_outbound,
                peer: Point::of(peer),
                near: near.map(Point::of),
                tag: tag.map(Point::of),
            };
            for (ports, row) in self.changes(&ends, outcome) {
                for (noun, name) in ports.described() {
                    outcome.rows.push(Row {
                        who: peer.clone(),
                        can: name
                            .map_or(Party::not_shown(noun), |name| Party::new(noun, name.as_str().into())),
                        on: self.group.clone(),
                        target: tag.or(near).cloned(),
                        is_outbound,
                        ..row.clone()
                    });
                }
            }
        }
    }

    /// The ends to look at, and whether those are all.
    fn parties(&self, own: &[&'a Rule]) -> (Vec<Parties<'a>>, bool) {
        let first_of = |rules: &[&'a Rule]| -> Vec<Parties> {
            let all = rules.iter().flat_map(|rule| parties_of(rule, rule.peers.parties.iter()));
            all.unique().take(MOST_ENDS + 1).collect()
        };
        let mut all = first_of(own);
        if all.len() > MOST_ENDS {
            return (sample(own), false);
        }
        // A denial also decides for the ends of the rules that it stands before.
        if own.iter().any(|rule| rule.denies) {
            let others = those(&[&self.before[..], &self.after].concat(), &|rule| rule.is_sure);
            all = first_of(&[own, &others].concat());
        }
        let is_complete = all.len() <= MOST_ENDS;
        (all, is_complete)
    }

    /// The ports whose fate the source changes between the ends, each with the start of its rows.
    fn changes(&self, ends: &Ends, outcome: &mut Outcome) -> [(Ports, Row); 7] {
        let comes_first = outcome.source.change.resource.order == Some(Order::CreateFirst);
        let is_steady =
            |rule: &Rule| rule.is_steady || rule.denies || (comes_first && rule.resource == ends.resource);
        let deciding = &mut outcome.rests_on;
        let [old, new, before, after] = [&self.old, &self.new, &self.before, &self.after]
            .map(|rules| those(rules, &|rule| rule.covers(ends)));
        let ((was_open, was_denied), (is_open, is_denied)) =
            (decide(&before, deciding), decide(&after, deciding));
        let [old_allows, new_allows] = [&old, &new].map(|rules| those(rules, &|rule| !rule.denies));
        let [old_denials, new_denials, all_denials] =
            [&old, &new, &before].map(|rules| those(rules, &|rule| rule.denies));

        let mut opened = beyond(&new_allows, &old_allows);
        // Nothing can be shown to decide for a range that the plan hides.
        if !ends.peer.party.is_hidden_range() {
            opened = opened.within(&is_open);
            let rules = deciding_for(&self.before, ends, &new_allows, &opened, Rule::may_meet_all_of_peer);
            opened = not_allowed_by(&rules, opened, deciding);
        }
        let given_up = beyond(&old_allows, &new_allows).within(&was_open);
        let rules = deciding_for(&self.after, ends, &old_allows, &given_up, Rule::may_meet);
        let closed = not_allowed_by(&rules, given_up, deciding);
        let paused = beyond(&old_allows, &those(&new_allows, &is_steady)).within(&was_open).within(&is_open);
        let rules = those(&deciding_for(&self.after, ends, &old_allows, &paused, Rule::may_meet), &is_steady);
        let interrupted = not_allowed_by(&rules, paused.without(&closed), deciding);

        let lifted = beyond(&old_denials, &new_denials).within(&was_denied).without(&is_denied);
        let imposed = beyond(&new_denials, &old_denials).within(&is_denied);
        // What no rule of the plan allows may be allowed elsewhere, at any priority, so a denial counts by itself.
        let newly_denied = beyond(&new_denials, &all_denials).within(&is_denied).without(&was_open);

        let by_allowing = |verb, lasts| Row { verb, lasts, ..Row::default() };
        let by_denying = |verb, is_denial| Row { verb, is_denial, is_by_denial: true, ..Row::default() };
        [
            (opened, by_allowing(Opens, Lasts::ForGood)),
            (lifted.within(&is_open), by_denying(Opens, false)),
            (lifted.without(&is_open), by_denying(Opens, true)),
            (closed, by_allowing(Closes, Lasts::ForGood)),
            (imposed.within(&was_open), by_denying(Closes, false)),
            (newly_denied, by_denying(Closes, true)),
            (interrupted, by_allowing(Closes, Lasts::Briefly)),
        ]
    }
}

fn parties_of<'a>(
    rule: &'a Rule,
    peers: impl Iterator<Item = &'a Party>,
) -> impl Iterator<Item = Parties<'a>> {
    iproduct!(peers, rule.near.each(), rule.tags.each())
        .map(|(peer, near, tag)| (rule.is_outbound, peer, near, tag))
}

/// Some ends of each rule, starting with the peers that come or go.
fn sample<'a>(own: &[&'a Rule]) -> Vec<Parties<'a>> {
    let mut all = Vec::new();
    for rule in own {
        let stays = |peer: &&Party| {
            let point = Point::of(peer);
            own.iter().all(|other| other.peers.has_range(&point))
        };
        let (staying, changing): (Vec<&Party>, Vec<&Party>) = rule.peers.parties.iter().partition(stays);
        all.extend(parties_of(rule, changing.into_iter().chain(staying)).take(MOST_ENDS / own.len()));
    }
    all
}

fn those<'a>(rules: &[&'a Rule], is_wanted: &dyn Fn(&Rule) -> bool) -> Vec<&'a Rule> {
    rules.iter().copied().filter(|rule| is_wanted(rule)).collect()
}

pub fn in_order(mut rules: Vec<&Rule>) -> Vec<&Rule> {
    sort::by_key(&mut rules, |rule| (rule.priority, !rule.denies));
    rules
}

/// The ports of the rules that none of the others has at as strong a priority.
fn beyond(rules: &[&Rule], others: &[&Rule]) -> Ports {
    let (mut left, mut matched) = (Ports::default(), Ports::default());
    let mut others = others.iter().peekable();
    for rule in rules {
        while let Some(other) = others.next_if(|other| other.priority <= rule.priority) {
            matched = matched.with(&other.ports);
        }
        left = left.with(&rule.ports.without(&matched));
    }
    left
}

/// The ports that rules in their order allow, and those that they deny. It notes the resources that decide.
fn decide(rules: &[&Rule], deciding: &mut Vec<usize>) -> (Ports, Ports) {
    let (mut open, mut denied) = (Ports::default(), Ports::default());
    for rule in rules {
        let (own_side, other_side) = if rule.denies { (&mut denied, &open) } else { (&mut open, &denied) };
        if !own_side.covers(&rule.ports) {
            *own_side = own_side.with(&rule.ports.without(other_side));
            deciding.push(rule.resource);
        }
    }
    (open, denied)
}

/// The rules that decide about some ports that `own` allow. A denial for only a part of the ends is among them if
/// `own` win over it, because that part then depends on them.
fn deciding_for<'a>(
    rules: &[&'a Rule],
    ends: &Ends,
    own: &[&Rule],
    ports: &Ports,
    meets: fn(&Rule, &Ends) -> bool,
) -> Vec<&'a Rule> {
    let Some(strongest) = own.iter().find(|rule| rule.ports.overlaps(ports)) else { return Vec::new() };
    let may_be_behind = |rule: &Rule| rule.priority > strongest.priority || !rule.is_sure;
    those(rules, &|rule| rule.covers(ends) || (rule.denies && may_be_behind(rule) && meets(rule, ends)))
}

/// Those of the ports that rules in their order do not surely allow. It notes the resources that decide.
fn not_allowed_by(rules: &[&Rule], mut ports: Ports, deciding: &mut Vec<usize>) -> Ports {
    let mut denied = Ports::default();
    for rule in rules {
        if ports.is_empty() {
            break;
        }
        if rule.denies {
            // Hidden ports may be any, on either side.
            let own = if rule.ports.has_hidden() { &ports } else { &rule.ports };
            denied = denied.with(own).with(&Ports::hidden());
            deciding.push(rule.resource);
        } else if rule.ports.overlaps(&ports) {
            ports = ports.without(&rule.ports.without(&denied));
            deciding.push(rule.resource);
        }
    }
    ports
}
