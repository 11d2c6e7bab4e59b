# Code raises these, from the calls that an update makes.
rules:
  - id: gke-unknown-change
    summary: The effect of a GKE change is not established
    why: No rule covers this change, or the plan hides what changes. It may recreate nodes.
    evidence: not_established
    sources: [gke:concepts/managing-clusters]
    remedy: try-it-on-gke
    facts:
      NoLongerReplaces: {say: Provider 8.0 replaces the resource for it; what this provider sends instead is not known.}

  - id: gke-default-pool-missing
    summary: The apply fails, because the cluster has no `default-pool`
    why: >-
      The provider sends a cluster's `node_config` and `node_version` to the pool named `default-pool`, and this
      cluster has none.
    evidence: source
    sources: [gke-source:resource_container_cluster.go]
    remedy:
      title: Make the edit on the pool itself
      text: Remove the attribute from the cluster, and set it on the `google_container_node_pool`.
    facts:
      NoDefaultPool: {title: 'The apply fails: {name} has no `default-pool` for {attributes} to go to'}

  - id: gke-update-not-sent
    summary: This provider version never sends the update
    why: >-
      The plan says update and the apply succeeds, but this provider version makes no call. Nothing changes, and the
      diff comes back.
    evidence: source
    sources: [gke-source:node_config.go, google-provider:blob/v7.45.0/CHANGELOG.md, google-provider:issues/19225]
    remedy:
      title: Undo the edit
      text: While it stands, the configuration says something that is not true of the nodes.
    facts:
      ProviderTooOld: {say: 'The provider here is {provider}.'}
      FixSends: {phrase: 'It sends the change, which then takes effect. The same holds for `google-beta`.'}
      FixRolls: {phrase: 'It sends the change, which then recreates every node. The same holds for `google-beta`.'}

  - id: gke-inline-machine-not-sent
    summary: A machine or disk change in a `node_pool` block is never sent
    why: >-
      Providers up to 8.0 look for this change in the cluster's own `node_config` instead of the block's. The apply
      succeeds, the nodes stay as they are, and the diff comes back.
    evidence: observed
    sources: [gke-source:node_config.go]
    remedy:
      title: Change it with gcloud
      text: >-
        `gcloud container node-pools update` makes the change, which recreates every node. A separate
        `google_container_node_pool` has no such fault.

  - id: gke-several-rolls
    summary: One apply recreates every node several times
    why: >-
      The provider makes one call for each group of settings and never merges them. Each call likely recreates every
      node again.
    evidence: observed
    sources: [gke-source:node_config.go, gke:concepts/managing-clusters]
    remedy:
      title: Move to a new pool instead
      text: A second pool with all the new settings moves each pod once. Drain this one, then remove it.
    facts:
      RollsSeveralTimes: {title: 'One apply recreates {nodes} of {name} {times}'}

  - id: gke-surge-too-late
    summary: New surge settings arrive after the roll that they were meant for
    why: >-
      The provider sends `upgrade_settings` after the calls that recreate nodes, so those run under the old settings
      and strategy.
    evidence: observed
    sources: [gke-source:resource_container_node_pool.go]
    remedy:
      title: Split it into two applies
      text: First apply only the new `upgrade_settings`, which recreates nothing. Then apply the rest.
      first: Change only `upgrade_settings`
    facts:
      SurgeComesLate: {title: '{name} rolls under its old surge settings; the new ones are sent afterwards'}

  - id: gke-window-too-late
    summary: A new maintenance policy arrives after the changes that it should hold back
    why: >-
      The provider sends `maintenance_policy` after these settings, so GKE may start recreating nodes under the old
      policy.
    evidence: likely
    sources: [gke-source:resource_container_cluster.go, gke:concepts/maintenance-windows-and-exclusions]
    remedy:
      title: Split it into two applies
      text: First apply only the new `maintenance_policy`. Then apply the rest.
      first: Change only `maintenance_policy`
    facts:
      WindowComesLate:
        title: The new maintenance policy of {name} is sent after the changes that it should hold back

  - id: gke-errors-discarded
    summary: This provider version hides a failed node update
    why: Providers 6.8 to 6.47 discard any error from a `node_config` call, skip the remaining ones, and report success.
    evidence: observed
    sources: [google-provider:blob/v7.45.0/CHANGELOG.md, google-provider:issues/23502]
    remedy:
      title: Plan again afterwards
      text: If the change is still in the next plan, it was not applied.
    facts:
      ErrorsDiscarded: {title: 'If GKE refuses the update of {name}, the apply will still report success'}
      MayReportErrors: {doubt: 'The provider here is {provider}.'}
      FixReportsErrors: {phrase: It reports these errors. The same holds for `google-beta`.}

  - id: gke-cpu-limits-off
    summary: A kubelet update silently turns CPU limits off
    why: >-
      Providers before 7.6 send `cpu_cfs_quota = false` with any `kubelet_config` that leaves it unset. Pods' CPU
      limits are then no longer enforced, and no line of the plan says so.
    evidence: observed
    sources: [google-provider:blob/v7.45.0/CHANGELOG.md, google-provider:issues/24569]
    remedy:
      title: Set `cpu_cfs_quota`
      text: Add it to the `kubelet_config` block, or upgrade the provider to 7.6 or later.
    facts:
      CpuLimitsGoOff: {title: 'The kubelet update turns CPU limits off on {name}'}
      MayKeepCpuLimits: {doubt: The plan does not show whether the provider is that old.}

  - id: gke-inline-pool-ahead
    summary: The apply likely fails, because a `node_pool` block is upgraded before the control plane
    why: >-
      The provider updates `node_pool` blocks before it sends `min_master_version`, and GKE does not let nodes run a
      later version than the control plane.
    evidence: likely
    sources: [gke-source:resource_container_cluster.go, gke:how-to/upgrading-a-cluster]
    remedy:
      title: Split it into two applies
      text: First raise only `min_master_version`. Then raise the pool's `version`.
      first: Upgrade only the control plane
    facts:
      PoolPassesControlPlane: {title: 'The apply likely fails: {name} is upgraded past its control plane'}

  - id: gke-roll-timeout
    summary: A roll may outlast Terraform's timeout
    why: >-
      Each call gets the whole timeout. When it runs out the apply fails, GKE carries on, and the later calls are not
      sent until the next apply.
    evidence: likely
    sources: [gke-source:resource_container_node_pool.go, gke-module:issues/939, google-provider:issues/16770]
    remedy:
      title: Raise the timeout
      text: Give `update` in `timeouts` as long as the roll needs.
    facts:
      TimeoutOutOfReach:
        remedy:
          title: Shorten the roll, or apply again
          text: After a timeout, let GKE finish, then plan and apply again.
      SurgeWouldHelp: {advice: 'A higher `max_surge`, applied first, shortens the roll.'}
      SurgeHasInput: {advice: 'The place for it is {place}.'}

  - id: gke-architecture-changes
    summary: A pool changes its CPU architecture
    why: An image that is built for only the old architecture does not start on the new nodes.
    evidence: likely
    sources: [gke:how-to/prepare-arm-workloads-for-deployment]
    remedy:
      title: Add a second pool first
      text: Build the images for both architectures, and move one workload at a time to the new pool.
    facts:
      BecomesArm:
        title: The architecture of {name} changes from x86 to Arm ({machine}), so its pods likely cannot start
        say: GKE also taints Arm nodes by default, so only pods that ask for Arm or tolerate it go there.
      LeavesArm:
        title: The architecture of {name} changes from Arm to x86 ({machine}), so its pods likely cannot start
        say: Pods that select Arm nodes stay pending.

  - id: gke-neg-annotation
    summary: GKE's NEG annotation on a Service is a permanent diff
    why: >-
      GKE annotates Services for container-native load balancing. The Kubernetes provider plans to remove the
      annotation because the configuration lacks it, and GKE writes it again. No node or pod is touched.
    evidence: reported
    sources:
      - https://github.com/hashicorp/terraform-provider-kubernetes/issues/445
      - gke:how-to/container-native-load-balancing
    remedy:
      title: Set `ignore_annotations` on the provider
      text: >-
        It needs the Kubernetes provider 2.12 or later, and covers every module that uses this provider block. The
        state already holds the annotation, so the diff stays until you apply once.
    facts:
      NegComesBack: {title: "The NEG annotation on {name} is GKE's own, and will come back"}
      NegAddedByGke: {note: GKE adds this by itself; a permanent diff}
      NegIsIgnorable: {phrase: Ignore it on this Service alone}
---
# What the plan leaves open about a call, whichever rule it is for.
facts:
  MayNotBeSent: {doubt: 'Some provider versions never send this change, and the plan does not rule them out.'}
  MayNotReachDefaultPool:
    doubt: Providers before 6.10 may not send this change, and the plan does not rule them out.
  NewerProviderMaySend:
    doubt: The provider here may be newer than 8.0. If it does send the change, nodes may be recreated.
  StaysOff: {doubt: 'The feature is off before and after, so GKE may find nothing to do.'}
