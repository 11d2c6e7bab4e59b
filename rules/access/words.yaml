# What fills the placeholders of this folder's titles, and the cells of the tables of access.
facts:
  Likely: {phrase: likely}
  OneGains: {phrase: gains}
  SeveralGain: {phrase: gain}
  OneLoses: {phrase: loses}
  SeveralLose: {phrase: lose}
  RouteLeads: {phrase: leads to}
  RouteAlsoLeads: {phrase: also leads to}
  RouteCloses: {phrase: no longer leads to}

  EveryPrincipal: {phrase: everyone}
  AnyObject: {phrase: anything}
  AnyPermission: {phrase: access}
  UnknownParty: {phrase: ['a new {noun}', a new value]}
  HiddenParty: {phrase: ['a hidden {noun}', a hidden value]}
  OwnedParty: {phrase: '{party} ({relation} of {owners})'}
  TargetInGroup: {phrase: '{target} in {group}'}
  MovedTarget: {phrase: '{new} in place of {old}'}

  Limited: {phrase: ['{can} if {first} and {second}', '{can} if {first}']}
  KeyMatches: {phrase: '{key} is {values}'}
  KeyDiffers: {phrase: '{key} is not {values}'}
  KeyTested: {phrase: '{key} {test} {values}'}
---
# What any of its rules may add.
facts:
  GivenAgain: {doubt: 'The apply gives it again, but perhaps only after it has gone.'}
