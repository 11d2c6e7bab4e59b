//! Finds what identifies the elements of a list, and names them by it.

use std::cell::OnceCell;

use super::Hints;
use super::order::Order;
use super::place::{Label, Place, written_key};
use super::write::quoted;
use crate::catalog::ListKey;
use crate::groups::{Distinct, Map};
use crate::plan::{NOT_SHOWN, PLACEHOLDER_START, Text, Value};
use crate::prose::shorten;
use crate::sort;

/// Fields that name their element, best first. Case, `_` and `-` do not count.
#[rustfmt::skip]
const NAMING: &[&str] = &[
    "name", "metadata.name", "sid", "key", "title", "alert", "record", "jobname", "displayname", "username",
    "role", "id",
];

/// The endings of fields that say what their element is for, best first.
#[rustfmt::skip]
const DESCRIBING: &[&str] = &[
    "name", "path", "paths", "pathpattern", "prefix", "host", "hosts", "hostname", "domain", "cidr", "cidrblock",
    "description", "title", "label", "key", "priority", "port",
];

const DEEPEST_FIELD: usize = 4;
/// A list of up to this many values can be a field.
const MOST_VALUES: usize = 3;
/// In bytes.
const LONGEST_FIELD: usize = 200;
const LONGEST_IN_LABEL: usize = 60;

#[derive(Clone, PartialEq, Eq, Hash)]
struct Field {
    /// Dotted, from the element.
    path: Text,
    text: Text,
    is_string: bool,
}

impl Field {
    /// The lower, the better it names an element.
    fn rank(&self) -> usize {
        if let Some(rank) = naming_rank(&self.path) {
            return rank;
        }
        let path: Vec<u8> = letters(self.path.strip_suffix(".values").unwrap_or(&self.path)).collect();
        let describing = DESCRIBING.iter().position(|ending| path.ends_with(ending.as_bytes()));
        NAMING.len() + describing.unwrap_or(DESCRIBING.len())
    }

    fn written(&self) -> String {
        let text = shorten(&self.text, LONGEST_IN_LABEL);
        if self.is_string {
            return quoted(&text);
        }
        format!("{}={text}", shorten(self.path.rsplit('.').next().unwrap_or_default(), LONGEST_IN_LABEL))
    }
}

fn letters(path: &str) -> impl Iterator<Item = u8> {
    path.bytes().filter(|byte| !matches!(byte, b'_' | b'-')).map(|byte| byte.to_ascii_lowercase())
}

fn naming_rank(path: &str) -> Option<usize> {
    NAMING.iter().position(|name| letters(path).eq(name.bytes()))
}

/// The short values of an element, also those in its single blocks.
fn fields(element: &Value) -> Vec<Field> {
    let mut found = Vec::new();
    if matches!(element, Value::Object(_)) {
        add_fields(element, "", 0, &mut found);
    }
    found
}

fn add_fields(value: &Value, path: &str, depth: usize, found: &mut Vec<Field>) {
    let values = match value {
        Value::Object(object) if depth < DEEPEST_FIELD && path.len() < LONGEST_FIELD => {
            let dot = if depth == 0 { "" } else { "." };
            for (key, member) in object.members().iter().filter(|(_, member)| !member.is_empty()) {
                add_fields(member, &[path, dot, key].concat(), depth + 1, found);
            }
            return;
        }
        Value::List(items) => match items.as_slice() {
            [block @ Value::Object(_)] => return add_fields(block, path, depth, found),
            items => items,
        },
        _ => std::slice::from_ref(value),
    };
    let is_short = |text: &&str| (1..=LONGEST_FIELD).contains(&text.len()) && !text.contains(['\n', '\r']);
    let texts = values.iter().take(MOST_VALUES).filter_map(Value::as_str_or_digits).filter(is_short);
    let mut texts: Vec<&str> =
        texts.filter(|it| !it.contains(PLACEHOLDER_START) && *it != NOT_SHOWN).collect();
    if !texts.is_empty() && texts.len() == values.len() {
        sort::by(&mut texts, Ord::cmp);
        let is_string = values.iter().any(|value| value.as_str().is_some());
        found.push(Field { path: path.into(), text: texts.join(", ").into(), is_string });
    }
}

/// How often each field stands in the old list and in the new.
#[derive(Default)]
struct Census {
    counts: Map<Field, [usize; 2]>,
    /// The paths at which two elements of one side have the same value.
    repeated: Distinct<Text>,
    identities: Map<String, [usize; 2]>,
}

pub struct Names<'a> {
    sides: [&'a [Value]; 2],
    key: Option<&'static ListKey>,
    /// The name in such a block is that of its resource.
    is_metadata: bool,
    is_partial: bool,
    is_in_document: bool,
    is_outermost: bool,
    census: OnceCell<Census>,
}

impl<'a> Names<'a> {
    pub fn new(list: &Place, hints: &Hints, old: &'a [Value], new: &'a [Value], is_partial: bool) -> Self {
        let (is_in_document, is_outermost) = (list.is_in_document(), list.labels.len() == 1);
        let list = list.path.last_key();
        let (key, is_metadata) = (hints.key_of(list), list == "metadata");
        Self {
            sides: [old, new],
            key,
            is_metadata,
            is_partial,
            is_in_document,
            is_outermost,
            census: OnceCell::new(),
        }
    }

    fn census(&self) -> &Census {
        self.census.get_or_init(|| {
            let mut census = Census::default();
            for (side, elements) in self.sides.iter().enumerate() {
                for element in *elements {
                    for field in fields(element) {
                        let counts = census.counts.get_or_default(field.clone());
                        counts[side] += 1;
                        if counts[side] > 1 {
                            census.repeated.insert(field.path);
                        }
                    }
                    if let Some((identity, _)) = self.name(element) {
                        census.identities.get_or_default(identity)[side] += 1;
                    }
                }
            }
            census
        })
    }

    pub fn has_key(&self) -> bool {
        self.key.is_some_and(|key| !key.by.is_empty())
    }

    /// Elements with different identities are different things. A name that two share is none.
    pub fn identity(&self, element: &Value) -> Option<String> {
        let (name, _) = self.name(element)?;
        (self.has_key() || is_once(self.census().identities.get(&name))).then_some(name)
    }

    /// By the catalogue's key, or else by a field that is meant as a name. Another element may have it too.
    fn name(&self, element: &Value) -> Option<(String, Vec<Text>)> {
        let Value::Object(object) = element else { return None };
        if let Some(key) = self.key {
            let values = key.by.iter().filter_map(|path| element.get(path)?.as_str_or_digits());
            let values = values.filter(|value| !value.is_empty()).map(|it| shorten(it, LONGEST_IN_LABEL));
            let mut values: Vec<_> = values.collect();
            values.dedup();
            if !values.is_empty() {
                return Some((values.join("/"), key.by.iter().map(Into::into).collect()));
            }
        }
        // A workflow names each of its steps by its only key.
        if let [(key, Value::Object(_))] = object.members()
            && key.len() <= LONGEST_IN_LABEL
            && self.is_in_document
            && !self.is_partial
        {
            return Some((written_key(key), vec![key.clone()]));
        }
        let mut own = Vec::new();
        for (key, member) in object.members() {
            if key == "metadata" {
                add_fields(
                    member.get("name").unwrap_or(&Value::Null),
                    "metadata.name",
                    DEEPEST_FIELD,
                    &mut own,
                );
            } else if member.as_str_or_digits().is_some() && naming_rank(key).is_some() {
                add_fields(member, key, DEEPEST_FIELD, &mut own);
            }
        }
        let field = own.into_iter().min_by_key(Field::rank)?;
        match element.text("kind") {
            Some(kind) if field.path == "metadata.name" => {
                let kind = written_key(&shorten(kind, LONGEST_IN_LABEL));
                Some((format!("{kind} {}", field.written()), vec!["kind".into(), field.path]))
            }
            _ => Some((field.written(), vec![field.path])),
        }
    }

    /// Whether both have the same value in a field that no two elements of a side share.
    pub fn share_a_unique_field(&self, old: &Value, new: &Value) -> bool {
        let new: Distinct<Field> = fields(new).into_iter().collect();
        fields(old).iter().any(|field| new.contains(field) && !self.census().repeated.contains(&field.path))
    }

    /// `other` is what the element becomes. A name is made of what stays the same, if anything does.
    pub fn label(&self, element: &Value, other: Option<&Value>, order: Order) -> Label {
        let name = self.name(element).filter(|_| !self.is_metadata);
        let longest = self.sides[0].len().max(self.sides[1].len());
        if longest == 1 {
            let stays = |(name, _): &(String, _)| {
                other.is_none_or(|it| self.name(it).is_some_and(|(other, _)| other == *name))
            };
            // What looks like a single block in text may be the one that changes among many.
            let described = || {
                let other = other.filter(|_| self.is_partial && !self.is_metadata)?;
                let field =
                    self.candidates(element, Some(other)).into_iter().find(|it| !it.path.contains('.'))?;
                (self.is_outermost || field.rank() < NAMING.len() + DESCRIBING.len())
                    .then(|| (field.written(), vec![field.path]))
            };
            return name.filter(stays).or_else(described).map_or(Label::None, |(it, by)| Label::Name(it, by));
        }
        let unnamed = match (order, element) {
            (Order::Ignored, _) => Label::InSet,
            (Order::Matters, _) | (_, Value::Object(_)) => Label::Position,
            _ => Label::None,
        };
        if !matches!(element, Value::Object(_)) {
            return unnamed;
        }
        let census = self.census();
        let is_on_all = |counts: &[usize; 2]| counts[0].max(counts[1]) == longest;
        let name =
            name.filter(|(name, _)| self.has_key() || !census.identities.get(name).is_some_and(is_on_all));
        let (mut words, mut by) = match name {
            Some((name, by)) if is_once(census.identities.get(&name)) => return Label::Name(name, by),
            Some((name, by)) => (vec![name], by),
            None => Default::default(),
        };
        let mut candidates = self.candidates(element, other);
        candidates.retain(|it| !by.contains(&it.path) && !census.counts.get(it).is_some_and(is_on_all));
        match candidates.iter().position(|field| is_once(census.counts.get(field))) {
            Some(unique) => candidates = vec![candidates.swap_remove(unique)],
            None if order == Order::Matters && words.is_empty() => return unnamed,
            None => candidates.truncate(MOST_VALUES),
        }
        for field in candidates {
            words.push(field.written());
            by.push(field.path);
        }
        if words.is_empty() { unnamed } else { Label::Name(words.join(" "), by) }
    }

    /// The fields that could name an element, best first.
    fn candidates(&self, element: &Value, other: Option<&Value>) -> Vec<Field> {
        let mut candidates = fields(element);
        if let Some(other) = other {
            let kept: Distinct<Field> = fields(other).into_iter().collect();
            candidates.retain(|field| kept.contains(field));
        }
        let repeated = &self.census().repeated;
        sort::by_key(&mut candidates, |field| {
            let is_long = field.text.len() > LONGEST_IN_LABEL;
            let depth = field.path.matches('.').count();
            (is_long, field.rank(), repeated.contains(&field.path), depth, !field.is_string)
        });
        candidates
    }
}

fn is_once(counts: Option<&[usize; 2]>) -> bool {
    counts.is_some_and(|counts| counts[0].max(counts[1]) == 1)
}
