//! Finds a pod's top owner, with or without the controllers in the snapshot.

use super::item::{Object, Objects};
use super::wire::{JobSpec, Metadata};
use crate::groups::Map;
use crate::snapshot::{Keeper, Workload};

const DEFAULT_BACKOFF_LIMIT: u32 = 6;
/// A ReplicaSet is named after its owner and the value of this label.
const HASH_LABELS: &[(&str, &str)] =
    &[("pod-template-hash", "Deployment"), ("rollouts-pod-template-hash", "Rollout")];

/// By namespace and name.
type ByName<'a, T> = Map<(&'a str, &'a str), T>;

pub struct Owners<'a> {
    replica_sets: ByName<'a, &'a Metadata>,
    jobs: ByName<'a, Job<'a>>,
}

struct Job<'a> {
    metadata: &'a Metadata,
    failures_survived: Option<u32>,
}

fn full_name(metadata: &Metadata) -> (&str, &str) {
    (&metadata.namespace, &metadata.name)
}

impl<'a> Owners<'a> {
    pub fn new(objects: &'a Objects) -> Self {
        let mut jobs = Map::default();
        for Object { spec, metadata, status } in &objects.jobs {
            let failures_survived = failures_survived(spec, status.failed);
            jobs.insert(full_name(metadata), Job { metadata, failures_survived });
        }
        let replica_sets =
            objects.replica_sets.iter().map(|metadata| (full_name(metadata), metadata)).collect();
        Self { replica_sets, jobs }
    }

    pub fn workload_of(&self, pod: &Metadata) -> Workload {
        let workload = |kind: &str, name: &str, keeper| Workload {
            namespace: pod.namespace.to_string(),
            kind: kind.into(),
            name: name.into(),
            keeper,
            ..Workload::default()
        };
        if pod.annotations.mirror.is_some() {
            return workload("Pod", "", Keeper::Node);
        }
        let Some(owner) = pod.controller() else { return workload("Pod", &pod.name, Keeper::Nobody) };
        let key = (pod.namespace.as_str(), owner.name.as_str());
        match owner.kind.as_str() {
            "DaemonSet" => workload(&owner.kind, &owner.name, Keeper::Daemon),
            "StatefulSet" => workload(&owner.kind, &owner.name, Keeper::InOrder),
            "Job" => {
                let job = self.jobs.get(&key);
                let top = job.and_then(|job| job.metadata.controller()).unwrap_or(owner);
                workload(&top.kind, &top.name, Keeper::Job(job.and_then(|job| job.failures_survived)))
            }
            "ReplicaSet" => {
                if let Some(replica_set) = self.replica_sets.get(&key) {
                    let top = replica_set.controller().unwrap_or(owner);
                    return workload(&top.kind, &top.name, Keeper::Replicas);
                }
                let (kind, name) = owner_by_hash(pod, &owner.name).unwrap_or((&owner.kind, &owner.name));
                workload(kind, name, Keeper::Replicas)
            }
            _ => workload(&owner.kind, &owner.name, Keeper::Replicas),
        }
    }
}

/// The kind and the name of a ReplicaSet's owner.
fn owner_by_hash<'a>(pod: &Metadata, replica_set: &'a str) -> Option<(&'a str, &'a str)> {
    HASH_LABELS.iter().find_map(|&(label, kind)| {
        Some((kind, replica_set.strip_suffix(pod.labels.get(label)?.as_str())?.strip_suffix('-')?))
    })
}

/// `None` where it depends on more than the number of evictions.
fn failures_survived(spec: &JobSpec, failed: u32) -> Option<u32> {
    // The first rule that matches decides, and one about exit codes may match an evicted pod too.
    for rule in &spec.pod_failure_policy.rules {
        let is_about_evictions = rule.on_pod_conditions.iter().any(|on| on.kind == "DisruptionTarget");
        match rule.action.as_str() {
            "Ignore" if is_about_evictions => return Some(u32::MAX),
            "FailJob" if is_about_evictions => return Some(0),
            "Count" if is_about_evictions => break,
            _ if rule.on_pod_conditions.is_empty() => return None,
            _ => {}
        }
    }
    if spec.backoff_limit_per_index.is_some() {
        return None;
    }
    Some(spec.backoff_limit.unwrap_or(DEFAULT_BACKOFF_LIMIT).saturating_sub(failed))
}
