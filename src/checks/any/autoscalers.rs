//! A size that the apply sets below the minimum of an autoscaler in the same plan.

use super::facts;
use crate::catalog::Named;
use crate::groups::Groups;
use crate::judge::remedies::ignore_changes;
use crate::judge::{AssessedPlan, Relation};
use crate::plan::{Action, Resource, Value};
use crate::prose::count;
use crate::report::{Harm, Impact, Severity};

static BELOW_MINIMUM: Named = Named::new("size-below-autoscaler");
static SET_BACK: Named = Named::new("autoscaled-size-set-back");

/// What is scaled: its kind, its namespace or cluster, and its name.
type Target<'a> = [&'a str; 3];

pub fn relate(plan: &AssessedPlan) -> Vec<Relation> {
    let mut autoscalers = Groups::default();
    for change in
        plan.changes().filter(|it| it.resource.action != Action::Delete && !it.resource.address.is_data())
    {
        if let Some((target, minimum)) = autoscaler(change.resource) {
            autoscalers.add(target, (change, minimum));
        }
    }
    if autoscalers.is_empty() {
        return Vec::new();
    }
    let mut relations = Vec::new();
    for change in plan.changes().filter(|change| change.resource.action == Action::Update) {
        let resource = change.resource;
        let Some((target, attribute, noun)) = scaled(resource) else { continue };
        let Some(&(autoscaler, minimum)) = autoscalers.get(&target).last() else { continue };
        let Some((old, new)) = resource.before.count(attribute).zip(resource.after.count(attribute)) else {
            continue;
        };
        let lines = change.lines_under(&[attribute]);
        // Zero has a rule of its own.
        if new == 0 || new >= minimum.min(old) || lines.is_empty() {
            continue;
        }
        let (name, size) = (&change.display_name(), &count(new, noun));
        let fact =
            facts::FallsBelowMinimum { name, old: &old.to_string(), size, minimum: &minimum.to_string() };
        let mut finding = BELOW_MINIMUM.finding(Impact::Disrupted, fact);
        finding.harm(&[Harm::Downtime]);
        finding.rate(Some(Severity::Caution));
        finding.perpetual = true;
        finding.rests_on.push(autoscaler.index);
        let size = std::slice::from_ref(&change.leaves[lines[0]].path);
        finding.advise(ignore_changes(resource, facts::AutoscalerOwnsSize, size));
        relations.push(Relation::Withdrawal { from: change.index, rule: &SET_BACK });
        relations.push(Relation::finding(change.index, finding.on(&lines, facts::IsBelowMinimum)));
    }
    relations
}

fn autoscaler(resource: &Resource) -> Option<(Target<'_>, u32)> {
    let (kind, side) = (resource.address.kind(), &resource.after);
    if kind.starts_with("kubernetes_horizontal_pod_autoscaler") {
        let (kind, name) =
            (side.text("spec.scale_target_ref.kind")?, side.text("spec.scale_target_ref.name")?);
        return Some(([kind, namespace(side), name], side.count("spec.min_replicas")?));
    }
    if kind == "aws_appautoscaling_target" {
        let (cluster, name) = side.text("resource_id")?.strip_prefix("service/")?.split_once('/')?;
        return Some((["service", cluster, name], side.count("min_capacity")?));
    }
    None
}

/// Also gives the attribute that holds the size, and what that counts.
fn scaled(resource: &Resource) -> Option<(Target<'_>, &'static str, &'static str)> {
    let side = &resource.before;
    let kind = match resource.address.kind().trim_end_matches("_v1") {
        "kubernetes_deployment" => "Deployment",
        "kubernetes_stateful_set" => "StatefulSet",
        "aws_ecs_service" => {
            let cluster = side.text("cluster")?.rsplit('/').next()?;
            return Some((["service", cluster, side.text("name")?], "desired_count", "task"));
        }
        _ => return None,
    };
    Some(([kind, namespace(side), side.text("metadata.name")?], "spec.replicas", "pod"))
}

fn namespace(side: &Value) -> &str {
    side.text("metadata.namespace").unwrap_or("default")
}
