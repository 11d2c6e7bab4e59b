//! The answers against what happened on a real control plane.

use nodequake::report::{Answer, Workload};
use serde_json::Value;

use crate::{cases, workloads};

fn is_same(workload: &Workload, observed: &Value) -> bool {
    observed["namespace"] == workload.namespace
        && observed["kind"] == workload.kind
        && observed["name"] == workload.name
}

#[test]
fn no_answer_is_refuted_and_few_are_maybe() {
    let (mut answers, mut maybes) = (0, 0);
    for case in cases() {
        let report = case.report();
        let all = case.observed["workloads"].as_array().unwrap();
        assert!(workloads(&report).iter().all(|workload| all.iter().any(|it| is_same(workload, it))));
        for observed in all {
            let place = format!("{} in {}", observed["name"], case.name);
            let workload = workloads(&report).iter().find(|workload| is_same(workload, observed));
            assert_eq!(workload.is_some(), observed["disturbed"] != false, "{place}");
            let Some(workload) = workload else { continue };
            assert_eq!(observed["replicas"], workload.replicas, "{place}");
            let fields = [
                ("went_down", workload.down),
                ("blocked", workload.blocked),
                ("pending_at_end", workload.stranded),
                ("lost", workload.lost),
            ];
            for (field, answer) in fields {
                answers += 1;
                match answer {
                    Answer::Maybe => maybes += 1,
                    // Where luck decides, the field is null, which neither certain answer equals.
                    _ => assert_eq!(observed[field], answer == Answer::Yes, "{field} of {place}"),
                }
            }
            if observed["blocked"] == true {
                assert_eq!(observed["blocked_by"], serde_json::json!(workload.blocked_by), "{place}");
            }
        }
    }
    println!("{maybes} of {answers} answers are maybe");
    assert!(answers > 800 && maybes * 100 <= answers * 7, "{maybes} of {answers}");
}

#[test]
fn the_smallest_snapshot_gives_the_same_answers_but_for_jobs() {
    for case in cases() {
        let kinds = ["Node", "Pod", "PodDisruptionBudget", "PersistentVolume"];
        let small =
            case.report_with(|items| items.retain(|item| kinds.contains(&item["kind"].as_str().unwrap())));
        let full = case.report();
        let others = |all: &[Workload]| -> Vec<Workload> {
            all.iter().filter(|it| it.kind != "Job").cloned().collect()
        };
        assert_eq!(others(workloads(&small)), others(workloads(&full)), "{}", case.name);
        for job in workloads(&small).iter().filter(|workload| workload.kind == "Job") {
            assert_eq!(job.lost, Answer::Maybe);
        }
    }
}

#[test]
fn pods_that_could_not_start_again_are_named() {
    let case = crate::case("live-taint-label");
    let report = case.report();
    let findings = report.plans[0].resources.iter().flat_map(|resource| &resource.findings);
    let titles: Vec<&str> =
        findings.filter(|it| it.rule == "workload-cannot-restart").map(|it| it.title.as_str()).collect();
    for observed in case.observed["workloads"].as_array().unwrap() {
        let name = format!("/{}`", observed["name"].as_str().unwrap());
        let is_expected = observed["pending_after_restart"] == true && observed["disturbed"] == false;
        assert_eq!(titles.iter().any(|title| title.contains(&name)), is_expected, "{name}");
    }
    assert_eq!(titles.len(), 2);
}
