//! Reads who holds which role on what, from one of Google's members, bindings or policies.

use std::rc::Rc;

use super::entry::{Entry, Limit, Test};
use super::parent::Parent;
use super::party::Party;
use crate::judge::values::is_hidden;
use crate::plan::{Action, Resource, Value};

/// The attributes that hold grants.
pub const ATTRIBUTES: &[&str] = &["condition", "member", "members", "policy_data", "role"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Member,
    Binding,
    Policy,
}

impl Form {
    pub fn of(resource: &Resource) -> Option<Self> {
        match resource.address.kind().rsplit_once("_iam_")?.1 {
            "member" => Some(Self::Member),
            "binding" => Some(Self::Binding),
            "policy" => Some(Self::Policy),
            _ => None,
        }
    }
}

/// The grants on one side of a resource. What the plan hides is one grant with a hidden member.
pub fn entries(resource: &Resource, side: &Value) -> Vec<Entry> {
    if *side == Value::Null {
        return Vec::new();
    }
    let blank = blank_entry(resource, side);
    if Form::of(resource) != Some(Form::Policy) {
        return of_binding(&blank, side, resource.before.text("id"));
    }
    let data = side.get("policy_data").unwrap_or(&Value::NotShown);
    let parsed = data.embedded_json();
    let policy = parsed.as_ref().unwrap_or(data);
    let shows_bindings = matches!(policy.get("bindings"), None | Some(Value::List(_) | Value::Null));
    if matches!(policy, Value::Object(_)) && shows_bindings {
        let bindings = policy.list("bindings").unwrap_or_default();
        return bindings.iter().flat_map(|binding| of_binding(&blank, binding, None)).collect();
    }
    if policy.is_empty() {
        return Vec::new();
    }
    let hidden = if is_hidden(policy) { policy.clone() } else { Value::Unknown };
    let can = role(if *data == Value::Unknown { data } else { &Value::NotShown });
    vec![Entry { who: member(&hidden), can, ..blank }]
}

/// An entry that has only its object, which an update cannot change.
fn blank_entry(resource: &Resource, side: &Value) -> Entry {
    let parent =
        Parent::of(resource, if resource.action == Action::Update { &resource.before } else { side });
    let name = match parent.name() {
        "" if resource.partial => Value::NotShown,
        "" => Value::Unknown,
        name => name.into(),
    };
    let on = Party::new(&parent.kind.trim_start_matches("google_").replace('_', " "), name);
    Entry { on, parent: Some(Rc::new(parent)), ..Entry::default() }
}

/// `id` is `PARENT/roles/ROLE/MEMBER`, which text shows where it hides an unchanged role or member.
fn of_binding(blank: &Entry, binding: &Value, id: Option<&str>) -> Vec<Entry> {
    let in_id = id.and_then(|id| id.split_once("/roles/")).map(|(_, rest)| rest);
    let (id_role, id_member) = match in_id.and_then(|rest| rest.split_once('/')) {
        Some((role, member)) => (Some(role), Some(member)),
        None => (in_id, None),
    };
    let from_id = id_role.map_or(Value::NotShown, |role| format!("roles/{role}").as_str().into());
    let can = role(binding.get("role").unwrap_or(&from_id));
    let mut limits = Vec::new();
    if let Some(expression) = binding.get("condition.expression").filter(|expression| !expression.is_empty())
    {
        limits.push(Limit { key: "condition".into(), values: vec![expression.clone()], test: Test::Matches });
    }
    let members = match (binding.get("members"), binding.get("member")) {
        (Some(Value::List(members)), _) => members.clone(),
        (Some(Value::Null), _) => Vec::new(),
        (Some(hidden), _) | (None, Some(hidden)) => vec![hidden.clone()],
        (None, None) => {
            vec![id_member.filter(|member| member.contains(':')).map_or(Value::NotShown, Value::from)]
        }
    };
    let entry = |name| Entry { who: member(name), can: can.clone(), limits: limits.clone(), ..blank.clone() };
    members.iter().map(entry).collect()
}

fn member(member: &Value) -> Party {
    let text = member.as_str().unwrap_or_default();
    match text.split_once(':') {
        Some(("serviceAccount", name)) => Party::new("service account", name.into()),
        Some(("principalSet", _)) if text.ends_with("/*") && !text.contains("/attribute.") => {
            Party::new("whole pool", member.clone())
        }
        Some(("principal" | "principalSet", _)) | None => Party::new("member", member.clone()),
        Some((noun, name)) => Party::new(noun, name.into()),
    }
}

/// A role that is known only after apply is one that the apply makes.
fn role(role: &Value) -> Party {
    match role.as_str().unwrap_or_default() {
        _ if *role == Value::Unknown => Party::new("custom role", Value::Unknown),
        "" => Party::not_shown("role"),
        name => Party::new(if name.starts_with("roles/") { "role" } else { "custom role" }, role.clone()),
    }
}

/// These end in `serviceAgent` or `ServiceAgent`.
pub fn is_agent_role(role: &str) -> bool {
    role.ends_with("erviceAgent")
}

/// Whether a role is the other, or the administrator of the other's service.
pub fn includes(wider: &str, role: &str) -> bool {
    let service = wider
        .strip_suffix("admin")
        .filter(|service| matches!(*service, "roles/storage." | "roles/pubsub." | "roles/secretmanager."));
    wider == role || (service.is_some_and(|service| role.starts_with(service)) && !is_agent_role(role))
}
