//! What blocks and what is let through, for each pattern of plan names.

use serde::{Deserialize, Serialize};

use super::pattern;
use super::selectors::Selectors;
use crate::fields::keyed;

/// The first section with a pattern that matches a plan's name decides for that plan.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Policy(pub(super) Vec<Section>);

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Section {
    pub patterns: Vec<String>,
    pub block: Selectors,
    pub allow: Selectors,
}

keyed!(Section, Ignored, patterns, block, allow);

/// A policy's patterns in order, ready to be matched.
pub struct Patterns<'a>(Vec<Pattern<'a>>);

pub struct Pattern<'a> {
    pub written: &'a str,
    pub section: &'a Section,
    meanings: Vec<String>,
}

/// Where a plan's file is, as the command line found it.
pub struct Whereabouts {
    /// From the working folder.
    pub relative: String,
    pub absolute: String,
    /// What it would be called from a folder further up, or without a symbolic link.
    pub others: Vec<String>,
}

impl Policy {
    pub fn patterns(&self) -> Patterns<'_> {
        let mut patterns = Vec::new();
        for section in &self.0 {
            for written in &section.patterns {
                patterns.push(Pattern { written, section, meanings: pattern::meanings(written) });
            }
        }
        Patterns(patterns)
    }
}

impl<'a> Patterns<'a> {
    pub fn first_match(&self, plan_name: &str) -> Option<&Pattern<'a>> {
        Some(&self.0[self.position(plan_name)?])
    }

    fn position(&self, plan_name: &str) -> Option<usize> {
        let name = pattern::tidy(plan_name);
        self.0.iter().position(|it| it.meanings.iter().any(|plain| pattern::matches(plain, &name)))
    }

    /// The names whose sections hold for a plan. Another name can only add a section, because a folder
    /// further up may be called `dev` by chance.
    pub fn names_that_count(&self, place: Whereabouts) -> Vec<String> {
        let mut own = self.position(&place.relative).unwrap_or(usize::MAX);
        let mut names = vec![place.relative];
        if let Some(position) = self.position(&place.absolute)
            && position < own
            && std::path::Path::new(self.0[position].written).is_absolute()
        {
            own = position;
            names = vec![place.absolute];
        }
        names.extend(place.others.into_iter().filter(|name| self.position(name).is_some_and(|it| it < own)));
        names
    }
}
