//! Runs the cases that stand beside the rules. docs/own-rules.md says how one is written.

mod sketch;

use itertools::Itertools;

use sketch::Sketch;
pub use sketch::{put, take_unknown};

use crate::analysis;
use crate::catalog::Document;
use crate::catalog::team::TeamRules;
use crate::input::Batch;
use crate::report::{Harm, PlanReport, ResourceReport, Severity};

/// One line of a document's `cases`.
pub struct Case<'a> {
    pub line: &'a str,
    /// The first is the one that the outcome is about.
    resources: Vec<Sketch>,
    outcome: &'a str,
    pub fires: Vec<&'a str>,
    pub near_miss_of: Vec<&'a str>,
}

/// A line that is no case, or a case that does not hold.
#[derive(Debug)]
pub struct Failure<'a> {
    pub line: &'a str,
    pub message: String,
}

pub fn of(document: &Document) -> Result<Vec<Case<'_>>, Failure<'_>> {
    let mut cases = Vec::new();
    for group in &document.cases {
        let given = sketch::read(Vec::new(), &group.given)
            .map_err(|message| Failure { line: &group.given, message })?;
        for line in &group.expect {
            cases.push(Case::read(line, &given).map_err(|message| Failure { line, message })?);
        }
    }
    Ok(cases)
}

impl<'a> Case<'a> {
    fn read(line: &'a str, given: &[Sketch]) -> Result<Self, String> {
        let (steps, expected) = line.rsplit_once("=> ").ok_or("a case is `STEPS => OUTCOME | RULES`")?;
        let (outcome, rules) = expected.split_once('|').unwrap_or((expected, ""));
        let (near_misses, fires): (Vec<&str>, Vec<&str>) =
            rules.split_whitespace().sorted().partition(|rule| rule.starts_with('!'));
        Ok(Self {
            line,
            resources: sketch::read(given.to_vec(), steps)?,
            outcome: outcome.trim(),
            fires,
            near_miss_of: near_misses.into_iter().map(|rule| &rule[1..]).collect(),
        })
    }

    /// The plan, as Terraform's JSON.
    pub fn plan(&self) -> Vec<u8> {
        sketch::plan(&self.resources)
    }

    /// Compares the report of [`Self::plan`] with what the case expects.
    pub fn check(&self, report: &PlanReport) -> Result<(), Failure<'a>> {
        let address = &self.resources[0].address;
        let Some(resource) = report.resources.iter().find(|resource| resource.address == *address) else {
            return Err(Failure { line: self.line, message: "its first resource does not change".into() });
        };
        let found = outcome(resource);
        let fired = fired(resource);
        if found == self.outcome && fired == self.fires {
            return Ok(());
        }
        Err(Failure { line: self.line, message: format!("it gives `{found} | {}`", fired.join(" ")) })
    }
}

/// What became of the cases of a team's rules.
#[derive(Default)]
pub struct Trial<'a> {
    pub held: usize,
    pub failures: Vec<Failure<'a>>,
    /// The rules that no case expects to fire.
    pub never_fired: Vec<&'a str>,
}

pub fn try_team_rules(rules: &TeamRules) -> Trial<'_> {
    let mut trial =
        Trial { never_fired: rules.rules().map(|rule| rule.id.as_str()).collect(), ..Trial::default() };
    for document in rules.documents() {
        let cases = of(document).unwrap_or_else(|failure| {
            trial.failures.push(failure);
            Vec::new()
        });
        for case in cases {
            trial.never_fired.retain(|id| !case.fires.contains(id));
            match case.check(&by_team_alone(&case.plan(), rules)) {
                Ok(()) => trial.held += 1,
                Err(failure) => trial.failures.push(failure),
            }
        }
    }
    trial
}

/// A team's cases leave the built-in rules out, so that no release breaks them.
fn by_team_alone(plan: &[u8], rules: &TeamRules) -> PlanReport {
    let mut batch = Batch::default();
    batch.use_rules(rules.clone());
    batch.add("plan.json", plan);
    let mut report = analysis::report(&batch.finish()).plans.pop().unwrap_or_default();
    for resource in &mut report.resources {
        resource.findings.retain(|finding| finding.evidence.is_of_a_team());
        resource.changes.clear();
        resource.apply_fails = false;
        resource.severity = resource.findings.first().map_or(Severity::Calm, |worst| worst.severity);
        resource.harms = Harm::sorted(resource.findings.iter().flat_map(|finding| &finding.harms));
    }
    report
}

/// Its severity, its harms, and `fails` if the apply does.
pub fn outcome(resource: &ResourceReport) -> String {
    let mut words = vec![resource.severity.as_str()];
    words.extend(resource.harms.iter().map(|harm| harm.as_str()));
    if resource.apply_fails {
        words.push("fails");
    }
    words.join(" ")
}

/// The rules that made a finding or annotated a line, in order of id.
pub fn fired(resource: &ResourceReport) -> Vec<&str> {
    let of_findings = resource.findings.iter().map(|finding| finding.rule.as_str());
    let notes = resource.changes.iter().filter_map(|change| change.annotation.as_ref());
    of_findings.chain(notes.map(|note| note.rule.as_str())).sorted().dedup().collect()
}
