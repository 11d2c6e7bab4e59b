//! What each attribute of a pool does when the plan updates it in place. It holds for the default pool too.

use super::sources::*;
use super::{UNKNOWN, pool_refusals};
use crate::diff::Leaf;
use crate::engine::remedies::ignore_changes;
use crate::engine::{Advice, Rule, advice};
use crate::plan::Value;
use crate::report::Evidence::{Documented, Likely, NotEstablished as Unsure, Observed};
use crate::report::prose::counted;
use crate::report::{Finding, Harm};
use crate::rules::any::service::{is_hidden, is_lower_version, version_numbers};
use crate::rules::managed::Effect::*;
use crate::rules::managed::{
    NOTHING_TO_DO, Row, Scope, Settings, TAINTS, TOLERATE_FIRST, TRY_IT_FIRST, Table, falls, rises,
};

pub static SETTINGS: Settings = Settings {
    effects: &EFFECTS,
    refusals: &pool_refusals::REFUSALS,
    outputs: &["id", "node_image_version"],
    unknown: &UNKNOWN,
};

pub static EFFECTS: Table = Table { title: "Pool attributes", rows: &[ROWS] };

/// For these the provider makes the pool again. Provider 3 starts two of the names with `enable_`.
pub const CYCLED: &[&str] = &[
    "enable_host_encryption",
    "enable_node_public_ip",
    "fips_enabled",
    "host_encryption_enabled",
    "kubelet_config",
    "kubelet_disk_type",
    "linux_os_config",
    "max_pods",
    "name",
    "node_public_ip_enabled",
    "only_critical_addons_enabled",
    "os_disk_size_gb",
    "os_disk_type",
    "os_sku",
    "pod_subnet_id",
    "snapshot_id",
    "ultra_ssd_enabled",
    "vm_size",
    "vnet_subnet_id",
    "zones",
];

pub const SECOND_POOL_FIRST: Advice = advice(
    "Add a second pool first",
    "Create a pool with the new setting under another name, drain this one, and remove it in a later apply.",
);

static ROWS: &[Row] = &[
    Row::new(
        DeletePool,
        CYCLED,
        Rule {
            id: "aks-pool-cycled",
            summary: "An update in place deletes a pool and creates it again",
            explanation: "The provider creates a temporary pool, deletes this one, creates it again and \
                          deletes the temporary one. Every pod moves twice, a whole pool at a time, and may \
                          not be drained. Surge settings play no part.",
            evidence: Observed,
            sources: &[POOL_SOURCE, CLUSTER_SOURCE],
            remedy: SECOND_POOL_FIRST,
        },
    )
    .surprising()
    .only_if(|_, leaf| is_cycled(leaf))
    .refine(describe_cycle),
    Row::new(
        Roll,
        &["orchestrator_version"],
        Rule {
            id: "aks-pool-version",
            summary: "A Kubernetes upgrade reimages every node of a pool",
            explanation: "AKS drains and reimages the nodes in waves.",
            evidence: Documented,
            sources: &[ROLLING],
            remedy: advice("Upgrade at a quiet time", "Check first that no disruption budget allows zero."),
        },
    )
    .refine(|_, leaves, finding| {
        let (old, new) = (&leaves[0].before, &leaves[0].after);
        let is_shown = !is_hidden(new) && !new.is_empty();
        if is_lower_version(old, new) {
            finding.doubt("The version goes down, as when a channel has passed a pin. AKS may refuse.");
        } else if is_shown && version_numbers(old).starts_with(&version_numbers(new)) {
            finding.doubt("The new value names today's minor version, so AKS may find nothing to do.");
        }
    }),
    Row::new(
        Roll,
        &["os_sku"],
        Rule {
            id: "aks-os-sku",
            summary: "Another version of Ubuntu or Azure Linux reimages every node of a pool",
            explanation: "AKS drains and reimages the nodes in waves, unless both names stand for one image.",
            evidence: Likely,
            sources: &[aks!("upgrade-os-version"), POOL_SOURCE],
            remedy: advice("Try the image first", "Run your DaemonSets on a small pool that has it."),
        },
    ),
    Row::new(
        Live,
        &["mode", "node_labels", "node_taints", "tags"],
        Rule {
            id: "aks-pool-live",
            summary: "A pool's labels, taints, tags or mode change live; no node is recreated",
            explanation: "AKS updates the running nodes, and does not list these among the changes that \
                          reimage them.",
            evidence: Documented,
            sources: &[aks!("use-labels"), aks!("use-node-taints"), DISRUPTIONS],
            remedy: NOTHING_TO_DO,
        },
    ),
    Row::new(
        Disrupt,
        &["node_taints"],
        Rule {
            id: "aks-evicting-taint",
            summary: "A new `NoExecute` taint evicts running pods",
            explanation: "Kubernetes at once evicts every pod on the pool that does not tolerate the taint, \
                          whatever its disruption budget.",
            evidence: Likely,
            sources: &[aks!("use-node-taints"), TAINTS],
            remedy: TOLERATE_FIRST,
        },
    )
    .harms(&[Harm::Downtime])
    .only_if(|_, leaf| leaf.after.as_str().is_some_and(|taint| taint.ends_with(":NoExecute"))),
    Row::new(
        Grow,
        &["node_count"],
        Rule {
            id: "aks-pool-grows",
            summary: "A pool grows",
            explanation: "The count is of the whole pool, over all its zones.",
            evidence: Documented,
            sources: &[aks!("scale-cluster")],
            remedy: NOTHING_TO_DO,
        },
    )
    .only_if(rises),
    Row::new(
        Shrink,
        &["node_count"],
        Rule {
            id: "aks-pool-shrinks",
            summary: "A pool shrinks",
            explanation: "AKS cordons and drains the nodes that go. If the autoscaler set today's count, every \
                          apply undoes its work.",
            evidence: Documented,
            sources: &[aks!("scale-cluster")],
            remedy: advice("Check that the pods fit", "They need room on the nodes that stay."),
        },
    )
    .only_if(falls)
    .refine(|scope, leaves, finding| {
        if pool_refusals::autoscales(scope) == Some(true) {
            leave_count_alone(scope, leaves, finding);
        }
    }),
    Row::new(
        NotEstablished,
        &["auto_scaling_enabled", "enable_auto_scaling", "max_count", "min_count"],
        Rule {
            id: "aks-hidden-limits",
            summary: "The plan hides whether a pool's limits fit its autoscaling",
            explanation: "A new value is sensitive or known only after the apply, which fails if they do not fit.",
            evidence: Unsure,
            sources: &[POOL_SOURCE, DEFAULT_POOL_SOURCE],
            remedy: advice(
                "Check the hidden value",
                "With autoscaling, `max_count` is needed and cannot be below `min_count`. Without it, both \
                 must be unset.",
            ),
        },
    )
    .only_if(|_, leaf| is_hidden(&leaf.after)),
    Row::new(
        Nothing,
        &[
            "auto_scaling_enabled",
            "enable_auto_scaling",
            "max_count",
            "min_count",
            "scale_down_mode",
            "temporary_name_for_rotation",
            "timeouts",
            "upgrade_settings",
        ],
        Rule {
            id: "aks-pool-quiet",
            summary: "A pool's limits or policies change; no node is touched",
            explanation: "They govern later scaling and rolls. The whole pool is sent, which resumes an \
                          upgrade that has stopped.",
            evidence: Observed,
            sources: &[POOL_SOURCE, ROLLING],
            remedy: NOTHING_TO_DO,
        },
    )
    .refine(mention_hidden_limits),
    Row::new(
        Nothing,
        &["upgrade_settings"],
        Rule {
            id: "aks-upgrade-settings-undeclared",
            summary: "The `upgrade_settings` that AKS fills in show in every plan",
            explanation: "The block is not in the configuration, and AKS keeps answering with one.",
            evidence: Likely,
            sources: &[DEFAULT_POOL_SOURCE],
            remedy: advice("Declare the block", "Give it today's values."),
        },
    )
    .set_by_platform()
    .only_if(|scope, _| scope.removes("upgrade_settings"))
    .titled(|scope, _| Some(format!("The `upgrade_settings` of {} likely show in every plan", scope.name)))
    .refine(|scope, _, finding| super::destroy::keep_setting(scope, "max_surge", finding)),
    Row::new(
        NotEstablished,
        &["node_count", "node_network_profile", "node_taints", "workload_runtime"],
        Rule {
            id: "aks-pool-not-established",
            summary: "What a change does to a pool's nodes is not established",
            explanation: "The new value is hidden, or no source says what AKS does with it.",
            evidence: Unsure,
            sources: &[POOL_SOURCE],
            remedy: TRY_IT_FIRST,
        },
    )
    .only_if(|_, leaf| !leaf.path.is_under("node_taints") || is_hidden(&leaf.after)),
];

/// An `os_sku` changes in place only within Ubuntu and Azure Linux.
pub fn is_cycled(leaf: &Leaf) -> bool {
    let is_other = |sku: &Value| {
        !is_hidden(sku)
            && !sku.as_str().is_some_and(|sku| sku.starts_with("Ubuntu") || sku.starts_with("AzureLinux"))
    };
    !leaf.is_under_any(&["os_sku", "default_node_pool.os_sku"])
        || is_other(&leaf.before)
        || is_other(&leaf.after)
}

fn describe_cycle(scope: &Scope, _: &[&Leaf], finding: &mut Finding) {
    if let Some(nodes) = scope.nodes {
        finding.say(format!("The temporary pool needs quota for {}.", counted(nodes, "extra VM")));
    }
    if scope.planned("temporary_name_for_rotation").is_none() {
        finding.say("The plan does not show `temporary_name_for_rotation`, without which the apply fails.");
    }
    if scope.block.is_some() {
        finding.remedies[0].title = "Move the workloads first".into();
        finding.remedies[0].text =
            "The default pool cannot be removed. Add another system pool, and drain this one before you apply."
                .into();
    }
}

fn mention_hidden_limits(scope: &Scope, leaves: &[&Leaf], finding: &mut Finding) {
    if pool_refusals::autoscales(scope) == Some(false) {
        return;
    }
    for leaf in leaves {
        match leaf.path.last_key() {
            "min_count" if rises(scope, leaf) => scope.mention_hidden_limit("max_count", finding),
            "max_count" if falls(scope, leaf) => scope.mention_hidden_limit("min_count", finding),
            _ => {}
        }
    }
}

pub fn leave_count_alone(scope: &Scope, leaves: &[&Leaf], finding: &mut Finding) {
    let title = "Leave the count to the autoscaler";
    finding.advise(ignore_changes(scope.resource, title, std::slice::from_ref(&leaves[0].path)));
}
