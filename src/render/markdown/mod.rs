//! The report as a comment on a pull request: worst first, and never over its size.

mod budget;
mod escape;

use crate::digest::{self, Cohort, CohortFinding, Fix, Located};
use crate::pack::Link;
use crate::report::facts::Role;
use crate::report::prose::{count, duration, range, shorten};
use crate::report::{Change, Entry, Impact, PlanReport, Report, Severity, labels};
use budget::Budget;
use escape::{code, fence, html, link, prose, row};

/// The longest comment that GitHub takes.
pub const DEFAULT_SIZE: usize = 65_536;
/// Room for the verdict and for the note on what was left out.
pub const SMALLEST_SIZE: usize = 1_000;

// What is not folded stays small, however much room there is.
const LIST_BYTES: usize = 2_500;
const FOLD_BYTES: usize = 6_000;
const MEMBERS: usize = 10;
const FINDINGS: usize = 12;
const FIXES: usize = 12;
const LINES: usize = 30;
const VALUE_BYTES: usize = 160;

pub struct Options<'a> {
    /// In bytes, so that it holds however a service counts characters. At least [`SMALLEST_SIZE`].
    pub max_size: usize,
    pub link: Option<&'a Link>,
    /// Where the saved report is; used when there is no link that fits.
    pub report_url: Option<&'a str>,
}

pub fn render(report: &Report, options: &Options) -> String {
    let mark = mark(report.severity);
    let budget = Budget::new(format!("### {mark} {}\n\n", digest::verdict(report)), options.max_size);
    let mut comment = Comment { budget, report };
    comment.opening(options);
    comment.notices();
    comment.overview();
    let resources = digest::ranked_resources(report);
    comment.pools(&resources);
    comment.accepted(&resources);
    comment.findings();
    comment.other_changes(&resources);
    comment.entries(("Changed outside Terraform", "drifted resource"), |plan| &plan.drift);
    comment.entries(("Outputs", "output"), |plan| &plan.outputs);
    comment.budget.finish()
}

struct Comment<'a> {
    budget: Budget,
    report: &'a Report,
}

impl Comment<'_> {
    /// No list takes more than a share of what is left, so that findings keep theirs.
    fn share(&self) -> usize {
        LIST_BYTES.min(self.budget.room() / 2)
    }

    fn opening(&mut self, options: &Options) {
        let counts = digest::counts(self.report);
        for (text, what) in [(Some(&self.report.headline), "the summary"), (counts.as_ref(), "the counts")] {
            if text.is_some_and(|text| !self.budget.add(&format!("{}\n\n", prose(text)))) {
                self.budget.leave_out(what);
            }
        }
        let viewer = options.link.filter(|link| link.fits).map(|link| link.url.as_str());
        let mut lines =
            viewer.into_iter().chain(options.report_url).map(|url| link("Open the full report", url));
        match lines.find(|line| line.len() + 2 <= self.budget.room() / 2) {
            Some(line) => _ = self.budget.add(&format!("{line}\n\n")),
            None if options.link.is_some() || options.report_url.is_some() => {
                self.budget.leave_out("the link")
            }
            None => {}
        }
    }

    fn notices(&mut self) {
        let report = self.report;
        self.budget.section(("", "\n"), &report.errors, (self.share(), "unread input"), |unread| {
            format!("- **Not read:** {}. {}\n", code(&unread.name), prose(&unread.message))
        });
        self.budget.section(("", ""), digest::warnings(report), (self.share(), "warning"), |warning| {
            format!("> **Note:** {}\n\n", prose(warning))
        });
        let checks = report.plans.iter().flat_map(|plan| plan.failed_checks.iter().map(move |it| (plan, it)));
        self.budget.section(("", "\n"), checks, (self.share(), "failed check"), |(plan, check)| {
            let message = check.messages.first().map(|text| format!(": {}", code(text))).unwrap_or_default();
            format!("- **Failed check** on {}{message}\n", place(report, plan, &check.address))
        });
    }

    fn overview(&mut self) {
        if self.report.plans.len() < 2 {
            return;
        }
        self.budget.section(
            ("", "\n"),
            digest::widespread(self.report),
            (self.share(), "shared finding"),
            |group| format!("- {} **{}:** {}\n", mark(group.severity), group.spread, prose(&group.title)),
        );
        let head = "| Workspace | Verdict | Add | Change | Destroy |\n| --- | --- | --: | --: | --: |\n";
        self.budget.section(
            (head, "\n"),
            digest::ranked_plans(self.report),
            (self.share(), "workspace"),
            |plan| {
                let mark = mark(plan.severity);
                let counts =
                    [plan.summary.add, plan.summary.change, plan.summary.destroy].map(|it| it.to_string());
                row([code(&plan.name), format!("{mark} {}", digest::plan_verdict(plan))]
                    .into_iter()
                    .chain(counts))
            },
        );
    }

    fn pools(&mut self, resources: &[Located]) {
        let report = self.report;
        let head = "| Pool or cluster | Terraform says | Real effect | Nodes | Waves | Time |\n\
                    | --- | --- | --- | --: | --: | --- |\n";
        let pools = resources.iter().filter(|located| located.resource.facts.role != Role::Other);
        self.budget.section(
            (head, "\n"),
            pools,
            (self.share(), "table row"),
            |located @ Located { plan, resource }| {
                let rollout = resource.rolling_schedule().map(|schedule| schedule.totals());
                // A figure that applies but that the plan does not hold.
                let unknown = || if rollout.is_some() { "?".to_owned() } else { String::new() };
                let predicted = || rollout.and_then(|rollout| rollout.minutes).map(duration);
                row([
                    place(report, plan, resource.name.as_ref().unwrap_or(&resource.address)),
                    labels::planned(resource),
                    format!("{} {}", mark(located.standing().colour()), digest::effect(resource)),
                    digest::size(resource).map_or_else(unknown, range),
                    rollout.and_then(|it| it.waves).map_or_else(unknown, range),
                    digest::applied(resource).or_else(predicted).unwrap_or_else(unknown),
                ])
            },
        );
    }

    fn accepted(&mut self, resources: &[Located]) {
        let report = self.report;
        let accepted =
            resources.iter().filter_map(|located| Some((located, located.resource.accepted.as_ref()?)));
        self.budget.section(("", "\n"), accepted, (self.share(), "acceptance"), |(located, reason)| {
            format!(
                "- **Accepted** on {}: {}\n",
                place(report, located.plan, &located.resource.address),
                code(reason)
            )
        });
    }

    /// The worst in full, then as many more as fit by their titles alone.
    fn findings(&mut self) {
        let report = self.report;
        let cohorts = digest::cohorts(report, true);
        let mut rest = cohorts.as_slice();
        while let [cohort, after @ ..] = rest {
            let for_titles =
                if after.is_empty() { 0 } else { (after.len() * 200).min(self.budget.room() / 2) };
            let block = details(report, cohort);
            if block.len() + for_titles > self.budget.room() || !self.budget.add(&block) {
                self.budget.leave_out(format!("the details of {}", count(rest.len(), "finding")));
                break;
            }
            rest = after;
        }
        self.budget.section(("", "\n"), rest, (2 * FOLD_BYTES, "title"), |cohort| {
            let (effect, title) = title(cohort);
            format!("- **{effect}:** {}\n", prose(&title))
        });
    }

    fn other_changes(&mut self, resources: &[Located]) {
        let report = self.report;
        let others: Vec<_> =
            resources.iter().filter(|located| located.resource.findings.is_empty()).collect();
        let title = if report.groups.is_empty() { "Changes" } else { "Other changes" };
        let opening = format!("<details><summary>{title} ({})</summary>\n\n", others.len());
        self.budget.section(
            (&opening, "\n</details>\n\n"),
            others,
            (FOLD_BYTES, "other change"),
            |located| {
                let has_effect = located.resource.impact > Impact::None;
                member(report, located, has_effect.then(|| located.standing().text().to_lowercase()))
            },
        );
    }

    fn entries(&mut self, (title, noun): (&str, &str), of: fn(&PlanReport) -> &[Entry]) {
        let report = self.report;
        let entries: Vec<_> =
            report.plans.iter().flat_map(|plan| of(plan).iter().map(move |it| (plan, it))).collect();
        let opening = format!("<details><summary>{title} ({})</summary>\n\n", entries.len());
        self.budget.section((&opening, "</details>\n\n"), entries, (FOLD_BYTES, noun), |(plan, entry)| {
            let symbol = code(labels::symbol(entry.action, None));
            format!("{symbol} {}\n\n{}", place(report, plan, &entry.address), diff(&entry.changes))
        });
    }
}

fn mark(severity: Severity) -> &'static str {
    match severity {
        Severity::Danger => "🔴",
        Severity::Caution => "🟠",
        Severity::Unassessed => "⚪",
        Severity::Calm => "🟢",
    }
}

fn place(report: &Report, plan: &PlanReport, name: &str) -> String {
    if report.plans.len() > 1 { format!("{} in {}", code(name), code(&plan.name)) } else { code(name) }
}

fn title(Cohort { members, findings, .. }: &Cohort) -> (String, String) {
    let size = if members.len() > 1 { format!(" ({} resources)", members.len()) } else { String::new() };
    (digest::effect(members[0].resource), format!("{}{size}", findings[0].title))
}

fn member(report: &Report, Located { plan, resource }: &Located, effect: Option<String>) -> String {
    let facts = digest::commas([
        Some(labels::planned(resource)),
        resource.moved_from.as_ref().map(|old| format!("from {}", code(old))),
        effect,
        resource.perpetual.then(|| "permanent diff".into()),
        digest::applied(resource),
        resource.applied.as_ref().and_then(|applied| applied.error.as_deref()).map(code),
    ]);
    format!("- {}: {facts}\n", place(report, plan, &resource.address))
}

/// The first items, and a line that counts the rest.
fn some<T>(items: &[T], most: usize, write: impl Fn(&T) -> String) -> String {
    let rest = (items.len() > most).then(|| format!("- … and {} more\n", items.len() - most));
    items.iter().take(most).map(write).chain(rest).collect::<String>() + "\n"
}

fn details(report: &Report, cohort: &Cohort) -> String {
    let first = cohort.members[0].resource;
    let (effect, title) = title(cohort);
    let mut text = format!(
        "<details><summary>{} <b>{effect}:</b> {}</summary>\n\n",
        mark(cohort.members[0].standing().colour()),
        html(&title)
    );
    text += &some(&cohort.members, MEMBERS, |located| member(report, located, None));
    if cohort.members.len() > 1 {
        text += "The first of them, in detail:\n\n";
    }
    text += &diff(&first.changes);
    if let Some(cause) = digest::cause(first) {
        text += &format!("**Cause:** {}\n\n", prose(&cause));
    }
    if let Some(rollout) = digest::rollout(first) {
        text += &format!("**Rollout:** {}\n\n", prose(&rollout.summary));
        text += &some(&rollout.calls, LINES, |step| format!("1. {}\n", prose(step)));
    }
    text += &some(&cohort.findings, FINDINGS, |found| finding(report, found));
    format!("{}\n\n</details>\n\n", text.trim_end())
}

fn finding(report: &Report, CohortFinding { title, finding, fixes }: &CohortFinding) -> String {
    let sources = finding.sources.iter().zip(1..).map(|(url, number)| link(&number.to_string(), url));
    let evidence = labels::evidence(finding.evidence).to_owned();
    let evidence = digest::commas([code(&finding.rule), evidence].into_iter().chain(sources).map(Some));
    let mut text = format!("#### {}\n\n{} ({evidence})\n\n", prose(title), prose(&finding.explanation));
    for fix @ Fix { remedy, .. } in fixes.iter().take(FIXES) {
        text += &format!("**{}** {}\n\n", prose(&fix.title(report.plans.len() > 1)), prose(&remedy.text));
        if let Some(code) = &remedy.code {
            text += &fence(remedy.language.as_deref().unwrap_or_default(), code.lines());
        }
    }
    if fixes.len() > FIXES {
        text += &format!(
            "… and {}; `nodequake explain --all` shows them.\n\n",
            count(fixes.len() - FIXES, "more remedy variant")
        );
    }
    text
}

fn diff(changes: &[Change]) -> String {
    if changes.is_empty() {
        return String::new();
    }
    let ranked = digest::ranked_changes(changes);
    let mut all = ranked.into_iter().flat_map(|change| digest::diff_lines(change, VALUE_BYTES));
    let lines = all.by_ref().take(LINES).map(|line| {
        let note = line.note.map(|note| format!("  # {}", shorten(&note.text, 2 * VALUE_BYTES)));
        // The `diff` highlighter knows a changed line by `!`.
        format!(
            "{} {}{}",
            if line.sign == '~' { '!' } else { line.sign },
            line.text,
            note.unwrap_or_default()
        )
    });
    let mut lines: Vec<String> = lines.collect();
    lines.extend(Some(all.count()).filter(|&rest| rest > 0).map(|rest| format!("# … and {rest} more")));
    fence("diff", lines)
}
