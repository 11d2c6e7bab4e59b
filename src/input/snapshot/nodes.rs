//! Reads a node.

use super::SnapshotError;
use super::item::Object;
use super::requests::amounts;
use super::wire::NodeSpec;
use crate::snapshot::{NODE_NAME, Node, Taint};

const NOT_READY: &str = "node.kubernetes.io/not-ready";

pub fn read(Object { spec, metadata, status }: &Object<NodeSpec>) -> Result<Node, SnapshotError> {
    let mut node = Node {
        name: metadata.name.to_string(),
        provider_id: spec.provider_id.to_string(),
        incarnation: format!("{}{}", metadata.uid, status.node_info.boot_id),
        allocatable: amounts(&status.allocatable)?,
        ..Node::default()
    };
    node.labels.extend(metadata.labels.iter().map(|(key, value)| (key.to_string(), value.to_string())));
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
    Ok(node)
}
