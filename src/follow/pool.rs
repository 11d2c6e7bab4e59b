//! Which nodes of one pool are gone, which are draining, and what holds them.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashSet;

use crate::checks;
use crate::drain::{self, Naming, Step};
use crate::plan::Plan;
use crate::report::SeenNodes;
use crate::roll::MINUTES_PER_WAVE;
use crate::snapshot::{Node, Snapshot, Taint};

/// A shorter hold is how a budget paces any drain.
const LONG_HOLD_SECONDS: u32 = MINUTES_PER_WAVE.max * 60;

pub struct PoolWatch {
    /// That of the resource that changes it.
    pub address: String,
    /// Its times are since the apply began.
    pub seen: SeenNodes,
    /// By the node's name.
    pub draining: BTreeMap<String, Option<Hold>>,
    name: String,
    pool_label: &'static str,
    /// The nodes that the current roll has still to take. A recreated node may keep its name.
    old: HashSet<(String, String)>,
    /// A node that was cordoned before the apply is not being drained by it.
    cordoned_before: HashSet<(String, String)>,
    held_seconds: u32,
    held_until: u32,
}

/// Disruption budgets that allow no eviction of some pod on a node.
pub struct Hold {
    pub budgets: BTreeSet<String>,
    pub since: u32,
}

fn identity(node: &Node) -> (String, String) {
    (node.name.clone(), node.incarnation.clone())
}

fn is_cordoned(node: &Node) -> bool {
    node.taints.contains(&Taint::cordon())
}

impl PoolWatch {
    /// `None` for a pool that the plan does not change.
    pub(super) fn new(plan: &Plan, snapshot: &Snapshot, pool: &drain::Pool, naming: &Naming) -> Option<Self> {
        let resource = plan.resources.get(pool.resource).filter(|resource| resource.is_listed())?;
        let is_its_own = (checks::kind_of(&resource.address).name)(resource) == Some(&pool.name);
        if pool.steps.is_empty() && !is_its_own {
            return None;
        }
        let before = pool.nodes.len() as u32;
        let turnovers =
            pool.steps.iter().filter(|step| matches!(step, Step::Roll { .. } | Step::Delete { .. }));
        let is_resized =
            pool.steps.iter().any(|step| matches!(step, Step::Resize { .. } | Step::Shrink { .. }));
        let expected = (!is_resized).then_some(before * turnovers.count() as u32);
        let nodes = || pool.nodes.iter().map(|&node| &snapshot.nodes[node]);
        Some(Self {
            address: resource.address.to_string(),
            seen: SeenNodes { before, expected, ..SeenNodes::default() },
            draining: BTreeMap::new(),
            name: pool.name.clone(),
            pool_label: naming.pool_label,
            old: nodes().map(identity).collect(),
            cordoned_before: nodes().filter(|node| is_cordoned(node)).map(identity).collect(),
            held_seconds: 0,
            held_until: 0,
        })
    }

    /// Whether the apply should, or may, take this node away.
    pub(super) fn takes(&self, node: &Node) -> bool {
        self.seen.expected != Some(0) && self.old.contains(&identity(node))
    }

    pub(super) fn see(&mut self, now: u32, snapshot: &Snapshot) {
        let members =
            snapshot.nodes.iter().filter(|node| node.label(self.pool_label).unwrap_or("") == self.name);
        let present: HashSet<_> = members.map(identity).collect();
        let had = self.old.len();
        self.old.retain(|node| present.contains(node));
        if self.old.len() < had {
            self.seen.gone_after.extend(std::iter::repeat_n(now, had - self.old.len()));
            self.seen.held_seconds = self.held_seconds;
        }
        self.see_drains(now, snapshot);
        if self.seen.gone() == 0 && self.draining.is_empty() && present.len() == self.old.len() {
            self.seen.untouched_until = now;
        }
        // The next roll takes the nodes that this one made.
        if self.old.is_empty() && self.seen.expected.is_some_and(|expected| self.seen.gone() < expected) {
            self.old = present;
        }
    }

    fn see_drains(&mut self, now: u32, snapshot: &Snapshot) {
        let mut earlier = std::mem::take(&mut self.draining);
        for (index, node) in snapshot.nodes.iter().enumerate().filter(|(_, node)| is_cordoned(node)) {
            if !self.old.contains(&identity(node)) || self.cordoned_before.contains(&identity(node)) {
                continue;
            }
            let budgets = holding_budgets(snapshot, index);
            let since = earlier.remove(&node.name).flatten().map_or(now, |hold| hold.since);
            let hold = (!budgets.is_empty()).then_some(Hold { budgets, since });
            if let Some(hold) = hold.as_ref().filter(|_| now.saturating_sub(since) > LONG_HOLD_SECONDS) {
                self.held_seconds += now.saturating_sub(since.max(self.held_until));
                self.held_until = now;
                let all: BTreeSet<&String> = self.seen.held_by.iter().chain(&hold.budgets).collect();
                self.seen.held_by = all.into_iter().cloned().collect();
            }
            self.draining.insert(node.name.clone(), hold);
        }
    }
}

/// The budgets for which Kubernetes would now refuse to evict a pod from this node.
fn holding_budgets(snapshot: &Snapshot, node: usize) -> BTreeSet<String> {
    let mut ready = vec![0; snapshot.budgets.len()];
    for pod in snapshot.pods.iter().filter(|pod| !pod.is_unready) {
        for &budget in &snapshot.template_of(pod).budgets {
            ready[budget] += 1;
        }
    }
    let mut holding = BTreeSet::new();
    let on_node = snapshot.pods.iter().filter(|pod| pod.node == Some(node));
    for pod in on_node.filter(|pod| !snapshot.workload_of(pod).keeper.is_resident()) {
        let budgets = &snapshot.template_of(pod).budgets;
        for &index in budgets {
            let budget = &snapshot.budgets[index];
            let may_go = if pod.is_unready {
                budget.lets_unready_go || ready[index] >= budget.desired_healthy
            } else {
                !budget.is_uncountable && ready[index] > budget.desired_healthy
            };
            // A pod under two budgets is never evicted.
            if !may_go || budgets.len() > 1 {
                holding.insert(budget.full_name());
            }
        }
    }
    holding
}
