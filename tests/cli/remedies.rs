//! Resources that are shown as one still each get their own remedy, and an acceptance covers no more than it
//! says.

use serde_json::{Value, json};

use crate::harness::{Folder, plan};

fn replaced_pool(name: &str, nodes: u32) -> Value {
    let side = |account: &str, count: Value| {
        json!({
            "name": name, "node_count": count, "initial_node_count": 1, "node_locations": ["a"],
            "node_config": [{"service_account": account}],
        })
    };
    json!({
        "address": format!("google_container_node_pool.{name}"),
        "change": {
            "actions": ["delete", "create"], "before": side("old", json!(nodes)), "after": side("new", Value::Null),
            "replace_paths": [["node_config", 0, "service_account"]],
        },
    })
}

#[test]
fn each_member_of_a_group_gets_its_own_figure_and_snippet() {
    let folder = Folder::new()
        .with("plan.json", plan([replaced_pool("batch", 4), replaced_pool("web", 12)]).to_string());
    for format in ["text --all", "markdown"] {
        folder
            .run(&format!("explain plan.json --format {format}"))
            .says("Pools `batch` and `web` are destroyed")
            .says("Set `initial_node_count` of `batch` to 4.")
            .says("Set `initial_node_count` of `web` to 12.")
            .says("\"batch\" { # ... initial_node_count = 4 }")
            .says("\"web\" { # ... initial_node_count = 12 }");
    }
}

#[test]
fn accepting_a_roll_never_accepts_a_deletion() {
    for address in ["google_compute_instance_group_manager.web", "google_pubsub_schema.events"] {
        let deleted =
            json!({"address": address, "change": {"actions": ["delete"], "before": {"name": "web"}}});
        let run = |impact: &str| {
            let accepted = json!({"version": 1, "accepted": [{"address": address, "impact": impact, "reason": "planned"}]});
            Folder::new()
                .with("plan.json", plan([deleted.clone()]).to_string())
                .with("accepted.json", accepted.to_string())
                .run("explain plan.json --fail-on unknown --accept accepted.json")
        };
        run("nodes_recreated").exits(2).says("covers nothing");
        run("pool_destroyed").exits(0);
    }
}
