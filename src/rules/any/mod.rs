//! What holds for a resource of any type. The other folders build on it.

mod address_changed;
pub mod destruction;
mod state_only;

use crate::engine::{Assessment, Family, Kind, ResourceChange, Rule, advice};
use crate::plan::Action;
use crate::report::{Evidence, Impact};

const PLAN_FORMAT: &str = "https://developer.hashicorp.com/terraform/internals/json-format";

pub static FAMILY: Family = Family {
    id: "any",
    title: "Any resource",
    kinds: &[&state_only::KIND],
    relations: &[address_changed::relate],
    rules: &[&[&UNRECOGNISED, &destruction::DESTROYED, &address_changed::ADDRESS_CHANGED]],
};

/// Data sources, and every type that no descriptor names.
pub static WITHOUT_RULES: Kind = Kind { assess: by_action, reads_values: |_| false, ..Kind::PLAIN };

static UNRECOGNISED: Rule = Rule {
    id: "action-unrecognised",
    summary: "The plan holds an action that nodequake does not know",
    explanation: "The entry comes from a newer Terraform or was edited, so its effect cannot be told.",
    evidence: Evidence::NotEstablished,
    sources: &[PLAN_FORMAT],
    remedy: advice("Read Terraform's own output", "Run `terraform show tfplan` and read this entry."),
};

/// Judges a change by its action alone.
pub fn by_action(change: &ResourceChange) -> Assessment {
    match change.resource.action {
        Action::Unrecognised => {
            let title = format!("The action on {} is not recognised", change.display_name());
            Assessment::of(vec![UNRECOGNISED.finding(Impact::Unknown, title)])
        }
        _ if change.resource.address.is_data() => Assessment::default(),
        Action::Update if change.leaves.is_empty() => Assessment::at_least(Impact::NotAssessed),
        // Each line that no finding explains leaves the resource not assessed.
        Action::Update => Assessment::default(),
        Action::Delete | Action::Replace => Assessment::of(vec![destruction::finding(change)]),
        Action::Create | Action::Read | Action::Forget | Action::NoOp => Assessment::default(),
    }
}
