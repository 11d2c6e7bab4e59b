# A template touches nothing by itself. Code raises its rules, and judges the groups that follow it.
types: aws_launch_template
adds: true
computed: [default_version, latest_version]
---
facts:
  MakesVersion: {note: makes a new version}

  # These are said of a group that follows the template.
  VersionIsHidden: {doubt: The plan does not show which version of the template that is.}
  VersionHoldsEdits: {say: 'The new version of {template} changes {edits}.'}
  EditsAreUnknown: {doubt: 'The new values are known only after apply. If they stay the same, nothing happens.'}
  ModuleTagsInstances: {say: The module copies its `tags` into `tag_specifications`.}

rules:
  - id: eks-template-version
    summary: A launch template gets a new version
    why: >-
      That touches no instance by itself. A group that follows the template's versions shows the effect, in this plan
      or in the next plan of its own workspace.
    evidence: observed
    sources: [aws-source:ec2/ec2_launch_template.go, eks:launch-templates]
    remedy: nothing-to-do
    facts:
      TemplateGetsVersion: {title: '{name} gets a new version'}

  - id: eks-template-description
    summary: A launch template's new description rolls its groups in the next plan
    why: >-
      The edit makes a version, but this plan does not say so. The next plan moves every group that follows the
      template to it.
    evidence: observed
    sources: [aws-source:ec2/ec2_launch_template.go]
    remedy:
      title: Leave the description as it is
      text: Only a group that pins its version is spared otherwise.
    facts:
      DescriptionMakesVersion: {title: 'The new description of {name} rolls the groups that follow it in the next plan'}
