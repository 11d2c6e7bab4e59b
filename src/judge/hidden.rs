//! A change whose harm depends on a value that the plan does not show.

use super::ResourceChange;
use crate::catalog::{Named, Rule};
use crate::report::prose::code;
use crate::report::{Finding, Impact};

pub const NOTE: &str = "may do harm";
pub const MAY_STAY: &str =
    "The new value is known only after apply. If it turns out the same, nothing happens.";

static HIDDEN: Named = Named::new("effect-hidden");

/// Says which attribute is hidden. An empty one stands for the new value of the changed line.
pub fn sentence(attribute: &str) -> String {
    let what = if attribute.is_empty() { "the new value".into() } else { code(attribute) };
    format!("The plan does not show {what}.")
}

/// The finding in place of `rule`'s, whose title would have been `claim`.
pub fn condition(rule: &Rule, claim: &str, attribute: &str) -> Finding {
    let mut finding = HIDDEN.finding(Impact::Unknown, format!("The plan does not show whether {claim}"));
    finding.explanation = sentence(attribute);
    finding.say(&rule.explanation);
    finding.sources = rule.source_addresses();
    finding
}

/// The finding for whole blocks that are unknown or masked.
pub fn blocks(change: &ResourceChange, lines: &[usize]) -> Finding {
    let title = format!("The plan does not show which settings of {} change", change.display_name());
    HIDDEN.finding(Impact::Unknown, title).on(lines, NOTE)
}

/// A platform's finding for an update of which the input shows no line.
pub fn update(change: &ResourceChange, rule: &Rule) -> Option<Finding> {
    let title = || format!("The plan does not show what changes on {}", change.display_name());
    (change.leaves.is_empty() && change.resource.partial).then(|| rule.finding(Impact::Unknown, title()))
}

/// The finding for a grant or a rule for traffic of which the plan hides a part.
pub fn access(change: &ResourceChange) -> Finding {
    HIDDEN.finding(
        Impact::Unknown,
        format!("The plan does not show whom {} lets in, or to what", change.display_name()),
    )
}
