//! Updates that some provider versions plan and then never send.

use super::call_order::MACHINE;
use super::effect::Effect;
use super::remedies::provider_at_least;
use super::scope::{Match, Part, Scope, label};
use super::settings::Setting;
use super::sources::*;
use crate::engine::{ResourceChange, Rule, advice};
use crate::plan::{Version, VersionRange};
use crate::report::prose::code;
use crate::report::{Evidence, Finding, Impact};

pub const RULES: &[&Rule] = &[&NOT_SENT, &INLINE_NOT_SENT];

static NOT_SENT: Rule = Rule {
    id: "gke-update-not-sent",
    summary: "This provider version never sends the update",
    explanation: "The plan says update and the apply succeeds, but this provider version makes no call. \
                  Nothing changes, and the diff comes back.",
    evidence: Evidence::Source,
    sources: &[NODE_SOURCE, CHANGELOG, provider!("issues/19225")],
    remedy: advice(
        "Undo the edit",
        "While it stands, the configuration says something that is not true of the nodes.",
    ),
};

static INLINE_NOT_SENT: Rule = Rule {
    id: "gke-inline-machine-not-sent",
    summary: "A machine or disk change in a `node_pool` block is never sent",
    explanation: "Providers up to 8.0 look for this change in the cluster's own `node_config` instead of \
                  the block's. The apply succeeds, the nodes stay as they are, and the diff comes back.",
    evidence: Evidence::Observed,
    sources: &[NODE_SOURCE],
    remedy: advice(
        "Change it with gcloud",
        "`gcloud container node-pools update` makes the change, which recreates every node. A separate \
         `google_container_node_pool` has no such fault.",
    ),
};

/// The first provider version that the rules do not cover.
const FIRST_UNREAD: Version = Version::minor(8, 1);
/// Before this version, the provider sent only a few of a cluster's `node_config` changes.
const DEFAULT_POOL_UPDATES: Version = Version::minor(6, 10);

/// The finding for a change that this provider certainly does not send.
pub fn finding(change: &ResourceChange, scope: &Scope, row: &Setting, matched: &Match) -> Option<Finding> {
    let mut finding = if is_inline_machine_change(change, scope, matched) {
        let mut finding = INLINE_NOT_SENT.finding(Impact::None, String::new());
        doubt_newer_providers(scope, &mut finding);
        finding
    } else {
        let fixed_in = first_version_that_sends(scope, row, matched)?;
        let then = if row.effect.is_roll() { "recreates every node" } else { "takes effect" };
        let mut finding = NOT_SENT.finding(Impact::None, String::new());
        finding.say(format!("The provider here is {}.", code(scope.resource.provider)));
        finding.advise(provider_at_least(fixed_in, &format!("It sends the change, which then {then}.")));
        finding
    };
    finding.title = Effect::Unsent.title(scope, &label(matched), "", finding.evidence);
    finding.perpetual = true;
    Some(finding)
}

/// The provider sends a block's machine only if the cluster's own `node_config` changes its machine too.
fn is_inline_machine_change(change: &ResourceChange, scope: &Scope, matched: &Match) -> bool {
    matches!(scope.part, Part::InlinePool(_))
        && scope.resource.provider.from < FIRST_UNREAD
        && touches(scope, matched, MACHINE)
        && !change.leaves.iter().any(|leaf| leaf.is_under_any(MACHINE))
}

/// `None` unless every provider version that could have made the plan is too old.
fn first_version_that_sends(scope: &Scope, row: &Setting, matched: &Match) -> Option<Version> {
    let provider = scope.resource.provider;
    // Late 5.x and early 6.x versions send these two for the default pool as well.
    let may_be_sent = touches(scope, matched, &["node_config.kubelet_config", "node_config.gcfs_config"])
        && provider.below > Version::minor(5, 44);
    if needs_default_pool_updates(scope, matched)
        && !may_be_sent
        && provider.is_within(VersionRange::before(DEFAULT_POOL_UPDATES))
    {
        return Some(DEFAULT_POOL_UPDATES);
    }
    row.unsent_in.iter().find(|range| provider.is_within(**range)).map(|range| range.below)
}

fn needs_default_pool_updates(scope: &Scope, matched: &Match) -> bool {
    scope.part == Part::DefaultPool && !touches(scope, matched, &["node_config.image_type", "node_version"])
}

fn touches(scope: &Scope, matched: &Match, entries: &[&str]) -> bool {
    matched.attributes.iter().any(|path| scope.is_under_any(path, entries))
}

/// Says so if the plan leaves open a provider version that would not send the change.
pub fn doubt_whether_sent(scope: &Scope, row: &Setting, matched: &Match, finding: &mut Finding) {
    let provider = scope.resource.provider;
    if provider.is_in(row.unsent_in).is_none() {
        finding.doubt("Some provider versions never send this change, and the plan does not rule them out.");
    }
    if needs_default_pool_updates(scope, matched) && provider.from < DEFAULT_POOL_UPDATES {
        finding.doubt("Providers before 6.10 may not send this change, and the plan does not rule them out.");
    }
}

pub fn doubt_newer_providers(scope: &Scope, finding: &mut Finding) {
    if scope.resource.provider.below > FIRST_UNREAD {
        finding.doubt(
            "The provider here may be newer than 8.0. If it does send the change, nodes may be recreated.",
        );
    }
}
