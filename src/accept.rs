//! Impacts that a reviewer has accepted, so that `--fail-on` can stay on.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use crate::decode::{NotUnicode, decode};
use crate::report::prose::code;
use crate::report::{Impact, Report, ResourceReport};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Acceptance {
    pub address: String,
    pub impact: Impact,
    pub reason: String,
    /// Limits it to the plan of this name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub plan: Option<String>,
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
    /// An acceptance covers its impact and any milder one, except that accepting churn on nodes never
    /// accepts that something is deleted or disrupted.
    fn covers(&self, impact: Impact) -> bool {
        let is_loss = matches!(impact, Impact::ResourceDestroyed | Impact::Disrupted);
        let accepts_churn = matches!(
            self.impact,
            Impact::NodesRecreated | Impact::NodesRemoved | Impact::NodesRecreatedLater
        );
        impact <= self.impact && !(is_loss && accepts_churn)
    }
}

/// Marks what is accepted, and warns of each acceptance that covers nothing.
pub fn apply(accepted: &[Acceptance], report: &mut Report) {
    let mut by_address: HashMap<&str, Vec<usize>> = HashMap::new();
    for (index, acceptance) in accepted.iter().enumerate() {
        by_address.entry(&acceptance.address).or_default().push(index);
    }
    let mut is_used = vec![false; accepted.len()];
    for plan in &mut report.plans {
        for resource in &mut plan.resources {
            let Some(candidates) = by_address.get(resource.address.as_str()) else { continue };
            let mut candidates = candidates.clone();
            candidates.retain(|&index| accepted[index].plan.as_ref().is_none_or(|name| *name == plan.name));
            let used = covering(resource, accepted, &candidates);
            resource.accepted = used.first().map(|&index| accepted[index].reason.clone());
            for index in used {
                is_used[index] = true;
            }
        }
    }
    for (acceptance, is_used) in accepted.iter().zip(is_used) {
        if !is_used {
            report.warnings.push(format!(
                "The acceptance of {} on {} covers nothing: the address has no change, or one that it does \
                 not cover.",
                code(acceptance.impact),
                code(&acceptance.address)
            ));
        }
    }
}

/// The candidates that together cover every impact of the resource. Empty if they leave one uncovered.
fn covering(resource: &ResourceReport, accepted: &[Acceptance], candidates: &[usize]) -> Vec<usize> {
    let of_findings = resource.findings.iter().map(|finding| finding.impact);
    let mut used = Vec::new();
    for impact in [resource.impact].into_iter().chain(of_findings) {
        let covers: Vec<usize> =
            candidates.iter().copied().filter(|&index| accepted[index].covers(impact)).collect();
        if covers.is_empty() {
            return Vec::new();
        }
        used.extend(covers);
    }
    used
}
