use nodequake::report::Harm::{AccessLoss, Downtime, Exposure};
use nodequake::report::Severity::{Calm, Caution, Danger};
use serde_json::{Value, json};

use super::{KEY, NETWORK, beside_cluster, check, private_cluster};
use crate::examples::Example;
use crate::plans::{Entry, report, resource};

pub fn firewall(action: &str, source: &str, ports: &[&str]) -> Entry {
    let body = json!({
        "name": "rule", "project": "shop", "network": NETWORK, "source_ranges": [source],
        "target_tags": ["node"], action: [{"protocol": "tcp", "ports": ports}],
    });
    resource("google_compute_firewall.a", body)
}

fn regional(address: &str, name: &str) -> Entry {
    resource(address, json!({"name": name, "project": "shop", "region": "us-east1"}))
}

pub fn nat() -> Entry {
    let nat = regional("google_compute_router_nat.a", "nat").set("router", "router");
    nat.set("source_subnetwork_ip_ranges_to_nat", "ALL_SUBNETWORKS_ALL_IP_RANGES")
}

fn subnetwork(name: &str) -> Entry {
    regional("google_compute_subnetwork.a", name)
}

pub fn ranges(after: &[&str]) -> Entry {
    let listed = |names: &[&str]| {
        names.iter().map(|name| json!({"range_name": name, "ip_cidr_range": name})).collect::<Value>()
    };
    subnetwork("nodes").edit("secondary_ip_range", listed(&["pods", "spare"]), listed(after))
}

fn cleanup(before: &str, after: &str) -> Entry {
    let repository = resource("google_artifact_registry_repository.a", json!({"repository_id": "images"}));
    repository.set("cleanup_policies.action", "DELETE").edit(
        "cleanup_policies.condition.older_than",
        before,
        after,
    )
}

pub fn examples() -> Vec<Example> {
    let pair =
        |rule, fires: Entry, near_miss: Entry| (rule, beside_cluster(&[fires]), beside_cluster(&[near_miss]));
    let removed = |rule, entry: Entry| pair(rule, entry.clone().deleted(), entry.created());
    let key = || resource("google_kms_crypto_key.a", json!({"id": KEY, "name": "secrets"}));
    let version = |before, after| {
        resource("google_kms_crypto_key_version.a", json!({"crypto_key": KEY})).edit("state", before, after)
    };
    let access = |on: bool| subnetwork("nodes").edit("private_ip_google_access", !on, on);
    let deny = || firewall("deny", "0.0.0.0/0", &[]);
    vec![
        pair("network-in-use", subnetwork("nodes").deleted(), subnetwork("other").deleted()),
        pair("secondary-range-refused", ranges(&["spare"]), ranges(&["pods"])),
        pair("private-google-access-off", access(false), access(true)),
        removed("address-released", regional("google_compute_address.a", "ingress")),
        removed("nat-lost", nat()),
        pair(
            "nat-drops-connections",
            nat().edit("min_ports_per_vm", 512, 64),
            nat().edit("min_ports_per_vm", 64, 512),
        ),
        removed("firewall-allows-less", firewall("allow", "10.0.0.0/8", &["80"])),
        pair("firewall-denies-more", deny().created(), deny().set("priority", 2000).created()),
        pair(
            "firewall-open-to-world",
            firewall("allow", "0.0.0.0/0", &["22"]).created(),
            firewall("allow", "0.0.0.0/0", &["80", "443"]).created(),
        ),
        removed("firewall-removal-harmless", deny()),
        removed("kms-key-destroyed", key()),
        pair("kms-version-disabled", version("ENABLED", "DISABLED"), version("DISABLED", "ENABLED")),
        pair(
            "kms-name-never-freed",
            key().force("purpose", "A", "B"),
            key().force("name", "secrets", "other"),
        ),
        pair("registry-cleanup-deletes", cleanup("30d", "86400s"), cleanup("86400s", "30d")),
    ]
}

#[test]
fn another_rule_may_still_allow_the_traffic() {
    let deleted = || firewall("allow", "10.1.0.0/16", &["80", "8000-8100"]).deleted();
    let other = |ports: &[&str]| {
        firewall("allow", "10.0.0.0/8", ports).at("google_compute_firewall.b").set("name", "b")
    };
    check(&beside_cluster(&[deleted(), other(&["1-9000"]).actions(&["no-op"])]), Calm, &[]);
    check(&beside_cluster(&[deleted(), other(&["1-8050"]).actions(&["no-op"])]), Danger, &[AccessLoss]);
    check(&beside_cluster(&[deleted(), other(&["1-9000"]).created()]), Caution, &[AccessLoss]);
}

#[test]
fn a_rule_for_the_same_machines_is_found_among_hundreds_for_others() {
    let rule = |name: &str, tag: &str| {
        let rule = firewall("allow", "10.1.0.0/16", &["80"]).at(&format!("google_compute_firewall.{name}"));
        rule.set("name", name).set("target_tags", json!([tag]))
    };
    let closed_rows = |tag_of_last: &str| {
        let mut entries = vec![rule("gone", "web").deleted()];
        entries.extend((0..300).map(|index| rule(&format!("other{index}"), "db").actions(&["no-op"])));
        entries.push(rule("last", tag_of_last).actions(&["no-op"]));
        report(&entries).resources[0].access.len()
    };
    assert_eq!(closed_rows("web"), 0);
    assert_eq!(closed_rows("db"), 1);
}

#[test]
fn only_what_is_newly_open_is_an_exposure() {
    let ssh = |source| firewall("allow", source, &["22"]);
    check(&[ssh("0.0.0.0/0").edit("allow.ports", json!(["22"]), json!(["22", "443"]))], Calm, &[]);
    check(
        &[ssh("").edit("source_ranges", json!(["10.0.0.0/8"]), json!(["0.0.0.0/1", "128.0.0.0/1"]))],
        Danger,
        &[Exposure],
    );
    check(&[ssh("::/0").edit("disabled", true, false)], Danger, &[Exposure]);
    check(&[ssh("0.0.0.0/0").set("direction", "EGRESS").created()], Calm, &[]);
}

#[test]
fn a_gateway_serves_only_the_private_nodes_of_its_routers_network() {
    let router = |network: &str| {
        regional("google_compute_router.a", "router").set("network", network).actions(&["no-op"])
    };
    let affected = |entries: &[Entry]| report(&beside_cluster(entries)).resources[0].affects.len();
    assert_eq!(affected(&[nat().deleted(), router("main")]), 2);
    assert_eq!(affected(&[nat().deleted(), router("other")]), 0);
    check(&[router("main").deleted(), nat().actions(&["no-op"])], Danger, &[AccessLoss, Downtime]);
}

#[test]
fn a_subnetwork_can_go_with_its_cluster() {
    assert!(!report(&[subnetwork("nodes").deleted(), private_cluster().deleted()]).resources[0].apply_fails);
}

fn other(entry: Entry, name: &str) -> Entry {
    entry.at(&format!("google_compute_firewall.{name}")).set("name", name).actions(&["no-op"])
}

#[test]
fn a_lifted_denial_exposes_what_stood_behind_it() {
    let denial = || firewall("deny", "0.0.0.0/0", &[]).set("priority", 500).deleted();
    let exposed = [denial(), other(firewall("allow", "0.0.0.0/0", &["22"]), "ssh")];
    check(&exposed, Danger, &[Exposure]);
    assert_eq!(report(&exposed).resources[0].findings.len(), 1);
    check(&[denial(), other(firewall("allow", "10.0.0.0/8", &["22"]), "ssh")], Calm, &[]);
}

#[test]
fn a_denial_for_a_part_of_the_traffic_undoes_a_weaker_rule() {
    let beside = |source: &str, priority: u32| {
        let allow = || firewall("allow", "10.0.0.0/8", &["80"]);
        let denial = firewall("deny", source, &["80"]).set("target_tags", json!(["db"]));
        let stand_in = other(allow().set("priority", 2000), "rest");
        beside_cluster(&[allow().deleted(), stand_in, other(denial.set("priority", priority), "no")])
    };
    check(&beside("10.1.0.0/16", 1500), Danger, &[AccessLoss]);
    check(&beside("10.1.0.0/16", 500), Calm, &[]);
    check(&beside("192.0.2.0/24", 1500), Calm, &[]);
}

#[test]
fn a_denial_counts_unless_one_as_strong_stands() {
    let beside = |priority: u32| {
        let deny = || firewall("deny", "0.0.0.0/0", &[]);
        beside_cluster(&[
            deny().set("priority", 500).created(),
            other(deny().set("priority", priority), "no"),
        ])
    };
    check(&beside(65_000), Danger, &[AccessLoss]);
    check(&beside(100), Calm, &[]);
}

#[test]
fn only_a_rule_that_surely_allows_the_traffic_stands_in() {
    let allow = || firewall("allow", "10.0.0.0/8", &["80"]);
    let elsewhere = allow().set("network", "projects/other/global/networks/main");
    for stand_in in [
        elsewhere,
        allow().set("destination_ranges", json!(["10.1.0.0/16"])),
        allow().set("priority", 2000).mark("priority"),
    ] {
        check(&beside_cluster(&[allow().deleted(), other(stand_in, "rest")]), Danger, &[AccessLoss]);
    }
}

#[test]
fn a_change_is_found_at_the_end_of_thousands_of_ranges() {
    let ranges = |last: &[&str]| {
        let many = (0..3000).map(|index| format!("10.{}.{}.1/32", index / 256, index % 256));
        many.chain(last.iter().map(ToString::to_string)).collect::<Value>()
    };
    let edit = |old, new| beside_cluster(&[firewall("allow", "", &["22"]).edit("source_ranges", old, new)]);
    check(&edit(ranges(&["192.0.2.0/24"]), ranges(&[])), Danger, &[AccessLoss]);
    check(&edit(ranges(&[]), ranges(&["0.0.0.0/0"])), Danger, &[Exposure]);
}

#[test]
fn only_a_denial_that_stands_already_covers_a_new_opening() {
    let harms_beside = |denial: Entry| {
        let opening = firewall("allow", "0.0.0.0/0", &["22"]).created();
        report(&[opening, denial]).resources.remove(0).harms
    };
    let denial = || other(firewall("deny", "0.0.0.0/0", &["22"]).set("priority", 500), "no");
    assert_eq!(harms_beside(denial()), []);
    assert_eq!(harms_beside(denial().created()), [Exposure]);
}
