//! Gives a remedy in the words of whatever the user wrote: a resource block, or a call of a published
//! module.

mod inputs;
mod recognise;

use inputs::{Member, assignments};
pub use recognise::PUBLISHED;

use super::scope::DEFAULT_POOL;
use super::{POOL, facts};
use crate::catalog::Fact;
use crate::diff::Leaf;
use crate::judge::hcl::{added_to, block, in_resource};
use crate::judge::{Finding, Scope, SurgeEdit};
use crate::plan::{Resource, hcl_string};
use crate::prose::code;
use crate::report::Remedy;

/// An edit that a remedy asks for.
#[derive(Clone, Copy)]
pub enum Edit {
    Timeout {
        hours: u32,
    },
    Surge {
        max_surge: u32,
        max_unavailable: u32,
    },
    /// In each zone. A pool that is not of fixed size only starts with so many.
    Size {
        nodes: u32,
        is_fixed: bool,
    },
    CpuLimits,
    Subsetting,
}

impl Edit {
    /// The attributes that it sets, as the provider names them.
    fn members(self) -> Vec<Member> {
        match self {
            Self::Timeout { hours } => vec![("update", format!("\"{hours}h\""))],
            Self::Surge { max_surge, max_unavailable } => {
                vec![("max_surge", max_surge.to_string()), ("max_unavailable", max_unavailable.to_string())]
            }
            Self::Size { nodes, is_fixed: true } => vec![("node_count", nodes.to_string())],
            Self::Size { nodes, is_fixed: false } => vec![("initial_node_count", nodes.to_string())],
            Self::CpuLimits => vec![("cpu_cfs_quota", "true".into())],
            Self::Subsetting => vec![("enable_l4_ilb_subsetting", "true".into())],
        }
    }

    /// The block that holds those attributes.
    fn block_name(self) -> Option<&'static str> {
        match self {
            Self::Timeout { .. } => Some("timeouts"),
            Self::Surge { .. } => Some("upgrade_settings"),
            Self::CpuLimits => Some("kubelet_config"),
            Self::Size { .. } | Self::Subsetting => None,
        }
    }
}

/// What to paste for the edit. `None` if the user's files have no place for it that is known.
pub fn hcl(resource: &Resource, edit: Edit) -> Option<String> {
    if let Some(module) = &resource.published_module {
        let input = inputs::for_edit(module, resource, edit)?;
        return Some(added_to(&call(resource)?, &input.as_lines()));
    }
    let lines = assignments(&edit.members());
    match (edit, edit.block_name()) {
        // This block lies deeper, at a place that differs between a pool and a cluster.
        (Edit::CpuLimits, Some(name)) => resource.editable.then(|| added_to(name, &lines)),
        (_, Some(name)) => in_resource(resource, &block(name, &lines)),
        (_, None) => in_resource(resource, &lines),
    }
}

/// Completes the finding's first remedy with the edit.
pub fn prescribe(finding: &mut Finding, resource: &Resource, edit: Edit) {
    if let Some(place) = &in_words(resource, edit) {
        finding.add(facts::EditLiesElsewhere { place });
    }
    finding.paste("hcl", hcl(resource, edit));
}

/// How to give a pool the surge settings that a reader has tried.
pub fn surge_remedy(
    resource: &Resource,
    SurgeEdit { pool, max_surge, max_unavailable }: SurgeEdit,
) -> Remedy {
    let edit = Edit::Surge { max_surge, max_unavailable };
    let (place, pasted) = match pool {
        _ if resource.address.kind() == POOL => (in_words(resource, edit), hcl(resource, edit)),
        Some(pool) if resource.editable && pool != DEFAULT_POOL => (
            Some(facts::InPoolBlock { pool: &code(pool) }.phrase()),
            Some(block("upgrade_settings", &assignments(&edit.members()))),
        ),
        // The default pool may have no block, and a module's inputs are for its separate pools.
        _ => (Some(facts::InCluster.phrase()), None),
    };
    facts::SurgeMustComeFirst { place: place.as_deref() }.remedy().with_code("hcl", pasted)
}

/// Where the edit goes. `None` if that is simply the resource's own block.
fn in_words(resource: &Resource, edit: Edit) -> Option<String> {
    if resource.editable {
        return None;
    }
    let name = edit.members()[0].0;
    let attribute = &code(edit.block_name().map_or(name.into(), |block| format!("{block}.{name}")));
    let Some(module) = &resource.published_module else {
        return Some(facts::InUnknownModule { attribute }.phrase());
    };
    let call = call(resource)?;
    Some(match inputs::for_edit(module, resource, edit) {
        Some(input) => input.as_sentence(&call),
        None => facts::NoInput { call: &code(call), attribute }.phrase(),
    })
}

/// Whether the resource lies in a published module that offers no way to make the edit.
pub fn is_out_of_reach(resource: &Resource, edit: Edit) -> bool {
    resource.published_module.is_some() && hcl(resource, edit).is_none()
}

/// Whether the instances of the resource's block can each be given a value of their own.
pub fn is_set_for_each_pool(resource: &Resource) -> bool {
    let has_list = resource.published_module.as_ref().is_some_and(|module| module.has_input("node_pools"));
    let is_call_repeated = resource.address.modules().any(|module| module.ends_with(']'));
    (has_list && !is_call_repeated) || !resource.address.has_instance_key()
}

/// The input that sets a pool's `max_surge`, if a published module has one.
pub fn surge_input(resource: &Resource) -> Option<String> {
    let edit = Edit::Surge { max_surge: 1, max_unavailable: 0 };
    let input = inputs::for_edit(resource.published_module.as_ref()?, resource, edit)?;
    Some(input.place())
}

/// Adds which input labels the cluster, for a pool in a published module.
pub fn name_the_cluster_labels(scope: &Scope, _: &[&Leaf], finding: &mut Finding) {
    let Some(module) = &scope.resource.published_module else { return };
    if module.has_input("cluster_resource_labels") {
        if let Some(call) = call(scope.resource) {
            finding.add(facts::ModuleLabelsCluster { call: &code(call) });
        }
    } else if module.id == recognise::FABRIC {
        finding.add(facts::FabricLabelsCluster);
    }
}

/// The opening of the user's call of the published module.
fn call(resource: &Resource) -> Option<String> {
    let name = resource.address.module_names().nth(resource.published_module.as_ref()?.depth)?;
    Some(format!("module {}", hcl_string(name)))
}
