//! Cloud NAT gateways, and the routers that hold them.

use super::case::Case;
use super::gateways::{NAT, ROUTER, key};
use super::links::{self, last_part, project_of, region_of};
use super::{SHARED, context, facts};
use crate::catalog::{Fact, Named};
use crate::groups::{Distinct, Groups};
use crate::judge::dependents::Need;
use crate::judge::values::{shown, shown_flag};
use crate::judge::{Kind, hidden};
use crate::plan::{Action, Resource, Value};
use crate::report::Harm;

const MODE: &str = "source_subnetwork_ip_ranges_to_nat";
const COVERAGE: &[&str] = &[MODE, "subnetwork"];
const ADDRESSES: &[&str] = &["nat_ips", "drain_nat_ips", "nat_ip_allocate_option"];
const DYNAMIC: &str = "enable_dynamic_port_allocation";
const PORTS: &[&str] = &[DYNAMIC, "min_ports_per_vm", "max_ports_per_vm"];
const HARMLESS: &[&str] = &[
    "enable_endpoint_independent_mapping",
    "icmp_idle_timeout_sec",
    "log_config",
    "tcp_established_idle_timeout_sec",
    "tcp_time_wait_timeout_sec",
    "tcp_transitory_idle_timeout_sec",
    "udp_idle_timeout_sec",
];
/// Google allows no more on one router.
const MOST_GATEWAYS: usize = 50;
const CUT_OFF: &[Harm] = &[Harm::AccessLoss, Harm::Downtime];

pub static KIND: Kind = Kind {
    types: &[NAT],
    context: |resource| context(resource, &[COVERAGE, ADDRESSES, PORTS, &["router"]].concat()),
    is_read_when_unchanged: true,
    ..SHARED
};

pub static ROUTER_KIND: Kind = Kind {
    types: &[ROUTER],
    context: |resource| context(resource, &["network"]),
    is_read_when_unchanged: true,
    ..SHARED
};

static LOST: Named = Named::new("nat-lost");
static DROPS: Named = Named::new("nat-drops-connections");

fn subnetwork_of(block: &Value, side: &Value) -> Option<String> {
    Some(links::subnetwork(block.text("name")?, project_of(side), region_of(side)))
}

fn lists_subnetworks(side: &Value) -> bool {
    side.text(MODE).is_none_or(|mode| mode == "LIST_OF_SUBNETWORKS")
}

/// What the private nodes behind a gateway need.
fn served(case: &mut Case, nat: &Resource) -> Vec<Need> {
    let side = &nat.before;
    if lists_subnetworks(side) {
        let blocks = side.list("subnetwork").unwrap_or_default().iter();
        return blocks.filter_map(|block| subnetwork_of(block, side)).map(Need::PrivateIn).collect();
    }
    let mut owner = project_of(side).to_owned();
    if let Some(router) = case.around.gateways().routers.get(&key(side, "router")).last() {
        case.rest_on(router.index);
        owner = links::network_of(&router.resource.before).unwrap_or(owner);
    }
    vec![Need::PrivateInRegion { owner, region: region_of(side).into() }]
}

pub fn judge_router(case: &mut Case) {
    if !case.resource.is_destroyed() {
        return;
    }
    let around = case.around;
    let gateways = around.gateways().by_router.get(&key(&case.resource.before, "name"));
    if gateways.is_empty() {
        case.destroy_plainly();
        if case.is_deleted() && case.hides_users() {
            case.add_unclear(&LOST, facts::MayHoldGateway { name: &case.name() }, "router", &[]);
        }
        return;
    }
    let mut needs = Vec::new();
    for gateway in gateways.iter().take(MOST_GATEWAYS) {
        case.rest_on(gateway.index);
        needs.extend(served(case, gateway.resource));
    }
    let mut loss = case.loss(&LOST, CUT_OFF);
    loss.state(facts::GatewaysGoWithRouter);
    let users = case.users(needs);
    case.destroy(loss, &users, facts::NodesNeedNat);
}

pub fn judge(case: &mut Case) {
    let resource = case.resource;
    if resource.is_destroyed() {
        let needs = served(case, resource);
        let users = case.users(needs);
        return case.destroy(case.loss(&LOST, CUT_OFF), &users, facts::NodesNeedNat);
    }
    if resource.action != Action::Update {
        return;
    }
    case.explain(&[HARMLESS, COVERAGE, ADDRESSES, PORTS].concat());
    if case.changes(COVERAGE) {
        judge_coverage(case);
    }
    let name = &case.name();
    if case.changes(ADDRESSES) && loses_address(resource) {
        drops_connections(case, facts::LosesAddress { name }, ADDRESSES, None);
    }
    if case.changes(PORTS) {
        match loses_ports(case) {
            Some(false) => {}
            Some(true) => drops_connections(case, facts::TakesPorts { name }, PORTS, None),
            None => drops_connections(case, facts::MayTakePorts { name }, PORTS, Some(DYNAMIC)),
        }
    }
}

fn drops_connections(case: &mut Case, cause: impl Fact, paths: &[&str], doubt: Option<&str>) {
    let mut finding = case.finding(&DROPS, &[Harm::Downtime], cause);
    if let Some(attribute) = doubt {
        hidden::doubt(&mut finding, attribute);
    }
    let needs = served(case, case.resource);
    let users = case.users(needs);
    case.tell(&mut finding, &users, facts::NodesConnectThroughIt);
    case.add(finding, paths);
}

fn judge_coverage(case: &mut Case) {
    let (before, after) = (&case.resource.before, &case.resource.after);
    let blocks = |side| Value::list(side, "subnetwork").unwrap_or_default();
    let covers_all = |side: &Value| side.text(MODE) == Some("ALL_SUBNETWORKS_ALL_IP_RANGES");
    if covers_all(after) {
        return;
    }
    let mut kept = Groups::default();
    for block in blocks(after) {
        if let Some(name) = subnetwork_of(block, after) {
            kept.add(name, block);
        }
    }
    let users = if lists_subnetworks(before) {
        let is_kept =
            |block: &&Value| match subnetwork_of(block, before).and_then(|name| kept.get(&name).last()) {
                Some(new) => keeps_ranges(block, new),
                None if lists_subnetworks(after) => false,
                None => block.texts("source_ip_ranges_to_nat").eq(["PRIMARY_IP_RANGE"]),
            };
        let lost: Vec<&Value> = blocks(before).iter().filter(|block| !is_kept(block)).collect();
        if lost.is_empty() && !before.get("subnetwork").is_some_and(Value::is_masked) {
            return;
        }
        case.users(lost.into_iter().filter_map(|block| subnetwork_of(block, before)).map(Need::PrivateIn))
    } else {
        let needs = served(case, case.resource);
        let still_served =
            kept.iter().filter(|(_, blocks)| blocks.last().is_some_and(|block| has_all_ranges(block)));
        let still_served = case.users(still_served.map(|(name, _)| Need::PrivateIn(name.clone())));
        case.users(needs).without(&still_served)
    };
    let mut finding = case.finding(&LOST, CUT_OFF, facts::CoversFewerRanges { name: &case.name() });
    case.tell(&mut finding, &users, facts::NodesNeedNat);
    case.add(finding, COVERAGE);
}

fn has_all_ranges(block: &Value) -> bool {
    block.texts("source_ip_ranges_to_nat").any(|ranges| ranges == "ALL_IP_RANGES")
}

fn keeps_ranges(old: &Value, new: &Value) -> bool {
    let keeps = |attribute: &str| {
        let kept: Distinct<&str> = new.texts(attribute).collect();
        old.texts(attribute).all(|range| kept.contains(range))
    };
    has_all_ranges(new) || (keeps("source_ip_ranges_to_nat") && keeps("secondary_ip_range_names"))
}

/// An address that is being drained keeps its connections.
fn loses_address(resource: &Resource) -> bool {
    let (before, after) = (&resource.before, &resource.after);
    let kept: Distinct<&str> =
        after.texts("nat_ips").chain(after.texts("drain_nat_ips")).map(last_part).collect();
    before.get("nat_ip_allocate_option") != after.get("nat_ip_allocate_option")
        || before.get("nat_ips").is_some_and(Value::is_masked)
        || before.texts("nat_ips").any(|link| !kept.contains(last_part(link)))
}

/// `None` if that depends on something that the plan hides.
fn loses_ports(case: &Case) -> Option<bool> {
    let resource = case.resource;
    let (before, after) = (&resource.before, &resource.after);
    let is_dynamic = |side| shown_flag(resource, side, DYNAMIC);
    // An unset limit is Google's default.
    let ports = |side, attribute: &str, default: u32| {
        let value = shown(resource, side, attribute)?;
        if value.is_zero() { Some(default) } else { Value::count(side, attribute) }
    };
    let minimum = |side| ports(side, "min_ports_per_vm", 64);
    let maximum = |side| ports(side, "max_ports_per_vm", 65_536);
    if case.changes(&[DYNAMIC]) && (is_dynamic(before) != is_dynamic(after) || is_dynamic(after).is_none()) {
        return Some(
            !is_dynamic(after)? || maximum(after)? < 1024 || maximum(after)? < minimum(before).unwrap_or(0),
        );
    }
    let lowers_minimum = case.changes(&["min_ports_per_vm"]) && minimum(after)? < minimum(before)?;
    let lowers_maximum = case.changes(&["max_ports_per_vm"]) && maximum(after)? < maximum(before)?;
    if !lowers_minimum && !lowers_maximum {
        return Some(false);
    }
    Some(if is_dynamic(after)? { lowers_maximum } else { lowers_minimum })
}
