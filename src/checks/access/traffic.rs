//! What opens and what closes when rules for traffic change, by the arithmetic of ranges, ports and priorities.

use foldhash::HashMap;
use itertools::Itertools;

use super::party::Party;
use super::reading::{self, Element};
use super::{Lasts, Outcome, Row, Source};
use crate::groups::Groups;
use crate::judge::cidr::{self, Range, Ranges};
use crate::judge::ports::Ports;
use crate::plan::{Action, Order, Value};
use crate::report::{AccessKind, AccessVerb};
use crate::sort;

/// Each changed rule is weighed against this many others of its group, and this many pairs of ends. That keeps
/// the work linear. A resource with more counts as not shown.
const MOST_RULES: usize = 256;
const MOST_ENDS: usize = 1024;

#[derive(Clone, PartialEq)]
struct Rule {
    resource: usize,
    is_outbound: bool,
    denies: bool,
    priority: u32,
    /// The other end.
    peers: End,
    /// The machines' own end. None is all of the group.
    targets: End,
    ports: Ports,
    /// It is in force before, during and after the apply.
    is_steady: bool,
}

/// The ranges, tags and groups at one end of a rule.
#[derive(Clone, PartialEq)]
struct End {
    parties: Vec<Party>,
    ranges: Ranges,
    takes_any: bool,
    takes_any_but_v6: bool,
    takes_the_internet: bool,
}

impl End {
    fn of(parties: Vec<Party>) -> Self {
        let lists = |name: &str| parties.iter().any(|party| party.text() == name);
        Self {
            ranges: Ranges::of(parties.iter().map(Party::text)),
            takes_any: lists("*"),
            takes_any_but_v6: lists("0.0.0.0/0"),
            takes_the_internet: lists("Internet"),
            parties,
        }
    }

    /// `range` is the party's own, if it is one.
    fn has(&self, party: &Party, range: Option<&Range>) -> bool {
        let is_listed = match range {
            Some(range) => self.ranges.contain(range),
            None => self.parties.contains(party),
        };
        is_listed
            || self.takes_any
            || (self.takes_any_but_v6 && !party.text().contains(':'))
            || (self.takes_the_internet && party.noun == "internet")
    }

    /// Whether it has only the tags and groups that it lists.
    fn is_only_names(&self) -> bool {
        !self.parties.is_empty()
            && self.ranges == Ranges::default()
            && !self.takes_any
            && !self.takes_the_internet
    }
}

/// The rules of one source, and the security group, network or list that they belong to.
struct Sides<'a> {
    source: Source<'a>,
    old_group: Party,
    new_group: Party,
    old: Vec<Rule>,
    new: Vec<Rule>,
    is_read: bool,
}

/// The rules of one security group, network or list.
#[derive(Default)]
struct Group<'a> {
    rules: Vec<&'a Rule>,
    /// The positions of the rules for each tag, and under `None` of those that may be for any machine.
    by_target: Groups<Option<&'a Party>, usize>,
}

impl<'a> Group<'a> {
    fn add(&mut self, rules: &'a [Rule]) {
        for rule in rules {
            if rule.targets.is_only_names() {
                for target in &rule.targets.parties {
                    self.by_target.add(Some(target), self.rules.len());
                }
            } else {
                self.by_target.add(None, self.rules.len());
            }
            self.rules.push(rule);
        }
    }

    /// The rules that may be for the same machines as these. A denial for all machines meets every rule.
    fn beside(&self, own: &[&'a Rule]) -> Vec<&'a Rule> {
        if own.iter().any(|rule| rule.denies) {
            return self.rules.iter().take(MOST_RULES).copied().collect();
        }
        let with_target = |target| self.by_target.get(&target).iter().copied();
        let targets = own.iter().flat_map(|rule| &rule.targets.parties);
        let mut positions: Vec<usize> = with_target(None).take(MOST_RULES).collect();
        positions.extend(targets.flat_map(|target| with_target(Some(target))).take(MOST_RULES));
        sort::by(&mut positions, Ord::cmp);
        positions.into_iter().dedup().map(|position| self.rules[position]).collect()
    }
}

type GroupsByName<'a> = HashMap<(&'a str, &'a str), Group<'a>>;

pub fn outcomes<'a>(sources: &[Source<'a>]) -> Vec<Outcome<'a>> {
    let sources = sources.iter().filter(|source| source.access.kind == AccessKind::Traffic);
    if !sources.clone().any(Source::changes) {
        return Vec::new();
    }
    // A group that does not change may list only what the state copied from rules that are resources of their own.
    let sources = sources.filter(|source| source.access.is_whole_resource || source.changes());
    let all: Vec<Sides> = sources.map(|&source| Sides::of(source)).collect();
    let (mut before, mut after) = (GroupsByName::default(), GroupsByName::default());
    for sides in &all {
        before.entry(key(&sides.old_group)).or_default().add(&sides.old);
        after.entry(key(&sides.new_group)).or_default().add(&sides.new);
    }
    let mut outcomes = Vec::new();
    for sides in all.iter().filter(|sides| sides.source.changes()) {
        let is_same = |(old, new): (&Rule, &Rule)| *old == Rule { is_steady: old.is_steady, ..new.clone() };
        let mut outcome = Outcome {
            source: sides.source,
            rows: Vec::new(),
            is_read: sides.is_read,
            entries_differ: sides.old.len() != sides.new.len()
                || !sides.old.iter().zip(&sides.new).all(is_same),
            rests_on: Vec::new(),
        };
        for group in [&sides.old_group, &sides.new_group].into_iter().dedup() {
            let own = |rules, of: &Party| if of == group { rules } else { &[][..] };
            let (old, new) = (own(&sides.old, &sides.old_group), own(&sides.new, &sides.new_group));
            let position = sides.source.change.index;
            let own: Vec<&Rule> = old.iter().chain(new).collect();
            let ports = ports_of_all(&own);
            let comparison = Comparison {
                group,
                before: in_order(old, &others(&before, group, &own), &ports, position),
                after: in_order(new, &others(&after, group, &own), &ports, position),
                own,
            };
            comparison.add_rows(&mut outcome);
        }
        outcomes.push(outcome);
    }
    outcomes
}

fn key(group: &Party) -> (&str, &str) {
    (&group.noun, group.short_name())
}

/// A group without a name has no rules besides those of one source.
fn others<'a>(groups: &GroupsByName<'a>, group: &'a Party, own: &[&'a Rule]) -> Vec<&'a Rule> {
    match groups.get(&key(group)) {
        Some(rules) if !group.text().is_empty() => rules.beside(own),
        _ => Vec::new(),
    }
}

/// A source's own rules and those of their group that are about the same ports, the deciding ones first.
fn in_order<'a>(own: &'a [Rule], group: &[&'a Rule], ports: &Ports, position: usize) -> Vec<&'a Rule> {
    let mut rules: Vec<&Rule> = own.iter().collect();
    if !ports.is_empty() {
        let others = group.iter().filter(|rule| rule.ports.overlaps(ports));
        rules.extend(others.filter(|rule| rule.resource != position || !own.contains(rule)));
    }
    sort::by_key(&mut rules, |rule| (rule.priority, !rule.denies));
    rules
}

impl<'a> Sides<'a> {
    fn of(source: Source<'a>) -> Self {
        let resource = source.change.resource;
        let old = read(source, &resource.before);
        let stays = resource.action == Action::Forget || resource.before == resource.after;
        let new = if stays { old.clone() } else { read(source, &resource.after) };
        let is_read = old.is_some() && new.is_some();
        // Nothing is known to close while the new rules are hidden.
        let (old_group, old) = old.filter(|_| new.is_some()).unwrap_or_default();
        let (mut new_group, new) = new.unwrap_or_default();
        // A group that is replaced is taken for the same one.
        if !old.is_empty() && (new_group.text().is_empty() || !source.access.is_whole_resource) {
            new_group = old_group.clone();
        }
        Self { source, old_group, new_group, old, new, is_read }
    }
}

/// The group and the rules of one side. `None` if the plan hides them.
fn read(source: Source, side: &Value) -> Option<(Party, Vec<Rule>)> {
    let elements = reading::elements(source, side).filter(|elements| elements.len() <= MOST_RULES)?;
    let mut rules = Vec::new();
    for element in &elements {
        if element.meets(source.access.disabled_if.as_ref()) != Some(true) {
            rules.push(Rule::of(source, element)?);
        }
    }
    Some((elements.first().map(Element::holder).unwrap_or_default(), rules))
}

impl Rule {
    fn of(source: Source, element: &Element) -> Option<Self> {
        let (access, resource) = (source.access, source.change.resource);
        let is_outbound = element.meets(access.outbound_if.as_ref())?;
        let (far, near) = if is_outbound { (&access.to, &access.from) } else { (&access.from, &access.to) };
        let mut peers = element.parties(if far.is_empty() { &access.who } else { far });
        if peers.is_empty() && !far.is_empty() {
            peers.push(Party::new("range", "0.0.0.0/0".into()));
        }
        let mut targets = element.parties(near);
        if targets.iter().any(|target| target.noun == "internet" || target.text().is_empty()) {
            targets.clear();
        }
        targets.extend(element.parties(&access.targets));
        let priority =
            access.priority.as_ref().and_then(|path| element.get(path).as_str_or_digits()?.parse().ok());
        Some(Self {
            resource: source.change.index,
            is_outbound,
            denies: element.meets(access.denies_if.as_ref())?,
            priority: priority.unwrap_or_default(),
            peers: End::of(peers),
            targets: End::of(targets),
            ports: ports(source, element),
            is_steady: !source.access.is_whole_resource
                || !matches!(resource.action, Action::Create | Action::Replace)
                || resource.order == Some(Order::CreateFirst),
        })
    }
}

fn ports(source: Source, element: &Element) -> Ports {
    let access = source.access;
    let protocol = element.parties(&access.protocol).pop().unwrap_or_default();
    let mut spans: Vec<String> =
        element.parties(&access.ports).iter().map(|span| span.text().into()).collect();
    if let [first, last] = &*access.port_range {
        let port =
            |path| element.get(path).as_str_or_digits().or(element.get(path).is_empty().then_some("-1"));
        spans.push(
            port(first).zip(port(last)).map_or(String::new(), |(first, last)| format!("{first}-{last}")),
        );
    }
    Ports::of(protocol.text(), &spans)
}

#[derive(PartialEq, Eq, Hash, Clone, Copy)]
struct Ends<'a> {
    is_outbound: bool,
    peer: &'a Party,
    target: Option<&'a Party>,
}

impl Ends<'_> {
    /// Those of the rules that decide something between these ends, in their order.
    fn rules<'r>(&self, rules: &[&'r Rule]) -> Vec<&'r Rule> {
        let peer_range = cidr::parse(self.peer.text());
        let target_range = self.target.and_then(|target| cidr::parse(target.text()));
        let reaches = |rule: &&Rule| {
            let has_target = |target| rule.targets.has(target, target_range.as_ref());
            rule.is_outbound == self.is_outbound
                && (rule.targets.parties.is_empty() || self.target.is_some_and(has_target))
                && rule.peers.has(self.peer, peer_range.as_ref())
        };
        rules.iter().copied().filter(reaches).collect()
    }
}

/// The rules of one group before and after the apply, and those of them that one source holds.
struct Comparison<'a> {
    group: &'a Party,
    own: Vec<&'a Rule>,
    before: Vec<&'a Rule>,
    after: Vec<&'a Rule>,
}

impl<'a> Comparison<'a> {
    /// A denial also decides for the ends of the rules that it stands before.
    fn ends(&self) -> Vec<Ends<'a>> {
        let mut rules = self.own.clone();
        if self.own.iter().any(|rule| rule.denies) {
            rules.extend(self.before.iter().chain(&self.after));
        }
        let of_rule = |rule: &'a Rule| {
            let targets = &rule.targets.parties;
            let targets = targets.iter().map(Some).chain(targets.is_empty().then_some(None));
            let ends = |(peer, target)| Ends { is_outbound: rule.is_outbound, peer, target };
            rule.peers.parties.iter().cartesian_product(targets).map(ends)
        };
        rules.into_iter().flat_map(of_rule).unique().take(MOST_ENDS + 1).collect()
    }

    fn add_rows(&self, outcome: &mut Outcome) {
        let all_ends = self.ends();
        outcome.is_read &= all_ends.len() <= MOST_ENDS;
        for ends in &all_ends {
            let (own, before, after) =
                (ends.rules(&self.own), ends.rules(&self.before), ends.rules(&self.after));
            let own_ports = ports_of_all(&own);
            let steady: Vec<&Rule> =
                after.iter().copied().filter(|rule| rule.is_steady || rule.denies).collect();
            let mut decide = |rules: &[&Rule]| decide(rules, &mut outcome.rests_on);
            let ((was_open, was_denied), (is_open, is_denied)) = (decide(&before), decide(&after));
            // What no rule of the plan speaks of may be allowed elsewhere, so a denial counts by itself.
            let newly_denied = is_denied.without(&was_denied).without(&was_open);
            let no_longer_denied = was_denied.without(&is_denied).without(&is_open);
            let interrupted = was_open.within(&is_open).without(&decide(&steady).0);
            for (verb, ports, is_denial, lasts) in [
                (AccessVerb::Opens, is_open.without(&was_open), false, Lasts::ForGood),
                (AccessVerb::Opens, no_longer_denied, true, Lasts::ForGood),
                (AccessVerb::Closes, was_open.without(&is_open), false, Lasts::ForGood),
                (AccessVerb::Closes, newly_denied, true, Lasts::ForGood),
                (AccessVerb::Closes, interrupted, false, Lasts::Briefly),
            ] {
                let is_own_loss =
                    lasts == Lasts::ForGood || outcome.source.change.resource.action != Action::Create;
                for (noun, name) in ports.within(&own_ports).described().into_iter().filter(|_| is_own_loss) {
                    outcome.rows.push(Row {
                        verb,
                        who: ends.peer.clone(),
                        can: Party::new(noun, name.map_or(Value::NotShown, |name| name.as_str().into())),
                        on: self.group.clone(),
                        target: ends.target.cloned(),
                        is_outbound: ends.is_outbound,
                        is_denial,
                        lasts,
                        ..Row::default()
                    });
                }
            }
        }
    }
}

fn ports_of_all(rules: &[&Rule]) -> Ports {
    rules.iter().fold(Ports::default(), |ports, rule| ports.with(&rule.ports))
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
