//! Other settings that the reader tries on a roll.

use serde::{Deserialize, Serialize};

use crate::report::Range;
use crate::roll::{Call, Method, Schedule, Settings};
use crate::words::captions;

/// The fields have room for three digits.
const GREATEST_NUMBER: u32 = 999;
const AMOUNTS: &[Setting] = &[Setting::MaxSurge, Setting::MaxUnavailable];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Setting {
    MaxSurge,
    MaxUnavailable,
    FastestWave,
    SlowestWave,
}

/// What the reader has typed for one resource.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Trial {
    /// The index of the call that is drawn.
    pub call: Option<usize>,
    typed: Vec<Typed>,
}

#[derive(Clone, Debug, PartialEq)]
struct Typed {
    pool: Option<String>,
    setting: Setting,
    text: String,
}

/// One field of "Try other settings".
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TrialField {
    pub setting: Setting,
    pub text: String,
    pub is_valid: bool,
}

/// What comes of a pool's fields.
pub struct Outcome {
    pub fields: Vec<TrialField>,
    /// Why the fields cannot be used. The plan's own settings then stand.
    pub error: Option<String>,
    /// `max_surge` and `max_unavailable`, if they differ from the plan's.
    pub surge: Option<(u32, u32)>,
    pub minutes_per_wave: Range,
}

impl Setting {
    fn planned(self, schedule: &Schedule, call: &Call) -> Option<u32> {
        let roll = &call.roll;
        if roll.nodes.is_none() || roll.method == Method::ShortLived {
            return None;
        }
        // Surge settings can be tried only where the plan shows both. A blue-green pool has none.
        let amounts = roll.max_surge().zip(roll.max_unavailable());
        match self {
            Self::MaxSurge if roll.settings == Settings::AtOnce => None,
            Self::MaxSurge => Some(amounts?.0),
            Self::MaxUnavailable => match roll.settings {
                Settings::OnlySurge => None,
                Settings::AtOnce => amounts.map(|(surge, unavailable)| surge.max(unavailable)),
                Settings::SurgeAndUnavailable | Settings::SurgeOrUnavailable => Some(amounts?.1),
            },
            Self::FastestWave => Some(schedule.minutes_per_wave.min),
            Self::SlowestWave => Some(schedule.minutes_per_wave.max),
        }
    }

    fn parse(self, text: &str, call: &Call) -> Result<u32, String> {
        let is_only_amount = matches!(call.roll.settings, Settings::OnlySurge | Settings::AtOnce);
        let (least, most) = (u32::from(is_only_amount), most_at_once(call));
        let (name, least, most) = match self {
            Self::MaxSurge => ("`max_surge`", least, most),
            Self::MaxUnavailable => ("`max_unavailable`", least, most),
            Self::FastestWave | Self::SlowestWave => ("The minutes of a wave", 1, GREATEST_NUMBER),
        };
        match text.trim().parse() {
            Ok(number) if (least..=most).contains(&number) => Ok(number),
            _ => Err(captions::not_a_number(name, least, most)),
        }
    }
}

fn most_at_once(call: &Call) -> u32 {
    let Method::Surge(surge) = call.roll.method else { return GREATEST_NUMBER };
    surge.most_at_once.min(GREATEST_NUMBER)
}

impl Trial {
    /// The call that is drawn: the reader's choice, or else the first that recreates nodes.
    pub fn drawn_call(&self, schedule: &Schedule) -> Option<usize> {
        match self.call {
            Some(index) if schedule.calls.get(index).is_some_and(Call::recreates_nodes) => Some(index),
            _ => schedule.calls.iter().position(Call::recreates_nodes),
        }
    }

    /// What is typed belongs to the pool that is drawn, and stays with it.
    pub fn set(&mut self, schedule: &Schedule, setting: Setting, text: String) {
        let Some(call) = self.drawn_call(schedule) else { return };
        let pool = schedule.calls[call].pool.clone();
        self.typed.retain(|typed| typed.pool != pool || typed.setting != setting);
        self.typed.push(Typed { pool, setting, text });
    }

    pub fn outcome(&self, schedule: &Schedule, call: &Call) -> Outcome {
        let mut outcome = Outcome {
            fields: Vec::new(),
            error: None,
            surge: None,
            minutes_per_wave: schedule.minutes_per_wave,
        };
        let mut read = |setting| self.read(schedule, call, setting, &mut outcome);
        let (extra, unavailable) = (read(Setting::MaxSurge), read(Setting::MaxUnavailable));
        let surge = match call.roll.settings {
            Settings::OnlySurge => extra.zip(call.roll.max_unavailable()),
            Settings::AtOnce if call.roll.max_surge() == Some(0) => Some(0).zip(unavailable),
            Settings::AtOnce => unavailable.zip(Some(0)),
            Settings::SurgeAndUnavailable | Settings::SurgeOrUnavailable => extra.zip(unavailable),
        };
        let is_tried = surge != call.roll.max_surge().zip(call.roll.max_unavailable());
        let pace = read(Setting::FastestWave).zip(read(Setting::SlowestWave));
        if surge == Some((0, 0)) {
            outcome.refuse(AMOUNTS, captions::NEEDS_AN_AMOUNT);
        }
        let most = most_at_once(call);
        if is_tried && surge.is_some_and(|(extra, unavailable)| extra.saturating_add(unavailable) > most) {
            outcome.refuse(AMOUNTS, &captions::too_many_at_once(most));
        }
        if call.roll.settings == Settings::SurgeOrUnavailable && matches!(surge, Some((1.., 1..))) {
            outcome.refuse(AMOUNTS, captions::TAKES_ONE_AMOUNT);
        }
        if pace.is_some_and(|(fastest, slowest)| fastest > slowest) {
            outcome.refuse(&[Setting::FastestWave, Setting::SlowestWave], captions::MINUTES_OUT_OF_ORDER);
        }
        if outcome.error.is_some() {
            return outcome;
        }
        if is_tried {
            outcome.surge = surge;
        }
        if let Some((fastest, slowest)) = pace {
            outcome.minutes_per_wave = Range::new(fastest, slowest);
        }
        outcome
    }

    /// Adds a setting's field to the outcome, and returns its number if it has a valid one.
    fn read(&self, schedule: &Schedule, call: &Call, setting: Setting, outcome: &mut Outcome) -> Option<u32> {
        let planned = setting.planned(schedule, call)?;
        let Some(typed) = self.typed.iter().find(|typed| typed.pool == call.pool && typed.setting == setting)
        else {
            outcome.fields.push(TrialField { setting, text: planned.to_string(), is_valid: true });
            return Some(planned);
        };
        outcome.fields.push(TrialField { setting, text: typed.text.clone(), is_valid: true });
        match setting.parse(&typed.text, call) {
            Ok(number) => Some(number),
            Err(message) => {
                outcome.refuse(&[setting], &message);
                None
            }
        }
    }
}

impl Outcome {
    fn refuse(&mut self, settings: &[Setting], message: &str) {
        for field in &mut self.fields {
            field.is_valid &= !settings.contains(&field.setting);
        }
        self.error.get_or_insert_with(|| format!("{message} The plan's own settings are shown."));
    }
}
