//! The rows of an ordinary service's table.

use super::{Answer, Edit};
use crate::engine::{Rule, table};
use crate::report::{Evidence, Finding, Harm, Impact};
use crate::rules::any::hidden;

pub const ACCESS_LOSS: &[Harm] = &[Harm::AccessLoss];
pub const DATA_LOSS: &[Harm] = &[Harm::DataLoss];
pub const DOWNTIME: &[Harm] = &[Harm::Downtime];
pub const EXPOSURE: &[Harm] = &[Harm::Exposure];

/// The paths of a row that holds whatever is changed.
pub const ANY_LINE: &[&str] = &["*"];

/// `only_if` narrows the lines that a row covers, and `when` says whether its effect comes about.
pub type Row = table::Row<Effect>;

#[derive(Clone, Copy)]
pub struct Effect {
    pub(super) impact: Impact,
    pub(super) is_mild: bool,
    pub(super) holds: Option<fn(&Edit) -> Answer>,
    pub(super) judges_update: bool,
    pub(super) judges_creation: bool,
}

impl Effect {
    const fn of(impact: Impact) -> Self {
        Self { impact, is_mild: false, holds: None, judges_update: true, judges_creation: false }
    }
}

impl table::Effect for Effect {
    type Scope<'a> = Edit<'a>;

    fn impact(self) -> Impact {
        self.impact
    }

    fn describe(self, _: Evidence) -> String {
        let mild = if self.is_mild { ", as `caution`" } else { "" };
        let action = match (self.judges_update, self.judges_creation) {
            (true, true) => ", on creation too",
            (false, _) => ", on creation",
            (true, false) => "",
        };
        format!("`{}`{mild}{action}", self.impact)
    }
}

/// A change that does harm, which is `danger`.
pub const fn harmful(harms: &'static [Harm], paths: &'static [&'static str], rule: Rule) -> Row {
    Row::new(Effect::of(Impact::Disrupted), paths, rule).harms(harms)
}

/// A change whose harm is built to be survived, which is `caution`.
pub const fn mild(harms: &'static [Harm], paths: &'static [&'static str], rule: Rule) -> Row {
    Row::new(Effect { is_mild: true, ..Effect::of(Impact::Disrupted) }, paths, rule).harms(harms)
}

/// A change that can never succeed. For a guard that holds a harm back, use `harmful(..).fails()`.
pub const fn refused(paths: &'static [&'static str], rule: Rule) -> Row {
    calm(paths, rule).fails()
}

/// A change that does no harm, but is worth a sentence.
pub const fn calm(paths: &'static [&'static str], rule: Rule) -> Row {
    Row::new(Effect::of(Impact::None), paths, rule)
}

/// A change whose effect lies outside the plan, so that it is not known to be safe.
pub const fn unassessed(paths: &'static [&'static str], rule: Rule) -> Row {
    Row::new(Effect::of(Impact::NotAssessed), paths, rule)
}

/// A change that does harm in some cases, which no source tells apart.
pub const fn unknown(paths: &'static [&'static str], rule: Rule) -> Row {
    Row::new(Effect::of(Impact::Unknown), paths, rule)
}

impl Row {
    /// The condition is asked once for all the row's lines. Where it says no, they are harmless.
    pub const fn when(self, holds: fn(&Edit) -> Answer) -> Self {
        Self { effect: Effect { holds: Some(holds), ..self.effect }, ..self }
    }

    /// Also judges what a creation or a replacement sets.
    pub const fn also_on_creation(self) -> Self {
        Self { effect: Effect { judges_creation: true, ..self.effect }, ..self }
    }

    /// Judges no update. A row without paths judges every creation.
    pub const fn only_on_creation(self) -> Self {
        Self { effect: Effect { judges_creation: true, judges_update: false, ..self.effect }, ..self }
    }
}

/// What is written on the lines behind a row's finding.
pub fn note(finding: &Finding) -> &'static str {
    if finding.apply_fails {
        return "the apply fails here";
    }
    match Harm::ALL.iter().find(|harm| finding.harms.contains(harm)) {
        Some(Harm::DataLoss) => "loses data",
        Some(Harm::Exposure) => "opens it to the world",
        Some(Harm::Downtime) => "causes downtime",
        Some(Harm::AccessLoss) => "cuts off access",
        None if finding.impact == Impact::None => "no harm expected",
        None if finding.impact == Impact::NotAssessed => "the plan does not show the effect",
        None => hidden::NOTE,
    }
}
