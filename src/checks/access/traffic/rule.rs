//! One rule for traffic, and the ends between which it decides.

use super::Party;
use crate::judge::cidr::{self, Range, Ranges};
use crate::judge::ports::Ports;

pub const ANYWHERE: &str = "0.0.0.0/0";

#[derive(Clone, PartialEq)]
pub struct Rule {
    pub resource: usize,
    pub is_outbound: bool,
    pub denies: bool,
    /// It is 0 where the plan hides it.
    pub priority: u32,
    /// The other end.
    pub peers: End,
    /// The machines' own end. None is all of the group.
    pub near: End,
    /// The tags or accounts that narrow the machines further.
    pub tags: End,
    pub ports: Ports,
    /// The plan shows enough of it for another resource to rely on it.
    pub is_sure: bool,
    /// It is in force before, during and after the apply.
    pub is_steady: bool,
}

/// The rules on one side of a source.
#[derive(Clone, Default)]
pub struct Side {
    /// The security group, network or list that they belong to.
    pub group: Party,
    pub rules: Vec<Rule>,
    /// Something that the plan hides had to be assumed.
    pub is_guess: bool,
}

/// The ranges, tags and groups at one end of a rule.
#[derive(Clone, Default, PartialEq)]
pub struct End {
    pub parties: Vec<Party>,
    ranges: Ranges,
    has_names: bool,
    takes_any: bool,
    takes_any_but_v6: bool,
    takes_the_internet: bool,
}

impl End {
    pub fn of(parties: Vec<Party>) -> Self {
        let lists = |name: &str| parties.iter().any(|party| party.text() == name);
        Self {
            ranges: Ranges::of(parties.iter().map(Party::text)),
            has_names: parties.iter().any(|party| cidr::parse(party.text()).is_none()),
            takes_any: lists("*"),
            takes_any_but_v6: lists(ANYWHERE),
            takes_the_internet: lists("Internet"),
            parties,
        }
    }

    /// Whether it has only the tags and groups that it lists.
    pub fn is_only_names(&self) -> bool {
        !self.parties.is_empty()
            && self.ranges == Ranges::default()
            && !self.takes_any
            && !self.takes_the_internet
    }

    /// Each party, or `None` alone for all machines.
    pub fn each(&self) -> impl Iterator<Item = Option<&Party>> + Clone {
        self.parties.iter().map(Some).chain(self.parties.is_empty().then_some(None))
    }

    /// Whether it surely has all of the point. What is not shown is equal only within one resource.
    fn has(&self, point: &Point, is_own: bool) -> bool {
        let party = point.party;
        let is_named = point.range.is_none() && (is_own || !party.is_blank()) && self.parties.contains(party);
        let may_be_v6 = party.text().contains(':') || (party.is_unknown() && party.noun == "range");
        is_named || self.has_range(point) || self.takes_any || (self.takes_any_but_v6 && !may_be_v6)
    }

    pub fn has_range(&self, point: &Point) -> bool {
        point.range.as_ref().is_some_and(|range| self.ranges.contain(range))
    }

    /// Only two ranges can be shown to have nothing in common, since a machine may have any tags.
    fn may_share(&self, point: &Point) -> bool {
        self.has_names || point.range.as_ref().is_none_or(|range| self.ranges.overlap(range))
    }
}

/// A party with its range, if it is one.
pub struct Point<'a> {
    pub party: &'a Party,
    range: Option<Range>,
}

impl<'a> Point<'a> {
    pub fn of(party: &'a Party) -> Self {
        Self { party, range: cidr::parse(party.text()) }
    }
}

/// One peer and one sort of machine, about which a resource asks.
pub struct Ends<'a> {
    pub resource: usize,
    pub is_outbound: bool,
    pub peer: Point<'a>,
    pub near: Option<Point<'a>>,
    pub tag: Option<Point<'a>>,
}

impl Rule {
    /// Whether it surely holds for all traffic between the ends.
    pub fn covers(&self, ends: &Ends) -> bool {
        let is_own = self.resource == ends.resource;
        // A masked range may be IPv6, which even a denial of `0.0.0.0/0` lets through.
        let may_miss_peer = self.denies && ends.peer.party.is_hidden_range();
        let has_machines = |end: &End, point: &Option<Point>| {
            end.parties.is_empty() || point.as_ref().is_some_and(|point| end.has(point, is_own))
        };
        self.is_outbound == ends.is_outbound
            && (is_own || (self.is_sure && !may_miss_peer))
            && has_machines(&self.tags, &ends.tag)
            && has_machines(&self.near, &ends.near)
            && self.has_peer(&ends.peer, is_own)
    }

    fn has_peer(&self, peer: &Point, is_own: bool) -> bool {
        self.peers.has(peer, is_own) || (self.peers.takes_the_internet && peer.party.noun == "internet")
    }

    /// Azure's `Internet` leaves out the private ranges, so it cannot show that nothing is lost with `*`.
    pub fn has_all_of_peer(&self, ends: &Ends) -> bool {
        self.peers.has(&ends.peer, self.resource == ends.resource)
    }

    /// Whether it may hold for the whole peer, if only on some of the machines.
    pub fn may_meet_all_of_peer(&self, ends: &Ends) -> bool {
        let may_have_peer =
            self.has_peer(&ends.peer, true) || self.peers.parties.iter().any(Party::is_hidden_range);
        may_have_peer && self.may_meet(ends)
    }

    /// Whether it may hold for some of that traffic.
    pub fn may_meet(&self, ends: &Ends) -> bool {
        self.is_outbound == ends.is_outbound
            && self.peers.may_share(&ends.peer)
            && (self.near.parties.is_empty()
                || ends.near.as_ref().is_none_or(|near| self.near.may_share(near)))
    }
}
