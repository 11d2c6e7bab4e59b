//! Finds the code for a resource's type, and the functions that the catalogue names.

use super::change::FunctionsByName;
use super::{Assessment, Family, Kind, ResourceChange, ordinary};
use crate::groups::Map;
use crate::plan::{Address, Resource};

/// A type's descriptor, and the family that lists it.
type Entry = (&'static Kind, &'static Family);

/// For data sources, and for types that no descriptor names.
static ORDINARY: Entry = (&Kind::ORDINARY, &Family::EMPTY);

pub struct Registry {
    pub families: &'static [&'static Family],
    pub functions: FunctionsByName,
    by_name: Map<&'static str, Entry>,
    by_pattern: Vec<Pattern>,
}

struct Pattern {
    prefix: &'static str,
    suffix: &'static str,
    entry: Entry,
}

impl Registry {
    pub fn new(families: &'static [&'static Family]) -> Self {
        let functions =
            families.iter().flat_map(|family| family.functions).copied().flatten().copied().collect();
        let mut registry = Self { families, functions, by_name: Map::default(), by_pattern: Vec::new() };
        for &family in families {
            for &kind in family.kinds {
                registry.add(kind, family);
            }
        }
        registry
    }

    fn add(&mut self, kind: &'static Kind, family: &'static Family) {
        for &name in kind.types {
            if let Some((prefix, suffix)) = name.split_once('*') {
                self.by_pattern.push(Pattern { prefix, suffix, entry: (kind, family) });
            } else {
                self.by_name.insert(name, (kind, family));
            }
        }
    }

    pub fn kind_of(&self, address: &Address) -> &'static Kind {
        let (kind, _) = self.entry(address);
        kind
    }

    pub fn change<'a>(&'static self, index: usize, resource: &'a Resource) -> ResourceChange<'a> {
        let kind = self.kind_of(&resource.address);
        let mut change = ResourceChange::new(index, resource, kind, &self.functions);
        if change.name.is_none() {
            change.name = ordinary::name(&change);
        }
        change
    }

    pub fn assess(&self, change: &ResourceChange) -> Assessment {
        let (_, family) = self.entry(&change.resource.address);
        (family.assess)(change)
    }

    /// An exact name wins over a pattern.
    fn entry(&self, address: &Address) -> Entry {
        if address.is_data() {
            return ORDINARY;
        }
        let name = address.kind();
        if let Some(&entry) = self.by_name.get(name) {
            return entry;
        }
        let matches = |pattern: &&Pattern| name.starts_with(pattern.prefix) && name.ends_with(pattern.suffix);
        self.by_pattern.iter().find(matches).map_or(ORDINARY, |pattern| pattern.entry)
    }
}
