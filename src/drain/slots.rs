//! What becomes of each node. A slot is a node together with the nodes that replace it.

use super::look::Look;
use crate::groups::Distinct;
use crate::report::Answer;
use crate::roll::BlockedDrain;
use crate::snapshot::{Taint, Template};

pub struct Slot {
    pub pool: usize,
    pub zone: String,
    /// The snapshot's node, if the slot is there before the apply.
    pub node: Option<usize>,
    /// For a node of the snapshot, its position among the pool's nodes in that zone.
    pub position_in_zone: u32,
    /// The first is how it starts, and the last how it ends.
    pub states: Vec<State>,
    /// The stages that drain it, or may, in order.
    pub hits: Vec<Hit>,
    pub end: End,
    /// For [`End::OnDemand`] and [`End::Unsure`], how many nodes it stands for.
    pub copies: u32,
}

#[derive(Clone, Copy)]
pub struct State {
    /// The stage that brings it about. `None` for how a node is today.
    pub since: Option<usize>,
    /// An index into the looks.
    pub look: usize,
    /// The node is a new one, so no pod can have stayed on it.
    pub is_fresh: bool,
}

#[derive(Clone, Copy)]
pub struct Hit {
    pub stage: usize,
    pub is_certain: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum End {
    Stays,
    Removed,
    /// Some of its lot are removed. This is an index into the lots.
    InLot(usize),
    /// An autoscaler adds it if a pod needs it.
    OnDemand,
    /// It may be there, but nothing can rely on that.
    Unsure,
}

/// The nodes of one zone or pool, of which some are picked at random to go.
pub struct Lot {
    pub removed: usize,
    pub kept: usize,
}

/// One step of one pool. The stages of a pool are numbered in their order.
pub struct Stage {
    pub pool: usize,
    pub kind: StageKind,
    /// The call of the resource's schedule, for a roll.
    pub call: Option<usize>,
    pub respects_budgets: bool,
    pub blocked_drain: Option<BlockedDrain>,
    /// It adds nodes, and may do so before the stage that precedes it.
    pub may_come_early: bool,
}

impl Stage {
    /// Whether it takes a pod of this template from a node that it touches.
    pub fn evicts(&self, template: &Template) -> Answer {
        match &self.kind {
            StageKind::Add => Answer::No,
            StageKind::Edit(Some(taints)) => {
                Answer::of(taints.iter().any(|taint| template.is_evicted_by(taint)), false)
            }
            StageKind::Edit(None) => Answer::Maybe,
            StageKind::Surge(_) | StageKind::Remove { .. } => Answer::Yes,
        }
    }
}

pub enum StageKind {
    Add,
    /// It evicts the pods that do not tolerate one of these taints. `None` if the taints are not shown.
    Edit(Option<Vec<Taint>>),
    Surge(Waves),
    /// All its nodes are cordoned, and then drained in batches.
    Remove {
        batch: Batch,
        is_blue_green: bool,
    },
}

/// How many nodes are drained at a time.
#[derive(Clone, Copy)]
pub enum Batch {
    All,
    Nodes(usize),
    NotShown,
}

#[derive(Clone, Copy)]
pub struct Waves {
    /// `None` if the plan does not show it.
    pub at_once: Option<usize>,
    /// How many fewer nodes than usual take pods during a wave. `None` if the plan does not show it.
    pub unavailable: Option<usize>,
    pub is_by_zone: bool,
}

impl Waves {
    /// A number that is not shown could be every node.
    pub fn most_unavailable(self) -> usize {
        self.unavailable.unwrap_or(usize::MAX)
    }
}

#[derive(Default)]
pub struct Slots {
    pub slots: Vec<Slot>,
    pub looks: Distinct<Look>,
    pub stages: Vec<Stage>,
    pub lots: Vec<Lot>,
}

impl Slot {
    pub fn last_look(&self) -> usize {
        self.states[self.states.len() - 1].look
    }

    /// The states that it has from the start of one of its pool's stages on.
    pub fn states_from(&self, stage: usize) -> &[State] {
        &self.states[self.states.iter().rposition(|state| state.since < Some(stage)).unwrap_or(0)..]
    }

    pub fn is_hit_by(&self, stage: usize) -> bool {
        self.hits.iter().any(|hit| hit.stage == stage)
    }

    pub fn is_present(&self) -> bool {
        matches!(self.end, End::Stays | End::InLot(_))
    }
}
