//! The descriptor by which a folder of `checks` registers its code.

use super::dependents::Dependent;
use super::{AssessedPlan, Assessment, Functions, Kind, Module, Relation, ResourceChange, ordinary};
use crate::drain::ClusterApply;
use crate::plan::Resource;
use crate::snapshot::{Node, Snapshot};

/// The code of one platform, or of a set of services.
pub struct Family {
    pub kinds: &'static [&'static Kind],
    /// Judges one resource of those kinds by itself.
    pub assess: fn(&ResourceChange) -> Assessment,
    /// Judges some resources again, with others of the plan in view. It runs before any family's relations, so
    /// those build on its assessments.
    pub reassess: Option<fn(&AssessedPlan) -> Vec<Relation>>,
    /// Rules that look at the whole plan. Each sees what the earlier ones found.
    pub relations: &'static [fn(&AssessedPlan) -> Vec<Relation>],
    /// Lists the platform's clusters and pools with what they depend on.
    pub dependents: Option<fn(&AssessedPlan) -> Vec<Dependent>>,
    /// Describes what an apply does to the nodes of a snapshot.
    pub drains: Option<&'static Drains>,
    pub modules: &'static [Module],
    /// What the catalogue can ask for by name.
    pub functions: &'static [Functions],
}

impl Family {
    pub const EMPTY: Self = Self {
        kinds: &[],
        assess: ordinary::assess,
        reassess: None,
        relations: &[],
        dependents: None,
        drains: None,
        modules: &[],
        functions: &[],
    };
}

/// A platform's part in playing a plan on a snapshot.
pub struct Drains {
    /// `None` unless the snapshot is of one of the plan's clusters.
    pub describe: fn(&AssessedPlan, &Snapshot) -> Option<ClusterApply>,
    /// `describe` is only asked if some node and some resource have the same tie. The rarer a tie is among
    /// clusters, the fewer pairs are tried.
    pub ties_of_node: fn(&Node) -> Vec<String>,
    pub ties_of_resource: fn(&Resource) -> Vec<String>,
    /// The labels of a node that `describe` reads, which a link must therefore carry.
    pub label_keys: &'static [&'static str],
}
