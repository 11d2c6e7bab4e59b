//! The workloads that the selected resource disturbs: those in trouble first, and the rest folded.

use serde::{Deserialize, Serialize};

use super::label::Tone;
use super::lanes::Lane;
use super::waves::WaveChart;
use crate::report::prose::count;
use crate::report::{Answer, Remedy, Severity, Workload};

/// A cluster can have thousands, and the page must draw these within a frame or two.
const MOST_OPEN: usize = 10;
const MOST_IN_A_FOLD: usize = 30;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct WorkloadsPanel {
    /// Worst first.
    pub troubled: Vec<WorkloadLine>,
    pub folds: Vec<Fold>,
    /// Whole sentences on what is drawn, and on what is listed elsewhere.
    pub note: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fold {
    pub title: String,
    pub lines: Vec<WorkloadLine>,
    pub left_out: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WorkloadLine {
    /// `shop/cart`. It is not prose.
    pub name: String,
    /// "Deployment, 3 ready".
    pub about: String,
    pub tone: Tone,
    pub outcome: String,
    pub explanation: String,
    pub remedies: Vec<Remedy>,
    pub lane: Option<Lane>,
}

/// The roll on whose axis the lanes are drawn.
#[derive(Clone, Copy)]
pub struct DrawnRoll<'a> {
    pub chart: &'a WaveChart,
    /// `None` if the resource has only one pool.
    pub pool: Option<&'a str>,
    pub is_one_of_several: bool,
}

impl WorkloadsPanel {
    /// `all` are the workloads of the resource's plan, worst first.
    pub(super) fn of(all: &[Workload], address: &str, drawn: Option<DrawnRoll>) -> Option<Self> {
        let (mut troubled, mut unknown, mut unharmed, mut restarting) = (vec![], vec![], vec![], vec![]);
        let mut elsewhere = 0;
        for workload in all {
            if workload.address != address {
                elsewhere += usize::from(!workload.folded);
                continue;
            }
            match workload.severity {
                _ if workload.folded => restarting.push(workload),
                Severity::Calm => unharmed.push(workload),
                Severity::Unassessed => unknown.push(workload),
                _ => troubled.push(workload),
            }
        }
        let more_troubled = troubled.split_off(troubled.len().min(MOST_OPEN));
        let mut panel = Self::default();
        for workload in &troubled {
            let drawn = drawn.filter(|roll| roll.pool.is_none_or(|pool| pool == workload.facts.pool));
            let lane = drawn.and_then(|roll| Lane::of(workload, roll.chart));
            panel.troubled.push(WorkloadLine { lane, ..WorkloadLine::of(workload) });
        }
        let noun = if troubled.is_empty() { "workload" } else { "other workload" };
        let all_serve =
            unharmed.iter().all(|workload| workload.down == Answer::No && workload.facts.ready > 0);
        let calm = match (all_serve, unharmed.len()) {
            (true, 1) => "keeps serving",
            (true, _) => "keep serving",
            (false, _) => "moved without harm",
        };
        panel.fold(&more_troubled, "more workload", "in trouble");
        panel.fold(&unknown, noun, "whose fate is not known");
        panel.fold(&unharmed, noun, calm);
        panel.fold(&restarting, "workload", "of the platform or on every node");
        panel.write_note(drawn, elsewhere);
        (panel != Self::default()).then_some(panel)
    }

    fn fold(&mut self, workloads: &[&Workload], noun: &str, rest: &str) {
        if workloads.is_empty() {
            return;
        }
        self.folds.push(Fold {
            title: format!("{} {rest}", count(workloads.len(), noun)),
            lines: workloads.iter().take(MOST_IN_A_FOLD).map(|workload| WorkloadLine::of(workload)).collect(),
            left_out: workloads.len().saturating_sub(MOST_IN_A_FOLD),
        });
    }

    fn write_note(&mut self, drawn: Option<DrawnRoll>, elsewhere: usize) {
        if self.troubled.iter().any(|line| line.lane.is_some()) {
            self.note += "Ready replicas, in one order of nodes. The platform may pick another. ";
            if drawn.is_some_and(|roll| roll.is_one_of_several) {
                self.note += "What any of the pool's rolls does is drawn on this one. ";
            }
        }
        if elsewhere > 0 {
            self.note +=
                &format!("Other changes reach {} first, and list those.", count(elsewhere, "workload"));
        }
    }
}

impl WorkloadLine {
    fn of(workload: &Workload) -> Self {
        let surest = [workload.down, workload.blocked, workload.stranded, workload.lost].into_iter().max();
        Self {
            name: workload.full_name(),
            about: format!("{}, {} ready", workload.kind, workload.facts.ready),
            tone: match workload.severity {
                Severity::Danger => Tone::Harm,
                Severity::Caution if surest == Some(Answer::Maybe) => Tone::Unknown,
                Severity::Caution => Tone::Churn,
                Severity::Unassessed => Tone::Unassessed,
                Severity::Calm => Tone::Calm,
            },
            outcome: workload.outcome.clone(),
            explanation: workload.explanation.clone(),
            remedies: workload.remedies.clone(),
            lane: None,
        }
    }
}
