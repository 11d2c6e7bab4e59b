//! Decides, for each replaced `random_id`, whether its new keepers may be written to the state.

use foldhash::HashMap;

use crate::checks;
use crate::checks::keepers::{self, Judgement};
use crate::diff::Leaf;
use crate::judge::{AssessedPlan, Role};
use crate::plan::{Action, Address, Plan, Resource, Value};
use crate::roll::MINUTES_PER_WAVE;

/// Which ids may be repaired.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// Only those that name a node pool. Any other may be replaced on purpose, as in a rotation.
    Pools,
    /// Also those of a plan that has no pool and destroys no real resource.
    WithoutPools,
}

pub struct Decision {
    /// The id's position in the plan's resources.
    pub(super) id: usize,
    /// The positions of the resources that change because the id does.
    pub(super) dependents: Vec<usize>,
    pub address: Address,
    /// The keys that are added, removed and changed, as prose.
    pub difference: String,
    /// `None` if the keepers are to be updated.
    pub skipped: Option<SkipReason>,
}

/// Why an id is not repaired, and so is still replaced.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SkipReason {
    #[error("a setting really changes, or something else forces the replacement")]
    RealChange,
    #[error("the plan does not show that only the module changed; a keeper may be unknown or sensitive")]
    CannotTell,
    #[error("a new keeper stands for no setting of the pool, so it may have been added to replace the pool")]
    MayBeDeliberate,
    #[error("no node pool is named after it")]
    NamesNoPool,
    #[error(
        "the plan has no node pool, so this may be a deliberate rotation; `--without-pools` repairs it anyway"
    )]
    PlanHasNoPool,
}

pub fn all(plan: &Plan, scope: Scope) -> Vec<Decision> {
    let assessed = checks::assess(plan, &checks::Snapshots::default(), MINUTES_PER_WAVE);
    let mut judged_by_pools = HashMap::default();
    for renaming in keepers::renamings(&assessed) {
        judged_by_pools.insert(renaming.id, renaming.judgement);
    }
    let mut dependents_by_id = dependents_by_cause(&assessed);
    let has_pool_or_destroys = plan
        .resources
        .iter()
        .any(|resource| is_pool(resource) || (resource.is_destroyed() && !is_state_only(resource)));

    let mut decisions = Vec::new();
    for (id, resource) in plan.resources.iter().enumerate() {
        let is_replaced_id = resource.is("random_id") && resource.action == Action::Replace;
        if !is_replaced_id && !judged_by_pools.contains_key(&id) {
            continue;
        }
        let dependents = dependents_by_id.remove(&id).unwrap_or_default();
        let skipped = if let Some(&judgement) = judged_by_pools.get(&id) {
            reason_to_skip(&assessed, id, judgement, &dependents)
        } else if has_pool_or_destroys {
            Some(SkipReason::NamesNoPool)
        } else {
            let judgement =
                keepers::judge(resource, &assessed.resources[id].change.leaves, &Resource::default(), &[]);
            match reason_to_skip(&assessed, id, judgement, &dependents) {
                None if scope == Scope::Pools => Some(SkipReason::PlanHasNoPool),
                reason => reason,
            }
        };
        let difference = keepers::difference(&assessed.resources[id].change.leaves);
        decisions.push(Decision { id, dependents, address: resource.address.clone(), difference, skipped });
    }
    decisions
}

fn is_pool(resource: &Resource) -> bool {
    checks::kind_of(&resource.address).role == Role::Pool
}

fn is_state_only(resource: &Resource) -> bool {
    checks::kind_of(&resource.address).is_state_only
}

fn dependents_by_cause(assessed: &AssessedPlan) -> HashMap<usize, Vec<usize>> {
    let mut dependents: HashMap<usize, Vec<usize>> = HashMap::default();
    for (index, change) in assessed.changes().enumerate() {
        let Some(cause) = change.cause else { continue };
        if change.resource.action == Action::Replace || is_state_only(change.resource) {
            dependents.entry(cause).or_default().push(index);
        }
    }
    dependents
}

/// `judgement` already covers the id and its pools. Any other dependent can only make it stricter.
fn reason_to_skip(
    assessed: &AssessedPlan,
    id: usize,
    mut judgement: Judgement,
    dependents: &[usize],
) -> Option<SkipReason> {
    for &dependent in dependents {
        if !is_pool(assessed.resources[dependent].change.resource) {
            judgement = judgement.max(judge_dependent(assessed, id, dependent));
        }
    }
    let new_keepers = assessed.resources[id].change.resource.after.get("keepers");
    match judgement {
        Judgement::Real => Some(SkipReason::RealChange),
        Judgement::CannotTell => Some(SkipReason::CannotTell),
        Judgement::ModuleOnly if !can_be_stored(new_keepers) => Some(SkipReason::CannotTell),
        Judgement::ModuleOnly if adds_own_keeper(assessed, id, dependents) => {
            Some(SkipReason::MayBeDeliberate)
        }
        Judgement::ModuleOnly => None,
    }
}

/// A module's new keeper is empty, or repeats a setting of the pool. One such as `rotation = "2"` does
/// neither. Nobody can add a key to the keepers of a published module.
fn adds_own_keeper(assessed: &AssessedPlan, id: usize, dependents: &[usize]) -> bool {
    let id = &assessed.resources[id].change;
    let mut dependents = dependents.iter().map(|&index| assessed.resources[index].change.resource);
    let Some(pool) = dependents.find(|resource| is_pool(resource)) else { return false };
    let is_own = |leaf: &Leaf| {
        let is_new = leaf.path.is_under("keepers") && *leaf.before == Value::Null && !leaf.after.is_empty();
        is_new && !has_setting(&pool.before, leaf.path.last_key().trim_start_matches("enable_"))
    };
    id.resource.published_module.is_none() && id.leaves.iter().any(is_own)
}

fn has_setting(value: &Value, name: &str) -> bool {
    let is_here =
        matches!(value, Value::Object(object) if object.members().iter().any(|(key, _)| key.contains(name)));
    is_here || value.children().any(|child| has_setting(child, name))
}

/// Applies the test for pools to another kind of resource. A pool carries the id in its name, but
/// this resource may carry it in any attribute, so those changes are set aside first.
fn judge_dependent(assessed: &AssessedPlan, id: usize, dependent: usize) -> Judgement {
    let id_resource = assessed.resources[id].change.resource;
    let mut own_changes = Vec::new();
    for leaf in &assessed.resources[dependent].change.leaves {
        if follows_id(leaf, id_resource) {
            continue;
        }
        if leaf.forces {
            return Judgement::Real;
        }
        own_changes.push(leaf.clone());
    }
    keepers::judge(
        id_resource,
        &assessed.resources[id].change.leaves,
        assessed.resources[dependent].change.resource,
        &own_changes,
    )
}

/// Whether a value becomes unknown only because the id is replaced.
fn follows_id(leaf: &Leaf, id: &Resource) -> bool {
    if *leaf.after != Value::Unknown {
        return false;
    }
    if !leaf.forces {
        return true;
    }
    let Some(old) = leaf.before.as_str() else { return false };
    ["hex", "dec", "id"].iter().filter_map(|key| id.before.text(key)).any(|form| old.contains(form))
}

/// A masked or unknown value is a placeholder, which must never be written to a state.
fn can_be_stored(keepers: Option<&Value>) -> bool {
    let is_plain = |value: &Value| matches!(value, Value::Null | Value::String(_)) && !value.is_masked();
    match keepers {
        Some(Value::Null) => true,
        Some(Value::Object(object)) => {
            object.members().iter().all(|(key, value)| is_plain(&key.as_str().into()) && is_plain(value))
        }
        _ => false,
    }
}
