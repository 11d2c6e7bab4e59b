//! What stops a pool or cluster from being deleted or replaced as the plan says.

use super::facts;
use crate::catalog::Named;
use crate::judge::destruction::{is_abandoned, is_deleted};
use crate::judge::{Finding, ResourceChange};
use crate::plan::{Action, Order, Resource, Value};
use crate::report::Impact;

static NAME_CLASH: Named = Named::new("gke-name-clash");
static PROTECTED: Named = Named::new("gke-deletion-protection");
static ABANDONED: Named = Named::new("gke-abandoned");

pub fn findings(change: &ResourceChange) -> Vec<Finding> {
    let (resource, name) = (change.resource, &change.display_name());
    let mut findings = Vec::new();
    if resource.is_destroyed() && is_abandoned(resource) {
        findings.push(ABANDONED.finding(Impact::None, facts::Abandoned { name }));
    }
    if let Some(guard) = protection(resource) {
        findings.push(PROTECTED.failure(facts::Protected { guard, name }));
    }
    if has_name_clash(resource) {
        findings.push(NAME_CLASH.failure(facts::NameTaken { name }));
    }
    findings
}

/// The attribute that makes the provider refuse to destroy the resource.
pub fn protection(resource: &Resource) -> Option<&'static str> {
    if !is_deleted(resource) {
        None
    } else if resource.before.text("deletion_policy") == Some("PREVENT") {
        Some("deletion_policy")
    } else if resource.before.flag("deletion_protection") == Some(true) {
        Some("deletion_protection")
    } else {
        None
    }
}

fn has_name_clash(resource: &Resource) -> bool {
    let (before, after) = (&resource.before, &resource.after);
    let old_one_remains = resource.order == Some(Order::CreateFirst)
        || resource.forgets_old
        || (resource.action == Action::Replace && is_abandoned(resource));
    let keeps_name =
        before.get("name").is_some_and(|name| !name.is_empty() && after.get("name") == Some(name));
    let changes = |key: &str| {
        let is_known_change = before.get(key) != after.get(key) && after.get(key) != Some(&Value::Unknown);
        is_known_change || resource.is_replaced_for(key)
    };
    old_one_remains && keeps_name && !["cluster", "location", "project"].into_iter().any(changes)
}
