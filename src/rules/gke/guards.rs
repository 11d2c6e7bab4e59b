//! What stops a pool or cluster from being deleted or replaced as the plan says.

use super::sources::*;
use crate::engine::{ResourceChange, Rule, advice};
use crate::plan::{Action, Order, Resource, Value};
use crate::report::prose::code;
use crate::report::{Evidence, Finding, Impact};

pub const RULES: &[&Rule] = &[&NAME_CLASH, &PROTECTED, &ABANDONED];

static NAME_CLASH: Rule = Rule {
    id: "gke-name-clash",
    summary: "The apply fails, because the new pool or cluster has the old one's name",
    explanation: "The new one is created while the old one still exists, under the same name, and GKE \
                  answers \"already exists\". In an update-variant module this means that the changed input \
                  is not among the keepers.",
    evidence: Evidence::Observed,
    sources: &[POOL_SOURCE, module!("issues/2579")],
    remedy: advice(
        "Give it a new name",
        "Change the name in the same edit. A pool can use `name_prefix` instead, and get a new name each \
         time.",
    ),
};

static PROTECTED: Rule = Rule {
    id: "gke-deletion-protection",
    summary: "The apply fails, because the resource is protected from deletion",
    explanation: "The provider reads the protection from the state, so lifting it in the same plan does not \
                  help. Whatever depends on the resource and is destroyed before it is gone by then.",
    evidence: Evidence::Observed,
    sources: &[CLUSTER_DOCS, CLUSTER_SOURCE],
    remedy: advice(
        "Do not apply this plan",
        "If the deletion is meant, lift the protection in an apply of its own first.",
    ),
};

static ABANDONED: Rule = Rule {
    id: "gke-abandoned",
    summary: "A pool or cluster leaves the state but keeps running",
    explanation: "Its `deletion_policy` is `ABANDON`, so Terraform forgets it and deletes nothing.",
    evidence: Evidence::Documented,
    sources: &[POOL_DOCS],
    remedy: advice("Delete it yourself if it should go", "It keeps running, and is billed, until then."),
};

pub fn findings(change: &ResourceChange) -> Vec<Finding> {
    let (resource, name) = (change.resource, change.display_name());
    let mut findings = Vec::new();
    if resource.is_destroyed() && is_abandoned(resource) {
        findings.push(ABANDONED.finding(Impact::None, format!("{name} leaves the state but keeps running")));
    }
    if let Some(attribute) = protection(resource) {
        findings.push(PROTECTED.failure(format!("The apply fails: {} protects {name}", code(attribute))));
    }
    if has_name_clash(resource) {
        let title = format!("The apply fails: {name} already exists when its replacement is created");
        findings.push(NAME_CLASH.failure(title));
    }
    findings
}

pub fn is_abandoned(resource: &Resource) -> bool {
    resource.before.text("deletion_policy") == Some("ABANDON")
}

/// Whether the apply asks GKE to delete it.
pub fn is_deleted(resource: &Resource) -> bool {
    resource.is_destroyed() && !is_abandoned(resource)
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
