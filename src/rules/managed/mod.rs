//! What the rules of managed Kubernetes services share: the effects of a setting, and the way from a table
//! of them to findings and calls. A platform brings the tables, the order of its calls and its arithmetic.

pub mod clusters;
pub mod destroy;
pub mod drains;
mod effect;
pub mod ranges;
mod scope;
pub mod timeouts;
mod update;

pub use effect::Effect;
pub use scope::{Scope, falls, minor_steps, rises};
pub use update::{Settings, Update};

use crate::engine::{Advice, advice, table};

pub type Row = table::Row<Effect>;
pub type Table = table::Table<Effect>;

pub const NOTHING_TO_DO: Advice = advice("Nothing to avoid", "No node is recreated.");

pub const TRY_IT_FIRST: Advice =
    advice("Try it on a test cluster", "Watch the nodes and the cluster's events while it applies.");

pub const TOLERATE_FIRST: Advice =
    advice("Add the tolerations first", "A taint that only stops scheduling leaves running pods alone.");

pub const ONE_MINOR_AT_A_TIME: Advice =
    advice("Go one minor version at a time", "Upgrade the control plane and then the nodes, once for each.");

pub const CLUSTER_FIRST: Advice =
    advice("Upgrade the control plane first", "Nodes cannot run a newer version than it does.");

pub const NEW_CLUSTER_FIRST: Advice = advice(
    "Undo the edit, or migrate",
    "If the cluster must change, build a second one beside it and move the workloads.",
);

pub const TAINTS: &str = "https://kubernetes.io/docs/concepts/scheduling-eviction/taint-and-toleration/";
