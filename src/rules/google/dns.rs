//! Cloud DNS record sets.

use std::collections::HashMap;

use super::sources::provider_page;
use crate::engine::table::Table;
use crate::engine::{AssessedPlan, Assessment, Kind, Relation, Rule, advice};
use crate::plan::{Action, Value};
use crate::report::Evidence::{Documented, Likely};
use crate::rules::any::service::{DOWNTIME, Row, Service, calm, kind};

const TYPE: &str = "google_dns_record_set";
const PAGE: &str = provider_page!("dns_record_set");
const IDENTITY: &[&str] = &["managed_zone", "name", "type"];

pub static KIND: Kind = Kind { types: &[TYPE], rules: &[&[&DELETED]], ..kind!(RECORDS) };

static RECORDS: Service = Service {
    subject: "A DNS record set",
    table: Table { title: "DNS record set attributes", rows: &[ROWS] },
    harmless: &["ttl"],
    context: IDENTITY,
    destroyed: |_, loss| loss.set(&DELETED, DOWNTIME),
    ..Service::PLAIN
};

static DELETED: Rule = Rule {
    id: "dns-record-deleted",
    summary: "A DNS record set is deleted or replaced",
    explanation: "The name stops resolving, and resolvers remember that for a while even if it comes back.",
    evidence: Likely,
    sources: &[PAGE],
    remedy: advice("Add the new name first", "Delete the old one once nothing asks for it."),
};

static ROWS: &[Row] = &[calm(&["rrdatas", "type"], Rule {
    id: "dns-record-written",
    summary: "A DNS record set gets new answers",
    explanation: "Traffic moves within the old `ttl`. A creation overwrites any set of its name and type.",
    evidence: Documented,
    sources: &[PAGE],
    remedy: advice("Keep the old target up for one `ttl`", "Check that the new one already answers."),
})
.also_on_creation()];

/// A deleted set whose name and type a new one takes is gone for moments, if the order is right.
pub fn relate(plan: &AssessedPlan) -> Vec<Relation> {
    let sets = || plan.resources.iter().filter(|set| set.change.resource.is(TYPE));
    let mut created = HashMap::new();
    for set in sets().filter(|set| set.change.resource.action == Action::Create) {
        if let Some(identity) = identity(&set.change.resource.after) {
            created.insert(identity, set.change.index);
        }
    }

    let mut relations = Vec::new();
    for set in sets().filter(|set| set.change.resource.action == Action::Delete) {
        let Some(own) = identity(&set.change.resource.before) else { continue };
        let Some(&heir) = created.get(&own) else { continue };
        let mut findings = set.assessment.findings.clone();
        for finding in findings.iter_mut().filter(|finding| !finding.harms.is_empty()) {
            finding.facts.is_mild = true;
            finding.say("A new set takes its name and type, but Terraform may delete this one last.");
        }
        let assessment = Box::new(Assessment { findings, rests_on: vec![heir], ..Assessment::default() });
        relations.push(Relation::Assessment { of: set.change.index, assessment });
    }
    relations
}

fn identity(side: &Value) -> Option<Vec<&str>> {
    IDENTITY.iter().map(|key| side.text(key)).collect()
}
