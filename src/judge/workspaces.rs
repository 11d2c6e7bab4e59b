//! Tells a cluster that a change in another workspace of the same run harms it.

use super::{AssessedPlan, Finding, Relation};
use crate::catalog::Named;
use crate::catalog::facts::dependencies as facts;
use crate::groups::Groups;
use crate::prose::{code, count};
use crate::report::{Impact, Severity};

static REACHED: Named = Named::new("workspace-reached");

/// A harmful finding, and the name of its plan.
type Cause<'a> = (&'a str, &'a Finding);

/// What to add to each plan, by its position.
pub fn relate(plans: &[AssessedPlan]) -> Vec<(usize, Relation)> {
    let mut relations = Vec::new();
    let mut causes: Groups<(usize, usize), Cause> = Groups::default();
    for plan in plans {
        for assessment in plan.resources.iter().map(|assessed| &assessed.assessment) {
            let findings = &assessment.findings;
            // An apply that fails here never reaches the cluster.
            let is_held_back = findings.iter().any(|it| it.apply_fails && !it.fails_after_deleting);
            let harmful = findings.iter().filter(|finding| !is_held_back && !finding.harms.is_empty());
            let worst = harmful.max_by_key(|finding| finding.effect_severity());
            for user in &assessment.affects_elsewhere {
                relations.push((
                    user.plan,
                    Relation::Needed(user.cluster.into_iter().chain([user.resource]).collect()),
                ));
                let Some(worst) = worst else { continue };
                let cluster = (user.plan, user.cluster.unwrap_or(user.resource));
                if causes.get(&cluster).last().is_none_or(|(_, last)| !std::ptr::eq(*last, worst)) {
                    causes.add(cluster, (plan.name, worst));
                }
            }
        }
    }
    for ((plan, resource), causes) in causes {
        let name = plans[plan].resources[resource].change.display_name();
        relations.push((plan, Relation::finding(resource, reached(&name, &causes))));
    }
    relations
}

fn reached(name: &str, causes: &[Cause]) -> Finding {
    let (workspace, first) = causes[0];
    let fact = facts::ReachedFromWorkspace { workspace: &code(workspace), name, cause: first.title() };
    let mut finding = REACHED.finding(Impact::Disrupted, fact);
    if causes.len() > 1 {
        finding.add(facts::ReachedByMore { changes: &count(causes.len() - 1, "more change") });
    }
    for (_, cause) in causes {
        finding.harm(&cause.harms);
    }
    finding.is_mild = causes.iter().all(|(_, cause)| cause.effect_severity() < Severity::Danger);
    finding
}
