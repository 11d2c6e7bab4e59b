//! Decides whether the plans of a report may be applied. The decision is monotonic: making a change worse,
//! or adding an input, never turns blocked into passed.

pub mod accept;
mod fingerprint;
mod pattern;
mod policy;
#[cfg(feature = "cli")]
mod policy_file;
mod selectors;

use serde::Serialize;

pub use fingerprint::{fingerprint, object_attributes, parse_fingerprint};
pub use pattern::tidy;
pub use policy::Whereabouts;
use policy::{Pattern, Policy};
#[cfg(feature = "cli")]
pub use policy_file::read_policy;
pub use selectors::Threshold;
use selectors::{Effect, Selectors};

use crate::fields::keyed;
use crate::groups::{Distinct, Map, distinct};
use crate::report::{
    Evidence, Gate, GateCause, GateEntry, Impact, Report, ResourceReport, Selector, Severity, Status,
};
use crate::results::{PlanResult, ResourceResult, Results};

/// What the user asked of the gate. A saved report stores it, so no field is ever renamed.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Terms {
    pub fail_on: Vec<Threshold>,
    pub policy: Option<Policy>,
    /// The fingerprints that may pass.
    pub approved: Vec<String>,
    /// For a plan's name, the names that the policy is matched against in its place.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub names: Vec<(String, Vec<String>)>,
}

keyed!(Terms, Ignored, fail_on, policy, approved, names);

/// What stops the changes of one plan.
struct Guard<'a> {
    flag: &'a Selectors,
    /// Only those whose sections block anything.
    patterns: Vec<&'a Pattern<'a>>,
}

impl Report {
    /// Whether `--fail-on threshold` blocks.
    pub fn reaches(&self, threshold: Impact) -> bool {
        let stops = |severity, impact| selectors::is_stopped_by(threshold, severity, impact);
        let blocks = |resource: &ResourceReport| {
            let is_stopped = stops(resource.severity, resource.impact)
                || resource.untold_impact.is_some_and(|impact| stops(Severity::of_impact(impact), impact))
                || resource.findings.iter().any(|finding| stops(finding.severity, finding.impact));
            resource.apply_fails || (is_stopped && resource.accepted.is_none())
        };
        stops(Severity::Calm, Impact::None)
            || !self.errors.is_empty()
            || self
                .plans
                .iter()
                .any(|plan| plan.status != Status::Complete || plan.resources.iter().any(blocks))
    }
}

pub fn decide(terms: &Terms, results: &Results) -> Gate {
    let flag = Selectors::of_thresholds(&terms.fail_on);
    let patterns = terms.policy.as_ref().map(Policy::patterns);
    let names: Map<_, _> = terms.names.iter().map(|(plan, names)| (plan, names.as_slice())).collect();

    let mut gate = Gate::default();
    for unread in &results.errors {
        gate.blocked.push(whole(&unread.name, GateCause::Unread));
    }
    for plan in &results.plans {
        let mut guard = Guard { flag: &flag, patterns: Vec::new() };
        if let Some(patterns) = &patterns {
            for name in names.get(&plan.name).copied().unwrap_or(std::slice::from_ref(&plan.name)) {
                match patterns.first_match(name) {
                    Some(pattern) if pattern.section.block.is_empty() => {}
                    Some(pattern) => guard.patterns.push(pattern),
                    None => gate.blocked.push(whole(&plan.name, GateCause::NoPattern)),
                }
            }
        }
        guard.judge(plan, &mut gate);
    }
    approve(&terms.approved, results, &mut gate);

    // Every report is at least calm, even one without a change.
    let matched = flag.stopping(&Effect::NOTHING, "");
    if gate.blocked.is_empty() && !matched.is_empty() {
        gate.blocked.push(GateEntry { matched, ..GateEntry::default() });
    }
    gate.passed = gate.blocked.is_empty();
    gate
}

fn whole(input: &str, cause: GateCause) -> GateEntry {
    GateEntry { cause, plan: Some(input.into()), ..GateEntry::default() }
}

impl Guard<'_> {
    fn judge(&self, plan: &PlanResult, gate: &mut Gate) {
        if self.patterns.is_empty() && self.flag.is_empty() {
            return;
        }
        let first_pattern = self.patterns.first().map(|pattern| pattern.written);
        // What a plan does not show may be just what the gate is there to stop.
        if plan.status != Status::Complete {
            let cause =
                if plan.status == Status::Errored { GateCause::Errored } else { GateCause::Incomplete };
            gate.blocked
                .push(GateEntry { pattern: first_pattern.map(Into::into), ..whole(&plan.name, cause) });
        }
        for resource in &plan.resources {
            let (mut pattern, matched) = self.stopping(resource);
            let mut cause = GateCause::Selected;
            if resource.apply_fails {
                (cause, pattern) = (GateCause::ApplyFails, pattern.or(first_pattern));
            } else if matched.is_empty() {
                continue;
            }
            let entry = GateEntry {
                address: Some(resource.address.clone()),
                fingerprint: (!is_sure_to_fail(resource)).then(|| resource.fingerprint.clone()),
                pattern: pattern.map(Into::into),
                matched,
                ..whole(&plan.name, cause)
            };
            if resource.accepted.is_some() && !resource.apply_fails {
                gate.approved.push(entry);
            } else {
                gate.blocked.push(entry);
            }
        }
    }

    /// The selectors that stop the resource, and the first pattern whose section does.
    fn stopping(&self, resource: &ResourceResult) -> (Option<&str>, Vec<Selector>) {
        let (effects, kind) = (selectors::effects(resource), &resource.resource_type);
        let (mut first, mut matched) = (None, Vec::new());
        for Pattern { written, section, .. } in &self.patterns {
            for effect in effects.iter().filter(|effect| !section.allow.let_through(effect, kind)) {
                matched.extend(section.block.stopping(effect, kind));
            }
            if first.is_none() && !matched.is_empty() {
                first = Some(*written);
            }
        }
        matched.extend(effects.iter().flat_map(|effect| self.flag.stopping(effect, kind)));
        (first, distinct(matched))
    }
}

/// A failure that is only inferred can be approved, or one wrong guess would stop a team for good.
fn is_sure_to_fail(resource: &ResourceResult) -> bool {
    let mut failures = resource.findings.iter().filter(|finding| finding.apply_fails);
    failures.any(|failure| !matches!(failure.evidence, Evidence::Likely | Evidence::NotEstablished))
}

fn approve(approvals: &[String], results: &Results, gate: &mut Gate) {
    let approved: Distinct<&String> = approvals.iter().collect();
    let is_approved = |fingerprint: &Option<String>| fingerprint.iter().any(|it| approved.contains(it));

    // One more approval of a single change must not make an approval of them all lapse.
    let of_all = fingerprint::of_entries(&gate.blocked);
    gate.approved.extend(gate.blocked.extract_if(.., |entry| is_approved(&entry.fingerprint)));
    gate.fingerprint = fingerprint::of_entries(&gate.blocked);
    if is_approved(&of_all) || is_approved(&gate.fingerprint) {
        gate.approved.extend(gate.blocked.extract_if(.., |entry| entry.fingerprint.is_some()));
    }

    let of_resources = results.resources().map(|resource| &resource.fingerprint);
    let present: Distinct<&String> = of_resources.chain(&of_all).chain(&gate.fingerprint).collect();
    gate.unused_approvals = distinct(approvals.iter().filter(|it| !present.contains(it)).cloned());
}
