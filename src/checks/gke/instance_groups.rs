//! Ties a node of a snapshot to a pool of the plan, through the instance group that both name.

use itertools::Itertools;

use crate::plan::Value;
use crate::snapshot::Node;

/// An instance group. Pool names recur in every cluster, but these do not.
#[derive(PartialEq, Eq, Hash)]
pub struct Group<'a> {
    project: &'a str,
    zone: &'a str,
    /// A node's name is this and four characters, and the group's is this and `grp`.
    stem: &'a str,
}

impl<'a> Group<'a> {
    pub fn of_node(node: &'a Node) -> Option<Self> {
        let (project, zone, name) = node.provider_id.strip_prefix("gce://")?.split('/').collect_tuple()?;
        Some(Self { project, zone, stem: name.rsplit_once('-')?.0 })
    }

    fn of_url(url: &'a str) -> Option<Self> {
        let (name, _, zone, _, project) = url.rsplit('/').take(5).collect_tuple()?;
        Some(Self { project, zone, stem: name.strip_suffix("-grp")? })
    }

    pub fn tie(self) -> String {
        format!("{}/{}/{}", self.project, self.zone, self.stem)
    }

    pub fn all_of(pool: &'a Value) -> impl Iterator<Item = Self> {
        pool.texts("instance_group_urls").filter_map(Self::of_url)
    }
}
