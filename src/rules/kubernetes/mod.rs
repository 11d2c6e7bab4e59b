//! Kubernetes objects and Helm releases.
//!
//! A row names each attribute twice: as the typed resources have it, and as `kubernetes_manifest` does.

mod access;
mod helm;
mod manifest;
mod objects;
mod traffic;
mod workloads;

use crate::engine::Family;
use crate::plan::Resource;
use crate::rules::any::service::Service;

macro_rules! provider_page {
    ($resource:literal) => {
        concat!(
            "https://github.com/hashicorp/terraform-provider-kubernetes/blob/v2.38.0/docs/resources/",
            $resource,
            ".md"
        )
    };
}
use provider_page;

pub static FAMILY: Family = Family {
    id: "kubernetes",
    title: "Kubernetes objects and Helm releases",
    kinds: &[
        &workloads::KIND,
        &workloads::STATEFUL_KIND,
        &traffic::SERVICE_KIND,
        &traffic::INGRESS_KIND,
        &access::BINDING_KIND,
        &access::ACCOUNT_KIND,
        &access::POLICY_KIND,
        &objects::NAMESPACE_KIND,
        &objects::CLAIM_KIND,
        &objects::DATA_KIND,
        &objects::OTHER_KIND,
        &manifest::KIND,
        &helm::KIND,
    ],
    relations: &[],
    rules: &[],
};

/// The two paths of one attribute: in a typed resource, and in a manifest.
type Field = &'static [&'static str; 2];

const LABELS: Field = &["metadata.labels", "manifest.metadata.labels"];
const ANNOTATIONS: Field = &["metadata.annotations", "manifest.metadata.annotations"];

/// An object's own labels and annotations, and what the provider waits for.
const METADATA: &[&str] = &[
    LABELS[0],
    LABELS[1],
    ANNOTATIONS[0],
    ANNOTATIONS[1],
    "wait",
    "wait_for_default_service_account",
    "wait_for_rollout",
    "wait_until_bound",
];

/// What the objects' services start from.
const OBJECT: Service = Service {
    harmless: METADATA,
    computed: &["metadata.generation", "metadata.resource_version", "object", "status"],
    ..Service::PLAIN
};

/// The field's path in this resource.
fn path(resource: &Resource, field: Field) -> &'static str {
    if resource.is(manifest::TYPE) { field[1] } else { field[0] }
}
