//! Recognises a plan made with `-target` when its JSON does not say so.
//!
//! OpenTofu, and Terraform before 1.8, write no `complete` field. A full plan lists every managed
//! resource, changed or not, so one that is missing shows that the plan is partial.

use std::collections::BTreeMap;

use foldhash::HashSet;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::RepairError;
use super::state::State;
use crate::plan::Address;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Document {
    complete: Option<bool>,
    resource_changes: Vec<Entry>,
    resource_drift: Vec<Entry>,
    configuration: Configuration,
}

#[derive(Deserialize)]
struct Entry {
    address: String,
    previous_address: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Configuration {
    root_module: Module,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Module {
    resources: Vec<Block>,
    module_calls: BTreeMap<String, Call>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Call {
    module: Module,
    count_expression: Option<IgnoredAny>,
    for_each_expression: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct Block {
    address: String,
    mode: String,
    count_expression: Option<IgnoredAny>,
    for_each_expression: Option<IgnoredAny>,
}

pub struct Listing {
    /// Every address in the plan, old and new, as HCL.
    addresses: HashSet<String>,
    root_module: Module,
}

impl Listing {
    /// Returns `None` if the plan says that it is complete.
    pub fn unless_complete(text: &str) -> Result<Option<Self>, RepairError> {
        // A wrapper may have written lines of its own around the plan.
        let key = text.find("\"format_version\"").or(text.find("\"plan_format_version\""));
        let start = text.find('{').filter(|&first| text[..first].trim().is_empty());
        let start = start.or(key.and_then(|key| text[..key].rfind('{'))).ok_or(RepairError::InsideLog)?;
        let mut deserializer = serde_json::Deserializer::from_str(&text[start..]);
        let document = Document::deserialize(&mut deserializer).map_err(|_| RepairError::InsideLog)?;
        if document.complete == Some(true) {
            return Ok(None);
        }
        let mut addresses = HashSet::default();
        for entry in document.resource_changes.iter().chain(&document.resource_drift) {
            addresses.insert(Address::lenient(&entry.address).to_hcl());
            if let Some(previous) = &entry.previous_address {
                addresses.insert(Address::lenient(previous).to_hcl());
            }
        }
        Ok(Some(Self { addresses, root_module: document.configuration.root_module }))
    }

    pub fn check_configuration(&self) -> Result<(), RepairError> {
        self.check_module("", &self.root_module)
    }

    /// A block or a call with `count` or `for_each` may rightly have no instance.
    fn check_module(&self, prefix: &str, module: &Module) -> Result<(), RepairError> {
        for block in &module.resources {
            if block.mode == "managed"
                && block.count_expression.is_none()
                && block.for_each_expression.is_none()
            {
                self.check(&format!("{prefix}{}", block.address))?;
            }
        }
        for (name, call) in &module.module_calls {
            if call.count_expression.is_none() && call.for_each_expression.is_none() {
                self.check_module(&format!("{prefix}module.{name}."), &call.module)?;
            }
        }
        Ok(())
    }

    pub fn check_state(&self, state: &State) -> Result<(), RepairError> {
        for address in state.addresses() {
            self.check(address)?;
        }
        Ok(())
    }

    fn check(&self, address: &str) -> Result<(), RepairError> {
        if self.addresses.contains(address) { Ok(()) } else { Err(RepairError::NotListed(address.into())) }
    }
}
