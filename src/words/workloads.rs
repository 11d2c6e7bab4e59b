//! What every front says of the workloads.

use std::cmp::Reverse;

use crate::judge::DisturbedWorkload;
use crate::prose::{count, located};
use crate::report::{Answer, Impact, Severity};
use crate::results::{PlanResult, ResourceResult, Results};
use crate::sort;

pub struct WorkloadsText<'a> {
    /// Whole sentences on all of them.
    pub summary: String,
    /// Those that have something to tell, worst first.
    pub rows: Vec<WorkloadRow<'a>>,
}

pub struct WorkloadRow<'a> {
    pub workload: &'a DisturbedWorkload,
    /// "`shop/cart`", with its plan if there are several.
    pub name: String,
}

impl<'a> WorkloadsText<'a> {
    /// `None` unless some plan was played on a snapshot.
    pub fn of(results: &'a Results) -> Option<Self> {
        let summary = summary(results)?;
        let mut rows = Vec::new();
        for plan in &results.plans {
            for workload in
                plan.workloads.iter().flatten().filter(|workload| workload.severity >= Severity::Caution)
            {
                let name = located(&workload.full_name(), &plan.name, results.is_fleet());
                rows.push(WorkloadRow { workload, name });
            }
        }
        sort::by_key(&mut rows, |row| Reverse(row.workload.severity));
        Some(Self { summary, rows })
    }
}

fn total(results: &Results) -> u32 {
    let mut total: u32 = 0;
    for snapshot in results.plans.iter().flat_map(|plan| &plan.snapshots) {
        total = total.saturating_add(snapshot.workloads);
    }
    total
}

/// Whether a snapshot of its cluster would tell more.
pub fn wants_a_snapshot(resource: &ResourceResult) -> bool {
    let moves_pods = resource.impact == Impact::Disrupted || resource.impact >= Impact::NodesRemoved;
    moves_pods && resource.cluster.is_some() && !resource.is_played
}

fn is_fully_checked(results: &Results) -> bool {
    let is_whole = |plan: &PlanResult| {
        plan.snapshots.iter().all(|snapshot| snapshot.doubts.is_empty())
            && !plan.resources.iter().any(wants_a_snapshot)
    };
    results.plans.iter().all(is_whole)
}

/// "all 41 workloads keep serving", if nothing in the whole report speaks against it.
pub fn all_keep_serving(results: &Results) -> Option<String> {
    let is_safe = |workload: &DisturbedWorkload| {
        let answers = [workload.down, workload.stranded, workload.lost];
        workload.folded || (workload.ready > 0 && answers == [Answer::No; 3])
    };
    // A snapshot says what the nodes do to a workload, and not what a Helm upgrade or a lost DNS record does.
    let is_open = |resource: &ResourceResult| {
        resource.impact == Impact::NotAssessed || (!resource.is_played && resource.impact >= Impact::Unknown)
    };
    let has_other_trouble =
        results.severity == Severity::Danger || !results.harms.is_empty() || results.resources().any(is_open);
    if has_other_trouble || !is_fully_checked(results) || !results.workloads().all(is_safe) {
        return None;
    }
    match total(results) {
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
pub fn summary(results: &Results) -> Option<String> {
    if results.plans.iter().all(|plan| plan.workloads.is_none()) {
        return None;
    }
    let mut sentences = vec![match all_keep_serving(results) {
        Some(clause) => format!("Nothing goes down: {clause}."),
        None => moves(results),
    }];
    if !is_fully_checked(results) {
        sentences.push("The check is not complete, so more may happen.".into());
    }
    let findings = results.resources().flat_map(|it| &it.findings);
    let stuck: u32 = findings.filter_map(|it| it.about_workloads).map(|it| it.cannot_restart).sum();
    if stuck > 0 {
        sentences.push(format!("After the apply, {} could not start again.", count(stuck, "workload")));
    }
    let folded = results.workloads().filter(|workload| workload.folded).count();
    if folded > 0 {
        sentences
            .push(format!("Not listed: {} of the platform or on every node.", count(folded, "workload")));
    }
    Some(sentences.join(" "))
}

fn moves(results: &Results) -> String {
    let listed = || results.workloads().filter(|workload| !workload.folded);
    let own = listed().filter(|workload| !workload.is_background).count() as u32;
    let troubled = listed().filter(|workload| workload.severity >= Severity::Caution).count();
    let platforms = listed().count() as u32 - own;
    let is_checked = is_fully_checked(results);
    let mut text = match own {
        0 if platforms > 0 => {
            return format!("The apply evicts pods of {} of the platform.", count(platforms, "workload"));
        }
        0 if is_checked => return "The apply evicts no workload's pods.".into(),
        0 => return "The changes that were played evict no workload's pods.".into(),
        _ if own >= total(results) => format!("The apply evicts pods of {}", every_workload(own)),
        _ => format!("The apply evicts pods of {own} of {}", count(total(results), "workload")),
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
    pub fn title(self, workloads: &[&DisturbedWorkload], follows_others: bool) -> String {
        let noun = if follows_others { "other workload" } else { "workload" };
        let serves = |workload: &&DisturbedWorkload| workload.down == Answer::No && workload.ready > 0;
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
