//! Recognises a plan made with `-target` when its JSON does not say so.
//!
//! OpenTofu, and Terraform before 1.8, write no `complete` field. A full plan lists every managed
//! resource, changed or not, so one that is missing shows that the plan is partial.

use std::collections::HashSet;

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
    root_blocks: Vec<Block>,
}

impl Listing {
    /// Returns `None` if the plan says that it is complete, or is only a part of the text.
    pub fn unless_complete(text: &str) -> Option<Self> {
        let document: Document = serde_json::from_str(text).ok()?;
        if document.complete == Some(true) {
            return None;
        }
        let mut addresses = HashSet::new();
        for entry in document.resource_changes.iter().chain(&document.resource_drift) {
            addresses.insert(Address::lenient(&entry.address).to_hcl());
            if let Some(previous) = &entry.previous_address {
                addresses.insert(Address::lenient(previous).to_hcl());
            }
        }
        Some(Self { addresses, root_blocks: document.configuration.root_module.resources })
    }

    pub fn check_configuration(&self) -> Result<(), RepairError> {
        for block in &self.root_blocks {
            // A block with `count` or `for_each` may rightly have no instance.
            let is_single = block.count_expression.is_none() && block.for_each_expression.is_none();
            if block.mode == "managed" && is_single {
                self.check(&block.address)?;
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
