types: google_container_cluster
standalone: true
abandoned_if: deletion_policy=ABANDON
on: [update]
rules:
  - id: gke-version-skipped
    summary: The apply fails, because the control plane would skip a minor version
    changes: min_master_version
    when: {check: skips_a_gke_minor_version}
    instead_of: gke-control-plane-version
    effect: control_plane_restart
    refused_by: service
    title: 'The apply fails: the control plane of {name} cannot skip a minor version to {after}'
    why: GKE moves it by one minor version at a time.
    evidence: documented
    sources: [gke:how-to/upgrading-a-cluster]
    remedy: one-minor-at-a-time

  - id: gke-components-reordered
    summary: Only the order of the monitored or logged components differs
    changes: [logging_config.enable_components, monitoring_config.enable_components]
    when: {change: reordered}
    instead_of: [gke-control-plane-feature, gke-logging-components]
    effect: nothing
    set_by_platform: true
    title: Only the order of the components of {name} differs, which shows in every plan
    why: GKE answers with its own order, whichever is sent.
    evidence: reported
    sources: [https://github.com/GoogleCloudPlatform/magic-modules/pull/18262]
    remedy:
      title: Write them in GKE's order
      text: That is the old value in the plan.
cases:
  - given: google_container_cluster name=prod location=us-east1 master_version=1.31.4-gke.100
    expect:
      - min_master_version="1.31"->"1.33" => danger fails | gke-version-skipped
      - min_master_version="1.29"->"1.32" => caution | gke-control-plane-version !gke-version-skipped
      - monitoring_config.enable_components=["KUBELET","APISERVER"]->["APISERVER","KUBELET"] => calm | gke-components-reordered
      - monitoring_config.enable_components=["KUBELET"]->["APISERVER","KUBELET"] => caution | gke-control-plane-feature !gke-components-reordered
---
# Code raises these, with a pool's cluster in view.
rules:
  - id: gke-nodes-ahead
    summary: The apply fails, because nodes would be newer than their control plane
    why: GKE never lets nodes run a later version than the control plane.
    evidence: documented
    sources: [gke:how-to/upgrading-a-cluster]
    remedy:
      title: Upgrade the control plane first
      text: Raise `min_master_version` to at least the version of the nodes.
    facts:
      VersionAhead: {title: 'The apply fails: {name} cannot run {version}, which is ahead of its control plane'}

  - id: gke-nodes-behind
    summary: The apply likely fails, because nodes would be too old for their control plane
    why: Nodes may be at most two minor versions older than the control plane.
    evidence: likely
    sources: [cloud:kubernetes-engine/versioning]
    remedy:
      title: Upgrade the pools first
      text: Bring them to the control plane's present version, and then raise `min_master_version`.
      first: Upgrade the pools to the control plane's present version
    facts:
      PoolsLeftBehind: {title: 'The apply likely fails: the control plane would be too far ahead of {pools}'}

  - id: gke-channel-needs-upgrades
    summary: The apply fails, because a pool on a release channel must upgrade by itself
    why: On a channel, GKE refuses a pool whose `auto_upgrade` is off.
    evidence: documented
    sources: [gke:reference/rest/Shared.Types/ReleaseChannel]
    remedy:
      title: Hold upgrades with a maintenance exclusion
      text: Leave `auto_upgrade` on.
    facts:
      NoUpgradesOnChannel: {title: 'The apply fails: {name} cannot turn off auto-upgrade on a release channel'}

  - id: gke-needs-hyperdisk
    summary: The apply fails, because the machine type cannot boot from a Persistent Disk
    why: This series attaches only Hyperdisk, so no new node can be made.
    evidence: documented
    sources: [cloud:compute/docs/general-purpose-machines]
    remedy:
      title: Change the disk type too
      text: Set `disk_type` to `hyperdisk-balanced` in the same apply.
    facts:
      CannotBoot: {title: 'The apply fails: {name} cannot boot {machine} from {disk}'}
cases:
  - given: google_container_cluster name=prod location=us-east1-b master_version=1.32.4-gke.1
    expect:
      - min_master_version="1.32"->"1.33" + google_container_node_pool name=web cluster=prod location=us-east1-b version=1.30.4-gke.1 unchanged => danger fails | gke-control-plane-version gke-nodes-behind
      - min_master_version="1.32"->"1.33" + google_container_node_pool name=web cluster=prod location=us-east1-b version=1.31.4-gke.1 unchanged => caution | gke-control-plane-version !gke-nodes-behind
  - given: google_container_node_pool name=web cluster=prod location=us-east1-b node_count=1
    expect:
      - version=1.32.4-gke.1->1.33.2-gke.1 + google_container_cluster name=prod location=us-east1-b master_version=1.32.4-gke.1 unchanged => danger fails | gke-node-version gke-nodes-ahead
      - version=1.32.4-gke.1->1.33.2-gke.1 + google_container_cluster name=prod location=us-east1-b master_version=1.32.4-gke.1 min_master_version="1.32"->"1.33" => caution | gke-node-version !gke-nodes-ahead
      - management.auto_upgrade=true->false + google_container_cluster name=prod location=us-east1-b release_channel.channel=REGULAR unchanged => danger fails | gke-channel-needs-upgrades gke-node-management
      - management.auto_upgrade=true->false + google_container_cluster name=prod location=us-east1-b release_channel.channel=UNSPECIFIED unchanged => calm | gke-node-management !gke-channel-needs-upgrades
      - node_config.disk_type=pd-balanced node_config.machine_type=n2-standard-4->n4-standard-4 => danger fails | gke-machine-type gke-needs-hyperdisk
      - node_config.disk_type=hyperdisk-balanced node_config.machine_type=c3-standard-4->n4-standard-4 => caution | gke-machine-type !gke-needs-hyperdisk
