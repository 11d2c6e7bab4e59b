//! Tests of who can reach a cluster's API.

use crate::checks::managed::ranges::Allowed;
use crate::diff::Leaf;
use crate::judge::{Answer, Functions, Scope, functions};
use crate::plan::Value;

pub static FUNCTIONS: Functions = functions![
    Line(closes_a_way_to_eks),
    Whole(hides_eks_endpoint),
    Whole(opens_eks_api),
    Placeholder(lost_eks_ranges)
];

const PRIVATE: &str = "vpc_config.endpoint_private_access";
const PUBLIC: &str = "vpc_config.endpoint_public_access";
const RANGES: &str = "vpc_config.public_access_cidrs";
pub const ENDPOINTS: &[&str] = &[PRIVATE, PUBLIC, RANGES];

fn allowed<'a>(scope: &Scope<'a>) -> Allowed<'a> {
    Allowed::at(RANGES, scope.before, scope.after)
}

/// The ranges default to the whole internet, so hidden ones count as that when the endpoint is turned on.
fn opens_eks_api(scope: &Scope) -> Answer {
    let allowed = allowed(scope);
    if scope.after.flag(PUBLIC) == Some(false) {
        Answer::No
    } else if scope.before.flag(PUBLIC) == Some(false) {
        (allowed.is_world() || scope.after.get(RANGES).is_none()).into()
    } else {
        (allowed.is_world() && !allowed.was_world()).into()
    }
}

fn hides_eks_endpoint(scope: &Scope) -> Answer {
    (!allowed(scope).is_world() || scope.after.flag(PUBLIC).is_none()).into()
}

fn lost_eks_ranges(scope: &Scope, leaves: &[&Leaf]) -> Option<String> {
    if leaves.iter().all(|leaf| leaf.path.is_under(RANGES)) { allowed(scope).lost() } else { None }
}

fn closes_a_way_to_eks(scope: &Scope, leaf: &Leaf) -> bool {
    if !leaf.path.is_under(RANGES) {
        return *leaf.before == Value::Bool(true);
    }
    let is_public = |side: &Value| side.flag(PUBLIC) != Some(false);
    is_public(scope.before) && is_public(scope.after) && allowed(scope).lost().is_some()
}
