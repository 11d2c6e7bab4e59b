# Code raises these, with the whole plan in view.
rules:
  - id: kms-key-destroyed
    summary: An encryption key is destroyed
    why: It is unusable at once, and scheduled for destruction. Deleting a key does that to every version.
    evidence: source
    sources: [google-page:kms_crypto_key, cloud:kubernetes-engine/docs/how-to/encrypting-secrets]
    remedy:
      title: Keep the key
      text: >-
        Undo the edit, or encrypt everything with another key first. Versions can be restored within
        `destroy_scheduled_duration`.
    facts:
      EncryptsClusters:
        phrase: it encrypts their Secrets or boot disks, so Secrets cannot be read or nodes cannot boot.

  - id: kms-version-disabled
    summary: A key version is disabled
    why: Nothing that it encrypted can be read until it is enabled again. A rotation does not encrypt old data anew.
    evidence: documented
    sources: [cloud:kubernetes-engine/docs/how-to/encrypting-secrets]
    remedy:
      title: Rewrite the data first
      text: Write each Secret or object again, so that it uses the new version.
    facts:
      VersionDisabled: {title: '{name} is disabled'}

  - id: kms-name-never-freed
    summary: The apply fails, because a key's name is never freed
    why: The old key's versions are destroyed first, and then the new key finds its name taken.
    evidence: likely
    sources: [google-page:kms_crypto_key]
    remedy:
      title: Undo the edit
      text: If the setting must change, add a second key under another name.
    facts:
      KeyNameKept: {title: 'The apply likely fails, because the name {name} is never freed'}

  - id: registry-cleanup-deletes
    summary: A registry's cleanup policies delete more
    why: What already matches is deleted too, even an image that pods still run. They then fail at their next pull.
    evidence: likely
    sources: [google-page:artifact_registry_repository]
    remedy:
      title: Try it as a dry run first
      text: Set `cleanup_policy_dry_run = true`, and read what it logs.
    facts:
      DeletesMore: {title: 'The cleanup policies of {name} likely delete more'}
      MayDeleteMore: {phrase: '{name} deletes more'}
      NodesPullFromIt: {phrase: 'their account may read it, so their pods likely fail at the next pull.'}
