# The SDK of these types reads a missing flag as `false`, so writing `false` in its place changes nothing.
types:
  - aws_cloudwatch_log_group
  - aws_db_instance
  - aws_dynamodb_table
  - aws_ecs_service
  - aws_ecs_task_definition
  - aws_instance
  - aws_lambda_function
  - aws_lb
  - aws_lb_target_group
  - aws_rds_cluster
  - aws_rds_cluster_instance
  - aws_s3_bucket
  - azurerm_*
  - google_*
general: true
new_defaults:
  - changes: "*"
    when: {is: false, check: was_absent}
---
types: google_*
general: true
new_defaults:
  - changes: deletion_policy
    when: {is: DELETE, check: was_absent}
---
# On a cluster or a pool, `false` often differs from unset. So only those are listed where it does not.
types: [google_container_cluster, google_container_node_pool]
new_defaults:
  - changes:
      - disable_l4_lb_firewall_reconciliation
      - enable_cilium_clusterwide_network_policy
      - enable_fqdn_network_policy
      - enable_multi_networking
      - node_config.flex_start
    when: {is: false, check: was_absent}
  - changes: deletion_policy
    when: {is: DELETE, check: was_absent}
  - changes: autopilot_privileged_admission
    when: {check: was_absent, all: [{check: becomes_unknown}]}
---
# Code raises this.
rules:
  - id: provider-new-default
    summary: A newer provider writes its defaults into the state
    why: The state has no value there, and gets the one that means the same as none. That follows a provider's upgrade.
    evidence: likely
    sources: [google-source:compute/resource_compute_network]
    remedy:
      title: Apply the upgrade by itself
      text: Later plans then show only your own edits.
    facts:
      GetsNewDefaults: {title: '{name} gets the defaults of a newer provider'}
      NewDefault: {note: a newer provider's default}
cases:
  - given: google_compute_network name=main
    expect:
      - deletion_policy=null->DELETE delete_bgp_always_compare_med=null->false => calm | provider-new-default
      - deletion_policy=null->DELETE mtu=1460->1500 => unassessed | provider-new-default
      - enable_ula_internal_ipv6=null->true => unassessed | !provider-new-default
      - params=[]->[{"a":false}] => unassessed
  - given: google_container_node_pool name=web
    expect:
      - node_config.flex_start=null->false => calm | provider-new-default
