//! What Terraform says during an apply, as events or as text: how long each resource took, or how it failed.

use std::collections::BTreeSet;

use crate::groups::{Distinct, Map};
use crate::plan::{Action, Applied, Plan};
use crate::report::{Apply, Ending};

/// How providers say that they gave up waiting for the cloud.
const TIMEOUT_WORDS: &[&str] = &["timeout while waiting for", "context deadline exceeded"];
const MOST_ERRORS: usize = 20;

pub struct Event {
    pub kind: EventKind,
    /// Terraform's own words. It is empty if they are not worth showing.
    pub text: String,
}

pub enum EventKind {
    /// At this address.
    Operation(String, Operation),
    /// With the address that it names.
    Error(Option<String>),
    Interrupted,
    Completed,
    Other,
}

/// Each has the seconds since the operation started.
#[derive(Clone, Copy)]
pub enum Operation {
    Started,
    Running(u32),
    Finished(u32),
    /// The reason comes when the whole apply ends.
    Failed(u32),
}

#[derive(Default)]
struct Progress {
    /// A replacement is two operations, whose times add up.
    finished_seconds: Option<u32>,
    finished_operations: u32,
    running_seconds: Option<u32>,
    has_failed: bool,
    error: Option<String>,
}

#[derive(Default)]
pub struct ApplyLog {
    progress: Map<String, Progress>,
    pub running: BTreeSet<String>,
    pub ending: Ending,
    errors: Vec<String>,
}

/// Whether Terraform logs an operation for it.
pub fn is_carried_out(action: Action) -> bool {
    matches!(action, Action::Create | Action::Update | Action::Replace | Action::Delete)
}

impl Progress {
    fn is_finished(&self, action: Action) -> bool {
        !self.has_failed && self.finished_operations >= if action == Action::Replace { 2 } else { 1 }
    }
}

impl ApplyLog {
    pub fn hear(&mut self, event: &Event) {
        match &event.kind {
            EventKind::Operation(address, operation) => self.record(address, *operation),
            EventKind::Error(address) => {
                let is_taken = address.as_ref().is_some_and(|address| self.fail(address, &event.text));
                if !is_taken && self.errors.len() < MOST_ERRORS && !self.errors.contains(&event.text) {
                    self.errors.push(event.text.clone());
                }
                self.end_in_failure();
            }
            EventKind::Interrupted => self.ending = Ending::Interrupted,
            EventKind::Completed => self.ending = Ending::Complete,
            EventKind::Other => {}
        }
    }

    pub fn record(&mut self, address: &str, operation: Operation) {
        let progress = self.progress.get_or_default(address.into());
        match operation {
            Operation::Started => {}
            Operation::Running(seconds) => progress.running_seconds = Some(seconds),
            Operation::Failed(seconds) => {
                (progress.running_seconds, progress.has_failed) = (Some(seconds), true)
            }
            Operation::Finished(seconds) => {
                progress.finished_seconds =
                    Some(progress.finished_seconds.unwrap_or(0).saturating_add(seconds));
                progress.finished_operations += 1;
                progress.running_seconds = None;
            }
        }
        if matches!(operation, Operation::Started | Operation::Running(_)) {
            self.running.insert(address.into());
        } else {
            self.running.remove(address);
        }
    }

    /// Returns whether the resource took the error. One that the apply never began does not.
    pub fn fail(&mut self, address: &str, message: &str) -> bool {
        let Some(progress) = self.progress.get_mut(address) else { return false };
        progress.has_failed = true;
        progress.error.get_or_insert_with(|| message.into());
        self.running.remove(address);
        self.end_in_failure();
        true
    }

    /// An interrupt brings errors of its own.
    fn end_in_failure(&mut self) {
        if self.ending != Ending::Interrupted {
            self.ending = Ending::Failed;
        }
    }

    pub fn has_begun(&self) -> bool {
        !self.progress.is_empty()
    }

    pub fn is_running(&self) -> bool {
        !self.running.is_empty() && !self.has_failed()
    }

    pub fn has_failed(&self) -> bool {
        self.ending == Ending::Failed
    }

    pub fn has_ended(&self) -> bool {
        self.ending == Ending::Complete
    }

    pub fn has_finished(&self, address: &str, action: Action) -> bool {
        self.progress.get(address).is_some_and(|progress| progress.is_finished(action))
    }

    pub fn first_address(&self) -> &str {
        self.progress.keys().min().map_or("", String::as_str)
    }

    /// Whether the plan lists every resource that was applied.
    pub fn belongs_to(&self, plan: &Plan) -> bool {
        let listed = plan.resources.iter().filter(|resource| resource.is_listed());
        let listed: Distinct<&str> = listed.map(|resource| resource.address.as_str()).collect();
        self.progress.keys().all(|address| listed.contains(address.as_str()))
    }

    pub fn attach(self, plan: &mut Plan) {
        let mut unused: Map<_, _> =
            self.progress.into_iter().map(|(address, it)| (address, Some(it))).collect();
        for resource in plan.resources.iter_mut().filter(|resource| resource.is_listed()) {
            let Some(progress) = unused.get_mut(resource.address.as_str()).and_then(Option::take) else {
                continue;
            };
            let (finished, times) = (
                progress.is_finished(resource.action),
                [progress.finished_seconds, progress.running_seconds],
            );
            let error = progress.error.or(progress.has_failed.then(|| "The log gives no reason.".into()));
            resource.applied = Some(Applied {
                seconds: times.into_iter().flatten().reduce(u32::saturating_add),
                finished,
                timed_out: error.iter().any(|error| TIMEOUT_WORDS.iter().any(|words| error.contains(words))),
                error,
                nodes: None,
            });
        }
        plan.apply = Some(Apply { ending: self.ending, errors: self.errors, workloads: None });
    }
}
