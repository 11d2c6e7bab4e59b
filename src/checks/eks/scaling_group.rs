//! `aws_autoscaling_group`, whose `instance_refresh` decides what an edit does to running instances. A plan
//! does not prove that a group holds nodes, so its sentences speak of instances.

use super::{NAME_CLASH, PLACE_CONTEXT, PLATFORM, SCALING_GROUP, UNKNOWN, facts, template};
use crate::catalog::{Effect, Fact, Named};
use crate::checks::managed::Update;
use crate::checks::managed::destroy::Destruction;
use crate::diff::{Leaf, Sets};
use crate::judge::values::is_hidden;
use crate::judge::{Assessment, Kind, Place, Platform, Role, Scope, identity, ordinary, paths, words};
use crate::plan::{Action, Value};
use crate::report::{Impact, Range};
use crate::roll::{Amount, Call, Counted, Method, Roll, Schedule, Surge};

pub static KIND: Kind = Kind {
    types: &[SCALING_GROUP],
    platform: Some(&AUTO_SCALING),
    role: Role::Pool,
    autoscales: |side| side.count("min_size") != side.count("max_size"),
    context: |_| [paths(PLACE_CONTEXT), paths(CONTEXT), template::reference_context()].concat(),
    name: identity::plain_name,
    place,
    sets: Sets(&["availability_zones", "target_group_arns", "triggers", "vpc_zone_identifier"]),
    reads_values: |_| true,
    ..Kind::ORDINARY
};

static AUTO_SCALING: Platform =
    Platform { name: "Auto Scaling", node: "instance", pool: "group", ..PLATFORM };

const CONTEXT: &[&str] = &[
    "desired_capacity",
    "desired_capacity_type",
    "min_size",
    "max_size",
    "instance_maintenance_policy",
    "instance_refresh",
    "tag.key",
];

/// The attributes that have calls of their own, in order. The empty entry is the place of the refresh.
const OWN_CALLS: &[&[&str]] = &[
    TAGS,
    &["traffic_source"],
    &["load_balancers"],
    &["target_group_arns"],
    &[],
    &["warm_pool"],
    &["enabled_metrics"],
    &["suspended_processes"],
];
const REFRESH_POSITION: usize = 5;

/// A change to one of these starts a refresh, if the group has one.
const LAUNCH_SETTINGS: &[&str] = &["launch_configuration", "launch_template", "mixed_instances_policy"];

const TAGS: &[&str] = &["tag", "tags"];

static REFRESH: Named = Named::new("eks-instance-refresh");
static REFRESH_HIDDEN: Named = Named::new("eks-instance-refresh-hidden");
static DESTROYED: Named = Named::new("eks-scaling-group-destroyed");

static DESTRUCTION: Destruction =
    Destruction { rule: &DESTROYED, name_clash: &NAME_CLASH, identity: &["name", "region"] };

/// The instances of a cluster's group carry the tag `kubernetes.io/cluster/NAME`.
fn place(side: &Value) -> Option<Place> {
    let mut keys = side.list("tag")?.iter().filter_map(|tag| tag.text("key"));
    let cluster = keys.find_map(|key| key.strip_prefix("kubernetes.io/cluster/"))?;
    Some(super::place(side, Some(cluster.into())))
}

pub fn assess(mut scope: Scope) -> Assessment {
    let today = instances(scope.before).map(Range::exactly);
    let assessment = match scope.resource.action {
        Action::Update => {
            // The group is resized before the refresh starts.
            scope.nodes = instances(scope.after).map(Range::exactly);
            let mut assessment = update(&scope);
            if let Some(schedule) = &mut assessment.schedule {
                schedule.nodes = today;
            }
            assessment
        }
        Action::Create | Action::Delete | Action::Replace => {
            DESTRUCTION.assess(&Scope { nodes: today, ..scope })
        }
        _ => ordinary::assess(scope.change),
    };
    Assessment { nodes: today, ..assessment }
}

/// `None` also where the capacity counts vCPUs or memory.
fn instances(side: &Value) -> Option<u32> {
    if side.text("desired_capacity_type").is_some_and(|unit| unit != "units") {
        return None;
    }
    let at_least = side.count("desired_capacity")?.max(side.count("min_size").unwrap_or(0));
    Some(at_least.min(side.count("max_size").unwrap_or(u32::MAX)))
}

/// Whether a line starts a refresh. `None` if the plan does not show that.
fn starts_refresh(scope: &Scope, leaf: &Leaf) -> Option<bool> {
    let is_own = leaf.is_under_any(&["instance_refresh", "timeouts"]) || ordinary::is_computed(scope, leaf);
    if is_own || leaf.is_still_unset() || template::only_seems_to_move(scope, leaf) {
        return Some(false);
    }
    // One hidden preference does not hide the block, so this asks for the list alone.
    let has_refresh = match scope.after.get("instance_refresh") {
        Some(Value::List(blocks)) => !blocks.is_empty(),
        _ => !scope.planned("instance_refresh")?.is_empty(),
    };
    if !has_refresh || leaf.is_under_any(LAUNCH_SETTINGS) {
        return Some(has_refresh);
    }
    let triggers = scope.planned("instance_refresh.triggers")?;
    let attribute = leaf.path.keys().next()?;
    if triggers.children().any(|trigger| trigger.reads(attribute)) {
        return Some(true);
    }
    if is_hidden(triggers) { None } else { Some(false) }
}

fn update(scope: &Scope) -> Assessment {
    let change = scope.change;
    let triggering = change.select(|leaf| starts_refresh(scope, leaf) == Some(true));
    let unclear = change.select(|leaf| starts_refresh(scope, leaf).is_none());
    let mut update = Update::of(change, &UNKNOWN);
    // A trigger has its own effect besides the refresh, unless it has none worth a finding.
    let is_told_by_refresh = |leaf: &Leaf| {
        starts_refresh(scope, leaf) != Some(false)
            && (leaf.is_under_any(LAUNCH_SETTINGS) || leaf.is_under_any(TAGS))
    };
    update.judge(scope, change.select(|leaf| !is_told_by_refresh(leaf)));
    let mut calls = plain_calls(scope, &update, &[&triggering[..], &unclear].concat());

    if !unclear.is_empty() && triggering.is_empty() {
        update.add(scope, &REFRESH_HIDDEN, Effect::Unknown, unclear);
    } else if !triggering.is_empty() {
        let leaves = change.pick(&triggering);
        let finding = update.add(scope, &REFRESH, Effect::Roll, [&triggering[..], &unclear].concat());
        template::explain(scope, finding);
        if finding.impact == Impact::NodesRecreated {
            finding.add(words::title(scope, &REFRESH.title, &leaves, &[], finding.evidence));
        }
        let skips_matching = scope.after.flag("instance_refresh.preferences.skip_matching") == Some(true);
        if skips_matching && !leaves.iter().any(|leaf| leaf.is_under_any(LAUNCH_SETTINGS)) {
            finding.add(facts::MatchingInstancesStay);
        }
        let call = Call {
            changes: triggering,
            purpose: Some(facts::CallStartsRefresh.phrase()),
            impact: finding.impact,
            roll: refresh(scope),
            ..Call::default()
        };
        calls[REFRESH_POSITION] = call;
    }
    calls.retain(|call| !call.changes.is_empty() || call.purpose.is_some());
    update.finish(Some(Schedule { calls, pools_roll_together: Some(true), ..Schedule::default() }))
}

/// 0 is the call on the group itself, and each of [`OWN_CALLS`] follows it.
fn position(leaf: &Leaf) -> usize {
    OWN_CALLS.iter().position(|paths| leaf.is_under_any(paths)).map_or(0, |own| own + 1)
}

/// A call for each position, which is empty where none is made. The provider updates the group whatever has
/// changed.
fn plain_calls(scope: &Scope, update: &Update, triggers: &[usize]) -> Vec<Call> {
    let position_of = |line: usize| position(&scope.change.leaves[line]);
    let mut calls = vec![Call::default(); OWN_CALLS.len() + 1];
    for call in update.calls(&position) {
        let position = position_of(call.changes[0]);
        calls[position] = call;
    }
    for &line in triggers {
        calls[position_of(line)].changes.push(line);
    }
    for call in &mut calls {
        call.changes.sort_unstable();
        call.changes.dedup();
    }
    if calls[0].changes.is_empty() && calls.iter().any(|call| !call.changes.is_empty()) {
        calls[0].purpose = Some(facts::CallUpdatesGroup.phrase());
    }
    calls
}

/// A refresh may go as far below and above the group's size as its two percentages allow.
fn refresh(scope: &Scope) -> Roll {
    let percent = |key: &str, default: u32| {
        for block in ["instance_refresh.preferences", "instance_maintenance_policy"] {
            let path = format!("{block}.{key}");
            if !scope.planned(&path)?.is_empty() {
                // A maintenance policy is cleared with -1.
                return Some(scope.after.count(&path).unwrap_or(default));
            }
        }
        Some(default)
    };
    let mut roll = Roll { nodes: scope.nodes, ..Roll::default() };
    let (Some(nodes), Some(least), Some(most)) =
        (scope.nodes, percent("min_healthy_percentage", 90), percent("max_healthy_percentage", 100))
    else {
        return roll;
    };
    let share = |percent: u32| nodes.min.saturating_mul(percent) / 100;
    let at_once = share(most.max(100).saturating_sub(least)).max(1);
    let launches_first = most > 100 || least >= 100;
    let surge = if launches_first { share(most.saturating_sub(100)).clamp(1, at_once) } else { 0 };
    roll.method = Method::Surge(Surge {
        max_surge: Some(Amount::Nodes(surge)),
        max_unavailable: Some(Amount::Nodes(at_once - surge)),
        counted: Counted::PerPool,
        most_at_once: u32::MAX,
    });
    roll.pause_minutes = scope.after.count("instance_refresh.preferences.instance_warmup").unwrap_or(0) / 60;
    roll
}
