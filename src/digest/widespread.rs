//! Findings that several workspaces have.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use itertools::Itertools;

use crate::report::prose::{code, list};
use crate::report::standing::Badge;
use crate::report::{Finding, Impact, Report, Severity};

pub struct Widespread {
    pub severity: Severity,
    /// "Pool destroyed in 14 workspaces".
    pub spread: String,
    pub title: String,
}

/// Groups that differ only in their values would read alike, so they count as one.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct SameWords<'a> {
    severity: Severity,
    apply_fails: bool,
    impact: Impact,
    rule: &'a str,
    attributes: Vec<&'a str>,
}

struct Spread<'a> {
    finding: &'a Finding,
    plans: HashSet<usize>,
}

/// Worst first.
pub fn widespread(report: &Report) -> Vec<Widespread> {
    let mut spreads: BTreeMap<SameWords, Spread> = BTreeMap::new();
    for group in report.groups.iter().filter(|group| group.apply_fails || group.impact > Impact::None) {
        let Some(first) = group.members.first() else { continue };
        let resource = first.resource_in(report);
        let finding = &resource.findings[first.finding];
        let attributes = resource.changes_behind(finding).map(|change| change.facts.attribute.as_str());
        let words = SameWords {
            severity: group.severity,
            apply_fails: group.apply_fails,
            impact: group.impact,
            rule: &group.rule,
            attributes: attributes.unique().collect(),
        };
        let spread = spreads.entry(words).or_insert_with(|| Spread { finding, plans: HashSet::new() });
        spread.plans.extend(group.members.iter().map(|member| member.plan));
    }
    let mut spreads: Vec<_> = spreads.into_iter().filter(|(_, spread)| spread.plans.len() > 1).collect();
    spreads.sort_by_key(|(words, spread)| {
        Reverse((words.severity, words.apply_fails, words.impact, spread.plans.len()))
    });
    spreads.into_iter().map(|(words, spread)| describe(&words.attributes, &spread)).collect()
}

fn describe(attributes: &[&str], Spread { finding, plans }: &Spread) -> Widespread {
    let badge = Badge::of_finding(finding);
    let mut title = finding.facts.summary.to_owned();
    if !attributes.is_empty() {
        title += &format!(" ({})", list(attributes.iter().map(code)));
    }
    Widespread {
        severity: badge.severity,
        spread: format!("{} in {} workspaces", badge.text, plans.len()),
        title,
    }
}
