# Where Google's types hold grants, rules for traffic and routes. The folder `access` says what their changes mean.
types: [google_*_iam_binding, google_*_iam_member, google_*_iam_policy]
adds: true
access: [{google_iam: true, is_whole_resource: true, has_dependents: true, only_listed: [loses]}]
---
types: [google_organization_iam_custom_role, google_project_iam_custom_role]
access: [{who: role_id as custom role, can: permissions as permission, has_dependents: true, only_listed: [loses]}]
---
types: google_bigquery_dataset
access:
  - each: access
    who:
      - user_by_email as user
      - group_by_email as group
      - domain as domain
      - special_group as member
      - iam_member as member
      - view.table_id as view
      - routine.routine_id as routine
      - dataset.dataset.dataset_id as dataset
    can: role as role
    on: /dataset_id as dataset
---
types: google_bigquery_dataset_access
adds: true
access:
  - who:
      - user_by_email as user
      - group_by_email as group
      - domain as domain
      - special_group as member
      - iam_member as member
      - view.table_id as view
      - routine.routine_id as routine
      - dataset.dataset.dataset_id as dataset
    can: role as role
    on: dataset_id as dataset
    is_whole_resource: true
---
types: google_compute_firewall
adds: true
access:
  - {kind: traffic, google_firewall: true, is_whole_resource: true, has_dependents: true, only_listed: [opens, closes]}
---
types: google_compute_route
adds: true
access:
  - kind: route
    who: dest_range as range
    can:
      - next_hop_gateway as gateway
      - next_hop_ilb as gateway
      - next_hop_instance as gateway
      - next_hop_ip as gateway
      - next_hop_vpn_tunnel as gateway
    on: network as network
    is_whole_resource: true
---
types: google_dns_record_set
adds: true
adds_unless: [{changes: routing_policy}]
access: [{kind: route, who: "name as {type} record", can: rrdatas as address, on: managed_zone as zone}]
---
types: [google_compute_backend_service, google_compute_region_backend_service]
access: [{kind: route, each: backend, who: /name as backend service, can: group as backend}]
---
types: [google_compute_region_url_map, google_compute_url_map]
access: [{kind: route, who: name as url map, can: default_service as backend}]
---
types: google_compute_subnetwork
known_by: ip_cidr_range as the range
---
types: google_container_cluster
known_by:
  - ip_allocation_policy.cluster_ipv4_cidr_block as the pod range
  - ip_allocation_policy.services_ipv4_cidr_block as the service range
  - private_cluster_config.master_ipv4_cidr_block as the control plane
