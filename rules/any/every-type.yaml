# What holds for a resource of any type.
types: "*"
general: true
on: [update]
computed:
  - arn
  - etag
  - fingerprint
  - generation
  - id
  - label_fingerprint
  - last_modified
  - last_modified_time
  - self_link
  - update_time
  - updated
adds_unless:
  - changes:
      - access
      - access_policies
      - access_policy
      - acl
      - assume_role_policy
      - egress
      - grant
      - ingress
      - inline_policy
      - invoker_iam_disabled
      - managed_policy_arns
      - policy
      - predefined_acl
      - publicly_accessible
      - route
      - security_rule
harmless:
  - changes: &guards
      - delete_contents_on_destroy
      - delete_protection_state
      - deletion_policy
      - deletion_protection
      - deletion_protection_enabled
      - disable_api_termination
      - enable_deletion_protection
      - enable_drop_protection
      - force_delete
      - force_destroy
      - settings.deletion_protection_enabled
      - skip_final_snapshot
  # These only steer what Terraform does in a later update or deletion.
  - changes:
      - allow_stopping_for_update
      - create_snapshot_before_destroy
      - deletion_protection_reason
      - final_snapshot_identifier
      - skip_destroy
      - timeouts
rules:
  - id: guard-lifted
    summary: A guard against deletion is lifted
    changes: *guards
    when:
      any:
        - under: &permissions [delete_contents_on_destroy, force_delete, force_destroy, skip_final_snapshot]
          is: true
        - was: &protecting [true, ACTIVE, DELETE_PROTECTION_ENABLED, PREVENT, PROTECTED]
          not: {any: [{under: *permissions}, {is: *protecting, if_hidden: ignore}]}
      if_hidden: ignore
    title: '{name} loses a guard against deletion'
    why: Nothing is deleted now, but a later plan that deletes or replaces it will go through.
    evidence: source
    sources:
      - https://github.com/hashicorp/terraform-provider-google/blob/v7.33.0/website/docs/r/sql_database_instance.html.markdown
    remedy:
      title: Keep the guard unless a deletion is next
      text: Turn it on again if the resource stays.
cases:
  - given: kubernetes_cron_job_v1 metadata.name=nightly
    expect:
      - metadata.labels={}->{"a":"b"} => calm
      - metadata.generate_name=a->b => unassessed
  - given: google_monitoring_notification_channel
    expect:
      - labels={"email_address":"a"}->{"email_address":"b"} => unassessed
  - given: aws_subnet
    expect:
      - tags={"kubernetes.io/role/elb":"1"}->{} => danger access_loss | aws-discovery-tag
      - tags={"karpenter.sh/discovery":"a"}->{"karpenter.sh/discovery":"b"} => danger access_loss | aws-discovery-tag
      - tags={}->{"kubernetes.io/role/elb":"1"} tags_all={}->? => calm | !aws-discovery-tag
      - tags={"kubernetes.io/role/elb":"1"}->{} tags_all={"kubernetes.io/role/elb":"1"} => calm
      - tags={"kubernetes.io/role/elb":"1"}->? => unassessed
      - tags={"team":"a"}->{} => calm
---
# On the types that are left out, these are settings, or are written onto some other object.
types: "*"
general: true
except: [google_monitoring_notification_channel, helm_release, kubernetes_annotations, kubernetes_labels]
harmless:
  - changes:
      - annotations
      - description
      - display_name
      - effective_annotations
      - effective_labels
      - labels
      - terraform_labels
      - user_labels
---
# Code raises these.
rules:
  - id: resource-destroyed
    summary: A resource is deleted or replaced
    why: The existing object is deleted, with whatever it holds. No rule says what depends on it.
    evidence: documented
    sources: [https://developer.hashicorp.com/terraform/internals/json-format]
    remedy:
      title: Check that it can go
      text: Nothing else should still use it. If it was only renamed, add a `moved` block.
    facts:
      Destroyed: {title: '{name} {how}'}
      Deleted: {phrase: is deleted}
      DeletedFirst: {phrase: 'is deleted, then created again'}
      DeletedLast: {phrase: is deleted once its replacement exists}
      ForcesReplacement: {note: forces replacement}
      ForcedBy: {say: 'The replacement is forced by {attributes}.'}
      Deposed: {say: It is left over from a create-first replacement that failed part way.}
      Tainted: {say: Terraform marked it as tainted; `terraform untaint` clears that.}
      ReplacementRequested: {say: The replacement was asked for with `-replace`.}
      ReplacementTriggered: {say: Something in its `replace_triggered_by` changes.}
      NotInConfiguration: {say: It is no longer in the configuration.}
      KeyGone: {say: Its `count` or `for_each` no longer includes it.}

  - id: data-destroyed
    summary: A resource that holds data is deleted or replaced
    why: What it stores is destroyed with it, and a replacement does not inherit it.
    evidence: source
    sources: [https://developer.hashicorp.com/terraform/language/meta-arguments/lifecycle]
    remedy:
      title: Keep it, or copy the data first
      text: >-
        If only its address changed, add a `moved` block. Otherwise copy what must be kept to its new place, and let
        this one go in a later apply.
    facts:
      DataLost: {title_end: ', and its data is lost'}
      DataSpared: {say: 'Given its `{attribute}`, no data is lost with it.'}
      DataCopied: {say: 'Given its `{attribute}`, a copy is kept, which you would have to restore.'}
      ClaimOfData: {phrase: '{name} holds data'}

  - id: deletion-refused
    summary: The apply fails at a resource that cannot be deleted as it is
    why: >-
      The deletion goes by the values in the state, so lifting a guard in the same plan does not help. Other changes
      of the plan may be applied before the failure.
    evidence: source
    sources:
      - https://github.com/hashicorp/terraform-provider-google/blob/v7.33.0/website/docs/r/sql_database_instance.html.markdown
    remedy:
      title: Decide whether it should go at all
      text: If not, undo the edit. If so, save what it holds, and lift the guard in an apply of its own first.
      first: If the deletion is meant, lift only the guard
    facts:
      Guarded: {title: 'The apply fails: `{guard}` keeps {name} from being deleted'}
      HiddenGuard: {say: 'The plan does not show `{guard}`, which may make the apply fail instead.'}

  - id: deletion-refused-unless-empty
    summary: The apply fails at a resource that is not empty
    why: It is deleted only if it is empty, which the plan cannot tell. Allowing more in the same plan does not help.
    evidence: likely
    sources:
      - https://github.com/hashicorp/terraform-provider-google/blob/v7.33.0/website/docs/r/storage_bucket.html.markdown
    remedy:
      title: Look at what it holds
      text: Undo the edit, or move the contents elsewhere before you apply.
    facts:
      GuardedUnlessEmpty: {title: 'The apply fails unless {name} is empty: `{setting}` is off'}

  - id: resource-abandoned
    summary: A resource leaves the state, but is not deleted
    why: Its `deletion_policy` is `ABANDON`, so it stays as it is, and so does its cost.
    evidence: source
    sources:
      - https://github.com/hashicorp/terraform-provider-google/blob/v7.33.0/website/docs/r/sql_database_instance.html.markdown
    remedy:
      title: Give it a new owner
      text: Import it elsewhere, or delete it by hand once nothing uses it.
    facts:
      Abandoned: {title: '{name} leaves the state, but is not deleted'}

  - id: replacement-name-taken
    summary: The apply fails because a replacement's name is still taken
    why: The old object still exists when the new one of the same name is created.
    evidence: likely
    sources: [https://developer.hashicorp.com/terraform/language/meta-arguments/lifecycle]
    remedy:
      title: Give the new one another name
      text: Otherwise undo the edit that forces the replacement.
    facts:
      NameTaken: {title: 'The apply likely fails, because {name} already exists'}

  - id: effect-hidden
    summary: The plan does not show whether a change does harm
    why: A value that decides this is known only after apply, is sensitive, or is left out of a text plan or a link.
    evidence: not_established
    sources: [https://developer.hashicorp.com/terraform/internals/json-format]
    remedy:
      title: Look the value up
      text: '`terraform show -json tfplan` holds every unchanged value. Read the others in the configuration.'
    facts:
      HiddenWhether: {title: 'The plan does not show whether {claim}'}
      ClaimOfFailure: {phrase: 'the apply fails at {name}'}
      ClaimOfRule: {phrase: 'this holds for {name}: {summary}'}
      HiddenSettings: {title: 'The plan does not show which settings of {name} change'}
      HiddenUpdate: {title: 'The plan does not show what changes on {name}'}
      HiddenAccess: {title: 'The plan does not show whom {name} lets in, or to what'}
      NotShown: {phrase: ['The plan does not show {attribute}.', The plan does not show the new value.]}
      MayStay: {doubt: 'The new value is known only after apply. If it turns out the same, nothing happens.'}
      MayDoHarm: {note: may do harm}

  - id: action-unrecognised
    summary: The plan holds an action that nodequake does not know
    why: The entry comes from a newer Terraform or was edited, so its effect cannot be told.
    evidence: not_established
    sources: [https://developer.hashicorp.com/terraform/internals/json-format]
    remedy:
      title: Read Terraform's own output
      text: Run `terraform show tfplan` and read this entry.
    facts:
      UnrecognisedAction: {title: 'The action on {name} is not recognised'}

  - id: action-invoked
    summary: The apply invokes an action
    why: >-
      An action does something outside the state, such as stopping a machine or running a command. The plan does not
      say what comes of it.
    evidence: documented
    sources: [https://developer.hashicorp.com/terraform/language/invoke-actions]
    remedy:
      title: Check what the action does
      text: Read its settings, and its page in the provider's manual.
    facts:
      Invokes: {title: 'The apply invokes {address}'}

  - id: provisioner-runs
    summary: The apply may run a provisioner
    why: >-
      A provisioner runs when its resource is created or, with `when = destroy`, when it is destroyed. The plan says
      neither which of the two nor what the command does.
    evidence: documented
    sources: [https://developer.hashicorp.com/terraform/language/provisioners]
    remedy:
      title: Read the provisioner
      text: Check in the resource's block that it is safe to run now.
    facts:
      RunsProvisioner: {title: '{name} runs a provisioner'}
      MayRunProvisioner: {title: '{name} may run a provisioner'}
      HiddenProvisioners: {doubt: This form of the plan hides provisioners. `terraform show -json` lists them.}

  - id: address-changed
    summary: A resource is destroyed only because its Terraform address changed
    why: >-
      The plan destroys it at one address and creates one of the same name at another. Terraform does not order the
      two, so the create may also fail with "already exists".
    evidence: documented
    sources: [https://developer.hashicorp.com/terraform/language/modules/develop/refactoring]
    remedy: moved-block
    facts:
      AddressChanges: {title: '{name} is destroyed only because its address becomes {address}'}
      TooManyMoves: {advice: Each resource that moves needs a block of its own.}
      IndexShifted:
        remedy:
          title: Key it by name, and add `moved` blocks
          text: >-
            Its index shifted. Change `count` to `for_each` over the names, with one `moved` block for every instance
            that stays.

  - id: type-changed
    summary: A resource is destroyed only because its Terraform type changed
    why: >-
      The plan deletes it under one type and creates it under another. Terraform does not order the two, so the create
      may also fail with "already exists".
    evidence: reported
    sources: [https://github.com/hashicorp/terraform-provider-kubernetes/issues/2812]
    remedy:
      title: Add a `removed` and an `import` block
      text: The provider cannot move it between types. Put them in the root module. They need Terraform 1.7.
    facts:
      TypeChanges: {title: '{name} is destroyed only because its type becomes {new_type}'}
cases:
  - given: kubernetes_config_map id=shop/flags metadata.name=flags metadata.namespace=shop delete
    expect:
      - + kubernetes_config_map_v1 metadata.name=flags metadata.namespace=shop create => caution | resource-destroyed type-changed
      - + kubernetes_config_map_v1 metadata.name=flags metadata.namespace=other create => caution | resource-destroyed !type-changed
      - + kubernetes_secret_v1 metadata.name=flags metadata.namespace=shop create => caution | resource-destroyed
  - given: google_project_service id=shop/dns.googleapis.com disable_on_destroy=false
    expect:
      - deletion_policy=PREVENT delete => danger fails | resource-destroyed deletion-refused
  - given: google_dataflow_job name=api
    expect:
      - labels={"a":"1"}->{"a":"2"} effective_labels={"a":"1"}->? etag=x->? => calm
      - description=a->b timeouts=null->{"update":"1h"} => calm
      - etag=x->? => unassessed
      - description=a->b ingress=a->b => unassessed
      - description=a->b ingress=a->? => unassessed
      - tags=["a"]->[] => unassessed
      - deletion_protection=true->false => calm | guard-lifted
      - deletion_protection=false->true => calm | !guard-lifted
      - deletion_policy=PREVENT->DELETE => calm | guard-lifted
      - delete => caution | resource-destroyed !data-destroyed !deletion-refused !resource-abandoned
      - deletion_policy=PREVENT delete => danger fails | deletion-refused resource-destroyed
      - deletion_policy=ABANDON delete => calm | resource-abandoned
      - deletion_policy=ABANDON port!=1->2 => danger fails | resource-abandoned replacement-name-taken
      - deletion_policy=ABANDON name!=a->b => calm | resource-abandoned !replacement-name-taken
      - deletion_policy=ABANDON location!=a->b => calm | resource-abandoned
  - given: google_firestore_database name=main
    expect:
      - deletion_policy=DELETE delete => danger data_loss | data-destroyed
      - deletion_policy=ABANDON delete => calm | resource-abandoned
      - delete_protection_state=DELETE_PROTECTION_ENABLED delete => danger data_loss fails | data-destroyed deletion-refused
      - forget => calm
  - given: aws_ecr_repository name=app
    expect:
      - delete => danger data_loss fails | data-destroyed deletion-refused-unless-empty
      - force_delete=false->true name!=a->b => danger data_loss fails | data-destroyed deletion-refused-unless-empty
      - force_delete=true delete => danger data_loss | data-destroyed !deletion-refused-unless-empty
  - given: aws_cloudwatch_log_group name=app
    expect:
      - skip_destroy=true delete => caution | resource-destroyed
      - skip_destroy=false delete => danger data_loss | data-destroyed
  - given: aws_cognito_user_pool name=users
    expect:
      - deletion_protection=ACTIVE delete => danger data_loss downtime fails | data-destroyed deletion-refused
      - deletion_protection=INACTIVE delete => danger data_loss downtime | data-destroyed
