//! How today's nodes look, and how new ones will.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::apply::{MACHINE_LABEL, Naming, Pool, Size};
use super::look::Look;
use crate::groups::{Distinct, distinct};
use crate::snapshot::{
    Amounts, CPU, GPU, HOSTNAME, MEMORY, NODE_NAME, PODS, STORAGE, Snapshot, ZONE, amounts,
};

/// Labels that Kubernetes gives every node, and that follow from the pool's settings.
const LASTING_LABELS: &[&str] = &[
    MACHINE_LABEL,
    "beta.kubernetes.io/arch",
    "beta.kubernetes.io/instance-type",
    "beta.kubernetes.io/os",
    "failure-domain.beta.kubernetes.io/region",
    "kubernetes.io/arch",
    "kubernetes.io/os",
    "topology.kubernetes.io/region",
];
/// Resources that come with the machine. Any other may have been patched onto each node.
const LASTING_RESOURCES: &[&str] = &[CPU, MEMORY, PODS, STORAGE, GPU];
/// Taints under this prefix tell of a node's health, which its replacement does not inherit.
const HEALTH_TAINTS: &str = "node.kubernetes.io/";

pub struct NodeLooks<'a> {
    snapshot: &'a Snapshot,
    naming: &'static Naming,
    /// The labels that some pod reads, and the nodes that some pod names.
    keys_read: Distinct<&'a str>,
    names_read: Distinct<&'a str>,
    residents: Vec<Amounts>,
}

/// What the DaemonSet and mirror pods of each node take.
fn residents(snapshot: &Snapshot) -> Vec<Amounts> {
    let mut taken = vec![Amounts::new(); snapshot.nodes.len()];
    for pod in snapshot.pods.iter().filter(|pod| snapshot.workload_of(pod).keeper.is_resident()) {
        let Some(node) = pod.node else { continue };
        amounts::add(&mut taken[node], &snapshot.template_of(pod).requests);
    }
    taken
}

impl<'a> NodeLooks<'a> {
    pub fn new(snapshot: &'a Snapshot, naming: &'static Naming) -> Self {
        let (mut keys_read, mut names_read) = (Distinct::from_iter([ZONE]), Distinct::default());
        for template in &snapshot.templates {
            keys_read.extend(template.pod_terms().map(|term| term.topology_key.as_str()));
            if !template.disk_classes().is_empty() {
                keys_read.insert(MACHINE_LABEL);
            }
            for requirement in template.requirements() {
                keys_read.insert(&requirement.key);
                if [HOSTNAME, NODE_NAME].contains(&requirement.key.as_str()) {
                    names_read.extend(requirement.values.iter().map(String::as_str));
                }
            }
        }
        Self { snapshot, naming, keys_read, names_read, residents: residents(snapshot) }
    }

    pub fn today(&self, node: usize) -> Look {
        Look::of(&self.snapshot.nodes[node], self.residents[node].clone())
    }

    /// A new node is like the pool's others, in what is known to follow from the pool's settings.
    pub fn model_of(&self, pool: &Pool) -> Look {
        let nodes = || pool.nodes.iter().map(|&node| &self.snapshot.nodes[node]);
        let Some(&first) = pool.nodes.first() else {
            let open_prefixes = self.naming.label_prefixes;
            let mut model = Look { open_prefixes, has_unknown_sizes: true, ..Look::default() };
            model.apply(&pool.blueprint);
            model.unmodelled.clone_from(&pool.unmodelled);
            model.residents = self.most_residents(0..self.snapshot.nodes.len());
            return model;
        };
        let mut model =
            Look::of(&self.snapshot.nodes[first], self.most_residents(pool.nodes.iter().copied()));
        model.taints.retain(|taint| {
            !taint.key.starts_with(HEALTH_TAINTS) && nodes().all(|node| node.taints.contains(taint))
        });
        model.unmodelled.clone_from(&pool.unmodelled);
        let is_one_machine = nodes().map(|node| node.label(MACHINE_LABEL)).all_equal();
        for resource in distinct(nodes().flat_map(|node| node.allocatable.keys())) {
            let amounts = || nodes().map(|node| node.allocatable.get(resource).copied().unwrap_or(0));
            let (least, most) = (amounts().min().unwrap_or(0), amounts().max().unwrap_or(0));
            let is_lasting =
                LASTING_RESOURCES.contains(&resource.as_str()) || pool.blueprint.sizes.contains_key(resource);
            let size = if !is_lasting && most > 0 {
                Size::UNKNOWN
            } else if is_one_machine {
                // Nodes of one type differ by a few KiB, so a new one is taken to be as large as the largest.
                Size::exactly(most)
            } else {
                Size { least, most }
            };
            model.sizes.insert(resource.clone(), size);
        }
        for key in distinct(nodes().flat_map(|node| node.labels.keys())) {
            if !self.is_lasting(pool, key) || !nodes().map(|node| node.label(key)).all_equal() {
                model.labels.insert(key.clone(), None);
            }
        }
        model
    }

    fn is_lasting(&self, pool: &Pool, key: &str) -> bool {
        pool.blueprint.set_labels.contains_key(key)
            || key == self.naming.pool_label
            || LASTING_LABELS.contains(&key)
            || self.naming.lasting_labels.contains(&key)
    }

    fn most_residents(&self, nodes: impl Iterator<Item = usize>) -> Amounts {
        let mut most = Amounts::new();
        for node in nodes {
            amounts::raise(&mut most, &self.residents[node]);
        }
        most
    }

    pub fn new_node(&self, model: &Look, zone: &str) -> Look {
        let mut look = model.clone();
        for &key in self.naming.zone_labels {
            look.labels.insert(key.into(), if zone.is_empty() { None } else { Some(zone.into()) });
        }
        // No pod can name a node that is yet to be made.
        for key in [HOSTNAME, NODE_NAME] {
            look.labels.insert(key.into(), Some(String::new()));
        }
        look
    }

    /// The look with only the labels that some pod reads, so that alike nodes are judged once.
    pub fn as_pods_see(&self, look: &Look) -> Look {
        let mut labels = BTreeMap::new();
        for (key, value) in look.labels.iter().filter(|(key, _)| self.keys_read.contains(key.as_str())) {
            let is_unread_name = [HOSTNAME, NODE_NAME].contains(&key.as_str())
                && !value.as_deref().is_some_and(|name| self.names_read.contains(name));
            labels.insert(key.clone(), if is_unread_name { Some(String::new()) } else { value.clone() });
        }
        Look { labels, ..look.clone() }
    }
}
