//! What one row of the tree says.

use serde::{Deserialize, Serialize};

use super::fleet::{self, PlanClass, RollSummary};
use super::label::{Label, Tone};
use super::subject::{Entry, Subject};
use super::tree::{RowPosition, Tree};
use super::values::Sides;
use crate::diff::reader::{DiffRow, Sign};
use crate::prose::{code, count, shorten, visible};
use crate::report::{Action, Order, Severity};
use crate::results::{ResourceResult, Results, Standing};
use crate::words;
use crate::words::labels;

/// In bytes. No screen has room for more.
const LONGEST_TEXT: usize = 240;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum RowKind {
    /// A workspace, a section or a heading.
    #[default]
    Group,
    Module,
    /// A resource, a drifted resource, an output or a failed check.
    Entry,
    Attribute,
    /// It counts the lines that are folded.
    Folded,
}

/// What Terraform says that it will do.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlannedAction {
    pub symbol: String,
    pub word: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub index: usize,
    pub position: RowPosition,
    pub is_open: Option<bool>,
    pub kind: RowKind,
    /// The line holds a word of the search.
    pub is_found: bool,
    /// Set on a resource's row.
    pub address: Option<String>,
    /// Set on a heading that names the effect of all beneath it.
    pub tone: Option<Tone>,
    pub title: String,
    /// How many bytes at the start of the title may give way when there is no room for it.
    pub expendable_start: usize,
    pub platform: Option<String>,
    /// A few words after the title.
    pub aside: String,
    /// The edit of a closed entry, in a few words.
    pub gist: String,
    /// Terraform's path of a changed line.
    pub path: Option<String>,
    pub sides: Sides,
    pub action: Option<PlannedAction>,
    pub labels: Vec<Label>,
    /// Prose that follows the labels.
    pub note: String,
    pub roll: Option<RollSummary>,
}

impl PlannedAction {
    fn new(action: Action, order: Option<Order>) -> Self {
        let word = if action == Action::Update { "update" } else { labels::action(action) };
        Self { symbol: labels::symbol(action, order).into(), word: word.into() }
    }
}

impl Row {
    pub(super) fn new(results: &Results, tree: &Tree, index: usize) -> Self {
        let position = tree.rows[index];
        let mut row = Self {
            index,
            position,
            is_open: tree.is_open(results, position.id),
            title: printable(tree.label(results, position.id)),
            ..Self::default()
        };
        let subject = tree.outline.nodes[position.id.node].subject;
        if let Some(line) = position.id.line {
            let change = &subject.lines(results)[line];
            row.is_found = tree.applied.search.finds_line(change);
            row.describe_change(change);
            return row;
        }
        if row.is_open == Some(false) {
            row.gist = subject.diff(results).map(words::gist).unwrap_or_default();
        }
        match subject {
            Subject::Resource(entry) => row.describe_resource(results, tree, entry),
            Subject::Drift(_) | Subject::Output(_) | Subject::Check(_) => row.kind = RowKind::Entry,
            Subject::Plan(plan) => row.describe_plan(results, tree, plan),
            Subject::RollingPlans => row.tone = Some(Tone::Churn),
            Subject::CalmPlans => row.describe_calm_plans(results),
            Subject::Module => {
                row.kind = RowKind::Module;
                row.sum_up_if_closed(tree);
            }
            Subject::SameChange | Subject::Section(_) => row.sum_up_if_closed(tree),
        }
        row
    }

    /// An open parent is silent, because its rows speak for themselves.
    fn sum_up_if_closed(&mut self, tree: &Tree) {
        if self.is_open == Some(true) {
            return;
        }
        let contents = &tree.contents[self.position.id.node];
        self.labels = contents.worst.as_ref().map(Label::all_of).unwrap_or_default();
        self.note = count(contents.entries, "change");
    }

    fn describe_change(&mut self, change: &DiffRow) {
        if change.sign == Sign::Folded {
            self.kind = RowKind::Folded;
            return;
        }
        self.kind = RowKind::Attribute;
        self.path = Some(printable(&change.path));
        self.expendable_start = self.title.floor_char_boundary(change.setting_start);
        self.note = change.note.as_ref().map(|note| visible(&note.text).into()).unwrap_or_default();
        self.sides = Sides::for_row(change);
        if change.before.is_none() && change.after.is_none() && !change.lines.is_empty() {
            self.aside = words::line_counts(change);
        }
    }

    fn describe_resource(&mut self, results: &Results, tree: &Tree, entry: Entry) {
        let plan = &results.plans[entry.plan];
        let resource = &plan.resources[entry.index];
        self.kind = RowKind::Entry;
        self.address = Some(resource.address.clone());
        // The name and key at the end tell a resource from its neighbours, so its modules and type give way.
        let name_length = resource.local_address.len().saturating_sub(resource.resource_type.len() + 1);
        self.expendable_start = self.title.floor_char_boundary(self.title.len().saturating_sub(name_length));
        self.action = Some(PlannedAction::new(resource.action, resource.order));
        self.labels = Label::all_of(&Standing::of_resource(resource));
        self.note = note(resource);
        if resource.is_only_a_cause
            && let Some(effect) =
                plan.resources.iter().find(|other| other.caused_by.contains(&resource.address))
        {
            self.note = format!("changes {}", code(words::short_name(effect)));
        }

        let ancestors = tree.outline.ancestors(self.position.id.node);
        let is_under_its_plan =
            ancestors.iter().any(|&node| tree.outline.nodes[node].subject == Subject::Plan(entry.plan));
        let mut remarks = Vec::new();
        if results.is_fleet() && !is_under_its_plan {
            remarks.push(plan.name.as_str());
        }
        if resource.deposed.is_some() {
            remarks.push("deposed");
        }
        if resource.moved_from.is_some() {
            remarks.push("moved");
        }
        if resource.imported {
            remarks.push("imported");
        }
        self.aside = printable(&remarks.join(", "));
    }

    fn describe_plan(&mut self, results: &Results, tree: &Tree, index: usize) {
        let plan = &results.plans[index];
        let node = self.position.id.node;
        if let Some(whereabouts) = fleet::whereabouts(plan) {
            self.platform = whereabouts.platform.map(Into::into);
            self.aside = printable(&whereabouts.path);
        }
        let mut standing = Standing::CALM;
        if self.is_open != Some(true) {
            standing = tree.contents[node].worst.clone().unwrap_or_default();
            if let Some(first) = plan.resources.first()
                && plan
                    .resources
                    .iter()
                    .all(|other| (other.action, other.order) == (first.action, first.order))
            {
                self.action = Some(PlannedAction::new(first.action, first.order));
            }
        }
        standing.include_plan(plan);

        let heading = tree.outline.nodes[tree.outline.nodes[node].parent].subject;
        if heading == Subject::RollingPlans {
            self.roll = Some(RollSummary::of(plan));
            return;
        }
        // No row beneath need say that the plan is not whole or its apply failed, so that is said even while it is open.
        let is_silent = self.is_open == Some(true) && !standing.has_bad_news();
        if !is_silent && heading != Subject::CalmPlans {
            self.labels = Label::all_of(&standing);
        }
        if !plan.failed_checks.is_empty() && !is_silent {
            if standing.severity == Severity::Calm {
                self.labels.clear();
            }
            self.labels.push(Label::new(Tone::Failure, "Check failed"));
        }
        if !is_silent && !standing.has_bad_news() {
            self.note = match plan.resources.as_slice() {
                [only] if only.severity > Severity::Calm => note(only),
                all => count(all.len(), "change"),
            };
        }
    }

    fn describe_calm_plans(&mut self, results: &Results) {
        self.tone = Some(Tone::Calm);
        let calm = results.plans.iter().filter(|plan| PlanClass::of(plan) == PlanClass::Calm);
        let unchanged = calm.filter(|plan| plan.resources.is_empty()).count();
        if unchanged > 0 {
            self.aside = format!("{unchanged} with no changes");
        }
    }
}

/// What follows a resource's labels: its name and figures, or else what its harm is.
fn note(resource: &ResourceResult) -> String {
    let detail = words::detail(resource);
    match resource.findings.iter().find(|finding| !finding.harms.is_empty()) {
        Some(finding) if detail.is_empty() => finding.rule.summary.clone(),
        _ => detail,
    }
}

fn printable(text: &str) -> String {
    visible(&shorten(text, LONGEST_TEXT)).into_owned()
}
