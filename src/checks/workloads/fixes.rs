//! The fix for each trouble of a workload. Every name in a snippet is quoted, so it stays a value.

use super::Subject;
use crate::drain::{Block, Outage, Refusal};
use crate::prose::{code, list};
use crate::report::Remedy;
use crate::snapshot::{Keeper, Need, Requirement, Taint};

const JOB_POLICY: &str = "\
podFailurePolicy:
  rules:
    - action: Ignore
      onPodConditions:
        - type: DisruptionTarget";

fn text(title: String, sentence: impl AsRef<str>) -> Remedy {
    Remedy::plain(&title, sentence.as_ref())
}

fn yaml(title: String, sentence: impl AsRef<str>, snippet: String) -> Remedy {
    text(title, sentence).with_code("yaml", Some(snippet))
}

/// A JSON string is a YAML string too.
fn quoted(value: &str) -> String {
    serde_json::Value::from(value).to_string()
}

pub fn lost(subject: &Subject) -> Remedy {
    let name = subject.name();
    match subject.workload.keeper {
        Keeper::Job(_) if !matches!(subject.workload.kind.as_str(), "Job" | "CronJob") => {
            text(format!("Let {name} finish first"), "Or check that it tries an evicted pod again.")
        }
        Keeper::Job(_) => yaml(
            format!("Let {name} finish first"),
            "A running Job cannot be changed. For its next run, add this to its spec, with \
             `restartPolicy: Never`:",
            JOB_POLICY.into(),
        ),
        _ => text(
            format!("Save what {name} holds"),
            "Run it under a Deployment or a StatefulSet if it should come back.",
        ),
    }
}

pub fn refusal(subject: &Subject, refusal: &Refusal) -> Remedy {
    let name = subject.name();
    match refusal {
        Refusal::Selector { requirement, is_affinity } => unpin(subject, requirement, *is_affinity),
        Refusal::Taint(taint) => tolerate(&name, taint),
        Refusal::NoNodes => {
            text("Move the workloads first".into(), "Give them other nodes in an earlier apply.")
        }
        Refusal::Volume(places) => text(
            format!("Move the disk of {name} first"),
            format!(
                "Keep a node in {} until its data is on a volume that the other nodes can reach.",
                list(places.iter().map(code))
            ),
        ),
        Refusal::TooLarge { resource, .. } => text(
            format!("Make room for {name}"),
            format!(
                "Keep nodes that are large enough, or lower its request of {} if it does not need it.",
                code(resource)
            ),
        ),
        Refusal::Crowded | Refusal::NotShown => text(
            format!("Make room for {name}"),
            "Keep spare nodes that suit it, or let the autoscaler add them.",
        ),
        Refusal::SpreadKey(key) => text(
            format!("Keep the label {} on the nodes", code(key)),
            format!("Or first take that spread constraint out of {name}."),
        ),
        Refusal::Disk(_) => text(
            format!("Check the disk of {name}"),
            "Keep it on machines that attach its type of disk, or first copy its data to a type that the others \
             attach.",
        ),
        Refusal::Need(Need::SharedDisk) => text(
            format!("Stop sharing the disk of {name}"),
            "Give each pod its own disk, or use a `ReadWriteMany` volume. Until then, stop all the pods that use \
             it before the apply, and start them on one node after it.",
        ),
        Refusal::Need(Need::HostPath) => text(
            format!("Check what {name} keeps on its node"),
            "Move whatever it cannot make again to a persistent volume.",
        ),
        Refusal::UnseenVolume => {
            text("Take the snapshot with its volumes".into(), "Add `pv` to the kinds that kubectl gets.")
        }
        Refusal::Need(_) | Refusal::Unmodelled(_) | Refusal::NotKnown(_) => text(
            "Try one new node first".into(),
            "Add a small pool with the new settings in an earlier apply, and check that the pods start there.",
        ),
        Refusal::HostPort => {
            text(format!("Keep a node for each pod of {name}"), "Or lower its replicas first.")
        }
        Refusal::AntiAffinity | Refusal::Affinity => text(
            format!("Relax the affinity of {name}"),
            "Turn its required term into a preferred one, or keep the nodes and zones that it needs.",
        ),
        Refusal::Spread => text(
            format!("Relax the spread of {name}"),
            "Set `whenUnsatisfiable: ScheduleAnyway` in its constraint, or keep room in every zone.",
        ),
    }
}

fn unpin(subject: &Subject, requirement: &Requirement, is_affinity: bool) -> Remedy {
    let (title, key) = (format!("Unpin {}", subject.name()), code(&requirement.key));
    if is_affinity {
        return text(
            title,
            format!("In its node affinity, make the term on {key} accept both the old nodes and the new."),
        );
    }
    yaml(
        title,
        format!("Take {key} out of its pod spec, if it can run on other nodes. As a patch:"),
        format!("nodeSelector:\n  {}: null", quoted(&requirement.key)),
    )
}

fn tolerate(name: &str, taint: &Taint) -> Remedy {
    let snippet = format!(
        "- key: {}\n  value: {}\n  effect: {}",
        quoted(&taint.key),
        quoted(&taint.value),
        taint.effect()
    );
    yaml(
        format!("Let {name} tolerate the taint"),
        "If it belongs on those nodes, add this to its `tolerations`:",
        snippet,
    )
}

pub fn outage(subject: &Subject, outage: Outage) -> Option<Remedy> {
    let (fate, name) = (subject.fate, subject.name());
    match outage {
        Outage::NowhereToLand | Outage::ReplacementsWait => Some(landing(subject)),
        Outage::Forced => block(subject, fate.block?),
        Outage::NoNodeMeanwhile | Outage::AllAtOnce if fate.can_drain_first => Some(drain_first(subject)),
        Outage::NoNodeMeanwhile | Outage::AllAtOnce => Some(text(
            "Move the pods in an earlier apply".into(),
            "First add nodes that suit them, if none of those that stay does. Then drain the nodes that go, \
             one at a time.",
        )),
        Outage::Evicted => Some(text(
            "Add the taint in two steps".into(),
            "Apply it as `NoSchedule` first, and restart the workloads so that they move under their own \
             strategy. Then make it `NoExecute`.",
        )),
        // A second budget would stop every eviction.
        _ if fate.has_budget => None,
        // A second replica of something that keeps data is no harmless edit.
        Outage::OneReplica if fate.has_claim || subject.workload.kind != "Deployment" => None,
        Outage::OneReplica => Some(yaml(
            format!("Run a second replica of {name}"),
            "If two can run at once, set `replicas: 2`, and add this budget:",
            budget(subject)?,
        )),
        _ => Some(yaml(
            format!("Give {name} a disruption budget"),
            "Its pods then move one at a time:",
            budget(subject)?,
        )),
    }
}

/// The fix for a replacement pod that has to wait for a node.
fn landing(subject: &Subject) -> Remedy {
    refusal(subject, subject.fate.refusal.as_ref().unwrap_or(&Refusal::Crowded))
}

fn drain_first(subject: &Subject) -> Remedy {
    let pool = &subject.pool().name;
    let selector = format!("{}={pool}", subject.apply.naming.pool_label);
    let command =
        |selector| format!("kubectl drain --selector {selector} --ignore-daemonsets --delete-emptydir-data");
    let remedy = text(
        format!("Move the pods off {} first", code(pool)),
        "Make sure that other nodes have room for them. Then this moves them under their budgets:",
    );
    remedy.with_code("sh", shlex::try_quote(&selector).ok().map(command))
}

fn budget(subject: &Subject) -> Option<String> {
    let workload = subject.workload;
    if workload.selector.is_empty() {
        return None;
    }
    let mut snippet = format!(
        "\
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  namespace: {}
  name: {}
spec:
  maxUnavailable: 1
  selector:
    matchLabels:",
        quoted(&workload.namespace),
        quoted(&workload.name)
    );
    for (key, value) in &workload.selector {
        snippet += &format!("\n      {}: {}", quoted(key), quoted(value));
    }
    Some(snippet)
}

pub fn block(subject: &Subject, block: Block) -> Option<Remedy> {
    let name = subject.name();
    let budget = code(subject.budgets().next()?.full_name());
    let has_no_scale = matches!(subject.workload.keeper, Keeper::Nobody | Keeper::Job(_));
    Some(match block {
        Block::ReplacementWaits => landing(subject),
        Block::TwoBudgets => {
            text(format!("Put {name} under one budget"), "Delete one of the budgets, or narrow its selector.")
        }
        Block::UnreadyPods => yaml(
            format!("Mend the unready pods of {name}"),
            format!("Or let them be evicted, with this in the spec of {budget}:"),
            "unhealthyPodEvictionPolicy: AlwaysAllow".into(),
        ),
        Block::AllowsNone if !has_no_scale => yaml(
            format!("Let {name} lose one pod"),
            format!("Patch the spec of {budget} with:"),
            "minAvailable: null\nmaxUnavailable: 1".into(),
        ),
        Block::AllowsNone | Block::Uncountable => text(
            format!("Let {name} finish, or take it out of its budget"),
            format!("{budget} only delays the drain, and cannot save the pod."),
        ),
    })
}
