//! The model of a plan: the same for JSON, text and links, with every secret already masked.

mod address;
pub mod document;
mod duration;
mod json;
mod path;
mod team;
mod value;
mod version;

pub use address::{Address, hcl_string};
pub use duration::seconds;
pub use path::{Path, Step};
pub use team::{TeamFinding, Weight};
pub use value::{
    MAX_DEPTH, NOT_SHOWN, Object, PLACEHOLDER_START, SENSITIVE, Text, UNKNOWN, Value, placeholder,
};
pub use version::{Version, VersionRange};

pub use crate::report::{Action, Applied, FailedCheck as Check, Order, Status, Summary};
use crate::report::{Apply, Range};

/// Terraform reserves this name, so no provider has an attribute of it.
pub const PROVISIONER: &str = "provisioner";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Plan {
    pub name: String,
    /// Every change and invoked action, and the no-ops that are moved, imported or read by a rule.
    pub resources: Vec<Resource>,
    pub drift: Vec<Resource>,
    pub outputs: Vec<Output>,
    pub failed_checks: Vec<Check>,
    pub notices: Vec<Notice>,
    /// The errors that stopped Terraform, in its own words. Only text has them, and a link carries none.
    pub failures: Vec<String>,
    /// Counts of the entries that a link had no room to list.
    pub unlisted: Tally,
    /// When Terraform made it, in seconds since 1970. It is kept only to tell the age of a snapshot.
    pub made_at: Option<u64>,
    pub apply: Option<Apply>,
}

impl Plan {
    pub fn status(&self) -> Status {
        self.notices.iter().map(Notice::status).max().unwrap_or_default()
    }

    pub fn summary(&self) -> Summary {
        let mut summary = self.unlisted.summary;
        for resource in &self.resources {
            resource.count_into(&mut summary);
        }
        summary
    }

    pub fn invocations(&self) -> impl Iterator<Item = &Resource> {
        self.resources.iter().filter(|resource| resource.action == Action::Invoke)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Resource {
    pub address: Address,
    /// The key of an object left over from a failed create-before-destroy.
    pub deposed: Option<String>,
    pub moved_from: Option<Address>,
    pub imported: bool,
    pub action: Action,
    pub order: Option<Order>,
    /// A create whose predecessor leaves the state but keeps running.
    pub forgets_old: bool,
    pub reason: Option<Reason>,
    pub before: Value,
    pub after: Value,
    pub replace_paths: Vec<Path>,
    /// The input may hide values, so there may be differences besides the visible ones.
    pub partial: bool,
    pub provider: VersionRange,
    /// Whether the resource block is in the user's own files, where they can add `lifecycle`.
    pub editable: bool,
    pub published_module: Option<PublishedModule>,
    /// How many modules deep its address first names a call that is no longer in the configuration.
    pub removed_module_depth: Option<u8>,
    /// For a creation, the dotted paths of the values that its provider chose. Only the diff reads them.
    pub defaults: Vec<Text>,
    pub applied: Option<Applied>,
    pub team_findings: Vec<TeamFinding>,
    /// The minutes that a wave of this pool took in earlier applies.
    pub measured_wave: Option<Range>,
}

/// A module that the rules know, and that the user's own files call on the way to a resource.
#[derive(Clone, Debug, PartialEq)]
pub struct PublishedModule {
    pub id: Text,
    /// How many calls lie outside the user's call of it.
    pub depth: usize,
    /// Those of its variables that a remedy may name.
    pub inputs: Vec<Text>,
}

impl PublishedModule {
    pub fn has_input(&self, name: &str) -> bool {
        self.inputs.iter().any(|input| input == name)
    }
}

impl Resource {
    /// The entry of an action that the apply invokes.
    pub fn invocation(address: Address, settings: Value, trigger: Option<&str>) -> Self {
        let mut members = vec![("config".into(), Value::List(vec![settings]))];
        members.extend(trigger.map(|trigger| ("triggered_by".into(), trigger.into())));
        Self { address, action: Action::Invoke, after: Value::object(members), ..Self::default() }
    }

    /// The provisioners that its action may run, or `NotShown` where the input hides them.
    pub fn provisioners(&self) -> Option<&Value> {
        let side = if self.action == Action::Delete { &self.before } else { &self.after };
        let Value::Object(attributes) = side else { return None };
        attributes.get(PROVISIONER)
    }

    /// They are kept as one more attribute, so that they are masked, shown and stored as the others are.
    pub fn set_provisioners(&mut self, provisioners: Value) {
        let side = match self.action {
            Action::Create | Action::Replace => &mut self.after,
            Action::Delete => &mut self.before,
            _ => return,
        };
        let mut members = vec![(PROVISIONER.into(), provisioners)];
        if let Value::Object(attributes) = std::mem::take(side) {
            members.extend(attributes.into_members());
        }
        *side = Value::object(members);
    }

    /// For an input without the configuration. These two types mostly exist to run provisioners.
    pub fn note_hidden_provisioners(&mut self) {
        let has_block = self.reason != Some(Reason::NotInConfiguration);
        if has_block && (self.is("null_resource") || self.is("terraform_data")) {
            self.set_provisioners(Value::NotShown);
        }
    }

    pub fn is(&self, kind: &str) -> bool {
        self.address.kind() == kind && !self.address.is_data()
    }

    /// Before Terraform 0.15 a JSON plan says neither why a resource is replaced nor what forces that.
    pub fn is_replaced_without_reason(&self) -> bool {
        self.action == Action::Replace && self.replace_paths.is_empty() && self.reason.is_none()
    }

    /// Whether this attribute, or something beneath it, forces a replacement.
    pub fn is_replaced_for(&self, attribute: &str) -> bool {
        self.replace_paths.iter().any(|path| path.is_under(attribute))
    }

    /// Edits the old side and then the new one. Equal sides are edited once, and share their memory.
    pub fn edit_sides(&mut self, edit: &mut dyn FnMut(&mut Value)) {
        if self.before == self.after {
            self.after = Value::Null;
            edit(&mut self.before);
            self.after = self.before.clone();
        } else {
            edit(&mut self.before);
            edit(&mut self.after);
        }
    }

    /// How it is today or, if it is new, how it will be.
    pub fn first_side(&self) -> &Value {
        if self.before == Value::Null { &self.after } else { &self.before }
    }

    pub fn is_destroyed(&self) -> bool {
        matches!(self.action, Action::Delete | Action::Replace)
    }

    /// Whether Terraform would list it: a change, a move or an import.
    pub fn is_listed(&self) -> bool {
        self.action != Action::NoOp || self.imported || self.moved_from.is_some()
    }

    pub fn count_into(&self, summary: &mut Summary) {
        let tally = |count: &mut u32, applies: bool| *count = count.saturating_add(applies.into());
        tally(&mut summary.add, matches!(self.action, Action::Create | Action::Replace));
        tally(&mut summary.change, self.action == Action::Update);
        tally(&mut summary.destroy, self.is_destroyed());
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Output {
    pub name: String,
    pub action: Action,
    pub before: Value,
    pub after: Value,
}

/// Something about the plan as a whole. Codes, not prose, so that a link can carry them.
#[derive(Clone, Debug, PartialEq)]
pub enum Notice {
    Errored,
    /// Made with `-target`, or otherwise not complete.
    Targeted,
    Deferred(Address),
    /// JSON that plans resources but has lost its list of changes.
    Trimmed,
    /// Text whose entries do not add up to this `Plan:` line.
    Miscounted(Summary),
    /// Text that ends before its `Plan:` line, or inside an entry.
    Cut,
    /// Lines inside this entry could not be read.
    Unreadable(Address),
    FromText,
    /// A link left out the values of this many resources.
    ValuesLeftOut(u32),
    /// A link left out this many harmless resources.
    ResourcesLeftOut(u32),
}

impl Notice {
    /// Whether the input lost part of what Terraform wrote.
    pub fn is_damage(&self) -> bool {
        matches!(self, Self::Trimmed | Self::Miscounted(_) | Self::Cut | Self::Unreadable(_))
    }

    pub fn status(&self) -> Status {
        match self {
            Self::Errored => Status::Errored,
            Self::Targeted
            | Self::Trimmed
            | Self::Deferred(_)
            | Self::Miscounted(_)
            | Self::Cut
            | Self::Unreadable(_) => Status::Incomplete,
            Self::FromText | Self::ValuesLeftOut(_) | Self::ResourcesLeftOut(_) => Status::Complete,
        }
    }
}

/// Reads a time such as `2026-01-02T03:04:05Z` as seconds since 1970.
pub fn unix_time(text: &str) -> Option<u64> {
    Some(humantime::parse_rfc3339(text).ok()?.duration_since(std::time::UNIX_EPOCH).ok()?.as_secs())
}

/// Terraform's `action_reason`, as far as it explains something.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reason {
    Tainted,
    Requested,
    Triggered,
    NotInConfiguration,
    KeyGone,
}

/// Counts the entries of a plan, also those that the `Plan:` line leaves out.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    pub summary: Summary,
    pub moves: u32,
    pub imports: u32,
    pub forgets: u32,
    pub reads: u32,
    pub outputs: u32,
    pub drift: u32,
    /// Entries of a kind that an older link does not tell.
    pub others: u32,
}

impl Tally {
    pub fn has_resources(self) -> bool {
        Self { outputs: 0, drift: 0, ..self } != Self::default()
    }
}
