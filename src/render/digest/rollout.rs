//! A rollout in a few lines.

use super::commas;
use crate::report::labels::{self, setting};
use crate::report::prose::{code, count, duration, list, nodes};
use crate::report::{Range, ResourceReport, Rollout, RolloutStep};

/// What the apply log says, beside what was predicted.
pub fn applied(resource: &ResourceReport) -> Option<String> {
    let predicted = resource.rollout.as_ref().filter(|rollout| rollout.rolls > 0).and_then(|it| it.minutes);
    let predicted = predicted.map(|minutes| format!(" (predicted: {})", duration(minutes)));
    Some(labels::applied(resource.applied.as_ref()?) + &predicted.unwrap_or_default())
}

/// A pool's own size, or for a cluster the nodes that it recreates.
pub fn size(resource: &ResourceReport) -> Option<Range> {
    resource.nodes.or_else(|| resource.rollout.as_ref()?.nodes)
}

/// `None` where there is nothing to tell: one call that recreates nothing.
pub fn rollout(resource: &ResourceReport) -> Option<(String, Vec<String>)> {
    let rollout = resource.rollout.as_ref().filter(|it| it.rolls > 0 || it.steps.len() > 1)?;
    let is_resized = |step: &RolloutStep| resource.nodes.is_some() && step.nodes != rollout.nodes;
    // One figure would not hold for a roll that follows a resize, so each roll then gives its own.
    let sizes_differ = rollout.steps.iter().any(|step| step.recreates_nodes && is_resized(step));
    let steps = rollout.steps.iter().map(|it| step(it, it.likely_nodes().filter(|_| sizes_differ)));
    Some((rollout_summary(rollout, size(resource).filter(|_| !sizes_differ)), steps.collect()))
}

fn rollout_summary(rollout: &Rollout, size: Option<Range>) -> String {
    let calls = count(rollout.steps.len(), "call");
    if rollout.rolls == 0 {
        return format!("{calls}, one after another.");
    }
    let zones = rollout.zones.map(|zones| format!(" in {}", count(zones, "zone"))).unwrap_or_default();
    let time = rollout.minutes.map(|minutes| {
        format!("about {}, assuming {} a wave", duration(minutes), duration(rollout.minutes_per_wave))
    });
    let figures = [
        (rollout.steps.len() > 1).then_some(calls),
        Some(count(rollout.rolls, "roll")),
        size.map(|size| nodes(size) + &zones),
        rollout.waves.map(|waves| count(waves, "wave")),
        time,
    ];
    let others = match (count(rollout.other_pools_rolling, "other pool"), rollout.concurrent) {
        _ if rollout.other_pools_rolling == 0 => String::new(),
        (pools, Some(true)) => format!(" It rolls at the same time as {pools}."),
        (pools, Some(false)) => format!(" It takes turns with {pools}."),
        (pools, None) => format!(" It may roll at the same time as {pools}."),
    };
    format!("{}.{others}", commas(figures))
}

fn step(step: &RolloutStep, size: Option<Range>) -> String {
    let names = list(step.attributes.iter().map(|path| code(setting(path))));
    let effect = labels::impact(step.impact).to_lowercase();
    if !step.recreates_nodes {
        return format!("{names}: {effect}");
    }
    let gpus =
        step.peak_extra_gpus.filter(|&gpus| gpus > 0).map(|gpus| format!(" and {}", count(gpus, "GPU")));
    let figures = [
        Some(effect),
        size.map(nodes),
        labels::strategy(step),
        step.waves.map(|waves| count(waves, "wave")),
        step.peak_extra_vms.map(|vms| format!("peak +{}{}", count(vms, "VM"), gpus.unwrap_or_default())),
        step.lowest_capacity.map(|lowest| format!("low {}", count(lowest, "node"))),
    ];
    format!("{names}: {}", commas(figures))
}
