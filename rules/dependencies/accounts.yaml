# Code raises these, with the whole plan in view.
rules:
  - id: service-account-lost
    summary: A service account is deleted or disabled
    why: >-
      Its tokens are refused, so whatever runs as it loses Google's APIs. A new account of the same name is another
      identity, without the roles.
    evidence: documented
    sources: [cloud:kubernetes-engine/docs/troubleshooting/service-accounts]
    remedy:
      title: Move what runs as it first
      text: Then disable it and watch before you delete it. A deleted account can be restored for 30 days.
    facts:
      AccountDisabled: {title: '{name} is disabled'}
      NodesRunAsIt:
        phrase: those nodes run as it. Image pulls, logs and metrics stop, and new nodes may not register.

  - id: service-account-key-lost
    summary: A service account key is deleted
    why: Whatever still signs in with the old key is refused.
    evidence: likely
    sources: [google-page:google_service_account_key]
    remedy:
      title: Hand out the new key first
      text: Add it as a second resource, and remove this one later.

  - id: default-accounts-lost
    summary: A project's default service accounts are deleted, disabled or stripped of their roles
    why: Creating this resource acts on the accounts at once, and on whatever runs as them.
    evidence: documented
    sources: [google-page:google_project_default_service_accounts]
    remedy:
      title: Move what runs as them first
      text: Give each pool and VM an account of its own.
    facts:
      DefaultAccountsLost: {title: 'The default service accounts of {project} lose their access'}

  - id: custom-role-shrinks
    summary: A custom role loses permissions
    why: Everyone who holds the role loses them at once.
    evidence: likely
    sources: [google-page:google_project_iam_custom_role]
    remedy:
      title: Check who holds it
      text: Give another role first to those who still need the permissions.
    facts:
      RoleShrinks: {title: ['{name} loses {permissions}', '{name} loses its permissions']}
      NodesHoldRole: {phrase: those nodes run as an account that holds the role.}

  - id: iam-policy-overwrites
    summary: An IAM policy wipes every grant that it does not list
    why: >-
      Creating a policy overwrites the whole live one, and deleting it empties that. The plan shows none of the grants
      that were made elsewhere, such as those of Google's own accounts.
    evidence: documented
    sources: [google-page:google_project_iam]
    remedy:
      title: Do not let Terraform own the whole policy
      text: >-
        Grant with `_iam_member`, or import the policy first to see the diff. To stop managing one, use a `removed`
        block with `destroy = false`.
    facts:
      PolicyEmptied: {title: 'The whole IAM policy of {parent} is emptied'}
      PolicyOverwritten: {title: 'The whole IAM policy of {parent} is overwritten'}
      UnlistedRolesLost: {phrase: their nodes and Google's agents lose every role that is not listed.}

  - id: iam-binding-overwrites
    summary: A new IAM binding takes its role from everyone that it does not list
    why: A binding owns its role. Whoever else holds that today loses it, which the plan does not show.
    evidence: likely
    sources: [google-page:google_project_iam]
    remedy:
      title: Use `_iam_member` instead
      text: It leaves other grants alone. Or import this resource first, and the plan shows who would lose what.
    facts:
      BindingTakesRole:
        title:
          - A new binding likely takes {role} on {parent} from its other holders
          - A new binding likely takes its role on {parent} from its other holders
      NodesMayHoldRole: {phrase: their nodes or Google's agents may hold that role.}

  - id: iam-node-role-lost
    summary: The nodes' account loses a role that they need
    why: >-
      Running pods keep running. Logs, metrics and pod autoscaling stop at once, and a lost right to pull images shows
      only at the next pod start or node roll.
    evidence: documented
    sources: [cloud:kubernetes-engine/docs/troubleshooting/service-accounts]
    remedy:
      title: Grant the new role first
      text: Remove this one in a later apply, when no node needs it.
    facts:
      NoPoolShown: {doubt: 'No pool in the plan is shown to run as this account, but one may.'}
      NodesNeedRole: {phrase: 'those nodes run as that account, and without this role they cannot {abilities}.'}
      WritesLogs: {phrase: write logs}
      ReportsMetrics: {phrase: report metrics}
      PullsImages: {phrase: pull private images}
      Either: {phrase: '{one} or {other}'}

  - id: iam-agent-role-lost
    summary: One of Google's own accounts loses its role
    why: Google's services act in the project through these accounts, and fail without their roles.
    evidence: documented
    sources: [cloud:kubernetes-engine/docs/troubleshooting/service-accounts, cloud:iam/docs/service-account-types]
    remedy:
      title: Keep the member
      text: To stop managing the grant, use a `removed` block with `destroy = false`.
    facts:
      ClustersNeedAgent: {phrase: 'scaling, repairs, upgrades, load balancers and disks likely fail.'}

  - id: iam-key-access-lost
    summary: One of Google's own accounts loses the use of an encryption key
    why: What the key encrypts cannot be read until the role is granted again.
    evidence: documented
    sources: [cloud:kubernetes-engine/docs/how-to/encrypting-secrets]
    remedy:
      title: Keep the member
      text: It needs the role for as long as anything is encrypted with the key.

  - id: iam-workload-identity-lost
    summary: A Kubernetes service account loses access to Google's APIs
    why: Its pods keep running, and their calls likely fail once their tokens expire, within an hour.
    evidence: likely
    sources: [cloud:kubernetes-engine/docs/how-to/workload-identity]
    remedy:
      title: Add the new member first
      text: Roll the pods, and remove the old member in a later apply.
    facts:
      PodsMayRunThere: {phrase: its pods may run there.}

  - id: iam-grants-go-with-object
    summary: A replaced resource loses its grants until the next apply
    why: Its IAM policy goes with it. The grants refer to it by a name that stays, so Terraform plans nothing for them.
    evidence: reported
    sources: [https://github.com/terraform-google-modules/terraform-google-pubsub/issues/173]
    remedy:
      title: Replace the grants with it
      text: Give each a `replace_triggered_by` that names the resource's `id`, or plan and apply again at once.
    facts:
      GrantsGoWithObject: {title: 'The grants on {name} are likely gone until the next apply'}

  - id: api-disabled
    summary: An API is disabled
    why: >-
      With `disable_on_destroy`, deleting the resource turns the API off for the whole project, and it refuses every
      call.
    evidence: documented
    sources: [cloud:service-usage/docs/enable-disable, google-page:google_project_service]
    remedy:
      title: Keep the API on
      text: Apply `disable_on_destroy = false` first, and remove the resource afterwards.
      first: Set only `disable_on_destroy = false`
    facts:
      ClustersSuspended:
        say: Every cluster of the project is suspended, and deleted after 30 days. Coming back takes up to a day.
      VmsStop: {say: "The project's VMs, disks and networks likely stop, and are later deleted."}
      CloudRunDeleted: {say: Cloud Run's resources are deleted.}
      KeepsDependentApis: {say: The apply fails instead if an enabled API depends on this one.}
      ClustersStop: {phrase: they stop.}
      NodesStop: {phrase: they likely stop.}
      LogsStop: {phrase: their logs likely stop.}
      MetricsStop: {phrase: their metrics likely stop.}
      PullsStop: {phrase: they likely cannot pull the project's images.}

  - id: api-stays-enabled
    summary: An API leaves the state, but stays enabled
    why: '`disable_on_destroy` is off, so the provider makes no call.'
    evidence: source
    sources: [cloud:service-usage/docs/enable-disable, google-page:google_project_service]
    remedy:
      title: Nothing to avoid
      text: The API keeps working.
    facts:
      StaysEnabled: {title: '{name} leaves the state, but stays enabled'}
# What every rule on a lost grant says.
facts:
  MemberLosesRoles: {title: '{member} {likely} loses {roles} on {parent}'}
  MembersLoseRoles: {title: '{members} {likely} lose {roles} on {parent}'}
  HiddenMember: {phrase: A member}
  HiddenRole: {phrase: a role}
  HiddenParent: {phrase: 'the parent of {name}'}
  NewMembersUnknown: {doubt: 'The new members are known only after apply, so they may include the old ones.'}
  NodesRunAsMember: {phrase: those nodes run as that account.}
cases:
  - given: google_pubsub_subscription name=jobs filter!=a->b
    expect:
      - + google_pubsub_subscription_iam_member subscription=jobs role=roles/pubsub.subscriber member=user:a@example.com unchanged => danger access_loss data_loss | data-destroyed iam-grants-go-with-object
      - + google_pubsub_subscription_iam_member subscription=other role=roles/pubsub.subscriber member=user:a@example.com unchanged => danger data_loss | data-destroyed !iam-grants-go-with-object
