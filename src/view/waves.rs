//! A roll as it is drawn: a surge roll wave by wave, or the phases of a blue-green one.

use serde::{Deserialize, Serialize};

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
    pub peak_extra_vms: u32,
    pub lowest_capacity: u32,
    pub may_be_uneven: bool,
}

/// One wave, or several neighbours in a large pool.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Wave {
    pub lane: u32,
    /// Which waves of the whole roll, counted from 0.
    pub waves: Range,
    /// Which of the lane's nodes, counted from 0.
    pub nodes: Range,
    /// How many of today's nodes cannot run pods meanwhile.
    pub unavailable: u32,
    pub extra_vms: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Phase {
    pub kind: PhaseKind,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum PhaseKind {
    Create,
    Drain,
    Wait,
    Delete,
}

/// `None` unless the plan holds every figure.
pub fn drawing(roll: &Roll) -> Option<Drawing> {
    match roll.method {
        Method::Surge(_) => wave_chart(roll).map(Drawing::Waves),
        Method::BlueGreen { .. } | Method::AutoscaledBlueGreen { .. } => Some(Drawing::Phases(phases(roll))),
        Method::NotShown | Method::ShortLived => None,
    }
}

pub fn wave_chart(roll: &Roll) -> Option<WaveChart> {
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
    let figures = roll.figures();
    Some(WaveChart {
        lanes: lane_labels(roll, window.sets),
        nodes_per_lane: window.nodes_per_set,
        wave_count,
        waves,
        peak_extra_vms: figures.peak_extra_vms?,
        lowest_capacity: figures.lowest_capacity?,
        may_be_uneven: roll.is_uneven,
    })
}

/// `in_lane` counts the lane's own waves, and `earlier` those of the lanes before it.
fn wave(window: Window, lane: u32, earlier: u32, in_lane: Range) -> Wave {
    let first_node = in_lane.min * window.at_once;
    let last_node = (in_lane.max + 1).saturating_mul(window.at_once).min(window.nodes_per_set) - 1;
    let in_progress = window.at_once.min(window.nodes_per_set - first_node);
    Wave {
        lane,
        waves: Range::new(earlier + in_lane.min, earlier + in_lane.max),
        nodes: Range::new(first_node, last_node),
        unavailable: window.unavailable.min(in_progress),
        extra_vms: window.max_surge.min(in_progress),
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
    let phase = |kind, text: &str| Phase { kind, text: text.into() };
    let batches = match figures.waves {
        Some(Range { min: 1, max: 1 }) => ", in 1 batch".into(),
        Some(batches) => format!(", in {} batches", range(batches)),
        None => String::new(),
    };
    let drain = phase(PhaseKind::Drain, &format!("Drain the old set{batches}"));
    let delete = phase(PhaseKind::Delete, "Delete the old set");
    let soak = figures.soak_minutes.map(minutes);
    if matches!(roll.method, Method::AutoscaledBlueGreen { .. }) {
        let wait = soak.map_or("Wait".into(), |time| format!("Wait, up to {time}"));
        return vec![
            phase(PhaseKind::Create, "Start an empty second set"),
            phase(PhaseKind::Wait, &wait),
            drain,
            delete,
        ];
    }
    let soak = soak.map_or("Soak".into(), |time| format!("Soak, {time} in all"));
    vec![
        phase(PhaseKind::Create, "Create a second set of nodes"),
        drain,
        phase(PhaseKind::Wait, &soak),
        delete,
    ]
}
