# What the other files refer to by name.

# Each folder, and the heading of its page in the reference.
pages:
  - [workloads, Workloads]
  - [gke, GKE]
  - [eks, EKS]
  - [aks, AKS]
  - [gce, Compute Engine instance groups]
  - [google, Google Cloud]
  - [dependencies, What clusters depend on]
  - [access, "Who can do what, and what can reach what"]
  - [kubernetes, Kubernetes objects and Helm releases]
  - [aws, AWS]
  - [azure, Azure]
  - [any, Any resource]

# A source `PREFIX:REST` stands for the address with REST in place of the braces.
sources:
  cloud: https://docs.cloud.google.com/{}
  gke: https://docs.cloud.google.com/kubernetes-engine/docs/{}
  gke-module: https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/{}
  gke-source: https://github.com/hashicorp/terraform-provider-google/blob/v7.45.0/google/services/container/{}
  google-provider: https://github.com/hashicorp/terraform-provider-google/{}
  google-page: https://github.com/hashicorp/terraform-provider-google/blob/v7.33.0/website/docs/r/{}.html.markdown
  google-source: https://github.com/hashicorp/terraform-provider-google/blob/v7.33.0/google/services/{}.go
  eks: https://docs.aws.amazon.com/eks/latest/userguide/{}.html
  eks-api: https://docs.aws.amazon.com/eks/latest/APIReference/API_{}.html
  aws-api: https://docs.aws.amazon.com/goto/WebAPI/{}
  aws-template: https://docs.aws.amazon.com/AWSCloudFormation/latest/UserGuide/aws-resource-{}.html
  aws-page: https://github.com/hashicorp/terraform-provider-aws/blob/v6.46.0/website/docs/r/{}.html.markdown
  aws-source: https://github.com/hashicorp/terraform-provider-aws/blob/v6.46.0/internal/service/{}
  aks: https://learn.microsoft.com/azure/aks/{}
  aks-source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v4.74.0/internal/services/containers/{}
  azure-page: https://github.com/hashicorp/terraform-provider-azurerm/blob/v4.74.0/website/docs/r/{}.html.markdown
  kubernetes-page: https://github.com/hashicorp/terraform-provider-kubernetes/blob/v2.38.0/docs/resources/{}.md

# What a rule with each effect says where it has no title of its own, and on its changed lines. `{may}` has a value
# only in a finding that is likely.
effects:
  roll: &roll
    title: Changing {attributes} {likely} recreates {nodes} of {name}
    note: '{likely} recreates every node'
  surge_roll: *roll
  cluster_roll:
    title: Changing {attributes} {likely} recreates the nodes of every pool of {name}
    note: '{likely} recreates nodes across the cluster'
  roll_at_window:
    title: Changing {attributes} {likely} recreates {nodes} of {name} at the next maintenance window
    note: '{likely} recreates nodes at the next maintenance window'
  roll_soon:
    title: Changing {attributes} {likely} recreates {nodes} of {name} soon after the apply
    note: '{likely} recreates nodes soon after the apply'
  roll_over_time:
    title: Changing {attributes} {likely} recreates {node}s of {name} over time
    note: '{likely} recreates nodes over time'
  turn_over:
    title: Changing {attributes} reaches the nodes of {name} as they turn over
    note: nodes turn over within seven days
  roll_of_nothing:
    title: '{name} is empty, so changing {attributes} {likely} recreates no {node}'
    note: '{likely} finds no node to recreate'
  grow:
    title: Changing {attributes} {likely} adds {node}s to {name}
    note: '{likely} adds nodes'
  shrink:
    title: Changing {attributes} {likely} removes {node}s from {name}
    note: '{likely} removes nodes'
  delete_pool:
    title: Changing {attributes} {likely} deletes {name} and creates it again
    note: '{likely} deletes the pool'
  disrupt:
    note: '{likely} needs a look'
  control_plane_restart:
    title:
      - Changing {attributes} on {name} {may} restart the control plane
      - Changing {attributes} restarts the control plane of {name}
    note: ['{may} restart the control plane', restarts the control plane]
  control_plane_update:
    title: Changing {attributes} {likely} updates the control plane of {name}
    note: '{likely} updates the control plane'
  live:
    title: Changing {attributes} on {name} recreates no {node}
    note: '{likely} applied live; no node is recreated'
  new_nodes_only:
    title: Changing {attributes} on {name} {likely} reaches only new {node}s
    note: '{likely} reaches new nodes only'
  new_pools_only:
    title: Changing {attributes} on {name} {likely} affects only new pools
    note: '{likely} applies to new pools only'
  nothing:
    title: &no-node Changing {attributes} on {name} {likely} touches no {node}
    note: '{likely} touches no node'
  state_only:
    title: *no-node
    note: '{likely} changes only the state'
  unsent:
    title: The change to {attributes} on {name} is {likely} never sent
    note: '{likely} never sent'
  replace:
    title: &not-established What changing {attributes} does to {name} is not established
    note: forces replacement
  unknown:
    title: *not-established
    note: effect not established
  harmless:
    note: no harm expected
  not_assessed:
    note: the plan does not show the effect

remedies:
  check-old-clients:
    title: Look for old clients first
    text: The access logs show which versions they use.
  check-quota-and-budgets:
    title: Apply it at a quiet time
    text: Check first that every pool has quota for its surge, and that no disruption budget allows zero.
  check-the-peak:
    title: Compare it with the recent peak
    text: The new limit should leave room above that.
  check-users:
    title: Check that nobody still needs it
    text: If it was added by hand and should stay, declare it.
  check-what-waits:
    title: Check what waits for it
    text: Whatever it should have started in the meantime may need a run by hand.
  clients-first:
    title: Move the clients first
    text: Give them the new way in, and close the old one in a later apply.
  control-plane-first:
    title: Upgrade the control plane first
    text: Nodes cannot run a newer version than it does.
    first: Upgrade only the control plane
  copy-first:
    title: Copy what you still need first
    text: What is deleted does not come back if you undo the edit later.
  cut-over:
    title: Start the new one first
    text: Move the traffic to it, and delete this one later. If only its address changed, add a `moved` block.
  expect-a-pause:
    title: Apply it when nothing is being deployed
    text: Running pods are not affected while the control plane restarts.
  keep-the-size:
    title: Write the size that it has
    text: A smaller one takes a new resource, and a copy of the data.
  keep-watching:
    title: Check that something else still watches
    text: Otherwise a fault there goes unnoticed.
  moved-block:
    title: Add a `moved` block
    text: Put it in the root module. It needs Terraform 1.1, or 1.3 to reach into a published module.
  nothing-to-do:
    title: Nothing to avoid
    text: No node is recreated.
  one-minor-at-a-time:
    title: Go one minor version at a time
    text: Upgrade the control plane and then the nodes, once for each.
  pick-the-time:
    title: Apply it when a roll is acceptable
    text: >-
      The roll starts at once and ignores maintenance windows. To keep a way back, add a second pool with the new
      setting instead, move the pods, and remove this one.
  pick-the-time-for-all:
    title: Apply it when a roll of the whole cluster is acceptable
    text: Check the disruption budgets and the spare quota first.
  quiet-hour:
    title: Apply it in a quiet hour
    text: Warn whoever depends on it, and make other such changes at the same time.
  reconnect:
    title: Check that clients reconnect
    text: They should retry with a backoff. Apply it in a quiet hour.
  restart-the-readers:
    title: Restart what reads it only once
    text: Such a reader keeps the old value until then.
  resume-in-time:
    title: Resume it before its messages expire
    text: Watch the age of the oldest one.
  running-version:
    title: Set the version that is running
    text: If it was upgraded outside Terraform, write that version. Going back takes a new instance.
  second-cluster-first:
    title: Undo the edit, or migrate
    text: If the cluster must change, build a second one beside it and move the workloads.
  second-pool-first:
    title: Add a second pool first
    text: Create a pool with the new setting under another name, drain this one, and remove it in a later apply.
  set-the-window:
    title: Set the maintenance window first
    text: A window or an exclusion, applied on its own beforehand, decides when the nodes go.
  tolerate-first:
    title: Add the tolerations first
    text: A taint that only stops scheduling leaves running pods alone.
  track-taints:
    title: Move to provider 5.4 or later
    text: >-
      From 5.0 the provider tracks only the taints in its state, and from 5.4 it changes them in place. State written
      by 4.x holds GKE's taint too, so expect one live update after the upgrade.
  try-it-first:
    title: Try it on a test cluster
    text: Watch the nodes and the cluster's events while it applies.
  try-it-on-gke:
    title: Try it on a test cluster
    text: Watch `gcloud container operations list` while it applies.
  try-the-check:
    title: Try the new check on a running backend
    text: Deploy what it asks for in an earlier apply.
