//! Networks, subnetworks and reserved addresses.

use foldhash::HashMap;

use super::case::Case;
use super::links::{self, project_of, region_of};
use super::{SHARED, context, facts};
use crate::catalog::{Fact, Named, Words};
use crate::judge::Kind;
use crate::judge::dependents::{Need, Users};
use crate::judge::values::is_hidden;
use crate::plan::{Action, Value};
use crate::prose::{code, list};
use crate::report::{Harm, Impact};

const NETWORK: &str = "google_compute_network";
const RANGES: &str = "secondary_ip_range";
const GOOGLE_ACCESS: &str = "private_ip_google_access";

pub static KIND: Kind = Kind {
    types: &[NETWORK, "google_compute_subnetwork"],
    context: |resource| context(resource, &[RANGES, "network"]),
    ..SHARED
};

pub static ADDRESS_KIND: Kind = Kind {
    types: &["google_compute_address", "google_compute_global_address"],
    context: |resource| context(resource, &["address"]),
    ..SHARED
};

static IN_USE: Named = Named::new("network-in-use");
static RANGE_REFUSED: Named = Named::new("secondary-range-refused");
static GOOGLE_ACCESS_OFF: Named = Named::new("private-google-access-off");
static ADDRESS_RELEASED: Named = Named::new("address-released");

pub fn judge(case: &mut Case) {
    let resource = case.resource;
    let before = &resource.before;
    let name = before.text("name").or(before.text("id")).unwrap_or_default();
    let path = if resource.is(NETWORK) {
        links::network(name, project_of(before))
    } else {
        links::subnetwork(name, project_of(before), region_of(before))
    };
    if resource.is_destroyed() {
        return destroy(case, path);
    }
    if resource.action != Action::Update || resource.is(NETWORK) {
        return;
    }
    // A range that shrinks replaces the subnetwork, so one that is updated in place grows.
    case.explain(&[RANGES, GOOGLE_ACCESS, "ip_cidr_range", "log_config", "send_secondary_ip_range_if_empty"]);
    if case.changes(&[RANGES]) {
        judge_ranges(case, &path);
    }
    if case.changes(&[GOOGLE_ACCESS])
        && before.flag(GOOGLE_ACCESS) != Some(false)
        && resource.after.flag(GOOGLE_ACCESS) != Some(true)
    {
        let fact = facts::LosesGoogleAccess { name: &case.name() };
        let mut finding = case.finding(&GOOGLE_ACCESS_OFF, &[Harm::AccessLoss], fact);
        let users = case.users([Need::PrivateIn(path)]);
        finding.is_mild = users.is_empty() && !case.hides_users();
        case.tell(&mut finding, &users, facts::NodesArePrivate);
        case.add(finding, &[GOOGLE_ACCESS]);
    }
}

fn destroy(case: &mut Case, path: String) {
    case.destroy_plainly();
    if !case.is_deleted() {
        return;
    }
    let users = case.users([Need::Occupies(path)]);
    if !users.is_empty() {
        let mut finding = IN_USE.failure(facts::InUse { name: &case.name(), users: &users.names() });
        finding.add(case.reaches(&users, facts::ClustersStayInIt));
        case.add(finding, &[]);
    } else if case.hides_users() {
        case.add_unclear(&IN_USE, facts::MayBeInUse { name: &case.name() }, "network", &[]);
    }
}

fn judge_ranges(case: &mut Case, subnetwork: &str) {
    let (before, after) = (&case.resource.before, &case.resource.after);
    let name = &case.name();
    let old = if before.get(RANGES).is_none() { Some(&[][..]) } else { before.list(RANGES) };
    let (Some(old), Some(new)) = (old, after.list(RANGES)) else {
        return case.add_unclear(&RANGE_REFUSED, facts::MayKeepRanges { name }, RANGES, &[RANGES]);
    };
    // Text hides the name of a range that keeps it, so such ranges are paired by position.
    let key = |position: usize, range: &Value| match range.get("range_name") {
        Some(name) => name.clone(),
        None => Value::Number(position.to_string().into()),
    };
    let mut added: HashMap<Value, &Value> =
        new.iter().enumerate().map(|(at, range)| (key(at, range), range)).collect();
    let (mut edited, mut removed, mut is_unclear) = (Vec::new(), Vec::new(), false);
    for (position, range) in old.iter().enumerate() {
        match added.remove(&key(position, range)).map(|kept| kept.get("ip_cidr_range")) {
            None => removed.push(range),
            Some(cidr) if cidr == range.get("ip_cidr_range") => {}
            Some(Some(Value::Unknown)) => is_unclear = true,
            Some(_) => edited.push(range),
        }
    }
    let names: Vec<&str> =
        edited.iter().chain(&removed).filter_map(|range| range.text("range_name")).collect();
    let need = |name: &&str| Need::OccupiesRange { subnetwork: subnetwork.into(), name: (*name).into() };
    let users = case.users(names.iter().map(need));
    let listed = list(names.iter().map(code));
    let range = &facts::SomeRange { names: (!names.is_empty()).then_some(&listed) }.phrase();
    let refusal = if !edited.is_empty() {
        facts::RangeEdited { range, name }.words()
    } else if !removed.is_empty() && !added.is_empty() && !added.keys().any(is_hidden) {
        facts::RangeSwapped { range, name }.words()
    } else if !users.is_empty() {
        facts::RangeInUse { range, name }.words()
    } else {
        if is_unclear || (!removed.is_empty() && (case.hides_users() || !added.is_empty())) {
            case.add_unclear(&RANGE_REFUSED, facts::MayKeepUsedRanges { name }, RANGES, &[RANGES]);
        } else if !removed.is_empty() {
            // A cluster in another workspace may use it.
            case.at_least(Impact::NotAssessed);
        }
        return;
    };
    let mut finding = RANGE_REFUSED.failure(refusal);
    finding.add(case.reaches(&users, facts::PodsUseRange));
    case.add(finding, &[RANGES]);
}

pub fn judge_address(case: &mut Case) {
    if !case.resource.is_destroyed() {
        return;
    }
    let (before, after) = (&case.resource.before, &case.resource.after);
    let mut loss = case.loss(&ADDRESS_RELEASED, &[Harm::Downtime]);
    if let Some(address) = before.text("address").filter(|&address| after.text("address") != Some(address)) {
        loss.state(facts::CurrentAddress { address: &code(address) });
    }
    let gateway = if case.is_deleted() { case.around.gateways().using_address(before) } else { None };
    let Some(gateway) = gateway else { return case.destroy(loss, &Users::default(), Words::default()) };
    case.rest_on(gateway.index);
    // Google refuses the deletion, and no guard can be lifted to make it succeed.
    case.destroy_plainly();
    case.add(IN_USE.failure(facts::UsedByGateway { name: &case.name() }), &[]);
}
