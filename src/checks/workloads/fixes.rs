//! The fix for each trouble of a workload. Every name in a snippet is quoted, so it stays a value.

use super::refusals::{self, quoted};
use super::{Subject, facts};
use crate::catalog::Fact;
use crate::drain::{Block, Outage, Refusal};
use crate::prose::code;
use crate::report::Remedy;
use crate::snapshot::Keeper;

const JOB_POLICY: &str = "\
podFailurePolicy:
  rules:
    - action: Ignore
      onPodConditions:
        - type: DisruptionTarget";

fn yaml(fact: impl Fact, snippet: impl Into<String>) -> Remedy {
    fact.remedy().with_code("yaml", Some(snippet.into()))
}

pub fn lost(subject: &Subject) -> Remedy {
    let name = &subject.name();
    match (subject.workload.keeper, subject.workload.kind.as_str()) {
        (Keeper::Job(_), "Job" | "CronJob") => yaml(facts::JobCanIgnoreEvictions { name }, JOB_POLICY),
        (Keeper::Job(_), _) => facts::JobHasOtherOwner { name }.remedy(),
        _ => facts::PodHasNoOwner { name }.remedy(),
    }
}

pub fn outage(subject: &Subject, outage: Outage) -> Option<Remedy> {
    let (fate, name) = (subject.fate, &subject.name());
    match outage {
        Outage::NowhereToLand | Outage::ReplacementsWait => Some(landing(subject)),
        Outage::Forced => block(subject, fate.block?),
        Outage::NoNodeMeanwhile | Outage::AllAtOnce if fate.can_drain_first => Some(drain_first(subject)),
        Outage::NoNodeMeanwhile | Outage::AllAtOnce => Some(facts::CannotDrainFirst.remedy()),
        Outage::Evicted => Some(facts::TaintCanComeInSteps.remedy()),
        // A second budget would stop every eviction.
        _ if fate.has_budget => None,
        // A second replica of something that keeps data is no harmless edit.
        Outage::OneReplica if fate.has_claim || subject.workload.kind != "Deployment" => None,
        Outage::OneReplica => Some(yaml(facts::LacksSecondReplica { name }, budget(subject)?)),
        _ => Some(yaml(facts::LacksBudget { name }, budget(subject)?)),
    }
}

/// The fix for a replacement pod that has to wait for a node.
fn landing(subject: &Subject) -> Remedy {
    refusals::fix(subject, subject.fate.refusal.as_ref().unwrap_or(&Refusal::Crowded))
}

fn drain_first(subject: &Subject) -> Remedy {
    let pool = &subject.pool().name;
    let selector = format!("{}={pool}", subject.apply.naming.pool_label);
    let command =
        |selector| format!("kubectl drain --selector {selector} --ignore-daemonsets --delete-emptydir-data");
    let remedy = facts::CanDrainFirst { pool: &code(pool) }.remedy();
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
    let (name, budget) = (&subject.name(), &code(subject.budgets().next()?.full_name()));
    let has_no_scale = matches!(subject.workload.keeper, Keeper::Nobody | Keeper::Job(_));
    Some(match block {
        Block::ReplacementWaits => landing(subject),
        Block::TwoBudgets => facts::HasBudgetTooMany { name }.remedy(),
        Block::UnreadyPods => {
            yaml(facts::HasUnreadyPods { name, budget }, "unhealthyPodEvictionPolicy: AlwaysAllow")
        }
        Block::AllowsNone if !has_no_scale => {
            yaml(facts::BudgetIsTooStrict { name, budget }, "minAvailable: null\nmaxUnavailable: 1")
        }
        Block::AllowsNone | Block::Uncountable => facts::BudgetOnlyDelays { name, budget }.remedy(),
    })
}
