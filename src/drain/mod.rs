//! Works out what an apply does to the workloads of a snapshot, for any platform.
//!
//! No platform promises an order of nodes, and the scheduler may put a pod on any node that passes its
//! filters. So nothing is played in one order. Each `yes` and each `no` rests on an argument that holds in
//! every order, and whatever has no such argument is `maybe`. docs/workloads.md lists the assumptions.

mod apply;
mod budgets;
mod demand;
mod exposure;
mod fate;
mod follow;
mod fresh_node;
mod held;
mod landing;
mod look;
mod node_looks;
mod outage;
mod play;
mod restart;
mod room;
mod scene;
mod slots;
mod stranding;

pub use apply::{ClusterApply, Growth, Limit, NodeEdit, Pool, Size, Step, Words};
pub use fate::{Block, Fate, Outage, Outcome};
pub use look::Refusal;
pub use play::play;
