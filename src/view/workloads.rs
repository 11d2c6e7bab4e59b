//! The workloads that the selected resource disturbs: those in trouble first, and the rest folded.

use serde::{Deserialize, Serialize};

use super::label::Tone;
use super::lanes::Lane;
use super::waves::WaveChart;
use crate::judge::DisturbedWorkload;
use crate::report::{Answer, Remedy, Severity};
use crate::words::{Folded, captions};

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
    /// How many times the pool is rolled.
    pub rolls: u32,
}

impl WorkloadsPanel {
    /// `all` are the workloads of the resource's plan, worst first.
    pub(super) fn of(all: &[DisturbedWorkload], address: &str, drawn: Option<DrawnRoll>) -> Option<Self> {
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
            let drawn = drawn.filter(|roll| roll.pool.is_none_or(|pool| pool == workload.pool));
            let lane = drawn.and_then(|roll| Lane::of(workload, roll.chart));
            panel.troubled.push(WorkloadLine { lane, ..WorkloadLine::of(workload) });
        }
        panel.fold(&more_troubled, Folded::MoreTrouble);
        panel.fold(&unknown, Folded::NotKnown);
        panel.fold(&unharmed, Folded::Unharmed);
        panel.fold(&restarting, Folded::Background);
        let has_lanes = panel.troubled.iter().any(|line| line.lane.is_some());
        let rolls = drawn.filter(|_| has_lanes).map_or(0, |roll| roll.rolls);
        panel.note = captions::of_lanes(rolls, elsewhere);
        (panel != Self::default()).then_some(panel)
    }

    fn fold(&mut self, workloads: &[&DisturbedWorkload], why: Folded) {
        if workloads.is_empty() {
            return;
        }
        self.folds.push(Fold {
            title: why.title(workloads, !self.troubled.is_empty()),
            lines: workloads.iter().take(MOST_IN_A_FOLD).map(|workload| WorkloadLine::of(workload)).collect(),
            left_out: workloads.len().saturating_sub(MOST_IN_A_FOLD),
        });
    }
}

impl WorkloadLine {
    fn of(workload: &DisturbedWorkload) -> Self {
        let surest = [workload.down, workload.blocked, workload.stranded, workload.lost].into_iter().max();
        Self {
            name: workload.full_name(),
            about: format!("{}, {} ready", workload.kind, workload.ready),
            tone: match workload.severity {
                Severity::Caution if surest == Some(Answer::Maybe) => Tone::Unknown,
                severity => Tone::of_severity(severity),
            },
            outcome: workload.outcome.clone(),
            explanation: workload.explanation.clone(),
            remedies: workload.remedies.clone(),
            lane: None,
        }
    }
}
