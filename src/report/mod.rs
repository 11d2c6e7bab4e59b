//! The report, as plain data. Its JSON form is the versioned contract.
//!
//! Prose fields put names and values between backticks, and hold no other markup.

mod access;
mod apply;
pub(crate) mod gate;
mod rollout;
mod severity;
mod workload;

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::measure::contract;
pub use crate::measure::{Impact, Range, UnknownImpact};
pub use access::{AccessChange, AccessKind, AccessVerb};
pub use apply::{Applied, Apply, Ending, SeenNodes, SeenWorkloads};
pub use gate::{Gate, GateCause, GateEntry, Selector, SelectorKind};
pub use rollout::{Rollout, RolloutStep, Strategy};
pub use severity::{Harm, Severity};
pub use workload::{Answer, PlayedSnapshot, Workload};

contract! {
    /// What applying one or more plans will do.
    pub struct Report {
        /// Always 1. Fields and enum values may be added within a version.
        pub report_version: u32,
        /// The worst impact in any plan. It is at least `unknown` if an input is not whole.
        pub verdict: Impact,
        /// The worst severity in any plan. An input that was not read makes it `danger`.
        #[serde(default)]
        pub severity: Severity,
        #[serde(default)]
        pub harms: Vec<Harm>,
        /// The worst effect in one sentence, without a full stop. It also says if an input is not whole.
        pub headline: String,
        /// In the order of the inputs.
        pub plans: Vec<PlanReport>,
        /// Identical findings gathered across resources and plans, worst first.
        pub groups: Vec<Group>,
        /// Inputs that could not be read. The verdict does not cover them.
        pub errors: Vec<Unread>,
        /// How many files of folders and archives were shown to be neither a plan nor a snapshot.
        #[serde(default, skip_serializing_if = "is_zero")]
        pub skipped: u32,
        /// Warnings that belong to no single plan.
        pub warnings: Vec<String>,
        /// What `--fail-on` and `--policy` decided. It is left out if neither was given.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub gate: Option<Gate>,
    }

    /// An input that could not be read.
    pub struct Unread {
        pub name: String,
        pub message: String,
    }

    /// One workspace.
    pub struct PlanReport {
        pub name: String,
        pub status: Status,
        /// The worst impact in this plan. It is at least `unknown` if the plan is not complete.
        pub verdict: Impact,
        /// The worst severity in this plan. A plan that is not complete is `danger`.
        #[serde(default)]
        pub severity: Severity,
        #[serde(default)]
        pub harms: Vec<Harm>,
        pub headline: String,
        pub summary: Summary,
        pub warnings: Vec<String>,
        /// Every change, and any no-op that is moved, imported or has a finding.
        pub resources: Vec<ResourceReport>,
        /// What changed outside Terraform. It describes the past and is never counted.
        pub drift: Vec<Entry>,
        pub outputs: Vec<Entry>,
        pub failed_checks: Vec<FailedCheck>,
        /// Every workload that the plan disturbs, worst first. It is null without a snapshot of its cluster.
        pub workloads: Option<Vec<Workload>>,
        /// The snapshots behind `workloads`, one for each cluster.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub snapshots: Vec<PlayedSnapshot>,
        /// How its apply went. It is left out unless the apply was followed or its log was given.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub apply: Option<Apply>,
    }

    /// Whether the plan shows all that an apply would do.
    #[derive(Copy, Eq, PartialOrd, Ord)]
    pub enum Status {
        #[default]
        Complete,
        /// Targeted, deferred, or text that was cut.
        Incomplete,
        Errored,
    }

    /// Counted as on Terraform's `Plan:` line.
    #[derive(Copy, Eq)]
    pub struct Summary {
        pub add: u32,
        pub change: u32,
        pub destroy: u32,
    }

    /// What Terraform says it will do.
    #[derive(Copy, Eq, PartialOrd, Ord, Hash)]
    pub enum Action {
        Create,
        Update,
        Replace,
        Delete,
        Read,
        Forget,
        #[default]
        NoOp,
        Unrecognised,
        /// The entry is no resource, but an action that the apply invokes.
        Invoke,
    }

    /// Which half of a replacement goes first.
    #[derive(Copy, Eq, Hash)]
    pub enum Order {
        #[default]
        DestroyFirst,
        CreateFirst,
    }

    /// One resource instance, and what the apply does to it.
    pub struct ResourceReport {
        pub address: String,
        /// Terraform's type.
        #[serde(rename = "type", default)]
        pub resource_type: String,
        /// Its block, or the call of its module. Only the command line sets it, beside the configuration.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub source: Option<Source>,
        /// The service that runs its nodes, for a cluster, a pool or an instance group.
        pub platform: Option<String>,
        /// The cluster that it is, or belongs to.
        pub cluster: Option<Cluster>,
        /// Addresses of the clusters and pools, changed or not, that depend on it and that its change harms.
        #[serde(default)]
        pub affects: Vec<String>,
        /// The key of a leftover object that shares its address with the live one.
        pub deposed: Option<String>,
        pub moved_from: Option<String>,
        pub imported: bool,
        /// The name of the cluster, node pool or instance group.
        pub name: Option<String>,
        pub action: Action,
        pub order: Option<Order>,
        pub forces_replacement: Vec<String>,
        /// The worst impact of its changes.
        pub impact: Impact,
        /// Beside a team's findings, the impact of the change itself if no built-in finding states that.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub untold_impact: Option<Impact>,
        #[serde(default)]
        pub severity: Severity,
        /// A guard that makes the apply fail keeps the harms that it holds back.
        #[serde(default)]
        pub harms: Vec<Harm>,
        /// The same diff will come back after the apply.
        pub perpetual: bool,
        /// The apply is expected to fail here; `impact` still says what the plan is trying to do.
        pub apply_fails: bool,
        /// Addresses of the changes that bring this one about, nearest first.
        pub caused_by: Vec<String>,
        /// The chain from the first cause to this resource.
        pub cause_chain: Vec<Cause>,
        /// The changed leaves. A delete lists none.
        pub changes: Vec<Change>,
        /// Worst first.
        pub findings: Vec<Finding>,
        /// Its net change in who can do what, and in what can reach what. Worst first, and at most 64.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub access: Vec<AccessChange>,
        /// The API calls of an updated pool or cluster.
        pub rollout: Option<Rollout>,
        /// Today's size of a pool that is updated or destroyed.
        pub nodes: Option<Range>,
        /// The range of provider versions that could have made this entry.
        pub provider_version: Option<String>,
        /// Names this exact change and its outcome for `--approve`: 24 hex digits.
        #[serde(default)]
        pub fingerprint: String,
        /// The reason for which a reviewer accepted this impact.
        pub accepted: Option<String>,
        /// What really happened, when an apply log follows the plan.
        pub applied: Option<Applied>,
    }

    pub struct Source {
        /// From the working folder.
        pub file: String,
        pub line: usize,
    }

    /// Each part is null if the plan does not show it.
    #[derive(Eq, Hash)]
    pub struct Cluster {
        pub project: Option<String>,
        pub location: Option<String>,
        pub name: Option<String>,
    }

    /// One link in a chain of causes.
    pub struct Cause {
        pub address: String,
        /// The attributes that force its replacement, or by which its update passes the change on.
        pub attributes: Vec<String>,
    }

    /// One changed leaf. Values are text, so that numbers keep their digits.
    pub struct Change {
        pub path: String,
        /// The path with its list elements by name, such as `env "MODE" › value`. It is left out where no
        /// element has a name. It is for people, and any release may word it better.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub name: Option<String>,
        pub before: Option<String>,
        pub after: Option<String>,
        pub before_kind: ValueKind,
        pub after_kind: ValueKind,
        pub forces_replacement: bool,
        /// What this line does, where a rule covers it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub annotation: Option<Annotation>,
        /// Set when the two sides differ only in form, such as order or whitespace.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub remark: Option<String>,
        /// For multi-line text, the changed lines and their neighbours.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub lines: Vec<Line>,
    }

    #[derive(Copy, Eq)]
    pub enum ValueKind {
        #[default]
        Null,
        String,
        Number,
        Bool,
        /// An object or list, written as JSON.
        Json,
        /// Known after apply.
        Unknown,
        Sensitive,
    }

    pub struct Annotation {
        pub rule: String,
        pub impact: Impact,
        #[serde(default)]
        pub severity: Severity,
        pub note: String,
    }

    pub struct Line {
        pub kind: LineKind,
        pub text: String,
    }

    #[derive(Copy, Eq, Hash)]
    pub enum LineKind {
        #[default]
        Same,
        Removed,
        Added,
        /// Stands for unchanged lines that are left out.
        Gap,
    }

    /// What one rule has to say about one resource.
    pub struct Finding {
        /// A stable id; `nodequake rules ID` explains it.
        pub rule: String,
        pub title: String,
        pub explanation: String,
        pub impact: Impact,
        #[serde(default)]
        pub severity: Severity,
        #[serde(default)]
        pub harms: Vec<Harm>,
        /// The apply is expected to fail because of this.
        pub apply_fails: bool,
        /// The diff behind this finding will come back after the apply.
        pub perpetual: bool,
        pub evidence: Evidence,
        /// The attributes behind it.
        pub paths: Vec<String>,
        pub sources: Vec<String>,
        pub remedies: Vec<Remedy>,
    }

    /// How a claim is known. None was tried against a live cluster.
    #[derive(Copy, Eq, Hash)]
    pub enum Evidence {
        #[default]
        Documented,
        /// Read in the provider's or the module's source.
        Source,
        /// Seen by running the provider against a mock of the API.
        Observed,
        /// Reported in a public issue.
        Reported,
        /// Inferred, or resting on something that the plan does not show.
        Likely,
        NotEstablished,
        /// One of the team's own rules says so.
        Team,
        /// The link says that one of its author's rules does. The finding's words are that author's.
        LinkAuthor,
    }

    #[derive(Eq, Hash)]
    pub struct Remedy {
        pub title: String,
        pub text: String,
        /// Something to paste.
        pub code: Option<String>,
        /// `hcl`, `sh` or `yaml`.
        pub language: Option<String>,
        /// What to do in an apply of its own, before the rest of the plan.
        #[serde(default)]
        pub first: Option<String>,
    }

    /// A drifted resource or a changed output.
    pub struct Entry {
        pub address: String,
        pub action: Action,
        pub changes: Vec<Change>,
    }

    pub struct FailedCheck {
        pub address: String,
        pub messages: Vec<String>,
    }

    /// The same finding, caused by the same change, in one or more places.
    pub struct Group {
        pub rule: String,
        pub title: String,
        pub impact: Impact,
        #[serde(default)]
        pub severity: Severity,
        pub apply_fails: bool,
        pub workspaces: u32,
        pub members: Vec<Member>,
    }

    /// Indexes into `plans`, that plan's `resources`, and that resource's `findings`.
    #[derive(Copy, Eq, Hash)]
    pub struct Member {
        pub plan: usize,
        pub resource: usize,
        pub finding: usize,
    }
}

/// `main.tf:12`.
impl fmt::Display for Source {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}:{}", self.file, self.line)
    }
}

impl Evidence {
    pub(crate) fn is_of_a_team(self) -> bool {
        matches!(self, Self::Team | Self::LinkAuthor)
    }

    /// For a team's finding, what follows "breaks".
    pub(crate) fn whose_rule(self) -> &'static str {
        if self == Self::LinkAuthor { "a rule of the link's author" } else { "a rule of the team" }
    }
}

fn is_zero(number: &u32) -> bool {
    *number == 0
}
