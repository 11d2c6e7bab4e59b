# Where the edit that a remedy asks for goes, if not simply into the resource's own block.
facts:
  EditLiesElsewhere: {advice: '{place}'}
  SurgeMustComeFirst:
    remedy:
      title: Apply these settings by themselves first
      text:
        - A roll that is in the same plan still uses the old settings. {place}
        - A roll that is in the same plan still uses the old settings.
  InPoolBlock: {phrase: 'It goes in the `node_pool` block of {pool}.'}
  InCluster: {phrase: The attribute is `node_pool.upgrade_settings` of the cluster.}
  InUnknownModule: {phrase: 'The attribute is {attribute}. In a module, look for the input that sets it.'}
  NoInput: {phrase: 'No input of {call} is known to set {attribute}.'}
  SetsInput: {phrase: 'In {call}: {lines}.'}
  SetsMembers: {phrase: 'In {call}, set {settings} in {place}.'}
  SetsElement: {phrase: 'In {call}, set {settings} for {place}.'}
  ElementOfInput: {phrase: '{name} in `{variable}`'}
