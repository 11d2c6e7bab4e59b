//! A state file, read in place so that an edit leaves every other byte alone.

use std::collections::BTreeMap;

use foldhash::HashMap;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::RepairError;
use crate::decode::decode;
use crate::plan::{Address, Value, hcl_string};

const FORMAT_VERSION: u64 = 4;

#[derive(Deserialize)]
struct Document<'a> {
    version: Option<u64>,
    #[serde(borrow)]
    serial: Option<&'a RawValue>,
    lineage: Option<String>,
    encrypted_data: Option<IgnoredAny>,
    #[serde(default)]
    resources: Vec<Resource<'a>>,
}

#[derive(Deserialize)]
struct Resource<'a> {
    module: Option<String>,
    mode: String,
    #[serde(rename = "type")]
    kind: String,
    name: String,
    #[serde(borrow, default)]
    instances: Vec<Instance<'a>>,
}

impl Resource<'_> {
    fn address_of(&self, instance: &Instance) -> Address {
        let mut address = format!("{}.{}", self.kind, self.name);
        if let Some(module) = &self.module {
            address = format!("{module}.{address}");
        }
        match &instance.index_key {
            Some(serde_json::Value::String(key)) => address += &format!("[{}]", hcl_string(key)),
            Some(index) => address += &format!("[{index}]"),
            None => {}
        }
        Address::lenient(&address)
    }
}

#[derive(Deserialize)]
pub struct Instance<'a> {
    index_key: Option<serde_json::Value>,
    deposed: Option<IgnoredAny>,
    #[serde(borrow)]
    attributes: Option<&'a RawValue>,
}

impl<'a> Instance<'a> {
    pub fn attribute(&self, key: &str) -> Option<Attribute<'a>> {
        let attributes: HashMap<String, &RawValue> = serde_json::from_str(self.attributes?.get()).ok()?;
        let text = attributes.get(key).copied()?.get();
        Some(Attribute { text, value: Value::from_json(text)? })
    }
}

pub struct Attribute<'a> {
    /// A slice of the state's text.
    text: &'a str,
    pub value: Value,
}

impl<'a> Attribute<'a> {
    pub fn replace_with(&self, new: &Value) -> Edit<'a> {
        Edit { old: self.text, new: laid_out_like(self.text, new) }
    }
}

pub struct Edit<'a> {
    /// A slice of the state's text, whose position says where the edit goes.
    old: &'a str,
    new: String,
}

pub struct Repaired {
    /// The old state in UTF-8, in which only the keepers and the serial differ.
    pub text: String,
    pub serial: u64,
}

pub struct State<'a> {
    text: &'a str,
    /// A slice of `text`.
    serial_text: &'a str,
    next_serial: u64,
    /// The current objects of managed resources, by their addresses as HCL.
    instances: BTreeMap<String, Instance<'a>>,
}

impl<'a> State<'a> {
    pub fn read(text: &'a str) -> Result<Self, RepairError> {
        let document: Document = serde_json::from_str(text).map_err(|_| RepairError::NotAState)?;
        if document.encrypted_data.is_some() {
            return Err(RepairError::Encrypted);
        }
        let (Some(version), Some(serial)) = (document.version, document.serial) else {
            return Err(RepairError::NotAState);
        };
        if version != FORMAT_VERSION {
            return Err(RepairError::Version(version));
        }
        document.lineage.ok_or(RepairError::NotAState)?;
        let serial_text = serial.get();
        let serial: u64 = serial_text.parse().map_err(|_| RepairError::NotAState)?;
        let next_serial = serial.checked_add(1).ok_or(RepairError::NotAState)?;

        let mut instances = BTreeMap::new();
        for mut resource in document.resources {
            for instance in std::mem::take(&mut resource.instances) {
                if resource.mode == "managed" && instance.deposed.is_none() {
                    instances.insert(resource.address_of(&instance).to_hcl(), instance);
                }
            }
        }
        Ok(Self { text, serial_text, next_serial, instances })
    }

    pub fn instance(&self, address: &Address) -> Option<&Instance<'a>> {
        self.instances.get(&address.to_hcl())
    }

    pub fn addresses(&self) -> impl Iterator<Item = &String> {
        self.instances.keys()
    }

    /// Makes the edits and raises the serial.
    pub fn edited(&self, mut edits: Vec<Edit<'a>>) -> Repaired {
        edits.push(Edit { old: self.serial_text, new: self.next_serial.to_string() });
        edits.sort_by_key(|edit| edit.old.as_ptr());
        // A damaged plan can list one address twice.
        edits.dedup_by_key(|edit| edit.old.as_ptr());
        let mut text = String::with_capacity(self.text.len());
        let mut copied_up_to = 0;
        for edit in edits {
            let start = edit.old.as_ptr().addr() - self.text.as_ptr().addr();
            text.push_str(&self.text[copied_up_to..start]);
            text.push_str(&edit.new);
            copied_up_to = start + edit.old.len();
        }
        text.push_str(&self.text[copied_up_to..]);
        Repaired { text, serial: self.next_serial }
    }
}

pub fn is_state(bytes: &[u8]) -> bool {
    serde_json::from_str::<Document>(&decode(bytes).text).is_ok_and(|document| document.lineage.is_some())
}

/// Writes a flat map as JSON, with the line ends and indentation of the one that it replaces.
fn laid_out_like(old: &str, new: &Value) -> String {
    let inside = old.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')).unwrap_or_default();
    let space_before_key = &inside[..inside.len() - inside.trim_start().len()];
    let space_before_end = &inside[inside.trim_end().len()..];
    let Value::Object(map) = new else { return new.to_json() };
    if new.is_empty() || !space_before_key.contains('\n') {
        return new.to_json();
    }
    let mut members = Vec::new();
    for (key, value) in map.members() {
        let key = Value::String(key.clone()).to_json();
        members.push(format!("{space_before_key}{key}: {}", value.to_json()));
    }
    format!("{{{}{space_before_end}}}", members.join(","))
}
