//! Opens the documents that strings hold: JSON, YAML, base64 and gzip, also inside each other.
//!
//! Masking and the diff both open them here, so the diff cannot show what masking has not searched.

mod encoded;
pub mod yaml;
mod yaml_values;

pub use encoded::{Content, Decoded, decode, decoded_parts, shown_decoded};

use super::Value;

/// How much further a text may be opened. Each layer is read again, so this keeps the work in step
/// with the size of the plan.
#[derive(Clone, Copy, Debug)]
pub struct Room {
    layers: u8,
    /// How many times larger the text may still become when it is inflated.
    growth: usize,
}

impl Room {
    pub const FULL: Self = Self { layers: 6, growth: 200 };

    /// The room inside one more layer. `None` if that layer must stay closed.
    pub fn inside(self) -> Option<Self> {
        Some(Self { layers: self.layers.checked_sub(1)?, ..self })
    }
}

impl Value {
    /// The structure of a string that holds a JSON object or array.
    pub fn embedded_json(&self) -> Option<Self> {
        json(self.as_str()?)
    }
}

/// A script or a document in base64. Anything else that is encoded is only a value.
pub fn decode_document(text: &str, room: Room) -> Option<Decoded> {
    decode(text, room).filter(|decoded| decoded.text.trim().contains('\n') || json(&decoded.text).is_some())
}

/// One layer of a string: the text behind base64, or the structure of JSON or YAML. Several YAML documents
/// are a list.
pub fn open(text: &str, room: Room) -> Option<(Value, Room)> {
    if let Some(Decoded { text, room }) = decode_document(text, room) {
        return Some((text.as_str().into(), room));
    }
    let room = room.inside()?;
    let mut documents = structures(text)?;
    Some((if documents.len() == 1 { documents.remove(0) } else { Value::List(documents) }, room))
}

/// The same for two versions of a string, if both can be opened in the same way.
pub fn open_both(old: &str, new: &str, room: Room) -> Option<(Value, Value, Room)> {
    if let (Some(old), Some(new)) = (decode_document(old, room), decode_document(new, room)) {
        let room = Room { growth: old.room.growth.min(new.room.growth), ..old.room };
        return Some((old.text.as_str().into(), new.text.as_str().into(), room));
    }
    let room = room.inside()?;
    if directive(old) != directive(new) {
        return None;
    }
    let (mut old, mut new) = (structures(old)?, structures(new)?);
    if old.len() == 1 && new.len() == 1 {
        return Some((old.remove(0), new.remove(0), room));
    }
    Some((Value::List(old), Value::List(new), room))
}

fn structures(text: &str) -> Option<Vec<Value>> {
    json(text).map(|document| vec![document]).or_else(|| yaml_values::documents(text))
}

/// The comments at the top that tell cloud-init how to read the rest.
fn directive(text: &str) -> Vec<&str> {
    let is_directive = |line: &&str| line.starts_with("#cloud-") || line.starts_with("## template:");
    text.lines().take_while(is_directive).collect()
}

pub fn json(text: &str) -> Option<Value> {
    if !matches!(text.as_bytes().trim_ascii_start(), [b'{' | b'[', ..]) {
        return None;
    }
    // Callers recurse into JSON inside this JSON, so the layers must be few. Each layer doubles the
    // backslashes, unless it writes them by number, and eight in a row mean more than three layers.
    let has_many_layers =
        text.contains('\\') && [r"\\\\\\\\", r"\u005c", r"\u005C"].iter().any(|sign| text.contains(sign));
    if has_many_layers { None } else { Value::from_json(text) }
}
