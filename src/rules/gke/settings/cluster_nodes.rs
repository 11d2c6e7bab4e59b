//! Attributes of a cluster that recreate nodes, now or at a maintenance window.

use super::{
    AUTO_KUBELET, DEFAULT_CONTAINERD, DEFAULT_STREAMING, FQDN_POLICY, PRIVATE_NODES, Setting, on_autopilot,
};
use crate::diff::Leaf;
use crate::engine::{Advice, Rule, advice};
use crate::report::Evidence::{Documented, Likely};
use crate::report::Finding;
use crate::report::prose::code;
use crate::rules::gke::effect::Effect::*;
use crate::rules::gke::scope::Scope;
use crate::rules::gke::sources::*;

const SET_THE_WINDOW: Advice = advice(
    "Set the maintenance window first",
    "A window or an exclusion, applied on its own beforehand, decides when the nodes go.",
);
const PICK_THE_TIME: Advice = advice(
    "Apply it when a roll of the whole cluster is acceptable",
    "Check the disruption budgets and the spare quota first.",
);

pub static ROWS: &[Setting] = &[
    Setting::new(
        SurgeRoll,
        &["in_transit_encryption_config"],
        Rule {
            id: "gke-in-transit-encryption",
            summary: "Switching inter-node encryption recreates every node",
            explanation: "GKE recreates the nodes of every pool, which may take hours and disturbs traffic \
                          between pods. Its guide does not say that this waits for a maintenance window, so \
                          assume that it starts at once.",
            evidence: Documented,
            sources: &[gke!("how-to/enable-inter-node-transparent-encryption")],
            remedy: PICK_THE_TIME,
        },
    ),
    Setting::new(
        SurgeRoll,
        &["node_pool_auto_config.linux_node_config"],
        Rule {
            id: "gke-auto-linux-config",
            summary: "A Linux setting for auto-provisioned pools recreates their nodes",
            explanation: "GKE recreates every auto-provisioned node by surge. On Autopilot that is every \
                          node; on a Standard cluster, pools that you made yourself are left alone.",
            evidence: Documented,
            sources: &[gke!("how-to/migrate-cgroupv2")],
            remedy: PICK_THE_TIME,
        },
    )
    .titled(auto_provisioned_title)
    .refine(doubt_auto_provisioned),
    Setting::new(
        SurgeRoll,
        &[AUTO_KUBELET],
        Rule {
            id: "gke-autopilot-kubelet",
            summary: "Switching the kubelet's read-only port recreates every Autopilot node",
            explanation: "GKE recreates every node by surge, at once and whatever the maintenance window.",
            evidence: Documented,
            sources: &[DISRUPTIONS, READONLY_PORT],
            remedy: PICK_THE_TIME,
        },
    )
    .only_if(on_autopilot),
    Setting::new(
        SurgeRoll,
        &[PRIVATE_NODES],
        Rule {
            id: "gke-autopilot-private-nodes",
            summary: "Switching private nodes moves every Autopilot workload to new nodes",
            explanation: "GKE reschedules every workload onto nodes of the new kind. Private nodes reach \
                          the internet only through NAT.",
            evidence: Documented,
            sources: &[NETWORK_ISOLATION],
            remedy: advice("Set up Cloud NAT first", "Then apply this when every pod may move."),
        },
    )
    .in_place_from(7, 13)
    .only_if(on_autopilot),
    Setting::new(
        Later,
        &["enable_shielded_nodes"],
        Rule {
            id: "gke-shielded-nodes",
            summary: "Switching Shielded GKE Nodes recreates every node later",
            explanation: "The control plane restarts now, and every pool is recreated after the apply has \
                          ended. Between the two, new nodes may fail to register. Provider 4.0 made `true` \
                          the default.",
            evidence: Documented,
            sources: &[DISRUPTIONS],
            remedy: SET_THE_WINDOW,
        },
    ),
    Setting::new(
        Later,
        &["network_policy"],
        Rule {
            id: "gke-network-policy",
            summary: "Switching network policy recreates every node later",
            explanation: "GKE recreates every pool after the apply has ended. Enforcement changes only as \
                          the nodes do.",
            evidence: Documented,
            sources: &[DISRUPTIONS],
            remedy: SET_THE_WINDOW,
        },
    ),
    Setting::new(
        Later,
        &["enable_intranode_visibility"],
        Rule {
            id: "gke-intranode-visibility",
            summary: "Switching intranode visibility recreates every node later",
            explanation: "GKE recreates every pool after the apply has ended, to change how traffic between \
                          pods is routed.",
            evidence: Documented,
            sources: &[DISRUPTIONS],
            remedy: SET_THE_WINDOW,
        },
    ),
    Setting::new(
        Later,
        &["addons_config.dns_cache_config"],
        Rule {
            id: "gke-dns-cache",
            summary: "Switching NodeLocal DNSCache recreates every node later",
            explanation: "GKE recreates every pool after the apply has ended, to add or remove the cache on \
                          each node.",
            evidence: Documented,
            sources: &[DISRUPTIONS, CLUSTER_DOCS],
            remedy: SET_THE_WINDOW,
        },
    ),
    Setting::new(
        Later,
        &["ip_allocation_policy.stack_type"],
        Rule {
            id: "gke-stack-type",
            summary: "A new IP stack type recreates every node later",
            explanation: "The control plane restarts now, and every pool is recreated after the apply has \
                          ended.",
            evidence: Documented,
            sources: &[gke!("how-to/alias-ips")],
            remedy: SET_THE_WINDOW,
        },
    )
    .in_place_from(6, 37),
    Setting::new(
        Later,
        &[DEFAULT_STREAMING],
        Rule {
            id: "gke-default-image-streaming",
            summary: "The cluster's default for image streaming recreates nodes later",
            explanation: "After the apply has ended, GKE recreates every pool that has no setting of its \
                          own.",
            evidence: Documented,
            sources: &[DISRUPTIONS],
            remedy: SET_THE_WINDOW,
        },
    )
    .titled(inheriting_pools_title),
    Setting::new(
        Later,
        &[DEFAULT_CONTAINERD],
        Rule {
            id: "gke-default-containerd",
            summary: "The cluster's default containerd settings recreate nodes later",
            explanation: "After the apply has ended, GKE recreates every pool that has auto-upgrade on and \
                          no setting of its own.",
            evidence: Documented,
            sources: &[CONTAINERD],
            remedy: SET_THE_WINDOW,
        },
    )
    .titled(inheriting_pools_title),
    Setting::new(
        Later,
        &["addons_config.lustre_csi_driver_config"],
        Rule {
            id: "gke-lustre-driver",
            summary: "The Lustre driver likely recreates nodes later",
            explanation: "Turning the driver on can recreate nodes, to give them its kernel modules.",
            evidence: Likely,
            sources: &[gke!("how-to/persistent-volumes/lustre-csi-driver-new-volume")],
            remedy: SET_THE_WINDOW,
        },
    )
    .only_if(|scope, _| scope.after.flag("addons_config.lustre_csi_driver_config.enabled") != Some(false)),
    Setting::new(
        Later,
        &[FQDN_POLICY],
        Rule {
            id: "gke-autopilot-fqdn-policy",
            summary: "FQDN network policy restarts every Autopilot node later",
            explanation: "GKE restarts the nodes some hours after the apply has ended. Turning it off again \
                          replaces the cluster.",
            evidence: Documented,
            sources: &[FQDN_GUIDE, CLUSTER_SOURCE],
            remedy: SET_THE_WINDOW,
        },
    )
    .only_if(|scope, leaf| !leaf.forces && on_autopilot(scope, leaf)),
];

fn auto_provisioned_title(scope: &Scope, _: &[&Leaf]) -> Option<String> {
    if scope.is_autopilot() == Some(true) {
        return None;
    }
    Some(format!("A new Linux setting recreates the auto-provisioned nodes of {}", scope.name()))
}

fn doubt_auto_provisioned(scope: &Scope, _: &[&Leaf], finding: &mut Finding) {
    if scope.is_autopilot() != Some(true) {
        finding.doubt("The plan does not show which pools, if any, are auto-provisioned.");
    }
}

fn inheriting_pools_title(scope: &Scope, leaves: &[&Leaf]) -> Option<String> {
    let setting = code(leaves[0].path.keys().nth(2)?);
    Some(format!("A new default {setting} later recreates the pools of {} that inherit it", scope.name()))
}
