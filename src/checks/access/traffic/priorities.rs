//! The arithmetic of ports and priorities. Each list of rules has the deciding ones first.

use super::rule::{Ends, Rule};
use crate::judge::ports::Ports;
use crate::sort;

pub fn those<'a>(rules: &[&'a Rule], is_wanted: &dyn Fn(&Rule) -> bool) -> Vec<&'a Rule> {
    rules.iter().copied().filter(|rule| is_wanted(rule)).collect()
}

pub fn in_order(mut rules: Vec<&Rule>) -> Vec<&Rule> {
    sort::by_key(&mut rules, |rule| (rule.priority, !rule.denies));
    rules
}

/// The ports of the rules that none of the others has at as strong a priority.
pub fn beyond(rules: &[&Rule], others: &[&Rule]) -> Ports {
    let (mut left, mut matched) = (Ports::default(), Ports::default());
    let mut others = others.iter().peekable();
    for rule in rules {
        while let Some(other) = others.next_if(|other| other.priority <= rule.priority) {
            matched = matched.with(&other.ports);
        }
        left = left.with(&rule.ports.without(&matched));
    }
    left
}

/// The ports that rules in their order allow, and those that they deny. It notes the resources that decide.
pub fn decide(rules: &[&Rule], deciding: &mut Vec<usize>) -> (Ports, Ports) {
    let (mut open, mut denied) = (Ports::default(), Ports::default());
    for rule in rules {
        let (own_side, other_side) = if rule.denies { (&mut denied, &open) } else { (&mut open, &denied) };
        if !own_side.covers(&rule.ports) {
            *own_side = own_side.with(&rule.ports.without(other_side));
            deciding.push(rule.resource);
        }
    }
    (open, denied)
}

/// The rules that decide about some ports that `own` allow. A denial for only a part of the ends is among them if
/// `own` win over it, because that part then depends on them.
pub fn deciding_for<'a>(
    rules: &[&'a Rule],
    ends: &Ends,
    own: &[&Rule],
    ports: &Ports,
    meets: fn(&Rule, &Ends) -> bool,
) -> Vec<&'a Rule> {
    let Some(strongest) = own.iter().find(|rule| rule.ports.overlaps(ports)) else { return Vec::new() };
    let may_be_behind = |rule: &Rule| rule.priority > strongest.priority || !rule.is_sure;
    those(rules, &|rule| rule.covers(ends) || (rule.denies && may_be_behind(rule) && meets(rule, ends)))
}

/// Those of the ports that rules in their order do not surely allow. It notes the resources that decide.
pub fn not_allowed_by(rules: &[&Rule], mut ports: Ports, deciding: &mut Vec<usize>) -> Ports {
    let mut denied = Ports::default();
    for rule in rules {
        if ports.is_empty() {
            break;
        }
        if rule.denies {
            // Hidden ports may be any, on either side.
            let own = if rule.ports.has_hidden() { &ports } else { &rule.ports };
            denied = denied.with(own).with(&Ports::hidden());
            deciding.push(rule.resource);
        } else if rule.ports.overlaps(&ports) {
            ports = ports.without(&rule.ports.without(&denied));
            deciding.push(rule.resource);
        }
    }
    ports
}
