//! The allow-list of fields read from `terraform show -json`. Bodies stay borrowed and unparsed.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer};
use sonic_rs::LazyValue;

/// The text of a value that has been checked as JSON. It is empty if the value is missing or null.
#[derive(Clone, Default, PartialEq)]
pub struct Raw<'a>(Cow<'a, str>);

impl Raw<'_> {
    pub fn json(&self) -> &str {
        &self.0
    }

    pub fn is_set(&self) -> bool {
        !self.0.is_empty()
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for Raw<'a> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let value = Option::<LazyValue>::deserialize(from)?;
        Ok(Self(value.map(|value| value.as_raw_cow()).unwrap_or_default()))
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Document<'a> {
    #[serde(borrow)]
    pub format_version: Raw<'a>,
    pub plan_format_version: Raw<'a>,
    pub planned_values: Option<PlannedValues<'a>>,
    pub resource_changes: Option<Vec<Entry<'a>>>,
    pub resource_drift: Option<Vec<Entry<'a>>>,
    pub deferred_changes: Option<Vec<Deferred<'a>>>,
    pub output_changes: Option<BTreeMap<String, Change<'a>>>,
    pub action_invocations: Option<Vec<Invocation<'a>>>,
    pub checks: Option<Vec<Check>>,
    pub variables: Raw<'a>,
    pub prior_state: Option<State<'a>>,
    pub configuration: Option<Configuration<'a>>,
    pub timestamp: Raw<'a>,
    pub errored: Option<bool>,
    pub complete: Option<bool>,

    // Marks of files that look like a plan.
    pub lineage: Option<IgnoredAny>,
    #[serde(rename = "@module")]
    pub ui_module: Option<IgnoredAny>,
    pub encrypted_data: Option<IgnoredAny>,
    pub remote_plan_format: Option<IgnoredAny>,
    pub valid: Option<IgnoredAny>,
    pub provider_schemas: Option<IgnoredAny>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Entry<'a> {
    #[serde(borrow)]
    address: Option<Name<'a>>,
    module_address: Option<Name<'a>>,
    #[serde(rename = "type")]
    kind: Option<Name<'a>>,
    name: Option<Name<'a>>,
    index: Raw<'a>,
    pub previous_address: Option<String>,
    pub deposed: Raw<'a>,
    pub provider_name: Option<Name<'a>>,
    pub action_reason: Option<Name<'a>>,
    pub change: Change<'a>,
}

impl Entry<'_> {
    /// The first releases that reported drift gave only the parts of its address.
    pub fn address(&self) -> Cow<'_, str> {
        if let Some(address) = &self.address {
            return Cow::Borrowed(&address.0);
        }
        let parts = [&self.module_address, &self.kind, &self.name].into_iter().flatten();
        let key = if self.index.is_set() { format!("[{}]", self.index.json()) } else { String::new() };
        (parts.map(|part| part.0.as_ref()).collect::<Vec<_>>().join(".") + &key).into()
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct PlannedValues<'a> {
    #[serde(borrow)]
    pub root_module: Raw<'a>,
    pub outputs: Outputs,
}

pub type Outputs = Option<BTreeMap<String, OutputFlag>>;

#[derive(Deserialize)]
pub struct OutputFlag {
    pub sensitive: Option<bool>,
}

/// A string that stays borrowed inside an `Option` or a `Vec`.
#[derive(Deserialize)]
pub struct Name<'a>(#[serde(borrow)] pub Cow<'a, str>);

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Change<'a> {
    #[serde(borrow)]
    pub actions: Option<Vec<Name<'a>>>,
    pub before: Raw<'a>,
    pub after: Raw<'a>,
    pub after_unknown: Raw<'a>,
    pub before_sensitive: Raw<'a>,
    pub after_sensitive: Raw<'a>,
    pub replace_paths: Raw<'a>,
    pub importing: Option<IgnoredAny>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Invocation<'a> {
    pub address: String,
    #[serde(borrow)]
    pub config_values: Raw<'a>,
    pub config_unknown: Raw<'a>,
    pub config_sensitive: Raw<'a>,
    pub lifecycle_action_trigger: Raw<'a>,
}

#[derive(Deserialize)]
pub struct Deferred<'a> {
    #[serde(borrow)]
    pub resource_change: Entry<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Check {
    pub address: CheckAddress,
    pub status: String,
    pub instances: Option<Vec<Check>>,
    pub problems: Option<Vec<CheckProblem>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct CheckAddress {
    pub to_display: String,
}

#[derive(Deserialize)]
pub struct CheckProblem {
    pub message: String,
}

/// Read only for its secrets: data sources keep their results nowhere else.
#[derive(Deserialize)]
pub struct State<'a> {
    #[serde(borrow)]
    pub values: Option<StateValues<'a>>,
}

#[derive(Deserialize)]
pub struct StateValues<'a> {
    #[serde(borrow)]
    pub root_module: Option<StateModule<'a>>,
    pub outputs: Outputs,
}

#[derive(Deserialize)]
pub struct StateModule<'a> {
    #[serde(borrow)]
    pub resources: Option<Vec<StateResource<'a>>>,
    pub child_modules: Option<Vec<StateModule<'a>>>,
}

impl StateModule<'_> {
    pub fn count_managed(&self) -> usize {
        let modes = self.resources.iter().flatten().filter_map(|resource| resource.mode.as_ref());
        let in_children: usize = self.child_modules.iter().flatten().map(Self::count_managed).sum();
        modes.filter(|mode| mode.0 == "managed").count() + in_children
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct StateResource<'a> {
    #[serde(borrow)]
    pub mode: Option<Name<'a>>,
    pub values: Raw<'a>,
    pub sensitive_values: Raw<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Configuration<'a> {
    #[serde(borrow)]
    pub provider_config: Raw<'a>,
    pub root_module: Option<Module<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Module<'a> {
    #[serde(borrow)]
    pub variables: Raw<'a>,
    pub outputs: Outputs,
    pub resources: Option<Vec<Block<'a>>>,
    pub module_calls: Option<BTreeMap<String, ModuleCall<'a>>>,
}

/// A resource as it is configured. Its address has neither a module nor a key.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Block<'a> {
    #[serde(borrow)]
    pub address: Option<Name<'a>>,
    pub expressions: Raw<'a>,
    pub provisioners: Option<Vec<Provisioner<'a>>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Provisioner<'a> {
    #[serde(rename = "type")]
    pub kind: String,
    #[serde(borrow)]
    pub expressions: Raw<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ModuleCall<'a> {
    #[serde(borrow)]
    pub source: Option<Name<'a>>,
    pub expressions: Raw<'a>,
    pub module: Option<Module<'a>>,
}
