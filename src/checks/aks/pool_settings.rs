//! Tests of a pool's settings, and the snippets of their remedies.

use super::{DEFAULT_POOL, facts, in_pool};
use crate::catalog::Fact;
use crate::diff::Leaf;
use crate::judge::hcl::added_to;
use crate::judge::values::{is_hidden, is_lower_version, number, version_numbers};
use crate::judge::{Answer, Finding, Functions, Scope, functions};
use crate::plan::{Value, hcl_string};
use crate::prose::counted;

pub static FUNCTIONS: Functions = functions![
    Values(names_todays_minor_version),
    Line(is_ahead_of_control_plane),
    Line(is_cycled),
    Whole(has_wrong_limits),
    Whole(is_autoscaled_default_pool),
    Whole(surges_past_the_scale_set),
    Details(describe_cycle),
    Details(keep_drain_settings),
    Details(keep_surge),
    Details(name_temporary_pool),
];

const TEMPORARY_NAME: &str = "temporary_name_for_rotation";
const LARGEST_SCALE_SET: u64 = 1000;
/// Provider 3 has the second name.
const SWITCHES: &[&str] = &["auto_scaling_enabled", "enable_auto_scaling"];

/// An `os_sku` changes in place only within Ubuntu and Azure Linux.
fn is_cycled(_: &Scope, leaf: &Leaf) -> bool {
    let is_other = |sku: &Value| {
        !is_hidden(sku)
            && !sku.as_str().is_some_and(|sku| sku.starts_with("Ubuntu") || sku.starts_with("AzureLinux"))
    };
    !leaf.is_under_any(&["os_sku", "default_node_pool.os_sku"])
        || is_other(&leaf.before)
        || is_other(&leaf.after)
}

fn describe_cycle(scope: &Scope, _: &[&Leaf], finding: &mut Finding) {
    if let Some(nodes) = scope.nodes {
        finding.add(facts::TemporaryPoolNeedsQuota { vms: &counted(nodes, "extra VM") });
    }
    if scope.planned(TEMPORARY_NAME).is_none() {
        finding.add(facts::TemporaryNameIsHidden);
    }
    if scope.block.is_some() {
        finding.remedies[0] = facts::DefaultPoolMustStay.remedy();
    }
}

/// Whether the pool autoscales after the apply. `None` if the plan does not show that.
pub fn autoscales(scope: &Scope) -> Option<bool> {
    SWITCHES
        .iter()
        .find(|switch| scope.after.get(switch).is_some())
        .and_then(|switch| scope.after.flag(switch))
}

fn is_autoscaled_default_pool(scope: &Scope) -> Answer {
    (scope.block.is_some() && autoscales(scope) == Some(true)).into()
}

fn surges_past_the_scale_set(scope: &Scope) -> Answer {
    let (Some(nodes), Some(surge)) =
        (scope.before.count("node_count"), scope.after.get("upgrade_settings.max_surge"))
    else {
        return Answer::No;
    };
    let (nodes, amount) = (u64::from(nodes), number(surge).unwrap_or(0));
    let is_share = surge.as_str().is_some_and(|text| text.ends_with('%'));
    let extra = if is_share { (nodes * amount.min(100)).div_ceil(100) } else { amount.min(nodes) };
    (nodes + extra > LARGEST_SCALE_SET).into()
}

fn has_wrong_limits(scope: &Scope) -> Answer {
    // Today's maximum is set exactly if the pool autoscales today, so each tells the other if it is hidden.
    let is_switched = SWITCHES.iter().any(|switch| scope.changes(switch));
    let maximum = scope.after.get("max_count");
    if is_switched && maximum.is_none_or(is_hidden) && !scope.changes("max_count") {
        return autoscales(scope).is_some().into();
    }
    if maximum.is_none() {
        return Answer::No;
    }
    let is_set = |limit| scope.planned(limit).map(|value| !value.is_zero());
    let (least, most) = (scope.after.count("min_count"), scope.after.count("max_count"));
    let mut will_autoscale = autoscales(scope);
    if will_autoscale.is_none() && !is_switched {
        will_autoscale = scope.old("max_count").map(|maximum| !maximum.is_zero());
    }
    Answer::from(match will_autoscale {
        Some(true) => is_set("max_count") == Some(false) || least.zip(most).is_some_and(|(a, b)| a > b),
        Some(false) => is_set("max_count") == Some(true) || is_set("min_count") == Some(true),
        None => false,
    })
}

/// An upgrade channel may have moved the control plane past the version in the configuration.
fn is_ahead_of_control_plane(scope: &Scope, leaf: &Leaf) -> bool {
    let Some(cluster) = scope.cluster.map(|cluster| &cluster.resource.after) else { return false };
    let is_above = |version: &Value| is_lower_version(&leaf.after, version);
    let running = cluster.get("current_kubernetes_version").filter(|version| version.as_str().is_some());
    cluster.get("kubernetes_version").is_some_and(is_above) && running.is_none_or(is_above)
}

/// A Windows pool's name has at most six characters, and a Linux pool's twelve.
fn name_temporary_pool(scope: &Scope, _: &[&Leaf], finding: &mut Finding) {
    let longest = if scope.before.text("os_type") == Some("Windows") { 6 } else { 12 };
    let Some(name) = scope.before.text("name").filter(|name| name.len() < longest) else { return };
    // The instances of one block would all get the same name.
    if scope.block.is_some() || scope.resource.address.key().is_empty() {
        let line = format!("{TEMPORARY_NAME} = {}", hcl_string(&format!("t{name}")));
        finding.paste("hcl", in_pool(scope, &line));
    }
}

fn names_todays_minor_version(old: &Value, new: &Value) -> bool {
    !new.is_empty() && version_numbers(old).starts_with(&version_numbers(new))
}

fn keep_drain_settings(scope: &Scope, leaves: &[&Leaf], finding: &mut Finding) {
    let lines: Vec<String> =
        leaves.iter().filter_map(|leaf| assignment(leaf.path.last_key(), &leaf.before)).collect();
    let block = leaves[0].path.is_under(DEFAULT_POOL).then_some(DEFAULT_POOL);
    let pool = Scope { block, ..scope.clone() };
    finding.paste("hcl", in_pool(&pool, &added_to("upgrade_settings", &lines.join("\n"))));
}

fn keep_surge(scope: &Scope, _: &[&Leaf], finding: &mut Finding) {
    let today = scope.before.get("upgrade_settings.max_surge");
    if let Some(line) = today.and_then(|value| assignment("max_surge", value)) {
        finding.paste("hcl", in_pool(scope, &added_to("upgrade_settings", &line)));
    }
}

fn assignment(key: &str, value: &Value) -> Option<String> {
    match value {
        Value::Number(digits) if digits.parse::<u32>().is_ok() => Some(format!("{key} = {digits}")),
        Value::String(text) if !text.is_empty() => Some(format!("{key} = {}", hcl_string(text))),
        _ => None,
    }
}
