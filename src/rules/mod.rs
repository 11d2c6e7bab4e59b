//! What each change does. The plan decides whether something is replaced; a rule explains what that does.
//!
//! A folder is a platform or a set of services, and a file in it is a resource type.

mod aks;
mod any;
mod aws;
mod azure;
mod dependencies;
mod eks;
mod gce;
mod gke;
mod google;
mod kubernetes;
mod managed;

use std::sync::LazyLock;

pub use gke::keepers;

use crate::engine::table::Listing;
use crate::engine::{self, AssessedPlan, Family, Kind, Registry};
use crate::plan::{Address, Plan, PublishedModule};
use crate::report::Range;

/// `any` comes last, because its rules build on what the others have found.
static FAMILIES: &[&Family] = &[
    &gke::FAMILY,
    &eks::FAMILY,
    &aks::FAMILY,
    &gce::FAMILY,
    &google::FAMILY,
    &dependencies::FAMILY,
    &kubernetes::FAMILY,
    &aws::FAMILY,
    &azure::FAMILY,
    &any::FAMILY,
];

static REGISTRY: LazyLock<Registry> = LazyLock::new(|| Registry::new(FAMILIES, &any::WITHOUT_RULES));

pub fn assess(plan: &Plan, minutes_per_wave: Range) -> AssessedPlan<'_> {
    engine::assess(plan, &REGISTRY, minutes_per_wave)
}

pub fn kind_of(address: &Address) -> &'static Kind {
    REGISTRY.kind_of(address)
}

/// `source` is `None` for a local path, and `depth` counts the calls that lie outside this one.
pub fn recognise_module(source: Option<&str>, variables: &[String], depth: usize) -> Option<PublishedModule> {
    let mut kinds = FAMILIES.iter().flat_map(|family| family.kinds);
    kinds.find_map(|kind| kind.recognise_module?(source, variables, depth))
}

pub fn families() -> &'static [&'static Family] {
    REGISTRY.families
}

/// Every rule, in order of id.
pub fn listings() -> Vec<Listing> {
    let mut listings: Vec<Listing> = FAMILIES.iter().flat_map(|family| family.listings()).collect();
    listings.sort_by_key(|listing| listing.rule.id);
    listings
}
