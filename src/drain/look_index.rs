//! Finds the few looks that a pod tied to a node, a pool or a zone can be on, without asking all the others.

use super::look::Look;
use crate::groups::{Distinct, Map};
use crate::snapshot::{Operator, Requirement, Template};

pub struct LookIndex<'a> {
    /// By a label's key and value. The value is `None` where it is not known.
    by_label: Map<(&'a str, Option<&'a str>), Vec<usize>>,
    /// The looks that may have labels which they do not list.
    open: Vec<usize>,
    total: usize,
}

impl<'a> LookIndex<'a> {
    pub fn new(looks: &'a Distinct<Look>) -> Self {
        let mut index = Self { by_label: Map::default(), open: Vec::new(), total: looks.len() };
        for (position, look) in looks.iter().enumerate() {
            for (key, value) in &look.labels {
                index.by_label.get_or_default((key, value.as_deref())).push(position);
            }
            if !look.open_prefixes.is_empty() {
                index.open.push(position);
            }
        }
        index
    }

    /// In order. Every look that may admit the template is among them.
    pub fn candidates(&self, template: &Template) -> Vec<usize> {
        let choices = template.node_affinity.iter().chain(&template.volumes);
        let narrowed =
            choices.filter_map(|terms| self.for_any(terms)).chain(self.for_all(&template.node_selector));
        let Some(mut looks) = narrowed.min_by_key(Vec::len) else { return (0..self.total).collect() };
        looks.extend(&self.open);
        looks.sort_unstable();
        looks.dedup();
        looks
    }

    /// `None` if the requirements name no values.
    fn for_all(&self, requirements: &[Requirement]) -> Option<Vec<usize>> {
        let with_values = requirements.iter().filter(|requirement| requirement.operator == Operator::In);
        with_values.map(|requirement| self.with_a_value_of(requirement)).min_by_key(Vec::len)
    }

    fn for_any(&self, terms: &[Vec<Requirement>]) -> Option<Vec<usize>> {
        let mut looks = Vec::new();
        for term in terms {
            looks.extend(self.for_all(term)?);
        }
        Some(looks)
    }

    fn with_a_value_of(&self, requirement: &Requirement) -> Vec<usize> {
        let mut looks = Vec::new();
        for value in requirement.values.iter().map(|value| Some(value.as_str())).chain([None]) {
            looks.extend(self.by_label.get(&(requirement.key.as_str(), value)).into_iter().flatten());
        }
        looks
    }
}
