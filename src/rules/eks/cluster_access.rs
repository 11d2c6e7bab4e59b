//! Attributes that decide who can reach a cluster's API.

use super::sources::*;
use crate::diff::Leaf;
use crate::engine::{Rule, advice};
use crate::plan::Value;
use crate::report::Evidence::{Documented, Likely};
use crate::report::Harm;
use crate::rules::managed::Effect::Disrupt;
use crate::rules::managed::ranges::Allowed;
use crate::rules::managed::{Row, Scope};

const PRIVATE: &str = "vpc_config.endpoint_private_access";
const PUBLIC: &str = "vpc_config.endpoint_public_access";
const RANGES: &str = "vpc_config.public_access_cidrs";
pub const ENDPOINTS: &[&str] = &[PRIVATE, PUBLIC, RANGES];

pub static ROWS: &[Row] = &[
    Row::new(
        Disrupt,
        &[PUBLIC, RANGES],
        Rule {
            id: "eks-api-exposed",
            summary: "A cluster's API is opened to the whole internet",
            explanation: "Any address can then reach the Kubernetes API. Callers still need credentials.",
            evidence: Documented,
            sources: &[guide!("cluster-endpoint")],
            remedy: advice("List the ranges that need it", "They go in `public_access_cidrs`."),
        },
    )
    .harms(&[Harm::Exposure])
    .only_if(|scope, _| opens_to_the_world(scope))
    .refine(|scope, _, finding| {
        if !allowed(scope).is_world() || scope.after.flag(PUBLIC).is_none() {
            finding.doubt("The plan does not show both the public endpoint and its ranges.");
        }
    }),
    Row::new(
        Disrupt,
        ENDPOINTS,
        Rule {
            id: "eks-api-access-lost",
            summary: "A way in to a cluster's API closes",
            explanation: "Clients that come this way are locked out at once. That can include CI, the \
                          Kubernetes providers later in this apply, and nodes that have no other way in.",
            evidence: Likely,
            sources: &[guide!("cluster-endpoint")],
            remedy: advice(
                "Check where Terraform, CI and the nodes connect from",
                "Open the new way in one apply, and close the old one in the next.",
            ),
        },
    )
    .harms(&[Harm::AccessLoss])
    .only_if(closes_a_way_in)
    .titled(|scope, leaves| {
        let lost = allowed(scope).lost()?;
        let is_about_ranges = leaves.iter().all(|leaf| leaf.path.is_under(RANGES));
        is_about_ranges.then(|| format!("{lost} can no longer reach the API of {}", scope.name))
    }),
];

fn allowed<'a>(scope: &Scope<'a>) -> Allowed<'a> {
    Allowed::at(RANGES, scope.before, scope.after)
}

/// The ranges default to the whole internet, so hidden ones count as that when the endpoint is turned on.
fn opens_to_the_world(scope: &Scope) -> bool {
    let allowed = allowed(scope);
    if scope.after.flag(PUBLIC) == Some(false) {
        false
    } else if scope.before.flag(PUBLIC) == Some(false) {
        allowed.is_world() || scope.after.get(RANGES).is_none()
    } else {
        allowed.is_world() && !allowed.was_world()
    }
}

fn closes_a_way_in(scope: &Scope, leaf: &Leaf) -> bool {
    if !leaf.path.is_under(RANGES) {
        return *leaf.before == Value::Bool(true);
    }
    let is_public = |side: &Value| side.flag(PUBLIC) != Some(false);
    is_public(scope.before) && is_public(scope.after) && allowed(scope).lost().is_some()
}
