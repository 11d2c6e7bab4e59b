//! What opens and what closes when rules for traffic change.

mod comparison;
mod described;
pub mod google;
mod group;
mod pairs;
mod priorities;
mod rule;

use foldhash::HashMap;
use itertools::Itertools;

use super::party::Party;
use super::{Lasts, Outcome, Row, Source};
use crate::judge::ports::Ports;
use crate::plan::{Action, Value};
use crate::report::AccessKind;
use comparison::State;
use group::Group;
use priorities::in_order;
use rule::{Rule, Side};

/// Each changed rule is weighed against this many others of its group, which keeps the work linear. A resource
/// with more counts as not shown.
const MOST_RULES: usize = 256;

/// The rules of one source, before and after the apply.
struct Sides<'a> {
    source: Source<'a>,
    old: Side,
    new: Side,
    is_read: bool,
}

/// The groups on one side of the whole plan.
#[derive(Default)]
struct Index<'a>(HashMap<(&'a str, &'a str), Group<'a>>);

impl<'a> Index<'a> {
    /// A network has its whole path, since each project may have one of the same name.
    fn key(group: &Party) -> (&str, &str) {
        (&group.noun, if group.noun == "network" { group.text() } else { group.short_name() })
    }

    /// A group without a name has no rules besides those of one source.
    fn add(&mut self, side: &'a Side) {
        for rule in side.rules.iter().filter(|_| !side.group.text().is_empty()) {
            self.0.entry(Self::key(&side.group)).or_default().add(rule);
        }
    }

    /// One side's own rules, and those of their group that may be about the same traffic as any of `own`.
    fn state(&self, group: &'a Party, side: Vec<&'a Rule>, own: &[&'a Rule]) -> State<'a> {
        let ports = own.iter().fold(Ports::default(), |ports, rule| ports.with(&rule.ports));
        let mut others = self.0.get(&Self::key(group)).map(|group| group.beside(own)).unwrap_or_default();
        others.retain(|rule| {
            let may_overlap = rule.ports.overlaps(&ports)
                || (rule.denies && (rule.ports.has_hidden() || ports.has_hidden()));
            may_overlap && !side.iter().any(|own| std::ptr::eq(*own, *rule))
        });
        State { all: in_order([&side[..], &others].concat()), own: in_order(side) }
    }

    /// A resource whose rule allows inbound traffic, and loses to a denial of this side.
    fn overruled_by(&self, side: &'a Side) -> Option<usize> {
        let denial = side.rules.iter().find(|rule| rule.denies)?;
        let weakest = self.0.get(&Self::key(&side.group))?.weakest?;
        (weakest.priority >= denial.priority).then_some(weakest.resource)
    }
}

pub fn outcomes<'a>(sources: &[Source<'a>]) -> Vec<Outcome<'a>> {
    let sources = sources.iter().filter(|source| source.access.kind == AccessKind::Traffic);
    if !sources.clone().any(Source::changes) {
        return Vec::new();
    }
    // A group that does not change may list only what the state copied from rules that are resources of their own.
    let sources = sources.filter(|source| source.access.is_whole_resource || source.changes());
    let all: Vec<Sides> = sources.map(|&source| Sides::of(source)).collect();
    let (mut before, mut after) = (Index::default(), Index::default());
    for sides in &all {
        before.add(&sides.old);
        after.add(&sides.new);
    }
    all.iter().filter(|sides| sides.source.changes()).map(|sides| sides.outcome(&before, &after)).collect()
}

impl<'a> Sides<'a> {
    fn of(source: Source<'a>) -> Self {
        let resource = source.change.resource;
        let read = |side: &Value| {
            if source.access.google_firewall {
                Some(google::read(source, side))
            } else {
                described::read(source, side)
            }
        };
        let old = read(&resource.before);
        let stays = resource.action == Action::Forget || resource.before == resource.after;
        let new = if stays { old.clone() } else { read(&resource.after) };
        let is_read = old.is_some() && new.is_some();
        // Nothing is known to close while the new rules are hidden.
        let old = old.filter(|_| new.is_some()).unwrap_or_default();
        let mut new = new.unwrap_or_default();
        // A group that is replaced is taken for the same one.
        if !old.rules.is_empty() && (new.group.text().is_empty() || !source.access.is_whole_resource) {
            new.group = old.group.clone();
        }
        Self { source, old, new, is_read }
    }

    fn outcome<'s>(&'s self, before: &Index<'s>, after: &Index<'s>) -> Outcome<'a> {
        let is_guess = self.old.is_guess || self.new.is_guess;
        let mut outcome = Outcome {
            is_read: self.is_read && !is_guess,
            is_guess,
            entries_differ: self.old.rules != self.new.rules,
            overrules: after.overruled_by(&self.new),
            ..Outcome::of(self.source)
        };
        for group in [&self.old.group, &self.new.group].into_iter().dedup() {
            let in_group =
                |side: &'s Side| Vec::from_iter(side.rules.iter().filter(|_| side.group == *group));
            let (old, new) = (in_group(&self.old), in_group(&self.new));
            let own = [&old[..], &new].concat();
            // A rule that may have moved cannot count on what its group decides today.
            let before = if is_guess { &Index::default() } else { before };
            let (before, after) = (before.state(group, old, &own), after.state(group, new, &own));
            comparison::add_rows(group, &own, &before, &after, &mut outcome);
        }
        outcome
    }
}
