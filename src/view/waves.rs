//! A roll as it is drawn: a surge roll wave by wave on a time axis, or the phases of a blue-green one.

use serde::{Deserialize, Serialize};

use super::time_axis::{TimeAxis, Timeout};
use crate::drain::Seat;
use crate::judge::DisturbedWorkload;
use crate::report::{Answer, Applied, Range};
use crate::roll::{Method, Roll, Stretch, Timeline, Window};
use crate::sort;
use crate::words::drawn_roll::{Phase, phases};
use crate::words::labels;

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
    /// How many of the waves a disruption budget holds.
    pub held_waves: u32,
    pub axis: TimeAxis,
    pub real: Option<RealRoll>,
}

/// What the apply really did, to be drawn beneath what was predicted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RealRoll {
    /// "took 21m28s".
    pub text: String,
    pub seconds: u32,
    /// The height of the lane.
    pub nodes: u32,
    /// The second at which each node had gone. Without a watched cluster, one node stands for all.
    pub gone_after: Vec<u32>,
}

/// One wave, or several neighbours in a large pool.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Wave {
    pub lane: u32,
    /// Which waves of the whole roll, counted from 0.
    pub waves: Range,
    /// Which of the lane's nodes, counted from 0.
    pub nodes: Range,
    /// When it starts and ends.
    pub minutes: Range,
    /// How long a budget holds it, at its start.
    pub held_minutes: u32,
}

impl Wave {
    pub fn hold(&self) -> Range {
        Range::new(self.minutes.min, self.minutes.min.saturating_add(self.held_minutes))
    }

    pub fn drain(&self) -> Range {
        Range::new(self.hold().max, self.minutes.max)
    }
}

impl WaveChart {
    /// The index in `waves` of the one that drains a pod's node. Nodes go in the order of the snapshot.
    pub(super) fn drawn_wave_of(&self, seat: &Seat) -> Option<usize> {
        let (lane, position) = if self.lanes.len() == 1 {
            (0, seat.position_in_pool)
        } else {
            (self.lanes.iter().position(|zone| *zone == seat.zone)?, seat.position)
        };
        // A zone may have more nodes than the mean that is drawn.
        let node = position.min(self.nodes_per_lane - 1);
        Some(self.waves.partition_point(|wave| (wave.lane as usize, wave.nodes.max) < (lane, node)))
    }

    /// Gives the held waves to the nodes of the workloads that block, and puts every wave on the time axis.
    fn place(&mut self, timeline: &Timeline, blocking: &[&DisturbedWorkload]) {
        let mut likeliest = Vec::new();
        let mut others = Vec::new();
        for workload in blocking.iter().filter(|workload| workload.blocked == Answer::Yes) {
            let mut own = sort::ascending(workload.seats.iter().filter_map(|seat| self.drawn_wave_of(seat)));
            likeliest.extend(own.pop());
            // A budget that allows some evictions is only sure to refuse the last.
            if !workload.is_paced_by_budget {
                others.extend(own);
            }
        }
        let mut held = vec![0; self.waves.len()];
        let mut left = timeline.held_waves.max.min(self.wave_count);
        self.held_waves = left;
        for index in likeliest.into_iter().chain(sort::ascending(others)) {
            if left > 0 && held[index] == 0 {
                held[index] = 1;
                left -= 1;
            }
        }
        // The rest go to waves that are held already, where several are drawn as one, and then to any.
        for takes_any in [false, true] {
            for (wave, held) in self.waves.iter().zip(&mut held).rev() {
                if takes_any || *held > 0 {
                    let more = left.min(wave.waves.max + 1 - wave.waves.min - *held);
                    *held += more;
                    left -= more;
                }
            }
        }
        let mut minute = 0;
        for (wave, held) in self.waves.iter_mut().zip(held) {
            let Stretch { start, held_minutes, end } =
                timeline.stretch(minute, wave.waves.max + 1 - wave.waves.min, held);
            (wave.minutes, wave.held_minutes, minute) = (Range::new(start, end), held_minutes, end);
        }
    }

    pub(super) fn add_real(&mut self, applied: &Applied, timeout: Option<Timeout>) {
        let Some(seconds) = applied.seconds else { return };
        let (nodes, gone_after) = match &applied.nodes {
            Some(seen) => {
                (seen.expected.unwrap_or(seen.before).max(seen.gone()).max(1), seen.gone_after.clone())
            }
            None => (1, Vec::from_iter(applied.finished.then_some(seconds))),
        };
        self.axis = TimeAxis::new(self.minutes().max(seconds.div_ceil(60)), timeout);
        self.real = Some(RealRoll { text: labels::applied(applied), seconds, nodes, gone_after });
    }

    /// When the last wave ends.
    pub fn minutes(&self) -> u32 {
        self.waves.last().map_or(0, |wave| wave.minutes.max)
    }
}

/// `None` unless the plan holds every figure. `workloads` are those on the roll's nodes.
pub fn drawing(
    roll: &Roll,
    timeline: &Timeline,
    timeout: Option<Timeout>,
    workloads: &[&DisturbedWorkload],
) -> Option<Drawing> {
    match roll.method {
        Method::Surge(_) => wave_chart(roll, timeline, timeout, workloads).map(Drawing::Waves),
        Method::BlueGreen { .. } | Method::AutoscaledBlueGreen { .. } => Some(Drawing::Phases(phases(roll))),
        Method::NotShown | Method::ShortLived => None,
    }
}

pub fn wave_chart(
    roll: &Roll,
    timeline: &Timeline,
    timeout: Option<Timeout>,
    workloads: &[&DisturbedWorkload],
) -> Option<WaveChart> {
    let window = roll.window()?;
    let waves_per_lane = window.waves_per_set();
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
    let mut chart = WaveChart {
        lanes: lane_labels(roll, window.sets),
        nodes_per_lane: window.nodes_per_set,
        wave_count,
        waves,
        held_waves: 0,
        axis: TimeAxis::default(),
        real: None,
    };
    chart.place(timeline, workloads);
    chart.axis = TimeAxis::new(chart.minutes(), timeout);
    Some(chart)
}

/// `in_lane` counts the lane's own waves, and `earlier` those of the lanes before it.
fn wave(window: Window, lane: u32, earlier: u32, in_lane: Range) -> Wave {
    let first_node = in_lane.min * window.at_once;
    let last_node = (in_lane.max + 1).saturating_mul(window.at_once).min(window.nodes_per_set) - 1;
    let waves = Range::new(earlier + in_lane.min, earlier + in_lane.max);
    Wave { lane, waves, nodes: Range::new(first_node, last_node), minutes: Range::default(), held_minutes: 0 }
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
