//! The allow-list of fields read from `kubectl get -o json`. Environment values, commands, arguments and
//! the values of annotations are not among them, so they never leave the file.

use std::collections::BTreeMap;

use serde::de::IgnoredAny;

use crate::fields::{Field, Leaf, Object, Place, fields};
use crate::plan::Text;
use crate::snapshot::Requirement;

pub type Labels = BTreeMap<Text, Text>;

fields! {
    struct Metadata {
        "name" => name: Text,
        "uid" => uid: Text,
        "namespace" => namespace: Text,
        "labels" => labels: Labels,
        "annotations" => annotations: Annotations,
        "ownerReferences" => owner_references: Vec<Owner>,
        "creationTimestamp" => creation_timestamp: Text,
        "deletionTimestamp" => deletion_timestamp: Option<IgnoredAny>,
    }

    struct Annotations {
        "kubernetes.io/config.mirror" => mirror: Option<IgnoredAny>,
    }

    struct Owner {
        "kind" => kind: Text,
        "name" => name: Text,
        "controller" => controller: bool,
    }

    struct Status {
        "phase" => phase: Text,
        "conditions" => conditions: Vec<Condition>,
        "allocatable" => allocatable: Quantities,
        "failed" => failed: u32,
        "desiredHealthy" => desired_healthy: u32,
        "expectedPods" => expected_pods: Option<u32>,
        "nodeInfo" => node_info: NodeInfo,
    }

    struct NodeInfo {
        "bootID" => boot_id: Text,
    }

    struct Condition {
        "type" => kind: Text,
        "status" => status: Text,
        "reason" => reason: Text,
        "lastHeartbeatTime" => last_heartbeat_time: Text,
    }

    struct NodeSpec {
        "providerID" => provider_id: Text,
        "unschedulable" => unschedulable: bool,
        "taints" => taints: Vec<Taint>,
    }

    struct Taint {
        "key" => key: Text,
        "value" => value: Text,
        "effect" => effect: Text,
        "operator" => operator: Text,
        "tolerationSeconds" => toleration_seconds: Option<i64>,
    }

    struct PodSpec {
        "nodeName" => node_name: Text,
        "restartPolicy" => restart_policy: Text,
        "priority" => priority: i64,
        "containers" => containers: Vec<Container>,
        "initContainers" => init_containers: Vec<Container>,
        "resources" => resources: Resources,
        "overhead" => overhead: Quantities,
        "nodeSelector" => node_selector: Labels,
        "affinity" => affinity: Affinity,
        "tolerations" => tolerations: Vec<Taint>,
        "topologySpreadConstraints" => topology_spread_constraints: Vec<PodTerm>,
        "volumes" => volumes: Vec<Volume>,
        "schedulerName" => scheduler_name: Text,
        "resourceClaims" => resource_claims: Vec<IgnoredAny>,
    }

    struct Container {
        "resources" => resources: Resources,
        "ports" => ports: Vec<Port>,
        "restartPolicy" => restart_policy: Text,
    }

    struct Resources {
        "requests" => requests: Quantities,
    }

    struct Port {
        "hostPort" => host_port: u32,
        "protocol" => protocol: Text,
        "hostIP" => host_ip: Text,
    }

    struct Volume {
        "emptyDir" => empty_dir: Option<EmptyDir>,
        "persistentVolumeClaim" => persistent_volume_claim: Option<Claim>,
        "hostPath" => host_path: Option<HostPath>,
        "ephemeral" => ephemeral: Option<IgnoredAny>,
        "configMap" | "secret" | "projected" | "downwardAPI" | "csi" | "nfs" | "image"
            => same_on_every_node: Option<IgnoredAny>,
    }

    struct HostPath {
        "path" => path: Text,
    }

    struct EmptyDir {
        "medium" => medium: Text,
    }

    struct Claim {
        "claimName" => claim_name: Text,
    }

    struct Affinity {
        "nodeAffinity" => node_affinity: NodeAffinity,
        "podAffinity" => pod_affinity: PodAffinity,
        "podAntiAffinity" => pod_anti_affinity: PodAffinity,
    }

    struct NodeAffinity {
        "requiredDuringSchedulingIgnoredDuringExecution" | "required" => required: Option<NodeSelector>,
    }

    struct NodeSelector {
        "nodeSelectorTerms" => node_selector_terms: Vec<NodeTerm>,
    }

    struct NodeTerm {
        "matchExpressions" => match_expressions: Vec<Requirement>,
        "matchFields" => match_fields: Vec<Requirement>,
    }

    struct PodAffinity {
        "requiredDuringSchedulingIgnoredDuringExecution" => required: Vec<PodTerm>,
    }

    struct BudgetSpec {
        "selector" => selector: Option<Selector>,
        "minAvailable" => min_available: Option<Scalar>,
        "maxUnavailable" => max_unavailable: Option<Scalar>,
        "unhealthyPodEvictionPolicy" => unhealthy_pod_eviction_policy: Text,
    }

    struct VolumeSpec {
        "claimRef" => claim_ref: Option<ClaimRef>,
        "accessModes" => access_modes: Vec<Text>,
        "storageClassName" => storage_class_name: Text,
        "hostPath" => host_path: Option<IgnoredAny>,
        "nodeAffinity" => node_affinity: NodeAffinity,
    }

    struct ClaimRef {
        "namespace" => namespace: Text,
        "name" => name: Text,
    }

    struct JobSpec {
        "backoffLimit" => backoff_limit: Option<u32>,
        "backoffLimitPerIndex" => backoff_limit_per_index: Option<u32>,
        "podFailurePolicy" => pod_failure_policy: FailurePolicy,
    }

    struct FailurePolicy {
        "rules" => rules: Vec<FailureRule>,
    }

    struct FailureRule {
        "action" => action: Text,
        "onPodConditions" => on_pod_conditions: Vec<Condition>,
    }

    /// A term of pod affinity, or a spread constraint.
    #[derive(PartialEq, Eq, Hash)]
    struct PodTerm {
        "labelSelector" => label_selector: Option<Selector>,
        "matchLabelKeys" => match_label_keys: Vec<Text>,
        "topologyKey" => topology_key: Text,
        "namespaces" => namespaces: Vec<Text>,
        "namespaceSelector" => namespace_selector: Option<Selector>,
        "maxSkew" => max_skew: u32,
        "minDomains" => min_domains: u32,
        "whenUnsatisfiable" => when_unsatisfiable: Text,
        "nodeAffinityPolicy" => node_affinity_policy: Text,
    }

    #[derive(Clone, PartialEq, Eq, Hash)]
    struct Selector {
        "matchLabels" => match_labels: Labels,
        "matchExpressions" => match_expressions: Vec<Requirement>,
    }
}

/// A number, or a text such as `500m` or `25%`.
#[derive(Default)]
pub struct Scalar(pub Text);

impl Leaf for Scalar {
    fn set(&mut self, json: &str) -> Option<()> {
        self.0 = json.trim_matches('"').into();
        Some(())
    }
}

impl<'json> Field<'json> for Scalar {
    fn place(&mut self) -> Place<'_, 'json> {
        Place::Leaf(self)
    }
}

/// The amount of each resource.
#[derive(Default)]
pub struct Quantities(pub Vec<(Text, Scalar)>);

impl<'json> Object<'json> for Quantities {
    fn member(&mut self, key: &str) -> Option<(u64, &mut dyn Field<'json>)> {
        Some((0, &mut self.0.push_mut((key.into(), Scalar::default())).1))
    }
}

impl<'json> Field<'json> for Quantities {
    fn place(&mut self) -> Place<'_, 'json> {
        Place::Object(self)
    }
}

impl Metadata {
    pub fn controller(&self) -> Option<&Owner> {
        self.owner_references.iter().find(|owner| owner.controller)
    }
}

impl NodeSelector {
    pub fn terms(&self) -> Vec<Vec<Requirement>> {
        let mut terms: Vec<Vec<Requirement>> = Vec::new();
        for term in &self.node_selector_terms {
            terms.push([&term.match_expressions[..], &term.match_fields].concat());
        }
        // An empty term matches no node.
        terms.retain(|term| !term.is_empty());
        terms
    }
}

impl Status {
    /// Whether a pod has finished or is terminating.
    pub fn is_over(&self, metadata: &Metadata) -> bool {
        matches!(self.phase.as_str(), "Succeeded" | "Failed") || metadata.deletion_timestamp.is_some()
    }

    pub fn is_ready(&self) -> bool {
        self.conditions.iter().any(|condition| condition.kind == "Ready" && condition.status == "True")
    }
}
