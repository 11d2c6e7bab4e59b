//! The one interpreter of the catalogue, and what rules in code build on. It knows no particular type.
//!
//! From the bottom up: a `Kind` describes a type, a `ResourceChange` is what rules read, `matching` and `ordinary`
//! interpret the catalogue into an `Assessment`, and an `AssessedPlan` gathers those. A `Family` registers code
//! that uses all of them, and `assess` runs it.

mod answer;
mod assess;
mod assessed;
mod assessed_plan;
mod assessment;
mod causes;
mod change;
pub mod cidr;
mod conditions;
pub mod dependents;
pub mod destruction;
mod drift;
mod family;
mod finding;
pub mod hcl;
pub mod hidden;
pub mod identity;
mod kind;
mod matching;
mod module;
pub mod ordinary;
mod place;
pub mod ports;
mod registry;
mod relation;
pub mod remedies;
mod subject;
pub mod team;
pub mod values;
pub mod words;
mod workload;
mod workspaces;

use crate::catalog::facts::any as facts;
pub use answer::Answer;
pub use assess::assess;
pub use assessed::Assessed;
pub use assessed_plan::AssessedPlan;
pub use assessment::{Assessment, Capacity, Vcpus};
pub(crate) use change::functions;
pub use change::{BLOCK_STEPS, Function, Functions, Part, ResourceChange, Scope};
pub use family::{Drains, Family};
pub use finding::{AboutWorkloads, Concern, Finding, LineNote, Mention, PoolLoss};
pub use kind::{Kind, Platform, Role, SurgeEdit, paths};
pub use matching::{Match, untold};
pub use module::Module;
pub use place::Place;
pub use registry::Registry;
pub use relation::{Played, Relation};
pub use workload::DisturbedWorkload;
