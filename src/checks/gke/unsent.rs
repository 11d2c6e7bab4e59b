//! Updates that some provider versions plan and then never send.

use super::call_order::MACHINE;
use super::facts;
use crate::catalog::{Effect, Fact, Named, Rule};
use crate::judge::remedies::upgrade_provider;
use crate::judge::{Finding, Part, Scope, words};
use crate::plan::{Path, Version, VersionRange};
use crate::prose::code;
use crate::report::Impact;

static NOT_SENT: Named = Named::new("gke-update-not-sent");
static INLINE_NOT_SENT: Named = Named::new("gke-inline-machine-not-sent");

/// The first provider version that the rules do not cover.
const FIRST_UNREAD: Version = Version::minor(8, 1);
/// Before this version, the provider sent only a few of a cluster's `node_config` changes.
const DEFAULT_POOL_UPDATES: Version = Version::minor(6, 10);

/// The finding for a change that this provider certainly does not send.
pub fn finding(scope: &Scope, rule: &Rule, attributes: &[Path]) -> Option<Finding> {
    let mut finding = if is_inline_machine_change(scope, attributes) {
        let mut finding = INLINE_NOT_SENT.general_finding(Impact::None);
        doubt_newer_providers(scope, &mut finding);
        finding
    } else {
        let fixed_in = first_version_that_sends(scope, rule, attributes)?;
        let why = if rule.effect().is_roll() { facts::FixRolls.phrase() } else { facts::FixSends.phrase() };
        let provider = &code(scope.resource.provider);
        let mut finding = NOT_SENT.finding(Impact::None, facts::ProviderTooOld { provider });
        finding.advise(upgrade_provider("google", fixed_in, &why));
        finding
    };
    finding.add(words::usual_title(scope, Effect::Unsent, attributes, finding.evidence));
    finding.perpetual = true;
    Some(finding)
}

/// The provider sends a block's machine only if the cluster's own `node_config` changes its machine too.
fn is_inline_machine_change(scope: &Scope, attributes: &[Path]) -> bool {
    matches!(scope.part, Part::InlinePool(_))
        && scope.resource.provider.from < FIRST_UNREAD
        && touches(scope, attributes, MACHINE)
        && !scope.change.edits(MACHINE)
}

/// `None` unless every provider version that could have made the plan is too old.
fn first_version_that_sends(scope: &Scope, rule: &Rule, attributes: &[Path]) -> Option<Version> {
    let provider = scope.resource.provider;
    // Late 5.x and early 6.x versions send these two for the default pool as well.
    let may_be_sent = touches(scope, attributes, &["node_config.kubelet_config", "node_config.gcfs_config"])
        && provider.below > Version::minor(5, 44);
    if needs_default_pool_updates(scope, attributes)
        && !may_be_sent
        && provider.is_within(VersionRange::before(DEFAULT_POOL_UPDATES))
    {
        return Some(DEFAULT_POOL_UPDATES);
    }
    unsent_in(rule).into_iter().find(|range| provider.is_within(*range)).map(|range| range.below)
}

fn unsent_in(rule: &Rule) -> Vec<VersionRange> {
    rule.unsent_in.iter().map(|constraint| VersionRange::from_constraint(constraint)).collect()
}

fn needs_default_pool_updates(scope: &Scope, attributes: &[Path]) -> bool {
    scope.part == Part::DefaultPool
        && !touches(scope, attributes, &["node_config.image_type", "node_version"])
}

fn touches(scope: &Scope, attributes: &[Path], entries: &[&str]) -> bool {
    attributes.iter().any(|path| scope.is_under_any(path, entries))
}

/// Says so if the plan leaves open a provider version that would not send the change.
pub fn doubt_whether_sent(scope: &Scope, rule: &Rule, attributes: &[Path], finding: &mut Finding) {
    let provider = scope.resource.provider;
    if provider.is_in(&unsent_in(rule)).is_none() {
        finding.add(facts::MayNotBeSent);
    }
    if needs_default_pool_updates(scope, attributes) && provider.from < DEFAULT_POOL_UPDATES {
        finding.add(facts::MayNotReachDefaultPool);
    }
}

pub fn doubt_newer_providers(scope: &Scope, finding: &mut Finding) {
    if scope.resource.provider.below > FIRST_UNREAD {
        finding.add(facts::NewerProviderMaySend);
    }
}
