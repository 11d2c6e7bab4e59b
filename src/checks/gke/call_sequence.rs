//! What follows from the calls of one update taken together.

use super::call_order::of_pool_group;
use super::calls::OrderedCall;
use super::facts;
use super::modules::{self, Edit};
use super::pool::Pool;
use super::version::GkeVersion;
use crate::catalog::{Fact, Named};
use crate::groups::Groups;
use crate::judge::remedies::upgrade_provider;
use crate::judge::{Finding, Mention, Part, ResourceChange, Scope};
use crate::plan::{Version, VersionRange};
use crate::prose::{all_nodes, code, times};
use crate::report::Impact;

static SEVERAL_ROLLS: Named = Named::new("gke-several-rolls");
static SURGE_TOO_LATE: Named = Named::new("gke-surge-too-late");
static WINDOW_TOO_LATE: Named = Named::new("gke-window-too-late");
static ERRORS_DISCARDED: Named = Named::new("gke-errors-discarded");
static CPU_LIMITS: Named = Named::new("gke-cpu-limits-off");
static POOL_AHEAD: Named = Named::new("gke-inline-pool-ahead");

const DISCARDS_ERRORS: VersionRange = VersionRange::between(Version::minor(6, 8), Version::minor(6, 48));
/// The oldest version that a plan can be dated to from within that range.
const DATED_NEAR_DISCARDS: Version = Version::minor(6, 3);
const SENDS_FALSE_QUOTA: VersionRange = VersionRange::before(Version::minor(7, 6));

pub fn findings(change: &ResourceChange, calls: &[OrderedCall]) -> Vec<Finding> {
    let mut by_pool = Groups::default();
    for call in calls.iter().filter(|call| call.part != Part::Cluster) {
        by_pool.add(call.part, call);
    }
    let mut findings = Vec::new();
    for (part, calls) in by_pool.iter() {
        let scope = Scope::of_part(change, *part);
        findings.extend(several_rolls(&scope, calls));
        findings.extend(surge_too_late(&scope, calls));
        findings.extend(cpu_limits(&scope, calls));
        findings.extend(pool_ahead(&scope, calls));
    }
    findings.extend(window_too_late(change, calls));
    findings.extend(errors_discarded(change, calls));
    findings
}

fn find_group<'a>(calls: &[&'a OrderedCall], group: &str) -> Option<&'a OrderedCall> {
    calls.iter().copied().find(|call| call.position == of_pool_group(group))
}

fn several_rolls(scope: &Scope, calls: &[&OrderedCall]) -> Option<Finding> {
    let rolls: Vec<_> =
        calls.iter().map(|ordered| &ordered.call).filter(|call| call.recreates_nodes()).collect();
    if rolls.len() < 2 {
        return None;
    }
    let keeps_size = rolls.iter().all(|call| call.roll.nodes == scope.pool().size());
    let nodes = &all_nodes(if keeps_size { scope.pool().likely_size() } else { None });
    let fact = facts::RollsSeveralTimes { nodes, name: &scope.name(), times: &times(rolls.len()) };
    let finding = SEVERAL_ROLLS.finding(Impact::NodesRecreated, fact);
    // On a pool it sums up the findings on each roll.
    Some(if scope.part == Part::Whole { finding.leading() } else { finding })
}

fn pool_ahead(scope: &Scope, calls: &[&OrderedCall]) -> Option<Finding> {
    if !matches!(scope.part, Part::InlinePool(_)) || find_group(calls, "version").is_none() {
        return None;
    }
    let wanted = GkeVersion::parse(scope.after.text("version")?)?;
    let control_plane = GkeVersion::parse(scope.resource.before.text("master_version")?)?;
    if wanted.release <= control_plane.release {
        return None;
    }
    Some(POOL_AHEAD.failure(facts::PoolPassesControlPlane { name: &scope.name() }))
}

fn surge_too_late(scope: &Scope, calls: &[&OrderedCall]) -> Option<Finding> {
    let settings = find_group(calls, "upgrade_settings")?;
    if !calls.iter().any(|ordered| ordered.position < settings.position && ordered.call.recreates_nodes()) {
        return None;
    }
    let fact = facts::SurgeComesLate { name: &scope.name() };
    let mut finding =
        SURGE_TOO_LATE.finding(Impact::NodesRecreated, fact).avoidable().mentioned(Mention::Surprise);
    // The snippet names no strategy, so it suits only a pool that surges before and after.
    let only_surges = !scope.pool().is_blue_green() && !Pool(scope.after).is_blue_green();
    if scope.part == Part::Whole
        && only_surges
        && let Some(max_surge) = scope.after.count("upgrade_settings.max_surge")
        && let Some(max_unavailable) = scope.after.count("upgrade_settings.max_unavailable")
    {
        modules::prescribe(&mut finding, scope.resource, Edit::Surge { max_surge, max_unavailable });
    }
    Some(finding)
}

fn window_too_late(change: &ResourceChange, calls: &[OrderedCall]) -> Option<Finding> {
    let sends_policy = |ordered: &OrderedCall| {
        ordered.call.changes.iter().any(|&leaf| change.leaves[leaf].path.is_under("maintenance_policy"))
    };
    let earlier = &calls[..calls.iter().position(sends_policy)?];
    if !earlier.iter().any(|ordered| ordered.call.impact == Impact::NodesRecreatedLater) {
        return None;
    }
    let fact = facts::WindowComesLate { name: &change.display_name() };
    Some(WINDOW_TOO_LATE.finding(Impact::NodesRecreatedLater, fact))
}

fn errors_discarded(change: &ResourceChange, calls: &[OrderedCall]) -> Option<Finding> {
    let provider = change.resource.provider;
    let node_config_calls = of_pool_group("node_config.logging_variant")..of_pool_group("node_count");
    let changes_nodes = calls.iter().any(|call| node_config_calls.contains(&call.position));
    // With no evidence of the version, this would be said of every text plan.
    if !changes_nodes || provider.from < DATED_NEAR_DISCARDS || !provider.overlaps(DISCARDS_ERRORS) {
        return None;
    }
    let mut finding =
        ERRORS_DISCARDED.finding(Impact::None, facts::ErrorsDiscarded { name: &change.display_name() });
    if !provider.is_within(DISCARDS_ERRORS) {
        finding.add(facts::MayReportErrors { provider: &code(provider) });
    }
    finding.advise(upgrade_provider("google", DISCARDS_ERRORS.below, &facts::FixReportsErrors.phrase()));
    Some(finding)
}

fn cpu_limits(scope: &Scope, calls: &[&OrderedCall]) -> Option<Finding> {
    let provider = scope.resource.provider;
    if !find_group(calls, "node_config.kubelet_config")?.call.recreates_nodes() {
        return None;
    }
    let old_blocks = scope.before.list("node_config.kubelet_config")?;
    let new_block = scope.after.list("node_config.kubelet_config")?.first()?;
    let was_off = old_blocks.iter().any(|old| old.flag("cpu_cfs_quota") != Some(true));
    let is_set = new_block.get("cpu_cfs_quota").is_some_and(|quota| !quota.is_empty());
    if was_off || is_set || !provider.overlaps(SENDS_FALSE_QUOTA) {
        return None;
    }
    let fact = facts::CpuLimitsGoOff { name: &scope.name() };
    let mut finding = CPU_LIMITS.finding(Impact::NodesRecreated, fact).mentioned(Mention::Surprise);
    if !provider.is_within(SENDS_FALSE_QUOTA) {
        finding.add(facts::MayKeepCpuLimits);
    }
    modules::prescribe(&mut finding, scope.resource, Edit::CpuLimits);
    Some(finding)
}
