//! Plays a plan on the snapshots of its clusters, and turns the workloads' fates into findings.

mod doubts;
mod findings;
mod fixes;
mod refusals;
mod rules;
mod troubles;

use itertools::Itertools;

use crate::catalog::Fact;
use crate::catalog::facts::workloads as facts;
use crate::drain::{self, ClusterApply, Fate, HeldWaves, Outcome, Pool};
use crate::groups::Distinct;
use crate::judge::{AssessedPlan, DisturbedWorkload, Family, Played, Relation};
use crate::prose::code;
use crate::report::{Answer, PlayedSnapshot, Severity};
use crate::snapshot::{self, Budget, Keeper, Snapshot};
use crate::sort;
use doubts::Doubts;
use troubles::Trouble;

pub static FAMILY: Family = Family { relations: &[relate], ..Family::EMPTY };

/// A workload, and what the apply does to it.
struct Subject<'a> {
    snapshot: &'a Snapshot,
    apply: &'a ClusterApply,
    fate: &'a Fate,
    workload: &'a snapshot::Workload,
    /// It is a DaemonSet or belongs to the platform, so a restart is no news.
    is_background: bool,
}

impl<'a> Subject<'a> {
    fn new(snapshot: &'a Snapshot, apply: &'a ClusterApply, fate: &'a Fate) -> Self {
        let workload = &snapshot.workloads[fate.workload];
        Self { snapshot, apply, fate, workload, is_background: is_background(workload, apply) }
    }

    /// `shop/cart`, ready for a sentence.
    fn name(&self) -> String {
        code(format!("{}/{}", self.workload.namespace, self.workload.name))
    }

    fn pool(&self) -> &'a Pool {
        &self.apply.pools[self.fate.pool]
    }

    /// The budgets that block it.
    fn budgets(&self) -> impl Iterator<Item = &'a Budget> {
        self.fate.budgets.iter().map(|&budget| &self.snapshot.budgets[budget])
    }
}

pub fn relate(plan: &AssessedPlan) -> Vec<Relation> {
    let mut newest_first = plan.candidate_snapshots.clone();
    sort::by_key(&mut newest_first, |&index| std::cmp::Reverse(plan.snapshots[index].taken_at));
    let mut relations = Vec::new();
    let mut covered: Distinct<usize> = Distinct::default();
    for index in newest_first {
        let snapshot = &plan.snapshots[index];
        for drains in super::drains() {
            // Of two snapshots of one cluster, only the newer is played.
            if let Some(apply) = (drains.describe)(plan, snapshot)
                && !apply.resources.iter().any(|resource| covered.contains(resource))
            {
                covered.extend(apply.resources.iter().copied());
                relations.extend(play(plan, index, &apply, drains.label_keys));
            }
        }
    }
    relations.extend(doubts::without_a_snapshot(plan, &covered));
    relations
}

fn play(
    plan: &AssessedPlan,
    index: usize,
    apply: &ClusterApply,
    label_keys: &'static [&'static str],
) -> Vec<Relation> {
    let snapshot = &plan.snapshots[index];
    let Outcome { mut fates, held_waves } = drain::play(snapshot, apply);
    let doubts = Doubts::of(plan, snapshot, apply);
    allow_for_a_failed_roll(&mut fates);

    let mut relations = Vec::new();
    for HeldWaves { pool, call, waves } in held_waves {
        relations.push(Relation::HeldWaves { on: apply.pools[pool].resource, call, waves });
    }
    let subjects: Vec<Subject> = fates.iter().map(|fate| Subject::new(snapshot, apply, fate)).collect();
    let troubles: Vec<Vec<Trouble>> = subjects.iter().map(troubles::of).collect();
    relations.extend(findings::of(plan, &subjects, &troubles));
    relations.extend(doubts.findings(plan, apply));

    let mut workloads = Vec::new();
    for (subject, troubles) in subjects.iter().zip(&troubles) {
        if subject.fate.is_disturbed {
            workloads.push(doubts.weaken(entry(plan, subject, troubles), subject));
        }
    }
    let counted = own_workloads(snapshot, apply);
    let played = Played {
        snapshot: index,
        summary: PlayedSnapshot {
            name: snapshot.name.clone(),
            age_minutes: doubts.age_minutes,
            nodes: snapshot.nodes.len() as u32,
            workloads: (counted.len() as u32).saturating_add(snapshot.workloads_left_out),
            doubts: doubts.sentences(),
        },
        workloads,
        affected: fates.iter().map(|fate| fate.workload).collect(),
        counted,
        resources: apply.resources.iter().copied().collect(),
        label_keys,
    };
    relations.push(Relation::Played(Box::new(played)));
    relations
}

/// Where a blocked budget fails the roll, nothing is removed by force, and the later nodes stay as they are.
fn allow_for_a_failed_roll(fates: &mut [Fate]) {
    let failing = fates.iter().filter(|fate| fate.may_stop_the_roll());
    let failing_pools: Distinct<usize> = failing.map(|fate| fate.pool).collect();
    for fate in fates.iter_mut().filter(|fate| failing_pools.contains(&fate.pool)) {
        for answer in [&mut fate.down, &mut fate.stranded, &mut fate.lost] {
            *answer = Answer::Maybe.min(*answer);
        }
    }
}

fn is_background(workload: &snapshot::Workload, apply: &ClusterApply) -> bool {
    workload.keeper.is_resident() || apply.naming.owns_namespace(&workload.namespace)
}

/// The workloads that are the user's own. A link keeps others without a name, and counts them apart.
fn own_workloads(snapshot: &Snapshot, apply: &ClusterApply) -> Distinct<usize> {
    let is_own = |workload: &snapshot::Workload| !workload.name.is_empty() && !is_background(workload, apply);
    snapshot.workloads.iter().positions(is_own).collect()
}

fn entry(plan: &AssessedPlan, subject: &Subject, troubles: &[Trouble]) -> DisturbedWorkload {
    let Subject { fate, workload, .. } = subject;
    let outcome = match troubles.first() {
        Some(worst) => worst.outcome.clone(),
        None if subject.apply.destroys_cluster => facts::GoesWithCluster.phrase(),
        None if workload.keeper == Keeper::Daemon => facts::RestartsWithNodes.phrase(),
        None if fate.down != Answer::No => facts::Restarts.phrase(),
        None if fate.ready == 0 => facts::IsNotReady.phrase(),
        None => facts::KeepsServing.phrase(),
    };
    let mut sentences: Vec<String> = troubles.iter().map(|trouble| trouble.why.clone()).collect();
    if fate.waits_for_autoscaler {
        sentences.push(facts::WaitsForAutoscaler.phrase());
    }
    DisturbedWorkload {
        namespace: workload.namespace.clone(),
        kind: workload.kind.clone(),
        name: workload.name.clone(),
        replicas: fate.replicas,
        down: fate.down,
        blocked: fate.blocked,
        blocked_by: subject.budgets().map(|budget| budget.full_name()).collect(),
        stranded: fate.stranded,
        lost: fate.lost,
        severity: troubles.iter().map(|trouble| trouble.severity).max().unwrap_or(Severity::Calm),
        folded: subject.is_background && troubles.is_empty(),
        address: plan.resources[subject.pool().resource].change.resource.address.to_string(),
        outcome,
        explanation: sentences.join(" "),
        remedies: troubles.iter().filter_map(|trouble| trouble.fix.clone()).collect(),
        is_certain: troubles.first().is_none_or(|worst| worst.is_certain),
        is_background: subject.is_background,
        ready: fate.ready,
        stranded_pods: fate.stranded_pods,
        is_paced_by_budget: fate.is_paced_by_budget,
        pool: subject.pool().name.clone(),
        seats: fate.seats.clone(),
    }
}
