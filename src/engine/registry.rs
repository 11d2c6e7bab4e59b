//! Finds the descriptor of a resource's type.

use foldhash::HashMap;
use itertools::Itertools;

use super::table::Listing;
use super::{Family, Kind};
use crate::plan::Address;

pub struct Registry {
    pub families: &'static [&'static Family],
    /// For data sources, and for types that no descriptor names.
    fallback: &'static Kind,
    by_name: HashMap<&'static str, &'static Kind>,
    by_pattern: Vec<Pattern>,
}

struct Pattern {
    prefix: &'static str,
    suffix: &'static str,
    kind: &'static Kind,
}

impl Registry {
    pub fn new(families: &'static [&'static Family], fallback: &'static Kind) -> Self {
        let mut registry = Self { families, fallback, by_name: HashMap::default(), by_pattern: Vec::new() };
        for &kind in families.iter().flat_map(|family| family.kinds) {
            for &name in kind.types {
                if let Some((prefix, suffix)) = name.split_once('*') {
                    registry.by_pattern.push(Pattern { prefix, suffix, kind });
                } else {
                    registry.by_name.insert(name, kind);
                }
            }
        }
        registry
    }

    /// An exact name wins over a pattern.
    pub fn kind_of(&self, address: &Address) -> &'static Kind {
        if address.is_data() {
            return self.fallback;
        }
        let name = address.kind();
        if let Some(kind) = self.by_name.get(name) {
            return kind;
        }
        let matches = |pattern: &&Pattern| name.starts_with(pattern.prefix) && name.ends_with(pattern.suffix);
        self.by_pattern.iter().find(matches).map_or(self.fallback, |pattern| pattern.kind)
    }
}

impl Family {
    /// Each of the family's rules once, as the reference describes it.
    pub fn listings(&self) -> Vec<Listing> {
        let mut listings = Vec::new();
        for table in self.kinds.iter().flat_map(|kind| kind.tables) {
            listings.extend(table.listings());
        }
        let in_code = self.kinds.iter().flat_map(|kind| kind.rules).chain(self.rules).copied().flatten();
        let on_moves = self.kinds.iter().filter_map(|kind| kind.address_changed);
        for rule in in_code.copied().chain(on_moves) {
            listings.push(Listing { rule, table: None, facts: Vec::new() });
        }
        listings.into_iter().unique_by(|listing| std::ptr::from_ref(listing.rule)).collect()
    }
}
