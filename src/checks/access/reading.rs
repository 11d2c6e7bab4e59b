//! Reads the entries of one side of a resource, as the catalogue describes them.

use std::borrow::Cow;

use super::entry::{Entry, Limit, MOST_ENTRIES, Test, product};
use super::party::Party;
use super::{Source, google_iam, policy};
use crate::catalog::{self, label_of, path_of, template};
use crate::judge::values::lists_all;
use crate::plan::{Action, Value};
use crate::report::AccessKind;

/// One element of `each`, or the whole side.
pub struct Element<'a> {
    source: Source<'a>,
    side: &'a Value,
    value: Cow<'a, Value>,
}

/// `None` if the plan hides the list.
pub fn elements<'a>(source: Source<'a>, side: &'a Value) -> Option<Vec<Element<'a>>> {
    let element = |value| Element { source, side, value };
    let resource = source.change.resource;
    let Some(each) = &source.access.each else {
        return Some(if *side == Value::Null { Vec::new() } else { vec![element(Cow::Borrowed(side))] });
    };
    match side.get(each) {
        _ if *side == Value::NotShown => None,
        Some(Value::List(items)) => {
            let shown = items.iter().filter(|item| **item != Value::NotShown);
            Some(shown.map(|item| element(Cow::Borrowed(item))).collect())
        }
        Some(Value::String(text)) if !text.trim().is_empty() => match catalog::parse_yaml(text)? {
            Value::List(items) => Some(items.into_iter().map(|item| element(Cow::Owned(item))).collect()),
            _ => None,
        },
        // A provider computes such a list where the configuration leaves it out.
        Some(Value::Unknown) if resource.action != Action::Update => Some(Vec::new()),
        Some(hidden) if !hidden.is_empty() => None,
        _ => Some(Vec::new()),
    }
}

impl Element<'_> {
    /// An attribute's value: null if it is not set, and "not shown" if the input leaves it out.
    pub fn get(&self, path: &str) -> &Value {
        let value = match path.strip_prefix('/') {
            Some(own) => self.side.get(own),
            None if path == "." => Some(&*self.value),
            None => self.value.get(path),
        };
        let is_shown = *self.side != Value::NotShown && lists_all(self.source.change.resource);
        let is_in_a_block = self.source.access.each.is_some() && !path.starts_with('/');
        let is_unset = is_shown || (is_in_a_block && !self.source.change.resource.partial);
        value.unwrap_or(if is_unset { &Value::Null } else { &Value::NotShown })
    }

    /// The values of the attributes, each with its noun. Of alternatives, a provider leaves those that are
    /// not used unknown and text leaves them out, so a hidden one counts only if no other is set.
    pub fn parties(&self, attributes: &[String]) -> Vec<Party> {
        let (mut parties, mut hidden) = (Vec::new(), None);
        for attribute in attributes {
            if attribute.starts_with("else ") && !parties.is_empty() {
                break;
            }
            let path = path_of(attribute);
            let noun = &self.noun(attribute);
            match self.get(path) {
                Value::List(items) => {
                    let shown = items.iter().filter(|item| **item != Value::NotShown);
                    parties.extend(shown.map(|item| Party::new(noun, item.clone())));
                }
                value @ (Value::Unknown | Value::NotShown) => {
                    hidden = hidden.or(Some(Party::new(noun, value.clone())));
                }
                Value::Bool(true) => parties.push(Party::new(noun, path.into())),
                value if value.is_empty() || *value == Value::Bool(false) => {}
                value => parties.push(Party::new(noun, value.clone())),
            }
        }
        if parties.is_empty() { Vec::from_iter(hidden) } else { parties }
    }

    fn noun(&self, attribute: &str) -> String {
        let noun = label_of(attribute);
        let value_of = |path: &str| Some(self.get(path).as_str().unwrap_or_default().into());
        template::fill(noun, &value_of).unwrap_or_default()
    }

    /// `None` if the plan hides the answer.
    pub fn meets(&self, test: Option<&String>) -> Option<bool> {
        let Some((path, wanted)) = test.and_then(|test| test.split_once('=')) else {
            return Some(test.is_some());
        };
        match self.get(path) {
            Value::NotShown | Value::Secret(_) => None,
            Value::Unknown if self.source.change.resource.action == Action::Update => None,
            value => {
                Some(value.reads(wanted) || value.as_str().is_some_and(|it| it.eq_ignore_ascii_case(wanted)))
            }
        }
    }

    /// The first of `on` that is set.
    pub fn holder(&self) -> Party {
        let first = self.source.access.on.iter().flat_map(|it| self.parties(std::slice::from_ref(it)));
        let mut holders: Vec<Party> = first.collect();
        let known = holders.iter().position(|holder| !holder.text().is_empty());
        if holders.is_empty() { Party::default() } else { holders.swap_remove(known.unwrap_or(0)) }
    }

    fn limits(&self) -> Vec<Limit> {
        let mut limits = Vec::new();
        for path in self.source.access.limits.iter() {
            let values: Vec<Value> =
                self.parties(std::slice::from_ref(path)).into_iter().map(|it| it.name).collect();
            if !values.is_empty() && values != [Value::NotShown] {
                limits.push(Limit { key: path.clone(), values, test: Test::Matches });
            }
        }
        limits
    }
}

/// The grants or routes of one side. `None` if the plan hides them.
pub fn entries(source: Source, side: &Value) -> Option<Vec<Entry>> {
    let access = source.access;
    if access.google_iam {
        return Some(google_iam::entries(source.change.resource, side));
    }
    let mut entries = Vec::new();
    for element in elements(source, side)? {
        let (who, can) = (element.parties(&access.who), element.parties(&access.can));
        if let Some(path) = &access.policy {
            let is_optional = !access.is_whole_resource && source.change.resource.action != Action::Update;
            let document = element.get(path);
            if !(is_optional && matches!(document, Value::Unknown)) {
                entries.extend(policy::entries(document, &who, &element.holder())?);
            }
        } else if !who.is_empty() || !can.is_empty() {
            let on = if access.kind == AccessKind::Grant {
                element.parties(&access.on)
            } else {
                vec![element.holder()]
            };
            let parts =
                [who, can, on].map(|part| if part.is_empty() { vec![Party::default()] } else { part });
            entries.extend(product(&parts, &element.limits(), false)?);
        }
        if entries.len() > MOST_ENTRIES {
            return None;
        }
    }
    Some(entries)
}
