//! The model of a cluster snapshot: only what decides where a pod can run and when it may be evicted.
//!
//! Links and saved reports of version 2 store these types, so no field or variant is ever renamed.

pub mod amounts;
mod peers;
mod reduce;
mod texts;

use std::collections::BTreeMap;

pub use amounts::Amounts;
pub use peers::Peers;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::value::RawValue;
pub use texts::TextKind;

use crate::fields::{self, leaves, object};

/// The command that makes a snapshot.
pub const COMMAND: &str = "kubectl get nodes,pods,pdb,pv -A -o json > snapshot.json";

pub const HOSTNAME: &str = "kubernetes.io/hostname";
pub const ZONE: &str = "topology.kubernetes.io/zone";
/// A node's own name, which `matchFields` tests, is kept as a label of this name.
pub const NODE_NAME: &str = "metadata.name";
const CORDON: &str = "node.kubernetes.io/unschedulable";
pub const CPU: &str = "cpu";
pub const MEMORY: &str = "memory";
pub const PODS: &str = "pods";
pub const STORAGE: &str = "ephemeral-storage";
pub const GPU: &str = "nvidia.com/gpu";

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Declares structs whose fields are left out of the stored form at their default.
macro_rules! stored {
    ($($(#[$doc:meta])* struct $name:ident { $($(#[$field_doc:meta])* $field:ident: $kind:ty,)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize)]
        pub struct $name {
            $($(#[$field_doc])* #[serde(skip_serializing_if = "is_default")] pub $field: $kind,)*
        }

        object!($name { $(stringify!($field) => $field,)* });
    )*};
}

stored! {
    struct Snapshot {
        name: String,
        /// The latest time that it mentions, in seconds since 1970.
        taken_at: Option<u64>,
        nodes: Vec<Node>,
        workloads: Vec<Workload>,
        templates: Vec<Template>,
        /// Those that are neither finished nor terminating.
        pods: Vec<Pod>,
        budgets: Vec<Budget>,
        /// kubectl prints the same for a cluster without budgets as for a user who may not list them.
        has_no_budgets: bool,
        /// Every cluster has pods in several namespaces, so it was taken without `-A`.
        has_one_namespace: bool,
        /// Some pods run on nodes that it does not hold.
        lacks_some_nodes: bool,
        /// How many undisturbed workloads a link left out, not counting DaemonSets and the platform's own.
        workloads_left_out: u32,
    }

    struct Node {
        name: String,
        provider_id: String,
        /// It tells a recreated node from an earlier one of its name, and is never stored.
        incarnation: String,
        labels: BTreeMap<String, String>,
        /// A cordon and a lack of readiness are among them.
        taints: Vec<Taint>,
        allocatable: Amounts,
    }

    /// `PreferNoSchedule` guarantees nothing, and is left out.
    struct Taint {
        key: String,
        value: String,
        /// It is `NoExecute`, and not `NoSchedule`.
        evicts: bool,
    }

    /// The top owner of some pods.
    struct Workload {
        namespace: String,
        kind: String,
        name: String,
        keeper: Keeper,
        /// Labels that select its pods and no others. It is empty if none were found.
        selector: BTreeMap<String, String>,
    }

    /// What some pods of one workload have in common.
    struct Template {
        workload: usize,
        /// Each pod also requests one of the resource `pods`.
        requests: Amounts,
        priority: i64,
        node_selector: Vec<Requirement>,
        /// A node must meet all requirements of any one term. `None` if nothing is required.
        node_affinity: Option<Vec<Vec<Requirement>>>,
        /// The same, for each bound volume that is tied to some nodes.
        volumes: Vec<Vec<Vec<Requirement>>>,
        /// The snapshot lacks one of its volumes. This is the zone in which the pods use it today.
        zone_of_unseen_volume: Option<String>,
        tolerations: Vec<Toleration>,
        /// The templates whose pods use one of its host ports.
        port_rivals: Vec<usize>,
        affinity: Vec<PodTerm>,
        anti_affinity: Vec<PodTerm>,
        spread: Vec<Spread>,
        /// The budgets that select its pods.
        budgets: Vec<usize>,
        has_empty_dir: bool,
        has_claim: bool,
        /// The storage classes of the disks that its node must attach. One that is not known is empty.
        /// `None` in a link that does not tell them.
        disk_classes: Option<Vec<String>>,
        need: Option<Need>,
    }

    struct Pod {
        template: usize,
        /// `None` while it waits for a node.
        node: Option<usize>,
        is_unready: bool,
    }

    struct Requirement {
        key: String,
        operator: Operator,
        values: Vec<String>,
    }

    struct Toleration {
        /// Empty for any key.
        key: String,
        /// `None` for any value.
        value: Option<String>,
        /// `None` for any effect.
        evicts: Option<bool>,
        /// It has `tolerationSeconds`, after which the pod is evicted all the same.
        expires: bool,
    }

    struct PodTerm {
        topology_key: String,
        peers: Peers,
        /// It selects namespaces by labels that a snapshot lacks, so `peers` may hold too many.
        is_inexact: bool,
    }

    /// A constraint with `DoNotSchedule`.
    struct Spread {
        term: PodTerm,
        max_skew: u32,
        min_domains: u32,
        /// Nodes that fail the pod's own selector count as domains too.
        counts_all_nodes: bool,
    }

    struct Budget {
        namespace: String,
        name: String,
        desired_healthy: u32,
        /// Kubernetes cannot count the pods that it expects, so it allows no eviction.
        is_uncountable: bool,
        /// Its `unhealthyPodEvictionPolicy` is `AlwaysAllow`.
        lets_unready_go: bool,
    }
}

/// Something that a pod has where it runs today, and that no other node is known to give it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Need {
    /// A disk that only one node can mount, and that another pod uses too.
    SharedDisk,
    /// Files on its node that are not the system's own.
    HostPath,
    /// A kind of volume whose placement is not modelled.
    OtherVolume,
    DeviceClaim,
    OtherScheduler,
}

/// What happens when one of a workload's pods is gone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Keeper {
    /// A controller makes another.
    #[default]
    Replicas,
    /// A StatefulSet makes another, once the pods before it are ready.
    InOrder,
    /// Nothing, as it is a bare pod.
    Nobody,
    /// The Job counts a failure. It survives this many more, which is `None` if the snapshot lacks the Job.
    Job(Option<u32>),
    /// Each node has one, and drains leave it alone.
    Daemon,
    /// A mirror pod, which is part of its node.
    Node,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Operator {
    #[default]
    In,
    NotIn,
    Exists,
    DoesNotExist,
    Gt,
    Lt,
}

impl Requirement {
    pub fn equals(key: &str, value: &str) -> Self {
        Self { key: key.into(), operator: Operator::In, values: vec![value.into()] }
    }

    /// Whether it holds for a label with this value, or for none.
    pub fn accepts(&self, value: Option<&str>) -> bool {
        let is_listed = value.is_some_and(|value| self.values.iter().any(|listed| listed == value));
        let numbers = || Some((value?.parse::<i64>().ok()?, self.values.first()?.parse::<i64>().ok()?));
        match self.operator {
            Operator::In => is_listed,
            Operator::NotIn => !is_listed,
            Operator::Exists => value.is_some(),
            Operator::DoesNotExist => value.is_none(),
            Operator::Gt => numbers().is_some_and(|(label, bound)| label > bound),
            Operator::Lt => numbers().is_some_and(|(label, bound)| label < bound),
        }
    }
}

impl Toleration {
    fn covers(&self, taint: &Taint) -> bool {
        (self.key.is_empty() || self.key == taint.key)
            && self.value.as_ref().is_none_or(|value| *value == taint.value)
            && self.evicts.is_none_or(|evicts| evicts == taint.evicts)
    }
}

impl Taint {
    pub fn cordon() -> Self {
        Self { key: CORDON.into(), ..Self::default() }
    }

    pub fn effect(&self) -> &'static str {
        if self.evicts { "NoExecute" } else { "NoSchedule" }
    }
}

impl Template {
    pub fn tolerates(&self, taint: &Taint) -> bool {
        self.tolerations.iter().any(|toleration| toleration.covers(taint))
    }

    /// Kubernetes goes by the first toleration that covers the taint.
    pub fn is_evicted_by(&self, taint: &Taint) -> bool {
        let toleration = self.tolerations.iter().find(|toleration| toleration.covers(taint));
        taint.evicts && toleration.is_none_or(|toleration| toleration.expires)
    }

    /// Every test of a node's labels, those of its volumes included.
    pub fn requirements(&self) -> impl Iterator<Item = &Requirement> {
        let terms = self.node_affinity.iter().chain(&self.volumes).flatten();
        self.node_selector.iter().chain(terms.flatten())
    }

    pub fn disk_classes(&self) -> Vec<&str> {
        match &self.disk_classes {
            Some(classes) => classes.iter().map(String::as_str).collect(),
            None if self.has_claim => vec![""],
            None => Vec::new(),
        }
    }

    pub fn pod_terms(&self) -> impl Iterator<Item = &PodTerm> {
        self.affinity.iter().chain(&self.anti_affinity).chain(self.spread.iter().map(|spread| &spread.term))
    }

    fn pod_terms_mut(&mut self) -> impl Iterator<Item = &mut PodTerm> {
        let spread_terms = self.spread.iter_mut().map(|spread| &mut spread.term);
        self.affinity.iter_mut().chain(&mut self.anti_affinity).chain(spread_terms)
    }
}

impl Keeper {
    /// Whether its pods come and go with their nodes.
    pub fn is_resident(self) -> bool {
        matches!(self, Self::Daemon | Self::Node)
    }

    /// Whether an evicted pod is made again on some other node.
    pub fn replaces_pods(self) -> bool {
        matches!(self, Self::Replicas | Self::InOrder | Self::Job(_))
    }
}

impl Node {
    pub fn label(&self, key: &str) -> Option<&str> {
        self.labels.get(key).map(String::as_str)
    }

    pub fn zone(&self) -> &str {
        self.label(ZONE).unwrap_or_default()
    }
}

impl Budget {
    /// `shop/cart`.
    pub fn full_name(&self) -> String {
        format!("{}/{}", self.namespace, self.name)
    }
}

leaves!(BTreeMap<String, String>, Amounts, Operator, Keeper, Option<Need>, Peers);

impl<'de> Deserialize<'de> for Snapshot {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let mut snapshot = Self::default();
        let json = <&RawValue>::deserialize(from)?.get();
        fields::read(json, &mut snapshot).map_err(|_| serde::de::Error::custom("this is no snapshot"))?;
        Ok(snapshot)
    }
}

impl Snapshot {
    /// Stands for a snapshot that is of none of the plans' clusters. Only its name is kept.
    pub fn stray(name: String) -> Self {
        Self { name, ..Self::default() }
    }

    pub fn is_stray(&self) -> bool {
        self.nodes.is_empty()
    }

    pub fn template_of(&self, pod: &Pod) -> &Template {
        &self.templates[pod.template]
    }

    pub fn workload_of(&self, pod: &Pod) -> &Workload {
        &self.workloads[self.template_of(pod).workload]
    }

    /// Whether every index points at something. Anyone can forge a link.
    pub fn is_consistent(&self) -> bool {
        let template_holds = |template: &Template| {
            let peers = template.pod_terms().flat_map(|term| term.peers.iter()).chain(&template.port_rivals);
            template.workload < self.workloads.len()
                && template.budgets.iter().all(|&budget| budget < self.budgets.len())
                && peers.copied().all(|peer| peer < self.templates.len())
        };
        let pod_holds = |pod: &Pod| {
            pod.template < self.templates.len() && pod.node.is_none_or(|node| node < self.nodes.len())
        };
        self.templates.iter().all(template_holds) && self.pods.iter().all(pod_holds)
    }
}
