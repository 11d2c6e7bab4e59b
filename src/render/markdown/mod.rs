//! The report as a comment on a pull request. It is never over its size, and calm things are cut first.

mod access;
mod advice;
mod changes;
mod content;
mod escape;
mod layout;
mod marks;
mod outline;
mod queue;
mod verdict;
mod workloads;

use crate::pack::Link;
use crate::prose::count;
use crate::report::Severity;
use crate::results::Results;
use crate::words::{GateText, Located, PlanEntry};
use advice::Steps;
use changes::Diff;
use content::Content;
use escape::{code, link, prose};
use layout::{Layout, NOTE_SIZE};
use outline::Outline;
use queue::Queue;

/// The longest comment that GitHub takes.
pub const DEFAULT_SIZE: usize = 65_536;
/// Room for the verdict and for the note on what was left out.
pub const SMALLEST_SIZE: usize = 1_000;

// How many lines of a diff stand with its resource. The rest is in a fold of its own.
const LEADING_LINES: usize = 16;
const OTHER_LINES: usize = 30;
/// Every list that matters gets this many items before any gets more.
const FIRST_ITEMS: usize = 4;

/// In bytes. No step takes less, so those beyond the comment's size are never worded.
const SHORTEST_STEP: usize = 16;

pub struct Options<'a> {
    /// In bytes, so that it holds however a service counts characters. At least [`SMALLEST_SIZE`].
    pub max_size: usize,
    pub link: Option<&'a Link>,
    /// Where the saved report is; used when there is no link that fits.
    pub report_url: Option<&'a str>,
}

pub fn render(results: &Results, options: &Options) -> String {
    let content = Content::of(results, options.max_size / SHORTEST_STEP);
    let whole = lay_out(&content, options, options.max_size);
    if whole.is_whole() {
        return whole.finish();
    }
    lay_out(&content, options, options.max_size.saturating_sub(NOTE_SIZE)).finish()
}

fn lay_out(content: &Content, options: &Options, size: usize) -> Layout {
    let mut layout = Layout::new(size);
    let outline = Outline::new(&mut layout, content);
    add_verdict(&mut layout, &outline, content);
    add_footer(&mut layout, &outline, content, options);

    // The lists that matter take turns at first, so that a long one cannot crowd out the others.
    let mut urgent = urgent_lists(&outline, content);
    for total in 1..=FIRST_ITEMS {
        for list in &mut urgent {
            list.fill(&mut layout, total);
        }
    }
    // From here on, nothing is added once something more important has had no room.
    let mut has_room = true;
    for list in &mut urgent {
        has_room = has_room && list.fill(&mut layout, list.dangers);
    }
    for list in urgent.iter_mut().chain(&mut other_lists(&outline, content)) {
        has_room = has_room && list.fill(&mut layout, usize::MAX);
        list.close(&mut layout);
    }
    layout.leave_out(content.review.problems_left_out, "step");
    layout
}

fn add_verdict(layout: &mut Layout, outline: &Outline, content: &Content) {
    let review = &content.review;
    let mut lines = vec![(outline.top, verdict::heading(review, content.gate.as_ref()))];
    if review.is_routine() {
        lines.push((outline.footer, format!(" · {}", prose(&review.byline()))));
        if content.results.skipped > 0 {
            lines.push((
                outline.footer,
                format!(" · {} skipped", count(content.results.skipped, "other file")),
            ));
        }
    } else {
        lines.push((outline.top, verdict::place(review)));
    }
    if content.gate.is_some() && content.gate_in_full().is_none() {
        lines.push((outline.footer, " · gate passed".into()));
    }
    if let Some(gate) = content.gate_in_full() {
        lines.push((outline.gate.first, verdict::gate_result(gate)));
    }
    lines.push((outline.top, verdict::facts(review)));
    if let Some(workloads) = &content.workloads {
        lines.push((outline.workloads_summary, format!("**Workloads.** {}\n\n", prose(&workloads.summary))));
    }
    for (slot, line) in lines {
        if !layout.add(slot, &line) {
            layout.leave_out(1, "summary line");
        }
    }
}

fn add_footer(layout: &mut Layout, outline: &Outline, content: &Content, options: &Options) {
    // A short comment is better spent on the changes than on one long name or link.
    let most = layout.room() / 2;
    if let [plan] = content.results.plans.as_slice()
        && code(&plan.name).len() <= most / 4
    {
        layout.add(outline.footer, &format!(" · {}", code(&plan.name)));
    }
    let viewer = options.link.filter(|link| link.fits).map(|link| link.url.as_str());
    for url in viewer.into_iter().chain(options.report_url) {
        let line = format!(" · {}", link("Open the full report", url));
        if line.len() <= most && layout.add(outline.footer, &line) {
            return;
        }
    }
    if options.link.is_some() || options.report_url.is_some() {
        layout.leave_out(1, "link");
    }
}

/// What the reviewer decides by, most important first.
fn urgent_lists<'a>(outline: &Outline, content: &'a Content) -> Vec<Queue<'a>> {
    let results = content.results;
    let steps = || Steps {
        problems: &content.review.problems,
        names_plans: results.is_fleet(),
        names_resources: content.leading.len() + content.others.len() > 1,
    };
    let gate_lines = content.gate.as_ref().map(GateText::lines).unwrap_or_default();
    let is_danger = |located: &Located| located.resource.severity == Severity::Danger;
    let problems = &content.review.problems;
    let mut lists = vec![
        Queue::new("change", outline.rows, content.rows(), |located| changes::resource_row(results, located))
            .with_dangers(content.leading.partition_point(is_danger)),
        Queue::new("note", outline.notices, &content.notices, String::clone)
            .with_dangers(results.errors.len()),
        Queue::numbered("gate line", outline.gate, gate_lines.len(), move |index| {
            verdict::gate_line(gate_lines[index])
        }),
        Queue::numbered("step", outline.steps, problems.len(), move |index| steps().step(index))
            .or_shorter(move |index| steps().short_step(index))
            .with_dangers(problems.partition_point(|problem| problem.badge.severity == Severity::Danger)),
        Queue::new("workload", outline.workloads, content.workload_rows(), workloads::workload_row)
            .with_dangers(
                content.workload_rows().partition_point(|row| row.workload.severity == Severity::Danger),
            ),
        Queue::new("workspace", outline.workspaces, &content.workspaces, |plan| changes::workspace_row(plan))
            .with_dangers(content.workspaces.partition_point(|plan| plan.severity == Severity::Danger)),
        Queue::new("diff", outline.diffs, &content.leading_diffs, |alike| {
            Diff::of_resources(results, alike).start(LEADING_LINES)
        })
        .with_dangers(content.leading_diffs.partition_point(|alike| is_danger(&alike[0]))),
    ];
    for (table, destination) in content.review.access.iter().zip(&outline.access) {
        let dangers = table.rows.partition_point(|row| row.severity == Severity::Danger);
        lists.push(Queue::new("access row", *destination, &table.rows, access::line).with_dangers(dangers));
    }
    // There the rows are folded, and the diffs are in view.
    if content.review.is_routine() {
        lists.rotate_left(1);
    }
    lists
}

/// All the rest, most important first.
fn other_lists<'a>(outline: &Outline, content: &'a Content) -> Vec<Queue<'a>> {
    let (results, review) = (content.results, &content.review);
    let is_unassessed = |located: &Located| located.resource.severity > Severity::Calm;
    let (unassessed, calm) = content.others.split_at(content.others.partition_point(is_unassessed));
    let (unassessed_diffs, calm_diffs) =
        content.other_diffs.split_at(content.other_diffs.partition_point(|alike| is_unassessed(&alike[0])));

    let row = |located| changes::resource_row(results, located);
    let start = |alike: &'a Vec<Located>| Diff::of_resources(results, alike).start(OTHER_LINES);
    let endings = |diffs: &'a [Vec<Located>], lines| {
        let long: Vec<_> =
            diffs.iter().filter(|alike| changes::is_longer(alike[0].resource, lines)).collect();
        let length = long.len();
        Queue::numbered("diff ending", outline.long_diffs, length, move |index| {
            Diff::of_resources(results, long[index]).rest(lines)
        })
    };
    let entry = |PlanEntry { plan, entry }: &'a PlanEntry| Diff::of_entry(results, plan, entry).whole();
    let basis = if review.is_routine() { &[][..] } else { &review.basis };
    vec![
        Queue::numbered("order of applies", outline.then, review.applies.len().min(1), |_| {
            advice::applies(review)
        }),
        Queue::new("summary line", outline.then, review.then.as_slice(), |then| {
            format!("**Then:** {}\n\n", prose(then))
        }),
        Queue::new("unassessed change", outline.other_rows, unassessed, row),
        Queue::new("diff", outline.other_diffs, unassessed_diffs, start),
        Queue::new("explanation", outline.reasons, &review.problems, advice::reasons),
        Queue::new("workload hint", outline.workload_fixes, content.workload_rows(), workloads::fixes),
        Queue::new("roll schedule", outline.rolls, &content.rolling, |located| {
            advice::roll(results, located)
        }),
        Queue::new("assumption", outline.basis, basis, advice::basis),
        Queue::new("drifted resource", outline.drift, &content.drift, entry),
        endings(&content.leading_diffs, LEADING_LINES),
        endings(unassessed_diffs, OTHER_LINES),
        Queue::new("calm workspace", outline.calm_workspaces, &content.calm_workspaces, |plan| {
            changes::workspace_row(plan)
        }),
        Queue::new("calm change", outline.other_rows, calm, row),
        Queue::new("diff", outline.other_diffs, calm_diffs, start),
        Queue::new("output", outline.outputs, &content.outputs, entry),
        endings(calm_diffs, OTHER_LINES),
    ]
}
