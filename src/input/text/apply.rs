//! The apply log that may follow a plan: how long each resource took, or how it failed.

use std::collections::{BTreeSet, HashMap};

use super::lines::Lines;
use crate::plan::{Action, Address, Applied, Plan, Resource, seconds};

#[derive(Clone, Copy)]
pub enum Event {
    Started,
    Running(u32),
    Finished(u32),
}

/// Reads `ADDRESS: Creating...` and the like. A refresh has no event, since it is part of a plan.
pub fn event(line: &str) -> Option<(Address, Option<Event>)> {
    let (address, rest) = Address::parse_start(line).filter(|(address, _)| !address.is_data())?;
    // The old half of a create-first replacement is logged as deposed.
    let (_, rest) =
        rest.split_once(": ").filter(|(note, _)| note.is_empty() || note.starts_with(" (deposed"))?;
    let event = if rest.starts_with("Refreshing state") {
        return Some((address, None));
    } else if ["Creating...", "Modifying...", "Destroying..."].iter().any(|verb| rest.starts_with(verb)) {
        Event::Started
    } else if rest.starts_with("Still ") {
        let (until_time, _) = rest.rsplit_once(" elapsed")?;
        Event::Running(seconds(until_time.rsplit([' ', '[', '(']).next()?)?)
    } else {
        let (_, from_time) = rest.split_once(" complete after ")?;
        Event::Finished(seconds(from_time.split(' ').next()?)?)
    };
    Some((address, Some(event)))
}

#[derive(Default)]
struct Progress {
    /// A replacement is two operations, whose times add up.
    finished_seconds: Option<u32>,
    finished_operations: u32,
    running_seconds: Option<u32>,
    error: Option<String>,
}

#[derive(Default)]
pub struct ApplyLog {
    progress: HashMap<String, Progress>,
    running: BTreeSet<String>,
    has_failed: bool,
    /// "Apply complete!" was seen.
    pub has_ended: bool,
}

impl ApplyLog {
    pub fn has_begun(&self) -> bool {
        !self.progress.is_empty()
    }

    pub fn is_running(&self) -> bool {
        !self.running.is_empty() && !self.has_failed
    }

    pub fn has_failed(&self) -> bool {
        self.has_failed
    }

    pub fn first_address(&self) -> &str {
        self.progress.keys().min().map_or("", String::as_str)
    }

    /// Whether the plan lists every resource that was applied.
    pub fn belongs_to(&self, plan: &Plan) -> bool {
        let listed = plan.resources.iter().filter(|resource| resource.is_listed());
        let listed: BTreeSet<&str> = listed.map(|resource| resource.address.as_str()).collect();
        self.progress.keys().all(|address| listed.contains(address.as_str()))
    }

    pub fn record(&mut self, address: Address, event: Event) {
        let progress = self.progress.entry(address.to_string()).or_default();
        match event {
            Event::Finished(seconds) => {
                progress.finished_seconds =
                    Some(progress.finished_seconds.unwrap_or(0).saturating_add(seconds));
                progress.finished_operations += 1;
                progress.running_seconds = None;
                self.running.remove(address.as_str());
                return;
            }
            Event::Running(seconds) => progress.running_seconds = Some(seconds),
            Event::Started => {}
        }
        self.running.insert(address.to_string());
    }

    /// An error names its resource from 0.15 on; before that, it belongs to the one still running.
    /// Returns whether a resource took the error.
    pub fn fail(&mut self, message: &str, following: &Lines) -> bool {
        let mut nearby = following.ahead(30).take_while(|line| !line.starts_with("Error: "));
        let address = match nearby.find_map(|line| Address::parse_start(line.strip_prefix("with ")?)) {
            Some((named, _)) => named.to_string(),
            None if self.running.len() == 1 => self.running.first().cloned().unwrap_or_default(),
            None => return false,
        };
        // An error about a resource that the apply never began may come from the next run.
        let Some(progress) = self.progress.get_mut(&address) else { return false };
        progress.error.get_or_insert_with(|| message.into());
        self.running.remove(&address);
        self.has_failed = true;
        true
    }

    pub fn attach(mut self, resources: &mut [Resource]) {
        for resource in resources {
            let address = resource.address.as_str();
            let operations = if resource.action == Action::Replace { 2 } else { 1 };
            resource.applied = self.progress.remove(address).map(|progress| Applied {
                seconds: [progress.finished_seconds, progress.running_seconds]
                    .into_iter()
                    .flatten()
                    .reduce(u32::saturating_add),
                finished: progress.finished_operations >= operations && progress.error.is_none(),
                error: progress.error,
            });
        }
    }
}
