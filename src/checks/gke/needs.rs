//! What clusters and pools depend on, in the terms by which other folders' rules look them up.

use super::pool::Pool;
use super::scope::DEFAULT_POOL;
use super::{fleet, place};
use crate::checks::dependencies::links;
use crate::checks::managed::clusters::Fleet;
use crate::groups::Distinct;
use crate::judge::dependents::{Dependent, Need};
use crate::judge::{AssessedPlan, ResourceChange, identity, paths};
use crate::plan::{Action, Resource, Value};

const AUTO_PROVISIONING: &str = "cluster_autoscaling.auto_provisioning_defaults";
const MORE_POD_RANGES: &str = "ip_allocation_policy.additional_pod_ranges_config.pod_range_names";

const OF_POOLS: &[&str] = &[
    "node_config.service_account",
    "node_config.tags",
    "node_config.boot_disk_kms_key",
    "network_config.enable_private_nodes",
    "network_config.pod_range",
    "network_config.subnetwork",
];

const OF_CLUSTERS: &[&str] = &[
    "network",
    "subnetwork",
    "ip_allocation_policy.cluster_secondary_range_name",
    "ip_allocation_policy.services_secondary_range_name",
    "ip_allocation_policy.additional_pod_ranges_config",
    "private_cluster_config.enable_private_nodes",
    "private_cluster_config.master_ipv4_cidr_block",
    "workload_identity_config.workload_pool",
    "database_encryption",
    "cluster_autoscaling.enabled",
    "cluster_autoscaling.auto_provisioning_defaults.service_account",
    "cluster_autoscaling.auto_provisioning_defaults.boot_disk_kms_key",
    "node_pool_auto_config.network_tags",
];

pub fn context() -> Vec<String> {
    let mut context = paths(&[OF_POOLS, OF_CLUSTERS].concat());
    context.extend(OF_POOLS.iter().map(|path| format!("node_pool.{path}")));
    context
}

pub fn dependents(plan: &AssessedPlan) -> Vec<Dependent> {
    fleet::all(plan).iter().flat_map(of_fleet).collect()
}

/// The values with which the resource runs after the apply. An update changes hardly any that matter here.
fn running(resource: &Resource) -> Option<&Value> {
    match resource.action {
        Action::Delete => None,
        Action::Create | Action::Replace => Some(&resource.after),
        _ => Some(&resource.before),
    }
}

fn stays(change: &ResourceChange) -> bool {
    change.resource.action != Action::Create && !change.resource.is_destroyed()
}

fn of_fleet(fleet: &Fleet) -> Vec<Dependent> {
    let cluster = fleet.cluster.and_then(|change| running(change.resource)).unwrap_or(&Value::NotShown);
    let cluster_index = fleet.cluster.map(|change| change.index);
    let mut dependents = Vec::new();
    if let Some(change) = fleet.cluster {
        if change.resource.action == Action::Delete {
            return dependents;
        }
        dependents.push(of_cluster(change, cluster));
        let managed: Distinct<&str> =
            fleet.pools.iter().filter_map(|pool| identity::plain_name(pool.resource)).collect();
        for pool in cluster.list("node_pool").unwrap_or_default() {
            let name = pool.text("name").unwrap_or(DEFAULT_POOL);
            if !managed.contains(name) {
                let site = Site::new(cluster, cluster, stays(change));
                dependents.push(site.pool(pool, name, change.index, None));
            }
        }
    }
    for change in &fleet.pools {
        let Some(pool) = running(change.resource) else { continue };
        let site = Site::new(cluster, pool, stays(change) && fleet.cluster.is_none_or(stays));
        let name = change.short_name();
        dependents.push(site.pool(pool, name, change.index, cluster_index));
    }
    dependents
}

fn of_cluster(change: &ResourceChange, cluster: &Value) -> Dependent {
    let site = Site::new(cluster, cluster, stays(change));
    let mut needs = site.shared_needs();
    needs.extend(site.placement(&Value::NotShown));
    if cluster.text("database_encryption.state") != Some("DECRYPTED") {
        needs.extend(key_needs(cluster.text("database_encryption.key_name")));
    }
    let is_on = |flag: &str| cluster.flag(flag) == Some(true);
    if is_on("enable_autopilot") || is_on("cluster_autoscaling.enabled") {
        let tags = cluster.texts("node_pool_auto_config.network_tags.tags").collect();
        needs.extend(site.node_needs(cluster.get(AUTO_PROVISIONING), tags));
    }
    // Without the list of pools, the cluster's own `node_config` stands for its default pool.
    if cluster.list("node_pool").is_none_or(<[_]>::is_empty) && !is_on("remove_default_node_pool") {
        let config = cluster.get("node_config").filter(|config| !config.is_empty());
        needs.extend(site.node_needs(config, cluster.texts("node_config.tags").collect()));
    }
    let name = change.short_name();
    Dependent { resource: change.index, cluster: None, name: name.into(), is_pool: false, nodes: None, needs }
}

/// Where a cluster's nodes run.
struct Site<'a> {
    cluster: &'a Value,
    project: String,
    region: String,
    network: Option<String>,
    /// The nodes are there before, during and after the apply.
    stays: bool,
}

impl<'a> Site<'a> {
    /// `located` is the cluster or a pool resource, whichever is being described.
    fn new(cluster: &'a Value, located: &Value, stays: bool) -> Self {
        let (own, inherited) = (place::of_pool(located), place::of_cluster(cluster));
        let text = |part: Option<Value>| part.as_ref().and_then(Value::as_str).unwrap_or_default().to_owned();
        let project = text(own.project.or(inherited.project));
        let location = text(own.location.or(inherited.location));
        let region = location.split('-').take(2).collect::<Vec<_>>().join("-");
        let network = cluster.text("network").map(|network| links::network(network, &project));
        Self { cluster, project, region, network, stays }
    }

    fn pool(&self, pool: &Value, name: &str, resource: usize, cluster: Option<usize>) -> Dependent {
        let mut needs = self.shared_needs();
        needs.extend(self.placement(pool));
        needs.extend(self.node_needs(pool.get("node_config"), pool.texts("node_config.tags").collect()));
        let nodes = Pool(pool).size().map(|size| size.likely(false));
        Dependent { resource, cluster, name: name.into(), is_pool: true, nodes, needs }
    }

    fn network_project(&self) -> &str {
        self.network.as_deref().and_then(|network| links::part(network, "projects")).unwrap_or(&self.project)
    }

    /// What the cluster and each of its pools need alike.
    fn shared_needs(&self) -> Vec<Need> {
        let mut needs = vec![Need::Project(self.project.clone())];
        if self.network_project() != self.project {
            needs.push(Need::HostProject(self.network_project().into()));
        }
        if let Some(identities) = self.cluster.text("workload_identity_config.workload_pool") {
            needs.push(Need::WorkloadIdentities(identities.into()));
        }
        let Some(network) = &self.network else { return needs };
        needs.push(Need::Network(network.clone()));
        if self.stays {
            needs.push(Need::Occupies(network.clone()));
        }
        if let Some(name) = self.cluster.text("name") {
            needs.push(Need::HashedTag { network: network.clone(), stem: format!("gke-{name}") });
        }
        if let Some(range) = self.cluster.text("private_cluster_config.master_ipv4_cidr_block") {
            needs.push(Need::ControlPlaneRange { network: network.clone(), range: range.into() });
        }
        needs
    }

    /// The subnetwork, its ranges and the way out of it.
    fn placement(&self, pool: &Value) -> Vec<Need> {
        let mut needs = Vec::new();
        let cluster = self.cluster;
        // Either flag counts, because a state may hold `false` for a pool that inherits its cluster's.
        let is_private = pool.flag("network_config.enable_private_nodes") == Some(true)
            || cluster.flag("private_cluster_config.enable_private_nodes") == Some(true);
        if is_private {
            for owner in self.network.as_deref().into_iter().chain([self.network_project()]) {
                needs.push(Need::PrivateInRegion { owner: owner.into(), region: self.region.clone() });
            }
        }
        let Some(name) = pool.text("network_config.subnetwork").or(cluster.text("subnetwork")) else {
            return needs;
        };
        let subnetwork = links::subnetwork(name, self.network_project(), &self.region);
        if is_private {
            needs.push(Need::PrivateIn(subnetwork.clone()));
        }
        if !self.stays {
            return needs;
        }
        let policy = |key: &str| cluster.text(&format!("ip_allocation_policy.{key}"));
        let mut ranges = Vec::new();
        ranges.extend(pool.text("network_config.pod_range").or(policy("cluster_secondary_range_name")));
        ranges.extend(policy("services_secondary_range_name"));
        if *pool == Value::NotShown {
            ranges.extend(cluster.texts(MORE_POD_RANGES));
        }
        for name in ranges {
            needs.push(Need::OccupiesRange { subnetwork: subnetwork.clone(), name: name.into() });
        }
        needs.push(Need::Occupies(subnetwork));
        needs
    }

    /// `config` is the block that gives the nodes' account and their boot disks' key.
    fn node_needs<'v>(&self, config: Option<&'v Value>, mut targets: Vec<&'v str>) -> Vec<Need> {
        let Some(config) = config else { return Vec::new() };
        let config = match config {
            Value::List(blocks) => blocks.first().unwrap_or(config),
            _ => config,
        };
        let mut needs = key_needs(config.text("boot_disk_kms_key"));
        let is_unset = config.is_empty() || config.get("service_account").is_some_and(Value::is_empty);
        match config.text("service_account") {
            Some("default") => needs.push(Need::DefaultAccount(self.project.clone())),
            Some(account) => {
                needs.push(Need::Account(account.to_lowercase()));
                if account.ends_with(links::DEFAULT_ACCOUNT) {
                    needs.push(Need::DefaultAccount(self.project.clone()));
                }
                targets.push(account);
            }
            None if is_unset => needs.push(Need::DefaultAccount(self.project.clone())),
            None => {}
        }
        if let Some(network) = &self.network {
            for target in targets {
                needs.push(Need::FirewallTarget { network: network.clone(), target: target.into() });
            }
        }
        needs
    }
}

/// A grant on a key's ring or project reaches the key too.
fn key_needs(key: Option<&str>) -> Vec<Need> {
    let Some(key) = key.map(links::from_projects) else { return Vec::new() };
    let ring = key.split("/cryptoKeys/").next().unwrap_or(key);
    let mut needs = vec![Need::Key(key.into()), Need::Key(ring.into())];
    if let Some(project) = links::part(key, "projects") {
        needs.push(Need::Key(project.into()));
    }
    needs
}
