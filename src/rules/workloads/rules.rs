//! The rules about workloads.

use crate::engine::{Rule, advice};
use crate::report::Evidence;

const DISRUPTIONS: &str = "https://kubernetes.io/docs/concepts/workloads/pods/disruptions/";
const BUDGETS: &str = "https://kubernetes.io/docs/tasks/run-application/configure-pdb/";
const PLACEMENT: &str = "https://kubernetes.io/docs/concepts/scheduling-eviction/assign-pod-node/";
const TAINTS: &str = "https://kubernetes.io/docs/concepts/scheduling-eviction/taint-and-toleration/";

/// Findings of one severity are told in this order.
pub const ALL: &[&Rule] =
    &[&CLUSTER_GONE, &STRANDED, &LOST, &DOWN, &RESTART, &BLOCKED, &CANNOT_RESTART, &SCRATCH, &NOT_CHECKED];

pub static CLUSTER_GONE: Rule = Rule {
    id: "workload-cluster-destroyed",
    summary: "Workloads go with their cluster",
    explanation: "A cluster keeps all its objects in its own store, so a new one starts without them.",
    evidence: Evidence::Documented,
    sources: &["https://kubernetes.io/docs/concepts/overview/components/"],
    remedy: advice(
        "Move the workloads first",
        "Deploy them to another cluster, with their data and traffic.",
    ),
};

pub static STRANDED: Rule = Rule {
    id: "workload-stranded",
    summary: "Pods have nowhere to land",
    explanation: "An evicted pod stays pending until some node passes every filter of the scheduler.",
    evidence: Evidence::Documented,
    sources: &[PLACEMENT, TAINTS],
    remedy: advice("Give the pods a node first", "Add nodes that suit them, or relax what they ask for."),
};

pub static LOST: Rule = Rule {
    id: "workload-lost",
    summary: "A bare pod is gone, or a Job fails",
    explanation: "A drain or a deletion removes such a pod like any other.",
    evidence: Evidence::Documented,
    sources: &["https://kubernetes.io/docs/concepts/workloads/controllers/job/", DISRUPTIONS],
    remedy: advice("Let them finish first", "Apply when they are done, or be ready to start them again."),
};

pub static DOWN: Rule = Rule {
    id: "workload-down",
    summary: "Workloads lose all their ready pods",
    explanation: "An eviction starts no replacement first, and only a disruption budget makes one eviction \
                  wait for another.",
    evidence: Evidence::Documented,
    sources: &[DISRUPTIONS],
    remedy: advice(
        "Keep a pod of each running",
        "Each needs one budget that allows an eviction, and room on other nodes.",
    ),
};

pub static RESTART: Rule = Rule {
    id: "workload-single-replica",
    summary: "Workloads with one replica are down while it moves",
    explanation: "An eviction starts no replacement first, with or without a disruption budget.",
    evidence: Evidence::Documented,
    sources: &[DISRUPTIONS],
    remedy: advice(
        "Apply when a restart is acceptable",
        "Or run a second replica, where two can run at once.",
    ),
};

pub static BLOCKED: Rule = Rule {
    id: "workload-blocks-drain",
    summary: "Disruption budgets block the drain",
    explanation: "An eviction is refused for as long as it would take a budget below what it asks for.",
    evidence: Evidence::Documented,
    sources: &[BUDGETS],
    remedy: advice(
        "Let each budget allow one eviction",
        "It needs a ready pod to spare, and room for the replacement.",
    ),
};

pub static CANNOT_RESTART: Rule = Rule {
    id: "workload-cannot-restart",
    summary: "Pods run on, but could not start again",
    explanation: "Labels and `NoSchedule` taints are checked only when a pod is placed, so the harm waits \
                  for the next deployment or drain.",
    evidence: Evidence::Documented,
    sources: &[PLACEMENT, TAINTS],
    remedy: advice("Change the pods first", "Make them fit the nodes as they will be."),
};

pub static SCRATCH: Rule = Rule {
    id: "workload-empty-dir",
    summary: "Pods lose what they keep in `emptyDir`",
    explanation: "Most such volumes hold only a cache, but a snapshot cannot show that.",
    evidence: Evidence::Documented,
    sources: &["https://kubernetes.io/docs/concepts/storage/volumes/#emptydir"],
    remedy: advice("Check what is in `emptyDir`", "Copy out whatever cannot be made again."),
};

pub static NOT_CHECKED: Rule = Rule {
    id: "workload-not-checked",
    summary: "The cluster snapshot cannot show that workloads are safe",
    explanation: "Only a whole and recent snapshot of this very cluster can show that.",
    evidence: Evidence::NotEstablished,
    sources: &["https://kubernetes.io/docs/reference/kubectl/generated/kubectl_get/"],
    remedy: advice("Take the snapshot again", "Run this against the plan's cluster, just before you plan."),
};
