//! The allow-list of fields read from `terraform show -json`. Bodies stay borrowed and unparsed.

use std::borrow::Cow;

use itertools::Itertools;
use serde::de::IgnoredAny;

use crate::fields::{Raw, fields};
use crate::groups::Map;
use crate::plan::Text;

pub type Outputs = Map<Text, OutputFlag>;

fields! {
    struct Document<'json> {
        "format_version" => format_version: Raw<'json>,
        "plan_format_version" => plan_format_version: Raw<'json>,
        "planned_values" => planned_values: Option<StateValues<'json>>,
        "resource_changes" => resource_changes: Option<Vec<Entry<'json>>>,
        "resource_drift" => resource_drift: Option<Vec<Entry<'json>>>,
        "deferred_changes" => deferred_changes: Vec<Deferred<'json>>,
        "output_changes" => output_changes: Option<Map<Text, Change<'json>>>,
        "action_invocations" => action_invocations: Vec<Invocation<'json>>,
        "checks" => checks: Vec<Check>,
        "variables" => variables: Raw<'json>,
        "prior_state" => prior_state: State<'json>,
        "configuration" => configuration: Option<Configuration<'json>>,
        "timestamp" => timestamp: Raw<'json>,
        "errored" => errored: Option<bool>,
        "complete" => complete: Option<bool>,

        // Marks of files that look like a plan.
        "lineage" => lineage: Option<IgnoredAny>,
        "@module" => ui_module: Option<IgnoredAny>,
        "encrypted_data" => encrypted_data: Option<IgnoredAny>,
        "remote_plan_format" => remote_plan_format: Option<IgnoredAny>,
        "valid" => valid: Option<IgnoredAny>,
        "provider_schemas" => provider_schemas: Option<IgnoredAny>,
    }

    struct Entry<'json> {
        "address" => address: Option<Text>,
        "module_address" => module_address: Option<Text>,
        "type" => kind: Option<Text>,
        "name" => name: Option<Text>,
        "index" => index: Raw<'json>,
        "previous_address" => previous_address: Option<Text>,
        "deposed" => deposed: Raw<'json>,
        "provider_name" => provider_name: Option<Text>,
        "action_reason" => action_reason: Text,
        "change" => change: Change<'json>,
    }

    struct Change<'json> {
        "actions" => actions: Vec<Text>,
        "before" => before: Raw<'json>,
        "after" => after: Raw<'json>,
        "after_unknown" => after_unknown: Raw<'json>,
        "before_sensitive" => before_sensitive: Raw<'json>,
        "after_sensitive" => after_sensitive: Raw<'json>,
        "replace_paths" => replace_paths: Raw<'json>,
        "importing" => importing: Option<IgnoredAny>,
    }

    struct Invocation<'json> {
        "address" => address: Text,
        "config_values" => config_values: Raw<'json>,
        "config_unknown" => config_unknown: Raw<'json>,
        "config_sensitive" => config_sensitive: Raw<'json>,
        "lifecycle_action_trigger" => lifecycle_action_trigger: Raw<'json>,
    }

    struct Deferred<'json> {
        "resource_change" => resource_change: Entry<'json>,
    }

    struct Check {
        "address" => address: CheckAddress,
        "status" => status: Text,
        "instances" => instances: Vec<Check>,
        "problems" => problems: Vec<CheckProblem>,
    }

    struct CheckAddress {
        "to_display" => to_display: String,
    }

    struct CheckProblem {
        "message" => message: String,
    }

    /// Read only for its secrets: data sources keep their results nowhere else.
    struct State<'json> {
        "values" => values: StateValues<'json>,
    }

    struct StateValues<'json> {
        "root_module" => root_module: Option<StateModule<'json>>,
        "outputs" => outputs: Outputs,
    }

    struct OutputFlag {
        "sensitive" => sensitive: bool,
    }

    struct StateModule<'json> {
        "resources" => resources: Vec<StateResource<'json>>,
        "child_modules" => child_modules: Vec<StateModule<'json>>,
    }

    struct StateResource<'json> {
        "mode" => mode: Text,
        "values" => values: Raw<'json>,
        "sensitive_values" => sensitive_values: Raw<'json>,
    }

    struct Configuration<'json> {
        "provider_config" => provider_config: Raw<'json>,
        "root_module" => root_module: Option<Module<'json>>,
    }

    struct Module<'json> {
        "variables" => variables: Raw<'json>,
        "outputs" => outputs: Outputs,
        "resources" => resources: Vec<Block<'json>>,
        "module_calls" => module_calls: Map<Text, ModuleCall<'json>>,
    }

    /// A resource as it is configured. Its address has neither a module nor a key.
    struct Block<'json> {
        "address" => address: Text,
        "expressions" => expressions: Raw<'json>,
        "provisioners" => provisioners: Vec<Provisioner<'json>>,
    }

    struct Provisioner<'json> {
        "type" => kind: Text,
        "expressions" => expressions: Raw<'json>,
    }

    struct ModuleCall<'json> {
        "source" => source: Option<Text>,
        "expressions" => expressions: Raw<'json>,
        "module" => module: Option<Module<'json>>,
    }
}

impl<'json> Document<'json> {
    pub fn entries(&self) -> &[Entry<'json>] {
        self.resource_changes.as_deref().unwrap_or_default()
    }

    /// How many managed objects there will be. `None` if the plan does not list them.
    pub fn count_planned(&self) -> Option<usize> {
        Some(self.planned_values.as_ref()?.root_module.as_ref()?.count_managed())
    }
}

impl Entry<'_> {
    /// The first releases that reported drift gave only the parts of its address.
    pub fn address(&self) -> Cow<'_, str> {
        if let Some(address) = &self.address {
            return Cow::Borrowed(address);
        }
        let mut parts = [&self.module_address, &self.kind, &self.name].into_iter().flatten();
        let key = if self.index.is_set() { format!("[{}]", self.index.json()) } else { String::new() };
        (parts.join(".") + &key).into()
    }
}

impl StateModule<'_> {
    pub fn count_managed(&self) -> usize {
        let in_children: usize = self.child_modules.iter().map(Self::count_managed).sum();
        self.resources.iter().filter(|resource| resource.mode == "managed").count() + in_children
    }
}
