//! What an apply does to the workloads of a cluster snapshot.

use serde::{Deserialize, Serialize};

use super::{Remedy, Severity};

super::contract! {
    /// A greater value is more certain.
    #[derive(Copy, Eq, PartialOrd, Ord, Hash)]
    pub enum Answer {
        /// It happens in no order of the nodes.
        No,
        /// The order of the nodes decides, or the inputs do not show enough.
        #[default]
        Maybe,
        /// It happens in every order of the nodes.
        Yes,
    }

    /// A workload whose pods the apply evicts, or may evict. It is named after its top owner.
    pub struct Workload {
        pub namespace: String,
        pub kind: String,
        pub name: String,
        /// Its unfinished pods in the snapshot.
        pub replicas: u32,
        /// At some moment no pod is ready.
        pub down: Answer,
        /// A disruption budget refuses an eviction until the deadline.
        pub blocked: Answer,
        /// Those budgets, each as `namespace/name`.
        pub blocked_by: Vec<String>,
        /// A pod that had a node has none when the apply ends.
        pub stranded: Answer,
        /// A bare pod is gone, or a Job fails.
        pub lost: Answer,
        pub severity: Severity,
        /// It is a DaemonSet or belongs to the platform, and it merely restarts.
        pub folded: bool,
        /// The address of the resource that disturbs it.
        pub address: String,
        /// The worst that happens to it, in a few words.
        pub outcome: String,
        /// Why, in whole sentences.
        pub explanation: String,
        pub remedies: Vec<Remedy>,
    }

    /// A cluster snapshot on which a plan was played.
    pub struct PlayedSnapshot {
        pub name: String,
        /// How long before the plan it was taken. It is null if either has no time.
        pub age_minutes: Option<u32>,
        pub nodes: u32,
        /// Its workloads, disturbed or not, without DaemonSets and the platform's own.
        pub workloads: u32,
        /// Why its answers cannot be relied on, in whole sentences.
        pub doubts: Vec<String>,
    }
}

impl Answer {
    pub(crate) fn of(is_certain: bool, is_possible: bool) -> Self {
        if is_certain {
            Self::Yes
        } else if is_possible {
            Self::Maybe
        } else {
            Self::No
        }
    }

    /// The name in the JSON report.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::No => "no",
            Self::Maybe => "maybe",
            Self::Yes => "yes",
        }
    }
}
