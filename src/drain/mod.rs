//! Works out what an apply does to the workloads of a snapshot, for any platform.
//!
//! No platform promises an order of nodes, and the scheduler may put a pod on any node that passes its
//! filters. So nothing is played in one order. Each `yes` and each `no` rests on an argument that holds in
//! every order, and whatever has no such argument is `maybe`. docs/workloads.md lists the assumptions.
//!
//! | word | meaning |
//! | --- | --- |
//! | slot | a node, together with the nodes that replace it |
//! | look | a node's labels, taints and room, as the scheduler's filters see them |
//! | stage | one step of one pool, such as a roll or a deletion |
//! | hit | a stage that takes a pod from its node, or may |
//! | lot | some nodes, of which a number are picked at random to go |
//! | template | what some pods of one workload have in common |
//! | breed | templates that ask the same of a node |
//! | habitat | the looks, and so the slots, that may admit a breed |
//! | resident | a DaemonSet's pod or a mirror pod, which comes and goes with its node |

mod apply;
mod budgets;
mod demand;
mod exposure;
mod fate;
mod follow;
mod fresh_node;
mod habitat;
mod held;
mod landing;
mod look;
mod look_index;
mod node_looks;
mod outage;
mod play;
mod prospects;
mod restart;
mod room;
mod scene;
mod slots;
mod startup;
mod stranding;

pub use apply::{ClusterApply, DiskMove, Growth, Limit, MACHINE_LABEL, Naming, NodeEdit, Pool, Size, Step};
pub use fate::{Block, Fate, HeldWaves, Outage, Outcome, Seat};
pub use look::Refusal;
pub use play::play;
