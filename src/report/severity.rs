//! How alarming a change is, and what it harms.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Impact;
use crate::sort;

super::contract! {
    /// How alarming a change is. It alone decides colour and order. A greater value is worse.
    #[derive(Copy, Eq, PartialOrd, Ord, Hash)]
    pub enum Severity {
        /// No rule expects harm.
        Calm,
        /// No rule covers the change, so it is not known to be safe.
        #[default]
        Unassessed,
        /// Churn that is built to be survived, or an effect that is not established.
        Caution,
        /// Something is destroyed, lost, down, cut off or exposed; the apply fails; or an input is not whole.
        Danger,
    }

    /// What a change costs its users.
    #[derive(Copy, Eq, PartialOrd, Ord, Hash)]
    pub enum Harm {
        /// A permission, a credential or a network path is gone until someone acts.
        AccessLoss,
        /// Stored data is destroyed.
        DataLoss,
        /// Something stops, restarts or drops its connections.
        #[default]
        Downtime,
        /// Something is opened to the world.
        Exposure,
    }
}

impl Severity {
    /// Every severity, worst first.
    pub const ALL: &[Self] = &[Self::Danger, Self::Caution, Self::Unassessed, Self::Calm];

    /// The name in the JSON report.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Danger => "danger",
            Self::Caution => "caution",
            Self::Unassessed => "unassessed",
            Self::Calm => "calm",
        }
    }

    /// The severity of an impact that brings no harm and does not fail.
    pub(crate) fn of_impact(impact: Impact) -> Self {
        match impact {
            Impact::ClusterDestroyed | Impact::PoolDestroyed => Self::Danger,
            Impact::NodesRecreated
            | Impact::NodesRemoved
            | Impact::NodesRecreatedLater
            | Impact::ResourceDestroyed
            | Impact::Disrupted
            | Impact::Unknown
            | Impact::ControlPlane => Self::Caution,
            Impact::NotAssessed => Self::Unassessed,
            Impact::Live | Impact::NodesAdded | Impact::None => Self::Calm,
        }
    }
}

impl Harm {
    /// Every harm, worst first.
    pub const ALL: &[Self] = &[Self::DataLoss, Self::Exposure, Self::Downtime, Self::AccessLoss];

    /// The name in the JSON report.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::AccessLoss => "access_loss",
            Self::DataLoss => "data_loss",
            Self::Downtime => "downtime",
            Self::Exposure => "exposure",
        }
    }

    /// The harms in order of name and without repeats, as the report lists them.
    pub(crate) fn sorted<'a>(harms: impl IntoIterator<Item = &'a Self>) -> Vec<Self> {
        let mut sorted: Vec<Self> = harms.into_iter().copied().collect();
        sort::by(&mut sorted, Ord::cmp);
        sorted.dedup();
        sorted
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.as_str())
    }
}

impl fmt::Display for Harm {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.as_str())
    }
}
