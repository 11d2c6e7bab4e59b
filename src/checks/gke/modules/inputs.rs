//! The input of each published module that makes an edit.

use super::Edit;
use super::recognise::{FABRIC, KUBERNETES_ENGINE};
use crate::catalog::Fact;
use crate::checks::gke::facts;
use crate::judge::hcl::{added_to, block};
use crate::plan::{PublishedModule, Resource, hcl_string};
use crate::prose::{code, list};

/// What the kubernetes-engine module gives every operation.
const DEFAULT_TIMEOUT: &str = "45m";

/// Something to set in a module call.
pub struct Input {
    pub variable: &'static str,
    pub shape: Shape,
}

pub enum Shape {
    Whole(String),
    /// Members to add to an object, or to the object at this key inside it.
    Members {
        inside: Option<&'static str>,
        members: Vec<Member>,
    },
    /// Members to add to the element of a list that has this name, which is HCL source.
    Element {
        name: String,
        members: Vec<Member>,
    },
}

/// A key and its value as HCL source.
pub type Member = (&'static str, String);

/// `None` if this release of the module has no input for the edit.
pub fn for_edit(module: &PublishedModule, resource: &Resource, edit: Edit) -> Option<Input> {
    let input = match module.id.as_str() {
        KUBERNETES_ENGINE => kubernetes_engine(module, resource, edit)?,
        FABRIC => fabric(edit)?,
        _ => return None,
    };
    module.has_input(input.variable).then_some(input)
}

fn kubernetes_engine(module: &PublishedModule, resource: &Resource, edit: Edit) -> Option<Input> {
    match edit {
        Edit::Timeout { .. } => return Some(timeouts(resource, edit)),
        Edit::Subsetting => return Some(whole(edit)),
        Edit::Surge { .. } | Edit::Size { .. } | Edit::CpuLimits => {}
    }
    if !module.has_input("node_pools") {
        // Its `gke-node-pool` module makes one pool, and names its variables as the provider does.
        return Some(match edit {
            Edit::Surge { .. } => members("upgrade_settings", None, edit.members()),
            Edit::CpuLimits => members("node_config", Some("kubelet_config"), edit.members()),
            _ => whole(edit),
        });
    }
    let variable = match resource.address.name() {
        "pools" => "node_pools",
        "windows_pools" => "windows_node_pools",
        _ => return None,
    };
    // The key is the name in the list. An update-variant module adds a suffix to the name in the cloud.
    let name = resource.address.key_as_hcl()?;
    Some(Input { variable, shape: Shape::Element { name, members: edit.members() } })
}

/// The input replaces any that the call has, so it keeps what the user has set there.
fn timeouts(resource: &Resource, edit: Edit) -> Input {
    let mut members = Vec::new();
    for key in ["create", "delete"] {
        let set = resource.after.get("timeouts").and_then(|timeouts| timeouts.text(key));
        if let Some(duration) = set.filter(|duration| *duration != DEFAULT_TIMEOUT) {
            members.push((key, hcl_string(duration)));
        }
    }
    members.extend(edit.members());
    let written: Vec<String> = members.iter().map(|(key, value)| format!("{key} = {value}")).collect();
    Input { variable: "timeouts", shape: Shape::Whole(format!("{{ {} }}", written.join(", "))) }
}

fn fabric(edit: Edit) -> Option<Input> {
    Some(match edit {
        Edit::Timeout { .. } => return None,
        Edit::Surge { .. } => members("nodepool_config", Some("upgrade_settings"), edit.members()),
        Edit::CpuLimits => members("node_config", Some("kubelet_config"), edit.members()),
        Edit::Subsetting => members("enable_features", None, vec![("l4_ilb_subsetting", "true".into())]),
        Edit::Size { is_fixed, nodes } => {
            let mut counts = vec![("initial", nodes.to_string())];
            if is_fixed {
                counts.push(("current", nodes.to_string()));
            }
            members("node_count", None, counts)
        }
    })
}

fn members(variable: &'static str, inside: Option<&'static str>, members: Vec<Member>) -> Input {
    Input { variable, shape: Shape::Members { inside, members } }
}

/// For an edit of one attribute, which the module takes under the same name.
fn whole(edit: Edit) -> Input {
    let (variable, value) = edit.members().remove(0);
    Input { variable, shape: Shape::Whole(value) }
}

impl Input {
    /// Where in the call it goes, such as `nodepool_config.upgrade_settings`.
    pub fn place(&self) -> String {
        match &self.shape {
            Shape::Members { inside: Some(key), .. } => code(format!("{}.{key}", self.variable)),
            Shape::Element { name, .. } => {
                facts::ElementOfInput { name: &code(name), variable: self.variable }.phrase()
            }
            _ => code(self.variable),
        }
    }

    /// Only a whole value is written out, because a part that looks whole would be pasted over the rest.
    pub fn as_sentence(&self, call: &str) -> String {
        let settings =
            |members: &[Member]| list(members.iter().map(|(key, value)| code(format!("{key} = {value}"))));
        let (call, place) = (&code(call), &self.place());
        match &self.shape {
            Shape::Whole(_) => facts::SetsInput { call, lines: &code(self.as_lines()) }.phrase(),
            Shape::Members { members, .. } => {
                facts::SetsMembers { call, settings: &settings(members), place }.phrase()
            }
            Shape::Element { members, .. } => {
                facts::SetsElement { call, settings: &settings(members), place }.phrase()
            }
        }
    }

    /// As it stands in the call. Each `# ...` is for what the user already has there.
    pub fn as_lines(&self) -> String {
        let opening = format!("{} =", self.variable);
        match &self.shape {
            Shape::Whole(value) => format!("{opening} {value}"),
            Shape::Members { inside: None, members } => added_to(&opening, &assignments(members)),
            Shape::Members { inside: Some(key), members } => {
                added_to(&opening, &added_to(&format!("{key} ="), &assignments(members)))
            }
            Shape::Element { name, members } => {
                let body = format!("name = {name}\n# ...\n{}", assignments(members));
                let element = block("", &body).trim_start().replace('\n', "\n  ");
                format!("{opening} [\n  # ...\n  {element},\n]")
            }
        }
    }
}

/// Aligned as `terraform fmt` would.
pub fn assignments(members: &[Member]) -> String {
    let width = members.iter().map(|(key, _)| key.len()).max().unwrap_or(0);
    let lines: Vec<String> = members.iter().map(|(key, value)| format!("{key:width$} = {value}")).collect();
    lines.join("\n")
}
