//! Tests of Services and claims.

use crate::diff::Leaf;
use crate::groups::Distinct;
use crate::judge::values::{is_hidden, lost_ranges, names_of};
use crate::judge::{Answer, Functions, Scope, functions};
use crate::plan::Value;

pub static FUNCTIONS: Functions = functions![
    Values(is_no_smaller_quantity),
    Line(is_about_a_port_number),
    Line(pins_todays_address),
    Whole(loses_a_port),
    Placeholder(lost_sources),
];

fn pins_todays_address(scope: &Scope, leaf: &Leaf) -> bool {
    scope
        .old("status.load_balancer.ingress.ip")
        .is_some_and(|today| !today.is_empty() && *today == *leaf.after)
}

fn is_about_a_port_number(_: &Scope, leaf: &Leaf) -> bool {
    let setting = leaf.path.keys().skip_while(|key| *key != "spec").nth(2);
    leaf.whole_element_at.is_some() || matches!(setting, None | Some("port" | "protocol"))
}

/// A port is a number and a protocol, which is TCP unless it says otherwise.
fn loses_a_port(scope: &Scope) -> Answer {
    fn port(block: &Value) -> (Option<&Value>, &str) {
        (block.get("port"), block.text("protocol").unwrap_or("TCP"))
    }
    let path = scope.spelling(&["spec.port", "manifest.spec.ports"]);
    let (Some(old), Some(new)) = (scope.old(path), scope.planned(path)) else { return Answer::unclear(path) };
    let kept: Distinct<_> = new.children().map(port).collect();
    if old.children().map(port).all(|port| port.0.is_none() || kept.contains(&port)) {
        return Answer::No;
    }
    let may_stay = new.children().map(port).any(|(number, _)| number.is_some_and(is_hidden));
    if may_stay { Answer::likely(Answer::NEW_VALUE) } else { Answer::Yes }
}

fn lost_sources(scope: &Scope, _: &[&Leaf]) -> Option<String> {
    let path =
        scope.spelling(&["spec.load_balancer_source_ranges", "manifest.spec.loadBalancerSourceRanges"]);
    let old: Vec<&Value> = scope.old(path)?.children().collect();
    names_of(lost_ranges(&old, &scope.planned(path)?.children().collect::<Vec<_>>()))
}

fn is_no_smaller_quantity(old: &Value, new: &Value) -> bool {
    bytes(old).zip(bytes(new)).is_some_and(|(old, new)| old <= new)
}

/// Reads a quantity such as `50Gi` or `1.5T`.
fn bytes(quantity: &Value) -> Option<u128> {
    let text = quantity.as_str_or_digits()?;
    let (amount, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let base: u128 = if unit.ends_with('i') { 1024 } else { 1000 };
    // A small `m` is a thousandth, which this does not read.
    let prefix = unit.trim_end_matches('i').replace('k', "K");
    let power = ["", "K", "M", "G", "T", "P"].iter().position(|own| *own == prefix)?;
    let (whole, fraction) = amount.split_once('.').unwrap_or((amount, ""));
    let digits: u64 = format!("{whole}{fraction}").parse().ok()?;
    Some(u128::from(digits) * base.pow(power as u32) / 10u128.checked_pow(fraction.len() as u32)?)
}
