//! The calls of one update in order, and their totals.

use super::{Figures, MINUTES_PER_WAVE, Roll};
use crate::report::{Impact, Range, Rollout, RolloutStep};

#[derive(Clone, Debug, PartialEq)]
pub struct Schedule {
    /// In the provider's order.
    pub calls: Vec<Call>,
    /// A pool's size today. For a cluster, the nodes of the pools that its calls recreate.
    pub nodes: Option<Range>,
    pub zones: Option<u32>,
    pub minutes_per_wave: Range,
    /// What Terraform allows each call.
    pub timeout_minutes: Option<Range>,
    /// How many other pools of the cluster roll in this apply.
    pub other_pools_rolling: u32,
    /// Whether the provider updates the pools of one cluster at the same time.
    pub pools_roll_together: Option<bool>,
}

/// One API call.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Call {
    /// Indexes of the changed lines that it sends.
    pub changes: Vec<usize>,
    /// What it does, where its lines do not tell it from the other calls.
    pub purpose: Option<&'static str>,
    /// The pool that it changes, if it is about one pool.
    pub pool: Option<String>,
    pub impact: Impact,
    /// The nodes and the settings that are in force when it is sent.
    pub roll: Roll,
}

/// The figures of all rolls together. Each is `None` unless it is known for every roll.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Totals {
    pub rolls: u32,
    pub waves: Option<Range>,
    pub minutes: Option<Range>,
    /// The time of the call that takes longest, which is what Terraform's timeout applies to.
    pub longest_call_minutes: Option<Range>,
    pub peak_extra_vms: Option<u32>,
    pub peak_extra_gpus: Option<u32>,
    pub lowest_capacity: Option<u32>,
}

impl Call {
    pub fn recreates_nodes(&self) -> bool {
        self.impact == Impact::NodesRecreated
    }
}

impl Default for Schedule {
    fn default() -> Self {
        Self {
            calls: Vec::new(),
            nodes: None,
            zones: None,
            minutes_per_wave: MINUTES_PER_WAVE,
            timeout_minutes: None,
            other_pools_rolling: 0,
            pools_roll_together: None,
        }
    }
}

impl Schedule {
    /// The calls that recreate nodes now.
    pub fn rolls(&self) -> impl Iterator<Item = &Call> {
        self.calls.iter().filter(|call| call.recreates_nodes())
    }

    pub fn has_rolls(&self) -> bool {
        self.rolls().next().is_some()
    }

    pub fn totals(&self) -> Totals {
        let figures: Vec<Figures> = self.rolls().map(|call| call.roll.figures()).collect();
        let minutes: Vec<_> = self.rolls().map(|call| call.roll.minutes(self.minutes_per_wave)).collect();
        let of_every_roll = |figure: fn(&Figures) -> Option<u32>| {
            let known: Option<Vec<u32>> = figures.iter().map(figure).collect();
            known.unwrap_or_default().into_iter()
        };
        Totals {
            rolls: figures.len() as u32,
            waves: Range::sum(figures.iter().map(|roll| roll.waves)),
            minutes: Range::sum(minutes.iter().copied()),
            longest_call_minutes: minutes.into_iter().flatten().max_by_key(|time| (time.max, time.min)),
            peak_extra_vms: of_every_roll(|roll| roll.peak_extra_vms).max(),
            peak_extra_gpus: of_every_roll(|roll| roll.peak_extra_gpus).max(),
            lowest_capacity: of_every_roll(|roll| roll.lowest_capacity).min(),
        }
    }

    /// The public form. `paths` are those of the resource's changed lines.
    pub(crate) fn to_rollout(&self, paths: &[&str]) -> Rollout {
        let totals = self.totals();
        Rollout {
            nodes: self.nodes,
            zones: self.zones,
            rolls: totals.rolls,
            waves: totals.waves.map(|waves| waves.min),
            most_waves: totals.waves.map(|waves| waves.max),
            minutes: totals.minutes,
            minutes_per_wave: self.minutes_per_wave,
            timeout_minutes: self.timeout_minutes,
            other_pools_rolling: self.other_pools_rolling,
            concurrent: if self.other_pools_rolling > 0 { self.pools_roll_together } else { None },
            steps: self.calls.iter().map(|call| self.to_step(call, paths)).collect(),
        }
    }

    fn to_step(&self, call: &Call, paths: &[&str]) -> RolloutStep {
        let roll = &call.roll;
        let mut attributes: Vec<String> = call.changes.iter().map(|&change| paths[change].into()).collect();
        attributes.dedup();
        let mut step = RolloutStep {
            attributes,
            pool: call.pool.clone(),
            impact: call.impact,
            recreates_nodes: call.recreates_nodes(),
            strategy: roll.strategy(),
            max_surge: roll.max_surge(),
            max_unavailable: roll.max_unavailable(),
            nodes: roll.nodes,
            zones: roll.zone_count(),
            uneven: roll.is_uneven,
            spot: roll.drains_before_replacing,
            gpus_per_node: roll.gpus_per_node,
            ..RolloutStep::default()
        };
        if call.recreates_nodes() {
            let figures = roll.figures();
            step.waves = figures.waves.map(|waves| waves.min);
            step.soak_minutes = figures.soak_minutes;
            step.minutes = roll.minutes(self.minutes_per_wave);
            step.peak_extra_vms = figures.peak_extra_vms;
            step.peak_extra_gpus = figures.peak_extra_gpus;
            step.lowest_capacity = figures.lowest_capacity;
        } else if !matches!(call.impact, Impact::Unknown | Impact::NodesRecreatedLater) {
            step.waves = Some(0);
        }
        step
    }
}
