//! A policy that is created together with what it governs overwrites nothing and cuts nobody off.

use crate::groups::Groups;
use crate::judge::{AssessedPlan, Assessment, Relation, Scope, identity};
use crate::plan::{Action, Value};

pub fn relate(plan: &AssessedPlan) -> Vec<Relation> {
    let created = || plan.changes().filter(|change| change.resource.action == Action::Create);
    if created().all(|change| change.rules.parent().is_none()) {
        return Vec::new();
    }
    // The position of each new resource, by its type and its name, and by its type alone.
    let mut by_name: Groups<(&str, Option<&str>), usize> = Groups::default();
    for change in created() {
        let kind = change.resource.address.kind().trim_end_matches("_v1");
        by_name.add((kind, None), change.index);
        by_name.add((kind, identity::display_name(change.resource)), change.index);
    }

    let mut relations = Vec::new();
    for child in created() {
        let Some(parent) = child.rules.parent() else { continue };
        let name = match child.resource.after.get(Scope::of(child).spelling(&parent.by)) {
            Some(Value::String(name)) => Some(name.as_str()),
            Some(Value::Unknown) => None,
            _ => continue,
        };
        if let Some(&position) = by_name.get(&(parent.r#type.as_str(), name)).first() {
            let assessment =
                Assessment { rests_on: vec![position], merely_adds: parent.adds, ..Assessment::default() };
            relations.push(Relation::Assessment { of: child.index, assessment: Box::new(assessment) });
        }
    }
    relations
}
