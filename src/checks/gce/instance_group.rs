//! Managed instance groups, whose `update_policy` decides what a new template does to running VMs.

use super::PLATFORM;
use crate::catalog::Named;
use crate::diff::Leaf;
use crate::judge::hcl::{block, in_resource};
use crate::judge::{Assessment, Kind, ResourceChange, destruction, hidden, identity, ordinary, paths};
use crate::plan::{Action, Value};
use crate::report::facts::Role;
use crate::report::prose::count;
use crate::report::{Finding, Impact, Range};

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
        let title = format!("The running VMs of {} keep their old template", change.display_name());
        let mut finding = OPPORTUNISTIC.finding(Impact::None, title);
        if has_no_policy {
            finding.doubt("The group has no `update_policy`, which should mean opportunistic.");
        }
        return Some(finding.on(&versions, "new VMs only"));
    }

    let policy_changes = change.select(may_turn_proactive);
    if versions.is_empty() && policy_changes.is_empty() {
        return None;
    }
    let mut finding = proactive(change);
    if versions.is_empty() {
        finding.doubt("The template does not change, so only VMs that still run an older one are updated.");
    }
    let note =
        if finding.impact == Impact::NodesRecreated { "updates every VM now" } else { "may update every VM" };
    Some(finding.on(&[versions, policy_changes].concat(), note))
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
    let title = format!("{} goes from {old} to {}", change.display_name(), count(new, "VM"));
    let lines = change.lines_under(&["target_size"]);
    Some(RESIZE.finding(impact, title).on(&lines, "resizes the group"))
}

fn proactive(change: &ResourceChange) -> Finding {
    let (name, after) = (change.display_name(), &change.resource.after);
    let policy = after.get("update_policy").unwrap_or(&Value::Null);
    let vms =
        after.count("target_size").map_or("every VM".into(), |size| format!("all {}", count(size, "VM")));
    if policy.text("type") != Some("PROACTIVE") {
        let title = format!("Compute Engine may recreate {vms} of {name}, depending on its `update_policy`");
        let mut finding = UNCLEAR.finding(Impact::Unknown, title);
        finding.say("This plan does not show the policy's `type`.");
        return finding;
    }
    if let Some(ceiling @ ("NONE" | "REFRESH" | "RESTART")) = policy.text("most_disruptive_allowed_action") {
        let title = format!("The VMs of {name} are updated without being replaced, or the update fails");
        let mut finding = UNCLEAR.finding(Impact::Unknown, title);
        finding.say(format!(
            "It allows at most `{ceiling}`. An update that needs more fails, and leaves the VMs as they are."
        ));
        return finding;
    }
    let mut finding =
        PROACTIVE.finding(Impact::NodesRecreated, format!("Compute Engine recreates {vms} of {name}"));
    let opportunistic = block("update_policy", "# ...\ntype = \"OPPORTUNISTIC\"");
    finding.paste("hcl", in_resource(change.resource, &opportunistic));
    describe_policy(after, policy, &mut finding);
    finding
}

fn describe_policy(group: &Value, policy: &Value, finding: &mut Finding) {
    if policy.text("minimal_action") == Some("REPLACE") {
        finding.say("`minimal_action` is `REPLACE`, so even a label replaces each VM.");
    } else {
        finding.doubt(
            "`minimal_action` is a floor, not a ceiling: metadata, labels and tags need only a refresh, a \
             machine type a restart, and a boot image a new VM.",
        );
    }
    if let (Some(surge), Some(unavailable)) = (amount(policy, "surge"), amount(policy, "unavailable")) {
        finding.say(format!(
            "Surge is {surge} and unavailable {unavailable}, for the whole group rather than per zone."
        ));
    }
    if policy.text("replacement_method") == Some("RECREATE") {
        finding.say("VMs keep their names, so each is deleted before its replacement is made.");
    }
    if group.list("version").is_some_and(|versions| versions.len() > 1) {
        finding
            .doubt("The group has a canary version, so only the VMs of a version that changes are updated.");
    }
    let waits = group.flag("wait_for_instances") == Some(true)
        && group.text("wait_for_instances_status") == Some("UPDATED");
    if !waits {
        finding.say(
            "Unless `wait_for_instances` waits for `UPDATED`, the apply returns while the roll goes on.",
        );
    }
}

/// `max_surge` or `max_unavailable`, as a percentage or a number.
fn amount(policy: &Value, setting: &str) -> Option<String> {
    match policy.count(&format!("max_{setting}_percent")) {
        Some(percent @ 1..) => Some(format!("{percent}%")),
        _ => policy.count(&format!("max_{setting}_fixed")).map(|fixed| fixed.to_string()),
    }
}
