//! Findings that the headline repeats: harms, needless causes, and what a reader would not expect.

use std::cmp::Reverse;

use indexmap::IndexMap;
use itertools::Itertools;

use super::names::name;
use crate::report::facts::Mention;
use crate::report::prose::{count, list};
use crate::report::{Finding, Harm, Impact, PlanReport, ResourceReport};
use crate::sort;

/// More sentences than these would not be read as a headline. The rest is in the findings.
const MOST_MENTIONS: usize = 2;
const MOST_HARMS: usize = 3;

struct Found<'a> {
    resource: &'a ResourceReport,
    finding: &'a Finding,
}

/// The findings that `keep` accepts, by rule.
fn by_rule(plan: &PlanReport, keep: impl Fn(&Finding) -> bool) -> Vec<Vec<Found<'_>>> {
    let mut rules: IndexMap<&str, Vec<Found>> = IndexMap::new();
    for resource in &plan.resources {
        for finding in resource.findings.iter().filter(|finding| keep(finding)) {
            rules.entry(&finding.rule).or_default().push(Found { resource, finding });
        }
    }
    rules.into_values().collect()
}

/// The title of a finding on one resource, or its rule's summary for several.
fn sentence(found: &[Found]) -> String {
    if let [only] = found {
        return format!("{}.", only.finding.title);
    }
    let names = found.iter().map(|found| name(found.resource)).unique();
    format!("{} ({}).", found[0].finding.facts.summary, list(names))
}

pub fn sentences(plan: &PlanReport) -> Vec<String> {
    let is_mentioned = |finding: &Finding| {
        if !finding.harms.is_empty() && is_told_as_harm(finding) {
            return false;
        }
        let is_surprise = finding.facts.mention == Some(Mention::Surprise);
        let explains_verdict =
            finding.impact == plan.verdict && (finding.perpetual || finding.facts.mention.is_some());
        explains_verdict || (is_surprise && plan.verdict < Impact::Unknown)
    };
    let mut rules = by_rule(plan, is_mentioned);
    // One permanent diff comes first, then the causes, then the surprises.
    sort::by_key(&mut rules, |found| (found[0].finding.facts.mention, Reverse(found[0].finding.impact)));
    let permanent = rules.iter().take_while(|found| found[0].finding.facts.mention.is_none()).count();
    rules.drain(permanent.min(1)..permanent);
    rules.iter().take(MOST_MENTIONS).map(|found| sentence(found)).collect()
}

/// A destroyed cluster has a sentence of its own, which says that everything in it goes.
fn is_told_as_harm(finding: &Finding) -> bool {
    finding.impact != Impact::ClusterDestroyed
}

/// What is lost, opened, down or cut off, worst first.
pub fn harms(plan: &PlanReport) -> Vec<String> {
    let mut rules = by_rule(plan, |finding| !finding.harms.is_empty() && is_told_as_harm(finding));
    sort::by_key(&mut rules, |found| {
        let finding = found[0].finding;
        let worst_harm = Harm::ALL.iter().position(|harm| finding.harms.contains(harm));
        (Reverse(finding.effect_severity()), worst_harm)
    });
    let mut sentences: Vec<String> = rules.iter().take(MOST_HARMS).map(|found| sentence(found)).collect();
    let untold: usize = rules.iter().skip(MOST_HARMS).map(Vec::len).sum();
    if untold > 0 {
        sentences.push(format!("The report has {} of harm.", count(untold, "more finding")));
    }
    sentences
}
