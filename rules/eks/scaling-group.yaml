# What each attribute of an Auto Scaling group does when it starts no instance refresh.
types: aws_autoscaling_group
standalone: true
on: [update]
computed: [arn, id, predicted_capacity, warm_pool_size]
facts:
  CallUpdatesGroup: {phrase: update the group}
rules:
  - id: eks-no-instance-refresh
    summary: An Auto Scaling group leaves its running instances alone
    changes: [launch_configuration, launch_template, mixed_instances_policy]
    effect: new_nodes_only
    why: Without `instance_refresh`, only instances that start later get the change.
    evidence: documented
    sources: [https://docs.aws.amazon.com/autoscaling/ec2/APIReference/API_UpdateAutoScalingGroup.html]
    remedy: nothing-to-do

  - id: eks-scaling-version-stays
    summary: An Auto Scaling group only seems to get a new launch template version
    changes: [launch_configuration, launch_template, mixed_instances_policy]
    when: {check: only_seems_to_move}
    instead_of: eks-no-instance-refresh
    effect: state_only
    why: The template's edit makes no version, so the number turns out the same.
    evidence: likely
    sources: [aws-source:ec2/ec2_launch_template.go]
    remedy: nothing-to-do

  - id: eks-instances-replaced-later
    summary: Auto Scaling replaces instances over time
    changes:
      - availability_zones
      - vpc_zone_identifier
      - max_instance_lifetime
      - mixed_instances_policy.instances_distribution.on_demand_base_capacity
      - mixed_instances_policy.instances_distribution.on_demand_percentage_above_base_capacity
    when: {any: [{not: {under: max_instance_lifetime}}, {change: tightens, if_hidden: holds}]}
    instead_of: [eks-no-instance-refresh, eks-scaling-version-stays, eks-scaling-quiet]
    effect: roll_over_time
    why: It replaces those that no longer fit the group's zones, lifetime or share of Spot, without draining them.
    evidence: likely
    sources: [https://docs.aws.amazon.com/autoscaling/ec2/APIReference/API_UpdateAutoScalingGroup.html]
    remedy:
      title: Have the nodes drained
      text: Add a lifecycle hook with a handler that drains them.

  - id: eks-scaling-group-grows
    summary: An Auto Scaling group grows
    changes: [desired_capacity, min_size]
    when: {check: is_above_todays_size}
    instead_of: [eks-scaling-group-shrinks, eks-scaling-not-established, eks-scaling-quiet]
    effect: grow
    why: A limit resizes the group only when it crosses today's size.
    evidence: documented
    sources: [https://docs.aws.amazon.com/autoscaling/ec2/APIReference/API_UpdateAutoScalingGroup.html]
    remedy: nothing-to-do

  - id: eks-scaling-group-shrinks
    summary: An Auto Scaling group shrinks
    changes: [desired_capacity, max_size]
    when: {check: is_below_todays_size}
    instead_of: [eks-scaling-not-established, eks-scaling-quiet]
    effect: shrink
    why: Auto Scaling picks the instances, and does not drain Kubernetes nodes.
    also:
      - when: {becomes: "0", if_hidden: ignore}
        harms: [downtime]
        say: No instance is left.
    evidence: documented
    sources: [https://docs.aws.amazon.com/autoscaling/ec2/APIReference/API_UpdateAutoScalingGroup.html]
    remedy:
      title: Leave the size to the autoscaler
      text: If one manages it, unset `desired_capacity`.

  - id: eks-scaling-not-established
    summary: What a change does to an Auto Scaling group's instances is not established
    changes:
      - desired_capacity
      - max_size
      - availability_zone_distribution
      - capacity_rebalance
      - desired_capacity_type
      - health_check_type
      - load_balancers
      - suspended_processes
      - target_group_arns
      - traffic_source
      - warm_pool
    when: {any: [{not: {under: max_size}}, {check: may_cut_the_group}]}
    instead_of: eks-scaling-quiet
    effect: unknown
    why: It depends on their number, health or traffic, which the plan does not show.
    evidence: not_established
    sources: [https://docs.aws.amazon.com/autoscaling/ec2/APIReference/API_UpdateAutoScalingGroup.html]
    remedy: try-it-first

  - id: eks-scaling-quiet
    summary: An Auto Scaling group's limits, tags or policies change; no instance is touched
    changes:
      - min_size
      - max_size
      - max_instance_lifetime
      - capacity_reservation_specification
      - context
      - default_cooldown
      - default_instance_warmup
      - enabled_metrics
      - force_delete
      - force_delete_warm_pool
      - health_check_grace_period
      - ignore_failed_scaling_activities
      - instance_maintenance_policy
      - instance_refresh
      - metrics_granularity
      - min_elb_capacity
      - placement_group
      - protect_from_scale_in
      - service_linked_role_arn
      - tag
      - tags
      - termination_policies
      - timeouts
      - wait_for_capacity_timeout
      - wait_for_elb_capacity
    effect: nothing
    why: They govern what happens later.
    evidence: source
    sources: [aws-source:autoscaling/group.go]
    remedy: nothing-to-do
---
# Code raises these.
rules:
  - id: eks-instance-refresh
    summary: An instance refresh replaces every instance of an Auto Scaling group
    title: Changing {template_edits} in its launch template {likely} recreates {nodes} of {name}
    why: >-
      Auto Scaling does not drain Kubernetes nodes, unless a lifecycle hook has a handler that does. The apply does
      not wait, so it succeeds even if the refresh fails.
    evidence: source
    sources:
      - aws-source:autoscaling/group.go
      - https://docs.aws.amazon.com/autoscaling/ec2/APIReference/API_RefreshPreferences.html
    remedy:
      title: Refresh when you choose
      text: >-
        Without `instance_refresh`, only new instances get the change. Start one later with `aws autoscaling
        start-instance-refresh`.
    facts:
      MatchingInstancesStay: {doubt: 'With `skip_matching`, instances that already have the launch settings stay.'}
      CallStartsRefresh: {phrase: start the instance refresh}

  - id: eks-instance-refresh-hidden
    summary: An Auto Scaling group may replace every instance
    why: It does if it has an `instance_refresh` that this change triggers, which the plan does not show.
    evidence: not_established
    sources: [aws-source:autoscaling/group.go]
    remedy:
      title: Read the group's `instance_refresh`
      text: A JSON plan shows it.

  - id: eks-scaling-group-destroyed
    summary: An Auto Scaling group is deleted or replaced, with every instance in it
    why: Its instances end together, and Auto Scaling does not drain Kubernetes nodes.
    evidence: source
    sources: [aws-source:autoscaling/group.go]
    remedy:
      title: Add a second group first
      text: Move the work to it, and remove this one in a later apply.
