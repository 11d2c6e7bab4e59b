//! The remedies of a finding that several resources have. Each resource may need its own names and figures,
//! so no one resource's remedy can stand for the others.

use indexmap::IndexMap;

use super::Located;
use crate::report::prose::{code, list};
use crate::report::{Finding, Remedy};

pub struct Fix<'a> {
    pub remedy: &'a Remedy,
    /// The resources that it is for. Empty if it is for all of them.
    pub only_for: Vec<Located<'a>>,
}

/// Every distinct remedy once, with the variants of one remedy next to each other.
pub fn fixes<'a>(findings: impl IntoIterator<Item = (Located<'a>, &'a Finding)>) -> Vec<Fix<'a>> {
    let mut by_title: IndexMap<&str, IndexMap<&Remedy, Vec<Located>>> = IndexMap::new();
    let mut resources = 0;
    for (located, finding) in findings {
        resources += 1;
        for remedy in &finding.remedies {
            by_title.entry(&remedy.title).or_default().entry(remedy).or_default().push(located);
        }
    }
    let mut fixes = Vec::new();
    for (remedy, members) in by_title.into_values().flatten() {
        fixes.push(Fix { remedy, only_for: if members.len() == resources { Vec::new() } else { members } });
    }
    fixes
}

impl Fix<'_> {
    /// The remedy's title as a sentence: "For `web`: Raise the timeout."
    pub fn title(&self, names_plans: bool) -> String {
        let name = |Located { plan, resource }: &Located| {
            let name = code(resource.name.as_ref().unwrap_or(&resource.address));
            if names_plans { format!("{name} in {}", code(&plan.name)) } else { name }
        };
        if self.only_for.is_empty() {
            format!("{}.", self.remedy.title)
        } else {
            format!("For {}: {}.", list(self.only_for.iter().map(name)), self.remedy.title)
        }
    }
}
