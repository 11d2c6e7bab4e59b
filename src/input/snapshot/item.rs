//! Reads one object of the list. The shape of its spec depends on its kind.

use std::fmt;

use serde::de::{DeserializeSeed, Error, IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::wire::{BudgetSpec, JobSpec, Metadata, NodeSpec, PodSpec, Status, VolumeSpec};
use crate::plan::Text;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct List<'a> {
    #[serde(borrow)]
    pub items: Option<Vec<Item<'a>>>,
}

pub struct Item<'a> {
    pub spec: Spec<'a>,
    pub metadata: Metadata,
    /// `None` in a manifest, and for a kind that is not read.
    pub status: Option<Status<'a>>,
}

pub enum Spec<'a> {
    Node(NodeSpec),
    Pod(Box<PodSpec<'a>>),
    Budget(BudgetSpec<'a>),
    Volume(VolumeSpec),
    Job(JobSpec),
    ReplicaSet,
    Other,
}

/// An object of a known kind.
pub struct Object<'a, S> {
    pub spec: S,
    pub metadata: Metadata,
    pub status: Status<'a>,
}

/// The objects of a list, by kind.
#[derive(Default)]
pub struct Objects<'a> {
    pub nodes: Vec<Object<'a, NodeSpec>>,
    pub pods: Vec<Object<'a, Box<PodSpec<'a>>>>,
    pub budgets: Vec<Object<'a, BudgetSpec<'a>>>,
    pub volumes: Vec<Object<'a, VolumeSpec>>,
    pub jobs: Vec<Object<'a, JobSpec>>,
    pub replica_sets: Vec<Metadata>,
}

impl<'a> Objects<'a> {
    pub fn add(&mut self, Item { spec, metadata, status }: Item<'a>) {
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
    }
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
enum Kind {
    Node,
    Pod,
    PodDisruptionBudget,
    PersistentVolume,
    Job,
    ReplicaSet,
    #[serde(other)]
    Other,
}

impl<'de> DeserializeSeed<'de> for Kind {
    type Value = Spec<'de>;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<Spec<'de>, D::Error> {
        match self {
            Self::Node => Deserialize::deserialize(from).map(Spec::Node),
            Self::Pod => Deserialize::deserialize(from).map(Spec::Pod),
            Self::PodDisruptionBudget => Deserialize::deserialize(from).map(Spec::Budget),
            Self::PersistentVolume => Deserialize::deserialize(from).map(Spec::Volume),
            Self::Job => Deserialize::deserialize(from).map(Spec::Job),
            Self::ReplicaSet => IgnoredAny::deserialize(from).map(|_| Spec::ReplicaSet),
            Self::Other => IgnoredAny::deserialize(from).map(|_| Spec::Other),
        }
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for Item<'a> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_map(ItemVisitor)
    }
}

struct ItemVisitor;

impl<'de> Visitor<'de> for ItemVisitor {
    type Value = Item<'de>;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a Kubernetes object")
    }

    /// kubectl writes the kind first, so the rest is read in one pass. What stands before it is put aside.
    fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<Item<'de>, M::Error> {
        let (mut kind, mut spec, mut status, mut metadata) = (None, None, None, Metadata::default());
        let (mut early_spec, mut early_status) = ("{}", "null");
        while let Some(key) = map.next_key::<Text>()? {
            match (key.as_str(), kind) {
                ("kind", _) => kind = map.next_value()?,
                ("metadata", _) => metadata = map.next_value()?,
                ("spec", Some(kind)) => spec = Some(map.next_value_seed::<Kind>(kind)?),
                ("status", Some(kind)) if kind != Kind::Other => status = map.next_value()?,
                ("spec", None) => early_spec = map.next_value::<&RawValue>()?.get(),
                ("status", None) => early_status = map.next_value::<&RawValue>()?.get(),
                _ => drop(map.next_value::<IgnoredAny>()?),
            }
        }
        let kind = kind.unwrap_or(Kind::Other);
        let spec = match spec {
            Some(spec) => spec,
            None => kind
                .deserialize(&mut serde_json::Deserializer::from_str(early_spec))
                .map_err(Error::custom)?,
        };
        if status.is_none() && kind != Kind::Other {
            status = serde_json::from_str(early_status).map_err(Error::custom)?;
        }
        Ok(Item { spec, metadata, status })
    }
}
