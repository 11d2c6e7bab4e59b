//! Entries of Terraform 0.11 and older: a symbol and an address, then flat `a.0.b: "x" => "y"` lines.

use super::lines::Lines;
use super::{header, token};
use crate::groups::Distinct;
use crate::input::Problem;
use crate::input::secrets::Vault;
use crate::plan::{Action, Address, MAX_DEPTH, Order, Path, Reason, Resource, Step, Text, Value};

fn read_header(line: &str) -> Option<Resource> {
    let (symbol, rest) = line.split_once(' ')?;
    let action = match symbol {
        "+" => Action::Create,
        "-" => Action::Delete,
        "~" | "!" => Action::Update,
        "-/+" => Action::Replace,
        "<=" => Action::Read,
        _ => return None,
    };
    let (mut address, mut notes) = Address::parse_start(rest.trim_start())?;
    // The oldest versions write an index as `.0`.
    if let Some(index) = notes.strip_prefix('.').and_then(|rest| rest.split(' ').next()) {
        address = Address::parse(&format!("{address}[{index}]"))?;
        notes = &notes[1 + index.len()..];
    }
    (notes.is_empty() || notes.starts_with(" (")).then(|| Resource {
        action,
        order: (action == Action::Replace).then_some(Order::DestroyFirst),
        reason: notes.contains("(tainted)").then_some(Reason::Tainted),
        deposed: notes.contains("(deposed)").then(|| "deposed".into()),
        ..header::blank(address)
    })
}

fn attribute(line: &str) -> Option<(&str, &str)> {
    let (name, value) = line.trim().split_once(": ")?;
    let value = value.trim_start();
    (value.starts_with('"') || value.starts_with("<computed>") || value.starts_with("<sensitive>"))
        .then_some((name, value))
}

/// Outside a list of actions, a line of this shape is an entry only if attributes follow it.
pub fn read(
    line: &str,
    listing: bool,
    lines: &mut Lines,
    vault: &mut Vault,
) -> Result<Option<Resource>, Problem> {
    let Some(mut resource) = read_header(line) else { return Ok(None) };
    if !listing && lines.peek().and_then(attribute).is_none() {
        return Ok(None);
    }
    let mut root = Node::default();
    while let Some((name, text)) = lines.peek().and_then(attribute) {
        lines.advance();
        let (first, rest) = value(text, vault);
        let (before, (after, rest)) = match rest.trim_start().strip_prefix("=>") {
            Some(new) => (first, value(new.trim_start(), vault)),
            None => (Value::Null, (first, rest)),
        };
        let path = root.insert(name, before, after)?;
        // `id` is marked on every replacement, and is never the cause.
        if rest.contains("(forces new resource)") && name != "id" {
            resource.replace_paths.push(path);
        }
    }
    if !root.children.is_empty() {
        (resource.before, resource.after) = (root.side(false), root.side(true));
    }
    if resource.action == Action::Create {
        resource.before = Value::Null;
    }
    Ok(Some(resource))
}

fn value<'a>(text: &'a str, vault: &mut Vault) -> (Value, &'a str) {
    if let Some(rest) = text.strip_prefix("<sensitive>") {
        return (vault.unseen(), rest);
    }
    match token::quoted(text) {
        Some((string, rest)) if string.is_empty() => (Value::Null, rest),
        Some((string, rest)) if !string.starts_with("${") => (Value::String(string), rest),
        Some((_, rest)) => (Value::Unknown, rest),
        None => (Value::Unknown, text.strip_prefix("<computed>").unwrap_or_default()),
    }
}

#[derive(Default)]
struct Node {
    /// The leaf's value, or a collection's size, before and after.
    values: [Value; 2],
    is_size: bool,
    is_list: bool,
    /// Set members are indexed by hash, so children are numbered as they come.
    keys: Distinct<Text>,
    children: Vec<Node>,
}

impl Node {
    fn insert(&mut self, mut name: &str, before: Value, after: Value) -> Result<Path, Problem> {
        let (mut node, mut path) = (self, Path::default());
        while !matches!(name, "" | "#" | "%") {
            if path.0.len() >= MAX_DEPTH {
                return Err(Problem::TooDeep);
            }
            let (first, rest) = name.split_once('.').unwrap_or((name, ""));
            let is_index = !path.0.is_empty() && first.trim_start_matches('~').parse::<u64>().is_ok();
            // Two keys in a row mean a map, whose key may hold dots.
            let in_map = !is_index && matches!(path.0.last(), Some(Step::Key(_)));
            let key;
            (key, name) = if in_map { (name, "") } else { (first, rest) };
            let next = node.children.len();
            let position = node.keys.position_or_insert(key.into());
            node.children.resize_with(next.max(position + 1), Self::default);
            node.is_list = is_index;
            path.0.push(if is_index { Step::Index(position) } else { Step::Key(key.into()) });
            node = &mut node.children[position];
        }
        (node.values, node.is_size) = ([before, after], !name.is_empty());
        Ok(path)
    }

    fn side(&self, after: bool) -> Value {
        let own = &self.values[usize::from(after)];
        if *own == Value::Unknown || (self.children.is_empty() && !self.is_size) {
            return own.clone();
        }
        if !self.is_list && !self.children.is_empty() {
            let members =
                self.keys.iter().zip(&self.children).map(|(key, child)| (key.clone(), child.side(after)));
            return Value::object(members.collect());
        }
        let is_absent = |item: &Value| {
            item.as_str_or_digits().is_none()
                && *item != Value::Unknown
                && !matches!(item, Value::Secret(_))
                && item.children().all(Value::is_empty)
        };
        let mut items: Vec<_> =
            self.children.iter().map(|child| child.side(after)).filter(|item| !is_absent(item)).collect();
        // An update lists only the elements that change.
        let size = own.as_str().and_then(|size| size.parse::<usize>().ok()).unwrap_or(0);
        items.resize(items.len().max(size.min(32)), Value::NotShown);
        Value::List(items)
    }
}
