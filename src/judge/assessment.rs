//! What the rules have established about one resource.

use super::Finding;
use super::dependents::Elsewhere;
use crate::plan::Resource;
use crate::report::{AccessChange, Impact, Range};
use crate::roll::Schedule;

/// What a resource type's rules return.
#[derive(Default)]
pub struct Assessment {
    pub findings: Vec<Finding>,
    /// Changed lines that touch nothing and need no finding. An updated line that is neither here nor
    /// behind a finding makes the resource `not_assessed`.
    pub harmless: Vec<usize>,
    /// The rest of the plan shows that this creation does no more than add something.
    pub merely_adds: bool,
    /// The impact of the action itself, where no finding states it.
    pub least_impact: Impact,
    pub schedule: Option<Schedule>,
    /// Today's size of a pool.
    pub nodes: Option<Range>,
    /// The positions of the clusters and pools that depend on it.
    pub affects: Vec<usize>,
    /// The same in the run's other plans.
    pub affects_elsewhere: Vec<Elsewhere>,
    /// The positions of the other resources because of which a change needs no finding.
    pub rests_on: Vec<usize>,
    pub access: Vec<AccessChange>,
    pub capacity: Option<Capacity>,
    pub vcpus: Vec<Vcpus>,
}

impl Assessment {
    pub fn at_least(least_impact: Impact) -> Self {
        Self { least_impact, ..Self::default() }
    }

    /// Puts the time of a wave into the schedule: the resource's own, or else the one that is assumed.
    pub(super) fn at_pace(mut self, resource: &Resource, assumed: Range) -> Self {
        if let Some(schedule) = &mut self.schedule {
            schedule.minutes_per_wave = resource.measured_wave.unwrap_or(assumed);
            schedule.is_measured = resource.measured_wave.is_some();
        }
        self
    }

    pub(super) fn add(&mut self, other: Self) {
        self.findings.extend(other.findings);
        self.harmless.extend(other.harmless);
        self.least_impact = self.least_impact.max(other.least_impact);
        self.affects.extend(other.affects);
        self.affects.sort_unstable();
        self.affects.dedup();
        self.affects_elsewhere.extend(other.affects_elsewhere);
        self.access.extend(other.access);
    }

    pub fn of(findings: Vec<Finding>) -> Self {
        Self { findings, ..Self::default() }
    }
}

/// A cluster's nodes through the apply.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Capacity {
    pub before: u32,
    /// The fewest that can run pods at any moment, if the changes to its pools overlap.
    pub lowest: u32,
    /// When the apply ends, before any autoscaler has caught up.
    pub after: u32,
}

/// The vCPUs of one machine family through the apply. Quota is granted by family.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Vcpus {
    /// Such as `N2`.
    pub family: String,
    pub before: u32,
    /// The most at any moment, if the plan shows how the nodes are replaced.
    pub peak: Option<u32>,
    pub after: u32,
}
