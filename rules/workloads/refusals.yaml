# Why no node takes a workload's pods, and what mends that. Each phrase is the `{reason}` of a sentence in
# workloads.yaml.
facts:
  NoNodeIsLeft:
    phrase: no node is left
    remedy:
      title: Move the workloads first
      text: Give them other nodes in an earlier apply.
  VolumeIsTied:
    phrase: a volume is tied to {places}
    remedy:
      title: Move the disk of {name} first
      text: Keep a node in {places} until its data is on a volume that the other nodes can reach.
  PinnedBySelector:
    phrase: &pinned they ask for nodes with {selector}
    remedy:
      title: Unpin {name}
      text: 'Take {key} out of its pod spec, if it can run on other nodes. As a patch:'
  PinnedByAffinity:
    phrase: *pinned
    remedy:
      title: Unpin {name}
      text: In its node affinity, make the term on {key} accept both the old nodes and the new.
  TaintIsNotTolerated:
    phrase: they do not tolerate the taint {taint}
    remedy:
      title: Let {name} tolerate the taint
      text: 'If it belongs on those nodes, add this to its `tolerations`:'
  PodsAreTooLarge:
    phrase: each asks for {request}, and a node has {room} beside its DaemonSets
    remedy:
      title: Make room for {name}
      text: Keep nodes that are large enough, or lower its request of {resource} if it does not need it.
  NodesAreFull:
    phrase: the nodes that are left have too little room
    remedy: &make-room
      title: Make room for {name}
      text: Keep spare nodes that suit it, or let the autoscaler add them.
  NodesMayBeFull:
    phrase: other pods may take the room first
    remedy: *make-room
  NoNodeIsShown:
    phrase: the inputs show none that surely suits them
    remedy: *make-room
  AntiAffinityNeedsNodes:
    phrase: anti-affinity needs more nodes or zones than are sure to be left
    remedy: &relax-affinity
      title: Relax the affinity of {name}
      text: Turn its required term into a preferred one, or keep the nodes and zones that it needs.
  AffinityNeedsOtherPods:
    phrase: their affinity depends on where other pods land
    remedy: *relax-affinity
  HostPortNeedsNodes:
    phrase: a host port needs more nodes than are sure to be left
    remedy:
      title: Keep a node for each pod of {name}
      text: Or lower its replicas first.
  SpreadMayRefuse:
    phrase: their spread constraint may refuse every node that has room
    remedy:
      title: Relax the spread of {name}
      text: 'Set `whenUnsatisfiable: ScheduleAnyway` in its constraint, or keep room in every zone.'
  SpreadLabelIsGone:
    phrase: they must spread over the label {key}, which no node has
    remedy:
      title: Keep the label {key} on the nodes
      text: Or first take that spread constraint out of {name}.
  DiskCannotAttach:
    phrase:
      - the other type of machine cannot attach their {class} disk
      - the other type of machine cannot attach their disk
    remedy: &check-disk
      title: Check the disk of {name}
      text: Keep it on machines that attach its type of disk, or first copy its data to a type that the others attach.
  DiskMayNotAttach:
    phrase:
      - the other type of machine may not attach their {class} disk
      - the other type of machine may not attach their disk
    remedy: *check-disk
  DiskIsShared:
    phrase: they share a disk that only one node can mount at a time
    remedy:
      title: Stop sharing the disk of {name}
      text: >-
        Give each pod its own disk, or use a `ReadWriteMany` volume. Until then, stop all the pods that use it before
        the apply, and start them on one node after it.
  UsesHostPath:
    phrase: they use files in a `hostPath` volume, which stay behind on the old node
    remedy:
      title: Check what {name} keeps on its node
      text: Move whatever it cannot make again to a persistent volume.
  VolumeIsUnseen:
    phrase: the snapshot lacks one of their volumes, which may be tied to its node
    remedy:
      title: Take the snapshot with its volumes
      text: Add `pv` to the kinds that kubectl gets.
  UsesOtherVolume:
    phrase: it is not known which nodes can mount one of their volumes
    remedy: &try-one-node
      title: Try one new node first
      text: Add a small pool with the new settings in an earlier apply, and check that the pods start there.
  ClaimsDevices:
    phrase: it is not known which nodes have the devices that they claim
    remedy: *try-one-node
  UsesOtherScheduler:
    phrase: they have a scheduler of their own, whose filters are not known
    remedy: *try-one-node
  SettingIsUnmodelled:
    phrase: the new nodes differ in {setting}, and it is not known what that does to pods
    remedy: *try-one-node
  SupplyIsNotKnown:
    phrase: they need {need}, and it is not known what a new node has
    remedy: *try-one-node

  # The amounts of a request.
  Millicores: {phrase: '{amount}m CPU'}
  Mebibytes: {phrase: '{amount} MiB of memory'}
  UnitsOf: {phrase: '{amount} of {resource}'}
