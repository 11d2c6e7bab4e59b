//! Managed instance groups, whose `update_policy` decides what a new template does to running VMs.

use super::{PLATFORM, facts};
use crate::catalog::Named;
use crate::diff::Leaf;
use crate::judge::hcl::{block, in_resource};
use crate::judge::{
    Assessment, Finding, Kind, ResourceChange, Role, destruction, hidden, identity, ordinary, paths,
};
use crate::plan::{Action, Value};
use crate::prose::count;
use crate::report::{Impact, Range};

pub static KIND: Kind = Kind {
    types: &["google_compute_instance_group_manager", "google_compute_region_instance_group_manager"],
    platform: Some(&PLATFORM),
    role: Role::Pool,
    context: |_| paths(CONTEXT),
    name: identity::plain_name,
    reads_values: |_| true,
    ..Kind::ORDINARY
};

const CONTEXT: &[&str] = &[
    "name",
    "target_size",
    "update_policy",
    "version.target_size",
    "wait_for_instances",
    "wait_for_instances_status",
];

static PROACTIVE: Named = Named::new("mig-proactive-update");
static UNCLEAR: Named = Named::new("mig-update-unclear");
static OPPORTUNISTIC: Named = Named::new("mig-opportunistic-update");
static RESIZE: Named = Named::new("mig-resize");
static DESTROYED: Named = Named::new("mig-destroyed");

pub fn assess(change: &ResourceChange) -> Assessment {
    let resource = change.resource;
    let mut assessment = match resource.action {
        Action::Update => update(change),
        Action::Delete | Action::Replace => {
            Assessment::of(vec![destruction::finding_by(&DESTROYED, Impact::PoolDestroyed, change)])
        }
        _ => ordinary::assess(change),
    };
    assessment.nodes = resource.before.count("target_size").map(Range::exactly);
    assessment
}

fn update(change: &ResourceChange) -> Assessment {
    if change.leaves.is_empty() {
        return Assessment::at_least(Impact::NotAssessed);
    }
    if matches!(change.resource.after, Value::Secret(_)) {
        return Assessment::of(vec![hidden::blocks(change, &change.all_lines())]);
    }
    let findings = [new_version(change), resize(change)].into_iter().flatten().collect();
    let harmless = change.select(|leaf| {
        leaf.path.is_under("update_policy") || (is_hollow(&leaf.before) && is_hollow(&leaf.after))
    });
    Assessment { findings, harmless, ..Assessment::default() }
}

/// The API returns some blocks with nothing in them, which the provider then plans to remove.
fn is_hollow(value: &Value) -> bool {
    value.is_empty() || matches!(value, Value::Object(_) if value.children().all(Value::is_empty))
}

fn new_version(change: &ResourceChange) -> Option<Finding> {
    let after = &change.resource.after;
    let versions =
        change.select(|leaf| leaf.path.is_under("version") || leaf.path.is_under("all_instances_config"));
    let has_no_policy = after.list("update_policy") == Some(&[]);
    if !versions.is_empty() && (has_no_policy || after.text("update_policy.type") == Some("OPPORTUNISTIC")) {
        let mut finding =
            OPPORTUNISTIC.finding(Impact::None, facts::KeepsTemplate { name: &change.display_name() });
        if has_no_policy {
            finding.add(facts::NoPolicy);
        }
        return Some(finding.on(&versions, facts::NewVmsOnly));
    }

    let policy_changes = change.select(may_turn_proactive);
    if versions.is_empty() && policy_changes.is_empty() {
        return None;
    }
    let mut finding = proactive(change);
    if versions.is_empty() {
        finding.add(facts::SameTemplate);
    }
    let lines = [versions, policy_changes].concat();
    if finding.impact == Impact::NodesRecreated {
        return Some(finding.on(&lines, facts::UpdatesVms));
    }
    Some(finding.on(&lines, facts::MayUpdateVms))
}

fn may_turn_proactive(leaf: &Leaf) -> bool {
    let is_hidden = *leaf.after == Value::Unknown || leaf.after.is_masked();
    leaf.path.is_under("update_policy")
        && matches!(leaf.path.last_key(), "type" | "update_policy")
        && (is_hidden || leaf.after.as_str() == Some("PROACTIVE"))
}

fn resize(change: &ResourceChange) -> Option<Finding> {
    let old = change.resource.before.count("target_size")?;
    let new = change.resource.after.count("target_size")?;
    if old == new {
        return None;
    }
    let impact = if new < old { Impact::NodesRemoved } else { Impact::NodesAdded };
    let fact = facts::Resized { name: &change.display_name(), old: &old.to_string(), vms: &count(new, "VM") };
    let lines = change.lines_under(&["target_size"]);
    Some(RESIZE.finding(impact, fact).on(&lines, facts::Resizes))
}

fn proactive(change: &ResourceChange) -> Finding {
    let (name, after) = (&change.display_name(), &change.resource.after);
    let policy = after.get("update_policy").unwrap_or(&Value::Null);
    let vms = after.count("target_size").map(|size| count(size, "VM"));
    if policy.text("type") != Some("PROACTIVE") {
        return UNCLEAR.finding(Impact::Unknown, facts::HiddenPolicy { name, vms: vms.as_deref() });
    }
    if let Some(ceiling @ ("NONE" | "REFRESH" | "RESTART")) = policy.text("most_disruptive_allowed_action") {
        return UNCLEAR.finding(Impact::Unknown, facts::Capped { name, ceiling });
    }
    let mut finding =
        PROACTIVE.finding(Impact::NodesRecreated, facts::RecreatesVms { name, vms: vms.as_deref() });
    let opportunistic = block("update_policy", "# ...\ntype = \"OPPORTUNISTIC\"");
    finding.paste("hcl", in_resource(change.resource, &opportunistic));
    describe_policy(after, policy, &mut finding);
    finding
}

fn describe_policy(group: &Value, policy: &Value, finding: &mut Finding) {
    if policy.text("minimal_action") == Some("REPLACE") {
        finding.add(facts::AlwaysReplaces);
    } else {
        finding.add(facts::MayOnlyRefresh);
    }
    if let (Some(surge), Some(unavailable)) = (&amount(policy, "surge"), &amount(policy, "unavailable")) {
        finding.add(facts::Pace { surge, unavailable });
    }
    if policy.text("replacement_method") == Some("RECREATE") {
        finding.add(facts::KeepsNames);
    }
    if group.list("version").is_some_and(|versions| versions.len() > 1) {
        finding.add(facts::HasCanary);
    }
    let waits = group.flag("wait_for_instances") == Some(true)
        && group.text("wait_for_instances_status") == Some("UPDATED");
    if !waits {
        finding.add(facts::NotAwaited);
    }
}

/// `max_surge` or `max_unavailable`, as a percentage or a number.
fn amount(policy: &Value, setting: &str) -> Option<String> {
    match policy.count(&format!("max_{setting}_percent")) {
        Some(percent @ 1..) => Some(format!("{percent}%")),
        _ => policy.count(&format!("max_{setting}_fixed")).map(|fixed| fixed.to_string()),
    }
}
