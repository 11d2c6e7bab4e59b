//! The types that hold data, and what guards or keeps it. `data_holders.tsv` explains its columns.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::service::shown;
use crate::plan::Resource;

#[derive(Clone, Copy, Default)]
pub struct Holder {
    pub is_serving: bool,
    pub refused_if: Tests,
    pub refused_unless_empty_if: Tests,
    pub no_data_lost_if: Tests,
    pub copy_kept_if: Tests,
    pub note: &'static str,
}

/// Tests of today's values, written `attribute=value` with spaces between. Any one suffices.
#[derive(Clone, Copy, Default)]
pub struct Tests(pub &'static str);

static HOLDERS: LazyLock<HashMap<&str, Holder>> = LazyLock::new(|| {
    let mut holders = HashMap::new();
    for line in include_str!("data_holders.tsv").lines().filter(|line| !line.starts_with('#')) {
        let mut cells = line.split('\t');
        let mut next = || cells.next().unwrap_or_default();
        let kind = next();
        let holder = Holder {
            is_serving: !next().is_empty(),
            refused_if: Tests(next()),
            refused_unless_empty_if: Tests(next()),
            no_data_lost_if: Tests(next()),
            copy_kept_if: Tests(next()),
            note: next(),
        };
        holders.insert(kind, holder);
    }
    holders
});

pub fn of(resource: &Resource) -> Option<Holder> {
    let kind = resource.address.kind();
    HOLDERS.get(kind.strip_suffix("_v1").unwrap_or(kind)).copied()
}

impl Holder {
    pub fn attributes(self) -> impl Iterator<Item = &'static str> {
        let tests = [self.refused_if, self.refused_unless_empty_if, self.no_data_lost_if, self.copy_kept_if];
        tests.into_iter().flat_map(Tests::attributes)
    }
}

impl Tests {
    fn each(self) -> impl Iterator<Item = (&'static str, &'static str)> {
        self.0.split(' ').filter_map(|test| test.split_once('='))
    }

    pub fn attributes(self) -> impl Iterator<Item = &'static str> {
        self.each().map(|(attribute, _)| attribute)
    }

    /// The attribute of the first test that holds.
    pub fn met(self, resource: &Resource) -> Option<&'static str> {
        for (attribute, expected) in self.each() {
            let Some(value) = shown(resource, &resource.before, attribute) else { continue };
            // An attribute of a block that is not there has no value, not even `false`.
            let is_absent = value.is_empty() && attribute.contains('.');
            let holds = if expected == "*" { !value.is_empty() } else { value.reads(expected) };
            if holds && !is_absent {
                return Some(attribute);
            }
        }
        None
    }

    /// The first attribute that the plan does not show.
    pub fn hidden(self, resource: &Resource) -> Option<&'static str> {
        self.attributes().find(|attribute| shown(resource, &resource.before, attribute).is_none())
    }
}
