//! The nodes of a cluster's managed groups through the apply, and the vCPUs that those need.

use itertools::Itertools;

use super::group_settings::DESIRED_SIZE;
use super::{CLUSTER, FARGATE_PROFILE, GROUP};
use crate::catalog::Named;
use crate::checks::managed::capacity::{self, Machine, Pools};
use crate::checks::managed::clusters::Clusters;
use crate::judge::{Assessed, AssessedPlan, Relation};
use crate::plan::Value;

static NO_NODES: Named = Named::new("eks-no-nodes-left");

/// The letters that start an instance type, and the quota that it counts against.
const QUOTAS: &[(&str, &[&str])] = &[
    ("Standard", &["a", "c", "d", "h", "i", "im", "is", "m", "r", "t", "z"]),
    ("G and VT", &["g", "gr", "vt"]),
    ("DL", &["dl"]),
    ("F", &["f"]),
    ("Inf", &["inf"]),
    ("P", &["p"]),
    ("Trn", &["trn"]),
    ("X", &["x"]),
];

pub fn relate(plan: &AssessedPlan) -> Vec<Relation> {
    let mut relations = Vec::new();
    for group in plan.resources.iter().filter(|it| it.change.resource.is(GROUP)) {
        relations.extend(quota(group).unwrap_or_default());
    }
    // Pods have another place to run with Auto Mode, and with a Fargate profile, which has no size.
    for (cluster, members) in Clusters::of_type(plan, CLUSTER).members(plan, &[GROUP, FARGATE_PROFILE]) {
        let cluster = &plan.resources[cluster].change;
        if cluster.resource.after.flag("compute_config.enabled") != Some(true)
            && let Some(pools) = Pools::of(cluster, &members, |side| side.count(DESIRED_SIZE))
        {
            relations.extend(pools.relations(Some(&NO_NODES)));
        }
    }
    relations
}

fn quota(group: &Assessed) -> Option<Vec<Relation>> {
    let (old, new) = (&group.change.resource.before, &group.change.resource.after);
    let sized = |side: &Value| Some((machine(side)?, side.count(DESIRED_SIZE)?));
    let changes_type = ["instance_types", "capacity_type"].iter().any(|key| old.get(key) != new.get(key));
    Some(capacity::quota(group, sized(old)?, sized(new)?, changes_type))
}

/// `None` unless all the group's types count alike.
fn machine(group: &Value) -> Option<Machine> {
    let mut types = group.list("instance_types")?.iter().map(|name| instance_type(name.as_str()?));
    let (quota, vcpus) = types.all_equal_value().ok()??;
    let market = if group.text("capacity_type")? == "SPOT" { "Spot" } else { "On-Demand" };
    Some(Machine { family: format!("{market} {quota}"), vcpus })
}

/// The quota and the vCPUs of a type such as `m6i.2xlarge`.
fn instance_type(name: &str) -> Option<(&'static str, u32)> {
    let (series, size) = name.split_once('.')?;
    let letters = series.split(|c: char| c.is_ascii_digit()).next()?;
    let (quota, _) = QUOTAS.iter().find(|(_, starts)| starts.contains(&letters))?;
    let vcpus = match (series, size) {
        ("t3" | "t3a" | "t4g", "nano" | "micro" | "small") | ("t2" | "t3" | "t3a" | "t4g", "medium") => 2,
        (_, "medium") => 1,
        (_, "large") => 2,
        (_, "xlarge") => 4,
        ("c4" | "d2", "8xlarge") => 36,
        _ => size.strip_suffix("xlarge")?.parse::<u32>().ok()?.checked_mul(4)?,
    };
    Some((quota, vcpus))
}
