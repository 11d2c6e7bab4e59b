//! The rule engine. It knows what a rule, a resource type and an attribute table are, and no particular one.

mod assess;
mod assessment;
mod causes;
mod change;
pub mod dependents;
pub mod hcl;
pub mod identity;
mod kind;
mod place;
mod played;
mod registry;
pub mod remedies;
mod rule;
pub mod table;

pub use assess::{AssessedPlan, Relation, assess};
pub use assessment::{Assessed, Assessment};
pub use change::ResourceChange;
pub use kind::{Family, Kind, SurgeEdit, paths};
pub use place::Place;
pub use played::{Drains, Played};
pub use registry::Registry;
pub use rule::{Advice, Rule, advice};
