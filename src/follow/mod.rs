//! Follows an apply. It is a pure function of Terraform's events, of snapshots of the cluster, and of the
//! time at which each came, which is in seconds since the apply began.

mod cluster;
mod log;
mod measured;
mod pace;
mod pool;

use foldhash::HashMap;

pub use cluster::Watch;
pub use log::{ApplyLog, Event, EventKind, Operation, is_carried_out};
pub use measured::Measured;
pub use pace::Pace;

use crate::plan::Plan;
use crate::report::{Ending, SeenNodes, SeenWorkloads};
use crate::snapshot::Snapshot;
use crate::sort;

pub struct Follower {
    plan: Plan,
    pub log: ApplyLog,
    /// When Terraform began on each address.
    started_at: HashMap<String, u32>,
    /// One for each cluster that the plan is about.
    pub watches: Vec<Watch>,
}

impl Follower {
    /// The snapshots are from before the apply.
    pub fn new(plan: Plan, snapshots: &[Snapshot]) -> Self {
        let watches = snapshots.iter().filter_map(|snapshot| Watch::new(&plan, snapshot)).collect();
        Self { plan, log: ApplyLog::default(), started_at: HashMap::default(), watches }
    }

    pub fn hear(&mut self, now: u32, event: &Event) {
        if let EventKind::Operation(address, _) = &event.kind {
            self.started_at.entry(address.clone()).or_insert(now);
        }
        self.log.hear(event);
    }

    /// Takes a new snapshot of the cluster that has this name, or the reason why there is none.
    pub fn see(&mut self, now: u32, name: &str, snapshot: Result<Snapshot, String>) {
        if let Some(watch) = self.watches.iter_mut().find(|watch| watch.name == name) {
            watch.trouble = snapshot.and_then(|snapshot| watch.see(now, &snapshot, &self.plan)).err();
        }
    }

    /// For how long Terraform has been at this address.
    pub fn seconds(&self, address: &str, now: u32) -> u32 {
        now.saturating_sub(self.started_at.get(address).copied().unwrap_or(now))
    }

    /// All the nodes of a resource, which for a cluster may be in several pools.
    pub fn nodes(&self, address: &str) -> Option<SeenNodes> {
        let pools = self.watches.iter().flat_map(|watch| &watch.pools);
        let own = pools.filter(|pool| pool.address == address).map(|pool| pool.seen.clone());
        let mut all = own.reduce(|mut all, seen| {
            all.before += seen.before;
            all.expected = all.expected.zip(seen.expected).map(|(some, more)| some + more);
            all.untouched_until = all.untouched_until.min(seen.untouched_until);
            all.gone_after.extend(seen.gone_after);
            all.held_by.extend(seen.held_by);
            all.held_seconds += seen.held_seconds;
            all
        })?;
        for time in all.gone_after.iter_mut().chain([&mut all.untouched_until]) {
            *time = self.seconds(address, *time);
        }
        sort::by(&mut all.gone_after, Ord::cmp);
        Some(all)
    }

    /// The plan, with what became of it. Terraform's exit status has the last word.
    pub fn finish(mut self, has_succeeded: bool) -> Plan {
        let mut plan = std::mem::take(&mut self.plan);
        let mut log = std::mem::take(&mut self.log);
        if has_succeeded {
            log.ending = Ending::Complete;
        } else if log.ending != Ending::Interrupted {
            log.ending = Ending::Failed;
        }
        log.attach(&mut plan);
        // What a lost cluster last showed is not how the apply left it.
        let is_whole = self.watches.iter().all(|watch| watch.trouble.is_none());
        let Some(apply) = plan.apply.as_mut().filter(|_| !self.watches.is_empty()) else { return plan };
        let mut workloads = SeenWorkloads::default();
        for watch in &self.watches {
            workloads.down.extend(watch.ever_down.iter().cloned());
            if is_whole {
                workloads.not_recovered.extend(watch.down.union(&watch.stranded).cloned());
            }
        }
        if is_whole || !workloads.down.is_empty() {
            apply.workloads = Some(workloads);
        }
        for resource in plan.resources.iter_mut().filter(|_| is_whole) {
            if let Some(applied) = &mut resource.applied {
                applied.nodes = self.nodes(resource.address.as_str());
            }
        }
        plan
    }
}
