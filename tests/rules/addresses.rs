//! A resource that is destroyed only because its address changed, and the `moved` blocks that avoid it.

use nodequake::report::{Impact, PlanReport};
use serde_json::json;

use crate::plans::{Entry, UNKNOWN, cluster, finding, fired, pool, report, resource};

/// Every distinct snippet that the findings on a changed address offer.
fn snippets(plan: &PlanReport) -> Vec<&str> {
    let findings = plan.resources.iter().flat_map(|resource| &resource.findings);
    let moves = findings.filter(|finding| finding.rule.ends_with("address-changed"));
    let mut snippets: Vec<&str> = moves.filter_map(|finding| finding.remedies[0].code.as_deref()).collect();
    snippets.dedup();
    snippets
}

fn moved_between(entries: &[Entry], from: &str, to: &str) -> Vec<Entry> {
    let old = entries.iter().map(|entry| entry.clone().inside(from).deleted());
    old.chain(entries.iter().map(|entry| entry.clone().inside(to).created())).collect()
}

fn module() -> Vec<Entry> {
    vec![
        cluster(),
        pool(),
        pool().at("google_container_node_pool.batch").set("name", "batch"),
        resource("google_compute_firewall.webhooks", json!({"name": "webhooks"})),
        resource("random_id.suffix", json!({"byte_length": 2})),
    ]
}

#[test]
fn a_renamed_module_gets_one_block_for_everything_in_it() {
    let plan = report(&moved_between(&module(), "gone", "own"));
    assert_eq!(snippets(&plan), ["moved {\n  from = module.gone\n  to   = module.own\n}"]);
    assert_eq!(finding(&plan.resources[3], "address-changed").impact, Impact::ResourceDestroyed);
}

/// Terraform refuses to move a module that is still called.
#[test]
fn a_module_that_stays_gets_a_block_for_every_resource_that_leaves_it() {
    let plan = report(&moved_between(&module(), "theirs", "own"));
    let [snippet] = snippets(&plan)[..] else { panic!("{:?}", snippets(&plan)) };
    assert_eq!(snippet.matches("moved {").count(), 5);
    assert!(snippet.contains("from = module.theirs.random_id.suffix\n  to   = module.own.random_id.suffix"));
}

#[test]
fn a_removed_module_is_not_moved_whole_if_part_of_it_is_really_deleted() {
    let mut entries = moved_between(&[pool()], "gone", "own");
    entries.push(resource("module.gone.google_compute_disk.old", json!({"name": "old"})).deleted());
    let plan = report(&entries);
    assert!(snippets(&plan)[0].contains("from = module.gone.google_container_node_pool.web\n"));
}

#[test]
fn a_shifted_index_gets_a_block_for_every_instance_that_stays() {
    let at = |index: u32| pool().at(&format!("google_container_node_pool.p[{index}]"));
    let plan = report(&[
        at(0).set("name", "a").actions(&["no-op"]),
        at(1).force("name", "b", "c"),
        at(2).set("name", "c").deleted(),
    ]);
    let block = |index: u32, name: &str| {
        format!(
            "moved {{\n  from = google_container_node_pool.p[{index}]\n  to   = google_container_node_pool.p[\"{name}\"]\n}}"
        )
    };
    assert_eq!(snippets(&plan), [format!("{}\n\n{}", block(0, "a"), block(2, "c"))]);
}

#[test]
fn a_namesake_somewhere_else_is_another_object() {
    let database =
        |address: &str, instance: &str| resource(address, json!({"name": "app", "instance": instance}));
    let pair = |instance| [database("a_b.old", "main").deleted(), database("a_b.new", instance).created()];
    assert!(fired(&report(&pair("main"))).contains(&"address-changed"));
    assert!(fired(&report(&pair(UNKNOWN))).contains(&"address-changed"));
    assert!(!fired(&report(&pair("other"))).contains(&"address-changed"));
}

#[test]
fn an_invisible_character_in_a_key_is_written_as_hcl_escapes_it() {
    let at = |name: &str| pool().at(&format!("google_container_node_pool.{name}[\"a\u{200f}b\"]"));
    let plan = report(&[at("old").deleted(), at("new").created()]);
    assert!(snippets(&plan)[0].contains(r#"from = google_container_node_pool.old["a\u200fb"]"#));
}

#[test]
fn a_snippet_that_would_hold_a_mask_is_left_out() {
    let at = |name: &str| pool().at(&format!("google_container_node_pool.{name}[\"k7Qz93hTw1xP\"]"));
    let secret = resource("a_b.user", json!({})).edit("password", "k7Qz93hTw1xP", "other-Zr81kd");
    let plan = report(&[at("old").deleted(), at("new").created(), secret]);
    let remedy = &finding(&plan.resources[0], "gke-address-changed").remedies[0];
    assert!(remedy.code.is_none() && remedy.text.contains("No snippet"), "{remedy:?}");
}
