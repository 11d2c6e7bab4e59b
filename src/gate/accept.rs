//! Impacts that a reviewer has accepted, so that the gate can stay on.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::pattern::tidy;
use super::selectors::{Effect, effects};
use crate::decode::{NotUnicode, decode};
use crate::groups::Map;
use crate::prose::code;
use crate::report::{Harm, Impact};
use crate::results::{ResourceResult, Results};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Acceptance {
    pub address: String,
    pub impact: Impact,
    /// It covers these harms and no others.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub harms: Vec<Harm>,
    pub reason: String,
    /// The plan that it was written for. It may be left out where a run has one plan.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub plan: Option<String>,
    /// The last day on which it holds, as `2027-01-31`. The library has no clock, so its caller checks that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expires: Option<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum AcceptError {
    #[error(transparent)]
    Encoding(#[from] NotUnicode),
    #[error("This is not a file of accepted impacts: {0}.")]
    Shape(#[from] serde_json::Error),
    #[error("This file of accepted impacts is version {0}, and this nodequake reads version 1.")]
    Version(u32),
    #[error("The acceptance of {} gives no reason.", code(.0))]
    NoReason(String),
}

pub fn read(bytes: &[u8]) -> Result<Vec<Acceptance>, AcceptError> {
    #[derive(Deserialize)]
    struct Header {
        version: u32,
    }
    #[derive(Deserialize)]
    struct File {
        accepted: Vec<Acceptance>,
    }
    let text = decode(bytes).strict()?;
    let Header { version } = serde_json::from_str(&text)?;
    if version != 1 {
        return Err(AcceptError::Version(version));
    }
    let File { accepted } = serde_json::from_str(&text)?;
    match accepted.iter().find(|acceptance| acceptance.reason.trim().is_empty()) {
        Some(acceptance) => Err(AcceptError::NoReason(acceptance.address.clone())),
        None => Ok(accepted),
    }
}

impl Acceptance {
    /// It covers its impact and any milder one, except that accepting churn on nodes never accepts that
    /// something is deleted or disrupted.
    fn covers_impact(&self, impact: Impact) -> bool {
        let is_loss = matches!(impact, Impact::ResourceDestroyed | Impact::Disrupted);
        let accepts_churn = matches!(
            self.impact,
            Impact::NodesRecreated | Impact::NodesRemoved | Impact::NodesRecreatedLater
        );
        impact <= self.impact && !(is_loss && accepts_churn)
    }

    fn covers(&self, effect: &Effect) -> bool {
        let is_named = |harm: &Harm| {
            let goes_without_saying = *harm == Harm::Downtime && self.impact == Impact::ClusterDestroyed;
            self.harms.contains(harm) || goes_without_saying
        };
        self.covers_impact(effect.impact) && effect.harms.iter().all(is_named)
    }
}

/// Marks what is accepted, and warns of each acceptance that covers nothing.
pub fn apply(accepted: &[Acceptance], results: &mut Results) {
    let is_one_workspace = results.plans.len() + results.errors.len() == 1;
    let mut by_address: Map<&str, Vec<usize>> = Map::default();
    for (index, acceptance) in accepted.iter().enumerate() {
        by_address.get_or_default(&acceptance.address).push(index);
    }
    let mut is_used = vec![false; accepted.len()];
    // For each acceptance, what it would have to say to cover the change at its address.
    let mut lacks: Vec<Option<String>> = vec![None; accepted.len()];
    for plan in &mut results.plans {
        for resource in &mut plan.resources {
            let mut candidates = Vec::new();
            for &index in by_address.get(resource.address.as_str()).into_iter().flatten() {
                match &accepted[index].plan {
                    Some(name) if tidy(name) != tidy(&plan.name) => {}
                    None if !is_one_workspace => lacks[index] = Some(plan_advice(&plan.name)),
                    _ => {
                        lacks[index] = harms_advice(&accepted[index], resource);
                        candidates.push(index);
                    }
                }
            }
            let used = covering(resource, accepted, &candidates);
            resource.accepted = used.first().map(|&index| accepted[index].reason.clone());
            for index in used {
                is_used[index] = true;
            }
        }
    }
    for (index, Acceptance { impact, address, .. }) in accepted.iter().enumerate() {
        if !is_used[index] {
            let why =
                lacks[index].as_deref().unwrap_or("the address has no change, or one that it does not cover");
            let (impact, address) = (code(impact), code(address));
            results.warnings.push(format!("The acceptance of {impact} on {address} covers nothing: {why}."));
        }
    }
}

fn plan_advice(plan_name: &str) -> String {
    format!("this run has several plans, so it must name its `plan`, such as {}", code(plan_name))
}

fn harms_advice(acceptance: &Acceptance, resource: &ResourceResult) -> Option<String> {
    if resource.harms.iter().all(|harm| acceptance.harms.contains(harm)) {
        return None;
    }
    let harms = resource.harms.iter().map(|harm| format!("\"{harm}\"")).join(", ");
    Some(format!("the change does harm that it does not name. If that is meant, add `\"harms\": [{harms}]`"))
}

/// The candidates that together cover every effect of the resource. Empty if they leave one uncovered.
fn covering(resource: &ResourceResult, accepted: &[Acceptance], candidates: &[usize]) -> Vec<usize> {
    let mut used = Vec::new();
    if candidates.is_empty() {
        return used;
    }
    for effect in effects(resource) {
        let used_before = used.len();
        used.extend(candidates.iter().copied().filter(|&index| accepted[index].covers(&effect)));
        if used.len() == used_before {
            return Vec::new();
        }
    }
    used
}
