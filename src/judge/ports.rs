//! Sets of protocols and ports.

use std::ops::RangeInclusive;

use super::cidr::Spans;

/// Each protocol has its ports in a span of its own, so that one set holds them all.
const PER_PROTOCOL: u128 = 1 << 16;
const ICMP: u128 = 1;
const TCP: u128 = 6;
const UDP: u128 = 17;
const ICMP_V6: u128 = 58;
/// Stands for a protocol or for ports that the plan hides. No real protocol has this number.
const HIDDEN: u128 = 256;
const NAMES: &[(&str, u128)] = &[
    ("ICMP", ICMP),
    ("IPIP", 4),
    ("TCP", TCP),
    ("UDP", UDP),
    ("ESP", 50),
    ("AH", 51),
    ("ICMPv6", ICMP_V6),
    ("SCTP", 132),
];

#[derive(Clone, Default, PartialEq)]
pub struct Ports(Spans);

fn span(protocol: u128, first: u16, last: u16) -> RangeInclusive<u128> {
    let start = protocol * PER_PROTOCOL;
    start + u128::from(first)..=start + u128::from(last)
}

impl Ports {
    /// Each of `listed` is a port or a range such as `80-89`. None is every port, and one that cannot be read is
    /// hidden.
    pub fn of(protocol: &str, listed: &[impl AsRef<str>]) -> Self {
        let named =
            NAMES.iter().find(|(name, _)| name.eq_ignore_ascii_case(protocol)).map(|(_, number)| *number);
        let protocols = match named.or(protocol.parse::<u8>().ok().map(u128::from)) {
            Some(number) => vec![number],
            // Only Azure has ports beside its word for any protocol.
            None if protocol == "*" && listed.iter().all(|ports| ports.as_ref() != "*") => vec![TCP, UDP],
            None if matches!(protocol, "-1" | "*") || protocol.eq_ignore_ascii_case("all") => {
                return Self::all();
            }
            None => return Self::hidden(),
        };
        let mut spans = Vec::new();
        for protocol in protocols {
            // What ICMP has in place of ports is not told apart.
            if listed.is_empty() || ![TCP, UDP, 132].contains(&protocol) {
                spans.push(span(protocol, 0, u16::MAX));
                continue;
            }
            spans.extend(
                listed.iter().map(|ports| parse(protocol, ports.as_ref()).unwrap_or(span(HIDDEN, 0, 0))),
            );
        }
        Self(Spans::of(spans))
    }

    fn all() -> Self {
        Self(Spans::of(vec![0..=HIDDEN * PER_PROTOCOL - 1]))
    }

    pub fn hidden() -> Self {
        Self(Spans::of(vec![span(HIDDEN, 0, 0)]))
    }

    /// What a public web server opens.
    pub fn web() -> Self {
        let pings = [ICMP, ICMP_V6].map(|protocol| span(protocol, 0, u16::MAX));
        Self(Spans::of(
            [span(TCP, 80, 80), span(TCP, 443, 443), span(UDP, 443, 443)].into_iter().chain(pings).collect(),
        ))
    }

    /// These two often serve the web as well.
    pub fn other_web() -> Self {
        Self(Spans::of(vec![span(TCP, 8080, 8080), span(TCP, 8443, 8443)]))
    }

    pub fn is_empty(&self) -> bool {
        self.0.spans().is_empty()
    }

    pub fn has_hidden(&self) -> bool {
        self.0.overlaps(&span(HIDDEN, 0, 0))
    }

    pub fn with(&self, other: &Self) -> Self {
        Self(Spans::of([self.0.spans(), other.0.spans()].concat()))
    }

    pub fn without(&self, other: &Self) -> Self {
        Self(self.0.without(&other.0))
    }

    pub fn within(&self, other: &Self) -> Self {
        self.without(&self.without(other))
    }

    pub fn covers(&self, other: &Self) -> bool {
        other.0.spans().iter().all(|span| self.0.covers(span))
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        other.0.spans().iter().any(|span| self.0.overlaps(span))
    }

    /// A noun and a name such as "TCP 22" for each part. Hidden ports have no name.
    pub fn described(&self) -> Vec<(&'static str, Option<String>)> {
        let shown = self.without(&Self::hidden());
        let mut parts = Vec::from_iter(self.has_hidden().then_some(("set of ports", None)));
        if shown.0.spans().iter().any(|span| span.end() - span.start() >= PER_PROTOCOL) {
            parts.push((
                "ports",
                Some(if shown == Self::all() { "every port" } else { "every other port" }.into()),
            ));
            return parts;
        }
        for ports in shown.0.spans() {
            let part = Self(Spans::of(vec![ports.clone()]));
            let noun = match () {
                () if Self::web().covers(&part) => "web ports",
                () if Self::other_web().covers(&part) => "other web ports",
                () => "ports",
            };
            parts.push((noun, Some(name(ports))));
        }
        parts
    }
}

fn parse(protocol: u128, text: &str) -> Option<RangeInclusive<u128>> {
    if text == "*" || text.starts_with("-1") {
        return Some(span(protocol, 0, u16::MAX));
    }
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let (first, last): (u16, u16) = (first.parse().ok()?, last.parse().ok()?);
    Some(span(protocol, first.min(last), first.max(last)))
}

fn name(ports: &RangeInclusive<u128>) -> String {
    let (number, first, last) =
        (ports.start() / PER_PROTOCOL, ports.start() % PER_PROTOCOL, ports.end() % PER_PROTOCOL);
    let known = NAMES.iter().find(|(_, known)| *known == number);
    let protocol = known.map_or_else(|| format!("protocol {number}"), |(name, _)| name.to_string());
    match (first, last) {
        (0, 65535) if number == TCP || number == UDP => format!("every {protocol} port"),
        (0, 65535) => protocol,
        _ if first == last => format!("{protocol} {first}"),
        _ => format!("{protocol} {first} to {last}"),
    }
}
