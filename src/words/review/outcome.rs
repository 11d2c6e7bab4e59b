//! The review of plans that were applied: what happened beside what was predicted, and what to do next.

use super::facts::{Fact, Question, figure};
use super::problems::{Problem, plain_problem};
use super::steps::Step;
use crate::follow::is_carried_out;
use crate::groups::Distinct;
use crate::judge::DisturbedWorkload;
use crate::prose::{code, count, list, shorten, visible};
use crate::report::{Answer, Applied, Apply, Ending, SeenNodes, Severity};
use crate::results::Results;
use crate::words::badge::Badge;
use crate::words::{Located, labels, rounded_duration, short_name};

/// In bytes. The resource's own entry has the whole error.
const LONGEST_ERROR: usize = 400;
const PLAN_AGAIN: &str = "A new plan lists what is left to do.";

pub struct Outcome<'a> {
    results: &'a Results,
    /// The worst of the plans'.
    ending: Ending,
    /// Those that Terraform began.
    begun: Vec<(Located<'a>, &'a Applied)>,
    not_begun: Vec<Located<'a>>,
}

fn name(located: &Located) -> String {
    code(short_name(located.resource))
}

fn names<'a>(resources: impl IntoIterator<Item = &'a Located<'a>>) -> String {
    list(resources.into_iter().map(name))
}

/// Terraform's words, which are no prose of ours.
fn quoted(error: &str) -> String {
    let line = error.split_whitespace().collect::<Vec<_>>().join(" ").replace('`', "'");
    format!("Terraform says: {}", visible(&shorten(&line, LONGEST_ERROR)))
}

impl<'a> Outcome<'a> {
    /// `None` unless every plan that changes something was applied.
    pub fn of(results: &'a Results) -> Option<Self> {
        let ending = results.plans.iter().filter_map(|plan| plan.apply.as_ref());
        let ending = ending.map(|apply| apply.ending).min_by_key(|ending| *ending == Ending::Complete)?;
        let (mut begun, mut not_begun) = (Vec::new(), Vec::new());
        for plan in &results.plans {
            for resource in plan.resources.iter().filter(|resource| is_carried_out(resource.action)) {
                let (located, apply) = (Located { plan, resource }, plan.apply.as_ref()?);
                match &resource.applied {
                    Some(applied) => begun.push((located, applied)),
                    // A leftover object is logged under the address of the live one.
                    None if resource.deposed.is_some() && apply.ending == Ending::Complete => {}
                    None => not_begun.push(located),
                }
            }
        }
        Some(Self { results, ending, begun, not_begun })
    }

    fn applies(&self) -> impl Iterator<Item = &Apply> {
        self.results.plans.iter().filter_map(|plan| plan.apply.as_ref())
    }

    fn unfinished(&self) -> impl Iterator<Item = &(Located<'a>, &'a Applied)> {
        self.begun.iter().filter(|(_, applied)| !applied.finished)
    }

    fn watched(&self) -> impl Iterator<Item = &SeenNodes> {
        let all = self.begun.iter().filter_map(|(_, applied)| applied.nodes.as_ref());
        all.filter(|nodes| nodes.expected > Some(0))
    }

    /// `effect` is the worst that was predicted, as a clause.
    pub fn headline(&self, effect: Option<String>) -> String {
        let first_error = self.unfinished().min_by_key(|(_, applied)| applied.error.is_none());
        let ended = match (self.ending, first_error) {
            (Ending::Complete, _) => {
                let done = effect.unwrap_or(count(self.begun.len(), "change"));
                return match self.surprises().len() {
                    0 => format!("applied: {done}"),
                    surprises => format!("applied, with {}", count(surprises, "surprise")),
                };
            }
            (Ending::Failed, Some((_, applied))) if applied.timed_out => "timed out",
            (Ending::Failed, _) => "failed",
            (Ending::Interrupted, _) => "was interrupted",
            (Ending::Unfinished, _) => "had not ended",
        };
        match first_error {
            Some((located, _)) => format!("the apply {ended} at {}", name(located)),
            None => format!("the apply {ended}"),
        }
    }

    pub fn facts(&self) -> Vec<Fact> {
        let mut left = Vec::new();
        if self.unfinished().next().is_some() {
            left.push(format!("Not finished: {}", names(self.unfinished().map(|(located, _)| located))));
        }
        if !self.not_begun.is_empty() {
            left.push(format!("Not begun: {}", names(&self.not_begun)));
        }
        let done = self.begun.len() - self.unfinished().count();
        let all = self.begun.len() + self.not_begun.len();
        let mut facts = vec![figure("Changes done", format!("{done} of {all}"), left.join(". "))];
        facts.extend(self.time());
        if self.watched().next().is_some() {
            let gone: u64 = self.watched().map(|nodes| u64::from(nodes.gone())).sum();
            let expected: u64 = self.watched().filter_map(|nodes| nodes.expected).map(u64::from).sum();
            facts.push(figure("Old nodes gone", format!("{gone} of {expected}"), "Seen in the cluster"));
        }
        if self.applies().any(|apply| apply.workloads.is_some()) {
            let down: Vec<&String> =
                self.applies().flat_map(|it| &it.workloads).flat_map(|it| &it.down).collect();
            let predicted = |answer| {
                self.results
                    .workloads()
                    .filter(|it| !it.is_background && it.down.max(it.lost) == answer)
                    .count()
            };
            let note = match predicted(Answer::Maybe) {
                0 => format!("Predicted: {}", predicted(Answer::Yes)),
                maybe => format!("Predicted: {}, and perhaps {maybe} more", predicted(Answer::Yes)),
            };
            facts.push(figure("Workloads seen down", down.len().to_string(), note));
        }
        facts
    }

    /// That of the slowest roll, or else of the slowest resource.
    fn time(&self) -> Option<Fact> {
        let predicted = |located: &Located| located.resource.rolling_schedule()?.totals().minutes;
        let (located, applied) = self
            .begun
            .iter()
            .max_by_key(|(located, applied)| (predicted(located).is_some(), applied.seconds))?;
        let note = match predicted(located) {
            Some(minutes) => format!("For {}. Predicted: {}", name(located), rounded_duration(minutes)),
            None => format!("For {}, the slowest", name(located)),
        };
        Some(Fact { question: Question::HowLong, ..figure("Time", labels::seconds(applied.seconds?), note) })
    }

    pub fn problems(&self) -> Vec<Problem> {
        let danger = |title, fix| plain_problem(Badge::of_outcome(Severity::Danger), title, fix);
        let mut problems = Vec::new();
        for (located, applied) in self.unfinished() {
            let title = format!("{} {}", name(located), labels::applied(applied));
            problems.push(danger(title, self.recovery(located, applied)));
        }
        // An interrupt's own errors say nothing more.
        let failed = self.applies().filter(|apply| apply.ending == Ending::Failed);
        for error in failed.flat_map(|apply| &apply.errors) {
            let text = format!("{PLAN_AGAIN} {}", quoted(error));
            problems.push(danger(
                "Terraform failed".into(),
                Step::plain("Fix the error, then plan again", &text),
            ));
        }
        if problems.is_empty() && self.ending != Ending::Complete {
            let fix = Step::plain("Read Terraform's log, then plan again", PLAN_AGAIN);
            problems.push(danger("The apply did not complete".into(), fix));
        }
        let seen = self.applies().flat_map(|apply| &apply.workloads);
        let not_recovered = list(seen.flat_map(|seen| &seen.not_recovered).map(code));
        if !not_recovered.is_empty() {
            let text = "When Terraform ended, they had no ready pod, or pods without a node. Some may still be \
                        starting.";
            let fix = Step::plain("Check the workloads that are not back", text)
                .with_command("kubectl get pods -A");
            problems.push(danger(not_recovered, fix));
        }
        for (title, text) in self.surprises() {
            let fix = Step::plain("Look into this surprise", text);
            problems.push(plain_problem(Badge::of_outcome(Severity::Caution), title, fix));
        }
        problems
    }

    /// What the cloud is still doing, and what to do about it.
    fn recovery(&self, located: &Located, applied: &Applied) -> Step {
        let resource = located.resource;
        let cloud = resource.platform.map_or("The cloud", |platform| platform.name);
        let has_stopped_waiting = !resource.was_refused;
        let mut sentences = Vec::new();
        sentences.push(match (has_stopped_waiting, resource.platform) {
            (true, Some(_)) => {
                format!("{cloud} carries on with the call that it was sent, without Terraform.")
            }
            (true, None) => "What was already sent to the cloud may still be running.".into(),
            (false, _) => "A part of the change may have been made.".into(),
        });
        let is_roll = resource.rolling_schedule().is_some();
        match &applied.nodes {
            Some(nodes @ SeenNodes { expected: Some(expected @ 1..), .. }) => sentences.push(format!(
                "When Terraform ended, {} of {} had gone.",
                nodes.gone(),
                count(*expected, "old node")
            )),
            _ if is_roll => sentences.push("Old and new nodes may now run side by side.".into()),
            _ => {}
        }
        sentences.push(PLAN_AGAIN.into());
        sentences.extend(applied.error.as_deref().map(quoted));
        let title = if has_stopped_waiting {
            "Let it finish, then plan again"
        } else {
            "Fix the error, then plan again"
        };
        let step = Step::plain(title, &sentences.join(" "));
        if is_roll { step.with_command("kubectl get nodes --watch") } else { step }
    }

    /// What happened but was not predicted, each with a sentence of advice.
    fn surprises(&self) -> Vec<(String, &'static str)> {
        let mut surprises = Vec::new();
        let foreseen = |answer: fn(&DisturbedWorkload) -> Answer| -> Distinct<String> {
            self.results
                .workloads()
                .filter(|it| answer(it) != Answer::No)
                .map(DisturbedWorkload::full_name)
                .collect()
        };
        let may_go_down = foreseen(|it| it.down.max(it.lost));
        let down = self.applies().flat_map(|apply| &apply.workloads).flat_map(|seen| &seen.down);
        let down = list(down.filter(|name| !may_go_down.contains(*name)).map(code));
        if !down.is_empty() {
            let advice =
                "That was not predicted. New pods may be slow to get ready, or the cause may lie elsewhere.";
            surprises.push((format!("{down} had no ready pod"), advice));
        }
        if self.ending == Ending::Complete && !self.not_begun.is_empty() {
            let title = format!("Terraform logged nothing for {}", names(&self.not_begun));
            surprises.push((title, "The log may be of another plan. Plan again to see what is left."));
        }
        let may_hold: Distinct<&String> =
            self.results.workloads().flat_map(|workload| &workload.blocked_by).collect();
        for (located, applied) in &self.begun {
            let (resource, name) = (located.resource, name(located));
            let predicted = resource.rolling_schedule().and_then(|schedule| schedule.totals().minutes);
            if let (Some(seconds), Some(minutes)) = (applied.seconds, predicted)
                && seconds / 60 > minutes.max
            {
                let title = format!("{name} took longer than the predicted {}", rounded_duration(minutes));
                surprises.push((title, "Allow for that in its timeout."));
            }
            if applied.finished && resource.apply_fails {
                surprises.push((
                    format!("{name} was expected to fail, and did not"),
                    "Check that it is as you meant.",
                ));
            }
            let Some(nodes) = &applied.nodes else { continue };
            if nodes.went_unforeseen() {
                let title = format!("Every node of {name} was replaced or removed");
                surprises.push((title, "That was not predicted. Check its workloads."));
            } else if let Some(expected) = nodes.expected.filter(|&it| applied.finished && nodes.gone() < it)
            {
                let title =
                    format!("Only {} of {} of {name} went", nodes.gone(), count(expected, "old node"));
                surprises.push((
                    title,
                    "The rest may go later, or the change may not have reached them. Plan again.",
                ));
            }
            let held_by = list(nodes.held_by.iter().filter(|budget| !may_hold.contains(budget)).map(code));
            if !held_by.is_empty() {
                let title = format!("{held_by} held up the drain of {name}");
                surprises
                    .push((title, "That was not predicted. Check how soon the budget's new pods get ready."));
            }
        }
        surprises
    }
}
