//! Remedies that several of GKE's rules give.

use crate::engine::remedies::upgrade_provider;
use crate::engine::{Advice, advice};
use crate::plan::Version;
use crate::report::Remedy;
pub use crate::rules::managed::{NEW_CLUSTER_FIRST, NOTHING_TO_DO};

pub const TRY_IT_FIRST: Advice =
    advice("Try it on a test cluster", "Watch `gcloud container operations list` while it applies.");

pub const NEW_POOL_FIRST: Advice = advice(
    "Add a second pool first",
    "Create a pool with the new setting under another name, drain this one, and remove it in a later apply.",
);

pub fn provider_at_least(version: Version, why: &str) -> Remedy {
    upgrade_provider("google", version, &format!("{why} The same holds for `google-beta`."))
}
