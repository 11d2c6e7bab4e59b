//! Reads JSON straight into the fields of structs. A field that is missing or null keeps its default.
//!
//! serde would derive a reader of about 5 KB of wasm for each struct. This one serves them all, both for
//! kubectl's output and for the stored form.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;

use serde::de::{DeserializeSeed, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::{Amounts, Keeper, Need, Operator, Peers};
use crate::plan::Text;

pub type Labels = BTreeMap<Text, Text>;

/// A number, or a text such as `500m` or `25%`.
#[derive(Default)]
pub struct Scalar(pub Text);

impl<'de> Deserialize<'de> for Scalar {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Ok(Self(<&RawValue>::deserialize(from)?.get().trim_matches('"').into()))
    }
}

/// The key of a member, which is copied only if it holds an escape.
#[derive(Deserialize)]
#[serde(transparent)]
pub struct Key<'a>(#[serde(borrow)] pub Cow<'a, str>);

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

/// Makes a struct readable, given the JSON keys of each field.
macro_rules! object {
    ($name:ident { $($key:pat => $field:ident,)* }) => {
        impl Object for $name {
            fn member(&mut self, key: &str) -> Option<(u64, &mut dyn Field)> {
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

        impl Field for $name {
            fn place(&mut self) -> Place<'_> {
                Place::Object(self)
            }
        }
    };
}
pub(crate) use object;

/// Declares [`Place`], given the types that serde reads by itself.
macro_rules! leaves {
    ($($leaf:ident: $kind:ty,)*) => {
        /// Where one JSON value goes.
        pub enum Place<'p> {
            Nowhere,
            Object(&'p mut dyn Object),
            List(&'p mut dyn List),
            $($leaf(&'p mut $kind),)*
        }

        $(impl Field for $kind {
            fn place(&mut self) -> Place<'_> {
                Place::$leaf(self)
            }
        })*

        impl<'de> DeserializeSeed<'de> for Place<'_> {
            type Value = ();

            fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
                match self {
                    Self::Nowhere => _ = IgnoredAny::deserialize(from)?,
                    Self::Object(object) => from.deserialize_map(Members(object))?,
                    Self::List(list) => from.deserialize_seq(Elements(list))?,
                    $(Self::$leaf(leaf) => *leaf = Deserialize::deserialize(from)?,)*
                }
                Ok(())
            }
        }
    };
}

leaves! {
    Ignored: IgnoredAny,
    Flag: bool,
    Count: u32,
    Time: u64,
    Index: usize,
    Number: i64,
    Text: Text,
    String: String,
    Scalar: Scalar,
    Labels: Labels,
    StoredLabels: BTreeMap<String, String>,
    Amounts: Amounts,
    Operator: Operator,
    Keeper: Keeper,
    Need: Option<Need>,
    Peers: Peers,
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
