//! Gives a remedy in the words of whatever the user wrote: a resource block, or a call of terraform-aws-eks.

use super::facts;
use crate::judge::hcl::{added_to, block, in_resource};
use crate::judge::{Finding, Module};
use crate::plan::{Address, PublishedModule, Resource, hcl_string};

const GROUPS: &str = "eks_managed_node_groups";
const USE_LATEST: &str = "use_latest_ami_release_version";

pub const MODULE: Module = Module {
    id: "aws-eks",
    is_source: |parts| {
        parts.contains(&"terraform-aws-eks")
            || parts.windows(3).any(|names| names == ["terraform-aws-modules", "eks", "aws"])
    },
    copies: &[
        &[
            GROUPS,
            "self_managed_node_groups",
            "fargate_profiles",
            "node_security_group_enable_recommended_rules",
        ],
        &["ami_release_version", "use_custom_launch_template", "update_launch_template_default_version"],
    ],
    // The root module's comes first, then those of its module for one group.
    inputs: &[
        GROUPS,
        "ami_release_version",
        USE_LATEST,
        "launch_template_version",
        "timeouts",
        "update_config",
    ],
};

/// An edit of a managed node group that a remedy asks for.
#[derive(Clone, Copy)]
pub enum Edit<'a> {
    Release(&'a str),
    TemplateVersion(&'a str),
    Timeout { hours: u32 },
    Pace { at_once: u32, is_minimal: bool },
}

impl Edit<'_> {
    fn as_attributes(self) -> String {
        match self {
            Self::Release(release) => format!("release_version = {}", hcl_string(release)),
            Self::TemplateVersion(version) => {
                added_to("launch_template", &format!("version = {}", hcl_string(version)))
            }
            Self::Timeout { hours } => block("timeouts", &format!("update = \"{hours}h\"")),
            Self::Pace { at_once, is_minimal } => block("update_config", &pace(at_once, is_minimal)),
        }
    }

    fn input(self) -> &'static str {
        match self {
            Self::Release(_) => "ami_release_version",
            Self::TemplateVersion(_) => "launch_template_version",
            Self::Timeout { .. } => "timeouts",
            Self::Pace { .. } => "update_config",
        }
    }

    /// Old releases of the module for one group have no lookup to turn off.
    fn as_inputs(self, module: &PublishedModule) -> String {
        let input = self.input();
        match self {
            Self::Release(release) if module.has_input(GROUPS) || module.has_input(USE_LATEST) => {
                format!("{input:0$} = {1}\n{USE_LATEST} = false", USE_LATEST.len(), hcl_string(release))
            }
            Self::Release(value) | Self::TemplateVersion(value) => format!("{input} = {}", hcl_string(value)),
            Self::Timeout { hours } => added_to("timeouts =", &format!("update = \"{hours}h\"")),
            Self::Pace { at_once, is_minimal } => block("update_config =", &pace(at_once, is_minimal)),
        }
    }

    /// One group's version must not be written where other groups would get it too.
    fn suits_every_instance(self) -> bool {
        matches!(self, Self::Timeout { .. } | Self::Pace { .. })
    }
}

/// Older providers have no strategy, so the default one is not written.
fn pace(at_once: u32, is_minimal: bool) -> String {
    let strategy = if is_minimal { "\nupdate_strategy = \"MINIMAL\"" } else { "" };
    format!("max_unavailable = {at_once}{strategy}")
}

/// Completes the finding's first remedy with the edit.
pub fn prescribe(finding: &mut Finding, resource: &Resource, edit: Edit) {
    if let Some(input) = input(resource, edit) {
        finding.add(facts::GroupIsInModule { input });
    }
    finding.paste("hcl", snippet(resource, edit));
}

/// The input that makes the edit, if the group is in the module.
pub fn input(resource: &Resource, edit: Edit) -> Option<&'static str> {
    module_of(resource).map(|_| edit.input())
}

pub fn snippet(resource: &Resource, edit: Edit) -> Option<String> {
    if let Some(module) = module_of(resource) {
        return in_call(resource, module, edit);
    }
    if resource.address.has_instance_key() && !edit.suits_every_instance() {
        return None;
    }
    in_resource(resource, &edit.as_attributes())
}

fn module_of(resource: &Resource) -> Option<&PublishedModule> {
    resource.published_module.as_ref().filter(|module| module.id == MODULE.id)
}

fn in_call(resource: &Resource, module: &PublishedModule, edit: Edit) -> Option<String> {
    let address = &resource.address;
    let is_repeated = address.modules().take(module.depth.saturating_add(1)).any(|call| call.ends_with(']'));
    if is_repeated && !edit.suits_every_instance() {
        return None;
    }
    let call = format!("module {}", hcl_string(address.module_names().nth(module.depth)?));
    let inputs = edit.as_inputs(module);
    if !module.has_input(GROUPS) {
        return if module.has_input(edit.input()) { Some(added_to(&call, &inputs)) } else { None };
    }
    // The root module calls its module for one group under the group's key in the map.
    let inner_call = address.modules().nth(module.depth.saturating_add(1))?;
    let key = Address::parse(&format!("a.b{}", &inner_call[inner_call.find('[')?..]))?.key_as_hcl()?;
    Some(added_to(&call, &added_to(&format!("{GROUPS} ="), &added_to(&format!("{key} ="), &inputs))))
}
