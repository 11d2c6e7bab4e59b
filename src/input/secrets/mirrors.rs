//! Providers copy marked values into unmarked attributes. Text hides the original, and a copy may be
//! short or re-encoded, so these are found by where they sit.

use foldhash::HashSet;

use super::Vault;
use crate::plan::{Resource, Text, Value};

/// Attributes that repeat others key by key.
struct Mirror {
    originals: &'static [&'static str],
    copies: &'static [&'static str],
}

const MIRRORS: &[Mirror] = &[
    Mirror { originals: &["input"], copies: &["output"] },
    Mirror { originals: &["labels", "resource_labels"], copies: &["effective_labels", "terraform_labels"] },
    Mirror { originals: &["annotations"], copies: &["effective_annotations"] },
    Mirror { originals: &["manifest"], copies: &["object"] },
    Mirror { originals: &["tags"], copies: &["tags_all"] },
];

/// An attribute that the provider derives from others, which a text plan may leave out as unchanged.
struct Derived {
    resource_type: &'static str,
    keys: &'static [&'static str],
}

const DERIVED: &[Derived] = &[
    Derived { resource_type: "terraform_data", keys: &["output"] },
    Derived { resource_type: "helm_release", keys: &["manifest"] },
    Derived { resource_type: "helm_release", keys: &["metadata", "values"] },
    Derived { resource_type: "helm_release", keys: &["metadata", "notes"] },
];

/// The keys from an attribute down to a secret.
type Keys = Vec<Text>;

pub fn hide_copies(resource: &mut Resource, vault: &mut Vault) {
    for mirror in MIRRORS {
        hide_mirror(mirror, resource, vault);
    }
    for derived in DERIVED {
        if resource.is(derived.resource_type)
            && (resource.partial || resource.before.is_masked() || resource.after.is_masked())
        {
            seal_at(&mut resource.before, derived.keys, vault);
            seal_at(&mut resource.after, derived.keys, vault);
        }
    }
}

fn hide_mirror(mirror: &Mirror, resource: &mut Resource, vault: &mut Vault) {
    let mut places = HashSet::default();
    for side in [&resource.before, &resource.after] {
        let Value::Object(body) = side else { continue };
        for original in mirror.originals.iter().filter_map(|name| body.get(name)) {
            find_secrets(original, &mut Vec::new(), &mut places);
        }
    }
    if places.is_empty() {
        return;
    }
    for side in [&mut resource.before, &mut resource.after] {
        let Value::Object(body) = side else { continue };
        for name in mirror.copies {
            if let Some(copy) = body.get_mut(name) {
                hide_places(copy, &mut Vec::new(), &places, vault);
            }
        }
    }
}

fn seal_at(value: &mut Value, keys: &[&str], vault: &mut Vault) {
    match (value, keys) {
        (value, []) => vault.numbering.seal(value),
        (Value::List(items), _) => {
            for item in items {
                seal_at(item, keys, vault);
            }
        }
        (Value::Object(object), [key, rest @ ..]) => {
            if let Some(member) = object.get_mut(key) {
                seal_at(member, rest, vault);
            }
        }
        _ => {}
    }
}

fn find_secrets(value: &Value, keys: &mut Keys, places: &mut HashSet<Keys>) {
    match value {
        Value::Secret(_) => {
            places.insert(keys.clone());
        }
        Value::Object(object) => {
            for (key, member) in object.members() {
                keys.push(key.clone());
                find_secrets(member, keys, places);
                keys.pop();
            }
        }
        Value::List(items) => {
            for item in items {
                find_secrets(item, keys, places);
            }
        }
        _ => {}
    }
}

fn hide_places(value: &mut Value, keys: &mut Keys, places: &HashSet<Keys>, vault: &mut Vault) {
    match value {
        _ if places.contains(keys) => vault.hide(value),
        Value::List(items) => {
            for item in items {
                hide_places(item, keys, places, vault);
            }
        }
        Value::Object(object) => {
            for (key, member) in object.iter_mut() {
                keys.push(key.into());
                hide_places(member, keys, places, vault);
                keys.pop();
            }
        }
        _ => {}
    }
}
