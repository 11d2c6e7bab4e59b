//! The calls of one update in order, and their totals.

use super::{Figures, MINUTES_PER_WAVE, Roll, Timeline, Wait};
use crate::measure::{Impact, Range};

#[derive(Clone, Debug, PartialEq)]
pub struct Schedule {
    /// In the provider's order.
    pub calls: Vec<Call>,
    /// A pool's size today. For a cluster, the nodes of the pools that its calls recreate.
    pub nodes: Option<Range>,
    pub zones: Option<u32>,
    pub minutes_per_wave: Range,
    /// Earlier applies gave that time. Otherwise it is assumed.
    pub is_measured: bool,
    /// What Terraform allows each call.
    pub timeout_minutes: Option<Range>,
    /// The calls have that time together, and not each.
    pub shares_timeout: bool,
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
    pub purpose: Option<String>,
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
    pub held_minutes: Range,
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
            is_measured: false,
            timeout_minutes: None,
            shares_timeout: false,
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

    pub fn timeline(&self, call: &Call) -> Timeline {
        Timeline::of(&call.roll, self.minutes_per_wave)
    }

    /// What counts against its timeout. A call that sends none of its lines is another resource's.
    pub fn wait(&self) -> Wait {
        let own = self.rolls().filter(|call| !call.changes.is_empty());
        let waits = own.map(|call| self.timeline(call).wait());
        waits.fold(Wait::default(), if self.shares_timeout { Wait::then } else { Wait::longer })
    }

    /// The time of what is left once so many waves of its rolls are done.
    pub fn minutes_after(&self, mut waves: u32) -> Option<Range> {
        let mut left = Range::default();
        for timeline in self.rolls().map(|call| self.timeline(call)) {
            left = left.plus(timeline.minutes_after(waves)?);
            waves = waves.saturating_sub(timeline.waves?.min);
        }
        Some(left)
    }

    pub fn totals(&self) -> Totals {
        let figures: Vec<Figures> = self.rolls().map(|call| call.roll.figures()).collect();
        let timelines = || self.rolls().map(|call| self.timeline(call));
        let of_every_roll = |figure: fn(&Figures) -> Option<u32>| {
            let known: Option<Vec<u32>> = figures.iter().map(figure).collect();
            known.unwrap_or_default().into_iter()
        };
        Totals {
            rolls: figures.len() as u32,
            waves: Range::sum(figures.iter().map(|roll| roll.waves)),
            minutes: Range::sum(timelines().map(|timeline| timeline.minutes())),
            held_minutes: timelines()
                .map(|timeline| timeline.held_minutes())
                .fold(Range::default(), Range::plus),
            peak_extra_vms: of_every_roll(|roll| roll.peak_extra_vms).max(),
            peak_extra_gpus: of_every_roll(|roll| roll.peak_extra_gpus).max(),
            lowest_capacity: of_every_roll(|roll| roll.lowest_capacity).min(),
        }
    }
}
