//! The words and figures around the drawing of one pool's roll.

use serde::{Deserialize, Serialize};

use super::effect::timeout_warning;
use super::rollout::strategy;
use crate::prose::{count, duration, minutes, range};
use crate::report::Range;
use crate::roll::{BlockedDrain, Method, Roll, Schedule, Timeout, Totals};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Figure {
    pub name: String,
    pub value: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Phase {
    pub title: String,
    pub note: String,
}

impl Figure {
    pub(crate) fn those_known(figures: Vec<(&str, Option<String>)>) -> Vec<Self> {
        figures
            .into_iter()
            .filter_map(|(name, value)| Some(Self { name: name.into(), value: value? }))
            .collect()
    }
}

pub fn subtitle(roll: &Roll, rolls: u32) -> String {
    let Some(window) = roll.window() else {
        return strategy(roll).map_or(String::new(), |strategy| format!("Strategy: {strategy}."));
    };
    let at_once = window.at_once.min(window.nodes_per_set);
    let pace = if at_once == 1 { "One node".into() } else { count(at_once, "node") };
    let capacity = match window.unavailable.min(at_once) {
        0 => "no loss of capacity".into(),
        unavailable => format!("{unavailable} out of service"),
    };
    let drawn = if rolls > 1 { format!("One of {rolls} rolls, drawn") } else { "Drawn".into() };
    format!("{pace} at a time, with {capacity}. {drawn} at the slow estimate.")
}

pub fn figures(roll: &Roll, totals: Totals) -> Vec<Figure> {
    Figure::those_known(vec![
        ("Nodes", roll.likely_nodes().map(range)),
        ("Full rolls", (totals.rolls > 1).then(|| totals.rolls.to_string())),
        ("Waves", totals.waves.map(range)),
        ("Time", totals.minutes.map(duration)),
        ("Of that, held by budgets", (totals.held_minutes.max > 0).then(|| duration(totals.held_minutes))),
        ("Peak extra VMs", totals.peak_extra_vms.map(|vms| vms.to_string())),
        ("Peak extra GPUs", totals.peak_extra_gpus.filter(|&gpus| gpus > 0).map(|gpus| gpus.to_string())),
        ("Lowest capacity", totals.lowest_capacity.map(|nodes| count(nodes, "node"))),
    ])
}

/// `may_block` is false where a snapshot shows which budgets block, so that the figures include them.
pub fn caveats(schedule: &Schedule, totals: Totals, timeout: Option<Timeout>, may_block: bool) -> String {
    let Some(waves) = totals.waves else {
        return "Waves and time are not known from this input, and are not guessed.".into();
    };
    let mut sentences = Vec::new();
    let longest = schedule.wait().minutes.max;
    if let Some(timeout) = timeout {
        sentences.push(format!("{}.", timeout_warning(timeout)));
    } else if let Some(allowed) = schedule.timeout_minutes.filter(|_| longest > 0) {
        sentences.push(format!(
            "At up to {}, it fits Terraform's timeout of {}.",
            minutes(longest),
            duration(allowed)
        ));
    }
    if schedule.rolls().any(|call| call.roll.is_uneven) {
        sentences.push("Zones are drawn equal; the autoscaler may have made them uneven.".into());
    }
    match schedule.rolls().find_map(|call| call.roll.blocked_drain) {
        Some(BlockedDrain::Evicts { after_minutes }) if may_block => sentences.push(format!(
            "A blocking disruption budget can add up to {} to each wave, {} in all.",
            minutes(after_minutes.max),
            minutes(waves.max.saturating_mul(after_minutes.max))
        )),
        Some(BlockedDrain::Skips { after_minutes }) => sentences.push(format!(
            "A node that a disruption budget holds for {} is left cordoned.",
            duration(after_minutes)
        )),
        Some(BlockedDrain::Fails { after_minutes }) => sentences.push(format!(
            "A blocking disruption budget fails the update after {}.",
            duration(after_minutes)
        )),
        _ => {}
    }
    if let (1.., Some(together)) = (schedule.other_pools_rolling, schedule.pools_roll_together) {
        let when =
            if together { "at the same time, so their quota adds up" } else { "in turn with this one" };
        let pools = count(schedule.other_pools_rolling, "other pool");
        sentences.push(format!("This apply also rolls {pools}, {when}."));
    }
    sentences.join(" ")
}

pub fn phases(roll: &Roll) -> Vec<Phase> {
    let figures = roll.figures();
    let phase = |title: &str, note: &str| Phase { title: title.into(), note: note.into() };
    let batches = match figures.waves {
        Some(Range { min: 1, max: 1 }) => "In 1 batch".into(),
        Some(batches) => format!("In {} batches", range(batches)),
        None => String::new(),
    };
    let drain = phase("Drain the old set", &batches);
    let delete = phase("Delete the old set", "No way back after this");
    let soak = figures.soak_minutes.map(minutes);
    if matches!(roll.method, Method::AutoscaledBlueGreen { .. }) {
        let wait = soak.map(|time| format!("Up to {time}")).unwrap_or_default();
        return vec![phase("Start a second set", "It starts empty"), phase("Wait", &wait), drain, delete];
    }
    let soak = soak.map(|time| format!("{time} in all")).unwrap_or_default();
    vec![phase("Create a second set", "As large as the first"), drain, phase("Soak", &soak), delete]
}
