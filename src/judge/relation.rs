//! What the rules that look at a whole plan return.

use super::{Assessment, Capacity, DisturbedWorkload, Finding, Vcpus};
use crate::catalog::{Named, Words};
use crate::groups::Distinct;
use crate::report::{PlayedSnapshot, Range};

/// What a rule that looks at the whole plan has to say. The numbers are positions in the plan.
pub enum Relation {
    Finding {
        on: usize,
        finding: Box<Finding>,
    },
    Cause {
        of: usize,
        cause: usize,
    },
    /// The whole assessment of a resource that cannot be judged without the rest of the plan.
    /// It replaces earlier findings, so one for a cluster or a pool must come from `Family::reassess`, which
    /// runs before workloads are added.
    Assessment {
        of: usize,
        assessment: Box<Assessment>,
    },
    /// More findings and harmless lines. If they tell all that a deletion does, the general finding goes.
    Addition {
        to: usize,
        added: Box<Assessment>,
        tells_the_deletion: bool,
    },
    /// One more sentence for the resource's worst finding.
    Remark {
        on: usize,
        fact: Words,
    },
    /// Takes a rule's findings off the resource, because another finding says the same and more.
    Withdrawal {
        from: usize,
        rule: &'static Named,
    },
    /// A change in another plan reaches these, so a link must carry what they depend on.
    Needed(Vec<usize>),
    Capacity {
        on: usize,
        capacity: Capacity,
    },
    Vcpus {
        of: usize,
        vcpus: Vec<Vcpus>,
    },
    /// Disruption budgets hold some waves of one of the resource's calls.
    HeldWaves {
        on: usize,
        call: usize,
        waves: Range,
    },
    Played(Box<Played>),
}

impl Relation {
    pub fn finding(on: usize, finding: Finding) -> Self {
        Self::Finding { on, finding: Box::new(finding) }
    }
}

/// The result of playing a plan on one snapshot.
pub struct Played {
    /// The position of the snapshot among the run's.
    pub snapshot: usize,
    pub summary: PlayedSnapshot,
    pub workloads: Vec<DisturbedWorkload>,
    /// The indexes of the snapshot's workloads that something is said about.
    pub affected: Distinct<usize>,
    /// The indexes of those that the summary counts.
    pub counted: Distinct<usize>,
    /// The positions in the plan of the resources that were read.
    pub resources: Distinct<usize>,
    pub label_keys: &'static [&'static str],
}
