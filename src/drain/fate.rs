//! What happens to a workload, and why.

use super::look::Refusal;
use super::scene::Scene;
use crate::report::{Answer, Range};
use crate::roll::BlockedDrain;

#[derive(Default)]
pub struct Outcome {
    /// For each workload that is disturbed, or that could not start again.
    pub fates: Vec<Fate>,
    pub held_waves: Vec<HeldWaves>,
}

/// How many waves of one roll a budget holds until the deadline.
pub struct HeldWaves {
    pub pool: usize,
    /// An index into the calls of the resource's schedule.
    pub call: usize,
    pub waves: Range,
}

pub struct Fate {
    pub workload: usize,
    /// The pool whose change reaches it first.
    pub pool: usize,
    /// False for a workload that only could not start again.
    pub is_disturbed: bool,
    pub replicas: u32,
    pub ready: u32,
    pub down: Answer,
    pub outage: Option<Outage>,
    pub blocked: Answer,
    pub block: Option<Block>,
    pub budgets: Vec<usize>,
    /// What the platform does about the block, outside a blue-green roll.
    pub blocked_drain: Option<BlockedDrain>,
    pub has_budget: bool,
    pub is_paced_by_budget: bool,
    pub stranded: Answer,
    pub stranded_pods: u32,
    pub refusal: Option<Refusal>,
    /// Its pods find a node only because an autoscaler adds one.
    pub waits_for_autoscaler: bool,
    pub lost: Answer,
    /// Why a pod that runs on today would find no node if it were restarted.
    pub restart_refusal: Option<Refusal>,
    pub loses_empty_dir: bool,
    pub has_claim: bool,
    /// Its pool is deleted, and every pod there suits a node that runs today and stays.
    pub can_drain_first: bool,
    pub seats: Vec<Seat>,
}

/// Why no pod is ready.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outage {
    NowhereToLand,
    /// Its nodes are deleted before any other can take its pods.
    NoNodeMeanwhile,
    OneReplica,
    OneNode,
    OneWave,
    /// Its nodes are deleted together.
    AllAtOnce,
    /// A taint evicts its pods together.
    Evicted,
    /// Its budget holds its pods until they are removed by force.
    Forced,
    /// Its pods can land on one old node, which is drained later.
    MayGather,
    /// Its evicted pods may still wait for a node when the last one goes.
    ReplacementsWait,
}

/// Why a budget refuses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Block {
    AllowsNone,
    UnreadyPods,
    TwoBudgets,
    Uncountable,
    ReplacementWaits,
}

impl Fate {
    /// Its budget may block a drain, and the platform then gives up instead of removing the pods by force.
    pub fn may_stop_the_roll(&self) -> bool {
        self.blocked != Answer::No
            && matches!(self.blocked_drain, Some(BlockedDrain::Fails { .. } | BlockedDrain::Skips { .. }))
    }

    pub(super) fn undisturbed(scene: &Scene, workload: usize, pool: usize) -> Self {
        let pods = &scene.pods_of_workload[workload];
        Self {
            workload,
            pool,
            is_disturbed: false,
            replicas: pods.len() as u32,
            ready: pods.iter().filter(|&&pod| scene.pods[pod].is_ready).count() as u32,
            down: Answer::No,
            outage: None,
            blocked: Answer::No,
            block: None,
            budgets: Vec::new(),
            blocked_drain: None,
            has_budget: false,
            is_paced_by_budget: false,
            stranded: Answer::No,
            stranded_pods: 0,
            refusal: None,
            waits_for_autoscaler: false,
            lost: Answer::No,
            restart_refusal: None,
            loses_empty_dir: false,
            has_claim: false,
            can_drain_first: false,
            seats: Vec::new(),
        }
    }
}

/// Where a pod runs today.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Seat {
    pub zone: String,
    /// The position of its node among the pool's nodes in that zone.
    pub position: u32,
    /// Its position among all the pool's nodes.
    pub position_in_pool: u32,
}
