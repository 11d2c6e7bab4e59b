//! Writes the fixes, the reasons behind them, the rolls and what it all rests on.

use super::Page;
use super::screen::{BOLD, CODE, DIM, PLAIN, coloured};
use crate::judge::Finding;
use crate::prose::{code, list};
use crate::report::{Evidence, Remedy, Severity};
use crate::words::review::{Problem, Review, Step, is_a_problem};
use crate::words::{self, Located, labels};

// How much is shown unless `all` is set.
const STEPS: usize = 12;
const CLAIMS: usize = 3;
const ROLLS: usize = 4;
const CALLS: usize = 20;

const STEP_INDENT: usize = 5;

fn evidence(evidence: Evidence, rule: &str) -> String {
    // Only a built-in rule can be looked up by its id alone.
    let command = if evidence.is_of_a_team() { "" } else { "nodequake rules " };
    format!("({}; `{command}{rule}`)", labels::evidence(evidence))
}

impl Page<'_> {
    pub(super) fn steps(&mut self, review: &Review) {
        if review.problems.is_empty() {
            return;
        }
        self.heading(review.advice_heading());
        let shown = self.first(&review.problems, STEPS);
        for (index, problem) in shown.iter().enumerate() {
            if index > 0 {
                self.screen.blank();
            }
            self.problem(index + 1, problem);
        }
        self.say_left_out(2, review.problems.len() - shown.len() + review.problems_left_out, "step");
        if !review.applies.is_empty() {
            self.heading(&review.applies_heading());
        }
        for (index, apply) in review.applies.iter().enumerate() {
            self.screen.wrap(1, (BOLD, &format!("{:>2}. ", index + 1)), &[(PLAIN, apply)]);
        }
        if let Some(then) = &review.then {
            self.screen.blank();
            self.screen.wrap(2, (BOLD, "Then: "), &[(PLAIN, then)]);
        }
    }

    fn problem(&mut self, number: usize, problem: &Problem) {
        let subject = problem.subject(self.results.is_fleet());
        let parts = [(BOLD, problem.fix.title.as_str()), (PLAIN, &format!("({subject})"))];
        self.screen.wrap(1, (BOLD, &format!("{number:>2}. ")), &parts);
        self.variants(&problem.fix);
        if self.all {
            for way in &problem.other_ways {
                self.screen.wrap(STEP_INDENT, (DIM, "Other way: "), &[(BOLD, &way.title)]);
                self.variants(way);
            }
            return;
        }
        // With `all`, each resource has had its own findings in full.
        let shown = self.first(&problem.claims, CLAIMS);
        for claim in shown {
            let why =
                format!("{}. {} {}", claim.title, claim.explanation, evidence(claim.evidence, &claim.rule));
            self.screen.wrap(STEP_INDENT, (DIM, "Why: "), &[(DIM, &why)]);
        }
        self.say_left_out(
            STEP_INDENT,
            problem.claims.len() - shown.len() + problem.claims_left_out,
            "reason",
        );
        if !problem.other_ways.is_empty() {
            self.is_cut = true;
            let titles = problem.other_ways.iter().map(|way| format!("{}.", way.title));
            self.screen.wrap(
                STEP_INDENT,
                (DIM, "Other ways: "),
                &[(DIM, &titles.collect::<Vec<_>>().join(" "))],
            );
        }
    }

    fn variants(&mut self, step: &Step) {
        for (sentence, variant) in step.sentences() {
            self.screen.paragraph(STEP_INDENT, PLAIN, &sentence);
            self.snippet(STEP_INDENT + 2, variant.code.as_deref());
        }
        if step.variants_left_out > 0 {
            self.is_cut = true;
            let text = format!("This fix is not whole without {} more of these.", step.variants_left_out);
            self.screen.paragraph(STEP_INDENT, coloured(Severity::Danger), &text);
        }
    }

    fn snippet(&mut self, indent: usize, code: Option<&str>) {
        for line in code.unwrap_or_default().lines() {
            self.screen.line(indent, &[(CODE, line)]);
        }
    }

    pub(super) fn finding(&mut self, finding: &Finding) {
        self.screen.wrap(4, (PLAIN, "• "), &[(BOLD, finding.title())]);
        let evidence = evidence(finding.evidence, &finding.rule.id);
        self.screen.wrap(6, (PLAIN, ""), &[(PLAIN, &finding.explanation()), (DIM, &evidence)]);
        for source in &finding.sources() {
            self.screen.line(6, &[(DIM, source)]);
        }
        // The remedies of a problem are among the steps.
        if is_a_problem(finding) {
            return;
        }
        for remedy in &finding.remedies {
            self.remedy(6, remedy);
        }
    }

    pub(super) fn remedy(&mut self, indent: usize, remedy: &Remedy) {
        let title = format!("{}.", remedy.title);
        self.screen.wrap(indent, (CODE, "→ "), &[(BOLD, &title), (PLAIN, &remedy.text)]);
        self.snippet(8, remedy.code.as_deref());
    }

    pub(super) fn rolls(&mut self, resources: &[Located]) {
        let rolling: Vec<_> =
            resources.iter().filter(|it| it.resource.rolling_schedule().is_some()).collect();
        let shown = self.first(&rolling, ROLLS);
        for located in shown {
            let Some(rollout) = words::rollout(located.resource) else { continue };
            let name = code(words::short_name(located.resource));
            self.heading(&format!("How {name}{} rolls", self.workspace(located.plan)));
            self.screen.paragraph(2, PLAIN, &rollout.summary);
            let calls = self.first(&rollout.calls, CALLS);
            for (index, call) in calls.iter().enumerate() {
                self.screen.wrap(1, (DIM, &format!("{:>2}. ", index + 1)), &[(PLAIN, call)]);
            }
            self.say_left_out(2, rollout.calls.len() - calls.len(), "call");
        }
        self.say_left_out(2, rolling.len() - shown.len(), "roll");
    }

    pub(super) fn basis(&mut self, review: &Review) {
        self.heading("What this rests on");
        for basis in &review.basis {
            self.screen.wrap(2, (DIM, &format!("{}: ", basis.topic)), &[(DIM, &basis.text_and_advice())]);
        }
        let names = list(self.results.plans.iter().map(|plan| code(&plan.name)));
        self.screen.wrap(2, (DIM, "Inputs: "), &[(DIM, &names)]);
    }
}
