//! Provisioners, which can do anything.

use super::facts;
use crate::catalog::Named;
use crate::judge::{AssessedPlan, Mention, Relation};
use crate::plan::{Action, Value};
use crate::prose::code;
use crate::report::Impact;

static PROVISIONER: Named = Named::new("provisioner-runs");

/// A provisioner can stand in a resource of any type, so it is no part of a type's own rules.
pub fn relate(plan: &AssessedPlan) -> Vec<Relation> {
    let mut relations = Vec::new();
    for change in plan.changes() {
        let Some(provisioners) = change.resource.provisioners() else { continue };
        let is_hidden = *provisioners == Value::NotShown;
        let name = &code(change.resource.address.local());
        let mut finding = PROVISIONER.general_finding(Impact::NotAssessed).mentioned(Mention::Surprise);
        // Only a replacement is sure to meet both times at which one can run.
        if change.resource.action == Action::Replace && !is_hidden {
            finding.add(facts::RunsProvisioner { name });
        } else {
            finding.add(facts::MayRunProvisioner { name });
        }
        if is_hidden {
            finding.add(facts::HiddenProvisioners);
        }
        relations.push(Relation::finding(change.index, finding));
    }
    relations
}
