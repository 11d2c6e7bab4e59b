//! What really happens to one resource, in a few words.

use super::rounded_duration;
use crate::groups::groups;
use crate::judge::{Finding, Role};
use crate::prose::{code, count, counted, duration};
use crate::report::{Action, Impact, Range};
use crate::results::ResourceResult;
use crate::roll::{Call, Overrun, Timeout};

const ACRONYMS: &str =
    "acl api db dns ebs ec2 ecr ecs efs http iam ip kms lb nat rds s3 sns sql sqs ssl ssm url vpc vpn";
const LONGEST_WORD: usize = 24;
const MOST_WORDS: usize = 8;

/// The prose that follows a resource's badges.
pub struct Effect {
    /// Such as "36 nodes, 2.5 to 6 h". It may be empty.
    pub detail: String,
    /// The warning that the apply may time out, with the fix.
    pub timeout: Option<String>,
    /// The title of its worst finding, where the badges and the detail do not say what that does.
    pub finding: Option<String>,
}

pub fn real_effect(resource: &ResourceResult) -> Effect {
    Effect {
        detail: detail(resource),
        timeout: timeout(resource).map(timeout_warning),
        finding: telling_title(resource),
    }
}

/// Its name in the cloud, or else its address inside its module.
pub fn short_name(resource: &ResourceResult) -> &str {
    let name = resource.name.as_ref().or(resource.real_name.as_ref());
    name.unwrap_or(&resource.local_address)
}

/// "storage bucket `logs`", or its address where it has no name.
pub fn kind_and_name(resource: &ResourceResult) -> String {
    let name = short_name(resource);
    if name == resource.local_address { code(name) } else { format!("{} {}", kind(resource), code(name)) }
}

/// Its type as words, without the provider and the version: "SQL database instance".
pub fn kind(resource: &ResourceResult) -> String {
    match (resource.role, resource.platform) {
        (Role::Pool, Some(platform)) => return platform.pool.into(),
        (Role::Cluster, _) => return "cluster".into(),
        _ => {}
    }
    let mut words = Vec::new();
    for word in resource.resource_type.split('_').skip(1).filter(|word| !matches!(*word, "v1" | "v2" | "")) {
        // A type is the plan's text, and here it stands outside backticks.
        if word.len() > LONGEST_WORD
            || words.len() == MOST_WORDS
            || !word.chars().all(|c| c.is_ascii_alphanumeric())
        {
            return "resource".into();
        }
        words.push(if ACRONYMS.split(' ').any(|it| it == word) { word.to_uppercase() } else { word.into() });
    }
    match words.as_slice() {
        [] => "resource".into(),
        _ if resource.resource_type == "helm_release" => "Helm release".into(),
        _ => words.join(" "),
    }
}

/// The word for one of its machines.
pub fn node_noun(resource: &ResourceResult) -> &'static str {
    resource.platform.map_or("node", |platform| platform.node)
}

/// The nodes that suffer one impact. A cluster stands for the pools that its calls are about.
pub fn nodes_hit(resource: &ResourceResult, impact: Impact) -> Option<Range> {
    let calls = resource.schedule.iter().flat_map(|schedule| &schedule.calls);
    let calls: Vec<_> = calls.filter(|call| call.impact == impact).collect();
    if let Some(whole) = calls.iter().find(|call| call.pool.is_none()) {
        return whole.roll.likely_nodes();
    }
    if calls.is_empty() {
        return resource.nodes;
    }
    Range::sum(groups(&calls, |call| &call.pool).iter().map(|calls| largest_size(calls)))
}

/// A pool that is resized between two rolls counts at its larger size.
fn largest_size(calls: &[&Call]) -> Option<Range> {
    let mut largest = Range::default();
    for call in calls {
        largest = largest.longer(call.roll.likely_nodes()?);
    }
    Some(largest)
}

pub fn timeout(resource: &ResourceResult) -> Option<Timeout> {
    resource.findings.iter().find_map(|finding| finding.timeout)
}

/// Whether it likely does, or surely.
pub fn times_out(resource: &ResourceResult) -> bool {
    timeout(resource).is_some_and(|timeout| timeout.overrun > Overrun::Possible)
}

fn telling_title(resource: &ResourceResult) -> Option<String> {
    // The badge of a cluster, a pool or a cause already says what a harmless finding does.
    let has_plain_badge = resource.platform.is_none() && !resource.is_only_a_cause;
    let says_more = |finding: &&Finding| {
        let has_no_figure = matches!(
            finding.impact,
            Impact::Unknown | Impact::NotAssessed | Impact::NodesRemoved | Impact::Disrupted
        );
        let is_unexpected = finding.perpetual || finding.mention.is_some();
        let is_a_note = finding.impact == Impact::None && (finding.lines.is_empty() || has_plain_badge);
        let is_telling =
            !finding.harms.is_empty() || finding.apply_fails || has_no_figure || is_unexpected || is_a_note;
        is_telling && finding.timeout.is_none()
    };
    resource.findings.iter().find(says_more).map(|finding| finding.title().into())
}

pub fn detail(resource: &ResourceResult) -> String {
    let mut parts = Vec::new();
    let is_destroyed = matches!(resource.action, Action::Delete | Action::Replace);
    if is_destroyed && resource.impact > Impact::None && short_name(resource) != resource.local_address {
        parts.push(code(short_name(resource)));
    }
    let takes_every_node =
        resource.impact >= Impact::NodesRecreated || resource.impact == Impact::NodesRecreatedLater;
    if takes_every_node && let Some(nodes) = nodes_hit(resource, resource.impact) {
        parts.push(counted(nodes, node_noun(resource)));
    }
    if let Some(totals) = resource.rolling_schedule().map(|schedule| schedule.totals()) {
        if totals.rolls > 1 {
            parts.push(count(totals.rolls, "roll"));
        }
        parts.extend(totals.minutes.map(rounded_duration));
    }
    if resource.perpetual {
        parts.push("permanent diff".into());
    }
    if resource.accepted.is_some() && !resource.apply_fails {
        parts.push("accepted".into());
    }
    parts.join(", ")
}

/// "The apply may time out at 45 min; it needs a timeout of 2 h".
pub fn timeout_warning(Timeout { overrun, allowed_minutes, hours_needed }: Timeout) -> String {
    let times_out = match overrun {
        Overrun::Possible => "may time out",
        Overrun::Likely => "likely times out",
        Overrun::Certain => "times out",
    };
    format!("The apply {times_out} at {}; it needs a timeout of {hours_needed} h", duration(allowed_minutes))
}
