//! The time axis beneath a roll, and Terraform's timeout on it.

use serde::{Deserialize, Serialize};

use crate::prose::minutes;
use crate::report::Range;
use crate::roll::Overrun;
use crate::words::captions;

/// Round steps between ticks, in minutes. Past the last, the step is whole days.
const STEPS: &[u32] = &[1, 2, 5, 10, 15, 30, 60, 120, 180, 360, 720];
const DAY: u32 = 24 * 60;
/// More labels would run into each other.
const MOST_STEPS: u32 = 8;
/// A timeout that is further off than this many rolls would squeeze the roll into a corner.
const FURTHEST_TIMEOUT: u32 = 3;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TimeAxis {
    pub length_minutes: u32,
    pub ticks: Vec<Tick>,
    /// `None` if it is not known, or is far beyond the roll's end.
    pub timeout: Option<Timeout>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tick {
    pub minute: u32,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Timeout {
    pub minute: u32,
    pub is_reached: bool,
    pub text: String,
}

impl TimeAxis {
    pub fn new(roll_minutes: u32, timeout: Option<Timeout>) -> Self {
        let timeout =
            timeout.filter(|timeout| timeout.minute <= roll_minutes.saturating_mul(FURTHEST_TIMEOUT));
        let last_mark = timeout.as_ref().map_or(0, |timeout| timeout.minute).max(roll_minutes).max(1);
        let least_step = last_mark.div_ceil(MOST_STEPS);
        let whole_days = least_step.div_ceil(DAY) * DAY;
        let step = STEPS.iter().copied().find(|&step| step >= least_step).unwrap_or(whole_days);
        let mut ticks = Vec::new();
        for minute in (0..=last_mark).step_by(step as usize) {
            ticks.push(Tick { minute, text: if minute == 0 { "0".into() } else { minutes(minute) } });
        }
        // The room at the end shows the finished pool, and holds the last label.
        Self { length_minutes: last_mark.saturating_add(last_mark.div_ceil(8)), ticks, timeout }
    }
}

impl Timeout {
    /// Where the timeout depends on the provider's version, the earliest is drawn.
    pub fn new(allowed: Range, overrun: Option<Overrun>) -> Self {
        let text = captions::timeout_marker(overrun);
        Self { minute: allowed.min, is_reached: overrun.is_some(), text: text.into() }
    }
}
