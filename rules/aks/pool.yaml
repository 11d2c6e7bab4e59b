# What each attribute of a pool does when the plan updates it in place. It holds for the default pool too.
# Provider 3 starts some names with `enable_`.
types: azurerm_kubernetes_cluster_node_pool
standalone: true
on: [update]
computed: [id, node_image_version]
rules:
  - id: aks-pool-cycled
    summary: An update in place deletes a pool and creates it again
    changes:
      - enable_host_encryption
      - enable_node_public_ip
      - fips_enabled
      - host_encryption_enabled
      - kubelet_config
      - kubelet_disk_type
      - linux_os_config
      - max_pods
      - name
      - node_public_ip_enabled
      - only_critical_addons_enabled
      - os_disk_size_gb
      - os_disk_type
      - os_sku
      - pod_subnet_id
      - snapshot_id
      - ultra_ssd_enabled
      - vm_size
      - vnet_subnet_id
      - zones
    when: {check: is_cycled}
    instead_of: aks-os-sku
    effect: delete_pool
    surprising: true
    why: >-
      The provider creates a temporary pool, deletes this one, creates it again and deletes the temporary one. Every
      pod moves twice, a whole pool at a time, and may not be drained. Surge settings play no part.
    details: describe_cycle
    evidence: observed
    sources: [aks-source:kubernetes_cluster_node_pool_resource.go, aks-source:kubernetes_cluster_resource.go]
    remedy: second-pool-first
    facts:
      TemporaryPoolNeedsQuota: {say: 'The temporary pool needs quota for {vms}.'}
      TemporaryNameIsHidden:
        say: The plan does not show `temporary_name_for_rotation`, without which the apply fails.
      DefaultPoolMustStay:
        remedy:
          title: Move the workloads first
          text: The default pool cannot be removed. Add another system pool, and drain this one before you apply.
      CallCreatesTemporaryPool: {phrase: create the temporary pool}
      CallDeletesPool: {phrase: delete the pool}
      CallRecreatesPool: {phrase: create the pool again}
      CallDeletesTemporaryPool: {phrase: delete the temporary pool}

  - id: aks-pool-version
    summary: A Kubernetes upgrade reimages every node of a pool
    changes: orchestrator_version
    effect: roll
    why: AKS drains and reimages the nodes in waves.
    also:
      - when: {change: version_falls}
        doubt: The version goes down, as when a channel has passed a pin. AKS may refuse.
      - when: {check: names_todays_minor_version}
        doubt: The new value names today's minor version, so AKS may find nothing to do.
    evidence: documented
    sources: [aks:upgrade-aks-node-pools-rolling]
    remedy:
      title: Upgrade at a quiet time
      text: Check first that no disruption budget allows zero.

  - id: aks-os-sku
    summary: Another version of Ubuntu or Azure Linux reimages every node of a pool
    changes: os_sku
    effect: roll
    why: AKS drains and reimages the nodes in waves, unless both names stand for one image.
    evidence: likely
    sources: [aks:upgrade-os-version, aks-source:kubernetes_cluster_node_pool_resource.go]
    remedy:
      title: Try the image first
      text: Run your DaemonSets on a small pool that has it.

  - id: aks-pool-live
    summary: A pool's labels, taints, tags or mode change live; no node is recreated
    changes: [mode, node_labels, node_taints, tags]
    effect: live
    why: AKS updates the running nodes, and does not list these among the changes that reimage them.
    evidence: documented
    sources: [aks:use-labels, aks:use-node-taints, aks:node-disruption-policy]
    remedy: nothing-to-do

  - id: aks-evicting-taint
    summary: A new `NoExecute` taint evicts running pods
    changes: node_taints
    when: {is: "*:NoExecute", if_hidden: ignore}
    instead_of: [aks-pool-live, aks-pool-not-established]
    harms: [downtime]
    why: >-
      Kubernetes at once evicts every pod on the pool that does not tolerate the taint, whatever its disruption
      budget.
    evidence: likely
    sources: [aks:use-node-taints, https://kubernetes.io/docs/concepts/scheduling-eviction/taint-and-toleration/]
    remedy: tolerate-first

  - id: aks-pool-grows
    summary: A pool grows
    changes: node_count
    when: {change: rises, if_hidden: ignore}
    instead_of: [aks-pool-shrinks, aks-pool-not-established]
    effect: grow
    why: The count is of the whole pool, over all its zones.
    evidence: documented
    sources: [aks:scale-cluster]
    remedy: nothing-to-do

  - id: aks-pool-shrinks
    summary: A pool shrinks
    changes: node_count
    when: {change: falls, if_hidden: ignore}
    instead_of: aks-pool-not-established
    effect: shrink
    why: AKS cordons and drains the nodes that go. If the autoscaler set today's count, every apply undoes its work.
    also:
      - when: {becomes: "0", if_hidden: ignore}
        harms: [downtime]
        say: No node of it is left, so its pods run again only if another pool has room for them.
      - when: {of: [auto_scaling_enabled, enable_auto_scaling], is: true}
        ignore: Leave the count to the autoscaler
    evidence: documented
    sources: [aks:scale-cluster]
    remedy:
      title: Check that the pods fit
      text: They need room on the nodes that stay.

  - id: aks-hidden-limits
    summary: The plan hides whether a pool's limits fit its autoscaling
    changes: [auto_scaling_enabled, enable_auto_scaling, max_count, min_count]
    when:
      any:
        - {hidden: true}
        - {key: min_count, change: rises, all: [{of: max_count, hidden: true}]}
        - {key: max_count, change: falls, set: true, all: [{of: min_count, hidden: true}]}
      if_hidden: ignore
    instead_of: aks-pool-quiet
    effect: unknown
    title: The plan hides whether `min_count` and `max_count` of {name} fit its autoscaling
    why: The plan hides a limit or the switch, and the apply fails if they do not fit.
    evidence: not_established
    sources: [aks-source:kubernetes_cluster_node_pool_resource.go, aks-source:kubernetes_nodepool.go]
    remedy:
      title: Check the hidden value
      text: With autoscaling, `max_count` is needed and cannot be below `min_count`. Without it, both must be unset.

  - id: aks-pool-quiet
    summary: A pool's limits or policies change; no node is touched
    changes:
      - auto_scaling_enabled
      - enable_auto_scaling
      - max_count
      - min_count
      - scale_down_mode
      - temporary_name_for_rotation
      - timeouts
      - upgrade_settings
    effect: nothing
    why: They govern later scaling and rolls. The whole pool is sent, which resumes an upgrade that has stopped.
    evidence: observed
    sources: [aks-source:kubernetes_cluster_node_pool_resource.go, aks:upgrade-aks-node-pools-rolling]
    remedy: nothing-to-do

  - id: aks-upgrade-settings-undeclared
    summary: The `upgrade_settings` that AKS fills in show in every plan
    changes: upgrade_settings
    when: {of: upgrade_settings, change: removed}
    instead_of: aks-pool-quiet
    effect: nothing
    set_by_platform: true
    title: The `upgrade_settings` of {name} likely show in every plan
    why: The block is not in the configuration, and AKS keeps answering with one.
    details: keep_surge
    evidence: likely
    sources: [aks-source:kubernetes_nodepool.go]
    remedy:
      title: Declare the block
      text: Give it today's values.

  - id: aks-pool-not-established
    summary: What a change does to a pool's nodes is not established
    changes: [node_count, node_network_profile, node_taints, workload_runtime]
    when: {any: [{not: {under: node_taints}}, {hidden: true}]}
    instead_of: aks-pool-live
    effect: unknown
    why: The new value is hidden, or no source says what AKS does with it.
    evidence: not_established
    sources: [aks-source:kubernetes_cluster_node_pool_resource.go]
    remedy: try-it-first

  - id: aks-no-temporary-name
    summary: The apply fails, because a pool has no `temporary_name_for_rotation`
    changes:
      - enable_host_encryption
      - enable_node_public_ip
      - fips_enabled
      - host_encryption_enabled
      - kubelet_config
      - kubelet_disk_type
      - linux_os_config
      - max_pods
      - name
      - node_public_ip_enabled
      - only_critical_addons_enabled
      - os_disk_size_gb
      - os_disk_type
      - os_sku
      - pod_subnet_id
      - snapshot_id
      - ultra_ssd_enabled
      - vm_size
      - vnet_subnet_id
      - zones
    when: {check: is_cycled, of: temporary_name_for_rotation, set: false, if_hidden: ignore}
    refused_by: provider
    why: The provider needs a temporary pool for this change, and the plan does not warn.
    details: name_temporary_pool
    evidence: observed
    sources: [aks-source:kubernetes_cluster_node_pool_resource.go, aks-source:kubernetes_cluster_resource.go]
    remedy:
      title: Name a temporary pool
      text: No other pool may have that name. The apply then deletes this pool and creates it again.

  - id: aks-system-pool-unavailable
    summary: The apply fails, because a system pool cannot have `max_unavailable`
    changes: [mode, upgrade_settings.max_unavailable]
    when:
      all: [{of: mode, is: System}, {of: upgrade_settings.max_unavailable, set: true}]
      not: {of: upgrade_settings.max_unavailable, is: ["0", "0%"]}
      if_hidden: ignore
    refused_by: service
    why: A system pool rolls only with a surge.
    evidence: documented
    sources: [aks:upgrade-aks-node-pools-rolling]
    remedy:
      title: Use `max_surge`
      text: It needs quota for the extra nodes.

  - id: aks-surge-too-large
    summary: The apply fails, because the pool and its surge would pass 1,000 nodes
    changes: orchestrator_version
    when: {check: surges_past_the_scale_set}
    refused_by: service
    why: A scale set holds at most 1,000 nodes, so AKS rejects the upgrade before it starts.
    evidence: documented
    sources: [aks:upgrade-aks-node-pools-rolling]
    remedy:
      title: Lower `max_surge`
      text: The pool's size and its surge together must stay within 1,000.

  - id: aks-pool-version-refused
    summary: The apply fails, because a pool's version is above the control plane's
    changes: orchestrator_version
    when: {check: is_ahead_of_control_plane}
    refused_by: provider
    why: The provider accepts only a version that the control plane offers.
    evidence: observed
    sources: [aks-source:kubernetes_cluster_node_pool_resource.go]
    remedy: control-plane-first

  - id: aks-autoscaled-count
    summary: The apply fails, because the count of an autoscaled default pool changes
    changes: node_count
    when: {check: is_autoscaled_default_pool}
    refused_by: provider
    why: That includes a count which the autoscaler has moved away from the configured one.
    also:
      - ignore: Leave the count to the autoscaler
    evidence: observed
    sources: [aks-source:kubernetes_nodepool.go]
    remedy:
      title: Unset `node_count`
      text: The autoscaler then owns it.

  - id: aks-autoscaling-limits
    summary: The apply fails, because a pool's limits do not fit its autoscaling
    changes: [auto_scaling_enabled, enable_auto_scaling, min_count, max_count]
    when: {check: has_wrong_limits}
    refused_by: provider
    why: With autoscaling, `max_count` is needed and cannot be below `min_count`. Without it, both must be unset.
    evidence: observed
    sources: [aks-source:kubernetes_cluster_node_pool_resource.go, aks-source:kubernetes_nodepool.go]
    remedy:
      title: Change them together
      text: Edit the switch and both limits in one apply.
---
# What code adds to any roll of a pool, and what it calls the default pool.
facts:
  PoolIsSpot: {say: 'Spot nodes get no surge and no drain, only a cordon and an eviction notice.'}
  StuckNodeStopsRoll: {say: 'A node that does not drain in {time} stops the roll.'}
  StuckNodeIsCordoned: {say: 'A node that does not drain is cordoned and left as it is, and the roll goes on.'}
  PaceCanChange:
    remedy:
      title: Change the pool's `upgrade_settings`
      text: '`max_surge` and `max_unavailable` exclude each other, and a system pool must surge.'
  DefaultPool: {phrase: ['the default pool {name} of {cluster}', 'the default pool of {cluster}']}
---
cases:
  - given: azurerm_kubernetes_cluster_node_pool name=apps
    expect:
      - mode=System upgrade_settings.max_unavailable=""->"1" => danger fails | aks-pool-quiet aks-system-pool-unavailable
      - mode=User upgrade_settings.max_unavailable=""->"1" => calm | aks-pool-quiet !aks-system-pool-unavailable
      - node_count=900 timeouts.update=9h upgrade_settings.max_surge=33% orchestrator_version=1.33.5->1.34.1 => danger fails | aks-pool-version aks-surge-too-large
      - node_count=900 timeouts.update=9h upgrade_settings.max_surge="100" orchestrator_version=1.33.5->1.34.1 => caution | aks-pool-version !aks-surge-too-large
