//! A resource that is deleted or replaced, and the words for how and why.

use super::PLAN_FORMAT;
use crate::diff::outermost;
use crate::engine::{ResourceChange, Rule, advice};
use crate::plan::{Order, Reason, Resource};
use crate::report::prose::{code, list};
use crate::report::{Evidence, Finding, Impact};

pub const FORCES_REPLACEMENT: &str = "forces replacement";

pub static DESTROYED: Rule = Rule {
    id: "resource-destroyed",
    summary: "A resource is deleted or replaced",
    explanation: "The existing object is deleted, with whatever it holds. No rule says what depends on it.",
    evidence: Evidence::Documented,
    sources: &[PLAN_FORMAT],
    remedy: advice(
        "Check that it can go",
        "If it was only renamed, add a `moved` block. If it must stay, undo the edit.",
    ),
};

/// The finding for a type that has no rule of its own about being destroyed.
pub fn finding(change: &ResourceChange) -> Finding {
    finding_by(&DESTROYED, Impact::ResourceDestroyed, change)
}

/// A finding that says how and why the resource is destroyed, and marks the lines that force it.
pub fn finding_by(rule: &Rule, impact: Impact, change: &ResourceChange) -> Finding {
    let mut finding = rule.finding(impact, format!("{} {}", change.display_name(), how(change.resource)));
    if let Some(reason) = why(change.resource) {
        finding.say(reason);
    }
    finding.on(&change.select(|leaf| leaf.forces), FORCES_REPLACEMENT)
}

/// The end of a sentence that starts with the resource's name.
pub fn how(resource: &Resource) -> &'static str {
    match resource.order {
        None => "is deleted",
        Some(Order::DestroyFirst) => "is deleted, then created again",
        Some(Order::CreateFirst) => "is deleted once its replacement exists",
    }
}

/// Why Terraform destroys the resource, as far as the plan says.
pub fn why(resource: &Resource) -> Option<String> {
    let forcing = outermost(&resource.replace_paths);
    Some(match resource.reason {
        _ if resource.deposed.is_some() => {
            "It is left over from a create-first replacement that failed part way.".into()
        }
        Some(Reason::Tainted) => "Terraform marked it as tainted; `terraform untaint` clears that.".into(),
        Some(Reason::Requested) => "The replacement was asked for with `-replace`.".into(),
        Some(Reason::Triggered) => "Something in its `replace_triggered_by` changes.".into(),
        Some(Reason::NotInConfiguration) => "It is no longer in the configuration.".into(),
        Some(Reason::KeyGone) => "Its `count` or `for_each` no longer includes it.".into(),
        None if forcing.is_empty() => return None,
        None => format!("The replacement is forced by {}.", list(forcing.into_iter().map(code))),
    })
}
