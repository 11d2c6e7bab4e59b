//! EKS and AKS.

mod aks;
mod eks;
mod labels;

use nodequake::report::{Impact, ResourceReport};
use serde_json::json;

use crate::examples::Example;
use crate::plans::{Entry, UNKNOWN, report, resource};
use crate::support::{read, root};

pub fn examples() -> Vec<Example> {
    [eks::examples(), aks::examples()].concat()
}

/// An example whose two plans have one entry each.
fn pair(rule: &'static str, fires: Entry, near_miss: Entry) -> Example {
    (rule, vec![fires], vec![near_miss])
}

fn first(entries: &[Entry]) -> ResourceReport {
    report(entries).resources.remove(0)
}

/// The nodes, waves, peak of extra VMs and lowest capacity of the first roll.
fn figures(resource: &ResourceReport) -> [Option<u32>; 4] {
    let step = resource.rollout.as_ref().unwrap().steps.iter().find(|step| step.recreates_nodes).unwrap();
    [step.nodes.map(|nodes| nodes.min), step.waves, step.peak_extra_vms, step.lowest_capacity]
}

fn base(kind: &str) -> Entry {
    match kind {
        "aws_eks_node_group" => eks::group(),
        "aws_eks_cluster" => eks::cluster(),
        "aws_autoscaling_group" => eks::scaling_group(),
        "azurerm_kubernetes_cluster" => aks::cluster(),
        "azurerm_kubernetes_cluster_node_pool" => aks::pool(),
        _ => resource(&format!("{kind}.main"), json!({})),
    }
}

fn attributes() -> Vec<[String; 3]> {
    let table = String::from_utf8(read(root().join("tests/rules/clouds/attributes.tsv"))).unwrap();
    let columns = |line: &str| line.split('\t').map(String::from).collect::<Vec<_>>().try_into().unwrap();
    table.lines().skip(1).map(columns).collect()
}

/// Here the rules say more than the table, which knows no harms and no conditions.
const SHARPER: &[&str] = &[
    "api_server_access_profile.authorized_ip_ranges",
    "local_account_disabled",
    "max_instance_lifetime",
    "vpc_config.public_access_cidrs",
    "mixed_instances_policy.instances_distribution.on_demand_base_capacity",
    "mixed_instances_policy.instances_distribution.on_demand_percentage_above_base_capacity",
];

#[test]
fn every_attribute_has_its_listed_effect_by_a_rule_that_names_it() {
    let attributes = attributes();
    assert!(attributes.len() > 400);
    for [kind, path, impact] in attributes.iter().filter(|[_, path, _]| !SHARPER.contains(&path.as_str())) {
        let resource = base(kind).edit(path, "1", "2").report();
        assert_eq!(resource.impact.as_str(), impact, "{kind} {path}");
        assert!(resource.findings.iter().all(|it| !it.rule.ends_with("-unknown-change")), "{kind} {path}");
    }
}

#[test]
fn a_hidden_value_or_block_never_calms_a_disruption() {
    let masked = "(sensitive value)";
    for [kind, path, impact] in attributes() {
        if impact.parse::<Impact>().unwrap() < Impact::Disrupted {
            continue;
        }
        let block = path.split('.').next().unwrap();
        let set = base(&kind).set(&path, "1");
        for entry in [
            set.clone().edit(&path, "1", UNKNOWN),
            set.clone().edit(&path, "1", masked),
            set.edit(block, json!([{"other": "1"}]), UNKNOWN),
        ] {
            assert!(entry.report().impact >= Impact::Unknown, "{kind} {path}");
        }
    }
}
