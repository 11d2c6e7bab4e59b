#!/usr/bin/env python3
"""Write three plans, which show what it costs to join changes to the pools that depend on them.

Usage: big_joins.py FOLDER

pools.json updates 1,000 node pools in 100 clusters. around.json has 10,000 changes to the IAM
grants, subnetworks and firewalls of those clusters' projects. both.json has the two together.
"""

from __future__ import annotations

import json
import sys
from pathlib import Path
from typing import Any

Object = dict[str, Any]

CLUSTERS, POOLS_PER_CLUSTER, CHANGES = 100, 10, 10_000
CLUSTERS_PER_PROJECT = 10
REGION = "europe-west2"
ROLES = ["container.defaultNodeServiceAccount", "artifactregistry.reader", "logging.logWriter"]


def entry(address: str, before: Object, after: Object | None) -> Object:
    action = "delete" if after is None else "no-op" if after == before else "update"
    return {"address": address, "change": {"actions": [action], "before": before, "after": after}}


def project(cluster: int) -> str:
    return f"acme-{cluster // CLUSTERS_PER_PROJECT}"


def account(cluster: int) -> str:
    return f"nodes-{cluster}@{project(cluster)}.iam.gserviceaccount.com"


def network(cluster: int) -> str:
    return f"projects/{project(cluster)}/global/networks/main"


def subnetwork(cluster: int, number: int) -> str:
    return f"projects/{project(cluster)}/regions/{REGION}/subnetworks/nodes-{number}"


def cluster_with_pools(number: int) -> list[Object]:
    place = {"project": project(number), "location": REGION}
    cluster = place | {
        "name": f"c{number}",
        "network": network(number),
        "subnetwork": subnetwork(number, number),
        "private_cluster_config": [{"enable_private_nodes": True}],
    }
    entries = [entry(f"google_container_cluster.c{number}", cluster, cluster)]
    for index in range(POOLS_PER_CLUSTER):
        config = {
            "machine_type": "n2-standard-8",
            "service_account": account(number),
            "tags": [f"c{number}"],
        }
        pool = place | {
            "name": f"p{index}",
            "cluster": f"c{number}",
            "node_count": 3,
            "node_locations": [f"{REGION}-a"],
            "node_config": [config],
        }
        address = f"google_container_node_pool.c{number}_p{index}"
        entries.append(entry(address, pool | {"version": "1.33.4"}, pool | {"version": "1.34.1"}))
    return entries


def change_around(number: int) -> Object:
    cluster = number % CLUSTERS
    shared = {"project": project(cluster), "name": f"nodes-{number}", "network": network(cluster)}
    if number % 3 == 0:
        grant = {
            "project": project(cluster),
            "member": f"serviceAccount:{account(cluster)}",
            "role": f"roles/{ROLES[number % 9 // 3]}",
        }
        return entry(f"google_project_iam_member.r{number}", grant, None)
    if number % 3 == 1:
        subnet = shared | {"id": subnetwork(cluster, number), "region": REGION}
        return entry(
            f"google_compute_subnetwork.r{number}",
            subnet | {"private_ip_google_access": True},
            subnet | {"private_ip_google_access": False},
        )
    firewall = shared | {
        "direction": "INGRESS",
        "allow": [{"protocol": "tcp", "ports": ["443", "10250"]}],
        "source_ranges": ["172.16.0.0/28"],
        "target_tags": [f"c{cluster}"],
    }
    return entry(f"google_compute_firewall.r{number}", firewall, None)


def main() -> None:
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    pools = [each for number in range(CLUSTERS) for each in cluster_with_pools(number)]
    around = [change_around(number) for number in range(CHANGES)]
    for name, changes in {"pools": pools, "around": around, "both": pools + around}.items():
        plan = {"format_version": "1.2", "resource_changes": changes}
        (folder / f"{name}.json").write_text(json.dumps(plan))


if __name__ == "__main__":
    main()
