//! The parts of the comment, in reading order. All but the verdict, its diffs, the fixes and the gate is
//! folded.

use super::changes::{diff_block, resource_table, workspace_table};
use super::content::{Content, RESOURCES};
use super::escape::html;
use super::layout::{Frame, Layout, Slot};
use super::queue::Destination;
use super::verdict::gate_frame;
use super::{access, workloads};
use crate::prose::{code, count};
use crate::words::{self, Located};

// How much is in view. The rest is folded, and is left out only if the comment is over its size.
const NOTICES: usize = 6;
const WORKSPACES: usize = 12;
const DIFFS: usize = 6;
const ROUTINE_DIFFS: usize = 10;
const WORKLOADS: usize = 8;
const ACCESS_ROWS: usize = 8;
const STEPS: usize = 4;
const GATE_LINES: usize = 8;

pub struct Outline {
    pub top: Slot,
    pub notices: Destination,
    pub workspaces: Destination,
    pub calm_workspaces: Slot,
    /// One for each table of the review.
    pub access: Vec<Destination>,
    pub rows: Destination,
    pub diffs: Destination,
    pub workloads_summary: Slot,
    pub workloads: Destination,
    pub steps: Destination,
    pub then: Slot,
    pub gate: Destination,
    pub workload_fixes: Slot,
    pub rolls: Slot,
    pub reasons: Slot,
    pub other_rows: Slot,
    pub other_diffs: Slot,
    pub long_diffs: Slot,
    pub drift: Slot,
    pub outputs: Slot,
    pub basis: Slot,
    pub footer: Slot,
}

/// `summary` is prose.
fn fold(summary: &str) -> Frame {
    Frame::new(&format!("<details><summary>{}</summary>\n\n", html(summary)), "</details>\n\n")
}

fn folded(layout: &mut Layout, summary: &str, frame: Frame) -> Slot {
    layout.region(fold(summary));
    layout.slot(frame)
}

/// The first items go into `frame`, and the rest into a fold beneath it.
fn partly_folded(layout: &mut Layout, frame: Frame, in_view: usize, summary: &str) -> Destination {
    Destination { first: layout.section(frame.clone()), in_view, rest: folded(layout, summary, frame) }
}

/// "3 more steps".
fn more(length: usize, in_view: usize, noun: &str) -> String {
    count(length.saturating_sub(in_view), &format!("more {noun}"))
}

fn list() -> Frame {
    Frame::new("", "\n")
}

impl Outline {
    pub fn new(layout: &mut Layout, content: &Content) -> Self {
        let top = layout.section(Frame::default());
        let notices = partly_folded(layout, list(), NOTICES, "More notes");

        let summary = more(content.workspaces.len(), WORKSPACES, "workspace");
        let workspaces = partly_folded(layout, workspace_table(), WORKSPACES, &summary);
        let calm = format!("No disruption in {}", count(content.calm_workspaces.len(), "workspace"));
        let calm_workspaces = folded(layout, &calm, workspace_table());

        let mut access = Vec::new();
        for table in &content.review.access {
            let summary = more(table.rows.len(), ACCESS_ROWS, "row");
            access.push(partly_folded(layout, access::frame(table), ACCESS_ROWS, &summary));
        }

        let (rows, diffs) = if content.review.is_routine() {
            let diffs = partly_folded(layout, diff_block(), ROUTINE_DIFFS, "More diffs");
            let all = format!("All {}", count(content.leading.len(), "change"));
            (folded(layout, &all, resource_table()).into(), diffs)
        } else {
            let (first_rows, first_diffs) = (layout.section(resource_table()), layout.section(diff_block()));
            let hidden = content.leading.get(RESOURCES..).unwrap_or_default();
            let summary =
                if hidden.is_empty() { "More diffs".into() } else { changes_summary("more", hidden) };
            let rest = folded(layout, &summary, resource_table());
            let diffs = Destination { first: first_diffs, in_view: DIFFS, rest: layout.slot(diff_block()) };
            (Destination { first: first_rows, in_view: RESOURCES, rest }, diffs)
        };

        let workloads_summary = layout.section(Frame::default());
        let summary = more(content.workload_rows().len(), WORKLOADS, "workload");
        let workloads = partly_folded(layout, workloads::table(), WORKLOADS, &summary);

        let first = layout.section(Frame::new(&format!("**{}**\n\n", content.review.advice_heading()), "\n"));
        let summary = more(content.review.problems.len(), STEPS, "step");
        let steps = Destination { first, in_view: STEPS, rest: folded(layout, &summary, list()) };
        let then = layout.section(Frame::default());

        let first = layout.section(gate_frame(content.gate.as_ref()));
        let gate =
            Destination { first, in_view: GATE_LINES, rest: folded(layout, "More from the gate", list()) };

        Self {
            top,
            notices,
            workspaces,
            calm_workspaces,
            access,
            rows,
            diffs,
            workloads_summary,
            workloads,
            steps,
            then,
            gate,
            workload_fixes: folded(layout, "The fix for each workload", Frame::default()),
            rolls: folded(layout, &rolls_summary(&content.rolling), Frame::default()),
            reasons: folded(layout, "Why, and other ways", Frame::default()),
            other_rows: folded(layout, &changes_summary("other", &content.others), resource_table()),
            other_diffs: layout.slot(diff_block()),
            long_diffs: folded(layout, "The rest of the long diffs", diff_block()),
            drift: folded(
                layout,
                &format!("Changed outside Terraform ({})", content.drift.len()),
                diff_block(),
            ),
            outputs: folded(layout, &format!("Outputs ({})", content.outputs.len()), diff_block()),
            basis: folded(layout, "What this rests on", list()),
            footer: layout.section(Frame::new("<sub>nodequake", "</sub>\n\n")),
        }
    }
}

fn changes_summary(adjective: &str, resources: &[Located]) -> String {
    format!("{}: {}", count(resources.len(), &format!("{adjective} change")), words::tally(resources))
}

fn rolls_summary(rolling: &[Located]) -> String {
    match rolling {
        [only] => format!("How {} rolls", code(words::short_name(only.resource))),
        _ => "How the nodes roll".into(),
    }
}
