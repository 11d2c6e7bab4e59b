//! Provisioners, which can do anything.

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
        // Only a replacement is sure to meet both times at which one can run.
        let runs = if change.resource.action == Action::Replace && !is_hidden { "runs" } else { "may run" };
        let title = format!("{} {runs} a provisioner", code(change.resource.address.local()));
        let mut finding = PROVISIONER.finding(Impact::NotAssessed, title).mentioned(Mention::Surprise);
        if is_hidden {
            finding.doubt("This form of the plan hides provisioners. `terraform show -json` lists them.");
        }
        relations.push(Relation::finding(change.index, finding));
    }
    relations
}
