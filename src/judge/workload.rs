//! What an apply does to one workload of a snapshot.

use std::cmp::Reverse;

use crate::drain::Seat;
use crate::report::{Answer, Remedy, Severity};

/// The fields up to `remedies` mean what they do in the public report.
#[derive(Clone, Debug, Default)]
pub struct DisturbedWorkload {
    pub namespace: String,
    pub kind: String,
    pub name: String,
    pub replicas: u32,
    pub down: Answer,
    pub blocked: Answer,
    pub blocked_by: Vec<String>,
    pub stranded: Answer,
    pub lost: Answer,
    pub severity: Severity,
    pub folded: bool,
    pub address: String,
    pub outcome: String,
    pub explanation: String,
    pub remedies: Vec<Remedy>,
    /// Its outcome holds in every order.
    pub is_certain: bool,
    /// It is a DaemonSet or belongs to the platform.
    pub is_background: bool,
    /// Its ready pods in the snapshot.
    pub ready: u32,
    /// How many of its pods have no node at the end, at least.
    pub stranded_pods: u32,
    /// A budget lets its pods go only one after another.
    pub is_paced_by_budget: bool,
    /// The pool whose change reaches it first.
    pub pool: String,
    /// Its ready pods on the nodes of that pool.
    pub seats: Vec<Seat>,
}

impl DisturbedWorkload {
    /// A smaller value is listed first.
    pub fn rank(&self) -> impl Ord + use<> {
        let worst = (
            self.severity,
            !self.is_background,
            self.is_certain,
            self.lost.max(self.stranded.min(self.down)),
            self.down,
            self.blocked,
            self.stranded,
        );
        (Reverse(worst), self.namespace.clone(), self.name.clone(), self.kind.clone())
    }

    /// `shop/cart`.
    pub fn full_name(&self) -> String {
        format!("{}/{}", self.namespace, self.name)
    }
}
