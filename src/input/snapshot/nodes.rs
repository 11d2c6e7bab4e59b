//! Reads a node.

use super::requests::amounts;
use super::wire::{Item, NodeSpec};
use crate::snapshot::{NODE_NAME, Node, Taint};

const NOT_READY: &str = "node.kubernetes.io/not-ready";

/// Also moves `latest_time` on to the node's last heartbeat. Kubernetes' times sort as text.
pub fn read(item: &Item, latest_time: &mut String) -> serde_json::Result<Node> {
    let (spec, status): (NodeSpec, _) = (item.spec()?, item.status()?);
    let mut node = Node {
        name: item.metadata.name.to_string(),
        provider_id: spec.provider_id,
        labels: item
            .metadata
            .labels
            .iter()
            .map(|(key, value)| (key.to_string(), value.to_string()))
            .collect(),
        taints: Vec::new(),
        allocatable: amounts(&status.allocatable)?,
    };
    node.labels.insert(NODE_NAME.into(), node.name.clone());
    for taint in spec.taints.iter().filter(|taint| taint.effect != "PreferNoSchedule") {
        let evicts = taint.effect == "NoExecute";
        node.taints.push(Taint { key: taint.key.to_string(), value: taint.value.to_string(), evicts });
    }
    // A controller adds these taints, but only after a moment.
    if spec.unschedulable && !node.taints.contains(&Taint::cordon()) {
        node.taints.push(Taint::cordon());
    }
    if status.conditions.iter().any(|condition| condition.kind == "Ready") && !status.is_ready() {
        node.taints.push(Taint { key: NOT_READY.into(), ..Taint::default() });
    }
    for condition in &status.conditions {
        if condition.last_heartbeat_time.as_str() > latest_time.as_str() {
            *latest_time = condition.last_heartbeat_time.to_string();
        }
    }
    Ok(node)
}
