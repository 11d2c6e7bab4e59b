//! A plan with what has been established about each of its resources.

use std::cmp::Reverse;

use super::dependents::Dependents;
use super::{
    Assessed, Played, Relation, ResourceChange, Role, causes, destruction, facts, identity, ordinary,
};
use crate::catalog::Fact;
use crate::groups::Groups;
use crate::plan::Value;
use crate::report::{Impact, Range};
use crate::snapshot::Snapshot;

/// Every resource of a plan, in the plan's order.
pub struct AssessedPlan<'a> {
    pub name: &'a str,
    pub resources: Vec<Assessed<'a>>,
    pub dependents: Dependents,
    /// Some change reaches a cluster or pool through what that depends on.
    pub(super) affects_dependents: bool,
    /// A link that is made of it must carry all that a snapshot would be played with.
    pub awaits_a_snapshot: bool,
    pub(super) minutes_per_wave: Range,
    /// When Terraform made the plan, in seconds since 1970.
    pub made_at: Option<u64>,
    /// All the snapshots of the run, and the results on those that are of this plan's clusters.
    pub snapshots: &'a [Snapshot],
    pub played: Vec<Played>,
    /// The indexes of the snapshots that may be of its clusters.
    pub candidate_snapshots: Vec<usize>,
}

fn is_shown_by_snapshots(entry: &Assessed) -> bool {
    !(entry.change.kind.snapshot_context)().is_empty()
}

impl<'a> AssessedPlan<'a> {
    pub fn changes(&self) -> impl Iterator<Item = &ResourceChange<'a>> {
        self.resources.iter().map(|resource| &resource.change)
    }

    /// The unchanged attributes of a resource that rules read, which a link must therefore carry.
    pub fn context(&self, index: usize) -> Vec<String> {
        let Assessed { change, is_read_by_relation, .. } = &self.resources[index];
        let mut paths = (change.kind.context)(change.resource);
        paths.extend(ordinary::context(change));
        if self.affects_dependents {
            paths.extend((change.kind.dependency_context)());
        }
        if self.awaits_a_snapshot || !self.played.is_empty() {
            paths.extend((change.kind.snapshot_context)());
        }
        if *is_read_by_relation || self.is_kept_for_a_snapshot(index) {
            paths.extend(super::paths(causes::IDENTIFIERS));
            paths.extend(super::paths(identity::NAMES));
            paths.extend(super::paths(identity::SCOPES));
        }
        paths
    }

    /// Whether a link must carry the resource's values.
    pub fn needs_values(&self, index: usize) -> bool {
        self.resources[index].needs_values() || self.is_kept_for_a_snapshot(index)
    }

    /// Whether it changes a cluster or pool that a snapshot can show, and was played on none.
    pub fn could_use_a_snapshot(&self) -> bool {
        let changes_nodes = |entry: &Assessed| is_shown_by_snapshots(entry) && entry.impact() != Impact::None;
        self.played.is_empty() && self.resources.iter().any(changes_nodes)
    }

    fn is_kept_for_a_snapshot(&self, index: usize) -> bool {
        self.awaits_a_snapshot && is_shown_by_snapshots(&self.resources[index])
    }

    pub(super) fn add(&mut self, relation: Relation) {
        match relation {
            Relation::Finding { on, finding } => {
                self.mark_as_read(&[on]);
                self.mark_as_read(&finding.rests_on);
                self.resources[on].assessment.findings.push(*finding);
            }
            Relation::Cause { of, cause } => self.resources[of].change.cause = Some(cause),
            Relation::Assessment { of, assessment } => {
                self.mark_as_read(&assessment.rests_on);
                for finding in &assessment.findings {
                    self.mark_as_read(&finding.rests_on);
                }
                self.affects_dependents |= !assessment.affects.is_empty();
                self.resources[of].assessment =
                    assessment.at_pace(self.resources[of].change.resource, self.minutes_per_wave);
            }
            Relation::Addition { to, added, tells_the_deletion } => {
                self.mark_as_read(added.rests_on.iter().chain([&to]));
                self.affects_dependents |= !added.affects.is_empty();
                let assessment = &mut self.resources[to].assessment;
                if tells_the_deletion {
                    assessment.findings.retain(|finding| !destruction::is_general(finding));
                }
                assessment.add(*added);
            }
            Relation::Remark { on, fact } => {
                let findings = self.resources[on].assessment.findings.iter_mut();
                if let Some(worst) = findings.min_by_key(|finding| Reverse(finding.impact)) {
                    worst.add(fact);
                }
            }
            Relation::Withdrawal { from, rule } => {
                self.resources[from].assessment.findings.retain(|finding| finding.rule.id != rule.id);
            }
            Relation::Needed(positions) => {
                self.affects_dependents = true;
                self.mark_as_read(&positions);
            }
            Relation::Capacity { on, capacity } => self.resources[on].assessment.capacity = Some(capacity),
            Relation::Vcpus { of, vcpus } => self.resources[of].assessment.vcpus = vcpus,
            Relation::HeldWaves { on, call, waves } => {
                if let Some(schedule) = &mut self.resources[on].assessment.schedule {
                    schedule.calls[call].roll.held_waves = waves;
                }
            }
            Relation::Played(played) => {
                self.mark_as_read(&played.resources);
                self.played.push(*played);
            }
        }
    }

    /// Does what is left once every relation has been added.
    pub(super) fn finish(&mut self) {
        let causes: Vec<usize> = self.changes().filter_map(|change| change.cause).collect();
        self.mark_as_read(&causes);
        self.count_rolling_pools();
        self.withhold_masked_snippets();
    }

    fn mark_as_read<'p>(&mut self, positions: impl IntoIterator<Item = &'p usize>) {
        for &position in positions {
            self.resources[position].is_read_by_relation = true;
        }
    }

    fn count_rolling_pools(&mut self) {
        let mut by_cluster = Groups::default();
        for assessed in &self.resources {
            let change = &assessed.change;
            if assessed.rolling_schedule().is_some()
                && change.kind.role == Role::Pool
                && let Some(place) = change.place()
                && place.cluster.is_some()
            {
                by_cluster.add(place, change.index);
            }
        }
        for pools in by_cluster.into_values() {
            for &pool in &pools {
                if let Some(schedule) = &mut self.resources[pool].assessment.schedule {
                    schedule.other_pools_rolling = pools.len() as u32 - 1;
                }
            }
        }
    }

    /// A snippet with a mask in place of a name would do something else when pasted, so it is left out.
    fn withhold_masked_snippets(&mut self) {
        let findings = self.resources.iter_mut().flat_map(|resource| &mut resource.assessment.findings);
        let workloads = self.played.iter_mut().flat_map(|played| &mut played.workloads);
        let of_workloads = workloads.flat_map(|workload| &mut workload.remedies);
        for remedy in findings.flat_map(|finding| &mut finding.remedies).chain(of_workloads) {
            if remedy.code.as_deref().is_some_and(|code| Value::from(code).is_masked()) {
                remedy.code = None;
                remedy.language = None;
                remedy.text = facts::SnippetWithheld { text: &remedy.text }.phrase();
            }
        }
    }
}
