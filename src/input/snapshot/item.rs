//! Reads one object of the list. The shape of its spec depends on its kind.

use std::fmt;

use serde::de::{DeserializeSeed, Error, IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::wire::{BudgetSpec, JobSpec, Metadata, NodeSpec, PodSpec, Status, VolumeSpec};
use crate::snapshot::fields::{Field, Key, Place, UnlessNull};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct List {
    pub items: Option<Vec<Item>>,
}

pub struct Item {
    pub spec: Spec,
    pub metadata: Metadata,
    /// `None` in a manifest, and for a kind that is not read.
    pub status: Option<Status>,
}

pub enum Spec {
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
}

impl Objects {
    pub fn add(&mut self, Item { spec, metadata, status }: Item) {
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

impl Spec {
    fn empty(kind: Kind) -> Self {
        match kind {
            Kind::Node => Self::Node(NodeSpec::default()),
            Kind::Pod => Self::Pod(Box::default()),
            Kind::PodDisruptionBudget => Self::Budget(BudgetSpec::default()),
            Kind::PersistentVolume => Self::Volume(VolumeSpec::default()),
            Kind::Job => Self::Job(JobSpec::default()),
            Kind::ReplicaSet => Self::ReplicaSet,
            Kind::Other => Self::Other,
        }
    }

    fn place(&mut self) -> Place<'_> {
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

impl<'de> Deserialize<'de> for Item {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_map(ItemVisitor)
    }
}

struct ItemVisitor;

impl<'de> Visitor<'de> for ItemVisitor {
    type Value = Item;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a Kubernetes object")
    }

    /// kubectl writes the kind first, so the rest is read in one pass. What stands before it is put aside.
    fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<Item, M::Error> {
        let (mut kind, mut spec, mut status, mut metadata) = (None, None, None, Metadata::default());
        let (mut early_spec, mut early_status) = ("{}", "null");
        while let Some(Key(key)) = map.next_key()? {
            match (key.as_ref(), kind) {
                ("kind", _) => kind = map.next_value()?,
                ("metadata", _) => map.next_value_seed(metadata.place())?,
                ("spec", Some(kind)) => map.next_value_seed(spec.insert(Spec::empty(kind)).place())?,
                ("status", Some(kind)) if kind != Kind::Other => {
                    map.next_value_seed(UnlessNull(&mut status))?
                }
                ("spec", None) => early_spec = map.next_value::<&RawValue>()?.get(),
                ("status", None) => early_status = map.next_value::<&RawValue>()?.get(),
                _ => _ = map.next_value::<IgnoredAny>()?,
            }
        }
        let kind = kind.unwrap_or(Kind::Other);
        let json = serde_json::Deserializer::from_str;
        if spec.is_none() {
            spec.insert(Spec::empty(kind))
                .place()
                .deserialize(&mut json(early_spec))
                .map_err(Error::custom)?;
        }
        if status.is_none() && kind != Kind::Other {
            UnlessNull(&mut status).deserialize(&mut json(early_status)).map_err(Error::custom)?;
        }
        Ok(Item { spec: spec.unwrap_or(Spec::Other), metadata, status })
    }
}

#[cfg(test)]
mod tests {
    use super::{Item, Spec};

    fn pod(spec: &str) -> serde_json::Result<Item> {
        serde_json::from_str(&format!(r#"{{"kind": "Pod", "spec": {spec}}}"#))
    }

    #[test]
    fn a_null_field_has_its_default_and_a_key_may_hold_an_escape() {
        let item =
            pod(r#"{"node\u004eame": "a", "priority": null, "volumes": [{"emptyDir": null}], "x": [1]}"#);
        let Spec::Pod(spec) = item.unwrap().spec else { panic!("no pod") };
        assert_eq!((spec.node_name.as_str(), spec.priority), ("a", 0));
        assert!(spec.volumes[0].empty_dir.is_none());
    }

    #[test]
    fn a_repeated_key_or_a_value_of_another_shape_is_refused() {
        for spec in [
            r#"{"nodeName": "a", "nodeName": "b"}"#,
            r#"{"priority": "1"}"#,
            r#"{"volumes": [null]}"#,
            "null",
        ] {
            assert!(pod(spec).is_err(), "{spec}");
        }
    }
}
