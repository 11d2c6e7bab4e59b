//! The words that every front uses for the report's values.

use serde::{Deserialize, Serialize};

use super::prose::count;
use super::{
    Action, Applied, Evidence, Finding, Impact, Order, PlanReport, Report, ResourceReport, RolloutStep,
    Status, Strategy, Summary,
};

pub fn impact(impact: Impact) -> &'static str {
    match impact {
        Impact::ClusterDestroyed => "Cluster destroyed",
        Impact::PoolDestroyed => "Pool destroyed",
        Impact::NodesRecreated => "Nodes recreated",
        Impact::NodesRemoved => "Nodes removed",
        Impact::NodesRecreatedLater => "Nodes recreated later",
        Impact::ResourceDestroyed => "Resource destroyed",
        Impact::Unknown => "Effect unknown",
        Impact::ControlPlane => "Control plane restarts",
        Impact::NotAssessed => "Not assessed",
        Impact::Live => "Applied live",
        Impact::NodesAdded => "Nodes added",
        Impact::None => "No disruption",
    }
}

/// How alarming something is, for colour. `Calm` is never used for what is not known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tone {
    Calm,
    Neutral,
    Caution,
    Danger,
}

pub fn tone(impact: Impact) -> Tone {
    match impact {
        _ if impact >= Impact::NodesRecreated => Tone::Danger,
        _ if impact >= Impact::ControlPlane => Tone::Caution,
        Impact::NotAssessed => Tone::Neutral,
        _ => Tone::Calm,
    }
}

/// The label on a finding or a resource: its impact, unless that would mislead.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Badge {
    Impact(Impact),
    WillFail,
    /// It touches nothing by itself, but brings another change about.
    Cause,
    /// A warning, such as of a timeout. Having no impact of its own does not make it good news.
    Note,
}

impl From<Impact> for Badge {
    fn from(impact: Impact) -> Self {
        Self::Impact(impact)
    }
}

impl Badge {
    pub fn text(self) -> &'static str {
        match self {
            Self::Impact(it) => impact(it),
            Self::WillFail => "Apply will fail",
            Self::Cause => "Cause",
            Self::Note => "Note",
        }
    }

    pub fn tone(self) -> Tone {
        match self {
            Self::Impact(impact) => tone(impact),
            Self::WillFail => Tone::Danger,
            Self::Cause | Self::Note => Tone::Neutral,
        }
    }
}

pub fn finding(finding: &Finding) -> Badge {
    match finding.impact {
        _ if finding.apply_fails => Badge::WillFail,
        Impact::None if finding.paths.is_empty() => Badge::Note,
        impact => Badge::Impact(impact),
    }
}

/// The impact to show beside a caveat, if there is one. A calm impact could be taken for the answer.
pub fn impact_beside(caveat: Option<&str>, impact: Impact) -> Option<Impact> {
    (caveat.is_none() || tone(impact) > Tone::Calm).then_some(impact)
}

/// What has a caveat is never shown as calm.
pub fn tone_beside(caveat: Option<&str>, impact: Impact) -> Tone {
    if caveat.is_some() { Tone::Danger } else { tone(impact) }
}

pub fn resource_caveat(resource: &ResourceReport) -> Option<&'static str> {
    worst_caveat(Status::Complete, resource.apply_fails, false)
}

/// What must be said before a verdict, because the verdict alone could read as safe.
pub fn caveat(report: &Report) -> Option<&'static str> {
    let status = report.plans.iter().map(|plan| plan.status).max().unwrap_or_default();
    worst_caveat(status, report.plans.iter().any(PlanReport::apply_fails), !report.errors.is_empty())
}

pub fn plan_caveat(plan: &PlanReport) -> Option<&'static str> {
    worst_caveat(plan.status, plan.apply_fails(), false)
}

fn worst_caveat(status: Status, apply_fails: bool, has_unread: bool) -> Option<&'static str> {
    match status {
        Status::Errored => Some("Plan errored"),
        _ if has_unread => Some("Input not read"),
        Status::Incomplete => Some("Plan incomplete"),
        Status::Complete => apply_fails.then_some(Badge::WillFail.text()),
    }
}

pub fn action(action: Action) -> &'static str {
    match action {
        Action::Create => "create",
        Action::Update => "update in place",
        Action::Replace => "replace",
        Action::Delete => "destroy",
        Action::Read => "read",
        Action::Forget => "forget",
        Action::NoOp => "no change",
        Action::Unrecognised => "unrecognised",
    }
}

/// Terraform's own symbol.
pub fn symbol(action: Action, order: Option<Order>) -> &'static str {
    match action {
        Action::Create => "+",
        Action::Update => "~",
        Action::Replace if order == Some(Order::CreateFirst) => "+/-",
        Action::Replace => "-/+",
        Action::Delete => "-",
        Action::Read => "<=",
        Action::Forget => ".",
        Action::NoOp => "=",
        Action::Unrecognised => "?",
    }
}

/// The action, with its order and whatever else Terraform does to the entry.
pub fn planned(resource: &ResourceReport) -> String {
    let order = resource
        .order
        .map(|order| if order == Order::CreateFirst { "create first" } else { "destroy first" });
    let extras = [
        order,
        resource.moved_from.as_ref().map(|_| "moved"),
        resource.imported.then_some("imported"),
        resource.deposed.as_ref().map(|_| "deposed object"),
    ];
    [action(resource.action)].into_iter().chain(extras.into_iter().flatten()).collect::<Vec<_>>().join(", ")
}

pub fn evidence(evidence: Evidence) -> &'static str {
    match evidence {
        Evidence::Documented => "documented",
        Evidence::Source => "read in the source",
        Evidence::Observed => "observed against a mock",
        Evidence::Reported => "reported by users",
        Evidence::Likely => "likely",
        Evidence::NotEstablished => "not established",
    }
}

pub fn summary(Summary { add, change, destroy }: Summary) -> String {
    format!("{add} to add, {change} to change, {destroy} to destroy")
}

/// "took 21m28s", "failed after 30m0s".
pub fn applied(applied: &Applied) -> String {
    let time = applied.seconds.map(|seconds| match seconds {
        ..60 => count(seconds, "second"),
        60..3600 => format!("{}m{}s", seconds / 60, seconds % 60),
        _ => format!("{}h{}m{}s", seconds / 3600, seconds / 60 % 60, seconds % 60),
    });
    match (applied.error.is_some(), applied.finished, time) {
        (true, _, Some(time)) => format!("failed after {time}"),
        (true, _, None) => "failed".into(),
        (false, true, Some(time)) => format!("took {time}"),
        (false, true, None) => "finished".into(),
        (false, false, Some(time)) => format!("was still running after {time}"),
        (false, false, None) => "had not finished".into(),
    }
}

/// How a call that recreates nodes goes about it.
pub fn strategy(step: &RolloutStep) -> Option<String> {
    match (step.strategy, step.max_surge.zip(step.max_unavailable)) {
        (Some(Strategy::BlueGreen), _) => Some("blue-green".into()),
        (Some(Strategy::ShortLived), _) => Some("as they turn over".into()),
        (_, surge) => surge.map(|(surge, unavailable)| format!("surge {surge}, unavailable {unavailable}")),
    }
}

/// A path without the block that nearly every setting of a pool is in.
pub fn setting(path: &str) -> &str {
    path.rsplit("node_config[0].").next().unwrap_or(path)
}
