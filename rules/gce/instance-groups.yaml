types: [google_compute_instance_template, google_compute_region_instance_template]
adds: true
destroyed:
  - say: A template holds no running VM; each group's `update_policy` decides what a new one does.
---
# Code raises these, from a group's `update_policy`.
rules:
  - id: mig-proactive-update
    summary: A proactive instance group updates every VM now
    why: >-
      With a `PROACTIVE` update policy, Compute Engine brings every VM to the group's current version at once. The
      template and the policy go in one request, so the new policy governs.
    evidence: documented
    sources:
      - https://docs.cloud.google.com/compute/docs/instance-groups/rolling-out-updates-to-managed-instance-groups
      - https://github.com/hashicorp/terraform-provider-google/blob/v7.45.0/website/docs/r/compute_instance_group_manager.html.markdown
    remedy:
      title: Make the update opportunistic
      text: Running VMs then stay as they are until you update them yourself.
    facts:
      RecreatesVms: {title: ['Compute Engine recreates all {vms} of {name}', 'Compute Engine recreates every VM of {name}']}
      UpdatesVms: {note: updates every VM now}
      SameTemplate: {doubt: 'The template does not change, so only VMs that still run an older one are updated.'}
      AlwaysReplaces: {say: '`minimal_action` is `REPLACE`, so even a label replaces each VM.'}
      MayOnlyRefresh:
        doubt: >-
          `minimal_action` is a floor, not a ceiling: metadata, labels and tags need only a refresh, a machine type
          a restart, and a boot image a new VM.
      Pace: {say: 'Surge is {surge} and unavailable {unavailable}, for the whole group rather than per zone.'}
      KeepsNames: {say: 'VMs keep their names, so each is deleted before its replacement is made.'}
      HasCanary: {doubt: 'The group has a canary version, so only the VMs of a version that changes are updated.'}
      NotAwaited: {say: 'Unless `wait_for_instances` waits for `UPDATED`, the apply returns while the roll goes on.'}

  - id: mig-update-unclear
    summary: An instance group may recreate every VM
    why: What a new template does to running VMs depends on the group's `update_policy`.
    evidence: not_established
    sources:
      - https://docs.cloud.google.com/compute/docs/instance-groups/rolling-out-updates-to-managed-instance-groups
      - https://github.com/hashicorp/terraform-provider-google/blob/v7.45.0/website/docs/r/compute_instance_group_manager.html.markdown
    remedy:
      title: Read the group's `update_policy`
      text: '`type` says whether VMs are updated now, and the two actions say how.'
    facts:
      HiddenPolicy:
        title:
          - Compute Engine may recreate all {vms} of {name}, depending on its `update_policy`
          - Compute Engine may recreate every VM of {name}, depending on its `update_policy`
        say: This plan does not show the policy's `type`.
      Capped:
        title: The VMs of {name} are updated without being replaced, or the update fails
        say: It allows at most `{ceiling}`. An update that needs more fails, and leaves the VMs as they are.
      MayUpdateVms: {note: may update every VM}

  - id: mig-opportunistic-update
    summary: An opportunistic instance group leaves its running VMs alone
    why: With an `OPPORTUNISTIC` update policy, only new VMs and those updated by hand get the new template.
    evidence: documented
    sources:
      - https://docs.cloud.google.com/compute/docs/instance-groups/rolling-out-updates-to-managed-instance-groups
      - https://github.com/hashicorp/terraform-provider-google/blob/v7.45.0/website/docs/r/compute_instance_group_manager.html.markdown
    remedy:
      title: Update the VMs when you choose
      text: Use `gcloud compute instance-groups managed update-instances`.
    facts:
      KeepsTemplate: {title: 'The running VMs of {name} keep their old template'}
      NoPolicy: {doubt: 'The group has no `update_policy`, which should mean opportunistic.'}
      NewVmsOnly: {note: new VMs only}

  - id: mig-resize
    summary: An instance group is resized
    why: Compute Engine creates or deletes VMs until the group has its new `target_size`.
    evidence: documented
    sources:
      - https://docs.cloud.google.com/compute/docs/instance-groups/rolling-out-updates-to-managed-instance-groups
      - https://github.com/hashicorp/terraform-provider-google/blob/v7.45.0/website/docs/r/compute_instance_group_manager.html.markdown
    remedy:
      title: Leave the size to the autoscaler
      text: If one manages this group, unset `target_size`.
    facts:
      Resized: {title: '{name} goes from {old} to {vms}'}
      Resizes: {note: resizes the group}

  - id: mig-destroyed
    summary: An instance group is deleted or replaced, with every VM in it
    why: Deleting a managed instance group deletes all its VMs together. Its `update_policy` plays no part.
    evidence: documented
    sources: [https://docs.cloud.google.com/compute/docs/instance-groups/delete-mig]
    remedy:
      title: Move the traffic first
      text: Bring up another group in an earlier apply. If this one was only renamed, add a `moved` block.
