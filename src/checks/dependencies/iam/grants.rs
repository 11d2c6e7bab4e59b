//! Reads who holds which role on what, from a member, a binding or a policy.

use crate::checks::dependencies::links::{last_part, part};
use crate::groups::Groups;
use crate::judge::AssessedPlan;
use crate::judge::dependents::Need;
use crate::judge::values::is_hidden;
use crate::plan::{Action, Resource, Value};

/// Every attribute that does not name the parent.
const OWN: &[&str] =
    &["condition", "deletion_policy", "etag", "id", "member", "members", "policy_data", "role", "timeouts"];
/// Attributes that only say where the parent is.
const SCOPES: &[&str] = &["project", "location", "region", "zone"];
/// Each lookup reads at most this many grants, which keeps the work linear.
const MOST_GRANTS: usize = 128;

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

/// The object on which roles are granted. A part that the plan does not show is empty.
#[derive(Clone, Default)]
pub struct Parent {
    /// Its Terraform type.
    pub kind: String,
    /// As the resource writes it: a name or a path.
    pub link: String,
    pub project: String,
    pub location: String,
}

impl Parent {
    pub fn of(resource: &Resource, side: &Value) -> Self {
        let kind = resource.address.kind().rsplit_once("_iam_").map_or("", |(kind, _)| kind);
        // Text hides an unchanged parent, but the `id` starts with it.
        let is_hidden = resource.partial && naming_attributes(side).next().is_none();
        let id = if is_hidden { resource.before.text("id") } else { None };
        let from_id = id.and_then(|id| id.split("/roles/").next());
        let link = if kind != "google_project" {
            naming_attributes(side).filter_map(|(_, value)| value.as_str()).last().or(from_id)
        } else if let Some(project) = side.get("project") {
            project.as_str()
        } else {
            from_id.and_then(|id| id.trim_start_matches("projects/").split('/').next())
        };
        let link = link.unwrap_or_default();
        let project = if kind == "google_project" { Some(last_part(link)) } else { part(link, "projects") };
        let location = ["location", "region", "zone"].iter().find_map(|key| side.text(key));
        Self {
            kind: kind.into(),
            link: link.into(),
            project: project.or(side.text("project")).unwrap_or_default().into(),
            location: location.or(part(link, "locations")).unwrap_or_default().into(),
        }
    }

    pub fn name(&self) -> &str {
        last_part(&self.link)
    }

    pub fn is_project(&self) -> bool {
        self.kind == "google_project"
    }

    /// Whether it is a project, or holds projects.
    pub fn is_hierarchy(&self) -> bool {
        self.is_project() || self.kind == "google_folder" || self.kind == "google_organization"
    }

    pub fn is_same(&self, other: &Self) -> bool {
        let agree = |ours: &str, theirs: &str| ours.is_empty() || theirs.is_empty() || ours == theirs;
        let are_paths = self.link.starts_with("projects/") && other.link.starts_with("projects/");
        self.kind == other.kind
            && !self.link.is_empty()
            && self.name() == other.name()
            && (!are_paths || self.link == other.link)
            && agree(&self.project, &other.project)
            && agree(&self.location, &other.location)
    }

    /// Whether a grant on this also holds on the other.
    pub fn contains(&self, other: &Self) -> bool {
        self.is_same(other)
            || (self.is_project() && !self.project.is_empty() && self.project == other.project)
    }
}

/// The attributes that name the parent. Each type has its own.
pub fn naming_attributes(side: &Value) -> impl Iterator<Item = (&str, &Value)> {
    let members = if let Value::Object(object) = side { object.members() } else { &[] };
    let names = members.iter().map(|(key, value)| (key.as_str(), value));
    names.filter(|(key, value)| !OWN.contains(key) && !SCOPES.contains(key) && !value.is_empty())
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Grant {
    /// Empty where the plan hides it.
    pub role: String,
    /// A value and not text, so that a masked member is still equal to itself.
    pub member: Value,
    /// The expression that limits it, or null.
    pub condition: Value,
}

impl Grant {
    pub fn member(&self) -> &str {
        self.member.as_str().unwrap_or_default()
    }

    pub fn account(&self) -> Option<&str> {
        self.member().strip_prefix("serviceAccount:")
    }

    pub fn as_node_account(&self) -> Option<Need> {
        Some(Need::Account(self.account()?.to_lowercase()))
    }

    /// A predefined role without `roles/`.
    pub fn role_name(&self) -> &str {
        self.role.strip_prefix("roles/").unwrap_or(&self.role)
    }
}

/// The grants on one side of a resource. What the plan hides is one grant with a hidden member.
pub fn grants(resource: &Resource, side: &Value) -> Vec<Grant> {
    let mut grants = Vec::new();
    if *side == Value::Null {
        return grants;
    }
    if Form::of(resource) != Some(Form::Policy) {
        add_binding(&mut grants, side, resource.before.text("id"));
        return grants;
    }
    let data = side.get("policy_data").unwrap_or(&Value::NotShown);
    let parsed = data.embedded_json();
    let policy = parsed.as_ref().unwrap_or(data);
    let shows_bindings = matches!(policy.get("bindings"), None | Some(Value::List(_) | Value::Null));
    if matches!(policy, Value::Object(_)) && shows_bindings {
        for binding in policy.list("bindings").unwrap_or_default() {
            add_binding(&mut grants, binding, None);
        }
    } else if !policy.is_empty() {
        grants.push(Grant { role: String::new(), member: hidden(policy), condition: Value::Null });
    }
    grants
}

fn hidden(value: &Value) -> Value {
    if is_hidden(value) { value.clone() } else { Value::Unknown }
}

/// `id` is `PARENT/roles/ROLE/MEMBER`, which text shows where it hides an unchanged role or member.
fn add_binding(grants: &mut Vec<Grant>, binding: &Value, id: Option<&str>) {
    let in_id = id.and_then(|id| id.split_once("/roles/")).map(|(_, rest)| rest);
    let (id_role, id_member) = match in_id.and_then(|rest| rest.split_once('/')) {
        Some((role, member)) => (Some(role), Some(member)),
        None => (in_id, None),
    };
    let role = match binding.get("role") {
        Some(role) => role.as_str().unwrap_or_default().into(),
        None => id_role.map_or(String::new(), |role| format!("roles/{role}")),
    };
    let condition = binding.get("condition.expression").filter(|expression| !expression.is_empty());
    let members = match (binding.get("members"), binding.get("member")) {
        (Some(Value::List(members)), _) => members.clone(),
        (Some(Value::Null), _) => Vec::new(),
        (Some(hidden), _) | (None, Some(hidden)) => vec![hidden.clone()],
        (None, None) => {
            vec![id_member.filter(|member| member.contains(':')).map_or(Value::NotShown, Value::from)]
        }
    };
    for member in members {
        grants.push(Grant { role: role.clone(), member, condition: condition.cloned().unwrap_or_default() });
    }
}

/// A grant that some resource gives after the apply.
pub struct Held {
    pub resource: usize,
    pub parent: Parent,
    pub grant: Grant,
}

#[derive(Default)]
pub struct Holdings {
    all: Vec<Held>,
    by_member: Groups<Value, usize>,
    by_role: Groups<String, usize>,
    by_parent: Groups<String, usize>,
}

impl Holdings {
    pub fn of(plan: &AssessedPlan) -> Self {
        let mut holdings = Self::default();
        for change in plan.changes().filter(|change| std::ptr::eq(change.kind, &super::KIND)) {
            let resource = change.resource;
            let side = if resource.action == Action::Forget { &resource.before } else { &resource.after };
            let parent = Parent::of(resource, side);
            for grant in grants(resource, side) {
                if matches!(grant.member, Value::Unknown | Value::NotShown) {
                    continue;
                }
                let position = holdings.all.len();
                holdings.by_member.add(grant.member.clone(), position);
                // These two serve only to find node accounts behind a custom role or a parent of their own.
                if grant.account().is_some() && !grant.role.starts_with("roles/") {
                    holdings.by_role.add(grant.role.clone(), position);
                }
                if grant.account().is_some() && !parent.is_hierarchy() {
                    let key = format!("{}/{}", parent.kind, parent.name());
                    holdings.by_parent.add(key, position);
                }
                holdings.all.push(Held { resource: change.index, parent: parent.clone(), grant });
            }
        }
        holdings
    }

    fn at(&self, positions: &[usize]) -> Vec<&Held> {
        positions.iter().take(MOST_GRANTS).map(|&position| &self.all[position]).collect()
    }

    pub fn of_member(&self, member: &Value) -> Vec<&Held> {
        self.at(self.by_member.get(member))
    }

    pub fn of_role(&self, role: &str) -> Vec<&Held> {
        self.at(self.by_role.get(role))
    }

    pub fn on_parent(&self, kind: &str, name: &str) -> Vec<&Held> {
        self.at(self.by_parent.get(&format!("{kind}/{name}")))
    }
}
