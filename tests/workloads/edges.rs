//! Ordinary clusters and plans that are easily read as safer, or as worse, than they are.

use crate::build::{App, Budget, Change, Cluster, Pool, Rule};
use crate::play;
use crate::played;
use crate::workload;
use nodequake::internal::analysis::Results;
use nodequake::internal::render::terminal;
use nodequake::report::{Answer, Report};
use serde_json::{Value, json};

const ROLL: Change = Change::Surge { extra: 1, unavailable: 0, shrinks_machine: false };

/// Each pool has three nodes, and the one workload has a pod on two nodes of the first.
fn cluster(changes: &[Change], app: App) -> Cluster {
    Cluster {
        pools: changes.iter().map(|&change| Pool { zones: 1, per_zone: 3, change }).collect(),
        apps: vec![App { millicpus: 500, nodes: vec![0, 1], ..app }],
    }
}

fn guarded() -> App {
    App { budget: Budget::MaxUnavailable(1), ..App::default() }
}

fn with_plan(cluster: &Cluster, edit: impl Fn(&mut Vec<Value>)) -> Results {
    let mut plan = cluster.plan();
    edit(plan["resource_changes"].as_array_mut().unwrap());
    played(plan.to_string(), cluster.snapshot().to_string())
}

fn text(report: &Results) -> String {
    terminal::render(report, &terminal::Options { width: 10_000, colour: false, all: false })
}

#[test]
fn a_namespace_that_only_looks_like_the_platforms_is_the_users() {
    let cluster = cluster(&[Change::Replace], App::default());
    let is_folded = |namespace: &str| {
        let snapshot = cluster.snapshot().to_string().replace("shop", namespace);
        workload(&play(cluster.plan().to_string(), snapshot), "app0").folded
    };
    assert!(is_folded("kube-system") && is_folded("gke-managed-cim"));
    assert!(!is_folded("kube-prometheus-stack") && !is_folded("gke-demo"));
}

#[test]
fn two_machine_types_of_unknown_size_are_not_taken_for_one() {
    let cluster = cluster(&[Change::None], guarded());
    for is_masked in [false, true] {
        let (old, new) = ("z9-standard-4", "z9-highcpu-4");
        let mut plan = cluster.plan();
        let change = &mut plan["resource_changes"][0]["change"];
        change["actions"] = json!(["update"]);
        change["before"]["node_config"][0]["machine_type"] = json!(old);
        change["after"]["node_config"][0]["machine_type"] = json!(new);
        change["after_sensitive"] = json!({"node_config": [{"machine_type": is_masked}]});
        let snapshot = cluster.snapshot().to_string().replace("e2-standard-4", old);
        let snapshot = snapshot.replace(r#""cpu":"500m""#, r#""memory":"3Gi""#);
        assert_eq!(
            workload(&play(plan.to_string(), snapshot), "app0").stranded,
            Answer::Maybe,
            "{is_masked}"
        );
    }
}

#[test]
fn a_pool_that_swaps_all_its_zones_keeps_its_size() {
    let report = with_plan(&cluster(&[Change::LoseZone], guarded()), |changes| {
        changes[0]["change"]["after"]["node_locations"] = json!(["us-east1-d"]);
    });
    assert_eq!(workload(&report.clone().into(), "app0").stranded, Answer::No);
}

#[test]
fn nothing_goes_down_is_said_only_if_the_whole_plan_shows_it() {
    let rolled = cluster(&[ROLL], guarded());
    assert!(text(&with_plan(&rolled, |_| {})).contains("Nothing goes down"));
    let upgrade = json!({"actions": ["update"], "before": {"version": "1"}, "after": {"version": "2"}});
    let deletion = json!({"actions": ["delete"], "before": {"name": "shop"}});
    for (address, change) in [("helm_release.shop", upgrade), ("dns_record.shop", deletion)] {
        let report =
            with_plan(&rolled, |changes| changes.push(json!({"address": address, "change": change})));
        assert!(!text(&report).contains("serving"), "{address}");
    }
    let mut unready = rolled.snapshot();
    for pod in unready["items"].as_array_mut().unwrap().iter_mut().filter(|item| item["kind"] == "Pod") {
        pod["status"]["conditions"] = json!([]);
    }
    assert!(!text(&played(rolled.plan().to_string(), unready.to_string())).contains("serving"));
}

#[test]
fn the_summary_counts_the_workloads_that_could_not_start_again() {
    let report = with_plan(&cluster(&[Change::Taint], guarded()), |changes| {
        changes[0]["change"]["after"]["node_config"][0]["taint"][0]["effect"] = json!("NO_SCHEDULE");
    });
    assert!(text(&report).contains("1 workload could not start again."));
}

#[test]
fn a_whole_pool_is_drained_only_if_it_goes_and_its_pods_have_another() {
    let delete = Change::Delete { respects_budgets: false };
    let advises_a_drain = |changes: &[Change], rule| {
        let report = with_plan(&cluster(changes, App { rule, ..App::default() }), |_| {});
        json!(Report::from(report)).to_string().contains("kubectl drain --selector")
    };
    assert!(advises_a_drain(&[delete, Change::None], Rule::None));
    assert!(!advises_a_drain(&[Change::Replace, Change::None], Rule::FirstPool));
    assert!(!advises_a_drain(&[Change::Replace], Rule::None));
    assert!(!advises_a_drain(&[Change::Shrink, Change::None], Rule::None));
    assert!(!advises_a_drain(&[Change::Taint, Change::None], Rule::None));
}

#[test]
fn a_budget_that_blocks_is_one_step_and_never_gets_a_second_budget() {
    let strict = App { budget: Budget::MaxUnavailable(0), ..App::default() };
    let text = text(&with_plan(&cluster(&[ROLL], strict), |_| {}));
    assert_eq!(text.matches("Let `shop/app0` lose one pod").count(), 1, "{text}");
    assert!(!text.contains("Keep a pod of each running"), "{text}");
}

#[test]
fn a_fix_that_keeps_the_pool_is_the_only_step() {
    let delete = Change::Delete { respects_budgets: false };
    let report = with_plan(&cluster(&[delete], App::default()), |changes| {
        let change = json!({"actions": ["create"], "after": changes[0]["change"]["before"]});
        changes.push(json!({"address": "google_container_node_pool.renamed", "change": change}));
    });
    let text = text(&report);
    assert!(text.contains("1. Add a `moved` block") && !text.contains("\n  2. "), "{text}");
}

#[test]
fn a_pod_that_asks_for_a_pool_by_its_random_name_stays_down() {
    let plan = crate::support::read(crate::support::case_file("keepers-real-change", "plan.json"));
    let parsed: Value = serde_json::from_slice(plan.as_ref()).unwrap();
    let is_replaced =
        |it: &&Value| it["type"] == "google_container_node_pool" && it["change"]["actions"][1] == "delete";
    let pool =
        &parsed["resource_changes"].as_array().unwrap().iter().find(is_replaced).unwrap()["change"]["before"];
    let group: Vec<&str> = pool["instance_group_urls"][0].as_str().unwrap().rsplit('/').collect();
    let snapshot = cluster(&[Change::None], App { rule: Rule::FirstPool, ..App::default() })
        .snapshot()
        .to_string()
        .replace("gke-prod-p0-0000beef", group[0].trim_end_matches("-grp"))
        .replace("us-east1-a", group[2])
        .replace("acme", group[4])
        .replace(r#""p0""#, &pool["name"].to_string());
    assert_eq!(workload(&play(plan, snapshot), "app0").outcome, "Goes down and stays down");
}

#[test]
fn a_pod_that_runs_to_its_end_under_any_owner_may_fail() {
    let cluster = cluster(&[ROLL], guarded());
    let snapshot = cluster.snapshot().to_string().replace("ReplicaSet", "Workflow");
    let snapshot = snapshot.replace(r#""nodeName""#, r#""restartPolicy":"Never","nodeName""#);
    let report = played(cluster.plan().to_string(), snapshot);
    assert_eq!(workload(&report.clone().into(), "app0-5d").lost, Answer::Maybe);
    assert!(!text(&report).contains("podFailurePolicy"));
}

#[test]
fn a_new_zone_may_have_its_nodes_before_the_old_one_is_drained() {
    let report = with_plan(&cluster(&[Change::None], guarded()), |changes| {
        changes[0]["change"]["actions"] = json!(["update"]);
        changes[0]["change"]["after"]["node_locations"] = json!(["us-east1-b"]);
    });
    assert_eq!(workload(&report.clone().into(), "app0").down, Answer::Maybe);
}
