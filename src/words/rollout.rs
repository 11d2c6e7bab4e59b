//! A rollout in a few lines.

use itertools::Itertools;

use super::{commas, labels, rounded_duration};
use crate::prose::{code, count, counted, list, nodes};
use crate::report::Range;
use crate::results::ResourceResult;
use crate::roll::{Call, Method, Roll, Schedule};

pub struct RolloutText {
    pub summary: String,
    /// One for each call.
    pub calls: Vec<String>,
    /// Empty unless one roll goes through named zones in turn.
    pub zones: Vec<ZoneText>,
}

pub struct ZoneText {
    /// The user's own text.
    pub name: String,
    pub nodes: u32,
    pub done_after: String,
}

/// What the apply log says, beside what was predicted.
pub fn applied(resource: &ResourceResult) -> Option<String> {
    let applied = labels::applied(resource.applied.as_ref()?);
    match resource.rolling_schedule().and_then(|schedule| schedule.totals().minutes) {
        Some(minutes) => Some(format!("{applied} (predicted: {})", rounded_duration(minutes))),
        None => Some(applied),
    }
}

/// A pool's own size, or for a cluster the nodes that it recreates.
pub fn size(resource: &ResourceResult) -> Option<Range> {
    resource.nodes.or_else(|| resource.schedule.as_ref()?.nodes)
}

/// `None` unless some call recreates nodes.
pub fn rollout(resource: &ResourceResult) -> Option<RolloutText> {
    let schedule = resource.rolling_schedule()?;
    // One figure would not hold for a roll that follows a resize, so each roll then gives its own.
    let is_resized =
        resource.nodes.is_some() && schedule.rolls().any(|call| call.roll.nodes != schedule.nodes);
    Some(RolloutText {
        summary: summary(schedule, if is_resized { None } else { size(resource) }),
        calls: schedule.calls.iter().map(|call| describe_call(resource, call, is_resized)).collect(),
        zones: zones(schedule).unwrap_or_default(),
    })
}

fn zones(schedule: &Schedule) -> Option<Vec<ZoneText>> {
    let call = schedule.rolls().exactly_one().ok()?;
    let (roll, timeline) = (&call.roll, schedule.timeline(call));
    let (window, names) = (roll.window()?, roll.zones.as_ref()?);
    // The plan does not show how an autoscaled pool is spread over its zones.
    if roll.is_uneven || window.sets < 2 || names.iter().any(String::is_empty) {
        return None;
    }
    let mut zones = Vec::new();
    for (name, number) in names.iter().zip(1u32..) {
        let minutes = timeline.done_after(window.waves_per_set().saturating_mul(number));
        zones.push(ZoneText {
            name: name.clone(),
            nodes: window.nodes_per_set,
            done_after: rounded_duration(minutes),
        });
    }
    Some(zones)
}

fn summary(schedule: &Schedule, size: Option<Range>) -> String {
    let calls = count(schedule.calls.len(), "call");
    let totals = schedule.totals();
    let zones = schedule.zones.map(|zones| format!(" in {}", count(zones, "zone"))).unwrap_or_default();
    let figures = commas([
        (schedule.calls.len() > 1).then_some(calls),
        Some(count(totals.rolls, "roll")),
        size.map(|size| nodes(size) + &zones),
        totals.waves.map(|waves| counted(waves, "wave")),
        totals.minutes.map(rounded_duration),
    ]);
    let pools = count(schedule.other_pools_rolling, "other pool");
    match schedule.pools_roll_together {
        _ if schedule.other_pools_rolling == 0 => format!("{figures}."),
        Some(true) => format!("{figures}. It rolls at the same time as {pools}."),
        Some(false) => format!("{figures}. It takes turns with {pools}."),
        None => format!("{figures}. It may roll at the same time as {pools}."),
    }
}

/// The settings that a call sends, or else what it is for.
pub fn settings(resource: &ResourceResult, call: &Call) -> String {
    if let Some(purpose) = &call.purpose {
        return purpose.clone();
    }
    let changes = &resource.changes;
    list(call.changes.iter().map(|&index| changes.setting(&changes.leaves[index])).dedup().map(code))
}

/// How a roll goes about it.
pub fn strategy(roll: &Roll) -> Option<String> {
    match roll.method {
        Method::BlueGreen { .. } => Some("blue-green".into()),
        Method::AutoscaledBlueGreen { .. } => Some("autoscaled blue-green".into()),
        Method::ShortLived => Some("as they turn over".into()),
        Method::Surge(_) => {
            Some(format!("surge {}, unavailable {}", roll.max_surge()?, roll.max_unavailable()?))
        }
        Method::NotShown => None,
    }
}

fn describe_call(resource: &ResourceResult, call: &Call, with_size: bool) -> String {
    let (settings, effect) = (settings(resource, call), labels::impact(call.impact).to_lowercase());
    if !call.recreates_nodes() {
        return format!("{settings}: {effect}");
    }
    let figures = call.roll.figures();
    let gpus = match figures.peak_extra_gpus {
        Some(gpus @ 1..) => format!(" and {}", count(gpus, "GPU")),
        _ => String::new(),
    };
    let parts = commas([
        Some(effect),
        if with_size { call.roll.likely_nodes().map(nodes) } else { None },
        strategy(&call.roll),
        figures.waves.map(|waves| counted(waves, "wave")),
        figures.peak_extra_vms.map(|vms| format!("at most {}{gpus}", count(vms, "extra VM"))),
        figures.lowest_capacity.map(|lowest| format!("at least {} available", count(lowest, "node"))),
    ]);
    format!("{settings}: {parts}")
}
