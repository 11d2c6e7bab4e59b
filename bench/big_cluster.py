#!/usr/bin/env python3
"""Write a synthetic cluster snapshot, and a plan that rolls three tenths of its nodes.

Usage: big_cluster.py NODES FOLDER

The folder gets snapshot.json and plan.json. There are 30 pods for each node, of about 8 kB each as
kubectl prints them. Budgets, anti-affinity, spread, zonal disks, Jobs and DaemonSets all occur. The
same arguments always give the same bytes.
"""

from __future__ import annotations

import json
import random
import sys
from pathlib import Path
from typing import Any

Object = dict[str, Any]

ZONES = ["europe-west2-a", "europe-west2-b", "europe-west2-c"]
# Each pool's share of the nodes. Only the first is rolled.
POOLS = {"web": 0.3, "api": 0.4, "batch": 0.3}
PODS_PER_NODE = 30
DAEMON_SETS = ["fluentbit-gke", "gke-metrics-agent", "pdcsi-node"]
NOW = "2026-03-04T05:06:07Z"
HOSTNAME, ZONE = "kubernetes.io/hostname", "topology.kubernetes.io/zone"


def group(pool: str, zone: str) -> str:
    return f"gke-prod-{pool}-{ZONES.index(zone)}a1b2c3d"


def pool_change(pool: str, per_zone: int) -> Object:
    zones_url = "https://www.googleapis.com/compute/v1/projects/acme/zones"
    before = {
        "name": pool,
        "cluster": "projects/acme/locations/europe-west2/clusters/prod",
        "version": "1.33.4-gke.100",
        "autoscaling": [],
        "node_count": per_zone,
        "node_locations": ZONES,
        "instance_group_urls": [
            f"{zones_url}/{zone}/instanceGroupManagers/{group(pool, zone)}-grp" for zone in ZONES
        ],
        "upgrade_settings": [{"strategy": "SURGE", "max_surge": 3, "max_unavailable": 1}],
        "node_config": [{"machine_type": "n2-standard-16", "labels": {}, "taint": []}],
    }
    rolls = pool == next(iter(POOLS))
    after = before | {"version": "1.34.1-gke.100"} if rolls else before
    change = {"actions": ["update" if rolls else "no-op"], "before": before, "after": after}
    return {"address": f"google_container_node_pool.{pool}", "change": change}


def node(pool: str, zone: str, number: int) -> Object:
    name = f"{group(pool, zone)}-{number:04x}"
    labels = {
        "cloud.google.com/gke-nodepool": pool,
        "node.kubernetes.io/instance-type": "n2-standard-16",
        HOSTNAME: name,
        ZONE: zone,
    } | {f"cloud.google.com/gke-setting-{index}": "default" for index in range(18)}
    images = [{"names": [f"example.com/app-{each}:1"], "sizeBytes": 10**8} for each in range(30)]
    return {
        "apiVersion": "v1",
        "kind": "Node",
        "metadata": {"creationTimestamp": NOW, "labels": labels, "name": name},
        "spec": {"providerID": f"gce://acme/{zone}/{name}"},
        "status": {
            "allocatable": {
                "cpu": "15890m",
                "memory": f"{59998000 + number % 4 * 8}Ki",
                "pods": "110",
            },
            "conditions": [{"lastHeartbeatTime": NOW, "status": "True", "type": "Ready"}],
            "images": images,
        },
    }


def pod(app: str, owner: Object, number: int, host: Object, extra: Object) -> Object:
    name, namespace = f"{app}-{number}", owner["namespace"]
    container = {
        "env": [{"name": f"SETTING_{each}", "value": f"CANARY-{each}"} for each in range(12)],
        "image": f"example.com/{app}:1.2.3",
        "name": "app",
        "ports": [{"containerPort": 8080, "name": "http", "protocol": "TCP"}],
        "readinessProbe": {"httpGet": {"path": "/ready", "port": 8080}, "periodSeconds": 10},
        "resources": {"limits": owner["requests"], "requests": owner["requests"]},
        "volumeMounts": [{"mountPath": "/var/run/secrets/token", "name": "token"}],
    }
    tolerations = [
        {"effect": "NoExecute", "key": key, "operator": "Exists", "tolerationSeconds": 300}
        for key in ("node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable")
    ]
    steps = ("PodReadyToStartContainers", "Initialized", "Ready", "ContainersReady", "PodScheduled")
    running = {"containerID": f"containerd://{number:064x}", "name": "app", "ready": True}
    return {
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {
            "annotations": {"checksum/config": f"{number:064x}", "prometheus.io/scrape": "true"},
            "creationTimestamp": NOW,
            "labels": {"app": app, "pod-template-hash": "5d8f7c9b6", "team": namespace},
            "name": name,
            "namespace": namespace,
            "ownerReferences": [{"controller": True, "kind": owner["kind"], "name": owner["name"]}],
            "uid": f"{number:032x}",
        },
        "spec": {
            "containers": [container],
            "nodeName": host["metadata"]["name"],
            "tolerations": tolerations,
            "volumes": [{"name": "token", "projected": {"sources": [{"serviceAccountToken": {}}]}}],
        }
        | extra,
        "status": {
            "conditions": [
                {"lastProbeTime": None, "lastTransitionTime": NOW, "status": "True", "type": step}
                for step in steps
            ],
            "containerStatuses": [running | {"state": {"running": {"startedAt": NOW}}}],
            "phase": "Running",
            "podIP": "10.4.0.1",
        },
    }


def volume(namespace: str, claim: str, host: Object) -> Object:
    in_zone = {"key": ZONE, "operator": "In", "values": [host["metadata"]["labels"][ZONE]]}
    spec = {
        "claimRef": {"name": claim, "namespace": namespace},
        "nodeAffinity": {"required": {"nodeSelectorTerms": [{"matchExpressions": [in_zone]}]}},
    }
    return {"apiVersion": "v1", "kind": "PersistentVolume", "spec": spec}


def placement(rng: random.Random, app: str) -> Object:
    own = {"labelSelector": {"matchLabels": {"app": app}}}
    apart = {"requiredDuringSchedulingIgnoredDuringExecution": [own | {"topologyKey": HOSTNAME}]}
    spread = own | {"maxSkew": 1, "topologyKey": ZONE, "whenUnsatisfiable": "DoNotSchedule"}
    choices: list[Object] = [
        {},
        {"affinity": {"podAntiAffinity": apart}},
        {"topologySpreadConstraints": [spread]},
    ]
    return rng.choices(choices, [6, 2, 2])[0]


def workload(rng: random.Random, number: int, nodes: list[Object]) -> list[Object]:
    app, namespace = f"app{number}", f"team{number // 40}"
    kind = rng.choices(["ReplicaSet", "StatefulSet", "Job"], [88, 10, 2])[0]
    requests = {"cpu": f"{rng.randrange(1, 60) * 10}m", "memory": f"{rng.randrange(1, 30) * 64}Mi"}
    name = f"{app}-5d8f7c9b6" if kind == "ReplicaSet" else app
    owner = {"kind": kind, "name": name, "namespace": namespace, "requests": requests}
    replicas = 1 if kind == "Job" else rng.choice([1, 2, 2, 3, 3, 3, 5, 8, 20])
    extra = placement(rng, app)
    items = []
    for replica, host in enumerate(rng.sample(nodes, min(replicas, len(nodes)))):
        if kind == "StatefulSet":
            claim = f"data-{app}-{replica}"
            extra = {"volumes": [{"name": "data", "persistentVolumeClaim": {"claimName": claim}}]}
            items.append(volume(namespace, claim, host))
        items.append(pod(app, owner, replica, host, extra))
    if replicas > 1 and rng.random() < 0.6:
        unavailable = 0 if rng.random() < 0.01 else 1
        spec = {"maxUnavailable": unavailable, "selector": {"matchLabels": {"app": app}}}
        metadata = {"name": app, "namespace": namespace}
        items.append({"kind": "PodDisruptionBudget", "metadata": metadata, "spec": spec})
    return items


def main() -> None:
    total, folder = int(sys.argv[1]), Path(sys.argv[2])
    sizes = {pool: round(total * share / len(ZONES)) for pool, share in POOLS.items()}
    nodes = [
        node(pool, zone, each)
        for pool, per_zone in sizes.items()
        for zone in ZONES
        for each in range(per_zone)
    ]
    items = list(nodes)
    for app in DAEMON_SETS:
        requests = {"cpu": "50m", "memory": "100Mi"}
        owner = {"kind": "DaemonSet", "name": app, "namespace": "kube-system", "requests": requests}
        items += [pod(app, owner, number, host, {}) for number, host in enumerate(nodes)]
    rng, number = random.Random(1), 0
    pods = len(DAEMON_SETS) * len(nodes)
    while pods < total * PODS_PER_NODE:
        more = workload(rng, number, nodes)
        items += more
        pods += sum(item["kind"] == "Pod" for item in more)
        number += 1
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "snapshot.json").open("w") as file:
        json.dump({"apiVersion": "v1", "items": items, "kind": "List"}, file, indent=4)
    changes = [pool_change(pool, per_zone) for pool, per_zone in sizes.items()]
    plan = {"format_version": "1.2", "resource_changes": changes, "timestamp": NOW}
    (folder / "plan.json").write_text(json.dumps(plan))


if __name__ == "__main__":
    main()
