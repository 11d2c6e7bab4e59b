# What each attribute of a managed node group does when it is updated in place.
types: aws_eks_node_group
standalone: true
on: [update]
computed: [arn, id, resources, status]
rules:
  - id: eks-group-version
    summary: A Kubernetes upgrade replaces every node of a group
    changes: [version, release_version]
    when: {of: version, change: any}
    instead_of: eks-ami-release
    effect: roll
    why: EKS drains and replaces the nodes in waves.
    evidence: documented
    sources: [eks:managed-node-update-behavior, eks:update-managed-node-group]
    remedy:
      title: Upgrade at a quiet time
      text: Check first that no disruption budget allows zero.

  - id: eks-ami-release
    summary: A new AMI release replaces every node of a group
    changes: release_version
    effect: roll
    why: >-
      If the release comes from a lookup of the latest AMI, as it does by default from version 21 of the EKS module,
      this happens after every release without any edit.
    details: pin_release
    evidence: documented
    sources: [eks:update-managed-node-group]
    remedy:
      title: Pin the AMI release
      text: Keep today's, and raise it when you mean to.

  - id: eks-template-roll
    summary: A new launch template version replaces every node of a group
    changes: launch_template
    effect: roll
    title: Changing {template_edits} in its launch template {likely} recreates {nodes} of {name}
    why: >-
      EKS replaces the nodes whatever differs between the versions, even one instance tag. The update may bring a
      newer AMI too.
    details: pin_template
    evidence: documented
    sources: [eks:launch-templates, eks-api:UpdateNodegroupVersion]
    remedy:
      title: Pin the template version
      text: The group then stays as it is, and takes several edits in one roll when you raise it.

  - id: eks-template-alias-roll
    summary: '`$Latest` or `$Default` has moved, which replaces every node of a group'
    changes: launch_template.version
    when: {is: [$Latest, $Default], check: takes_another_version, if_hidden: ignore}
    instead_of: [eks-template-roll, eks-template-alias, eks-template-version-stays, eks-template-removed]
    effect: roll
    perpetual: true
    why: >-
      EKS answers with a number, so every plan shows this diff. This time the name stands for another version than the
      nodes have.
    details: pin_template
    evidence: reported
    sources: [https://github.com/terraform-aws-modules/terraform-aws-eks/issues/1446, eks-api:UpdateNodegroupVersion]
    remedy:
      title: Pin the template version
      text: A number also ends the diff.

  - id: eks-template-alias
    summary: '`$Latest` or `$Default` sends a version update on every apply'
    changes: launch_template.version
    when: {is: [$Latest, $Default], if_hidden: ignore}
    instead_of: [eks-template-roll, eks-template-version-stays, eks-template-removed]
    effect: unknown
    perpetual: true
    why: >-
      EKS answers with a number, so every plan shows this diff. The update replaces the nodes if the template has
      moved, and perhaps if there is a newer AMI.
    details: refer_to_template
    evidence: not_established
    sources: [https://github.com/terraform-aws-modules/terraform-aws-eks/issues/1446, eks-api:UpdateNodegroupVersion]
    remedy:
      title: Give the version as a number
      text: Refer to the template's `latest_version` or `default_version`, or write the number.

  - id: eks-template-version-stays
    summary: A group only seems to get a new launch template version
    changes: launch_template.version
    when: {check: only_seems_to_move}
    instead_of: [eks-template-roll, eks-template-removed]
    effect: state_only
    why: The template's edit makes no version, so the number turns out the same and the group gets no call for it.
    evidence: observed
    sources: [aws-source:ec2/ec2_launch_template.go]
    remedy: nothing-to-do

  - id: eks-template-removed
    summary: A launch template cannot be taken off a group
    changes: launch_template
    when: {of: launch_template, change: removed}
    instead_of: eks-template-roll
    effect: unknown
    perpetual: true
    why: >-
      The provider sends an empty version update. That likely replaces every node with the newest AMI, and leaves the
      template on.
    evidence: not_established
    sources: [aws-source:eks/node_group.go, eks-api:UpdateNodegroupVersion]
    remedy:
      title: Make a new group
      text: Keep the block on this one until it is removed.

  - id: eks-labels-and-taints
    summary: Labels and taints change live; no node is recreated
    changes: [labels, taint]
    effect: live
    why: EKS updates them on the running nodes.
    evidence: documented
    sources: [eks:update-managed-node-group]
    remedy: nothing-to-do

  - id: eks-evicting-taint
    summary: A new `NO_EXECUTE` taint evicts running pods
    changes: taint
    when: {field: effect, is: NO_EXECUTE, if_hidden: ignore}
    instead_of: [eks-labels-and-taints, eks-hidden-taint]
    harms: [downtime]
    why: >-
      Kubernetes at once evicts every pod on the group that does not tolerate the taint, whatever its disruption
      budget.
    evidence: likely
    sources:
      - eks:node-taints-managed-node-groups
      - https://kubernetes.io/docs/concepts/scheduling-eviction/taint-and-toleration/
    remedy: tolerate-first

  - id: eks-hidden-taint
    summary: The plan hides whether a taint evicts running pods
    changes: taint
    when: {field: effect, hidden: true}
    instead_of: eks-labels-and-taints
    effect: unknown
    why: It does if its effect is `NO_EXECUTE`.
    evidence: not_established
    sources: [https://kubernetes.io/docs/concepts/scheduling-eviction/taint-and-toleration/]
    remedy: tolerate-first

  - id: eks-group-grows
    summary: A node group grows
    changes: scaling_config.desired_size
    when: {change: rises, if_hidden: ignore}
    instead_of: eks-group-shrinks
    effect: grow
    why: The size counts the whole group, over all its zones.
    evidence: documented
    sources: [eks-api:NodegroupScalingConfig]
    remedy: nothing-to-do

  - id: eks-group-shrinks
    summary: A node group shrinks, without regard for disruption budgets
    changes: scaling_config.desired_size
    when: {change: falls, if_hidden: ignore}
    effect: shrink
    why: Disruption budgets are not honoured. If an autoscaler set today's size, every apply undoes its work.
    also:
      - when: {becomes: "0", if_hidden: ignore}
        harms: [downtime]
        say: No node of it is left, so its pods run again only if another pool has room for them.
    details: leave_size_alone
    evidence: documented
    sources: [eks:update-managed-node-group, eks-api:NodegroupScalingConfig]
    remedy:
      title: Drain the nodes first
      text: A drain honours the budgets, and so does an autoscaler.
    facts:
      AutoscalerMayOwnSize: {phrase: Leave the size to the autoscaler}

  - id: eks-hidden-size
    summary: The plan hides whether a group's size fits its new limits
    changes: scaling_config
    when: {check: hides_whether_size_fits}
    instead_of: eks-group-quiet
    effect: unknown
    title: The plan hides whether the size of {name} lies between its `min_size` and `max_size`
    why: >-
      The plan hides `desired_size` or a limit. The apply fails if the size lies outside the limits, even where
      Terraform ignores changes to it.
    evidence: not_established
    sources: [aws-source:eks/node_group.go, eks-api:NodegroupScalingConfig]
    remedy:
      title: Compare the group's size with its new limits
      text: A JSON plan shows all three, unless they are sensitive or known only after the apply.

  - id: eks-group-quiet
    summary: A group's limits, tags or policies change; no node is touched
    changes: [scaling_config.min_size, scaling_config.max_size, update_config, node_repair_config, tags, tags_all]
    effect: nothing
    why: They govern later scaling, rolls and repairs. A group's tags do not reach its instances.
    evidence: observed
    sources: [aws-source:eks/node_group.go]
    remedy: nothing-to-do

  - id: eks-group-state-only
    summary: A setting that only steers Terraform changes on a group
    changes: [force_update_version, timeouts]
    effect: state_only
    why: It sends nothing by itself.
    evidence: observed
    sources: [aws-source:eks/node_group.go]
    remedy: nothing-to-do

  - id: eks-size-outside-limits
    summary: The apply fails, because `desired_size` lies outside the group's limits
    changes: scaling_config
    on: [create, update]
    when: {check: is_outside_limits}
    refused_by: service
    why: >-
      The three sizes are sent together, even where Terraform ignores changes to `desired_size`, as the EKS module
      does.
    evidence: likely
    sources: [aws-source:eks/node_group.go, eks-api:NodegroupScalingConfig]
    remedy:
      title: Move the size first
      text: If Terraform ignores it, set it with `aws eks update-nodegroup-config`, then plan again.

  - id: eks-group-version-refused
    summary: The apply fails, because a group's version is above the cluster's, or is lowered
    changes: version
    when: {check: is_group_version_refused}
    refused_by: service
    why: A group can go back only as part of a rollback of the cluster.
    evidence: documented
    sources: [eks:update-managed-node-group, eks-api:UpdateNodegroupVersion]
    remedy: control-plane-first

  - id: eks-template-refused
    summary: The apply fails, because a group and its launch template do not fit
    changes: [version, release_version, launch_template.version]
    when: {check: misfits_its_template}
    refused_by: service
    why: >-
      A group with its own AMI takes no `version` or `release_version`. Its template cannot gain or lose `image_id`,
      or name a subnet, an instance profile or a Spot request.
    evidence: documented
    sources: [eks:launch-templates, eks-api:UpdateNodegroupVersion]
    remedy:
      title: Unset what does not fit
      text: To start or stop using your own AMI, make a new group.
---
# What code adds to any roll of a group, and to its remedies.
facts:
  StrategyIsMinimal: {say: 'With the `MINIMAL` strategy, old nodes end before new ones start.'}
  UpdateIsForced:
    say: With `force_update_version`, a node ends after 15 minutes whatever its pods' disruption budgets say.
  UpdateIsNotForced: {say: 'Unless it is forced, a node that does not drain in 15 minutes fails the update.'}
  OldSettingsGovern: {say: 'The new sizes and `update_config` are sent after the roll, so the old ones govern it.'}
  SettingsCanGoFirst:
    remedy:
      title: Apply the sizes and `update_config` first
      text: Then make the edit that rolls the group in a second apply.
      first: Change only the sizes and `update_config`
  PaceCanChange:
    remedy:
      title: Apply these settings by themselves first
      text:
        - >-
          A roll that is in the same plan still uses the old `update_config`. In the module, the group's input is
          `{input}`.
        - A roll that is in the same plan still uses the old `update_config`.
  GroupIsInModule: {advice: "In the module, the group's input is `{input}`."}
---
# Code raises these.
rules:
  - id: eks-group-destroyed
    summary: A node group is deleted or replaced
    why: EKS scales the group to zero, so all its nodes drain together. They end after a few minutes, drained or not.
    evidence: documented
    sources: [eks:delete-managed-node-group, aws-source:eks/node_group.go]
    remedy:
      title: Add a second group first
      text: >-
        Create it under another name, drain this one, and remove it in a later apply. An instance type or a disk that
        is set in a launch template rolls the group instead.
    facts:
      NewGroupStartsSmaller: {say: "The new group starts with {start} of today's {nodes}."}
      TemplateForcesReplacement:
        remedy:
          title: Keep the launch template and its name
          text: Edit it in place instead. A new version rolls the group in waves.

  - id: eks-roll-timeout
    summary: A roll may outlast Terraform's timeout
    why: >-
      When the timeout runs out the apply fails, EKS carries on, and the group's other changes wait for the next
      apply.
    evidence: likely
    sources: [aws-source:eks/node_group.go]
    remedy:
      title: Raise the timeout
      text: A higher limit in `update_config`, applied first, also shortens the roll.
---
# Code raises this, with all the groups of a cluster in view.
rules:
  - id: eks-no-nodes-left
    summary: A cluster is left with no managed nodes
    why: >-
      Terraform does not take a cluster's groups in turn, so their nodes go together. Every workload is then down,
      unless it fits on nodes that the plan does not show, such as Karpenter's.
    evidence: likely
    sources: [eks:delete-managed-node-group]
    remedy:
      title: Keep some nodes running
      text: Add a group with room for the pods in an earlier apply, then change the others one at a time.
cases:
  - given: aws_eks_node_group id=prod:web scaling_config=[{"desired_size":3,"min_size":0,"max_size":5}] + aws_eks_cluster name=prod unchanged
    expect:
      - delete => danger downtime | eks-group-destroyed eks-no-nodes-left
      - delete + aws_eks_node_group id=prod:batch scaling_config.desired_size=1 unchanged => danger | eks-group-destroyed !eks-no-nodes-left
      - delete + aws_eks_fargate_profile id=prod:all unchanged => danger | eks-group-destroyed
