//! What every front says of the workloads.

use std::cmp::Reverse;

use crate::report::prose::{count, located};
use crate::report::{Answer, Impact, PlanReport, Report, ResourceReport, Severity, Workload};
use crate::sort;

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
        let summary = summary(report)?;
        let mut rows = Vec::new();
        for plan in &report.plans {
            for workload in
                plan.workloads.iter().flatten().filter(|workload| workload.severity >= Severity::Caution)
            {
                let name = located(&workload.full_name(), &plan.name, report.is_fleet());
                rows.push(WorkloadRow { workload, name });
            }
        }
        sort::by_key(&mut rows, |row| Reverse(row.workload.severity));
        Some(Self { summary, rows })
    }
}

fn total(report: &Report) -> u32 {
    let mut total: u32 = 0;
    for snapshot in report.plans.iter().flat_map(|plan| &plan.snapshots) {
        total = total.saturating_add(snapshot.workloads);
    }
    total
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
        let answers = [workload.down, workload.stranded, workload.lost];
        workload.folded || (workload.facts.ready > 0 && answers == [Answer::No; 3])
    };
    // A snapshot says what the nodes do to a workload, and not what a Helm upgrade or a lost DNS record does.
    let is_open = |resource: &ResourceReport| {
        resource.impact == Impact::NotAssessed
            || (!resource.facts.is_played && resource.impact >= Impact::Unknown)
    };
    let has_other_trouble =
        report.severity == Severity::Danger || !report.harms.is_empty() || report.resources().any(is_open);
    if has_other_trouble || !is_fully_checked(report) || !report.workloads().all(is_safe) {
        return None;
    }
    match total(report) {
        0 => None,
        1 => Some("the one workload keeps serving".into()),
        several => Some(format!("{} keep serving", every_workload(several))),
    }
}

fn every_workload(total: u32) -> String {
    match total {
        1 => "the one workload".into(),
        2 => "both workloads".into(),
        _ => format!("all {total} workloads"),
    }
}

/// `None` unless some plan was played on a snapshot.
pub fn summary(report: &Report) -> Option<String> {
    if report.plans.iter().all(|plan| plan.workloads.is_none()) {
        return None;
    }
    let mut sentences = vec![match all_keep_serving(report) {
        Some(clause) => format!("Nothing goes down: {clause}."),
        None => moves(report),
    }];
    if !is_fully_checked(report) {
        sentences.push("The check is not complete, so more may happen.".into());
    }
    let findings = report.resources().flat_map(|it| &it.findings);
    let stuck: u32 = findings.filter_map(|it| it.facts.about_workloads).map(|it| it.cannot_restart).sum();
    if stuck > 0 {
        sentences.push(format!("After the apply, {} could not start again.", count(stuck, "workload")));
    }
    let folded = report.workloads().filter(|workload| workload.folded).count();
    if folded > 0 {
        sentences
            .push(format!("Not listed: {} of the platform or on every node.", count(folded, "workload")));
    }
    Some(sentences.join(" "))
}

fn moves(report: &Report) -> String {
    let listed = || report.workloads().filter(|workload| !workload.folded);
    let own = listed().filter(|workload| !workload.facts.is_background).count() as u32;
    let troubled = listed().filter(|workload| workload.severity >= Severity::Caution).count();
    let platforms = listed().count() as u32 - own;
    let is_checked = is_fully_checked(report);
    let mut text = match own {
        0 if platforms > 0 => {
            return format!("The apply evicts pods of {} of the platform.", count(platforms, "workload"));
        }
        0 if is_checked => return "The apply evicts no workload's pods.".into(),
        0 => return "The changes that were played evict no workload's pods.".into(),
        _ if own >= total(report) => format!("The apply evicts pods of {}", every_workload(own)),
        _ => format!("The apply evicts pods of {own} of {}", count(total(report), "workload")),
    };
    if platforms > 0 {
        text += &format!(", and of {platforms} of the platform's");
    }
    text += ".";
    match listed().count() - troubled {
        unharmed if unharmed == 0 || !is_checked => {}
        _ if troubled == 0 => text += " That alone does them no harm.",
        1 => text += " One of them moves without harm.",
        unharmed => text += &format!(" {unharmed} of them move without harm."),
    }
    text
}

/// Why some of a resource's workloads are folded away.
#[derive(Clone, Copy)]
pub enum Folded {
    MoreTrouble,
    NotKnown,
    Unharmed,
    Background,
}

impl Folded {
    /// `follows_others` if some workloads are listed above the fold.
    pub fn title(self, workloads: &[&Workload], follows_others: bool) -> String {
        let noun = if follows_others { "other workload" } else { "workload" };
        let serves = |workload: &&Workload| workload.down == Answer::No && workload.facts.ready > 0;
        let (noun, rest) = match self {
            Self::MoreTrouble => ("more workload", "in trouble"),
            Self::NotKnown => (noun, "whose fate is not known"),
            Self::Unharmed if !workloads.iter().all(serves) => (noun, "moved without harm"),
            Self::Unharmed if workloads.len() == 1 => (noun, "keeps serving"),
            Self::Unharmed => (noun, "keep serving"),
            Self::Background => ("workload", "of the platform or on every node"),
        };
        format!("{} {rest}", count(workloads.len(), noun))
    }
}
