# Code raises these, from what an apply does to the workloads of a snapshot. A phrase that starts with a verb is a
# workload's outcome. One that is a whole sentence says why.
facts:
  OneIsTroubled: {title: '{names} {outcome}'}
  SeveralAreTroubled: {title: 'Each of {workloads} {outcome}: {names}'}
  CauseIsShared: {lead: '{why}'}
  FixesDiffer: {advice: The list of workloads has each one's own fix.}
  RestartsWithNodes: {phrase: Restarts with its nodes}
  Restarts: {phrase: Restarts}
  IsNotReady: {phrase: Is not ready today}
  KeepsServing: {phrase: Keeps serving}
  WaitsForAutoscaler: {phrase: Its pods may wait some minutes for the autoscaler to add a node.}

rules:
  - id: workload-cluster-destroyed
    summary: Workloads go with their cluster
    why: A cluster keeps all its objects in its own store, so a new one starts without them.
    evidence: documented
    sources: [https://kubernetes.io/docs/concepts/overview/components/]
    remedy:
      title: Move the workloads first
      text: Deploy them to another cluster, with their data and traffic.
    facts:
      GoesWithCluster: {phrase: Goes with the cluster}
      NeedsDeploying: {phrase: It is down until it is deployed again.}

  - id: workload-stranded
    summary: Pods have nowhere to land
    why: An evicted pod stays pending until some node passes every filter of the scheduler.
    evidence: documented
    sources:
      - https://kubernetes.io/docs/concepts/scheduling-eviction/assign-pod-node/
      - https://kubernetes.io/docs/concepts/scheduling-eviction/taint-and-toleration/
    remedy:
      title: Give the pods a node first
      text: Add nodes that suit them, or relax what they ask for.
    facts:
      MayBeStranded: {phrase: May be left without a node}
      StaysDown: {phrase: Goes down and stays down}
      LosesReplicas: {phrase: Loses replicas for good}
      PodsMayBeRefused: {phrase: 'Its pods may find no node: {reason}.'}
      AllPodsAreRefused: {phrase: 'Its pods have nowhere to land: {reason}.'}
      OnePodIsRefused: {phrase: '1 of its {pods} has nowhere to land: {reason}.'}
      SomePodsAreRefused: {phrase: '{stranded} of its {pods} have nowhere to land: {reason}.'}

  - id: workload-lost
    summary: A bare pod is gone, or a Job fails
    why: A drain or a deletion removes such a pod like any other.
    evidence: documented
    sources:
      - https://kubernetes.io/docs/concepts/workloads/controllers/job/
      - https://kubernetes.io/docs/concepts/workloads/pods/disruptions/
    remedy:
      title: Let them finish first
      text: Apply when they are done, or be ready to start them again.
    facts:
      Fails: {phrase: Fails}
      MayFail: {phrase: May fail}
      IsGone: {phrase: Is gone for good}
      MayBeGone: {phrase: May be gone for good}
      RetriesAreHidden:
        phrase: Each eviction counts as a failure, and the snapshot does not show how many it survives.
      RetriesAreLimited:
        phrase:
          - Each eviction counts as a failure, and it survives {failures}.
          - Each eviction counts as a failure, and it survives none.
      IsBarePod: {phrase: 'It is a bare pod, which nothing makes again.'}
      JobCanIgnoreEvictions:
        remedy:
          title: Let {name} finish first
          text: 'A running Job cannot be changed. For its next run, add this to its spec, with `restartPolicy: Never`:'
      JobHasOtherOwner:
        remedy:
          title: Let {name} finish first
          text: Or check that it tries an evicted pod again.
      PodHasNoOwner:
        remedy:
          title: Save what {name} holds
          text: Run it under a Deployment or a StatefulSet if it should come back.

  - id: workload-down
    summary: Workloads lose all their ready pods
    why: An eviction starts no replacement first, and only a disruption budget makes one eviction wait for another.
    evidence: documented
    sources: [https://kubernetes.io/docs/concepts/workloads/pods/disruptions/]
    remedy:
      title: Keep a pod of each running
      text: Each needs one budget that allows an eviction, and room on other nodes.
    facts:
      GoesDownBriefly: {phrase: Goes down briefly}
      MayGoDownBriefly: {phrase: May go down briefly}
      MayStayDown: {phrase: 'Goes down, and may stay down'}
      IsDownUntilNewNodes: {phrase: Is down until there are new nodes}
      ReplacementsMayWait: {phrase: Its evicted pods may still wait for a node when the last one goes.}
      NodesGoFirst: {phrase: Its nodes are deleted before any other can take its pods.}
      ReplicasShareNode: {phrase: 'All its {replicas} are on one node.'}
      ReplicasShareWave: {phrase: 'All its {replicas} are in one wave.'}
      NodesGoTogether: {phrase: All its pods are on nodes that are removed together.}
      NodesMayGoTogether: {phrase: All its pods may be on nodes that are removed together.}
      TaintEvictsAll: {phrase: 'A new taint evicts all its pods together, whatever its budget.'}
      TaintMayEvictAll: {phrase: A new taint may evict all its pods together.}
      BudgetMayBeLifted:
        phrase: Its budget holds its pods. If it is lifted to finish the roll, they may go together.
      AllAreForcedOut: {phrase: Its budget holds its pods until they are all removed by force.}
      AllMayBeForcedOut: {phrase: The pods that its budget holds may be removed by force together.}
      BudgetMayAllowOneWave: {phrase: Its budget may not keep its replicas from going in one wave.}
      ReplicasAreUnguarded: {phrase: 'No budget guards it, and nothing keeps its replicas out of one wave.'}
      CanDrainFirst:
        remedy:
          title: Move the pods off {pool} first
          text: 'Make sure that other nodes have room for them. Then this moves them under their budgets:'
      CannotDrainFirst:
        remedy:
          title: Move the pods in an earlier apply
          text: >-
            First add nodes that suit them, if none of those that stay does. Then drain the nodes that go, one at a
            time.
      TaintCanComeInSteps:
        remedy:
          title: Add the taint in two steps
          text: >-
            Apply it as `NoSchedule` first, and restart the workloads so that they move under their own strategy. Then
            make it `NoExecute`.
      LacksBudget:
        remedy:
          title: Give {name} a disruption budget
          text: 'Its pods then move one at a time:'

  - id: workload-single-replica
    summary: Workloads with one replica are down while it moves
    why: An eviction starts no replacement first, with or without a disruption budget.
    evidence: documented
    sources: [https://kubernetes.io/docs/concepts/workloads/pods/disruptions/]
    remedy:
      title: Apply when a restart is acceptable
      text: Or run a second replica, where two can run at once.
    facts:
      IsDownWhileMoving: {phrase: Is down while it moves}
      MayBeDownWhileMoving: {phrase: May be down while it moves}
      OnlyReplicaMoves: {phrase: Its only ready replica has to move.}
      OnlyReplicaMovesWithDisk: {phrase: 'Its only ready replica has to move, with its disk.'}
      LacksSecondReplica:
        remedy:
          title: Run a second replica of {name}
          text: 'If two can run at once, set `replicas: 2`, and add this budget:'

  - id: workload-blocks-drain
    summary: Disruption budgets block the drain
    why: An eviction is refused for as long as it would take a budget below what it asks for.
    evidence: documented
    sources: [https://kubernetes.io/docs/tasks/run-application/configure-pdb/]
    remedy:
      title: Let each budget allow one eviction
      text: It needs a ready pod to spare, and room for the replacement.
    facts:
      BlocksDrain: {phrase: Blocks the drain}
      MayBlockDrain: {phrase: May block the drain}
      BudgetAllowsNone: {phrase: 'Its budget {budgets} allows no eviction.'}
      BudgetIsUsedUp: {phrase: 'Its budget {budgets} is used up by pods that are not ready.'}
      BudgetsOverlap: {phrase: 'Kubernetes evicts no pod that is under two budgets, and it is under {budgets}.'}
      BudgetCannotCount:
        phrase: Its budget {budgets} cannot count pods that have no scalable owner, so it allows no eviction.
      BudgetMayRunOut: {phrase: 'Its budget {budgets} runs out if a replacement finds no node.'}
      WaitEndsInForce:
        say:
          - '{platform} waits {time} for each wave that is held, and then removes the pods by force.'
          - '{platform} waits, and then removes the pods by force.'
      WaitEndsInFailure: {say: '{platform} waits {time}, and then fails the update.'}
      WaitEndsInCordon: {say: '{platform} waits {time}, and then leaves the node cordoned and goes on.'}
      UnnamedPlatform: {phrase: The platform}
      HasBudgetTooMany:
        remedy:
          title: Put {name} under one budget
          text: Delete one of the budgets, or narrow its selector.
      HasUnreadyPods:
        remedy:
          title: Mend the unready pods of {name}
          text: 'Or let them be evicted, with this in the spec of {budget}:'
      BudgetIsTooStrict:
        remedy:
          title: Let {name} lose one pod
          text: 'Patch the spec of {budget} with:'
      BudgetOnlyDelays:
        remedy:
          title: Let {name} finish, or take it out of its budget
          text: '{budget} only delays the drain, and cannot save the pod.'

  - id: workload-cannot-restart
    summary: Pods run on, but could not start again
    why: >-
      Labels and `NoSchedule` taints are checked only when a pod is placed, so the harm waits for the next deployment
      or drain.
    evidence: documented
    sources:
      - https://kubernetes.io/docs/concepts/scheduling-eviction/assign-pod-node/
      - https://kubernetes.io/docs/concepts/scheduling-eviction/taint-and-toleration/
    remedy:
      title: Change the pods first
      text: Make them fit the nodes as they will be.
    facts:
      CannotRestart: {phrase: Could not start again}
      NewPodIsRefused: {phrase: 'Its pods run on, but a new one would find no node: {reason}.'}

  - id: workload-empty-dir
    summary: Pods lose what they keep in `emptyDir`
    why: Most such volumes hold only a cache, but a snapshot cannot show that.
    evidence: documented
    sources: [https://kubernetes.io/docs/concepts/storage/volumes/#emptydir]
    remedy:
      title: Check what is in `emptyDir`
      text: Copy out whatever cannot be made again.
    facts:
      LosesEmptyDir: {phrase: 'Keeps serving, but loses its `emptyDir`'}
      EmptyDirStaysBehind: {phrase: What a pod keeps in `emptyDir` is deleted when it moves.}
      EmptyDirsAreLost: {title: 'The `emptyDir` of {names} is lost'}

  - id: workload-not-checked
    summary: The cluster snapshot cannot show that workloads are safe
    why: Only a whole and recent snapshot of this very cluster can show that.
    evidence: not_established
    sources: [https://kubernetes.io/docs/reference/kubectl/generated/kubectl_get/]
    remedy:
      title: Take the snapshot again
      text: Run this against the plan's cluster, just before you plan.
    facts:
      NotChecked:
        title: The workloads on {name} are not fully checked
        say: '{why}'
      OutcomeIsNotKnown: {phrase: Not known}
      SnapshotIsOld: {phrase: 'The snapshot {name} is {days} older than the plan.'}
      SnapshotDiffers: {phrase: 'The snapshot {name} is out of date: {differences}.'}
      SnapshotLacksNodes: {phrase: 'The snapshot {name} lacks some of the nodes on which its pods run.'}
      SnapshotHasOneNamespace:
        phrase: The snapshot {name} holds the pods of only one namespace, as it does without `-A`.
      SnapshotHasNoBudgets:
        phrase: 'The snapshot {name} holds no disruption budgets: either the cluster has none, or they were not listed.'
      SnapshotIsStray:
        phrase: >-
          No node of {strays} is shown to belong to this cluster. It is of another cluster, or the plan is text or a
          shortened link, which hides what would show that.
      ChangesWereNotPlayed:
        phrase: >-
          Some changes to {names} may disturb workloads at a time or in a way that is not known, and were not played.
      PlanIsPartial:
        remedy:
          title: Give the plan's JSON
          text: Open it together with the snapshot.
