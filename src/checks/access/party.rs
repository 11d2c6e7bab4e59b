//! One part of an entry: a principal, a permission, an object, a range or some ports.

use compact_str::format_compact;

use crate::catalog::{List, pattern};
use crate::judge::cidr;
use crate::plan::{Text, Value};

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Party {
    /// A value and not text, so that a masked name is still equal to itself.
    pub name: Value,
    /// What sort of thing it is.
    pub noun: Text,
}

impl Party {
    /// The noun also says what patterns cannot: that a name is a wildcard, or what sort of range it is.
    pub fn new(noun: &str, name: Value) -> Self {
        let noun: Text = match name.as_str().unwrap_or_default() {
            text if noun == "range" || noun == "address" => range_noun(noun, text),
            "*" | "*:*" => format_compact!("every {noun}"),
            text if text.ends_with(":*") => format_compact!("wildcard {noun}"),
            _ => noun.into(),
        };
        Self { name, noun }
    }

    pub fn not_shown(noun: &str) -> Self {
        Self::new(noun, Value::NotShown)
    }

    pub fn text(&self) -> &str {
        self.name.as_str_or_digits().unwrap_or_default()
    }

    /// The end of a path or an ARN, which is how other resources name the same thing.
    pub fn short_name(&self) -> &str {
        self.text().rsplit('/').next().unwrap_or_default()
    }

    pub fn is_unknown(&self) -> bool {
        self.name == Value::Unknown
    }

    /// Unlike a name that the apply makes, one that is masked or left out could be any.
    pub fn is_hidden(&self) -> bool {
        self.name == Value::NotShown || self.name.is_masked()
    }

    /// Whether nothing tells it from any other such party, not even a mask.
    pub fn is_blank(&self) -> bool {
        matches!(self.name, Value::Unknown | Value::NotShown)
    }

    pub fn is_hidden_range(&self) -> bool {
        self.noun == "range" && (self.is_hidden() || self.is_unknown())
    }

    /// Whether it is the same, or a wildcard that takes the other in.
    pub fn covers(&self, other: &Self) -> bool {
        let is_wider = || self.text().contains('*') && pattern::matches(self.text(), other.text());
        !self.is_unknown() && (self == other || (!other.text().is_empty() && is_wider()))
    }

    /// An empty list takes any party.
    pub fn fits(&self, patterns: &List) -> bool {
        let own_noun = self.noun.to_ascii_lowercase();
        let fits = |entry: &String| {
            let (noun, name) = entry.split_once('=').unwrap_or((entry, "*"));
            pattern::matches(noun, &own_noun) && pattern::matches(name, self.text())
        };
        patterns.is_empty() || patterns.iter().any(fits)
    }
}

fn range_noun(noun: &str, text: &str) -> Text {
    if ["*", "any", "internet"].iter().any(|word| text.eq_ignore_ascii_case(word)) || cidr::is_vast(text) {
        "internet".into()
    } else if cidr::is_private(text) {
        format_compact!("private {noun}")
    } else {
        noun.into()
    }
}
