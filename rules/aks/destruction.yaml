# Edits that force a replacement which nobody is likely to want.
types: [azurerm_kubernetes_cluster, azurerm_kubernetes_cluster_node_pool]
on: [update]
rules:
  - id: aks-drain-setting-unset
    summary: Unsetting a drain setting destroys a pool, or the default pool's whole cluster
    changes:
      - upgrade_settings.drain_timeout_in_minutes
      - upgrade_settings.undrainable_node_behavior
      - default_node_pool.upgrade_settings.drain_timeout_in_minutes
      - default_node_pool.upgrade_settings.undrainable_node_behavior
    when: {forces: true}
    instead_of: aks-default-pool-replaces-cluster
    effect: replace
    why: The provider updates these in place to any value, but cannot unset them.
    details: keep_drain_settings
    evidence: observed
    sources: [aks-source:kubernetes_cluster_node_pool_resource.go, aks-source:kubernetes_cluster_resource.go]
    remedy:
      title: Keep the line
      text: For the defaults, write `30` and `"Schedule"`.

  - id: aks-default-pool-replaces-cluster
    summary: A setting of the default pool destroys the whole cluster
    changes: default_node_pool
    when: {forces: true}
    effect: replace
    why: >-
      The pool is part of the cluster resource, so what would replace a pool replaces the cluster. A temporary name
      does not help.
    evidence: observed
    sources: [aks-source:kubernetes_cluster_resource.go, aks-source:kubernetes_nodepool.go]
    remedy:
      title: Use a separate pool
      text: Undo this edit, and add a pool with the new setting.
---
# Code raises these.
rules:
  - id: aks-pool-destroyed
    summary: A node pool is deleted or replaced
    why: >-
      All its nodes go together, and surge settings play no part. From provider 3.110 disruption budgets are honoured,
      so one that allows nothing fails the deletion.
    evidence: source
    sources: [aks-source:kubernetes_cluster_node_pool_resource.go, aks:delete-node-pool]
    remedy: second-pool-first

  - id: aks-cluster-destroyed
    summary: A cluster is deleted or replaced
    why: >-
      The control plane, every pool and every Kubernetes object go, and so does the node resource group with the disks
      in it. A new cluster starts empty.
    evidence: documented
    sources: [aks:delete-cluster, aks-source:kubernetes_cluster_resource.go]
    remedy: second-cluster-first

  - id: aks-name-clash
    summary: The apply fails, because a replacement has the old one's name
    why: With `create_before_destroy` the provider finds that the name exists, and stops.
    evidence: source
    sources: [aks-source:kubernetes_cluster_node_pool_resource.go]
    remedy:
      title: Give it a new name
      text: Change the name in the same edit.

  - id: aks-pool-reimaged-by-cluster
    summary: A change to its cluster reimages every node of a pool
    why: >-
      The plan does not show this on the pool. It rolls together with the cluster's other pools, under today's
      `upgrade_settings`.
    evidence: documented
    sources: [aks:node-disruption-policy]
    remedy:
      title: Prepare the pool first
      text: Set its `upgrade_settings` in an earlier apply.
      first: Change only `upgrade_settings`
    facts:
      ClusterRollsPool: {title: 'The change to {cluster} recreates {nodes} of {name}'}
      CallIsOnCluster: {phrase: the cluster's update}

  - id: aks-pool-goes-with-cluster
    summary: A pool that the plan keeps is deleted with its cluster
    why: >-
      AKS deletes every pool of a cluster with it. Terraform does not see that when the pool's `kubernetes_cluster_id`
      does not come from the cluster resource.
    evidence: likely
    sources: [aks:delete-cluster]
    remedy:
      title: Refer to the cluster's `id`
      text: The pool is then replaced together with the cluster.

  - id: aks-roll-timeout
    summary: A roll may outlast Terraform's timeout
    why: All the calls of one update share the timeout. When it runs out the apply fails, and AKS carries on.
    evidence: likely
    sources: [aks-source:kubernetes_cluster_node_pool_resource.go, aks-source:kubernetes_cluster_resource.go]
    remedy:
      title: Raise the timeout
      text: A higher `max_surge` also shortens the roll.

  - id: aks-unknown-change
    summary: The effect of an AKS change is not established
    why: No rule covers this change, or the plan hides what changes. It may recreate nodes.
    evidence: not_established
    sources: [aks:node-disruption-policy]
    remedy: try-it-first
