# What any of these rules says of the clusters and pools that a change reaches. Each rule words its own `effect`.
facts:
  Reaches: {say: 'This reaches {users}: {effect}'}
  HarmsUsers: {title_end: ', which reaches {users}'}
  UsersNotShown: {say: Text and shortened links do not show which clusters depend on it; a JSON plan does.}
