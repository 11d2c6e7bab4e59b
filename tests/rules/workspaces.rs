//! What joins a plan with its drift, a cluster with its size, and the workspaces of one run.

use nodequake::internal::input::Batch;
use nodequake::internal::pack::{LinkOptions, link};
use nodequake::internal::words::review::{Avoidable, Review};
use nodequake::report::{Report, ResourceReport, Severity};
use serde_json::{Value, json};

fn entry(address: &str, actions: &[&str], before: Value, after: Value) -> Value {
    json!({"address": address, "change": {"actions": actions, "before": before, "after": after}})
}

fn unchanged(address: &str, mut body: Value) -> Value {
    body["unread"] = "UNREAD".into();
    entry(address, &["no-op"], body.clone(), body)
}

fn deleted(address: &str, body: Value) -> Value {
    entry(address, &["delete"], body, Value::Null)
}

fn plan(entries: &[Value]) -> String {
    json!({"format_version": "1.2", "resource_changes": entries}).to_string()
}

/// Also checks that the shortest link gives the same findings, and carries no value that nothing reads.
fn run(plans: &[(&str, String)]) -> Report {
    let mut batch = Batch::default();
    for (name, plan) in plans {
        batch.add(name, plan.as_bytes());
    }
    let url =
        link(&batch.finish(), &LinkOptions { viewer_url: "https://a.example/", budget: 1, minimal: true })
            .url;
    let carried = nodequake::internal::input::read("link", url.as_bytes()).unwrap();
    assert!(!format!("{carried:?}").contains("UNREAD"));
    let (report, opened) =
        (nodequake::analyze_all(plans.to_vec()), nodequake::analyze("link", url.as_bytes()).unwrap());
    let findings = |report: &Report| -> Vec<_> {
        report.plans.iter().flat_map(|plan| &plan.resources).flat_map(|it| it.findings.clone()).collect()
    };
    assert_eq!(findings(&opened), findings(&report));
    report
}

fn words(resource: &ResourceReport) -> String {
    resource.findings.iter().map(|finding| format!("{}. {}\n", finding.title, finding.explanation)).collect()
}

#[track_caller]
fn assert_says(resource: &ResourceReport, text: &str) {
    assert!(words(resource).contains(text), "{}", words(resource));
}

fn gke(project: &str) -> String {
    let cluster = json!({
        "name": "prod", "project": project, "location": "us-east1", "network": "main", "subnetwork": "nodes",
        "private_cluster_config": [{"enable_private_nodes": true}],
    });
    let pool = json!({
        "name": "web", "cluster": "prod", "project": project, "location": "us-east1", "node_count": 2,
        "node_locations": ["us-east1-b"],
    });
    plan(&[unchanged("google_container_cluster.a", cluster), unchanged("google_container_node_pool.a", pool)])
}

fn nat() -> String {
    let nat = json!({
        "name": "nat", "project": "shop", "region": "us-east1", "router": "router",
        "source_subnetwork_ip_ranges_to_nat": "ALL_SUBNETWORKS_ALL_IP_RANGES",
    });
    plan(&[deleted("google_compute_router_nat.a", nat)])
}

#[test]
fn a_gateway_in_one_workspace_is_joined_with_its_cluster_in_another() {
    let report =
        run(&[("network", nat()), ("prod", gke("shop")), ("test", gke("other")), ("again", gke("shop"))]);
    assert_says(&report.plans[0].resources[0], "which reaches `web` (2 nodes) in cluster `prod`.");
    assert_says(&report.plans[1].resources[0], "A change in `network` harms `prod`");
    assert_eq!(
        (report.plans[1].severity, &report.plans[1].harms),
        (Severity::Danger, &report.plans[0].harms)
    );
    assert_eq!(report.plans[2].severity, Severity::Calm);
}

fn group(name: &str, size: u32, machine: &str) -> Value {
    json!({
        "id": format!("prod:{name}"), "arn": format!("arn:aws:eks:eu-west-1:1:nodegroup/prod/{name}"),
        "cluster_name": "prod", "node_group_name": name, "subnet_ids": ["subnet-1"], "capacity_type": "ON_DEMAND",
        "instance_types": [machine], "scaling_config": [{"desired_size": size, "min_size": 0, "max_size": 9}],
    })
}

fn eks() -> Value {
    unchanged("aws_eks_cluster.a", json!({"name": "prod", "arn": "arn:aws:eks:eu-west-1:1:cluster/prod"}))
}

#[test]
fn on_aws_the_routes_lead_from_a_gateway_to_the_groups_of_another_workspace() {
    let network = |lost| {
        plan(&[
            lost,
            unchanged("aws_route_table.a", json!({"id": "rtb-1", "route": [{"nat_gateway_id": "nat-1"}]})),
            unchanged(
                "aws_route_table_association.a",
                json!({"route_table_id": "rtb-1", "subnet_id": "subnet-1"}),
            ),
        ])
    };
    let cluster = ("prod", plan(&[eks(), unchanged("aws_eks_node_group.a", group("web", 3, "m5.large"))]));
    let report =
        run(&[("network", network(deleted("aws_nat_gateway.a", json!({"id": "nat-1"})))), cluster.clone()]);
    assert_says(&report.plans[0].resources[0], "which reaches `web` (3 nodes) in cluster `prod`");
    assert_eq!(report.plans[1].severity, Severity::Danger);

    // The apply fails at the subnet, so the cluster stays as it is.
    let report = run(&[("network", network(deleted("aws_subnet.a", json!({"id": "subnet-1"})))), cluster]);
    assert!(report.plans[0].resources[0].apply_fails);
    assert_eq!(report.plans[1].severity, Severity::Calm);
}

#[test]
fn eks_has_its_nodes_and_its_quota_counted() {
    let replaced = entry(
        "aws_eks_node_group.a",
        &["create", "delete"],
        group("web", 3, "m5.large"),
        group("new", 2, "c6i.4xlarge"),
    );
    let other = unchanged("aws_eks_node_group.b", group("batch", 4, "t3.small"));
    let report = run(&[("plan", plan(&[eks(), replaced, other]))]);
    assert_says(&report.plans[0].resources[0], "6 → 32 vCPUs of On-Demand Standard, and up to 38 meanwhile");
    assert_says(&report.plans[0].resources[0], "Cluster `prod` goes 7 → 6 nodes");
}

#[test]
fn aks_has_its_nodes_and_its_quota_counted() {
    const ID: &str = "/subscriptions/s/resourceGroups/g/providers/p/managedClusters/prod";
    let cluster =
        json!({"id": ID, "name": "prod", "default_node_pool": [{"name": "system", "node_count": 2}]});
    let pool = |nodes: u32, size: &str| json!({"name": "web", "kubernetes_cluster_id": ID, "node_count": nodes, "vm_size": size, "temporary_name_for_rotation": "tmp"});
    for (after, text) in [
        (pool(3, "Standard_D8ds_v5"), "12 → 24 vCPUs of Ddsv5, and up to 48 meanwhile"),
        (
            pool(3, "Standard_E8-4s_v5"),
            "12 → 0 vCPUs of Ddsv5 and 0 → 24 vCPUs of Esv5, and up to 48 meanwhile",
        ),
        (pool(1, "Standard_D4ds_v5"), "Cluster `prod` goes 5 → 3 nodes"),
    ] {
        let change =
            entry("azurerm_kubernetes_cluster_node_pool.a", &["update"], pool(3, "Standard_D4ds_v5"), after);
        let report =
            run(&[("plan", plan(&[unchanged("azurerm_kubernetes_cluster.a", cluster.clone()), change]))]);
        assert_says(&report.plans[0].resources[0], text);
    }
}

#[test]
fn ignoring_what_a_controller_writes_avoids_all_that_the_line_does() {
    let side = |backends| json!({"name": "shop", "backend": backends});
    let (stored, live) = (side(json!([])), side(json!([{"group": "a", "max_rate": 0}])));
    let address = "google_compute_backend_service.a";
    let plan = json!({
        "format_version": "1.2",
        "resource_drift": [entry(address, &["update"], stored.clone(), live.clone())],
        "resource_changes": [entry(address, &["update"], live, stored)],
    });
    let plans = [("plan", plan.to_string())];
    run(&plans);
    let review = Review::of(&crate::support::results(plans));
    assert_eq!(review.problems.len(), 1);
    assert_eq!(review.problems[0].avoidable, Avoidable::Entirely);
    assert!(review.problems[0].fix.variants[0].code.as_ref().unwrap().contains("ignore_changes = [backend]"));
}

#[test]
fn what_is_undone_is_named_with_a_path_that_terraform_can_ignore() {
    let document = |effect: &str| json!({"Statement": [{"Effect": effect}]}).to_string();
    for (stored, live, says, ignored) in [
        (json!({"rule": []}), json!({"rule": [{"a": 1}, {"a": 2}]}), "erases 2 elements of `rule`", "[rule]"),
        (json!({"rule": [{"a": 1}]}), json!({"rule": [{"a": 2}]}), "sets back `rule.a`", "[rule]"),
        (
            json!({"spec": [{"size": 1}]}),
            json!({"spec": [{"size": null}]}),
            "puts back `size`",
            "[spec[0].size]",
        ),
        (json!({"flags": {}}), json!({"flags": {"a/b": "1"}}), "erases `flags.a/b`", "[flags[\"a/b\"]]"),
        (json!({"text": document("Allow")}), json!({"text": document("Deny")}), "sets back `text.", "[text]"),
    ] {
        let plan = json!({
            "format_version": "1.2",
            "resource_drift": [entry("acme_thing.a", &["update"], stored.clone(), live.clone())],
            "resource_changes": [entry("acme_thing.a", &["update"], live, stored)],
        });
        let report = run(&[("plan", plan.to_string())]);
        let resource = &report.plans[0].resources[0];
        assert_says(resource, says);
        let code = resource.findings[0].remedies[1].code.as_deref().unwrap();
        assert!(code.contains(&format!("ignore_changes = {ignored}")), "{code}");
    }
}
