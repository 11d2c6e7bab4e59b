//! The rollout panel: the calls of an update, their figures, and what other settings would change.

use serde::{Deserialize, Serialize};

use super::waves::{Drawing, drawing};
use crate::digest;
use crate::report::prose::{code, count, counted, duration, minutes, range};
use crate::report::roll::{BlockedDrain, Call, Method, Schedule, Totals};
use crate::report::standing::Badge;
use crate::report::{Range, ResourceReport, labels};

/// A resource with more calls than this has its first ones shown.
const MOST_CALLS: usize = 60;

/// The settings that the reader tries. Each is `None` where the plan's own value stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Trial {
    /// The index of the call that is drawn.
    pub call: Option<usize>,
    pub max_surge: Option<u32>,
    pub max_unavailable: Option<u32>,
    pub fastest_wave: Option<u32>,
    pub slowest_wave: Option<u32>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RolloutPanel {
    pub calls: Vec<CallLine>,
    /// The waves of all rolls together, for drawing when each call runs.
    pub wave_count: Option<u32>,
    /// The rest is empty if no call recreates nodes.
    pub chosen: Option<usize>,
    pub figures: Vec<Figure>,
    pub drawing: Option<Drawing>,
    /// The plan's own values of the settings that can be tried.
    pub planned: Option<Trial>,
    pub trial_outcome: Option<TrialOutcome>,
    pub caveats: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CallLine {
    pub settings: String,
    pub badge: Badge,
    /// Set for a call that recreates nodes.
    pub how: Option<String>,
    pub first_wave: u32,
    pub waves: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Figure {
    pub name: String,
    pub value: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum TrialOutcome {
    /// With both settings at 0, no node could ever be replaced.
    NoProgress,
    Settings {
        hcl: Option<String>,
    },
}

impl RolloutPanel {
    /// `None` where there is nothing to tell, because one call recreates nothing.
    pub fn of(resource: &ResourceReport, trial: Trial) -> Option<Self> {
        let planned = resource.facts.schedule.as_ref()?;
        let is_roll = |index: &usize| planned.calls.get(*index).is_some_and(Call::recreates_nodes);
        let Some(chosen) = trial.call.filter(is_roll).or_else(|| (0..planned.calls.len()).find(is_roll))
        else {
            return (planned.calls.len() > 1)
                .then(|| Self { calls: call_lines(resource, planned), ..Self::default() });
        };
        let call = &planned.calls[chosen];
        let surge = tried_surge(call, trial);
        let schedule = tried(planned, call, surge, trial);
        let totals = schedule.totals();
        let trial_outcome = surge.map(|(max_surge, max_unavailable)| {
            if max_surge == 0 && max_unavailable == 0 {
                return TrialOutcome::NoProgress;
            }
            let write = resource.facts.platform.and_then(|platform| platform.surge_hcl);
            TrialOutcome::Settings { hcl: write.map(|write| write(max_surge, max_unavailable)) }
        });
        Some(Self {
            calls: call_lines(resource, &schedule),
            wave_count: totals.waves.map(|waves| waves.min),
            chosen: Some(chosen),
            figures: figures(&schedule, totals),
            drawing: drawing(&schedule.calls[chosen].roll),
            planned: planned_settings(planned, chosen),
            trial_outcome,
            caveats: caveats(&schedule, totals),
        })
    }
}

/// Surge settings can be tried only where the plan shows them. A blue-green pool has none to change.
fn planned_settings(schedule: &Schedule, chosen: usize) -> Option<Trial> {
    let roll = &schedule.calls[chosen].roll;
    if roll.nodes.is_none() || roll.method == Method::ShortLived {
        return None;
    }
    Some(Trial {
        call: Some(chosen),
        max_surge: roll.max_surge(),
        max_unavailable: roll.max_unavailable(),
        fastest_wave: Some(schedule.minutes_per_wave.min),
        slowest_wave: Some(schedule.minutes_per_wave.max),
    })
}

/// `max_surge` and `max_unavailable`, if the trial differs from the plan in either.
fn tried_surge(call: &Call, trial: Trial) -> Option<(u32, u32)> {
    let planned = (call.roll.max_surge()?, call.roll.max_unavailable()?);
    let tried = (trial.max_surge.unwrap_or(planned.0), trial.max_unavailable.unwrap_or(planned.1));
    (tried != planned).then_some(tried)
}

fn tried(planned: &Schedule, chosen: &Call, surge: Option<(u32, u32)>, trial: Trial) -> Schedule {
    let mut schedule = planned.clone();
    let fastest = trial.fastest_wave.unwrap_or(planned.minutes_per_wave.min).max(1);
    let slowest = trial.slowest_wave.unwrap_or(planned.minutes_per_wave.max).max(fastest);
    schedule.minutes_per_wave = Range::new(fastest, slowest);
    if let Some((max_surge, max_unavailable)) = surge {
        for call in schedule.calls.iter_mut().filter(|call| call.pool == chosen.pool) {
            call.roll = call.roll.with_surge(max_surge, max_unavailable);
        }
    }
    schedule
}

fn call_lines(resource: &ResourceReport, schedule: &Schedule) -> Vec<CallLine> {
    let has_several_pools = schedule.calls.iter().any(|call| call.pool != schedule.calls[0].pool);
    let mut lines = Vec::new();
    let mut elapsed: u32 = 0;
    for call in schedule.calls.iter().take(MOST_CALLS) {
        let mut settings = digest::settings(resource, call);
        if let (Some(pool), true) = (&call.pool, has_several_pools) {
            settings += &format!(" on {}", code(pool));
        }
        let mut line = CallLine {
            settings,
            badge: Badge::of_impact(call.impact),
            how: None,
            first_wave: elapsed,
            waves: 0,
        };
        if call.recreates_nodes() {
            line.how = Some(how(call, schedule.minutes_per_wave));
            line.waves = call.roll.figures().waves.map_or(0, |waves| waves.min);
        }
        elapsed = elapsed.saturating_add(line.waves);
        lines.push(line);
    }
    lines
}

fn how(call: &Call, pace: Range) -> String {
    let waves = call.roll.figures().waves.map(|waves| counted(waves, "wave"));
    let parts: Vec<String> = [waves, call.roll.minutes(pace).map(duration), digest::strategy(&call.roll)]
        .into_iter()
        .flatten()
        .collect();
    if parts.is_empty() { labels::impact(call.impact).to_lowercase() } else { parts.join(" · ") }
}

fn figures(schedule: &Schedule, totals: Totals) -> Vec<Figure> {
    let is_uneven = schedule.calls.iter().any(|call| call.roll.is_uneven);
    let number = |figure: Option<u32>| figure.map(|figure| figure.to_string());
    let named = [
        ("Nodes", schedule.nodes.map(|nodes| range(nodes.likely(is_uneven)))),
        ("Zones", number(schedule.zones)),
        ("Full rolls", number(Some(totals.rolls).filter(|&rolls| rolls > 1))),
        ("Waves", totals.waves.map(range)),
        ("Time", totals.minutes.map(duration)),
        ("Peak extra VMs", number(totals.peak_extra_vms)),
        ("Peak extra GPUs", number(totals.peak_extra_gpus.filter(|&gpus| gpus > 0))),
        ("Lowest capacity", totals.lowest_capacity.map(|nodes| count(nodes, "node"))),
    ];
    named.into_iter().filter_map(|(name, value)| Some(Figure { name: name.into(), value: value? })).collect()
}

fn caveats(schedule: &Schedule, totals: Totals) -> String {
    let Some(waves) = totals.waves else {
        return "Waves and time are not known from this input, and are not guessed.".into();
    };
    let mut sentences =
        vec![format!("Time assumes {} a wave; it is not measured.", duration(schedule.minutes_per_wave))];
    if let (Some(longest), Some(timeout)) = (totals.longest_call_minutes, schedule.timeout_minutes) {
        let outcome = if longest.max > timeout.min { "may run past" } else { "fits" };
        sentences.push(format!(
            "The longest call, up to {}, {outcome} Terraform's timeout of {}.",
            minutes(longest.max),
            duration(timeout)
        ));
    }
    match schedule.rolls().find_map(|call| call.roll.blocked_drain) {
        Some(BlockedDrain::Evicts { after_minutes }) => sentences.push(format!(
            "A blocking disruption budget can add up to {} to each wave, {} in all.",
            minutes(after_minutes.max),
            minutes(waves.max.saturating_mul(after_minutes.max))
        )),
        Some(BlockedDrain::Fails { after_minutes }) => {
            sentences.push(format!(
                "A blocking disruption budget fails the update after {}.",
                duration(after_minutes)
            ));
        }
        None => {}
    }
    if let (1.., Some(together)) = (schedule.other_pools_rolling, schedule.pools_roll_together) {
        let when =
            if together { "at the same time, so their quota adds up" } else { "in turn with this one" };
        sentences.push(format!(
            "This apply also rolls {}, {when}.",
            count(schedule.other_pools_rolling, "other pool")
        ));
    }
    sentences.join(" ")
}
