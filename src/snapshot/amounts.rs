//! Sums of what pods request.

use std::collections::BTreeMap;

/// By resource. CPU is in thousandths, and the others are in their own unit.
pub type Amounts = BTreeMap<String, u64>;

pub fn add(total: &mut Amounts, more: &Amounts) {
    combine(total, more, u64::saturating_add);
}

/// Raises each amount to at least the other's.
pub fn raise(total: &mut Amounts, least: &Amounts) {
    combine(total, least, u64::max);
}

fn combine(total: &mut Amounts, other: &Amounts, operation: fn(u64, u64) -> u64) {
    for (resource, &amount) in other {
        if let Some(so_far) = total.get_mut(resource) {
            *so_far = operation(*so_far, amount);
        } else {
            total.insert(resource.clone(), amount);
        }
    }
}
