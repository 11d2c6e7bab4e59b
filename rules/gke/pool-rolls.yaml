# Attributes of a pool that recreate its nodes. A pool's rules also serve `node_pool` blocks and a cluster's
# own `node_config`. An attribute that the provider sends in a new call also needs its place in `call_order.rs`.
types: google_container_node_pool
standalone: true
abandoned_if: deletion_policy=ABANDON
on: [update]
rules:
  - id: gke-node-version
    summary: A new node version recreates every node
    changes: [version, node_version]
    effect: roll
    why: GKE upgrades a pool by draining each node and making it again.
    evidence: documented
    sources: [gke:concepts/managing-clusters, gke:concepts/node-pool-upgrade-strategies]
    remedy: pick-the-time

  - id: gke-image-type
    summary: A new image type recreates every node
    changes: node_config.image_type
    effect: roll
    why: >-
      Terraform calls this an update in place, but a running VM cannot change its image: GKE drains each node and
      makes a new one.
    evidence: documented
    sources: [gke:concepts/managing-clusters, gke:concepts/node-pool-upgrade-strategies]
    remedy: pick-the-time

  - id: gke-node-image
    summary: A new custom image likely recreates every node
    changes: node_config.node_image_config
    effect: roll
    why: The provider sends a custom image with the same call as an image type, which recreates each node.
    evidence: likely
    sources: [gke-source:node_config.go, gke:concepts/managing-clusters]
    remedy: pick-the-time

  - id: gke-machine-type
    summary: A new machine type recreates every node
    changes: node_config.machine_type
    effect: roll
    in_place_from: "5.10"
    why: 'GKE does not resize VMs: it drains each node and makes a new one of the new type.'
    evidence: documented
    sources: [gke:concepts/node-pool-upgrade-strategies, gke:how-to/node-pools]
    remedy: pick-the-time

  - id: gke-boot-disk
    summary: A boot disk change recreates every node
    changes: [node_config.disk_size_gb, node_config.disk_type, node_config.boot_disk]
    effect: roll
    in_place_from: "5.10"
    why: GKE makes each node again with a new boot disk, even when the disk only grows.
    evidence: documented
    sources:
      - gke:concepts/node-pool-upgrade-strategies
      - gke:how-to/node-pools
      - gke:reference/rest/v1/projects.locations.clusters.nodePools/update
    remedy: pick-the-time

  - id: gke-storage-pools
    summary: New storage pools recreate every node
    changes: node_config.storage_pools
    effect: roll
    in_place_from: "6.36"
    why: The boot disks must be made again in the new storage pools, and the nodes with them.
    evidence: documented
    sources: [gke:concepts/managing-clusters, gke:concepts/node-pool-upgrade-strategies]
    remedy: pick-the-time

  - id: gke-pool-resource-labels
    summary: A pool's resource labels recreate every node
    changes: node_config.resource_labels
    effect: surge_roll
    why: Unlike Kubernetes labels, a pool's billing labels are applied by recreating its nodes.
    details: name_the_cluster_labels
    evidence: documented
    sources: [gke:concepts/managing-clusters, gke:how-to/creating-managing-labels]
    remedy:
      title: Label the cluster instead
      text: The cluster's `resource_labels` reach running VMs within an hour, with no roll.
    facts:
      ModuleLabelsCluster: {advice: 'In {call} that is `cluster_resource_labels`.'}
      FabricLabelsCluster: {advice: In Fabric's cluster module that is `labels`.}

  - id: gke-kubelet-config
    summary: A kubelet setting recreates every node
    changes: node_config.kubelet_config
    effect: surge_roll
    why: The kubelet reads its configuration when the node is made, so GKE makes each node again.
    evidence: documented
    sources: [gke:concepts/managing-clusters, gke:how-to/node-system-config, gke:how-to/disable-kubelet-readonly-port]
    remedy: pick-the-time

  - id: gke-linux-config
    summary: A Linux kernel setting recreates every node
    changes: node_config.linux_node_config
    effect: surge_roll
    why: Sysctls, the cgroup mode, huge pages and swap are applied by recreating each node.
    evidence: documented
    sources: [gke:concepts/managing-clusters, gke:how-to/node-system-config]
    remedy: pick-the-time

  - id: gke-image-streaming
    summary: Switching image streaming recreates every node
    changes: node_config.gcfs_config
    effect: surge_roll
    in_place_from: "6.4"
    unsent_in: ">= 6.2, < 6.4"
    why: >-
      GKE recreates each node to turn image streaming on or off. Providers from 5.44.1 to the end of 5.x also update
      it in place.
    evidence: documented
    sources: [gke:concepts/managing-clusters]
    remedy: pick-the-time

  - id: gke-gvnic
    summary: Switching gVNIC recreates every node
    changes: node_config.gvnic
    effect: surge_roll
    in_place_from: "6.33"
    why: A node's network interface is fixed when it is made, so GKE makes each node again.
    evidence: documented
    sources: [gke:concepts/managing-clusters]
    remedy: pick-the-time

  - id: gke-confidential-nodes
    summary: Switching Confidential GKE Nodes recreates every node
    changes: node_config.confidential_nodes
    effect: surge_roll
    in_place_from: "6.31"
    why: Each node is made again as a Confidential VM, or as an ordinary one.
    evidence: documented
    sources: [gke:concepts/managing-clusters]
    remedy: pick-the-time

  - id: gke-logging-variant
    summary: A new logging variant recreates every node
    changes: node_config.logging_variant
    effect: surge_roll
    why: >-
      GKE recreates each node to change its logging agent's throughput. That it does so at once, and by surge, is
      inferred.
    evidence: likely
    sources: [gke:how-to/adjust-log-throughput]
    remedy: pick-the-time

  - id: gke-containerd-config
    summary: A containerd setting recreates every node
    changes: node_config.containerd_config
    effect: surge_roll
    unsent_in: ">= 5.31, < 6.11"
    why: >-
      The API says that this starts an upgrade that recreates the nodes. A guide says that it waits for the
      maintenance window. Assume that it starts at once.
    evidence: documented
    sources:
      - gke:reference/rest/v1/projects.locations.clusters.nodePools/update
      - gke:how-to/customize-containerd-configuration
    remedy: pick-the-time

  - id: gke-fast-socket
    summary: Switching NCCL Fast Socket recreates every node
    changes: node_config.fast_socket
    effect: surge_roll
    why: GKE recreates each node to turn it off.
    also:
      - when: {of: node_config.fast_socket.enabled, set: true, if_hidden: holds}
        doubt: It likely does so to turn it on, too.
    evidence: documented
    sources: [gke:how-to/nccl-fast-socket]
    remedy: pick-the-time

  - id: gke-workload-metadata
    summary: Switching the metadata server likely recreates every node
    changes: node_config.workload_metadata_config
    effect: surge_roll
    in_place_from: "3.23"
    why: >-
      With `GKE_METADATA`, pods at once stop using the node's service account. That GKE recreates the nodes to switch
      is inferred.
    also:
      - when: {check: switches_metadata_server}
        harms: [access_loss]
      - when: {check: switches_metadata_server, was: GKE_METADATA*}
        say: Here the switch goes the other way, so pods lose their Workload Identity instead.
    evidence: likely
    sources: [gke:how-to/workload-identity]
    remedy:
      title: Bind the pods' service accounts first
      text: Pods that rely on the node's account lose access at once. A second pool lets you move them one at a time.

  - id: gke-windows-config
    summary: A new Windows version likely recreates every node
    changes: node_config.windows_node_config
    effect: surge_roll
    in_place_from: "6.36"
    why: The operating system version is part of the node image, so each node must be made again.
    evidence: likely
    sources: [gke-source:node_config.go]
    remedy: pick-the-time

  - id: gke-bandwidth-tier
    summary: A new bandwidth tier recreates every node
    changes: network_config.network_performance_config
    effect: surge_roll
    why: GKE recreates each node to change its egress bandwidth tier.
    evidence: documented
    sources: [gke:concepts/managing-clusters]
    remedy: pick-the-time

  - id: gke-private-nodes
    summary: Switching private nodes likely recreates every node
    changes: network_config.enable_private_nodes
    effect: surge_roll
    why: >-
      Private nodes have no external address, so they reach the internet only through NAT. That GKE recreates the
      nodes to switch is inferred.
    evidence: likely
    sources: [gke:how-to/latest/network-isolation]
    remedy:
      title: Set up Cloud NAT first
      text: 'Then apply this when a roll is acceptable: it ignores maintenance windows.'
---
# How a roll goes, whichever rule starts it.
facts:
  SurgesInOneZone:
    say:
      - With `max_surge` {surge} and `max_unavailable` {unavailable} that takes {waves}.
      - With `max_surge` {surge} and `max_unavailable` {unavailable} it goes in waves.
  SurgesZoneByZone:
    say:
      - With `max_surge` {surge} and `max_unavailable` {unavailable} that takes {waves}, one zone at a time.
      - With `max_surge` {surge} and `max_unavailable` {unavailable} it goes in waves, one zone at a time.
  HiddenSurge: {say: 'It goes by surge, with values that the plan does not show.'}
  HiddenStrategy: {say: The plan does not show the surge settings. GKE's default is one extra node at a time.}
  BudgetsHoldWaves: {say: A disruption budget that blocks a drain can add an hour to each wave.}
  OwnDrainTimeout:
    say: The pool's `node_drain_config` sets that wait to {wait}; which drains it governs is not established.
  BlueGreen:
    say: >-
      The pool upgrades blue-green: GKE builds up to twice its nodes, drains the old ones in batches, and deletes them
      after the soak regardless of disruption budgets.
  AutoscaledBlueGreen:
    say: >-
      The pool upgrades by autoscaled blue-green: the new nodes start at zero and are added as pods need them, so pods
      may go unscheduled.
  DrainsAfterWait:
    say:
      - >-
        The old nodes are cordoned, and after up to {wait} drained {at_once} at a time. The wait ends early if they
        empty by themselves.
      - >-
        The old nodes are cordoned, and after a wait drained {at_once} at a time. The wait ends early if they empty by
        themselves.
  MaySurgeInstead:
    doubt: >-
      That a machine or disk change goes blue-green is likely, not certain: one of Google's pages says that it always
      goes by surge.
  ShortLived:
    doubt: But this pool's nodes are short-lived, so GKE likely lets them turn over by themselves within seven days.
  SpotDrainsFirst: {say: Spot nodes are drained without waiting for their replacements.}
  ReleasesGpus: {say: 'A GPU VM that is released may not be available again, unless it is reserved.'}
  HiddenSize: {say: The plan does not show how many nodes the pool has.}
  ResizedEarlier: {say: 'By then an earlier call has resized the pool to {nodes}.'}
  MayBeEmpty:
    doubt: >-
      The state holds only the mean size of a zone, rounded down to 0. The pool has at most {most}, and if it is empty
      nothing is recreated.
  IsEmpty: {say: 'But this pool has no nodes, so only those that it gets later have the new setting.'}
  MayGrowBeforeApply: {doubt: Nodes that the autoscaler adds before the apply are recreated.}
