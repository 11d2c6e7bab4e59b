# Code raises these, where a pool or a cluster is deleted or replaced.
rules:
  - id: gke-no-nodes-left
    summary: A cluster is left with no nodes
    why: >-
      Terraform does not take a cluster's pools in turn, so their nodes go together. Every workload is down until
      there are new nodes.
    evidence: likely
    sources: [gke:how-to/node-pools, gke-source:resource_container_node_pool.go]
    remedy:
      title: Keep some nodes running
      text: Add a pool with room for the pods in an earlier apply, then change the others one at a time.

  - id: gke-pool-renamed
    summary: A pool is likely being renamed, which deletes it
    why: >-
      One pool goes and another with the same machine type comes. Terraform does not order the two, and the new pool
      starts at its initial size.
    evidence: likely
    sources: [google-provider:blob/v7.45.0/website/docs/r/container_node_pool.html.markdown, gke-module:issues/794]
    remedy:
      title: Rename it in two applies
      text: >-
        Add the new pool at today's size, drain the old one, and only then remove it. A `moved` block does not help,
        because a pool's name cannot change.
    facts:
      Renamed: {title: '{name} is likely renamed to {new_name}, which deletes the pool'}
      RenamedAndSmaller: {title: '{name} is likely renamed to {new_name}, which starts with {start} of {nodes}'}

  - id: gke-pool-goes-with-cluster
    summary: A pool that the plan keeps is deleted with its cluster
    why: >-
      GKE deletes every pool of a cluster with it. Terraform does not see that when the pool refers to the cluster by
      name, so the pool stays missing until the next apply.
    evidence: observed
    sources: [google-provider:issues/9220]
    remedy:
      title: Refer to the cluster by `id`
      text: From provider 3.72 the pool is then replaced together with the cluster. Otherwise, apply twice.

  - id: gke-pool-lost-before-failure
    summary: A pool is deleted before the apply fails at its protected cluster
    why: >-
      The protection covers only the cluster, and Terraform deletes the pools that depend on it first. The apply then
      stops, and leaves the cluster running without them.
    evidence: observed
    sources:
      - gke-source:resource_container_cluster.go
      - google-provider:blob/v7.45.0/website/docs/r/container_cluster.html.markdown
    remedy:
      title: Do not apply this plan
      text: Remove what destroys the cluster. `prevent_destroy` on it would stop such a plan before anything is deleted.
    facts:
      PoolGoesBeforeFailure: {title: 'Pool {pool} is deleted before the apply fails at {cluster}'}

  - id: gke-pool-destroyed
    summary: A node pool is deleted or replaced
    why: Deleting a pool drains all its nodes together. Surge settings play no part.
    evidence: documented
    sources: [gke:how-to/node-pools, gke:concepts/node-pools, gke-module:issues/1016]
    remedy:
      title: Drain the pool yourself first
      text: >-
        Make room in another pool, then cordon this one and drain its nodes one by one, which honours disruption
        budgets.
    facts:
      PoolGoes:
        title:
          - Pool {name} ({nodes}) {how}
          - Pool {name} {how}
      DeletionHonoursBudgets: {say: Disruption budgets are honoured for up to an hour.}
      DeletionIgnoresBudgets: {say: 'By default, disruption budgets are ignored.'}
      NoPoolFollows: {say: Its pods run again only if another pool has room.}
      OldPoolGoesFirst:
        say: >-
          The old pool goes first, so its pods have nowhere to run until the new one is up, unless another pool has
          room.
      NewPoolComesFirst: {say: 'The new pool comes first, at its initial size; then every pod moves at once.'}

  - id: gke-cluster-destroyed
    summary: A cluster is deleted or replaced
    why: >-
      The control plane, every node and every Kubernetes object go, with no drain. So do separately managed pools,
      even those that the plan shows as unchanged. A new cluster starts empty.
    evidence: documented
    sources:
      - google-provider:blob/v7.45.0/website/docs/r/container_cluster.html.markdown
      - gke:how-to/deleting-a-cluster
    remedy: second-cluster-first
    facts:
      ClusterGoes: {title: 'Cluster {name} {how}'}
      HiddenProtection:
        say: The plan does not show `deletion_protection`, which would make the apply fail part way; a JSON plan does.

  - id: gke-inline-pool-replaces-cluster
    summary: A pool setting written on the cluster destroys the whole cluster
    why: The pool is part of the cluster resource, so a change that would replace a pool replaces the cluster.
    evidence: observed
    sources: [google-provider:blob/v7.45.0/website/docs/r/container_cluster.html.markdown, google-provider:issues/1712]
    remedy:
      title: Use a separate pool resource
      text: Undo this edit, and add a `google_container_node_pool` with the new settings.
    facts:
      PoolReplacesCluster: {title: 'A pool setting written on {name} destroys the whole cluster'}

  - id: gke-name-clash
    summary: The apply fails, because the new pool or cluster has the old one's name
    why: >-
      The new one is created while the old one still exists, under the same name, and GKE answers "already exists". In
      an update-variant module this means that the changed input is not among the keepers.
    evidence: observed
    sources: [gke-source:resource_container_node_pool.go, gke-module:issues/2579]
    remedy:
      title: Give it a new name
      text: Change the name in the same edit. A pool can use `name_prefix` instead, and get a new name each time.
    facts:
      NameTaken: {title: 'The apply fails: {name} already exists when its replacement is created'}

  - id: gke-deletion-protection
    summary: The apply fails, because the resource is protected from deletion
    why: >-
      The provider reads the protection from the state, so lifting it in the same plan does not help. Whatever depends
      on the resource and is destroyed before it is gone by then.
    evidence: observed
    sources:
      - google-provider:blob/v7.45.0/website/docs/r/container_cluster.html.markdown
      - gke-source:resource_container_cluster.go
    remedy:
      title: Do not apply this plan
      text: If the deletion is meant, lift the protection in an apply of its own first.
      first: If the deletion is meant, turn only `deletion_protection` off
    facts:
      Protected: {title: 'The apply fails: `{guard}` protects {name}'}

  - id: gke-abandoned
    summary: A pool or cluster leaves the state but keeps running
    why: Its `deletion_policy` is `ABANDON`, so Terraform forgets it and deletes nothing.
    evidence: documented
    sources: [google-provider:blob/v7.45.0/website/docs/r/container_node_pool.html.markdown]
    remedy:
      title: Delete it yourself if it should go
      text: It keeps running, and is billed, until then.
    facts:
      Abandoned: {title: '{name} leaves the state but keeps running'}

  - id: gke-replacement-starts-small
    summary: A replacement pool starts far smaller than today's
    why: >-
      A new pool starts at its initial size, not at the size to which the old one has grown. Pods that do not fit stay
      pending until the autoscaler, if the pool has one, catches up.
    evidence: reported
    sources: [gke-module:issues/794]
    remedy:
      title: Start it at today's size
      text: The initial size counts per zone.
    facts:
      StartsSmall: {title: 'The replacement for {name} starts with {nodes}; today it has {today}'}
      StartsSmallInEachZone: {title: 'The replacement for {name} starts with {nodes} a zone; today it has {today}'}
      NoInitialSize: {doubt: 'The plan gives no initial size, which likely means that none is set.'}
      SizeToKeep: {advice: 'Set `{attribute}` of {name} to {per_zone}.'}

  - id: gke-keepers-module-only
    summary: A module upgrade changes keepers, which replaces pools for nothing
    why: >-
      The pool is named after a `random_id`, and any key added to or removed from its `keepers` gives it a new name.
      Here only the set of keys changes, as in a module upgrade: no setting behind them does, so the replacement gains
      nothing.
    evidence: source
    sources:
      - gke-module:blob/v37.0.0/modules/beta-private-cluster-update-variant/cluster.tf
      - gke-module:blob/v37.0.0/docs/upgrading_to_v35.0.md
    remedy:
      title: Update the keepers in the state
      text: >-
        Pause other runs first, and keep `before.tfstate` as the backup; it holds secrets. Read the new plan too:
        differences that the replacement hid come back as updates.
    facts:
      ReplacedForKeepers: {title: "{name} is replaced only because the module's keepers changed"}

  - id: gke-keepers-real-change
    summary: A real edit replaces a pool that is named after its keepers
    why: >-
      The pool is named after a `random_id` whose `keepers` follow its settings. More than the set of keys changes, so
      the replacement is real and no edit of the state would avoid it.
    evidence: source
    sources:
      - gke-module:blob/v37.0.0/modules/beta-private-cluster-update-variant/cluster.tf
      - gke-module:blob/v37.0.0/docs/upgrading_to_v35.0.md
    remedy:
      title: Undo the edit, or move the pods first
      text: Add the changed pool under a second name, drain the old one yourself, and remove it in a later apply.
    facts:
      ReplacedForEdit: {title: '{name} is replaced under a new name, because of a real edit'}
      LabelsAreKeepers:
        say: >-
          The provider can change labels and tags in place, and the kubernetes-engine module dropped them from its
          keepers in 29.0.
      TaintsAreKeepers:
        say: From 5.4 the provider can change taints in place, but the module still keeps them as a keeper.

  - id: gke-keepers-unclear
    summary: A new random suffix renames, and so replaces, a pool
    why: >-
      The pool is named after a random value that is being replaced. The plan does not show whether a setting really
      changes, so no state edit is offered.
    evidence: source
    sources:
      - gke-module:blob/v37.0.0/modules/beta-private-cluster-update-variant/cluster.tf
      - gke-module:blob/v37.0.0/docs/upgrading_to_v35.0.md
    remedy:
      title: Upgrade the module by itself
      text: Plan the module upgrade with no other edit, so that its effect can be told apart.
    facts:
      ReplacedForSuffix: {title: '{name} is replaced because its random suffix is replaced'}

  - id: gke-address-changed
    summary: A pool or cluster is destroyed only because its Terraform address changed
    why: >-
      The plan destroys it at one address and creates one of the same name at another. Terraform does not order the
      two, so the create may also fail with "already exists".
    evidence: observed
    sources: [https://developer.hashicorp.com/terraform/language/modules/develop/refactoring]
    remedy: moved-block
---
# What forces the replacement of a pool or a cluster, and what would avoid it.
facts:
  LikelyForcedBy: {say: 'This Terraform does not record what forces the replacement; it is likely {attributes}.'}
  ReplacesBefore: {note: 'forces replacement before provider {version}'}
  FixUpdatesInPlace:
    phrase: >-
      It updates {attributes} in place ({effect}) instead of replacing the resource. The same holds for `google-beta`.
  Ignorable: {phrase: Keep the live value}
---
# What the three rules on keepers share.
facts:
  NamesAPool: {title: '{id} names a node pool, so replacing it replaces the pool'}
  RenamesThePool: {note: gives the pool a new name}
  RenamedBy: {note: 'renamed by {id}, which forces replacement'}
  KeepersDiffer: {say: 'In {id}: {difference}.'}
  KeepersChanged: {phrase: 'changed {keys}'}
  KeepersAdded: {phrase: 'added {keys}'}
  KeepersRemoved: {phrase: 'removed {keys}'}
