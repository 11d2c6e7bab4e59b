//! What a service does when a setting changes.

use super::Scope;
use crate::engine::table;
use crate::report::prose::all_of;
use crate::report::{Evidence, Impact};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Recreates every node of one pool now, in waves.
    Roll,
    /// The same for the pools of a whole cluster.
    RollOfCluster,
    /// A roll of a pool that has no nodes.
    RollOfNothing,
    /// Recreates nodes over time.
    Later,
    /// Deletes a pool, although the plan says that it is updated.
    DeletePool,
    Grow,
    Shrink,
    /// Stops or cuts off something without recreating nodes. The row names the harm.
    Disrupt,
    ControlPlane,
    Live,
    NewNodesOnly,
    Nothing,
    /// The provider makes no call.
    Unsent,
    NotEstablished,
    /// The row explains a replacement that the plan shows.
    Replace,
    /// The provider stops before it sends the call.
    RefusedByProvider,
    /// The call is sent, and fails.
    RefusedByService,
}

impl table::Effect for Effect {
    type Scope<'a> = Scope<'a>;

    fn impact(self) -> Impact {
        match self {
            Self::Roll | Self::RollOfCluster => Impact::NodesRecreated,
            Self::Later => Impact::NodesRecreatedLater,
            Self::DeletePool | Self::Replace => Impact::PoolDestroyed,
            Self::Grow => Impact::NodesAdded,
            Self::Shrink => Impact::NodesRemoved,
            Self::Disrupt => Impact::Disrupted,
            Self::ControlPlane => Impact::ControlPlane,
            Self::Live => Impact::Live,
            Self::NotEstablished => Impact::Unknown,
            Self::RollOfNothing
            | Self::NewNodesOnly
            | Self::Nothing
            | Self::Unsent
            | Self::RefusedByProvider
            | Self::RefusedByService => Impact::None,
        }
    }

    fn describe(self, _: Evidence) -> String {
        match self {
            Self::Replace | Self::RefusedByProvider | Self::RefusedByService => self.note().into(),
            _ => format!("{} (`{}`)", self.note(), self.impact()),
        }
    }
}

impl Effect {
    /// The note on a changed line.
    pub fn note(self) -> &'static str {
        match self {
            Self::Roll => "recreates every node",
            Self::RollOfCluster => "recreates nodes across the cluster",
            Self::RollOfNothing => "finds no node to recreate",
            Self::Later => "recreates nodes over time",
            Self::DeletePool => "deletes the nodes all at once",
            Self::Grow => "adds nodes",
            Self::Shrink => "removes nodes",
            Self::Disrupt => "disrupts what runs; no node is recreated",
            Self::ControlPlane => "updates the control plane",
            Self::Live => "applied live; no node is recreated",
            Self::NewNodesOnly => "reaches new nodes only",
            Self::Nothing => "touches no node",
            Self::Unsent => "sends nothing",
            Self::NotEstablished => "effect not established",
            Self::Replace => "forces replacement",
            Self::RefusedByProvider => "refused by the provider",
            Self::RefusedByService => "refused by the service",
        }
    }

    /// The usual title of a finding. `None` where the rule's own summary says more.
    pub fn title(self, scope: &Scope, label: &str, evidence: Evidence) -> Option<String> {
        let (name, node) = (&scope.name, scope.node_noun());
        let likely = if evidence == Evidence::Likely { " likely" } else { "" };
        let nodes = all_of(scope.nodes, node);
        Some(match self {
            Self::Roll => format!("Changing {label}{likely} recreates {nodes} of {name}"),
            Self::RollOfCluster => {
                format!("Changing {label}{likely} recreates the nodes of every pool of {name}")
            }
            Self::RollOfNothing => {
                format!("{name} is empty, so changing {label}{likely} recreates no {node}")
            }
            Self::Later => format!("Changing {label}{likely} recreates {node}s of {name} over time"),
            Self::DeletePool => format!("Changing {label}{likely} deletes {name} and creates it again"),
            Self::Grow => format!("Changing {label}{likely} adds {node}s to {name}"),
            Self::Shrink => format!("Changing {label}{likely} removes {node}s from {name}"),
            Self::ControlPlane => format!("Changing {label}{likely} updates the control plane of {name}"),
            Self::Live => format!("Changing {label} on {name}{likely} recreates no {node}"),
            Self::NewNodesOnly => format!("Changing {label} on {name}{likely} reaches only new {node}s"),
            Self::Nothing => format!("Changing {label} on {name}{likely} touches no {node}"),
            Self::Unsent => format!("The change to {label} on {name}{likely} sends nothing"),
            Self::NotEstablished => format!("What changing {label} does to {name} is not established"),
            Self::Disrupt | Self::Replace | Self::RefusedByProvider | Self::RefusedByService => return None,
        })
    }
}
