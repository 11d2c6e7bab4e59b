//! Impacts that a reviewer has accepted, so that `--fail-on` can stay on.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use crate::decode::{NotUnicode, decode};
use crate::report::prose::code;
use crate::report::{Impact, Report};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Acceptance {
    pub address: String,
    /// Covers this impact and any milder one.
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

/// Marks what is accepted, and warns of each acceptance that covers nothing.
pub fn apply(accepted: &[Acceptance], report: &mut Report) {
    let mut by_address: HashMap<&str, Vec<usize>> = HashMap::new();
    accepted
        .iter()
        .enumerate()
        .for_each(|(index, entry)| by_address.entry(&entry.address).or_default().push(index));
    let mut used = vec![false; accepted.len()];
    for plan in report.plans.iter_mut().filter(|_| !accepted.is_empty()) {
        for resource in &mut plan.resources {
            for &index in by_address.get(resource.address.as_str()).into_iter().flatten() {
                let entry = &accepted[index];
                if resource.impact <= entry.impact
                    && entry.plan.as_ref().is_none_or(|name| *name == plan.name)
                {
                    resource.accepted.get_or_insert_with(|| entry.reason.clone());
                    used[index] = true;
                }
            }
        }
    }
    report.warnings.extend(accepted.iter().zip(used).filter(|(_, used)| !used).map(|(entry, _)| {
        format!(
            "The acceptance of {} on {} covers nothing: the address has no change, or a worse one.",
            code(entry.impact),
            code(&entry.address)
        )
    }));
}
