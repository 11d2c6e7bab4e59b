//! Decides whether new keepers stand for a real edit, or only for a new version of the module.
//!
//! It goes by the shape of the change, not by a list of module versions.

use super::{is_keeper, is_name};
use crate::diff::Leaf;
use crate::groups::Distinct;
use crate::plan::{Action, Resource, Value};

/// The pool attribute behind a module input, where its name does not end in the attribute's own.
const INPUTS: &[(&str, &str)] = &[
    ("accelerator_count", "guest_accelerator"),
    ("accelerator_type", "guest_accelerator"),
    ("gpu_driver_version", "guest_accelerator"),
    ("enable_gcfs", "gcfs_config"),
    ("enable_gvnic", "gvnic"),
    ("enable_confidential_nodes", "confidential_nodes"),
    ("local_ssd_ephemeral_count", "ephemeral_storage_config"),
    ("local_ssd_ephemeral_storage_count", "ephemeral_storage_local_ssd_config"),
    ("ephemeral_storage_local_ssd_data_cache_count", "data_cache_count"),
    ("pod_cidr_overprovision_disabled", "pod_cidr_overprovision_config"),
    ("reservation_affinity_key", "reservation_affinity"),
    ("reservation_affinity_values", "reservation_affinity"),
    ("secondary_boot_disk", "secondary_boot_disks"),
    ("taints", "taint"),
];

/// The explicit values that mean what an unset input means.
const DEFAULTS: &[(&str, &str)] = &[
    ("disk_size_gb", "100"),
    ("disk_type", "pd-standard"),
    ("machine_type", "e2-medium"),
    ("enable_integrity_monitoring", "true"),
];

/// Ordered so that the greatest of several judgements is the one to act on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Judgement {
    ModuleOnly,
    CannotTell,
    Real,
}

pub fn judge(id: &Resource, id_leaves: &[Leaf], pool: &Resource, pool_leaves: &[Leaf]) -> Judgement {
    // An edit of the state would leave the pool to be replaced under its old name, which fails.
    if pool.reason.is_some() || pool_leaves.iter().any(|leaf| leaf.forces && !is_name(leaf)) {
        return Judgement::Real;
    }
    if !is_replaced_only_for_readable_keepers(id, id_leaves) {
        return Judgement::CannotTell;
    }
    let edits = PoolEdits::of(pool_leaves);
    let worst =
        id_leaves.iter().filter(|leaf| is_keeper(leaf)).map(|keeper| judge_keeper(keeper, &edits)).max();
    // Text prints an empty keeper as `null`, so one that comes or goes leaves no changed line.
    let only_empty_keepers_differ = id.partial && !id.replace_paths.is_empty();
    match worst {
        Some(judgement) => judgement,
        None if only_empty_keepers_differ => Judgement::ModuleOnly,
        None => Judgement::CannotTell,
    }
}

fn is_replaced_only_for_readable_keepers(id: &Resource, leaves: &[Leaf]) -> bool {
    let is_readable = |keepers: &Value| {
        !keepers.is_masked()
            && *keepers != Value::Unknown
            && keepers.children().all(|keeper| *keeper != Value::Unknown)
    };
    id.action == Action::Replace
        && id.reason.is_none()
        && id.replace_paths.iter().all(|path| path.is_under("keepers"))
        && leaves.iter().all(|leaf| is_keeper(leaf) || leaf.after.is_zero())
        && [&id.before, &id.after].iter().all(|side| side.get("keepers").is_some_and(is_readable))
}

/// The keys that a plan sets on the pool, and those that it unsets.
#[derive(Default)]
struct PoolEdits<'a> {
    set: Distinct<&'a str>,
    unset: Distinct<&'a str>,
    sets_more_than_the_name: bool,
}

impl<'a> PoolEdits<'a> {
    fn of(leaves: &'a [Leaf]) -> Self {
        let mut edits = Self::default();
        for leaf in leaves {
            if leaf.is_removal() {
                edits.unset.extend(leaf.path.keys());
            } else {
                edits.set.extend(leaf.path.keys());
                edits.sets_more_than_the_name |= !is_name(leaf);
            }
        }
        edits
    }
}

fn judge_keeper(keeper: &Leaf, edits: &PoolEdits) -> Judgement {
    let input = keeper.path.keys().nth(1).unwrap_or_default();
    let attribute = look_up(INPUTS, input).unwrap_or(input);
    if edits.set.contains(attribute) {
        return Judgement::Real;
    }
    let is_default = |value: &str| match look_up(DEFAULTS, input) {
        Some(default) => value == default,
        None => matches!(value, "false" | "0"),
    };
    match (keeper.before.as_str(), keeper.after.as_str()) {
        // The setting may be dropped, or it may only be one that GKE fills in and a replacement forgets.
        (Some(value), None) | (None, Some(value)) if !value.is_empty() && edits.unset.contains(attribute) => {
            Judgement::CannotTell
        }
        (None, Some("")) | (Some(_), None) => Judgement::ModuleOnly,
        (Some(""), Some(value)) | (Some(value), Some("")) if is_default(value) => Judgement::ModuleOnly,
        (Some(_), Some(_)) => Judgement::Real,
        // A new keeper with a value may be an input that is newly wired to a differently named attribute.
        (None, _) if edits.sets_more_than_the_name => Judgement::CannotTell,
        (None, _) => Judgement::ModuleOnly,
    }
}

fn look_up(table: &[(&str, &'static str)], input: &str) -> Option<&'static str> {
    table.iter().find(|(name, _)| *name == input).map(|(_, value)| *value)
}
