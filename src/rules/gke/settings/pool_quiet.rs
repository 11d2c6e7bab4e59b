//! Attributes of a pool that change without recreating a node.

use super::{ARM_TAINT, GPU_TAINT, Setting};
use crate::diff::Leaf;
use crate::engine::{Advice, Rule, advice};
use crate::plan::Value;
use crate::report::Evidence::{Documented, Likely, Observed, Reported, Source};
use crate::report::{Finding, Harm, Impact};
use crate::rules::gke::effect::Effect::*;
use crate::rules::gke::pool::Pool;
use crate::rules::gke::remedies::{NEW_POOL_FIRST, NOTHING_TO_DO};
use crate::rules::gke::scope::Scope;
use crate::rules::gke::sources::*;

const KEEP_ONE_LABEL: Advice = advice(
    "Keep one label",
    "Leave any one label in the map, or clear them with `gcloud container node-pools update`.",
);

pub static ROWS: &[Setting] = &[
    Setting::new(
        Live,
        &["node_config.labels"],
        Rule {
            id: "gke-node-labels",
            summary: "Node labels change live; no node is recreated",
            explanation: "GKE updates the labels on running nodes. It overwrites the whole set, so pods \
                          that select a removed label keep running but cannot be scheduled here again.",
            evidence: Documented,
            sources: &[LIVE_UPDATES],
            remedy: NOTHING_TO_DO,
        },
    )
    .in_place_from(4, 48)
    .refine(warn_of_last_label),
    Setting::new(
        Live,
        &["node_config.labels"],
        Rule {
            id: "gke-node-labels-emptied",
            summary: "The apply fails, because the last node label is removed",
            explanation: "For an empty map the provider sends a request with nothing in it, which GKE \
                          refuses with a 400.",
            evidence: Reported,
            sources: &[NODE_SOURCE, provider!("issues/15848")],
            remedy: KEEP_ONE_LABEL,
        },
    )
    .in_place_from(4, 48)
    .fails()
    .only_if(|scope, leaf| empties(scope, leaf, "node_config.labels"))
    .titled(emptied_title),
    Setting::new(
        SurgeRoll,
        &["node_config.resource_labels"],
        Rule {
            id: "gke-resource-labels-emptied",
            summary: "The apply fails, because the last resource label is removed",
            explanation: "For an empty map the provider sends a request with nothing in it, which GKE \
                          refuses with a 400. Any other change to these labels recreates every node.",
            evidence: Reported,
            sources: &[NODE_SOURCE, provider!("issues/15848")],
            remedy: KEEP_ONE_LABEL,
        },
    )
    .fails()
    .only_if(|scope, leaf| empties(scope, leaf, "node_config.resource_labels"))
    .titled(emptied_title),
    Setting::new(
        Live,
        &["node_config.taint"],
        Rule {
            id: "gke-node-taints",
            summary: "Taints change live; no node is recreated",
            explanation: "GKE updates the taints on running nodes, and overwrites the whole set.",
            evidence: Documented,
            sources: &[LIVE_UPDATES],
            remedy: NOTHING_TO_DO,
        },
    )
    .in_place_from(5, 4)
    .refine(describe_taints),
    Setting::new(
        Disrupt,
        &["node_config.taint"],
        Rule {
            id: "gke-evicting-taint",
            summary: "A new `NO_EXECUTE` taint evicts running pods",
            explanation: "No node is recreated, but Kubernetes at once evicts every pod on the pool that \
                          does not tolerate the taint, whatever its disruption budget.",
            evidence: Likely,
            sources: &[
                LIVE_UPDATES,
                "https://kubernetes.io/docs/concepts/scheduling-eviction/taint-and-toleration/",
            ],
            remedy: advice(
                "Add the tolerations first",
                "`NO_SCHEDULE`, by contrast, leaves running pods alone.",
            ),
        },
    )
    .in_place_from(5, 4)
    .harms(&[Harm::Downtime])
    .only_if(adds_evicting_taint)
    .titled(evicting_title),
    Setting::new(
        Live,
        &["node_config.taint_config"],
        Rule {
            id: "gke-taint-config",
            summary: "The architecture taint changes live; no node is recreated",
            explanation: "GKE adds or removes its architecture taint on running nodes.",
            evidence: Documented,
            sources: &[DISRUPTIONS],
            remedy: NOTHING_TO_DO,
        },
    ),
    Setting::new(
        Live,
        &["node_config.tags"],
        Rule {
            id: "gke-network-tags",
            summary: "Network tags change live; no node is recreated",
            explanation: "GKE updates the tags on running VMs. Firewall rules and routes that match them \
                          likely change with them.",
            evidence: Documented,
            sources: &[DISRUPTIONS, LIVE_UPDATES],
            remedy: advice(
                "Check the firewall rules",
                "No node is recreated, but a rule that targets a removed tag stops applying.",
            ),
        },
    )
    .in_place_from(4, 42)
    .titled(super::lost_tags_title)
    .refine(super::warn_of_lost_tags),
    Setting::new(
        Live,
        &["node_config.resource_manager_tags"],
        Rule {
            id: "gke-resource-manager-tags",
            summary: "Resource Manager tags change live; no node is recreated",
            explanation: "GKE updates the tags on running VMs, and with them the firewall policies that \
                          apply.",
            evidence: Documented,
            sources: &[DISRUPTIONS],
            remedy: NOTHING_TO_DO,
        },
    ),
    Setting::new(
        ControlPlane,
        &["autoscaling"],
        Rule {
            id: "gke-autoscaling-switched",
            summary: "Switching autoscaling may restart the control plane",
            explanation: "The control plane restarts when the cluster gets its first autoscaled pool or \
                          loses its last. No node is recreated.",
            evidence: Likely,
            sources: &[AUTOSCALER],
            remedy: advice(
                "Expect a pause in the API of a zonal cluster",
                "A regional cluster stays reachable, and pods keep running.",
            ),
        },
    )
    .only_if(|scope, _| Pool(scope.before).autoscales() != Pool(scope.after).autoscales()),
    Setting::new(
        Nothing,
        &["autoscaling"],
        Rule {
            id: "gke-autoscaling-limits",
            summary: "Autoscaling limits change; no node is recreated",
            explanation: "Only the autoscaler's limits change. It may add or remove nodes later, as the \
                          pods need.",
            evidence: Documented,
            sources: &[DISRUPTIONS],
            remedy: NOTHING_TO_DO,
        },
    ),
    Setting::new(
        Nothing,
        &["management"],
        Rule {
            id: "gke-node-management",
            summary: "Auto-repair or auto-upgrade changes; no node is recreated now",
            explanation: "Nothing happens to the nodes now. With auto-upgrade on, GKE may roll them in a \
                          later maintenance window.",
            evidence: Documented,
            sources: &[DISRUPTIONS, UPGRADE_TO_5],
            remedy: NOTHING_TO_DO,
        },
    ),
    Setting::new(
        Nothing,
        &["upgrade_settings"],
        Rule {
            id: "gke-upgrade-settings",
            summary: "Surge settings change; no node is recreated",
            explanation: "The new settings govern later rolls, and start none.",
            evidence: Documented,
            sources: &[DISRUPTIONS],
            remedy: NOTHING_TO_DO,
        },
    ),
    Setting::new(
        Nothing,
        &["upgrade_settings.max_surge", "upgrade_settings.max_unavailable"],
        Rule {
            id: "gke-surge-on-blue-green",
            summary: "The apply fails, because surge settings change on a blue-green pool",
            explanation: "The provider refuses to change `max_surge` or `max_unavailable` unless the \
                          strategy is `SURGE`.",
            evidence: Source,
            sources: &[POOL_SOURCE],
            remedy: advice("Undo the edit", "A blue-green pool is paced by its `blue_green_settings`."),
        },
    )
    .fails()
    .only_if(changes_surge_of_blue_green)
    .titled(surge_refused_title),
    Setting::new(
        Nothing,
        &["node_drain_config"],
        Rule {
            id: "gke-drain-config",
            summary: "Drain settings change; no node is recreated",
            explanation: "The new settings govern later drains and deletions. They are sent last, so they \
                          govern nothing in this apply.",
            evidence: Documented,
            sources: &[POOLS, POOL_SOURCE],
            remedy: NOTHING_TO_DO,
        },
    ),
    Setting::new(
        StateOnly,
        &[
            "timeouts",
            "deletion_policy",
            "ignore_node_count_changes",
            "id",
            "operation",
            "instance_group_urls",
            "managed_instance_group_urls",
            "node_config.effective_taints",
        ],
        Rule {
            id: "gke-pool-state-only",
            summary: "A pool value that only Terraform keeps changes",
            explanation: "The value is a setting of the provider, or one that it reads back. Nothing is \
                          sent to GKE.",
            evidence: Documented,
            sources: &[POOL_DOCS],
            remedy: NOTHING_TO_DO,
        },
    ),
    Setting::new(
        Unsent,
        &["node_config.taint_config"],
        Rule {
            id: "gke-taint-config-removed",
            summary: "Removing `taint_config` is never sent",
            explanation: "The provider makes no call when the block is removed, so GKE keeps the old \
                          behaviour and the diff comes back.",
            evidence: Source,
            sources: &[NODE_SOURCE],
            remedy: advice(
                "Set the value instead",
                "Keep the block, and give `architecture_taint_behavior` the value that you want.",
            ),
        },
    )
    .perpetual()
    .only_if(|scope, _| scope.after.list("node_config.taint_config") == Some(&[])),
    Setting::new(
        Unsent,
        &[
            "node_config.advanced_machine_features.performance_monitoring_unit",
            "node_config.gpudirect_strategy",
            "node_config.sole_tenant_config.min_node_cpus",
            "maintenance_policy",
            "placement_policy.type",
            "placement_policy.tpu_topology",
            "network_config.pod_cidr_overprovision_config.disabled",
            "node_config.sandbox_config.type",
            "node_config.sandbox_config.sandbox_type",
        ],
        Rule {
            id: "gke-no-update-call",
            summary: "The provider has no call for this update",
            explanation: "The plan says update and the apply succeeds, but providers up to 8.0 send \
                          nothing. The pool stays as it is, and the diff comes back.",
            evidence: Observed,
            sources: &[NODE_SOURCE, POOL_SOURCE],
            remedy: NEW_POOL_FIRST,
        },
    )
    .perpetual(),
];

/// Text hides the labels that stay, so only a whole plan can show that none does.
fn empties(scope: &Scope, leaf: &Leaf, map: &str) -> bool {
    !leaf.forces && !scope.resource.partial && scope.after.get(map).is_some_and(Value::is_empty)
}

fn emptied_title(scope: &Scope, _: &[&Leaf]) -> Option<String> {
    Some(format!("The apply fails: GKE refuses the request that removes the last label of {}", scope.name()))
}

fn warn_of_last_label(scope: &Scope, _: &[&Leaf], finding: &mut Finding) {
    let labels = scope.after.get("node_config.labels").unwrap_or(&Value::Null);
    let shows_none =
        matches!(labels, Value::Null | Value::Object(_)) && labels.children().all(Value::is_empty);
    if scope.resource.partial && shows_none {
        finding.say("If no label stays, GKE refuses the request; a JSON plan shows whether one does.");
    }
}

fn adds_evicting_taint(scope: &Scope, leaf: &Leaf) -> bool {
    !scope.pool.has_no_nodes() && leaf.after.text("effect").or(leaf.after.as_str()) == Some("NO_EXECUTE")
}

fn evicting_title(scope: &Scope, _: &[&Leaf]) -> Option<String> {
    Some(format!("A new `NO_EXECUTE` taint evicts the pods on {} that do not tolerate it", scope.name()))
}

fn describe_taints(scope: &Scope, leaves: &[&Leaf], finding: &mut Finding) {
    let removes =
        |key: &str| leaves.iter().any(|leaf| leaf.is_removal() && leaf.before.text("key") == Some(key));
    let is_hidden = |leaf: &&Leaf| {
        let effect = leaf.after.get("effect").unwrap_or(&leaf.after);
        *effect == Value::Unknown || effect.is_masked()
    };
    if leaves.iter().any(is_hidden) {
        finding.impact = finding.impact.max(Impact::Unknown);
        finding.doubt("The plan hides the new taints. One with `NO_EXECUTE` would evict running pods.");
    }
    if removes(GPU_TAINT) && scope.pool.has_gpus() == Some(true) {
        finding.say(
            "GKE adds its GPU taint only to a new pool, so from now on pods that need no GPU can run here.",
        );
    }
    if removes(ARM_TAINT) && scope.pool.is_arm() == Some(true) {
        finding.say(
            "GKE keeps its architecture taint; only `taint_config`, from provider 7.38, turns that off.",
        );
    }
}

/// A value that is dropped as the pool turns blue-green is no edit of it.
fn changes_surge_of_blue_green(scope: &Scope, leaf: &Leaf) -> bool {
    let is_set = leaf.after.as_str_or_digits().is_some();
    Pool(scope.after).is_blue_green()
        && is_set
        && (Pool(scope.before).is_blue_green() || !leaf.after.is_zero())
}

fn surge_refused_title(scope: &Scope, _: &[&Leaf]) -> Option<String> {
    Some(format!(
        "The apply fails: {} is blue-green, so the provider refuses its surge settings",
        scope.name()
    ))
}
