//! What each attribute of an Auto Scaling group does when it starts no instance refresh.

use super::sources::*;
use super::{UNKNOWN, template};
use crate::diff::Leaf;
use crate::engine::{Rule, advice};
use crate::report::Evidence::{Documented, Likely, NotEstablished as Unsure, Source};
use crate::rules::any::service::number;
use crate::rules::managed::Effect::*;
use crate::rules::managed::destroy::NO_ROWS;
use crate::rules::managed::{NOTHING_TO_DO, Row, Scope, Settings, TRY_IT_FIRST, Table, falls, rises};

/// A change to one of these starts a refresh, if the group has one.
pub const LAUNCH_SETTINGS: &[&str] = &["launch_configuration", "launch_template", "mixed_instances_policy"];

const SIZES: &[&str] = &["desired_capacity", "min_size", "max_size"];

pub static SETTINGS: Settings = Settings {
    effects: &EFFECTS,
    refusals: &NO_ROWS,
    outputs: &["arn", "id", "predicted_capacity", "warm_pool_size"],
    unknown: &UNKNOWN,
};

pub static EFFECTS: Table = Table { title: "Auto Scaling group attributes", rows: &[ROWS] };

static ROWS: &[Row] = &[
    Row::new(
        NewNodesOnly,
        LAUNCH_SETTINGS,
        Rule {
            id: "eks-no-instance-refresh",
            summary: "An Auto Scaling group leaves its running instances alone",
            explanation: "Without `instance_refresh`, only instances that start later get the change.",
            evidence: Documented,
            sources: &[SCALING_API],
            remedy: NOTHING_TO_DO,
        },
    ),
    Row::new(
        Unsent,
        LAUNCH_SETTINGS,
        Rule {
            id: "eks-scaling-version-stays",
            summary: "An Auto Scaling group only seems to get a new launch template version",
            explanation: "The template's edit makes no version, so the number turns out the same.",
            evidence: Likely,
            sources: &[TEMPLATE_SOURCE],
            remedy: NOTHING_TO_DO,
        },
    )
    .only_if(template::only_seems_to_move),
    Row::new(
        Later,
        &[
            "availability_zones",
            "vpc_zone_identifier",
            "max_instance_lifetime",
            "mixed_instances_policy.instances_distribution.on_demand_base_capacity",
            "mixed_instances_policy.instances_distribution.on_demand_percentage_above_base_capacity",
        ],
        Rule {
            id: "eks-instances-replaced-later",
            summary: "Auto Scaling replaces instances over time",
            explanation: "It replaces those that no longer fit the group's zones, lifetime or share of Spot, \
                          without draining them.",
            evidence: Likely,
            sources: &[SCALING_API],
            remedy: advice("Have the nodes drained", "Add a lifecycle hook with a handler that drains them."),
        },
    )
    .only_if(|scope, leaf| {
        !leaf.path.is_under("max_instance_lifetime") || !(leaf.after.is_zero() || is_prolonged(scope, leaf))
    }),
    Row::new(
        Grow,
        SIZES,
        Rule {
            id: "eks-scaling-group-grows",
            summary: "An Auto Scaling group grows",
            explanation: "A limit resizes the group only when it crosses today's size.",
            evidence: Documented,
            sources: &[SCALING_API],
            remedy: NOTHING_TO_DO,
        },
    )
    .only_if(|scope, leaf| {
        let is_above_today = today(scope).zip(number(&leaf.after)).is_some_and(|(today, new)| new > today);
        !leaf.path.is_under("max_size") && is_above_today
    }),
    Row::new(
        Shrink,
        SIZES,
        Rule {
            id: "eks-scaling-group-shrinks",
            summary: "An Auto Scaling group shrinks",
            explanation: "Auto Scaling picks the instances, and does not drain Kubernetes nodes.",
            evidence: Documented,
            sources: &[SCALING_API],
            remedy: advice(
                "Leave the size to the autoscaler",
                "If one manages it, unset `desired_capacity`.",
            ),
        },
    )
    .only_if(|scope, leaf| {
        let is_below_today = today(scope).zip(number(&leaf.after)).is_some_and(|(today, new)| new < today);
        !leaf.path.is_under("min_size") && is_below_today
    }),
    Row::new(
        NotEstablished,
        &[
            "desired_capacity",
            "max_size",
            "availability_zone_distribution",
            "capacity_rebalance",
            "desired_capacity_type",
            "health_check_type",
            "load_balancers",
            "suspended_processes",
            "target_group_arns",
            "traffic_source",
            "warm_pool",
        ],
        Rule {
            id: "eks-scaling-not-established",
            summary: "What a change does to an Auto Scaling group's instances is not established",
            explanation: "It depends on their number, health or traffic, which the plan does not show.",
            evidence: Unsure,
            sources: &[SCALING_API],
            remedy: TRY_IT_FIRST,
        },
    )
    .only_if(|scope, leaf| !leaf.path.is_under("max_size") || may_cut_the_group(scope, leaf)),
    Row::new(
        Nothing,
        &[
            "min_size",
            "max_size",
            "max_instance_lifetime",
            "capacity_reservation_specification",
            "context",
            "default_cooldown",
            "default_instance_warmup",
            "enabled_metrics",
            "force_delete",
            "force_delete_warm_pool",
            "health_check_grace_period",
            "ignore_failed_scaling_activities",
            "instance_maintenance_policy",
            "instance_refresh",
            "metrics_granularity",
            "min_elb_capacity",
            "placement_group",
            "protect_from_scale_in",
            "service_linked_role_arn",
            "tag",
            "tags",
            "termination_policies",
            "timeouts",
            "wait_for_capacity_timeout",
            "wait_for_elb_capacity",
        ],
        Rule {
            id: "eks-scaling-quiet",
            summary: "An Auto Scaling group's limits, tags or policies change; no instance is touched",
            explanation: "They govern what happens later.",
            evidence: Source,
            sources: &[SCALING_SOURCE],
            remedy: NOTHING_TO_DO,
        },
    ),
];

fn today(scope: &Scope) -> Option<u64> {
    number(scope.before.get("desired_capacity")?)
}

/// A lifetime of zero is no limit, so one that rises from there is new.
fn is_prolonged(scope: &Scope, leaf: &Leaf) -> bool {
    !leaf.before.is_zero() && rises(scope, leaf)
}

fn may_cut_the_group(scope: &Scope, leaf: &Leaf) -> bool {
    number(&leaf.after).is_none() || (falls(scope, leaf) && today(scope).is_none())
}
