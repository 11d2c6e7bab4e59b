//! Cuts a resource down to its changed leaves and the context that the rules read.

use crate::diff::Leaf;
use crate::groups::Map;
use crate::plan::{Action, Resource, Value};

/// The keys to keep. Indexes do not count, so every element of a list keeps the same keys.
#[derive(Default)]
struct Keep<'a> {
    whole: bool,
    children: Map<&'a str, Keep<'a>>,
}

impl<'a> Keep<'a> {
    fn add(&mut self, keys: impl Iterator<Item = &'a str>) {
        let mut keep = self;
        for key in keys {
            keep = keep.children.get_or_default(key);
        }
        keep.whole = true;
    }

    fn apply(&self, value: &Value, is_among_several: bool) -> Value {
        match value {
            Value::Object(object) if !self.whole => {
                let mut kept = Vec::new();
                for (key, member) in object.members() {
                    if let Some(keep) = self.children.get(key.as_str()) {
                        kept.push((key.clone(), keep.apply(member, false)));
                    } else if is_among_several && key == "name" {
                        // The diff needs the name, because it matches the blocks of a list by it.
                        kept.push((key.clone(), member.clone()));
                    }
                }
                Value::object(kept)
            }
            Value::List(items) if !self.whole => {
                Value::List(items.iter().map(|item| self.apply(item, items.len() > 1)).collect())
            }
            _ => value.clone(),
        }
    }
}

/// The resource with only its changed leaves and the dotted paths in `context`.
pub fn to_leaves(resource: &Resource, leaves: &[Leaf], context: &[String]) -> Resource {
    let mut keep = Keep::default();
    for leaf in leaves {
        keep.add(leaf.path.keys());
    }
    for path in context {
        keep.add(path.split('.'));
    }
    Resource {
        before: keep.apply(&resource.before, false),
        after: keep.apply(&resource.after, false),
        partial: resource.partial,
        defaults: resource.defaults.clone(),
        ..without_values(resource)
    }
}

/// The resource with its values "not shown". They must not be null, which a rule reads as "not set".
/// Only a side that the action does not have is null: a creation's old side and a deletion's new one.
pub fn without_values(resource: &Resource) -> Resource {
    let (before, after) = match resource.action {
        Action::Create | Action::Read | Action::Invoke => (Value::Null, Value::NotShown),
        Action::Delete | Action::Forget => (Value::NotShown, Value::Null),
        _ => (Value::NotShown, Value::NotShown),
    };
    Resource {
        address: resource.address.clone(),
        deposed: resource.deposed.clone(),
        moved_from: resource.moved_from.clone(),
        before,
        after,
        replace_paths: resource.replace_paths.clone(),
        partial: true,
        defaults: Vec::new(),
        published_module: resource.published_module.clone(),
        applied: resource.applied.clone(),
        team_findings: resource.team_findings.clone(),
        ..*resource
    }
}

/// Whether neither side holds a value. Terraform always gives one, so the values were left out.
pub fn has_no_values(resource: &Resource) -> bool {
    let is_absent = |side: &Value| matches!(side, Value::Null | Value::NotShown);
    is_absent(&resource.before) && is_absent(&resource.after)
}
