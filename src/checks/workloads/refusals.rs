//! Why no node takes a workload's pods, and what mends that.

use super::{Subject, facts};
use crate::catalog::{Fact, Words};
use crate::drain::Refusal;
use crate::prose::{code, count, list};
use crate::report::{Answer, Remedy};
use crate::snapshot::{CPU, MEMORY, Need, Operator, Requirement};

/// The filter that refuses the pods, as a clause.
pub fn reason(subject: &Subject, refusal: &Refusal, answer: Answer) -> String {
    fact(subject, refusal, answer == Answer::Yes).phrase()
}

/// The fix is the same whether or not the refusal is certain.
pub fn fix(subject: &Subject, refusal: &Refusal) -> Remedy {
    fact(subject, refusal, true).remedy().with_code("yaml", snippet(refusal))
}

fn fact(subject: &Subject, refusal: &Refusal, is_certain: bool) -> Words {
    let name = &subject.name();
    match refusal {
        Refusal::NoNodes => facts::NoNodeIsLeft.words(),
        Refusal::Volume(places) => {
            facts::VolumeIsTied { name, places: &list(places.iter().map(code)) }.words()
        }
        Refusal::Selector { requirement, is_affinity } => {
            let (key, selector) = (&code(&requirement.key), &code(selector(requirement)));
            if *is_affinity {
                facts::PinnedByAffinity { name, key, selector }.words()
            } else {
                facts::PinnedBySelector { name, key, selector }.words()
            }
        }
        Refusal::Taint(taint) => {
            let taint = &code(format!("{}={}:{}", taint.key, taint.value, taint.effect()));
            facts::TaintIsNotTolerated { name, taint }.words()
        }
        Refusal::TooLarge { resource, request, room } => {
            let (request, room) = (&amount(resource, *request), &amount(resource, *room));
            facts::PodsAreTooLarge { name, resource: &code(resource), request, room }.words()
        }
        Refusal::Crowded if is_certain => facts::NodesAreFull { name }.words(),
        Refusal::Crowded => facts::NodesMayBeFull { name }.words(),
        Refusal::NotShown => facts::NoNodeIsShown { name }.words(),
        Refusal::AntiAffinity => facts::AntiAffinityNeedsNodes { name }.words(),
        Refusal::Affinity => facts::AffinityNeedsOtherPods { name }.words(),
        Refusal::HostPort => facts::HostPortNeedsNodes { name }.words(),
        Refusal::Spread => facts::SpreadMayRefuse { name }.words(),
        Refusal::SpreadKey(key) => facts::SpreadLabelIsGone { name, key: &code(key) }.words(),
        Refusal::Disk(class) => {
            let class = (!class.is_empty()).then(|| code(class));
            if is_certain {
                facts::DiskCannotAttach { name, class: class.as_deref() }.words()
            } else {
                facts::DiskMayNotAttach { name, class: class.as_deref() }.words()
            }
        }
        Refusal::Need(Need::SharedDisk) => facts::DiskIsShared { name }.words(),
        Refusal::Need(Need::HostPath) => facts::UsesHostPath { name }.words(),
        Refusal::UnseenVolume => facts::VolumeIsUnseen.words(),
        Refusal::Need(Need::OtherVolume) => facts::UsesOtherVolume.words(),
        Refusal::Need(Need::DeviceClaim) => facts::ClaimsDevices.words(),
        Refusal::Need(Need::OtherScheduler) => facts::UsesOtherScheduler.words(),
        Refusal::Unmodelled(setting) => facts::SettingIsUnmodelled { setting: &code(setting) }.words(),
        Refusal::NotKnown(need) => facts::SupplyIsNotKnown { need: &code(need) }.words(),
    }
}

fn snippet(refusal: &Refusal) -> Option<String> {
    match refusal {
        Refusal::Selector { requirement, is_affinity: false } => {
            Some(format!("nodeSelector:\n  {}: null", quoted(&requirement.key)))
        }
        Refusal::Taint(taint) => {
            let (key, value, effect) = (quoted(&taint.key), quoted(&taint.value), taint.effect());
            Some(format!("- key: {key}\n  value: {value}\n  effect: {effect}"))
        }
        _ => None,
    }
}

/// A JSON string is a YAML string too.
pub fn quoted(value: &str) -> String {
    serde_json::to_string(value).unwrap_or_default()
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
        CPU => facts::Millicores { amount: &amount.to_string() }.phrase(),
        MEMORY => facts::Mebibytes { amount: &(amount >> 20).to_string() }.phrase(),
        _ => facts::UnitsOf { amount: &amount.to_string(), resource: &code(resource) }.phrase(),
    }
}
