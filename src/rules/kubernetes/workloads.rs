//! Deployments, DaemonSets and StatefulSets.

use super::{Field, OBJECT, path, provider_page};
use crate::engine::table::Table;
use crate::engine::{Kind, Rule, advice};
use crate::plan::{Resource, Value};
use crate::report::Evidence::{Documented, Likely, Source};
use crate::report::Harm;
use crate::rules::any::destruction::Loss;
use crate::rules::any::service::remedies::{CUT_OVER, QUIET_HOUR};
use crate::rules::any::service::{
    Answer, DOWNTIME, Edit, Row, Service, calm, harmful, kind, mild, number, shown,
};

pub static KIND: Kind = Kind {
    types: &[
        "kubernetes_daemon_set_v1",
        "kubernetes_daemonset",
        "kubernetes_deployment",
        "kubernetes_deployment_v1",
    ],
    rules: &[&[&DELETED]],
    ..kind!(WORKLOAD)
};
pub static STATEFUL_KIND: Kind =
    Kind { types: &["kubernetes_stateful_set", "kubernetes_stateful_set_v1"], ..kind!(STATEFUL) };

const DEPLOYMENTS: &str = "https://kubernetes.io/docs/concepts/workloads/controllers/deployment/";

const TEMPLATE: Field = &["spec.template", "manifest.spec.template"];
const REPLICAS: Field = &["spec.replicas", "manifest.spec.replicas"];
/// A Deployment's strategy, and a typed DaemonSet's.
const STRATEGY: Field = &["spec.strategy", "manifest.spec.strategy"];
/// A StatefulSet's strategy, and that of a DaemonSet in a manifest.
const UPDATE_STRATEGY: Field = &["spec.update_strategy", "manifest.spec.updateStrategy"];
const WHEN_DELETED: Field = &[
    "spec.persistent_volume_claim_retention_policy.when_deleted",
    "manifest.spec.persistentVolumeClaimRetentionPolicy.whenDeleted",
];
const WHEN_SCALED: Field = &[
    "spec.persistent_volume_claim_retention_policy.when_scaled",
    "manifest.spec.persistentVolumeClaimRetentionPolicy.whenScaled",
];
/// These three lie inside a strategy.
const MAX_UNAVAILABLE: Field = &["rolling_update.max_unavailable", "rollingUpdate.maxUnavailable"];
const MAX_SURGE: Field = &["rolling_update.max_surge", "rollingUpdate.maxSurge"];
const PARTITION: Field = &["rolling_update.partition", "rollingUpdate.partition"];

pub static WORKLOAD: Service = Service {
    subject: "A workload",
    table: Table { title: "Workload attributes", rows: &[ROWS, SURGING_ROWS] },
    context: &[REPLICAS[0], REPLICAS[1], STRATEGY[0], STRATEGY[1], UPDATE_STRATEGY[1]],
    destroyed: |_, loss| loss.set(&DELETED, DOWNTIME),
    ..OBJECT
};

pub static STATEFUL: Service = Service {
    subject: "A workload",
    table: Table { title: "Workload attributes", rows: &[ROWS, STATEFUL_ROWS] },
    context: &[
        REPLICAS[0],
        REPLICAS[1],
        UPDATE_STRATEGY[0],
        UPDATE_STRATEGY[1],
        WHEN_DELETED[0],
        WHEN_DELETED[1],
        WHEN_SCALED[0],
        WHEN_SCALED[1],
    ],
    destroyed: stateful_loss,
    ..OBJECT
};

static DELETED: Rule = Rule {
    id: "kubernetes-workload-deleted",
    summary: "A workload is deleted or replaced",
    explanation: "All its pods stop at once, whatever its strategy and its budgets.",
    evidence: Source,
    sources: &[provider_page!("deployment_v1")],
    remedy: CUT_OVER,
};

static ROWS: &[Row] = &[
    calm(
        TEMPLATE,
        Rule {
            id: "kubernetes-pods-roll",
            summary: "A workload replaces its pods in turn",
            explanation: "Any change to the pod template starts a rolling update, even a label.",
            evidence: Documented,
            sources: &[DEPLOYMENTS],
            remedy: advice("Watch the rollout", "`kubectl rollout status` follows it."),
        },
    )
    .when(|edit| (replaces_pods(edit) && stops_every_pod(edit) == Answer::No).into()),
    harmful(
        DOWNTIME,
        REPLICAS,
        Rule {
            id: "kubernetes-scaled-to-zero",
            summary: "A workload is scaled to zero",
            explanation: "Every pod stops, and none starts until it is scaled up again.",
            evidence: Documented,
            sources: &[DEPLOYMENTS],
            remedy: advice("Check that nothing calls it", "If an autoscaler owns it, leave `replicas` out."),
        },
    )
    .when(|edit| edit.becomes("0")),
];

static SURGING_ROWS: &[Row] = &[harmful(
    DOWNTIME,
    TEMPLATE,
    Rule {
        id: "kubernetes-pods-stop-together",
        summary: "A workload stops every pod before a new one is ready",
        explanation: "Its strategy is `Recreate`, or lets all its replicas be unavailable at once.",
        evidence: Documented,
        sources: &[DEPLOYMENTS],
        remedy: advice(
            "Roll with a surge",
            "If two can run at once, use `RollingUpdate` with none unavailable.",
        ),
    },
)
.when(stops_every_pod)];

static STATEFUL_ROWS: &[Row] = &[
    mild(
        DOWNTIME,
        TEMPLATE,
        Rule {
            id: "kubernetes-only-pod-restarts",
            summary: "A workload is down while its only pod restarts",
            explanation: "A StatefulSet has no surge, so the old pod stops before the new one starts.",
            evidence: Likely,
            sources: &[provider_page!("stateful_set_v1")],
            remedy: QUIET_HOUR,
        },
    )
    .when(stops_every_pod),
    harmful(
        &[Harm::DataLoss],
        REPLICAS,
        Rule {
            id: "kubernetes-claims-scaled-away",
            summary: "A workload deletes the claims of the pods that it loses",
            explanation: "Its retention policy deletes them when it is scaled down.",
            evidence: Likely,
            sources: &[provider_page!("stateful_set_v1")],
            remedy: advice(
                "Retain the claims",
                "Set the policy for scaling to `Retain` in an earlier apply.",
            ),
        },
    )
    .when(|edit| {
        let policy = path(edit.resource, WHEN_SCALED);
        let shrinks = edit.any(|old, new| number(new).is_some() && number(new) < number(old));
        shrinks.and(Answer::or_unclear(edit.after_is(policy, "Delete"), policy))
    }),
];

fn is_kind(resource: &Resource, typed: &str, in_manifest: &str) -> bool {
    resource.address.kind().contains(typed) || resource.before.text("manifest.kind") == Some(in_manifest)
}

fn is_stateful(resource: &Resource) -> bool {
    is_kind(resource, "stateful", "StatefulSet")
}

fn is_daemon(resource: &Resource) -> bool {
    is_kind(resource, "daemon", "DaemonSet")
}

fn strategy_path(resource: &Resource) -> &'static str {
    let is_daemon_in_manifest = is_daemon(resource) && resource.is(super::manifest::TYPE);
    path(resource, if is_stateful(resource) || is_daemon_in_manifest { UPDATE_STRATEGY } else { STRATEGY })
}

/// A planned setting inside the strategy, or `None` if the plan hides it.
fn setting<'a>(edit: &Edit<'a>, inner_path: &str) -> Option<&'a Value> {
    edit.after(&format!("{}.{inner_path}", strategy_path(edit.resource)))
}

fn replicas(value: Option<&Value>) -> Option<u64> {
    if value?.is_empty() { Some(1) } else { number(value?) }
}

fn planned_replicas(edit: &Edit) -> Option<u64> {
    replicas(edit.after(path(edit.resource, REPLICAS)))
}

fn replaces_pods(edit: &Edit) -> bool {
    let (today, planned) = (replicas(edit.before(path(edit.resource, REPLICAS))), planned_replicas(edit));
    let partition = setting(edit, path(edit.resource, PARTITION)).and_then(number).unwrap_or(0);
    let waits = setting(edit, "type").is_some_and(|kind| kind.reads("OnDelete"));
    !waits && today != Some(0) && planned.is_none_or(|planned| planned > partition)
}

fn stops_every_pod(edit: &Edit) -> Answer {
    let resource = edit.resource;
    if !replaces_pods(edit) {
        return Answer::No;
    }
    if is_stateful(resource) {
        return Answer::or_unclear(planned_replicas(edit).map(|count| count == 1), path(resource, REPLICAS));
    }
    let unclear = Answer::Unclear(strategy_path(resource));
    let Some(kind) = setting(edit, "type") else { return unclear };
    if kind.reads("Recreate") {
        return Answer::Yes;
    }
    let Some(unavailable) = setting(edit, path(resource, MAX_UNAVAILABLE)) else { return unclear };
    let is_share = unavailable.as_str().is_some_and(|text| text.ends_with('%'));
    let amount = number(unavailable).unwrap_or(0);
    if is_share && amount >= 100 {
        return Answer::Yes;
    }
    // A share is rounded down, but without a surge Kubernetes takes one pod down anyway.
    let has_no_surge = setting(edit, path(resource, MAX_SURGE)).and_then(number) == Some(0);
    let allowed = if is_share { 0 } else { amount };
    let at_once = if has_no_surge { allowed.max(1) } else { allowed };
    if at_once == 0 || is_daemon(resource) {
        return Answer::No;
    }
    Answer::or_unclear(planned_replicas(edit).map(|count| count <= at_once), path(resource, REPLICAS))
}

fn stateful_loss(resource: &Resource, loss: &mut Loss) {
    loss.set(&DELETED, DOWNTIME);
    let policy = path(resource, WHEN_DELETED);
    match shown(resource, &resource.before, policy) {
        Some(value) if value.reads("Delete") => {
            loss.harms.push(Harm::DataLoss);
            loss.note("Its retention policy deletes its claims too.");
        }
        Some(_) => loss.note("Its claims stay."),
        None => loss.unclear = Some(policy),
    }
}
