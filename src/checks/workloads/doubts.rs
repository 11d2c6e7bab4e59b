//! The reasons for which a snapshot's answers cannot be relied on. None of them ever reads as calm.

use super::rules::NOT_CHECKED;
use super::{Subject, facts};
use crate::catalog::Fact;
use crate::drain::ClusterApply;
use crate::groups::{Distinct, distinct};
use crate::judge::{AboutWorkloads, AssessedPlan, Concern, DisturbedWorkload, Finding, Relation, Role};
use crate::prose::{code, count, list};
use crate::report::{Answer, Impact, Severity};
use crate::snapshot::{COMMAND, Snapshot};

/// Pods move with every deployment, so an older snapshot shows a cluster that is no longer there.
const OLDEST_MINUTES: u32 = 24 * 60;

pub struct Doubts<'a> {
    snapshot: &'a Snapshot,
    pub age_minutes: Option<u32>,
    /// Why it may not show the cluster as it is, in whole sentences.
    staleness: Vec<String>,
    not_played: String,
}

impl<'a> Doubts<'a> {
    pub fn of(plan: &AssessedPlan, snapshot: &'a Snapshot, apply: &ClusterApply) -> Self {
        let seconds =
            plan.made_at.zip(snapshot.taken_at).map(|(planned, taken)| planned.saturating_sub(taken));
        let age_minutes = seconds.map(|seconds| u32::try_from(seconds / 60).unwrap_or(u32::MAX));
        let name = &code(&snapshot.name);
        let mut staleness = Vec::new();
        if let Some(minutes) = age_minutes.filter(|&minutes| minutes > OLDEST_MINUTES) {
            staleness
                .push(facts::SnapshotIsOld { name, days: &count(minutes / OLDEST_MINUTES, "day") }.phrase());
        }
        if !apply.differences.is_empty() {
            staleness.push(
                facts::SnapshotDiffers { name, differences: &list(apply.differences.clone()) }.phrase(),
            );
        }
        if snapshot.lacks_some_nodes {
            staleness.push(facts::SnapshotLacksNodes { name }.phrase());
        }
        let names = distinct(apply.not_played.clone())
            .into_iter()
            .map(|index| plan.resources[index].change.display_name());
        Self { snapshot, age_minutes, staleness, not_played: list(names) }
    }

    fn faults(&self) -> Vec<String> {
        let name = &code(&self.snapshot.name);
        let mut faults = self.staleness.clone();
        if self.snapshot.has_one_namespace {
            faults.push(facts::SnapshotHasOneNamespace { name }.phrase());
        }
        if self.snapshot.has_no_budgets {
            faults.push(facts::SnapshotHasNoBudgets { name }.phrase());
        }
        faults
    }

    pub fn sentences(&self) -> Vec<String> {
        let mut sentences = self.faults();
        if !self.not_played.is_empty() {
            sentences.push(facts::ChangesWereNotPlayed { names: &self.not_played }.phrase());
        }
        sentences
    }

    pub fn findings(&self, plan: &AssessedPlan, apply: &ClusterApply) -> Vec<Relation> {
        let faults = self.faults();
        if faults.is_empty() {
            return Vec::new();
        }
        let changed = apply.pools.iter().filter(|pool| !pool.steps.is_empty());
        let mut relations = Vec::new();
        for on in distinct(changed.map(|pool| pool.resource)) {
            relations.push(Relation::finding(on, not_checked(plan, on, &faults.join(" "))));
        }
        relations
    }

    /// Takes back the answers that the snapshot cannot support.
    pub fn weaken(&self, mut workload: DisturbedWorkload, subject: &Subject) -> DisturbedWorkload {
        let is_stale = !self.staleness.is_empty();
        let may_lack_its_budget = self.snapshot.has_no_budgets && !subject.workload.keeper.is_resident();
        if !is_stale && !may_lack_its_budget {
            return workload;
        }
        workload.blocked = workload.blocked.max(Answer::Maybe);
        if is_stale {
            for answer in [&mut workload.down, &mut workload.stranded, &mut workload.lost] {
                *answer = Answer::Maybe.max(*answer);
            }
        }
        if workload.severity == Severity::Calm && !workload.folded {
            workload.severity = Severity::Unassessed;
            workload.outcome = facts::OutcomeIsNotKnown.phrase();
        }
        workload
    }
}

/// A snapshot that was meant for this plan, but is of another cluster, must not pass for a check.
pub fn without_a_snapshot(plan: &AssessedPlan, covered: &Distinct<usize>) -> Vec<Relation> {
    let strays = list(plan.snapshots.iter().filter(|it| it.is_stray()).map(|snapshot| code(&snapshot.name)));
    if strays.is_empty() {
        return Vec::new();
    }
    let why = facts::SnapshotIsStray { strays: &strays }.phrase();
    let mut relations = Vec::new();
    for assessed in &plan.resources {
        let change = &assessed.change;
        let runs_pods = change.kind.role != Role::Other && change.place().is_some();
        let touches_nodes = matches!(assessed.impact(), Impact::Live | Impact::Disrupted)
            || assessed.impact() >= Impact::NodesRemoved;
        if runs_pods && touches_nodes && !covered.contains(&change.index) {
            relations.push(Relation::finding(change.index, not_checked(plan, change.index, &why)));
        }
    }
    relations
}

fn not_checked(plan: &AssessedPlan, on: usize, why: &str) -> Finding {
    let change = &plan.resources[on].change;
    let mut finding =
        NOT_CHECKED.finding(Impact::Unknown, facts::NotChecked { name: &change.display_name(), why });
    if change.resource.partial && plan.snapshots.iter().all(Snapshot::is_stray) {
        finding.remedies = vec![facts::PlanIsPartial.remedy()];
        finding.paste("sh", "terraform show -json tfplan > plan.json".to_owned());
    } else {
        finding.paste("sh", COMMAND.to_owned());
    }
    finding.about_workloads =
        Some(AboutWorkloads { concern: Concern::NotChecked, down: 0, cannot_restart: 0 });
    finding
}
