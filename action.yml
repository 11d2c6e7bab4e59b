name: nodequake
description: Says in the pull request what a Terraform plan will really do to GKE, EKS or AKS and to what runs there
branding:
  icon: activity
  color: orange

inputs:
  plans:
    description: Plan files or folders, and any cluster snapshots, one on each line
    required: true
  key:
    description: Names the comment and the artifact. Give each use in one pull request its own
    default: default
  policy:
    description: A TOML file that says what fails the step. A label nodequake-ok:FINGERPRINT approves one change
  fail-on:
    description: Impacts, severities and harms that fail the step after it has commented, such as danger,unknown
  accept:
    description: A file of impacts that a reviewer has accepted
  minutes-per-wave:
    description: The time assumed for one wave of nodes, such as 6 or 4-10
  viewer-url:
    description: Where the viewer is served. The comment then links to it, with the redacted plans in the link
  upload-report:
    description: Whether to upload the HTML report as an artifact
    default: "true"
  comment:
    description: Whether to comment on the pull request
    default: "true"
  pull-request:
    description: The number of the pull request, for events that have none
  github-token:
    description: Needs the permission to write pull requests
    default: ${{ github.token }}
  binary:
    description: The path of a nodequake binary. Without it, the one on PATH, or else one built from this action

outputs:
  verdict:
    description: The worst impact, or empty if no plan could be read. Check status too
    value: ${{ steps.analyse.outputs.verdict }}
  status:
    description: complete, incomplete, errored or unreadable
    value: ${{ steps.analyse.outputs.status }}
  json-file:
    description: The path of the JSON report
    value: ${{ steps.analyse.outputs.json-file }}
  report-url:
    description: The address of the uploaded HTML report
    value: ${{ steps.upload.outputs.artifact-url }}
  comment-url:
    description: The address of the comment
    value: ${{ steps.publish.outputs.comment-url }}
  reached:
    description: true if the gate blocked
    value: ${{ steps.publish.outputs.reached }}

# Inputs reach the scripts through the environment only, so none of them is ever read as code.
runs:
  using: composite
  steps:
    - name: Find or build nodequake
      id: binary
      shell: bash
      env:
        GIVEN: ${{ inputs.binary }}
      run: bash "$GITHUB_ACTION_PATH/action/binary.sh"

    - name: Analyse the plans
      id: analyse
      uses: actions/github-script@v9
      env:
        NODEQUAKE_ACTION: ${{ github.action_path }}
        NODEQUAKE_INPUTS: ${{ toJSON(inputs) }}
        NODEQUAKE_BINARY: ${{ steps.binary.outputs.path }}
      with:
        github-token: ${{ inputs.github-token }}
        script: await require(process.env.NODEQUAKE_ACTION + "/action/main.js").analyse({ github, context, core })

    - name: Upload the report
      id: upload
      if: steps.analyse.outputs.html-file != ''
      # The verdict matters more than its attachment.
      continue-on-error: true
      uses: actions/upload-artifact@v7
      with:
        # Unzipped, the file names the artifact, but `overwrite` still goes by `name`.
        name: ${{ steps.analyse.outputs.html-name }}
        path: ${{ steps.analyse.outputs.html-file }}
        archive: false
        overwrite: true

    - name: Comment, then apply the gate
      id: publish
      uses: actions/github-script@v9
      env:
        NODEQUAKE_ACTION: ${{ github.action_path }}
        NODEQUAKE_INPUTS: ${{ toJSON(inputs) }}
        NODEQUAKE_BINARY: ${{ steps.binary.outputs.path }}
        NODEQUAKE_APPROVED: ${{ steps.analyse.outputs.approved }}
        NODEQUAKE_REPORT_URL: ${{ steps.upload.outputs.artifact-url }}
      with:
        github-token: ${{ inputs.github-token }}
        script: await require(process.env.NODEQUAKE_ACTION + "/action/main.js").publish({ github, context, core })
