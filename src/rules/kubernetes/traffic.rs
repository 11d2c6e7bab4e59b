//! Services and Ingresses. Their annotations are settings, so only their labels are harmless.

use super::{ANNOTATIONS, Field, LABELS, OBJECT, path, provider_page};
use crate::diff::Leaf;
use crate::engine::table::Table;
use crate::engine::{Kind, Rule, advice};
use crate::plan::Value;
use crate::report::Evidence::{Likely, Source};
use crate::rules::any::service::remedies::{CHECK_USERS, CLIENTS_FIRST};
use crate::rules::any::service::{
    ACCESS_LOSS, Answer, DOWNTIME, Edit, Row, Service, harmful, is_hidden, kind, lost_ranges, mild, names_of,
};
use crate::rules::dependencies::cidr::Ranges;

pub static SERVICE_KIND: Kind =
    Kind { types: &["kubernetes_service", "kubernetes_service_v1"], rules: &[&[&DELETED]], ..kind!(SERVICE) };
pub static INGRESS_KIND: Kind =
    Kind { types: &["kubernetes_ingress", "kubernetes_ingress_v1"], ..kind!(INGRESS) };

const PAGE: &str = provider_page!("service_v1");

const TYPE: Field = &["spec.type", "manifest.spec.type"];
const ADDRESS: Field = &["spec.load_balancer_ip", "manifest.spec.loadBalancerIP"];
const SOURCES: Field = &["spec.load_balancer_source_ranges", "manifest.spec.loadBalancerSourceRanges"];
const PORTS: Field = &["spec.port", "manifest.spec.ports"];
const SELECTOR: Field = &["spec.selector", "manifest.spec.selector"];
const ADDRESSING: &[&str] = &[TYPE[0], TYPE[1], ADDRESS[0], ADDRESS[1], ANNOTATIONS[0], ANNOTATIONS[1]];
/// Every changed line reads the list, so only this many are searched for one that admits everyone.
const MOST_RANGES: usize = 256;
const TODAYS_ADDRESS: &str = "status.load_balancer.ingress.ip";

/// Annotations that choose between an internal and an external load balancer.
const SCHEMES: &[&str] = &[
    "cloud.google.com/load-balancer-type",
    "networking.gke.io/load-balancer-type",
    "service.beta.kubernetes.io/aws-load-balancer-internal",
    "service.beta.kubernetes.io/aws-load-balancer-scheme",
    "service.beta.kubernetes.io/azure-load-balancer-internal",
];

pub static INGRESS: Service = Service {
    harmless: &[LABELS[0], LABELS[1], "wait", "wait_for_load_balancer"],
    destroyed: |_, loss| loss.set(&DELETED, DOWNTIME),
    ..OBJECT
};

pub static SERVICE: Service = Service {
    subject: "A Service",
    table: Table { title: "Service attributes", rows: &[ROWS] },
    context: &[TYPE[0], TYPE[1], SOURCES[0], SOURCES[1], PORTS[0], PORTS[1], TODAYS_ADDRESS],
    ..INGRESS
};

static DELETED: Rule = Rule {
    id: "kubernetes-endpoint-deleted",
    summary: "A Service or an Ingress is deleted or replaced",
    explanation: "It stops answering, and a new one gets other addresses unless they are reserved.",
    evidence: Source,
    sources: &[PAGE],
    remedy: advice("Reserve the address", "Better still, create the new one beside it and move the clients."),
};

static ROWS: &[Row] = &[
    harmful(
        DOWNTIME,
        ADDRESSING,
        Rule {
            id: "kubernetes-address-lost",
            summary: "A Service stops answering at its old address",
            explanation: "Terraform calls it an update, but its load balancer or node ports are taken down.",
            evidence: Likely,
            sources: &[PAGE],
            remedy: advice("Add a second Service", "Move the clients to it, and then remove this one."),
        },
    )
    .only_if(|edit, leaf| match leaf.path.last_key() {
        "type" if leaf.path.is_under(path(edit.resource, TYPE)) => reach(&leaf.after) < reach(&leaf.before),
        key => leaf.path.is_under(path(edit.resource, ADDRESS)) || SCHEMES.contains(&key),
    })
    .when(loses_its_address),
    mild(
        DOWNTIME,
        SELECTOR,
        Rule {
            id: "kubernetes-selector",
            summary: "A Service leaves the pods that it serves today",
            explanation: "It is down unless ready pods already match the new selector.",
            evidence: Likely,
            sources: &[PAGE],
            remedy: advice("Start the new pods first", "Change the selector once they are ready."),
        },
    ),
    harmful(
        DOWNTIME,
        PORTS,
        Rule {
            id: "kubernetes-port-removed",
            summary: "A Service stops answering on a port",
            explanation: "Clients of that port are refused.",
            evidence: Likely,
            sources: &[PAGE],
            remedy: CLIENTS_FIRST,
        },
    )
    .only_if(|_, leaf| {
        leaf.whole_element_at.is_some()
            || leaf.path.keys().skip_while(|key| *key != "spec").nth(2) == Some("port")
    })
    .when(|edit| edit.loses_a_block(path(edit.resource, PORTS), &["port"])),
    harmful(
        ACCESS_LOSS,
        SOURCES,
        Rule {
            id: "kubernetes-sources-narrowed",
            summary: "A Service locks out addresses that reach it today",
            explanation: "Its load balancer admits only the source ranges, or everyone if there are none.",
            evidence: Likely,
            sources: &[PAGE],
            remedy: CHECK_USERS,
        },
    )
    // No row says that opening it to everyone is safe.
    .only_if(|edit, _| !admits_everyone(edit.after(path(edit.resource, SOURCES))))
    .when(narrows_sources)
    .titled(|edit, _| {
        let (old, new) = sources(edit)?;
        Some(format!("locks out {}", names_of(lost_ranges(&old, &new))?))
    }),
];

/// Ranks the types of Service. Each answers wherever the lower ones do, and a hidden one may be the lowest.
fn reach(kind: &Value) -> u8 {
    match kind.as_str() {
        _ if is_hidden(kind) => 0,
        Some("ExternalName") => 0,
        Some("NodePort") => 2,
        Some("LoadBalancer") => 3,
        _ => 1,
    }
}

fn loses_its_address(edit: &Edit) -> Answer {
    let type_path = path(edit.resource, TYPE);
    let is_type = |line: &&Leaf| line.path.is_under(type_path);
    if let Some(line) = edit.lines.iter().copied().find(is_type) {
        return if is_hidden(&line.after) { Answer::Unclear(Edit::NEW_VALUE) } else { Answer::Yes };
    }
    // Pinning the address that it already has changes nothing.
    let todays = edit.before(TODAYS_ADDRESS).filter(|address| !address.is_empty());
    let moves = edit.lines.iter().any(|line| todays != Some(&line.after));
    Answer::or_likely(edit.before_is(type_path, "LoadBalancer"), type_path).and(moves.into())
}

fn admits_everyone(ranges: Option<&Value>) -> bool {
    ranges.is_some_and(|ranges| {
        ranges.is_empty()
            || Ranges::of(ranges.children().take(MOST_RANGES).filter_map(Value::as_str)).is_world()
    })
}

fn sources<'a>(edit: &Edit<'a>) -> Option<(Vec<&'a Value>, Vec<&'a Value>)> {
    let path = path(edit.resource, SOURCES);
    Some((edit.before(path)?.children().collect(), edit.after(path)?.children().collect()))
}

fn narrows_sources(edit: &Edit) -> Answer {
    match sources(edit) {
        None => Answer::Unclear(path(edit.resource, SOURCES)),
        Some((old, _)) if old.is_empty() => Answer::Yes,
        Some((old, new)) => edit.loses_a_range(&old, &new),
    }
}
