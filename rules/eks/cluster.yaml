# What each attribute of a cluster does when it is updated in place. None rolls a managed node group.
types: aws_eks_cluster
standalone: true
on: [update]
computed:
  - arn
  - certificate_authority
  - cluster_id
  - created_at
  - endpoint
  - id
  - identity
  - kubernetes_network_config.service_ipv6_cidr
  - platform_version
  - status
  - vpc_config.cluster_security_group_id
  - vpc_config.vpc_id
rules:
  - id: eks-cluster-version
    summary: The control plane moves to another Kubernetes version
    changes: version
    effect: control_plane_update
    why: >-
      Pods keep running, and node groups move only with their own `version`. Auto Mode nodes likely follow later. An
      upgrade can be rolled back for seven days.
    evidence: documented
    sources: [eks:update-cluster, eks:rollback-cluster]
    remedy:
      title: Check for removed APIs first
      text: '`aws eks list-insights` finds their users.'

  - id: eks-authentication-mode
    summary: A cluster moves to access entries, which cannot be undone
    changes: access_config.authentication_mode
    effect: control_plane_update
    irreversible: true
    why: No node is touched. In the mode `API`, whoever is only in the `aws-auth` ConfigMap likely loses access.
    evidence: documented
    sources: [eks:setting-up-access-entries]
    remedy:
      title: Create the access entries first
      text: Every role in `aws-auth` needs one.

  - id: eks-encryption-added
    summary: A cluster's Secrets get a KMS key, which cannot be undone
    changes: encryption_config
    when: {of: encryption_config, was_set: false, if_hidden: ignore}
    instead_of: eks-cluster-unsent
    effect: control_plane_update
    irreversible: true
    why: The key can never be changed or taken off, and the cluster is lost if it is deleted.
    evidence: documented
    sources: [eks:enable-kms]
    remedy:
      title: Protect the key
      text: Allow as few as possible to disable or delete it.

  - id: eks-cluster-unsent
    summary: A cluster setting is never sent, so its diff comes back
    changes: [encryption_config, outpost_config.outpost_arns]
    effect: unsent
    perpetual: true
    why: The provider plans an update, but has no call for it.
    evidence: observed
    sources: [aws-source:eks/cluster.go]
    remedy:
      title: Write the old value again
      text: Only a new cluster can have another.

  - id: eks-auto-mode-off
    summary: Turning Auto Mode off ends its nodes and deletes its load balancers
    changes: [compute_config, storage_config, kubernetes_network_config.elastic_load_balancing]
    when: &auto-mode-off
      all:
        - {of: compute_config.enabled, was: true, if_hidden: ignore}
        - {not: {of: compute_config.enabled, is: true}, if_hidden: holds}
    instead_of: eks-control-plane
    effect: delete_pool
    harms: [downtime]
    title: Turning Auto Mode off ends the nodes of {name} and deletes its load balancers
    why: The plan calls it an update, but every instance that Auto Mode manages goes.
    evidence: documented
    sources: [eks:auto-disable]
    remedy:
      title: Move everything off Auto Mode first
      text: Bring up node groups, add-ons and load balancers of your own in an earlier apply.
      first: Bring up node groups, add-ons and load balancers of your own

  - id: eks-auto-mode-pool-removed
    summary: A built-in pool of Auto Mode loses its nodes
    changes: compute_config.node_pools
    when: {was_set: true, not: *auto-mode-off, if_hidden: holds}
    instead_of: [eks-auto-mode-off, eks-control-plane]
    effect: shrink
    why: Its pods run again only if another pool takes them.
    evidence: likely
    sources: [eks:set-builtin-node-pools]
    remedy:
      title: Add a pool of your own first
      text: Check that it fits the same pods.

  - id: eks-control-plane
    summary: A setting of the control plane changes; no node is recreated
    changes:
      - vpc_config.endpoint_private_access
      - vpc_config.endpoint_public_access
      - vpc_config.public_access_cidrs
      - vpc_config.security_group_ids
      - vpc_config.subnet_ids
      - compute_config
      - storage_config
      - kubernetes_network_config.elastic_load_balancing
      - control_plane_scaling_config
      - remote_network_config
    effect: control_plane_update
    why: Pods keep running. Whether the API server restarts is not documented.
    evidence: likely
    sources: [eks-api:UpdateClusterConfig]
    remedy: nothing-to-do

  - id: eks-cluster-quiet
    summary: A cluster's logs, tags or policies change; no node is touched
    changes: [deletion_protection, enabled_cluster_log_types, tags, tags_all, upgrade_policy, zonal_shift_config]
    effect: nothing
    why: Nothing that runs should notice.
    evidence: likely
    sources: [eks-api:UpdateClusterConfig]
    remedy: nothing-to-do

  - id: eks-cluster-state-only
    summary: A setting that only steers Terraform changes on a cluster
    changes:
      - force_update_version
      - timeouts
      - bootstrap_self_managed_addons
      - access_config.bootstrap_cluster_creator_admin_permissions
    when: {forces: false}
    effect: state_only
    why: It sends nothing by itself.
    evidence: observed
    sources: [aws-source:eks/cluster.go]
    remedy: nothing-to-do

  - id: eks-version-skipped
    summary: The apply fails, because the control plane would skip a minor version
    changes: version
    when: {check: skips_a_minor_version, if_hidden: ignore}
    refused_by: service
    why: EKS moves it by one minor version at a time.
    evidence: documented
    sources: [eks:update-cluster]
    remedy: one-minor-at-a-time

  - id: eks-authentication-mode-skipped
    summary: The apply fails, because the authentication mode would skip a step
    changes: access_config.authentication_mode
    when: {was: CONFIG_MAP, is: API, if_hidden: ignore}
    refused_by: service
    why: EKS reaches `API` only from `API_AND_CONFIG_MAP`.
    evidence: reported
    sources: [https://github.com/pulumi/pulumi-eks/issues/1493]
    remedy:
      title: Apply `API_AND_CONFIG_MAP` first
      text: Create the access entries then, and move to `API` in a later apply.

  - id: eks-authentication-mode-back
    summary: The apply fails, because the authentication mode cannot go back
    changes: access_config.authentication_mode
    when: {moves_down: [CONFIG_MAP, API_AND_CONFIG_MAP, API], if_hidden: ignore}
    refused_by: service
    why: The order is `CONFIG_MAP`, `API_AND_CONFIG_MAP`, `API`.
    evidence: documented
    sources: [eks:setting-up-access-entries]
    remedy:
      title: Write the old mode again
      text: Grant access with access entries instead.

  - id: eks-api-exposed
    summary: A cluster's API is opened to the whole internet
    changes: [vpc_config.endpoint_public_access, vpc_config.public_access_cidrs]
    when: {check: opens_eks_api}
    instead_of: [eks-api-access-lost, eks-control-plane]
    harms: [exposure]
    why: Any address can then reach the Kubernetes API. Callers still need credentials.
    also:
      - when: {check: hides_eks_endpoint}
        doubt: The plan does not show both the public endpoint and its ranges.
    evidence: documented
    sources: [eks:cluster-endpoint]
    remedy:
      title: List the ranges that need it
      text: They go in `public_access_cidrs`.

  - id: eks-api-access-lost
    summary: A way in to a cluster's API closes
    changes: [vpc_config.endpoint_private_access, vpc_config.endpoint_public_access, vpc_config.public_access_cidrs]
    when: {check: closes_a_way_to_eks}
    instead_of: eks-control-plane
    harms: [access_loss]
    title: '{lost_eks_ranges} can no longer reach the API of {name}'
    why: >-
      Clients that come this way are locked out at once. That can include CI, the Kubernetes providers later in this
      apply, and nodes that have no other way in.
    evidence: likely
    sources: [eks:cluster-endpoint]
    remedy:
      title: Check where Terraform, CI and the nodes connect from
      text: Open the new way in one apply, and close the old one in the next.

  - id: eks-bootstrap-flag
    summary: A flag that matters only at creation replaces a cluster
    changes: [bootstrap_self_managed_addons, access_config.bootstrap_cluster_creator_admin_permissions]
    when: {forces: true}
    effect: replace
    why: A running cluster gains nothing from the new value.
    also:
      - ignore: Ignore the flag
    evidence: observed
    sources: [aws-source:eks/cluster.go]
    remedy:
      title: Keep the old value
      text: The EKS module ignores changes to it for this reason.
---
# Code raises these.
rules:
  - id: eks-cluster-destroyed
    summary: A cluster is deleted or replaced
    why: >-
      The control plane and every Kubernetes object go. A new cluster starts empty, with another endpoint and another
      OIDC issuer.
    evidence: documented
    sources: [eks-api:DeleteCluster, aws-source:eks/cluster.go]
    remedy: second-cluster-first

  - id: eks-cluster-deletion-refused
    summary: The apply fails, because EKS refuses to delete the cluster
    why: >-
      EKS deletes no cluster that is protected, or that still has node groups or Fargate profiles. Those refer to it
      by name, so its replacement does not replace them. Whatever the plan destroys before the cluster is gone by
      then.
    evidence: documented
    sources: [eks-api:DeleteCluster]
    remedy:
      title: Do not apply this plan
      text: Undo what destroys the cluster. If it should go, remove what holds it in an earlier apply.
      first: If the deletion is meant, remove only what holds the cluster
    facts:
      ClusterIsProtected: {title: 'The apply fails: `deletion_protection` protects {name}'}
      ClusterKeepsMembers: {title: 'The apply fails: {name} still has {members}'}

  - id: eks-unknown-change
    summary: The effect of a change on AWS is not established
    why: No rule covers this change, or the plan hides what changes. It may recreate nodes.
    evidence: not_established
    sources: [eks:update-managed-node-group]
    remedy: try-it-first

  - id: eks-name-clash
    summary: The apply fails, because a replacement has the old one's name
    why: With `create_before_destroy` the new one is created while the old one still has the name.
    evidence: likely
    sources: [eks-api:CreateNodegroup]
    remedy:
      title: Give it a new name
      text: >-
        Change the name in the same edit. A group can take a name prefix instead, as it does with `use_name_prefix =
        true` in the EKS module.
---
cases:
  - given: aws_eks_cluster name=prod
    expect:
      - access_config.authentication_mode=CONFIG_MAP->API => danger fails | eks-authentication-mode eks-authentication-mode-skipped
      - access_config.authentication_mode=API_AND_CONFIG_MAP->API => caution | eks-authentication-mode !eks-authentication-mode-skipped
