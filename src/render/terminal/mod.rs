//! The report for a terminal: the verdict, then what lies behind it, worst first.

mod screen;

use anstyle::Style;

use crate::digest::{self, Cohort, CohortFinding, Fix, Located};
use crate::report::prose::{code, count, counted, nodes};
use crate::report::standing::Badge;
use crate::report::{Action, Change, Entry, Impact, PlanReport, Report, Severity, labels};
use screen::{BOLD, CODE, DIM, PLAIN, Screen, coloured};

pub struct Options {
    /// The column at which prose wraps.
    pub width: usize,
    pub colour: bool,
    /// Shows every resource by itself, and cuts nothing short.
    pub all: bool,
}

// How much is shown unless `all` is set.
const DETAILED_COHORTS: usize = 12;
const ROWS: usize = 20;
const MEMBERS: usize = 6;
const LINES_WITH_FINDINGS: usize = 16;
const LINES_WITHOUT: usize = 4;
const VALUE_BYTES: usize = 100;

const AS_ABOVE: (Style, &str) = (DIM, "As above.");

pub fn render(report: &Report, options: &Options) -> String {
    let screen = Screen { text: String::new(), width: options.width, colour: options.colour };
    let mut page = Page { screen, report, all: options.all, is_cut: false, said: Vec::new() };
    page.verdict();
    page.overview();
    page.findings();
    page.other_changes();
    page.failed_checks();
    page.entries("Changed outside Terraform", |plan| &plan.drift);
    page.entries("Outputs", |plan| &plan.outputs);
    if page.is_cut {
        page.screen.blank();
        page.screen.paragraph(0, DIM, "`--all` shows every resource in full.");
    }
    page.screen.text
}

struct Page<'a> {
    screen: Screen,
    report: &'a Report,
    all: bool,
    is_cut: bool,
    /// Explanations and remedies that are already on the screen.
    said: Vec<&'a str>,
}

impl<'a> Page<'a> {
    fn limit(&self, most: usize) -> usize {
        if self.all { usize::MAX } else { most }
    }

    /// Shows the first items, and says how many are left.
    fn some<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        (indent, most, noun): (usize, usize, &str),
        mut show: impl FnMut(&mut Self, T),
    ) {
        let mut items = items.into_iter();
        items.by_ref().take(self.limit(most)).for_each(|item| show(self, item));
        let rest = items.count();
        if rest > 0 {
            self.is_cut = true;
            self.screen.line(indent, &[(DIM, &format!("… and {}", count(rest, &format!("more {noun}"))))]);
        }
    }

    fn heading(&mut self, parts: &[(Style, &str)]) {
        self.screen.blank();
        self.screen.line(0, parts);
    }

    fn verdict(&mut self) {
        let report = self.report;
        let style = coloured(report.severity);
        self.screen.line(0, &[(style.bold(), &digest::verdict(report))]);
        self.screen.paragraph(0, PLAIN, &report.headline);
        digest::counts(report).iter().for_each(|counts| self.screen.paragraph(0, DIM, counts));
        let warnings = digest::warnings(report);
        if !report.errors.is_empty() || !warnings.is_empty() {
            self.screen.blank();
        }
        for unread in &report.errors {
            let text = format!("{}: {}", code(&unread.name), unread.message);
            self.screen.wrap(0, (coloured(Severity::Danger), "Not read: "), &[(PLAIN, &text)]);
        }
        self.some(warnings, (0, ROWS, "warning"), |page, warning| {
            page.screen.wrap(0, (coloured(Severity::Caution), "Note: "), &[(PLAIN, &warning)]);
        });
    }

    fn overview(&mut self) {
        if self.report.plans.len() < 2 {
            return;
        }
        self.heading(&[(BOLD, "Workspaces")]);
        let plans = digest::ranked_plans(self.report);
        let widest = |text: &dyn Fn(&PlanReport) -> String| {
            plans.iter().take(self.limit(2 * ROWS)).map(|plan| text(plan).chars().count()).max().unwrap_or(0)
        };
        let (verdicts, names) = (widest(&digest::plan_verdict), widest(&|plan| plan.name.clone()).min(60));
        self.some(plans, (2, 2 * ROWS, "workspace"), |page, plan| {
            let style = coloured(plan.severity);
            let verdict = format!("{:verdicts$}  ", digest::plan_verdict(plan));
            let name = format!("{:names$}  ", plan.name);
            page.screen.line(2, &[(style, &verdict), (PLAIN, &name), (DIM, &labels::summary(plan.summary))]);
        });
        let shared = digest::widespread(self.report);
        if !shared.is_empty() {
            self.heading(&[(BOLD, "In several workspaces")]);
        }
        self.some(shared, (2, ROWS, "finding"), |page, group| {
            let style = coloured(group.severity);
            let spread = format!("{}:", group.spread);
            page.screen.wrap(2, (style, "• "), &[(style, &spread), (PLAIN, &group.title)]);
        });
    }

    fn findings(&mut self) {
        let cohorts = digest::cohorts(self.report, !self.all);
        let (detailed, rest) = cohorts.split_at(cohorts.len().min(self.limit(DETAILED_COHORTS)));
        detailed.iter().for_each(|cohort| self.cohort(cohort));
        if !rest.is_empty() {
            self.is_cut = true;
            self.heading(&[(BOLD, "More findings")]);
        }
        self.some(rest, (2, 2 * ROWS, "finding"), |page, Cohort { members, findings, .. }| {
            let style = coloured(members[0].standing().colour());
            let place = match members.len() {
                1 => page.address(&members[0]),
                many => count(many, "resource"),
            };
            let effect = format!("{}:", digest::effect(members[0].resource));
            page.screen.wrap(
                2,
                (style, "• "),
                &[(style, &effect), (PLAIN, findings[0].title), (DIM, &place)],
            );
        });
    }

    fn cohort(&mut self, Cohort { members, findings, .. }: &Cohort<'a>) {
        let first = members[0].resource;
        let workspaces = members.chunk_by(|a, b| std::ptr::eq(a.plan, b.plan)).count();
        let size = match (members.len(), workspaces) {
            (1, _) => String::new(),
            (many, 1) => format!("  {many} resources; details are of the first"),
            (many, _) => format!("  {many} resources in {workspaces} workspaces; details are of the first"),
        };
        self.heading(&[
            (coloured(members[0].standing().colour()).bold(), &digest::effect(members[0].resource)),
            (DIM, &size),
        ]);
        self.resource(&members[0], "");
        self.changes(&first.changes, LINES_WITH_FINDINGS);
        if let Some(cause) = digest::cause(first) {
            self.screen.wrap(6, (BOLD, "Cause: "), &[(PLAIN, &cause)]);
        }
        if let Some(rollout) = digest::rollout(first) {
            self.screen.wrap(6, (BOLD, "Rollout: "), &[(PLAIN, &rollout.summary)]);
            self.some(rollout.calls.iter().zip(1..), (8, ROWS, "call"), |page, (step, number)| {
                page.screen.wrap(8, (DIM, &format!("{number}. ")), &[(PLAIN, step)]);
            });
        }
        self.is_cut |= members.len() > 1;
        self.some(&members[1..], (2, MEMBERS - 1, "resource"), |page, member| page.resource(member, ""));
        self.some(findings, (2, ROWS, "finding"), Self::finding);
    }

    fn address(&self, located: &Located) -> String {
        format!("{}{}", located.resource.address, self.workspace(located.plan))
    }

    fn workspace(&self, plan: &PlanReport) -> String {
        if self.report.plans.len() > 1 { format!(" in {}", plan.name) } else { String::new() }
    }

    fn resource(&mut self, located: &Located, effect: &str) {
        let resource = located.resource;
        let symbol = format!("{:>3} ", labels::symbol(resource.action, resource.order));
        let waves = resource.rolling_schedule().and_then(|schedule| schedule.totals().waves);
        let facts = digest::commas([
            Some(labels::planned(resource)),
            resource.nodes.map(nodes),
            waves.map(|waves| counted(waves, "wave")),
            resource.perpetual.then(|| "permanent diff".into()),
        ]);
        let facts = format!("{}  ({facts})  ", self.workspace(located.plan));
        self.screen.line(
            0,
            &[
                (BOLD, &symbol),
                (BOLD, &resource.address),
                (DIM, &facts),
                (coloured(located.standing().colour()), effect),
            ],
        );
        if let Some(old) = &resource.moved_from {
            self.screen.line(6, &[(BOLD, "Moved from: "), (PLAIN, old)]);
        }
        if let Some(reason) = &resource.accepted {
            self.screen.wrap(6, (BOLD, "Accepted: "), &[(PLAIN, reason)]);
        }
        if let Some(applied) = digest::applied(resource) {
            let error = resource.applied.as_ref().and_then(|applied| applied.error.as_deref());
            let applied = applied + if error.is_some() { ":" } else { "" };
            let error = error.unwrap_or_default().replace('\n', " ");
            self.screen.wrap(
                6,
                (BOLD, "Apply: "),
                &[(PLAIN, &applied), (coloured(Severity::Danger), &error)],
            );
        }
    }

    fn changes(&mut self, changes: &[Change], most: usize) {
        let longest = self.limit(VALUE_BYTES);
        let ranked = digest::ranked_changes(changes);
        let lines = ranked.into_iter().flat_map(|change| digest::diff_lines(change, longest));
        self.some(lines, (6, most, "line"), |page, line| {
            let tone = match line.sign {
                '+' => Severity::Calm,
                '-' => Severity::Danger,
                _ => Severity::Caution,
            };
            let (note, note_style) = match line.note {
                Some(note) => (format!("  ← {}", note.text), coloured(note.severity)),
                None => (String::new(), PLAIN),
            };
            let sign = format!("{} ", line.sign);
            let parts = [(coloured(tone), sign.as_str()), (PLAIN, &line.text), (note_style, &note)];
            if note.is_empty() || 8 + line.text.chars().count() + note.chars().count() <= page.screen.width {
                page.screen.line(6, &parts);
            } else {
                page.screen.line(6, &parts[..2]);
                page.screen.line(8, &parts[2..]);
            }
        });
    }

    fn finding(&mut self, CohortFinding { title, finding, fixes }: &CohortFinding<'a>) {
        let tone = Badge::of_finding(finding).severity;
        self.screen.blank();
        self.screen.wrap(2, (coloured(tone), "• "), &[(BOLD, title)]);
        let evidence =
            format!("({}; `nodequake rules {}`)", labels::evidence(finding.evidence), finding.rule);
        let explanation = self.unless_said(&finding.explanation);
        self.screen.wrap(
            4,
            (PLAIN, ""),
            &[explanation.map_or(AS_ABOVE, |text| (PLAIN, text)), (DIM, &evidence)],
        );
        self.some(fixes, (4, ROWS, "remedy variant"), Self::fix);
        if self.all {
            finding.sources.iter().for_each(|source| self.screen.line(4, &[(DIM, source)]));
        }
    }

    /// A remedy whose words and snippet are both on the screen already is left out.
    fn fix(&mut self, fix: &Fix<'a>) {
        let remedy = fix.remedy;
        let text = self.unless_said(&remedy.text);
        let code = remedy.code.as_deref().and_then(|code| self.unless_said(code));
        if text.is_none() && code.is_none() && fix.only_for.is_empty() {
            return;
        }
        let title = fix.title(self.report.plans.len() > 1);
        self.screen.wrap(4, (CODE, "→ "), &[(BOLD, &title), text.map_or(AS_ABOVE, |text| (PLAIN, text))]);
        let shown = if fix.only_for.is_empty() { code } else { remedy.code.as_deref() };
        for line in shown.unwrap_or_default().lines() {
            self.screen.line(8, &[(CODE, line)]);
        }
    }

    fn unless_said(&mut self, text: &'a str) -> Option<&'a str> {
        if self.said.iter().any(|said| said.starts_with(text)) {
            return None;
        }
        if !self.all {
            self.said.push(text);
        }
        Some(text)
    }

    fn other_changes(&mut self) {
        let mut others = digest::ranked_resources(self.report);
        others.retain(|located| located.resource.findings.is_empty());
        if !others.is_empty() {
            self.heading(&[(BOLD, if self.report.groups.is_empty() { "Changes" } else { "Other changes" })]);
        }
        self.some(others, (2, ROWS, "resource"), |page, located| {
            let resource = located.resource;
            let has_effect = resource.impact > Impact::None;
            page.resource(&located, &if has_effect { located.standing().text() } else { String::new() });
            if page.all || !matches!(resource.action, Action::Create | Action::Read) {
                page.changes(&resource.changes, LINES_WITHOUT);
            }
        });
    }

    /// One kind of item from every plan, under a heading if there is any.
    fn gather<T>(&mut self, title: &str, of: fn(&PlanReport) -> &[T]) -> Vec<(String, &'a T)> {
        let plans = self.report.plans.iter();
        let items = plans.flat_map(|plan| of(plan).iter().map(move |item| (plan, item)));
        let items: Vec<_> = items.map(|(plan, item)| (self.workspace(plan), item)).collect();
        if !items.is_empty() {
            self.heading(&[(BOLD, title)]);
        }
        items
    }

    fn failed_checks(&mut self) {
        let checks = self.gather("Failed checks", |plan| &plan.failed_checks);
        self.some(checks, (2, ROWS, "check"), |page, (workspace, check)| {
            page.screen
                .line(2, &[(coloured(Severity::Caution), "! "), (BOLD, &check.address), (DIM, &workspace)]);
            check.messages.iter().for_each(|text| page.screen.paragraph(6, PLAIN, &text.replace('\n', " ")));
        });
    }

    fn entries(&mut self, title: &str, of: fn(&PlanReport) -> &[Entry]) {
        let entries = self.gather(title, of);
        self.some(entries, (2, ROWS / 2, "item"), |page, (workspace, entry)| {
            let symbol = format!("{:>3} ", labels::symbol(entry.action, None));
            page.screen.line(0, &[(BOLD, &symbol), (BOLD, &entry.address), (DIM, &workspace)]);
            page.changes(&entry.changes, LINES_WITHOUT);
        });
    }
}
