//! What happens to one workload, worst first.

use std::cmp::Reverse;

use super::rules::*;
use super::{Subject, facts, fixes, refusals};
use crate::catalog::{Fact, Rule};
use crate::drain::{Block, Outage};
use crate::prose::{code, count, list};
use crate::report::{Answer, Remedy, Severity};
use crate::snapshot::Keeper;
use crate::sort;

pub struct Trouble {
    pub rule: &'static Rule,
    pub is_certain: bool,
    pub severity: Severity,
    /// No pod is ready at some moment, in every order.
    pub is_outage: bool,
    /// A phrase that can follow the workload's name, such as "Goes down and stays down".
    pub outcome: String,
    pub why: String,
    pub fix: Option<Remedy>,
}

fn trouble(rule: &'static Rule, answer: Answer, outcome: String, why: String) -> Trouble {
    let is_certain = answer == Answer::Yes;
    Trouble { rule, is_certain, severity: Severity::Caution, is_outage: false, outcome, why, fix: None }
}

pub fn of(subject: &Subject) -> Vec<Trouble> {
    if subject.apply.destroys_cluster {
        return if subject.is_background { Vec::new() } else { vec![gone_with_cluster()] };
    }
    let found = [
        lost(subject),
        stranded(subject),
        down(subject),
        blocked(subject),
        cannot_restart(subject),
        scratch(subject),
    ];
    let mut troubles: Vec<Trouble> = found.into_iter().flatten().collect();
    if subject.is_background {
        let outlasts_a_restart = |trouble: &Trouble| {
            [&STRANDED, &BLOCKED, &CANNOT_RESTART].iter().any(|rule| rule.id == trouble.rule.id)
        };
        troubles.retain(|trouble| trouble.is_certain && outlasts_a_restart(trouble));
    }
    sort::by_key(&mut troubles, |trouble| Reverse((trouble.severity, trouble.is_certain)));
    troubles
}

fn gone_with_cluster() -> Trouble {
    let why = facts::NeedsDeploying.phrase();
    let trouble = trouble(&CLUSTER_GONE, Answer::Yes, facts::GoesWithCluster.phrase(), why);
    Trouble { severity: Severity::Danger, is_outage: true, ..trouble }
}

fn lost(subject: &Subject) -> Option<Trouble> {
    let answer = subject.fate.lost;
    if answer == Answer::No {
        return None;
    }
    let is_certain = answer == Answer::Yes;
    let outcome = match subject.workload.keeper {
        Keeper::Job(Some(_)) if is_certain => facts::Fails.phrase(),
        Keeper::Job(_) => facts::MayFail.phrase(),
        _ if is_certain => facts::IsGone.phrase(),
        _ => facts::MayBeGone.phrase(),
    };
    let why = match subject.workload.keeper {
        Keeper::Job(None) => facts::RetriesAreHidden.phrase(),
        Keeper::Job(Some(0)) => facts::RetriesAreLimited { failures: None }.phrase(),
        Keeper::Job(Some(left)) => {
            facts::RetriesAreLimited { failures: Some(&count(left, "more failure")) }.phrase()
        }
        _ => facts::IsBarePod.phrase(),
    };
    let severity = if is_certain { Severity::Danger } else { Severity::Caution };
    Some(Trouble {
        severity,
        is_outage: is_certain,
        fix: Some(fixes::lost(subject)),
        ..trouble(&LOST, answer, outcome, why)
    })
}

fn stranded(subject: &Subject) -> Option<Trouble> {
    let fate = subject.fate;
    let refusal = fate.refusal.as_ref()?;
    let stays_down = fate.stranded == Answer::Yes && fate.outage == Some(Outage::NowhereToLand);
    let (reason, pods) = (&refusals::reason(subject, refusal, fate.stranded), &count(fate.replicas, "pod"));
    let (outcome, why) = match fate.stranded {
        Answer::No => return None,
        Answer::Maybe => (facts::MayBeStranded.phrase(), facts::PodsMayBeRefused { reason }.phrase()),
        Answer::Yes if stays_down => {
            (facts::StaysDown.phrase(), facts::AllPodsAreRefused { reason }.phrase())
        }
        Answer::Yes if fate.stranded_pods == 1 => {
            (facts::LosesReplicas.phrase(), facts::OnePodIsRefused { pods, reason }.phrase())
        }
        Answer::Yes => {
            let stranded = &fate.stranded_pods.to_string();
            (facts::LosesReplicas.phrase(), facts::SomePodsAreRefused { stranded, pods, reason }.phrase())
        }
    };
    Some(Trouble {
        severity: if stays_down { Severity::Danger } else { Severity::Caution },
        is_outage: stays_down,
        fix: Some(refusals::fix(subject, refusal)),
        ..trouble(&STRANDED, fate.stranded, outcome, why)
    })
}

fn down(subject: &Subject) -> Option<Trouble> {
    let fate = subject.fate;
    let is_certain = fate.down == Answer::Yes;
    // A Job serves nobody, so only its failure matters.
    if fate.down == Answer::No || matches!(subject.workload.keeper, Keeper::Nobody | Keeper::Job(_)) {
        return None;
    }
    let outage = fate.outage?;
    let replicas = &count(fate.ready, "ready replica");
    let why = match outage {
        Outage::NowhereToLand if fate.stranded == Answer::Yes => return None,
        // That its pods may find no node at all is told already.
        Outage::NowhereToLand | Outage::ReplacementsWait if fate.stranded == Answer::Maybe => return None,
        Outage::NowhereToLand | Outage::ReplacementsWait => facts::ReplacementsMayWait.phrase(),
        Outage::NoNodeMeanwhile => facts::NodesGoFirst.phrase(),
        Outage::OneReplica if fate.has_claim => facts::OnlyReplicaMovesWithDisk.phrase(),
        Outage::OneReplica => facts::OnlyReplicaMoves.phrase(),
        Outage::OneNode => facts::ReplicasShareNode { replicas }.phrase(),
        Outage::OneWave => facts::ReplicasShareWave { replicas }.phrase(),
        Outage::AllAtOnce if is_certain => facts::NodesGoTogether.phrase(),
        Outage::AllAtOnce => facts::NodesMayGoTogether.phrase(),
        Outage::Evicted if is_certain => facts::TaintEvictsAll.phrase(),
        Outage::Evicted => facts::TaintMayEvictAll.phrase(),
        Outage::Forced if fate.may_stop_the_roll() => facts::BudgetMayBeLifted.phrase(),
        Outage::Forced if is_certain => facts::AllAreForcedOut.phrase(),
        Outage::Forced => facts::AllMayBeForcedOut.phrase(),
        Outage::MayGather if fate.has_budget => facts::BudgetMayAllowOneWave.phrase(),
        Outage::MayGather => facts::ReplicasAreUnguarded.phrase(),
    };
    let fix = fixes::outage(subject, outage);
    if outage == Outage::OneReplica {
        let outcome =
            if is_certain { facts::IsDownWhileMoving.phrase() } else { facts::MayBeDownWhileMoving.phrase() };
        return Some(Trouble { is_outage: is_certain, fix, ..trouble(&RESTART, fate.down, outcome, why) });
    }
    let outcome = match outage {
        _ if !is_certain => facts::MayGoDownBriefly.phrase(),
        _ if fate.stranded == Answer::Maybe => facts::MayStayDown.phrase(),
        Outage::NoNodeMeanwhile => facts::IsDownUntilNewNodes.phrase(),
        _ => facts::GoesDownBriefly.phrase(),
    };
    let severity = if is_certain { Severity::Danger } else { Severity::Caution };
    Some(Trouble { severity, is_outage: is_certain, fix, ..trouble(&DOWN, fate.down, outcome, why) })
}

fn blocked(subject: &Subject) -> Option<Trouble> {
    let fate = subject.fate;
    let block = fate.block?;
    let budgets = &list(subject.budgets().map(|budget| code(&budget.name)));
    let why = match block {
        Block::AllowsNone => facts::BudgetAllowsNone { budgets }.phrase(),
        Block::UnreadyPods => facts::BudgetIsUsedUp { budgets }.phrase(),
        Block::TwoBudgets => facts::BudgetsOverlap { budgets }.phrase(),
        Block::Uncountable => facts::BudgetCannotCount { budgets }.phrase(),
        Block::ReplacementWaits => facts::BudgetMayRunOut { budgets }.phrase(),
    };
    let outcome =
        if fate.blocked == Answer::Yes { facts::BlocksDrain.phrase() } else { facts::MayBlockDrain.phrase() };
    Some(Trouble { fix: fixes::block(subject, block), ..trouble(&BLOCKED, fate.blocked, outcome, why) })
}

fn cannot_restart(subject: &Subject) -> Option<Trouble> {
    let refusal = subject.fate.restart_refusal.as_ref()?;
    let why = facts::NewPodIsRefused { reason: &refusals::reason(subject, refusal, Answer::Yes) }.phrase();
    Some(Trouble {
        fix: Some(refusals::fix(subject, refusal)),
        ..trouble(&CANNOT_RESTART, Answer::Yes, facts::CannotRestart.phrase(), why)
    })
}

fn scratch(subject: &Subject) -> Option<Trouble> {
    if !subject.fate.loses_empty_dir {
        return None;
    }
    let why = facts::EmptyDirStaysBehind.phrase();
    Some(Trouble {
        severity: Severity::Calm,
        ..trouble(&SCRATCH, Answer::Yes, facts::LosesEmptyDir.phrase(), why)
    })
}
