//! Role bindings, service accounts and network policies.

use super::{ANNOTATIONS, Field, OBJECT, path, provider_page};
use crate::engine::table::Table;
use crate::engine::{Kind, Rule, advice};
use crate::report::Evidence::Likely;
use crate::rules::any::service::remedies::{CHECK_USERS, CLIENTS_FIRST};
use crate::rules::any::service::{ACCESS_LOSS, Row, Service, kind, mild};

pub static BINDING_KIND: Kind = Kind {
    types: &[
        "kubernetes_cluster_role_binding",
        "kubernetes_cluster_role_binding_v1",
        "kubernetes_role_binding",
        "kubernetes_role_binding_v1",
    ],
    rules: &[&[&BINDING_DELETED]],
    ..kind!(BINDING)
};
pub static ACCOUNT_KIND: Kind = Kind {
    types: &["kubernetes_service_account", "kubernetes_service_account_v1"],
    rules: &[&[&ACCOUNT_DELETED]],
    ..kind!(ACCOUNT)
};
pub static POLICY_KIND: Kind =
    Kind { types: &["kubernetes_network_policy", "kubernetes_network_policy_v1"], ..kind!(POLICY) };

const BINDING_PAGE: &str = provider_page!("role_binding_v1");
const ACCOUNT_PAGE: &str = provider_page!("service_account_v1");
const SUBJECTS: Field = &["subject", "manifest.subjects"];

/// Annotations that give an account's pods an identity in the cloud.
const IDENTITIES: &[&str] =
    &["azure.workload.identity/client-id", "eks.amazonaws.com/role-arn", "iam.gke.io/gcp-service-account"];

pub static BINDING: Service = Service {
    subject: "A role binding",
    table: Table { title: "Role binding attributes", rows: &[BINDING_ROWS] },
    context: SUBJECTS,
    destroyed: |_, loss| {
        loss.set(&BINDING_DELETED, ACCESS_LOSS);
        loss.is_mild = true;
    },
    ..OBJECT
};

pub static ACCOUNT: Service = Service {
    subject: "A Kubernetes service account",
    table: Table { title: "Service account attributes", rows: &[ACCOUNT_ROWS] },
    destroyed: |_, loss| loss.set(&ACCOUNT_DELETED, ACCESS_LOSS),
    ..OBJECT
};

pub static POLICY: Service = Service {
    subject: "A network policy",
    table: Table { title: "Network policy attributes", rows: &[POLICY_ROWS] },
    ..OBJECT
};

static BINDING_DELETED: Rule = Rule {
    id: "kubernetes-binding-deleted",
    summary: "A role binding is deleted or replaced",
    explanation: "Its subjects lose the role, unless another binding gives it to them.",
    evidence: Likely,
    sources: &[BINDING_PAGE],
    remedy: CHECK_USERS,
};

static ACCOUNT_DELETED: Rule = Rule {
    id: "kubernetes-account-deleted",
    summary: "A Kubernetes service account is deleted or replaced",
    explanation: "The tokens of its running pods are refused, and no new pod can start as it.",
    evidence: Likely,
    sources: &[ACCOUNT_PAGE],
    remedy: CLIENTS_FIRST,
};

static BINDING_ROWS: &[Row] = &[mild(
    ACCESS_LOSS,
    SUBJECTS,
    Rule {
        id: "kubernetes-subject-removed",
        summary: "A role binding takes its role from a subject",
        explanation: "The subject keeps the role only if another binding gives it.",
        evidence: Likely,
        sources: &[BINDING_PAGE],
        remedy: CHECK_USERS,
    },
)
.when(|edit| edit.loses_a_block(path(edit.resource, SUBJECTS), &["kind", "name", "namespace"]))];

static ACCOUNT_ROWS: &[Row] = &[mild(
    ACCESS_LOSS,
    ANNOTATIONS,
    Rule {
        id: "kubernetes-identity-lost",
        summary: "A Kubernetes service account loses its identity in the cloud",
        explanation: "Its pods stop getting tokens for the old identity.",
        evidence: Likely,
        sources: &[ACCOUNT_PAGE],
        remedy: advice("Grant the new identity the same roles", "Do that in an earlier apply."),
    },
)
.only_if(|_, leaf| IDENTITIES.contains(&leaf.path.last_key()))
.when(|edit| edit.loses_a_value())];

static POLICY_ROWS: &[Row] = &[mild(
    ACCESS_LOSS,
    &[],
    Rule {
        id: "kubernetes-policy-isolates",
        summary: "A network policy cuts its pods off from what it does not allow",
        explanation: "The first policy that selects a pod isolates it. The plan cannot tell whether this is \
                  the first.",
        evidence: Likely,
        sources: &[provider_page!("network_policy_v1")],
        remedy: advice("Allow today's traffic first", "Remember DNS, health checks and metrics."),
    },
)
.only_on_creation()];
