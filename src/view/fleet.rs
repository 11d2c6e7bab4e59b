//! What the tree says of one workspace among several.

use serde::{Deserialize, Serialize};

use super::label::{Label, Tone};
use crate::prose::counted;
use crate::report::{Impact, Range, Severity};
use crate::results::{PlanResult, ResourceResult, Standing};
use crate::words::{self, Located, labels};

/// A workspace by its worst effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlanClass {
    Harm,
    Failed,
    Rolls,
    OtherChurn,
    Unknown,
    NotAssessed,
    Calm,
}

impl PlanClass {
    /// Worst first.
    pub const ALL: [Self; 7] = [
        Self::Harm,
        Self::Failed,
        Self::Rolls,
        Self::OtherChurn,
        Self::Unknown,
        Self::NotAssessed,
        Self::Calm,
    ];

    pub fn of(plan: &PlanResult) -> Self {
        let standing = Standing::of_plan(plan);
        match standing.severity {
            Severity::Danger if standing.effect_severity == Severity::Danger => Self::Harm,
            Severity::Danger => Self::Failed,
            Severity::Caution if standing.impact == Impact::NodesRecreated => Self::Rolls,
            Severity::Caution if standing.impact == Impact::Unknown => Self::Unknown,
            Severity::Caution => Self::OtherChurn,
            Severity::Unassessed => Self::NotAssessed,
            // A failed check must not be folded away among the calm workspaces.
            Severity::Calm if !plan.failed_checks.is_empty() => Self::Failed,
            Severity::Calm => Self::Calm,
        }
    }

    pub fn label(self) -> Label {
        match self {
            Self::Harm => Label::new(Tone::Harm, "Harm"),
            Self::Failed => Label::new(Tone::Failure, "Failed or partial"),
            Self::Rolls => Label::new(Tone::Churn, "Rolls"),
            Self::OtherChurn => Label::new(Tone::Churn, "Other churn"),
            Self::Unknown => Label::new(Tone::Unknown, labels::impact(Impact::Unknown)),
            Self::NotAssessed => Label::of_impact(Impact::NotAssessed),
            Self::Calm => Label::of_impact(Impact::None),
        }
    }
}

/// A workspace's rolls, for a row under the heading that names them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RollSummary {
    pub nodes: String,
    pub time: String,
    pub minutes: Option<Range>,
    /// "Timeout likely".
    pub timeout: Option<String>,
}

impl RollSummary {
    pub(super) fn of(plan: &PlanResult) -> Self {
        let rolling = rolling(plan);
        let nodes = Range::sum(rolling.iter().map(|located| words::size(located.resource)));
        let noun = rolling.first().map_or("node", |located| words::node_noun(located.resource));
        let minutes = words::review::roll_minutes(&rolling);
        let overruns = plan.resources.iter().filter_map(words::timeout).map(|timeout| timeout.overrun);
        Self {
            nodes: nodes.map_or("Size not known".into(), |nodes| counted(nodes, noun)),
            time: minutes.map(words::rounded_duration).unwrap_or_default(),
            minutes,
            timeout: overruns.max().map(|overrun| labels::overrun(overrun).into()),
        }
    }
}

pub fn rolling(plan: &PlanResult) -> Vec<Located<'_>> {
    let resources = plan.resources.iter().filter(|resource| resource.impact == Impact::NodesRecreated);
    resources.map(|resource| Located { plan, resource }).collect()
}

/// Ranks rows whose effects are equally bad.
pub fn nodes_at_stake(resource: &ResourceResult) -> u64 {
    if resource.impact < Impact::NodesRecreatedLater {
        return 0;
    }
    words::size(resource).map_or(0, |size| u64::from(size.min))
}

/// A workspace's cluster.
pub struct Whereabouts {
    pub platform: Option<&'static str>,
    /// "acme-prod / prod-usc1".
    pub path: String,
}

/// `None` unless all the workspace's changes to clusters are in one.
pub fn whereabouts(plan: &PlanResult) -> Option<Whereabouts> {
    let mut in_clusters = plan.resources.iter().filter(|resource| resource.cluster.is_some());
    let first = in_clusters.next()?;
    let cluster = first.cluster.as_ref()?;
    if in_clusters.any(|other| other.cluster.as_ref().is_some_and(|other| other.name != cluster.name)) {
        return None;
    }
    let parts: Vec<&str> =
        [&cluster.project, &cluster.name].into_iter().flatten().map(String::as_str).collect();
    Some(Whereabouts { platform: first.platform.map(|platform| platform.name), path: parts.join(" / ") })
}
