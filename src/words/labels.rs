//! The words that every front uses for the report's values.

use crate::prose::count;
use crate::report::{Action, Applied, Evidence, Harm, Impact, Order, Summary};
use crate::results::{PlanResult, ResourceResult};
use crate::roll::Overrun;

pub fn impact(impact: Impact) -> &'static str {
    match impact {
        Impact::ClusterDestroyed => "Cluster destroyed",
        Impact::PoolDestroyed => "Pool destroyed",
        Impact::NodesRecreated => "Nodes recreated",
        Impact::NodesRemoved => "Nodes removed",
        Impact::NodesRecreatedLater => "Nodes recreated later",
        Impact::ResourceDestroyed => "Resource destroyed",
        Impact::Disrupted => "Disrupted",
        Impact::Unknown => "Effect unknown",
        Impact::ControlPlane => "Control plane restarts",
        Impact::NotAssessed => "Not assessed",
        Impact::Live => "Applied live",
        Impact::NodesAdded => "Nodes added",
        Impact::None => "No disruption",
    }
}

pub fn harm(harm: Harm) -> &'static str {
    match harm {
        Harm::AccessLoss => "Access lost",
        Harm::DataLoss => "Data lost",
        Harm::Downtime => "Downtime",
        Harm::Exposure => "Open to the world",
    }
}

pub fn overrun(overrun: Overrun) -> &'static str {
    match overrun {
        Overrun::Possible => "May time out",
        Overrun::Likely => "Timeout likely",
        Overrun::Certain => "Times out",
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
        Action::Invoke => "invoke",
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
        Action::Invoke => "!",
    }
}

/// The action, with its order and whatever else Terraform does to the entry.
pub fn planned(resource: &ResourceResult) -> String {
    let mut parts = vec![action(resource.action)];
    match resource.order {
        Some(Order::CreateFirst) => parts.push("create first"),
        Some(Order::DestroyFirst) => parts.push("destroy first"),
        None => {}
    }
    if resource.moved_from.is_some() {
        parts.push("moved");
    }
    if resource.imported {
        parts.push("imported");
    }
    if resource.deposed.is_some() {
        parts.push("deposed object");
    }
    parts.join(", ")
}

pub fn evidence(evidence: Evidence) -> &'static str {
    match evidence {
        Evidence::Documented => "documented",
        Evidence::Source => "read in the source",
        Evidence::Observed => "observed against a mock",
        Evidence::Reported => "reported by users",
        Evidence::Likely => "likely",
        Evidence::NotEstablished => "not established",
        Evidence::Team => "from the team",
        Evidence::LinkAuthor => "from the link's author",
    }
}

pub fn summary(Summary { add, change, destroy }: Summary) -> String {
    format!("{add} to add, {change} to change, {destroy} to destroy")
}

/// What is said of whole plans in which no resource changes.
pub fn without_changes<'a>(plans: impl IntoIterator<Item = &'a PlanResult>) -> &'static str {
    let mut sentence = "Terraform plans no changes";
    for plan in plans {
        if !plan.outputs.is_empty() || plan.unlisted.outputs > 0 {
            return "Only outputs change";
        }
        // A refresh-only plan is among these, and Terraform does not call that one empty.
        if !plan.drift.is_empty() || plan.unlisted.drift > 0 {
            sentence = "The plan holds only drift";
        }
    }
    sentence
}

/// "5 seconds", "21m28s".
pub fn seconds(seconds: u32) -> String {
    match seconds {
        ..60 => count(seconds, "second"),
        60..3600 => format!("{}m{}s", seconds / 60, seconds % 60),
        _ => format!("{}h{}m{}s", seconds / 3600, seconds / 60 % 60, seconds % 60),
    }
}

/// "took 21m28s", "failed after 30m0s".
pub fn applied(applied: &Applied) -> String {
    let time = applied.seconds.map(seconds);
    match (applied.error.is_some(), applied.finished, time) {
        (true, _, Some(time)) if applied.timed_out => format!("timed out after {time}"),
        (true, _, Some(time)) => format!("failed after {time}"),
        (true, _, None) => "failed".into(),
        (false, true, Some(time)) => format!("took {time}"),
        (false, true, None) => "finished".into(),
        (false, false, Some(time)) => format!("was still running after {time}"),
        (false, false, None) => "had not finished".into(),
    }
}
