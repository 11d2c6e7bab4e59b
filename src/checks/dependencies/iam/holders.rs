//! Finds the accounts that hold a custom role, or any role on one object, after the apply.

use crate::checks::access::google_iam;
use crate::groups::Groups;
use crate::judge::AssessedPlan;
use crate::plan::Action;

/// Each lookup reads at most this many grants, which keeps the work linear.
const MOST_GRANTS: usize = 128;

/// An account, and the position of the resource that gives it a role.
pub struct Holder {
    pub account: String,
    pub resource: usize,
}

#[derive(Default)]
pub struct Holders {
    by_role: Groups<String, Holder>,
    by_parent: Groups<String, Holder>,
}

impl Holders {
    pub fn of(plan: &AssessedPlan) -> Self {
        let mut holders = Self::default();
        for change in plan.changes().filter(|change| std::ptr::eq(change.kind, &super::KIND)) {
            let resource = change.resource;
            let side = if resource.action == Action::Forget { &resource.before } else { &resource.after };
            for entry in google_iam::entries(resource, side) {
                let Some(account) = super::account(&entry.who) else { continue };
                let holder = || Holder { account: account.to_lowercase(), resource: change.index };
                if !entry.can.text().starts_with("roles/") {
                    holders.by_role.add(entry.can.text().into(), holder());
                }
                if let Some(parent) = entry.parent.as_ref().filter(|parent| !parent.is_hierarchy()) {
                    holders.by_parent.add(format!("{}/{}", parent.kind, parent.name()), holder());
                }
            }
        }
        holders
    }

    pub fn of_role(&self, role: &str) -> &[Holder] {
        first_few(self.by_role.get(role))
    }

    pub fn on_parent(&self, kind: &str, name: &str) -> &[Holder] {
        first_few(self.by_parent.get(&format!("{kind}/{name}")))
    }
}

fn first_few(holders: &[Holder]) -> &[Holder] {
    &holders[..holders.len().min(MOST_GRANTS)]
}
