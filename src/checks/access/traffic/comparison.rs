//! What one source's change opens and closes in its group. What other resources change there is their own row.

use super::pairs::{self, Pair};
use super::priorities::{beyond, decide, deciding_for, not_allowed_by, those};
use super::rule::{Ends, Rule};
use super::{Lasts, Outcome, Party, Row};
use crate::judge::ports::Ports;
use crate::plan::Order;
use crate::report::AccessVerb::{Closes, Opens};

/// The rules of a group before or after the apply, with the deciding ones first.
pub struct State<'a> {
    pub own: Vec<&'a Rule>,
    /// The source's own are among them.
    pub all: Vec<&'a Rule>,
}

/// What a state says of one pair of ends.
struct Decision<'a> {
    all: &'a [&'a Rule],
    own_allows: Vec<&'a Rule>,
    own_denials: Vec<&'a Rule>,
    denials: Vec<&'a Rule>,
    open: Ports,
    denied: Ports,
}

/// Some ports, and the start of the rows that say what happens to them.
type Change = (Ports, Row);

/// `own` are the source's rules of both states, in the order in which it has them.
pub fn add_rows(group: &Party, own: &[&Rule], before: &State, after: &State, outcome: &mut Outcome) {
    let (pairs, is_complete) = pairs::choose(own, &[&before.all[..], &after.all].concat());
    outcome.is_read &= is_complete;
    let comes_first = outcome.source.change.resource.order == Some(Order::CreateFirst);
    for pair in pairs {
        let ends = &pair.ends(outcome.position());
        let deciding = &mut outcome.rests_on;
        let (old, new) = (&before.decide(ends, deciding), &after.decide(ends, deciding));
        let opened = opened(ends, old, new, deciding);
        let closed = closed(ends, old, new, deciding);
        let interrupted = interrupted(ends, old, new, comes_first, deciding).without(&closed);
        let row = |verb, lasts| Row { verb, lasts, ..Row::default() };
        let mut changes = vec![(opened, row(Opens, Lasts::ForGood))];
        changes.extend(lifted(old, new));
        changes.push((closed, row(Closes, Lasts::ForGood)));
        changes.extend(imposed(old, new));
        changes.push((interrupted, row(Closes, Lasts::Briefly)));
        for change in changes {
            add_change(group, pair, change, outcome);
        }
    }
}

fn add_change(group: &Party, pair: Pair, (ports, start): Change, outcome: &mut Outcome) {
    for (noun, name) in ports.described() {
        outcome.rests_on.push(pair.rule.resource);
        outcome.rows.push(Row {
            who: pair.peer.clone(),
            can: name.map_or(Party::not_shown(noun), |name| Party::new(noun, name.as_str().into())),
            on: group.clone(),
            target: pair.tag.or(pair.near).cloned(),
            is_outbound: pair.rule.is_outbound,
            ..start.clone()
        });
    }
}

impl State<'_> {
    fn decide(&self, ends: &Ends, deciding: &mut Vec<usize>) -> Decision<'_> {
        let own = those(&self.own, &|rule| rule.covers(ends));
        let covering = those(&self.all, &|rule| rule.covers(ends));
        let (open, denied) = decide(&covering, deciding);
        Decision {
            all: &self.all,
            own_allows: those(&own, &|rule| !rule.denies),
            own_denials: those(&own, &|rule| rule.denies),
            denials: those(&covering, &|rule| rule.denies),
            open,
            denied,
        }
    }
}

/// What the source starts to allow, and nothing surely allowed before.
fn opened(ends: &Ends, old: &Decision, new: &Decision, deciding: &mut Vec<usize>) -> Ports {
    let given = beyond(&new.own_allows, &old.own_allows);
    // No other rule can be shown to decide for a range that the plan hides.
    if ends.peer.party.is_hidden_range() {
        return given;
    }
    // A denial that the same apply creates may come later than the opening.
    let is_in_time = |rule: &Rule| !rule.denies || rule.is_steady || rule.resource == ends.resource;
    let in_force = those(new.all, &|rule| rule.covers(ends) && is_in_time(rule));
    let given = given.within(&decide(&in_force, deciding).0);
    let rules = deciding_for(old.all, ends, &new.own_allows, &given, Rule::may_meet_all_of_peer);
    not_allowed_by(&rules, given, deciding)
}

/// What it stops allowing, and nothing surely allows afterwards.
fn closed(ends: &Ends, old: &Decision, new: &Decision, deciding: &mut Vec<usize>) -> Ports {
    let whole = |rules| those(rules, &|rule| rule.has_all_of_peer(ends));
    let mut given_up = beyond(&whole(&old.own_allows), &whole(&new.own_allows));
    if !old.open.covers(&given_up) {
        let rules = those(old.all, &|rule| rule.covers(ends) && rule.has_all_of_peer(ends));
        given_up = given_up.within(&decide(&rules, deciding).0);
    }
    let rules = deciding_for(new.all, ends, &old.own_allows, &given_up, Rule::may_meet);
    not_allowed_by(&those(&rules, &|rule| rule.denies || rule.has_all_of_peer(ends)), given_up, deciding)
}

/// What stays open only through a rule that may come after the source's own has gone.
fn interrupted(
    ends: &Ends,
    old: &Decision,
    new: &Decision,
    comes_first: bool,
    deciding: &mut Vec<usize>,
) -> Ports {
    let is_in_time = |rule: &Rule| rule.is_steady || (comes_first && rule.resource == ends.resource);
    let given_up = beyond(&old.own_allows, &those(&new.own_allows, &is_in_time));
    let given_up = given_up.within(&old.open).within(&new.open);
    let rules = deciding_for(new.all, ends, &old.own_allows, &given_up, Rule::may_meet);
    not_allowed_by(&those(&rules, &|rule| rule.denies || is_in_time(rule)), given_up, deciding)
}

/// What it stops denying: first what another rule then allows, and then the rest.
fn lifted(old: &Decision, new: &Decision) -> [Change; 2] {
    let lifted = beyond(&old.own_denials, &new.own_denials).within(&old.denied).without(&new.denied);
    let row = |is_denial| Row { verb: Opens, is_denial, is_by_denial: true, ..Row::default() };
    [(lifted.within(&new.open), row(false)), (lifted.without(&new.open), row(true))]
}

/// What it starts to deny: first what was open, and then the rest. That may be allowed outside the plan at any
/// priority, so it counts unless as strong a denial stood before.
fn imposed(old: &Decision, new: &Decision) -> [Change; 2] {
    let imposed = beyond(&new.own_denials, &old.denials).within(&new.denied);
    let row = |is_denial| Row { verb: Closes, is_denial, is_by_denial: true, ..Row::default() };
    [(imposed.within(&old.open), row(false)), (imposed.without(&old.open), row(true))]
}
