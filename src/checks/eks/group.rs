//! `aws_eks_node_group`: its calls, and the arithmetic of its roll.

use super::group_settings::DESIRED_SIZE;
use super::module::{self, Edit};
use super::{GROUP, NAME_CLASH, PLACE_CONTEXT, PLATFORM, UNKNOWN, VERSIONS, drains, facts};
use crate::catalog::{Effect, Fact, Named};
use crate::checks::managed::destroy::Destruction;
use crate::checks::managed::{Update, timeouts};
use crate::diff::Leaf;
use crate::judge::{
    AssessedPlan, Assessment, Finding, Kind, Relation, Role, Scope, SurgeEdit, ordinary, paths,
};
use crate::plan::{Action, Resource, Value};
use crate::prose::count;
use crate::report::{Range, Remedy};
use crate::roll::{Amount, BlockedDrain, Counted, Growth, Method, Roll, Schedule, Settings, Surge};

pub static KIND: Kind = Kind {
    types: &[GROUP],
    platform: Some(&PLATFORM),
    role: Role::Pool,
    autoscales: |side| side.count("scaling_config.min_size") != side.count("scaling_config.max_size"),
    context: |_| paths(&[PLACE_CONTEXT, CONTEXT].concat()),
    dependency_context: super::needs::context,
    is_read_when_unchanged: true,
    name: super::name_of_group,
    place: super::place_of_member,
    snapshot_context: drains::context,
    surge_remedy: Some(surge_remedy),
    reads_values: |_| true,
    ..Kind::ORDINARY
};

const CONTEXT: &[&str] = &[
    "node_group_name",
    "ami_type",
    "capacity_type",
    "instance_types",
    "force_update_version",
    "launch_template",
    "scaling_config",
    "subnet_ids",
    "timeouts.update",
    "update_config",
];

const MOST_AT_ONCE: u32 = 100;
const DRAIN_MINUTES: u32 = 15;
const TIMEOUT_MINUTES: u32 = 60;

static DESTROYED: Named = Named::new("eks-group-destroyed");
static TIMEOUT: Named = Named::new("eks-roll-timeout");

static DESTRUCTION: Destruction = Destruction {
    rule: &DESTROYED,
    name_clash: &NAME_CLASH,
    identity: &["node_group_name", "cluster_name", "region"],
};

pub fn assess(mut scope: Scope) -> Assessment {
    scope.nodes = scope.before.count(DESIRED_SIZE).map(Range::exactly);
    let assessment = match scope.resource.action {
        Action::Update => update(&scope),
        Action::Create | Action::Delete | Action::Replace => create_or_destroy(&scope),
        _ => ordinary::assess(scope.change),
    };
    Assessment { nodes: scope.nodes, ..assessment }
}

fn create_or_destroy(scope: &Scope) -> Assessment {
    let mut assessment = DESTRUCTION.assess(scope);
    let Some(main) = assessment.findings.first_mut() else { return assessment };
    if let (Some(today), Some(start)) = (scope.before.count(DESIRED_SIZE), scope.after.count(DESIRED_SIZE))
        && start < today
    {
        main.add(facts::NewGroupStartsSmaller { start: &start.to_string(), nodes: &count(today, "node") });
    }
    if scope.change.is_forced_by("launch_template") && scope.before.list("launch_template") != Some(&[]) {
        main.add(facts::TemplateForcesReplacement);
    }
    assessment
}

fn update(scope: &Scope) -> Assessment {
    let mut update = Update::of_all(scope, &UNKNOWN);
    for finding in update.findings_with(Effect::Roll) {
        describe_roll(scope, finding);
    }
    let mut calls = update.calls(&position);
    for call in &mut calls {
        call.roll = roll(scope);
    }
    update.finish(Some(Schedule {
        calls,
        nodes: scope.nodes,
        timeout_minutes: timeouts::of_update(scope, TIMEOUT_MINUTES),
        pools_roll_together: Some(true),
        ..Schedule::default()
    }))
}

/// The provider sends the tags, then every version together, then all the rest.
fn position(leaf: &Leaf) -> usize {
    if leaf.is_under_any(&["tags", "tags_all"]) {
        0
    } else if leaf.is_under_any(VERSIONS) {
        1
    } else {
        2
    }
}

/// The roll goes by the old size and the old `update_config`, but by the new force flag.
fn roll(scope: &Scope) -> Roll {
    let after_minutes = Range::exactly(DRAIN_MINUTES);
    let blocked_drain = scope.planned("force_update_version").map(|is_forced| {
        if is_forced.is_zero() {
            BlockedDrain::Fails { after_minutes }
        } else {
            BlockedDrain::Evicts { after_minutes }
        }
    });
    let method = at_once(scope).map_or(Method::NotShown, |at_once| {
        let (surge, unavailable) = if is_minimal(scope) { (0, at_once) } else { (at_once, 0) };
        Method::Surge(Surge {
            max_surge: Some(Amount::Nodes(surge)),
            max_unavailable: Some(Amount::Nodes(unavailable)),
            counted: Counted::PerPool,
            most_at_once: MOST_AT_ONCE,
        })
    });
    // The group first grows by up to two nodes for each zone, and it has at most one zone for each subnet.
    let growth = match scope.old("subnet_ids") {
        Some(Value::List(subnets)) => Growth::AtLeast(2 * subnets.len() as u32),
        _ => Growth::NotShown,
    };
    Roll { nodes: scope.nodes, method, growth, settings: Settings::AtOnce, blocked_drain, ..Roll::default() }
}

fn is_minimal(scope: &Scope) -> bool {
    scope.before.text("update_config.update_strategy") == Some("MINIMAL")
}

/// How EKS rounds a percentage is not documented. Rounding down gives the longer estimate.
fn at_once(scope: &Scope) -> Option<u32> {
    if let Some(nodes @ 1..) = scope.before.count("update_config.max_unavailable") {
        return Some(nodes);
    }
    if let Some(percent @ 1..) = scope.before.count("update_config.max_unavailable_percentage") {
        return Some((scope.nodes?.min.saturating_mul(percent) / 100).max(1));
    }
    let is_unset = |path| scope.old(path).is_some_and(Value::is_zero);
    if is_unset("update_config.max_unavailable") && is_unset("update_config.max_unavailable_percentage") {
        return Some(1);
    }
    None
}

fn describe_roll(scope: &Scope, finding: &mut Finding) {
    if is_minimal(scope) {
        finding.add(facts::StrategyIsMinimal);
    }
    if scope.after.flag("force_update_version") == Some(true) {
        finding.add(facts::UpdateIsForced);
    } else {
        finding.add(facts::UpdateIsNotForced);
    }
    if scope.changes("update_config") || scope.changes("scaling_config") {
        finding.add(facts::OldSettingsGovern);
        finding.remedies.push(facts::SettingsCanGoFirst.remedy());
    }
}

/// EKS has one amount, and the strategy says whether new nodes come first.
fn surge_remedy(resource: &Resource, surge: SurgeEdit) -> Remedy {
    let at_once = surge.max_surge.max(surge.max_unavailable);
    let edit = Edit::Pace { at_once, is_minimal: surge.max_surge == 0 };
    let remedy = facts::PaceCanChange { input: module::input(resource, edit) }.remedy();
    remedy.with_code("hcl", module::snippet(resource, edit))
}

pub fn relate_timeouts(plan: &AssessedPlan) -> Vec<Relation> {
    timeouts::relate(&timeouts::awaited(plan, &[GROUP]), &TIMEOUT, |finding, awaited, hours| {
        module::prescribe(finding, awaited.change.resource, Edit::Timeout { hours });
    })
}
