//! The net change of grants and routes over a whole plan. An entry that only moves between resources is none.

use foldhash::{HashMap, HashSet};

use super::entry::Entry;
use super::party::Party;
use super::reading;
use super::{Lasts, Outcome, Row, Source};
use crate::plan::{Action, Order};
use crate::report::{AccessKind, AccessVerb};

/// A wider entry is looked for among this many of one principal, which keeps the work linear.
const MOST_COMPARED: usize = 256;

/// The entries of one source, before and after the apply.
struct Sides<'a> {
    source: Source<'a>,
    old: Vec<Entry>,
    new: Vec<Entry>,
    is_read: bool,
}

/// The entries of one side of the whole plan, each with the position of its resource.
#[derive(Default)]
struct Index<'a> {
    exact: HashMap<&'a Entry, Vec<usize>>,
    by_who: HashMap<&'a Party, Vec<(usize, &'a Entry)>>,
}

impl<'a> Index<'a> {
    fn add(&mut self, resource: usize, entries: &'a [Entry]) {
        for entry in entries {
            self.exact.entry(entry).or_default().push(resource);
            self.by_who.entry(&entry.who).or_default().push((resource, entry));
        }
    }

    fn of(&self, who: &Party) -> impl Iterator<Item = (usize, &'a Entry)> {
        self.by_who.get(who).into_iter().flatten().take(MOST_COMPARED).copied()
    }

    /// A resource that gives as much, `own` before any other. What is not shown is equal only within one.
    fn cover(&self, entry: &Entry, own: usize) -> Option<usize> {
        let parts = [&entry.who, &entry.can, &entry.on];
        let exact = self.exact.get(entry).map_or(&[][..], Vec::as_slice);
        if exact.binary_search(&own).is_ok() && !parts.iter().any(|part| part.is_unknown()) {
            return Some(own);
        }
        let is_comparable = !parts.iter().any(|part| part.is_hidden() || part.is_unknown());
        let wider =
            self.of(&entry.who).filter(|(_, other)| other.covers(entry)).map(|(resource, _)| resource);
        wider.chain(exact.first().copied().filter(|_| is_comparable)).find(|&it| it == own || is_comparable)
    }

    /// Another target of the same route.
    fn has_other_target(&self, route: &Entry) -> bool {
        self.of(&route.who).any(|(_, other)| other.on == route.on && other.can != route.can)
    }
}

pub fn outcomes<'a>(sources: &[Source<'a>]) -> Vec<Outcome<'a>> {
    let changed = sources.iter().filter(|it| it.access.kind != AccessKind::Traffic && it.changes());
    let all: Vec<Sides> = changed.map(|&source| Sides::of(source)).collect();
    let (mut before, mut after) = (Index::default(), Index::default());
    let mut definitions = HashMap::default();
    for sides in &all {
        let position = sides.source.change.index;
        before.add(position, &sides.old);
        after.add(position, &sides.new);
        for who in sides.new.iter().map(|entry| &entry.who) {
            if sides.source.change.resource.action == Action::Create {
                definitions.insert((who.noun.as_str(), who.short_name()), position);
                definitions.insert((who.noun.as_str(), ""), position);
            }
        }
    }

    let mut outcomes = Vec::new();
    for sides in &all {
        let as_set = |entries| -> HashSet<&Entry> { <[Entry]>::iter(entries).collect() };
        let mut outcome = Outcome {
            is_read: sides.is_read,
            entries_differ: as_set(&sides.old) != as_set(&sides.new),
            ..Outcome::of(sides.source)
        };
        sides.add_gains(&before, &mut outcome);
        for row in outcome.rows.iter_mut().filter(|row| !row.can.is_hidden()) {
            // A role that is known only after apply is one that the apply makes.
            let definition = definitions.get(&(row.can.noun.as_str(), row.can.short_name()));
            row.is_defined = definition.is_some();
            outcome.rests_on.extend(definition);
        }
        sides.add_losses(&after, &mut outcome);
        outcomes.push(outcome);
    }
    outcomes
}

impl<'a> Sides<'a> {
    fn of(source: Source<'a>) -> Self {
        let resource = source.change.resource;
        let (old, new) =
            (reading::entries(source, &resource.before), reading::entries(source, &resource.after));
        let is_read = old.is_some() && new.is_some();
        // Nothing is known to be lost while the new entries are hidden.
        let old = if new.is_some() { old.unwrap_or_default() } else { Vec::new() };
        Self { source, old, new: new.unwrap_or_default(), is_read }
    }

    fn is_route(&self) -> bool {
        self.source.access.kind == AccessKind::Route
    }

    fn row(&self, entry: &Entry, is_added: bool) -> Row {
        let verb = match (self.is_route(), is_added != entry.denies) {
            (false, true) => AccessVerb::Gains,
            (false, false) => AccessVerb::Loses,
            (true, true) => AccessVerb::Opens,
            (true, false) => AccessVerb::Closes,
        };
        let Entry { who, can, on, limits, denies } = entry.clone();
        Row { verb, who, can, on, limits, is_denial: denies, ..Row::default() }
    }

    fn add_gains(&self, before: &Index, outcome: &mut Outcome) {
        for entry in &self.new {
            if let Some(giver) = before.cover(entry, self.source.change.index) {
                outcome.rests_on.push(giver);
                continue;
            }
            let has_others = self.is_route() && before.has_other_target(entry);
            outcome.rows.push(Row { has_others, ..self.row(entry, true) });
        }
    }

    fn add_losses(&self, after: &Index, outcome: &mut Outcome) {
        let (resource, own) = (self.source.change.resource, self.source.change.index);
        // A new object's list is computed, and the rules for the resource say what its replacement does.
        if resource.action == Action::Replace && self.new.is_empty() && !self.source.access.is_whole_resource
        {
            return;
        }
        for entry in &self.old {
            let heir = after.cover(entry, own);
            outcome.rests_on.extend(heir);
            let may_come_back = resource.action == Action::Replace
                && self.new.iter().take(MOST_COMPARED).any(|new| new.may_become(entry));
            let is_deleted = resource.is_destroyed() && self.source.access.is_whole_resource;
            let lasts = match (heir, resource.order) {
                (_, Some(Order::DestroyFirst)) if may_come_back && is_deleted => Lasts::Briefly,
                (None, _) if !may_come_back => Lasts::ForGood,
                _ if is_deleted && self.source.access.is_shared => Lasts::IfDeletedLast,
                (None, _) if is_deleted => Lasts::Briefly,
                _ => continue,
            };
            let is_same_route = |row: &&mut Row| {
                row.verb == AccessVerb::Opens
                    && row.who == entry.who
                    && (row.on == entry.on || row.on.is_unknown())
            };
            if let Some(gained) = outcome.rows.iter_mut().take(MOST_COMPARED).find(is_same_route) {
                (gained.verb, gained.was) = (AccessVerb::Moves, entry.can.clone());
                continue;
            }
            let has_others = self.is_route() && after.has_other_target(entry);
            outcome.rows.push(Row { lasts, has_others, ..self.row(entry, false) });
        }
    }
}
