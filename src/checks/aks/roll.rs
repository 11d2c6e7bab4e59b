//! The arithmetic of a pool's roll. AKS counts over the whole pool, whatever its zones.

use super::{CLUSTER, DEFAULT_POOL, facts};
use crate::catalog::Fact;
use crate::judge::hcl::{added_to, in_resource};
use crate::judge::{Finding, Scope, SurgeEdit};
use crate::plan::{Resource, Value};
use crate::prose::minutes;
use crate::report::{Range, Remedy};
use crate::roll::{Amount, BlockedDrain, Counted, Method, Roll, Settings, Surge};

const DRAIN_MINUTES: u32 = 30;

/// The default surge is documented both as one node and as 10%, which agree up to this size.
const LARGEST_WITH_SURE_DEFAULT: u32 = 10;

pub fn is_spot(pool: &Value) -> bool {
    pool.text("priority") == Some("Spot")
}

/// The roll that the pool's own update starts. New settings go in the same request, and so likely govern it.
pub fn of_pool(scope: &Scope) -> Roll {
    if scope.removes("upgrade_settings") { as_today(scope) } else { under(scope, scope.after) }
}

/// A roll that comes before the pool's own update.
pub fn as_today(scope: &Scope) -> Roll {
    under(scope, scope.before)
}

fn under(scope: &Scope, pool: &Value) -> Roll {
    let is_system_pool = scope.resource.is(CLUSTER) || pool.text("mode") == Some("System");
    let settings = if is_system_pool { Settings::OnlySurge } else { Settings::SurgeOrUnavailable };
    let roll = Roll { nodes: scope.nodes, settings, ..Roll::default() };
    if is_spot(pool) {
        return Roll { drains_before_replacing: true, ignores_budgets: true, ..roll };
    }
    let after_minutes = Range::exactly(drain_minutes(pool));
    let quarantines = pool.text("upgrade_settings.undrainable_node_behavior") == Some("Cordon");
    let blocked_drain = if quarantines {
        BlockedDrain::Skips { after_minutes }
    } else {
        BlockedDrain::Fails { after_minutes }
    };
    Roll {
        method: method(scope, pool).map_or(Method::NotShown, Method::Surge),
        pause_minutes: pool.count("upgrade_settings.node_soak_duration_in_minutes").unwrap_or(0),
        blocked_drain: (!scope.resource.partial).then_some(blocked_drain),
        ..roll
    }
}

/// No source gives the wait of a deletion or a shrink, so it is taken to be that of a roll.
pub fn blocked_removal(pool: &Value) -> BlockedDrain {
    BlockedDrain::Fails { after_minutes: Range::exactly(drain_minutes(pool)) }
}

fn drain_minutes(pool: &Value) -> u32 {
    match pool.count("upgrade_settings.drain_timeout_in_minutes") {
        Some(minutes @ 1..) => minutes,
        _ => DRAIN_MINUTES,
    }
}

fn method(scope: &Scope, pool: &Value) -> Option<Surge> {
    let surge = |max_surge, max_unavailable| Surge {
        max_surge: Some(max_surge),
        max_unavailable: Some(max_unavailable),
        counted: Counted::PerPool,
        most_at_once: u32::MAX,
    };
    if let Some(unavailable) = amount(pool, "upgrade_settings.max_unavailable") {
        return Some(surge(Amount::Nodes(0), unavailable));
    }
    if let Some(extra) = amount(pool, "upgrade_settings.max_surge") {
        return Some(surge(extra, Amount::Nodes(0)));
    }
    let is_unset = pool.get("upgrade_settings.max_surge")?.is_empty()
        && pool.get("upgrade_settings.max_unavailable").is_none_or(Value::is_empty);
    let is_sure = is_unset && scope.nodes?.max <= LARGEST_WITH_SURE_DEFAULT;
    is_sure.then(|| surge(Amount::Nodes(1), Amount::Nodes(0)))
}

/// `"3"` or `"33%"`. `None` for zero, which leaves the roll to the other setting.
fn amount(pool: &Value, path: &str) -> Option<Amount> {
    let written = pool.get(path)?.as_str_or_digits()?;
    let number: u32 = written.trim_end_matches('%').parse().ok().filter(|number| *number > 0)?;
    if written.ends_with('%') {
        return Some(Amount::Share { millionths: number.min(100) * 10_000, rounds_up: true });
    }
    Some(Amount::Nodes(number))
}

pub fn describe(scope: &Scope, finding: &mut Finding) {
    let pool = scope.after;
    if is_spot(pool) {
        finding.add(facts::PoolIsSpot);
    } else if let Some(BlockedDrain::Fails { after_minutes }) = of_pool(scope).blocked_drain {
        finding.add(facts::StuckNodeStopsRoll { time: &minutes(after_minutes.max) });
    } else if pool.text("upgrade_settings.undrainable_node_behavior") == Some("Cordon") {
        finding.add(facts::StuckNodeIsCordoned);
    }
}

pub fn surge_remedy(resource: &Resource, edit: SurgeEdit) -> Remedy {
    let is_default_pool = resource.is(CLUSTER);
    let line = match edit.max_surge {
        0 => format!("max_unavailable = \"{}\"", edit.max_unavailable),
        surge => format!("max_surge = \"{surge}\""),
    };
    let mut lines = added_to("upgrade_settings", &line);
    if is_default_pool {
        lines = added_to(DEFAULT_POOL, &lines);
    }
    let is_allowed = edit.max_surge > 0 || !is_default_pool;
    let code = if is_allowed { in_resource(resource, &lines) } else { None };
    facts::PaceCanChange.remedy().with_code("hcl", code)
}
