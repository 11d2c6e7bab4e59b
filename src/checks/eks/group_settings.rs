//! Tests of a node group's and an Auto Scaling group's settings, and the snippets of their remedies.

use super::module::{self, Edit};
use super::{facts, template};
use crate::checks::managed::minor_steps;
use crate::diff::Leaf;
use crate::judge::Finding;
use crate::judge::hcl::{added_to, in_resource};
use crate::judge::remedies::ignore_changes;
use crate::judge::values::{is_hidden, number};
use crate::judge::{Answer, Functions, Scope, functions};
use crate::plan::Value;

pub static FUNCTIONS: Functions = functions![
    Values(skips_a_minor_version),
    Line(hides_whether_size_fits),
    Line(is_above_todays_size),
    Line(is_below_todays_size),
    Line(is_group_version_refused),
    Line(may_cut_the_group),
    Line(misfits_its_template),
    Whole(is_outside_limits),
    Details(leave_size_alone),
    Details(pin_release),
    Details(pin_template),
    Details(refer_to_template),
];

pub const DESIRED_SIZE: &str = "scaling_config.desired_size";
const TEMPLATE_VERSION: &str = "launch_template.version";

fn skips_a_minor_version(old: &Value, new: &Value) -> bool {
    minor_steps(old, new).is_some_and(|steps| steps.abs() > 1)
}

fn is_group_version_refused(scope: &Scope, leaf: &Leaf) -> bool {
    let is_lowered = |old: Option<&Value>, new: Option<&Value>| {
        old.zip(new).and_then(|(old, new)| minor_steps(old, new)).is_some_and(|steps| steps < 0)
    };
    let cluster = scope.cluster.map(|cluster| cluster.resource);
    let old_plane = cluster.and_then(|cluster| cluster.before.get("version"));
    let new_plane = cluster.and_then(|cluster| cluster.after.get("version"));
    let is_ahead = is_lowered(Some(&leaf.after), new_plane);
    is_ahead || (is_lowered(Some(&leaf.before), Some(&leaf.after)) && !is_lowered(old_plane, new_plane))
}

fn misfits_its_template(scope: &Scope, leaf: &Leaf) -> bool {
    if leaf.path.is_under(TEMPLATE_VERSION) {
        return template::is_refused(scope, leaf);
    }
    leaf.after.as_str().is_some() && template::has_own_image(scope)
}

/// Today's size fits today's limits, so a limit is only crossed where it and the size move towards each other.
fn hides_whether_size_fits(scope: &Scope, leaf: &Leaf) -> bool {
    let (old, new) = (number(&leaf.before), number(&leaf.after));
    let rises = old.zip(new).map(|(old, new)| old < new);
    let is_shown = |key: &str| scope.after.count(&format!("scaling_config.{key}")).is_some();
    match (leaf.path.last_key(), rises) {
        ("desired_size", Some(true)) => !is_shown("max_size"),
        ("desired_size", Some(false)) => !is_shown("min_size"),
        ("min_size", Some(false)) | ("max_size", Some(true)) => false,
        ("min_size" | "max_size", _) => is_hidden(&leaf.after) || !is_shown("desired_size"),
        _ => false,
    }
}

fn is_outside_limits(scope: &Scope) -> Answer {
    let Some(desired) = scope.after.count(DESIRED_SIZE) else { return Answer::No };
    let is_below = scope.after.count("scaling_config.min_size").is_some_and(|least| desired < least);
    (is_below || scope.after.count("scaling_config.max_size").is_some_and(|most| desired > most)).into()
}

/// An Auto Scaling group's size today.
fn capacity(scope: &Scope) -> Option<u64> {
    number(scope.before.get("desired_capacity")?)
}

fn is_above_todays_size(scope: &Scope, leaf: &Leaf) -> bool {
    capacity(scope).zip(number(&leaf.after)).is_some_and(|(today, new)| new > today)
}

fn is_below_todays_size(scope: &Scope, leaf: &Leaf) -> bool {
    capacity(scope).zip(number(&leaf.after)).is_some_and(|(today, new)| new < today)
}

fn may_cut_the_group(scope: &Scope, maximum: &Leaf) -> bool {
    let new = number(&maximum.after);
    new.is_none() || (new < number(&maximum.before) && capacity(scope).is_none())
}

fn leave_size_alone(scope: &Scope, leaves: &[&Leaf], finding: &mut Finding) {
    let size = std::slice::from_ref(&leaves[0].path);
    finding.remedies.extend(ignore_changes(scope.resource, facts::AutoscalerMayOwnSize, size));
}

fn pin_release(scope: &Scope, _: &[&Leaf], finding: &mut Finding) {
    if let Some(release) = scope.before.text("release_version") {
        module::prescribe(finding, scope.resource, Edit::Release(release));
    }
}

fn pin_template(scope: &Scope, _: &[&Leaf], finding: &mut Finding) {
    template::explain(scope, finding);
    if let Some(version) = scope.before.text(TEMPLATE_VERSION) {
        module::prescribe(finding, scope.resource, Edit::TemplateVersion(version));
    }
}

fn refer_to_template(scope: &Scope, leaves: &[&Leaf], finding: &mut Finding) {
    let Some(template) = scope.template else { return };
    let address = &template.resource.address;
    let is_in_reach = address.module() == scope.resource.address.module() && address.key().is_empty();
    if is_in_reach && scope.resource.address.key().is_empty() {
        let attribute = if leaves[0].after.reads("$Latest") { "latest_version" } else { "default_version" };
        let lines = added_to("launch_template", &format!("version = {}.{attribute}", address.local()));
        finding.paste("hcl", in_resource(scope.resource, &lines));
    }
}
