//! A resource that is destroyed at one address and created again at another.

use super::facts;
use crate::catalog::{Fact, Named};
use crate::groups::{Distinct, Groups};
use crate::judge::hcl::moved;
use crate::judge::identity::MOST_NAMESAKES;
use crate::judge::{AssessedPlan, Finding, Mention, Relation, ResourceChange, Role, identity};
use crate::plan::{Action, Address, Value, hcl_string};
use crate::prose::code;

static ADDRESS_CHANGED: Named = Named::new("address-changed");

/// Every finding of a set repeats the set's blocks, so the report would grow with the square of a larger one.
const MOST_BLOCKS: usize = 50;

/// A resource that is destroyed, and the one that takes its place.
#[derive(Clone, Copy)]
struct Move<'a> {
    old: &'a ResourceChange<'a>,
    new: &'a ResourceChange<'a>,
}

/// The modules between which resources move, as HCL. The root module is empty.
#[derive(PartialEq, Eq, Hash)]
struct ModuleMove {
    from: String,
    to: String,
}

pub fn relate(plan: &AssessedPlan) -> Vec<Relation> {
    let mut relations = Vec::new();
    let mut by_module: Groups<ModuleMove, Move> = Groups::default();
    let mut by_block: Groups<&str, Move> = Groups::default();
    for found in namesakes(plan) {
        let (old, new) = (&found.old.resource.address, &found.new.resource.address);
        if found.new.resource.action == Action::Replace {
            by_block.add(old.without_key(), found);
        } else if let Some(modules) = module_move(old, new) {
            by_module.add(modules, found);
        } else {
            relations.extend(relation(plan, found, &|finding| finding.paste("hcl", own_block(found))));
        }
    }
    if !by_module.is_empty() {
        add_unnamed_twins(plan, &mut by_module);
    }
    for (modules, moves) in by_module.iter() {
        relations.extend(of_module(plan, modules, moves));
    }
    if !by_block.is_empty() {
        relations.extend(of_shifted_indexes(plan, &by_block));
    }
    relations
}

/// Pairs each destroyed resource with a new one of the same type and name.
fn namesakes<'a>(plan: &'a AssessedPlan<'a>) -> Vec<Move<'a>> {
    let mut created: Groups<(&str, &str, &Value), &ResourceChange> = Groups::default();
    for change in plan.changes() {
        let resource = change.resource;
        if matches!(resource.action, Action::Create | Action::Replace)
            && let Some((key, name)) = identity::name(&resource.after)
            && resource.before.get(key) != Some(name)
        {
            created.add((resource.address.kind(), key, name), change);
        }
    }
    let mut moves = Vec::new();
    let mut taken = Distinct::default();
    for old in plan.changes().filter(|change| can_move(change)) {
        let resource = old.resource;
        let names =
            identity::NAMES.iter().filter_map(|&key| Some((key, identity::known(&resource.before, key)?)));
        let lists = names.map(|(key, name)| created.get(&(resource.address.kind(), key, name)));
        let candidates = lists.flatten().take(MOST_NAMESAKES);
        let fitting = candidates.filter(|new| !taken.contains(&new.index) && may_be_the_same(old, new));
        // Of several that fit, the one at the same address inside its module is the likeliest.
        if let Some(new) = fitting.min_by_key(|new| new.resource.address.local() != resource.address.local())
        {
            taken.insert(new.index);
            moves.push(Move { old, new });
        }
    }
    moves
}

fn can_move(change: &ResourceChange) -> bool {
    change.resource.is_destroyed() && change.resource.deposed.is_none() && !change.resource.address.is_data()
}

fn may_be_the_same(old: &ResourceChange, new: &ResourceChange) -> bool {
    let (before, after) = (&old.resource.before, &new.resource.after);
    let places = (old.kind.place)(before).zip((new.kind.place)(after));
    old.index != new.index
        && identity::may_be_the_same(before, after)
        && places.is_none_or(|(old_place, new_place)| old_place.may_share_location(&new_place))
}

/// The outermost parts of two addresses that differ, if all that follows them is the same.
fn module_move(old: &Address, new: &Address) -> Option<ModuleMove> {
    if old.local() != new.local() {
        return None;
    }
    let (mut from, mut to): (Vec<&str>, Vec<&str>) = (old.modules().collect(), new.modules().collect());
    while !from.is_empty() && from.last() == to.last() {
        from.pop();
        to.pop();
    }
    let to_hcl = |modules: Vec<&str>| Address::lenient(&modules.join(".")).to_hcl();
    Some(ModuleMove { from: to_hcl(from), to: to_hcl(to) })
}

/// A moved module also holds resources whose names are not known yet, such as a random suffix and what is
/// named after it. They are paired by their address inside the module.
fn add_unnamed_twins<'a>(plan: &'a AssessedPlan<'a>, by_module: &mut Groups<ModuleMove, Move<'a>>) {
    let mut paired: Distinct<usize> = Distinct::default();
    for found in by_module.iter().flat_map(|(_, moves)| moves) {
        paired.extend([found.old.index, found.new.index]);
    }
    let mut created: Groups<&str, &ResourceChange> = Groups::default();
    for change in plan.changes().filter(|change| change.resource.action == Action::Create) {
        created.add(change.resource.address.local(), change);
    }
    for old in plan.changes().filter(|change| change.resource.action == Action::Delete && can_move(change)) {
        for &new in created.get(old.resource.address.local()).iter().take(MOST_NAMESAKES) {
            if paired.contains(&old.index) || paired.contains(&new.index) || !may_be_the_same(old, new) {
                continue;
            }
            let modules = module_move(&old.resource.address, &new.resource.address);
            if let Some(modules) = modules.filter(|modules| !by_module.get(modules).is_empty()) {
                paired.extend([old.index, new.index]);
                by_module.add(modules, Move { old, new });
            }
        }
    }
}

fn of_module(plan: &AssessedPlan, modules: &ModuleMove, moves: &[Move]) -> Vec<Relation> {
    let shared = if is_whole_module(plan, modules, moves) {
        Some(moved(&modules.from, &modules.to))
    } else if moves.len() <= MOST_BLOCKS {
        Some(moves.iter().map(|&found| own_block(found)).collect::<Vec<_>>().join("\n\n"))
    } else {
        None
    };
    let mut relations = Vec::new();
    for &found in moves {
        relations.extend(relation(plan, found, &|finding| {
            finding.paste("hcl", shared.clone().unwrap_or_else(|| own_block(found)));
            if shared.is_none() {
                finding.add(facts::TooManyMoves);
            }
        }));
    }
    // A link must also carry the twins that have no finding, or it would show fewer blocks.
    if let Some(Relation::Finding { finding, .. }) = relations.first_mut() {
        finding.rests_on = moves.iter().flat_map(|found| [found.old.index, found.new.index]).collect();
    }
    relations
}

/// One block can move a module if its call is gone from the configuration and its new address is empty.
fn is_whole_module(plan: &AssessedPlan, modules: &ModuleMove, moves: &[Move]) -> bool {
    let old = moves[0].old.resource;
    let Some(depth) = old.removed_module_depth else { return false };
    let removed: Vec<&str> = old.address.modules().take(usize::from(depth) + 1).collect();
    let is_removed = modules.from.starts_with(&Address::lenient(&removed.join(".")).to_hcl());
    if !is_removed || modules.to.is_empty() {
        return false;
    }
    let (from, to) = (format!("{}.", modules.from), format!("{}.", modules.to));
    let moving: Distinct<usize> = moves.iter().map(|found| found.old.index).collect();
    plan.changes().filter(|change| !change.resource.address.is_data()).all(|change| {
        let address = change.resource.address.to_hcl();
        if address.starts_with(&from) {
            moving.contains(&change.index)
        } else {
            !address.starts_with(&to) || change.resource.action == Action::Create
        }
    })
}

/// With `count`, removing one item moves every later one down. The new index is still taken, and `moved`
/// cannot overwrite it, so the instances must be keyed by name.
fn of_shifted_indexes(plan: &AssessedPlan, by_block: &Groups<&str, Move>) -> Vec<Relation> {
    let mut instances: Groups<&str, &ResourceChange> = Groups::default();
    for change in plan.changes().filter(|change| change.resource.deposed.is_none()) {
        instances.add(change.resource.address.without_key(), change);
    }
    let mut relations = Vec::new();
    for (block, moves) in by_block.iter() {
        let code = keyed_by_name(instances.get(block));
        for &found in moves {
            relations.extend(relation(plan, found, &|finding| {
                finding.remedies[0] = facts::IndexShifted.remedy();
                finding.paste("hcl", code.clone());
            }));
        }
    }
    relations
}

/// A block for every instance that stays. `None` unless the plan shows them all, the unchanged ones too.
fn keyed_by_name(instances: &[&ResourceChange]) -> Option<String> {
    let first = instances.first()?;
    // A link keeps every unchanged cluster and pool, but no other unchanged resource.
    let shows_all =
        first.kind.is_read_when_unchanged && first.kind.role != Role::Other && !first.resource.partial;
    if !shows_all || !first.resource.editable || instances.len() > MOST_BLOCKS {
        return None;
    }
    let name = |side| identity::name(side).map(|(_, name)| name);
    let staying: Distinct<&Value> =
        instances.iter().filter_map(|change| name(&change.resource.after)).collect();
    let mut blocks = Vec::new();
    for change in instances {
        let address = &change.resource.address;
        if let Some(name) = name(&change.resource.before).filter(|name| staying.contains(name)) {
            let block = Address::lenient(address.without_key()).to_hcl();
            blocks.push(moved(&address.to_hcl(), &format!("{block}[{}]", hcl_string(name.as_str()?))));
        }
    }
    Some(blocks.join("\n\n"))
}

fn own_block(found: Move) -> String {
    moved(&found.old.resource.address.to_hcl(), &found.new.resource.address.to_hcl())
}

/// `None` for a resource whose destruction touches nothing.
fn relation(plan: &AssessedPlan, found: Move, add_remedy: &dyn Fn(&mut Finding)) -> Option<Relation> {
    let Move { old, new } = found;
    let impact = plan.resources[old.index].impact();
    if old.kind.is_state_only {
        return None;
    }
    let (from, to) = (&old.resource.address, &new.resource.address);
    let new_address = if from.module() == to.module() { to.local() } else { to.as_str() };
    let fact = facts::AddressChanges { name: &old.display_name(), address: &code(new_address) };
    let rule = old.kind.address_changed.unwrap_or(&ADDRESS_CHANGED);
    let mut finding = rule.finding(impact, fact).leading().mentioned(Mention::Cause).resting_on(new.index);
    add_remedy(&mut finding);
    Some(Relation::finding(old.index, finding))
}
