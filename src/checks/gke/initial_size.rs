//! A replacement pool that starts far smaller than the one that it replaces.

use super::modules::{self, Edit};
use super::pool::Pool;
use super::{POOL, facts};
use crate::catalog::Named;
use crate::judge::{Finding, Mention, ResourceChange};
use crate::plan::{Action, Value};
use crate::prose::count;
use crate::report::Impact;

static STARTS_SMALL: Named = Named::new("gke-replacement-starts-small");

pub fn finding(change: &ResourceChange) -> Option<Finding> {
    let resource = change.resource;
    if !resource.is(POOL) || resource.action != Action::Replace {
        return None;
    }
    let (old, new) = (Pool(&resource.before), Pool(&resource.after));
    let today_per_zone = old.per_zone()?;
    let stated = new.0.count("node_count").or(new.0.count("initial_node_count"));
    let start_per_zone = match stated {
        Some(nodes) => nodes,
        None if starts_empty(new) => 0,
        None => return None,
    };
    let new_zones = new.zones().or(old.zones()).unwrap_or(1);
    let today = today_per_zone.saturating_mul(old.zones().unwrap_or(new_zones));
    let start = start_per_zone.saturating_mul(new_zones);
    if today == 0 || start.saturating_mul(2) > today {
        return None;
    }

    let (name, nodes, today) = (&change.display_name(), &count(start, "node"), &today.to_string());
    let mut finding = STARTS_SMALL.general_finding(Impact::PoolDestroyed).mentioned(Mention::Surprise);
    if old.zones().is_some() {
        finding.add(facts::StartsSmall { name, nodes, today });
    } else {
        finding.add(facts::StartsSmallInEachZone { name, nodes, today });
    }
    let is_fixed = new.0.count("node_count").is_some();
    let attribute = if is_fixed { "node_count" } else { "initial_node_count" };
    finding.add(facts::SizeToKeep { attribute, name, per_zone: &today_per_zone.to_string() });
    // One block serves every instance of it, and they may differ in size.
    if modules::is_set_for_each_pool(resource) {
        modules::prescribe(&mut finding, resource, Edit::Size { nodes: today_per_zone, is_fixed });
    }
    if stated.is_none() {
        finding.add(facts::NoInitialSize);
    }
    Some(finding)
}

/// With neither count set, both are computed and the provider asks for no nodes.
fn starts_empty(pool: Pool) -> bool {
    let is_computed = |key: &str| pool.0.get(key) == Some(&Value::Unknown);
    is_computed("node_count") && is_computed("initial_node_count") && pool.autoscales() == Some(true)
}
