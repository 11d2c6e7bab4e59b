//! A cluster's nodes and its need for vCPUs through the apply. A platform says how large each pool is.

use super::facts;
use crate::catalog::{Fact, Rule, Words};
use crate::judge::{Assessed, Capacity, Relation, ResourceChange, Vcpus};
use crate::plan::{Action, Order, Value};
use crate::prose::{count, list};
use crate::report::{Harm, Impact};

/// A machine type, as quota sees it.
pub struct Machine {
    /// It goes into sentences as plain text.
    pub family: String,
    pub vcpus: u32,
}

impl Machine {
    pub fn total(&self, nodes: u32) -> u32 {
        self.vcpus.saturating_mul(nodes)
    }
}

/// One pool, from its size today and its size when the apply ends. `None` if a size that counts is hidden.
pub fn of_pool(pool: &Assessed, old: Option<u32>, new: Option<u32>) -> Option<Capacity> {
    let resource = pool.change.resource;
    let before = if resource.action == Action::Create { 0 } else { old? };
    let (lowest, after) = match resource.action {
        Action::Create => (0, new?),
        Action::Delete => (0, 0),
        Action::Replace if resource.order == Some(Order::CreateFirst) => (before.min(new?), new?),
        Action::Replace => (0, new?),
        Action::Update => {
            let in_roll = pool.rolling_schedule().and_then(|schedule| schedule.totals().lowest_capacity);
            (before.min(new?).min(in_roll.unwrap_or(before)), new?)
        }
        _ => (before, before),
    };
    Some(Capacity { before, lowest, after })
}

/// The pools of one cluster.
pub struct Pools<'a> {
    pub cluster: &'a ResourceChange<'a>,
    pub pools: Vec<(&'a Assessed<'a>, Capacity)>,
    /// The nodes of the pools that have no resource in the plan.
    pub other_nodes: u32,
    /// The plan shows all the cluster's nodes.
    pub is_whole: bool,
}

impl<'a> Pools<'a> {
    /// `size` reads one side of a pool. `None` unless the cluster stays and the plan shows every size.
    pub fn of(
        cluster: &'a ResourceChange<'a>,
        members: &[&'a Assessed<'a>],
        size: fn(&Value) -> Option<u32>,
    ) -> Option<Self> {
        if cluster.resource.is_destroyed() || cluster.resource.partial {
            return None;
        }
        let mut pools = Vec::new();
        for &pool in members {
            let resource = pool.change.resource;
            pools.push((pool, of_pool(pool, size(&resource.before), size(&resource.after))?));
        }
        Some(Self { cluster, pools, other_nodes: 0, is_whole: false })
    }

    /// `no_nodes` is the platform's rule for a cluster that is left without any, if that can happen.
    pub fn relations(&self, no_nodes: Option<&'static Rule>) -> Vec<Relation> {
        let mut total =
            Capacity { before: self.other_nodes, lowest: self.other_nodes, after: self.other_nodes };
        for (_, own) in &self.pools {
            total.before = total.before.saturating_add(own.before);
            total.lowest = total.lowest.saturating_add(own.lowest);
            total.after = total.after.saturating_add(own.after);
        }
        let mut dipping = self.pools.iter().filter(|(_, own)| own.lowest < own.before);
        let first_changed = self.pools.iter().find(|(pool, _)| pool.change.resource.action != Action::NoOp);
        let Some(on) = dipping.clone().next().or(first_changed).map(|(pool, _)| pool.change.index) else {
            return Vec::new();
        };
        let mut relations = vec![Relation::Capacity { on, capacity: total }];
        let (name, figures) = (&self.cluster.display_name(), &figures(total));
        if let Some(rule) = no_nodes.filter(|_| total.lowest == 0 && total.before > 0) {
            let mut finding = rule.general_finding(Impact::Disrupted);
            if total.after == 0 {
                finding.add(facts::NoNodeIsLeft { name, figures });
            } else if dipping.any(|(pool, _)| pool.rolling_schedule().is_some()) {
                finding.add(facts::AllNodesRollAtOnce { name, figures });
            } else {
                finding.add(facts::AllPoolsGoFirst { name, figures });
            }
            finding.harm(&[Harm::Downtime]);
            relations.push(Relation::finding(on, finding));
        } else if total.lowest < total.before {
            let fact = if self.is_whole {
                facts::ClusterDips { name, figures }.words()
            } else {
                facts::PlannedPoolsDip { name, figures }.words()
            };
            relations.push(Relation::Remark { on, fact });
        }
        relations
    }
}

fn figures(Capacity { before, lowest, after }: Capacity) -> String {
    let dip = if lowest < after { format!("{lowest} → ") } else { String::new() };
    format!("{before} → {dip}{}", count(after, "node"))
}

/// The vCPUs of a pool that is updated or replaced. Each side is a machine type and a number of nodes.
pub fn quota(pool: &Assessed, old: (Machine, u32), new: (Machine, u32), changes_type: bool) -> Vec<Relation> {
    if !matches!(pool.change.resource.action, Action::Update | Action::Replace) {
        return Vec::new();
    }
    let (index, vcpus) = (pool.change.index, vcpus(pool, old, new));
    let remark = changes_type.then(|| Relation::Remark { on: index, fact: describe(&vcpus) });
    remark.into_iter().chain([Relation::Vcpus { of: index, vcpus }]).collect()
}

fn vcpus(pool: &Assessed, (old, old_nodes): (Machine, u32), (new, new_nodes): (Machine, u32)) -> Vec<Vcpus> {
    let (before, after) = (old.total(old_nodes), new.total(new_nodes));
    // A temporary pool of the new kind stands first beside the old pool, and then beside the new one.
    let is_cycled = pool.calls().iter().any(|call| call.impact == Impact::PoolDestroyed);
    let most_new = if is_cycled { after.saturating_mul(2) } else { after };
    if old.family != new.family {
        return vec![
            Vcpus { family: old.family, before, peak: Some(before), after: 0 },
            Vcpus { family: new.family, before: 0, peak: Some(most_new), after },
        ];
    }
    let overlaps = is_cycled || pool.change.resource.order == Some(Order::CreateFirst);
    let peak = match pool.rolling_schedule() {
        _ if overlaps => Some(before.saturating_add(after).max(most_new)),
        // The extra nodes are new ones beside the old pool at first, and old ones beside the new pool at last.
        Some(schedule) => schedule
            .totals()
            .peak_extra_vms
            .map(|extra| before.saturating_add(new.total(extra)).max(after.saturating_add(old.total(extra)))),
        None => Some(before.max(after)),
    };
    vec![Vcpus { family: new.family, before, peak, after }]
}

fn describe(families: &[Vcpus]) -> Words {
    let mut parts = Vec::new();
    for Vcpus { family, before, peak, after } in families {
        let peak = peak.filter(|peak| peak > before.max(after)).map(|peak| peak.to_string());
        let (before, after) = (&before.to_string(), &after.to_string());
        parts.push(facts::VcpusOfFamily { family, before, after, peak: peak.as_deref() }.phrase());
    }
    facts::QuotaUseChanges { families: &list(parts) }.words()
}
