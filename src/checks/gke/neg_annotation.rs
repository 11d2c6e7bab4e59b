//! Annotations that GKE writes onto Kubernetes Services.

use super::facts;
use crate::catalog::Named;
use crate::diff::Leaf;
use crate::judge::hcl::block;
use crate::judge::remedies::ignore_changes;
use crate::judge::{AssessedPlan, Finding, Relation, ResourceChange};
use crate::plan::{Action, Value};
use crate::prose::code;
use crate::report::Impact;

static NEG: Named = Named::new("gke-neg-annotation");

pub fn relate(plan: &AssessedPlan) -> Vec<Relation> {
    plan.changes().filter_map(|change| Some(Relation::finding(change.index, finding(change)?))).collect()
}

fn finding(change: &ResourceChange) -> Option<Finding> {
    let resource = change.resource;
    let is_service = change.is_any(&["kubernetes_service", "kubernetes_service_v1"]);
    if !is_service || resource.action != Action::Update {
        return None;
    }
    let lines = change.select(is_written_by_gke);
    if lines.is_empty() {
        return None;
    }
    let mut finding =
        NEG.finding(Impact::None, facts::NegComesBack { name: &code(resource.address.local()) });
    finding.perpetual = true;
    let ignore = "# ...\nignore_annotations = [\"^cloud\\\\.google\\\\.com/neg\"]";
    finding.paste("hcl", block("provider \"kubernetes\"", ignore));
    finding.remedies.extend(ignore_changes(resource, facts::NegIsIgnorable, &change.paths(&lines)));
    Some(finding.on(&lines, facts::NegAddedByGke))
}

/// Removing any other value, such as `exposed_ports`, really changes a load balancer.
fn is_written_by_gke(leaf: &Leaf) -> bool {
    if !leaf.path.is_under("metadata.annotations") || !leaf.is_removal() {
        return false;
    }
    match leaf.path.last_key() {
        "cloud.google.com/neg" => leaf.before.embedded_json() == Value::from_json(r#"{"ingress":true}"#),
        "cloud.google.com/neg-status" => true,
        _ => false,
    }
}
