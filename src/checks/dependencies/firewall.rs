//! `google_compute_firewall`.

use super::case::Case;
use super::links::last_part;
use super::traffic::{DEFAULT_PRIORITY, FIREWALL, Gap, HIDDEN, Traffic, UNCHANGED};
use super::{SHARED, context, facts};
use crate::catalog::facts::access::{MayOpenToWorld, NoTrafficLost, OpensToWorld};
use crate::catalog::{Fact, Named};
use crate::checks::access::TRAFFIC_STAYS;
use crate::judge::cidr::{self, Ranges};
use crate::judge::dependents::{Need, Users};
use crate::judge::ports::Ports;
use crate::judge::values::is_hidden;
use crate::judge::{Kind, identity};
use crate::plan::{Action, Order, Value};
use crate::prose::{code, list};
use crate::report::{Harm, Impact};

const MATCH: &[&str] = &[
    "allow",
    "deny",
    "destination_ranges",
    "direction",
    "disabled",
    "network",
    "priority",
    "source_ranges",
    "source_service_accounts",
    "source_tags",
    "target_service_accounts",
    "target_tags",
];
const HEALTH_CHECKS: &[&str] = &["35.191.0.0/16", "130.211.0.0/22"];

pub static KIND: Kind = Kind {
    types: &[FIREWALL],
    reads_values: |resource| resource.action != Action::NoOp,
    context: |resource| context(resource, MATCH),
    is_read_when_unchanged: true,
    name: identity::display_name,
    ..SHARED
};

static ALLOWS_LESS: Named = Named::new("firewall-allows-less");
static DENIES_MORE: Named = Named::new("firewall-denies-more");
static EXPOSES: Named = Named::new("firewall-open-to-world");

pub fn judge(case: &mut Case) {
    let resource = case.resource;
    case.explain(&[MATCH, &["log_config", "enable_logging"]].concat());
    if case.shows_nothing() && resource.action == Action::Create {
        return case.at_least(Impact::NotAssessed);
    }
    if resource.action == Action::Update && !case.changes(MATCH) {
        return;
    }
    let (old, new) = (Traffic::of(resource, &resource.before), Traffic::of(resource, &resource.after));
    if resource.is_destroyed() && !case.is_deleted() {
        case.destroy_plainly();
    } else {
        let loses_traffic = match &old {
            Some(old) => judge_loss(case, old, new.as_ref()),
            None => false,
        };
        if resource.is_destroyed() && !loses_traffic {
            report_harmless_removal(case);
        }
    }
    if resource.action == Action::Update && resource.after.get("disabled") == Some(&Value::Unknown) {
        case.add_unclear(
            &ALLOWS_LESS,
            facts::MayStayEnabled { name: &case.name() },
            "disabled",
            &["disabled"],
        );
    }
    if let Some(new) = &new {
        let old = old.as_ref().filter(|old| old.may_stand_for(new));
        judge_denial(case, old, new);
        judge_exposure(case, old, new);
    }
}

fn report_harmless_removal(case: &mut Case) {
    if case.loss(&TRAFFIC_STAYS, &[]).refused_by.is_some() {
        return case.destroy_plainly();
    }
    case.add(TRAFFIC_STAYS.finding(Impact::None, NoTrafficLost { name: &case.name() }), &[]);
}

fn users<'a>(case: &Case<'a>, traffic: &Traffic, gap: &Gap) -> Users<'a> {
    let Some(network) = &traffic.network else { return Users::default() };
    let mut needs = Vec::new();
    for target in &gap.targets {
        let Some(target) = target else {
            needs.push(Need::Network(network.clone()));
            continue;
        };
        needs.push(Need::FirewallTarget { network: network.clone(), target: (*target).into() });
        if let Some((stem, _hash)) = target.strip_suffix("-node").and_then(|rest| rest.rsplit_once('-')) {
            needs.push(Need::HashedTag { network: network.clone(), stem: stem.into() });
        }
    }
    case.users(needs)
}

/// "traffic from `10.0.0.0/8`".
fn describe(traffic: &Traffic, gap: &Gap) -> String {
    let peers = list(gap.peers.iter().filter(|peer| ![UNCHANGED, HIDDEN].contains(peer)).map(code));
    match (peers.is_empty(), traffic.is_egress) {
        (true, _) => facts::SomeTraffic.phrase(),
        (false, true) => facts::Outbound { peers: &peers }.phrase(),
        (false, false) => facts::Inbound { peers: &peers }.phrase(),
    }
}

/// Returns whether allowed traffic is lost.
fn judge_loss(case: &mut Case, old: &Traffic, new: Option<&Traffic>) -> bool {
    if old.is_deny == Some(true) {
        return false;
    }
    let (resource, firewalls) = (case.resource, case.around.firewalls());
    let has_no_gap = resource.action == Action::Update || resource.order == Some(Order::CreateFirst);
    let own = new.filter(|new| has_no_gap && new.may_stand_for(old) && escapes_denials(case, old, new));
    let mut rules: Vec<&Traffic> = own.into_iter().collect();
    let alone = old.beyond(&rules);
    if alone.peers.is_empty() {
        if case.changes(&["priority"]) && case.hides_users() {
            let claim = facts::MayFallBehindDenial { name: &case.name() };
            case.add_unclear(&ALLOWS_LESS, claim, "priority", &["priority"]);
        }
        return false;
    }
    let mut others = firewalls.allowing(old);
    others.retain(|other| other.resource != case.change.index && escapes_denials(case, old, &other.traffic));
    // A rule that this plan creates may come after the deletion, so it only shortens the loss.
    rules.extend(others.iter().filter(|other| other.is_steady).map(|other| &other.traffic));
    let gap = old.beyond(&rules);
    rules.extend(others.iter().filter(|other| !other.is_steady).map(|other| &other.traffic));
    rules.extend(new.filter(|new| !has_no_gap && new.may_stand_for(old)));
    let is_brief = old.beyond(&rules).peers.is_empty();
    if is_brief || gap.peers != alone.peers || gap.targets != alone.targets {
        for other in &others {
            case.rest_on(other.resource);
        }
    }
    if gap.peers.is_empty() {
        return false;
    }
    report_loss(case, old, &gap, is_brief);
    true
}

/// Whether no deny rule that lost to `old` wins over the rule that would stand in for it.
fn escapes_denials(case: &mut Case, old: &Traffic, stand_in: &Traffic) -> bool {
    let Some(denial) = case.around.firewalls().denying_before(old, stand_in.priority) else { return true };
    case.rest_on(denial);
    false
}

fn report_loss(case: &mut Case, old: &Traffic, gap: &Gap, is_brief: bool) {
    let users = users(case, old, gap);
    let lost = Ranges::of(gap.peers.iter().copied());
    let stops_health_checks =
        !old.is_egress && !lost.is_world() && HEALTH_CHECKS.iter().any(|range| lost.covers(range));
    let network = old.network.clone().unwrap_or_default();
    let control_planes = gap
        .peers
        .iter()
        .map(|&range| Need::ControlPlaneRange { network: network.clone(), range: range.into() });
    let effect = if !old.is_egress && !case.users(control_planes).is_empty() {
        facts::CutsOffControlPlane.words()
    } else {
        facts::AppliesToNodes.words()
    };
    let notes = [
        stops_health_checks.then_some(facts::StopsHealthChecks).words(),
        is_brief.then_some(facts::AllowedAgain).words(),
        old.is_deny.is_none().then_some(facts::MayBeDenial).words(),
    ];
    let is_mild = is_brief || (users.is_empty() && !stops_health_checks && !case.hides_users());
    if case.resource.is_destroyed() {
        let mut loss = case.loss(&ALLOWS_LESS, &[Harm::AccessLoss]);
        loss.is_mild = is_mild;
        loss.state(facts::LostTraffic { traffic: &describe(old, gap) });
        for note in notes {
            loss.state(note);
        }
        return case.destroy(loss, &users, effect);
    }
    let fact = facts::AllowsLess { name: &case.name(), traffic: &describe(old, gap) };
    let mut finding = case.finding(&ALLOWS_LESS, &[Harm::AccessLoss], fact);
    finding.is_mild = is_mild;
    for note in notes {
        finding.add(note);
    }
    case.tell(&mut finding, &users, effect);
    case.add(finding, MATCH);
}

fn judge_denial(case: &mut Case, old: Option<&Traffic>, new: &Traffic) {
    if new.is_deny == Some(false) {
        return;
    }
    let as_strong =
        old.filter(|old| old.priority <= new.priority && (old.priority.is_some() || new.priority.is_none()));
    let gap = new.beyond(as_strong.as_slice());
    if gap.peers.is_empty() {
        return;
    }
    if new.is_deny.is_none() {
        return case.add_unclear(&DENIES_MORE, facts::MayDenyMore { name: &case.name() }, "deny", MATCH);
    }
    let network = case.resource.after.text("network").map(last_part);
    if case.resource.action == Action::Create
        && let Some(created) = case.around.created("google_compute_network", network)
    {
        return case.rest_on(created);
    }
    if !new.is_egress && new.priority > Some(DEFAULT_PRIORITY) {
        match case.around.firewalls().weakest(new.network.as_ref()) {
            Some(allow) if allow.traffic.priority >= new.priority => case.rest_on(allow.resource),
            _ if case.hides_users() => {
                return case.add_unclear(
                    &DENIES_MORE,
                    facts::MayWinOverAllow { name: &case.name() },
                    "priority",
                    MATCH,
                );
            }
            _ => return,
        }
    }
    let users = users(case, new, &gap);
    let fact = facts::DeniesMore { name: &case.name(), traffic: &describe(new, &gap) };
    let mut finding = case.finding(&DENIES_MORE, &[Harm::AccessLoss], fact);
    // A rule against a few outside addresses is a block list, and an ordinary revoke.
    let is_broad = new.ranges.is_world() || gap.peers.iter().any(|peer| is_internal(peer));
    finding.is_mild = !is_broad || (users.is_empty() && !case.hides_users() && !new.targets.is_empty());
    case.tell(&mut finding, &users, facts::AppliesToNodes);
    case.add(finding, MATCH);
}

/// A tag, an account, a private range, a range of health checks, or something that the plan hides.
fn is_internal(peer: &str) -> bool {
    !Ranges::of([peer]).covers(peer)
        || cidr::is_private(peer)
        || Ranges::of(HEALTH_CHECKS.iter().copied()).covers(peer)
}

fn judge_exposure(case: &mut Case, old: Option<&Traffic>, new: &Traffic) {
    let has_only = |more: &Ports| Ports::web().with(more).covers(&new.ports);
    if new.is_egress || new.is_deny == Some(true) || has_only(&Ports::default()) {
        return;
    }
    // Ports that were open to the same machines already are nothing new.
    let same_machines = old.filter(|old| old.has_targets_of(new));
    if !new.ranges.is_world() {
        let widens = same_machines.is_none_or(|old| !has_only(&old.ports));
        let hides_sources =
            new.peers.contains(&HIDDEN) || (new.peers.contains(&UNCHANGED) && widens && case.hides_users());
        if hides_sources && case.resource.after.get("source_ranges").is_none_or(is_hidden) {
            case.add_unclear(&EXPOSES, MayOpenToWorld { name: &case.name() }, "source_ranges", MATCH);
        }
        return;
    }
    let open =
        same_machines.filter(|old| old.ranges.is_world()).map(|old| old.ports.clone()).unwrap_or_default();
    if has_only(&open) {
        return;
    }
    if new.ports.has_hidden() {
        return case.add_unclear(&EXPOSES, MayOpenToWorld { name: &case.name() }, "allow", MATCH);
    }
    let fact = OpensToWorld { name: &case.name() };
    let mut finding = case.finding(&EXPOSES, &[Harm::Exposure], fact);
    finding.is_mild = has_only(&open.with(&Ports::other_web()));
    let users = users(case, new, &Gap { peers: Vec::new(), targets: new.each_target() });
    case.tell(&mut finding, &users, facts::AppliesToNodes);
    case.add(finding, MATCH);
}
