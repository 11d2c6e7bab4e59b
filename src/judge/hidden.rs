//! A change whose harm depends on a value that the plan does not show.

use super::{Finding, ResourceChange, facts};
use crate::catalog::{Fact, Named, Rule, Words, WordsPart as Part};
use crate::prose::code;
use crate::report::Impact;

pub use facts::MayStay;

static HIDDEN: Named = Named::new("effect-hidden");

/// An empty attribute stands for the new value of the changed line.
pub(super) fn sentence(attribute: &str) -> String {
    let attribute = (!attribute.is_empty()).then(|| code(attribute));
    facts::NotShown { attribute: attribute.as_deref() }.phrase()
}

/// Makes the finding "likely", because the plan hides that attribute.
pub fn doubt(finding: &mut Finding, attribute: &str) {
    finding.add(Words::of(Part::Doubt, sentence(attribute)));
}

/// The finding in place of `rule`'s, whose title would have been `claim`.
pub fn condition(rule: &'static Rule, claim: &str, attribute: &str) -> Finding {
    let mut finding = HIDDEN.finding(Impact::Unknown, facts::HiddenWhether { claim });
    finding.add(Words::of(Part::Lead, sentence(attribute)));
    finding.stand_for(rule);
    finding
}

/// The finding for whole blocks that are unknown or masked.
pub fn blocks(change: &ResourceChange, lines: &[usize]) -> Finding {
    let fact = facts::HiddenSettings { name: &change.display_name() };
    HIDDEN.finding(Impact::Unknown, fact).on(lines, facts::MayDoHarm)
}

/// A platform's finding for an update of which the input shows no line.
pub fn update(change: &ResourceChange, rule: &'static Rule) -> Option<Finding> {
    if !change.leaves.is_empty() || !change.resource.partial {
        return None;
    }
    Some(rule.finding(Impact::Unknown, facts::HiddenUpdate { name: &change.display_name() }))
}

/// The finding for a grant or a rule for traffic of which the plan hides a part.
pub fn access(change: &ResourceChange) -> Finding {
    HIDDEN.finding(Impact::Unknown, facts::HiddenAccess { name: &change.display_name() })
}
