# What a change in who can reach what means. `who` is the other end, and `on` the machines' own.
rules:
  - id: firewall-open-to-world
    summary: More than web ports are opened to the whole internet
    access: [{kind: traffic, change: [opens], outbound: false, who: internet, can: ports}]
    harms: [exposure]
    title: '{on} opens {can} to {who}'
    why: Any address can then reach those ports on the machines that have an external address.
    evidence: documented
    sources: &pages [google-page:compute_firewall, aws-page:security_group, azure-page:network_security_rule]
    remedy:
      title: Name the ranges that need it
      text: People can come in through a VPN, or through the cloud's own proxy or bastion.
    facts:
      OpensToWorld: {title: '{name} opens more than web ports to the whole internet'}
      DenialLifted:
        title: '{name} stops denying ports that another rule opens to the whole internet'
        remedy:
          title: Narrow the rule that allows them first
          text: Keep this denial until no rule behind it names the whole internet.
      MayOpenToWorld: {phrase: '{name} opens more than web ports to the internet'}

  - id: traffic-opens-widely
    summary: A web port of something that exists is opened to the whole internet, or a denial is lifted
    access:
      - {kind: traffic, change: [opens], outbound: false, who: internet, can: other web ports}
      - {kind: traffic, change: [opens], outbound: false, who: internet, on_new: false}
      - {kind: traffic, change: [opens], denial: true}
    severity: caution
    title: '{on} opens {can} to {who}'
    why: What listens there may not be meant for everyone who can then reach it.
    evidence: likely
    sources: *pages
    remedy:
      title: Check that it is meant to be public
      text: If not, name the ranges that need it.

  - id: traffic-opens
    summary: Some traffic is allowed that is not today
    access: [{kind: traffic, change: [opens], outbound: false}]
    title: '{on} opens {can} to {who}'
    why: Nothing that is allowed today is cut off, and it opens no more than a new web server to the internet.
    evidence: documented
    sources: *pages
    remedy: &narrowly
      title: Check that it is needed
      text: It takes effect at once.

  - id: traffic-may-leave
    summary: Some traffic may leave that may not today
    access: [{kind: traffic, change: [opens]}]
    title: '{on} may reach {who} on {can}'
    why: Nothing that is allowed today is cut off.
    evidence: documented
    sources: *pages
    remedy: *narrowly

  - id: traffic-limited-from-the-start
    summary: A new group or list of rules denies some traffic
    access: [{kind: traffic, change: [closes], denial: true, on_new: true}]
    title: '{name} denies {can} for {who} from the start'
    why: Nothing is attached to it yet, so nothing is cut off.
    evidence: likely
    sources: *pages
    remedy:
      title: Check it before you attach it
      text: It then holds at once.

  - id: traffic-denied
    summary: A rule starts to deny some traffic
    access: [{kind: traffic, change: [closes], denial: true}]
    harms: [access_loss]
    severity: caution
    title: '{on} {likely} denies {can} for {who}'
    why: No rule in the plan allows it today, but a default rule or one that is managed elsewhere may.
    evidence: likely
    sources: *pages
    remedy: clients-first

  - id: traffic-closes-to-world
    summary: More than web ports are closed to the whole internet
    access: [{kind: traffic, change: [closes], outbound: false, who: internet, can: ports}]
    harms: [access_loss]
    severity: caution
    title: '{on} closes {can} to {who}'
    why: That is usually meant. Clients that no other rule names are cut off too.
    evidence: documented
    sources: *pages
    remedy: clients-first

  - id: aws-rule-deleted
    summary: A rule of a security group is deleted or replaced
    access: [{kind: traffic, change: [closes], types: aws_*security_group*_rule, action: [delete, replace]}]
    harms: [access_loss]
    title: &blocks '{on} {likely} blocks {can} for {who}'
    why: No other rule of the group in this plan allows that traffic.
    evidence: likely
    sources: [aws-page:security_group]
    remedy: clients-first

  - id: aws-group-allows-less
    summary: A security group blocks traffic that it allows today
    access: [{kind: traffic, change: [closes], types: aws_*security_group*}]
    harms: [access_loss]
    title: *blocks
    why: None of its other rules here covers it. A rule that was added by hand is removed too.
    evidence: likely
    sources: [aws-page:security_group]
    remedy: clients-first

  - id: traffic-closes
    summary: Traffic that is allowed today is blocked
    access: [{kind: traffic, change: [closes]}]
    harms: [access_loss]
    title: *blocks
    why: No other rule in the plan allows it, or one that denies it now comes first.
    evidence: likely
    sources: [azure-page:network_security_rule, aws-page:network_acl_rule]
    remedy: clients-first

  - id: firewall-removal-harmless
    summary: A rule or a route goes, and no traffic is cut off
    why: It denied traffic, was disabled, or allowed only what another rule of the plan still allows.
    evidence: likely
    sources: *pages
    remedy:
      title: Nothing to avoid
      text: What was allowed stays allowed.
    facts:
      NoTrafficLost: {title: '{name} goes, and no traffic is cut off'}
cases:
  - given: aws_security_group id=sg-1 name=web
    expect:
      - ingress=[{"protocol":"tcp","from_port":80,"to_port":80,"cidr_blocks":["10.0.0.0/8"]}]->[] => danger access_loss | aws-group-allows-less !traffic-closes-to-world !traffic-closes
      - ingress=[{"protocol":"tcp","from_port":80,"to_port":80,"cidr_blocks":["10.0.0.0/16"]}]->[{"protocol":"tcp","from_port":1,"to_port":90,"cidr_blocks":["10.0.0.0/8"]}] => calm | traffic-opens !aws-group-allows-less !traffic-may-leave
      - ingress=[{"protocol":"tcp","from_port":80,"to_port":80,"self":true}]->[{"protocol":"tcp","from_port":80,"to_port":80,"self":false}] => danger access_loss | aws-group-allows-less
      - ingress=[]->[{"protocol":"tcp","from_port":22,"to_port":22,"cidr_blocks":["0.0.0.0/0"]}] => danger exposure | firewall-open-to-world !traffic-opens
      - ingress=[]->[{"protocol":"-1","from_port":0,"to_port":0,"cidr_blocks":["0.0.0.0/1","128.0.0.0/1"]}] => danger exposure | firewall-open-to-world
      - ingress=[]->[{"protocol":"tcp","from_port":443,"to_port":443,"cidr_blocks":["0.0.0.0/0"]}] => caution | traffic-opens-widely !firewall-open-to-world
      - ingress=[{"protocol":"tcp","from_port":443,"to_port":443,"cidr_blocks":["0.0.0.0/0"]}] create => calm | traffic-opens !traffic-opens-widely
      - egress=[{"protocol":"-1","from_port":0,"to_port":0,"cidr_blocks":["0.0.0.0/0"]}] create => calm | traffic-may-leave
      - ingress=[{"protocol":"tcp","from_port":22,"to_port":22,"cidr_blocks":["0.0.0.0/0"]}]->[] => caution access_loss | traffic-closes-to-world
      - ingress=[{"protocol":"tcp","from_port":22,"to_port":22,"self":true,"description":"a"}]->[{"protocol":"tcp","from_port":22,"to_port":22,"self":true,"description":"b"}] => calm
      - ingress=[{"protocol":"tcp","from_port":22,"to_port":22,"self":true}]->? => unassessed
  - given: aws_vpc_security_group_ingress_rule id=r-1 security_group_id=sg-1 ip_protocol=tcp from_port=80 to_port=80 cidr_ipv4=10.0.0.0/16
    expect:
      - cidr_ipv4=10.0.0.0/16->10.0.0.0/24 => danger access_loss | aws-group-allows-less
      - to_port=80->90 => calm | traffic-opens
      - cidr_ipv4=0.0.0.0/0 from_port=80->0 to_port=80->65535 => danger exposure | firewall-open-to-world
      - sensitive:cidr_ipv4 create => caution | effect-hidden
      - delete + aws_security_group_rule type=ingress security_group_id=sg-1 protocol=-1 cidr_blocks=["10.0.0.0/8"] unchanged => calm | firewall-removal-harmless !aws-rule-deleted
      - delete + aws_security_group_rule type=ingress security_group_id=sg-2 protocol=-1 cidr_blocks=["10.0.0.0/8"] unchanged => danger access_loss | aws-rule-deleted !firewall-removal-harmless
  - given: aws_security_group_rule id=r-1 type=ingress security_group_id=sg-1 protocol=tcp from_port=80 to_port=80 cidr_blocks=["10.0.0.0/16"]
    expect:
      - cidr_blocks!=["10.0.0.0/16"]->["10.0.0.0/8"] => caution access_loss | aws-rule-deleted traffic-opens
      - description=a->b => calm
  - given: azurerm_network_security_rule name=ssh network_security_group_name=apps direction=Inbound access=Allow priority=200 protocol=Tcp source_address_prefix=* destination_port_range=22
    expect:
      - create => danger exposure | firewall-open-to-world
      - create + azurerm_network_security_rule name=no network_security_group_name=apps direction=Inbound access=Deny priority=100 protocol=* source_address_prefix=* destination_port_range=* unchanged => calm
      - priority=200->50 + azurerm_network_security_rule name=no network_security_group_name=apps direction=Inbound access=Deny priority=100 protocol=* source_address_prefix=* destination_port_range=* unchanged => danger exposure | firewall-open-to-world
      - access=Deny create => caution access_loss | traffic-denied !traffic-limited-from-the-start
      - access=Deny create + azurerm_network_security_rule name=in network_security_group_name=apps direction=Inbound access=Allow priority=300 protocol=Tcp source_address_prefix=10.0.0.0/8 destination_port_range=22 unchanged => danger access_loss | traffic-closes traffic-denied
      - access=Deny network_security_group_name=? create => calm | traffic-limited-from-the-start !traffic-denied
      - access=Deny priority=4000->100 => caution access_loss | traffic-denied
      - delete + azurerm_network_security_rule name=in network_security_group_name=apps direction=Inbound access=Allow priority=300 protocol=Tcp source_address_prefix=Internet destination_port_range=22 unchanged => caution access_loss | traffic-closes-to-world
      - delete + azurerm_network_security_rule name=no network_security_group_name=apps direction=Inbound access=Deny priority=100 protocol=* source_address_prefix=Internet destination_port_range=* unchanged => caution access_loss | traffic-closes-to-world
      - source_address_prefix=*->Internet => caution access_loss | traffic-closes-to-world
      - source_port_range=*->1000 => unassessed
