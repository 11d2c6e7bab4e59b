//! What the snapshots of one cluster show during the apply.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};

use super::pool::PoolWatch;
use crate::checks;
use crate::drain::Naming;
use crate::plan::Plan;
use crate::snapshot::{Keeper, Snapshot};

pub struct Watch {
    /// That of its first snapshot.
    pub name: String,
    /// Why the last look gave nothing.
    pub trouble: Option<String>,
    pub pools: Vec<PoolWatch>,
    /// The workloads that had a ready pod and now have none, each as `namespace/name`.
    pub down: BTreeSet<String>,
    pub ever_down: BTreeSet<String>,
    /// Those that have more pods without a node than they had.
    pub stranded: BTreeSet<String>,
    naming: &'static Naming,
    before: HashMap<String, Pods>,
    last_nodes: HashSet<String>,
}

/// The pods of one workload.
#[derive(Clone, Copy, Default)]
struct Pods {
    /// It is neither a Job, which may end, nor one of those that restart with every node.
    should_serve: bool,
    /// A bare pod on a node that the apply takes away.
    is_never_replaced: bool,
    ready: u32,
    without_node: u32,
}

impl Watch {
    /// `None` unless the snapshot is of one of the plan's clusters.
    pub fn new(plan: &Plan, snapshot: &Snapshot) -> Option<Self> {
        let apply = checks::describe(plan, snapshot)?;
        let pools = apply.pools.iter().filter_map(|pool| PoolWatch::new(plan, snapshot, pool, apply.naming));
        let mut watch = Self {
            name: snapshot.name.clone(),
            trouble: None,
            pools: pools.collect(),
            down: BTreeSet::new(),
            ever_down: BTreeSet::new(),
            stranded: BTreeSet::new(),
            naming: apply.naming,
            before: HashMap::default(),
            last_nodes: node_names(snapshot),
        };
        watch.before = watch.count_pods(snapshot);
        Some(watch)
    }

    pub(super) fn see(&mut self, now: u32, snapshot: &Snapshot, plan: &Plan) -> Result<(), String> {
        // In an hour, someone may well switch kubectl's context. Every node would then seem to be replaced.
        let nodes = node_names(snapshot);
        if nodes.is_disjoint(&self.last_nodes) && checks::describe(plan, snapshot).is_none() {
            return Err("kubectl now shows none of this cluster's nodes.".into());
        }
        self.last_nodes = nodes;
        for pool in &mut self.pools {
            pool.see(now, snapshot);
        }

        let workloads = self.count_pods(snapshot);
        self.down.clear();
        for (name, before) in self.before.iter().filter(|(_, before)| before.should_serve && before.ready > 0)
        {
            // Any other workload without pods was deleted or scaled to zero.
            if workloads.get(name).map_or(before.is_never_replaced, |pods| pods.ready == 0) {
                self.down.insert(name.clone());
            }
        }
        self.ever_down.extend(self.down.iter().cloned());
        self.stranded.clear();
        for (name, pods) in workloads {
            if self.before.get(&name).is_some_and(|before| pods.without_node > before.without_node) {
                self.stranded.insert(name);
            }
        }
        Ok(())
    }

    fn count_pods(&self, snapshot: &Snapshot) -> HashMap<String, Pods> {
        let mut workloads: HashMap<String, Pods> = HashMap::default();
        for pod in &snapshot.pods {
            let workload = snapshot.workload_of(pod);
            let pods = workloads.entry(format!("{}/{}", workload.namespace, workload.name)).or_default();
            pods.should_serve |=
                matches!(workload.keeper, Keeper::Replicas | Keeper::InOrder | Keeper::Nobody)
                    && !self.naming.owns_namespace(&workload.namespace);
            pods.is_never_replaced |= workload.keeper == Keeper::Nobody
                && pod
                    .node
                    .is_some_and(|node| self.pools.iter().any(|pool| pool.takes(&snapshot.nodes[node])));
            pods.ready += u32::from(!pod.is_unready);
            pods.without_node += u32::from(pod.node.is_none());
        }
        workloads
    }
}

fn node_names(snapshot: &Snapshot) -> HashSet<String> {
    snapshot.nodes.iter().map(|node| node.name.clone()).collect()
}
