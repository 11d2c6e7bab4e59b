//! What GKE refuses of a pool, given its cluster and its other settings.

use super::{facts, fleet, scope};
use crate::catalog::Named;
use crate::checks::managed::clusters::Fleet;
use crate::checks::managed::minor_steps;
use crate::judge::values::is_lower_version;
use crate::judge::{AssessedPlan, Finding, Part, Relation, ResourceChange, Scope, words};
use crate::plan::{Action, Order, Value};
use crate::prose::{code, list};

static AHEAD: Named = Named::new("gke-nodes-ahead");
static BEHIND: Named = Named::new("gke-nodes-behind");
static NEEDS_UPGRADES: Named = Named::new("gke-channel-needs-upgrades");
static NEEDS_HYPERDISK: Named = Named::new("gke-needs-hyperdisk");

/// The general-purpose series that attach no Persistent Disk.
const HYPERDISK_ONLY: &[&str] = &["c4", "c4a", "c4d", "n4", "n4a", "n4d"];

const MOST_MINORS_BEHIND: i64 = 2;
const AUTO_UPGRADE: &str = "management.auto_upgrade";

struct Refusal {
    finding: Finding,
    attributes: &'static [&'static str],
}

pub fn relate(plan: &AssessedPlan) -> Vec<Relation> {
    let mut relations = Vec::new();
    for fleet in fleet::all(plan) {
        relations.extend(leaves_pools_behind(&fleet));
        for &change in fleet.pools.iter().chain(&fleet.cluster) {
            if !matches!(change.resource.action, Action::Create | Action::Replace | Action::Update) {
                continue;
            }
            for (scope, lines) in scope::split(change, &change.all_lines()) {
                if scope.part != Part::Cluster {
                    relations.extend(of_pool(&Scope { cluster: fleet.cluster, ..scope }, &lines));
                }
            }
        }
    }
    relations
}

/// A pool follows its cluster in the apply, so only the version that it has today counts.
fn leaves_pools_behind(fleet: &Fleet) -> Option<Relation> {
    let cluster = fleet.cluster.filter(|cluster| cluster.resource.action == Action::Update)?;
    let lines = cluster.lines_under(&["min_master_version"]);
    let wanted = cluster.resource.after.get("min_master_version")?;
    if lines.is_empty() || minor_steps(cluster.resource.before.get("master_version")?, wanted)? < 1 {
        return None;
    }
    let mut behind = fleet.pools.clone();
    behind.retain(|pool| {
        let steps = pool.resource.before.get("version").and_then(|own| minor_steps(own, wanted));
        !pool.resource.is_destroyed() && steps > Some(MOST_MINORS_BEHIND)
    });
    if behind.is_empty() {
        return None;
    }
    let pools = &list(behind.iter().map(|pool| pool.display_name()));
    let mut finding = BEHIND.failure(facts::PoolsLeftBehind { pools });
    finding.rests_on.extend(behind.iter().map(|pool| pool.index));
    Some(Relation::finding(cluster.index, words::noted(finding, &lines)))
}

fn of_pool(scope: &Scope, lines: &[usize]) -> Vec<Relation> {
    let mut relations = Vec::new();
    for refusal in [is_ahead(scope), needs_upgrades(scope), needs_hyperdisk(scope)].into_iter().flatten() {
        let mut own = lines.to_vec();
        own.retain(|&line| scope.is_under_any(&scope.change.leaves[line].path, refusal.attributes));
        if own.is_empty() {
            continue;
        }
        let mut finding = refusal.finding;
        finding.rests_on.extend(scope.cluster.map(|cluster| cluster.index));
        finding.fails_after_deleting = scope.resource.order == Some(Order::DestroyFirst);
        relations.push(Relation::finding(scope.change.index, words::noted(finding, &own)));
    }
    relations
}

/// The cluster, if it is there before the apply and stays.
fn lasting_cluster<'a>(scope: &Scope<'a>) -> Option<&'a ResourceChange<'a>> {
    scope.cluster.filter(|cluster| matches!(cluster.resource.action, Action::NoOp | Action::Update))
}

fn is_ahead(scope: &Scope) -> Option<Refusal> {
    let cluster = lasting_cluster(scope)?.resource;
    let attribute = if scope.part == Part::DefaultPool { "node_version" } else { "version" };
    let wanted = scope.after.get(attribute)?;
    let running = cluster.before.get("master_version")?;
    let minimum = cluster.after.get("min_master_version");
    let is_raised = minimum != cluster.before.get("min_master_version");
    let stays_below = |minimum: &Value| minimum.is_empty() || is_lower_version(wanted, minimum);
    if !is_lower_version(wanted, running) || (is_raised && !minimum.is_some_and(stays_below)) {
        return None;
    }
    let fact = facts::VersionAhead { name: &scope.name(), version: &code(wanted.as_str()?) };
    Some(Refusal { finding: AHEAD.failure(fact), attributes: &["node_version", "version"] })
}

fn needs_upgrades(scope: &Scope) -> Option<Refusal> {
    let channel = scope.cluster?.resource.after.text("release_channel.channel")?;
    if channel == "UNSPECIFIED" || scope.after.get(AUTO_UPGRADE) != Some(&Value::Bool(false)) {
        return None;
    }
    let finding = NEEDS_UPGRADES.failure(facts::NoUpgradesOnChannel { name: &scope.name() });
    Some(Refusal { finding, attributes: &[AUTO_UPGRADE] })
}

fn needs_hyperdisk(scope: &Scope) -> Option<Refusal> {
    let machine = scope.after.text("node_config.machine_type")?;
    let disk = scope.after.text("node_config.disk_type")?;
    if !HYPERDISK_ONLY.contains(&machine.split('-').next()?) || !disk.starts_with("pd-") {
        return None;
    }
    let fact = facts::CannotBoot { name: &scope.name(), machine: &code(machine), disk: &code(disk) };
    Some(Refusal {
        finding: NEEDS_HYPERDISK.failure(fact),
        attributes: &["node_config.disk_type", "node_config.machine_type"],
    })
}
