//! Arranges a report as a tree: workspaces, then modules or identical changes, then resources.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::fleet::{self, PlanClass};
use super::subject::{Entry, Section, Subject};
use crate::analysis::SameChange;
use crate::groups::{Map, groups};
use crate::prose::{count, shorten};
use crate::report::Impact;
use crate::results::{ResourceResult, Results, Standing};
use crate::sort;
use crate::words;
use crate::words::labels;

pub const ROOT: usize = 0;
/// A longer setting would push the count out of a group's row.
const LONGEST_SETTING: usize = 80;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Grouping {
    #[default]
    Module,
    Change,
}

pub struct Node {
    pub subject: Subject,
    /// Empty where the report holds the name.
    pub label: String,
    pub parent: usize,
    pub children: Vec<usize>,
}

/// Every node comes after its parent.
pub struct Outline {
    pub nodes: Vec<Node>,
    /// The node of each section, by its parent and its title.
    sections: Map<(usize, &'static str), usize>,
}

impl Outline {
    pub fn new(results: &Results, grouping: Grouping) -> Self {
        let root =
            Node { subject: Subject::Module, label: String::new(), parent: ROOT, children: Vec::new() };
        let mut outline = Self { nodes: vec![root], sections: Map::default() };
        match grouping {
            Grouping::Module if results.is_fleet() => outline.add_fleet(results),
            Grouping::Module if results.plans.len() == 1 => outline.add_by_module(results, 0, ROOT),
            _ => outline.add_by_change(results),
        }
        outline.sort(results);
        outline
    }

    pub fn label<'a>(&'a self, results: &'a Results, node: usize) -> &'a str {
        let Node { label, subject, .. } = &self.nodes[node];
        if label.is_empty() { subject.address(results).unwrap_or_default() } else { label }
    }

    /// Nearest first, without the root.
    pub fn ancestors(&self, node: usize) -> Vec<usize> {
        let mut ancestors = Vec::new();
        let mut parent = self.nodes[node].parent;
        while parent != ROOT {
            ancestors.push(parent);
            parent = self.nodes[parent].parent;
        }
        ancestors
    }

    fn add(&mut self, parent: usize, subject: Subject, label: &str) -> usize {
        let index = self.nodes.len();
        self.nodes[parent].children.push(index);
        self.nodes.push(Node { subject, label: label.into(), parent, children: Vec::new() });
        index
    }

    fn add_fleet(&mut self, results: &Results) {
        let classes: Vec<PlanClass> = results.plans.iter().map(PlanClass::of).collect();
        let rolling = self.add_heading(&classes, PlanClass::Rolls, Subject::RollingPlans);
        let calm = self.add_heading(&classes, PlanClass::Calm, Subject::CalmPlans);
        let names = words::workspace_names(&results.plans);
        for (plan, class) in classes.iter().enumerate() {
            let parent = match class {
                PlanClass::Rolls => rolling,
                PlanClass::Calm => calm,
                _ => ROOT,
            };
            let node = self.add(parent, Subject::Plan(plan), &names[plan]);
            self.add_by_module(results, plan, node);
        }
    }

    /// Returns the parent of the workspaces of a class. A single workspace needs no heading.
    fn add_heading(&mut self, classes: &[PlanClass], class: PlanClass, subject: Subject) -> usize {
        let members = classes.iter().filter(|&&other| other == class).count();
        if members < 2 {
            return ROOT;
        }
        let effect = if class == PlanClass::Rolls { Impact::NodesRecreated } else { Impact::None };
        self.add(ROOT, subject, &format!("{} in {members} workspaces", labels::impact(effect)))
    }

    fn add_by_module(&mut self, results: &Results, plan: usize, top: usize) {
        let mut modules: Map<(usize, &str), usize> = Map::default();
        for (index, resource) in results.plans[plan].resources.iter().enumerate() {
            let subject = Subject::Resource(Entry { plan, index });
            if is_permanent_diff(resource) {
                self.add_to_section(top, Section::PermanentDiffs, subject);
                continue;
            }
            let mut parent = top;
            for module in &resource.modules {
                parent = *modules
                    .get_or_insert_with((parent, module), |_| self.add(parent, Subject::Module, module));
            }
            self.add(parent, subject, &resource.local_address);
        }
        self.add_other_lists(results, plan, top);
    }

    fn add_by_change(&mut self, results: &Results) {
        let mut resources = Vec::new();
        for (plan, lists) in results.plans.iter().enumerate() {
            for (index, resource) in lists.resources.iter().enumerate() {
                let subject = Subject::Resource(Entry { plan, index });
                if is_permanent_diff(resource) {
                    self.add_to_section(ROOT, Section::PermanentDiffs, subject);
                } else {
                    resources.push((subject, resource));
                }
            }
            self.add_other_lists(results, plan, ROOT);
        }
        for members in groups(&resources, |(_, it)| (SameChange::of_resource(it), it.impact)) {
            let mut parent = ROOT;
            if let [(_, first), _, ..] = members[..] {
                parent = self.add(ROOT, Subject::SameChange, &describe_group(first, members.len()));
            }
            for (subject, _) in members {
                self.add(parent, subject, "");
            }
        }
    }

    fn add_other_lists(&mut self, results: &Results, plan: usize, top: usize) {
        let lists = &results.plans[plan];
        for index in 0..lists.failed_checks.len() {
            self.add_to_section(top, Section::Checks, Subject::Check(Entry { plan, index }));
        }
        for index in 0..lists.drift.len() {
            self.add_to_section(top, Section::Drift, Subject::Drift(Entry { plan, index }));
        }
        for index in 0..lists.outputs.len() {
            self.add_to_section(top, Section::Outputs, Subject::Output(Entry { plan, index }));
        }
    }

    fn add_to_section(&mut self, top: usize, section: Section, subject: Subject) {
        let parent = match self.sections.get(&(top, section.title())) {
            Some(&node) => node,
            None => self.add(top, Subject::Section(section), section.title()),
        };
        self.sections.insert((top, section.title()), parent);
        self.add(parent, subject, "");
    }

    /// Worst first, then the largest, and sections last. Equals keep the order in which they were added.
    fn sort(&mut self, results: &Results) {
        let mut standings = vec![Standing::CALM; self.nodes.len()];
        let mut sections = vec![None; self.nodes.len()];
        let mut sizes = vec![0; self.nodes.len()];
        for (index, node) in self.nodes.iter().enumerate().rev() {
            match node.subject {
                Subject::Plan(plan) => standings[index].include_plan(&results.plans[plan]),
                Subject::Section(section) => sections[index] = Some(section),
                _ => {}
            }
            if let Some(resource) = node.subject.resource(results) {
                standings[index] = Standing::of_resource(resource);
                sizes[index] = fleet::nodes_at_stake(resource);
            }
            let own = standings[index].clone();
            standings[node.parent].include(&own);
            sizes[node.parent] += sizes[index];
        }
        for node in &mut self.nodes {
            sort::by_key(&mut node.children, |&child| {
                (sections[child], Reverse((standings[child].rank(), sizes[child])))
            });
        }
    }
}

fn is_permanent_diff(resource: &ResourceResult) -> bool {
    resource.perpetual && resource.impact == Impact::None && !resource.apply_fails
}

/// "labels.team on 40 × google_storage_bucket".
fn describe_group(resource: &ResourceResult, members: usize) -> String {
    let changes: Vec<_> = resource.telling_changes().collect();
    let what = match changes.as_slice() {
        [] => labels::action(resource.action).into(),
        [change] => shorten(&resource.changes.setting(change), LONGEST_SETTING).into_owned(),
        _ => format!("the same {}", count(changes.len(), "change")),
    };
    format!("{what} on {members} × {}", resource.resource_type)
}
