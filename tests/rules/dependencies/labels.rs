//! Real plans of Terraform 1.11.4 and provider 7.33.0, cut down, against their model-labelled harms.

use nodequake::report::{Harm, PlanReport, ResourceReport, Severity};
use serde_json::Value;

use crate::support::{read, root};

const CASES: &[&str] = &["cluster-identity", "cluster-network", "iam-policy"];

fn bytes(case: &str, file: &str) -> Vec<u8> {
    read(root().join("tests/rules/dependencies/plans").join(case).join(file))
}

fn plan(case: &str, file: &str) -> PlanReport {
    nodequake::analyze(file, &bytes(case, file)).unwrap().plans.remove(0)
}

fn at<'a>(plan: &'a PlanReport, address: &str) -> &'a ResourceReport {
    plan.resources.iter().find(|resource| resource.address == address).unwrap()
}

/// The addresses of the sure labels whose harms or failure the report does not match.
fn misses(file: &str) -> Vec<String> {
    let mut misses = Vec::new();
    for case in CASES {
        let plan = plan(case, file);
        let labels: serde_json::Map<String, Value> = serde_json::from_slice(&bytes(case, "expected.json")).unwrap();
        for (address, label) in labels.iter().filter(|(_, label)| label["sure"] == true) {
            let resource = at(&plan, address);
            let harms: Vec<Harm> = serde_json::from_value(label["harms"].clone()).unwrap();
            if harms.is_empty() && label["apply_fails"] == false {
                let worst = if file == "plan.json" { Severity::Calm } else { Severity::Caution };
                assert!(resource.severity <= worst, "{address} in {file}: {resource:#?}");
            } else {
                assert!(resource.severity >= Severity::Caution, "{address} in {file}");
            }
            if resource.harms != harms || label["apply_fails"] != resource.apply_fails {
                misses.push(address.clone());
            }
        }
    }
    misses
}

#[test]
fn json_meets_every_sure_label() {
    assert_eq!(misses("plan.json"), [""; 0]);
}

/// Text does not show the unchanged cluster whose Secrets that key encrypts.
#[test]
fn text_meets_every_sure_label_that_it_shows() {
    assert_eq!(misses("plan.txt"), ["google_kms_crypto_key.secrets"]);
}

#[test]
fn a_change_affects_only_the_pools_that_depend_on_it() {
    let plan = plan("cluster-identity", "plan.json");
    let pull = at(&plan, "google_project_iam_member.node_pull");
    assert_eq!(pull.affects, ["google_container_cluster.main", "google_container_node_pool.general"]);
    assert_eq!(pull.severity, Severity::Danger);
    assert!(pull.findings[0].explanation.contains("`general` (6 nodes)"));
    assert_eq!(at(&plan, "google_project_iam_member.gke_agent").affects.len(), 4);
    let leaver = at(&plan, "google_project_iam_member.leaver");
    assert_eq!((leaver.severity, leaver.affects.len()), (Severity::Caution, 0));
}
