//! Turns the changed lines of a pool or cluster into the calls that the provider makes.

use itertools::Itertools;

use super::call_order::{in_cluster, in_pool, of_pool_group};
use super::pool::{Pool, size};
use super::{POOL, strategy, timeouts};
use crate::groups::{Groups, distinct};
use crate::judge::{Part, ResourceChange, Scope};
use crate::plan::{Path, Resource, Value, Version, VersionRange};
use crate::report::{Impact, Range};
use crate::roll::{Call, Roll, Schedule};
use crate::sort;

/// From this version each pool has its own lock, so the pools of one cluster are updated together.
const LOCK_PER_POOL: VersionRange = VersionRange::since(Version::minor(4, 46));
/// From this version a new image type is sent together with a new custom image.
const IMAGES_TOGETHER: Version = Version::minor(7, 41);

/// A changed line that the provider sends.
pub struct SentLine {
    pub leaf: usize,
    pub part: Part,
    pub impact: Impact,
    pub follows_strategy: bool,
}

/// A call, and where it stands in the provider's order.
pub struct OrderedCall {
    pub part: Part,
    /// Its place among the calls of its pool.
    pub position: usize,
    pub call: Call,
}

/// The fields are in the order in which calls compare.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Turn {
    in_cluster: usize,
    inline_pool: usize,
    in_pool: usize,
}

pub fn in_order(change: &ResourceChange, sent: &[SentLine]) -> Vec<OrderedCall> {
    let path = |line: &SentLine| &change.leaves[line.leaf].path;
    let joins_images = change.resource.provider.from >= IMAGES_TOGETHER
        && sent.iter().any(|line| path(line).is_under("node_config.node_image_config"));
    let mut by_turn = Groups::default();
    for line in sent {
        by_turn.add(turn(change, line.part, path(line), joins_images), line);
    }
    let mut by_turn = Vec::from_iter(by_turn);
    sort::by_key(&mut by_turn, |(turn, _)| *turn);

    let mut calls = Vec::new();
    for (turn, lines) in by_turn {
        let deletes_default_pool = path(lines[0]).is_under("remove_default_node_pool");
        let part = if deletes_default_pool { Part::DefaultPool } else { lines[0].part };
        let scope = Scope::of_part(change, part);
        let impact = lines.iter().map(|line| line.impact).max().unwrap_or_default();
        let roll = if part == Part::Cluster {
            cluster_roll(change.resource, impact, lines.iter().map(|line| path(line)))
        } else {
            roll_at(&scope, turn.in_pool, lines.iter().any(|line| line.follows_strategy))
        };
        let changes = lines.iter().map(|line| line.leaf).collect();
        let call = Call { changes, pool: scope.pool_name().map(Into::into), impact, roll, purpose: None };
        // GKE cannot add and remove a cluster's zones in one request, so the provider always adds first.
        if part == Part::Cluster && impact == Impact::NodesRemoved {
            let adds = lines.iter().any(|line| line.impact == Impact::NodesAdded);
            let impact = if adds { Impact::NodesAdded } else { Impact::None };
            calls.push(OrderedCall { part, position: turn.in_pool, call: Call { impact, ..call.clone() } });
        }
        calls.push(OrderedCall { part, position: turn.in_pool, call });
    }
    calls
}

fn turn(change: &ResourceChange, part: Part, path: &Path, joins_images: bool) -> Turn {
    let in_cluster = if part == Part::Whole { 0 } else { in_cluster(path, change.resource.provider) };
    let (inline_pool, in_pool) = match part {
        Part::Cluster => (0, 0),
        Part::InlinePool(index) => (index, in_pool(&Scope::of_part(change, part).relative(path))),
        _ if joins_images && path.is_under("node_config.image_type") => {
            (0, of_pool_group("node_config.node_image_config"))
        }
        _ => (0, in_pool(path)),
    };
    Turn { in_cluster, inline_pool, in_pool }
}

/// The pool when the call at `position` is sent. Each value is the old one until its own call has been made.
pub fn roll_at(scope: &Scope, position: usize, follows_strategy: bool) -> Roll {
    let as_of_then = |group: &str| {
        let is_sent_by_then = scope.part != Part::DefaultPool && position > of_pool_group(group);
        if is_sent_by_then { Pool(scope.after) } else { scope.pool() }
    };
    let (locations, settings) = (as_of_then("node_locations"), as_of_then("upgrade_settings"));
    let per_zone = as_of_then("node_count").per_zone();
    Roll {
        nodes: per_zone.zip(locations.zones()).map(|(per_zone, zones)| size(per_zone, zones)),
        zones: locations.zone_names(),
        is_uneven: scope.pool().may_be_uneven(),
        method: strategy::method(settings, follows_strategy),
        drains_before_replacing: settings.is_spot(),
        gpus_per_node: settings.gpus_per_node(),
        blocked_drain: Some(strategy::blocked_drain(scope.pool())),
        ..Roll::default()
    }
}

/// The size of the pool for a title about this path. It is left out if an earlier call resizes the pool.
pub fn size_to_quote(scope: &Scope, path: &Path) -> Option<Range> {
    let by_then = roll_at(scope, in_pool(&scope.relative(path)), false).nodes;
    if by_then == scope.pool().size() { scope.pool().likely_size() } else { None }
}

/// The nodes that a call about the whole cluster recreates.
fn cluster_roll<'a>(cluster: &Resource, impact: Impact, mut paths: impl Iterator<Item = &'a Path>) -> Roll {
    if !recreates_now_or_later(impact) || paths.any(|path| reaches_only_some_pools(cluster, path)) {
        return Roll::default();
    }
    // A cluster's `node_pool` list holds every pool, the separately managed ones too. Text hides most of
    // them.
    let pools: &[Value] = cluster.before.list("node_pool").unwrap_or_default();
    if cluster.partial || pools.is_empty() {
        return Roll::default();
    }
    let nodes = Range::sum(pools.iter().map(|pool| Pool(pool).size()));
    let is_uneven = nodes.is_some() && pools.iter().any(|pool| Pool(pool).may_be_uneven());
    Roll { nodes, is_uneven, ..Roll::default() }
}

fn recreates_now_or_later(impact: Impact) -> bool {
    matches!(impact, Impact::NodesRecreated | Impact::NodesRecreatedLater)
}

/// Whether a cluster's setting recreates only those pools that inherit it.
fn reaches_only_some_pools(cluster: &Resource, path: &Path) -> bool {
    cluster.before.flag("enable_autopilot") != Some(true)
        && (path.is_under("node_pool_defaults") || path.is_under("node_pool_auto_config"))
}

pub fn schedule(change: &ResourceChange, calls: Vec<OrderedCall>) -> Schedule {
    let resource = change.resource;
    let mut schedule = Schedule {
        timeout_minutes: timeouts::of_update(resource),
        pools_roll_together: resource.provider.is_in(&[LOCK_PER_POOL]),
        ..Schedule::default()
    };
    if resource.is(POOL) {
        schedule.nodes = Pool(&resource.before).size();
        schedule.zones = Pool(&resource.before).zones();
    } else {
        add_recreated_pools(change, &calls, &mut schedule);
    }
    schedule.calls = calls.into_iter().map(|ordered| ordered.call).collect();
    schedule
}

/// Sets the nodes that a cluster's calls recreate, and their zones if every such pool has as many.
fn add_recreated_pools(cluster: &ResourceChange, calls: &[OrderedCall], schedule: &mut Schedule) {
    let recreating = calls.iter().filter(|ordered| recreates_now_or_later(ordered.call.impact));
    let parts = distinct(recreating.map(|ordered| ordered.part));
    if parts.contains(&Part::Cluster) {
        let mut on_cluster = calls.iter().filter(|ordered| ordered.part == Part::Cluster);
        schedule.nodes = on_cluster.find_map(|ordered| ordered.call.roll.nodes);
    } else if !parts.is_empty() {
        let pools: Vec<Pool> = parts.into_iter().map(|part| Scope::of_part(cluster, part).pool()).collect();
        schedule.nodes = Range::sum(pools.iter().map(|pool| pool.size()));
        schedule.zones = pools.iter().map(|pool| pool.zones()).all_equal_value().ok().flatten();
    }
}
