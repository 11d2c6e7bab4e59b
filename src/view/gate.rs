//! What the gate decided, and how to pass it.

use serde::{Deserialize, Serialize};

use crate::digest::partly_blocked;
use crate::report::prose::{code, count, list};
use crate::report::{Gate, GateEntry, Report};

/// The JSON report lists them all.
const MOST_LINES: usize = 100;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GatePanel {
    pub has_passed: bool,
    pub status: String,
    pub blocked: Vec<GateLine>,
    pub approved: Vec<GateLine>,
    /// Whole sentences that follow the lists.
    pub remarks: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GateLine {
    /// The change or the plan, as prose. It is empty if the line is about the whole run.
    pub subject: String,
    pub reason: String,
    /// The pull request label that approves it, if one can.
    pub approval: Option<String>,
}

impl GatePanel {
    pub(super) fn of(report: &Report) -> Option<Self> {
        let gate = report.gate.as_ref()?;
        let names_plans = report.plans.len() > 1;
        let lines = |entries: &[GateEntry]| {
            // What no approval covers has to be mended first, so it is listed first.
            let (approvable, others): (Vec<_>, Vec<_>) =
                entries.iter().partition(|entry| entry.fingerprint.is_some());
            let shown = others.into_iter().chain(approvable).take(MOST_LINES);
            shown.map(|entry| GateLine::new(entry, names_plans)).collect()
        };
        Some(Self {
            has_passed: gate.passed,
            status: status(gate, report),
            blocked: lines(&gate.blocked),
            approved: lines(&gate.approved),
            remarks: remarks(gate),
        })
    }
}

impl GateLine {
    fn new(entry: &GateEntry, names_plans: bool) -> Self {
        let subject = match (&entry.address, &entry.plan) {
            (Some(address), Some(plan)) if names_plans => format!("{} in {}", code(address), code(plan)),
            (Some(name), _) | (None, Some(name)) => code(name),
            (None, None) => String::new(),
        };
        Self { subject, reason: entry.reason.clone(), approval: entry.label() }
    }
}

fn status(gate: &Gate, report: &Report) -> String {
    if gate.passed {
        return "Passed".into();
    }
    partly_blocked(gate, report).unwrap_or_else(|| "Blocked".into())
}

fn remarks(gate: &Gate) -> Vec<String> {
    let mut remarks = Vec::new();
    if gate.blocked.iter().any(|entry| entry.fingerprint.is_some()) {
        remarks.push(
            "Each label, on the pull request or after `--approve`, passes that change and no other.".into(),
        );
    }
    if gate.passed && gate.approved.is_empty() {
        remarks.push("Nothing here is blocked.".into());
    }
    for (entries, state) in [(&gate.blocked, "blocked"), (&gate.approved, "approved")] {
        if entries.len() > MOST_LINES {
            let left_out = count(entries.len() - MOST_LINES, &format!("more {state} change"));
            remarks.push(format!("Not listed: {left_out}. `--format json` lists them all."));
        }
    }
    if !gate.unused_approvals.is_empty() {
        let unused = list(gate.unused_approvals.iter().map(code));
        remarks
            .push(format!("No change has the approved fingerprint {unused}. An approval lapses on an edit."));
    }
    remarks
}
