# What a change in who can do what means. The first rule whose pattern fits a row decides, through the files of this
# folder in order. A row that no rule fits is not assessed.
rules:
  - id: bigquery-open-to-world
    summary: A BigQuery dataset is shared with everyone
    access: [{change: [gains], types: google_bigquery_dataset, who: ["*=allUsers", "*=allAuthenticatedUsers"]}]
    harms: [exposure]
    title: '{name} is shared with everyone'
    why: It gains an entry for `allUsers` or `allAuthenticatedUsers`.
    evidence: documented
    sources: [google-page:bigquery_dataset]
    remedy: &meant-to-be-public
      title: Check that it is meant to be public
      text: If not, name a group or an account.

  - id: iam-open-to-world
    summary: A permission is granted to everyone
    access:
      - change: [gains]
        who:
          - every principal
          - every caller
          - "*=allUsers"
          - "*=allAuthenticatedUsers"
          - "*=system:anonymous"
          - "*=system:authenticated"
          - "*=system:unauthenticated"
        except:
          - limited_by:
              - aws:principalaccount
              - aws:principalarn
              - aws:principalorg*
              - aws:sourceaccount
              - aws:sourcearn
              - aws:sourceip
              - aws:sourceorg*
              - aws:sourceowner
              - aws:sourcevpc*
              - aws:userid
              - kms:calleraccount
              - principal_org_id
              - s3:dataaccesspoint*
              - source_account
              - source_arn
    harms: [exposure]
    title: ['{who} {gains} {can} on {on}', '{who} {gains} {can}']
    why: That is anyone on the internet, or anyone who can sign in with any account.
    evidence: documented
    sources:
      - cloud:iam/docs/principals-overview
      - https://docs.aws.amazon.com/AmazonS3/latest/userguide/access-control-block-public-access.html
      - &rbac https://kubernetes.io/docs/reference/access-authn-authz/rbac/
    remedy: *meant-to-be-public

  - id: access-admin-granted
    summary: A principal becomes an owner or an administrator
    access:
      - change: [gains]
        on: &hierarchy [project, folder, organization, billing account]
        can:
          - role=roles/owner
          - role=roles/editor
          - role=roles/*.admin
          - role=roles/iam.securityAdmin
          - role=roles/iam.*oleAdmin
          - role=roles/iam.serviceAccountAdmin
          - role=roles/iam.serviceAccountKeyAdmin
          - role=roles/iam.serviceAccountTokenCreator
          - role=roles/resourcemanager.*Admin
      - change: [gains]
        can:
          - policy=arn:*:iam::aws:policy/AdministratorAccess
          - policy=arn:*:iam::aws:policy/IAMFullAccess
          - policy=arn:*:iam::aws:policy/PowerUserAccess
          - access policy=*/AmazonEKSClusterAdminPolicy
          - kubernetes role=cluster-admin
          - kubernetes group=system:masters
          - azure role=Owner
          - azure role=Role Based Access Control Administrator
          - azure role=User Access Administrator
          - azure role=Azure Kubernetes Service RBAC Cluster Admin
          # The same three roles, by their ids.
          - azure role=*/8e3af657-a8ff-443c-a75c-2fe8c4bcb635
          - azure role=*/f58310d9-a9f6-439a-9e8d-f62e7b41a168
          - azure role=*/18d7d88d-d35e-4fb5-a5c3-7773c20a72d9
      - change: [gains]
        can: &contributor [azure role=Contributor, azure role=*/b24988ac-6180-42a0-ab88-20f7382dd24c]
        except: [{on: "scope=*/resourceGroups/*"}, {on_new: true}]
      - {change: [gains], can: [every action, "wildcard action=iam:*"], on: every resource}
      - {change: [gains], can: every verb, on: every resource, except: &one-group [{limited_by: [api_groups, apiGroups]}]}
      - {change: [gains], can: every action, types: azurerm_role_definition}
    severity: danger
    title: ['{who} {gains} {can} on {on}', '{who} {gains} {can}']
    why: Whoever controls that principal can then change or delete nearly everything there, or grant themselves the rest.
    evidence: documented
    sources:
      - &google-roles cloud:iam/docs/roles-overview
      - &aws-practices https://docs.aws.amazon.com/IAM/latest/UserGuide/best-practices.html
      - &azure-roles https://learn.microsoft.com/azure/role-based-access-control/built-in-roles
      - *rbac
    remedy: &least
      title: Grant only what is needed
      text: Choose a narrower role, or grant this one on the single resource that it is for.

  - id: access-trust-widened
    summary: More principals can act as an identity
    access:
      - change: [gains]
        types: aws_iam_role
        on_new: false
        who: [principal, identity provider]
        can: &assume ["*action=sts:*", every action]
      # A token from a shared issuer, such as GitHub's, is anyone's unless its subject is tested.
      - change: [gains]
        who: identity provider
        can: action=sts:AssumeRoleWithWebIdentity
        except: [{limited_by: ["*:sub", "*:amr"]}]
      - {change: [gains], who: whole pool}
    severity: danger
    title: '{who} {gains} {can} on {on}'
    why: They get every permission that the identity has, which the plan does not show.
    evidence: documented
    sources:
      - https://docs.aws.amazon.com/IAM/latest/UserGuide/id_roles_create_for-idp_oidc.html
      - cloud:iam/docs/best-practices-for-using-workload-identity-federation
    remedy:
      title: Trust one subject at a time
      text: Name the exact role, repository or service account, and check that it is yours.

  - id: access-broadly-granted
    summary: A principal gains broad permissions
    access:
      - {change: [gains], on: *hierarchy, can: [role=roles/*Admin, role=roles/iam.serviceAccountUser]}
      - change: [gains]
        on: service account
        can: [role=roles/iam.serviceAccountTokenCreator, role=roles/iam.serviceAccountKeyAdmin]
        on_new: false
      - change: [gains]
        can:
          - policy=arn:*:iam::aws:policy/*FullAccess*
          - policy=arn:*:iam::aws:policy/*Admin*
          - access policy=*Admin*
          - azure role=*Administrator
          - permission=*.setIamPolicy
          - verb=bind
          - verb=escalate
          - verb=impersonate
      - {change: [gains], can: *contributor}
      - {change: [gains], can: [kubernetes role=admin, kubernetes role=edit], types: kubernetes_cluster_role_binding*}
      - {change: [gains], can: every action}
      - {change: [gains], can: every verb, except: *one-group}
      - {change: [gains], on: resource=secrets, types: [kubernetes_cluster_role*, kubernetes_manifest]}
      - {change: [gains], can: "*verb", on: every resource, except: *one-group}
      - change: [gains]
        on: every resource
        can:
          - wildcard action
          - action=iam:Attach*
          - action=iam:CreateAccessKey
          - action=iam:CreatePolicyVersion
          - action=iam:PassRole
          - action=iam:Put*
          - action=iam:UpdateAssumeRolePolicy
          - action=secretsmanager:GetSecretValue
          - action=sts:AssumeRole
        except: [{limited_by: "*"}]
      - {change: [gains], can: *assume, types: aws_iam_role, who: service, on_new: false}
      # The plan cannot tell whether another account is one of yours.
      - {change: [gains], who: ["principal=*:root", every principal], on_new: false, except: [{limited_by: "aws:source*"}]}
    severity: caution
    title: ['{who} {gains} {can} on {on}', '{who} {gains} {can}']
    why: That reaches a whole service, comes from outside, or is a way to more permissions.
    evidence: likely
    sources: [*google-roles, *aws-practices, *azure-roles, *rbac]
    remedy: *least

  - id: access-granted
    summary: A principal gains a permission
    access:
      - {change: [gains], defined: true}
      - change: [gains]
        can:
          - role=roles/*
          - role=READER
          - role=WRITER
          - role=OWNER
          - policy=arn:*:iam::aws:policy/*
          - kubernetes role=view
          - kubernetes role=edit
          - kubernetes role=admin
          - access policy
          - access
          - action
          - wildcard action
          - permission
          - "*verb"
      # A name does not say whether a role is built in, so only the usual names of those count.
      - change: [gains]
        can:
          - azure role=Acr*
          - azure role=*Reader
          - azure role=* Data *
          - azure role=Azure Kubernetes Service *
          - azure role=Key Vault *
          - azure role=Managed Identity Operator
          - azure role=Monitoring *
          - azure role=Network Contributor
          - azure role=*DNS Zone Contributor
      - {change: [gains], can: ["kubernetes group=system:node*", "kubernetes group=system:bootstrappers"]}
    title: ['{who} {gains} {can} on {on}', '{who} {gains} {can}']
    why: Nobody loses anything, and the permission is not one that controls others.
    evidence: likely
    sources: [*google-roles, *aws-practices, *azure-roles, *rbac]
    remedy:
      title: Check that it is needed
      text: It takes effect within minutes.

  - id: access-needs-encryption
    summary: A policy starts to refuse requests that are not encrypted
    access: [{change: [loses], denial: true, limited_by: aws:securetransport}]
    title: '{name} refuses requests that do not use TLS'
    why: AWS's own clients use TLS unless they are told not to.
    evidence: likely
    sources: [https://docs.aws.amazon.com/AmazonS3/latest/userguide/security-best-practices.html]
    remedy:
      title: Check for clients that use plain HTTP
      text: A website endpoint is one.

  - id: access-denied
    summary: A policy starts to deny something
    access: [{change: [loses], denial: true, on_new: false}]
    harms: [access_loss]
    severity: caution
    title: '{name} denies {can} to {who}'
    why: An explicit denial wins over every grant, that of Terraform's own role included.
    evidence: documented
    sources: &evaluation [https://docs.aws.amazon.com/IAM/latest/UserGuide/reference_policies_evaluation-logic.html]
    remedy: check-users

  - id: access-denial-lifted
    summary: A policy stops denying something
    access: [{change: [gains], denial: true}]
    severity: caution
    title: '{name} no longer denies {can} to {who}'
    why: Grants that it overrode take effect, and the plan does not show those.
    evidence: documented
    sources: *evaluation
    remedy:
      title: Check what it held back
      text: If only one principal needs more, make an exception for it with a condition.

  - id: access-nodes-locked-out
    summary: The nodes' role loses its access to the cluster
    access:
      - change: [loses]
        can: ["kubernetes group=system:nodes", access=EC2*, access=FARGATE_LINUX, access=HYBRID_LINUX]
    harms: [access_loss, downtime]
    title: '{who} {likely} {loses} access to the cluster, and with it the nodes'
    why: The nodes turn `NotReady`, unless an access entry or `aws-auth` still lets their role in.
    evidence: likely
    sources: [eks:auth-configmap]
    remedy:
      title: Keep the nodes' role
      text: EKS adds it for each managed node group, so list it too. Or create its access entry in an earlier apply.

  - id: access-workload-revoked
    summary: The identity of a workload or a node loses a role
    access:
      - change: [loses]
        who: [role, service account, serviceaccount, serviceprincipal]
        can: ["*role", policy]
      - {change: [loses], can: *assume, types: aws_iam_role, who: [service, identity provider]}
    harms: [access_loss]
    title: ['{who} {likely} {loses} {can} on {on}', '{who} {likely} {loses} {can}']
    why: What runs as it keeps running, and each call that needs the role is refused within minutes.
    evidence: documented
    sources: [google-page:google_project_iam, aws-page:iam_role_policy_attachment, *rbac]
    remedy:
      title: Check that nothing still uses it
      text: If another role takes its place, grant that one in an earlier apply.

  - id: aws-policy-detached
    summary: An exclusive policy or attachment revokes a permission
    access: [{change: [loses], types: [aws_iam_policy_attachment, aws_iam_*_exclusive]}]
    harms: [access_loss]
    severity: caution
    title: &loses ['{who} {likely} {loses} {can} on {on}', '{who} {likely} {loses} {can}']
    why: Whatever leaves its list is detached or deleted.
    evidence: likely
    sources: [aws-page:iam_policy_attachment]
    remedy: check-users

  - id: kubernetes-subject-removed
    summary: A role binding takes its role from a subject
    access: [{change: [loses], can: kubernetes role, action: [update]}]
    harms: [access_loss]
    severity: caution
    title: *loses
    why: The subject keeps the role only if another binding gives it.
    evidence: likely
    sources: [kubernetes-page:role_binding_v1]
    remedy: check-users

  - id: kubernetes-binding-deleted
    summary: A role binding is deleted or replaced
    access: [{change: [loses], can: kubernetes role}]
    harms: [access_loss]
    severity: caution
    title: *loses
    why: Its subjects lose the role, unless another binding gives it to them.
    evidence: likely
    sources: [kubernetes-page:role_binding_v1]
    remedy: check-users

  - id: eks-access-revoked
    summary: A grant of access to a cluster is taken away
    access: [{change: [loses], types: aws_eks_*}]
    harms: [access_loss]
    severity: caution
    title: *loses
    why: Whoever relies on it loses what it grants.
    evidence: likely
    sources: [eks-api:DeleteAccessEntry]
    remedy:
      title: Check who uses it
      text: Make sure that it is not Terraform's own role.

  - id: bigquery-access-lost
    summary: A BigQuery dataset revokes an access entry
    access: [{change: [loses], types: google_bigquery_dataset}]
    harms: [access_loss]
    severity: caution
    title: *loses
    why: '`access` owns the whole list, so it also removes entries that were added elsewhere.'
    evidence: documented
    sources: [google-page:bigquery_dataset]
    remedy: check-users

  - id: bigquery-entry-deleted
    summary: An access entry of a BigQuery dataset is deleted or replaced
    access: [{change: [loses], types: google_bigquery_dataset_access}]
    harms: [access_loss]
    severity: caution
    title: *loses
    why: Its holder loses that role on the dataset.
    evidence: documented
    sources: [google-page:bigquery_dataset]
    remedy: check-users

  - id: iam-role-revoked
    summary: A person or a group loses a role
    access: [{change: [loses], who: [user, mapped user, group], except: [{can: "*action"}]}]
    harms: [access_loss]
    severity: caution
    title: *loses
    why: That is usually meant. It takes effect within minutes.
    evidence: documented
    sources: [google-page:google_project_iam]
    remedy:
      title: Check that it is no longer needed
      text: If another role takes its place, grant that one first.

  - id: access-revoked
    summary: A principal loses a permission
    access: [{change: [loses]}]
    harms: [access_loss]
    severity: caution
    title: *loses
    why: Calls that need it are refused, unless a grant outside the plan allows them too.
    evidence: likely
    sources: *evaluation
    remedy: check-users

  - id: access-limited-from-the-start
    summary: A new resource comes with a policy that denies something
    access: [{change: [loses], denial: true}]
    title: '{name} denies {can} to {who} from the start'
    why: Nothing uses the resource yet, so nothing is cut off.
    evidence: likely
    sources: *evaluation
    remedy:
      title: Check that Terraform keeps its own access
      text: A denial also holds for the role that applies it.

  # Code raises these two, where an entry only moves between resources.
  - id: iam-same-grant-twice
    summary: A grant or a route is removed although the apply gives it too
    why: >-
      The two are one object in the cloud. The removal may come last, and then it is missing until the next apply. With
      `create_before_destroy` it does come last.
    evidence: likely
    sources: [google-page:google_project_iam, https://github.com/terraform-aws-modules/terraform-aws-eks/issues/3392]
    remedy:
      title: Keep Terraform from deleting it
      text: >-
        If only its address changed, add a `moved` block. If it is replaced for a value that is known after apply, make
        that value known, such as by dropping a `depends_on`. Otherwise use a `removed` block with `destroy = false`.

  - id: iam-removal-harmless
    summary: A grant goes, and nobody loses access
    why: Its member is deleted already, or keeps as much through another grant.
    evidence: documented
    sources: [google-page:google_project_iam]
    remedy:
      title: Nothing to avoid
      text: Nobody loses access.
    facts:
      NoAccessLost: {title: '{name} goes, and nobody loses access'}
cases:
  - given: google_project_iam_member project=prod member=serviceAccount:ci@prod.iam.gserviceaccount.com
    expect:
      - role=roles/owner create => danger | access-admin-granted !access-granted
      - role=roles/storage.admin create => danger | access-admin-granted !access-broadly-granted
      - role=roles/compute.networkAdmin create => caution | access-broadly-granted !access-admin-granted
      - role=roles/logging.viewer create => calm | access-granted !iam-open-to-world
      - role=projects/prod/roles/deploy create => unassessed
      - role=? create + google_project_iam_custom_role role_id=deploy permissions=["run.services.get"] create => calm | access-granted
      - role=roles/viewer sensitive:member create => caution | effect-hidden
      - role=roles/pubsub.publisher delete => danger access_loss | access-workload-revoked !iam-role-revoked
      - role=roles/viewer member=user:ben@example.com delete => caution access_loss | iam-role-revoked !access-workload-revoked
  - given: google_storage_bucket_iam_member bucket=files
    expect:
      - member=group:team@example.com role=roles/storage.admin create => calm | access-granted
      - member=allUsers role=roles/storage.objectViewer create => danger exposure | iam-open-to-world
  - given: google_service_account_iam_member service_account_id=deploy role=roles/iam.workloadIdentityUser
    expect:
      - member=principalSet://iam.googleapis.com/projects/1/locations/global/workloadIdentityPools/ci/* create => danger | access-trust-widened
      - member=principalSet://iam.googleapis.com/projects/1/locations/global/workloadIdentityPools/ci/attribute.repository/a/b create => calm | access-granted !access-trust-widened
  - given: google_bigquery_dataset dataset_id=sales
    expect:
      - access=[{"role":"READER","domain":"a"},{"role":"OWNER","domain":"b"}]->[{"role":"OWNER","domain":"b"}] => caution access_loss | bigquery-access-lost
      - access=[{"role":"OWNER","domain":"b","view":[]}]->[{"role":"READER","domain":"a"},{"role":"OWNER","domain":"b","iam_member":""}] => calm | access-granted !bigquery-access-lost !bigquery-open-to-world
      - access=[]->[{"role":"READER","special_group":"allAuthenticatedUsers"}] => danger exposure | bigquery-open-to-world
  - given: google_bigquery_dataset_access dataset_id=sales role=READER user_by_email=a@example.com
    expect:
      - delete => caution access_loss | bigquery-entry-deleted
      - create => calm | access-granted !bigquery-entry-deleted
  - given: aws_iam_policy name=app
    expect:
      - policy=json:{"Statement":[{"Effect":"Allow","Action":"*","Resource":"*"}]} create => danger | access-admin-granted
      - policy=json:{"Statement":{"Effect":"Allow","NotAction":"s3:*","Resource":"*"}} create => danger | access-admin-granted
      - policy=json:{"Statement":[{"Effect":"Allow","Action":"s3:*","Resource":"*"}]} create => caution | access-broadly-granted
      - policy=json:{"Statement":[{"Effect":"Allow","Action":"iam:GetRole","Resource":"*"}]} create => calm | access-granted
      - policy=? create => unassessed
      - policy=json:{"Statement":[{"Effect":"Allow","Action":"s3:GetObject","Resource":"a"}]}->? => unassessed
      - policy=json:{"Statement":[{"Effect":"Allow","Action":"s3:GetObject","Resource":"a"}]}->json:{"Statement":[{"Effect":"Allow","Action":"s3:Get*","Resource":"a"}]} => calm | access-granted !access-revoked
      - policy=json:{"Statement":[{"Effect":"Allow","Action":["a:B","a:C"],"Resource":"a"}]}->json:{"Statement":[{"Effect":"Allow","Action":"a:C","Resource":"a"},{"Effect":"Allow","Action":"a:B","Resource":"a"}]} => calm
      - policy=json:{"Statement":[{"Effect":"Allow","Action":["a:B","a:C"],"Resource":"a"}]}->json:{"Statement":[{"Effect":"Allow","Action":"a:C","Resource":"a"}]} => caution access_loss | access-revoked !access-denied
      - policy=json:{"Statement":[]}->json:{"Statement":[{"Effect":"Deny","Action":"a:B","Resource":"a"}]} => caution access_loss | access-denied !access-denial-lifted !access-needs-encryption !access-limited-from-the-start
      - policy=json:{"Statement":[{"Effect":"Deny","Action":"a:B","Resource":"a"}]}->json:{"Statement":[]} => caution | access-denial-lifted
  - given: aws_sqs_queue_policy queue_url=jobs
    expect:
      - policy=json:{"Statement":[]}->json:{"Statement":[{"Effect":"Allow","Principal":"*","Action":"sqs:SendMessage"}]} => danger exposure | iam-open-to-world
      - policy=json:{"Statement":[]}->json:{"Statement":[{"Effect":"Allow","Principal":{"AWS":"*"},"Action":"sqs:SendMessage","Condition":{"ArnEquals":{"aws:SourceArn":"arn:aws:sns:r:1:t"}}}]} => calm | access-granted
      - policy=json:{"Statement":[]}->json:{"Statement":[{"Effect":"Allow","Principal":"*","Action":"sqs:SendMessage","Condition":{"ArnNotEquals":{"aws:SourceArn":"arn:aws:sns:r:1:t"}}}]} => danger exposure | iam-open-to-world
      - policy=json:{"Statement":[]}->json:{"Statement":[{"Effect":"Deny","Principal":"*","Action":"sqs:*","Condition":{"Bool":{"aws:SecureTransport":"false"}}}]} => calm | access-needs-encryption
      - queue_url=? policy=json:{"Statement":[{"Effect":"Deny","Principal":"*","Action":"sqs:DeleteQueue"}]} create => calm | access-limited-from-the-start
  - given: aws_iam_role name=deploy
    expect:
      - assume_role_policy=json:{"Statement":[{"Effect":"Allow","Principal":{"Service":"ec2.amazonaws.com"},"Action":"sts:AssumeRole"}]} create => calm | access-granted
      - assume_role_policy=json:{"Statement":[]}->json:{"Statement":[{"Effect":"Allow","Principal":{"AWS":"arn:aws:iam::2:root"},"Action":"sts:AssumeRole"}]} => danger | access-trust-widened
      - assume_role_policy=json:{"Statement":[{"Effect":"Allow","Principal":{"Federated":"ci"},"Action":"sts:AssumeRoleWithWebIdentity","Condition":{"StringLike":{"ci:sub":"repo:*"}}}]} create => danger | access-trust-widened
      - assume_role_policy=json:{"Statement":[{"Effect":"Allow","Principal":{"Federated":"ci"},"Action":"sts:AssumeRoleWithWebIdentity","Condition":{"StringLike":{"ci:sub":"repo:a/b:*"}}}]} create => calm | access-granted
      - assume_role_policy=json:{"Statement":[{"Effect":"Allow","Principal":{"Service":"ec2.amazonaws.com"},"Action":"sts:AssumeRole"}]}->json:{"Statement":[]} => danger access_loss | access-workload-revoked
  - given: aws_iam_role_policy_attachment id=a role=nodes policy_arn=arn:aws:iam::aws:policy/AmazonEKS_CNI_Policy
    expect:
      - create => calm | access-granted
      - policy_arn=arn:aws:iam::aws:policy/AdministratorAccess create => danger | access-admin-granted
      - policy_arn=arn:aws:iam::123456789012:policy/own create => unassessed
      - delete => danger access_loss | access-workload-revoked !iam-same-grant-twice
      - policy_arn!=arn:aws:iam::aws:policy/AmazonEKS_CNI_Policy->? create-first => danger access_loss | iam-same-grant-twice
      - policy_arn!=arn:aws:iam::aws:policy/AmazonEKS_CNI_Policy->? => caution access_loss | access-workload-revoked
  - given: aws_iam_policy_attachment name=read policy_arn=arn:aws:iam::aws:policy/ViewOnlyAccess
    expect:
      - users=["a","b"]->["b"] => caution access_loss | aws-policy-detached
      - users=["b"]->["a","b"] => calm | access-granted !aws-policy-detached
  - given: aws_eks_access_entry id=a cluster_name=prod principal_arn=arn:aws:iam::1:role/a
    expect:
      - type=STANDARD delete => caution access_loss | eks-access-revoked !access-nodes-locked-out
      - type=EC2_LINUX delete => danger access_loss downtime | access-nodes-locked-out
      - type=STANDARD create => calm | access-granted !eks-access-revoked
  - given: kubernetes_config_map_v1_data metadata.name=aws-auth
    expect:
      - data={"mapRoles":"[{rolearn:\u0020a, groups:\u0020[system:nodes]}]"}->{"mapRoles":"[]"} => danger access_loss downtime | access-nodes-locked-out
      - data={"mapUsers":"[]"}->{"mapUsers":"[{userarn:\u0020a, groups:\u0020[system:masters]}]"} => danger | access-admin-granted
  - given: kubernetes_role_binding_v1 metadata.name=readers metadata.namespace=shop role_ref.name=view
    expect:
      - subject=[{"kind":"User","name":"a"}] delete => caution access_loss | kubernetes-binding-deleted !iam-removal-harmless
      - subject=[{"kind":"User","name":"a"}] delete + kubernetes_role_binding_v1 metadata.name=all metadata.namespace=shop role_ref.name=view subject=[]->[{"kind":"User","name":"a"}] => calm | iam-removal-harmless
      - subject=[{"kind":"User","name":"a"},{"kind":"User","name":"b"}]->[{"kind":"User","name":"b"}] => caution access_loss | kubernetes-subject-removed !kubernetes-binding-deleted
      - subject=[{"kind":"User","name":"a"}]->[{"kind":"User","name":"b"},{"kind":"User","name":"a"}] => calm | access-granted !kubernetes-subject-removed
      - subject=[{"kind":"ServiceAccount","name":"a"}]->[] => danger access_loss | access-workload-revoked
      - subject=[{"kind":"User","name":"a"}] role_ref.name=cluster-admin create => danger | access-admin-granted
  - given: kubernetes_cluster_role_v1 metadata.name=agent
    expect:
      - rule=[{"verbs":["*"],"resources":["*"]}] create => danger | access-admin-granted
      - rule=[{"verbs":["get"],"resources":["pods"]}] create => calm | access-granted
  - given: azurerm_role_assignment id=a principal_id=1 principal_type=ServicePrincipal scope=/subscriptions/1
    expect:
      - role_definition_name=Contributor create => danger | access-admin-granted
      - role_definition_name=Contributor scope=/subscriptions/1/resourceGroups/a create => caution | access-broadly-granted
      - role_definition_name=AcrPull create => calm | access-granted
      - role_definition_name=Deployer create => unassessed
      - role_definition_name=AcrPull delete => danger access_loss | access-workload-revoked
