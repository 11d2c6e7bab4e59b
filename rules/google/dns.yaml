types: google_dns_record_set
on: [update]
reads: [managed_zone, name, type]
harmless:
  - changes: ttl
cases:
  - given: google_dns_record_set name=www.example.com. type=A managed_zone=public
    expect:
      - delete => danger downtime | dns-record-deleted
      - ttl=300->60 => calm | !dns-record-deleted
      - routing_policy.enable_geo_fencing=false->true => unassessed
---
types: [google_dns_record_set, aws_route53_record, azurerm_*dns_*_record]
rules:
  - id: dns-record-deleted
    summary: A DNS record set is deleted or replaced
    on: [destroy]
    harms: [downtime]
    why: The name stops resolving, and resolvers remember that for a while even if it comes back.
    evidence: likely
    sources: [google-page:dns_record_set]
    remedy:
      title: Add the new name first
      text: Delete the old one once nothing asks for it.
    facts:
      NewSetTakesOver: {say: 'A new set takes its name and type, but Terraform may delete this one last.'}
