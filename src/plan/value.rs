//! Attribute values, with "not known" folded in.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

pub type Text = compact_str::CompactString;

/// Code that walks a value recurses, so nesting is limited to what a small stack holds.
pub const MAX_DEPTH: usize = 128;
const MOST_KEYS_TO_SCAN: usize = 32;
/// How a report shows a value that is masked whole.
pub const SENSITIVE: &str = "(sensitive value)";
/// What [`SENSITIVE`] and every [`placeholder`] start with.
pub const PLACEHOLDER_START: &str = "(sensitive value";
pub const UNKNOWN: &str = "(known after apply)";
pub const NOT_SHOWN: &str = "(not shown)";

/// Stands for a secret inside a text or a key. The number keeps two different secrets different.
pub fn placeholder(number: u32) -> String {
    format!("{PLACEHOLDER_START} {number})")
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Value {
    #[default]
    Null,
    Bool(bool),
    /// The digits as written: Terraform's numbers have arbitrary precision.
    Number(Text),
    String(Text),
    List(Vec<Value>),
    Object(Object),
    /// Known after apply.
    Unknown,
    /// A list element that a text plan hid as unchanged, or values that a link left out.
    NotShown,
    /// A masked value. Equal secrets in one plan have equal numbers; the secret itself is gone.
    Secret(u32),
}

/// Members sorted by key. A missing key is not shown by the input, which is not the same as null.
///
/// A copy shares the members, so a report can keep the values from which it makes its diffs.
#[derive(Clone, Debug, Default, Eq)]
pub struct Object(Arc<[(Text, Value)]>);

impl PartialEq for Object {
    /// The sides of a resource that does not change are copies, which `Arc` would compare member by member.
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0 == other.0
    }
}

impl Hash for Object {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl Object {
    fn position(&self, key: &str) -> Option<usize> {
        // A test for equality mostly ends at the lengths, which beats a binary search of a resource's keys.
        if self.0.len() <= MOST_KEYS_TO_SCAN {
            return self.0.iter().position(|(name, _)| name.len() == key.len() && name == key);
        }
        self.0.binary_search_by(|(name, _)| name.as_str().cmp(key)).ok()
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.position(key).map(|index| &self.0[index].1)
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Value> {
        self.position(key).map(|index| &mut Arc::make_mut(&mut self.0)[index].1)
    }

    pub fn members(&self) -> &[(Text, Value)] {
        &self.0
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (&str, &mut Value)> {
        Arc::make_mut(&mut self.0).iter_mut().map(|(key, value)| (key.as_str(), value))
    }

    pub fn into_members(mut self) -> Vec<(Text, Value)> {
        Arc::make_mut(&mut self.0).iter_mut().map(std::mem::take).collect()
    }

    /// The keys of both objects in order, each with its value on either side.
    pub fn zip<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = (&'a Text, &'a Value, &'a Value)> {
        let (mut left, mut right) = (self.0.iter().peekable(), other.0.iter().peekable());
        std::iter::from_fn(move || {
            let order = match (left.peek(), right.peek()) {
                (Some(left), Some(right)) => left.0.cmp(&right.0),
                (Some(_), None) => Ordering::Less,
                (None, _) => Ordering::Greater,
            };
            match order {
                Ordering::Less => left.next().map(|(key, value)| (key, value, &Value::Null)),
                Ordering::Greater => right.next().map(|(key, value)| (key, &Value::Null, value)),
                Ordering::Equal => {
                    let (key, left_value) = left.next()?;
                    let (_, right_value) = right.next()?;
                    Some((key, left_value, right_value))
                }
            }
        })
    }

    /// Takes the members from `start` on. If they are sorted, as Terraform writes them, they move only once.
    pub(super) fn split_from(members: &mut Vec<(Text, Value)>, start: usize) -> Self {
        if members[start..].is_sorted_by(|a, b| a.0 < b.0) {
            return Self(members.drain(start..).collect());
        }
        members.split_off(start).into()
    }
}

impl From<Vec<(Text, Value)>> for Object {
    /// Of two members with one key the later wins, as in JSON.
    fn from(mut members: Vec<(Text, Value)>) -> Self {
        if !members.is_sorted_by(|a, b| a.0 < b.0) {
            members.reverse();
            members.sort_by(|a, b| a.0.cmp(&b.0));
            members.dedup_by(|later, earlier| later.0 == earlier.0);
        }
        Self(members.into())
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::String(text.into())
    }
}

impl Value {
    pub fn object(members: Vec<(Text, Value)>) -> Self {
        Self::Object(members.into())
    }

    /// Looks up `a.b.c`, stepping into the first element of each block on the way.
    pub fn get(&self, dotted: &str) -> Option<&Self> {
        let mut value = self;
        for key in keys_of(dotted) {
            value = match value {
                Self::Object(object) => object.get(key)?,
                Self::List(blocks) if blocks.is_empty() => &Self::Null,
                Self::List(blocks) => blocks[0].get(key)?,
                // Whatever lies inside one of these is null, unknown or secret too.
                Self::Null | Self::Unknown | Self::Secret(_) => value,
                _ => return None,
            };
        }
        Some(value)
    }

    pub fn text(&self, dotted: &str) -> Option<&str> {
        self.get(dotted)?.as_str().filter(|text| !text.is_empty())
    }

    pub fn count(&self, dotted: &str) -> Option<u32> {
        let digits = self.get(dotted)?.as_str_or_digits()?;
        digits.strip_suffix(".0").unwrap_or(digits).parse().ok()
    }

    /// `None` when the plan does not show the flag; an unset flag is false.
    pub fn flag(&self, dotted: &str) -> Option<bool> {
        match self.get(dotted)? {
            Self::Bool(flag) => Some(*flag),
            Self::Null => Some(false),
            // Terraform 0.11 quotes everything.
            Self::String(text) => text.parse().ok(),
            _ => None,
        }
    }

    pub fn list(&self, dotted: &str) -> Option<&[Self]> {
        match self.get(dotted)? {
            Self::List(items) => Some(items),
            Self::Null => Some(&[]),
            _ => None,
        }
    }

    /// The elements of a list that are text.
    pub fn texts<'a>(&'a self, dotted: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        self.list(dotted).unwrap_or_default().iter().filter_map(Self::as_str)
    }

    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::String(text) => Some(text),
            _ => None,
        }
    }

    pub fn as_str_or_digits(&self) -> Option<&str> {
        match self {
            Self::String(text) | Self::Number(text) => Some(text),
            _ => None,
        }
    }

    /// As the report's JSON gives it.
    pub fn as_text(&self) -> Option<Cow<'_, str>> {
        match self {
            Self::Null | Self::NotShown => None,
            Self::String(text) | Self::Number(text) => Some(text.as_str().into()),
            Self::Bool(flag) => Some(if *flag { "true" } else { "false" }.into()),
            Self::Unknown => Some(UNKNOWN.into()),
            Self::Secret(_) => Some(SENSITIVE.into()),
            Self::List(_) | Self::Object(_) => Some(self.to_json().into()),
        }
    }

    /// Whether this is the text, number or flag that is written so. An unset value reads as `false`.
    pub fn reads(&self, written: &str) -> bool {
        match self {
            Self::Bool(true) => written == "true",
            Self::Bool(false) | Self::Null => written == "false",
            _ => self.as_str_or_digits() == Some(written),
        }
    }

    /// Null, `""`, `[]` or `{}`, which providers use interchangeably.
    pub fn is_empty(&self) -> bool {
        match self {
            Self::Null => true,
            Self::String(text) => text.is_empty(),
            Self::List(items) => items.is_empty(),
            Self::Object(object) => object.0.is_empty(),
            _ => false,
        }
    }

    /// Empty, `false` or `0`: how the legacy provider SDK stores "unset".
    pub fn is_zero(&self) -> bool {
        self.is_empty() || *self == Self::Bool(false) || matches!(self, Self::Number(digits) if digits == "0")
    }

    /// Inside JSON that was read from text, a hidden element is a string that says so.
    pub fn is_hidden(&self) -> bool {
        *self == Self::NotShown || self.as_str() == Some(NOT_SHOWN)
    }

    /// Whether all or part of this value is masked.
    pub fn is_masked(&self) -> bool {
        match self {
            Self::Secret(_) => true,
            Self::String(text) => text.contains(PLACEHOLDER_START),
            _ => self.children().any(Self::is_masked),
        }
    }

    /// The elements of a list. Any other value has none.
    pub fn items(&self) -> &[Self] {
        if let Self::List(items) = self { items } else { &[] }
    }

    /// The members of an object. Any other value has none.
    pub fn members(&self) -> &[(Text, Self)] {
        if let Self::Object(object) = self { object.members() } else { &[] }
    }

    /// One member of an object, or null. Unlike in [`Self::get`], the key may hold dots.
    pub fn member(&self, key: &str) -> &Self {
        let Self::Object(object) = self else { return &Self::Null };
        object.get(key).unwrap_or(&Self::Null)
    }

    pub fn children(&self) -> impl Iterator<Item = &Self> {
        self.items().iter().chain(self.members().iter().map(|member| &member.1))
    }

    pub fn children_mut(&mut self) -> impl Iterator<Item = &mut Self> {
        let (items, members): (&mut [Self], &mut [(Text, Self)]) = match self {
            Self::List(items) => (items, &mut []),
            Self::Object(object) => (&mut [], Arc::make_mut(&mut object.0)),
            _ => (&mut [], &mut []),
        };
        items.iter_mut().chain(members.iter_mut().map(|member| &mut member.1))
    }
}

/// The keys of `a.b.c`. Rules ask for these all the time, and `str::split` is made for longer texts.
pub(super) fn keys_of(dotted: &str) -> impl Iterator<Item = &str> {
    let mut rest = Some(dotted);
    std::iter::from_fn(move || {
        let keys = rest.take()?;
        let Some(dot) = keys.bytes().position(|byte| byte == b'.') else { return Some(keys) };
        rest = Some(&keys[dot + 1..]);
        Some(&keys[..dot])
    })
}
