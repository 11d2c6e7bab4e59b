# Code raises these, with the whole plan in view.
rules:
  - id: network-in-use
    summary: The apply fails at a network, subnetwork or address that is in use
    why: Google refuses to delete it while something uses it. Whatever Terraform deletes before that stays deleted.
    evidence: likely
    sources: [google-page:compute_subnetwork, google-page:compute_router_nat]
    remedy:
      title: Add a new one beside it
      text: Move what uses the old one, and delete that in a later apply.
    facts:
      InUse: {title: 'The apply likely fails: {name} is in use by {users}'}
      UsedByGateway: {title: 'The apply fails: a NAT gateway uses {name}'}
      MayBeInUse: {phrase: '{name} is in use'}
      ClustersStayInIt: {phrase: they stay in it.}

  - id: secondary-range-refused
    summary: The apply fails at a secondary range
    why: >-
      The plan says update, but Google refuses to change a range, to add and remove ranges in one request, or to
      remove one that is in use.
    evidence: reported
    sources:
      - https://github.com/hashicorp/terraform-provider-google/issues/2570
      - https://github.com/hashicorp/terraform-provider-google/issues/7474
    remedy:
      title: Add a range with a new name
      text: Keep the old one as it is until nothing uses it.
    facts:
      RangeEdited: {title: 'The apply fails: {range} of {name} cannot be changed'}
      RangeSwapped: {title: 'The apply fails: {range} of {name} cannot be removed while another is added'}
      RangeInUse: {title: 'The apply fails: {range} of {name} is in use'}
      SomeRange: {phrase: ['range {names}', a range]}
      MayKeepRanges: {phrase: '{name} keeps its ranges'}
      MayKeepUsedRanges: {phrase: '{name} keeps the ranges that are in use'}
      PodsUseRange: {phrase: their pods or Services have addresses in it.}

  - id: private-google-access-off
    summary: A subnetwork loses Private Google Access
    why: Machines without an external address can then likely not reach Google's APIs or pull images.
    evidence: likely
    sources: [google-page:compute_subnetwork]
    remedy:
      title: Keep it on
      text: To turn it off, check first that every machine there has another way out.
    facts:
      LosesGoogleAccess: {title: '{name} loses Private Google Access'}
      NodesArePrivate: {phrase: their nodes have no external address.}

  - id: address-released
    summary: A reserved IP address is given up
    why: It likely does not come back, so DNS records and allow lists that hold it go stale.
    evidence: likely
    sources: [google-page:compute_address]
    remedy:
      title: Keep the address
      text: Undo the edit. Even a new `description` replaces an address.
    facts:
      CurrentAddress: {say: 'It is {address} today.'}

  - id: nat-lost
    summary: Machines lose their NAT gateway
    why: Connections to the internet from machines without an external address drop, and new ones fail.
    evidence: likely
    sources: [google-page:compute_router_nat]
    remedy:
      title: Keep every subnetwork covered
      text: Undo the edit, or have another gateway ready and move the subnetworks in a quiet hour.
    facts:
      CoversFewerRanges: {title: '{name} likely covers fewer ranges'}
      MayHoldGateway: {phrase: '{name} holds a NAT gateway'}
      GatewaysGoWithRouter: {say: "The router's gateways go with it, even those that the plan shows as unchanged."}
      NodesNeedNat:
        phrase: their nodes have no external address, so they cannot reach the internet or pull public images.

  - id: nat-drops-connections
    summary: A NAT gateway drops open connections
    why: Connections end when their address or their ports are taken away. New ones work.
    evidence: documented
    sources: [cloud:nat/docs/tune-nat-configuration]
    remedy:
      title: Apply it in a quiet hour
      text: Move an address to `drain_nat_ips` first, and its connections can end by themselves.
    facts:
      LosesAddress: {title: '{name} loses an address and drops connections'}
      TakesPorts: {title: '{name} takes ports from its machines and drops connections'}
      MayTakePorts: {title: '{name} likely takes ports from its machines and drops connections'}
      NodesConnectThroughIt: {phrase: their connections to the internet go through it.}

  - id: firewall-allows-less
    summary: A firewall rule stops allowing some traffic
    why: No other rule in the plan allows it, so new connections likely time out.
    evidence: likely
    sources: [google-page:compute_firewall]
    remedy:
      title: Add the new rule first
      text: Remove the old one in a later apply, once its logs show no traffic.
    facts:
      AllowsLess: {title: '{name} likely stops allowing {traffic}'}
      LostTraffic: {say: 'That is {traffic}.'}
      StopsHealthChecks: {say: "Google's health checks come from there, so they fail, and the load balancer with them."}
      AllowedAgain: {say: 'The plan allows it again, but perhaps only after this rule has gone.'}
      MayBeDenial: {say: The plan does not show whether this rule allows or denies.}
      MayStayEnabled: {phrase: '{name} stays enabled'}
      MayFallBehindDenial: {phrase: '{name} falls behind a deny rule'}
      Inbound: {phrase: 'traffic from {peers}'}
      Outbound: {phrase: 'traffic to {peers}'}
      SomeTraffic: {phrase: some traffic}
      AppliesToNodes: {phrase: the rule applies to their nodes.}
      CutsOffControlPlane: {phrase: 'their control plane calls from that range, so admission webhooks time out.'}

  - id: firewall-denies-more
    summary: A firewall rule denies more traffic
    why: >-
      It wins over every allow rule of the same or a higher priority number. A cluster's own rules have 1000, and the
      rule that lets traffic out has 65535.
    evidence: likely
    sources: [google-page:compute_firewall]
    remedy:
      title: Narrow it
      text: Limit its targets, or first allow what is needed under a lower priority number.
    facts:
      DeniesMore: {title: '{name} likely blocks {traffic}'}
      MayDenyMore: {phrase: '{name} denies more'}
      MayWinOverAllow: {phrase: '{name} wins over an allow rule'}
