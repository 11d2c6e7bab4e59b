//! Writes the verdict, the notices, the workspaces and the gate.

use super::Page;
use super::screen::{BOLD, CODE, DIM, PLAIN, coloured};
use crate::prose::{code, count};
use crate::report::Severity;
use crate::results::Standing;
use crate::words::review::{Review, clusters_of};
use crate::words::{self, GateText, labels};

// How much is shown unless `all` is set.
const NOTICES: usize = 20;
const WORKSPACES: usize = 40;
const CALM_WORKSPACES: usize = 5;
const GATE_LINES: usize = 40;
/// Longer names push the next column aside rather than widen it for all.
const WIDEST_NAME: usize = 60;

impl Page<'_> {
    pub(super) fn verdict(&mut self, review: &Review, gate: Option<&GateText>) {
        let blocked = gate.map_or("", |gate| &gate.lead);
        let style = coloured(review.standing.severity).bold();
        self.screen.paragraph(0, style, &format!("{blocked}{}", review.headline));
        self.screen.paragraph(0, PLAIN, &review.byline());

        let widest = review.facts.iter().map(|fact| fact.lead().len()).max().unwrap_or(0);
        if !review.facts.is_empty() {
            self.screen.blank();
        }
        for fact in &review.facts {
            let note = if fact.note.is_empty() { String::new() } else { format!("· {}", fact.note) };
            self.screen.wrap(
                2,
                (PLAIN, &format!("{:widest$} ", fact.lead())),
                &[(BOLD, &fact.value), (DIM, &note)],
            );
        }
    }

    pub(super) fn notices(&mut self) {
        let results = self.results;
        let warnings = words::all_warnings(results);
        let mut checks = Vec::new();
        for plan in &results.plans {
            checks.extend(plan.failed_checks.iter().map(|check| (plan, check)));
        }
        if results.errors.len() + warnings.len() + checks.len() > 0 {
            self.screen.blank();
        }
        for unread in &results.errors {
            let text = format!("{}: {}", code(&unread.name), unread.message);
            self.screen.wrap(0, (coloured(Severity::Danger), "Not read: "), &[(PLAIN, &text)]);
        }
        let shown = self.first(&warnings, NOTICES);
        for warning in shown {
            self.screen.wrap(0, (coloured(Severity::Caution), "Note: "), &[(PLAIN, warning)]);
        }
        self.say_left_out(0, warnings.len() - shown.len(), "warning");
        let shown = self.first(&checks, NOTICES);
        for (plan, check) in shown {
            let (style, workspace) = (coloured(Severity::Caution), self.workspace(plan));
            self.screen.line(0, &[(style, "Failed check: "), (BOLD, &check.address), (DIM, &workspace)]);
            for message in &check.messages {
                self.screen.paragraph(2, PLAIN, &message.replace('\n', " "));
            }
        }
        self.say_left_out(0, checks.len() - shown.len(), "failed check");
    }

    pub(super) fn workspaces(&mut self) {
        if !self.results.is_fleet() {
            return;
        }
        self.heading("Workspaces");
        let plans = words::ranked_plans(self.results);
        let not_calm = plans.partition_point(|plan| plan.severity > Severity::Calm);
        let shown = self.first(&plans, WORKSPACES.min(not_calm + CALM_WORKSPACES));
        let effects: Vec<String> = shown.iter().map(|plan| Standing::of_plan(plan).text()).collect();
        let effect_width = effects.iter().map(|effect| effect.chars().count()).max().unwrap_or(0);
        let name_width =
            shown.iter().map(|plan| plan.name.chars().count()).max().unwrap_or(0).min(WIDEST_NAME);
        for (plan, effect) in shown.iter().zip(effects) {
            let (name, effect) =
                (format!("{:name_width$}  ", plan.name), format!("{effect:effect_width$}  "));
            let detail = format!("{}  {}", labels::summary(plan.summary), clusters_of(plan));
            self.screen.line(2, &[(PLAIN, &name), (coloured(plan.severity), &effect), (DIM, &detail)]);
        }
        self.say_left_out(2, not_calm.saturating_sub(shown.len()), "workspace");
        let calm = plans.len() - not_calm.max(shown.len());
        if calm > 0 {
            self.is_cut = true;
            self.screen.line(2, &[(DIM, &format!("No disruption in {}", count(calm, "more workspace")))]);
        }
    }

    pub(super) fn gate(&mut self, gate: Option<&GateText>) {
        let Some(gate) = gate else { return };
        self.heading("Gate");
        let style = if gate.passed { BOLD } else { coloured(Severity::Danger).bold() };
        self.screen.wrap(2, (PLAIN, ""), &[(style, &gate.result), (PLAIN, &gate.advice)]);
        let lines = gate.lines();
        let shown = self.first(&lines, GATE_LINES);
        for line in shown {
            self.screen.wrap(2, (PLAIN, "• "), &[(PLAIN, &line.text)]);
            if let Some(label) = &line.label {
                self.screen.line(4, &[(PLAIN, "Label: "), (CODE, label)]);
            }
        }
        self.say_left_out(2, lines.len() - shown.len(), "line");
    }
}
