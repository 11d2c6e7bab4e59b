//! All that the analysis has established. The gate and every front read these facts, so that none has to take a
//! sentence, a path or an address apart again. The public report is made from them last.
//!
//! A field without a comment means what it does in that report.

mod standing;

pub use standing::{Caveat, Mishap, Standing};

use crate::diff::Leaf;
use crate::diff::reader::{Changes, Diff};
use crate::judge::{Capacity, DisturbedWorkload, Finding, Platform, Role, Vcpus};
use crate::plan::{Reason, Tally, VersionRange};
use crate::report::{
    AccessChange, Action, Applied, Apply, Cause, Cluster, FailedCheck, Gate, Harm, Impact, Member, Order,
    PlayedSnapshot, Range, Severity, Source, Status, Summary, Unread,
};
use crate::roll::Schedule;

/// One run, over one plan or several.
#[derive(Clone, Debug, Default)]
pub struct Results {
    pub verdict: Impact,
    pub severity: Severity,
    pub harms: Vec<Harm>,
    pub headline: String,
    pub plans: Vec<PlanResult>,
    /// The places of each finding that one change causes, worst first.
    pub groups: Vec<Vec<Member>>,
    pub errors: Vec<Unread>,
    pub skipped: u32,
    pub warnings: Vec<String>,
    pub gate: Option<Gate>,
}

#[derive(Clone, Debug, Default)]
pub struct PlanResult {
    pub name: String,
    pub status: Status,
    pub verdict: Impact,
    pub severity: Severity,
    pub harms: Vec<Harm>,
    pub headline: String,
    pub summary: Summary,
    /// What a link had no room to list.
    pub unlisted: Tally,
    pub warnings: Vec<String>,
    pub resources: Vec<ResourceResult>,
    pub drift: Vec<EntryResult>,
    pub outputs: Vec<EntryResult>,
    pub failed_checks: Vec<FailedCheck>,
    pub workloads: Option<Vec<DisturbedWorkload>>,
    pub snapshots: Vec<PlayedSnapshot>,
    pub apply: Option<Apply>,
}

#[derive(Clone, Debug)]
pub struct ResourceResult {
    pub address: String,
    /// Each `module.NAME[KEY]` of the address, outermost first.
    pub modules: Vec<String>,
    /// The address inside its module.
    pub local_address: String,
    pub resource_type: String,
    /// Its position among all the plan's entries, of which only some have a result.
    pub position_in_plan: usize,
    pub source: Option<Source>,
    pub deposed: Option<String>,
    pub moved_from: Option<String>,
    pub imported: bool,
    pub name: Option<String>,
    /// What its own attributes call it, for a type whose rules give it no name.
    pub real_name: Option<String>,
    pub platform: Option<&'static Platform>,
    pub role: Role,
    pub cluster: Option<Cluster>,
    /// The provider versions that could have made this entry.
    pub provider: VersionRange,

    pub action: Action,
    pub order: Option<Order>,
    pub reason: Option<Reason>,
    pub forces_replacement: Vec<String>,
    pub changes: Changes,
    pub caused_by: Vec<String>,
    pub cause_chain: Vec<Cause>,

    pub findings: Vec<Finding>,
    pub impact: Impact,
    pub severity: Severity,
    /// The severity of what the change does, whether or not the apply gets that far.
    pub effect_severity: Severity,
    pub harms: Vec<Harm>,
    pub perpetual: bool,
    pub apply_fails: bool,
    /// It touches nothing by itself, but brings another change about.
    pub is_only_a_cause: bool,
    /// Some changed line is neither behind a finding nor known to be harmless.
    pub has_unexplained_line: bool,
    pub untold_impact: Option<Impact>,
    pub access: Vec<AccessChange>,
    pub affects: Vec<String>,
    /// The clusters of the resources in its `affects`.
    pub affected_clusters: Vec<Cluster>,

    pub nodes: Option<Range>,
    /// Something other than Terraform may change the pool's size at any time.
    pub autoscales: bool,
    pub schedule: Option<Schedule>,
    /// The plan was played on a snapshot of its cluster.
    pub is_played: bool,
    /// The nodes of its whole cluster. One changed pool of each cluster has this, and only where the plan
    /// shows every pool.
    pub capacity: Option<Capacity>,
    /// The vCPUs of a changed pool, with one entry for each machine family.
    pub vcpus: Vec<Vcpus>,

    pub fingerprint: String,
    pub accepted: Option<String>,
    pub applied: Option<Applied>,
    /// Its apply ended in an error of its own. After a timeout or an interruption the change goes on instead.
    pub was_refused: bool,
}

/// A drifted resource or a changed output.
#[derive(Clone, Debug)]
pub struct EntryResult {
    pub address: String,
    pub action: Action,
    pub changes: Changes,
}

impl Results {
    /// Whether it has several plans, so that a resource must be named together with its own.
    pub fn is_fleet(&self) -> bool {
        self.plans.len() > 1
    }

    /// Those of every plan.
    pub fn resources(&self) -> impl Iterator<Item = &ResourceResult> {
        self.plans.iter().flat_map(|plan| &plan.resources)
    }

    /// Those of every plan.
    pub fn workloads(&self) -> impl Iterator<Item = &DisturbedWorkload> {
        self.plans.iter().flat_map(|plan| plan.workloads.iter().flatten())
    }

    /// Terraform's counts, over all plans.
    pub fn total(&self) -> Summary {
        self.plans.iter().fold(Summary::default(), |sum, PlanResult { summary, .. }| Summary {
            add: sum.add.saturating_add(summary.add),
            change: sum.change.saturating_add(summary.change),
            destroy: sum.destroy.saturating_add(summary.destroy),
        })
    }

    /// Makes every diff show the literal text.
    pub fn show_literally(&mut self) {
        for plan in &mut self.plans {
            for resource in &mut plan.resources {
                resource.changes.show_literally();
            }
            for entry in plan.drift.iter_mut().chain(&mut plan.outputs) {
                entry.changes.show_literally();
            }
        }
    }
}

impl ResourceResult {
    pub fn diff(&self) -> &Diff {
        self.changes.diff()
    }

    /// Every change of an update. Of anything else, only what forces it.
    pub fn telling_changes(&self) -> impl Iterator<Item = &Leaf<'static>> {
        self.changes.leaves.iter().filter(|leaf| self.action == Action::Update || leaf.forces)
    }

    pub fn changes_behind(&self, finding: &Finding) -> impl Iterator<Item = &Leaf<'static>> {
        finding.lines.iter().map(|line| &self.changes.leaves[line.change])
    }

    /// Its calls, if any of them recreates nodes now.
    pub fn rolling_schedule(&self) -> Option<&Schedule> {
        self.schedule.as_ref().filter(|schedule| schedule.has_rolls())
    }
}
