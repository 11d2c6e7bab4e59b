//! Amazon EKS: clusters, managed node groups, launch templates and the Auto Scaling groups of self-managed
//! nodes.

mod cluster;
mod cluster_access;
mod cluster_settings;
mod drains;
mod group;
mod group_settings;
mod members;
mod module;
mod scaling_group;
mod scaling_settings;
mod sources;
mod template;

use crate::engine::{Family, Place, Rule, advice, identity};
use crate::plan::{Resource, Value};
use crate::report::Evidence;
use crate::report::facts::Platform;
use crate::rules::managed::TRY_IT_FIRST;
use sources::*;

const CLUSTER: &str = "aws_eks_cluster";
const GROUP: &str = "aws_eks_node_group";
const FARGATE_PROFILE: &str = "aws_eks_fargate_profile";
const SCALING_GROUP: &str = "aws_autoscaling_group";
const TEMPLATE: &str = "aws_launch_template";

pub static FAMILY: Family = Family {
    id: "eks",
    title: "EKS",
    kinds: &[
        &group::KIND,
        &template::KIND,
        &cluster::KIND,
        &members::ADD_ON,
        &members::FARGATE,
        &members::ACCESS,
        &scaling_group::KIND,
    ],
    relations: &[cluster::relate, group::relate_timeouts],
    rules: &[&[&UNKNOWN, &NAME_CLASH]],
};

static PLATFORM: Platform = Platform {
    id: "eks",
    name: "EKS",
    node: "node",
    pool: "node group",
    later: "over time",
    wrapper_blocks: &[],
};

static UNKNOWN: Rule = Rule {
    id: "eks-unknown-change",
    summary: "The effect of a change on AWS is not established",
    explanation: "No rule covers this change, or the plan hides what changes. It may recreate nodes.",
    evidence: Evidence::NotEstablished,
    sources: &[UPDATE_GROUP],
    remedy: TRY_IT_FIRST,
};

static NAME_CLASH: Rule = Rule {
    id: "eks-name-clash",
    summary: "The apply fails, because a replacement has the old one's name",
    explanation: "With `create_before_destroy` the new one is created while the old one still has the name.",
    evidence: Evidence::Likely,
    sources: &[api!("CreateNodegroup")],
    remedy: advice(
        "Give it a new name",
        "Change the name in the same edit. A group can take a name prefix instead, as it does with \
         `use_name_prefix = true` in the EKS module.",
    ),
};

/// The attributes that [`place`] and the names of the resources are read from.
const PLACE_CONTEXT: &[&str] = &["id", "arn", "region", "name", "cluster_name"];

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

fn name_of_member<'a>(resource: &'a Resource, key: &str) -> Option<&'a str> {
    let in_id = || Some(resource.before.text("id")?.split_once(':')?.1);
    resource.before.text(key).or_else(in_id).or(resource.after.text(key))
}
