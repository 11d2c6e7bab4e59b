//! Takes in the values that Terraform marked sensitive.

use super::known::Origin;
use super::{Vault, keys, names, ordinary};
use crate::plan::{Object, Value};

/// Resources that hold any object the user writes, and so have no blocks.
const FREE_FORM_TYPES: &[&str] = &["terraform_data", "kubernetes_manifest"];

/// A resource has at least this many attributes, counting those that are unset. An object that
/// someone wrote by hand seldom has.
const FEWEST_RESOURCE_ATTRIBUTES: usize = 8;

/// Where a mark sits.
#[derive(Clone, Copy, Default)]
pub struct Mark<'a> {
    /// The nearest attribute, map key, variable or output.
    pub name: &'a str,
    /// The name is an attribute of a resource or of one of its blocks, and not the user's choice.
    pub is_attribute: bool,
    /// The mark covers one element of the list of that name.
    pub is_element: bool,
}

impl<'a> Mark<'a> {
    pub fn named(name: &'a str) -> Self {
        Self { name, ..Self::default() }
    }
}

impl Vault {
    /// Notes a marked value, so that its copies are masked.
    pub fn remember(&mut self, mark: Mark, value: &Value) {
        let origin = match value.as_str_or_digits() {
            Some(text) if mark.is_attribute && keys::is_identifier(mark.name, text) => Origin::Identifier,
            Some(text) if ordinary::is_word_with_digits(text) => Origin::Password,
            _ if names::is_password_name(mark.name) => Origin::Password,
            _ => Origin::Marked,
        };
        self.known.add(value, origin);
    }

    /// Masks a marked value whole.
    pub fn hide(&mut self, value: &mut Value) {
        self.hide_at(Mark::default(), value);
    }

    fn hide_at(&mut self, mark: Mark, value: &mut Value) {
        self.remember(mark, value);
        self.numbering.seal(value);
    }

    /// Masks a marked part of a resource. A block is masked attribute by attribute: its keys are the
    /// provider's, and the rules need them to tell what changes.
    pub fn hide_in_resource(&mut self, resource_type: &str, mark: Mark, value: &mut Value) {
        let is_blocks = is_list_of_blocks(value) || (mark.is_element && is_block(value));
        if is_blocks && mark.is_attribute && !FREE_FORM_TYPES.contains(&resource_type) {
            self.hide_blocks(value);
        } else {
            self.hide_at(mark, value);
        }
    }

    fn hide_blocks(&mut self, blocks: &mut Value) {
        match blocks {
            Value::List(items) => {
                for item in items {
                    self.hide_blocks(item);
                }
            }
            Value::Object(block) => {
                for (name, member) in block.iter_mut() {
                    if is_list_of_blocks(member) {
                        self.hide_blocks(member);
                    } else {
                        self.hide_at(Mark::named(name), member);
                    }
                }
            }
            _ => {}
        }
    }

    /// Masks a sensitive output. One that passes on a whole resource is sensitive because of a few
    /// attributes, which the resource itself marks. Its other attributes are not searched for.
    pub fn hide_output(&mut self, name: &str, value: &mut Value) {
        let mut without_resources = value.clone();
        self.take_resources(&mut without_resources);
        self.remember(Mark::named(name), &without_resources);
        self.numbering.seal(value);
    }

    fn take_resources(&mut self, value: &mut Value) {
        match value {
            Value::Object(object) if is_resource(object) => self.remember_named(std::mem::take(value)),
            _ => {
                for child in value.children_mut() {
                    self.take_resources(child);
                }
            }
        }
    }
}

fn is_resource(object: &Object) -> bool {
    let members = object.members();
    object.get("id").is_some()
        && members.len() >= FEWEST_RESOURCE_ATTRIBUTES
        && members.iter().any(|(_, member)| *member == Value::Null)
}

fn is_list_of_blocks(value: &Value) -> bool {
    matches!(value, Value::List(items) if items.iter().all(is_block))
}

fn is_block(value: &Value) -> bool {
    let Value::Object(object) = value else { return false };
    object.members().iter().all(|(key, _)| ordinary::is_attribute_name(key))
}
