//! Pools that are named after a `random_id`, and so are replaced whenever its `keepers` change.

mod judge;

pub use judge::{Judgement, judge};

use super::{POOL, facts};
use crate::catalog::{Fact, Named, Rule};
use crate::diff::Leaf;
use crate::groups::Groups;
use crate::judge::{AssessedPlan, Finding, Mention, Relation, ResourceChange};
use crate::plan::Value;
use crate::prose::{code, list};
use crate::report::Impact;
use crate::sort;

static MODULE_ONLY: Named = Named::new("gke-keepers-module-only");
static REAL: Named = Named::new("gke-keepers-real-change");
static UNCLEAR: Named = Named::new("gke-keepers-unclear");

const REPAIR_COMMANDS: &str = "terraform plan -out=tfplan && terraform show -json tfplan > plan.json
terraform state pull > before.tfstate
nodequake repair-state --plan plan.json --state before.tfstate -o after.tfstate
terraform state push after.tfstate
terraform plan";

/// A replaced random resource, and the pools that are named after it. The numbers are positions in the plan.
pub struct Renaming {
    pub id: usize,
    pub pools: Vec<usize>,
    pub judgement: Judgement,
}

pub fn renamings(plan: &AssessedPlan) -> Vec<Renaming> {
    let mut by_id = Groups::default();
    for pool in plan.changes().filter(|change| change.resource.is(POOL)) {
        let Some(cause) = pool.cause else { continue };
        let is_renamed = pool.leaves.iter().any(|leaf| leaf.forces && is_name(leaf));
        if is_renamed && plan.resources[cause].change.resource.address.kind().starts_with("random_") {
            by_id.add(cause, pool.index);
        }
    }
    let mut renamings = Vec::new();
    for (id, pools) in by_id {
        let mut judgement = Judgement::ModuleOnly;
        for &pool in &pools {
            let (id, pool) = (&plan.resources[id].change, &plan.resources[pool].change);
            judgement = judgement.max(judge(id.resource, &id.leaves, pool.resource, &pool.leaves));
        }
        renamings.push(Renaming { id, pools, judgement });
    }
    sort::by_key(&mut renamings, |renaming| renaming.id);
    renamings
}

fn is_name(leaf: &Leaf) -> bool {
    leaf.path.is_under("name") || leaf.path.is_under("name_prefix")
}

fn is_keeper(leaf: &Leaf) -> bool {
    leaf.path.is_under("keepers")
}

pub fn relate(plan: &AssessedPlan) -> Vec<Relation> {
    let mut relations = Vec::new();
    for Renaming { id, pools, judgement } in renamings(plan) {
        let id = &plan.resources[id].change;
        for pool in pools {
            let assessed = &plan.resources[pool];
            let finding = on_pool(id, &assessed.change, assessed.impact(), judgement);
            relations.push(Relation::finding(pool, finding));
        }
        let fact = facts::NamesAPool { id: &code(id.resource.address.local()) };
        let finding = rule(judgement).finding(Impact::None, fact);
        relations.push(Relation::finding(id.index, finding.on(&id.select(is_keeper), facts::RenamesThePool)));
    }
    relations
}

fn rule(judgement: Judgement) -> &'static Rule {
    match judgement {
        Judgement::ModuleOnly => &MODULE_ONLY,
        Judgement::Real => &REAL,
        Judgement::CannotTell => &UNCLEAR,
    }
}

fn on_pool(id: &ResourceChange, pool: &ResourceChange, impact: Impact, judgement: Judgement) -> Finding {
    let (name, id_name) = (&pool.display_name(), &code(id.resource.address.local()));
    let mut finding = match judgement {
        Judgement::ModuleOnly => MODULE_ONLY.finding(impact, facts::ReplacedForKeepers { name }),
        Judgement::Real => REAL.finding(impact, facts::ReplacedForEdit { name }),
        Judgement::CannotTell => UNCLEAR.finding(impact, facts::ReplacedForSuffix { name }),
    };
    let difference = &difference(&id.leaves);
    if !difference.is_empty() {
        finding.add(facts::KeepersDiffer { id: id_name, difference });
    }
    let changes_keeper = |key: &str| id.leaves.iter().any(|leaf| leaf.path.last_key() == key);
    match judgement {
        Judgement::ModuleOnly => {
            finding.paste("sh", REPAIR_COMMANDS.to_owned());
            finding = finding.mentioned(Mention::Cause);
        }
        Judgement::Real if changes_keeper("labels") || changes_keeper("tags") => {
            finding.add(facts::LabelsAreKeepers)
        }
        Judgement::Real if changes_keeper("taints") => finding.add(facts::TaintsAreKeepers),
        Judgement::Real | Judgement::CannotTell => {}
    }
    finding.leading().on(&pool.select(is_name), facts::RenamedBy { id: id_name })
}

/// The keepers that differ, for a sentence: "changed `a`; added `b`; removed `c`".
pub fn difference(leaves: &[Leaf]) -> String {
    let (mut changed, mut added, mut removed) = (Vec::new(), Vec::new(), Vec::new());
    for leaf in leaves.iter().filter(|leaf| is_keeper(leaf)) {
        let key = code(leaf.path.last_key());
        if *leaf.before == Value::Null {
            added.push(key);
        } else if *leaf.after == Value::Null {
            removed.push(key);
        } else {
            changed.push(key);
        }
    }
    let mut parts = Vec::new();
    if !changed.is_empty() {
        parts.push(facts::KeepersChanged { keys: &list(changed) }.phrase());
    }
    if !added.is_empty() {
        parts.push(facts::KeepersAdded { keys: &list(added) }.phrase());
    }
    if !removed.is_empty() {
        parts.push(facts::KeepersRemoved { keys: &list(removed) }.phrase());
    }
    parts.join("; ")
}
