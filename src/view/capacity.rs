//! What a cluster's nodes go through when one of its pools is destroyed.

use serde::{Deserialize, Serialize};

use crate::prose::count;
use crate::report::Impact;
use crate::results::ResourceResult;
use crate::words;

/// Past this many nodes, one mark stands for several.
const MOST_MARKS: u32 = 48;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CapacityChart {
    pub nodes_per_mark: u32,
    pub steps: Vec<CapacityStep>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CapacityStep {
    pub nodes: String,
    pub when: String,
    pub running_marks: u32,
    /// They stand for the nodes that it has fewer than today.
    pub missing_marks: u32,
}

impl CapacityChart {
    /// `others` are the resources of its plan, one of which may know the size of its cluster.
    pub(super) fn of(resource: &ResourceResult, others: &[ResourceResult]) -> Option<Self> {
        if resource.impact != Impact::PoolDestroyed {
            return None;
        }
        let mut in_cluster = others.iter().filter(|other| other.cluster == resource.cluster);
        let capacity = in_cluster.find_map(|other| other.capacity)?;
        // Three equal steps would say nothing, and would look as if no node were touched.
        if capacity.lowest >= capacity.before {
            return None;
        }
        let nodes_per_mark = capacity.before.max(capacity.after).div_ceil(MOST_MARKS).max(1);
        let step = |nodes: u32, when: &str| {
            let running_marks = nodes.div_ceil(nodes_per_mark);
            CapacityStep {
                nodes: count(nodes, words::node_noun(resource)),
                when: when.into(),
                running_marks,
                missing_marks: capacity.before.div_ceil(nodes_per_mark).saturating_sub(running_marks),
            }
        };
        let steps = vec![
            step(capacity.before, "Today"),
            step(capacity.lowest, "At the lowest"),
            step(capacity.after, "When the apply ends, before any autoscaling"),
        ];
        Some(Self { nodes_per_mark, steps })
    }
}
