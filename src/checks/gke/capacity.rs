//! A cluster's nodes through the apply, over all its pools.

use super::guards::protection;
use super::pool::Pool;
use super::{facts, fleet};
use crate::catalog::Named;
use crate::checks::managed::capacity;
use crate::checks::managed::clusters::Fleet;
use crate::groups::{Distinct, Groups};
use crate::judge::destruction::is_deleted;
use crate::judge::{Assessed, AssessedPlan, Capacity, Finding, Mention, Relation, ResourceChange};
use crate::plan::{Action, Resource};
use crate::prose::count;
use crate::report::Impact;
use crate::sort;

/// The settings of a cluster that change the pools inside it.
const OF_OWN_POOLS: &[&str] = &["node_pool", "node_locations", "remove_default_node_pool"];

static NO_NODES: Named = Named::new("gke-no-nodes-left");
static RENAMED: Named = Named::new("gke-pool-renamed");

pub fn relate(plan: &AssessedPlan) -> Vec<Relation> {
    let mut relations = Vec::new();
    for fleet in fleet::all(plan) {
        if fleet.cluster.is_some_and(|cluster| cluster.resource.is_destroyed()) {
            continue;
        }
        relations.extend(of_fleet(plan, &fleet).unwrap_or_default());
        relations.extend(renames(&fleet));
    }
    relations
}

/// Whether the pool is deleted, and no guard stops that.
fn really_goes(pool: &Resource) -> bool {
    is_deleted(pool) && protection(pool).is_none()
}

/// `None` unless the plan shows the size of every pool.
fn of_fleet(plan: &AssessedPlan, fleet: &Fleet) -> Option<Vec<Relation>> {
    let cluster = fleet.cluster?;
    let other_nodes = nodes_of_other_pools(cluster, &fleet.pools)?;
    let mut pools = Vec::new();
    for pool in fleet.pools.iter().map(|pool| &plan.resources[pool.index]) {
        pools.push((pool, of_pool(pool, Pool(&cluster.resource.before).zones())?));
    }
    Some(capacity::Pools { cluster, pools, other_nodes, is_whole: true }.relations(Some(&NO_NODES)))
}

/// The nodes of the pools that have no resource of their own. A cluster's `node_pool` list holds every pool,
/// so a list that lacks one which exists is out of date.
fn nodes_of_other_pools(cluster: &ResourceChange, pools: &[&ResourceChange]) -> Option<u32> {
    if cluster.resource.partial || cluster.edits(OF_OWN_POOLS) {
        return None;
    }
    let mut managed = Distinct::default();
    for pool in pools.iter().filter(|pool| pool.resource.action != Action::Create) {
        managed.insert(pool.resource.before.text("name")?);
    }
    let (mut nodes, mut found) = (0_u32, Distinct::default());
    let listed = cluster.resource.before.list("node_pool").filter(|listed| !listed.is_empty())?;
    for pool in listed {
        let name = pool.text("name")?;
        if !(managed.contains(name) && found.insert(name)) {
            nodes = nodes.saturating_add(Pool(pool).size()?.min);
        }
    }
    (found.len() == managed.len()).then_some(nodes)
}

fn of_pool(assessed: &Assessed, cluster_zones: Option<u32>) -> Option<Capacity> {
    let resource = assessed.change.resource;
    let (old, new) = (Pool(&resource.before), Pool(&resource.after));
    let today = old.size().map(|size| size.min);
    let planned = match resource.action {
        _ if resource.is_destroyed() && !really_goes(resource) => {
            return today.map(|nodes| Capacity { before: nodes, lowest: nodes, after: nodes });
        }
        Action::Create => new.starting_size(cluster_zones),
        Action::Replace => new.starting_size(old.zones()),
        _ => new.size().map(|size| size.min),
    };
    capacity::of_pool(assessed, today, planned)
}

/// Pairs a deleted pool with a created one where they are the only two of their machine type.
fn renames(fleet: &Fleet) -> Vec<Relation> {
    let mut by_machine = Groups::default();
    for &pool in &fleet.pools {
        let side = match pool.resource.action {
            Action::Create => &pool.resource.after,
            Action::Delete if really_goes(pool.resource) => &pool.resource.before,
            _ => continue,
        };
        if let Some(machine) = Pool(side).machine_type() {
            by_machine.add(machine, pool);
        }
    }
    let mut relations = Vec::new();
    for mut pools in by_machine.into_values() {
        sort::by_key(&mut pools, |pool| pool.resource.action);
        if let [new, old] = pools[..]
            && new.resource.action != old.resource.action
            && let Some(new_name) = new.resource.after.text("name")
            && old.resource.before.text("name") != Some(new_name)
        {
            relations.push(Relation::finding(old.index, renamed(old, new)));
        }
    }
    relations
}

fn renamed(old: &ResourceChange, new: &ResourceChange) -> Finding {
    let old_pool = Pool(&old.resource.before);
    let (name, new_name) = (&old.display_name(), &new.display_name());
    let mut finding = RENAMED.general_finding(Impact::PoolDestroyed);
    match old_pool.size().zip(Pool(&new.resource.after).starting_size(old_pool.zones())) {
        Some((today, start)) if start < today.min => {
            let (start, nodes) = (&start.to_string(), &count(today.min, "node"));
            finding.add(facts::RenamedAndSmaller { name, new_name, start, nodes });
        }
        _ => finding.add(facts::Renamed { name, new_name }),
    }
    finding.mentioned(Mention::Surprise).resting_on(new.index)
}
