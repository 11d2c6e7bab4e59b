//! One entry of a plan, as the rules see it. A change carries the named functions, and those look at it through
//! a scope.

mod functions;
mod scope;

pub(crate) use functions::functions;
pub use functions::{Function, Functions, FunctionsByName};
pub use scope::{BLOCK_STEPS, Part, Scope};

use super::{Kind, Place};
use crate::catalog::{self, TypeRules};
use crate::diff::{self, Leaf};
use crate::groups::Distinct;
use crate::plan::{Path, Resource};
use crate::prose::code;

pub struct ResourceChange<'a> {
    /// Its position in the plan.
    pub index: usize,
    pub resource: &'a Resource,
    pub kind: &'static Kind,
    /// What the catalogue knows of its type.
    pub rules: &'static TypeRules,
    functions: &'static FunctionsByName,
    /// Its name in the cloud.
    pub name: Option<&'a str>,
    /// The changed lines.
    pub leaves: Vec<Leaf<'a>>,
    /// The paths of those that take back what something other than Terraform did.
    pub undone: Distinct<Path>,
    /// The index of the resource whose change brings this one about.
    pub cause: Option<usize>,
}

impl<'a> ResourceChange<'a> {
    pub(super) fn new(
        index: usize,
        resource: &'a Resource,
        kind: &'static Kind,
        functions: &'static FunctionsByName,
    ) -> Self {
        let type_name = resource.address.kind();
        let rules = match (kind.variant)(resource) {
            _ if resource.address.is_data() => catalog::NO_RULES,
            Some(variant) => catalog::of_type(&format!("{type_name}/{variant}")),
            None => catalog::of_type(type_name),
        };
        let mut leaves = diff::leaves(resource, kind.sets);
        (kind.correct_forcing)(resource, &mut leaves);
        let name = (kind.name)(resource);
        Self {
            index,
            resource,
            kind,
            rules,
            functions,
            name,
            leaves,
            undone: Distinct::default(),
            cause: None,
        }
    }

    pub fn is_any(&self, types: &[&str]) -> bool {
        types.iter().any(|name| self.resource.is(name))
    }

    /// The indexes of the leaves that `keep` accepts.
    pub fn select(&self, keep: impl Fn(&Leaf) -> bool) -> Vec<usize> {
        self.positions(&keep)
    }

    pub fn all_lines(&self) -> Vec<usize> {
        (0..self.leaves.len()).collect()
    }

    pub fn lines_under(&self, attributes: &[&str]) -> Vec<usize> {
        self.select(|leaf| leaf.is_under_any(attributes))
    }

    /// The lines that force a replacement.
    pub fn forcing_lines(&self) -> Vec<usize> {
        self.select(|leaf| leaf.forces)
    }

    /// Whether some line lies under one of the attributes.
    pub fn edits(&self, attributes: &[&str]) -> bool {
        self.leaves.iter().any(|leaf| leaf.is_under_any(attributes))
    }

    /// Whether some line under the attribute forces a replacement.
    pub fn is_forced_by(&self, attribute: &str) -> bool {
        self.leaves.iter().any(|leaf| leaf.forces && leaf.path.is_under(attribute))
    }

    /// The loop is compiled once for all callers, which keeps the page small.
    #[inline(never)]
    fn positions(&self, keep: &dyn Fn(&Leaf) -> bool) -> Vec<usize> {
        (0..self.leaves.len()).filter(|&index| keep(&self.leaves[index])).collect()
    }

    pub fn function(&self, name: &str) -> Option<Function> {
        self.functions.get(name).copied()
    }

    pub fn pick(&self, indexes: &[usize]) -> Vec<&Leaf<'a>> {
        indexes.iter().map(|&index| &self.leaves[index]).collect()
    }

    pub fn paths(&self, lines: &[usize]) -> Vec<Path> {
        lines.iter().map(|&line| self.leaves[line].path.clone()).collect()
    }

    /// Its name in the cloud, or else its address inside its module.
    pub fn short_name(&self) -> &'a str {
        self.name.unwrap_or(self.resource.address.local())
    }

    /// The same, ready for a sentence.
    pub fn display_name(&self) -> String {
        code(self.short_name())
    }

    /// Its cluster today, or the one in which it is created.
    pub fn place(&self) -> Option<Place> {
        (self.kind.place)(self.resource.first_side())
    }
}
