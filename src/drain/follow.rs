//! Follows each node through the steps of its pool.

use super::apply::{ClusterApply, Growth, Limit, NodeEdit, Pool, Step};
use super::look::Look;
use super::node_looks::NodeLooks;
use super::slots::{Batch, End, Hit, Lot, Slot, Slots, Stage, StageKind, State, Waves};
use crate::groups::{Map, distinct, firsts};
use crate::roll::{Amount, BlockedDrain, Counted, Method, Roll};
use crate::snapshot::Snapshot;

/// No platform has more nodes in one zone of a pool. It keeps a forged size from using up the memory.
const MOST_NODES_IN_A_ZONE: u32 = 2000;
/// An autoscaler's room beyond this many nodes in a zone is counted, but is not relied on.
const MOST_NODES_ON_DEMAND: u32 = 100;

struct Builder<'a> {
    snapshot: &'a Snapshot,
    nodes: NodeLooks<'a>,
    built: Slots,
    /// Each slot's look so far, with every label.
    current: Vec<Look>,
}

/// One pool while its steps are followed.
struct PoolSoFar {
    index: usize,
    first_slot: usize,
    /// How a node that is made now looks, but for its zone.
    model: Look,
}

pub fn follow(snapshot: &Snapshot, apply: &ClusterApply) -> Slots {
    let nodes = NodeLooks::new(snapshot, apply.naming);
    let mut builder = Builder { snapshot, nodes, built: Slots::default(), current: Vec::new() };
    for (index, pool) in apply.pools.iter().enumerate() {
        builder.follow_pool(index, pool);
    }
    builder.built
}

impl Builder<'_> {
    fn follow_pool(&mut self, index: usize, pool: &Pool) {
        let mut so_far =
            PoolSoFar { index, first_slot: self.built.slots.len(), model: self.nodes.model_of(pool) };
        let mut nodes_by_zone: Map<&str, usize> = Map::default();
        for &node in &pool.nodes {
            let earlier_nodes = nodes_by_zone.get_or_default(self.snapshot.nodes[node].zone());
            let look = self.nodes.today(node);
            let slot = self.add_slot(index, self.snapshot.nodes[node].zone(), look, None);
            slot.node = Some(node);
            slot.position_in_zone = *earlier_nodes as u32;
            *earlier_nodes += 1;
            slot.states[0].is_fresh = false;
        }
        for step in &pool.steps {
            match step {
                Step::Edit(edit) => self.edit(&mut so_far, edit),
                Step::Roll { roll, edit, call } => self.roll(&mut so_far, roll, edit, *call),
                Step::Resize { zones, per_zone } => self.resize(&so_far, zones, *per_zone),
                Step::Shrink { nodes, respects_budgets } => {
                    let stage = self.removal(index, *respects_budgets, pool.blocked_removal);
                    self.keep(self.present(&so_far), *nodes as usize, stage);
                }
                Step::Create { zones, per_zone, edit } => {
                    so_far.model.apply(edit);
                    self.create(&so_far, zones, *per_zone);
                }
                Step::Delete { respects_budgets } => {
                    let mut old = self.present(&so_far);
                    old.retain(|&slot| self.built.slots[slot].node.is_some());
                    let stage = self.removal(index, *respects_budgets, pool.blocked_removal);
                    self.remove(&old, stage);
                }
            }
        }
        if let Some(growth) = &pool.growth {
            self.grow(&so_far, growth);
        }
    }

    fn intern(&mut self, look: &Look) -> usize {
        self.built.looks.position_or_insert(self.nodes.as_pods_see(look))
    }

    fn add_slot(&mut self, pool: usize, zone: &str, look: Look, since: Option<usize>) -> &mut Slot {
        let states = vec![State { since, look: self.intern(&look), is_fresh: true }];
        self.current.push(look);
        let slot = Slot {
            pool,
            zone: zone.into(),
            node: None,
            position_in_zone: 0,
            states,
            hits: Vec::new(),
            end: End::Stays,
            copies: 1,
        };
        self.built.slots.push_mut(slot)
    }

    fn add_nodes(&mut self, so_far: &PoolSoFar, zone: &str, number: u32, stage: usize, end: End) {
        for _ in 0..number.min(MOST_NODES_IN_A_ZONE) {
            let look = self.nodes.new_node(&so_far.model, zone);
            self.add_slot(so_far.index, zone, look, Some(stage)).end = end;
        }
    }

    fn add_unsure_nodes(&mut self, so_far: &PoolSoFar, zone: &str, copies: u32, stage: usize) {
        let slot = self.add_slot(so_far.index, zone, self.nodes.new_node(&so_far.model, zone), Some(stage));
        (slot.end, slot.copies) = (End::Unsure, copies);
    }

    fn change_look(&mut self, slot: usize, look: Look, stage: usize, is_fresh: bool) {
        let state = State { since: Some(stage), look: self.intern(&look), is_fresh };
        self.built.slots[slot].states.push(state);
        self.built.slots[slot].hits.push(Hit { stage, is_certain: true });
        self.current[slot] = look;
    }

    fn stage(&mut self, pool: usize, kind: StageKind) -> usize {
        let respects_budgets = !matches!(kind, StageKind::Edit(_));
        self.built.stages.push(Stage {
            pool,
            kind,
            call: None,
            respects_budgets,
            blocked_drain: None,
            may_come_early: false,
        });
        self.built.stages.len() - 1
    }

    /// A stage that drains all its nodes together.
    fn removal(&mut self, pool: usize, respects_budgets: bool, blocked_drain: Option<BlockedDrain>) -> usize {
        let stage = self.stage(pool, StageKind::Remove { batch: Batch::All, is_blue_green: false });
        self.built.stages[stage].respects_budgets = respects_budgets;
        self.built.stages[stage].blocked_drain = blocked_drain;
        stage
    }

    fn present(&self, so_far: &PoolSoFar) -> Vec<usize> {
        (so_far.first_slot..self.built.slots.len())
            .filter(|&slot| self.built.slots[slot].is_present())
            .collect()
    }

    fn present_in(&self, so_far: &PoolSoFar, zone: &str) -> Vec<usize> {
        let mut slots = self.present(so_far);
        slots.retain(|&slot| self.built.slots[slot].zone == zone);
        slots
    }

    /// How many nodes the slots come to, given that some of a lot are gone.
    fn count(&self, slots: &[usize]) -> usize {
        let mut is_counted = vec![false; self.built.lots.len()];
        let mut removed = 0;
        for &slot in slots {
            if let End::InLot(lot) = self.built.slots[slot].end
                && !is_counted[lot]
            {
                is_counted[lot] = true;
                removed += self.built.lots[lot].removed;
            }
        }
        slots.len().saturating_sub(removed)
    }

    fn remove(&mut self, slots: &[usize], stage: usize) {
        for &slot in slots {
            self.built.slots[slot].hits.push(Hit { stage, is_certain: true });
            self.built.slots[slot].end = End::Removed;
        }
    }

    fn edit(&mut self, so_far: &mut PoolSoFar, edit: &NodeEdit) {
        so_far.model.apply(edit);
        let evicting = edit.added_taints.iter().filter(|taint| taint.evicts).cloned().collect();
        let stage =
            self.stage(so_far.index, StageKind::Edit(if edit.hides_taints { None } else { Some(evicting) }));
        for slot in self.present(so_far) {
            let mut look = self.current[slot].clone();
            look.apply(edit);
            self.change_look(slot, look, stage, false);
        }
    }

    fn roll(&mut self, so_far: &mut PoolSoFar, roll: &Roll, edit: &NodeEdit, call: Option<usize>) {
        so_far.model.apply(edit);
        let old = self.present(so_far);
        let total = Some(self.count(&old) as u32);
        let stage = match roll.method {
            Method::BlueGreen { batch, .. } => {
                // A share may be rounded either way, so the batch is taken at its largest.
                let at_once = match batch {
                    Some(Amount::Share { millionths, .. }) => {
                        Amount::Share { millionths, rounds_up: true }.of(total)
                    }
                    other => other.and_then(|batch| batch.of(total)),
                };
                self.blue_green(so_far, &old, at_once, End::Stays)
            }
            Method::AutoscaledBlueGreen { nodes_at_once, .. } => {
                self.blue_green(so_far, &old, Some(nodes_at_once), End::OnDemand)
            }
            Method::Surge(_) | Method::NotShown | Method::ShortLived => {
                let stage = self.stage(so_far.index, StageKind::Surge(waves(roll)));
                for slot in old {
                    let look = self.nodes.new_node(&so_far.model, &self.built.slots[slot].zone);
                    self.change_look(slot, look, stage, true);
                }
                stage
            }
        };
        self.built.stages[stage].call = call;
        self.built.stages[stage].respects_budgets = !roll.ignores_budgets;
        self.built.stages[stage].blocked_drain = roll.blocked_drain;
    }

    fn blue_green(&mut self, so_far: &PoolSoFar, old: &[usize], at_once: Option<u32>, green: End) -> usize {
        let adding = self.stage(so_far.index, StageKind::Add);
        let zones = distinct(old.iter().map(|&slot| self.built.slots[slot].zone.clone()));
        for zone in zones {
            let number = self.count(&self.present_in(so_far, &zone));
            self.add_nodes(so_far, &zone, number as u32, adding, green);
        }
        let batch = at_once.map_or(Batch::NotShown, |nodes| Batch::Nodes(nodes.max(1) as usize));
        let stage = self.stage(so_far.index, StageKind::Remove { batch, is_blue_green: true });
        self.remove(old, stage);
        stage
    }

    fn create(&mut self, so_far: &PoolSoFar, zones: &[String], per_zone: Option<u32>) {
        let stage = self.stage(so_far.index, StageKind::Add);
        for zone in zones {
            match per_zone {
                Some(number) => self.add_nodes(so_far, zone, number, stage, End::Stays),
                None => self.add_unsure_nodes(so_far, zone, u32::MAX, stage),
            }
        }
    }

    fn resize(&mut self, so_far: &PoolSoFar, zones: &[String], per_zone: Option<u32>) {
        let stage = self.removal(so_far.index, true, None);
        let mut left_out = self.present(so_far);
        let size_of = |&slot: &usize| self.count(&self.present_in(so_far, &self.built.slots[slot].zone));
        let usual = firsts(&left_out, |slot| &self.built.slots[slot].zone).iter().map(size_of).max();
        left_out.retain(|&slot| !zones.contains(&self.built.slots[slot].zone));
        self.remove(&left_out, stage);
        let adding = self.stage(so_far.index, StageKind::Add);
        // It is not established whether a new zone has its nodes before an old one is drained.
        self.built.stages[adding].may_come_early = true;
        for zone in zones {
            let present = self.present_in(so_far, zone);
            let today = self.count(&present);
            let wanted = match per_zone {
                Some(number) => number as usize,
                None if present.is_empty() => usual.unwrap_or(0),
                None => today,
            };
            if wanted == 0 || wanted < today {
                self.keep(present, wanted, stage);
            } else {
                self.add_nodes(so_far, zone, (wanted - today) as u32, adding, End::Stays);
            }
        }
    }

    /// Removes all but so many of the slots, picked at random.
    fn keep(&mut self, slots: Vec<usize>, kept: usize, stage: usize) {
        if kept == 0 {
            self.remove(&slots, stage);
        } else if kept < slots.len() {
            self.built.lots.push(Lot { removed: slots.len() - kept, kept });
            for slot in slots {
                self.built.slots[slot].end = End::InLot(self.built.lots.len() - 1);
                self.built.slots[slot].hits.push(Hit { stage, is_certain: false });
            }
        }
    }

    fn grow(&mut self, so_far: &PoolSoFar, growth: &Growth) {
        let stage = self.stage(so_far.index, StageKind::Add);
        let own_slots = &self.built.slots[so_far.first_slot..];
        let promised = own_slots.iter().filter(|slot| slot.end == End::OnDemand).count();
        let in_all = (self.count(&self.present(so_far)) + promised) as u32;
        for zone in &growth.zones {
            let in_zone =
                (self.count(&self.present_in(so_far, zone)) + promised.div_ceil(growth.zones.len())) as u32;
            let (sure, most) = match growth.limit {
                Limit::PerZone(limit) => (limit.saturating_sub(in_zone), limit.saturating_sub(in_zone)),
                Limit::Total(limit) => {
                    let left = limit.saturating_sub(in_all);
                    (left / growth.zones.len() as u32, left)
                }
                Limit::Unknown => (0, u32::MAX),
            };
            let sure = sure.min(MOST_NODES_ON_DEMAND);
            self.add_nodes(so_far, zone, sure, stage, End::OnDemand);
            if most > sure {
                self.add_unsure_nodes(so_far, zone, most - sure, stage);
            }
        }
    }
}

fn waves(roll: &Roll) -> Waves {
    let is_by_zone = matches!(roll.method, Method::Surge(surge) if surge.counted == Counted::PerZone);
    let (Method::Surge(surge), Some(extra), Some(fewer)) =
        (roll.method, roll.max_surge(), roll.max_unavailable())
    else {
        return Waves { at_once: None, unavailable: None, is_by_zone };
    };
    let at_once = extra.saturating_add(fewer).min(surge.most_at_once).max(1) as usize;
    let unavailable =
        if roll.drains_before_replacing || extra == 0 { at_once } else { at_once.min(fewer as usize) };
    Waves { at_once: Some(at_once), unavailable: Some(unavailable), is_by_zone }
}
