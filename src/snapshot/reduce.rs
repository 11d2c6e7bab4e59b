//! Cuts a snapshot down to what the affected workloads need, for a link or a saved report.

use super::{
    Amounts, HOSTNAME, NODE_NAME, Peers, Pod, Snapshot, Template, Toleration, Workload, ZONE, amounts,
};
use crate::groups::{Distinct, Map};

impl Snapshot {
    /// The affected workloads stay whole. Those that they must reckon with stay without their names.
    /// Of all the others, only the room that they take on each node is left.
    pub fn reduced(&self, affected: &Distinct<usize>, label_keys: &[&str]) -> Self {
        let kept = self.templates_needed_by(affected);
        let mut reduced = Self {
            name: self.name.clone(),
            taken_at: self.taken_at,
            has_no_budgets: self.has_no_budgets,
            has_one_namespace: self.has_one_namespace,
            lacks_some_nodes: self.lacks_some_nodes,
            ..Self::default()
        };
        let mut workloads = Distinct::default();
        let mut budgets = Distinct::default();
        let mut new_peers = Map::default();
        for &index in &kept {
            let mut template = self.templates[index].clone();
            let is_affected = affected.contains(&template.workload);
            template.workload = workloads.position_or_insert(template.workload);
            if !is_affected {
                template.budgets.retain(|budget| budgets.contains(budget));
            }
            for budget in &mut template.budgets {
                *budget = budgets.position_or_insert(*budget);
            }
            renumber_peers(&mut template, &kept, &mut new_peers);
            reduced.templates.push(template);
        }
        for index in workloads {
            let workload = &self.workloads[index];
            let nameless = Workload { keeper: workload.keeper, ..Workload::default() };
            reduced.workloads.push(if affected.contains(&index) { workload.clone() } else { nameless });
        }
        reduced.budgets = budgets.into_iter().map(|index| self.budgets[index].clone()).collect();
        self.add_pods(&kept, &mut reduced);
        self.add_nodes(label_keys, &mut reduced);
        reduced
    }

    /// Those of the affected workloads come first.
    fn templates_needed_by(&self, affected: &Distinct<usize>) -> Distinct<usize> {
        let mut kept = Distinct::default();
        for (index, template) in self.templates.iter().enumerate() {
            if affected.contains(&template.workload) {
                kept.insert(index);
            }
        }
        let own: Distinct<usize> = kept.iter().copied().collect();
        let mut budgets: Distinct<usize> = Distinct::default();
        let mut selections = Distinct::default();
        for position in 0..kept.len() {
            let template = &self.templates[kept[position]];
            budgets.extend(template.budgets.iter().copied());
            for term in template.pod_terms() {
                if selections.insert(&term.peers) {
                    kept.extend(term.peers.iter().copied());
                }
            }
            kept.extend(template.port_rivals.iter().copied());
        }
        for (index, template) in self.templates.iter().enumerate() {
            let mut repelled = template.anti_affinity.iter().flat_map(|term| term.peers.iter());
            if self.workloads[template.workload].keeper.is_resident()
                || template.budgets.iter().any(|budget| budgets.contains(budget))
                || repelled.any(|peer| own.contains(peer))
            {
                kept.insert(index);
            }
        }
        kept.extend(self.pods.iter().filter(|pod| pod.node.is_none()).map(|pod| pod.template));
        kept
    }

    fn add_pods(&self, kept: &Distinct<usize>, reduced: &mut Self) {
        let mut taken = vec![Amounts::new(); self.nodes.len()];
        for pod in &self.pods {
            if let Some(template) = kept.position(&pod.template) {
                reduced.pods.push(Pod { template, ..pod.clone() });
            } else if let Some(node) = pod.node {
                amounts::add(&mut taken[node], &self.template_of(pod).requests);
            }
        }
        // One pod that tolerates everything stands for all that a node's other pods take.
        let priority = self.templates.iter().map(|template| template.priority).min().unwrap_or(0);
        let workload = reduced.workloads.len();
        reduced.workloads.push(Workload::default());
        let mut fillers: Map<Amounts, Vec<usize>> = Map::default();
        for (node, requests) in taken.into_iter().enumerate().filter(|(_, requests)| !requests.is_empty()) {
            fillers.get_or_default(requests).push(node);
        }
        for (requests, nodes) in fillers {
            let template = reduced.templates.len();
            let tolerations = vec![Toleration::default()];
            reduced.templates.push(Template {
                workload,
                requests,
                priority,
                tolerations,
                ..Template::default()
            });
            for node in nodes {
                reduced.pods.push(Pod { template, node: Some(node), is_unready: false });
            }
        }
    }

    fn add_nodes(&self, label_keys: &[&str], reduced: &mut Self) {
        let mut keys: Distinct<&str> = label_keys.iter().copied().chain([ZONE]).collect();
        let mut resources: Distinct<&str> = Distinct::default();
        for template in &reduced.templates {
            keys.extend(template.requirements().map(|requirement| requirement.key.as_str()));
            let topology_keys = template.pod_terms().map(|term| term.topology_key.as_str());
            keys.extend(topology_keys.filter(|key| *key != HOSTNAME));
            resources.extend(template.requests.keys().map(String::as_str));
        }
        let mut nodes = self.nodes.clone();
        for node in &mut nodes {
            node.incarnation.clear();
            node.labels.retain(|key, _| keys.contains(key.as_str()));
            node.allocatable.retain(|resource, _| resources.contains(resource.as_str()));
            if !keys.contains(NODE_NAME) {
                node.name.clear();
            }
        }
        reduced.nodes = nodes;
    }
}

fn renumber_peers(template: &mut Template, kept: &Distinct<usize>, new_peers: &mut Map<Peers, Peers>) {
    let renumbered =
        |old: &[usize]| -> Vec<usize> { old.iter().filter_map(|peer| kept.position(peer)).collect() };
    for term in template.pod_terms_mut() {
        term.peers = new_peers.get_or_insert_with(term.peers.clone(), |old| renumbered(old).into()).clone();
    }
    template.port_rivals = renumbered(&template.port_rivals);
}
