# What clusters on AWS and Azure depend on. Code finds the clusters and pools by the ids that these documents name.
types: [aws_route, aws_route_table, aws_route_table_association, azurerm_subnet_nat_gateway_association]
read_when_unchanged: true
reads: [id, nat_gateway_id, route.nat_gateway_id, route_table_id, subnet_id]
---
types: [aws_iam_role, aws_kms_key, azurerm_key_vault]
reads: [arn, vault_uri]
---
# Code raises these, with the whole run in view.
facts:
  LossReachesClusters: {title_end: ', which reaches {users}'}
rules:
  - id: cluster-network-in-use
    summary: The apply fails at a network, subnet or security group that a cluster uses
    why: >-
      It cannot be deleted while the network interfaces of nodes or of the control plane are in it. Whatever Terraform
      deletes before that, such as routes and rules, stays deleted.
    evidence: likely
    sources:
      - eks:troubleshooting
      - https://learn.microsoft.com/azure/azure-resource-manager/troubleshooting/common-deployment-errors
    remedy:
      title: Add a new one beside it
      text: Move the cluster and its pools there, and delete the old one in a later apply.
    facts:
      ClusterOccupiesIt: {title: 'The apply likely fails: {name} is in use by {users}'}

  - id: cluster-identity-lost
    summary: A role or an identity that a cluster runs as is deleted
    why: >-
      The nodes or the control plane can no longer call the cloud, so pulling images, attaching disks and adding nodes
      fail.
    evidence: likely
    sources: [eks:troubleshooting, aks:use-managed-identity]
    remedy:
      title: Keep it until nothing runs as it
      text: Undo the edit, or add a `moved` block if only its address changed.

  - id: cluster-key-lost
    summary: The key that encrypts a cluster's Secrets is deleted or disabled
    why: Without it the Secrets cannot be read. Once it is gone for good, the cluster must be built again.
    evidence: documented
    sources: [eks:troubleshooting, aks:use-kms-etcd-encryption]
    remedy:
      title: Keep the key
      text: Undo the edit. To let go of it only in Terraform, use a `removed` block that does not destroy it.
    facts:
      ClusterKeyIsDisabled: {title: '{name} is disabled'}
      DisablesClusterKey: {note: cuts off a cluster}

  - id: cluster-nat-lost
    summary: A cluster's nodes lose their NAT gateway
    why: >-
      Their connections to the internet drop and new ones fail, so they cannot pull public images. A replacement has
      no traffic until the routes lead to it.
    evidence: likely
    sources: [eks:network-reqs, aks:egress-outboundtype]
    remedy:
      title: Have another gateway ready
      text: Create it and move the subnets to it in an earlier apply, then delete this one.

  - id: workspace-reached
    summary: A change in another workspace harms a cluster
    why: This plan may leave it alone, but it depends on something that the other one changes.
    evidence: likely
    sources: [https://developer.hashicorp.com/terraform/language/state/remote-state-data]
    remedy:
      title: Mend it in the other workspace
      text: Applying this plan neither causes it nor prevents it.
    facts:
      ReachedFromWorkspace: {title: 'A change in {workspace} harms {name}', say: 'There, {cause}.'}
      ReachedByMore: {say: 'It is also reached by {changes}.'}
cases:
  - given: aws_subnet id=subnet-1 delete
    expect:
      - + aws_eks_node_group id=prod:web subnet_ids=["subnet-1"] unchanged => danger fails | cluster-network-in-use resource-destroyed
      - + aws_eks_node_group id=prod:web subnet_ids=["subnet-2"] unchanged => caution | resource-destroyed !cluster-network-in-use
      - + aws_eks_node_group id=prod:web subnet_ids=["subnet-1"] delete => caution | resource-destroyed
  - given: aws_security_group id=sg-1->? name!=a->b
    expect:
      - + aws_eks_cluster name=prod vpc_config.security_group_ids=["sg-1"]->? => danger fails | cluster-network-in-use resource-destroyed
      - create-first + aws_eks_cluster name=prod vpc_config.security_group_ids=["sg-1"]->? => caution | resource-destroyed
  - given: azurerm_virtual_network id=/s/virtualNetworks/Main delete
    expect:
      - + azurerm_kubernetes_cluster name=prod default_node_pool.vnet_subnet_id=/s/virtualnetworks/main/subnets/a unchanged => danger fails | cluster-network-in-use resource-destroyed
  - given: aws_iam_role name=nodes arn=arn:aws:iam::1:role/nodes delete
    expect:
      - + aws_eks_node_group id=prod:web node_role_arn=arn:aws:iam::1:role/nodes unchanged => danger access_loss downtime | cluster-identity-lost
      - + aws_eks_node_group id=prod:web node_role_arn=arn:aws:iam::2:role/nodes unchanged => caution | resource-destroyed !cluster-identity-lost
  - given: azurerm_user_assigned_identity id=/s/kubelet delete
    expect:
      - + azurerm_kubernetes_cluster name=prod kubelet_identity.user_assigned_identity_id=/s/kubelet unchanged => danger access_loss downtime | cluster-identity-lost
  - given: aws_kms_key id=1 arn=arn:aws:kms:r:1:key/1
    expect:
      - delete + aws_eks_cluster name=prod encryption_config.provider.key_arn=arn:aws:kms:r:1:key/1 unchanged => danger access_loss data_loss downtime | cluster-key-lost data-destroyed
      - is_enabled=true->false + aws_eks_cluster name=prod encryption_config.provider.key_arn=arn:aws:kms:r:1:key/1 unchanged => danger access_loss downtime | aws-key-disabled cluster-key-lost
      - description=a->b + aws_eks_cluster name=prod encryption_config.provider.key_arn=arn:aws:kms:r:1:key/1 unchanged => calm | !cluster-key-lost
  - given: azurerm_key_vault_key id=https://v.vault.azure.net/keys/etcd/2 delete
    expect:
      - + azurerm_kubernetes_cluster name=prod key_management_service.key_vault_key_id=https://v.vault.azure.net/keys/etcd/1 unchanged => danger access_loss data_loss downtime | cluster-key-lost data-destroyed
  - given: aws_nat_gateway id=nat-1 delete + aws_route nat_gateway_id=nat-1 route_table_id=rtb-1 delete + aws_route_table_association route_table_id=rtb-1 subnet_id=subnet-1 unchanged
    expect:
      - + aws_eks_node_group id=prod:web subnet_ids=["subnet-1"] unchanged => danger access_loss downtime | cluster-nat-lost
      - + aws_eks_node_group id=prod:web subnet_ids=["subnet-2"] unchanged => caution | resource-destroyed !cluster-nat-lost
  - given: azurerm_subnet_nat_gateway_association id=/s/subnets/a subnet_id=/s/subnets/a delete
    expect:
      - + azurerm_kubernetes_cluster name=prod default_node_pool.vnet_subnet_id=/s/subnets/a network_profile.outbound_type=userAssignedNATGateway unchanged => danger access_loss downtime | cluster-nat-lost
