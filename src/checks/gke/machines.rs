//! Reads machine types, and says what a new one means for quota and for the pods' images.

use super::pool::Pool;
use super::{POOL, facts};
use crate::catalog::Named;
use crate::checks::managed::capacity;
pub use crate::checks::managed::capacity::Machine;
use crate::judge::{Assessed, AssessedPlan, Finding, Relation, ResourceChange, destruction};
use crate::plan::Action;
use crate::prose::code;
use crate::report::{Harm, Impact};

static ARCHITECTURE: Named = Named::new("gke-architecture-changes");

/// Types whose last number counts GPUs, with the vCPUs that come with each GPU.
const VCPUS_PER_GPU: &[(&str, u32)] = &[
    ("a2-highgpu", 12),
    ("a2-ultragpu", 12),
    ("a2-megagpu", 6),
    ("a3-highgpu", 26),
    ("a3-megagpu", 26),
    ("a3-edgegpu", 26),
    ("a3-ultragpu", 28),
    ("a4-highgpu", 28),
    ("a4x-highgpu", 35),
];

/// No series has a longer name than this.
const LONGEST_SERIES: usize = 4;

impl Machine {
    pub fn of(pool: Pool) -> Option<Self> {
        let name = pool.machine_type()?;
        let parts: Vec<&str> = name.split('-').collect();
        let (series, vcpus) = match parts[..] {
            ["custom", vcpus, ..] => ("n1", vcpus.parse().ok()?),
            ["e2", "micro" | "small" | "medium"] | ["e2", "custom", "micro" | "small" | "medium", ..] => {
                ("e2", 2)
            }
            ["f1", "micro"] | ["g1", "small"] => ("n1", 1),
            [series, _, gpus, ..] if gpus.ends_with('g') => {
                let (_, per_gpu) = VCPUS_PER_GPU.iter().find(|(prefix, _)| name.starts_with(prefix))?;
                (series, per_gpu.checked_mul(gpus.trim_end_matches('g').parse().ok()?)?)
            }
            [series, _, vcpus, ..] => (series, vcpus.parse().ok()?),
            _ => return None,
        };
        // The family goes into sentences as plain text.
        if series.len() > LONGEST_SERIES || !series.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            return None;
        }
        Some(Self { family: series.to_ascii_uppercase(), vcpus })
    }
}

pub fn relate(plan: &AssessedPlan) -> Vec<Relation> {
    let mut relations = Vec::new();
    for assessed in &plan.resources {
        let (index, resource) = (assessed.change.index, assessed.change.resource);
        let is_kept = matches!(resource.action, Action::Update | Action::Replace);
        if !resource.is(POOL) || !is_kept || (destruction::is_abandoned(resource) && resource.is_destroyed())
        {
            continue;
        }
        relations.extend(quota(assessed).unwrap_or_default());
        if let Some(finding) = architecture(&assessed.change) {
            relations.push(Relation::finding(index, finding));
        }
    }
    relations
}

fn quota(assessed: &Assessed) -> Option<Vec<Relation>> {
    let resource = assessed.change.resource;
    let (old, new) = (Pool(&resource.before), Pool(&resource.after));
    let new_nodes = match resource.action {
        Action::Replace => new.starting_size(old.zones())?,
        _ => new.size()?.min,
    };
    let (before, after) = ((Machine::of(old)?, old.size()?.min), (Machine::of(new)?, new_nodes));
    Some(capacity::quota(assessed, before, after, old.machine_type() != new.machine_type()))
}

fn architecture(change: &ResourceChange) -> Option<Finding> {
    let (old, new) = (Pool(&change.resource.before), Pool(&change.resource.after));
    let becomes_arm = new.is_arm()?;
    if old.is_arm()? == becomes_arm || old.has_no_nodes() {
        return None;
    }
    let (name, machine) = (&change.display_name(), &code(new.machine_type()?));
    let mut finding = ARCHITECTURE.general_finding(Impact::Disrupted);
    if becomes_arm {
        finding.add(facts::BecomesArm { name, machine });
    } else {
        finding.add(facts::LeavesArm { name, machine });
    }
    finding.harm(&[Harm::Downtime]);
    Some(finding)
}
