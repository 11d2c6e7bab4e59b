//! `azurerm_kubernetes_cluster`, with the default pool that is written inside it.

use super::{DEFAULT_POOL, PLACE_CONTEXT, POOL, UNKNOWN, cluster_settings, destroy, facts, pool, roll};
use crate::catalog::{self, Effect, Fact, Occasion};
use crate::checks::managed::{Update, timeouts};
use crate::diff::Leaf;
use crate::judge::{Assessment, BLOCK_STEPS, ResourceChange, Scope, ordinary, paths};
use crate::plan::{Action, Resource, Value};
use crate::prose::code;
use crate::roll::{Call, Schedule};

const CONTEXT: &[&str] = &[
    "current_kubernetes_version",
    "kubernetes_version",
    "private_cluster_enabled",
    "support_plan",
    "timeouts.update",
];

const TIMEOUT_MINUTES: u32 = 90;

/// The calls after the one that holds the cluster's other settings.
const LATER_CALLS: &[&str] = &[
    "kubernetes_version",
    DEFAULT_POOL,
    "maintenance_window",
    "maintenance_window_auto_upgrade",
    "maintenance_window_node_os",
];

pub fn context(resource: &Resource) -> Vec<String> {
    let mut context = paths(&[PLACE_CONTEXT, CONTEXT].concat());
    context.extend(pool::CONTEXT.iter().map(|path| format!("{DEFAULT_POOL}.{path}")));
    // A row that reads one of these whole does so only when it changes.
    for path in [cluster_settings::RANGES, &["upgrade_override"]].concat() {
        if resource.before.get(path) != resource.after.get(path) {
            context.push(path.into());
        }
    }
    context
}

pub fn assess(change: &ResourceChange) -> Assessment {
    let scope = Scope::of(change);
    match change.resource.action {
        Action::Update => update(&scope),
        Action::Create | Action::Delete | Action::Replace => destroy::OF_CLUSTERS.assess(&scope),
        _ => ordinary::assess(change),
    }
}

pub fn default_pool<'a>(cluster: &Scope<'a>) -> Scope<'a> {
    let block = |side: &'a Value| side.list(DEFAULT_POOL).and_then(<[_]>::first).unwrap_or(&Value::NotShown);
    let before = block(cluster.before);
    let name = before.text("name").map(code);
    pool::with_size(Scope {
        block: Some(DEFAULT_POOL),
        before,
        after: block(cluster.after),
        rules: catalog::of_type(POOL),
        own_name: Some(facts::DefaultPool { name: name.as_deref(), cluster: &cluster.name() }.phrase()),
        cluster: Some(cluster.change),
        ..cluster.clone()
    })
}

fn is_in_default_pool(leaf: &Leaf) -> bool {
    leaf.path.is_under(DEFAULT_POOL) && leaf.path.0.len() > BLOCK_STEPS
}

fn update(scope: &Scope) -> Assessment {
    let (change, default_pool) = (scope.change, default_pool(scope));
    let mut update = Update::of(change, &UNKNOWN);
    update.judge(scope, change.select(|leaf| !is_in_default_pool(leaf)));
    pool::judge(&mut update, &default_pool, change.select(is_in_default_pool));

    let cluster_rolls = update.judged.iter().filter(|judged| judged.effect == Effect::ClusterRoll);
    let rolls_everything: Vec<usize> = cluster_rolls.map(|judged| judged.lines[0]).collect();
    let mut calls = Vec::new();
    for call in update.calls(&|leaf| position(scope, leaf)) {
        if is_in_default_pool(&change.leaves[call.changes[0]]) {
            calls.extend(pool::as_sent(&default_pool, call));
        } else if rolls_everything.iter().any(|line| call.changes.binary_search(line).is_ok()) {
            calls.push(with_roll_of_default_pool(&default_pool, call));
        } else {
            calls.push(call);
        }
    }
    let nodes = calls.iter().find(|call| call.recreates_nodes()).and_then(|call| call.roll.nodes);
    let timeout_minutes = timeouts::of_update(scope, TIMEOUT_MINUTES);
    update.finish(Some(Schedule {
        calls,
        nodes,
        timeout_minutes,
        shares_timeout: true,
        ..Schedule::default()
    }))
}

/// The other pools have figures of their own. The default pool is never a Windows pool.
fn with_roll_of_default_pool(default_pool: &Scope, call: Call) -> Call {
    match default_pool.before.text("name") {
        Some(name) if !rolls_only_windows(default_pool.change, &call) => {
            Call { pool: Some(name.into()), roll: roll::as_today(default_pool), ..call }
        }
        _ => call,
    }
}

/// Whether every line of the call that reimages nodes is about Windows.
pub fn rolls_only_windows(cluster: &ResourceChange, call: &Call) -> bool {
    let matches = Scope::of(cluster).matches(Occasion::Update, &call.changes);
    let mut rolls = matches.iter().filter(|found| found.rule.effect() == Effect::ClusterRoll);
    rolls.all(|found| cluster.leaves[found.lines[0]].path.is_under("windows_profile"))
}

/// A service principal is reset by a call of its own, unless an identity takes its place.
///
/// That call is first. The cluster's other settings are second, and [`LATER_CALLS`] follow.
fn position(scope: &Scope, leaf: &Leaf) -> usize {
    if leaf.path.is_under("service_principal") && !scope.removes("service_principal") {
        return 0;
    }
    LATER_CALLS.iter().position(|path| leaf.path.is_under(path)).map_or(1, |later| later + 2)
}
