//! Small clusters, and the plan and the snapshot that describe each.

use serde_json::{Value, json};

pub const DAEMON_MILLICPUS: u32 = 100;
pub const ZONES: [&str; 3] = ["us-east1-a", "us-east1-b", "us-east1-c"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Change {
    None,
    Surge {
        extra: usize,
        unavailable: usize,
        shrinks_machine: bool,
    },
    BlueGreen {
        batch: usize,
        shrinks_machine: bool,
    },
    Delete {
        respects_budgets: bool,
    },
    Replace,
    Shrink,
    LoseZone,
    Taint,
    /// A `NoSchedule` taint is written to the nodes, which are then rolled one at a time.
    TaintThenRoll,
    ShrinkThenRoll,
    /// A pool with a new name is made before the old one goes.
    CreateFirst,
}

#[derive(Clone, Debug)]
pub struct Pool {
    pub zones: usize,
    pub per_zone: usize,
    pub change: Change,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Rule {
    #[default]
    None,
    ApartByNode,
    ApartByZone,
    HostPort,
    SpreadByZone,
    SpreadByNode,
    ZonalDisks,
    FirstPool,
    FirstZone,
    LargeMachine,
    /// It keeps away from the pods of the first workload.
    AvoidsFirst,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Budget {
    #[default]
    None,
    MinAvailable(usize),
    MaxUnavailable(usize),
    /// One budget with `minAvailable: 2` selects all such workloads.
    Shared,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Owner {
    #[default]
    Deployment,
    Nobody,
    Job {
        backoff_limit: usize,
    },
}

#[derive(Clone, Debug, Default)]
pub struct App {
    pub owner: Owner,
    pub millicpus: u32,
    pub rule: Rule,
    pub budget: Budget,
    pub tolerates_taint: bool,
    /// The node of each pod, as an index into [`Cluster::nodes`].
    pub nodes: Vec<usize>,
    /// How many more pods fit nowhere today.
    pub waiting: usize,
    /// Its first pod is not ready, and neither may its replacement be.
    pub has_unready_pod: bool,
}

#[derive(Clone, Debug)]
pub struct Cluster {
    pub pools: Vec<Pool>,
    pub apps: Vec<App>,
}

#[derive(Clone, Copy)]
pub struct Place {
    pub pool: usize,
    pub zone: usize,
}

impl App {
    pub fn desired_healthy(&self) -> usize {
        match self.budget {
            Budget::None => 0,
            Budget::MinAvailable(pods) => pods,
            Budget::MaxUnavailable(pods) => (self.nodes.len() + self.waiting).saturating_sub(pods),
            Budget::Shared => 2,
        }
    }
}

fn group(Place { pool, zone }: Place) -> String {
    format!("gke-prod-p{pool}-{zone}000beef")
}

impl Cluster {
    pub fn nodes(&self) -> Vec<Place> {
        let mut nodes = Vec::new();
        for (pool, settings) in self.pools.iter().enumerate() {
            for zone in 0..settings.zones {
                nodes.extend(vec![Place { pool, zone }; settings.per_zone]);
            }
        }
        nodes
    }

    pub fn plan(&self) -> Value {
        let changes: Vec<Value> =
            self.pools.iter().enumerate().map(|(index, pool)| pool_change(index, pool)).collect();
        json!({"format_version": "1.2", "timestamp": "2026-01-02T10:05:00Z", "resource_changes": changes})
    }

    pub fn snapshot(&self) -> Value {
        let places = self.nodes();
        let name = |node: usize| format!("{}-n{node:03}", group(places[node]));
        // A budget that selects nothing shows that budgets were listed.
        let mut items =
            vec![json!({"kind": "PodDisruptionBudget", "metadata": {"namespace": "shop", "name": "none"}})];
        for (index, place) in places.iter().enumerate() {
            items.push(node(&name(index), *place));
            items.push(json!({
                "kind": "Pod",
                "metadata": {"namespace": "kube-system", "name": format!("logs-{index}"),
                    "ownerReferences": [owner("DaemonSet", "logs")]},
                "spec": {"nodeName": name(index), "tolerations": [{"operator": "Exists"}],
                    "containers": [container(DAEMON_MILLICPUS)]},
                "status": running(),
            }));
        }
        for (index, app) in self.apps.iter().enumerate() {
            let app_name = format!("app{index}");
            for (replica, &node) in app.nodes.iter().enumerate() {
                let pod_name = if app.owner == Owner::Nobody {
                    app_name.clone()
                } else {
                    format!("{app_name}-{replica}")
                };
                let running = items.push_mut(pod(app, &app_name, &pod_name, &name(node)));
                if app.has_unready_pod && replica == 0 {
                    running["status"]["conditions"] = json!([]);
                }
                if app.rule == Rule::ZonalDisks {
                    items.push(volume(&pod_name, ZONES[places[node].zone]));
                }
            }
            for replica in 0..app.waiting {
                let waiting = items.push_mut(pod(app, &app_name, &format!("{app_name}-w{replica}"), ""));
                waiting["status"] = json!({"phase": "Pending"});
            }
            items.extend(controllers(app, &app_name));
        }
        json!({"apiVersion": "v1", "items": items, "kind": "List"})
    }
}

fn pool_change(index: usize, pool: &Pool) -> Value {
    let url = |zone: usize| {
        let name = group(Place { pool: index, zone });
        format!(
            "https://www.googleapis.com/compute/v1/projects/acme/zones/{}/instanceGroupManagers/{name}-grp",
            ZONES[zone]
        )
    };
    let mut before = json!({
        "name": format!("p{index}"),
        "cluster": "projects/acme/locations/us-east1/clusters/prod",
        "version": "1.33.1-gke.100",
        "autoscaling": [],
        "timeouts": {"update": "1h"},
        "node_count": pool.per_zone,
        "node_locations": ZONES[..pool.zones],
        "instance_group_urls": (0..pool.zones).map(url).collect::<Vec<_>>(),
        "upgrade_settings": [{"strategy": "SURGE", "max_surge": 1, "max_unavailable": 0}],
        "node_config": [{"machine_type": "e2-standard-4", "image_type": "COS_CONTAINERD", "labels": {},
            "taint": [], "guest_accelerator": []}],
    });
    match pool.change {
        Change::Surge { extra, unavailable, .. } => {
            before["upgrade_settings"] =
                json!([{"strategy": "SURGE", "max_surge": extra, "max_unavailable": unavailable}]);
        }
        Change::BlueGreen { batch, .. } => {
            let settings = json!([{"node_pool_soak_duration": "60s",
                "standard_rollout_policy": [{"batch_node_count": batch}]}]);
            before["upgrade_settings"] = json!([{"strategy": "BLUE_GREEN", "blue_green_settings": settings}]);
        }
        Change::Delete { respects_budgets } => {
            before["node_drain_config"] =
                json!([{"respect_pdb_during_node_pool_deletion": respects_budgets}]);
        }
        _ => {}
    }
    let (mut after, mut actions) = (before.clone(), json!(["update"]));
    match pool.change {
        Change::None => actions = json!(["no-op"]),
        Change::Surge { shrinks_machine: true, .. } | Change::BlueGreen { shrinks_machine: true, .. } => {
            after["node_config"][0]["machine_type"] = json!("e2-standard-2");
        }
        Change::Surge { .. } | Change::BlueGreen { .. } => after["version"] = json!("1.34.1-gke.100"),
        Change::TaintThenRoll => {
            after["node_config"][0]["taint"] =
                json!([{"key": "only", "value": "some", "effect": "NO_SCHEDULE"}]);
            after["version"] = json!("1.34.1-gke.100");
        }
        Change::ShrinkThenRoll => {
            after["node_count"] = json!(pool.per_zone - 1);
            after["version"] = json!("1.34.1-gke.100");
        }
        Change::CreateFirst => (after["name"], actions) = (json!("renamed"), json!(["create", "delete"])),
        Change::Delete { .. } => (after, actions) = (Value::Null, json!(["delete"])),
        Change::Replace => actions = json!(["delete", "create"]),
        Change::Shrink => after["node_count"] = json!(pool.per_zone - 1),
        Change::LoseZone => after["node_locations"] = json!(ZONES[..pool.zones - 1]),
        Change::Taint => {
            after["node_config"][0]["taint"] =
                json!([{"key": "only", "value": "some", "effect": "NO_EXECUTE"}])
        }
    }
    json!({"address": format!("google_container_node_pool.p{index}"), "change": {"actions": actions,
        "before": before, "after": after}})
}

fn node(name: &str, place: Place) -> Value {
    json!({
        "apiVersion": "v1",
        "kind": "Node",
        "metadata": {"name": name, "labels": {
            "cloud.google.com/gke-nodepool": format!("p{}", place.pool),
            "kubernetes.io/hostname": name,
            "node.kubernetes.io/instance-type": "e2-standard-4",
            "topology.kubernetes.io/zone": ZONES[place.zone],
        }},
        "spec": {"providerID": format!("gce://acme/{}/{name}", ZONES[place.zone])},
        "status": {
            "allocatable": {"cpu": "3920m", "memory": "13563052Ki", "pods": "110"},
            "conditions": [{"type": "Ready", "status": "True", "lastHeartbeatTime": "2026-01-02T10:00:00Z"}],
        },
    })
}

fn owner(kind: &str, name: &str) -> Value {
    json!({"kind": kind, "name": name, "controller": true})
}

fn container(millicpus: u32) -> Value {
    json!({"resources": {"requests": {"cpu": format!("{millicpus}m")}}})
}

fn running() -> Value {
    json!({"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]})
}

fn pod(app: &App, app_name: &str, name: &str, node: &str) -> Value {
    let mut spec = json!({"nodeName": node, "containers": [container(app.millicpus)]});
    let term =
        |app: &str, key: &str| json!({"labelSelector": {"matchLabels": {"app": app}}, "topologyKey": key});
    let apart =
        |term: Value| json!({"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [term]}});
    let spread = |key: &str| {
        let mut constraint = term(app_name, key);
        constraint["maxSkew"] = json!(1);
        constraint["whenUnsatisfiable"] = json!("DoNotSchedule");
        json!([constraint])
    };
    match app.rule {
        Rule::None => {}
        Rule::ApartByNode => spec["affinity"] = apart(term(app_name, "kubernetes.io/hostname")),
        Rule::ApartByZone => spec["affinity"] = apart(term(app_name, "topology.kubernetes.io/zone")),
        Rule::AvoidsFirst => spec["affinity"] = apart(term("app0", "kubernetes.io/hostname")),
        Rule::HostPort => spec["containers"][0]["ports"] = json!([{"hostPort": 8443}]),
        Rule::SpreadByZone => spec["topologySpreadConstraints"] = spread("topology.kubernetes.io/zone"),
        Rule::SpreadByNode => spec["topologySpreadConstraints"] = spread("kubernetes.io/hostname"),
        Rule::ZonalDisks => spec["volumes"] = json!([{"persistentVolumeClaim": {"claimName": name}}]),
        Rule::FirstPool => spec["nodeSelector"] = json!({"cloud.google.com/gke-nodepool": "p0"}),
        Rule::FirstZone => spec["nodeSelector"] = json!({"topology.kubernetes.io/zone": ZONES[0]}),
        Rule::LargeMachine => {
            spec["nodeSelector"] = json!({"node.kubernetes.io/instance-type": "e2-standard-4"})
        }
    }
    if app.tolerates_taint {
        spec["tolerations"] = json!([{"key": "only", "operator": "Exists"}]);
    }
    let owners = match app.owner {
        Owner::Deployment => json!([owner("ReplicaSet", &format!("{app_name}-5d"))]),
        Owner::Job { .. } => json!([owner("Job", app_name)]),
        Owner::Nobody => json!([]),
    };
    let labels = json!({"app": app_name, "pod-template-hash": "5d",
        "shared": (app.budget == Budget::Shared).to_string()});
    let metadata = json!({"namespace": "shop", "name": name, "labels": labels, "ownerReferences": owners});
    json!({"kind": "Pod", "metadata": metadata, "spec": spec, "status": running()})
}

fn volume(claim: &str, zone: &str) -> Value {
    let in_zone = json!({"key": "topology.kubernetes.io/zone", "operator": "In", "values": [zone]});
    json!({"kind": "PersistentVolume", "spec": {
        "claimRef": {"namespace": "shop", "name": claim},
        "nodeAffinity": {"required": {"nodeSelectorTerms": [{"matchExpressions": [in_zone]}]}},
    }})
}

fn controllers(app: &App, name: &str) -> Vec<Value> {
    let (metadata, selector) =
        (json!({"namespace": "shop", "name": name}), json!({"matchLabels": {"app": name}}));
    let spec = match (app.owner, app.budget) {
        (Owner::Job { backoff_limit }, _) => {
            return vec![
                json!({"kind": "Job", "metadata": metadata, "spec": {"backoffLimit": backoff_limit}}),
            ];
        }
        (_, Budget::None) => return Vec::new(),
        (_, Budget::Shared) => {
            let spec = json!({"selector": {"matchLabels": {"shared": "true"}}, "minAvailable": 2});
            return vec![
                json!({"kind": "PodDisruptionBudget", "metadata": {"namespace": "shop", "name": "shared"},
                    "spec": spec}),
            ];
        }
        (_, Budget::MinAvailable(pods)) => json!({"selector": selector, "minAvailable": pods}),
        (_, Budget::MaxUnavailable(pods)) => json!({"selector": selector, "maxUnavailable": pods}),
    };
    vec![json!({"kind": "PodDisruptionBudget", "metadata": metadata, "spec": spec})]
}
