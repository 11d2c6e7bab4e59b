//! The gate's result, and how to pass it.

use serde::{Deserialize, Serialize};

use crate::groups::Distinct;
use crate::prose::{code, count, list, located};
use crate::report::gate::LABEL_PREFIX;
use crate::report::{Gate, GateEntry};
use crate::results::Results;

/// Its text is prose.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GateText {
    pub passed: bool,
    /// What goes before the headline, with its space. It is empty if the gate is passed.
    pub lead: String,
    /// "Passed", or "Blocked in 1 of 3 plans".
    pub status: String,
    /// One whole sentence.
    pub result: String,
    /// How to pass. It is empty where no approval would help.
    pub advice: String,
    pub blocked: Vec<GateLine>,
    pub approved: Vec<GateLine>,
    /// On the approvals that have lapsed, and on what is not listed.
    pub remarks: Vec<GateLine>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GateLine {
    pub text: String,
    /// The pull request label that would approve it.
    pub label: Option<String>,
}

const HOW_TO_APPROVE: &str = "To approve a change, add its label to the pull request, or give the digits \
                              to `--approve`. An approval lapses if that change or its outcome differs.";

impl GateText {
    pub fn of(results: &Results) -> Option<Self> {
        Self::of_first(results, usize::MAX)
    }

    /// Lists at most so many of the blocked changes, and of the approved ones.
    pub fn of_first(results: &Results, most: usize) -> Option<Self> {
        let gate = results.gate.as_ref()?;
        let subject = |entry| subject(entry, results.is_fleet());
        // What no approval covers has to be mended first, so it is listed first.
        let (approvable, unapprovable): (Vec<_>, Vec<_>) =
            gate.blocked.iter().partition(|entry| entry.fingerprint.is_some());
        let mut blocked = Vec::new();
        for entry in unapprovable.iter().chain(&approvable).take(most) {
            blocked.push(GateLine {
                text: format!("{}: {}", subject(entry), entry.reason),
                label: entry.label(),
            });
        }
        if let (Some(fingerprint), 2..) = (&gate.fingerprint, approvable.len()) {
            let text = format!("All {} changes together.", approvable.len());
            let label = Some(format!("{LABEL_PREFIX}{fingerprint}"));
            blocked.insert(unapprovable.len().min(most), GateLine { text, label });
        }
        let approved =
            gate.approved.iter().take(most).map(|entry| plain(format!("Approved: {}.", subject(entry))));
        let result = match approvable.len() {
            _ if gate.passed => "The gate is passed.".into(),
            0 => "Blocked, and no approval can pass it.".into(),
            1 if unapprovable.is_empty() => "Blocked: 1 change needs approval.".into(),
            changes if unapprovable.is_empty() => format!("Blocked: {changes} changes need approval."),
            changes => format!("Blocked: approving {} will not be enough.", count(changes, "change")),
        };
        let advice = if approvable.is_empty() { "" } else { HOW_TO_APPROVE };
        let (status, lead) = match partly_blocked(gate, results) {
            _ if gate.passed => ("Passed".into(), String::new()),
            // The headline may be about a plan that passes, so it must not read as the reason.
            Some(share) => (share.clone(), format!("{share}. ")),
            None => ("Blocked".into(), "Blocked: ".into()),
        };
        let (approved, remarks) = (approved.collect(), remarks(gate, most));
        Some(Self {
            passed: gate.passed,
            lead,
            status,
            result,
            advice: advice.into(),
            blocked,
            approved,
            remarks,
        })
    }

    /// All its lines, in the order in which they are read.
    pub fn lines(&self) -> Vec<&GateLine> {
        self.blocked.iter().chain(&self.approved).chain(&self.remarks).collect()
    }
}

fn plain(text: String) -> GateLine {
    GateLine { text, label: None }
}

fn remarks(gate: &Gate, most: usize) -> Vec<GateLine> {
    let mut remarks = Vec::new();
    if !gate.unused_approvals.is_empty() {
        let unused = list(gate.unused_approvals.iter().map(code));
        remarks.push(plain(format!(
            "No change has the approved fingerprint {unused}. It may have been edited since."
        )));
    }
    let left_out = gate.blocked.len().saturating_sub(most) + gate.approved.len().saturating_sub(most);
    if left_out > 0 {
        remarks.push(plain(format!(
            "Not listed: {}. `--format json` lists them all.",
            count(left_out, "more change")
        )));
    }
    remarks
}

/// "Blocked in 1 of 3 plans", where the gate blocks some inputs and passes others.
fn partly_blocked(gate: &Gate, results: &Results) -> Option<String> {
    let blocked: Distinct<&String> = gate.blocked.iter().filter_map(|entry| entry.plan.as_ref()).collect();
    let inputs = results.plans.len() + results.errors.len();
    if blocked.is_empty() || blocked.len() >= inputs {
        return None;
    }
    Some(format!("Blocked in {} of {inputs} plans", blocked.len()))
}

fn subject(entry: &GateEntry, names_plans: bool) -> String {
    match (&entry.address, &entry.plan) {
        (Some(address), Some(plan)) => located(address, plan, names_plans),
        (Some(name), _) | (None, Some(name)) => code(name),
        (None, None) => "This run".into(),
    }
}
