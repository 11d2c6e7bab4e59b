//! What GKE does when an attribute is updated in place.

use super::scope::Scope;
use crate::engine::table;
use crate::report::{Evidence, Impact};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Recreates every node now, with the pool's strategy.
    Roll,
    /// Recreates every node now, always by surge.
    SurgeRoll,
    /// Recreates nodes when the maintenance policy allows.
    Later,
    /// A roll of short-lived nodes, which GKE leaves to turn over by themselves.
    TurnOver,
    /// A roll of a pool that has no nodes.
    RollOfNothing,
    Grow,
    Shrink,
    DeletePool,
    /// Stops or cuts off something without recreating nodes. The row names the harm.
    Disrupt,
    ControlPlane,
    Live,
    NewNodesOnly,
    Nothing,
    /// The provider makes no call, because the value is Terraform's own.
    StateOnly,
    /// The provider makes no call although the value is GKE's, so the diff comes back.
    Unsent,
    /// The provider cannot update it.
    Replace,
    NotEstablished,
}

impl table::Effect for Effect {
    type Scope<'a> = Scope<'a>;

    fn impact(self) -> Impact {
        match self {
            Self::Roll | Self::SurgeRoll => Impact::NodesRecreated,
            Self::Later | Self::TurnOver => Impact::NodesRecreatedLater,
            Self::Grow => Impact::NodesAdded,
            Self::Shrink => Impact::NodesRemoved,
            Self::DeletePool => Impact::PoolDestroyed,
            Self::Disrupt => Impact::Disrupted,
            Self::ControlPlane => Impact::ControlPlane,
            Self::Live => Impact::Live,
            Self::RollOfNothing | Self::NewNodesOnly | Self::Nothing | Self::StateOnly | Self::Unsent => {
                Impact::None
            }
            // A provider that plans such an attribute in place is newer than the rule.
            Self::Replace | Self::NotEstablished => Impact::Unknown,
        }
    }

    fn describe(self, evidence: Evidence) -> String {
        let note = self.note(evidence);
        match self {
            Self::Replace => note,
            Self::SurgeRoll => format!("{note}, always by surge (`{}`)", self.impact()),
            _ => format!("{note} (`{}`)", self.impact()),
        }
    }
}

impl Effect {
    pub fn is_roll(self) -> bool {
        matches!(self, Self::Roll | Self::SurgeRoll)
    }

    pub fn is_sent(self) -> bool {
        !matches!(self, Self::Unsent | Self::StateOnly)
    }

    /// The note on a changed line.
    pub fn note(self, evidence: Evidence) -> String {
        let is_likely = evidence == Evidence::Likely;
        let note = match self {
            Self::ControlPlane if is_likely => return "may restart the control plane".into(),
            Self::TurnOver => return "nodes turn over within seven days".into(),
            Self::Replace => return "forces replacement".into(),
            Self::NotEstablished => return "effect not established".into(),
            Self::Roll | Self::SurgeRoll => "recreates every node",
            Self::Later => "recreates nodes at the next maintenance window",
            Self::RollOfNothing => "finds no node to recreate",
            Self::Grow => "adds nodes",
            Self::Shrink => "removes nodes",
            Self::DeletePool => "deletes the pool",
            Self::Disrupt => "disrupts what runs; no node is recreated",
            Self::ControlPlane => "restarts the control plane",
            Self::Live => "applied live; no node is recreated",
            Self::NewNodesOnly => "applies to new pools only",
            Self::Nothing => "touches no node",
            Self::StateOnly => "changes only the state",
            Self::Unsent => "never sent to GKE",
        };
        if is_likely { format!("likely {note}") } else { note.into() }
    }

    /// The usual title of a finding. `nodes` is a phrase such as "all 6 nodes".
    pub fn title(self, scope: &Scope, label: &str, nodes: &str, evidence: Evidence) -> String {
        let name = scope.name();
        let likely = if evidence == Evidence::Likely { " likely" } else { "" };
        match self {
            Self::Roll | Self::SurgeRoll => format!("Changing {label}{likely} recreates {nodes} of {name}"),
            Self::Later if scope.has_no_maintenance_window() => {
                format!("Changing {label}{likely} recreates {nodes} of {name} soon after the apply")
            }
            Self::Later => {
                format!("Changing {label}{likely} recreates {nodes} of {name} at the next maintenance window")
            }
            Self::TurnOver => format!("Changing {label} reaches the nodes of {name} as they turn over"),
            Self::RollOfNothing => format!("{name} is empty, so changing {label}{likely} recreates no node"),
            Self::Grow => format!("Changing {label} adds nodes to {name}"),
            Self::Shrink | Self::DeletePool => format!("Changing {label}{likely} removes nodes from {name}"),
            Self::Disrupt => format!("Changing {label}{likely} disrupts what runs on {name}"),
            Self::ControlPlane if evidence == Evidence::Likely => {
                format!("Changing {label} on {name} may restart the control plane")
            }
            Self::ControlPlane => format!("Changing {label} restarts the control plane of {name}"),
            Self::Live => format!("Changing {label} on {name} recreates no node"),
            Self::NewNodesOnly => format!("Changing {label} on {name}{likely} affects only new pools"),
            Self::Nothing | Self::StateOnly => format!("Changing {label} on {name}{likely} touches no node"),
            Self::Unsent => format!("The change to {label} on {name} is{likely} never sent"),
            Self::Replace | Self::NotEstablished => {
                format!("What changing {label} does to {name} is not established")
            }
        }
    }
}
