//! Writes each resource with its real effect and its changed values.

use super::Page;
use super::screen::{BOLD, DIM, PLAIN, coloured};
use crate::diff::reader::Diff;
use crate::report::{Action, Severity};
use crate::results::{PlanResult, ResourceResult};
use crate::words::{self, DiffLine, DiffStyle, Located, PlanEntry, labels};

// How much is shown unless `all` is set.
const DIFFS: usize = 24;
const ALIKE: usize = 4;
const ENTRIES: usize = 10;
const EDIT_LINES: usize = 16;
const OTHER_LINES: usize = 4;
const VALUE_BYTES: usize = 160;

impl Page<'_> {
    pub(super) fn changes(&mut self, title: &str, resources: &[Located]) {
        if resources.is_empty() {
            return;
        }
        self.heading(title);
        let groups = if self.all {
            resources.iter().map(|&located| vec![located]).collect()
        } else {
            words::alike(resources)
        };
        let shown = self.first(&groups, DIFFS);
        for alike in shown {
            self.group(alike);
        }
        let hidden = groups[shown.len()..].concat();
        if !hidden.is_empty() {
            self.is_cut = true;
            let text = format!("… and {} more: {}", hidden.len(), words::tally(&hidden));
            self.screen.paragraph(2, coloured(hidden[0].resource.severity), &text);
        }
    }

    fn group(&mut self, alike: &[Located]) {
        let shown = self.first(alike, ALIKE);
        for located in shown {
            self.resource(located);
        }
        if alike.len() > shown.len() {
            self.is_cut = true;
            let text = format!("… and {} more with the same edit", alike.len() - shown.len());
            self.screen.line(4, &[(DIM, &text)]);
        }
        let resource = alike[0].resource;
        self.diff(resource.diff(), lines_for(resource));
        if self.all {
            for finding in &resource.findings {
                self.finding(finding);
            }
        }
    }

    pub(super) fn workspace(&self, plan: &PlanResult) -> String {
        if self.results.is_fleet() { format!(" in {}", plan.name) } else { String::new() }
    }

    fn resource(&mut self, located: &Located) {
        let resource = located.resource;
        let symbol = format!("{:>3} ", labels::symbol(resource.action, resource.order));
        let mut planned = format!("{}  ({})", self.workspace(located.plan), labels::planned(resource));
        planned.extend(resource.source.iter().map(|source| format!("  {source}")));
        self.screen.line(0, &[(BOLD, &symbol), (BOLD, &resource.address), (DIM, &planned)]);

        let effect = words::real_effect(resource);
        let colon = if effect.detail.is_empty() { "" } else { ":" };
        let badges = located.standing().text() + colon;
        // Where all is calm, the headline has said so.
        if self.all || self.results.severity > Severity::Calm || !effect.detail.is_empty() {
            let style = coloured(located.standing().colour()).bold();
            self.screen.wrap(4, (PLAIN, ""), &[(style, &badges), (PLAIN, &effect.detail)]);
        }
        if let Some(timeout) = &effect.timeout {
            self.screen.paragraph(4, BOLD, timeout);
        }
        // With `all`, every finding follows in full.
        if let Some(title) = &effect.finding
            && !self.all
        {
            self.screen.paragraph(4, PLAIN, title);
        }
        for remark in words::remarks(resource) {
            let quoted = remark.quoted.unwrap_or_default().replace('\n', " ");
            self.screen.wrap(
                4,
                (DIM, &format!("{}: ", remark.label)),
                &[(PLAIN, &remark.text), (PLAIN, &quoted)],
            );
        }
    }

    fn diff(&mut self, diff: &Diff, most: usize) {
        let style =
            DiffStyle { two_lines: false, longest_value: self.limit(VALUE_BYTES), is_whole: self.all };
        let mut lines = words::diff_lines(diff.edits(), style);
        for line in lines.by_ref().take(self.limit(most)) {
            self.diff_line(&line);
        }
        let left_out = lines.count();
        self.say_left_out(6, left_out, "line");
        let tally = if left_out == 0 { &diff.rows[diff.edits().len()..] } else { &[] };
        let folded = if self.all { &diff.folded[..] } else { &[] };
        for line in words::diff_lines(tally.iter().chain(folded), style) {
            self.diff_line(&line);
        }
    }

    fn diff_line(&mut self, line: &DiffLine) {
        let (tone, text_style) = match line.sign {
            '+' => (coloured(Severity::Calm), PLAIN),
            '-' => (coloured(Severity::Danger), PLAIN),
            '~' => (coloured(Severity::Caution), PLAIN),
            _ => (DIM, DIM),
        };
        let sign = format!("{} ", line.sign);
        let mut parts = vec![(tone, sign.as_str())];
        for (text, is_changed) in line.words.pieces() {
            parts.push((if is_changed { tone.bold() } else { text_style }, text));
        }
        let Some(note) = &line.note else { return self.screen.line(6, &parts) };
        let text = format!("  ← {}", note.text);
        let note = (coloured(note.severity), text.as_str());
        if 8 + line.words.text.chars().count() + text.chars().count() <= self.screen.width {
            parts.push(note);
            self.screen.line(6, &parts);
        } else {
            self.screen.line(6, &parts);
            self.screen.line(8, &[note]);
        }
    }

    pub(super) fn entries(&mut self, title: &str, entries: &[PlanEntry]) {
        if entries.is_empty() {
            return;
        }
        self.heading(title);
        let shown = self.first(entries, ENTRIES);
        for PlanEntry { plan, entry } in shown {
            let (symbol, workspace) =
                (format!("{:>3} ", labels::symbol(entry.action, None)), self.workspace(plan));
            self.screen.line(0, &[(BOLD, &symbol), (BOLD, &entry.address), (DIM, &workspace)]);
            self.diff(entry.changes.diff(), OTHER_LINES);
        }
        self.say_left_out(2, entries.len() - shown.len(), "item");
    }
}

/// A harmless creation is known by its first few values, but any line of an edit may matter.
fn lines_for(resource: &ResourceResult) -> usize {
    let is_new = matches!(resource.action, Action::Create | Action::Read);
    if is_new && !words::is_alarming(resource) { OTHER_LINES } else { EDIT_LINES }
}
