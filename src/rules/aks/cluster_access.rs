//! Attributes that decide who can reach a cluster, and how its pods reach the outside.

use super::sources::*;
use crate::engine::{Rule, advice};
use crate::plan::Value;
use crate::report::Evidence::{Documented, Likely};
use crate::report::Harm;
use crate::rules::managed::Effect::{Disrupt, Nothing};
use crate::rules::managed::ranges::Allowed;
use crate::rules::managed::{NOTHING_TO_DO, Row, Scope};

/// Provider 3 has the second name too.
pub const RANGES: &[&str] =
    &["api_server_access_profile.authorized_ip_ranges", "api_server_authorized_ip_ranges"];

pub static ROWS: &[Row] = &[
    Row::new(
        Disrupt,
        RANGES,
        Rule {
            id: "aks-api-exposed",
            summary: "A cluster's API is opened to the whole internet",
            explanation: "Any address can then reach the Kubernetes API. Callers still need credentials.",
            evidence: Documented,
            sources: &[AUTHORIZED_RANGES],
            remedy: advice("List the ranges that need it", "They go in `authorized_ip_ranges`."),
        },
    )
    .harms(&[Harm::Exposure])
    .only_if(|scope, _| {
        let is_private = scope.after.flag("private_cluster_enabled") == Some(true);
        !is_private && allowed(scope).is_world() && !allowed(scope).was_world()
    }),
    Row::new(
        Disrupt,
        RANGES,
        Rule {
            id: "aks-api-access-lost",
            summary: "A network loses access to a cluster's API",
            explanation: "Clients there are locked out. That can include CI, and the Kubernetes providers \
                          later in this apply.",
            evidence: Likely,
            sources: &[AUTHORIZED_RANGES],
            remedy: advice(
                "Check where Terraform and CI connect from",
                "Add a new range in one apply, and remove the old one in the next.",
            ),
        },
    )
    .harms(&[Harm::AccessLoss])
    .only_if(|scope, _| allowed(scope).lost().is_some())
    .titled(|scope, _| {
        Some(format!("{} can no longer reach the API of {}", allowed(scope).lost()?, scope.name))
    })
    .refine(|scope, _, finding| {
        if allowed(scope).hides_new_ranges() {
            finding.doubt("The plan does not show every range that stays, and one of those may cover it.");
        }
    }),
    Row::new(
        Nothing,
        RANGES,
        Rule {
            id: "aks-api-ranges",
            summary: "The ranges that may reach a cluster's API change, and nobody loses access",
            explanation: "No node should be touched.",
            evidence: Likely,
            sources: &[AUTHORIZED_RANGES],
            remedy: NOTHING_TO_DO,
        },
    ),
    Row::new(
        Disrupt,
        &["local_account_disabled", "workload_identity_enabled"],
        Rule {
            id: "aks-sign-in-off",
            summary: "A way of signing in is turned off",
            explanation: "Without local accounts nobody can fetch the admin kubeconfig. Without Workload \
                          Identity, new pods get no token for Azure.",
            evidence: Likely,
            sources: &[aks!("manage-local-accounts-managed-azure-ad"), aks!("workload-identity-overview")],
            remedy: advice("Move its users first", "Check how Terraform's own Kubernetes providers sign in."),
        },
    )
    .harms(&[Harm::AccessLoss])
    .only_if(|_, leaf| (*leaf.before == Value::Bool(true)) != leaf.path.is_under("local_account_disabled")),
    Row::new(
        Disrupt,
        &["network_profile.outbound_type"],
        Rule {
            id: "aks-outbound-type",
            summary: "A new outbound type drops a cluster's connections and changes its address",
            explanation: "Whatever allows the old egress address stops working. The nodes must then be \
                          reimaged by hand.",
            evidence: Documented,
            sources: &[aks!("egress-outboundtype"), DISRUPTIONS],
            remedy: advice("Allow the new address first", "Include the cluster's own authorized ranges."),
        },
    )
    .harms(&[Harm::Downtime]),
];

fn allowed<'a>(scope: &Scope<'a>) -> Allowed<'a> {
    let path = RANGES.iter().find(|path| scope.changes(path)).unwrap_or(&RANGES[0]);
    Allowed::at(path, scope.before, scope.after)
}
