//! Tells the values that GKE sets on a pool by itself from those that someone wrote.

use crate::catalog::Fact;
use crate::checks::gke::facts;
use crate::checks::gke::pool::Pool;
use crate::checks::gke::version::GkeVersion;
use crate::diff::Leaf;
use crate::judge::hcl::block;
use crate::judge::remedies::{ignore_changes, upgrade_provider};
use crate::judge::{Answer, Finding, Functions, Part, Scope, functions};
use crate::plan::{Path, Value, Version};
use crate::prose::code;

pub static FUNCTIONS: Functions = functions![
    Values(is_version_alias),
    Line(hides_whether_gke_taints),
    Line(removes_only_added_scopes),
    Line(removes_own_taint),
    Line(undoes_auto_upgrade),
    Whole(has_lost_its_default_pool),
    Whole(hides_auto_upgrade),
    Whole(may_keep_gpus),
    Whole(removes_default_kubelet_config),
    Whole(removes_streaming),
    Placeholder(taint_key),
    Details(declare_legacy_endpoints),
    Details(hide_added_labels),
];

/// A pool has a handful of scopes. A longer list is not compared, because that takes quadratic time.
const MOST_SCOPES: usize = 64;

/// From 5.0 the provider stops tracking a taint once it is removed, so that replaces the pool only once.
fn removes_own_taint(scope: &Scope, leaf: &Leaf) -> bool {
    let replaces_pool =
        leaf.forces && leaf.is_removal() && scope.resource.provider.from < Version::minor(5, 0);
    replaces_pool && would_gke_add(scope, leaf) != Some(false)
}

fn hides_whether_gke_taints(scope: &Scope, leaf: &Leaf) -> bool {
    would_gke_add(scope, leaf).is_none()
}

/// Whether GKE would add the line's old taint to the new pool.
fn would_gke_add(scope: &Scope, taint: &Leaf) -> Option<bool> {
    let (old, new) = (Pool(scope.before), Pool(scope.after));
    match taint.before.text("key") {
        Some("nvidia.com/gpu") => new.has_gpus().or(old.has_gpus()),
        Some("kubernetes.io/arch") => new.is_arm().or(old.is_arm()),
        Some("node.kubernetes.io/os") => new.is_windows().or(old.is_windows()),
        Some("sandbox.gke.io/runtime") => new.is_sandboxed().or(old.is_sandboxed()),
        _ => Some(false),
    }
}

fn taint_key(_: &Scope, leaves: &[&Leaf]) -> Option<String> {
    leaves[0].before.text("key").map(code)
}

fn declare_legacy_endpoints(scope: &Scope, _: &[&Leaf], finding: &mut Finding) {
    if scope.resource.editable {
        finding.paste("hcl", block("metadata =", "# ...\ndisable-legacy-endpoints = \"true\""));
    }
}

/// Later providers hide this diff unless other scopes change too.
fn removes_only_added_scopes(scope: &Scope, leaf: &Leaf) -> bool {
    let is_added = |url: &str| url.ends_with("/auth/logging.write") || url.ends_with("/auth/monitoring");
    if scope.part == Part::DefaultPool || !leaf.is_removal() || !leaf.before.as_str().is_some_and(is_added) {
        return false;
    }
    let path = "node_config.oauth_scopes";
    let (Some(before), Some(after)) = (scope.before.list(path), scope.after.list(path)) else { return false };
    before.len() <= MOST_SCOPES && after.iter().all(|url| before.contains(url))
}

fn may_keep_gpus(scope: &Scope) -> Answer {
    (Pool(scope.after).gpus_per_node() != Some(0)).into()
}

fn has_lost_its_default_pool(scope: &Scope) -> Answer {
    (scope.part == Part::DefaultPool && scope.before.flag("remove_default_node_pool") == Some(true)).into()
}

fn hide_added_labels(scope: &Scope, leaves: &[&Leaf], finding: &mut Finding) {
    let paths: Vec<Path> = leaves.iter().map(|leaf| leaf.path.clone()).collect();
    finding.advise(ignore_changes(scope.resource, facts::LabelsAreIgnorable, &paths));
    if let Some(version) = scope.nearest_fix(&["5.45.1", "6.18.1"]) {
        finding.advise(upgrade_provider("google", version, &facts::FixHidesLabels.phrase()));
    }
}

/// Whether a whole `kubelet_config` is removed that holds nothing but default values.
fn removes_default_kubelet_config(scope: &Scope) -> Answer {
    let block = "node_config.kubelet_config";
    let is_default = |value: &Value| value.is_zero() || matches!(value.as_str(), Some("TRUE" | "FALSE"));
    let has_defaults = |blocks: &[Value]| blocks.iter().flat_map(Value::children).all(is_default);
    (scope.after.list(block) == Some(&[]) && scope.before.list(block).is_some_and(has_defaults)).into()
}

fn removes_streaming(scope: &Scope) -> Answer {
    (scope.after.list("node_config.gcfs_config") == Some(&[])).into()
}

fn auto_upgrades(scope: &Scope) -> Option<bool> {
    let pool = if scope.part == Part::DefaultPool { scope.pool().0 } else { scope.after };
    pool.flag("management.auto_upgrade")
}

fn undoes_auto_upgrade(scope: &Scope, leaf: &Leaf) -> bool {
    let version = |value: &Value| GkeVersion::parse(value.as_str()?);
    let (Some(running), Some(wanted)) = (version(&leaf.before), version(&leaf.after)) else { return false };
    wanted < running && !is_version_alias(&leaf.before, &leaf.after) && auto_upgrades(scope) != Some(false)
}

fn hides_auto_upgrade(scope: &Scope) -> Answer {
    auto_upgrades(scope).is_none().into()
}

/// Whether the new version is `latest`, or the start of the running one.
fn is_version_alias(old: &Value, new: &Value) -> bool {
    let (Some(running), Some(wanted)) = (old.as_str(), new.as_str()) else { return false };
    let rest = running.strip_prefix(wanted.trim_end_matches('.'));
    wanted == "latest" || rest.is_some_and(|rest| rest.starts_with(['.', '-']))
}
