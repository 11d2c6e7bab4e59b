//! The net change of grants and routes over a whole plan. An entry that only moves between resources is none.

use foldhash::{HashMap, HashSet};

use super::entry::Entry;
use super::parent::Parent;
use super::party::Party;
use super::{Lasts, Outcome, Row, Source, google_iam, reading};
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
        }
        self.add_standing(resource, entries);
    }

    /// These are found only by their principal, which keeps the positions in `exact` in order.
    fn add_standing(&mut self, resource: usize, entries: &'a [Entry]) {
        for entry in entries {
            self.by_who.entry(&entry.who).or_default().push((resource, entry));
        }
    }

    fn of(&self, who: &Party) -> impl Iterator<Item = (usize, &'a Entry)> {
        self.by_who.get(who).into_iter().flatten().take(MOST_COMPARED).copied()
    }

    /// Whether the resource has this very entry.
    fn has(&self, resource: usize, entry: &Entry) -> bool {
        self.exact.get(entry).is_some_and(|resources| resources.binary_search(&resource).is_ok())
    }

    /// A resource that gives as much, `own` before any other. What is not shown is equal only within one.
    fn cover(&self, entry: &Entry, own: usize) -> Option<usize> {
        let parts = [&entry.who, &entry.can, &entry.on];
        if self.has(own, entry) && !parts.iter().any(|part| part.is_unknown()) {
            return Some(own);
        }
        let is_comparable = !parts.iter().any(|part| part.is_hidden() || part.is_unknown());
        let exact = self.exact.get(entry).and_then(|resources| resources.first().copied());
        let wider =
            self.of(&entry.who).filter(|(_, other)| other.covers(entry)).map(|(resource, _)| resource);
        wider.chain(exact.filter(|_| is_comparable)).find(|&it| it == own || is_comparable)
    }

    /// Another target of the same route.
    fn has_other_target(&self, route: &Entry) -> bool {
        self.of(&route.who).any(|(_, other)| other.on == route.on && other.can != route.can)
    }
}

pub fn outcomes<'a>(sources: &[Source<'a>]) -> Vec<Outcome<'a>> {
    let sources = sources.iter().filter(|source| source.access.kind != AccessKind::Traffic);
    let (changed, unchanged): (Vec<Source>, Vec<Source>) = sources.partition(|source| source.changes());
    let all: Vec<Sides> = changed.into_iter().map(Sides::of).collect();
    let standing =
        if all.iter().any(|sides| !sides.old.is_empty()) { standing(&unchanged) } else { Vec::new() };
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
    for (position, entries) in &standing {
        after.add_standing(*position, entries);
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
        if sides.source.access.google_iam {
            sides.add_google_losses(&after, &mut outcome);
        } else {
            sides.add_losses(&after, &mut outcome);
        }
        outcomes.push(outcome);
    }
    outcomes
}

/// Google's grants that the apply leaves alone, which may make up for one that goes.
fn standing(unchanged: &[Source]) -> Vec<(usize, Vec<Entry>)> {
    let of_google = unchanged.iter().filter(|source| source.access.google_iam).map(|source| source.change);
    of_google
        .map(|change| (change.index, google_iam::entries(change.resource, &change.resource.before)))
        .collect()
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
        let Entry { who, can, on, limits, denies, .. } = entry.clone();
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

    /// Google keeps one grant however many resources give it, so a twin saves nothing. A wider role or a grant on
    /// the project does.
    fn add_google_losses(&self, after: &Index, outcome: &mut Outcome) {
        let (resource, own) = (self.source.change.resource, self.source.change.index);
        // A replacement that comes second leaves a gap, so it covers nothing.
        let leaves_gap = resource.order == Some(Order::DestroyFirst);
        for entry in &self.old {
            if resource.action == Action::Update && after.has(own, entry) {
                continue;
            }
            let mut row = self.row(entry, false);
            let mut comes_back = false;
            for (giver, other) in after.of(&entry.who) {
                if entry.who.is_blank()
                    || other.can.text().is_empty()
                    || !other.relates_to(entry, Parent::contains)
                {
                    continue;
                }
                let is_same_role = other.can == entry.can;
                if giver == own && leaves_gap {
                    comes_back |= is_same_role && other.limits.is_empty();
                } else if is_same_role
                    && other.limits == entry.limits
                    && other.relates_to(entry, Parent::is_same)
                {
                    outcome.rests_on.extend((!row.has_others).then_some(giver));
                    (row.has_others, row.lasts) = (true, Lasts::IfDeletedLast);
                } else if other.limits.is_empty() {
                    row.kept.push((giver, other.can.clone()));
                }
            }
            if comes_back {
                row.lasts = Lasts::Briefly;
            }
            match row.kept.iter().find(|(_, role)| google_iam::includes(role.text(), entry.can.text())) {
                Some((giver, _)) => outcome.rests_on.push(*giver),
                None => outcome.rows.push(row),
            }
        }
    }
}
