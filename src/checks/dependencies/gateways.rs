//! Finds a plan's NAT gateways by their routers and their addresses.

use super::links::{last_part, project_of, region_of};
use crate::groups::Groups;
use crate::judge::values::is_hidden;
use crate::judge::{AssessedPlan, ResourceChange};
use crate::plan::{Action, Value};

pub const NAT: &str = "google_compute_router_nat";
pub const ROUTER: &str = "google_compute_router";

/// A router or an address: its project, region and name.
type Key<'a> = [&'a str; 3];

#[derive(Default)]
pub struct Gateways<'a> {
    pub routers: Groups<Key<'a>, &'a ResourceChange<'a>>,
    pub by_router: Groups<Key<'a>, &'a ResourceChange<'a>>,
    /// The gateways that use an address before and after the apply.
    by_address: Groups<Key<'a>, &'a ResourceChange<'a>>,
}

pub fn key<'a>(side: &'a Value, attribute: &str) -> Key<'a> {
    [project_of(side), region_of(side), side.text(attribute).map_or("", last_part)]
}

impl<'a> Gateways<'a> {
    pub fn of(plan: &'a AssessedPlan<'a>) -> Self {
        let mut gateways = Self::default();
        for change in plan.changes().filter(|change| change.resource.action != Action::Create) {
            let resource = change.resource;
            if resource.is(ROUTER) {
                gateways.routers.add(key(&resource.before, "name"), change);
            } else if resource.is(NAT) {
                gateways.by_router.add(key(&resource.before, "router"), change);
                gateways.add_addresses(change);
            }
        }
        gateways
    }

    fn add_addresses(&mut self, nat: &'a ResourceChange<'a>) {
        let resource = nat.resource;
        if resource.is_destroyed() {
            return;
        }
        // Terraform deletes a replaced address before it updates the gateway that refers to it.
        let is_waiting = resource.after.get("nat_ips").is_some_and(is_hidden);
        let side = if is_waiting { &resource.before } else { &resource.after };
        for link in side.texts("nat_ips").chain(side.texts("drain_nat_ips")) {
            self.by_address.add([project_of(side), region_of(side), last_part(link)], nat);
        }
    }

    pub fn using_address(&self, address: &'a Value) -> Option<&'a ResourceChange<'a>> {
        self.by_address.get(&key(address, "name")).last().copied()
    }
}
