//! The rollout panel: the calls of an update, and the drawing and figures of one pool's roll.

use serde::{Deserialize, Serialize};

use super::label::Label;
use super::time_axis::Timeout;
use super::trial::{Trial, TrialField};
use super::waves::{Drawing, drawing};
use super::workloads::{DrawnRoll, WorkloadsPanel};
use crate::checks;
use crate::judge::{DisturbedWorkload, SurgeEdit};
use crate::plan::{Plan, Resource};
use crate::prose::{code, count, counted, duration};
use crate::report::{Answer, Remedy};
use crate::results::ResourceResult;
use crate::roll::{self, Schedule, Timeline};
use crate::snapshot::Snapshot;
use crate::words;
use crate::words::{Figure, drawn_roll};

/// A resource with more calls than this has its first ones shown.
const MOST_CALLS: usize = 60;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RolloutPanel {
    pub title: String,
    pub subtitle: String,
    /// Empty if there is only one.
    pub calls: Vec<CallLine>,
    pub calls_left_out: usize,
    /// The waves of all calls together, for drawing when each one runs.
    pub wave_count: u32,
    /// The rest is empty if no call recreates nodes.
    pub drawn_call: Option<usize>,
    pub drawing: Option<Drawing>,
    /// They are played again under the reader's settings.
    pub workloads: Option<WorkloadsPanel>,
    /// They are about the pool that is drawn.
    pub figures: Vec<Figure>,
    pub fields: Vec<TrialField>,
    pub trial_error: Option<String>,
    /// Whether the figures come from the reader's settings rather than the plan's.
    pub is_trial: bool,
    /// How to make the tried surge settings real.
    pub trial_remedy: Option<Remedy>,
    pub caveats: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CallLine {
    pub settings: String,
    pub label: Label,
    pub recreates_nodes: bool,
    pub how: String,
    pub first_wave: u32,
    pub waves: u32,
}

/// A plan's play on the snapshots, and what it takes to play it again.
#[derive(Clone, Copy)]
pub struct Play<'a> {
    pub plan: &'a Plan,
    pub snapshots: &'a [Snapshot],
    pub workloads: &'a [DisturbedWorkload],
}

impl RolloutPanel {
    /// `None` if there is only one call and it recreates no nodes.
    pub(super) fn of(
        resource: &ResourceResult,
        source: &Resource,
        trial: &Trial,
        play: Option<Play>,
    ) -> Option<Self> {
        let planned = resource.schedule.as_ref()?;
        let mut tried = tried_schedule(planned, trial);
        let mut replayed = None;
        if let Some(play) = play
            && tried != *planned
        {
            replayed = Some(checks::replay(play.plan, play.snapshots, &resource.address, &mut tried));
        }
        let workloads = replayed.as_deref().or(play.map(|play| play.workloads)).unwrap_or_default();

        let mut panel = Self::default();
        panel.add_calls(resource, planned, &tried, trial);
        let Some(drawn_call) = trial.drawn_call(planned) else {
            panel.title = format!("{}, one after another", count(planned.calls.len(), "API call"));
            return (planned.calls.len() > 1).then_some(panel);
        };
        let planned_call = &planned.calls[drawn_call];
        let outcome = trial.outcome(planned, planned_call);
        let roll = tried.calls[drawn_call].roll.clone();
        let mut pool = Schedule { minutes_per_wave: outcome.minutes_per_wave, ..tried };
        pool.calls.retain(|call| call.pool == planned_call.pool);
        let totals = pool.totals();

        let pool_name = planned_call.pool.as_deref();
        let is_on_pool = |workload: &&DisturbedWorkload| {
            workload.address == resource.address && pool_name.is_none_or(|name| name == workload.pool)
        };
        let on_pool: Vec<&DisturbedWorkload> = workloads.iter().filter(is_on_pool).collect();
        panel.title = format!("How {} rolls", code(pool_name.unwrap_or(words::short_name(resource))));
        panel.drawn_call = Some(drawn_call);
        let timeline = Timeline::of(&roll, outcome.minutes_per_wave);
        let mark =
            planned.timeout_minutes.map(|allowed| Timeout::new(allowed, timeline.wait().overrun(allowed)));
        panel.drawing = drawing(&roll, &timeline, mark.clone(), &on_pool);
        if let (Some(Drawing::Waves(chart)), Some(applied)) = (&mut panel.drawing, &resource.applied) {
            chart.add_real(applied, mark);
        }
        let drawn = match &panel.drawing {
            Some(Drawing::Waves(chart)) => Some(DrawnRoll { chart, pool: pool_name, rolls: totals.rolls }),
            _ => None,
        };
        panel.workloads = WorkloadsPanel::of(workloads, &resource.address, drawn);
        panel.subtitle = drawn_roll::subtitle(&roll, totals.rolls);
        panel.figures = drawn_roll::figures(&roll, totals);
        let may_block = play.is_none() || workloads.iter().any(|workload| workload.blocked == Answer::Maybe);
        panel.is_trial = outcome.surge.is_some() || outcome.minutes_per_wave != planned.minutes_per_wave;
        let timeout = if panel.is_trial { tried_timeout(&pool) } else { words::timeout(resource) };
        panel.caveats = drawn_roll::caveats(&pool, totals, timeout, may_block);
        if let Some((max_surge, max_unavailable)) = outcome.surge
            && let Some(write) = checks::kind_of(&source.address).surge_remedy
        {
            panel.trial_remedy =
                Some(write(source, SurgeEdit { pool: pool_name, max_surge, max_unavailable }));
        }
        panel.fields = outcome.fields;
        panel.trial_error = outcome.error;
        Some(panel)
    }

    fn add_calls(&mut self, resource: &ResourceResult, schedule: &Schedule, tried: &Schedule, trial: &Trial) {
        if schedule.calls.len() < 2 {
            return;
        }
        let has_several_pools = schedule.calls.iter().any(|call| call.pool != schedule.calls[0].pool);
        self.calls_left_out = schedule.calls.len().saturating_sub(MOST_CALLS);
        for (call, tried_call) in schedule.calls.iter().zip(&tried.calls).take(MOST_CALLS) {
            let mut line = CallLine {
                settings: words::settings(resource, call),
                label: Label::of_impact(call.impact),
                recreates_nodes: call.recreates_nodes(),
                how: String::new(),
                first_wave: self.wave_count,
                waves: 0,
            };
            if has_several_pools && let Some(pool) = &call.pool {
                line.settings += &format!(" on {}", code(pool));
            }
            if call.recreates_nodes() {
                let outcome = trial.outcome(schedule, call);
                let roll = &tried_call.roll;
                let waves = roll.figures().waves;
                let time = Timeline::of(roll, outcome.minutes_per_wave).minutes();
                line.how = words::commas([waves.map(|waves| counted(waves, "wave")), time.map(duration)]);
                line.waves = waves.map_or(0, |waves| waves.min);
            }
            self.wave_count = self.wave_count.saturating_add(line.waves);
            self.calls.push(line);
        }
    }
}

/// The calls under the surge settings that the reader has typed for each pool.
fn tried_schedule(planned: &Schedule, trial: &Trial) -> Schedule {
    let mut schedule = planned.clone();
    for call in &mut schedule.calls {
        if let Some((max_surge, max_unavailable)) = trial.outcome(planned, call).surge {
            call.roll = call.roll.with_surge(max_surge, max_unavailable);
        }
    }
    schedule
}

fn tried_timeout(schedule: &Schedule) -> Option<roll::Timeout> {
    let (wait, allowed_minutes) = (schedule.wait(), schedule.timeout_minutes?);
    Some(roll::Timeout {
        overrun: wait.overrun(allowed_minutes)?,
        allowed_minutes,
        hours_needed: wait.hours_needed(),
    })
}
