#!/usr/bin/env python3
"""Play each case on a real control plane, and write its results. See tests/drains/README.md."""

from __future__ import annotations

import argparse
import json
from pathlib import Path

import fixtures
from api import Json
from cluster import Cluster
from control_plane import control_plane
from gke import Gke
from observer import Observer
from pools import read_pools
from workloads import Workload

KINDS = "nodes,pods,pdb,pvc,pv,deployments,replicasets,statefulsets,daemonsets,jobs"
MESSAGES = ("eviction_message", "scheduler_message")


def play(folder: Path, case: Json, backwards: bool) -> tuple[str, list[Json]]:
    """One run: the snapshot from before the operation, and a result for each workload."""
    before, after = read_pools(folder / case["plan"])
    with control_plane(pack=backwards) as plane:
        cluster = Cluster(plane, [Workload(**each) for each in case["workloads"]])
        cluster.populate(before, case.get("budgets", []))
        snapshot = plane.kubectl("get", KINDS, "-A", "-o", "json")
        observer = Observer(cluster)
        gke = Gke(cluster, observer, before, after, backwards)
        for operation, *pools in case["steps"]:
            gke.perform(operation, pools)
        cluster.settle(jobs=True)
        results = observer.results()
        if case.get("then_restart"):
            observer.add_restart_results(results)
        return snapshot, results


def merge(workload: Json, runs: list[Json]) -> Json:
    """A result that luck decides is null, and `by_chance` has what each run saw."""
    merged = dict(runs[0])
    by_chance = {}
    for field in merged:
        seen = [run[field] for run in runs]
        if field in MESSAGES:
            merged[field] = next(filter(None, seen), None)
        elif field in workload.get("chance", []):
            merged[field], by_chance[field] = None, seen
        elif any(value != seen[0] for value in seen):
            merged[field], by_chance[field] = None, seen
            print(f"  {workload['name']}: `{field}` was {seen}; add it to `chance`", flush=True)
    return merged | {"by_chance": by_chance}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="+", type=Path, help="case folders")
    parser.add_argument("--runs", type=int, default=2, help="runs of each case (default 2)")
    args = parser.parse_args()
    for folder in args.cases:
        case = json.loads((folder / "case.json").read_text())
        runs = [play(folder, case, backwards=index % 2 == 1) for index in range(args.runs)]
        merged = [
            merge(workload, [results[index] for _, results in runs])
            for index, workload in enumerate(case["workloads"])
        ]
        observed = {"plan": case["plan"], "runs": args.runs, "workloads": merged}
        fixtures.write(folder / "snapshot.json", json.loads(runs[0][0]), "items")
        fixtures.write(folder / "observed.json", observed, "workloads")
        print(f"{folder.name}: {len(merged)} workloads", flush=True)


if __name__ == "__main__":
    main()
