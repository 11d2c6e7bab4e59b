//! What the analysis knows beyond the public report. The fronts read these facts, so that none of them
//! has to take a sentence, a path or an address apart again.

use super::diff::LazyDiff;
pub use super::private::Private;
use super::workload::AboutWorkloads;
use super::{Cluster, Impact, Severity};
use crate::roll::{Schedule, Timeout};

/// A service that runs nodes, and its words for them.
#[derive(Debug)]
pub struct Platform {
    /// The name in the JSON report.
    pub id: &'static str,
    /// The name in a sentence.
    pub name: &'static str,
    /// What it calls one machine.
    pub node: &'static str,
    /// What it calls a set of machines that are alike.
    pub pool: &'static str,
    /// When it recreates the nodes that it does not recreate now, to end a sentence.
    pub later: &'static str,
    /// Blocks that hold most of its settings, and so say nothing in a setting's name.
    pub wrapper_blocks: &'static [&'static str],
}

/// What a resource is to the nodes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    Cluster,
    /// A node pool, or another group of machines that are alike.
    Pool,
    #[default]
    Other,
}

/// Terraform's `action_reason`, as far as it explains something.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reason {
    Tainted,
    Requested,
    Triggered,
    NotInConfiguration,
    KeyGone,
}

#[derive(Clone, Debug, Default)]
pub struct ResourceFacts {
    /// Its position among all the plan's entries, of which the report lists only some.
    pub position_in_plan: usize,
    pub platform: Option<&'static Platform>,
    pub role: Role,
    pub reason: Option<Reason>,
    /// Each `module.NAME[KEY]` of the address, outermost first.
    pub modules: Vec<String>,
    /// The address inside its module.
    pub local_address: String,
    /// What its own attributes call it, for a type whose rules give it no name.
    pub real_name: Option<String>,
    pub diff: LazyDiff,
    /// The severity of what the change does, whether or not the apply gets that far.
    pub effect_severity: Severity,
    /// It touches nothing by itself, but brings another change about.
    pub is_only_a_cause: bool,
    /// Some changed line is neither behind a finding nor known to be harmless.
    pub has_unexplained_line: bool,
    /// Beside a team's findings, the impact of the change itself if no built-in finding states that.
    pub untold_impact: Option<Impact>,
    /// Something other than Terraform may change the pool's size at any time.
    pub autoscales: bool,
    pub schedule: Option<Schedule>,
    /// The plan was played on a snapshot of its cluster.
    pub is_played: bool,
    /// The nodes of its whole cluster. One changed pool of each cluster has this, and only where the plan
    /// shows every pool.
    pub capacity: Option<Capacity>,
    /// The vCPUs of a changed pool, with one entry for each machine family.
    pub vcpus: Vec<Vcpus>,
    /// The clusters of the resources in its `affects`.
    pub affected_clusters: Vec<Cluster>,
}

/// A cluster's nodes through the apply.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Capacity {
    pub before: u32,
    /// The fewest that can run pods at any moment, if the changes to its pools overlap.
    pub lowest: u32,
    /// When the apply ends, before any autoscaler has caught up.
    pub after: u32,
}

/// The vCPUs of one machine family through the apply. Quota is granted by family.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Vcpus {
    /// Such as `N2`.
    pub family: String,
    pub before: u32,
    /// The most at any moment, if the plan shows how the nodes are replaced.
    pub peak: Option<u32>,
    pub after: u32,
}

#[derive(Clone, Debug, Default)]
pub struct ChangeFacts {
    /// Where the setting's own name starts in the printed path, after the platform's wrapper blocks.
    pub setting_start: usize,
    /// The first key of the setting, such as `labels`.
    pub attribute: compact_str::CompactString,
    /// It only goes from one way of writing "unset" to another.
    pub is_still_unset: bool,
}

#[derive(Clone, Debug, Default)]
pub struct FindingFacts {
    /// The rule's summary, which is the title where the finding holds for several resources.
    pub summary: String,
    /// The changed lines behind it, in order.
    pub lines: Vec<LineNote>,
    /// Its harms are built to be survived, such as an ordinary revoke.
    pub is_mild: bool,
    /// Its rule calls it a danger, with or without a harm.
    pub is_grave: bool,
    /// It explains or sums up the resource's other findings, and so is read before them.
    pub leads: bool,
    /// Its first remedy removes it and keeps the edit, though the resource's other findings remain.
    pub is_avoidable: bool,
    /// It says that Terraform gives up waiting, which does not stop the change.
    pub timeout: Option<Timeout>,
    /// The apply fails only once the old object is gone, so the failure holds nothing back.
    pub fails_after_deleting: bool,
    pub mention: Option<Mention>,
    pub pool_loss: Option<PoolLoss>,
    pub about_workloads: Option<AboutWorkloads>,
    /// Indexes of the other resources of the plan whose values it rests on. A link must carry those.
    pub rests_on: Vec<usize>,
}

/// What a finding says of one changed line.
#[derive(Clone, Debug, PartialEq)]
pub struct LineNote {
    /// An index into the resource's changes.
    pub change: usize,
    /// A rule that explains this line better than the finding's own.
    pub rule: Option<&'static str>,
    pub text: std::borrow::Cow<'static, str>,
}

/// Why the review points a finding out, though it may be calm.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mention {
    /// It names a needless cause of a destruction.
    Cause,
    /// A reader of the verdict alone would not expect it.
    Surprise,
}

/// How a pool is lost because of its cluster.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PoolLoss {
    /// The plan keeps the pool, but it goes when its cluster does.
    WithCluster,
    /// The pool is deleted, and then the apply fails at its protected cluster.
    BeforeFailure,
}

/// Counts the entries of a plan, also those that the `Plan:` line leaves out.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    pub summary: super::Summary,
    pub moves: u32,
    pub imports: u32,
    pub forgets: u32,
    pub reads: u32,
    pub outputs: u32,
    pub drift: u32,
    /// Entries of a kind that an older link does not tell.
    pub others: u32,
}

impl Tally {
    pub fn has_resources(self) -> bool {
        Self { outputs: 0, drift: 0, ..self } != Self::default()
    }
}
