//! Reads JSON straight into the fields of structs. A field that is missing or null keeps its default.
//!
//! serde would derive a reader of about 5 KB of wasm for each struct. This one serves them all.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;

use serde::de::{DeserializeSeed, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use crate::plan::Text;
use crate::snapshot::Operator;

pub type Labels = BTreeMap<Text, Text>;

/// A number, or a text such as `500m` or `25%`.
#[derive(Default)]
pub struct Scalar(pub Text);

/// A value of which only its presence is read.
#[derive(Default)]
pub struct Unread;

/// The key of a member, which is copied only if it holds an escape.
#[derive(Deserialize)]
#[serde(transparent)]
pub struct Key<'a>(#[serde(borrow)] pub Cow<'a, str>);

/// Where one JSON value goes.
pub enum Place<'p> {
    Nowhere,
    Flag(&'p mut bool),
    Count(&'p mut u32),
    Number(&'p mut i64),
    Text(&'p mut Text),
    Scalar(&'p mut Scalar),
    Operator(&'p mut Operator),
    Labels(&'p mut Labels),
    Object(&'p mut dyn Object),
    List(&'p mut dyn List),
}

pub trait Field {
    fn place(&mut self) -> Place<'_>;
}

pub trait Object {
    /// The field for a key, with a bit that no other field of the struct has. `None` if the key is not read.
    fn member(&mut self, key: &str) -> Option<(u64, &mut dyn Field)>;
}

pub trait List {
    fn new_element(&mut self) -> Place<'_>;
}

/// Declares structs, with the JSON keys of each field.
macro_rules! fields {
    ($($(#[$meta:meta])* struct $name:ident { $($($key:literal)|+ => $field:ident: $kind:ty,)* })*) => {$(
        $(#[$meta])*
        #[derive(Default)]
        pub struct $name {
            $(pub $field: $kind,)*
        }

        impl Object for $name {
            fn member(&mut self, key: &str) -> Option<(u64, &mut dyn Field)> {
                let mut bit = 1;
                $(
                    bit <<= 1;
                    if matches!(key, $($key)|+) {
                        return Some((bit, &mut self.$field));
                    }
                )*
                None
            }
        }

        impl Field for $name {
            fn place(&mut self) -> Place<'_> {
                Place::Object(self)
            }
        }
    )*};
}
pub(super) use fields;

macro_rules! leaves {
    ($($kind:ty => $place:ident,)*) => {$(
        impl Field for $kind {
            fn place(&mut self) -> Place<'_> {
                Place::$place(self)
            }
        }
    )*};
}

leaves! {
    bool => Flag,
    u32 => Count,
    i64 => Number,
    Text => Text,
    Scalar => Scalar,
    Operator => Operator,
    Labels => Labels,
    Quantities => Object,
}

/// The amount of each resource.
#[derive(Default)]
pub struct Quantities(pub Vec<(Text, Scalar)>);

impl Object for Quantities {
    fn member(&mut self, key: &str) -> Option<(u64, &mut dyn Field)> {
        Some((0, &mut self.0.push_mut((key.into(), Scalar::default())).1))
    }
}

impl Field for Unread {
    fn place(&mut self) -> Place<'_> {
        Place::Nowhere
    }
}

impl<T: Field + Default> Field for Option<T> {
    fn place(&mut self) -> Place<'_> {
        self.get_or_insert_default().place()
    }
}

impl<T: Field + Default> Field for Vec<T> {
    fn place(&mut self) -> Place<'_> {
        Place::List(self)
    }
}

impl<T: Field + Default> List for Vec<T> {
    fn new_element(&mut self) -> Place<'_> {
        self.push_mut(T::default()).place()
    }
}

impl<'de> DeserializeSeed<'de> for Place<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        match self {
            Self::Nowhere => _ = IgnoredAny::deserialize(from)?,
            Self::Flag(flag) => *flag = Deserialize::deserialize(from)?,
            Self::Count(count) => *count = Deserialize::deserialize(from)?,
            Self::Number(number) => *number = Deserialize::deserialize(from)?,
            Self::Text(text) => *text = Deserialize::deserialize(from)?,
            Self::Scalar(scalar) => scalar.0 = <&RawValue>::deserialize(from)?.get().trim_matches('"').into(),
            Self::Operator(operator) => *operator = Deserialize::deserialize(from)?,
            Self::Labels(labels) => *labels = Deserialize::deserialize(from)?,
            Self::Object(object) => from.deserialize_map(Members(object))?,
            Self::List(list) => from.deserialize_seq(Elements(list))?,
        }
        Ok(())
    }
}

struct Members<'p>(&'p mut dyn Object);

impl<'de> Visitor<'de> for Members<'_> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("an object")
    }

    fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<(), M::Error> {
        let mut seen = 0;
        while let Some(Key(key)) = map.next_key()? {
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

struct Elements<'p>(&'p mut dyn List);

impl<'de> Visitor<'de> for Elements<'_> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a list")
    }

    fn visit_seq<S: SeqAccess<'de>>(self, mut elements: S) -> Result<(), S::Error> {
        while elements.next_element_seed(Elements(self.0))?.is_some() {}
        Ok(())
    }
}

/// Reads one more element.
impl<'de> DeserializeSeed<'de> for Elements<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        self.0.new_element().deserialize(from)
    }
}

pub struct UnlessNull<'p>(pub &'p mut dyn Field);

impl<'de> DeserializeSeed<'de> for UnlessNull<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        from.deserialize_option(self)
    }
}

impl<'de> Visitor<'de> for UnlessNull<'_> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a value or null")
    }

    fn visit_none<E>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_some<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        self.0.place().deserialize(from)
    }
}
