//! `google_container_node_pool`.

use std::borrow::Cow;

use super::{POOL, SHARED, SHARED_CONTEXT, place, pool};
use crate::catalog::{self, Effect, Rule};
use crate::diff::Leaf;
use crate::judge::{Kind, Role, paths};
use crate::plan::{Action, Path, Resource, Step, Value};

pub static KIND: Kind = Kind {
    types: &[POOL],
    role: Role::Pool,
    autoscales: |side| pool::Pool(side).may_be_uneven(),
    context,
    place: |side| Some(place::of_pool(side)),
    correct_forcing: infer_forcing,
    ..SHARED
};

fn context(resource: &Resource) -> Vec<String> {
    let mut context = paths(&[SHARED_CONTEXT, pool::CONTEXT, &["version"]].concat());
    // The instance groups are long, and are read only where nothing else tells the zones.
    if resource.before.list("node_locations").is_none_or(<[_]>::is_empty) {
        context.push("instance_group_urls".into());
    }
    // With a snapshot, a new pool is compared with those that go.
    if matches!(resource.action, Action::Create | Action::Delete) {
        context.push("node_config".into());
    }
    context
}

/// Before Terraform 0.15 a JSON plan does not say what forces a replacement, but the rules can tell.
fn infer_forcing<'a>(resource: &'a Resource, leaves: &mut Vec<Leaf<'a>>) {
    if !resource.is_replaced_without_reason() {
        return;
    }
    for leaf in leaves.iter_mut() {
        leaf.forces = replaces_pool(resource, &leaf.path);
    }
    leaves.extend(becomes_unknown(resource, "cluster"));
    // A name that is made from `name_prefix` becomes unknown whatever the cause is.
    if resource.before.text("name_prefix").is_none() {
        leaves.extend(becomes_unknown(resource, "name"));
    }
}

fn replaces_pool(resource: &Resource, path: &Path) -> bool {
    let covers = |rule: &&Rule| rule.when.is_none() && rule.changes.iter().any(|entry| path.is_under(entry));
    let covering: Vec<&Rule> = catalog::of_type(POOL).rules.iter().copied().filter(covers).collect();
    let is_taken_over = |rule: &Rule| covering.iter().any(|other| other.instead_of.matches(&rule.id));
    let is_too_old = |version| resource.provider.from < version;
    let replaces = |rule: &Rule| {
        rule.effect() == Effect::Replace || rule.first_version_in_place().is_some_and(is_too_old)
    };
    covering.iter().any(|rule| replaces(rule) && !is_taken_over(rule))
}

fn becomes_unknown<'a>(resource: &'a Resource, key: &str) -> Option<Leaf<'a>> {
    let after = resource.after.get(key).filter(|after| **after == Value::Unknown)?;
    Some(Leaf {
        path: Path(vec![Step::Key(key.into())]),
        before: Cow::Borrowed(resource.before.get(key)?),
        after: Cow::Borrowed(after),
        forces: true,
        whole_element_at: None,
        remark: None,
    })
}
