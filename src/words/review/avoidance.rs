//! What the fixes can avoid while the edit keeps its purpose, and what then remains.

use serde::{Deserialize, Serialize};

use super::clauses::Naming;
use super::happenings::happenings_among;
use super::place;
use crate::groups::Distinct;
use crate::judge::{Finding, Mention};
use crate::plan::Value;
use crate::report::{Action, Impact, Severity};
use crate::results::{ResourceResult, Results};
use crate::words::Located;
use crate::words::effect::times_out;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Avoidable {
    /// It comes with the edit, so only another edit avoids it.
    #[default]
    No,
    Partly,
    Entirely,
}

/// Nobody asked for what this finding describes.
pub fn is_needless(finding: &Finding) -> bool {
    finding.perpetual || finding.mention == Some(Mention::Cause)
}

pub fn is_destroyed(resource: &ResourceResult) -> bool {
    matches!(resource.action, Action::Delete | Action::Replace) || resource.impact >= Impact::PoolDestroyed
}

/// The resources that the fixes leave undisturbed, by the name of their plan and their address.
pub struct Spared<'a>(Distinct<(&'a str, &'a str)>);

impl<'a> Spared<'a> {
    pub fn of(results: &'a Results) -> Self {
        let mut spared = Distinct::default();
        for plan in &results.plans {
            let by_own_fix = plan.resources.iter().filter(|resource| is_spared_by_own_fix(resource));
            let by_own_fix: Distinct<&str> = by_own_fix.map(|resource| resource.address.as_str()).collect();
            for resource in &plan.resources {
                let cause_is_spared =
                    resource.caused_by.iter().any(|cause| by_own_fix.contains(cause.as_str()));
                // A new value that is known was written by someone, and stays when the cause goes.
                let only_follows = resource.telling_changes().all(|change| *change.after == Value::Unknown);
                if by_own_fix.contains(resource.address.as_str()) || (cause_is_spared && only_follows) {
                    spared.insert((plan.name.as_str(), resource.address.as_str()));
                }
            }
        }
        Self(spared)
    }

    pub fn has(&self, located: &Located) -> bool {
        let is_live = located.resource.deposed.is_none();
        is_live && self.0.contains(&(located.plan.name.as_str(), located.resource.address.as_str()))
    }

    pub fn avoids(&self, located: &Located, finding: &Finding) -> bool {
        let goes_by_itself = is_needless(finding) && !is_destroyed(located.resource);
        self.has(located) || goes_by_itself || finding.is_avoidable
    }

    pub fn how_much<'f>(&self, findings: impl IntoIterator<Item = (Located<'f>, &'f Finding)>) -> Avoidable {
        let (mut some_go, mut some_stay) = (false, false);
        for (located, finding) in findings {
            if self.avoids(&located, finding) {
                some_go = true;
            } else if finding.severity() >= Severity::Caution {
                some_stay = true;
            }
        }
        match (some_go, some_stay) {
            (false, _) => Avoidable::No,
            (true, true) => Avoidable::Partly,
            (true, false) => Avoidable::Entirely,
        }
    }
}

fn is_spared_by_own_fix(resource: &ResourceResult) -> bool {
    let needless: Vec<&Finding> = resource.findings.iter().filter(|finding| is_needless(finding)).collect();
    if needless.is_empty() {
        return false;
    }
    let lines = needless.iter().flat_map(|finding| &finding.lines);
    let explained: Distinct<usize> = lines.map(|line| line.change).collect();
    if !is_destroyed(resource) {
        let goes_with_them = |finding: &Finding| {
            let lines = finding.lines.iter().map(|line| line.change);
            let mut real = lines.filter(|&line| !resource.changes.leaves[line].is_still_unset()).peekable();
            real.peek().is_some() && real.all(|line| explained.contains(&line))
        };
        let mut alarming = resource.findings.iter().filter(|finding| finding.severity() >= Severity::Caution);
        return alarming
            .all(|finding| is_needless(finding) || finding.is_avoidable || goes_with_them(finding));
    }
    if needless.iter().any(|finding| finding.mention == Some(Mention::Cause)) {
        return true;
    }
    let mut changes = resource.changes.leaves.iter().enumerate();
    resource.reason.is_none() && changes.all(|(index, change)| !change.forces || explained.contains(&index))
}

/// Whether the disruption in the whole report can be avoided. A calm permanent diff is no disruption.
pub fn overall(resources: &[Located], spared: &Spared) -> Avoidable {
    let mut findings = Vec::new();
    for located in resources {
        for finding in &located.resource.findings {
            if finding.severity() >= Severity::Caution || (finding.timeout.is_some() && finding.is_avoidable)
            {
                findings.push((*located, finding));
            }
        }
    }
    spared.how_much(findings)
}

/// The worst that is still to come after the fixes, as a clause.
pub fn worst_remaining(resources: &[Located], spared: &Spared) -> Option<String> {
    let remaining = happenings_among(resources, &|located, finding| !spared.avoids(located, finding));
    let worst = remaining.first()?;
    let more = if remaining.len() > 1 { ", among other effects" } else { "" };
    Some(worst.clause(Naming::Names) + more)
}

pub fn what_remains(results: &Results, resources: &[Located], spared: &Spared) -> Option<String> {
    let avoidable = overall(resources, spared);
    if avoidable == Avoidable::No {
        return None;
    }
    let gains_time = resources.iter().any(|located| times_out(located.resource) && !spared.has(located));
    let still_fails = resources.iter().any(|located| {
        let mut failures = located.resource.findings.iter().filter(|finding| finding.apply_fails);
        failures.any(|finding| finding.timeout.is_none() && !spared.avoids(located, finding))
    });
    let mut sentence = match worst_remaining(resources, spared) {
        Some(clause) if still_fails => format!("the apply is still expected to fail, and {clause}."),
        Some(clause) if gains_time => format!("the apply has time to finish, but {clause}."),
        Some(clause) => format!("the rest still happens: {clause}."),
        None if avoidable == Avoidable::Partly => "the apply is still expected to fail.".into(),
        None => "none of this should happen. Plan again to check.".into(),
    };
    if !place::gaps(results).is_empty() {
        sentence += " What the inputs leave out is still not known.";
    }
    Some(sentence)
}
