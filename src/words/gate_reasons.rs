//! Says why the gate stops something.

use crate::prose::{code, list};
use crate::report::{Gate, GateCause, GateEntry, Selector, SelectorKind, Severity};

pub fn explain_gate(mut gate: Gate) -> Gate {
    for entry in gate.blocked.iter_mut().chain(&mut gate.approved) {
        entry.reason = reason(entry);
    }
    gate
}

fn reason(entry: &GateEntry) -> String {
    match entry.cause {
        GateCause::Selected => selected(entry),
        GateCause::Unread => "This input was not read, and no approval covers that.".into(),
        GateCause::Errored => "This plan failed, and no approval covers that.".into(),
        GateCause::Incomplete => "This plan is incomplete, and no approval covers that.".into(),
        GateCause::ApplyFails if entry.fingerprint.is_some() => "The apply likely fails here.".into(),
        GateCause::ApplyFails => "The apply is expected to fail here, and no approval covers that.".into(),
        GateCause::NoPattern => {
            "No pattern of the policy matches this plan's name. Add one, even if it blocks nothing.".into()
        }
    }
}

fn selected(entry: &GateEntry) -> String {
    let selectors = list(entry.matched.iter().map(described));
    let has_scale = entry.matched.iter().any(|it| it.kind == SelectorKind::Impact || is_below_danger(it));
    let worse = if has_scale { ", and whatever may be worse" } else { "" };
    match (&entry.pattern, &entry.address) {
        (Some(pattern), _) => format!("In {} the gate stops {selectors}{worse}.", code(pattern)),
        (None, Some(_)) => format!("`--fail-on` stops {selectors}{worse}."),
        (None, None) => format!("Every plan reaches {selectors}, which `--fail-on` names."),
    }
}

fn described(selector: &Selector) -> String {
    let kind = match selector.kind {
        SelectorKind::Severity => "severity",
        SelectorKind::Harm => "harm",
        SelectorKind::Impact => "impact",
        SelectorKind::Rule => "rule",
        SelectorKind::Type => "type",
    };
    format!("the {kind} {}", code(&selector.name))
}

fn is_below_danger(selector: &Selector) -> bool {
    selector.kind == SelectorKind::Severity && selector.name != Severity::Danger.as_str()
}
