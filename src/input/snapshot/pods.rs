//! Reads the pods, and sorts them by what they have in common.

use super::SnapshotError;
use super::item::{Object, Objects};
use super::owners::Owners;
use super::requests;
use super::volumes::Volumes;
use super::wire::{self, Labels, NodeSelector, PodSpec};
use crate::groups::{Distinct, Map};
use crate::plan::Text;
use crate::snapshot::{Keeper, Need, Pod, Requirement, Snapshot, Template, Toleration};

/// How the names of the schedulers end that apply the usual filters and no others.
const USUAL_SCHEDULERS: &[&str] = &["default-scheduler", "optimize-utilization-scheduler"];

/// A template whose selectors of other pods are not yet resolved.
#[derive(PartialEq, Eq, Hash)]
pub struct Draft<'a> {
    pub template: Template,
    pub affinity: &'a [wire::PodTerm],
    pub anti_affinity: &'a [wire::PodTerm],
    pub spread: Vec<&'a wire::PodTerm>,
    pub ports: Vec<HostPort>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct HostPort {
    pub number: u32,
    pub protocol: Text,
    /// `None` for every address.
    pub address: Option<Text>,
}

/// The drafts, and for each of the snapshot's pods its labels. A pod's `template` is the index of its draft.
pub struct Drafts<'a> {
    pub drafts: Distinct<Draft<'a>>,
    pub labels: Vec<&'a Labels>,
}

pub fn read<'a>(objects: &'a Objects, snapshot: &mut Snapshot) -> Result<Drafts<'a>, SnapshotError> {
    let (owners, volumes) = (Owners::new(objects), Volumes::new(objects));
    let nodes: Map<&str, usize> =
        snapshot.nodes.iter().enumerate().map(|(index, node)| (node.name.as_str(), index)).collect();
    let mut workloads = Distinct::default();
    let mut found = Drafts { drafts: Distinct::default(), labels: Vec::new() };
    let mut seen = Distinct::default();
    for Object { spec, metadata, status } in &objects.pods {
        if status.is_over(metadata) || !seen.insert((&metadata.namespace, &metadata.name)) {
            continue;
        }
        let node = nodes.get(spec.node_name.as_str()).copied();
        let mut workload = owners.workload_of(metadata);
        // A step of a workflow or a Spark driver runs to its end, and its owner may not start it again.
        if workload.keeper == Keeper::Replicas
            && matches!(spec.restart_policy.as_str(), "Never" | "OnFailure")
        {
            workload.keeper = Keeper::Job(None);
        }
        let keeper = workload.keeper;
        // A DaemonSet's pod for a node that is not there competes with nothing.
        if keeper.is_resident() && node.is_none() {
            continue;
        }
        snapshot.lacks_some_nodes |= node.is_none() && !spec.node_name.is_empty();
        let mut template =
            Template { workload: workloads.position_or_insert(workload), ..Template::default() };
        let zone = node.map(|node| snapshot.nodes[node].zone());
        volumes.add_to(&mut template, spec, &metadata.namespace, zone);
        let template = found.drafts.position_or_insert(draft(spec, keeper, template)?);
        snapshot.pods.push(Pod { template, node, is_unready: node.is_none() || !status.is_ready() });
        found.labels.push(&metadata.labels);
    }
    snapshot.workloads = workloads.into_iter().collect();
    Ok(found)
}

fn draft<'a>(spec: &'a PodSpec, keeper: Keeper, mut template: Template) -> Result<Draft<'a>, SnapshotError> {
    template.requests = requests::of_pod(spec)?;
    template.priority = spec.priority;
    template.node_selector =
        spec.node_selector.iter().map(|(key, value)| Requirement::equals(key, value)).collect();
    template.tolerations = spec.tolerations.iter().filter_map(toleration).collect();
    let ports = host_ports(spec);
    // A DaemonSet replaces the affinity of each pod with the name of its node.
    if keeper.is_resident() {
        template.need = None;
    } else {
        template.node_affinity = spec.affinity.node_affinity.required.as_ref().map(NodeSelector::terms);
        template.need = template.need.or(need_of_scheduling(spec));
    }
    let mut spread: Vec<_> = spec.topology_spread_constraints.iter().collect();
    spread.retain(|constraint| constraint.when_unsatisfiable != "ScheduleAnyway");
    Ok(Draft {
        template,
        affinity: &spec.affinity.pod_affinity.required,
        anti_affinity: &spec.affinity.pod_anti_affinity.required,
        spread,
        ports,
    })
}

fn need_of_scheduling(spec: &PodSpec) -> Option<Need> {
    if !spec.resource_claims.is_empty() {
        return Some(Need::DeviceClaim);
    }
    let scheduler = &spec.scheduler_name;
    let is_usual = scheduler.is_empty() || USUAL_SCHEDULERS.iter().any(|usual| scheduler.ends_with(usual));
    if is_usual { None } else { Some(Need::OtherScheduler) }
}

fn toleration(wire: &wire::Taint) -> Option<Toleration> {
    let evicts = match wire.effect.as_str() {
        "" => None,
        "NoExecute" => Some(true),
        "NoSchedule" => Some(false),
        _ => return None,
    };
    let value = if wire.operator == "Exists" { None } else { Some(wire.value.to_string()) };
    Some(Toleration { key: wire.key.to_string(), value, evicts, expires: wire.toleration_seconds.is_some() })
}

fn host_ports(spec: &PodSpec) -> Vec<HostPort> {
    let sidecars = spec.init_containers.iter().filter(|container| container.restart_policy == "Always");
    let mut ports = Vec::new();
    for port in spec.containers.iter().chain(sidecars).flat_map(|container| &container.ports) {
        if port.host_port > 0 {
            let protocol = if port.protocol.is_empty() { "TCP".into() } else { port.protocol.clone() };
            let is_everywhere = port.host_ip.is_empty() || port.host_ip == "0.0.0.0";
            let address = if is_everywhere { None } else { Some(port.host_ip.clone()) };
            ports.push(HostPort { number: port.host_port, protocol, address });
        }
    }
    ports
}
