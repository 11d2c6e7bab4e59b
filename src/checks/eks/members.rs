//! What else belongs to a cluster: add-ons and Fargate profiles.

use super::{FARGATE_PROFILE, PLACE_CONTEXT, PLATFORM, UNKNOWN};
use crate::checks::managed::Update;
use crate::judge::{Assessment, Kind, ResourceChange, Scope, ordinary, paths};
use crate::plan::Action;

pub static ADD_ON: Kind = Kind {
    types: &[super::ADD_ON],
    platform: Some(&PLATFORM),
    context: |_| paths(&[PLACE_CONTEXT, &["addon_name", "preserve"]].concat()),
    name: |resource| super::name_of_member(resource, "addon_name"),
    place: super::place_of_member,
    reads_values: |_| true,
    ..Kind::ORDINARY
};

pub static FARGATE: Kind = Kind {
    types: &[FARGATE_PROFILE],
    platform: Some(&PLATFORM),
    context: |_| paths(&[PLACE_CONTEXT, &["fargate_profile_name"]].concat()),
    dependency_context: super::needs::context,
    is_read_when_unchanged: true,
    name: |resource| super::name_of_member(resource, "fargate_profile_name"),
    place: super::place_of_member,
    reads_values: |_| true,
    ..Kind::ORDINARY
};

pub fn assess_add_on(change: &ResourceChange) -> Assessment {
    if change.resource.action != Action::Update {
        return ordinary::assess(change);
    }
    Update::of_all(&Scope::of(change), &UNKNOWN).finish(None)
}
