//! `kubernetes_manifest`, which is judged by the table of the kind that it holds.

use std::collections::HashSet;

use super::{OBJECT, access, objects, provider_page, traffic, workloads};
use crate::diff::Leaf;
use crate::engine::table::Table;
use crate::engine::{Assessment, Kind, ResourceChange, Rule, advice};
use crate::plan::{Action, Resource, Value};
use crate::report::Evidence::Likely;
use crate::rules::any::service::{self, DATA_LOSS, Service, shown};

pub const TYPE: &str = "kubernetes_manifest";
const OBJECT_KIND: &str = "manifest.kind";
const API_VERSION: &str = "manifest.apiVersion";

pub static KIND: Kind = Kind {
    types: &[TYPE],
    rules: &[&[&DEFINITION_DELETED]],
    assess,
    reads_values: |resource| service_of(resource).reads_values(resource),
    context: |resource| {
        let mut context = service_of(resource).context(resource);
        context.extend([OBJECT_KIND.into(), API_VERSION.into()]);
        context
    },
    name: service::name,
    ..Kind::PLAIN
};

static DEFINITION: Service =
    Service { destroyed: |_, loss| loss.set(&DEFINITION_DELETED, DATA_LOSS), ..OBJECT };

/// An object whose kind the plan hides. It may be a Service, whose annotations are settings.
static HIDDEN: Service =
    Service { harmless: super::LABELS, destroyed: |_, loss| loss.unclear = Some(OBJECT_KIND), ..OBJECT };

static DEFINITION_DELETED: Rule = Rule {
    id: "kubernetes-definition-deleted",
    summary: "A CustomResourceDefinition is deleted or replaced",
    explanation: "Every object of its kind goes with it, in every namespace.",
    evidence: Likely,
    sources: &[provider_page!("manifest")],
    remedy: advice("Stop managing it instead", "Use a `removed` block with `destroy = false`."),
};

fn service_of(resource: &Resource) -> &'static Service {
    let side = if resource.action == Action::Create { &resource.after } else { &resource.before };
    let Some(kind) = shown(resource, side, OBJECT_KIND).and_then(Value::as_str) else { return &HIDDEN };
    // A custom resource may share a built-in kind's name, as Knative's Service does.
    let group =
        side.text(API_VERSION).and_then(|version| version.split_once('/')).map_or("", |(group, _)| group);
    if group.contains('.') && !group.ends_with(".k8s.io") {
        return &objects::OTHER;
    }
    match kind {
        "DaemonSet" | "Deployment" => &workloads::WORKLOAD,
        "StatefulSet" => &workloads::STATEFUL,
        "Service" => &traffic::SERVICE,
        "Ingress" => &traffic::INGRESS,
        "ClusterRoleBinding" | "RoleBinding" => &access::BINDING,
        "ServiceAccount" => &access::ACCOUNT,
        "NetworkPolicy" => &access::POLICY,
        "Namespace" => &objects::NAMESPACE,
        "PersistentVolumeClaim" => &objects::CLAIM,
        "PersistentVolume" => &objects::VOLUME,
        "ConfigMap" | "Secret" => &objects::DATA,
        "CustomResourceDefinition" => &DEFINITION,
        _ => &objects::OTHER,
    }
}

fn assess(change: &ResourceChange) -> Assessment {
    let typed = service_of(change.resource);
    // A manifest says what it means: `replicas: 0` is not the same as no `replicas`.
    let service = Service { zero_is_unset: false, table: Table { ..typed.table }, ..*typed };
    let mut assessment = service.assess(change);

    // `object` repeats the manifest with the server's defaults. A change in it alone undoes drift.
    let edited: HashSet<Vec<&str>> =
        change.leaves.iter().filter_map(|leaf| section(leaf, "manifest")).collect();
    let is_repeat = |leaf: &Leaf| section(leaf, "object").is_some_and(|section| edited.contains(&section));
    assessment.harmless.extend(change.select(is_repeat));
    assessment
}

/// The first two keys beneath `root`, such as `spec` and `template`.
fn section<'a>(leaf: &'a Leaf, root: &str) -> Option<Vec<&'a str>> {
    leaf.path.is_under(root).then(|| leaf.path.keys().skip(1).take(2).collect())
}
