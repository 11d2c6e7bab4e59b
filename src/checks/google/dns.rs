//! A DNS record set that is deleted while another takes its name and type.

use crate::catalog::facts::google as facts;
use crate::groups::Groups;
use crate::judge::{AssessedPlan, Assessment, Relation};
use crate::plan::{Action, Value};

const TYPE: &str = "google_dns_record_set";
const IDENTITY: &[&str] = &["managed_zone", "name", "type"];

/// A deleted set whose name and type a new one takes is gone for moments, if the order is right.
pub fn relate(plan: &AssessedPlan) -> Vec<Relation> {
    let sets = || plan.resources.iter().filter(|set| set.change.resource.is(TYPE));
    let mut created = Groups::default();
    for set in sets().filter(|set| set.change.resource.action == Action::Create) {
        if let Some(identity) = identity(&set.change.resource.after) {
            created.add(identity, set.change.index);
        }
    }

    let mut relations = Vec::new();
    for set in sets().filter(|set| set.change.resource.action == Action::Delete) {
        let Some(own) = identity(&set.change.resource.before) else { continue };
        let Some(&heir) = created.get(&own).last() else { continue };
        let mut findings = set.assessment.findings.clone();
        for finding in findings.iter_mut().filter(|finding| !finding.harms.is_empty()) {
            finding.is_mild = true;
            finding.add(facts::NewSetTakesOver);
        }
        let assessment = Box::new(Assessment { findings, rests_on: vec![heir], ..Assessment::default() });
        relations.push(Relation::Assessment { of: set.change.index, assessment });
    }
    relations
}

fn identity(side: &Value) -> Option<Vec<&str>> {
    IDENTITY.iter().map(|key| side.text(key)).collect()
}
