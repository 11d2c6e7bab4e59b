//! What really happened when a plan was applied.

use serde::{Deserialize, Serialize};

super::contract! {
    /// The apply of a whole plan.
    pub struct Apply {
        pub ending: Ending,
        /// Terraform's errors that name no resource of the plan.
        pub errors: Vec<String>,
        /// It is null unless the cluster was watched.
        pub workloads: Option<SeenWorkloads>,
    }

    #[derive(Copy, Eq)]
    pub enum Ending {
        /// The log stops before the apply does.
        #[default]
        Unfinished,
        Interrupted,
        Failed,
        Complete,
    }

    /// Each is `namespace/name`. A short outage can fall between two looks at the cluster.
    pub struct SeenWorkloads {
        /// They had a ready pod before the apply, and at some look had none.
        pub down: Vec<String>,
        /// At the last look they had none, or more pods without a node than before.
        pub not_recovered: Vec<String>,
    }

    /// The apply of one resource.
    pub struct Applied {
        /// As logged; for an unfinished resource, the last time reported.
        pub seconds: Option<u32>,
        pub finished: bool,
        pub error: Option<String>,
        /// The error is that Terraform gave up waiting.
        #[serde(default)]
        pub timed_out: bool,
        /// It is null unless its cluster was watched.
        pub nodes: Option<SeenNodes>,
    }

    /// What became of a resource's nodes. Times are in seconds since Terraform began on the resource.
    pub struct SeenNodes {
        pub before: u32,
        /// How many should go, counted once for each roll. It is null for a resize.
        pub expected: Option<u32>,
        /// The last look at which none had been touched.
        pub untouched_until: u32,
        /// When each was first seen to be gone or recreated, in order.
        pub gone_after: Vec<u32>,
        /// The disruption budgets that held a node for longer than a wave should take.
        pub held_by: Vec<String>,
        /// The time of those holds, up to the last node that went.
        pub held_seconds: u32,
    }
}

impl SeenNodes {
    pub(crate) fn gone(&self) -> u32 {
        self.gone_after.len() as u32
    }

    /// All of them went, though none should have. An autoscaler may take some at any time.
    pub(crate) fn went_unforeseen(&self) -> bool {
        self.expected == Some(0) && self.gone() >= self.before.max(1)
    }
}
