//! How GKE recreates a pool's nodes, read from the pool's `upgrade_settings`.

use super::facts;
use super::pool::Pool;
use crate::judge::Finding;
use crate::plan::{Value, seconds};
use crate::prose::{self, count};
use crate::report::Range;
use crate::roll::{Amount, BlockedDrain, Counted, Method, Roll, Surge};

const MOST_AT_ONCE: u32 = 100;
const AUTOSCALED_DRAINS_AT_ONCE: u32 = 20;
const BUDGET_WAIT_MINUTES: u32 = 60;
const DEFAULT_POOL_SOAK_SECONDS: u32 = 3600;
const DEFAULT_DRAIN_WAIT_SECONDS: u32 = 3 * 24 * 3600;

/// Only some changes follow a blue-green strategy. The others go by surge, with values that are not
/// established.
pub fn method(pool: Pool, follows_strategy: bool) -> Method {
    if pool.is_short_lived() {
        return Method::ShortLived;
    }
    if pool.is_blue_green() {
        return if follows_strategy { blue_green(pool) } else { surge(None, None) };
    }
    if pool.has("upgrade_settings") == Some(false) {
        return surge(Some(1), Some(0));
    }
    match (pool.0.count("upgrade_settings.max_surge"), pool.0.count("upgrade_settings.max_unavailable")) {
        (None, None) => Method::NotShown,
        (max_surge, max_unavailable) => surge(max_surge, max_unavailable),
    }
}

fn surge(max_surge: Option<u32>, max_unavailable: Option<u32>) -> Method {
    Method::Surge(Surge {
        max_surge: max_surge.map(Amount::Nodes),
        max_unavailable: max_unavailable.map(Amount::Nodes),
        counted: Counted::PerZone,
        most_at_once: MOST_AT_ONCE,
    })
}

fn blue_green(pool: Pool) -> Method {
    let settings = pool.0.get("upgrade_settings.blue_green_settings").unwrap_or(&Value::NotShown);
    if let Some([policy, ..]) = settings.list("autoscaled_rollout_policy") {
        let wait = duration(policy, "wait_for_drain_duration", DEFAULT_DRAIN_WAIT_SECONDS);
        return Method::AutoscaledBlueGreen {
            longest_wait_minutes: wait.map(|seconds| seconds / 60),
            nodes_at_once: AUTOSCALED_DRAINS_AT_ONCE,
        };
    }
    let policy = settings.get("standard_rollout_policy").unwrap_or(&Value::Null);
    let share = policy.get("batch_percentage").and_then(Value::as_str_or_digits).and_then(millionths);
    let batch = match (policy.count("batch_node_count"), share) {
        (Some(nodes @ 1..), _) => Some(Amount::Nodes(nodes)),
        (_, Some(millionths @ 1..)) => Some(Amount::Share { millionths, rounds_up: false }),
        _ => None,
    };
    Method::BlueGreen {
        batch,
        batch_soak_seconds: duration(policy, "batch_soak_duration", 0).unwrap_or(0),
        pool_soak_seconds: duration(settings, "node_pool_soak_duration", DEFAULT_POOL_SOAK_SECONDS),
    }
}

fn duration(block: &Value, key: &str, default_seconds: u32) -> Option<u32> {
    let value = block.get(key)?;
    if value.is_empty() { Some(default_seconds) } else { seconds(value.as_str()?) }
}

/// Reads a fraction from 0 to 1.
fn millionths(digits: &str) -> Option<u32> {
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    format!("{whole}{fraction:0<6.6}").parse().ok().filter(|&share| share <= 1_000_000)
}

/// A pool can set a timeout of its own. No source says which drains that governs, so the wait may be either.
pub fn blocked_drain(pool: Pool) -> BlockedDrain {
    let own = pool.0.text("node_drain_config.pdb_timeout_duration").and_then(seconds);
    let own = own.map_or(BUDGET_WAIT_MINUTES, |seconds| seconds / 60);
    let after_minutes = Range::new(own.min(BUDGET_WAIT_MINUTES), own.max(BUDGET_WAIT_MINUTES));
    BlockedDrain::Evicts { after_minutes }
}

/// Adds a pool's own timeout for disruption budgets, if it has one.
pub fn add_own_drain_timeout(blocked_drain: BlockedDrain, finding: &mut Finding) {
    let BlockedDrain::Evicts { after_minutes } = blocked_drain else { return };
    let waits = [after_minutes.min, after_minutes.max];
    if let Some(own) = waits.into_iter().find(|&wait| wait != BUDGET_WAIT_MINUTES) {
        finding.add(facts::OwnDrainTimeout { wait: &prose::minutes(own) });
    }
}

/// Adds how the roll goes to a finding that recreates a pool's nodes.
pub fn describe(roll: &Roll, today: Option<Range>, finding: &mut Finding) {
    describe_method(roll, finding);
    match roll.nodes {
        None => finding.add(facts::HiddenSize),
        Some(nodes) if nodes.min == 0 => finding.add(facts::MayBeEmpty { most: &count(nodes.max, "node") }),
        Some(nodes) if roll.nodes != today => {
            finding.add(facts::ResizedEarlier { nodes: &count(nodes.min, "node") })
        }
        Some(_) => {}
    }
    if roll.drains_before_replacing {
        finding.add(facts::SpotDrainsFirst);
    }
    if roll.gpus_per_node.unwrap_or(0) > 0 && roll.max_unavailable().unwrap_or(0) > 0 {
        finding.add(facts::ReleasesGpus);
    }
}

fn describe_method(roll: &Roll, finding: &mut Finding) {
    match roll.method {
        Method::BlueGreen { .. } => finding.add(facts::BlueGreen),
        Method::AutoscaledBlueGreen { longest_wait_minutes, nodes_at_once } => {
            let (wait, at_once) = (longest_wait_minutes.map(prose::minutes), &nodes_at_once.to_string());
            finding.add(facts::AutoscaledBlueGreen);
            finding.add(facts::DrainsAfterWait { wait: wait.as_deref(), at_once });
        }
        Method::Surge(_) => describe_surge(roll, finding),
        Method::NotShown | Method::ShortLived => finding.add(facts::HiddenStrategy),
    }
}

fn describe_surge(roll: &Roll, finding: &mut Finding) {
    let (Some(surge), Some(unavailable)) = (roll.max_surge(), roll.max_unavailable()) else {
        return finding.add(facts::HiddenSurge);
    };
    let (surge, unavailable) = (&surge.to_string(), &unavailable.to_string());
    let waves = roll.figures().waves.map(|waves| prose::counted(waves, "wave"));
    if roll.zone_count() == Some(1) {
        finding.add(facts::SurgesInOneZone { surge, unavailable, waves: waves.as_deref() });
    } else {
        finding.add(facts::SurgesZoneByZone { surge, unavailable, waves: waves.as_deref() });
    }
    finding.add(facts::BudgetsHoldWaves);
    if let Some(blocked_drain) = roll.blocked_drain {
        add_own_drain_timeout(blocked_drain, finding);
    }
}
