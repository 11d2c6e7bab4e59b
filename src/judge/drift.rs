//! Finds the changed lines that take back what something other than Terraform did.

use super::ResourceChange;
use crate::diff::{self, Leaf};
use crate::groups::{Distinct, Groups};
use crate::plan::{Action, Path, Plan, Value};

/// Notes on each update which of its lines undo its drift.
pub fn mark(plan: &Plan, changes: &mut [ResourceChange]) {
    let mut by_address = Groups::default();
    for drifted in plan.drift.iter().filter(|drifted| drifted.action == Action::Update) {
        by_address.add(drifted.address.as_str(), drifted);
    }
    for change in changes.iter_mut().filter(|change| change.resource.action == Action::Update) {
        if let Some(drifted) = by_address.get(change.resource.address.as_str()).last() {
            let outside = diff::between(&drifted.before, &drifted.after, change.kind.sets);
            change.undone = undone(&change.leaves, &outside);
        }
    }
}

/// The lines that go from the live value back to the stored one. A line with a third value was edited on purpose.
fn undone(planned: &[Leaf], outside: &[Leaf]) -> Distinct<Path> {
    let drift: Distinct<_> = outside.iter().map(|leaf| step(leaf, &leaf.before, &leaf.after)).collect();
    let is_real = |leaf: &&Leaf| leaf.remark.is_none() && !leaf.is_still_unset();
    let undoes = |leaf: &&Leaf| drift.contains(&step(leaf, &leaf.after, &leaf.before));
    planned.iter().filter(is_real).filter(undoes).map(|leaf| leaf.path.clone()).collect()
}

/// Providers reorder their sets and write "unset" in several ways, so neither an index nor the way counts.
fn step<'a>(leaf: &'a Leaf, from: &'a Value, to: &'a Value) -> (Vec<&'a str>, &'a Value, &'a Value) {
    let set = |value: &'a Value| if value.is_zero() { &Value::Null } else { value };
    (leaf.path.keys().collect(), set(from), set(to))
}
