//! Terraform's timeout for an update, and rolls that outlast it.

use super::facts;
use crate::catalog::{Fact, Rule};
use crate::groups::Groups;
use crate::judge::{AssessedPlan, Finding, Relation, ResourceChange, Scope};
use crate::plan::{Resource, Value, seconds};
use crate::prose::{duration, minutes};
use crate::report::{Impact, Range};
use crate::roll::{Overrun, Schedule, Timeout, Wait};

/// In minutes. `None` if the plan does not show it.
pub fn of_update(scope: &Scope, default_minutes: u32) -> Option<Range> {
    match scope.planned("timeouts.update")? {
        Value::Null => Some(Range::exactly(default_minutes)),
        written => Some(Range::exactly((seconds(written.as_str()?)? / 60).max(1))),
    }
}

/// An update that Terraform waits for.
pub struct Awaited<'a> {
    pub change: &'a ResourceChange<'a>,
    pub schedule: &'a Schedule,
    pub wait: Wait,
}

/// The updates of these types that recreate nodes.
pub fn awaited<'a>(plan: &'a AssessedPlan, types: &[&str]) -> Vec<Awaited<'a>> {
    let mut all = Vec::new();
    for assessed in &plan.resources {
        if let Some(schedule) = assessed.rolling_schedule()
            && assessed.change.is_any(types)
        {
            all.push(Awaited { change: &assessed.change, schedule, wait: schedule.wait() });
        }
    }
    all
}

/// `prescribe` completes the remedy with a timeout of so many hours.
pub fn relate(
    all: &[Awaited],
    rule: &'static Rule,
    prescribe: fn(&mut Finding, &Awaited, u32),
) -> Vec<Relation> {
    let mut by_block = Groups::default();
    for awaited in all {
        by_block.add(block_of(awaited.change.resource), awaited);
    }
    let mut relations = Vec::new();
    for instances in by_block.into_values() {
        // Every instance of a block gets the block's timeout, so it must be long enough for the slowest.
        let hours_needed = instances.iter().map(|awaited| awaited.wait.hours_needed()).max().unwrap_or(0);
        for awaited in instances {
            let Some(allowed_minutes) = awaited.schedule.timeout_minutes else { continue };
            let Some(overrun) = awaited.wait.overrun(allowed_minutes) else { continue };
            let mut finding = finding(rule, awaited, Timeout { overrun, allowed_minutes, hours_needed });
            prescribe(&mut finding, awaited, hours_needed);
            relations.push(Relation::finding(awaited.change.index, finding));
        }
    }
    relations
}

fn finding(rule: &'static Rule, Awaited { change, schedule, wait }: &Awaited, timeout: Timeout) -> Finding {
    let (name, allowed) = (&change.display_name(), &duration(timeout.allowed_minutes));
    let mut finding = match timeout.overrun {
        Overrun::Possible => rule.finding(Impact::None, facts::TimeoutIsPossible { name, allowed }),
        Overrun::Likely => rule.finding(Impact::None, facts::TimeoutIsLikely { name, allowed }),
        Overrun::Certain => rule.failure(facts::TimeoutIsCertain { name, allowed }),
    };
    finding.timeout = Some(timeout);
    // Where the roll may well fit, a longer timeout is a precaution, and avoids nothing.
    finding.is_avoidable = timeout.overrun > Overrun::Possible;
    if timeout.overrun == Overrun::Certain {
        finding.add(facts::SoakIsTooLong { time: &minutes(wait.certain_soak) });
    } else if wait.longest_soak >= timeout.allowed_minutes.max {
        finding.add(facts::SoakMayBeTooLong { time: &minutes(wait.longest_soak) });
    } else if schedule.shares_timeout {
        finding.add(facts::UpdateIsLong { time: &duration(wait.minutes), pace: &pace(schedule) });
    } else {
        finding.add(facts::CallIsLong { time: &duration(wait.minutes), pace: &pace(schedule) });
    }
    finding.add(facts::TimeoutSuffices { hours: &timeout.hours_needed.to_string() });
    finding
}

fn pace(schedule: &Schedule) -> String {
    let time = &duration(schedule.minutes_per_wave);
    if schedule.is_measured {
        facts::PaceIsMeasured { time }.phrase()
    } else {
        facts::PaceIsAssumed { time }.phrase()
    }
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
