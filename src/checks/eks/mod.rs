//! Amazon EKS: clusters, managed node groups, launch templates and the Auto Scaling groups of self-managed
//! nodes.

mod capacity;
mod cluster;
mod cluster_access;
mod drains;
mod followers;
mod group;
mod group_settings;
mod members;
mod module;
mod needs;
mod scaling_group;
mod template;

use crate::catalog::Named;
use crate::catalog::facts::eks as facts;
use crate::judge::{Assessment, Family, Place, Platform, ResourceChange, Scope, identity, ordinary};
use crate::plan::{Resource, Value};

const CLUSTER: &str = "aws_eks_cluster";
const GROUP: &str = "aws_eks_node_group";
const ADD_ON: &str = "aws_eks_addon";
const FARGATE_PROFILE: &str = "aws_eks_fargate_profile";
const SCALING_GROUP: &str = "aws_autoscaling_group";
const TEMPLATE: &str = "aws_launch_template";

/// The attributes of a node group that go in the one call that replaces nodes.
const VERSIONS: &[&str] = &["version", "release_version", "launch_template"];

pub static FAMILY: Family = Family {
    kinds: &[
        &group::KIND,
        &template::KIND,
        &cluster::KIND,
        &members::ADD_ON,
        &members::FARGATE,
        &scaling_group::KIND,
    ],
    relations: &[cluster::relate, capacity::relate, group::relate_timeouts],
    functions: &[cluster_access::FUNCTIONS, group_settings::FUNCTIONS, template::FUNCTIONS],
    assess,
    reassess: Some(followers::reassess_groups),
    dependents: Some(needs::dependents),
    drains: Some(&drains::DRAINS),
    modules: &[module::MODULE],
};

static PLATFORM: Platform = Platform {
    id: "eks",
    name: "EKS",
    node: "node",
    pool: "node group",
    later: "over time",
    wrapper_blocks: &[],
};

static UNKNOWN: Named = Named::new("eks-unknown-change");
static NAME_CLASH: Named = Named::new("eks-name-clash");

/// The attributes that [`place`] and the names of the resources are read from.
const PLACE_CONTEXT: &[&str] = &["id", "arn", "region", "name", "cluster_name"];

fn assess(change: &ResourceChange) -> Assessment {
    match change.resource.address.kind() {
        GROUP => group::assess(Scope::of(change)),
        SCALING_GROUP => scaling_group::assess(Scope::of(change)),
        TEMPLATE => template::assess(change),
        CLUSTER => cluster::assess(change),
        ADD_ON => members::assess_add_on(change),
        _ => ordinary::assess(change),
    }
}

/// An ARN is `arn:aws:SERVICE:REGION:ACCOUNT:...`. The account stands for the project.
fn place(side: &Value, cluster: Option<Value>) -> Place {
    let in_arn = |position| side.text("arn")?.split(':').nth(position).map(Value::from);
    let location = in_arn(3).or_else(|| identity::known(side, "region").cloned());
    Place { project: in_arn(4), location, cluster }
}

/// Text hides `cluster_name`, but shows the id, which is `CLUSTER:NAME`.
fn place_of_member(side: &Value) -> Option<Place> {
    let in_id = || Some(side.text("id")?.split_once(':')?.0.into());
    Some(place(side, identity::known(side, "cluster_name").cloned().or_else(in_id)))
}

fn name_of_group(resource: &Resource) -> Option<&str> {
    name_of_member(resource, "node_group_name")
}

fn name_of_member<'a>(resource: &'a Resource, key: &str) -> Option<&'a str> {
    let in_id = || Some(resource.before.text("id")?.split_once(':')?.1);
    resource.before.text(key).or_else(in_id).or(resource.after.text(key))
}
