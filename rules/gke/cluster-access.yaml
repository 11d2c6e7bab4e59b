# Attributes that decide who can reach the control plane, and as whom pods call Google's APIs.
types: google_container_cluster
on: [update]
rules:
  - id: gke-control-plane-exposed
    summary: A control plane is opened to the whole internet
    changes: master_authorized_networks_config
    when: {forces: false, check: opens_control_plane}
    instead_of: [gke-authorized-network-lost, gke-control-plane-closed, gke-control-plane-access]
    harms: [exposure]
    title: The control plane of {name} is opened to the whole internet
    why: Any address can then reach the Kubernetes API. Callers still need credentials.
    also:
      - when: {of: private_cluster_config.enable_private_endpoint, hidden: true}
        doubt: The plan does not show whether the cluster has a public endpoint.
    evidence: documented
    sources: [gke:how-to/latest/network-isolation]
    remedy:
      title: List the ranges that need it
      text: Other clients can use the DNS endpoint.

  - id: gke-authorized-network-lost
    summary: A network loses access to the control plane
    changes: master_authorized_networks_config
    when: {check: loses_a_network}
    instead_of: [gke-control-plane-closed, gke-control-plane-access]
    harms: [access_loss]
    title:
      - '{only_lost_network} loses access to the control plane of {name}'
      - '{all_lost_networks} lose access to the control plane of {name}'
    why: >-
      No node is touched, but clients there are locked out at once. That can include CI, and the Kubernetes and Helm
      providers later in this apply.
    also:
      - when: {check: hides_kept_networks}
        doubt: The plan does not show every range that stays, and one of those may cover it.
    evidence: likely
    sources: [gke:how-to/latest/network-isolation]
    remedy:
      title: Check where Terraform and CI connect from
      text: Add a new range or endpoint in one apply, and remove the old one in the next.
    facts:
      WorldLosesAccess: {phrase: Every address outside the new authorized networks}
      HiddenRangeLosesAccess: {phrase: A range that the plan hides}

  - id: gke-control-plane-closed
    summary: A way in to the control plane closes
    changes:
      - master_authorized_networks_config
      - control_plane_endpoints_config
      - private_cluster_config.enable_private_endpoint
      - private_cluster_config.master_global_access_config
    when: {check: closes_a_way_to_control_plane}
    instead_of: gke-control-plane-access
    harms: [access_loss]
    title: A way in to the control plane of {name} likely closes
    why: No node is touched, but clients that come this way are locked out at once.
    evidence: likely
    sources: [gke:how-to/latest/network-isolation]
    remedy:
      title: Check where Terraform and CI connect from
      text: Add a new range or endpoint in one apply, and remove the old one in the next.

  - id: gke-control-plane-access
    summary: Access to the control plane changes, and nobody loses it
    changes:
      - master_authorized_networks_config
      - control_plane_endpoints_config
      - private_cluster_config.enable_private_endpoint
      - private_cluster_config.master_global_access_config
    effect: nothing
    in_place_from: "4.45"
    in_place_only: private_cluster_config.enable_private_endpoint
    why: No node should be touched, and every way in stays open.
    evidence: likely
    sources: [gke:how-to/latest/network-isolation]
    remedy: nothing-to-do

  - id: gke-workload-identity-off
    summary: Pods lose their Workload Identity
    changes: workload_identity_config
    when: {was_set: true, if_hidden: holds}
    instead_of: gke-workload-identity
    harms: [access_loss]
    title: The pods of {name} likely lose their Workload Identity
    why: >-
      Pods can no longer get tokens from the old identity pool, so their calls to Google's APIs fail. The control
      plane may restart too.
    evidence: likely
    sources: [gke:how-to/workload-identity]
    remedy:
      title: Give the pods other credentials first
      text: Then switch the pools, and the cluster last.
