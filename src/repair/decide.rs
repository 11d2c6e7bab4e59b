//! Decides, for each replaced `random_id`, whether its new keepers may be written to the state.

use std::collections::HashMap;

use crate::diff::Leaf;
use crate::engine::AssessedPlan;
use crate::plan::{Action, Address, Plan, Resource, Value};
use crate::report::facts::Role;
use crate::report::roll::MINUTES_PER_WAVE;
use crate::rules;
use crate::rules::keepers::{self, Judgement};

pub struct Decision {
    pub(super) id: usize,
    /// What is named after the id.
    pub(super) named: Vec<usize>,
    pub address: Address,
    /// The keys that are added, removed and changed, as prose.
    pub difference: String,
    /// `None` if the keepers are to be updated.
    pub left: Option<Left>,
}

/// Why an id is left to be replaced.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Left {
    #[error("a setting really changes, or something else forces the replacement")]
    Real,
    #[error("the plan does not show that only the module changed; a keeper may be unknown or sensitive")]
    CannotTell,
    #[error("no node pool is named after it")]
    NamesNoPool,
}

/// Types that exist only in the state, and so can stand in for a pool in a rehearsal.
const STAND_INS: &[&str] = &["terraform_data", "null_resource", "random_"];

pub fn all(plan: &Plan) -> Vec<Decision> {
    let all = rules::assess(plan, MINUTES_PER_WAVE);
    let of_pools: HashMap<usize, Judgement> =
        keepers::renamings(&all).iter().map(|renaming| (renaming.id, renaming.judgement)).collect();
    let mut named_after: HashMap<usize, Vec<usize>> = HashMap::new();
    for (index, assessment) in all.changes().enumerate() {
        if let Some(cause) = assessment
            .cause
            .filter(|_| assessment.resource.action == Action::Replace || is_stand_in(assessment.resource))
        {
            named_after.entry(cause).or_default().push(index);
        }
    }
    // Beside anything real that is destroyed, an id that names no pool may be meant to change.
    let is_rehearsal = plan.resources.iter().all(|it| is_stand_in(it) || !(is_pool(it) || it.is_destroyed()));
    let is_id = |(index, resource): &(usize, &Resource)| {
        of_pools.contains_key(index) || (resource.is("random_id") && resource.action == Action::Replace)
    };
    let decisions = plan.resources.iter().enumerate().filter(is_id).map(|(id, resource)| {
        let named = named_after.remove(&id).unwrap_or_default();
        let alone = || keepers::judge(resource, &all.resources[id].change.leaves, &Resource::default(), &[]);
        let others = named.iter().filter(|&&other| !is_pool(&plan.resources[other]));
        let others = others.map(|&other| judge_other(&all, id, other));
        let left = match of_pools.get(&id).copied().or_else(|| is_rehearsal.then(alone)) {
            None => Some(Left::NamesNoPool),
            Some(first) => match others.fold(first, Judgement::max) {
                Judgement::Real => Some(Left::Real),
                Judgement::ModuleOnly if are_plain(resource.after.get("keepers")) => None,
                _ => Some(Left::CannotTell),
            },
        };
        let difference = keepers::difference(&all.resources[id].change.leaves);
        Decision { id, named, address: resource.address.clone(), difference, left }
    });
    decisions.collect()
}

fn is_pool(resource: &Resource) -> bool {
    rules::kind_of(&resource.address).role == Role::Pool
}

fn is_stand_in(resource: &Resource) -> bool {
    STAND_INS.iter().any(|kind| resource.address.kind().starts_with(kind))
}

/// Judges what is no pool as if it were one, whichever attribute carries the id's name.
fn judge_other(all: &AssessedPlan, id: usize, other: usize) -> Judgement {
    let resource = all.resources[id].change.resource;
    let names: Vec<&str> = ["hex", "dec", "id"].iter().filter_map(|key| resource.before.text(key)).collect();
    let follows_the_id = |leaf: &Leaf| {
        *leaf.after == Value::Unknown
            && (!leaf.forces
                || leaf.before.as_str().is_some_and(|old| names.iter().any(|name| old.contains(name))))
    };
    let rest: Vec<Leaf> =
        all.resources[other].change.leaves.iter().filter(|leaf| !follows_the_id(leaf)).cloned().collect();
    if rest.iter().any(|leaf| leaf.forces) {
        return Judgement::Real;
    }
    keepers::judge(resource, &all.resources[id].change.leaves, all.resources[other].change.resource, &rest)
}

/// The last guard before the state: a mask or a placeholder must never be written to it.
fn are_plain(keepers: Option<&Value>) -> bool {
    let is_plain = |value: &Value| matches!(value, Value::Null | Value::String(_)) && !value.is_masked();
    match keepers {
        Some(Value::Object(object)) => {
            object.members().iter().all(|(key, value)| is_plain(&key.as_str().into()) && is_plain(value))
        }
        other => other == Some(&Value::Null),
    }
}
