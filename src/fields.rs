//! Reads JSON straight into the fields of structs. A field that is missing or null keeps its default.
//!
//! Most of a plan or a snapshot is only checked, which sonic-rs does with SIMD. serde would derive a reader of
//! about 20 KB of wasm for each struct that it reads, so this one serves them all.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;

use compact_str::CompactString;
use serde::de::{DeserializeOwned, DeserializeSeed, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use sonic_rs::LazyValue;

use crate::groups::Map;

/// Why JSON could not be read. It never quotes the text, which may hold a secret.
#[derive(Debug)]
pub enum Fault {
    Cut,
    Syntax {
        line: usize,
        column: usize,
    },
    Shape {
        line: usize,
        column: usize,
    },
    TooDeep,
    /// A `\u` escape stands for half a character.
    Escape,
}

impl From<serde_json::Error> for Fault {
    fn from(error: serde_json::Error) -> Self {
        if error.is_eof() { Self::Cut } else { Self::Syntax { line: error.line(), column: error.column() } }
    }
}

/// Reads the JSON that a text starts with, and returns where it ends.
pub fn read<'json>(text: &'json str, value: &mut dyn Field<'json>) -> Result<usize, Fault> {
    let mut reader = sonic_rs::Deserializer::from_str(text);
    let Err(error) = value.place().deserialize(&mut reader) else {
        let rest = reader.end().err().map_or(text.len(), |trailing| trailing.offset());
        return Ok(text[..text.floor_char_boundary(rest)].trim_ascii_end().len());
    };
    // serde_json tells better where JSON breaks, and whether it is only cut.
    IgnoredAny::deserialize(&mut serde_json::Deserializer::from_str(text))?;
    if error.to_string().starts_with("Encountered nesting") {
        Err(Fault::TooDeep)
    } else if error.is_syntax() {
        Err(Fault::Escape)
    } else {
        Err(Fault::Shape { line: error.line(), column: error.column() })
    }
}

/// `None` unless the text is one JSON value of this shape.
pub fn parse<'json, T: Field<'json> + Default>(text: &'json str) -> Option<T> {
    let mut value = T::default();
    (read(text, &mut value).ok()? == text.trim_ascii_end().len()).then_some(value)
}

/// The text of a value that has been checked as JSON. It is empty if the value is missing or null.
#[derive(Clone, Default, PartialEq)]
pub struct Raw<'json>(Cow<'json, str>);

impl Raw<'_> {
    pub fn json(&self) -> &str {
        &self.0
    }

    pub fn is_set(&self) -> bool {
        !self.0.is_empty()
    }
}

/// Where one JSON value goes.
pub enum Place<'p, 'json> {
    Nowhere,
    Raw(&'p mut Raw<'json>),
    Text(&'p mut CompactString),
    Leaf(&'p mut dyn Leaf),
    List(&'p mut dyn List<'json>),
    Object(&'p mut dyn Object<'json>),
}

pub trait Field<'json> {
    fn place(&mut self) -> Place<'_, 'json>;
}

pub trait Leaf {
    /// `None` if the value has another type.
    fn set(&mut self, json: &str) -> Option<()>;
}

pub trait List<'json> {
    fn new_element(&mut self) -> Place<'_, 'json>;
}

pub trait Object<'json> {
    /// The field for a key, with a bit that no other field of the struct has. `None` if the key is not read.
    fn member(&mut self, key: &str) -> Option<(u64, &mut dyn Field<'json>)>;
}

/// Makes a struct readable, given the JSON keys of each field. One that borrows calls its lifetime `'json`.
macro_rules! object {
    ($name:ident $(<$json:lifetime>)? { $($key:pat => $field:ident,)* }) => {
        impl<'json> $crate::fields::Object<'json> for $name $(<$json>)? {
            fn member(&mut self, key: &str) -> Option<(u64, &mut dyn $crate::fields::Field<'json>)> {
                let mut bit = 1;
                $(
                    bit <<= 1;
                    if matches!(key, $key) {
                        return Some((bit, &mut self.$field));
                    }
                )*
                None
            }
        }

        impl<'json> $crate::fields::Field<'json> for $name $(<$json>)? {
            fn place(&mut self) -> $crate::fields::Place<'_, 'json> {
                $crate::fields::Place::Object(self)
            }
        }
    };
}

/// Declares readable structs.
macro_rules! fields {
    ($($(#[$meta:meta])* struct $name:ident $(<$json:lifetime>)? { $($key:pat => $field:ident: $kind:ty,)* })*) => {$(
        $(#[$meta])*
        #[derive(Default)]
        pub struct $name $(<$json>)? {
            $(pub $field: $kind,)*
        }

        $crate::fields::object!($name $(<$json>)? { $($key => $field,)* });
    )*};
}

/// Makes types readable that serde reads by itself.
macro_rules! leaves {
    ($($kind:ty),*) => {$(
        impl<'json> $crate::fields::Field<'json> for $kind {
            fn place(&mut self) -> $crate::fields::Place<'_, 'json> {
                $crate::fields::Place::Leaf(self)
            }
        }
    )*};
}

/// Lets serde read a struct from a map in which every key is optional. A field's key is its name, or follows `as`.
///
/// A derived reader is several times as large, and also takes a list for the fields in their order.
macro_rules! keyed {
    ($name:ident, $others:ident, $($field:ident $(as $key:literal)?),*) => {
        impl $crate::fields::Keyed for $name {
            const KEYS: &[&str] = &[$([$($key,)? stringify!($field)][0]),*];
            const OTHERS: $crate::fields::OtherKeys = $crate::fields::OtherKeys::$others;

            fn read<'de, M: serde::de::MapAccess<'de>>(&mut self, at: usize, map: &mut M) -> Result<(), M::Error> {
                let Self { $($field),* } = self;
                let mut positions = 0..;
                $(if positions.next() == Some(at) {
                    return map.next_value().map(|value| *$field = value);
                })*
                map.next_value().map(|serde::de::IgnoredAny| ())
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                from.deserialize_map($crate::fields::Filling(Self::default()))
            }
        }
    };
}
pub(crate) use {fields, keyed, leaves, object};

#[derive(PartialEq)]
pub enum OtherKeys {
    Ignored,
    Refused,
}

pub trait Keyed {
    const KEYS: &[&str];
    const OTHERS: OtherKeys;

    /// Reads the value of the key at this position in `KEYS`. Past their end, it skips the value.
    fn read<'de, M: MapAccess<'de>>(&mut self, at: usize, map: &mut M) -> Result<(), M::Error>;
}

pub struct Filling<T>(pub T);

impl<'de, T: Keyed> Visitor<'de> for Filling<T> {
    type Value = T;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a map of keys")
    }

    fn visit_map<M: MapAccess<'de>>(mut self, mut map: M) -> Result<T, M::Error> {
        const { assert!(T::KEYS.len() <= u64::BITS as usize) };
        let mut keys = Keys { known: T::KEYS, others: T::OTHERS, seen: 0 };
        while let Some(at) = map.next_key_seed(&mut keys)? {
            self.0.read(at, &mut map)?;
        }
        Ok(self.0)
    }
}

/// Reads a key as its position among the known ones.
struct Keys {
    known: &'static [&'static str],
    others: OtherKeys,
    seen: u64,
}

impl<'de> DeserializeSeed<'de> for &mut Keys {
    type Value = usize;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<usize, D::Error> {
        let Borrowed(key) = Borrowed::deserialize(from)?;
        match self.known.iter().position(|known| *known == key) {
            Some(at) if self.seen & (1 << at) != 0 => Err(Error::duplicate_field(self.known[at])),
            Some(at) => {
                self.seen |= 1 << at;
                Ok(at)
            }
            None if self.others == OtherKeys::Refused => Err(Error::unknown_field(&key, self.known)),
            None => Ok(self.known.len()),
        }
    }
}

leaves!(bool, u32, u64, usize, i64, String);

impl<T: DeserializeOwned> Leaf for T {
    fn set(&mut self, json: &str) -> Option<()> {
        *self = serde_json::from_str(json).ok()?;
        Some(())
    }
}

impl<'json> Field<'json> for IgnoredAny {
    fn place(&mut self) -> Place<'_, 'json> {
        Place::Nowhere
    }
}

impl<'json> Field<'json> for Raw<'json> {
    fn place(&mut self) -> Place<'_, 'json> {
        Place::Raw(self)
    }
}

impl<'json> Field<'json> for CompactString {
    fn place(&mut self) -> Place<'_, 'json> {
        Place::Text(self)
    }
}

impl<'json, T: Field<'json> + Default> Field<'json> for Option<T> {
    fn place(&mut self) -> Place<'_, 'json> {
        self.get_or_insert_default().place()
    }
}

impl<'json, T: Field<'json> + Default> Field<'json> for Vec<T> {
    fn place(&mut self) -> Place<'_, 'json> {
        Place::List(self)
    }
}

impl<'json, T: Field<'json> + Default> List<'json> for Vec<T> {
    fn new_element(&mut self) -> Place<'_, 'json> {
        self.push_mut(T::default()).place()
    }
}

impl<'json, T: Field<'json> + Default> Field<'json> for BTreeMap<CompactString, T> {
    fn place(&mut self) -> Place<'_, 'json> {
        Place::Object(self)
    }
}

impl<'json, T: Field<'json> + Default> Object<'json> for BTreeMap<CompactString, T> {
    fn member(&mut self, key: &str) -> Option<(u64, &mut dyn Field<'json>)> {
        Some((0, self.entry(key.into()).or_default()))
    }
}

impl<'json, T: Field<'json> + Default> Field<'json> for Map<CompactString, T> {
    fn place(&mut self) -> Place<'_, 'json> {
        Place::Object(self)
    }
}

impl<'json, T: Field<'json> + Default> Object<'json> for Map<CompactString, T> {
    fn member(&mut self, key: &str) -> Option<(u64, &mut dyn Field<'json>)> {
        Some((0, self.get_or_default(key.into())))
    }
}

impl<'json> DeserializeSeed<'json> for Place<'_, 'json> {
    type Value = ();

    fn deserialize<D: Deserializer<'json>>(self, from: D) -> Result<(), D::Error> {
        match self {
            Self::Nowhere => _ = IgnoredAny::deserialize(from)?,
            Self::Raw(raw) => raw.0 = LazyValue::deserialize(from)?.as_raw_cow(),
            Self::Text(text) => *text = Borrowed::deserialize(from)?.0.into(),
            Self::Leaf(leaf) => {
                let value = LazyValue::deserialize(from)?;
                leaf.set(value.as_raw_str()).ok_or_else(|| Error::custom("a value has another type"))?;
            }
            Self::List(list) => from.deserialize_seq(Elements(list))?,
            Self::Object(object) => from.deserialize_map(Members(object))?,
        }
        Ok(())
    }
}

/// A string, which is copied only if it holds an escape.
#[derive(Deserialize)]
#[serde(transparent)]
struct Borrowed<'json>(#[serde(borrow)] Cow<'json, str>);

struct Members<'p, 'json>(&'p mut dyn Object<'json>);

impl<'json> Visitor<'json> for Members<'_, 'json> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("an object")
    }

    fn visit_map<M: MapAccess<'json>>(self, mut map: M) -> Result<(), M::Error> {
        let mut seen = 0;
        while let Some(Borrowed(key)) = map.next_key()? {
            match self.0.member(&key) {
                // Lines may have been lost between the start of one object and the end of another.
                Some((bit, _)) if seen & bit != 0 => return Err(Error::custom("a key is repeated")),
                Some((bit, field)) => {
                    seen |= bit;
                    map.next_value_seed(UnlessNull(field))?;
                }
                None => _ = map.next_value::<IgnoredAny>()?,
            }
        }
        Ok(())
    }
}

struct Elements<'p, 'json>(&'p mut dyn List<'json>);

impl<'json> Visitor<'json> for Elements<'_, 'json> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a list")
    }

    fn visit_seq<S: SeqAccess<'json>>(self, mut elements: S) -> Result<(), S::Error> {
        while elements.next_element_seed(Elements(self.0))?.is_some() {}
        Ok(())
    }
}

/// Reads one more element.
impl<'json> DeserializeSeed<'json> for Elements<'_, 'json> {
    type Value = ();

    fn deserialize<D: Deserializer<'json>>(self, from: D) -> Result<(), D::Error> {
        self.0.new_element().deserialize(from)
    }
}

struct UnlessNull<'p, 'json>(&'p mut dyn Field<'json>);

impl<'json> DeserializeSeed<'json> for UnlessNull<'_, 'json> {
    type Value = ();

    fn deserialize<D: Deserializer<'json>>(self, from: D) -> Result<(), D::Error> {
        from.deserialize_option(self)
    }
}

impl<'json> Visitor<'json> for UnlessNull<'_, 'json> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a value or null")
    }

    fn visit_none<E>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_some<D: Deserializer<'json>>(self, from: D) -> Result<(), D::Error> {
        self.0.place().deserialize(from)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fields! {
        struct Sample<'json> {
            "name" => name: CompactString,
            "size" => size: u32,
            "rest" => rest: Raw<'json>,
            "parts" => parts: Vec<Sample<'json>>,
        }
    }

    #[test]
    fn it_tells_where_the_json_ends() {
        let json =
            r#"{"n\u0061me": "a\n", "size": null, "rest": [1, "\""], "other": {}, "parts": [{"size": 2}]}"#;
        for after in ["", "\n", "x", " \n é", "{}"] {
            let text = format!("{json}{after}");
            let mut sample = Sample::default();
            assert_eq!(read(&text, &mut sample).unwrap(), json.len());
            assert_eq!((sample.name.as_str(), sample.size, sample.parts[0].size), ("a\n", 0, 2));
            assert_eq!(sample.rest.json(), r#"[1, "\""]"#);
        }
        for cut in 0..json.len() {
            assert!(matches!(read(&json[..cut], &mut Sample::default()), Err(Fault::Cut)), "{cut}");
        }
    }

    #[test]
    fn a_repeated_key_or_a_value_of_another_shape_is_refused() {
        for json in [r#"{"name": "a", "name": "b"}"#, r#"{"size": "1"}"#, r#"{"parts": [null]}"#, "null"] {
            assert!(matches!(read(json, &mut Sample::default()), Err(Fault::Shape { .. })), "{json}");
        }
    }

    #[test]
    fn what_is_not_read_must_still_be_json() {
        for other in ["[1,]", "{1: 2}", "01", "tru", r#""\x""#, "\"\t\"", "[}", "1.", "[1 2]"] {
            let json = format!(r#"{{"other": {other}, "size": 1}}"#);
            assert!(matches!(read(&json, &mut Sample::default()), Err(Fault::Syntax { .. })), "{json}");
        }
    }
}
