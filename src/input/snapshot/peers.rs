//! Resolves every selector of pods to the templates that it selects. No pod's labels are kept after that,
//! except for a few that name its workload.

use super::item::Objects;
use super::pods::{Draft, Drafts, HostPort};
use super::wire::{self, Selector};
use crate::groups::{Distinct, Groups, Map};
use crate::snapshot::{Peers, PodTerm, Requirement, Snapshot, Spread};

/// The labels by which people usually select a workload's pods.
const NAMING_LABELS: &[&str] = &[
    "app",
    "app.kubernetes.io/name",
    "app.kubernetes.io/instance",
    "app.kubernetes.io/component",
    "k8s-app",
    "name",
    "component",
];

/// The labels of a pod that some selector reads.
type ReadLabels<'a> = Vec<(&'a str, &'a str)>;

/// What each selector picks in some namespaces, or in all.
type Selections = Map<(Option<Vec<String>>, Selector), Peers>;

/// Finds templates by their labels.
pub struct Index<'a> {
    labels: Vec<ReadLabels<'a>>,
    by_namespace: Map<String, InNamespace<'a>>,
}

#[derive(Default)]
struct InNamespace<'a> {
    all: Vec<usize>,
    by_label: Map<(&'a str, &'a str), Vec<usize>>,
}

/// Fills the snapshot's templates. Pods of one draft get different ones if a selector can tell them apart.
pub fn link<'a>(found: Drafts<'a>, objects: &Objects, snapshot: &mut Snapshot) -> Index<'a> {
    let keys = keys_read(&found.drafts, objects);
    let mut variants: Distinct<(usize, ReadLabels)> = Distinct::default();
    for (pod, labels) in snapshot.pods.iter_mut().zip(&found.labels) {
        let mut read = ReadLabels::new();
        for (key, value) in *labels {
            if keys.contains(key.as_str()) {
                read.push((key, value));
            }
        }
        pod.template = variants.position_or_insert((pod.template, read));
    }
    let mut index = Index { labels: Vec::new(), by_namespace: Map::default() };
    let mut drafts: Vec<&Draft> = Vec::new();
    for (draft, labels) in variants {
        let draft = &found.drafts[draft];
        index.add(&snapshot.workloads[draft.template.workload].namespace, labels);
        drafts.push(draft);
    }

    let mut port_users: Groups<u32, (usize, &HostPort)> = Groups::default();
    for (template, draft) in drafts.iter().enumerate() {
        for port in &draft.ports {
            port_users.add(port.number, (template, port));
        }
    }
    let mut selections = Map::default();
    for (position, draft) in drafts.iter().enumerate() {
        let namespace = &snapshot.workloads[draft.template.workload].namespace;
        let mut resolve = |term: &wire::PodTerm| index.resolve(term, namespace, position, &mut selections);
        let mut template = draft.template.clone();
        template.affinity = draft.affinity.iter().map(&mut resolve).collect();
        template.anti_affinity = draft.anti_affinity.iter().map(&mut resolve).collect();
        for constraint in &draft.spread {
            template.spread.push(Spread {
                term: resolve(constraint),
                max_skew: constraint.max_skew.max(1),
                min_domains: constraint.min_domains,
                counts_all_nodes: constraint.node_affinity_policy == "Ignore",
            });
        }
        for port in &draft.ports {
            let clashing = port_users.get(&port.number).iter().filter(|(_, other)| clash(port, other));
            template.port_rivals.extend(clashing.map(|(rival, _)| rival));
        }
        template.port_rivals.sort_unstable();
        template.port_rivals.dedup();
        snapshot.templates.push(template);
    }
    name_selectors(&index, snapshot);
    index
}

fn clash(one: &HostPort, other: &HostPort) -> bool {
    let shares_address = one.address.is_none() || other.address.is_none() || one.address == other.address;
    one.protocol == other.protocol && shares_address
}

fn keys_read<'a>(drafts: &'a Distinct<Draft>, objects: &'a Objects) -> Distinct<&'a str> {
    let mut keys: Distinct<&str> = NAMING_LABELS.iter().copied().collect();
    let mut selectors: Vec<&Selector> =
        objects.budgets.iter().filter_map(|budget| budget.spec.selector.as_ref()).collect();
    for draft in drafts {
        for term in draft.affinity.iter().chain(draft.anti_affinity).chain(draft.spread.iter().copied()) {
            keys.extend(term.match_label_keys.iter().map(|key| key.as_str()));
            selectors.extend(&term.label_selector);
        }
    }
    for selector in selectors {
        keys.extend(selector.match_labels.keys().map(|key| key.as_str()));
        keys.extend(selector.match_expressions.iter().map(|expression| expression.key.as_str()));
    }
    keys
}

/// Gives each workload a selector for remedies, if its naming labels select exactly its own pods.
fn name_selectors(index: &Index, snapshot: &mut Snapshot) {
    let mut templates_of: Vec<Vec<usize>> = vec![Vec::new(); snapshot.workloads.len()];
    for (position, template) in snapshot.templates.iter().enumerate() {
        templates_of[template.workload].push(position);
    }
    for (workload, own) in snapshot.workloads.iter_mut().zip(templates_of) {
        let mut selector = Selector::default();
        for &(key, value) in &index.labels[own[0]] {
            if NAMING_LABELS.contains(&key) {
                selector.match_labels.insert(key.into(), value.into());
            }
        }
        if !selector.match_labels.is_empty() && index.select(&workload.namespace, &selector) == own {
            workload.selector.extend(
                selector.match_labels.iter().map(|(key, value)| (key.to_string(), value.to_string())),
            );
        }
    }
}

impl<'a> Index<'a> {
    fn add(&mut self, namespace: &str, labels: ReadLabels<'a>) {
        let template = self.labels.len();
        let entry = self.by_namespace.get_or_default(namespace.into());
        entry.all.push(template);
        for &label in &labels {
            entry.by_label.get_or_default(label).push(template);
        }
        self.labels.push(labels);
    }

    fn label(&self, template: usize, key: &str) -> Option<&str> {
        self.labels[template].iter().find(|(own, _)| *own == key).map(|(_, value)| *value)
    }

    /// The templates in order.
    pub fn select(&self, namespace: &str, selector: &Selector) -> Vec<usize> {
        let Some(entry) = self.by_namespace.get(namespace) else { return Vec::new() };
        let mut requirements = selector.match_expressions.clone();
        requirements.extend(selector.match_labels.iter().map(|(key, value)| Requirement::equals(key, value)));

        // Starting from the rarest label keeps this linear in a namespace with thousands of workloads.
        let mut candidates = entry.all.as_slice();
        for requirement in &requirements {
            if let [value] = requirement.values.as_slice()
                && !requirement.accepts(None)
                && requirement.accepts(Some(value))
            {
                let with_label = entry.by_label.get(&(requirement.key.as_str(), value.as_str()));
                let with_label = with_label.map_or(&[][..], Vec::as_slice);
                if with_label.len() < candidates.len() {
                    candidates = with_label;
                }
            }
        }
        let is_selected = |&template: &usize| {
            requirements.iter().all(|requirement| requirement.accepts(self.label(template, &requirement.key)))
        };
        candidates.iter().copied().filter(is_selected).collect()
    }

    fn resolve(
        &self,
        term: &wire::PodTerm,
        own_namespace: &str,
        own_template: usize,
        selections: &mut Selections,
    ) -> PodTerm {
        let mut resolved = PodTerm { topology_key: term.topology_key.to_string(), ..PodTerm::default() };
        let Some(mut selector) = term.label_selector.clone() else { return resolved };
        for key in &term.match_label_keys {
            if let Some(value) = self.label(own_template, key) {
                selector.match_labels.insert(key.clone(), value.into());
            }
        }
        resolved.is_inexact = term.namespace_selector.as_ref().is_some_and(|it| *it != Selector::default());
        let namespaces = if term.namespace_selector.is_some() {
            None
        } else if term.namespaces.is_empty() {
            Some(vec![own_namespace.to_owned()])
        } else {
            Some(term.namespaces.iter().map(ToString::to_string).collect())
        };
        let peers = selections.get_or_insert_with((namespaces, selector), |(namespaces, selector)| {
            let select = |namespace: &String| self.select(namespace, selector);
            let templates: Vec<usize> = match namespaces {
                Some(listed) => listed.iter().flat_map(select).collect(),
                None => self.by_namespace.keys().flat_map(select).collect(),
            };
            templates.into()
        });
        PodTerm { peers: peers.clone(), ..resolved }
    }
}
