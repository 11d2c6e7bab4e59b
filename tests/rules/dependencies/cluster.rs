use nodequake::report::Harm::{AccessLoss, Downtime, Exposure};
use nodequake::report::Severity::{Calm, Caution, Danger};
use serde_json::{Value, json};

use super::check;
use crate::examples::Example;
use crate::plans::{Entry, UNKNOWN, cluster, finding, fired, pool, report};

pub fn networks(before: &[&str], after: &[&str]) -> Entry {
    let blocks = |ranges: &[&str]| ranges.iter().map(|range| json!({"cidr_block": range})).collect::<Value>();
    cluster().edit("master_authorized_networks_config.cidr_blocks", blocks(before), blocks(after))
}

pub fn machine(after: &str) -> Entry {
    pool().edit("node_config.machine_type", "n2-standard-8", after)
}

pub fn maximum(after: u32) -> Entry {
    pool().set("node_count", 12).edit("autoscaling.max_node_count", 20, after)
}

/// `web` is replaced by a smaller pool, in a cluster that lists these pools.
pub fn replaced_among(names: &[&str]) -> Vec<Entry> {
    let listed: Value =
        names.iter().map(|name| json!({"name": name, "node_count": 1, "node_locations": ["a"]})).collect();
    let replaced = pool().force("node_config.spot", false, true).edit("node_count", 2, 1);
    vec![replaced, cluster().set("node_pool", listed).actions(&["no-op"])]
}

pub fn renamed(machine_type: &str) -> Vec<Entry> {
    let new = pool().at("google_container_node_pool.new").renamed("-2").set("node_count", 1);
    vec![pool().deleted(), new.set("node_config.machine_type", machine_type).created()]
}

pub fn examples() -> Vec<Example> {
    let identity = |before: &str, after: &str| {
        vec![cluster().edit("workload_identity_config.workload_pool", before, after)]
    };
    vec![
        (
            "gke-control-plane-exposed",
            vec![networks(&["10.0.0.0/8"], &["0.0.0.0/0"])],
            vec![networks(&[], &["8.0.0.0/8"])],
        ),
        ("gke-workload-identity-off", identity("shop.svc.id.goog", ""), identity("", "shop.svc.id.goog")),
        ("gke-maximum-below-size", vec![maximum(3)], vec![maximum(12)]),
        ("gke-architecture-changes", vec![machine("t2a-standard-8")], vec![machine("t2d-standard-8")]),
        ("gke-no-nodes-left", replaced_among(&["web"]), replaced_among(&["web", "other"])),
        ("gke-pool-renamed", renamed("e2-medium"), renamed("a2-highgpu-1g")),
    ]
}

#[test]
fn only_a_range_that_nothing_covers_is_lost() {
    check(&[networks(&["10.0.0.0/24"], &["10.0.0.0/25", "10.0.0.128/25"])], Calm, &[]);
    check(&[networks(&["10.0.0.0/24"], &[UNKNOWN])], Danger, &[AccessLoss]);
    let lost = networks(&["10.0.0.0/24", "10.1.0.0/24"], &["10.1.0.0/16"]).report();
    assert_eq!(lost.findings[0].title, "`10.0.0.0/24` loses access to the control plane of `prod`");
    let list = json!([{"cidr_blocks": [{"cidr_block": "192.0.2.0/24"}]}]);
    check(
        &[cluster().edit("master_authorized_networks_config", list.clone(), json!([]))],
        Danger,
        &[Exposure],
    );
    check(&[cluster().edit("master_authorized_networks_config", json!([]), list)], Danger, &[AccessLoss]);
}

#[test]
fn taints_tags_and_the_metadata_server_have_harms() {
    check(
        &[pool().edit("node_config.taint", json!([]), json!([{"key": "a", "effect": "NO_EXECUTE"}]))],
        Danger,
        &[Downtime],
    );
    check(&[pool().edit("node_config.tags", json!(["a", "b"]), json!(["b"]))], Caution, &[AccessLoss]);
    check(&[pool().edit("node_config.tags", json!(["a", "b"]), json!(["c", "b", "a"]))], Calm, &[]);
    check(
        &[pool().edit("node_config.workload_metadata_config.mode", "GCE_METADATA", "GKE_METADATA")],
        Danger,
        &[AccessLoss],
    );
}

#[test]
fn capacity_is_given_only_where_every_pool_is_shown() {
    let plan = report(&replaced_among(&["web"]));
    let title = &finding(&plan.resources[0], "gke-no-nodes-left").title;
    assert_eq!(title, "Cluster `prod` goes 6 → 0 → 3 nodes: every pool goes before any comes back");
    let plan = report(&replaced_among(&["web", "other"]));
    assert!(finding(&plan.resources[0], "gke-pool-destroyed").explanation.ends_with("goes 7 → 1 → 4 nodes."));
    assert!(!fired(&report(&replaced_among(&[]))).contains(&"gke-no-nodes-left"));
    assert!(!fired(&report(&replaced_among(&["web"])[..1])).contains(&"gke-no-nodes-left"));
}

#[test]
fn vcpus_are_counted_by_family() {
    for (machine_type, figures) in [
        ("n2-standard-16", "48 → 96 vCPUs of N2, and up to 104 meanwhile"),
        ("n2-custom-2-4096", "48 → 12 vCPUs of N2, and up to 50 meanwhile"),
        ("custom-4-8192", "48 → 0 vCPUs of N2 and 0 → 24 vCPUs of N1"),
        ("e2-micro", "0 → 12 vCPUs of E2"),
        ("a2-highgpu-2g", "0 → 144 vCPUs of A2"),
    ] {
        let explanation = machine(machine_type).report().findings.remove(0).explanation;
        assert!(explanation.contains(figures), "{explanation}");
    }
    assert!(!machine("ct5lp-hightpu-4t").report().findings[0].explanation.contains("vCPUs"));
}
