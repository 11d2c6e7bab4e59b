# What the interpreter says beside any rule's own words.
facts:
  RuleHolds: {title: '{summary} ({name})'}
  Irreversible: {title: '{title}, and cannot be undone'}

  MakesApplyFail: {note: makes the apply fail}
  LosesData: {note: loses data}
  OpensToWorld: {note: opens it to the world}
  CausesDowntime: {note: causes downtime}
  CutsOffAccess: {note: cuts off access}
  ComesBack: {note: '{note}; a permanent diff'}
  RoutesTraffic: {note: routes traffic}
  GrantsAccess: {note: grants access}
  LimitsAccess: {note: limits access}
  FiltersTraffic: {note: '{verb} traffic'}

  Ignore:
    remedy:
      title: '{title}'
      text: Terraform then leaves the live value alone, and also ignores later edits to it.
  IgnoreOnInstances:
    remedy:
      title: '{title}'
      text: >-
        Terraform then leaves the live value alone, and also ignores later edits to it, on every instance of this
        block.
  UpgradeProvider:
    remedy:
      title: Upgrade the provider to {version} or later
      text: '{why} Run `terraform init -upgrade`, then plan again.'
  SnippetWithheld: {phrase: '{text} No snippet is shown, because it would have to spell out a sensitive value.'}
---
# What it says beside a team's rule.
facts:
  HiddenWhetherItHolds: {phrase: 'The plan does not show whether this holds: {summary}'}
  QuotedFromLink: {phrase: "The link's author says: “{text}”"}
  BreaksRule: {note: 'breaks {rule}'}
  MayBreakRule: {note: 'may break {rule}'}
  KeepToRule:
    remedy:
      title: Keep to the rule {rule}
      text: Change the configuration, or have this change approved.
