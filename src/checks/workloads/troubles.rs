//! Puts what happens to one workload into words, worst first.

use std::cmp::Reverse;

use super::rules::*;
use super::{Subject, fixes};
use crate::catalog::Rule;
use crate::drain::{Block, Outage, Refusal};
use crate::prose::{code, count, list};
use crate::report::{Answer, Remedy, Severity};
use crate::snapshot::{CPU, Keeper, MEMORY, Need, Operator, Requirement};
use crate::sort;

pub struct Trouble {
    pub rule: &'static Rule,
    pub is_certain: bool,
    pub severity: Severity,
    /// No pod is ready at some moment, in every order.
    pub is_outage: bool,
    /// A phrase that can follow the workload's name, such as "Goes down and stays down".
    pub outcome: &'static str,
    pub why: String,
    pub fix: Option<Remedy>,
}

fn trouble(rule: &'static Rule, answer: Answer, outcome: &'static str, why: String) -> Trouble {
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
    let why = "It is down until it is deployed again.".into();
    let trouble = trouble(&CLUSTER_GONE, Answer::Yes, "Goes with the cluster", why);
    Trouble { severity: Severity::Danger, is_outage: true, ..trouble }
}

fn lost(subject: &Subject) -> Option<Trouble> {
    let answer = subject.fate.lost;
    if answer == Answer::No {
        return None;
    }
    let is_certain = answer == Answer::Yes;
    let (outcome, why) = match subject.workload.keeper {
        Keeper::Job(None) => (
            "May fail",
            "Each eviction counts as a failure, and the snapshot does not show how many it survives.".into(),
        ),
        Keeper::Job(Some(survived)) => {
            let why = format!(
                "Each eviction counts as a failure, and it survives {}.",
                if survived == 0 { "none".into() } else { count(survived, "more failure") }
            );
            (if is_certain { "Fails" } else { "May fail" }, why)
        }
        _ => (
            if is_certain { "Is gone for good" } else { "May be gone for good" },
            "It is a bare pod, which nothing makes again.".into(),
        ),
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
    let (outcome, lead) = match fate.stranded {
        Answer::No => return None,
        Answer::Maybe => ("May be left without a node", "Its pods may find no node".into()),
        Answer::Yes if stays_down => ("Goes down and stays down", "Its pods have nowhere to land".into()),
        Answer::Yes => {
            let verb = if fate.stranded_pods == 1 { "has" } else { "have" };
            let (stranded, pods) = (fate.stranded_pods, count(fate.replicas, "pod"));
            ("Loses replicas for good", format!("{stranded} of its {pods} {verb} nowhere to land"))
        }
    };
    Some(Trouble {
        severity: if stays_down { Severity::Danger } else { Severity::Caution },
        is_outage: stays_down,
        fix: Some(fixes::refusal(subject, refusal)),
        ..trouble(&STRANDED, fate.stranded, outcome, format!("{lead}: {}.", reason(refusal, fate.stranded)))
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
    let why = match outage {
        Outage::NowhereToLand if fate.stranded == Answer::Yes => return None,
        // That its pods may find no node at all is told already.
        Outage::NowhereToLand | Outage::ReplacementsWait if fate.stranded == Answer::Maybe => return None,
        Outage::NowhereToLand | Outage::ReplacementsWait => {
            "Its evicted pods may still wait for a node when the last one goes.".into()
        }
        Outage::NoNodeMeanwhile => "Its nodes are deleted before any other can take its pods.".into(),
        Outage::OneReplica if fate.has_claim => "Its only ready replica has to move, with its disk.".into(),
        Outage::OneReplica => "Its only ready replica has to move.".into(),
        Outage::OneNode => format!("All its {} are on one node.", count(fate.ready, "ready replica")),
        Outage::OneWave => format!("All its {} are in one wave.", count(fate.ready, "ready replica")),
        Outage::AllAtOnce if !is_certain => "All its pods may be on nodes that are removed together.".into(),
        Outage::AllAtOnce => "All its pods are on nodes that are removed together.".into(),
        Outage::Evicted if !is_certain => "A new taint may evict all its pods together.".into(),
        Outage::Evicted => "A new taint evicts all its pods together, whatever its budget.".into(),
        Outage::Forced if fate.may_stop_the_roll() => {
            "Its budget holds its pods. If it is lifted to finish the roll, they may go together.".into()
        }
        Outage::Forced if is_certain => {
            "Its budget holds its pods until they are all removed by force.".into()
        }
        Outage::Forced => "The pods that its budget holds may be removed by force together.".into(),
        Outage::MayGather if fate.has_budget => {
            "Its budget may not keep its replicas from going in one wave.".into()
        }
        Outage::MayGather => "No budget guards it, and nothing keeps its replicas out of one wave.".into(),
    };
    let fix = fixes::outage(subject, outage);
    if outage == Outage::OneReplica {
        let outcome = if is_certain { "Is down while it moves" } else { "May be down while it moves" };
        return Some(Trouble { is_outage: is_certain, fix, ..trouble(&RESTART, fate.down, outcome, why) });
    }
    let outcome = match outage {
        _ if !is_certain => "May go down briefly",
        _ if fate.stranded == Answer::Maybe => "Goes down, and may stay down",
        Outage::NoNodeMeanwhile => "Is down until there are new nodes",
        _ => "Goes down briefly",
    };
    let severity = if is_certain { Severity::Danger } else { Severity::Caution };
    Some(Trouble { severity, is_outage: is_certain, fix, ..trouble(&DOWN, fate.down, outcome, why) })
}

fn blocked(subject: &Subject) -> Option<Trouble> {
    let fate = subject.fate;
    let block = fate.block?;
    let names = list(subject.budgets().map(|budget| code(&budget.name)));
    let why = match block {
        Block::AllowsNone => format!("Its budget {names} allows no eviction."),
        Block::UnreadyPods => format!("Its budget {names} is used up by pods that are not ready."),
        Block::TwoBudgets => {
            format!("Kubernetes evicts no pod that is under two budgets, and it is under {names}.")
        }
        Block::Uncountable => format!(
            "Its budget {names} cannot count pods that have no scalable owner, so it allows no eviction."
        ),
        Block::ReplacementWaits => format!("Its budget {names} runs out if a replacement finds no node."),
    };
    let outcome = if fate.blocked == Answer::Yes { "Blocks the drain" } else { "May block the drain" };
    Some(Trouble { fix: fixes::block(subject, block), ..trouble(&BLOCKED, fate.blocked, outcome, why) })
}

fn cannot_restart(subject: &Subject) -> Option<Trouble> {
    let refusal = subject.fate.restart_refusal.as_ref()?;
    let why = format!("Its pods run on, but a new one would find no node: {}.", reason(refusal, Answer::Yes));
    Some(Trouble {
        fix: Some(fixes::refusal(subject, refusal)),
        ..trouble(&CANNOT_RESTART, Answer::Yes, "Could not start again", why)
    })
}

fn scratch(subject: &Subject) -> Option<Trouble> {
    if !subject.fate.loses_empty_dir {
        return None;
    }
    let why = "What a pod keeps in `emptyDir` is deleted when it moves.".into();
    Some(Trouble {
        severity: Severity::Calm,
        ..trouble(&SCRATCH, Answer::Yes, "Keeps serving, but loses its `emptyDir`", why)
    })
}

/// The filter that refuses the pods, as a clause.
fn reason(refusal: &Refusal, answer: Answer) -> String {
    let is_certain = answer == Answer::Yes;
    match refusal {
        Refusal::NoNodes => "no node is left".into(),
        Refusal::Volume(places) => format!("a volume is tied to {}", list(places.iter().map(code))),
        Refusal::Selector { requirement, .. } => {
            format!("they ask for nodes with {}", code(selector(requirement)))
        }
        Refusal::Taint(taint) => format!(
            "they do not tolerate the taint {}",
            code(format!("{}={}:{}", taint.key, taint.value, taint.effect()))
        ),
        Refusal::TooLarge { resource, request, room } => format!(
            "each asks for {}, and a node has {} beside its DaemonSets",
            amount(resource, *request),
            amount(resource, *room)
        ),
        Refusal::Crowded if is_certain => "the nodes that are left have too little room".into(),
        Refusal::Crowded => "other pods may take the room first".into(),
        Refusal::AntiAffinity => "anti-affinity needs more nodes or zones than are sure to be left".into(),
        Refusal::HostPort => "a host port needs more nodes than are sure to be left".into(),
        Refusal::Affinity => "their affinity depends on where other pods land".into(),
        Refusal::Spread => "their spread constraint may refuse every node that has room".into(),
        Refusal::SpreadKey(key) => {
            format!("they must spread over the label {}, which no node has", code(key))
        }
        Refusal::Disk(class) => {
            let disk =
                if class.is_empty() { "their disk".into() } else { format!("their {} disk", code(class)) };
            format!(
                "the other type of machine {} attach {disk}",
                if is_certain { "cannot" } else { "may not" }
            )
        }
        Refusal::Need(need) => lack(*need).into(),
        Refusal::Unmodelled(setting) => {
            format!("the new nodes differ in {}, and it is not known what that does to pods", code(setting))
        }
        Refusal::NotKnown(name) => {
            format!("they need {}, and it is not known what a new node has", code(name))
        }
        Refusal::UnseenVolume => {
            "the snapshot lacks one of their volumes, which may be tied to its node".into()
        }
        Refusal::NotShown => "the inputs show none that surely suits them".into(),
    }
}

fn lack(need: Need) -> &'static str {
    match need {
        Need::SharedDisk => "they share a disk that only one node can mount at a time",
        Need::HostPath => "they use files in a `hostPath` volume, which stay behind on the old node",
        Need::OtherVolume => "it is not known which nodes can mount one of their volumes",
        Need::DeviceClaim => "it is not known which nodes have the devices that they claim",
        Need::OtherScheduler => "they have a scheduler of their own, whose filters are not known",
    }
}

/// As kubectl writes a selector.
fn selector(Requirement { key, operator, values }: &Requirement) -> String {
    match (operator, values.join(",")) {
        (Operator::In, value) if values.len() == 1 => format!("{key}={value}"),
        (Operator::In, values) => format!("{key} in ({values})"),
        (Operator::NotIn, values) => format!("{key} notin ({values})"),
        (Operator::Exists, _) => key.clone(),
        (Operator::DoesNotExist, _) => format!("!{key}"),
        (Operator::Gt, bound) => format!("{key}>{bound}"),
        (Operator::Lt, bound) => format!("{key}<{bound}"),
    }
}

fn amount(resource: &str, amount: u64) -> String {
    match resource {
        CPU if amount.is_multiple_of(1000) => count(amount / 1000, "CPU"),
        CPU => format!("{amount}m CPU"),
        MEMORY => format!("{} MiB of memory", amount >> 20),
        _ => format!("{amount} of {}", code(resource)),
    }
}
