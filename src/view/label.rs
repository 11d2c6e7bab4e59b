//! An effect as a word and a tone. The page draws each tone with a shape of its own.

use serde::{Deserialize, Serialize};

use crate::judge::Finding;
use crate::report::{Impact, Severity};
use crate::results::Standing;
use crate::words::badge::{Badge, Topic};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Tone {
    Calm,
    /// It touches nothing by itself, but brings another change about.
    Cause,
    #[default]
    Unassessed,
    Unknown,
    Churn,
    /// A plan or an apply fails, or an input is not whole.
    Failure,
    Harm,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Label {
    pub tone: Tone,
    pub text: String,
}

impl Tone {
    pub fn of_severity(severity: Severity) -> Self {
        match severity {
            Severity::Danger => Self::Harm,
            Severity::Caution => Self::Churn,
            Severity::Unassessed => Self::Unassessed,
            Severity::Calm => Self::Calm,
        }
    }

    fn of(severity: Severity, impact: Impact) -> Self {
        let is_unknown = severity == Severity::Caution && impact == Impact::Unknown;
        if is_unknown { Self::Unknown } else { Self::of_severity(severity) }
    }

    pub(super) fn of_finding(finding: &Finding) -> Self {
        if finding.apply_fails {
            return Self::Failure;
        }
        if finding.timeout.is_some() {
            return Self::Churn;
        }
        Self::of(Badge::of_finding(finding).severity, finding.impact)
    }
}

impl Label {
    pub fn new(tone: Tone, text: &str) -> Self {
        Self { tone, text: text.into() }
    }

    pub(super) fn of_impact(impact: Impact) -> Self {
        let badge = Badge::of_impact(impact);
        Self { tone: Tone::of(badge.severity, impact), text: badge.text }
    }

    /// A failure, then the effect on the nodes, then the harms.
    pub(super) fn all_of(standing: &Standing) -> Vec<Self> {
        let mut labels = Vec::new();
        for badge in standing.badges() {
            let tone = if standing.is_only_a_cause {
                Tone::Cause
            } else if badge.topic == Topic::Failure {
                Tone::Failure
            } else {
                Tone::of(badge.severity, standing.impact)
            };
            labels.push(Self { tone, text: badge.text });
        }
        labels
    }

    /// Of several that are equally bad, the first.
    pub(super) fn worst_of(standing: &Standing) -> Self {
        Self::all_of(standing).into_iter().rev().max_by_key(|label| label.tone).unwrap_or_default()
    }
}
