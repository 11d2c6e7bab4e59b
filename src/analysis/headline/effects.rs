//! What one plan really does, in a sentence for each impact that matters.

use std::collections::HashSet;

use crate::plan::{Address, CLUSTER, POOL};
use crate::report::prose::{all_nodes, code, count, list, nodes, times};
use crate::report::{
    Action, Evidence, Finding, Impact, PlanReport, Range, ResourceReport, RolloutStep, Status, Strategy,
};
use crate::rules::registry;

/// Findings that name a needless cause of a destruction. So do the perpetual ones.
const CAUSES: &[&str] =
    &["gke-keepers-module-only", "gke-address-changed", "gke-inline-pool-replaces-cluster"];
/// Other findings that a reader of the verdict alone must not miss, worst first.
const SURPRISES: &[&str] = &[
    "gke-replacement-starts-small",
    "gke-cpu-limits-off",
    "gke-surge-too-late",
    "gke-evicting-taint",
    "gke-storage-driver-off",
    "gke-control-plane-access",
];
const MOST_NOTABLE: usize = 2;
const LOST_BEFORE_FAILURE: &str = "gke-pool-lost-before-failure";
const GOES_WITH_CLUSTER: &str = "gke-pool-goes-with-cluster";

pub fn sentences(plan: &PlanReport) -> Vec<String> {
    let mut sentences = Vec::from_iter(failure(plan));
    let present = Impact::ALL.iter().filter(|&&impact| impact == plan.verdict || impact >= Impact::Unknown);
    sentences.extend(present.filter_map(|&impact| effect(plan, impact)));
    sentences.extend(notable(plan));
    sentences
}

fn has(resource: &ResourceReport, rule: &str) -> bool {
    resource.findings.iter().any(|finding| finding.rule == rule)
}

/// A pool that goes with its cluster suffers nothing else.
pub fn suffers(resource: &ResourceReport, impact: Impact) -> bool {
    resource.impact == impact
        || (resource.findings.iter().any(|finding| finding.impact == impact)
            && !has(resource, GOES_WITH_CLUSTER))
}

fn failure(plan: &PlanReport) -> Option<String> {
    let failing = listed(plan.resources.iter().filter(|resource| resource.apply_fails).map(name));
    let lost: Vec<_> = plan.resources.iter().filter(|resource| has(resource, LOST_BEFORE_FAILURE)).collect();
    let after = match lost.as_slice() {
        [] => String::new(),
        lost => format!(", but only after it has destroyed {}", destroyed_pools(lost)),
    };
    (!failing.is_empty()).then(|| format!("The apply is expected to fail at {failing}{after}."))
}

fn effect(plan: &PlanReport, impact: Impact) -> Option<String> {
    let of_impact = |finding: &&Finding| finding.impact == impact;
    let is_affected =
        |resource: &&ResourceReport| suffers(resource, impact) && !has(resource, LOST_BEFORE_FAILURE);
    let affected: Vec<&ResourceReport> = plan.resources.iter().filter(is_affected).collect();
    let findings: Vec<&Finding> =
        affected.iter().flat_map(|resource| &resource.findings).filter(of_impact).collect();
    if impact == Impact::None {
        let is_inferred = findings.iter().any(|finding| finding.evidence == Evidence::Likely);
        let is = if is_inferred { "should be" } else { "is" };
        return (plan.status == Status::Complete).then(|| format!("Nothing that runs {is} touched."));
    }
    let first = affected.first()?;
    let is_likely =
        !findings.is_empty() && findings.iter().all(|finding| finding.evidence == Evidence::Likely);
    let will = match is_likely {
        _ if all_fail(plan, &affected) => "would",
        true if impact == Impact::ControlPlane => "may",
        true => "will likely",
        false => "will",
    };
    let names = listed(affected.iter().map(|resource| name(resource)));
    let targets: Vec<Target> = affected.iter().flat_map(|resource| targets(resource, impact)).collect();
    let pools = listed(targets.iter().map(|target| target.name.clone()));
    let size = targets.iter().try_fold(Range::default(), |sum, target| Some(sum.plus(target.size?)));
    let is_gke = |resource: &&ResourceReport| is(resource, POOL) || is(resource, CLUSTER);
    Some(match impact {
        Impact::ClusterDestroyed => {
            format!(
                "It {will} destroy {}, with every node and pod{}.",
                the("cluster", &affected),
                reason(&affected)
            )
        }
        Impact::PoolDestroyed => {
            format!("It {will} destroy {}{}.", destroyed_pools(&affected), reason(&affected))
        }
        Impact::NodesRecreated if !affected.iter().any(is_gke) => {
            let vms = size
                .filter(|size| size.min > 1)
                .map_or("every VM".into(), |size| format!("all {}", count(size.min, "VM")));
            format!("Compute Engine {will} recreate {vms} of {names}.")
        }
        Impact::NodesRecreated => {
            let rolls = steps(first, impact).count();
            let is_one_pool =
                targets.len() == 1 && steps(first, impact).all(|step| step.pool.is_some() || is(first, POOL));
            let again = if is_one_pool && rolls > 1 { format!(", {}", times(rolls)) } else { String::new() };
            format!("GKE {will} recreate {} of {pools}{again}.", all_nodes(size))
        }
        Impact::NodesRemoved if !affected.iter().any(is_gke) => {
            format!("Compute Engine {will} remove VMs from {names}.")
        }
        Impact::NodesRemoved => format!("GKE {will} remove nodes from {pools}."),
        Impact::NodesRecreatedLater => {
            let mut later = affected.iter().flat_map(|resource| steps(resource, impact));
            let when = if later.all(|step| step.strategy == Some(Strategy::ShortLived)) {
                "within seven days"
            } else {
                "at the next maintenance window, or soon if it has none"
            };
            let which = size.map_or("nodes".into(), |size| all_nodes(Some(size)));
            format!("GKE {will} recreate {which} of {pools} {when}.")
        }
        Impact::Unknown => match findings.as_slice() {
            [only] if !only.perpetual => format!("{}.", only.title),
            _ => format!("Its full effect on {names} is not established."),
        },
        Impact::ControlPlane if is_likely => {
            format!("It {will} restart the control plane for {names}, and should recreate no node.")
        }
        Impact::ControlPlane => format!("It {will} restart the control plane of {names}; pods keep running."),
        Impact::Live => {
            let changed = attributes(findings.iter().flat_map(|finding| &finding.paths));
            format!("GKE {will} change {changed} live on {pools}, and recreate no node.")
        }
        Impact::NodesAdded => format!("It {will} {}.", additions(&affected)),
        Impact::ResourceDestroyed if plan.verdict == impact => format!("It {will} destroy {names}."),
        Impact::ResourceDestroyed | Impact::NotAssessed | Impact::None => return None,
    })
}

/// A pool that the plan keeps goes only if its cluster does.
fn all_fail(plan: &PlanReport, affected: &[&ResourceReport]) -> bool {
    let failing = plan.resources.iter().filter(|resource| resource.apply_fails);
    let failing: HashSet<&String> = failing.map(|resource| &resource.address).collect();
    affected.iter().all(|resource| {
        resource.apply_fails
            || (has(resource, GOES_WITH_CLUSTER)
                && resource.caused_by.iter().any(|cause| failing.contains(cause)))
    })
}

/// The title of a finding on one resource, or its rule's summary for several.
fn notable(plan: &PlanReport) -> Vec<String> {
    let is_shown = |finding: &Finding| finding.impact == plan.verdict;
    let findings = || {
        let pairs = plan
            .resources
            .iter()
            .flat_map(|resource| resource.findings.iter().map(move |finding| (resource, finding)));
        pairs.filter(|(_, finding)| {
            is_shown(finding)
                || (SURPRISES.contains(&finding.rule.as_str()) && plan.verdict < Impact::Unknown)
        })
    };
    let perpetual =
        findings().find(|(_, finding)| finding.perpetual).map(|(_, finding)| finding.rule.as_str());
    let sentence = |rule: &str| {
        let members: Vec<_> = findings().filter(|(_, finding)| finding.rule == rule).collect();
        if let [(_, only)] = members.as_slice() {
            return Some(format!("{}.", only.title));
        }
        let summary =
            members.first().and_then(|_| registry().into_iter().find(|known| known.id == rule))?.summary;
        let names = distinct(members.iter().map(|(resource, _)| name(resource)));
        Some(format!("{summary} ({}).", list(names)))
    };
    perpetual
        .into_iter()
        .chain(CAUSES.iter().chain(SURPRISES).copied())
        .filter_map(sentence)
        .take(MOST_NOTABLE)
        .collect()
}

fn name(resource: &ResourceReport) -> String {
    resource.name.as_ref().map_or_else(|| code(Address::lenient(&resource.address).local()), code)
}

fn is(resource: &ResourceReport, kind: &str) -> bool {
    Address::lenient(&resource.address).kind() == kind
}

fn distinct(items: impl Iterator<Item = String>) -> impl Iterator<Item = String> {
    let mut seen = HashSet::new();
    items.filter(move |item| seen.insert(item.clone()))
}

/// Pools of different clusters may share a name: "`web` (2 of that name) and `batch`".
fn listed(names: impl Iterator<Item = String>) -> String {
    let names: Vec<String> = names.collect();
    list(distinct(names.iter().cloned()).enumerate().map(|(position, name)| {
        // Only the first few are spelled out.
        match names.iter().take_while(|_| position < 4).filter(|other| **other == name).count() {
            ..2 => name,
            many => format!("{name} ({many} of that name)"),
        }
    }))
}

/// "the pool `a`", "the pools `a` and `b`".
fn the(noun: &str, resources: &[&ResourceReport]) -> String {
    let plural = if resources.len() > 1 { "s" } else { "" };
    format!("the {noun}{plural} {}", listed(resources.iter().map(|resource| name(resource))))
}

fn destroyed_pools(resources: &[&ResourceReport]) -> String {
    let targets: Vec<Target> =
        resources.iter().flat_map(|resource| targets(resource, Impact::PoolDestroyed)).collect();
    let size = targets.iter().try_fold(Range::default(), |sum, target| Some(sum.plus(target.size?)));
    let with = size.filter(|size| size.min > 0).map(|size| format!(", with {}", nodes(size)));
    let plural = if targets.len() > 1 { "s" } else { "" };
    format!(
        "the pool{plural} {}{}",
        listed(targets.into_iter().map(|target| target.name)),
        with.unwrap_or_default()
    )
}

/// Why a single resource is destroyed, unless a sentence of its own will say so.
fn reason(affected: &[&ResourceReport]) -> String {
    let [resource] = affected else { return String::new() };
    let is_told = |finding: &Finding| finding.perpetual || CAUSES.contains(&finding.rule.as_str());
    if resource.action == Action::NoOp {
        ", though the plan shows no change to it".into()
    } else if resource.findings.iter().any(is_told) || resource.forces_replacement.is_empty() {
        String::new()
    } else if let Some(cause) = resource.cause_chain.first() {
        format!(", because {} is replaced", code(Address::lenient(&cause.address).local()))
    } else {
        format!(", to change {}", attributes(resource.forces_replacement.iter()))
    }
}

/// "`labels` and `taint`", from the paths of leaves.
fn attributes<'a>(paths: impl Iterator<Item = &'a String>) -> String {
    let attribute = |path: &'a String| {
        let mut keys = path.split('.').filter_map(|key| key.split('[').next());
        code(
            keys.find(|key| !matches!(*key, "node_pool" | "node_config" | "node_pool_auto_config"))
                .unwrap_or(path),
        )
    };
    list(distinct(paths.map(attribute)))
}

fn additions(affected: &[&ResourceReport]) -> String {
    let (grown, created): (Vec<_>, Vec<_>) =
        affected.iter().copied().partition(|resource| resource.action == Action::Update);
    let (clusters, pools): (Vec<_>, Vec<_>) = created.into_iter().partition(|resource| is(resource, CLUSTER));
    let kinds = [("cluster", clusters), ("pool", pools)];
    let created = list(kinds.iter().filter(|(_, all)| !all.is_empty()).map(|(noun, all)| the(noun, all)));
    let grown = list(
        grown.iter().flat_map(|resource| targets(resource, Impact::NodesAdded)).map(|target| target.name),
    );
    let parts = [("create", created), ("add nodes to", grown)];
    list(parts.into_iter().filter(|(_, what)| !what.is_empty()).map(|(verb, what)| format!("{verb} {what}")))
}

/// A pool, an instance group or a whole cluster that suffers an impact.
struct Target {
    name: String,
    size: Option<Range>,
}

fn steps(resource: &ResourceReport, impact: Impact) -> impl Iterator<Item = &RolloutStep> {
    resource.rollout.iter().flat_map(|rollout| &rollout.steps).filter(move |step| step.impact == impact)
}

/// A cluster stands for the pools that its calls name, or for itself if a call is about them all.
fn targets(resource: &ResourceReport, impact: Impact) -> Vec<Target> {
    if !is(resource, CLUSTER) {
        // A roll that follows a resize meets other nodes than today's.
        let today = resource.rollout.as_ref().and_then(|rollout| rollout.nodes);
        let keeps_size = steps(resource, impact).all(|step| step.nodes == today);
        return vec![Target { name: name(resource), size: resource.nodes.filter(|_| keeps_size) }];
    }
    let mut whole = steps(resource, impact).filter(|step| step.pool.is_none()).peekable();
    if whole.peek().is_some() || steps(resource, impact).next().is_none() {
        return vec![Target {
            name: format!("the cluster {}", name(resource)),
            size: whole.find_map(RolloutStep::likely_nodes),
        }];
    }
    let mut seen = HashSet::new();
    let firsts = steps(resource, impact).filter(|step| seen.insert(&step.pool));
    firsts
        .filter_map(|step| Some(Target { name: code(step.pool.as_ref()?), size: step.likely_nodes() }))
        .collect()
}
