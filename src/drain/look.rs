//! A node as the scheduler's filters see it, and whether a pod passes them when it has the node to itself.

use std::collections::BTreeMap;

use super::apply::{NodeEdit, Size};
use crate::report::Answer;
use crate::snapshot::{Amounts, HOSTNAME, Need, Node, Operator, Requirement, Spread, Taint, Template};

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Look {
    /// A value is `None` if it is not known whether the label is there, or what it holds.
    pub labels: BTreeMap<String, Option<String>>,
    /// A label that is not listed may be there all the same if it starts with one of these.
    pub open_prefixes: &'static [&'static str],
    pub taints: Vec<Taint>,
    pub has_unknown_taints: bool,
    pub sizes: BTreeMap<String, Size>,
    /// A resource that is not listed may be there all the same.
    pub has_unknown_sizes: bool,
    /// What the node's DaemonSet and mirror pods take.
    pub residents: Amounts,
    /// A setting that differs from today's nodes, and whose effect on pods is not known.
    pub unmodelled: Option<String>,
}

/// What keeps a pod off a node, or from starting there.
#[derive(Clone, Debug, PartialEq)]
pub enum Refusal {
    /// No node is left at all.
    NoNodes,
    /// The zones or nodes to which a volume is tied.
    Volume(Vec<String>),
    Selector {
        requirement: Requirement,
        is_affinity: bool,
    },
    Taint(Taint),
    /// The pod asks for more than a node has beside its DaemonSets.
    TooLarge {
        resource: String,
        request: u64,
        room: u64,
    },
    /// The nodes are too full of other pods.
    Crowded,
    AntiAffinity,
    HostPort,
    Affinity,
    Spread,
    /// The node lacks the label over which the pod must spread.
    SpreadKey(String),
    /// The node's type of machine does not attach a disk of this storage class.
    Disk(String),
    Need(Need),
    Unmodelled(String),
    /// It is not known what a new node has of this label or resource.
    NotKnown(String),
    UnseenVolume,
    /// The plan or the snapshot does not show enough of the nodes or the volumes.
    NotShown,
}

impl Refusal {
    /// A pod that fails a later filter came closer to landing, so that refusal says more.
    pub fn closeness(&self) -> u8 {
        match self {
            Self::NoNodes => 0,
            Self::Volume(_) => 1,
            Self::Selector { .. } => 2,
            Self::Taint(_) => 3,
            _ => 4,
        }
    }
}

impl Look {
    pub fn of(node: &Node, residents: Amounts) -> Self {
        let mut look = Self { taints: node.taints.clone(), residents, ..Self::default() };
        look.labels.extend(node.labels.iter().map(|(key, value)| (key.clone(), Some(value.clone()))));
        look.sizes
            .extend(node.allocatable.iter().map(|(name, &amount)| (name.clone(), Size::exactly(amount))));
        look
    }

    pub fn apply(&mut self, edit: &NodeEdit) {
        if edit.hides_labels {
            self.open_prefixes = &[""];
        }
        self.labels.retain(|key, _| !edit.removed_labels.iter().any(|removed| removed == key));
        self.labels.extend(edit.set_labels.clone());
        self.taints
            .retain(|taint| !edit.removed_taints.contains(taint) && !edit.added_taints.contains(taint));
        self.taints.extend(edit.added_taints.iter().cloned());
        self.has_unknown_taints |= edit.hides_taints;
        self.sizes.extend(edit.sizes.clone());
    }

    pub fn label(&self, key: &str) -> Option<&str> {
        self.labels.get(key)?.as_deref()
    }

    /// What is left of a resource for pods that can move.
    pub fn room(&self, resource: &str) -> Size {
        let unlisted = if self.has_unknown_sizes { Size::UNKNOWN } else { Size::default() };
        let size = self.sizes.get(resource).copied().unwrap_or(unlisted);
        let taken = self.residents.get(resource).copied().unwrap_or(0);
        // It is not known which DaemonSets come to a node that has no model in the snapshot.
        let surely_taken = if self.has_unknown_sizes { 0 } else { taken };
        Size { least: size.least.saturating_sub(taken), most: size.most.saturating_sub(surely_taken) }
    }

    fn meets(&self, requirement: &Requirement) -> Answer {
        let is_open = || self.open_prefixes.iter().any(|prefix| requirement.key.starts_with(prefix));
        match self.labels.get(&requirement.key) {
            Some(Some(value)) => Answer::of(requirement.accepts(Some(value)), false),
            None if !is_open() => Answer::of(requirement.accepts(None), false),
            _ => Answer::Maybe,
        }
    }

    fn meets_all(&self, requirements: &[Requirement]) -> Answer {
        requirements.iter().map(|requirement| self.meets(requirement)).min().unwrap_or(Answer::Yes)
    }

    fn meets_any(&self, terms: &[Vec<Requirement>]) -> Answer {
        terms.iter().map(|term| self.meets_all(term)).max().unwrap_or(Answer::No)
    }

    /// Whether it passes the pod's `nodeSelector` and node affinity.
    pub fn is_selected_by(&self, template: &Template) -> Answer {
        let by_affinity = template.node_affinity.as_ref().map_or(Answer::Yes, |terms| self.meets_any(terms));
        by_affinity.min(self.meets_all(&template.node_selector))
    }

    /// Whether its domain may be among those that one of the template's spread constraints compares.
    pub fn may_count_for(&self, spread: &Spread, template: &Template) -> bool {
        spread.counts_all_nodes || self.is_selected_by(template) != Answer::No
    }

    fn refusing_taint(&self, template: &Template) -> Option<&Taint> {
        self.taints.iter().find(|taint| !template.tolerates(taint) || template.is_evicted_by(taint))
    }

    fn reaches_volumes_of(&self, template: &Template) -> Answer {
        let by_seen = template.volumes.iter().map(|terms| self.meets_any(terms)).min().unwrap_or(Answer::Yes);
        by_seen.min(Answer::of(template.zone_of_unseen_volume.is_none(), true))
    }

    /// The scheduler refuses a node that lacks the key of a spread constraint. Every node has a host name.
    fn has_key_of(&self, spread: &Spread) -> Answer {
        let key = spread.term.topology_key.clone();
        if key == HOSTNAME {
            return Answer::Yes;
        }
        self.meets(&Requirement { key, operator: Operator::Exists, values: Vec::new() })
    }

    /// Whether the scheduler would put the pod here if no other pod were in its way.
    pub fn admits(&self, template: &Template) -> Answer {
        if self.refusing_taint(template).is_some() {
            return Answer::No;
        }
        let mut answer = Answer::of(!self.has_unknown_taints, true);
        answer = answer.min(self.is_selected_by(template)).min(self.reaches_volumes_of(template));
        for spread in &template.spread {
            answer = answer.min(self.has_key_of(spread));
        }
        for (resource, &request) in &template.requests {
            if answer == Answer::No {
                break;
            }
            let room = self.room(resource);
            answer = answer.min(Answer::of(request <= room.least, request <= room.most));
        }
        answer
    }

    /// Why [`Self::admits`] says no.
    pub fn refusal(&self, template: &Template) -> Option<Refusal> {
        if let Some(terms) = template.volumes.iter().find(|terms| self.meets_any(terms) == Answer::No) {
            let places = terms.iter().flatten().flat_map(|requirement| requirement.values.clone());
            return Some(Refusal::Volume(places.collect()));
        }
        if self.is_selected_by(template) == Answer::No {
            let fails = |requirement: &&Requirement| self.meets(requirement) == Answer::No;
            let in_selector = template.node_selector.iter().find(fails);
            let in_affinity = || template.node_affinity.iter().flatten().flatten().find(fails);
            let requirement = in_selector.or_else(in_affinity).cloned().unwrap_or_default();
            return Some(Refusal::Selector { requirement, is_affinity: in_selector.is_none() });
        }
        if let Some(taint) = self.refusing_taint(template) {
            return Some(Refusal::Taint(taint.clone()));
        }
        if let Some(spread) = template.spread.iter().find(|spread| self.has_key_of(spread) == Answer::No) {
            return Some(Refusal::SpreadKey(spread.term.topology_key.clone()));
        }
        for (resource, &request) in &template.requests {
            let Size { least, most } = self.room(resource);
            if request > most {
                let room = least.midpoint(most);
                return Some(Refusal::TooLarge { resource: resource.clone(), request, room });
            }
        }
        None
    }

    /// Why [`Self::admits`] says maybe, if one thing that the pod needs is to blame.
    pub fn doubt(&self, template: &Template) -> Option<Refusal> {
        if template.zone_of_unseen_volume.is_some() {
            return Some(Refusal::UnseenVolume);
        }
        let spread_keys = template.spread.iter().map(|spread| &spread.term.topology_key);
        let mut keys = template.requirements().map(|requirement| &requirement.key).chain(spread_keys);
        let label = keys.find(|key| self.labels.get(*key) == Some(&None));
        let resource = template.requests.keys().find(|name| self.sizes.get(*name) == Some(&Size::UNKNOWN));
        label.or(resource).cloned().map(Refusal::NotKnown)
    }
}
