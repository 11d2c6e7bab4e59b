//! Arranges a report as a tree: workspaces, then modules or identical changes, then resources.

use std::cmp::Reverse;
use std::collections::HashMap;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::analysis::SameChange;
use crate::report::prose::{count, shorten};
use crate::report::standing::Standing;
use crate::report::{Change, Impact, Report, ResourceReport, labels};

pub const ROOT: usize = 0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Grouping {
    #[default]
    Module,
    Change,
}

/// In the order in which they follow the resources.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Section {
    Checks,
    PermanentDiffs,
    Drift,
    Outputs,
}

impl Section {
    pub fn title(self) -> &'static str {
        match self {
            Self::Checks => "Failed checks",
            Self::PermanentDiffs => "Permanent diffs",
            Self::Drift => "Changed outside Terraform",
            Self::Outputs => "Outputs",
        }
    }

    pub fn meaning(self) -> &'static str {
        match self {
            Self::Checks => "Conditions that did not hold when the plan was made.",
            Self::PermanentDiffs => "These diffs touch nothing that runs, and come back after every apply.",
            Self::Drift => {
                "What Terraform found changed since the last apply. It is the past, and is not counted."
            }
            Self::Outputs => "Output values that change. They touch nothing that runs.",
        }
    }
}

/// What a node stands for. The numbers are indexes of a plan, and into one of its lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    Plan(usize),
    Module,
    /// Resources with the same change.
    Alike,
    Section(Section),
    Resource(usize, usize),
    Drift(usize, usize),
    Output(usize, usize),
    Check(usize, usize),
}

impl Subject {
    pub fn plan(self) -> Option<usize> {
        match self {
            Self::Plan(plan)
            | Self::Resource(plan, _)
            | Self::Drift(plan, _)
            | Self::Output(plan, _)
            | Self::Check(plan, _) => Some(plan),
            Self::Module | Self::Alike | Self::Section(_) => None,
        }
    }

    pub fn resource(self, report: &Report) -> Option<&ResourceReport> {
        let Self::Resource(plan, index) = self else { return None };
        Some(&report.plans[plan].resources[index])
    }

    pub fn address(self, report: &Report) -> Option<&str> {
        Some(match self {
            Self::Resource(plan, index) => &report.plans[plan].resources[index].address,
            Self::Drift(plan, index) => &report.plans[plan].drift[index].address,
            Self::Output(plan, index) => &report.plans[plan].outputs[index].address,
            Self::Check(plan, index) => &report.plans[plan].failed_checks[index].address,
            _ => return None,
        })
    }

    pub fn changes(self, report: &Report) -> &[Change] {
        match self {
            Self::Resource(plan, index) => &report.plans[plan].resources[index].changes,
            Self::Drift(plan, index) => &report.plans[plan].drift[index].changes,
            Self::Output(plan, index) => &report.plans[plan].outputs[index].changes,
            _ => &[],
        }
    }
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
}

impl Outline {
    pub fn new(report: &Report, grouping: Grouping) -> Self {
        let root =
            Node { subject: Subject::Module, label: String::new(), parent: ROOT, children: Vec::new() };
        let mut outline = Self { nodes: vec![root] };
        let mut sections = HashMap::new();
        let mut section = |outline: &mut Self, parent: usize, section: Section| {
            *sections
                .entry((parent, section))
                .or_insert_with(|| outline.add(parent, Subject::Section(section), section.title()))
        };
        let mut alike: IndexMap<(SameChange, Impact), Vec<Subject>> = IndexMap::new();
        let mut modules: HashMap<(usize, &str), usize> = HashMap::new();
        for (plan, entry) in report.plans.iter().enumerate() {
            let is_own_branch = report.plans.len() > 1 && grouping == Grouping::Module;
            let top = if is_own_branch { outline.add(ROOT, Subject::Plan(plan), &entry.name) } else { ROOT };
            for (index, resource) in entry.resources.iter().enumerate() {
                let subject = Subject::Resource(plan, index);
                if resource.perpetual && resource.impact == Impact::None && !resource.apply_fails {
                    let parent = section(&mut outline, top, Section::PermanentDiffs);
                    outline.add(parent, subject, "");
                } else if grouping == Grouping::Change {
                    alike
                        .entry((SameChange::of_resource(resource), resource.impact))
                        .or_default()
                        .push(subject);
                } else {
                    let mut parent = top;
                    for module in &resource.facts.modules {
                        let entry = modules.entry((parent, module));
                        parent = *entry.or_insert_with(|| outline.add(parent, Subject::Module, module));
                    }
                    outline.add(parent, subject, &resource.facts.local_address);
                }
            }
            let asides = [
                (Section::Checks, entry.failed_checks.len(), Subject::Check as fn(usize, usize) -> Subject),
                (Section::Drift, entry.drift.len(), Subject::Drift),
                (Section::Outputs, entry.outputs.len(), Subject::Output),
            ];
            for (kind, length, subject) in asides {
                for index in 0..length {
                    let parent = section(&mut outline, top, kind);
                    outline.add(parent, subject(plan, index), "");
                }
            }
        }
        for members in alike.into_values() {
            let parent = match members[0].resource(report) {
                Some(first) if members.len() > 1 => {
                    outline.add(ROOT, Subject::Alike, &describe(first, members.len()))
                }
                _ => ROOT,
            };
            for subject in members {
                outline.add(parent, subject, "");
            }
        }
        outline.sort(report);
        outline
    }

    fn add(&mut self, parent: usize, subject: Subject, label: &str) -> usize {
        let index = self.nodes.len();
        self.nodes[parent].children.push(index);
        self.nodes.push(Node { subject, label: label.into(), parent, children: Vec::new() });
        index
    }

    /// Worst first, and sections last.
    fn sort(&mut self, report: &Report) {
        let mut standings = vec![Standing::CALM; self.nodes.len()];
        let mut sections = vec![None; self.nodes.len()];
        for (index, node) in self.nodes.iter().enumerate().rev() {
            match (node.subject, node.subject.resource(report)) {
                (_, Some(resource)) => standings[index] = Standing::of_resource(resource),
                (Subject::Plan(plan), _) => standings[index].include_status(report.plans[plan].status),
                (Subject::Section(section), _) => sections[index] = Some(section),
                _ => {}
            }
            let own = standings[index].clone();
            standings[node.parent].include(&own);
        }
        for node in &mut self.nodes {
            node.children.sort_by_key(|&child| (sections[child], Reverse(standings[child].rank())));
        }
    }

    pub fn label<'a>(&'a self, report: &'a Report, node: usize) -> &'a str {
        let Node { label, subject, .. } = &self.nodes[node];
        subject.address(report).filter(|_| label.is_empty()).unwrap_or(label)
    }

    pub fn ancestors(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(self.nodes[node].parent), |&node| Some(self.nodes[node].parent))
            .take_while(|&node| node != ROOT)
    }
}

/// "labels.team on 40 × google_storage_bucket".
fn describe(resource: &ResourceReport, members: usize) -> String {
    let mut changes = resource.telling_changes();
    let what = match (changes.next(), changes.count()) {
        (None, _) => labels::action(resource.action).into(),
        (Some(change), 0) => shorten(change.setting(), 80).into_owned(),
        (Some(_), others) => format!("the same {}", count(others + 1, "change")),
    };
    format!("{what} on {members} × {}", resource.resource_type)
}
