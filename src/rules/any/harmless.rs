//! Changes that are calm on every type: labels, descriptions, guards and what the provider computes.

use crate::diff::Leaf;
use crate::engine::{Assessment, ResourceChange, Rule, advice};
use crate::plan::{Resource, Value};
use crate::report::{Evidence, Harm, Impact};

pub const RULES: &[&Rule] = &[&GUARD_LIFTED, &DISCOVERY_TAG];

static GUARD_LIFTED: Rule = Rule {
    id: "guard-lifted",
    summary: "A guard against deletion is lifted",
    explanation: "Nothing is deleted now, but a later plan that deletes or replaces it will go through.",
    evidence: Evidence::Source,
    sources: &[super::destruction::GUARDS],
    remedy: advice("Keep the guard unless a deletion is next", "Turn it on again if the resource stays."),
};

static DISCOVERY_TAG: Rule = Rule {
    id: "aws-discovery-tag",
    summary: "A resource loses a tag by which Kubernetes controllers find it",
    explanation: "Load balancer controllers and Karpenter pick subnets and security groups by their \
                  `kubernetes.io/` and `karpenter.sh/` tags, so they likely stop using this one.",
    evidence: Evidence::Likely,
    sources: &["https://karpenter.sh/docs/concepts/nodeclasses/"],
    remedy: advice("Declare the tag", "If another tool wrote it, add it to `tags` so that it stays."),
};

const DESCRIPTIVE: &[&str] = &[
    "annotations",
    "description",
    "display_name",
    "effective_annotations",
    "effective_labels",
    "labels",
    "terraform_labels",
    "user_labels",
];

/// Types whose `labels` or `annotations` are settings, or are written onto some other object.
const LABELS_ARE_SETTINGS: &[&str] =
    &["google_monitoring_notification_channel", "kubernetes_annotations", "kubernetes_labels"];

/// Guards that refuse a deletion while they are on.
const PROTECTIONS: &[&str] = &[
    "delete_protection_state",
    "deletion_policy",
    "deletion_protection",
    "deletion_protection_enabled",
    "disable_api_termination",
    "enable_deletion_protection",
    "enable_drop_protection",
    "settings.deletion_protection_enabled",
];

const PROTECTING_VALUES: &[&str] = &["true", "ACTIVE", "DELETE_PROTECTION_ENABLED", "PREVENT", "PROTECTED"];

/// Settings that let a deletion take the contents with it while they are on.
const PERMISSIONS: &[&str] =
    &["delete_contents_on_destroy", "force_delete", "force_destroy", "skip_final_snapshot"];

/// Settings that only steer what Terraform does in a later update or deletion.
const INSTRUCTIONS: &[&str] = &[
    "allow_stopping_for_update",
    "create_snapshot_before_destroy",
    "deletion_protection_reason",
    "final_snapshot_identifier",
    "skip_destroy",
    "timeouts",
];

/// Attributes that no configuration sets, on any type.
const COMPUTED: &[&str] = &[
    "arn",
    "etag",
    "fingerprint",
    "generation",
    "id",
    "label_fingerprint",
    "last_modified",
    "last_modified_time",
    "self_link",
    "update_time",
    "updated",
];

/// Judges the lines of an update that mean the same on every type. `computed` adds the type's own outputs.
pub fn assess(change: &ResourceChange, computed: &[&str]) -> Assessment {
    let resource = change.resource;
    let is_output = |leaf: &Leaf| {
        *leaf.after == Value::Unknown && (leaf.is_under_any(COMPUTED) || leaf.is_under_any(computed))
    };
    let mut assessment = Assessment::default();
    // Outputs change because of some edit. If none is in sight, it could be any.
    if change.leaves.iter().all(is_output) {
        assessment.least_impact = Impact::NotAssessed;
    }
    assessment.harmless = change.select(|leaf| is_output(leaf) || is_harmless(resource, leaf));

    let guards = change.select(lifts_guard);
    if !guards.is_empty() {
        let title = format!("{} loses a guard against deletion", change.display_name());
        assessment.findings.push(GUARD_LIFTED.finding(Impact::None, title).on(&guards, "lifts a guard"));
    }
    let tags = change.select(|leaf| loses_discovery_tag(resource, leaf));
    if !tags.is_empty() {
        let title = format!("{} loses a tag by which controllers find it", change.display_name());
        let mut finding = DISCOVERY_TAG.finding(Impact::None, title);
        finding.harm(&[Harm::AccessLoss]);
        assessment.findings.push(finding.on(&tags, "cuts off access"));
    }
    assessment
}

/// Whether [`assess`] has a finding for these lines.
pub fn has_finding(resource: &Resource, leaves: &[Leaf]) -> bool {
    leaves.iter().any(|leaf| lifts_guard(leaf) || loses_discovery_tag(resource, leaf))
}

/// Whether the line only describes the resource, or only steers Terraform.
pub fn is_harmless(resource: &Resource, leaf: &Leaf) -> bool {
    let kind = resource.address.kind();
    if leaf.is_under_any(DESCRIPTIVE) {
        return !LABELS_ARE_SETTINGS.contains(&kind);
    }
    // On Google, `tags` select firewall rules or organization policies.
    if is_tag(leaf) {
        return kind.starts_with("azurerm_") || (kind.starts_with("aws_") && !may_hide_discovery_tag(leaf));
    }
    [PROTECTIONS, PERMISSIONS, INSTRUCTIONS].iter().any(|paths| leaf.is_under_any(paths))
}

fn is_tag(leaf: &Leaf) -> bool {
    leaf.is_under_any(&["tags", "tags_all"])
}

fn lifts_guard(leaf: &Leaf) -> bool {
    let protects = |value: &Value| PROTECTING_VALUES.iter().any(|on| value.reads(on));
    if leaf.is_under_any(PROTECTIONS) {
        return protects(&leaf.before) && !protects(&leaf.after);
    }
    leaf.is_under_any(PERMISSIONS) && leaf.after.reads("true")
}

fn is_discovery_tag(key: &str) -> bool {
    key.starts_with("kubernetes.io/") || key.starts_with("karpenter.sh/")
}

fn loses_discovery_tag(resource: &Resource, leaf: &Leaf) -> bool {
    let key = leaf.path.last_key();
    if !resource.address.kind().starts_with("aws_") || !is_tag(leaf) || !is_discovery_tag(key) {
        return false;
    }
    // A tag that moves to the provider's `default_tags` leaves `tags` and stays in `tags_all`.
    let stays = match resource.after.get("tags_all") {
        Some(Value::Object(all)) => all.get(key) == Some(&leaf.before),
        _ => false,
    };
    *leaf.before != Value::Null && !stays
}

/// Whether all the tags turn unknown or masked, and a discovery tag is or may be among them.
fn may_hide_discovery_tag(leaf: &Leaf) -> bool {
    if !leaf.path.is_under("tags") || leaf.path.is_map_entry() {
        return false;
    }
    match &*leaf.before {
        Value::Object(tags) => tags.members().iter().any(|(key, _)| is_discovery_tag(key)),
        other => other.is_masked(),
    }
}
