//! The apply log that may follow a plan: how long each resource took, or how it failed.

use std::collections::{BTreeSet, HashMap};

use super::Lines;
use crate::plan::{Action, Address, Applied, Plan, Resource, seconds};

#[derive(Clone, Copy)]
pub enum Event {
    Refreshing,
    Started,
    Running(u32),
    Finished(u32),
}

pub fn event(line: &str) -> Option<(Address, Event)> {
    let (address, rest) = Address::parse_start(line).filter(|(address, _)| !address.is_data())?;
    // The old half of a create-first replacement is logged as deposed.
    let (_, rest) =
        rest.split_once(": ").filter(|(note, _)| note.is_empty() || note.starts_with(" (deposed"))?;
    let event = if rest.starts_with("Refreshing state") {
        Event::Refreshing
    } else if ["Creating...", "Modifying...", "Destroying..."].iter().any(|verb| rest.starts_with(verb)) {
        Event::Started
    } else if rest.starts_with("Still ") {
        Event::Running(seconds(rest.rsplit_once(" elapsed")?.0.rsplit([' ', '[', '(']).next()?)?)
    } else {
        Event::Finished(seconds(rest.split_once(" complete after ")?.1.split(' ').next()?)?)
    };
    Some((address, event))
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
}

impl ApplyLog {
    pub fn has_begun(&self) -> bool {
        !self.progress.is_empty()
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
            Event::Started | Event::Refreshing => {}
        }
        self.running.insert(address.to_string());
    }

    /// An error names its resource from 0.15 on; before that, it belongs to the one still running.
    pub fn fail(&mut self, message: &str, following: &Lines) {
        let nearby = following.ahead(30).take_while(|line| !line.starts_with("Error: "));
        let named = nearby.filter_map(|line| Address::parse_start(line.strip_prefix("with ")?)).next();
        let only_running = || self.running.first().filter(|_| self.running.len() == 1).cloned();
        if let Some(address) = named.map(|(address, _)| address.to_string()).or_else(only_running) {
            self.progress.entry(address).or_default().error.get_or_insert_with(|| message.into());
        }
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
