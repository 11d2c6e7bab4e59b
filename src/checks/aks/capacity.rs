//! The nodes of a cluster's pools through the apply, and the vCPUs that those need.

use super::{CLUSTER, DEFAULT_POOL, POOL};
use crate::checks::managed::capacity::{self, Machine, Pools};
use crate::checks::managed::clusters::Clusters;
use crate::judge::{Assessed, AssessedPlan, Relation};
use crate::plan::Value;

pub fn relate(plan: &AssessedPlan) -> Vec<Relation> {
    let mut relations = Vec::new();
    for pool in plan.resources.iter().filter(|it| it.change.is_any(&[POOL, CLUSTER])) {
        relations.extend(quota(pool).unwrap_or_default());
    }
    for (cluster, members) in Clusters::of_type(plan, CLUSTER).members(plan, &[POOL, CLUSTER]) {
        let cluster = &plan.resources[cluster].change;
        if let Some(pools) = Pools::of(cluster, &members, |side| pool_of(side).count("node_count")) {
            relations.extend(pools.relations(None));
        }
    }
    relations
}

/// A cluster stands for its default pool.
fn pool_of(side: &Value) -> &Value {
    side.list(DEFAULT_POOL).and_then(<[_]>::first).unwrap_or(side)
}

fn quota(pool: &Assessed) -> Option<Vec<Relation>> {
    let resource = pool.change.resource;
    let (old, new) = (pool_of(&resource.before), pool_of(&resource.after));
    let sized = |side: &Value| Some((machine(side)?, side.count("node_count")?));
    Some(capacity::quota(pool, sized(old)?, sized(new)?, old.get("vm_size") != new.get("vm_size")))
}

/// Reads a size such as `Standard_D4ds_v5`, whose family is the rest of its name.
fn machine(pool: &Value) -> Option<Machine> {
    let name = pool.text("vm_size")?.strip_prefix("Standard_")?;
    let (series, rest) = name.split_at(name.find(|c: char| c.is_ascii_digit())?);
    let (number, rest) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len()));
    // In `E8-4s` half the vCPUs are turned off, but all count.
    let rest = rest.trim_start_matches(|c: char| c == '-' || c.is_ascii_digit());
    let family = format!("{series}{rest}").replace('_', "");
    // Before version 3, most series were numbered in order and not by their vCPUs.
    let version: u32 = name.rsplit_once("_v").and_then(|(_, version)| version.parse().ok()).unwrap_or(1);
    let is_plain = family.len() <= 20 && family.bytes().all(|byte| byte.is_ascii_alphanumeric());
    if !is_plain || (version < 3 && !matches!(series, "B" | "F")) {
        return None;
    }
    // Every Spot machine counts against one quota.
    let family = if pool.text("priority") == Some("Spot") { "Spot".into() } else { family };
    Some(Machine { family, vcpus: number.parse().ok()? })
}
