//! Terraform's timeout for an update, and rolls that outlast it.

use super::modules::{self, Edit};
use super::{CLUSTER, POOL, facts};
use crate::catalog::{Fact, Named};
use crate::checks::managed::timeouts::{self, Awaited};
use crate::judge::{AssessedPlan, Finding, Relation};
use crate::plan::{Resource, Value, Version, seconds};
use crate::report::Range;
use crate::roll::Method;

static TIMEOUT: Named = Named::new("gke-roll-timeout");

/// A default timeout, and the provider version from which it holds.
struct DefaultTimeout {
    since: Version,
    minutes: u32,
}

const fn since(major: u16, minor: u16, minutes: u32) -> DefaultTimeout {
    DefaultTimeout { since: Version::minor(major, minor), minutes }
}

const POOL_DEFAULTS: &[DefaultTimeout] = &[since(0, 0, 30), since(7, 30, 60), since(7, 42, 120)];
const CLUSTER_DEFAULTS: &[DefaultTimeout] = &[since(0, 0, 60), since(7, 30, 90)];

/// In minutes. It is a range where it depends on a provider version that the plan leaves open.
pub fn of_update(resource: &Resource) -> Option<Range> {
    match resource.after.get("timeouts.update")? {
        Value::String(explicit) => Some(Range::exactly((seconds(explicit)? / 60).max(1))),
        Value::Null => {
            let defaults = if resource.is(POOL) { POOL_DEFAULTS } else { CLUSTER_DEFAULTS };
            let oldest = defaults.iter().rfind(|default| default.since <= resource.provider.from)?;
            let newest = defaults.iter().rfind(|default| default.since < resource.provider.below)?;
            Some(Range::new(oldest.minutes, newest.minutes))
        }
        _ => None,
    }
}

pub fn relate(plan: &AssessedPlan) -> Vec<Relation> {
    timeouts::relate(&timeouts::awaited(plan, &[POOL, CLUSTER]), &TIMEOUT, prescribe)
}

fn prescribe(finding: &mut Finding, Awaited { change, schedule, .. }: &Awaited, hours: u32) {
    let (resource, edit) = (change.resource, Edit::Timeout { hours });
    if modules::is_out_of_reach(resource, edit) {
        finding.remedies[0] = facts::TimeoutOutOfReach.remedy();
    }
    modules::prescribe(finding, resource, edit);

    // The provider refuses surge settings on a blue-green pool.
    let surges = |method: Method| matches!(method, Method::Surge(surge) if surge.max_surge.is_some());
    if schedule.rolls().all(|call| surges(call.roll.method)) {
        finding.add(facts::SurgeWouldHelp);
        if let Some(place) = &modules::surge_input(resource) {
            finding.add(facts::SurgeHasInput { place });
        }
    }
}
