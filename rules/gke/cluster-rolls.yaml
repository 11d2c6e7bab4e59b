# Attributes of a cluster that recreate nodes, now or at a maintenance window.
types: google_container_cluster
on: [update]
rules:
  - id: gke-in-transit-encryption
    summary: Switching inter-node encryption recreates every node
    changes: in_transit_encryption_config
    effect: surge_roll
    why: >-
      GKE recreates the nodes of every pool, which may take hours and disturbs traffic between pods. Its guide does
      not say that this waits for a maintenance window, so assume that it starts at once.
    evidence: documented
    sources: [gke:how-to/enable-inter-node-transparent-encryption]
    remedy: pick-the-time-for-all

  - id: gke-auto-linux-config
    summary: A Linux setting for auto-provisioned pools recreates their nodes
    changes: node_pool_auto_config.linux_node_config
    effect: surge_roll
    title: A new Linux setting recreates the auto-provisioned nodes of {name}
    why: >-
      GKE recreates every auto-provisioned node by surge. On Autopilot that is every node; on a Standard cluster,
      pools that you made yourself are left alone.
    also:
      - when: {not: {check: is_autopilot}}
        doubt: The plan does not show which pools, if any, are auto-provisioned.
    evidence: documented
    sources: [gke:how-to/migrate-cgroupv2]
    remedy: pick-the-time-for-all

  - id: gke-autopilot-kubelet
    summary: Switching the kubelet's read-only port recreates every Autopilot node
    changes: node_pool_auto_config.node_kubelet_config
    when: {check: is_autopilot}
    instead_of: [gke-mode-not-shown, gke-standard-auto-kubelet]
    effect: surge_roll
    why: GKE recreates every node by surge, at once and whatever the maintenance window.
    evidence: documented
    sources: [gke:concepts/managing-clusters, gke:how-to/disable-kubelet-readonly-port]
    remedy: pick-the-time-for-all

  - id: gke-autopilot-private-nodes
    summary: Switching private nodes moves every Autopilot workload to new nodes
    changes: private_cluster_config.enable_private_nodes
    when: {check: is_autopilot}
    instead_of: [gke-standard-pool-default, gke-mode-not-shown]
    effect: surge_roll
    in_place_from: "7.13"
    why: GKE reschedules every workload onto nodes of the new kind. Private nodes reach the internet only through NAT.
    evidence: documented
    sources: [gke:how-to/latest/network-isolation]
    remedy:
      title: Set up Cloud NAT first
      text: Then apply this when every pod may move.

  - id: gke-shielded-nodes
    summary: Switching Shielded GKE Nodes recreates every node later
    changes: enable_shielded_nodes
    effect: roll_at_window
    why: >-
      The control plane restarts now, and every pool is recreated after the apply has ended. Between the two, new
      nodes may fail to register. Provider 4.0 made `true` the default.
    evidence: documented
    sources: [gke:concepts/managing-clusters]
    remedy: set-the-window

  - id: gke-network-policy
    summary: Switching network policy recreates every node later
    changes: network_policy
    effect: roll_at_window
    why: GKE recreates every pool after the apply has ended. Enforcement changes only as the nodes do.
    evidence: documented
    sources: [gke:concepts/managing-clusters]
    remedy: set-the-window

  - id: gke-intranode-visibility
    summary: Switching intranode visibility recreates every node later
    changes: enable_intranode_visibility
    effect: roll_at_window
    why: GKE recreates every pool after the apply has ended, to change how traffic between pods is routed.
    evidence: documented
    sources: [gke:concepts/managing-clusters]
    remedy: set-the-window

  - id: gke-dns-cache
    summary: Switching NodeLocal DNSCache recreates every node later
    changes: addons_config.dns_cache_config
    effect: roll_at_window
    why: GKE recreates every pool after the apply has ended, to add or remove the cache on each node.
    evidence: documented
    sources:
      - gke:concepts/managing-clusters
      - google-provider:blob/v7.45.0/website/docs/r/container_cluster.html.markdown
    remedy: set-the-window

  - id: gke-stack-type
    summary: A new IP stack type recreates every node later
    changes: ip_allocation_policy.stack_type
    instead_of: gke-cluster-network
    effect: roll_at_window
    in_place_from: "6.37"
    why: The control plane restarts now, and every pool is recreated after the apply has ended.
    evidence: documented
    sources: [gke:how-to/alias-ips]
    remedy: set-the-window

  - id: gke-default-image-streaming
    summary: The cluster's default for image streaming recreates nodes later
    changes: node_pool_defaults.node_config_defaults.gcfs_config
    effect: roll_at_window
    title: A new default `gcfs_config` later recreates the pools of {name} that inherit it
    why: After the apply has ended, GKE recreates every pool that has no setting of its own.
    evidence: documented
    sources: [gke:concepts/managing-clusters]
    remedy: set-the-window

  - id: gke-default-containerd
    summary: The cluster's default containerd settings recreate nodes later
    changes: node_pool_defaults.node_config_defaults.containerd_config
    effect: roll_at_window
    title: A new default `containerd_config` later recreates the pools of {name} that inherit it
    why: After the apply has ended, GKE recreates every pool that has auto-upgrade on and no setting of its own.
    evidence: documented
    sources: [gke:how-to/customize-containerd-configuration]
    remedy: set-the-window

  - id: gke-lustre-driver
    summary: The Lustre driver likely recreates nodes later
    changes: addons_config.lustre_csi_driver_config
    when: {check: may_have_lustre}
    instead_of: gke-addon
    effect: roll_at_window
    why: Turning the driver on can recreate nodes, to give them its kernel modules.
    evidence: likely
    sources: [gke:how-to/persistent-volumes/lustre-csi-driver-new-volume]
    remedy: set-the-window

  - id: gke-autopilot-fqdn-policy
    summary: FQDN network policy restarts every Autopilot node later
    changes: enable_fqdn_network_policy
    when: {forces: false, check: is_autopilot}
    instead_of: [gke-dataplane-policy, gke-one-way-feature, gke-mode-not-shown]
    effect: roll_at_window
    why: GKE restarts the nodes some hours after the apply has ended. Turning it off again replaces the cluster.
    evidence: documented
    sources: [gke:how-to/fqdn-network-policies, gke-source:resource_container_cluster.go]
    remedy: set-the-window
---
# For any rule whose roll waits for the maintenance window.
facts:
  NoMaintenanceWindow: {say: 'This cluster has no maintenance window, so that may start at any time.'}
