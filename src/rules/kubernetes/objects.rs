//! Namespaces, claims, configuration, and every object without a table of its own.

use super::{Field, LABELS, OBJECT, provider_page};
use crate::diff::Leaf;
use crate::engine::table::Table;
use crate::engine::{Kind, Rule, advice};
use crate::plan::Value;
use crate::report::Evidence::{Documented, Likely};
use crate::report::Harm;
use crate::rules::any::service::{ACCESS_LOSS, DATA_LOSS, Row, Service, calm, kind, mild};

pub static NAMESPACE_KIND: Kind = Kind {
    types: &["kubernetes_namespace", "kubernetes_namespace_v1"],
    rules: &[&[&NAMESPACE_DELETED]],
    ..kind!(NAMESPACE)
};
pub static CLAIM_KIND: Kind = Kind {
    types: &["kubernetes_persistent_volume_claim", "kubernetes_persistent_volume_claim_v1"],
    rules: &[&[&CLAIM_DELETED]],
    ..kind!(CLAIM)
};
pub static DATA_KIND: Kind = Kind {
    types: &[
        "kubernetes_config_map",
        "kubernetes_config_map_v1",
        "kubernetes_config_map_v1_data",
        "kubernetes_secret",
        "kubernetes_secret_v1",
        "kubernetes_secret_v1_data",
    ],
    ..kind!(DATA)
};
pub static OTHER_KIND: Kind = Kind { types: &["kubernetes_*"], ..kind!(OTHER) };

const NAMESPACE_PAGE: &str = provider_page!("namespace_v1");
const STORAGE: Field = &["spec.resources.requests.storage", "manifest.spec.resources.requests.storage"];
const RECLAIM_POLICY: &str = "manifest.spec.persistentVolumeReclaimPolicy";
/// How the labels start that admission and service meshes read.
const POLICY_LABELS: &[&str] = &["istio-injection", "istio.io/", "pod-security.kubernetes.io/enforce"];
/// The keys of `aws-auth`, which decide who may use the cluster.
const AWS_AUTH: &[&str] = &["mapAccounts", "mapRoles", "mapUsers"];

pub static OTHER: Service = OBJECT;

pub static NAMESPACE: Service = Service {
    subject: "A namespace",
    table: Table { title: "Namespace attributes", rows: &[NAMESPACE_ROWS] },
    destroyed: |_, loss| loss.set(&NAMESPACE_DELETED, &[Harm::DataLoss, Harm::Downtime]),
    ..OBJECT
};

pub static CLAIM: Service =
    Service { is_harmless: claim_grows, destroyed: |_, loss| loss.set(&CLAIM_DELETED, DATA_LOSS), ..OBJECT };

/// A volume in a manifest. The table of data holders has the typed one.
pub static VOLUME: Service = Service {
    context: &[RECLAIM_POLICY],
    destroyed: |resource, loss| {
        // A volume that is made by hand is retained unless it says otherwise.
        if resource.before.text(RECLAIM_POLICY).is_some_and(|policy| policy != "Retain") {
            loss.harms.push(Harm::DataLoss);
        }
    },
    ..OBJECT
};

pub static DATA: Service = Service {
    subject: "A ConfigMap or Secret",
    table: Table { title: "ConfigMap and Secret attributes", rows: &[DATA_ROWS] },
    ..OBJECT
};

static NAMESPACE_DELETED: Rule = Rule {
    id: "kubernetes-namespace-deleted",
    summary: "A namespace is deleted or replaced",
    explanation: "Everything in it goes, claims included, even what the plan shows as unchanged.",
    evidence: Likely,
    sources: &[NAMESPACE_PAGE],
    remedy: advice("Keep the namespace", "Use a `moved` block, or a `removed` block with `destroy = false`."),
};

static CLAIM_DELETED: Rule = Rule {
    id: "kubernetes-claim-deleted",
    summary: "A persistent volume claim is deleted or replaced",
    explanation: "Its disk goes too, unless the volume is retained. The deletion hangs while a pod mounts it.",
    evidence: Likely,
    sources: &[provider_page!("persistent_volume_claim_v1")],
    remedy: advice("Retain the volume first", "Set its `persistentVolumeReclaimPolicy` to `Retain`."),
};

static NAMESPACE_ROWS: &[Row] = &[mild(ACCESS_LOSS, LABELS, Rule {
    id: "kubernetes-policy-label",
    summary: "A namespace changes how its pods are admitted or connected",
    explanation: "Pod security or a service mesh reads this label, so new pods may be refused or cut off.",
    evidence: Likely,
    sources: &[NAMESPACE_PAGE],
    remedy: advice("Try it on one workload", "Restart it after the apply, and check that it comes back."),
})
.only_if(|_, leaf| POLICY_LABELS.iter().any(|start| leaf.path.last_key().starts_with(start)))];

static DATA_ROWS: &[Row] = &[calm(
    &[
        "binary_data",
        "data",
        "data_wo_revision",
        "manifest.binaryData",
        "manifest.data",
        "manifest.stringData",
    ],
    Rule {
        id: "kubernetes-data-changes",
        summary: "A ConfigMap or Secret changes without restarting a pod",
        explanation: "Mounted files follow after a while. Environment variables keep their old values.",
        evidence: Documented,
        sources: &["https://kubernetes.io/docs/concepts/configuration/configmap/"],
        remedy: advice("Restart the pods that need it", "A checksum in the pod template does that for you."),
    },
)
.only_if(|edit, leaf| {
    let is_aws_auth = edit.resource.before.text("metadata.name") == Some("aws-auth");
    !is_aws_auth && !leaf.path.keys().any(|key| AWS_AUTH.contains(&key))
})];

fn claim_grows(leaf: &Leaf) -> bool {
    let is_storage = leaf.is_under_any(STORAGE);
    is_storage && bytes(&leaf.before).zip(bytes(&leaf.after)).is_some_and(|(old, new)| old <= new)
}

/// Reads a quantity such as `50Gi` or `1.5T`.
fn bytes(quantity: &Value) -> Option<u128> {
    let text = quantity.as_str_or_digits()?;
    let (amount, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let base: u128 = if unit.ends_with('i') { 1024 } else { 1000 };
    let power = ["", "k", "M", "G", "T", "P"]
        .iter()
        .position(|own| own.eq_ignore_ascii_case(unit.trim_end_matches('i')))?;
    let (whole, fraction) = amount.split_once('.').unwrap_or((amount, ""));
    let digits: u64 = format!("{whole}{fraction}").parse().ok()?;
    Some(u128::from(digits) * base.pow(power as u32) / 10u128.checked_pow(fraction.len() as u32)?)
}
