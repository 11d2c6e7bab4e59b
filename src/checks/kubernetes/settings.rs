//! Reads a YAML text as a flat list of settings, so that two texts can be compared by what they say.

use crate::groups::Map;
use crate::plan::Value;
use crate::plan::document::{Room, open};
use crate::sort;

/// Every setting repeats its path, so a text with a longer one is not read.
const LONGEST_PATH: usize = 512;

/// Each scalar under its dotted path, in which an element of a list has its position.
pub type Settings = Map<String, Value>;

/// Adds the text's settings over the earlier ones. `None` if it is not one mapping.
pub fn read_into(settings: &mut Settings, text: &str) -> Option<()> {
    if text.trim().is_empty() {
        return Some(());
    }
    // Only a text that has a line break is taken for YAML.
    match open(&format!("{text}\n"), Room::FULL)? {
        (document @ Value::Object(_), _) => add(settings, &document, &mut String::new()),
        _ => None,
    }
}

fn add(settings: &mut Settings, value: &Value, path: &mut String) -> Option<()> {
    if path.len() > LONGEST_PATH {
        return None;
    }
    match value {
        Value::Object(object) if !value.is_empty() => {
            for (key, member) in object.members() {
                add_below(settings, key, member, path)?;
            }
        }
        Value::List(items) if !value.is_empty() => {
            for (position, item) in items.iter().enumerate() {
                add_below(settings, &position.to_string(), item, path)?;
            }
        }
        _ => settings.insert(path.clone(), value.clone()),
    }
    Some(())
}

fn add_below(settings: &mut Settings, key: &str, value: &Value, path: &mut String) -> Option<()> {
    let length = path.len();
    if length > 0 {
        path.push('.');
    }
    path.push_str(key);
    add(settings, value, path)?;
    path.truncate(length);
    Some(())
}

/// The paths whose values differ, or that only one side has. They are sorted, with the new ones last.
pub fn changed<'a>(old: &'a Settings, new: &'a Settings) -> impl Iterator<Item = &'a str> {
    let mut paths = Vec::new();
    for (path, value) in old.iter() {
        if new.get(path) != Some(value) {
            paths.push((false, path.as_str()));
        }
    }
    for path in new.keys() {
        if !old.contains_key(path) {
            paths.push((true, path));
        }
    }
    sort::by(&mut paths, Ord::cmp);
    paths.into_iter().map(|(_, path)| path)
}
