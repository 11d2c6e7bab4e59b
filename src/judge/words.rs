//! The titles of findings and the notes on lines, as far as a rule does not write its own.

use itertools::Itertools;

use super::values::names_of;
use super::{Function, Scope};
use crate::catalog::{Effect, template};
use crate::diff::Leaf;
use crate::groups::distinct;
use crate::plan::Path;
use crate::report::prose::{all_of, code, list};
use crate::report::{AccessKind, AccessVerb, Evidence, Finding, Harm, Impact};

/// `None` where a rule's own summary says more.
pub fn usual_title(scope: &Scope, effect: Effect, attributes: &[Path], evidence: Evidence) -> Option<String> {
    let template = match effect {
        Effect::Roll | Effect::SurgeRoll => "Changing {attributes} {likely} recreates {nodes} of {name}",
        Effect::ClusterRoll => "Changing {attributes} {likely} recreates the nodes of every pool of {name}",
        Effect::RollAtWindow => {
            "Changing {attributes} {likely} recreates {nodes} of {name} at the next maintenance window"
        }
        Effect::RollSoon => "Changing {attributes} {likely} recreates {nodes} of {name} soon after the apply",
        Effect::RollOverTime => "Changing {attributes} {likely} recreates {node}s of {name} over time",
        Effect::TurnOver => "Changing {attributes} reaches the nodes of {name} as they turn over",
        Effect::RollOfNothing => "{name} is empty, so changing {attributes} {likely} recreates no {node}",
        Effect::Grow => "Changing {attributes} {likely} adds {node}s to {name}",
        Effect::Shrink => "Changing {attributes} {likely} removes {node}s from {name}",
        Effect::DeletePool => "Changing {attributes} {likely} deletes {name} and creates it again",
        Effect::ControlPlaneRestart if evidence == Evidence::Likely => {
            "Changing {attributes} on {name} may restart the control plane"
        }
        Effect::ControlPlaneRestart => "Changing {attributes} restarts the control plane of {name}",
        Effect::ControlPlaneUpdate => "Changing {attributes} {likely} updates the control plane of {name}",
        Effect::Live => "Changing {attributes} on {name} recreates no {node}",
        Effect::NewNodesOnly => "Changing {attributes} on {name} {likely} reaches only new {node}s",
        Effect::NewPoolsOnly => "Changing {attributes} on {name} {likely} affects only new pools",
        Effect::Nothing | Effect::StateOnly => "Changing {attributes} on {name} {likely} touches no {node}",
        Effect::Unsent => "The change to {attributes} on {name} is {likely} never sent",
        Effect::Replace | Effect::Unknown => "What changing {attributes} does to {name} is not established",
        Effect::Disrupt | Effect::Harmless | Effect::NotAssessed => return None,
    };
    first_filled(scope, &[template.into()], &[], attributes, evidence)
}

/// The first of the templates for which the plan shows enough.
pub fn first_filled(
    scope: &Scope,
    templates: &[String],
    lines: &[&Leaf],
    attributes: &[Path],
    evidence: Evidence,
) -> Option<String> {
    let value_of = |name: &str| match name {
        "name" => Some(scope.name()),
        "resource" => Some(scope.change.display_name()),
        "likely" => Some(if evidence == Evidence::Likely { "likely".into() } else { String::new() }),
        "attributes" => (!attributes.is_empty()).then(|| label(scope, attributes)),
        "key" => Some(code(lines.first()?.path.last_key())),
        "before" => names_of([&*lines.first()?.before]),
        "after" => names_of([&*lines.first()?.after]),
        "lost" => names_of(lines.iter().map(|line| &*line.before).filter(|old| !old.is_empty())),
        "nodes" => Some(all_of(scope.nodes, scope.node_noun())),
        "node" => Some(scope.node_noun().into()),
        _ => match scope.change.function(name)? {
            Function::Fact(fact) => fact(scope, lines),
            _ => None,
        },
    };
    templates.iter().find_map(|text| template::fill(text, &value_of))
}

/// "`disk_size_gb` and `disk_type`", without the blocks that hold most settings.
pub fn label(scope: &Scope, attributes: &[Path]) -> String {
    let wrappers = scope.change.kind.platform.map_or(&[][..], |platform| platform.wrapper_blocks);
    let short_name = |path: &Path| {
        let keys = path.keys().skip_while(|key| wrappers.contains(key)).join(".");
        if keys.is_empty() { code(path.last_key()) } else { code(keys) }
    };
    list(distinct(attributes.iter().map(short_name)))
}

/// What is written on the lines behind a finding.
pub fn note(finding: &Finding, effect: Effect) -> String {
    if finding.apply_fails {
        return "makes the apply fail".into();
    }
    let worst_harm = Harm::ALL.iter().find(|harm| finding.harms.contains(harm));
    let note = match worst_harm {
        Some(harm) if effect.impact() <= Effect::Disrupt.impact() => harm_note(*harm).into(),
        _ => effect_note(effect, finding.evidence),
    };
    if finding.perpetual { note + "; a permanent diff" } else { note }
}

fn harm_note(harm: Harm) -> &'static str {
    match harm {
        Harm::DataLoss => "loses data",
        Harm::Exposure => "opens it to the world",
        Harm::Downtime => "causes downtime",
        Harm::AccessLoss => "cuts off access",
    }
}

pub fn effect_note(effect: Effect, evidence: Evidence) -> String {
    let is_likely = evidence == Evidence::Likely;
    let note = match effect {
        Effect::ControlPlaneRestart if is_likely => return "may restart the control plane".into(),
        Effect::TurnOver => return "nodes turn over within seven days".into(),
        Effect::Replace => return "forces replacement".into(),
        Effect::Unknown => return "effect not established".into(),
        Effect::Harmless => return "no harm expected".into(),
        Effect::NotAssessed => return "the plan does not show the effect".into(),
        Effect::Roll | Effect::SurgeRoll => "recreates every node",
        Effect::ClusterRoll => "recreates nodes across the cluster",
        Effect::RollAtWindow => "recreates nodes at the next maintenance window",
        Effect::RollSoon => "recreates nodes soon after the apply",
        Effect::RollOverTime => "recreates nodes over time",
        Effect::RollOfNothing => "finds no node to recreate",
        Effect::Grow => "adds nodes",
        Effect::Shrink => "removes nodes",
        Effect::DeletePool => "deletes the pool",
        Effect::Disrupt => "needs a look",
        Effect::ControlPlaneRestart => "restarts the control plane",
        Effect::ControlPlaneUpdate => "updates the control plane",
        Effect::Live => "applied live; no node is recreated",
        Effect::NewNodesOnly => "reaches new nodes only",
        Effect::NewPoolsOnly => "applies to new pools only",
        Effect::Nothing => "touches no node",
        Effect::StateOnly => "changes only the state",
        Effect::Unsent => "never sent",
    };
    if is_likely { format!("likely {note}") } else { note.into() }
}

/// The note for a finding that code raises, whose effect follows from its impact.
fn note_by_impact(finding: &Finding) -> String {
    let effect = match finding.impact {
        Impact::None => Effect::Harmless,
        Impact::NotAssessed => Effect::NotAssessed,
        _ => Effect::Unknown,
    };
    note(finding, effect)
}

/// Puts such a finding on its lines, with that note.
pub fn noted(finding: Finding, lines: &[usize]) -> Finding {
    let note = note_by_impact(&finding);
    finding.on(lines, &note)
}

/// The note on lines that change who can do or reach something.
pub fn note_on_access(finding: &Finding, kind: AccessKind, verb: AccessVerb) -> String {
    match verb {
        _ if !finding.harms.is_empty() || finding.impact == Impact::Unknown => note_by_impact(finding),
        _ if kind == AccessKind::Route => "routes traffic".into(),
        AccessVerb::Gains => "grants access".into(),
        AccessVerb::Loses => "limits access".into(),
        AccessVerb::Opens | AccessVerb::Closes | AccessVerb::Moves => format!("{} traffic", verb.as_str()),
    }
}
