//! All that a comment would hold if it had no limit, sorted into its lists.

use super::changes::MOST_HEADINGS;
use super::verdict;
use crate::report::Severity;
use crate::results::{PlanResult, Results};
use crate::words::review::Review;
use crate::words::{self, GateText, Located, PlanEntry, WorkloadRow, WorkloadsText};

/// How many resources are in view.
pub const RESOURCES: usize = 10;

pub struct Content<'a> {
    pub results: &'a Results,
    pub review: Review,
    pub gate: Option<GateText>,
    pub workloads: Option<WorkloadsText<'a>>,
    pub notices: Vec<String>,
    /// Both lists of workspaces are empty for a single plan.
    pub workspaces: Vec<&'a PlanResult>,
    pub calm_workspaces: Vec<&'a PlanResult>,
    /// The changes that the verdict is about.
    pub leading: Vec<Located<'a>>,
    pub leading_diffs: Vec<Vec<Located<'a>>>,
    pub others: Vec<Located<'a>>,
    pub other_diffs: Vec<Vec<Located<'a>>>,
    pub rolling: Vec<Located<'a>>,
    pub drift: Vec<PlanEntry<'a>>,
    pub outputs: Vec<PlanEntry<'a>>,
}

impl<'a> Content<'a> {
    pub fn workload_rows(&self) -> &[WorkloadRow<'a>] {
        self.workloads.as_ref().map_or(&[], |text| &text.rows)
    }

    /// A routine comment names its resources above their diffs. It has a table only if that leaves some out.
    pub fn rows(&self) -> &[Located<'a>] {
        let names_all = self.leading_diffs.iter().all(|alike| alike.len() <= MOST_HEADINGS);
        if self.review.is_routine() && names_all { &[] } else { &self.leading }
    }

    /// The gate, unless the footer can say all of it.
    pub fn gate_in_full(&self) -> Option<&GateText> {
        self.gate.as_ref().filter(|gate| !gate.passed || !gate.lines().is_empty())
    }

    pub fn of(results: &'a Results, most_problems: usize) -> Self {
        let plans = if results.is_fleet() { words::ranked_plans(results) } else { Vec::new() };
        let (calm_workspaces, workspaces) =
            plans.into_iter().partition(|plan| plan.severity == Severity::Calm);
        let mut review = Review::of_first(results, most_problems);
        // A table of one routine row would only repeat the diff below it.
        if review.is_routine() && review.access.iter().map(|table| table.rows.len()).sum::<usize>() == 1 {
            review.access.clear();
        }
        let mut leading = words::ranked_resources(results);
        let alarming = words::split_alarming(&leading).0.len();
        // Where nothing is alarming, the changes are what the reviewer came for.
        let others = leading.split_off(match alarming {
            _ if review.is_routine() => leading.len(),
            0 => leading.len().min(RESOURCES),
            _ => alarming,
        });
        let leading_diffs = if review.is_routine() { words::alike(&leading) } else { diffs(&leading) };
        Self {
            results,
            review,
            gate: GateText::of(results),
            workloads: WorkloadsText::of(results),
            notices: verdict::notices(results),
            workspaces,
            calm_workspaces,
            leading_diffs,
            other_diffs: diffs(&others),
            rolling: leading.iter().copied().filter(|it| it.resource.rolling_schedule().is_some()).collect(),
            leading,
            others,
            drift: words::entries(results, |plan| &plan.drift),
            outputs: words::entries(results, |plan| &plan.outputs),
        }
    }
}

/// A resource with no value to show has no diff.
fn diffs<'a>(resources: &[Located<'a>]) -> Vec<Vec<Located<'a>>> {
    let mut groups = words::alike(resources);
    groups.retain(|group| {
        !group[0].resource.changes.leaves.is_empty() || !group[0].resource.diff().rows.is_empty()
    });
    groups
}
