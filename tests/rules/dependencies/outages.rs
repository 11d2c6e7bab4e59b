//! Outages that Terraform shows as a plain update, creation or deletion, as a reviewer reads them.

use super::cluster::{machine, maximum, networks, renamed, replaced_among};
use super::identity::{AGENT, grant, of_nodes};
use super::network::{firewall, nat, ranges};
use super::{beside_cluster, check};
use crate::plans::{Entry, cluster, pool, report, resource, to_json};
use crate::support::{self};
use nodequake::internal::words::review::Review;
use nodequake::report::Harm::{AccessLoss, DataLoss, Downtime};
use nodequake::report::Severity::{Calm, Caution, Danger};
use nodequake::report::{Evidence, Impact};
use serde_json::{Value, json};

fn review(entries: &[Entry]) -> Review {
    Review::of(&support::results_of("plan.json", to_json(entries)))
}

fn figures(entries: &[Entry]) -> Vec<String> {
    review(entries).facts.into_iter().map(|fact| fact.value).collect()
}

fn database() -> Entry {
    resource(
        "google_sql_database_instance.main",
        json!({"name": "orders", "database_version": "POSTGRES_16"}),
    )
}

#[test]
fn a_setting_of_the_cluster_that_stops_or_cuts_off_is_not_calm() {
    let evicting = json!([{"key": "a", "effect": "NO_EXECUTE"}]);
    check(&[pool().edit("node_config.taint", json!([]), evicting)], Danger, &[Downtime]);
    check(&[maximum(3)], Caution, &[]);
    let (one, both) = (&["10.1.0.0/24"][..], &["10.0.0.0/24", "10.1.0.0/24"][..]);
    assert_eq!(
        review(&[networks(both, one)]).headline,
        "`10.0.0.0/24` loses access to the control plane of `prod`"
    );
    check(&[networks(one, both)], Calm, &[]);
    let faster = cluster().edit("release_channel.channel", "REGULAR", "RAPID");
    assert_eq!(faster.report().impact, Impact::NodesRecreatedLater);
}

#[test]
fn what_a_cluster_depends_on_names_the_pools_that_it_reaches() {
    let deny = firewall("deny", "0.0.0.0/0", &[]).set("direction", "EGRESS").set("priority", 100);
    let policy = resource("google_project_iam_policy.a", json!({"project": "shop", "policy_data": "{}"}));
    // This gateway takes its region from the provider, so only its id tells it.
    let gateway = nat().set("region", Value::Null).set("id", "shop/us-east1/router/nat");
    for change in [
        deny.created(),
        policy.created(),
        gateway.deleted(),
        of_nodes("artifactregistry.reader").deleted(),
        grant("container.serviceAgent", AGENT).deleted(),
        ranges(&["spare"]),
    ] {
        let found = report(&beside_cluster(&[change])).resources.remove(0);
        assert!(
            found.severity == Danger && (found.apply_fails || found.harms.contains(&AccessLoss)),
            "{found:#?}"
        );
        assert_eq!(found.affects, ["google_container_cluster.main", "google_container_node_pool.web"]);
        assert!(
            found.findings[0].explanation.contains("This reaches `web` (6 nodes) in cluster `prod`: "),
            "{found:#?}"
        );
    }
}

#[test]
fn a_database_or_a_vm_says_what_happens_to_it() {
    let protected = database().set("deletion_protection", true).force("name", "orders", "orders-db");
    check(std::slice::from_ref(&protected), Danger, &[DataLoss, Downtime]);
    assert_eq!(
        review(&[protected]).headline,
        "The data in SQL database instance `orders` would be lost, but the apply fails"
    );
    let resized = [database().edit("settings.tier", "db-custom-2-7680", "db-custom-4-15360")];
    assert_eq!(review(&resized).headline, "`orders` restarts on a new machine");
    assert_eq!(review(&resized).facts, []);
    let longer = database().edit("settings.insights_config.query_string_length", 1024, 4500).report();
    assert_eq!((longer.harms, longer.findings[0].evidence), (vec![Downtime], Evidence::Likely));
    let vm = resource("google_compute_instance.a", json!({"name": "bastion", "current_status": "RUNNING"}));
    let headline = review(&[vm.edit("machine_type", "e2-small", "e2-medium")]).headline;
    assert_eq!(headline, "`bastion` would cause downtime, but the apply fails");
}

#[test]
fn a_lost_database_leads_whatever_else_happens() {
    let entries = [pool().roll(), of_nodes("viewer").deleted(), database().deleted()];
    assert!(review(&entries).headline.starts_with("The data in SQL database instance `orders` is lost"));
}

#[test]
fn a_cluster_without_nodes_is_a_full_outage() {
    let entries = replaced_among(&["web"]);
    assert_eq!(
        review(&entries).headline,
        "Pool `web` is destroyed, and a cluster is likely left with no nodes"
    );
    let with_a_revoke = [entries, vec![grant("container.serviceAgent", AGENT).deleted()]].concat();
    assert!(figures(&with_a_revoke).contains(&"6 → 0 → 3".into()));
}

#[test]
fn a_renamed_pool_starts_small_and_no_fix_keeps_it() {
    let entries = renamed("e2-medium");
    let title = &report(&entries).resources[0].findings;
    assert!(
        title
            .iter()
            .any(|finding| finding.title.ends_with("renamed to `web-2`, which starts with 3 of 6 nodes"))
    );
    assert!(figures(&entries).contains(&"Not as written".into()));
}

#[test]
fn a_new_machine_type_gives_its_architecture_and_its_vcpus() {
    check(&[machine("t2a-standard-8")], Danger, &[Downtime]);
    assert!(figures(&[machine("n2-standard-16")]).contains(&"48 → 96 vCPUs".into()));
}
