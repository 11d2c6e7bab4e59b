//! The object on which one of Google's members, bindings or policies grants roles.

use super::links::{last_part, part};
use crate::plan::{Resource, Value};

/// Every attribute that does not name the parent.
const OWN: &[&str] =
    &["condition", "deletion_policy", "etag", "id", "member", "members", "policy_data", "role", "timeouts"];
/// Attributes that only say where the parent is.
const SCOPES: &[&str] = &["project", "location", "region", "zone"];

/// The object on which roles are granted. A part that the plan does not show is empty.
#[derive(Default, PartialEq, Eq, Hash)]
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
    let names = side.members().iter().map(|(key, value)| (key.as_str(), value));
    names.filter(|(key, value)| !OWN.contains(key) && !SCOPES.contains(key) && !value.is_empty())
}
