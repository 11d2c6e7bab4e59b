//! The groups that follow a launch template's versions.

use super::template::{Templates, follows};
use super::{CLUSTER, GROUP, SCALING_GROUP, group, scaling_group};
use crate::checks::managed::clusters::Clusters;
use crate::judge::{AssessedPlan, Assessment, Relation, Scope};
use crate::plan::Action;

/// Judges each changed group again, with its template and its cluster in view.
pub fn reassess_groups(plan: &AssessedPlan) -> Vec<Relation> {
    let templates = Templates::of(plan);
    let clusters = Clusters::of_type(plan, CLUSTER);
    let mut relations = Vec::new();
    for group in plan.changes().filter(|it| it.is_any(&[GROUP, SCALING_GROUP])) {
        let mut scope = Scope { template: templates.used_by(group), ..Scope::of(group) };
        if group.edits(&["version"]) {
            scope.cluster = clusters.of(group);
        }
        if let Some(template) = scope.template.filter(|template| follows(&scope, template)) {
            relations.push(Relation::Cause { of: group.index, cause: template.index });
        }
        let read: Vec<usize> = scope.template.iter().chain(&scope.cluster).map(|it| it.index).collect();
        if group.resource.action == Action::Update && !read.is_empty() {
            let assess = if group.resource.is(GROUP) { group::assess } else { scaling_group::assess };
            let assessment = Box::new(Assessment { rests_on: read, ..assess(scope) });
            relations.push(Relation::Assessment { of: group.index, assessment });
        }
    }
    relations
}
