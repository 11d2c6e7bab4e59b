//! The worst effect in one short sentence or, where there is none to fear, what changes.

use itertools::Itertools;

use super::avoidance::Spared;
use super::clauses::{Naming, capitalised};
use super::edits::{one_edit, what_changes};
use super::happenings::{Happening, Kind, happenings};
use super::outcome::Outcome;
use super::place;
use crate::judge::{Mention, Role};
use crate::prose::{code, count, list, width};
use crate::report::{Action, Evidence, Harm, Impact, Severity};
use crate::results::{ResourceResult, Results};
use crate::words::{Located, all_keep_serving, labels, ranked_resources, short_name, workspace_names};

/// In characters. A longer headline takes a second line on the page, so names give way to counts.
const LONGEST: usize = 76;

pub fn headline(results: &Results) -> String {
    let resources = ranked_resources(results);
    let (happenings, spared) = (&happenings(&resources), &Spared::of(results));
    if let Some(sentence) = without_alarm(results, &resources, happenings, spared) {
        return capitalised(&sentence);
    }
    let wordings = [
        (Naming::Names, Naming::Names),
        (Naming::Names, Naming::Counts),
        (Naming::Names, Naming::Bare),
        (Naming::Counts, Naming::Counts),
        (Naming::Counts, Naming::Bare),
    ];
    let mut sentence = String::new();
    for (first, second) in wordings {
        sentence = Headline { results, happenings, spared, first, second }.sentence();
        if fits(&sentence) {
            break;
        }
    }
    capitalised(&sentence) + &workspace(results, &resources)
}

/// `None` if something is disrupted that says more than the edit does.
fn without_alarm(
    results: &Results,
    resources: &[Located],
    happenings: &[Happening],
    spared: &Spared,
) -> Option<String> {
    if results.severity == Severity::Danger || Outcome::of(results).is_some() {
        return None;
    }
    let alarms = happenings.iter().filter(|it| it.severity >= Severity::Caution).collect_vec();
    match alarms.as_slice() {
        [] => Some(routine(results, resources)),
        [only] if only.is(Impact::ControlPlane) => surprise(resources),
        [only] if only.is(Impact::ResourceDestroyed) => {
            let [replaced] = only.resources.as_slice() else { return None };
            let is_edited =
                replaced.resource.action == Action::Replace && replaced.resource.caused_by.is_empty();
            (is_edited && !spared.has(replaced)).then(|| one_edit(replaced) + &workspace(results, resources))
        }
        _ => None,
    }
}

fn routine(results: &Results, resources: &[Located]) -> String {
    if results.plans.is_empty() {
        return "no plan was read".into();
    }
    if resources.is_empty() && !results.plans.iter().any(|plan| plan.unlisted.has_resources()) {
        return labels::without_changes(&results.plans).into();
    }
    if let Some(surprise) = surprise(resources) {
        return surprise;
    }
    if results.severity == Severity::Calm
        && !resources.is_empty()
        && resources.iter().all(|it| it.resource.perpetual)
    {
        return format!(
            "no disruption is expected, but the plan has {}",
            count(resources.len(), "permanent diff")
        );
    }
    let sentence = what_changes(results, resources);
    // Whoever edits a pool or a cluster fears for its nodes.
    let is_edited = |it: &Located| it.resource.role != Role::Other && it.resource.action == Action::Update;
    if results.severity > Severity::Calm || resources.is_empty() || !resources.iter().all(is_edited) {
        return sentence;
    }
    let mut findings = resources.iter().flat_map(|located| &located.resource.findings);
    let is = if findings.any(|finding| finding.evidence == Evidence::Likely) { "should be" } else { "is" };
    format!("{sentence}. No node {is} recreated")
}

/// A change that leaves every pod running can still hold something that the reader would not expect.
fn surprise(resources: &[Located]) -> Option<String> {
    let mut findings = resources.iter().flat_map(|located| &located.resource.findings);
    let surprise = findings.find(|finding| finding.mention == Some(Mention::Surprise))?;
    Some(if fits(surprise.title()) { surprise.title().into() } else { surprise.rule.summary.to_string() })
}

/// Among several workspaces, it names the only one with the worst changes.
fn workspace(results: &Results, resources: &[Located]) -> String {
    let alarming = resources.iter().filter(|located| located.resource.severity == results.severity);
    let place = alarming.map(|located| &located.plan.name).all_equal_value().ok();
    let index = results.plans.iter().position(|plan| Some(&plan.name) == place);
    match index {
        Some(index) if results.is_fleet() && place::gaps(results).is_empty() => {
            format!(", in {}", code(&workspace_names(&results.plans)[index]))
        }
        _ => String::new(),
    }
}

fn fits(sentence: &str) -> bool {
    width(sentence) <= LONGEST
}

struct Headline<'a> {
    results: &'a Results,
    happenings: &'a [Happening<'a>],
    spared: &'a Spared<'a>,
    first: Naming,
    second: Naming,
}

impl Headline<'_> {
    fn sentence(&self) -> String {
        let worst = self.happenings.first().filter(|worst| worst.severity >= Severity::Caution);
        let gaps = list(place::gaps(self.results));
        if !gaps.is_empty() {
            return match worst {
                Some(worst) => format!("{}, and {gaps}", worst.clause(self.first)),
                None => format!("{gaps}, so the full effect is not known"),
            };
        }
        if let Some(outcome) = Outcome::of(self.results) {
            // What was seen of the workloads is a fact of its own.
            let is_effect = |it: &&Happening| matches!(it.kind, Kind::Impact(_) | Kind::Harm(_));
            let worst = self.happenings.iter().find(is_effect).filter(|it| it.severity >= Severity::Caution);
            return outcome.headline(worst.map(|worst| worst.clause(self.first)));
        }
        if let Some(sentence) = self.failure(worst) {
            return sentence;
        }
        match self.happenings {
            [] => routine(self.results, &ranked_resources(self.results)),
            [worst, ..] => self.effects(worst),
        }
    }

    fn failure(&self, worst: Option<&Happening>) -> Option<String> {
        let has_failed =
            |resource: &&ResourceResult| resource.applied.as_ref().is_some_and(|it| it.error.is_some());
        let (failing, fails) = match self.results.resources().find(has_failed) {
            Some(resource) => (resource, "failed"),
            None => (self.results.resources().find(|resource| resource.apply_fails)?, "fails"),
        };
        let apply = if self.results.is_fleet() { "an apply" } else { "the apply" };
        Some(match worst {
            Some(worst) if worst.is_held_back => format!("{}, but {apply} {fails}", worst.clause(self.first)),
            Some(worst) => format!("{}, and {apply} {fails}", worst.clause(self.first)),
            None if self.first == Naming::Counts => format!("{apply} {fails}"),
            None => format!("{apply} {fails} at {}", code(short_name(failing))),
        })
    }

    fn effects(&self, worst: &Happening) -> String {
        let clause = worst.clause(self.first);
        let matters_more = |other: &Happening| other.kind != Kind::WorkloadsAtRisk && adds_to(worst, other);
        if let Some(serving) = all_keep_serving(self.results)
            && (worst.is(Impact::NodesRecreated) || worst.is(Impact::NodesRemoved))
            && !self.happenings.iter().any(matters_more)
        {
            return format!("{clause}, and {serving}");
        }
        if let Some(next) = self.happenings.iter().find(|other| adds_to(worst, other)) {
            // A resource is named once, in the clause that says what is done to it.
            let (first, second, naming) = match (worst.kind, next.kind) {
                (Kind::Harm(_), Kind::Impact(_)) if worst.resources == next.resources => {
                    (next, worst, Naming::Bare)
                }
                (Kind::Impact(_), Kind::Harm(_) | Kind::WorkloadsAtRisk)
                | (_, Kind::Harm(Harm::AccessLoss))
                    if worst.resources == next.resources =>
                {
                    (worst, next, Naming::Bare)
                }
                _ => (worst, next, self.second),
            };
            return format!("{}, and {}", first.clause(self.first), second.clause(naming));
        }
        if !worst.is(Impact::Unknown) && worst.resources.iter().all(|located| self.spared.has(located)) {
            return format!("{clause}, which can be avoided");
        }
        // A rule says what is harmed more exactly than a clause that must suit any resource. But among
        // several workspaces, a name alone does not say what is lost.
        if let (Kind::Harm(_), [only]) = (worst.kind, worst.findings.as_slice())
            && (self.results.plans.len() == 1 || worst.kind != Kind::Harm(Harm::DataLoss))
            && fits(only.title())
        {
            return only.title().into();
        }
        clause
    }
}

/// Whether a second clause would tell the reader something more that matters.
fn adds_to(worst: &Happening, other: &Happening) -> bool {
    if other.kind == worst.kind || other.severity < Severity::Caution {
        return false;
    }
    if worst.is(Impact::ClusterDestroyed) && other.is(Impact::PoolDestroyed) {
        return false;
    }
    // The count of workloads says it better.
    if worst.kind == Kind::WorkloadsDown
        && other.kind == Kind::Harm(Harm::Downtime)
        && worst.resources == other.resources
    {
        return other.empties_clusters();
    }
    // These two come with many a worse change, and beside it they are small.
    let is_minor = other.is(Impact::ResourceDestroyed) || other.is(Impact::ControlPlane);
    !is_minor || worst.is(Impact::Unknown)
}
