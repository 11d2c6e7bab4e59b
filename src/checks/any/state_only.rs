//! Types that exist only in the state, so that changing them touches nothing by itself.

use crate::diff::{self, Leaf};
use crate::judge::{Assessment, Kind, ResourceChange, ordinary};
use crate::plan::{Action, Resource};

pub static KIND: Kind = Kind {
    types: &["random_*", "null_*", "time_*", "terraform_data"],
    is_state_only: true,
    correct_forcing: blame_keepers,
    ..Kind::ORDINARY
};

pub fn assess(change: &ResourceChange) -> Assessment {
    if matches!(change.resource.action, Action::Unrecognised | Action::Invoke) {
        return ordinary::assess(change);
    }
    Assessment::default()
}

/// Before Terraform 0.15 a JSON plan does not say what forces a replacement. For a random value it is the
/// keepers.
fn blame_keepers<'a>(resource: &'a Resource, leaves: &mut Vec<Leaf<'a>>) {
    if !resource.is_replaced_without_reason() || !resource.address.kind().starts_with("random_") {
        return;
    }
    // Even a keeper that is added with an empty value replaces it.
    leaves.retain(|leaf| !leaf.path.is_under("keepers"));
    for leaf in diff::between(&resource.before, &resource.after, diff::Sets::ONLY_COMMON) {
        if leaf.path.is_under("keepers") {
            leaves.push(Leaf { forces: true, ..leaf });
        }
    }
}
