# Values that GKE sets on a pool by itself. Terraform plans to undo them, and GKE sets them again.
types: google_container_node_pool
on: [update]
rules:
  - id: gke-gpu-taint
    summary: GKE's own GPU taint replaces the pool on every apply
    changes: node_config.taint
    when: {field: key, was: nvidia.com/gpu, check: removes_own_taint}
    instead_of: [gke-node-taints, gke-evicting-taint, gke-platform-taint, gke-cluster-node-config]
    effect: replace
    set_by_platform: true
    title: GKE's own `nvidia.com/gpu` taint replaces {name} on every apply
    why: >-
      GKE adds `nvidia.com/gpu=present:NoSchedule` to a pool with GPUs. Once the configuration lists any taint,
      providers before 5.0 replace the pool to take it off, and GKE adds it to the new pool.
    also: &own-taint
      - when: {check: hides_whether_gke_taints}
        doubt: The plan does not show whether this is the kind of pool that GKE taints; a JSON plan does.
      - ignore: Ignore changes to the taints
    evidence: observed
    sources:
      - gke:how-to/gpus
      - google-provider:blob/v7.45.0/website/docs/guides/version_5_upgrade.html.markdown
      - google-provider:issues/7928
    remedy: track-taints

  - id: gke-platform-taint
    summary: GKE's own Arm, Windows or sandbox taint replaces the pool on every apply
    changes: node_config.taint
    when: {check: removes_own_taint}
    instead_of: [gke-node-taints, gke-evicting-taint, gke-cluster-node-config]
    effect: replace
    set_by_platform: true
    title: GKE's own {taint_key} taint replaces {name} on every apply
    why: >-
      GKE taints Arm, Windows and gVisor pools by itself. Providers before 5.0 replace the pool to take the taint off,
      and GKE adds it to the new pool.
    also: *own-taint
    evidence: reported
    sources:
      - gke:how-to/update-existing-nodepools
      - google-provider:blob/v7.45.0/website/docs/guides/version_5_upgrade.html.markdown
      - https://github.com/GoogleCloudPlatform/cloud-foundation-fabric/issues/374
    remedy: track-taints

  - id: gke-sandbox-label
    summary: GKE's own sandbox label replaces the pool on every apply
    changes: node_config.labels
    when: {forces: true, key: sandbox.gke.io/runtime, change: removed}
    instead_of: [gke-node-labels, gke-node-labels-emptied, gke-cluster-node-config]
    effect: replace
    set_by_platform: true
    why: GKE labels a gVisor pool with `sandbox.gke.io/runtime`. The label is reserved, so declaring it is refused.
    evidence: reported
    sources: [google-provider:issues/6910, gke-module:issues/252]
    remedy:
      title: Upgrade google-beta to 3.34 or later
      text: Those versions hide this diff.

  - id: gke-legacy-endpoints
    summary: GKE's own metadata key replaces the pool on every apply
    changes: node_config.metadata
    when: {key: disable-legacy-endpoints, change: removed}
    instead_of: [gke-node-identity, gke-cluster-node-config]
    effect: replace
    set_by_platform: true
    title: GKE's own `disable-legacy-endpoints` key replaces {name} on every apply
    why: >-
      GKE adds `disable-legacy-endpoints` to every pool's metadata. When `metadata` is set without it, every provider
      version replaces the pool, and GKE adds it again.
    details: declare_legacy_endpoints
    evidence: observed
    sources: [google-provider:blob/v7.45.0/website/docs/r/container_cluster.html.markdown, google-provider:issues/9442]
    remedy:
      title: Declare the key
      text: Add it beside your own metadata.

  - id: gke-added-scopes
    summary: Scopes that GKE adds replace the pool on every apply
    changes: node_config.oauth_scopes
    when: {check: removes_only_added_scopes}
    instead_of: [gke-node-identity, gke-cluster-node-config]
    effect: replace
    set_by_platform: true
    why: >-
      GKE adds the `logging.write` and `monitoring` scopes to a pool's own list, and old providers replace the pool to
      take them off.
    evidence: likely
    sources: [google-provider:issues/1726]
    remedy:
      title: List both scopes
      text: Add them to `oauth_scopes`. For new pools, use `cloud-platform` and limit access with IAM.

  - id: gke-gpu-driver
    summary: GKE's own GPU driver setting replaces the pool on every apply
    changes: node_config.guest_accelerator.gpu_driver_installation_config
    when: {change: removed, provider: < 5.40, check: may_keep_gpus}
    instead_of: [gke-node-hardware, gke-cluster-node-config]
    effect: replace
    set_by_platform: true
    why: >-
      From 1.30.1 GKE installs a GPU driver unless told otherwise, and providers before 5.40 replace the pool to
      remove that setting.
    also:
      - upgrade: {to: "5.40", why: It accepts the driver that GKE chose. The same holds for `google-beta`.}
    evidence: source
    sources: [google-provider:blob/v7.45.0/CHANGELOG.md, gke:how-to/gpus]
    remedy:
      title: Declare the driver
      text: Add a `gpu_driver_installation_config` block with the live value.

  - id: gke-cluster-node-config
    summary: The cluster's `node_config` is compared with another pool, which replaces the cluster
    changes: node_config
    when: {forces: true, check: has_lost_its_default_pool}
    instead_of: gke-*
    effect: replace
    set_by_platform: true
    title: The `node_config` of {resource} is compared with another pool, which replaces the cluster
    why: >-
      With the default pool removed, GKE reports another pool's settings as the cluster's `node_config`. They differ
      from the configuration, so every plan replaces the cluster.
    also:
      - ignore: Ignore the cluster's `node_config`
    evidence: reported
    sources: [google-provider:blob/v7.45.0/website/docs/r/container_cluster.html.markdown, google-provider:issues/2115]
    remedy:
      title: Remove `node_config` from the cluster
      text: It describes only the default pool, which is deleted anyway.

  - id: gke-added-labels
    summary: GKE's own `goog-gke-` labels show in every plan
    changes: node_config.resource_labels
    when: {key: goog-gke-*, change: removed}
    instead_of: [gke-resource-labels-emptied, gke-pool-resource-labels, gke-cluster-node-config]
    effect: unknown
    set_by_platform: true
    why: >-
      GKE labels pools by itself, and some providers plan to remove those labels for ever. With no labels of your own
      the request is empty, and GKE likely refuses it. With your own, a real label update goes out and may recreate
      every node.
    details: hide_added_labels
    evidence: not_established
    sources: [gke:how-to/creating-managing-labels, https://github.com/GoogleCloudPlatform/magic-modules/pull/12877]
    remedy:
      title: Check the provider version in use
      text: 5.45.1 and 6.18.1 hide these labels. The lock file says which you have.
    facts:
      LabelsAreIgnorable: {phrase: Ignore those labels}
      FixHidesLabels: {phrase: It hides the labels that GKE adds. The same holds for `google-beta`.}

  - id: gke-default-kubelet-config
    summary: Removing GKE's default `kubelet_config` fails on every apply
    changes: node_config.kubelet_config
    when: {action: [update], provider: < 6.7, check: removes_default_kubelet_config}
    instead_of: [gke-kubelet-config, gke-cluster-node-config]
    effect: unknown
    refused_by: service
    set_by_platform: true
    why: >-
      GKE returns a `kubelet_config` that nobody set. Providers before 5.44.2, and 6.0 to 6.6, plan to remove it and
      send an empty request, which GKE refuses with a 400.
    also:
      - upgrade: {to: [5.44.2, "6.7"], why: It accepts the block that GKE returns. The same holds for `google-beta`.}
    evidence: reported
    sources: [google-provider:blob/v7.45.0/CHANGELOG.md, gke-module:issues/2014]
    remedy:
      title: Declare the block
      text: Copy the live values from this plan into the configuration.

  - id: gke-default-gcfs-replaces
    summary: GKE's own `gcfs_config` replaces the pool on every apply
    changes: node_config.gcfs_config
    when: {forces: true, was_set: false, check: removes_streaming, if_hidden: ignore}
    instead_of: [gke-image-streaming, gke-cluster-node-config, gke-default-gcfs-config]
    effect: replace
    set_by_platform: true
    why: >-
      GKE returns a `gcfs_config` that nobody set. Providers before 5.44.1, and 6.0 and 6.1, replace the pool to
      remove it.
    also: &accept-streaming
      - upgrade: {to: [5.44.1, "6.4"], why: It accepts the block that GKE returns. The same holds for `google-beta`.}
    evidence: likely
    sources: [google-provider:blob/v7.45.0/CHANGELOG.md, gke-source:node_config.go]
    remedy:
      title: Declare the block
      text: Copy the live value from this plan into the configuration.

  - id: gke-default-gcfs-config
    summary: GKE's own `gcfs_config` shows in every plan
    changes: node_config.gcfs_config
    when:
      forces: false
      provider: < 6.4
      check: removes_streaming
      any: [{was_set: false}, {not: {provider: ">= 6.4"}}]
      if_hidden: ignore
    instead_of: [gke-image-streaming, gke-cluster-node-config]
    effect: unsent
    set_by_platform: true
    why: GKE returns a `gcfs_config` that nobody set. Providers 6.2 and 6.3 plan to remove it, and send nothing.
    also: *accept-streaming
    evidence: documented
    sources: [google-provider:blob/v7.45.0/CHANGELOG.md]
    remedy:
      title: Declare the block
      text: Copy the live value from this plan into the configuration.

  - id: gke-version-pin
    summary: A pinned version undoes an auto-upgrade, which recreates every node
    changes: [version, node_version]
    when: {check: undoes_auto_upgrade}
    instead_of: [gke-node-version, gke-version-alias]
    effect: roll
    set_by_platform: true
    title: The pinned version takes {nodes} of {name} back to {after}
    why: >-
      The pool runs a newer version than the configuration asks for, as after an auto-upgrade. Going back recreates
      every node, if GKE still offers that version, and auto-upgrade then moves them again.
    also:
      - when: {check: hides_auto_upgrade}
        doubt: The plan does not show whether `auto_upgrade` is on; a JSON plan does.
      - ignore: Leave the version to auto-upgrade
    evidence: documented
    sources:
      - google-provider:blob/v7.45.0/website/docs/r/container_node_pool.html.markdown
      - google-provider:issues/10352
    remedy:
      title: Do not set both
      text: Remove `version`, or raise it to the live one.

  - id: gke-version-alias
    summary: A partial version shows in every plan, and likely recreates every node when a newer patch is out
    changes: [version, node_version]
    when: {check: is_version_alias, if_hidden: ignore}
    instead_of: gke-node-version
    effect: roll
    set_by_platform: true
    title: The partial version of {name} shows in every plan, and rolls it whenever a newer patch is out
    why: >-
      The state holds the full version, so a partial one never matches it. GKE resolves it to the newest patch, and
      recreates the nodes if that is not the one that they run.
    evidence: likely
    sources:
      - google-provider:blob/v7.45.0/website/docs/r/container_node_pool.html.markdown
      - gke:concepts/node-pool-upgrade-strategies
    remedy:
      title: Give the full version
      text: The `google_container_engine_versions` data source resolves a `version_prefix`.
---
# For any rule with `set_by_platform`, of a pool or a cluster. The titles serve those that have none.
facts:
  OwnValueComesBack: {title: 'A value that GKE set in {attributes} of {name} shows in every plan'}
  OwnValueReplaces: {title: 'A value that GKE set in {attributes} replaces {name} on every apply'}
  AddedByGke: {note: GKE adds this by itself; it forces replacement on every apply}
