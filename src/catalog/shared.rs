//! Remedies, sources and the words of effects, which a rule writes out or takes from `rules/shared.yaml`.

use std::fmt;
use std::sync::LazyLock;

use foldhash::HashMap;
use serde::Deserialize;
use serde::de::value::MapAccessDeserializer;
use serde::de::{Deserializer, Error, MapAccess, Visitor};

use super::{Effect, List, file_format};
use crate::fields::keyed;

const SHARED_JSON: &str = include_str!(concat!(env!("OUT_DIR"), "/shared.json"));

#[derive(Default)]
struct Shared {
    /// The heading of each folder's page in the reference.
    pages: Vec<(String, String)>,
    /// Addresses in which `{}` stands for what follows the prefix.
    sources: HashMap<String, String>,
    remedies: HashMap<String, Advice>,
    effects: HashMap<Effect, EffectWords>,
}

keyed!(Shared, Refused, pages, sources, remedies, effects);

static SHARED: LazyLock<Shared> =
    LazyLock::new(|| serde_json::from_str(SHARED_JSON).expect("the tests load every built-in file"));

/// Each folder of `rules`, and its heading.
pub fn pages() -> &'static [(String, String)] {
    &SHARED.pages
}

impl Effect {
    pub fn words(self) -> &'static EffectWords {
        &SHARED.effects[&self]
    }
}

file_format! {
    /// What a rule with an effect says where it has no words of its own.
    pub struct EffectWords {
        /// Without one, the rule's summary says more.
        pub title: List,
        /// What is written on the changed lines.
        pub note: List,
    }

    #[derive(Clone)]
    pub struct Advice {
        /// A short imperative.
        pub title: String,
        pub text: String,
        /// A command to paste.
        pub run: Option<String>,
        /// What to do in an apply of its own, before the rest of the plan. The review lists these in order.
        pub first: Option<String>,
    }
}

/// The remedy that holds wherever a rule does.
#[derive(Debug)]
pub struct Remedy(pub Advice);

impl<'de> Deserialize<'de> for Remedy {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(RemedyReader).map(Self)
    }
}

struct RemedyReader;

impl<'de> Visitor<'de> for RemedyReader {
    type Value = Advice;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a `title` and a `text`, or the name of a shared remedy")
    }

    fn visit_str<E: Error>(self, name: &str) -> Result<Advice, E> {
        let advice = SHARED.remedies.get(name).cloned();
        advice.ok_or_else(|| {
            E::custom(format!("no shared remedy is called `{name}`; give a `title` and a `text`"))
        })
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Advice, A::Error> {
        Advice::deserialize(MapAccessDeserializer::new(map))
    }
}

/// The address of a source.
#[derive(Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Source(pub String);

impl TryFrom<String> for Source {
    type Error = String;

    fn try_from(written: String) -> Result<Self, String> {
        if written.starts_with("https://") && !written.contains(char::is_whitespace) {
            return Ok(Self(written));
        }
        let (prefix, rest) = written.split_once(':').unwrap_or_default();
        match SHARED.sources.get(prefix) {
            Some(address) => Ok(Self(address.replace("{}", rest))),
            None => Err(format!("`{written}` is no `https://` address")),
        }
    }
}
