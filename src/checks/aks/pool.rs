//! `azurerm_kubernetes_cluster_node_pool`, and what it shares with a cluster's default pool.

use super::{UNKNOWN, destroy, facts, roll};
use crate::catalog::{Effect, Fact};
use crate::checks::managed::{Update, timeouts};
use crate::judge::{Assessment, Scope, ordinary};
use crate::plan::Action;
use crate::report::{Impact, Range};
use crate::roll::{Call, Schedule};

/// What the rules read of any pool.
pub const CONTEXT: &[&str] = &[
    "name",
    "auto_scaling_enabled",
    "enable_auto_scaling",
    "max_count",
    "min_count",
    "mode",
    "node_count",
    "os_type",
    "priority",
    "temporary_name_for_rotation",
    "upgrade_settings",
    "vm_size",
];

const TIMEOUT_MINUTES: u32 = 60;

pub fn with_size(scope: Scope) -> Scope {
    Scope { nodes: scope.before.count("node_count").map(Range::exactly), ..scope }
}

pub fn assess(scope: Scope) -> Assessment {
    let scope = with_size(scope);
    let assessment = match scope.resource.action {
        Action::Update => {
            let mut update = Update::of(scope.change, &UNKNOWN);
            judge(&mut update, &scope, scope.change.all_lines());
            let calls = update.calls(&|_| 0).into_iter().flat_map(|call| as_sent(&scope, call)).collect();
            let timeout_minutes = timeouts::of_update(&scope, TIMEOUT_MINUTES);
            update.finish(Some(Schedule { calls, timeout_minutes, ..schedule(&scope) }))
        }
        Action::Create | Action::Delete | Action::Replace => destroy::OF_POOLS.assess(&scope),
        _ => ordinary::assess(scope.change),
    };
    Assessment { nodes: scope.nodes, ..assessment }
}

pub fn schedule(scope: &Scope) -> Schedule {
    Schedule {
        nodes: scope.nodes,
        shares_timeout: true,
        pools_roll_together: Some(true),
        ..Schedule::default()
    }
}

/// A pool that is made again gets every new setting that way, so it does not roll as well.
pub fn judge(update: &mut Update, scope: &Scope, lines: Vec<usize>) {
    let first = update.judged.len();
    update.judge(scope, lines);
    let mut own = update.judged.split_off(first);
    if own.iter().any(|judged| judged.effect == Effect::DeletePool) {
        let rolls =
            own.extract_if(.., |judged| matches!(judged.effect, Effect::Roll | Effect::RollOfNothing));
        let lines: Vec<usize> = rolls.flat_map(|judged| judged.lines).collect();
        if let Some(cycle) = own.iter_mut().find(|judged| judged.effect == Effect::DeletePool) {
            cycle.lines.extend(lines);
        }
    }
    for judged in own.iter_mut().filter(|judged| judged.effect == Effect::Roll) {
        roll::describe(scope, &mut judged.finding);
    }
    update.judged.extend(own);
}

/// One request holds every change of a pool, unless the provider makes the pool again.
pub fn as_sent(scope: &Scope, mut call: Call) -> Vec<Call> {
    call.pool = scope.before.text("name").map(Into::into);
    if call.impact != Impact::PoolDestroyed {
        return vec![Call { roll: roll::of_pool(scope), ..call }];
    }
    call.roll.nodes = scope.nodes;
    let temporary = scope.after.text("temporary_name_for_rotation").map(String::from);
    let step = |purpose, pool: &Option<String>, impact| Call {
        purpose: Some(purpose),
        pool: pool.clone(),
        impact,
        ..call.clone()
    };
    vec![
        step(facts::CallCreatesTemporaryPool.phrase(), &temporary, Impact::NodesAdded),
        step(facts::CallDeletesPool.phrase(), &call.pool, Impact::PoolDestroyed),
        step(facts::CallRecreatesPool.phrase(), &call.pool, Impact::NodesAdded),
        step(facts::CallDeletesTemporaryPool.phrase(), &temporary, Impact::NodesRemoved),
    ]
}
