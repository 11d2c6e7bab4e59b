//! Remedies for users who call a published module instead of writing a pool.

use nodequake::internal::{input, pack};
use nodequake::report::{Remedy, Report};
use serde_json::{Value, json};

use crate::plans::{Entry, cluster, finding, pool, to_json};

const REGISTRY: &str = "terraform-google-modules/kubernetes-engine/google//modules/private-cluster";
const FABRIC: &str =
    "github.com/GoogleCloudPlatform/cloud-foundation-fabric//modules/gke-nodepool?ref=v51.0.0";
const IN_LIST: &str = r#"module.gke.google_container_node_pool.pools["web"]"#;
const IN_FABRIC: &str = "module.gke.google_container_node_pool.nodepool";
const LIST_VARIABLES: &[&str] =
    &["node_pools", "timeouts", "cluster_resource_labels", "enable_l4_ilb_subsetting"];
const FABRIC_VARIABLES: &[&str] = &["nodepool_config", "node_count", "node_config", "labels"];

fn call(source: &str, variables: &[&str]) -> Value {
    let variables: serde_json::Map<_, _> =
        variables.iter().map(|name| (name.to_string(), json!({}))).collect();
    json!({"source": source, "module": {"variables": variables}})
}

fn plan(entries: &[Entry], calls: Value) -> Vec<u8> {
    let mut plan: Value = serde_json::from_slice(&to_json(entries)).unwrap();
    plan["configuration"]["root_module"]["module_calls"] = calls;
    plan.to_string().into_bytes()
}

fn first_remedy(report: &Report, rule: &str) -> Remedy {
    finding(&report.plans[0].resources[0], rule).remedies[0].clone()
}

fn remedy(entry: Entry, call: Value, rule: &str) -> Remedy {
    first_remedy(&nodequake::analyze("plan", &plan(&[entry], json!({"gke": call}))).unwrap(), rule)
}

/// Forty nodes, one at a time, which takes up to 6 h 40 min.
fn slow(address: &str) -> Entry {
    let timeouts = json!({"create": "45m", "update": "45m"});
    pool()
        .at(address)
        .set("node_locations", json!(["a"]))
        .set("node_count", 40)
        .set("timeouts", timeouts)
        .roll()
}

fn starts_small(address: &str) -> Entry {
    pool().at(address).edit("node_count", 10, 1).force("node_config.spot", false, true)
}

#[test]
fn the_timeout_is_an_input_however_the_source_is_written() {
    for source in [
        REGISTRY,
        "registry.terraform.io/terraform-google-modules/kubernetes-engine/google",
        "git::https://example.com/mirror/terraform-google-kubernetes-engine.git//modules/safer-cluster?ref=v43",
        "git@github.com:terraform-google-modules/terraform-google-kubernetes-engine.git",
    ] {
        let remedy = remedy(slow(IN_LIST), call(source, LIST_VARIABLES), "gke-roll-timeout");
        assert!(
            remedy.text.contains(r#"In `module "gke"`: `timeouts = { update = "7h" }`."#),
            "{}",
            remedy.text
        );
        assert_eq!(remedy.code.unwrap(), "module \"gke\" {\n  # ...\n  timeouts = { update = \"7h\" }\n}");
    }
}

#[test]
fn the_timeout_keeps_the_user_s_others_and_suits_the_module_s_slowest_pool() {
    let quick =
        slow(IN_LIST).set("node_count", 15).set("timeouts", json!({"create": "90m", "update": "45m"}));
    let slowest = slow(r#"module.gke.google_container_node_pool.windows_pools["win"]"#).renamed("-win");
    let plan = plan(&[quick, slowest], json!({"gke": call(REGISTRY, LIST_VARIABLES)}));
    let remedy = first_remedy(&nodequake::analyze("plan", &plan).unwrap(), "gke-roll-timeout");
    assert!(remedy.code.unwrap().contains(r#"timeouts = { create = "90m", update = "7h" }"#));
}

#[test]
fn the_call_that_is_named_is_the_one_in_the_user_s_files() {
    let address = format!("module.platform.{}", IN_LIST.replace("gke.", "gke.module.inner."));
    let mut published = call(REGISTRY, LIST_VARIABLES);
    published["module"]["module_calls"] = json!({"inner": call("../beta-private-cluster", LIST_VARIABLES)});
    for (source, is_reachable) in [("./platform", true), ("example.com/acme/platform/google", false)] {
        let calls = json!({"platform": {"source": source, "module": {"module_calls": {"gke": published}}}});
        let report = nodequake::analyze("plan", &plan(&[slow(&address)], calls)).unwrap();
        let code = first_remedy(&report, "gke-roll-timeout").code;
        assert_eq!(code.is_some_and(|code| code.starts_with("module \"gke\"")), is_reachable, "{source}");
    }
}

#[test]
fn a_copy_in_the_user_s_files_is_known_by_its_variables() {
    let telling =
        ["node_pools_oauth_scopes", "ip_range_pods", "disable_legacy_metadata_endpoints", "timeouts"];
    let of_copy = remedy(slow(IN_LIST), call("./vendor/gke", &telling), "gke-roll-timeout");
    assert!(of_copy.code.unwrap().starts_with("module \"gke\""));
    let of_own = remedy(slow(IN_LIST), call("./gke", LIST_VARIABLES), "gke-roll-timeout");
    assert!(of_own.code.unwrap().starts_with("resource "));
}

#[test]
fn no_input_is_offered_that_the_module_does_not_have() {
    let old_release = remedy(slow(IN_LIST), call(REGISTRY, &["node_pools"]), "gke-roll-timeout");
    let fabric = remedy(slow(IN_FABRIC), call(FABRIC, FABRIC_VARIABLES), "gke-roll-timeout");
    let unknown = remedy(slow(IN_LIST), call("acme/gke/google", LIST_VARIABLES), "gke-roll-timeout");
    for remedy in [&old_release, &fabric, &unknown] {
        assert!(remedy.code.is_none() && remedy.text.contains("`timeouts.update`"), "{remedy:?}");
    }
    assert_eq!(fabric.title, "Shorten the roll, or apply again");
    assert!(fabric.text.contains("`nodepool_config.upgrade_settings`"), "{}", fabric.text);
}

#[test]
fn a_pool_s_size_goes_into_its_own_element_or_object() {
    let rule = "gke-replacement-starts-small";
    let in_list = remedy(starts_small(IN_LIST), call(REGISTRY, LIST_VARIABLES), rule);
    assert!(
        in_list.text.ends_with(r#"In `module "gke"`, set `node_count = 10` for `"web"` in `node_pools`."#)
    );
    let element = "    {\n      name = \"web\"\n      # ...\n      node_count = 10\n    },\n";
    assert!(in_list.code.unwrap().contains(element));

    let in_fabric = remedy(starts_small(IN_FABRIC), call(FABRIC, FABRIC_VARIABLES), rule);
    assert!(
        in_fabric.code.unwrap().contains("node_count = {\n    # ...\n    initial = 10\n    current = 10\n")
    );

    let repeated = IN_FABRIC.replace("gke.", "gke[\"web\"].");
    assert_eq!(remedy(starts_small(&repeated), call(FABRIC, FABRIC_VARIABLES), rule).code, None);
}

#[test]
fn each_module_is_given_its_own_name_for_a_setting() {
    let labelled =
        |address| pool().at(address).edit("node_config.resource_labels", json!({}), json!({"a": "b"}));
    let rule = "gke-pool-resource-labels";
    let text = remedy(labelled(IN_LIST), call(REGISTRY, LIST_VARIABLES), rule).text;
    assert!(text.contains("`cluster_resource_labels`"), "{text}");
    let text = remedy(labelled(IN_FABRIC), call(FABRIC, FABRIC_VARIABLES), rule).text;
    assert!(text.contains("that is `labels`") && !text.contains("cluster_resource_labels"), "{text}");

    let entry = cluster().inside("gke").force("enable_l4_ilb_subsetting", true, false);
    let source = FABRIC.replace("gke-nodepool", "gke-cluster-standard");
    let code = remedy(entry, call(&source, &["enable_features"]), "gke-ilb-subsetting").code.unwrap();
    assert!(code.contains("enable_features = {\n    # ...\n    l4_ilb_subsetting = true\n"), "{code}");
}

#[test]
fn a_link_keeps_the_remedy_and_nothing_of_the_source() {
    let source = "git::https://user:TOKEN-IN-SOURCE@example.com/terraform-google-kubernetes-engine.git";
    let read =
        input::read("plan", &plan(&[slow(IN_LIST)], json!({"gke": call(source, LIST_VARIABLES)}))).unwrap();
    assert!(!format!("{read:?}").contains("TOKEN-IN-SOURCE"));
    let link = pack::link(
        &read,
        &pack::LinkOptions { viewer_url: "https://example.com/", budget: 0, minimal: true },
    );
    let report = nodequake::analyze("link", link.url.as_bytes()).unwrap();
    assert!(
        first_remedy(&report, "gke-roll-timeout").code.unwrap().contains("timeouts = { update = \"7h\" }")
    );
}
