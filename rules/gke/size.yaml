# Attributes that add or remove nodes.
types: google_container_node_pool
on: [update]
facts:
  Resized: {phrase: 'from {old} to {nodes}'}
  ResizedInEachZone: {phrase: 'from {old} to {nodes} in each zone'}
  FightsAutoscaler: {say: 'The pool autoscales, so `node_count` and the autoscaler will keep undoing each other.'}
  AutoscalerOwnsSize: {phrase: Leave the size to the autoscaler}
rules:
  - id: gke-pool-grows
    summary: A pool grows
    changes: [node_count, node_locations]
    when: {check: adds_nodes}
    instead_of: [gke-pool-shrinks, gke-pool-loses-zone]
    effect: grow
    title: '{name} grows {resize}'
    why: GKE adds nodes. Running pods stay where they are.
    details: warn_of_autoscaler
    evidence: documented
    sources: [gke:how-to/resizing-a-cluster]
    remedy:
      title: Check the quota
      text: '`node_count` counts per zone.'

  - id: gke-pool-shrinks
    summary: A pool shrinks
    changes: node_count
    effect: shrink
    title: '{name} shrinks {resize}'
    why: GKE picks nodes at random and drains them. It honours disruption budgets and grace periods for up to an hour.
    also:
      - when: {check: hides_a_size}
        doubt: The plan does not show both sizes, so the pool may grow instead.
      - when: {becomes: "0", if_hidden: ignore}
        harms: [downtime]
        say: No node of it is left, so its pods run again only if another pool has room for them.
      - when: {check: falls_below_minimum, not: {is: "0"}, if_hidden: ignore}
        harms: [downtime]
        severity: caution
        say: That is below its autoscaler's minimum, and the autoscaler adds nodes only for pods that are pending.
    details: warn_of_autoscaler
    evidence: documented
    sources: [gke:how-to/resizing-a-cluster]
    remedy:
      title: Check that the pods fit
      text: '`node_count` counts per zone. To choose which nodes go, drain them first.'

  - id: gke-pool-loses-zone
    summary: A pool loses a zone
    changes: node_locations
    effect: shrink
    title:
      - '{name} loses {lost}, with {nodes_in_lost_zones} there'
      - '{name} loses {lost}, with every node there'
    why: GKE removes every node in the zone. Pods with a zonal disk there likely cannot start anywhere else.
    also:
      - when: {every: {not: {was: "*", if_hidden: ignore}}}
        doubt: The plan does not show the new zones, so none may be lost.
    evidence: documented
    sources: [gke:reference/rest/v1/projects.locations.clusters.nodePools/update]
    remedy:
      title: Move zonal volumes first
      text: Snapshot or migrate the persistent disks in that zone before it goes.

  - id: gke-maximum-below-size
    summary: A pool's new maximum is below its size
    changes: autoscaling
    when: {check: sets_maximum_below_size}
    instead_of: [gke-autoscaling-switched, gke-autoscaling-limits]
    effect: shrink
    title:
      - '{name} has {size_and_maximum}'
      - The new maximum of {name} may be below its size
    why: >-
      The pool can no longer grow, and nodes that the autoscaler removes do not come back. Pods that need more than
      the maximum then stay pending.
    also:
      - when: {check: hides_size_or_maximum}
        doubt: The plan does not show both today's size and the new maximum.
    evidence: likely
    sources: [gke:concepts/cluster-autoscaler]
    remedy:
      title: Keep the maximum at today's size or above
      text: '`max_node_count` counts per zone, and `total_max_node_count` over the pool.'
    facts:
      AboveMaximum: {phrase: '{nodes}, above its new maximum of {maximum}'}
      AboveZoneMaximum: {phrase: '{nodes} a zone, above its new maximum of {maximum}'}
---
types: google_container_cluster
standalone: true
on: [update]
rules:
  - id: gke-default-pool-removed
    summary: '`remove_default_node_pool` deletes the default pool'
    changes: remove_default_node_pool
    effect: delete_pool
    title:
      - '`remove_default_node_pool` deletes `default-pool` ({default_pool_size}) of {name}'
      - '`remove_default_node_pool` deletes `default-pool` of {name}'
    why: >-
      Terraform shows one changed flag, but the provider deletes the pool named `default-pool`. All its nodes drain
      together, and its pods run again only if another pool has room.
    also:
      - when: {not: {check: shows_default_pool}}
        doubt: The plan does not show whether the cluster still has that pool.
    evidence: observed
    sources: [gke-source:resource_container_cluster.go, gke:how-to/node-pools]
    remedy:
      title: Drain `default-pool` yourself first
      text: Make room in another pool in an earlier apply, then drain these nodes one by one.

  - id: gke-default-pool-already-gone
    summary: '`remove_default_node_pool` finds no pool to delete'
    changes: remove_default_node_pool
    when: {check: finds_no_default_pool}
    instead_of: [gke-default-pool-removed, gke-default-pool-kept]
    effect: nothing
    why: The cluster has no pool named `default-pool`, and the provider accepts that.
    evidence: source
    sources: [gke-source:resource_container_cluster.go]
    remedy: nothing-to-do

  - id: gke-default-pool-kept
    summary: Turning `remove_default_node_pool` off changes only the state
    changes: remove_default_node_pool
    when: {set: false, if_hidden: ignore}
    instead_of: gke-default-pool-removed
    effect: state_only
    why: The provider makes no call, and does not bring a deleted default pool back.
    evidence: source
    sources: [gke-source:resource_container_cluster.go]
    remedy: nothing-to-do

  - id: gke-cluster-gains-zone
    summary: A cluster gains a zone
    changes: node_locations
    when: {check: adds_nodes}
    instead_of: gke-cluster-loses-zone
    effect: grow
    why: Every pool gets nodes in the new zone. Running pods stay where they are.
    evidence: documented
    sources: [gke:reference/rest/v1/ClusterUpdate]
    remedy:
      title: Check the quota
      text: Each pool adds its per-zone count.

  - id: gke-cluster-loses-zone
    summary: A cluster loses a zone
    changes: node_locations
    effect: shrink
    title: '{name} loses {lost}, with every node there'
    why: >-
      Every pool loses its nodes in the zone, even a separately managed one. Pods with a zonal disk there likely
      cannot start anywhere else.
    also:
      - when: {every: {not: {was: "*", if_hidden: ignore}}}
        doubt: The plan does not show the new zones, so none may be lost.
    evidence: documented
    sources: [gke:reference/rest/v1/ClusterUpdate]
    remedy:
      title: Move zonal volumes first
      text: Snapshot or migrate the persistent disks in that zone before it goes.
