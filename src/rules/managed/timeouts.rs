//! Terraform's timeout for an update, and rolls that outlast it.

use std::collections::HashMap;

use super::Scope;
use crate::engine::{Relation, ResourceChange, Rule};
use crate::plan::{Resource, Value, seconds};
use crate::report::prose::duration;
use crate::report::roll::Schedule;
use crate::report::{Finding, Impact, Range};

/// In minutes. `None` if the plan does not show it.
pub fn of_update(scope: &Scope, default_minutes: u32) -> Option<Range> {
    match scope.planned("timeouts.update")? {
        Value::Null => Some(Range::exactly(default_minutes)),
        written => Some(Range::exactly((seconds(written.as_str()?)? / 60).max(1))),
    }
}

/// An update that Terraform waits for, and the minutes that count against its timeout.
pub struct Wait<'a> {
    pub change: &'a ResourceChange<'a>,
    pub schedule: &'a Schedule,
    pub minutes: Range,
}

/// `prescribe` completes the remedy with a timeout of so many hours.
pub fn relate(waits: &[Wait], rule: &Rule, prescribe: fn(&mut Finding, &Resource, u32)) -> Vec<Relation> {
    // Every instance of a block gets the block's timeout, so it must be long enough for the slowest.
    let mut hours_by_block: HashMap<Vec<&str>, u32> = HashMap::new();
    for wait in waits {
        let hours = hours_by_block.entry(block_of(wait.change.resource)).or_default();
        *hours = (wait.minutes.max / 60 + 1).max(*hours);
    }
    let mut relations = Vec::new();
    for Wait { change, schedule, minutes } in waits {
        let Some(allowed) = schedule.timeout_minutes.filter(|allowed| minutes.min > allowed.max) else {
            continue;
        };
        let name = change.display_name();
        let title = format!("The roll of {name} likely outlasts its timeout of {}", duration(allowed));
        let mut finding = rule.finding(Impact::None, title).avoidable();
        finding.facts.is_timeout = true;
        let (time, pace) = (duration(*minutes), duration(schedule.minutes_per_wave));
        finding.say(format!("It takes {time}, assuming {pace} a wave."));
        let hours = hours_by_block[&block_of(change.resource)];
        finding.add_to_remedy(&format!("{hours} h is enough here."));
        prescribe(&mut finding, change.resource, hours);
        relations.push(Relation::finding(change.index, finding));
    }
    relations
}

/// The address of the block in the configuration, without any instance key.
fn block_of(resource: &Resource) -> Vec<&str> {
    let address = &resource.address;
    address.module_names().chain([address.kind(), address.name()]).collect()
}
