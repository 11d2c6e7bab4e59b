use serde::{Deserialize, Serialize};

use super::Impact;

super::contract! {
    /// Both ends are included.
    #[derive(Copy, Eq)]
    pub struct Range {
        pub min: u32,
        pub max: u32,
    }

    /// How an update is applied. A figure that the plan does not hold is null, never a guess.
    pub struct Rollout {
        /// Today's size. The state holds the mean per zone, rounded down, hence a range.
        /// For a cluster: the nodes of the pools that its calls recreate, now or later.
        pub nodes: Option<Range>,
        pub zones: Option<u32>,
        /// How many of the steps recreate nodes.
        pub rolls: u32,
        /// The waves of all rolls together, if the zones are of equal size.
        pub waves: Option<u32>,
        /// The waves at the worst spread of the nodes over the zones.
        pub most_waves: Option<u32>,
        /// The time of all rolls together, from `minutes_per_wave`.
        pub minutes: Option<Range>,
        /// An assumption, not a measurement.
        pub minutes_per_wave: Range,
        /// What Terraform allows each call; a range when it depends on the provider version.
        pub timeout_minutes: Option<Range>,
        /// How many other pools of the cluster are updated by calls that recreate nodes.
        pub other_pools_rolling: u32,
        /// Whether those pools roll at the same time as this one, rather than in turn.
        pub concurrent: Option<bool>,
        /// One step per API call, in the provider's order.
        pub steps: Vec<RolloutStep>,
    }

    /// One API call.
    pub struct RolloutStep {
        pub attributes: Vec<String>,
        /// The pool that the call changes, if it is about one pool.
        pub pool: Option<String>,
        pub impact: Impact,
        pub recreates_nodes: bool,
        /// The strategy and surge settings in force when this call is sent.
        pub strategy: Option<Strategy>,
        pub max_surge: Option<u32>,
        pub max_unavailable: Option<u32>,
        /// 0 for a call that recreates nothing. For blue-green, the drain batches.
        pub waves: Option<u32>,
        /// The size of the pool when this call is sent.
        pub nodes: Option<Range>,
        pub zones: Option<u32>,
        /// Whether zones may differ in size, because the pool autoscales.
        pub uneven: bool,
        /// Spot nodes are drained without waiting for their replacement.
        pub spot: bool,
        pub gpus_per_node: Option<u32>,
        /// The time spent soaking.
        pub soak_minutes: Option<u32>,
        pub minutes: Option<Range>,
        /// The most VMs above today's size at any moment: the quota to check.
        pub peak_extra_vms: Option<u32>,
        pub peak_extra_gpus: Option<u32>,
        /// The fewest nodes that can run pods at any moment.
        pub lowest_capacity: Option<u32>,
    }

    #[derive(Copy, Eq, Hash)]
    pub enum Strategy {
        #[default]
        Surge,
        BlueGreen,
        /// The nodes are short-lived, and turn over by themselves within seven days.
        ShortLived,
    }
}

impl Range {
    pub const fn new(min: u32, max: u32) -> Self {
        Self { min, max }
    }

    pub(crate) const fn exactly(number: u32) -> Self {
        Self::new(number, number)
    }

    /// The size to quote: zones differ in size only where a pool autoscales.
    pub(crate) fn likely(self, may_be_uneven: bool) -> Self {
        if may_be_uneven { self } else { Self::new(self.min, self.min) }
    }

    /// The time of two things that run together.
    pub(crate) fn longer(self, other: Self) -> Self {
        Self::new(self.min.max(other.min), self.max.max(other.max))
    }

    /// `None` unless every part is known.
    pub(crate) fn sum(parts: impl IntoIterator<Item = Option<Self>>) -> Option<Self> {
        let mut sum = Self::default();
        for part in parts {
            let part = part?;
            sum = Self::new(sum.min.saturating_add(part.min), sum.max.saturating_add(part.max));
        }
        Some(sum)
    }
}
