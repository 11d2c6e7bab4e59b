//! Attribute tables: rows that say "changing this attribute has this effect", and how a line finds its row.

use std::cmp::Reverse;

use indexmap::IndexMap;

use super::Rule;
use crate::diff::Leaf;
use crate::plan::{Path, Step, Version, VersionRange};
use crate::report::facts::Mention;
use crate::report::{Evidence, Finding, Harm, Impact};

/// The effects that the rows of a table can have. Each family of tables has its own.
pub trait Effect: Copy + Sync + 'static {
    /// What a row's conditions and refinements may look at.
    type Scope<'a>;

    fn impact(self) -> Impact;

    /// The effect in the words of the rule reference.
    fn describe(self, evidence: Evidence) -> String;
}

type Condition<E> = for<'a> fn(&<E as Effect>::Scope<'a>, &Leaf) -> bool;
type Title<E> = for<'a> fn(&<E as Effect>::Scope<'a>, &[&Leaf]) -> Option<String>;
type Refinement<E> = for<'a> fn(&<E as Effect>::Scope<'a>, &[&Leaf], &mut Finding);

pub struct Row<E: Effect> {
    pub rule: Rule,
    /// Each covers everything beneath it.
    pub paths: &'static [&'static str],
    pub effect: E,
    pub harms: &'static [Harm],
    pub in_place_from: Option<InPlaceFrom>,
    /// Provider versions that plan an update and send nothing.
    pub unsent_in: &'static [VersionRange],
    /// The diff comes back after the apply.
    pub perpetual: bool,
    /// The platform sets the value by itself, which is why the diff comes back.
    pub is_set_by_platform: bool,
    pub apply_fails: bool,
    /// No later apply can take the change back.
    pub is_irreversible: bool,
    pub mention: Option<Mention>,
    pub only_if: Option<Condition<E>>,
    /// A title that says more than the usual one, where the plan shows enough.
    pub title: Option<Title<E>>,
    /// Adds sentences and remedies that are particular to the resource.
    pub refine: Option<Refinement<E>>,
}

/// The first provider version that updates an attribute in place instead of replacing the resource.
#[derive(Clone, Copy)]
pub struct InPlaceFrom {
    pub version: Version,
    /// The one path of the row for which that is true, if it is not true of all.
    pub only_path: Option<&'static str>,
}

impl<E: Effect> Row<E> {
    pub const fn new(effect: E, paths: &'static [&'static str], rule: Rule) -> Self {
        Self {
            rule,
            paths,
            effect,
            harms: &[],
            in_place_from: None,
            unsent_in: &[],
            perpetual: false,
            is_set_by_platform: false,
            apply_fails: false,
            is_irreversible: false,
            mention: None,
            only_if: None,
            title: None,
            refine: None,
        }
    }

    pub const fn harms(self, harms: &'static [Harm]) -> Self {
        Self { harms, ..self }
    }

    pub const fn in_place_from(self, major: u16, minor: u16) -> Self {
        let version = Version::minor(major, minor);
        Self { in_place_from: Some(InPlaceFrom { version, only_path: None }), ..self }
    }

    pub const fn in_place_for(self, path: &'static str, major: u16, minor: u16) -> Self {
        let version = Version::minor(major, minor);
        Self { in_place_from: Some(InPlaceFrom { version, only_path: Some(path) }), ..self }
    }

    pub const fn unsent_in(self, unsent_in: &'static [VersionRange]) -> Self {
        Self { unsent_in, ..self }
    }

    pub const fn perpetual(self) -> Self {
        Self { perpetual: true, ..self }
    }

    pub const fn set_by_platform(self) -> Self {
        Self { perpetual: true, is_set_by_platform: true, ..self }
    }

    pub const fn fails(self) -> Self {
        Self { apply_fails: true, ..self }
    }

    /// Has the headline repeat the finding.
    pub const fn surprising(self) -> Self {
        Self { mention: Some(Mention::Surprise), ..self }
    }

    pub const fn irreversible(self) -> Self {
        Self { is_irreversible: true, ..self.surprising() }
    }

    pub const fn only_if(self, condition: Condition<E>) -> Self {
        Self { only_if: Some(condition), ..self }
    }

    pub const fn titled(self, title: Title<E>) -> Self {
        Self { title: Some(title), ..self }
    }

    pub const fn refine(self, refine: Refinement<E>) -> Self {
        Self { refine: Some(refine), ..self }
    }

    /// The row's finding about some leaves, under the rule's summary as its title.
    pub fn finding(&self, impact: Impact, scope: &E::Scope<'_>, leaves: &[&Leaf]) -> Finding {
        let mut finding = self.rule.finding(impact, self.rule.summary.into());
        finding.harm(self.harms);
        finding.perpetual = self.perpetual;
        finding.apply_fails = self.apply_fails;
        finding.facts.mention = self.mention;
        if let Some(refine) = self.refine {
            refine(scope, leaves, &mut finding);
        }
        finding
    }

    pub fn own_title(&self, scope: &E::Scope<'_>, leaves: &[&Leaf]) -> Option<String> {
        self.title?(scope, leaves)
    }
}

pub struct Table<E: Effect> {
    /// What its paths are attributes of, such as "Node pool attributes".
    pub title: &'static str,
    /// The rows, in as many lists as is convenient.
    pub rows: &'static [&'static [Row<E>]],
}

/// The changed lines that one row covers.
pub struct Match<E: Effect> {
    /// `None` for the lines that no row covers.
    pub row: Option<&'static Row<E>>,
    /// The attributes, each as deep as the row names it.
    pub attributes: Vec<Path>,
    pub leaves: Vec<usize>,
}

impl<E: Effect> Table<E> {
    fn rows(&self) -> impl Iterator<Item = &'static Row<E>> {
        self.rows.iter().copied().flatten()
    }

    /// The row for a path among those that `accepts` allows, and how many keys of the path it names.
    /// A row with a condition wins over one without, then the longer path, then the earlier row.
    pub fn find(&self, path: &Path, accepts: impl Fn(&Row<E>) -> bool) -> Option<(&'static Row<E>, usize)> {
        let first_key = path.keys().next()?;
        let mut candidates = Vec::new();
        for row in self.rows() {
            for entry in row.paths {
                if entry.starts_with(first_key) && path.is_under(entry) && accepts(row) {
                    candidates.push((row, entry.split('.').count()));
                }
            }
        }
        candidates.into_iter().min_by_key(|(row, keys)| (row.only_if.is_none(), Reverse(*keys)))
    }

    /// Sorts the chosen leaves by row, in the order in which the rows are first met. The table's paths
    /// start `skipped_steps` into each leaf's path.
    pub fn classify(
        &self,
        scope: &E::Scope<'_>,
        leaves: &[Leaf],
        chosen: &[usize],
        skipped_steps: usize,
    ) -> Vec<Match<E>> {
        let mut by_rule: IndexMap<Option<&str>, Match<E>> = IndexMap::new();
        for &index in chosen {
            let leaf = &leaves[index];
            let holds = |row: &Row<E>| row.only_if.is_none_or(|condition| condition(scope, leaf));
            let found = self.find(&leaf.path.tail(skipped_steps), holds);
            let row = found.map(|(row, _)| row);
            let keys = found.map_or(leaf.path.0.len(), |(_, keys)| keys);
            let attribute = up_to_key(&leaf.path, skipped_steps, keys);
            let matched = by_rule.entry(row.map(|row| row.rule.id)).or_insert_with(|| Match {
                row,
                attributes: Vec::new(),
                leaves: Vec::new(),
            });
            if matched.attributes.last() != Some(&attribute) {
                matched.attributes.push(attribute);
            }
            matched.leaves.push(index);
        }
        by_rule.into_values().collect()
    }
}

/// The path up to and including its nth key after the skipped steps.
fn up_to_key(path: &Path, skipped_steps: usize, keys: usize) -> Path {
    let mut keys_left = keys;
    let mut end = 0;
    for (position, step) in path.0.iter().enumerate().skip(skipped_steps) {
        if keys_left > 0 && matches!(step, Step::Key(_)) {
            keys_left -= 1;
            end = position + 1;
        }
    }
    Path(path.0[..end].to_vec())
}

/// A rule as the reference describes it.
pub struct Listing {
    pub rule: &'static Rule,
    /// The title of the table that it is a row of.
    pub table: Option<&'static str>,
    pub facts: Vec<ListedFact>,
}

pub struct ListedFact {
    pub name: &'static str,
    pub text: String,
}

/// A table, whatever its effects are, for the reference to read.
pub trait Documented: Sync {
    fn listings(&self) -> Vec<Listing>;
}

impl<E: Effect> Documented for Table<E> {
    fn listings(&self) -> Vec<Listing> {
        let listing = |row: &'static Row<E>| Listing {
            rule: &row.rule,
            table: Some(self.title),
            facts: listed_facts(self.title, row),
        };
        self.rows().map(listing).collect()
    }
}

fn listed_facts<E: Effect>(table: &'static str, row: &Row<E>) -> Vec<ListedFact> {
    let paths: Vec<String> = row.paths.iter().map(|path| format!("`{path}`")).collect();
    let mut effect = row.effect.describe(row.rule.evidence);
    for harm in row.harms {
        effect += &format!("; `{harm}`");
    }
    if row.apply_fails {
        effect += "; the apply fails";
    }
    if row.is_irreversible {
        effect += "; cannot be undone";
    }
    if row.perpetual {
        effect += "; a permanent diff";
    }
    let mut facts =
        vec![ListedFact { name: table, text: paths.join(", ") }, ListedFact { name: "Effect", text: effect }];

    let mut versions = Vec::new();
    if let Some(InPlaceFrom { version, only_path }) = row.in_place_from {
        let subject = only_path.map_or(String::new(), |path| format!("`{path}` is "));
        versions.push(format!("{subject}updated in place, not replaced, from {version}"));
    }
    for range in row.unsent_in {
        versions.push(format!("never sent by {range}"));
    }
    if !versions.is_empty() {
        facts.push(ListedFact { name: "Provider versions", text: versions.join("; ") });
    }
    facts
}
