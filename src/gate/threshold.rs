//! The values of `--fail-on`.

use serde::{Deserialize, Serialize};

use crate::report::{Harm, Impact, ResourceReport, Selector, SelectorKind, Severity};

/// An impact or a severity is reached by itself or worse, and a harm by itself alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Threshold {
    Impact(Impact),
    Severity(Severity),
    Harm(Harm),
}

impl Threshold {
    pub fn all() -> Vec<Self> {
        let impacts = Impact::ALL.iter().copied().map(Self::Impact);
        let severities = Severity::ALL.iter().copied().map(Self::Severity);
        let harms = Harm::ALL.iter().copied().map(Self::Harm);
        impacts.chain(severities).chain(harms).collect()
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Impact(impact) => impact.as_str(),
            Self::Severity(severity) => severity.as_str(),
            Self::Harm(harm) => harm.as_str(),
        }
    }

    pub(super) fn selector(&self) -> Selector {
        let kind = match self {
            Self::Impact(_) => SelectorKind::Impact,
            Self::Severity(_) => SelectorKind::Severity,
            Self::Harm(_) => SelectorKind::Harm,
        };
        Selector { kind, name: self.name().into() }
    }

    pub(super) fn is_reached_by(&self, resource: &ResourceReport) -> bool {
        match self {
            Self::Impact(impact) => resource.impact >= *impact,
            Self::Severity(severity) => resource.severity >= *severity,
            Self::Harm(harm) => resource.harms.contains(harm),
        }
    }

    pub(super) fn is_mildest(&self) -> bool {
        matches!(self, Self::Impact(Impact::None) | Self::Severity(Severity::Calm))
    }
}
