//! What every front says of the workloads.

use std::cmp::Reverse;

use crate::report::prose::{code, count};
use crate::report::{Answer, Impact, PlanReport, Report, ResourceReport, Severity, Workload};

pub struct WorkloadsText<'a> {
    /// Whole sentences on all of them.
    pub summary: String,
    /// Those that have something to tell, worst first.
    pub rows: Vec<WorkloadRow<'a>>,
}

pub struct WorkloadRow<'a> {
    pub workload: &'a Workload,
    /// "`shop/cart`", with its plan if there are several.
    pub name: String,
}

impl<'a> WorkloadsText<'a> {
    /// `None` unless some plan was played on a snapshot.
    pub fn of(report: &'a Report) -> Option<Self> {
        report.plans.iter().find(|plan| plan.workloads.is_some())?;
        let mut rows = Vec::new();
        for plan in &report.plans {
            for workload in workloads_of(plan).filter(|workload| workload.severity >= Severity::Caution) {
                let place =
                    if report.plans.len() > 1 { format!(" in {}", code(&plan.name)) } else { String::new() };
                rows.push(WorkloadRow { workload, name: code(workload.full_name()) + &place });
            }
        }
        rows.sort_by_key(|row| Reverse(row.workload.severity));
        Some(Self { summary: summary(report, rows.len()), rows })
    }
}

fn workloads_of(plan: &PlanReport) -> impl Iterator<Item = &Workload> {
    plan.workloads.iter().flatten()
}

fn total(report: &Report) -> u32 {
    report
        .plans
        .iter()
        .flat_map(|plan| &plan.snapshots)
        .fold(0, |sum, snapshot| snapshot.workloads.saturating_add(sum))
}

/// Whether a snapshot of its cluster would tell more.
pub fn wants_a_snapshot(resource: &ResourceReport) -> bool {
    let moves_pods = resource.impact == Impact::Disrupted || resource.impact >= Impact::NodesRemoved;
    moves_pods && resource.cluster.is_some() && !resource.facts.is_played
}

fn is_fully_checked(report: &Report) -> bool {
    let is_whole = |plan: &PlanReport| {
        plan.snapshots.iter().all(|snapshot| snapshot.doubts.is_empty())
            && !plan.resources.iter().any(wants_a_snapshot)
    };
    report.plans.iter().all(is_whole)
}

/// "all 41 workloads keep serving", if nothing in the whole report speaks against it.
pub fn all_keep_serving(report: &Report) -> Option<String> {
    let is_safe = |workload: &Workload| {
        workload.folded || [workload.down, workload.stranded, workload.lost] == [Answer::No; 3]
    };
    let has_other_trouble = report.severity == Severity::Danger || !report.harms.is_empty();
    if has_other_trouble
        || !is_fully_checked(report)
        || !report.plans.iter().flat_map(workloads_of).all(is_safe)
    {
        return None;
    }
    match total(report) {
        0 => None,
        1 => Some("the one workload keeps serving".into()),
        several => Some(format!("all {several} workloads keep serving")),
    }
}

fn summary(report: &Report, troubled: usize) -> String {
    let all = || report.plans.iter().flat_map(workloads_of);
    let mut text = match all_keep_serving(report) {
        Some(clause) => format!("Nothing goes down: {clause}."),
        None => {
            let disturbed = all().filter(|workload| !workload.folded).count();
            let of_all = count(total(report).max(disturbed as u32), "workload");
            let rest = match disturbed - troubled {
                _ if !is_fully_checked(report) => {
                    " The check is not complete, so others may be hit too.".into()
                }
                0 => String::new(),
                others => format!(" The moves do no harm to {others} of those."),
            };
            format!("The apply moves pods of {disturbed} of {of_all}.{rest}")
        }
    };
    let folded = all().filter(|workload| workload.folded).count();
    if folded > 0 {
        text +=
            &format!(" {} of the platform or on every node will only restart.", count(folded, "workload"));
    }
    text
}
