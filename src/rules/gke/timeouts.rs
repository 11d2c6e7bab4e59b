//! Terraform's timeout for an update, and rolls that outlast it.

use std::collections::HashMap;

use super::modules::{self, Edit};
use super::sources::*;
use super::{CLUSTER, POOL};
use crate::engine::{AssessedPlan, Relation, ResourceChange, Rule, advice};
use crate::plan::{Resource, Value, Version, seconds};
use crate::report::prose::{duration, minutes};
use crate::report::roll::{Method, Schedule};
use crate::report::{Evidence, Finding, Impact, Range};

pub const RULES: &[&Rule] = &[&TIMEOUT];

static TIMEOUT: Rule = Rule {
    id: "gke-roll-timeout",
    summary: "A roll likely outlasts Terraform's timeout",
    explanation: "Each call gets the whole timeout. When it runs out the apply fails, GKE carries on, and \
                  the later calls are not sent until the next apply.",
    evidence: Evidence::Likely,
    sources: &[POOL_SOURCE, module!("issues/939"), provider!("issues/16770")],
    remedy: advice("Raise the timeout", "Give `update` in `timeouts` as long as the roll needs."),
};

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
    let mut rolling = Vec::new();
    for assessed in &plan.resources {
        let resource = assessed.change.resource;
        if let Some(schedule) = assessed.rolling_schedule()
            && (resource.is(POOL) || resource.is(CLUSTER))
        {
            rolling.push((&assessed.change, schedule));
        }
    }
    // Every instance of a block gets the block's timeout, so it must be long enough for the slowest.
    let mut hours_by_block: HashMap<Vec<&str>, u32> = HashMap::new();
    for (change, schedule) in &rolling {
        let hours = hours_by_block.entry(block_of(change.resource)).or_default();
        *hours = hours_needed(schedule).max(*hours);
    }
    let mut relations = Vec::new();
    for (change, schedule) in rolling {
        if let Some(finding) = finding(change, schedule, hours_by_block[&block_of(change.resource)]) {
            relations.push(Relation::finding(change.index, finding));
        }
    }
    relations
}

/// The address of the block in the configuration, without any instance key.
fn block_of(resource: &Resource) -> Vec<&str> {
    let address = &resource.address;
    if let Some(module) = &resource.published_module {
        // One input sets the timeouts of all that the module makes.
        return address.module_names().take(module.depth.saturating_add(1)).collect();
    }
    address.module_names().chain([address.kind(), address.name()]).collect()
}

fn longest_soak(schedule: &Schedule) -> u32 {
    schedule.rolls().filter_map(|call| call.roll.figures().soak_minutes).max().unwrap_or(0)
}

fn hours_needed(schedule: &Schedule) -> u32 {
    let longest = schedule.totals().longest_call_minutes.map_or(0, |longest| longest.max);
    longest.max(longest_soak(schedule)) / 60 + 1
}

fn finding(change: &ResourceChange, schedule: &Schedule, hours: u32) -> Option<Finding> {
    let allowed = schedule.timeout_minutes?;
    let certain_soak = schedule.rolls().map(|call| call.roll.certain_soak_minutes()).max().unwrap_or(0);
    let times = schedule.rolls().filter_map(|call| call.roll.minutes(schedule.minutes_per_wave));
    let too_long = times.filter(|time| time.min > allowed.max).max_by_key(|time| time.min);

    let title =
        format!("The roll of {} likely outlasts its timeout of {}", change.display_name(), duration(allowed));
    let mut finding = TIMEOUT.finding(Impact::None, title).avoidable();
    finding.facts.is_timeout = true;
    if certain_soak >= allowed.max {
        finding.apply_fails = true;
        finding.say(format!("The blue-green soak alone takes {}.", minutes(certain_soak)));
    } else if longest_soak(schedule) >= allowed.max {
        let wait = minutes(longest_soak(schedule));
        finding.say(format!("GKE waits up to {wait} before it drains, unless the old nodes empty sooner."));
    } else {
        let (time, pace) = (duration(too_long?), duration(schedule.minutes_per_wave));
        finding.say(format!("The longest call takes {time}, assuming {pace} a wave."));
    }
    prescribe(&mut finding, change.resource, schedule, hours);
    Some(finding)
}

fn prescribe(finding: &mut Finding, resource: &Resource, schedule: &Schedule, hours: u32) {
    let edit = Edit::Timeout { hours };
    if modules::is_out_of_reach(resource, edit) {
        finding.remedies[0].title = "Shorten the roll, or apply again".into();
        finding.remedies[0].text = "After a timeout, let GKE finish, then plan and apply again.".into();
    } else {
        finding.add_to_remedy(&format!("{hours} h is enough here."));
    }
    modules::prescribe(finding, resource, edit);

    // The provider refuses surge settings on a blue-green pool.
    let surges = |method: Method| matches!(method, Method::Surge(surge) if surge.max_surge.is_some());
    if schedule.rolls().all(|call| surges(call.roll.method)) {
        finding.add_to_remedy("A higher `max_surge`, applied first, shortens the roll.");
        if let Some(sentence) = modules::surge_input(resource) {
            finding.add_to_remedy(&sentence);
        }
    }
}
