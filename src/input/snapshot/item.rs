//! Reads one object of the list. The shape of its spec depends on its kind.

use super::wire::{BudgetSpec, JobSpec, Metadata, NodeSpec, PodSpec, Status, VolumeSpec};
use crate::fields::{self, Fault, Field, Place, Raw, fields};
use crate::plan::Text;

fields! {
    struct List<'json> {
        "items" => items: Option<Vec<Item<'json>>>,
    }
}

#[derive(Default)]
pub struct Item<'json> {
    kind: Text,
    metadata: Metadata,
    spec: Option<Spec>,
    /// `None` in a manifest, and for a kind that is not read.
    status: Option<Status>,
    /// kubectl writes the kind first, so the rest is read in one pass. What stands before it is put aside.
    early_spec: Raw<'json>,
    early_status: Raw<'json>,
}

enum Spec {
    Node(NodeSpec),
    Pod(Box<PodSpec>),
    Budget(BudgetSpec),
    Volume(VolumeSpec),
    Job(JobSpec),
    ReplicaSet,
    Other,
}

/// An object of a known kind.
pub struct Object<S> {
    pub spec: S,
    pub metadata: Metadata,
    pub status: Status,
}

/// The objects of a list, by kind.
#[derive(Default)]
pub struct Objects {
    pub nodes: Vec<Object<NodeSpec>>,
    pub pods: Vec<Object<Box<PodSpec>>>,
    pub budgets: Vec<Object<BudgetSpec>>,
    pub volumes: Vec<Object<VolumeSpec>>,
    pub jobs: Vec<Object<JobSpec>>,
    pub replica_sets: Vec<Metadata>,
    /// Some object has a status, which a manifest lacks.
    pub is_from_a_cluster: bool,
}

impl Objects {
    pub fn add(&mut self, item: Item) -> Result<(), Fault> {
        let Item { kind, metadata, spec, mut status, early_spec, early_status } = item;
        let mut spec = spec.unwrap_or_else(|| Spec::empty(&kind));
        if early_spec.is_set() {
            fields::read(early_spec.json(), &mut spec)?;
        }
        if early_status.is_set() && !matches!(spec, Spec::Other) {
            fields::read(early_status.json(), &mut status)?;
        }
        self.is_from_a_cluster |= status.is_some() && !matches!(spec, Spec::Job(_) | Spec::ReplicaSet);
        let status = status.unwrap_or_default();
        match spec {
            Spec::Node(spec) => self.nodes.push(Object { spec, metadata, status }),
            Spec::Pod(spec) => self.pods.push(Object { spec, metadata, status }),
            Spec::Budget(spec) => self.budgets.push(Object { spec, metadata, status }),
            Spec::Volume(spec) => self.volumes.push(Object { spec, metadata, status }),
            Spec::Job(spec) => self.jobs.push(Object { spec, metadata, status }),
            Spec::ReplicaSet => self.replica_sets.push(metadata),
            Spec::Other => {}
        }
        Ok(())
    }
}

impl Spec {
    fn empty(kind: &str) -> Self {
        match kind {
            "Node" => Self::Node(NodeSpec::default()),
            "Pod" => Self::Pod(Box::default()),
            "PodDisruptionBudget" => Self::Budget(BudgetSpec::default()),
            "PersistentVolume" => Self::Volume(VolumeSpec::default()),
            "Job" => Self::Job(JobSpec::default()),
            "ReplicaSet" => Self::ReplicaSet,
            _ => Self::Other,
        }
    }
}

impl<'json> Field<'json> for Spec {
    fn place(&mut self) -> Place<'_, 'json> {
        match self {
            Self::Node(spec) => spec.place(),
            Self::Pod(spec) => spec.place(),
            Self::Budget(spec) => spec.place(),
            Self::Volume(spec) => spec.place(),
            Self::Job(spec) => spec.place(),
            Self::ReplicaSet | Self::Other => Place::Nowhere,
        }
    }
}

impl<'json> Field<'json> for Item<'json> {
    fn place(&mut self) -> Place<'_, 'json> {
        Place::Object(self)
    }
}

impl<'json> fields::Object<'json> for Item<'json> {
    fn member(&mut self, key: &str) -> Option<(u64, &mut dyn Field<'json>)> {
        match key {
            "kind" => Some((1, &mut self.kind)),
            "metadata" => Some((2, &mut self.metadata)),
            "spec" if self.kind.is_empty() => Some((4, &mut self.early_spec)),
            "spec" => Some((4, self.spec.insert(Spec::empty(&self.kind)))),
            "status" if self.kind.is_empty() => Some((8, &mut self.early_status)),
            "status" if matches!(self.spec.get_or_insert_with(|| Spec::empty(&self.kind)), Spec::Other) => {
                None
            }
            "status" => Some((8, &mut self.status)),
            _ => None,
        }
    }
}
