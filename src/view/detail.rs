//! What is said under the tree about the selected row.

use serde::{Deserialize, Serialize};

use super::capacity::CapacityChart;
use super::label::{Label, Tone};
use super::rollout::{Play, RolloutPanel};
use super::subject::{Entry, Section, Subject};
use super::tour::Stop;
use super::tree::{RowId, Tree};
use super::trial::Trial;
use super::values::{self, Limits, ValueLine};
use super::workloads::WorkloadsPanel;
use crate::analysis;
use crate::diff::reader::{DiffRow, Sign};
use crate::judge::Finding;
use crate::pack::{self, Pack};
use crate::plan::Notice;
use crate::prose::{code, count};
use crate::report::{Action, Impact, Remedy};
use crate::results::{PlanResult, ResourceResult, Results, Standing};
use crate::sort;
use crate::words;
use crate::words::{Chain, Figure, captions, labels};

/// What the reader has asked for on the selected row.
#[derive(Clone, Default, PartialEq)]
pub struct Requests {
    pub unchanged: bool,
    pub literal: bool,
    pub more: u32,
    pub trial: Trial,
    /// An index into the resource's findings.
    pub finding: Option<usize>,
    pub stop: Option<Stop>,
}

/// Its text is prose, but for the names, the messages and the values.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Detail {
    /// Empty when nothing is selected.
    pub title: String,
    /// The selected node of the tree.
    pub node: Option<usize>,
    pub plan: Option<String>,
    /// Set for a resource.
    pub address: Option<String>,
    pub subtitle: String,
    pub paragraphs: Vec<String>,
    pub messages: Vec<String>,
    pub about: Vec<Figure>,
    pub chain: Option<Chain>,
    pub capacity: Option<CapacityChart>,
    pub rollout: Option<RolloutPanel>,
    /// `None` if the rollout panel has them.
    pub workloads: Option<WorkloadsPanel>,
    pub findings: Vec<FindingCard>,
    /// The changes that it brings about.
    pub causes: Vec<Related>,
    /// The clusters and pools that depend on it.
    pub affects: Vec<Related>,
    /// The selected line, or else the lines that their rows have no room for.
    pub values: Vec<ValueLine>,
    pub has_selected_line: bool,
    /// The text of the button that switches `values` between a document's meaning and its text.
    pub literal_button: Option<String>,
    /// The text of the button that shows or hides `unchanged`.
    pub unchanged_button: Option<String>,
    pub unchanged: Option<Vec<ValueLine>>,
    /// The reader went to one line or finding, which therefore comes before the drawings.
    pub drawings_come_last: bool,
    /// Whether asking for more would show more.
    pub is_cut: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FindingCard {
    pub rule: String,
    pub tone: Tone,
    pub title: String,
    pub explanation: String,
    pub evidence: String,
    pub sources: Vec<String>,
    pub remedies: Vec<Remedy>,
    pub is_open: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Related {
    pub address: String,
    /// `None` if the plan does not change it, so that it has no row.
    pub label: Option<Label>,
}

impl Detail {
    pub(super) fn of(pack: &Pack, results: &Results, tree: &Tree, requests: &Requests) -> Self {
        let (Some(id), Some(subject)) = (tree.selected(), tree.subject()) else { return Self::default() };
        let mut limits = Limits::new(requests.more);
        let mut detail = Self {
            title: subject.address(results).unwrap_or(tree.outline.label(results, id.node)).into(),
            node: Some(id.node),
            plan: subject.plan().map(|plan| results.plans[plan].name.clone()),
            has_selected_line: id.line.is_some(),
            drawings_come_last: id.line.is_some() || requests.finding.is_some(),
            ..Self::default()
        };
        detail.add_values(results, tree, id, requests.literal, &mut limits);
        match subject {
            Subject::Resource(entry) => detail.describe_resource(pack, results, entry, requests, &mut limits),
            Subject::Check(entry) => {
                detail.say(captions::CHECK_FAILED);
                let messages = &results.plans[entry.plan].failed_checks[entry.index].messages;
                detail.messages = limits.first(messages).iter().map(|text| limits.text(text)).collect();
            }
            Subject::Drift(entry)
                if results.plans[entry.plan].drift[entry.index].action == Action::Delete =>
            {
                detail.say(captions::DELETED_OUTSIDE);
            }
            Subject::Drift(entry) | Subject::Output(entry) => {
                let section =
                    if subject == Subject::Drift(entry) { Section::Drift } else { Section::Outputs };
                detail.say(section.meaning());
                if !subject.has_changes(results) && has_shed_values(pack, entry) {
                    detail.say(captions::VALUES_LEFT_OUT);
                }
            }
            Subject::Section(section) => detail.say(section.meaning()),
            Subject::Plan(plan) => {
                let plan = &results.plans[plan];
                detail.title = plan.name.clone();
                detail.subtitle = labels::summary(plan.summary);
                detail.say(&format!("{}.", plan.headline));
                detail.paragraphs.extend_from_slice(limits.first(&plan.warnings));
            }
            Subject::SameChange => detail.say(captions::SAME_CHANGE),
            Subject::Module | Subject::RollingPlans | Subject::CalmPlans => {
                detail.subtitle = count(tree.contents[id.node].entries, "change");
            }
        }
        detail.is_cut = limits.has_cut;
        detail
    }

    fn say(&mut self, text: &str) {
        self.paragraphs.push(text.into());
    }

    fn add_values(&mut self, results: &Results, tree: &Tree, id: RowId, literal: bool, limits: &mut Limits) {
        let node = &tree.outline.nodes[id.node];
        let is_group = node.subject == Subject::SameChange;
        let subject = if is_group { tree.outline.nodes[node.children[0]].subject } else { node.subject };
        let Some(diff) = subject.diff(results) else { return };
        if diff.opens_documents {
            self.literal_button =
                Some(if literal { "Compare by meaning" } else { "Show the literal text" }.into());
        }
        let literal = if literal && diff.opens_documents { subject.literal_diff(results) } else { None };
        let rows: Vec<&DiffRow> = match (&literal, id.line) {
            (Some(literal), _) => literal.rows.iter().collect(),
            (_, Some(line)) if diff.rows[line].sign == Sign::Folded => diff.folded.iter().collect(),
            (_, Some(line)) => vec![&diff.rows[line]],
            _ => diff.rows.iter().filter(|row| is_group || !values::fits_in_row(row)).collect(),
        };
        self.values = limits.first(&rows).iter().map(|row| limits.value_line(row)).collect();
    }

    fn describe_resource(
        &mut self,
        pack: &Pack,
        results: &Results,
        entry: Entry,
        requests: &Requests,
        limits: &mut Limits,
    ) {
        let plan = &results.plans[entry.plan];
        let resource = &plan.resources[entry.index];
        self.address = Some(resource.address.clone());
        self.subtitle = format!("Terraform says: {}", labels::planned(resource));
        self.about = Figure::those_known(vec![
            ("Workspace", results.is_fleet().then(|| code(&plan.name))),
            ("Moved from", resource.moved_from.as_ref().map(code)),
            ("Deposed key", resource.deposed.as_ref().map(code)),
            ("In the apply log", words::applied(resource)),
            ("Accepted because", resource.accepted.as_ref().map(code)),
        ]);
        if let Some(error) = resource.applied.as_ref().and_then(|applied| applied.error.as_ref()) {
            self.messages.push(limits.text(error));
        }
        if resource.impact == Impact::NotAssessed {
            self.say(if resource.findings.is_empty() {
                captions::NOT_ASSESSED
            } else {
                captions::PARTLY_ASSESSED
            });
        }
        let source = entry.source(pack, results);
        self.chain = Chain::of(resource, &plan.resources);
        self.capacity = CapacityChart::of(resource, &plan.resources);
        let workloads = if resource.is_played { plan.workloads.as_deref() } else { None };
        let play = workloads.map(|workloads| Play {
            plan: &pack.plans[entry.plan],
            snapshots: &pack.snapshots,
            workloads,
        });
        self.rollout = RolloutPanel::of(resource, source, &requests.trial, play);
        if self.rollout.as_ref().is_none_or(|panel| panel.drawn_call.is_none()) {
            self.workloads = WorkloadsPanel::of(workloads.unwrap_or_default(), &resource.address, None);
        }
        self.add_findings(resource, requests.finding, limits);
        self.add_related(plan, resource, limits);

        if pack::has_no_values(source) && has_shed_values(pack, entry) {
            self.say(captions::VALUES_LEFT_OUT);
            return;
        }
        self.unchanged_button =
            captions::unchanged_button(resource.action, requests.unchanged).map(Into::into);
        if requests.unchanged {
            let unchanged = analysis::unchanged(source);
            self.unchanged =
                Some(limits.first(&unchanged).iter().map(|line| limits.value_line(line)).collect());
        }
    }

    fn add_findings(&mut self, resource: &ResourceResult, wanted: Option<usize>, limits: &mut Limits) {
        let mut order: Vec<usize> = (0..resource.findings.len()).collect();
        sort::by_key(&mut order, |&index| Some(index) != wanted);
        // A finding's text has the plan's figures, which must not stand beside those of a trial.
        let is_trial = self.rollout.as_ref().is_some_and(|panel| panel.is_trial);
        for &index in limits.first(&order) {
            let finding = &resource.findings[index];
            let is_open =
                !is_trial && (self.findings.is_empty() || (wanted.is_none() && finding.apply_fails));
            self.findings.push(FindingCard::new(finding, resource, is_open));
        }
    }

    fn add_related(&mut self, plan: &PlanResult, resource: &ResourceResult, limits: &mut Limits) {
        let label = |other: &ResourceResult| Label::worst_of(&Standing::of_resource(other));
        let caused: Vec<&ResourceResult> =
            plan.resources.iter().filter(|other| other.caused_by.contains(&resource.address)).collect();
        for other in limits.first(&caused) {
            self.causes.push(Related { address: other.address.clone(), label: Some(label(other)) });
        }
        for address in limits.first(&resource.affects) {
            let other = plan.resources.iter().find(|other| other.address == *address);
            self.affects.push(Related { address: address.clone(), label: other.map(label) });
        }
    }
}

impl FindingCard {
    fn new(finding: &Finding, resource: &ResourceResult, is_open: bool) -> Self {
        Self {
            rule: finding.rule.id.clone(),
            tone: if resource.is_only_a_cause { Tone::Cause } else { Tone::of_finding(finding) },
            title: finding.title().into(),
            explanation: finding.explanation(),
            evidence: labels::evidence(finding.evidence).into(),
            sources: finding.sources(),
            remedies: finding.remedies.clone(),
            is_open,
        }
    }
}

fn has_shed_values(pack: &Pack, entry: Entry) -> bool {
    pack.plans[entry.plan].notices.iter().any(|notice| matches!(notice, Notice::ValuesLeftOut(_)))
}
