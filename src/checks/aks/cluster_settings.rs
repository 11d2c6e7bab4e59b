//! Tests of a cluster's settings.

use crate::checks::managed::minor_steps;
use crate::checks::managed::ranges::Allowed;
use crate::diff::Leaf;
use crate::judge::{Answer, Functions, Scope, functions};

pub static FUNCTIONS: Functions = functions![
    Line(is_aks_version_refused),
    Whole(hides_aks_ranges),
    Whole(loses_aks_ranges),
    Whole(opens_aks_api),
    Placeholder(lost_aks_ranges),
];

/// Provider 3 has the second name too.
pub const RANGES: &[&str] =
    &["api_server_access_profile.authorized_ip_ranges", "api_server_authorized_ip_ranges"];

fn allowed<'a>(scope: &Scope<'a>) -> Allowed<'a> {
    let path = RANGES.iter().find(|path| scope.changes(path)).unwrap_or(&RANGES[0]);
    Allowed::at(path, scope.before, scope.after)
}

fn opens_aks_api(scope: &Scope) -> Answer {
    let is_private = scope.after.flag("private_cluster_enabled") == Some(true);
    (!is_private && allowed(scope).is_world() && !allowed(scope).was_world()).into()
}

fn loses_aks_ranges(scope: &Scope) -> Answer {
    allowed(scope).lost().is_some().into()
}

fn lost_aks_ranges(scope: &Scope, _: &[&Leaf]) -> Option<String> {
    allowed(scope).lost()
}

fn hides_aks_ranges(scope: &Scope) -> Answer {
    allowed(scope).hides_new_ranges().into()
}

/// The step counts from the version that runs, which an upgrade channel may have moved.
fn is_aks_version_refused(scope: &Scope, leaf: &Leaf) -> bool {
    let running = scope.before.get("current_kubernetes_version").filter(|version| !version.is_empty());
    let has_long_term_support = scope.after.text("support_plan") == Some("AKSLongTermSupport");
    let steps = minor_steps(running.unwrap_or(&leaf.before), &leaf.after);
    steps.is_some_and(|steps| steps < 0 || (steps > 1 && !has_long_term_support))
}
