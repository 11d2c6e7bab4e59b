//! Members, bindings and policies, on any Google resource.

mod holders;
pub mod orphans;
mod revokes;
mod roles;

pub use holders::{Holder, Holders};

use super::case::Case;
use super::links::last_part;
use super::{SHARED, context, facts};
use crate::catalog::{Fact, Named};
use crate::checks::access::Party;
use crate::checks::access::google_iam::{ATTRIBUTES as GRANTS, Form, is_agent_role};
use crate::checks::access::parent::{Parent, naming_attributes};
use crate::judge::Kind;
use crate::judge::dependents::{Need, Users};
use crate::plan::{Action, Resource, Value};
use crate::prose::code;
use crate::report::Harm;

pub static KIND: Kind = Kind {
    types: &["google_*_iam_member", "google_*_iam_binding", "google_*_iam_policy"],
    reads_values: |resource| resource.action != Action::NoOp,
    context: iam_context,
    is_read_when_unchanged: true,
    name: |_| None,
    ..SHARED
};

static POLICY_OVERWRITES: Named = Named::new("iam-policy-overwrites");
static BINDING_OVERWRITES: Named = Named::new("iam-binding-overwrites");

fn iam_context(resource: &Resource) -> Vec<String> {
    let mut context = context(resource, &[GRANTS, &["location", "zone"]].concat());
    context.extend(naming_attributes(&resource.before).map(|(key, _)| key.to_owned()));
    context
}

pub fn judge(case: &mut Case) {
    let resource = case.resource;
    case.explain(GRANTS);
    let (old_parent, new_parent) =
        (Parent::of(resource, &resource.before), Parent::of(resource, &resource.after));
    let is_policy = Form::of(resource) == Some(Form::Policy);
    if resource.is_destroyed() && !case.is_deleted() {
        case.destroy_plainly();
    } else if resource.is_destroyed() && is_policy {
        let fact = facts::PolicyEmptied { parent: &parent_name(case, &old_parent) };
        overwrites_policy(case, &old_parent, fact);
    } else if let Some(outcome) = case.outcome() {
        revokes::judge(case, &old_parent, &outcome.rows);
    }

    let is_same_parent = resource.action == Action::Update || old_parent.is_same(&new_parent);
    let takes_over = match resource.action {
        Action::Create => true,
        Action::Replace => !is_policy && (!is_same_parent || case.changes(&["role", "condition"])),
        _ => false,
    };
    if takes_over && Form::of(resource) != Some(Form::Member) && !has_no_holders_yet(case, &new_parent) {
        if is_policy {
            let fact = facts::PolicyOverwritten { parent: &parent_name(case, &new_parent) };
            overwrites_policy(case, &new_parent, fact);
        } else {
            overwrites_binding(case, &new_parent);
        }
    }
}

/// The address of a member that is a service account.
fn account(member: &Party) -> Option<&str> {
    (member.noun == "service account").then(|| member.text())
}

/// "`prod`", or the resource's own name where the plan hides its parent.
fn parent_name(case: &Case, parent: &Parent) -> String {
    if parent.link.is_empty() {
        facts::HiddenParent { name: &case.name() }.phrase()
    } else {
        code(parent.name())
    }
}

/// The clusters that the grants on a parent may serve.
fn users_of<'a>(case: &Case<'a>, parent: &Parent) -> Users<'a> {
    if parent.is_project() {
        return case
            .users([Need::Project(parent.project.clone()), Need::HostProject(parent.project.clone())]);
    }
    case.users(revokes::need_of(parent))
}

/// Whether the plan itself creates the parent or the role, so that nobody holds it today.
fn has_no_holders_yet(case: &mut Case, parent: &Parent) -> bool {
    let after = &case.resource.after;
    let is_unknown = |value: &Value| *value == Value::Unknown;
    let awaits_parent = if parent.is_project() {
        after.get("project").is_some_and(is_unknown)
    } else {
        naming_attributes(after).any(|(_, value)| is_unknown(value))
    };
    let mut created = None;
    if awaits_parent || !parent.link.is_empty() {
        let name = if awaits_parent { None } else { Some(parent.name()) };
        created = case.around.created(&parent.kind, name);
    }
    let role = after.text("role");
    if after.get("role").is_some_and(is_unknown) || role.is_some_and(|role| !role.starts_with("roles/")) {
        for kind in ["google_project_iam_custom_role", "google_organization_iam_custom_role"] {
            created = created.or(case.around.created(kind, role.map(last_part)));
        }
    }
    let Some(created) = created else { return false };
    case.rest_on(created);
    // Even a new project has grants: its creator's, and those of Google's accounts.
    let wipes_project = parent.is_project() && Form::of(case.resource) == Some(Form::Policy);
    !wipes_project
}

fn overwrites_policy(case: &mut Case, parent: &Parent, fact: impl Fact) {
    let mut finding = case.finding(&POLICY_OVERWRITES, &[Harm::AccessLoss], fact);
    let users = users_of(case, parent);
    case.tell(&mut finding, &users, facts::UnlistedRolesLost);
    case.add(finding, GRANTS);
}

fn overwrites_binding(case: &mut Case, parent: &Parent) {
    let role = case.resource.after.text("role").unwrap_or_default();
    let name = role.trim_start_matches("roles/");
    let is_for_nodes = !roles::abilities(name).is_empty() && name != "viewer";
    let is_vital =
        is_agent_role(name) || roles::ON_HOST_PROJECT.contains(&name) || matches!(name, "owner" | "editor");
    let users = if is_for_nodes || is_vital { users_of(case, parent) } else { Users::default() };
    let role = (!role.is_empty()).then(|| code(role));
    let fact = facts::BindingTakesRole { role: role.as_deref(), parent: &parent_name(case, parent) };
    let mut finding = case.finding(&BINDING_OVERWRITES, &[Harm::AccessLoss], fact);
    finding.is_mild = !parent.is_hierarchy() || !(is_vital || is_for_nodes);
    if !users.is_empty() {
        case.tell(&mut finding, &users, facts::NodesMayHoldRole);
    }
    case.add(finding, GRANTS);
}
