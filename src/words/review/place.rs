//! Where the changes happen, and whether the inputs show all of them.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::groups::{distinct, firsts};
use crate::prose::{code, count, list, shorten};
use crate::report::{Cluster, Status};
use crate::results::{PlanResult, ResourceResult, Results};
use crate::words::Located;

/// Longer than any name that a cloud allows.
const LONGEST_NAME: usize = 100;

/// The names here are the user's own text, not prose. Each is `None` unless the plan shows exactly one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Place {
    /// "Incomplete: 1 plan failed". It is said before the rest.
    pub incomplete: Option<String>,
    pub workspaces: usize,
    /// How many clusters the changes are in.
    pub clusters: usize,
    pub platform: Option<String>,
    pub project: Option<String>,
    pub location: Option<String>,
    pub cluster: Option<String>,
}

impl Place {
    /// The platform and the path to the cluster, or "40 workspaces". `None` if the plan names no place.
    pub fn text(&self) -> Option<String> {
        if self.workspaces > 1 {
            return Some(count(self.workspaces, "workspace"));
        }
        let mut path: Vec<String> =
            [&self.project, &self.location, &self.cluster].into_iter().flatten().map(code).collect();
        if self.cluster.is_none() && self.clusters > 1 {
            path.push(count(self.clusters, "cluster"));
        }
        if path.is_empty() {
            return self.platform.clone();
        }
        let platform = self.platform.as_ref().map(|name| format!("{name} · ")).unwrap_or_default();
        Some(platform + &path.join(" / "))
    }

    pub(super) fn of(results: &Results, resources: &[Located]) -> Self {
        let gaps = gaps(results);
        let mut place = Self { workspaces: results.plans.len(), ..Self::default() };
        if !gaps.is_empty() {
            place.incomplete = Some(format!("Incomplete: {}", list(gaps)));
        }
        let clusters: Vec<&Cluster> =
            resources.iter().flat_map(|located| clusters_touched(located.resource)).collect();
        let clusters = firsts(&clusters, |cluster| cluster);
        place.clusters = count_clusters(&clusters);
        if results.is_fleet() {
            return place;
        }
        let in_clusters = resources.iter().filter(|located| located.resource.cluster.is_some());
        place.platform = only(in_clusters.filter_map(|located| Some(located.resource.platform?.name)));
        place.project = only(clusters.iter().filter_map(|cluster| cluster.project.as_deref()));
        place.location = only(clusters.iter().filter_map(|cluster| cluster.location.as_deref()));
        place.cluster = only(clusters.iter().filter_map(|cluster| cluster.name.as_deref()));
        place
    }
}

/// Its own cluster, and those that depend on it.
fn clusters_touched(resource: &ResourceResult) -> impl Iterator<Item = &Cluster> {
    resource.cluster.iter().chain(&resource.affected_clusters)
}

/// The clusters that one plan changes, as prose.
pub fn clusters_of(plan: &PlanResult) -> String {
    let names = plan.resources.iter().filter_map(|resource| resource.cluster.as_ref()?.name.as_ref());
    list(distinct(names).into_iter().map(code))
}

/// A resource may show only part of its cluster's place, so that part does not count as another cluster.
fn count_clusters(clusters: &[&Cluster]) -> usize {
    let named = clusters.iter().filter(|cluster| cluster.name.is_some());
    let whole = named.clone().filter(|cluster| cluster.project.is_some() && cluster.location.is_some());
    whole.count().max(distinct(named.filter_map(|cluster| cluster.name.as_ref())).len())
}

fn only<'a>(mut names: impl Iterator<Item = &'a str>) -> Option<String> {
    names.all_equal_value().ok().map(|name| shorten(name, LONGEST_NAME).into_owned())
}

/// Each way in which the inputs are not whole, as a clause. The worst is first.
pub(super) fn gaps(results: &Results) -> Vec<String> {
    let with_status = |status| results.plans.iter().filter(|plan| plan.status == status).count();
    let is_alone = results.plans.len() == 1 && results.errors.is_empty();
    let plans = |number| if is_alone { "the plan".to_owned() } else { count(number, "plan") };
    let mut gaps = Vec::new();
    let failed = with_status(Status::Errored);
    if failed > 0 {
        gaps.push(format!("{} failed", plans(failed)));
    }
    if !results.errors.is_empty() {
        gaps.push(format!("{} could not be read", count(results.errors.len(), "input")));
    }
    let partial = with_status(Status::Incomplete);
    if partial > 0 {
        gaps.push(format!("{} {} partial", plans(partial), if partial == 1 { "is" } else { "are" }));
    }
    gaps
}
