//! What a gate stops, and what it lets through. `--fail-on` and a policy select in the same way.

use serde::{Deserialize, Serialize};

use super::pattern;
use crate::fields::keyed;
use crate::report::{Harm, Impact, Selector, SelectorKind, Severity};
use crate::results::ResourceResult;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Selectors {
    pub severities: Vec<Severity>,
    pub harms: Vec<Harm>,
    pub impacts: Vec<Impact>,
    pub rules: Vec<String>,
    /// Patterns of resource types.
    pub types: Vec<String>,
}

keyed!(Selectors, Ignored, severities, harms, impacts, rules, types);

/// One value of `--fail-on`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Threshold {
    Impact(Impact),
    Severity(Severity),
    Harm(Harm),
}

/// One thing that a change does. Each is judged alone, so that letting one through never hides another.
pub struct Effect<'a> {
    pub severity: Severity,
    pub harms: &'a [Harm],
    pub impact: Impact,
    rule: Option<&'a str>,
    /// The rules that explain single lines of the finding. They can block it, but not let it through.
    line_rules: Vec<&'a str>,
}

impl Threshold {
    pub fn all() -> Vec<Self> {
        let impacts = Impact::ALL.iter().copied().map(Self::Impact);
        let severities = Severity::ALL.iter().copied().map(Self::Severity);
        let harms = Harm::ALL.iter().copied().map(Self::Harm);
        impacts.chain(severities).chain(harms).collect()
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Impact(impact) => impact.as_str(),
            Self::Severity(severity) => severity.as_str(),
            Self::Harm(harm) => harm.as_str(),
        }
    }
}

impl Effect<'_> {
    pub const NOTHING: Self = Self::without_rule(Severity::Calm, Impact::None);

    const fn without_rule(severity: Severity, impact: Impact) -> Self {
        Self { severity, harms: &[], impact, rule: None, line_rules: Vec::new() }
    }
}

/// Each finding, and whatever else the change does that no finding tells.
pub fn effects(resource: &ResourceResult) -> Vec<Effect<'_>> {
    let mut effects = Vec::new();
    for finding in &resource.findings {
        effects.push(Effect {
            severity: finding.severity(),
            harms: &finding.harms,
            impact: finding.impact,
            rule: Some(&finding.rule.id),
            line_rules: finding.lines.iter().filter_map(|line| line.rule).collect(),
        });
    }
    let is_told_by_findings = effects.iter().any(|effect| effect.impact >= resource.impact)
        && effects.iter().any(|effect| effect.severity >= resource.severity);
    if !is_told_by_findings {
        effects.push(Effect::without_rule(resource.severity, resource.impact));
    }
    if let Some(impact) = resource.untold_impact {
        effects.push(Effect::without_rule(Severity::of_impact(impact), impact));
    }
    if resource.has_unexplained_line {
        effects.push(Effect::without_rule(Severity::Unassessed, Impact::NotAssessed));
    }
    effects
}

impl Selectors {
    pub fn of_thresholds(thresholds: &[Threshold]) -> Self {
        let mut selectors = Self::default();
        for threshold in thresholds {
            match *threshold {
                Threshold::Impact(impact) => selectors.impacts.push(impact),
                Threshold::Severity(severity) => selectors.severities.push(severity),
                Threshold::Harm(harm) => selectors.harms.push(harm),
            }
        }
        selectors
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Those that stop the effect. Whatever stops an effect also stops a worse one.
    pub fn stopping(&self, effect: &Effect, resource_type: &str) -> Vec<Selector> {
        let mut stopping = Vec::new();
        let mut add = |kind: SelectorKind, name: &str| stopping.push(Selector { kind, name: name.into() });
        if let Some(severity) = self.severities.iter().filter(|&&named| effect.severity >= named).max() {
            add(SelectorKind::Severity, severity.as_str());
        }
        for harm in effect.harms {
            if self.harms.contains(harm) {
                add(SelectorKind::Harm, harm.as_str());
            }
        }
        let impacts =
            self.impacts.iter().filter(|&&named| is_stopped_by(named, effect.severity, effect.impact));
        if let Some(impact) = impacts.max_by_key(|&&named| (named <= effect.impact, named)) {
            add(SelectorKind::Impact, impact.as_str());
        }
        for rule in effect.rule.iter().chain(&effect.line_rules) {
            if self.has_rule(rule) {
                add(SelectorKind::Rule, rule);
            }
        }
        if self.has_type(resource_type) {
            add(SelectorKind::Type, resource_type);
        }
        stopping
    }

    /// An exception covers exactly what it names, and nothing worse.
    pub fn let_through(&self, effect: &Effect, resource_type: &str) -> bool {
        // To allow downtime is not to allow the data loss that comes with it.
        let are_all_harms_allowed =
            !effect.harms.is_empty() && effect.harms.iter().all(|harm| self.harms.contains(harm));
        are_all_harms_allowed
            || self.severities.contains(&effect.severity)
            || self.impacts.contains(&effect.impact)
            || effect.rule.is_some_and(|rule| self.has_rule(rule))
            || self.has_type(resource_type)
    }

    fn has_rule(&self, rule: &str) -> bool {
        self.rules.iter().any(|named| named == rule)
    }

    fn has_type(&self, resource_type: &str) -> bool {
        self.types.iter().any(|named| pattern::matches(named, resource_type))
    }
}

/// The order of impacts alone would rank a lost database below a roll.
pub fn is_stopped_by(named: Impact, severity: Severity, impact: Impact) -> bool {
    let is_more_alarming = severity > Severity::of_impact(named);
    let may_be_as_bad = impact == Impact::Unknown;
    impact >= named || is_more_alarming || may_be_as_bad
}
