//! What the traffic that a `google_compute_firewall` opens and closes means to clusters.

use super::case::Case;
use super::links::last_part;
use super::{SHARED, context, facts};
use crate::catalog::facts::access::{DenialLifted, MayOpenToWorld, NoTrafficLost, OpensToWorld};
use crate::catalog::{Fact, Named};
use crate::checks::access::google_firewall::{ATTRIBUTES, DEFAULT_PRIORITY, denies};
use crate::checks::access::{Lasts, Outcome, Party, Row, TRAFFIC_STAYS};
use crate::groups::distinct;
use crate::judge::cidr::{self, Ranges};
use crate::judge::dependents::{Need, Users};
use crate::judge::{Kind, identity};
use crate::plan::{Action, Value};
use crate::prose::{code, list};
use crate::report::{AccessVerb, Harm, Impact};

const HEALTH_CHECKS: &[&str] = &["35.191.0.0/16", "130.211.0.0/22"];

pub static KIND: Kind = Kind {
    types: &["google_compute_firewall"],
    reads_values: |resource| resource.action != Action::NoOp,
    context: |resource| context(resource, ATTRIBUTES),
    is_read_when_unchanged: true,
    name: identity::display_name,
    ..SHARED
};

static ALLOWS_LESS: Named = Named::new("firewall-allows-less");
static DENIES_MORE: Named = Named::new("firewall-denies-more");
static EXPOSES: Named = Named::new("firewall-open-to-world");

pub fn judge(case: &mut Case) {
    let resource = case.resource;
    case.explain(&[ATTRIBUTES, &["log_config", "enable_logging"]].concat());
    if case.shows_nothing() && resource.action == Action::Create {
        return case.at_least(Impact::NotAssessed);
    }
    let Some(outcome) = case.outcome() else { return };
    if resource.is_destroyed() && !case.is_deleted() {
        case.destroy_plainly();
        if resource.action == Action::Delete {
            return;
        }
    }
    let (closed, opened): (Vec<&Row>, Vec<&Row>) =
        outcome.rows.iter().partition(|row| row.verb == AccessVerb::Closes);
    let (denied, lost): (Vec<&Row>, Vec<&Row>) = closed.into_iter().partition(|row| row.is_by_denial);
    if resource.action == Action::Update || case.is_deleted() {
        judge_loss(case, outcome, &lost);
    }
    if resource.action == Action::Update && resource.after.get("disabled") == Some(&Value::Unknown) {
        let claim = facts::MayStayEnabled { name: &case.name() };
        case.add_unclear(&ALLOWS_LESS, claim, "disabled", &["disabled"]);
    }
    // A rule that may be a denial is read as one that allows, so what it opens is what it may deny.
    let gets_stronger = resource.after.count("priority") < resource.before.count("priority");
    let is_enabled = resource.after.flag("disabled") != Some(true);
    if denies(resource, &resource.after).is_none() && is_enabled && (gets_stronger || !opened.is_empty()) {
        case.add_unclear(&DENIES_MORE, facts::MayDenyMore { name: &case.name() }, "deny", ATTRIBUTES);
    }
    judge_denial(case, outcome, &denied);
    judge_exposure(case, opened);
}

/// The tag or the account that a row is limited to.
fn tag(row: &Row) -> Option<&Party> {
    row.target.as_ref().filter(|target| target.noun == "tag" || target.noun.ends_with("service account"))
}

fn users<'a>(case: &Case<'a>, rows: &[&Row]) -> Users<'a> {
    let mut needs = Vec::new();
    for (network, tag) in distinct(rows.iter().map(|row| (row.on.text(), tag(row).map(Party::text)))) {
        let Some(tag) = tag else {
            needs.push(Need::Network(network.into()));
            continue;
        };
        needs.push(Need::FirewallTarget { network: network.into(), target: tag.into() });
        if let Some((stem, _hash)) = tag.strip_suffix("-node").and_then(|rest| rest.rsplit_once('-')) {
            needs.push(Need::HashedTag { network: network.into(), stem: stem.into() });
        }
    }
    case.users(needs)
}

/// The other ends that the plan shows.
fn peers<'r>(rows: &[&'r Row]) -> Vec<&'r str> {
    distinct(rows.iter().map(|row| row.who.text()).filter(|peer| !peer.is_empty()))
}

/// "traffic from `10.0.0.0/8`".
fn describe(rows: &[&Row]) -> String {
    let mut peers = peers(rows);
    if rows.iter().any(|row| row.who.text().ends_with("/0")) {
        peers.retain(|peer| peer.ends_with("/0"));
    }
    let peers = &list(peers.into_iter().map(code));
    match (peers.is_empty(), rows[0].is_outbound) {
        (true, _) => facts::SomeTraffic.phrase(),
        (false, true) => facts::Outbound { peers }.phrase(),
        (false, false) => facts::Inbound { peers }.phrase(),
    }
}

fn judge_loss(case: &mut Case, outcome: &Outcome, lost: &[&Row]) {
    let resource = case.resource;
    // A rule with too many ends is weighed only between some of them.
    let may_lose_more = !outcome.is_read && !outcome.is_guess;
    if !lost.is_empty() {
        return report_loss(case, lost, may_lose_more);
    }
    if case.changes(&["priority"]) && case.hides_users() && denies(resource, &resource.before) != Some(true) {
        let claim = facts::MayFallBehindDenial { name: &case.name() };
        case.add_unclear(&ALLOWS_LESS, claim, "priority", &["priority"]);
    }
    if !resource.is_destroyed() {
        return;
    }
    if may_lose_more || case.loss(&TRAFFIC_STAYS, &[]).refused_by.is_some() {
        return case.destroy_plainly();
    }
    case.add(TRAFFIC_STAYS.finding(Impact::None, NoTrafficLost { name: &case.name() }), &[]);
}

fn report_loss(case: &mut Case, lost: &[&Row], may_lose_more: bool) {
    let (users, peers) = (users(case, lost), peers(lost));
    let (is_inbound, network) = (!lost[0].is_outbound, lost[0].on.text());
    let ranges = Ranges::of(peers.iter().copied());
    let stops_health_checks =
        is_inbound && !ranges.is_world() && HEALTH_CHECKS.iter().any(|range| ranges.covers(range));
    let control_planes =
        peers.iter().map(|&range| Need::ControlPlaneRange { network: network.into(), range: range.into() });
    let effect = if is_inbound && !case.users(control_planes).is_empty() {
        facts::CutsOffControlPlane.words()
    } else {
        facts::AppliesToNodes.words()
    };
    let is_brief = lost.iter().all(|row| row.lasts == Lasts::Briefly);
    let notes = [
        stops_health_checks.then_some(facts::StopsHealthChecks).words(),
        is_brief.then_some(facts::AllowedAgain).words(),
        denies(case.resource, &case.resource.before).is_none().then_some(facts::MayBeDenial).words(),
    ];
    let may_reach_clusters = !users.is_empty() || stops_health_checks || case.hides_users();
    let is_mild = !may_lose_more && (is_brief || !may_reach_clusters);
    if case.resource.is_destroyed() {
        let mut loss = case.loss(&ALLOWS_LESS, &[Harm::AccessLoss]);
        loss.is_mild = is_mild;
        loss.state(facts::LostTraffic { traffic: &describe(lost) });
        for note in notes {
            loss.state(note);
        }
        return case.destroy(loss, &users, effect);
    }
    let fact = facts::AllowsLess { name: &case.name(), traffic: &describe(lost) };
    let mut finding = case.finding(&ALLOWS_LESS, &[Harm::AccessLoss], fact);
    finding.is_mild = is_mild;
    for note in notes {
        finding.add(note);
    }
    case.tell(&mut finding, &users, effect);
    case.add(finding, ATTRIBUTES);
}

fn judge_denial(case: &mut Case, outcome: &Outcome, denied: &[&Row]) {
    let Some(first) = denied.first() else { return };
    let after = &case.resource.after;
    if case.resource.action == Action::Create
        && let Some(created) =
            case.around.created("google_compute_network", after.text("network").map(last_part))
    {
        return case.rest_on(created);
    }
    // A cluster's own rules have the default priority, so a weaker denial can only win over those of the plan.
    if !first.is_outbound && after.count("priority") > Some(DEFAULT_PRIORITY) {
        match outcome.overrules {
            Some(allow) => case.rest_on(allow),
            None if case.hides_users() => {
                let claim = facts::MayWinOverAllow { name: &case.name() };
                return case.add_unclear(&DENIES_MORE, claim, "priority", ATTRIBUTES);
            }
            None => return,
        }
    }
    let users = users(case, denied);
    let fact = facts::DeniesMore { name: &case.name(), traffic: &describe(denied) };
    let mut finding = case.finding(&DENIES_MORE, &[Harm::AccessLoss], fact);
    // A rule against a few outside addresses is a block list, and an ordinary revoke.
    let is_broad =
        Ranges::of(peers(denied)).is_world() || denied.iter().any(|row| is_wide_or_internal(&row.who));
    let spares_clusters =
        users.is_empty() && !case.hides_users() && denied.iter().all(|row| tag(row).is_some());
    finding.is_mild = !is_broad || spares_clusters;
    case.tell(&mut finding, &users, facts::AppliesToNodes);
    case.add(finding, ATTRIBUTES);
}

/// The internet, a tag, an account, a private range, a range of health checks, or something that the plan hides.
fn is_wide_or_internal(peer: &Party) -> bool {
    peer.noun != "range"
        || cidr::parse(peer.text()).is_none()
        || Ranges::of(HEALTH_CHECKS.iter().copied()).covers(peer.text())
}

fn judge_exposure(case: &mut Case, mut opened: Vec<&Row>) {
    opened.retain(|row| !row.is_outbound && !row.is_denial && row.can.noun != "web ports");
    let hides_sources = opened.iter().any(|row| row.who.is_hidden_range());
    if !Ranges::of(peers(&opened)).is_world() {
        opened.retain(|row| row.who.noun == "internet");
    }
    let hides_ports = opened.iter().any(|row| row.can.is_hidden());
    opened.retain(|row| !row.can.is_hidden());
    let is_mild = opened.iter().all(|row| row.can.noun == "other web ports");
    if is_mild && (hides_ports || hides_sources) {
        let attribute = if hides_ports { "allow" } else { "source_ranges" };
        case.add_unclear(&EXPOSES, MayOpenToWorld { name: &case.name() }, attribute, ATTRIBUTES);
    }
    if opened.is_empty() {
        return;
    }
    // A removal that exposes something is not harmless, though it cuts nothing off.
    case.withdraw(&TRAFFIC_STAYS);
    let name = &case.name();
    let fact = if opened.iter().all(|row| row.is_by_denial) {
        DenialLifted { name }.words()
    } else {
        OpensToWorld { name }.words()
    };
    let mut finding = case.finding(&EXPOSES, &[Harm::Exposure], fact);
    finding.is_mild = is_mild;
    let users = users(case, &opened);
    case.tell(&mut finding, &users, facts::AppliesToNodes);
    case.add(finding, ATTRIBUTES);
}
