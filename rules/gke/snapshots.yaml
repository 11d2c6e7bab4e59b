# How a pool in a snapshot differs from the same pool in the plan.
facts:
  OtherGroups: {phrase: 'some nodes of {name} are in other instance groups'}
  OtherMachines: {phrase: '{name} has {other} nodes there and {planned} in the plan'}
