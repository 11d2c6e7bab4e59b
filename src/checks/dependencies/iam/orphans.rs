//! Grants that name their object, and so do not change in the plan although that object is replaced.

use super::facts;
use crate::catalog::Named;
use crate::checks::access::parent::Parent;
use crate::groups::Groups;
use crate::judge::{AssessedPlan, Relation, destruction, identity};
use crate::plan::Action;
use crate::report::{Harm, Impact};

static GO_WITH_OBJECT: Named = Named::new("iam-grants-go-with-object");

pub fn relate(plan: &AssessedPlan) -> Vec<Relation> {
    let mut replaced = Groups::default();
    for change in plan.changes().filter(|change| change.resource.action == Action::Replace) {
        let resource = change.resource;
        if destruction::keeps_its_name(resource) && !destruction::is_abandoned(resource) {
            let name = identity::display_name(resource).unwrap_or_default();
            replaced.add((resource.address.kind().to_owned(), name.to_owned()), change);
        }
    }
    let mut relations = Vec::new();
    for grant in plan.changes().filter(|change| std::ptr::eq(change.kind, &super::KIND)) {
        if replaced.is_empty() || grant.resource.action != Action::NoOp {
            continue;
        }
        let parent = Parent::of(grant.resource, &grant.resource.before);
        if let Some(object) = replaced.take(&(parent.kind.clone(), parent.name().to_owned())).pop() {
            let fact = facts::GrantsGoWithObject { name: &object.display_name() };
            let mut finding = GO_WITH_OBJECT.finding(Impact::None, fact);
            finding.harm(&[Harm::AccessLoss]);
            finding.rests_on.push(grant.index);
            relations.push(Relation::finding(object.index, finding));
        }
    }
    relations
}
