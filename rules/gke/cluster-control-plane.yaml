# Attributes of a cluster that restart its control plane. Each add-on is named, because two of them do
# recreate nodes and a new one might.
types: google_container_cluster
on: [update]
rules:
  - id: gke-control-plane-version
    summary: A higher minimum version upgrades the control plane
    changes: min_master_version
    effect: control_plane_restart
    title: The control plane of {name} is upgraded to {after}
    why: >-
      GKE upgrades the control plane at once, whatever the maintenance window. Pools with auto-upgrade follow later,
      and are recreated then.
    also:
      - when: {not: {of: master_version, was: "*", if_hidden: ignore}}
        doubt: The plan does not show the running version. If that is already as high, nothing is sent.
    evidence: documented
    sources: [gke:concepts/managing-clusters, gke-source:resource_container_cluster.go]
    remedy:
      title: Check for removed APIs first
      text: A control plane cannot simply go back to an earlier minor version.

  - id: gke-control-plane-version-met
    summary: The control plane already meets the new minimum version
    changes: min_master_version
    when: {check: is_version_met}
    instead_of: [gke-control-plane-version, gke-control-plane-version-latest]
    effect: state_only
    why: The provider sends `min_master_version` only when it is above the running version.
    evidence: source
    sources: [gke-source:resource_container_cluster.go]
    remedy: nothing-to-do

  - id: gke-control-plane-version-latest
    summary: The apply fails, because an update cannot ask for `latest`
    changes: min_master_version
    when: {is: latest, if_hidden: ignore}
    instead_of: gke-control-plane-version
    effect: control_plane_restart
    refused_by: provider
    title: 'The apply fails: {name} cannot be updated to `latest`'
    why: The provider accepts `latest` when it creates a cluster, but on an update it needs a version number.
    evidence: source
    sources: [gke-source:resource_container_cluster.go]
    remedy:
      title: Give a version number
      text: The `google_container_engine_versions` data source has the latest one.

  - id: gke-secrets-encryption
    summary: A change to Secrets encryption restarts the control plane
    changes: database_encryption
    effect: control_plane_restart
    in_place_from: "3.30"
    why: GKE restarts the control plane and rewrites every Secret, which takes long on a large cluster.
    evidence: documented
    sources: [gke:how-to/encrypting-secrets]
    remedy:
      title: Keep the old key enabled
      text: GKE needs it until every Secret has been rewritten.

  - id: gke-logging-components
    summary: A change to the logged components may restart the control plane
    changes: logging_config
    effect: control_plane_restart
    why: Switching the logs of a control plane component restarts the control plane.
    also:
      - when: {every: {is: &on-nodes ["", SYSTEM_COMPONENTS, WORKLOADS], was: *on-nodes}}
        doubt: Only logs from the nodes change here, so it may not.
    evidence: documented
    sources: [gke:concepts/managing-clusters]
    remedy: expect-a-pause

  - id: gke-workload-identity
    summary: Switching Workload Identity may restart the control plane
    changes: workload_identity_config
    effect: control_plane_restart
    why: >-
      Existing pools keep their metadata server, and new ones follow the cluster. Moving a pool over is a change to
      its `workload_metadata_config`, which likely recreates its nodes.
    evidence: likely
    sources: [gke:how-to/workload-identity]
    remedy: expect-a-pause

  - id: gke-cluster-autoscaler
    summary: Switching auto-provisioning or the autoscaling profile may restart the control plane
    changes: [cluster_autoscaling.enabled, cluster_autoscaling.autoscaling_profile]
    effect: control_plane_restart
    why: >-
      The autoscaler runs on the control plane. No node is recreated, but it may add or remove nodes differently
      afterwards.
    evidence: likely
    sources: [gke:how-to/cluster-autoscaler, gke:how-to/node-auto-provisioning]
    remedy: expect-a-pause

  - id: gke-ilb-subsetting-on
    summary: ILB subsetting cannot be turned off again, and may restart the control plane
    changes: enable_l4_ilb_subsetting
    effect: control_plane_restart
    why: It applies to new internal load balancers. Turning it off again replaces the cluster.
    evidence: likely
    sources: [gke:how-to/internal-load-balancing, gke-source:resource_container_cluster.go]
    remedy:
      title: Be sure first
      text: There is no way back but a new cluster.

  - id: gke-beta-apis
    summary: A beta API cannot be turned off again, and may restart the control plane
    changes: enable_k8s_beta_apis
    effect: control_plane_restart
    why: >-
      The API server starts to serve it. Existing nodes are not recreated, so only new pools get what it needs of the
      kubelet. Removing it again replaces the cluster.
    evidence: likely
    sources: [gke:how-to/use-beta-apis]
    remedy:
      title: Be sure first
      text: There is no way back but a new cluster.

  - id: gke-dataplane-policy
    summary: A new kind of network policy needs `anetd` restarted by hand
    changes: [enable_fqdn_network_policy, enable_cilium_clusterwide_network_policy]
    when: {forces: false, any: [{check: is_standard}, {under: enable_cilium_clusterwide_network_policy}]}
    instead_of: [gke-one-way-feature, gke-mode-not-shown]
    effect: control_plane_restart
    why: No node recreation is documented. It takes effect once you restart the `anetd` DaemonSet.
    evidence: likely
    sources: [gke:how-to/fqdn-network-policies, gke:how-to/configure-cilium-network-policy]
    remedy:
      title: Restart `anetd` after the apply
      text: GKE warns that the restart causes downtime, so pick the time.
      run: kubectl rollout restart daemonset anetd --namespace kube-system

  - id: gke-storage-driver-off
    summary: Turning a storage driver off breaks pods that use its volumes
    changes: [addons_config.gce_persistent_disk_csi_driver_config, addons_config.gcp_filestore_csi_driver_config]
    when: {was: true, if_hidden: ignore}
    instead_of: gke-addon
    effect: control_plane_restart
    surprising: true
    title: Turning a storage driver off on {name} breaks pods that use its volumes
    why: No node recreation is documented, but a pod with such a volume can no longer start.
    evidence: likely
    sources: [gke:how-to/persistent-volumes/gce-pd-csi-driver, gke:how-to/persistent-volumes/filestore-csi-driver]
    remedy:
      title: Check for volumes first
      text: '`kubectl get pv -o yaml` shows each volume''s driver.'

  - id: gke-vertical-autoscaling
    summary: Switching vertical pod autoscaling may restart the control plane and recreate pods
    changes: vertical_pod_autoscaling
    effect: control_plane_restart
    why: No node recreation is documented, but GKE may recreate running pods.
    evidence: likely
    sources: [gke:how-to/vertical-pod-autoscaling]
    remedy:
      title: Check the disruption budgets
      text: Apply it when pods may be recreated.

  - id: gke-network-policy-stays-off
    summary: Network policy stays off, so no node should be recreated
    changes: network_policy
    when: {check: network_policy_stays_off}
    instead_of: gke-network-policy
    effect: control_plane_restart
    why: The block changes, but enforcement is off before and after.
    evidence: likely
    sources: [gke:concepts/managing-clusters]
    remedy: expect-a-pause

  - id: gke-addon
    summary: An add-on changes, which may restart the control plane
    changes:
      - addons_config.cloudrun_config
      - addons_config.config_connector_config
      - addons_config.gce_persistent_disk_csi_driver_config
      - addons_config.gcp_filestore_csi_driver_config
      - addons_config.gke_backup_agent_config
      - addons_config.horizontal_pod_autoscaling
      - addons_config.http_load_balancing
      - addons_config.istio_config
      - addons_config.kalm_config
      - addons_config.kubernetes_dashboard
      - addons_config.lustre_csi_driver_config
      - addons_config.network_policy_config
      - addons_config.pod_snapshot_config
      - addons_config.ray_operator_config
      - addons_config.slice_controller_config
      - addons_config.stateful_ha_config
    effect: control_plane_restart
    why: >-
      GKE installs or removes the add-on's own workloads, and whatever relies on a removed one stops working. It is
      not among the changes that GKE lists as recreating nodes.
    evidence: likely
    sources: [gke:concepts/managing-clusters, gke:reference/rest/v1/ClusterUpdate]
    remedy: expect-a-pause

  - id: gke-control-plane-feature
    summary: A cluster feature changes, which may restart the control plane
    changes:
      - monitoring_config
      - gateway_api_config
      - binary_authorization
      - enable_binary_authorization
      - enable_legacy_abac
      - anonymous_authentication_config
      - pod_autoscaling
      - secret_manager_config.rotation_config
      - secret_sync_config.rotation_config
    instead_of: gke-node-agent-not-established
    effect: control_plane_restart
    why: >-
      It is not among the changes that GKE lists as recreating nodes. The API says that some cluster updates restart
      the control plane, but not which.
    evidence: likely
    sources: [gke:concepts/managing-clusters, gke:reference/rest/v1/ClusterUpdate]
    remedy: expect-a-pause

  - id: gke-admission-policy
    summary: An admission setting changes, which may restart the control plane
    changes:
      - allow_net_admin
      - autopilot_privileged_admission
      - service_external_ips_config
      - rbac_binding_config
      - autopilot_cluster_policy_config.no_system_impersonation
      - autopilot_cluster_policy_config.no_system_mutation
      - autopilot_cluster_policy_config.no_unsafe_webhooks
    instead_of: gke-policy-not-established
    effect: control_plane_restart
    why: >-
      The API server checks this on each request, so what runs should keep running. What it no longer allows cannot be
      created again.
    evidence: likely
    sources: [gke:reference/rest/v1/ClusterUpdate, gke:how-to/hardening-your-cluster]
    remedy:
      title: Check what relies on it
      text: A refused pod shows only when it is next created.

  - id: gke-load-balancer-firewalls
    summary: GKE starts or stops managing load balancer firewall rules, which may restart the control plane
    changes: disable_l4_lb_firewall_reconciliation
    effect: control_plane_restart
    why: While this is on, GKE leaves existing rules as they are, and makes none for a new Service.
    evidence: likely
    sources: [gke:how-to/user-managed-firewall-rules]
    remedy:
      title: Check the firewall rules
      text: Without a rule of your own, a new load balancer gets no traffic.

  - id: gke-rbac-groups
    summary: A new security group changes who has access, and may restart the control plane
    changes: authenticator_groups_config
    effect: control_plane_restart
    in_place_from: "4.33"
    why: Role bindings to groups outside the new security group stop working. No node recreation is documented.
    evidence: likely
    sources: [gke:how-to/google-groups-rbac, gke:concepts/managing-clusters]
    remedy: expect-a-pause

  - id: gke-default-snat
    summary: Switching default SNAT changes the source address of pod traffic
    changes: default_snat_status
    effect: control_plane_restart
    why: >-
      Traffic that leaves the cluster carries the pod's address instead of the node's, or the reverse. No node
      recreation is documented.
    evidence: likely
    sources: [gke:concepts/ip-masquerade-agent]
    remedy:
      title: Check firewall rules and NAT first
      text: They must allow the new source range.
---
# What a restart of the control plane means, whichever rule causes it.
facts:
  Zonal: {say: 'This cluster is zonal, so its API is unavailable for some minutes during a restart.'}
  Regional: {say: 'This cluster is regional, so its API stays up during a restart.'}
  HiddenLocation:
    say: During a restart a zonal cluster's API is unavailable for some minutes, and a regional one's stays up.
