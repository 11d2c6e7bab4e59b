//! What a change can do, on any platform.

use serde::Deserialize;

use crate::report::Impact;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[cfg_attr(feature = "bundle", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Effect {
    /// Recreates every node of a pool now, with the pool's strategy.
    Roll,
    /// The same, always by surge.
    SurgeRoll,
    /// Recreates the nodes of every pool of a cluster now.
    ClusterRoll,
    /// Recreates nodes when the maintenance policy allows.
    RollAtWindow,
    /// The same on a cluster that has no maintenance window.
    RollSoon,
    /// Recreates nodes over time.
    RollOverTime,
    /// A roll of short-lived nodes, which are left to turn over by themselves.
    TurnOver,
    /// A roll of a pool that has no nodes.
    RollOfNothing,
    Grow,
    Shrink,
    /// Deletes a pool, although the plan says that it is updated.
    DeletePool,
    /// Stops, cuts off or erases something without recreating nodes.
    Disrupt,
    ControlPlaneRestart,
    /// Changes the control plane, with no restart that is documented.
    ControlPlaneUpdate,
    /// Reaches running nodes, and recreates none.
    Live,
    NewNodesOnly,
    NewPoolsOnly,
    /// Is sent, and touches no node.
    Nothing,
    /// The provider makes no call, because the value is Terraform's own.
    StateOnly,
    /// The provider makes no call although the value is the service's, so the diff comes back.
    Unsent,
    /// The provider cannot update it, so the rule explains a replacement.
    Replace,
    /// Does no harm, but is worth a sentence.
    Harmless,
    /// Has an effect that lies outside the plan.
    NotAssessed,
    /// Does harm in some cases, which no source tells apart.
    Unknown,
}

impl Effect {
    pub fn impact(self) -> Impact {
        match self {
            Self::Roll | Self::SurgeRoll | Self::ClusterRoll => Impact::NodesRecreated,
            Self::RollAtWindow | Self::RollSoon | Self::RollOverTime | Self::TurnOver => {
                Impact::NodesRecreatedLater
            }
            Self::Grow => Impact::NodesAdded,
            Self::Shrink => Impact::NodesRemoved,
            Self::DeletePool => Impact::PoolDestroyed,
            Self::Disrupt => Impact::Disrupted,
            Self::ControlPlaneRestart | Self::ControlPlaneUpdate => Impact::ControlPlane,
            Self::Live => Impact::Live,
            Self::NotAssessed => Impact::NotAssessed,
            // A provider that plans in place what used to replace is newer than the rule.
            Self::Replace | Self::Unknown => Impact::Unknown,
            Self::RollOfNothing
            | Self::NewNodesOnly
            | Self::NewPoolsOnly
            | Self::Nothing
            | Self::StateOnly
            | Self::Unsent
            | Self::Harmless => Impact::None,
        }
    }

    pub fn is_roll(self) -> bool {
        matches!(self, Self::Roll | Self::SurgeRoll)
    }

    pub fn is_sent(self) -> bool {
        !matches!(self, Self::Unsent | Self::StateOnly)
    }
}
