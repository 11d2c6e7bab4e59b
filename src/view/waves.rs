//! A roll as it is drawn: a surge roll wave by wave on a time axis, or the phases of a blue-green one.

use serde::{Deserialize, Serialize};

use super::time_axis::TimeAxis;
use crate::report::Range;
use crate::report::prose::{minutes, range};
use crate::report::roll::{Method, Roll, Window};

/// More would be thinner than a pixel, so neighbours are drawn as one.
const MOST_WAVES_PER_LANE: u32 = 48;
/// No region has more zones, and more lanes would not fit on a screen.
const MOST_LANES: u32 = 12;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Drawing {
    Waves(WaveChart),
    Phases(Vec<Phase>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WaveChart {
    /// A label for each zone, or one for the pool. The lanes are taken to be of equal size.
    pub lanes: Vec<String>,
    pub nodes_per_lane: u32,
    pub wave_count: u32,
    pub waves: Vec<Wave>,
    pub minutes_per_wave: u32,
    pub axis: TimeAxis,
}

/// One wave, or several neighbours in a large pool.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Wave {
    pub lane: u32,
    /// Which waves of the whole roll, counted from 0.
    pub waves: Range,
    /// Which of the lane's nodes, counted from 0.
    pub nodes: Range,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Phase {
    pub title: String,
    pub note: String,
}

/// `None` unless the plan holds every figure.
pub fn drawing(roll: &Roll, minutes_per_wave: u32, timeout: Option<Range>) -> Option<Drawing> {
    match roll.method {
        Method::Surge(_) => wave_chart(roll, minutes_per_wave, timeout).map(Drawing::Waves),
        Method::BlueGreen { .. } | Method::AutoscaledBlueGreen { .. } => Some(Drawing::Phases(phases(roll))),
        Method::NotShown | Method::ShortLived => None,
    }
}

pub fn wave_chart(roll: &Roll, minutes_per_wave: u32, timeout: Option<Range>) -> Option<WaveChart> {
    let window = roll.window()?;
    let waves_per_lane = window.nodes_per_set.div_ceil(window.at_once);
    let wave_count = waves_per_lane.checked_mul(window.sets)?;
    if wave_count == 0 || window.sets > MOST_LANES {
        return None;
    }
    let stride = waves_per_lane.div_ceil(MOST_WAVES_PER_LANE);
    let mut waves = Vec::new();
    for lane in 0..window.sets {
        for first in (0..waves_per_lane).step_by(stride as usize) {
            let last = first.saturating_add(stride).min(waves_per_lane) - 1;
            waves.push(wave(window, lane, lane * waves_per_lane, Range::new(first, last)));
        }
    }
    Some(WaveChart {
        lanes: lane_labels(roll, window.sets),
        nodes_per_lane: window.nodes_per_set,
        wave_count,
        waves,
        minutes_per_wave,
        axis: TimeAxis::new(wave_count.saturating_mul(minutes_per_wave), timeout),
    })
}

/// `in_lane` counts the lane's own waves, and `earlier` those of the lanes before it.
fn wave(window: Window, lane: u32, earlier: u32, in_lane: Range) -> Wave {
    let first_node = in_lane.min * window.at_once;
    let last_node = (in_lane.max + 1).saturating_mul(window.at_once).min(window.nodes_per_set) - 1;
    Wave {
        lane,
        waves: Range::new(earlier + in_lane.min, earlier + in_lane.max),
        nodes: Range::new(first_node, last_node),
    }
}

fn lane_labels(roll: &Roll, lanes: u32) -> Vec<String> {
    let Some(zones) = roll.zones.as_ref().filter(|zones| zones.len() == lanes as usize) else {
        return vec!["Pool".into()];
    };
    let label = |(name, number): (&String, u32)| {
        if name.is_empty() { format!("Zone {number}") } else { name.clone() }
    };
    zones.iter().zip(1..).map(label).collect()
}

fn phases(roll: &Roll) -> Vec<Phase> {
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
