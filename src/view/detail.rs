//! What the pane beside the tree says about the row under the cursor.

use serde::{Deserialize, Serialize};

use super::navigation::Tree;
use super::outline::{Section, Subject};
use super::rollout::{RolloutPanel, Trial};
use crate::analysis;
use crate::digest;
use crate::pack::Pack;
use crate::report::prose::shorten;
use crate::report::standing::{Badge, Standing};
use crate::report::{Action, Change, Finding, Impact, Report, ResourceReport};

/// How much of a long list is drawn at a time.
const PAGE: usize = 60;
const LONGEST_VALUE: usize = 4000;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Options {
    pub unchanged: bool,
    pub extra_pages: usize,
    pub trial: Trial,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Detail {
    /// Empty when nothing is selected.
    pub title: String,
    /// The plan that it is in.
    pub plan: Option<String>,
    pub is_among_plans: bool,
    /// The finding that the reader asked for.
    pub finding: Option<usize>,
    /// Sentences with the report's markup.
    pub prose: Vec<String>,
    /// Text from the plan, shown as it is.
    pub messages: Vec<String>,
    pub impacts: Vec<(Impact, usize)>,
    /// Without its changes, which are below.
    pub resource: Option<ResourceReport>,
    pub changes: Vec<Change>,
    pub badges: Vec<Badge>,
    pub rollout: Option<RolloutPanel>,
    /// The changes that it brings about.
    pub effects: Vec<(String, Impact)>,
    /// What the apply log says, beside what was predicted.
    pub applied: Option<String>,
    /// The index in `changes` of the line under the cursor.
    pub marked: Option<usize>,
    pub unchanged: Option<Vec<Change>>,
    /// Whether asking for more would show more.
    pub is_cut: bool,
}

impl Detail {
    pub(super) fn of(pack: &Pack, report: &Report, tree: &Tree, options: Options) -> Self {
        let Some((spot, subject)) = tree.spot().zip(tree.subject()) else { return Self::default() };
        let mut detail = Self {
            title: subject.address(report).unwrap_or(tree.outline.label(report, spot.node)).into(),
            plan: subject.plan().map(|plan| report.plans[plan].name.clone()),
            is_among_plans: report.plans.len() > 1,
            ..Self::default()
        };
        let mut cutter = Cutter { items: PAGE << options.extra_pages.min(16), is_cut: false };
        let mut changes = subject.changes(report);
        match subject {
            Subject::Resource(plan, index) => {
                let resource = &report.plans[plan].resources[index];
                let source = pack.plans[plan].resources.iter().find(|source| {
                    source.address.as_str() == resource.address && source.deposed == resource.deposed
                });
                detail.unchanged = source
                    .filter(|_| options.unchanged)
                    .map(|source| cutter.changes(&analysis::unchanged(source)));
                detail.resource = Some(cutter.resource(resource));
                detail.badges = Standing::of_resource(resource).badges();
                detail.rollout = RolloutPanel::of(resource, options.trial);
                detail.applied = digest::applied(resource);
                let effects = report.plans[plan]
                    .resources
                    .iter()
                    .filter(|other| other.caused_by.contains(&resource.address));
                detail.effects =
                    effects.take(PAGE).map(|other| (other.address.clone(), other.impact)).collect();
            }
            Subject::Check(plan, index) => {
                detail.prose.push("This check failed.".into());
                detail.messages = cutter.list(&report.plans[plan].failed_checks[index].messages);
            }
            Subject::Drift(plan, index) if report.plans[plan].drift[index].action == Action::Delete => {
                detail.prose.push("It was deleted outside Terraform.".into());
            }
            Subject::Drift(..) => detail.prose.push(Section::Drift.meaning().into()),
            Subject::Output(..) => detail.prose.push(Section::Outputs.meaning().into()),
            Subject::Section(section) => detail.prose.push(section.meaning().into()),
            Subject::Plan(plan) => {
                let plan = &report.plans[plan];
                detail.prose.extend([&plan.headline].into_iter().chain(&plan.warnings).cloned());
            }
            Subject::Alike => {
                let first = tree.outline.nodes[spot.node].children[0];
                changes = tree.outline.nodes[first].subject.changes(report);
                detail.prose.push(
                    "These resources get the same new values. The first of them changes like this.".into(),
                );
            }
            Subject::Module => {}
        }
        if subject.address(report).is_none() {
            detail.impacts = tree.impacts_under(report, spot.node);
        }
        // A list that is cut keeps what matters most, and the line under the cursor.
        let mut shown = if changes.len() > cutter.items {
            digest::ranked_changes(changes)
        } else {
            changes.iter().collect()
        };
        shown.truncate(cutter.first(changes).len());
        detail.marked = spot.change.map(|line| {
            shown.iter().position(|change| std::ptr::eq(*change, &changes[line])).unwrap_or_else(|| {
                shown.push(&changes[line]);
                shown.len() - 1
            })
        });
        detail.changes = shown.into_iter().map(|change| cutter.change(change)).collect();
        Self { is_cut: cutter.is_cut, ..detail }
    }
}

/// Keeps what goes to the page small, however large the resource.
struct Cutter {
    items: usize,
    is_cut: bool,
}

impl Cutter {
    fn first<'a, T>(&mut self, items: &'a [T]) -> &'a [T] {
        self.is_cut |= items.len() > self.items;
        &items[..items.len().min(self.items)]
    }

    fn list<T: Clone>(&mut self, items: &[T]) -> Vec<T> {
        self.first(items).to_vec()
    }

    fn text(&mut self, text: &str) -> String {
        let longest = LONGEST_VALUE * (self.items / PAGE);
        self.is_cut |= text.len() > longest;
        shorten(text, longest).into_owned()
    }

    fn changes(&mut self, changes: &[Change]) -> Vec<Change> {
        self.first(changes).iter().map(|change| self.change(change)).collect()
    }

    fn change(&mut self, change: &Change) -> Change {
        let mut lines = self.list(&change.lines);
        lines.iter_mut().for_each(|line| line.text = self.text(&line.text));
        let mut side =
            |side: &Option<String>| side.as_deref().filter(|_| lines.is_empty()).map(|text| self.text(text));
        Change {
            path: change.path.clone(),
            before: side(&change.before),
            after: side(&change.after),
            annotation: change.annotation.clone(),
            remark: change.remark.clone(),
            lines,
            facts: change.facts.clone(),
            ..*change
        }
    }

    fn resource(&mut self, resource: &ResourceReport) -> ResourceReport {
        let mut resource = ResourceReport { changes: Vec::new(), rollout: None, ..resource.clone() };
        resource.findings = self
            .list(&resource.findings)
            .into_iter()
            .map(|mut finding: Finding| {
                finding.paths.truncate(1);
                finding
            })
            .collect();
        resource.forces_replacement.truncate(PAGE);
        resource
    }
}
