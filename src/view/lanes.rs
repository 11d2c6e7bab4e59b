//! A workload's ready replicas through a roll, in the one order of nodes that the wave chart draws.
//!
//! The order only places the marks. Whether a workload reaches zero comes from the report's answers,
//! which hold for every order.

use serde::{Deserialize, Serialize};

use super::waves::{Wave, WaveChart};
use crate::judge::DisturbedWorkload;
use crate::report::{Answer, Range};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lane {
    /// The first is today's. Each lasts until the next, and the last to the end of the axis.
    pub levels: Vec<Level>,
    /// When no pod is ready.
    pub outage: Option<Span>,
    /// When some pods may be missing for good, though that is not certain.
    pub doubt: Option<Span>,
    /// When its budget holds a drain.
    pub holds: Vec<Span>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Level {
    pub minute: u32,
    pub ready: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Span {
    pub minutes: Range,
    pub is_certain: bool,
}

impl Lane {
    /// `None` if it has no ready pod on the nodes that are drawn.
    pub(super) fn of(workload: &DisturbedWorkload, chart: &WaveChart) -> Option<Self> {
        let mut pods_by_wave = vec![0; chart.waves.len()];
        for seat in &workload.seats {
            pods_by_wave[chart.drawn_wave_of(seat)?] += 1;
        }
        let last_index = pods_by_wave.iter().rposition(|&pods| pods > 0)?;
        let today = workload.ready;
        let down = workload.down.max(workload.lost);
        let at_the_end = ready_at_the_end(workload).max(u32::from(down != Answer::Yes));

        let mut lane = Self { levels: vec![Level { minute: 0, ready: today }], ..Self::default() };
        let mut still_to_move: u32 = pods_by_wave.iter().sum();
        let mut ready = today;
        for (index, &pods) in pods_by_wave.iter().enumerate().filter(|(_, pods)| **pods > 0) {
            let wave = &chart.waves[index];
            still_to_move -= pods;
            // A pod that fits no new node can move to an old one, so only the last pods to move are lost.
            let after = ready.min(at_the_end + still_to_move);
            let left_ready = ready.saturating_sub(moving_together(workload, wave, pods)).min(after);
            let during = if index == last_index && down == Answer::Yes { 0 } else { left_ready.max(1) };
            lane.levels.push(Level { minute: wave.drain().min, ready: during });
            lane.levels.push(Level { minute: wave.drain().max, ready: after });
            ready = after;
            if workload.blocked == Answer::Yes && wave.held_minutes > 0 {
                lane.holds.push(Span { minutes: wave.hold(), is_certain: true });
            }
        }

        let last = chart.waves[last_index].drain();
        let to_the_end = Range::new(last.min, chart.axis.length_minutes);
        if down != Answer::No {
            let minutes = if ready == 0 { to_the_end } else { last };
            lane.outage = Some(Span { minutes, is_certain: down == Answer::Yes });
        }
        if ready > 0 && (workload.stranded == Answer::Maybe || workload.lost == Answer::Maybe) {
            lane.doubt = Some(Span { minutes: Range::new(last.max, to_the_end.max), is_certain: false });
        }
        if workload.blocked != Answer::No && lane.holds.is_empty() {
            lane.holds.push(Span { minutes: last, is_certain: workload.blocked == Answer::Yes });
        }
        Some(lane)
    }
}

/// Only the losses that are certain count.
fn ready_at_the_end(workload: &DisturbedWorkload) -> u32 {
    if workload.lost == Answer::Yes {
        return 0;
    }
    let stranded = if workload.stranded == Answer::Yes { workload.stranded_pods } else { 0 };
    workload.ready.min(workload.replicas.saturating_sub(stranded))
}

fn moving_together(workload: &DisturbedWorkload, wave: &Wave, pods: u32) -> u32 {
    if workload.is_paced_by_budget {
        return 1;
    }
    // In a large pool, several waves are drawn as one.
    pods.div_ceil(wave.waves.max + 1 - wave.waves.min)
}
