# On Google, `tags` select firewall rules or organization policies, so they are not harmless.
types: google_*
data_is_sourced: true
abandoned_if: deletion_policy=ABANDON
guards:
  - {of: deletion_policy, was: PREVENT, if_hidden: ignore}
  - {of: deletion_protection, was: true, if_hidden: ignore}
