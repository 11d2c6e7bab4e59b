//! A Kubernetes object that is deleted under one type and created again under another, such as its `_v1`.
//! The provider refuses a `moved` block between two types.

use super::facts;
use crate::catalog::Named;
use crate::groups::Groups;
use crate::judge::hcl::block;
use crate::judge::{AssessedPlan, Mention, Relation, ResourceChange};
use crate::plan::{Action, Value, hcl_string};
use crate::prose::code;

static TYPE_CHANGED: Named = Named::new("type-changed");

/// The kind, the namespace and the name.
fn object<'a>(change: &ResourceChange<'a>) -> Option<(String, Option<&'a str>, &'a str)> {
    let kind = change.resource.address.kind().strip_prefix("kubernetes_")?;
    let unversioned =
        ["_v1", "_v2", "_v2beta2"].iter().find_map(|end| kind.strip_suffix(end)).unwrap_or(kind);
    let side: &Value = change.resource.first_side();
    Some((unversioned.replace('_', ""), side.text("metadata.namespace"), side.text("metadata.name")?))
}

pub fn relate(plan: &AssessedPlan) -> Vec<Relation> {
    let with_action = |action| plan.changes().filter(move |change| change.resource.action == action);
    let mut created = Groups::default();
    for new in with_action(Action::Create) {
        if let Some(object) = object(new) {
            created.add(object, new);
        }
    }
    let mut relations = Vec::new();
    for old in with_action(Action::Delete).filter(|old| old.resource.deposed.is_none()) {
        let Some(new) = object(old).and_then(|object| created.get(&object).last()) else { continue };
        let new_type = new.resource.address.kind();
        if new_type == old.resource.address.kind() {
            continue;
        }
        let fact = facts::TypeChanges { name: &old.display_name(), new_type: &code(new_type) };
        let impact = plan.resources[old.index].impact();
        let mut finding =
            TYPE_CHANGED.finding(impact, fact).leading().mentioned(Mention::Cause).resting_on(new.index);
        finding.paste("hcl", blocks(old, new));
        relations.push(Relation::finding(old.index, finding));
    }
    relations
}

/// `None` for one of several instances, because a `removed` block takes them all.
fn blocks(old: &ResourceChange, new: &ResourceChange) -> Option<String> {
    let (from, to) = (old.resource.address.to_hcl(), new.resource.address.to_hcl());
    if from.contains('[') {
        return None;
    }
    let id = hcl_string(old.resource.before.text("id")?);
    let removed = block("removed", &format!("from = {from}\n\n{}", block("lifecycle", "destroy = false")));
    Some(format!("{removed}\n\n{}", block("import", &format!("to = {to}\nid = {id}"))))
}
