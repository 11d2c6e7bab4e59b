//! The files in `rules`. `build.rs` indexes them, and each document is parsed when it is first needed.

use std::ops::Deref;
use std::sync::{LazyLock, Mutex, OnceLock};

use super::format::{Document, Rule};
use super::{TypeRules, load, pattern};
use crate::groups::Map;

/// A plan can invent any number of types, so only this many are remembered.
const MOST_REMEMBERED_TYPES: usize = 4096;

pub struct Entry {
    /// Below the folder `rules`.
    pub file: &'static str,
    types: &'static [&'static str],
    /// With spaces between them, which take less room than a table of slices.
    ids: &'static str,
    json: &'static str,
}

impl Entry {
    fn has_rule(&self, id: &str) -> bool {
        self.ids.split_terminator(' ').any(|own| own == id)
    }
}

include!(concat!(env!("OUT_DIR"), "/catalog.rs"));

static PARSED: [OnceLock<Document>; COUNT] = [const { OnceLock::new() }; COUNT];

fn document(position: usize) -> &'static Document {
    PARSED[position]
        .get_or_init(|| load::parse(ENTRIES[position].json).expect("the tests load every built-in file"))
}

/// Every document, with the file that holds it.
pub fn documents() -> impl Iterator<Item = (&'static str, &'static Document)> {
    (0..COUNT).map(|position| (ENTRIES[position].file, document(position)))
}

pub fn all() -> impl Iterator<Item = &'static Rule> {
    documents().flat_map(|(_, document)| &document.rules)
}

/// The rules of the files whose paths start so, in order.
pub fn rules_in(folder: &str) -> Vec<&'static Rule> {
    let positions = (0..COUNT).filter(|&position| ENTRIES[position].file.starts_with(folder));
    positions.flat_map(|position| &document(position).rules).collect()
}

pub fn has_rule(id: &str) -> bool {
    ENTRIES.iter().any(|entry| entry.has_rule(id))
}

/// A rule of the catalogue that code raises.
pub struct Named {
    id: &'static str,
    found: OnceLock<&'static Rule>,
}

impl Named {
    pub const fn new(id: &'static str) -> Self {
        Self { id, found: OnceLock::new() }
    }
}

impl Deref for Named {
    type Target = Rule;

    fn deref(&self) -> &Rule {
        self.found.get_or_init(|| {
            let position = ENTRIES.iter().position(|entry| entry.has_rule(self.id));
            let rule = position.and_then(|at| document(at).rules.iter().find(|rule| rule.id == self.id));
            rule.expect("the tests look up every id that the code names")
        })
    }
}

#[derive(Default)]
struct Found {
    by_type: Map<String, &'static TypeRules>,
    /// There are only so many sets of documents, so each is kept for good.
    by_documents: Map<Vec<usize>, &'static TypeRules>,
}

static FOUND: LazyLock<Mutex<Found>> = LazyLock::new(Mutex::default);

/// What the catalogue knows of a resource type.
pub fn of_type(name: &str) -> &'static TypeRules {
    let mut found = FOUND.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
    if let Some(rules) = found.by_type.get(name) {
        return rules;
    }
    let rules = *found.by_documents.get_or_insert_with(positions(name), |positions| {
        let documents = positions.iter().map(|&position| document(position)).collect();
        Box::leak(Box::new(TypeRules::new(documents)))
    });
    if found.by_type.len() < MOST_REMEMBERED_TYPES {
        found.by_type.insert(name.into(), rules);
    }
    rules
}

/// The documents that hold for a type. Those that name it come before those that match it by a pattern.
fn positions(name: &str) -> Vec<usize> {
    let (mut named, mut matched) = (Vec::new(), Vec::new());
    for (position, entry) in ENTRIES.iter().enumerate() {
        if entry.types.contains(&name) {
            named.push(position);
        } else if entry.types.iter().any(|it| pattern::matches(it, name))
            && !document(position).except.matches(name)
        {
            matched.push(position);
        }
    }
    if !named.iter().any(|&position| document(position).standalone) {
        named.extend(matched);
    }
    named
}
