//! Remedies that several of GKE's rules give.

use crate::engine::remedies::upgrade_provider;
use crate::engine::{Advice, advice};
use crate::plan::Version;
use crate::report::Remedy;

pub const NOTHING_TO_DO: Advice = advice("Nothing to avoid", "No node is recreated.");

pub const TRY_IT_FIRST: Advice =
    advice("Try it on a test cluster", "Watch `gcloud container operations list` while it applies.");

pub const NEW_POOL_FIRST: Advice = advice(
    "Add a second pool first",
    "Create a pool with the new setting under another name, drain this one, and remove it in a later apply.",
);

pub const NEW_CLUSTER_FIRST: Advice = advice(
    "Undo the edit, or migrate",
    "If the cluster must change, build a second one beside it and move the workloads.",
);

pub fn provider_at_least(version: Version, why: &str) -> Remedy {
    upgrade_provider("google", version, &format!("{why} The same holds for `google-beta`."))
}
