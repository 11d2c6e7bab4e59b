//! A change whose harm depends on a value that the plan does not show.

use super::PLAN_FORMAT;
use crate::engine::{ResourceChange, Rule, advice};
use crate::report::prose::code;
use crate::report::{Evidence, Finding, Impact};

pub const NOTE: &str = "may do harm";

pub static HIDDEN: Rule = Rule {
    id: "effect-hidden",
    summary: "The plan does not show whether a change does harm",
    explanation: "A value that decides this is known only after apply, is sensitive, or is left out of a \
                  text plan or a link.",
    evidence: Evidence::NotEstablished,
    sources: &[PLAN_FORMAT],
    remedy: advice(
        "Look the value up",
        "`terraform show -json tfplan` holds every unchanged value. Read the others in the configuration.",
    ),
};

/// Says which attribute is hidden. An empty one stands for the new value of the changed line.
pub fn sentence(attribute: &str) -> String {
    let what = if attribute.is_empty() { "the new value".into() } else { code(attribute) };
    format!("The plan does not show {what}.")
}

/// The finding in place of `rule`'s, whose title would have been `claim`.
pub fn condition(rule: &Rule, claim: &str, attribute: &str) -> Finding {
    let mut finding = HIDDEN.finding(Impact::Unknown, format!("The plan does not show whether {claim}"));
    finding.explanation = sentence(attribute);
    finding.say(rule.explanation);
    finding.sources = rule.sources.iter().map(|&source| source.into()).collect();
    finding
}

/// The finding for whole blocks that are unknown or masked.
pub fn blocks(change: &ResourceChange, lines: &[usize]) -> Finding {
    let title = format!("The plan does not show which settings of {} change", change.display_name());
    HIDDEN.finding(Impact::Unknown, title).on(lines, NOTE)
}
