//! Plans for EKS and AKS, played on a pool `web` of three nodes that runs the three pods of `app0`.

use nodequake::internal::input::Batch;
use nodequake::internal::pack::{LinkOptions, link};
use nodequake::report::Answer::{self, Maybe, No, Yes};
use nodequake::report::Report;
use serde_json::{Value, json};

use crate::build::{App, Budget, Change, Cluster, Pool};
use crate::{play, workload};

const AKS_ID: &str =
    "/subscriptions/1/resourceGroups/shop/providers/Microsoft.ContainerService/managedClusters/prod";

const ROOMY: Budget = Budget::MaxUnavailable(1);
const STRICT: Budget = Budget::MaxUnavailable(0);

fn snapshot(budget: Budget, labels: &[(&str, &str)]) -> String {
    let app = App { millicpus: 100, budget, nodes: vec![0, 1, 2], ..App::default() };
    let pool = Pool { zones: 3, per_zone: 1, change: Change::None };
    let mut snapshot = Cluster { pools: vec![pool], apps: vec![app] }.snapshot();
    for node in snapshot["items"].as_array_mut().unwrap().iter_mut().filter(|item| item["kind"] == "Node") {
        node["spec"] = json!({});
        let own = node["metadata"]["labels"].as_object_mut().unwrap();
        own.remove("cloud.google.com/gke-nodepool");
        own.extend(labels.iter().map(|&(key, value)| (key.into(), value.into())));
    }
    snapshot.to_string()
}

/// An update of `before`, in which `edits` replace some attributes. No edits stand for a deletion.
fn change(address: &str, before: &Value, edits: Value) -> Value {
    let Value::Object(edits) = edits else {
        return json!({"address": address, "change": {"actions": ["delete"], "before": before, "after": null}});
    };
    let mut after = before.clone();
    let action = if edits.is_empty() { "no-op" } else { "update" };
    after.as_object_mut().unwrap().extend(edits);
    json!({"address": address, "change": {"actions": [action], "before": before, "after": after}})
}

fn plan(changes: &[Value]) -> String {
    json!({"format_version": "1.2", "resource_changes": changes}).to_string()
}

fn sizes(nodes: u32) -> Value {
    json!([{"desired_size": nodes, "min_size": nodes, "max_size": nodes}])
}

fn group(edits: Value) -> Value {
    let before = json!({
        "id": "prod:web", "cluster_name": "prod", "node_group_name": "web",
        "region": "us-east1", "release_version": "1",
        "launch_template": [{"id": "lt-1", "version": "1"}], "labels": {}, "taint": [], "subnet_ids": ["a"],
        "scaling_config": sizes(3), "update_config": [{"max_unavailable": 1}],
    });
    change("aws_eks_node_group.web", &before, edits)
}

fn on_eks(budget: Budget, edits: Value) -> Report {
    play(plan(&[group(edits)]), snapshot(budget, &[("eks.amazonaws.com/nodegroup", "web")]))
}

fn pool_body() -> Value {
    json!({
        "name": "web", "kubernetes_cluster_id": AKS_ID, "node_count": 3, "max_count": 0, "vm_size": "D4",
        "auto_scaling_enabled": false, "orchestrator_version": "1.32", "node_labels": {}, "node_taints": [],
        "temporary_name_for_rotation": "spare", "upgrade_settings": [{"max_surge": "1"}],
    })
}

fn pool(edits: Value) -> Value {
    change("azurerm_kubernetes_cluster_node_pool.web", &pool_body(), edits)
}

fn aks_snapshot(budget: Budget, node_group: &str) -> String {
    snapshot(
        budget,
        &[("kubernetes.azure.com/agentpool", "web"), ("kubernetes.azure.com/cluster", node_group)],
    )
}

fn on_aks(budget: Budget, changes: &[Value]) -> Report {
    play(plan(changes), aks_snapshot(budget, "MC_shop_prod_westeurope"))
}

/// Whether `app0` is down, blocked and stranded, and whether the apply fails.
fn fate(report: &Report) -> ([Answer; 3], bool) {
    let app = workload(report, "app0");
    ([app.down, app.blocked, app.stranded], report.plans[0].resources.iter().any(|it| it.apply_fails))
}

#[test]
fn a_blocked_budget_fails_an_eks_roll_unless_it_is_forced() {
    assert_eq!(fate(&on_eks(ROOMY, json!({"release_version": "2"}))), ([No, No, No], false));
    let (answers, fails) = fate(&on_eks(STRICT, json!({"release_version": "2"})));
    assert_eq!((answers[1], fails), (Yes, true));
    let (answers, fails) =
        fate(&on_eks(STRICT, json!({"release_version": "2", "force_update_version": true})));
    assert_eq!((answers[1], fails), (Yes, false));
}

#[test]
fn a_roll_that_a_budget_fails_is_not_said_to_use_force() {
    let speaks_of_force =
        |report: Report| serde_json::to_string(&report).unwrap().contains("removed by force");
    assert!(speaks_of_force(on_eks(STRICT, json!({"release_version": "2", "force_update_version": true}))));
    assert!(!speaks_of_force(on_eks(STRICT, json!({"release_version": "2"}))));
    assert!(!speaks_of_force(on_aks(STRICT, &[pool(json!({"orchestrator_version": "1.33"}))])));
    assert!(!speaks_of_force(on_aks(STRICT, &[pool(Value::Null)])));
}

#[test]
fn eks_removes_nodes_whatever_the_budgets_say() {
    assert_eq!(fate(&on_eks(STRICT, Value::Null)), ([Yes, No, Yes], false));
    assert_eq!(fate(&on_eks(STRICT, json!({"scaling_config": sizes(1)}))), ([No, No, No], false));
    let taint = json!({"taint": [{"key": "a", "value": null, "effect": "NO_EXECUTE"}]});
    assert_eq!(fate(&on_eks(STRICT, taint)), ([Yes, No, Yes], false));
}

#[test]
fn a_template_version_that_the_plan_does_not_show_may_hold_a_smaller_machine() {
    let report = on_eks(ROOMY, json!({"launch_template": [{"id": "lt-1", "version": "2"}]}));
    assert_eq!(workload(&report, "app0").stranded, Maybe);
}

#[test]
fn a_snapshot_of_another_cluster_is_not_played() {
    let of_eks = |label: (&str, &str)| {
        play(plan(&[group(Value::Null)]), snapshot(ROOMY, &[("eks.amazonaws.com/nodegroup", "web"), label]))
    };
    let of_aks = |node_group: &str| play(plan(&[pool(Value::Null)]), aks_snapshot(ROOMY, node_group));
    let is_played = |report: Report| report.plans[0].workloads.is_some();
    assert!(is_played(of_eks(("eks.amazonaws.com/sourceLaunchTemplateId", "lt-1"))));
    assert!(!is_played(of_eks(("eks.amazonaws.com/sourceLaunchTemplateId", "lt-2"))));
    assert!(!is_played(of_eks(("topology.kubernetes.io/zone", "eu-west-1a"))));
    assert!(is_played(of_aks("mc_shop_prod_westeurope")));
    assert!(!is_played(of_aks("MC_shop_test_westeurope")));
}

#[test]
fn an_aks_snapshot_is_found_by_a_custom_or_cut_resource_group_or_by_its_pools() {
    let is_played = |changes: &[Value], snapshot| play(plan(changes), snapshot).plans[0].workloads.is_some();
    assert!(is_played(&[pool(Value::Null)], aks_snapshot(ROOMY, "shop-nodes")));
    assert!(is_played(&[pool(Value::Null)], snapshot(ROOMY, &[("kubernetes.azure.com/agentpool", "web")])));

    let long = "n".repeat(70);
    for (own, label) in [("Shop-Nodes", "shop-nodes"), (&long, &long[..63]), (&long, &long[..62])] {
        let body = json!({"id": AKS_ID, "name": "prod", "node_resource_group": own});
        let cluster = change("azurerm_kubernetes_cluster.prod", &body, Value::Null);
        assert!(is_played(&[cluster], aks_snapshot(ROOMY, label)), "{label}");
    }

    let mut body = pool_body();
    body["kubernetes_cluster_id"] = format!("{AKS_ID}{long}").into();
    let of_long_name = change("azurerm_kubernetes_cluster_node_pool.web", &body, Value::Null);
    assert!(is_played(&[of_long_name], aks_snapshot(ROOMY, &format!("MC_shop_prod{long}")[..63])));
}

#[test]
fn a_blocked_budget_fails_an_aks_roll_or_deletion() {
    let upgrade = || json!({"orchestrator_version": "1.33"});
    assert_eq!(fate(&on_aks(ROOMY, &[pool(upgrade())])), ([No, No, No], false));
    for edits in [upgrade(), Value::Null] {
        let (answers, fails) = fate(&on_aks(STRICT, &[pool(edits)]));
        assert_eq!((answers[1], fails), (Yes, true));
    }
    let mut spot = pool_body();
    spot["priority"] = json!("Spot");
    let spot = change("azurerm_kubernetes_cluster_node_pool.web", &spot, upgrade());
    let (answers, fails) = fate(&on_aks(STRICT, &[spot]));
    assert_eq!((answers[0], answers[1], fails), (Maybe, No, false));
}

#[test]
fn an_aks_pool_that_is_made_again_takes_its_pods_down_together() {
    assert_eq!(
        fate(&on_aks(Budget::None, &[pool(json!({"host_encryption_enabled": true}))])),
        ([Yes, No, No], false)
    );
    assert_eq!(
        fate(&on_aks(Budget::None, &[pool(json!({"fips_enabled": true}))])),
        ([Yes, No, Maybe], false)
    );
    assert_eq!(fate(&on_aks(Budget::None, &[pool(json!({"vm_size": "D2"}))])), ([Yes, No, Maybe], false));
}

fn new_proxy() -> Value {
    let system = json!({"name": "system", "node_count": 0, "max_count": 0, "auto_scaling_enabled": false});
    let before = json!({
        "id": AKS_ID, "name": "prod", "node_resource_group": "MC_shop_prod_westeurope",
        "default_node_pool": [system],
    });
    change("azurerm_kubernetes_cluster.main", &before, json!({"http_proxy_config": [{"no_proxy": ["a"]}]}))
}

#[test]
fn an_aks_cluster_setting_drains_a_pool_that_the_plan_leaves_alone() {
    let (answers, fails) = fate(&on_aks(STRICT, &[new_proxy(), pool(json!({}))]));
    assert_eq!((answers[1], fails), (Yes, true));
    // Here the pool is in another workspace, so only the node resource group ties the two together.
    assert_eq!(fate(&on_aks(STRICT, &[new_proxy()])).0[1], Yes);
}

#[test]
fn a_forced_aks_upgrade_bypasses_budgets_while_the_override_lasts() {
    let forced_until = |until: Value| {
        let before = json!({
            "id": AKS_ID, "name": "prod", "node_resource_group": "MC_shop_prod_westeurope",
            "upgrade_override": [{"force_upgrade_enabled": true, "effective_until": until}],
        });
        let cluster = change("azurerm_kubernetes_cluster.main", &before, json!({}));
        [cluster, pool(json!({"orchestrator_version": "1.33"}))]
    };
    let (lasting, over) =
        (forced_until(json!("2099-01-01T00:00:00Z")), forced_until(json!("2020-01-01T00:00:00Z")));
    assert_eq!(fate(&on_aks(ROOMY, &lasting)), ([Maybe, No, No], false));
    assert_eq!(fate(&on_aks(STRICT, &lasting)), ([Maybe, No, No], false));
    assert_eq!(fate(&on_aks(ROOMY, &over)), ([No, No, No], false));
    assert_eq!(fate(&on_aks(ROOMY, &forced_until(Value::Null))), ([Maybe, No, No], false));
    assert_eq!(fate(&on_aks(STRICT, &forced_until(Value::Null))), ([Maybe, Maybe, No], false));
}

#[test]
fn a_soak_that_alone_fills_the_timeout_fails_an_aks_apply() {
    let title_with_soak = |minutes: u32| {
        let mut body = pool_body();
        body["upgrade_settings"][0]["node_soak_duration_in_minutes"] = json!(minutes);
        let upgrade = change(
            "azurerm_kubernetes_cluster_node_pool.web",
            &body,
            json!({"orchestrator_version": "1.33"}),
        );
        let report = nodequake::analyze("plan.json", plan(&[upgrade]).as_bytes()).unwrap();
        let findings = &report.plans[0].resources[0].findings;
        let timeout = findings.iter().find(|finding| finding.rule == "aks-roll-timeout")?;
        assert!(timeout.remedies[0].code.as_ref().unwrap().contains("update = \"2h\""));
        Some((timeout.title.replace("The roll of `web` ", ""), timeout.apply_fails))
    };
    assert_eq!(title_with_soak(10), None);
    assert_eq!(title_with_soak(11), Some(("may outlast its timeout of 1 h".into(), false)));
    assert_eq!(title_with_soak(17), Some(("likely outlasts its timeout of 1 h".into(), false)));
    assert_eq!(title_with_soak(20), Some(("outlasts its timeout of 1 h".into(), true)));
}

#[test]
fn a_new_eks_node_has_the_label_of_its_own_image() {
    let image = "eks.amazonaws.com/nodegroup-image";
    let labels = [("eks.amazonaws.com/nodegroup", "web"), (image, "ami-1")];
    let mut snapshot: Value = serde_json::from_str(&snapshot(ROOMY, &labels)).unwrap();
    for pod in snapshot["items"].as_array_mut().unwrap().iter_mut().filter(|item| item["kind"] == "Pod") {
        pod["spec"]["nodeSelector"] = json!({image: "ami-1"});
    }
    let report = play(plan(&[group(json!({"release_version": "2"}))]), snapshot.to_string());
    assert_eq!(workload(&report, "app0").stranded, Maybe);
}

#[test]
fn a_link_has_the_same_workloads() {
    let of_eks = snapshot(STRICT, &[("eks.amazonaws.com/nodegroup", "web")]);
    let of_aks = aks_snapshot(STRICT, "MC_shop_prod_westeurope");
    for (changes, snapshot) in [
        (vec![group(json!({"release_version": "2", "labels": {"a": "b"}}))], &of_eks),
        (vec![pool(json!({"vm_size": "D2"}))], &of_aks),
        (vec![new_proxy(), pool(json!({}))], &of_aks),
    ] {
        let plan = plan(&changes);
        let mut batch = Batch::default();
        batch.add("plan.json", plan.as_bytes());
        batch.add("snapshot.json", snapshot.as_bytes());
        let pack = batch.finish();
        let options =
            LinkOptions { viewer_url: "https://viewer.example/", budget: usize::MAX, minimal: true };
        let opened = nodequake::analyze("link", link(&pack, &options).url.as_bytes()).unwrap();
        assert_eq!(fate(&opened), fate(&play(&plan, snapshot)));
    }
}
