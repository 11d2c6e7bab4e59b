types: [aws_db_instance, aws_rds_cluster]
on: [update]
computed: [address, endpoint, engine_version_actual]
reads: [apply_immediately, engine]
harmless:
  - changes: [allow_major_version_upgrade, apply_immediately, blue_green_update]
  # With `blue_green_update` the provider runs a whole deployment, and a switchover, for nearly any edit.
  - changes: [multi_az, parameter_group_name]
    when: &in-place {not: {of: blue_green_update.enabled, is: true}}
  - changes: [allocated_storage, max_allocated_storage]
    when: {change: rises, all: [*in-place]}
rules:
  - id: rds-restarts
    summary: An RDS database restarts for the change
    changes: [db_subnet_group_name, engine_version, identifier, instance_class, port]
    when: {not: {under: engine_version, change: version_falls, if_hidden: ignore}}
    harms: [downtime]
    title: '{name} {likely} restarts for the change'
    why: A new identifier or port also changes where clients must connect.
    also:
      - when: &blue-green
          of: blue_green_update.enabled
          is: true
          every: {under: [engine_version, instance_class]}
          if_hidden: ignore
        severity: caution
        say: With `blue_green_update`, only the switchover drops connections.
      - when: {under: port}
        say: A new port applies at once.
      - when: {not: *blue-green, every: {not: {under: port}}}
        say: '{when_it_applies}'
    evidence: documented
    sources: [aws-page:db_instance]
    remedy:
      title: Shorten the outage
      text: Use `blue_green_update` where the engine has it, or a quiet hour.

  - id: rds-major-not-allowed
    summary: An RDS database refuses a major upgrade, so the apply fails
    changes: engine_version
    when:
      check: is_major_upgrade
      all: [{of: allow_major_version_upgrade, is: false}]
      not: {of: blue_green_update.enabled, is: true, if_hidden: ignore}
    refused_by: service
    title: '{name} {likely} refuses a major upgrade, so the apply fails'
    why: A new major version needs `allow_major_version_upgrade`.
    evidence: documented
    sources: [aws-page:db_instance]
    remedy:
      title: Rehearse it, then allow it
      text: Upgrade a restored snapshot first.

  - id: rds-downgraded
    summary: An RDS database cannot go back to an older version, so the apply fails
    changes: engine_version
    when: {change: version_falls}
    refused_by: service
    title: '{name} {likely} cannot go back to an older version, so the apply fails'
    why: An automatic minor upgrade may have moved it past the configured one.
    evidence: likely
    sources: [aws-page:db_instance]
    remedy: running-version
cases:
  - given: aws_db_instance identifier=main engine=postgres
    expect:
      - instance_class=a->b => danger downtime | rds-restarts
      - blue_green_update.enabled=true instance_class=a->b => caution downtime | rds-restarts
      - engine_version="15.4"->"15.7" => danger downtime | rds-restarts !rds-major-not-allowed !rds-downgraded
      - engine_version="15.4"->"16" => danger downtime fails | rds-restarts rds-major-not-allowed
      - allow_major_version_upgrade=false->true engine_version="15.4"->"16.1" => danger downtime | rds-restarts
      - engine=mysql engine_version="8.0.35"->"8.4.3" => danger downtime fails | rds-restarts rds-major-not-allowed
      - engine_version="15.12"->"15.7" => danger fails | rds-downgraded
      - multi_az=false->true parameter_group_name=a->b allocated_storage=20->50 tags={}->{"a":"b"} => calm | !rds-restarts
      - storage_type=gp2->gp3 => unassessed
      - skip_final_snapshot=true delete => danger data_loss downtime | data-destroyed
      - skip_final_snapshot=false final_snapshot_identifier=last delete => danger data_loss downtime | data-destroyed
      - skip_final_snapshot=false->true kms_key_id!=a->b => danger data_loss downtime fails | data-destroyed deletion-refused
---
types: [aws_db_instance, aws_docdb_cluster, aws_neptune_cluster, aws_rds_cluster]
guards:
  - &no-snapshot-name
    all: [{of: skip_final_snapshot, was: false}, {of: final_snapshot_identifier, was_set: false}]
    if_hidden: ignore
destroyed:
  - when: *no-snapshot-name
    say: It needs a final snapshot, but the state has no `final_snapshot_identifier`.
---
types: [aws_elasticache_cluster, aws_elasticache_replication_group]
on: [update]
computed: engine_version_actual
reads: apply_immediately
harmless:
  - changes: apply_immediately
rules:
  - id: elasticache-fails-over
    summary: An ElastiCache cluster drops its connections as its nodes are replaced
    changes: [engine_version, node_type]
    harms: [downtime]
    title: '{name} {likely} drops its connections as its nodes are replaced'
    why: Redis and Valkey fail over with their data. Memcached comes back empty.
    also:
      - when: {of: engine, was: memcached, if_hidden: ignore}
        harms: [data_loss]
      - say: '{when_it_applies}'
    evidence: documented
    sources: [aws-page:elasticache_cluster]
    remedy: reconnect
cases:
  - given: aws_elasticache_cluster cluster_id=cache engine=redis
    expect:
      - node_type=a->b => danger downtime | elasticache-fails-over
      - engine=memcached engine_version="1.5"->"1.6" => danger data_loss downtime | elasticache-fails-over
      - apply_immediately=false->true => calm | !elasticache-fails-over
---
# These restart nothing when they are applied.
types: [aws_db_instance, aws_rds_cluster, aws_rds_cluster_instance]
on: [update]
harmless:
  - changes:
      - auto_minor_version_upgrade
      - backup_window
      - copy_tags_to_snapshot
      - database_insights_mode
      - enabled_cloudwatch_logs_exports
      - maintenance_window
      - monitoring_interval
      - monitoring_role_arn
      - performance_insights_enabled
      - performance_insights_retention_period
      - preferred_backup_window
      - preferred_maintenance_window
      - promotion_tier
    when: &in-place {not: {of: blue_green_update.enabled, is: true}}
  - changes: [backup_retention_period, iops, serverlessv2_scaling_configuration, storage_throughput]
    when: {was_set: true, change: rises, all: [*in-place]}
  - changes: vpc_security_group_ids
    when: {not: {of: vpc_security_group_ids, change: narrows}, all: [*in-place]}
  - changes: delete_automated_backups
rules:
  - id: rds-fewer-backups
    summary: An RDS database keeps fewer backups
    changes: backup_retention_period
    when: {change: falls}
    harms: [data_loss]
    severity: caution
    title: '{name} keeps backups for {after} days, down from {before}'
    why: It can no longer be restored to an earlier time.
    also:
      - when: {is: "0"}
        severity: danger
        say: Zero turns backups off.
    evidence: documented
    sources: [aws-api:rds-2014-10-31/ModifyDBInstance]
    remedy:
      title: Take a snapshot first
      text: A manual snapshot outlives the retention period.

  - id: rds-password
    summary: An RDS database gets a new master password
    changes: [manage_master_user_password, master_password, master_password_wo_version, password, password_wo_version]
    harms: [access_loss]
    severity: caution
    title: '{name} refuses its old master password'
    why: It applies at once, with no outage. Clients that still have the old one cannot connect again.
    evidence: documented
    sources: [aws-api:rds-2014-10-31/ModifyDBInstance]
    remedy: restart-the-readers

  - id: rds-made-public
    summary: An RDS database gets a public address
    changes: publicly_accessible
    when: {becomes: true}
    harms: [exposure]
    title: '{name} gets a public address'
    why: Only its security groups then keep the internet out.
    evidence: documented
    sources: [aws-api:rds-2014-10-31/ModifyDBInstance]
    remedy:
      title: Check its security groups
      text: They should admit only the addresses that need it.

  - id: rds-cannot-shrink
    summary: An RDS database cannot shrink its storage, so the apply fails
    changes: allocated_storage
    when: {change: falls, set: true, all: [*in-place], if_hidden: ignore}
    refused_by: service
    title: '{name} cannot shrink its storage, so the apply fails'
    why: Storage only grows, and autoscaling may have grown it.
    evidence: likely
    sources: [aws-api:rds-2014-10-31/ModifyDBInstance]
    remedy: keep-the-size
cases:
  - given: aws_db_instance identifier=main
    expect:
      - backup_retention_period=7->14 monitoring_interval=0->60 => calm | !rds-fewer-backups !rds-password
      - backup_retention_period=14->7 => caution data_loss | rds-fewer-backups
      - backup_retention_period=7->0 => danger data_loss | rds-fewer-backups
      - backup_retention_period=0->7 => unassessed
      - password=first-one->second-one => caution access_loss | rds-password
      - publicly_accessible=false->true => danger exposure | rds-made-public
      - publicly_accessible=true->false => unassessed | !rds-made-public
      - allocated_storage=100->50 => danger fails | rds-cannot-shrink
      - allocated_storage=50->100 vpc_security_group_ids=["a"]->["a","b"] => calm | !rds-cannot-shrink
---
types: aws_rds_cluster_instance
on: [update]
reads: apply_immediately
harmless:
  - changes: [apply_immediately, db_parameter_group_name]
rules:
  - id: aurora-instance-restarts
    summary: An Aurora instance restarts for the change
    changes: [ca_cert_identifier, instance_class]
    harms: [downtime]
    title: '{name} {likely} restarts for the change'
    why: Its connections drop.
    also:
      - when: {of: writer, was: false, not: {of: writer, was: ""}, if_hidden: ignore}
        severity: caution
        say: It is only a reader.
      - say: '{when_it_applies}'
    evidence: documented
    sources: [aws-template:rds-dbinstance, aws-api:rds-2014-10-31/ModifyDBInstance]
    remedy:
      title: Change a reader first
      text: Fail over to it, and then change the old writer.
cases:
  - given: aws_rds_cluster_instance identifier=main-1 writer=true
    expect:
      - instance_class=a->b => danger downtime | aurora-instance-restarts
      - writer=false instance_class=a->b => caution downtime | aurora-instance-restarts
      - promotion_tier=1->2 => calm | !aurora-instance-restarts
---
types: [aws_db_parameter_group, aws_rds_cluster_parameter_group]
on: [update]
rules:
  - id: rds-parameters
    summary: A parameter group changes without restarting its databases
    changes: parameter
    title: '{name} changes without restarting its databases'
    why: A dynamic parameter can apply at once. A static one waits for the next reboot, whenever that comes.
    evidence: documented
    sources: [aws-api:rds-2014-10-31/ModifyDBParameterGroup]
    remedy:
      title: Reboot at a time that you choose
      text: That is needed only for parameters with `pending-reboot`.
cases:
  - given: aws_db_parameter_group name=main
    expect:
      - parameter.name=work_mem parameter.value="4"->"8" => calm | rds-parameters
      - family!=postgres15->postgres16 => caution | resource-destroyed !rds-parameters
---
types: [aws_db_subnet_group, aws_elasticache_subnet_group]
harmless:
  - changes: subnet_ids
    when: {not: {of: subnet_ids, change: narrows}}
---
types: [aws_elasticache_cluster, aws_elasticache_replication_group]
harmless:
  - changes:
      - auto_minor_version_upgrade
      - log_delivery_configuration
      - maintenance_window
      - notification_topic_arn
      - snapshot_window
  - changes: [num_cache_clusters, replicas_per_node_group, snapshot_retention_limit]
    when: {change: rises}
---
# The values of `{when_it_applies}`, which rules in several documents use.
facts:
  AppliesNow: {phrase: '`apply_immediately` applies it now, with every other pending change.'}
  WaitsForWindow: {phrase: It waits for the next maintenance window.}
  MayWaitForWindow: {phrase: 'The plan does not show `apply_immediately`, so it may wait for the maintenance window.'}
