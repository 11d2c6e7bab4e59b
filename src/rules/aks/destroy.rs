//! A pool or cluster that is created, deleted or replaced.

use super::DEFAULT_POOL;
use super::pool_settings::SECOND_POOL_FIRST;
use super::sources::*;
use crate::diff::Leaf;
use crate::engine::hcl::added_to;
use crate::engine::{Rule, advice};
use crate::plan::{Value, hcl_string};
use crate::report::{Evidence, Finding};
use crate::rules::managed::destroy::Destruction;
use crate::rules::managed::{Effect, NEW_CLUSTER_FIRST, Row, Scope, Table};

pub const RULES: &[&Rule] = &[&POOL_DESTROYED, &CLUSTER_DESTROYED, &NAME_CLASH];

pub static OF_POOLS: Destruction = Destruction {
    rule: &POOL_DESTROYED,
    needless: &NEEDLESS,
    name_clash: &NAME_CLASH,
    identity: &["name", "kubernetes_cluster_id"],
};

pub static OF_CLUSTERS: Destruction =
    Destruction { rule: &CLUSTER_DESTROYED, identity: &["name", "resource_group_name"], ..OF_POOLS };

static POOL_DESTROYED: Rule = Rule {
    id: "aks-pool-destroyed",
    summary: "A node pool is deleted or replaced",
    explanation: "All its nodes go together, and surge settings play no part. From provider 3.110 \
                  disruption budgets are honoured, so one that allows nothing fails the deletion.",
    evidence: Evidence::Source,
    sources: &[POOL_SOURCE, aks!("delete-node-pool")],
    remedy: SECOND_POOL_FIRST,
};

static CLUSTER_DESTROYED: Rule = Rule {
    id: "aks-cluster-destroyed",
    summary: "A cluster is deleted or replaced",
    explanation: "The control plane, every pool and every Kubernetes object go, and so does the node resource \
                  group with the disks in it. A new cluster starts empty.",
    evidence: Evidence::Documented,
    sources: &[aks!("delete-cluster"), CLUSTER_SOURCE],
    remedy: NEW_CLUSTER_FIRST,
};

static NAME_CLASH: Rule = Rule {
    id: "aks-name-clash",
    summary: "The apply fails, because a replacement has the old one's name",
    explanation: "With `create_before_destroy` the provider finds that the name exists, and stops.",
    evidence: Evidence::Source,
    sources: &[POOL_SOURCE],
    remedy: advice("Give it a new name", "Change the name in the same edit."),
};

pub static NEEDLESS: Table = Table {
    title: "Attributes",
    rows: &[&[
        Row::new(
            Effect::Replace,
            &[
                "upgrade_settings.drain_timeout_in_minutes",
                "upgrade_settings.undrainable_node_behavior",
                "default_node_pool.upgrade_settings.drain_timeout_in_minutes",
                "default_node_pool.upgrade_settings.undrainable_node_behavior",
            ],
            Rule {
                id: "aks-drain-setting-unset",
                summary: "Unsetting a drain setting destroys a pool, or the default pool's whole cluster",
                explanation: "The provider updates these in place to any value, but cannot unset them.",
                evidence: Evidence::Observed,
                sources: &[POOL_SOURCE, CLUSTER_SOURCE],
                remedy: advice("Keep the line", "For the defaults, write `30` and `\"Schedule\"`."),
            },
        )
        .refine(keep_drain_settings),
        Row::new(
            Effect::Replace,
            &[DEFAULT_POOL],
            Rule {
                id: "aks-default-pool-replaces-cluster",
                summary: "A setting of the default pool destroys the whole cluster",
                explanation: "The pool is part of the cluster resource, so what would replace a pool replaces \
                              the cluster. A temporary name does not help.",
                evidence: Evidence::Observed,
                sources: &[CLUSTER_SOURCE, DEFAULT_POOL_SOURCE],
                remedy: advice("Use a separate pool", "Undo this edit, and add a pool with the new setting."),
            },
        ),
    ]],
};

fn keep_drain_settings(scope: &Scope, leaves: &[&Leaf], finding: &mut Finding) {
    let lines: Vec<String> =
        leaves.iter().filter_map(|leaf| assignment(leaf.path.last_key(), &leaf.before)).collect();
    let block = leaves[0].path.is_under(DEFAULT_POOL).then_some(DEFAULT_POOL);
    let pool = Scope { block, ..scope.clone() };
    finding.paste("hcl", super::in_pool(&pool, &added_to("upgrade_settings", &lines.join("\n"))));
}

/// Pastes today's value of one of a pool's `upgrade_settings`.
pub fn keep_setting(scope: &Scope, key: &str, finding: &mut Finding) {
    let today = scope.before.get(&format!("upgrade_settings.{key}"));
    if let Some(line) = today.and_then(|value| assignment(key, value)) {
        finding.paste("hcl", super::in_pool(scope, &added_to("upgrade_settings", &line)));
    }
}

fn assignment(key: &str, value: &Value) -> Option<String> {
    match value {
        Value::Number(digits) if digits.parse::<u32>().is_ok() => Some(format!("{key} = {digits}")),
        Value::String(text) if !text.is_empty() => Some(format!("{key} = {}", hcl_string(text))),
        _ => None,
    }
}
