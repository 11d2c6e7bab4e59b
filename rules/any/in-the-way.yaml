# What stands in the way of a deletion or a replacement. Code raises this rule, with the whole plan in view.
rules:
  - id: deletion-refused-in-use
    summary: The apply fails, because something still uses what it deletes
    why: Terraform deletes the old object before it updates the user, and the cloud refuses to delete what is in use.
    evidence: likely
    sources:
      - https://github.com/hashicorp/terraform/blob/main/docs/destroying.md
      - https://github.com/hashicorp/terraform-provider-aws/issues/6448
      - google-provider:issues/10365
    remedy:
      title: Move the user first
      text: >-
        Add the new one under another name and point the user at it. Delete the old one in a later apply. For a
        replacement, `create_before_destroy` with a name that changes does the same in one apply.
    facts:
      StillUsed: {title: 'The apply likely fails, because {user} still uses {held}'}
cases:
  - given: aws_lb_target_group arn=arn:old name=web port!=80->8080
    expect:
      - + aws_lb_listener_rule action.target_group_arn=arn:old->? => danger fails | deletion-refused-in-use resource-destroyed
      - + aws_lb_listener_rule action.target_group_arn=arn:old delete => caution | resource-destroyed !deletion-refused-in-use
      - + aws_lb_listener_rule action.target_group_arn=arn:other unchanged => caution | resource-destroyed
      - create-first => danger fails | replacement-name-taken resource-destroyed
      - name!=web->? create-first + aws_lb_listener_rule action.target_group_arn=arn:old->? => caution | resource-destroyed
  - given: google_compute_health_check id=projects/p/global/healthChecks/web name=web delete
    expect:
      - + google_compute_backend_service health_checks=["https://compute.example/v1/projects/p/global/healthChecks/web"] unchanged => danger fails | deletion-refused-in-use resource-destroyed
---
types:
  - aws_alb_target_group
  - aws_db_option_group
  - aws_db_parameter_group
  - aws_db_subnet_group
  - aws_ecs_service
  - aws_elasticache_parameter_group
  - aws_iam_instance_profile
  - aws_iam_policy
  - aws_iam_role
  - aws_launch_configuration
  - aws_lb_target_group
  - aws_rds_cluster_parameter_group
  - aws_security_group
  - google_compute_*
except: [google_compute_*_iam_*, google_compute_network_endpoint, google_compute_*attachment, google_compute_*named_port]
general: true
unique_name: true
---
types: aws_db_instance
holds:
  - db_subnet_group_name as aws_db_subnet_group
  - option_group_name as aws_db_option_group
  - parameter_group_name as aws_db_parameter_group
  - vpc_security_group_ids as aws_security_group
---
types: aws_rds_cluster
holds:
  - db_cluster_parameter_group_name as aws_rds_cluster_parameter_group
  - db_subnet_group_name as aws_db_subnet_group
  - vpc_security_group_ids as aws_security_group
---
types: aws_rds_cluster_instance
holds:
  - db_parameter_group_name as aws_db_parameter_group
---
types: [aws_elasticache_cluster, aws_elasticache_replication_group]
holds:
  - parameter_group_name as aws_elasticache_parameter_group
  - security_group_ids as aws_security_group
  - subnet_group_name as aws_elasticache_subnet_group
---
types: aws_instance
holds:
  - vpc_security_group_ids as aws_security_group
---
types: [aws_alb, aws_lb]
holds:
  - security_groups as aws_security_group
---
types: [aws_alb_listener, aws_lb_listener]
holds:
  - certificate_arn as aws_acm_certificate
  - default_action.target_group_arn as aws_*lb_target_group
---
types: [aws_alb_listener_rule, aws_lb_listener_rule]
holds:
  - action.target_group_arn as aws_*lb_target_group
---
types: aws_cloudfront_distribution
holds:
  - viewer_certificate.acm_certificate_arn as aws_acm_certificate
---
types: [google_compute_backend_service, google_compute_region_backend_service]
holds:
  - backend.group as google_compute_*group
  - health_checks as google_compute_*health_check
---
types: [google_compute_region_url_map, google_compute_url_map]
holds:
  - default_service as google_compute_*backend_*
  - path_matcher.default_service as google_compute_*backend_*
  - path_matcher.path_rule.service as google_compute_*backend_*
---
types: [google_compute_region_target_https_proxy, google_compute_target_https_proxy]
holds:
  - ssl_certificates as google_compute_*ssl_certificate
  - url_map as google_compute_*url_map
---
types: [google_compute_instance_group_manager, google_compute_region_instance_group_manager]
holds:
  - auto_healing_policies.health_check as google_compute_*health_check
  - version.instance_template as google_compute_*instance_template
---
types: [azurerm_linux_function_app, azurerm_linux_web_app, azurerm_windows_function_app, azurerm_windows_web_app]
holds:
  - service_plan_id as azurerm_service_plan
---
types: azurerm_network_interface
holds:
  - ip_configuration.public_ip_address_id as azurerm_public_ip
  - ip_configuration.subnet_id as azurerm_subnet
