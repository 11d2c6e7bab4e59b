//! What a cluster's change does to the pools that are managed beside it, and the timeouts of both.

use super::{CLUSTER, POOL, cluster, facts, in_id, pool, roll};
use crate::catalog::{Fact, Named};
use crate::checks::managed::clusters::Clusters;
use crate::checks::managed::destroy::goes_with_cluster;
use crate::checks::managed::timeouts::{self, Awaited};
use crate::groups::Groups;
use crate::judge::hcl::{block, in_resource};
use crate::judge::{Assessed, AssessedPlan, Assessment, Relation, ResourceChange, Scope};
use crate::plan::Action;
use crate::prose::all_nodes;
use crate::report::Impact;
use crate::roll::{Call, Wait};

static ROLLED_BY_CLUSTER: Named = Named::new("aks-pool-reimaged-by-cluster");
static GOES_WITH_CLUSTER: Named = Named::new("aks-pool-goes-with-cluster");
static TIMEOUT: Named = Named::new("aks-roll-timeout");

pub fn reassess_pools(plan: &AssessedPlan) -> Vec<Relation> {
    let clusters = Clusters::of_type(plan, CLUSTER);
    let mut rolls_by_cluster = Groups::default();
    for cluster in plan.resources.iter().filter(|it| it.change.resource.is(CLUSTER)) {
        for roll in cluster_rolls(cluster) {
            rolls_by_cluster.add(cluster.change.index, roll);
        }
    }
    let mut relations = Vec::new();
    for pool in plan.changes().filter(|it| it.resource.is(POOL) && it.resource.action != Action::Create) {
        let Some(cluster) = clusters.candidates(pool).find(|cluster| shares_subscription(pool, cluster))
        else {
            continue;
        };
        let cause = Relation::Cause { of: pool.index, cause: cluster.index };
        if cluster.resource.is_destroyed() {
            if !pool.resource.is_destroyed() {
                let finding = goes_with_cluster(&GOES_WITH_CLUSTER, pool, cluster);
                relations.extend([cause, Relation::finding(pool.index, finding)]);
            } else if pool.cause.is_none() {
                relations.push(cause);
            }
            continue;
        }
        if pool.resource.is_destroyed() {
            continue;
        }
        let rolls = rolls_by_cluster.get(&cluster.index);
        let is_linux = pool.resource.before.text("os_type") == Some("Linux");
        let times = rolls.iter().filter(|roll| !(roll.is_only_for_windows && is_linux)).count();
        if times == 0 && pool.resource.action != Action::Update {
            continue;
        }
        let scope = pool::with_size(Scope { cluster: Some(cluster), ..Scope::of(pool) });
        let mut assessment = Assessment { rests_on: vec![cluster.index], ..pool::assess(scope.clone()) };
        if times > 0 && scope.nodes.is_none_or(|nodes| nodes.max > 0) {
            add_cluster_rolls(&scope, cluster, times, &mut assessment);
            relations.push(cause);
        }
        relations.push(Relation::Assessment { of: pool.index, assessment: Box::new(assessment) });
    }
    relations
}

fn shares_subscription(pool: &ResourceChange, cluster: &ResourceChange) -> bool {
    let subscription =
        |change: &ResourceChange| in_id(&change.resource.before, "subscriptions").map(String::from);
    subscription(pool).zip(subscription(cluster)).is_none_or(|(ours, theirs)| ours == theirs)
}

/// A call on a cluster that reimages more than its default pool.
pub struct ClusterRoll {
    pub is_only_for_windows: bool,
}

fn is_about_whole_cluster(cluster: &ResourceChange, call: &Call) -> bool {
    !cluster.leaves[call.changes[0]].path.is_under(super::DEFAULT_POOL)
}

pub fn cluster_rolls(cluster: &Assessed) -> Vec<ClusterRoll> {
    let mut rolls = Vec::new();
    for call in cluster.calls() {
        if call.recreates_nodes() && is_about_whole_cluster(&cluster.change, call) {
            rolls.push(ClusterRoll {
                is_only_for_windows: cluster::rolls_only_windows(&cluster.change, call),
            });
        }
    }
    rolls
}

/// The pool depends on its cluster, so the cluster's calls come before its own.
fn add_cluster_rolls(scope: &Scope, cluster: &ResourceChange, times: usize, assessment: &mut Assessment) {
    let fact = facts::ClusterRollsPool {
        cluster: &cluster.display_name(),
        nodes: &all_nodes(scope.nodes),
        name: &scope.name(),
    };
    let mut finding = ROLLED_BY_CLUSTER.finding(Impact::NodesRecreated, fact).resting_on(cluster.index);
    if roll::is_spot(scope.before) {
        roll::describe(scope, &mut finding);
    }
    assessment.findings.push(finding);
    let call = Call {
        purpose: Some(facts::CallIsOnCluster.phrase()),
        pool: scope.before.text("name").map(Into::into),
        impact: Impact::NodesRecreated,
        roll: roll::as_today(scope),
        ..Call::default()
    };
    let schedule = assessment.schedule.get_or_insert_with(|| pool::schedule(scope));
    schedule.calls.splice(0..0, vec![call; times]);
}

/// A call on a whole cluster lasts as long as its slowest pool, and counts against the cluster's timeout.
pub fn relate_timeouts(plan: &AssessedPlan) -> Vec<Relation> {
    let mut waits_by_cluster = Groups::default();
    let mut all = timeouts::awaited(plan, &[POOL, CLUSTER]);
    for Awaited { change, schedule, .. } in &all {
        let Some(cluster) = change.cause else { continue };
        for call in schedule.rolls().filter(|call| call.changes.is_empty()) {
            waits_by_cluster.add(cluster, schedule.timeline(call).wait());
        }
    }
    for Awaited { change, schedule, wait } in all.iter_mut().filter(|it| it.change.resource.is(CLUSTER)) {
        let slowest = waits_by_cluster.take(&change.index).into_iter().fold(Wait::default(), Wait::longer);
        let wait_for = |call: &Call| {
            let own = schedule.timeline(call).wait();
            if is_about_whole_cluster(change, call) { own.longer(slowest) } else { own }
        };
        *wait = schedule.rolls().map(wait_for).fold(Wait::default(), Wait::then);
    }
    timeouts::relate(&all, &TIMEOUT, |finding, awaited, hours| {
        let lines = block("timeouts", &format!("update = \"{hours}h\""));
        finding.paste("hcl", in_resource(awaited.change.resource, &lines));
    })
}
