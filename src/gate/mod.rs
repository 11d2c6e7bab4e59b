//! Decides whether the plans of a report may be applied.

mod fingerprint;
mod pattern;
mod policy;
#[cfg(feature = "cli")]
mod policy_file;
mod reasons;
mod threshold;

use std::collections::HashSet;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

pub use fingerprint::{fingerprint, parse_fingerprint};
use policy::Policy;
#[cfg(feature = "cli")]
pub use policy_file::read_policy;
pub use threshold::Threshold;

use crate::report::{Gate, GateCause, GateEntry, PlanReport, Report, ResourceReport, Selector, Status};

/// What the user asked of the gate. A saved report stores it, so no field is ever renamed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Terms {
    pub fail_on: Vec<Threshold>,
    pub policy: Option<Policy>,
    /// The fingerprints of the changes that may pass.
    pub approved: Vec<String>,
}

pub fn decide(terms: &Terms, report: &Report) -> Gate {
    let approved: HashSet<&str> = terms.approved.iter().map(String::as_str).collect();
    let mut gate = Gate::default();
    for unread in &report.errors {
        let entry = GateEntry { plan: Some(unread.name.clone()), ..GateEntry::default() };
        gate.blocked.push(explained(GateEntry { cause: GateCause::Unread, ..entry }));
    }
    for plan in &report.plans {
        decide_plan(terms, &approved, plan, &mut gate);
    }

    // Every report is at least this bad, even one without a change.
    let mildest = terms.fail_on.iter().find(|threshold| threshold.is_mildest());
    if let Some(threshold) = mildest
        && gate.blocked.is_empty()
    {
        let entry = GateEntry { matched: vec![threshold.selector()], ..GateEntry::default() };
        gate.blocked.push(explained(entry));
    }

    let resources = report.plans.iter().flat_map(|plan| &plan.resources);
    let present: HashSet<&str> = resources.map(|resource| resource.fingerprint.as_str()).collect();
    let unused = terms.approved.iter().filter(|fingerprint| !present.contains(fingerprint.as_str()));
    gate.unused_approvals = unused.unique().cloned().collect();
    gate.passed = gate.blocked.is_empty();
    gate
}

fn decide_plan(terms: &Terms, approved: &HashSet<&str>, plan: &PlanReport, gate: &mut Gate) {
    let mut of_plan = GateEntry { plan: Some(plan.name.clone()), ..GateEntry::default() };
    let mut section = None;
    if let Some(policy) = &terms.policy {
        match policy.section_for(&plan.name) {
            Some((pattern, found)) if found.blocks_anything() => {
                of_plan.pattern = Some(pattern.into());
                section = Some(found);
            }
            Some(_) => {}
            None => {
                gate.blocked.push(explained(GateEntry { cause: GateCause::NoPattern, ..of_plan.clone() }))
            }
        }
    }
    if section.is_none() && terms.fail_on.is_empty() {
        return;
    }

    // What a plan does not show may be just what the gate is there to stop.
    if plan.status != Status::Complete {
        let cause = if plan.status == Status::Errored { GateCause::Errored } else { GateCause::Incomplete };
        gate.blocked.push(explained(GateEntry { cause, ..of_plan.clone() }));
    }

    for resource in &plan.resources {
        let by_policy = section.map(|section| section.blocking(resource)).unwrap_or_default();
        let by_flag = reached(&terms.fail_on, resource);
        if by_policy.is_empty() && by_flag.is_empty() && !resource.apply_fails {
            continue;
        }
        let mut entry = GateEntry { address: Some(resource.address.clone()), ..of_plan.clone() };
        if by_policy.is_empty() && !resource.apply_fails {
            entry.pattern = None;
        }
        entry.matched = by_policy.into_iter().chain(by_flag).unique().collect();

        if resource.apply_fails {
            gate.blocked.push(explained(GateEntry { cause: GateCause::ApplyFails, ..entry }));
            continue;
        }
        entry.fingerprint = Some(resource.fingerprint.clone());
        if approved.contains(resource.fingerprint.as_str()) || resource.accepted.is_some() {
            gate.approved.push(explained(entry));
        } else {
            gate.blocked.push(explained(entry));
        }
    }
}

fn reached(thresholds: &[Threshold], resource: &ResourceReport) -> Vec<Selector> {
    let reached = thresholds.iter().filter(|threshold| threshold.is_reached_by(resource));
    reached.map(Threshold::selector).collect()
}

fn explained(entry: GateEntry) -> GateEntry {
    GateEntry { reason: reasons::of(&entry), ..entry }
}
