//! What holds for a resource of any type. The other folders build on it.

mod address_changed;
mod data_holders;
pub mod destruction;
pub mod harmless;
pub mod hidden;
mod new_parents;
pub mod service;
mod state_only;

use crate::diff;
use crate::engine::{Assessment, Family, Kind, ResourceChange, Rule, advice};
use crate::plan::{Action, Resource};
use crate::report::{Evidence, Impact};

const PLAN_FORMAT: &str = "https://developer.hashicorp.com/terraform/internals/json-format";

pub static FAMILY: Family = Family {
    id: "any",
    title: "Any resource",
    kinds: &[&state_only::KIND],
    relations: &[new_parents::relate, address_changed::relate],
    rules: &[
        &[&UNRECOGNISED, &hidden::HIDDEN, &address_changed::ADDRESS_CHANGED],
        destruction::RULES,
        harmless::RULES,
    ],
};

/// Data sources, and every type that no descriptor names.
pub static WITHOUT_RULES: Kind = Kind { assess: by_action, reads_values, context, name, ..Kind::PLAIN };

static UNRECOGNISED: Rule = Rule {
    id: "action-unrecognised",
    summary: "The plan holds an action that nodequake does not know",
    explanation: "The entry comes from a newer Terraform or was edited, so its effect cannot be told.",
    evidence: Evidence::NotEstablished,
    sources: &[PLAN_FORMAT],
    remedy: advice("Read Terraform's own output", "Run `terraform show tfplan` and read this entry."),
};

/// Judges a change by what holds for every type.
pub fn by_action(change: &ResourceChange) -> Assessment {
    match change.resource.action {
        Action::Unrecognised => {
            let title = format!("The action on {} is not recognised", change.display_name());
            Assessment::of(vec![UNRECOGNISED.finding(Impact::Unknown, title)])
        }
        _ if change.resource.address.is_data() => Assessment::default(),
        Action::Update => harmless::assess(change, &[]),
        Action::Delete | Action::Replace => {
            Assessment::of(destruction::findings(change, destruction::Loss::of(change.resource)))
        }
        Action::Create | Action::Read | Action::Forget | Action::NoOp => Assessment::default(),
    }
}

/// Whether a finding of [`by_action`] rests on the resource's values.
pub fn reads_values(resource: &Resource) -> bool {
    if resource.address.is_data() {
        return false;
    }
    match resource.action {
        Action::Update => harmless::has_finding(resource, &diff::leaves(resource)),
        Action::Delete | Action::Replace => destruction::reads_values(resource),
        _ => false,
    }
}

fn context(resource: &Resource) -> Vec<String> {
    if resource.is_destroyed() && reads_values(resource) {
        service::common_context(resource)
    } else {
        Vec::new()
    }
}

/// Only a resource whose values every link carries is named, so that a link reads as its plan does.
fn name(resource: &Resource) -> Option<&str> {
    if resource.is_destroyed() && reads_values(resource) { service::name(resource) } else { None }
}
