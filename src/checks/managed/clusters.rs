//! Finds the cluster that a resource belongs to.

use crate::groups::Groups;
use crate::judge::identity::MOST_NAMESAKES;
use crate::judge::{Assessed, AssessedPlan, Place, ResourceChange};
use crate::plan::Value;
use crate::sort;

/// A cluster, if the plan holds it, and the pools that are managed beside it.
#[derive(Default)]
pub struct Fleet<'a> {
    pub cluster: Option<&'a ResourceChange<'a>>,
    pub pools: Vec<&'a ResourceChange<'a>>,
}

/// The clusters of one type, by name.
pub struct Clusters<'a>(Groups<Value, (Place, &'a ResourceChange<'a>)>);

impl<'a> Clusters<'a> {
    pub fn of_type(plan: &'a AssessedPlan<'a>, resource_type: &str) -> Self {
        let mut clusters: Vec<_> =
            plan.changes().filter(|change| change.resource.is(resource_type)).collect();
        // A cluster whose address changes is in the plan twice, and the old one holds the nodes.
        sort::by_key(&mut clusters, |cluster| !cluster.resource.is_destroyed());
        let mut by_name = Groups::default();
        for cluster in clusters {
            if let Some(place) = cluster.place()
                && let Some(name) = place.cluster.clone()
            {
                by_name.add(name, (place, cluster));
            }
        }
        Self(by_name)
    }

    /// The clusters that may be the member's own, as far as the plan shows.
    pub fn candidates(&self, member: &ResourceChange) -> impl Iterator<Item = &'a ResourceChange<'a>> {
        let place = member.place().unwrap_or_default();
        let namesakes = place.cluster.as_ref().map_or(&[][..], |name| self.0.get(name));
        let namesakes = namesakes.iter().take(MOST_NAMESAKES);
        namesakes.filter(move |(theirs, _)| theirs.may_share_location(&place)).map(|(_, cluster)| *cluster)
    }

    /// The likeliest of those.
    pub fn of(&self, member: &ResourceChange) -> Option<&'a ResourceChange<'a>> {
        self.candidates(member).next()
    }

    /// The plan's resources of these types, by the positions of their clusters.
    pub fn members(&self, plan: &'a AssessedPlan<'a>, types: &[&str]) -> Groups<usize, &'a Assessed<'a>> {
        let mut members = Groups::default();
        for member in &plan.resources {
            if member.change.is_any(types)
                && let Some(cluster) = self.of(&member.change)
            {
                members.add(cluster.index, member);
            }
        }
        members
    }
}
