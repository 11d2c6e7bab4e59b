//! Reads the rules of a type that the catalogue describes.

use super::rule::{ANYWHERE, End, Rule, Side};
use super::{MOST_RULES, Party, Source};
use crate::checks::access::reading::{self, Element};
use crate::judge::ports::Ports;
use crate::plan::{Action, Order, Value};

/// `None` if the plan hides the rules.
pub fn read(source: Source, side: &Value) -> Option<Side> {
    let elements = reading::elements(source, side).filter(|elements| elements.len() <= MOST_RULES)?;
    let mut rules = Vec::new();
    for element in &elements {
        rules.push(rule(source, element)?);
    }
    Some(Side { group: elements.first().map(Element::holder).unwrap_or_default(), rules, is_guess: false })
}

fn rule(source: Source, element: &Element) -> Option<Rule> {
    let (access, resource) = (source.access, source.change.resource);
    let is_outbound = element.meets(access.outbound_if.as_ref())?;
    let (far, near) = if is_outbound { (&access.to, &access.from) } else { (&access.from, &access.to) };
    let mut peers = element.parties(if far.is_empty() { &access.who } else { far });
    if peers.is_empty() && !far.is_empty() {
        peers.push(Party::new("range", ANYWHERE.into()));
    }
    let mut near = element.parties(near);
    if near.iter().any(|party| party.noun == "internet" || party.text().is_empty()) {
        near.clear();
    }
    let priority =
        access.priority.as_ref().map_or(Some(0), |path| element.get(path).as_str_or_digits()?.parse().ok());
    let ports = ports(source, element);
    Some(Rule {
        resource: source.change.index,
        is_outbound,
        denies: element.meets(access.denies_if.as_ref())?,
        priority: priority.unwrap_or_default(),
        peers: End::of(peers),
        near: End::of(near),
        tags: End::default(),
        is_sure: priority.is_some() && !ports.has_hidden(),
        ports,
        is_steady: !access.is_whole_resource
            || !matches!(resource.action, Action::Create | Action::Replace)
            || resource.order == Some(Order::CreateFirst),
    })
}

fn ports(source: Source, element: &Element) -> Ports {
    let access = source.access;
    let protocol = element.parties(&access.protocol).pop().unwrap_or_default();
    let mut spans: Vec<String> =
        element.parties(&access.ports).iter().map(|span| span.text().into()).collect();
    if let [first, last] = &*access.port_range {
        let port =
            |path| element.get(path).as_str_or_digits().or(element.get(path).is_empty().then_some("-1"));
        spans.push(
            port(first).zip(port(last)).map_or(String::new(), |(first, last)| format!("{first}-{last}")),
        );
    }
    Ports::of(protocol.text(), &spans)
}
