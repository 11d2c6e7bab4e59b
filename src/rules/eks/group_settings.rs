//! What each attribute of a managed node group does when it is updated in place.

use super::module::{self, Edit};
use super::sources::*;
use super::{UNKNOWN, template};
use crate::diff::Leaf;
use crate::engine::hcl::{added_to, in_resource};
use crate::engine::remedies::ignore_changes;
use crate::engine::{Advice, Rule, advice};
use crate::plan::Value;
use crate::report::Evidence::{Documented, Likely, NotEstablished as Unsure, Observed, Reported};
use crate::report::{Finding, Harm};
use crate::rules::any::service::is_hidden;
use crate::rules::managed::Effect::*;
use crate::rules::managed::{
    CLUSTER_FIRST, NOTHING_TO_DO, Row, Scope, Settings, TAINTS, TOLERATE_FIRST, Table, falls, minor_steps,
    rises,
};

pub const DESIRED_SIZE: &str = "scaling_config.desired_size";
const TEMPLATE_VERSION: &str = "launch_template.version";

pub static SETTINGS: Settings = Settings {
    effects: &EFFECTS,
    refusals: &REFUSALS,
    outputs: &["arn", "id", "resources", "status"],
    unknown: &UNKNOWN,
};

pub static EFFECTS: Table = Table { title: "Node group attributes", rows: &[ROLLS, OTHERS] };
pub static REFUSALS: Table = Table { title: "Node group attributes", rows: &[REFUSED] };

const USE_A_NUMBER: Advice = advice(
    "Give the version as a number",
    "Refer to the template's `latest_version` or `default_version`, or write the number.",
);

static ROLLS: &[Row] = &[
    Row::new(
        Roll,
        &["version", "release_version"],
        Rule {
            id: "eks-group-version",
            summary: "A Kubernetes upgrade replaces every node of a group",
            explanation: "EKS drains and replaces the nodes in waves.",
            evidence: Documented,
            sources: &[UPDATE_BEHAVIOUR, UPDATE_GROUP],
            remedy: advice("Upgrade at a quiet time", "Check first that no disruption budget allows zero."),
        },
    )
    .only_if(|scope, _| scope.changes("version")),
    Row::new(
        Roll,
        &["release_version"],
        Rule {
            id: "eks-ami-release",
            summary: "A new AMI release replaces every node of a group",
            explanation: "If the release comes from a lookup of the latest AMI, as it does by default from \
                          version 21 of the EKS module, this happens after every release without any edit.",
            evidence: Documented,
            sources: &[UPDATE_GROUP],
            remedy: advice("Pin the AMI release", "Keep today's, and raise it when you mean to."),
        },
    )
    .refine(|scope, _, finding| {
        if let Some(release) = scope.before.text("release_version") {
            module::prescribe(finding, scope.resource, Edit::Release(release));
        }
    }),
    Row::new(
        Roll,
        &["launch_template"],
        Rule {
            id: "eks-template-roll",
            summary: "A new launch template version replaces every node of a group",
            explanation: "EKS replaces the nodes whatever differs between the versions, even one instance \
                          tag. The update may bring a newer AMI too.",
            evidence: Documented,
            sources: &[TEMPLATES, UPDATE_VERSION],
            remedy: advice(
                "Pin the template version",
                "The group then stays as it is, and takes several edits in one roll when you raise it.",
            ),
        },
    )
    .titled(template::title)
    .refine(|scope, _, finding| {
        template::explain(scope, finding);
        if let Some(version) = scope.before.text(TEMPLATE_VERSION) {
            module::prescribe(finding, scope.resource, Edit::TemplateVersion(version));
        }
    }),
    Row::new(
        Roll,
        &[TEMPLATE_VERSION],
        Rule {
            id: "eks-template-alias-roll",
            summary: "`$Latest` or `$Default` has moved, which replaces every node of a group",
            explanation: "EKS answers with a number, so every plan shows this diff. This time the name \
                          stands for another version than the nodes have.",
            evidence: Reported,
            sources: &[MODULE_ISSUE, UPDATE_VERSION],
            remedy: advice("Pin the template version", "A number also ends the diff."),
        },
    )
    .perpetual()
    .only_if(|scope, leaf| is_alias(leaf) && template::moves(scope, leaf) == Some(true))
    .refine(|scope, _, finding| {
        template::explain(scope, finding);
        if let Some(version) = scope.before.text(TEMPLATE_VERSION) {
            module::prescribe(finding, scope.resource, Edit::TemplateVersion(version));
        }
    }),
    Row::new(
        NotEstablished,
        &[TEMPLATE_VERSION],
        Rule {
            id: "eks-template-alias",
            summary: "`$Latest` or `$Default` sends a version update on every apply",
            explanation: "EKS answers with a number, so every plan shows this diff. The update replaces the \
                          nodes if the template has moved, and perhaps if there is a newer AMI.",
            evidence: Unsure,
            sources: &[MODULE_ISSUE, UPDATE_VERSION],
            remedy: USE_A_NUMBER,
        },
    )
    .perpetual()
    .only_if(|_, leaf| is_alias(leaf))
    .refine(refer_to_template),
    Row::new(
        Unsent,
        &[TEMPLATE_VERSION],
        Rule {
            id: "eks-template-version-stays",
            summary: "A group only seems to get a new launch template version",
            explanation: "The template's edit makes no version, so the number turns out the same and the \
                          group gets no call for it.",
            evidence: Observed,
            sources: &[TEMPLATE_SOURCE],
            remedy: NOTHING_TO_DO,
        },
    )
    .only_if(template::only_seems_to_move),
    Row::new(
        NotEstablished,
        &["launch_template"],
        Rule {
            id: "eks-template-removed",
            summary: "A launch template cannot be taken off a group",
            explanation: "The provider sends an empty version update. That likely replaces every node with \
                          the newest AMI, and leaves the template on.",
            evidence: Unsure,
            sources: &[GROUP_SOURCE, UPDATE_VERSION],
            remedy: advice("Make a new group", "Keep the block on this one until it is removed."),
        },
    )
    .perpetual()
    .only_if(|scope, _| scope.removes("launch_template")),
];

static OTHERS: &[Row] = &[
    Row::new(
        Live,
        &["labels", "taint"],
        Rule {
            id: "eks-labels-and-taints",
            summary: "Labels and taints change live; no node is recreated",
            explanation: "EKS updates them on the running nodes.",
            evidence: Documented,
            sources: &[UPDATE_GROUP],
            remedy: NOTHING_TO_DO,
        },
    ),
    Row::new(
        Disrupt,
        &["taint"],
        Rule {
            id: "eks-evicting-taint",
            summary: "A new `NO_EXECUTE` taint evicts running pods",
            explanation: "Kubernetes at once evicts every pod on the group that does not tolerate the taint, \
                          whatever its disruption budget.",
            evidence: Likely,
            sources: &[guide!("node-taints-managed-node-groups"), TAINTS],
            remedy: TOLERATE_FIRST,
        },
    )
    .harms(&[Harm::Downtime])
    .only_if(|_, leaf| leaf.after.text("effect") == Some("NO_EXECUTE")),
    Row::new(
        NotEstablished,
        &["taint"],
        Rule {
            id: "eks-hidden-taint",
            summary: "The plan hides whether a taint evicts running pods",
            explanation: "It does if its effect is `NO_EXECUTE`.",
            evidence: Unsure,
            sources: &[TAINTS],
            remedy: TOLERATE_FIRST,
        },
    )
    .only_if(|_, leaf| matches!(leaf.after.get("effect"), Some(Value::Unknown | Value::Secret(_)))),
    Row::new(
        Grow,
        &[DESIRED_SIZE],
        Rule {
            id: "eks-group-grows",
            summary: "A node group grows",
            explanation: "The size counts the whole group, over all its zones.",
            evidence: Documented,
            sources: &[api!("NodegroupScalingConfig")],
            remedy: NOTHING_TO_DO,
        },
    )
    .only_if(rises)
    .refine(|scope, _, finding| scope.mention_hidden_limit("scaling_config.max_size", finding)),
    Row::new(
        Shrink,
        &[DESIRED_SIZE],
        Rule {
            id: "eks-group-shrinks",
            summary: "A node group shrinks, without regard for disruption budgets",
            explanation: "Disruption budgets are not honoured. If an autoscaler set today's size, every \
                          apply undoes its work.",
            evidence: Documented,
            sources: &[UPDATE_GROUP, api!("NodegroupScalingConfig")],
            remedy: advice(
                "Drain the nodes first",
                "A drain honours the budgets, and so does an autoscaler.",
            ),
        },
    )
    .only_if(falls)
    .refine(|scope, leaves, finding| {
        scope.mention_hidden_limit("scaling_config.min_size", finding);
        let title = "Leave the size to the autoscaler";
        finding.remedies.extend(ignore_changes(scope.resource, title, &[leaves[0].path.clone()]));
    }),
    Row::new(
        NotEstablished,
        &["scaling_config.min_size", "scaling_config.max_size"],
        Rule {
            id: "eks-hidden-size",
            summary: "The plan hides whether a group's size fits its new limits",
            explanation: "The plan hides `desired_size` or a new limit. The apply fails if the size lies \
                          outside the limits, even where Terraform ignores changes to it.",
            evidence: Unsure,
            sources: SIZE_REFUSED.sources,
            remedy: advice(
                "Compare the group's size with its new limits",
                "A JSON plan shows all three, unless they are sensitive or known only after the apply.",
            ),
        },
    )
    .only_if(hides_whether_size_fits),
    Row::new(
        Nothing,
        &[
            "scaling_config.min_size",
            "scaling_config.max_size",
            "update_config",
            "node_repair_config",
            "tags",
            "tags_all",
        ],
        Rule {
            id: "eks-group-quiet",
            summary: "A group's limits, tags or policies change; no node is touched",
            explanation: "They govern later scaling, rolls and repairs. A group's tags do not reach its \
                          instances.",
            evidence: Observed,
            sources: &[GROUP_SOURCE],
            remedy: NOTHING_TO_DO,
        },
    ),
    Row::new(
        Unsent,
        &["force_update_version", "timeouts"],
        Rule {
            id: "eks-group-state-only",
            summary: "A setting that only steers Terraform changes on a group",
            explanation: "It sends nothing by itself.",
            evidence: Observed,
            sources: &[GROUP_SOURCE],
            remedy: NOTHING_TO_DO,
        },
    ),
];

pub const SIZE_REFUSED: Rule = Rule {
    id: "eks-size-outside-limits",
    summary: "The apply fails, because `desired_size` lies outside the group's limits",
    explanation: "The three sizes are sent together, even where Terraform ignores changes to `desired_size`, \
                  as the EKS module does.",
    evidence: Likely,
    sources: &[GROUP_SOURCE, api!("NodegroupScalingConfig")],
    remedy: advice(
        "Move the size first",
        "If Terraform ignores it, set it with `aws eks update-nodegroup-config`, then plan again.",
    ),
};

static REFUSED: &[Row] = &[
    Row::new(RefusedByService, &["scaling_config"], SIZE_REFUSED)
        .fails()
        .only_if(|scope, _| is_outside_limits(scope.after)),
    Row::new(
        RefusedByService,
        &["version"],
        Rule {
            id: "eks-group-version-refused",
            summary: "The apply fails, because a group's version is above the cluster's, or is lowered",
            explanation: "A group can go back only as part of a rollback of the cluster.",
            evidence: Documented,
            sources: &[UPDATE_GROUP, UPDATE_VERSION],
            remedy: CLUSTER_FIRST,
        },
    )
    .fails()
    .only_if(is_version_refused),
    Row::new(
        RefusedByService,
        &["version", "release_version", TEMPLATE_VERSION],
        Rule {
            id: "eks-template-refused",
            summary: "The apply fails, because a group and its launch template do not fit",
            explanation: "A group with its own AMI takes no `version` or `release_version`. Its template \
                          cannot gain or lose `image_id`, or name a subnet, an instance profile or a Spot \
                          request.",
            evidence: Documented,
            sources: &[TEMPLATES, UPDATE_VERSION],
            remedy: advice(
                "Unset what does not fit",
                "To start or stop using your own AMI, make a new group.",
            ),
        },
    )
    .fails()
    .only_if(|scope, leaf| {
        if leaf.path.is_under(TEMPLATE_VERSION) {
            return template::is_refused(scope, leaf);
        }
        leaf.after.as_str().is_some() && template::has_own_image(scope)
    }),
];

fn is_alias(leaf: &Leaf) -> bool {
    matches!(leaf.after.as_str(), Some("$Latest" | "$Default"))
}

fn refer_to_template(scope: &Scope, leaves: &[&Leaf], finding: &mut Finding) {
    let Some(template) = scope.template else { return };
    let address = &template.resource.address;
    let is_in_reach = address.module() == scope.resource.address.module() && address.key().is_empty();
    if is_in_reach && scope.resource.address.key().is_empty() {
        let attribute = if leaves[0].after.reads("$Latest") { "latest_version" } else { "default_version" };
        let lines = added_to("launch_template", &format!("version = {}.{attribute}", address.local()));
        finding.paste("hcl", in_resource(scope.resource, &lines));
    }
}

/// Today's size fits today's limits, so it also fits a wider one.
fn hides_whether_size_fits(scope: &Scope, leaf: &Leaf) -> bool {
    let is_wider = if leaf.path.last_key() == "min_size" { falls(scope, leaf) } else { rises(scope, leaf) };
    !is_wider && (is_hidden(&leaf.after) || scope.after.count(DESIRED_SIZE).is_none())
}

pub fn is_outside_limits(side: &Value) -> bool {
    let Some(desired) = side.count(DESIRED_SIZE) else { return false };
    side.count("scaling_config.min_size").is_some_and(|least| desired < least)
        || side.count("scaling_config.max_size").is_some_and(|most| desired > most)
}

fn is_version_refused(scope: &Scope, leaf: &Leaf) -> bool {
    let is_lowered = |old: Option<&Value>, new: Option<&Value>| {
        old.zip(new).and_then(|(old, new)| minor_steps(old, new)).is_some_and(|steps| steps < 0)
    };
    let cluster = scope.cluster.map(|cluster| cluster.resource);
    let old_plane = cluster.and_then(|cluster| cluster.before.get("version"));
    let new_plane = cluster.and_then(|cluster| cluster.after.get("version"));
    let is_ahead = is_lowered(Some(&leaf.after), new_plane);
    is_ahead || (is_lowered(Some(&leaf.before), Some(&leaf.after)) && !is_lowered(old_plane, new_plane))
}
