//! What destroying a cluster does to the pools that are managed beside it.

use super::guards::protection;
use super::{CLUSTER, POOL, facts, place};
use crate::catalog::Named;
use crate::checks::managed::destroy;
use crate::groups::Groups;
use crate::judge::destruction::is_deleted;
use crate::judge::hcl::in_resource;
use crate::judge::identity::MOST_NAMESAKES;
use crate::judge::{AssessedPlan, Finding, Place, PoolLoss, Relation, ResourceChange};
use crate::plan::{Action, Order, Value};
use crate::report::Impact;

static GOES_WITH_CLUSTER: Named = Named::new("gke-pool-goes-with-cluster");
static LOST_BEFORE_FAILURE: Named = Named::new("gke-pool-lost-before-failure");

pub fn relate(plan: &AssessedPlan) -> Vec<Relation> {
    let clusters = DestroyedClusters::of(plan);
    let mut relations = Vec::new();
    for pool in plan.changes().filter(|change| change.resource.is(POOL)) {
        let Some(cluster) = clusters.cluster_of(pool) else { continue };
        let cause = Relation::Cause { of: pool.index, cause: cluster.index };
        if is_deleted(pool.resource) {
            if pool.cause.is_none() {
                relations.push(cause);
            }
            if let Some(finding) = lost_before_failure(pool, cluster) {
                relations.push(Relation::finding(pool.index, finding));
            }
        } else if pool.resource.action != Action::Create {
            relations.push(cause);
            relations.push(Relation::finding(pool.index, goes_with_cluster(pool, cluster)));
        }
    }
    relations
}

#[derive(Default)]
struct DestroyedClusters<'a> {
    by_place: Groups<Place, &'a ResourceChange<'a>>,
    by_name_or_id: Groups<&'a Value, &'a ResourceChange<'a>>,
}

impl<'a> DestroyedClusters<'a> {
    fn of(plan: &'a AssessedPlan<'a>) -> Self {
        let mut clusters = Self::default();
        for cluster in
            plan.changes().filter(|change| change.resource.is(CLUSTER) && is_deleted(change.resource))
        {
            let before = &cluster.resource.before;
            clusters.by_place.add(place::of_cluster(before), cluster);
            // A masked `id` cannot be taken apart, but it still equals the pool's masked `cluster`.
            for name in ["name", "id"].into_iter().filter_map(|key| before.get(key)) {
                clusters.by_name_or_id.add(name, cluster);
            }
        }
        clusters
    }

    fn cluster_of(&self, pool: &ResourceChange) -> Option<&'a ResourceChange<'a>> {
        let place = place::of_pool(&pool.resource.before);
        if let Some(cluster) = self.by_place.get(&place).first() {
            return Some(cluster);
        }
        let namesakes = self.by_name_or_id.get(place.cluster.as_ref()?);
        let is_there = |cluster: &&ResourceChange| {
            place::of_cluster(&cluster.resource.before).may_share_location(&place)
        };
        namesakes.iter().copied().take(MOST_NAMESAKES).find(is_there)
    }
}

fn lost_before_failure(pool: &ResourceChange, cluster: &ResourceChange) -> Option<Finding> {
    let goes_first = pool.resource.order != Some(Order::CreateFirst) && protection(pool.resource).is_none();
    if !goes_first || protection(cluster.resource).is_none() {
        return None;
    }
    let fact = facts::PoolGoesBeforeFailure { pool: &pool.display_name(), cluster: &cluster.display_name() };
    let mut finding = LOST_BEFORE_FAILURE.finding(Impact::PoolDestroyed, fact).leading();
    finding.pool_loss = Some(PoolLoss::BeforeFailure);
    Some(finding)
}

fn goes_with_cluster(pool: &ResourceChange, cluster: &ResourceChange) -> Finding {
    let mut finding = destroy::goes_with_cluster(&GOES_WITH_CLUSTER, pool, cluster);
    let address = &cluster.resource.address;
    if pool.resource.address.module() == address.module() && address.key().is_empty() {
        finding.paste("hcl", in_resource(pool.resource, &format!("cluster = {}.id", address.local())));
    }
    finding
}
