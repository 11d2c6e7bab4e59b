//! Service accounts, their keys, and custom roles.

use super::case::Case;
use super::links::{last_part, project_of};
use super::{SHARED, context, facts};
use crate::catalog::{Named, Words};
use crate::groups::Distinct;
use crate::judge::dependents::{Need, Users};
use crate::judge::values::is_hidden;
use crate::judge::{Kind, hidden};
use crate::plan::{Action, Value};
use crate::prose::{code, list};
use crate::report::Harm;

pub static KIND: Kind =
    Kind { types: &["google_service_account"], context: |resource| context(resource, &["email"]), ..SHARED };

pub static KEY_KIND: Kind = Kind {
    types: &["google_service_account_key"],
    context: |resource| context(resource, &[]),
    name: |_| None,
    ..SHARED
};

pub static DEFAULTS_KIND: Kind = Kind {
    types: &["google_project_default_service_accounts"],
    reads_values: |resource| resource.action != Action::NoOp,
    context: |resource| context(resource, &["action"]),
    ..SHARED
};

pub static ROLE_KIND: Kind = Kind {
    types: &["google_*_iam_custom_role"],
    context: |resource| context(resource, &["permissions"]),
    ..SHARED
};

static ACCOUNT_LOST: Named = Named::new("service-account-lost");
static KEY_LOST: Named = Named::new("service-account-key-lost");
static DEFAULTS_LOST: Named = Named::new("default-accounts-lost");
static ROLE_SHRINKS: Named = Named::new("custom-role-shrinks");

/// Whether the flag is turned on, or gets a value that the plan hides.
fn may_become(case: &Case, attribute: &str, value: &str) -> bool {
    let after = case.resource.after.get(attribute);
    let was = case.resource.before.get(attribute).is_some_and(|before| before.reads(value));
    case.changes(&[attribute]) && !was && after.is_some_and(|after| after.reads(value) || is_hidden(after))
}

pub fn judge(case: &mut Case) {
    let before = &case.resource.before;
    let email = before.text("email").or(before.text("id").map(last_part));
    let users = case.users(email.map(|email| Need::Account(email.to_lowercase())));
    let is_mild = users.is_empty() && !case.hides_users() && !before.get("email").is_some_and(is_hidden);
    if case.resource.is_destroyed() {
        let mut loss = case.loss(&ACCOUNT_LOST, &[Harm::AccessLoss]);
        loss.is_mild = is_mild;
        case.destroy(loss, &users, facts::NodesRunAsIt);
    } else if case.resource.action == Action::Update && may_become(case, "disabled", "true") {
        let mut finding =
            case.finding(&ACCOUNT_LOST, &[Harm::AccessLoss], facts::AccountDisabled { name: &case.name() });
        finding.is_mild = is_mild;
        if case.resource.after.flag("disabled").is_none() {
            hidden::doubt(&mut finding, "disabled");
        }
        case.tell(&mut finding, &users, facts::NodesRunAsIt);
        case.add(finding, &["disabled"]);
    }
    case.explain(&["disabled", "create_ignore_already_exists"]);
}

pub fn judge_key(case: &mut Case) {
    if case.resource.is_destroyed() {
        let mut loss = case.loss(&KEY_LOST, &[Harm::AccessLoss]);
        loss.is_mild = true;
        case.destroy(loss, &Users::default(), Words::default());
    }
}

pub fn judge_defaults(case: &mut Case) {
    case.explain(&["restore_policy"]);
    let after = &case.resource.after;
    if case.resource.action == Action::Delete {
        return case.destroy_plainly();
    }
    if case.resource.action == Action::Update {
        return;
    }
    let project = project_of(after);
    let name = after.text("project");
    if let Some(new_project) = case.around.created("google_project", name) {
        return case.rest_on(new_project);
    }
    let fact = facts::DefaultAccountsLost { project: &name.map_or(case.name(), code) };
    let mut finding = case.finding(&DEFAULTS_LOST, &[Harm::AccessLoss], fact);
    let users = case.users([Need::DefaultAccount(project.into())]);
    case.tell(&mut finding, &users, facts::NodesRunAsIt);
    case.add(finding, &["action"]);
}

pub fn judge_role(case: &mut Case) {
    case.explain(&["permissions", "stage", "title"]);
    let resource = case.resource;
    if resource.action == Action::Create {
        return;
    }
    let kept: Distinct<&Value> = resource.after.list("permissions").unwrap_or_default().iter().collect();
    let old = resource.before.list("permissions");
    let lost: Vec<&Value> = old.unwrap_or_default().iter().filter(|old| !kept.contains(*old)).collect();
    let is_disabled = may_become(case, "stage", "DISABLED");
    let hides_old = old.is_none() && case.changes(&["permissions"]);
    if !resource.is_destroyed() && lost.is_empty() && !is_disabled && !hides_old {
        return;
    }
    let role = resource.before.text("name").or(resource.before.text("id")).unwrap_or_default();
    let users = case.users_holding(case.around.holders().of_role(role));
    if resource.is_destroyed() {
        let mut loss = case.loss(&ROLE_SHRINKS, &[Harm::AccessLoss]);
        loss.is_mild = users.is_empty();
        return case.destroy(loss, &users, facts::NodesHoldRole);
    }
    let names = list(lost.iter().filter_map(|permission| permission.as_str()).map(code));
    let permissions = (!is_disabled && !names.is_empty()).then_some(names.as_str());
    let fact = facts::RoleShrinks { name: &case.name(), permissions };
    let mut finding = case.finding(&ROLE_SHRINKS, &[Harm::AccessLoss], fact);
    finding.is_mild = users.is_empty();
    if hides_old || resource.after.get("permissions") == Some(&Value::Unknown) {
        hidden::doubt(&mut finding, "permissions");
    }
    case.tell(&mut finding, &users, facts::NodesHoldRole);
    case.add(finding, &["permissions", "stage"]);
}
