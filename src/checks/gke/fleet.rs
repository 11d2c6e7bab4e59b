//! Puts each pool resource of a plan with its cluster.

use super::{CLUSTER, POOL};
use crate::checks::managed::clusters::Fleet;
use crate::groups::Groups;
use crate::judge::identity::MOST_NAMESAKES;
use crate::judge::{AssessedPlan, ResourceChange};

pub fn all<'a>(plan: &'a AssessedPlan<'a>) -> Vec<Fleet<'a>> {
    let (mut by_place, mut places_by_name) = (Groups::default(), Groups::default());
    let live = |kind| plan.changes().filter(move |it| it.resource.is(kind) && it.resource.deposed.is_none());
    for cluster in live(CLUSTER) {
        let Some(place) = cluster.place() else { continue };
        places_by_name.add(place.cluster.clone(), place.clone());
        by_place.add(place, cluster);
    }
    for pool in live(POOL) {
        let Some(mut place) = pool.place() else { continue };
        if by_place.get(&place).is_empty() {
            let mut namesakes = places_by_name.get(&place.cluster).iter().take(MOST_NAMESAKES);
            if let Some(found) = namesakes.find(|cluster| cluster.may_share_location(&place)) {
                place = found.clone();
            }
        }
        by_place.add(place, pool);
    }
    by_place.into_values().into_iter().map(of_members).collect()
}

fn of_members<'a>(members: Vec<&'a ResourceChange<'a>>) -> Fleet<'a> {
    let mut fleet = Fleet::default();
    for member in members {
        // A cluster whose address changes is in the plan twice, and the old one holds the pools.
        if member.resource.is(POOL) {
            fleet.pools.push(member);
        } else if fleet.cluster.is_none() || member.resource.is_destroyed() {
            fleet.cluster = Some(member);
        }
    }
    fleet
}
