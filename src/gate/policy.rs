//! What blocks and what is let through, for each pattern of plan names.

use serde::{Deserialize, Serialize};

use super::pattern;
use crate::report::{Harm, Impact, ResourceReport, Selector, SelectorKind, Severity};

/// The first section with a pattern that matches a plan's name decides for that plan.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Policy(pub(super) Vec<Section>);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Section {
    pub patterns: Vec<String>,
    pub block: Selectors,
    pub allow: Selectors,
}

/// Each name selects exactly itself, and not what is worse.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Selectors {
    pub severities: Vec<Severity>,
    pub harms: Vec<Harm>,
    pub impacts: Vec<Impact>,
    pub rules: Vec<String>,
    /// Patterns of resource types.
    pub types: Vec<String>,
}

/// One thing that a change does. Each is judged alone, so that letting one through never hides another.
struct Effect<'a> {
    severity: Severity,
    harms: &'a [Harm],
    impact: Impact,
    rule: Option<&'a str>,
    /// The rules that explain single lines of the finding. They can block it, but not let it through.
    line_rules: Vec<&'a str>,
}

impl Policy {
    /// The section for a plan, and the pattern that chose it.
    pub fn section_for(&self, plan_name: &str) -> Option<(&str, &Section)> {
        let name = without_dot(plan_name);
        for section in &self.0 {
            let found = section.patterns.iter().find(|it| pattern::matches(without_dot(it), name));
            if let Some(pattern) = found {
                return Some((pattern, section));
            }
        }
        None
    }
}

/// `./prod` and `prod` are one folder.
pub fn without_dot(name: &str) -> &str {
    name.strip_prefix("./").unwrap_or(name)
}

impl Section {
    pub fn blocks_anything(&self) -> bool {
        self.block != Selectors::default()
    }

    /// The selectors that block the resource, with repeats.
    pub fn blocking(&self, resource: &ResourceReport) -> Vec<Selector> {
        let mut blocking = Vec::new();
        for effect in effects(resource) {
            if !self.allow.lets_through(&effect, &resource.resource_type) {
                blocking.extend(self.block.matching(&effect, &resource.resource_type));
            }
        }
        blocking
    }
}

fn effects(resource: &ResourceReport) -> Vec<Effect<'_>> {
    let mut effects = Vec::new();
    for finding in &resource.findings {
        effects.push(Effect {
            severity: finding.severity,
            harms: &finding.harms,
            impact: finding.impact,
            rule: Some(&finding.rule),
            line_rules: finding.facts.lines.iter().filter_map(|line| line.rule).collect(),
        });
    }
    let is_told_by_findings = effects.iter().any(|effect| effect.impact >= resource.impact)
        && effects.iter().any(|effect| effect.severity >= resource.severity);
    if !is_told_by_findings {
        let (severity, impact) = (resource.severity, resource.impact);
        effects.push(Effect { severity, harms: &[], impact, rule: None, line_rules: Vec::new() });
    }
    effects
}

impl Selectors {
    fn matching(&self, effect: &Effect, resource_type: &str) -> Vec<Selector> {
        let mut matching = Vec::new();
        let mut add = |kind: SelectorKind, name: &str| matching.push(Selector { kind, name: name.into() });
        if self.severities.contains(&effect.severity) {
            add(SelectorKind::Severity, effect.severity.as_str());
        }
        for harm in effect.harms {
            if self.harms.contains(harm) {
                add(SelectorKind::Harm, harm.as_str());
            }
        }
        if self.impacts.contains(&effect.impact) {
            add(SelectorKind::Impact, effect.impact.as_str());
        }
        for rule in effect.rule.iter().chain(&effect.line_rules) {
            if self.has_rule(rule) {
                add(SelectorKind::Rule, rule);
            }
        }
        if self.has_type(resource_type) {
            add(SelectorKind::Type, resource_type);
        }
        matching
    }

    fn lets_through(&self, effect: &Effect, resource_type: &str) -> bool {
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
