//! Says why the gate stops something.

use crate::report::prose::{code, list};
use crate::report::{GateCause, GateEntry, Selector, SelectorKind};

pub fn of(entry: &GateEntry) -> String {
    match entry.cause {
        GateCause::Selected => selected(entry),
        GateCause::Unread => "This input was not read, and no approval covers that.".into(),
        GateCause::Errored => "This plan failed, and no approval covers that.".into(),
        GateCause::Incomplete => "This plan is incomplete, and no approval covers that.".into(),
        GateCause::ApplyFails => "The apply is expected to fail here, and no approval covers that.".into(),
        GateCause::NoPattern => {
            "No pattern of the policy matches this plan's name. Add one, even if it blocks nothing.".into()
        }
    }
}

fn selected(entry: &GateEntry) -> String {
    let selectors = list(entry.matched.iter().map(described));
    match (&entry.pattern, &entry.address) {
        (Some(pattern), _) => format!("In {} the gate stops {selectors}.", code(pattern)),
        (None, Some(_)) => format!("This change reaches {selectors}, which `--fail-on` names."),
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
