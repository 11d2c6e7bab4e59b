//! Findings with one cause are one problem, with one best fix.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::avoidance::{Avoidable, Spared, is_destroyed, is_needless};
use super::clauses::{Naming, capitalised};
use super::happenings::happenings_among;
use super::steps::{Advised, Step, StepWriter, is_still_a_problem};
use crate::diff::Leaf;
use crate::groups::{Map, distinct, firsts, groups};
use crate::judge::Finding;
use crate::plan::Value;
use crate::prose::{self, code, located, shorten};
use crate::report::{Action, Evidence, Harm, Impact, Member, Severity, Status};
use crate::results::{Caveat, Results};
use crate::sort;
use crate::words::badge::Badge;
use crate::words::{Located, short_name};

/// In bytes. It keeps a review small whatever a plan's names are.
const LONGEST_NAME: usize = 400;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Problem {
    pub badge: Badge,
    /// What is wrong, without a full stop.
    pub title: String,
    pub avoidable: Avoidable,
    pub fix: Step,
    /// The other remedies of its findings, to be folded.
    pub other_ways: Vec<Step>,
    pub other_ways_left_out: usize,
    /// Its worst finding, which no other problem has. A problem with an input has none.
    pub worst: Option<Member>,
    /// The resources behind it, worst first.
    pub resources: Vec<ResourceRef>,
    pub resources_left_out: usize,
    /// What each rule behind it says.
    pub claims: Vec<Claim>,
    pub claims_left_out: usize,
}

/// The names here are the user's own text, not prose.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ResourceRef {
    pub plan_name: String,
    pub name: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Claim {
    pub rule: String,
    /// The title and the explanation are those of the first resource that the rule speaks of.
    pub title: String,
    pub explanation: String,
    /// How many more resources it speaks of.
    pub others: usize,
    pub evidence: Evidence,
    pub sources: Vec<String>,
}

pub struct Problems {
    pub shown: Vec<Problem>,
    pub left_out: usize,
}

#[derive(Clone, Copy)]
struct Found<'a> {
    member: Member,
    located: Located<'a>,
    finding: &'a Finding,
}

/// What the findings of one plan share when they have one cause.
#[derive(PartialEq, Eq, Hash)]
enum Cause<'a> {
    /// The replacement or deletion of the resource at this address.
    Destruction(&'a str),
    /// The roll of the resource with this index.
    Roll(usize),
    /// A changed line of a resource.
    Line {
        resource: usize,
        change: usize,
    },
    Alone(Member),
}

/// Causes that call for the same step are told once.
#[derive(PartialEq, Eq, Hash)]
struct SameStep<'a> {
    title: Option<&'a str>,
    /// `None` for workloads, where one fix often cures troubles of several kinds.
    effect: Option<(Severity, Impact, &'a [Harm])>,
}

#[derive(Default)]
struct Draft<'a> {
    found: Vec<Found<'a>>,
    /// The findings whose first remedies make up the best fix.
    to_fix: Vec<Found<'a>>,
}

/// Worst first.
fn drafts<'a>(results: &'a Results, spared: &Spared) -> Vec<Draft<'a>> {
    let mut drafts: Map<SameStep, Draft> = Map::default();
    for mut found in by_cause(results, spared) {
        sort::by_key(&mut found, |found| Reverse(rank(found.finding)));
        let Some(best) = found.iter().min_by_key(|found| Reverse(fix_rank(found, spared))) else { continue };
        let (worst, title) = (found[0].finding, first_remedy(best.finding));
        let effect = match worst.about_workloads {
            Some(_) => None,
            None => Some((worst.severity(), worst.impact, &worst.harms[..])),
        };
        let draft = drafts.get_or_default(SameStep { title, effect });
        draft.to_fix.extend(found.iter().filter(|found| first_remedy(found.finding) == title));
        draft.found.extend(found);
    }
    let mut drafts = drafts.into_values();
    for draft in drafts.iter_mut().filter(|draft| draft.found[0].finding.about_workloads.is_some()) {
        sort::by_key(&mut draft.found, |found| Reverse(rank(found.finding)));
    }
    sort::by_key(&mut drafts, |draft| Reverse(rank(draft.found[0].finding)));
    drafts
}

/// All the findings of the problem whose worst one is given, even those that it has no room to list.
pub fn findings_behind(results: &Results, worst: Member) -> Vec<Member> {
    let draft =
        drafts(results, &Spared::of(results)).into_iter().find(|draft| draft.found[0].member == worst);
    draft.iter().flat_map(|draft| &draft.found).map(|found| found.member).collect()
}

pub fn list(results: &Results, spared: &Spared, most_problems: usize, most_items: usize) -> Problems {
    let drafts = drafts(results, spared);
    let gaps = input_problems(results);
    let left_out = (drafts.len() + gaps.len()).saturating_sub(most_problems);
    let mut shown: Vec<Problem> = Vec::new();
    for draft in drafts.iter().take(most_problems.saturating_sub(gaps.len())) {
        shown.push(draft.problem(spared, results.is_fleet(), most_items));
    }
    // Real harm comes before an input that is only not whole. But a plan that failed cannot be applied at all.
    let has_all_failed = results.plans.iter().all(|plan| plan.status == Status::Errored);
    let is_before = |problem: &&Problem| problem.badge.severity == Severity::Danger && !has_all_failed;
    let dangers = shown.iter().take_while(is_before).count();
    shown.splice(dangers..dangers, gaps);
    Problems { shown, left_out }
}

fn first_remedy(finding: &Finding) -> Option<&str> {
    finding.remedies.first().map(|remedy| remedy.title.as_str())
}

/// A greater value is worse.
fn rank(finding: &Finding) -> impl Ord + use<> {
    let worst_harm = Harm::ALL.iter().rev().rposition(|harm| finding.harms.contains(harm));
    let takes_cluster = finding.impact == Impact::ClusterDestroyed;
    let loses_data = finding.harms.contains(&Harm::DataLoss);
    (finding.severity(), takes_cluster, loses_data, finding.impact, worst_harm, finding.leads)
}

/// A greater value has the better remedy: one that removes the cause, then one that lets the apply finish.
fn fix_rank(Found { located, finding, .. }: &Found, spared: &Spared) -> impl Ord + use<> {
    let removes_cause = is_needless(finding) && spared.avoids(located, finding);
    let is_about_nodes = finding.about_workloads.is_none();
    (is_about_nodes, removes_cause, finding.apply_fails, finding.timeout.is_some(), finding.is_avoidable)
}

fn by_cause<'a>(results: &'a Results, spared: &Spared) -> Vec<Vec<Found<'a>>> {
    let mut all = Vec::new();
    for (plan_index, plan) in results.plans.iter().enumerate() {
        for (resource_index, resource) in plan.resources.iter().enumerate() {
            for (finding_index, finding) in resource.findings.iter().enumerate() {
                let located = Located { plan, resource };
                if is_still_a_problem(&located, finding) {
                    let member =
                        Member { plan: plan_index, resource: resource_index, finding: finding_index };
                    all.push(Found { member, located, finding });
                }
            }
        }
    }
    groups(&all, |found| (found.member.plan, cause(&found, spared)))
}

fn cause<'a>(found: &Found<'a>, spared: &Spared) -> Cause<'a> {
    let (resource, finding) = (found.located.resource, found.finding);
    let first_cause = resource.caused_by.last();
    // A workload needs a step of its own, unless the fix keeps its nodes or it has no cluster left.
    let is_moot = resource.impact == Impact::ClusterDestroyed
        || (is_destroyed(resource) && resource.action != Action::Update && spared.has(&found.located));
    if finding.is_of_a_team() || (finding.about_workloads.is_some() && !is_moot) {
        return Cause::Alone(found.member);
    }
    if is_destroyed(resource) && resource.action != Action::Update {
        return Cause::Destruction(first_cause.unwrap_or(&resource.address));
    }
    let follows = |change: &Leaf| *change.after == Value::Unknown;
    if let Some(address) = first_cause
        && resource.changes_behind(finding).any(follows)
    {
        return Cause::Destruction(address);
    }
    // A harm needs a step of its own, even where a roll comes with it.
    if finding.timeout.is_some() || (finding.impact == Impact::NodesRecreated && finding.harms.is_empty()) {
        return Cause::Roll(found.member.resource);
    }
    match finding.lines.first() {
        Some(line) => Cause::Line { resource: found.member.resource, change: line.change },
        None => Cause::Alone(found.member),
    }
}

impl Problem {
    /// The resources behind it, as prose: "`web` and `batch`".
    pub fn names(&self, names_plans: bool) -> String {
        let name = |resource: &ResourceRef| located(&resource.name, &resource.plan_name, names_plans);
        let unlisted = std::iter::repeat_n(String::new(), self.resources_left_out);
        prose::list(self.resources.iter().map(name).chain(unlisted))
    }

    /// The workspaces that it is in, as prose.
    pub fn workspaces(&self) -> String {
        let names = distinct(self.resources.iter().map(|it| code(&it.plan_name)));
        if self.resources_left_out > 0 && names.len() > 1 {
            return format!("{} and others", names[0]);
        }
        prose::list(names)
    }

    /// What its fix is for, as prose: its resources or, if it has none, its title.
    pub fn subject(&self, names_plans: bool) -> String {
        if self.resources.is_empty() { self.title.clone() } else { self.names(names_plans) }
    }
}

impl Draft<'_> {
    fn problem(&self, spared: &Spared, names_plans: bool, most: usize) -> Problem {
        let resources = one_for_each_resource(&self.found);
        let fixed = one_for_each_resource(&self.to_fix).len();
        let writer = StepWriter { resources: fixed, names_plans, most_variants: most };
        let mut best = Vec::new();
        for found in &self.to_fix {
            if let Some(remedy) = found.finding.remedies.first() {
                best.push(Advised { located: found.located, remedy });
            }
        }
        let fix = writer.step(&best);

        let writer = StepWriter { resources: resources.len(), ..writer };
        let other_ways = self.other_ways(&fix);
        let claims = groups(&self.found, |found| (&found.finding.rule.id, found.finding.evidence));
        Problem {
            badge: Badge::of_finding(self.found[0].finding),
            title: self.title(&resources),
            avoidable: spared.how_much(self.found.iter().map(|found| (found.located, found.finding))),
            fix,
            other_ways: other_ways.iter().take(most).map(|advised| writer.step(advised)).collect(),
            other_ways_left_out: other_ways.len().saturating_sub(most),
            worst: Some(self.found[0].member),
            resources: resources.iter().take(most).map(reference).collect(),
            resources_left_out: resources.len().saturating_sub(most),
            claims: claims.iter().take(most).map(|found| claim(found)).collect(),
            claims_left_out: claims.len().saturating_sub(most),
        }
    }

    fn other_ways(&self, fix: &Step) -> Vec<Vec<Advised<'_>>> {
        let mut ways = Vec::new();
        for Found { located, finding, .. } in &self.found {
            for (index, remedy) in finding.remedies.iter().enumerate() {
                if index > 0 || remedy.title != fix.title {
                    ways.push(Advised { located: *located, remedy });
                }
            }
        }
        groups(&ways, |way| &way.remedy.title)
    }

    /// One finding's title names one resource and one edit, so it cannot stand for several.
    fn title(&self, resources: &[Found]) -> String {
        let worst = self.found[0].finding;
        let peers: Vec<&Found> =
            self.found.iter().filter(|found| rank(found.finding) >= rank(worst)).collect();
        if peers.len() == 1 {
            return worst.title().into();
        }
        let resources: Vec<Located> = resources.iter().map(|found| found.located).collect();
        let is_alike = |finding: &Finding| finding.impact == worst.impact && finding.harms == worst.harms;
        if !peers.iter().all(|found| found.finding.rule.id == worst.rule.id)
            && let Some(happening) = happenings_among(&resources, &|_, finding| is_alike(finding)).first()
        {
            return capitalised(&happening.clause(Naming::Names));
        }
        let names =
            distinct(peers.iter().map(|found| short_name(found.located.resource))).into_iter().map(code);
        format!("{} ({})", worst.rule.summary, prose::list(names))
    }
}

fn one_for_each_resource<'a>(found: &[Found<'a>]) -> Vec<Found<'a>> {
    firsts(found, |found| (found.member.plan, found.member.resource))
}

fn reference(Found { located, .. }: &Found) -> ResourceRef {
    let cut = |text: &str| shorten(text, LONGEST_NAME).into_owned();
    ResourceRef { plan_name: cut(&located.plan.name), name: cut(short_name(located.resource)) }
}

fn claim(of_one_rule: &[Found]) -> Claim {
    let first = of_one_rule[0].finding;
    Claim {
        rule: first.rule.id.clone(),
        title: first.title().into(),
        explanation: first.explanation(),
        others: of_one_rule.len() - 1,
        evidence: first.evidence,
        sources: first.sources(),
    }
}

/// One problem for each way in which inputs are not whole.
fn input_problems(results: &Results) -> Vec<Problem> {
    let with_status = |status| {
        let plans = results.plans.iter().filter(|plan| plan.status == status);
        prose::list(plans.map(|plan| code(&plan.name)))
    };
    let failed = with_status(Status::Errored);
    let unread = prose::list(results.errors.iter().map(|unread| code(&unread.name)));
    let partial = with_status(Status::Incomplete);
    let mut problems = Vec::new();
    if !failed.is_empty() {
        let title = format!("Terraform stopped on an error in {failed}");
        let fix = Step::plain("Fix the error, then plan again", "Changes may be missing until then.");
        problems.push(plain_problem(Badge::of_caveat(Caveat::Errored), title, fix));
    }
    if !unread.is_empty() {
        let title = format!("{unread} could not be read");
        let fix = Step::plain(
            "Give every plan in a form that can be read",
            "`terraform show -json tfplan` writes one.",
        );
        problems.push(plain_problem(Badge::of_caveat(Caveat::Unread), title, fix));
    }
    if !partial.is_empty() {
        let title = format!("Changes may be missing from {partial}");
        let fix = Step::plain("Review a whole plan", "What is left out is not assessed.");
        problems.push(plain_problem(Badge::of_caveat(Caveat::Incomplete), title, fix));
    }
    problems
}

/// One that no finding is behind.
pub fn plain_problem(badge: Badge, title: String, fix: Step) -> Problem {
    Problem {
        badge,
        title,
        avoidable: Avoidable::No,
        fix,
        other_ways: Vec::new(),
        other_ways_left_out: 0,
        worst: None,
        resources: Vec::new(),
        resources_left_out: 0,
        claims: Vec::new(),
        claims_left_out: 0,
    }
}
