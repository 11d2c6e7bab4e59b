//! Deletions and replacements that another object stands in the way of: a user of the old one, or the old one itself.

use super::facts;
use crate::catalog::{Named, label_of, path_of, pattern};
use crate::groups::{Distinct, Groups};
use crate::judge::Finding;
use crate::judge::{AssessedPlan, Relation, ResourceChange, destruction, identity};
use crate::plan::{Action, Order, Path, Value};

static IN_USE: Named = Named::new("deletion-refused-in-use");

const IDENTIFIERS: &[&str] = &["id", "arn", "self_link"];

pub fn relate(plan: &AssessedPlan) -> Vec<Relation> {
    // A rule of the type's own may have found the failure already.
    let has_no_failure =
        |index: usize| plan.resources[index].assessment.findings.iter().all(|it| !it.apply_fails);
    let mut relations = Vec::new();
    let mut going_first = Groups::default();
    for change in plan.changes().filter(|it| it.resource.is_destroyed() && has_no_failure(it.index)) {
        let resource = change.resource;
        if resource.order == Some(Order::CreateFirst) {
            relations.extend(name_clash(change).map(|finding| Relation::finding(change.index, finding)));
        } else if resource.deposed.is_none() && !destruction::is_abandoned(resource) {
            for identifier in IDENTIFIERS.iter().filter_map(|key| resource.before.text(key)) {
                going_first.add(without_host(identifier), change);
            }
        }
    }

    // A user that is destroyed too goes before what it uses. One that is updated goes after.
    let mut refused = Distinct::default();
    for user in plan.changes().filter(|it| matches!(it.resource.action, Action::Update | Action::NoOp)) {
        for entry in user.rules.all(|document| &document.holds) {
            let types = label_of(entry);
            let keys: Vec<&str> = path_of(entry).split('.').collect();
            for reference in texts_at(&user.resource.before, &keys) {
                let mut held = going_first.get(without_host(reference)).iter().take(identity::MOST_NAMESAKES);
                if let Some(held) = held.find(|it| pattern::matches(types, it.resource.address.kind()))
                    && refused.insert(held.index)
                {
                    relations.push(Relation::finding(held.index, in_use(held, user)));
                }
            }
        }
    }
    relations
}

fn in_use(held: &ResourceChange, user: &ResourceChange) -> Finding {
    let fact = facts::StillUsed { user: &user.display_name(), held: &held.display_name() };
    IN_USE.failure(fact).resting_on(user.index)
}

fn name_clash(change: &ResourceChange) -> Option<Finding> {
    // The same name is free under another parent.
    let moves = |path: &Path| {
        let key = path.keys().next().unwrap_or_default();
        identity::SCOPES.contains(&key) || key.ends_with("_id") || key.ends_with("_name")
    };
    let is_unique = change.rules.documents.iter().any(|document| document.unique_name);
    if is_unique && !change.resource.replace_paths.iter().any(moves) {
        destruction::name_taken(change)
    } else {
        None
    }
}

/// Google writes one object both as a path and as an address.
fn without_host(reference: &str) -> &str {
    reference.find("/projects/").map_or(reference, |start| &reference[start + 1..])
}

fn texts_at<'a>(value: &'a Value, keys: &[&str]) -> Vec<&'a str> {
    match (value, keys) {
        (Value::List(items), _) => items.iter().flat_map(|item| texts_at(item, keys)).collect(),
        (_, []) => Vec::from_iter(value.as_str()),
        (_, [key, rest @ ..]) => value.get(key).map_or(Vec::new(), |inner| texts_at(inner, rest)),
    }
}
