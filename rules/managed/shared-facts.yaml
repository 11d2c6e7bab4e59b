# What code says alike of every managed Kubernetes service. The rules are each platform's own.

# A pool or a cluster that is updated.
facts:
  RollCanBeHeldBack: {phrase: Hold this change back}
  PoolIsEmpty: {doubt: 'But it is empty now, so only what an autoscaler adds before the apply is recreated.'}
---
# A pool or a cluster that is deleted or replaced.
facts:
  ClusterIsDestroyed: {title: 'Cluster {name} {how}'}
  PoolIsDestroyed: {title: '{name} ({nodes}) {how}'}
  PoolIsNotReplaced: {say: What runs on it needs room elsewhere.}
  OldPoolGoesFirst: {say: 'The old one goes first, so what runs on it needs room elsewhere.'}
  NewPoolComesFirst: {say: 'The new one comes first, at its configured size.'}
  EditDestroys: {title: 'Changing {edited} destroys {name}'}
  NameClashes: {title: 'The apply fails: {name} still exists when its replacement is created'}
  PoolGoesWithCluster: {title: 'Pool {pool} is deleted with cluster {cluster}, though the plan keeps it'}
---
# A roll that takes longer than Terraform waits.
facts:
  TimeoutIsPossible: {title: 'The roll of {name} may outlast its timeout of {allowed}'}
  TimeoutIsLikely: {title: 'The roll of {name} likely outlasts its timeout of {allowed}'}
  TimeoutIsCertain: {title: 'The roll of {name} outlasts its timeout of {allowed}'}
  SoakIsTooLong: {say: 'The soak alone takes {time}.'}
  SoakMayBeTooLong: {say: 'The roll waits up to {time} before it drains, unless the old nodes empty sooner.'}
  UpdateIsLong: {say: 'The update takes {time}, {pace}.'}
  CallIsLong: {say: 'The longest call takes {time}, {pace}.'}
  PaceIsMeasured: {phrase: 'at the measured {time} a wave'}
  PaceIsAssumed: {phrase: 'assuming {time} a wave'}
  TimeoutSuffices: {advice: '{hours} h is enough here.'}
---
# A cluster's nodes and vCPUs through the apply.
facts:
  NoNodeIsLeft: {title: 'Cluster {name} goes {figures}: no node is left'}
  AllNodesRollAtOnce: {title: 'Cluster {name} goes {figures}: every node is unavailable at once'}
  AllPoolsGoFirst: {title: 'Cluster {name} goes {figures}: every pool goes before any comes back'}
  ClusterDips: {say: 'Cluster {name} goes {figures}.'}
  PlannedPoolsDip: {say: 'Cluster {name} goes {figures}, counting those in this plan.'}
  QuotaUseChanges: {say: "Check the region's quota: the pool goes {families}."}
  VcpusOfFamily:
    phrase:
      - '{before} → {after} vCPUs of {family}, and up to {peak} meanwhile'
      - '{before} → {after} vCPUs of {family}'
---
# Who can no longer reach a cluster's API. Each starts a title.
facts:
  WorldLosesAccess: {phrase: Every address outside the new ranges}
  HiddenRangeLosesAccess: {phrase: A range that the plan hides}
---
# How a snapshot differs from the plan.
facts:
  SizeDiffers: {phrase: '{name} has {found} there and {planned} in the plan'}
