//! How bad a resource, a plan or a set of them is. Every front takes its order from here.

use serde::{Deserialize, Serialize};

use super::{PlanResult, ResourceResult, Results};
use crate::report::{Apply, Ending, Harm, Impact, SeenWorkloads, Severity, Status};

/// What must be said before an impact, because the impact alone could read as the whole answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Caveat {
    ApplyFails,
    Incomplete,
    Unread,
    Errored,
}

/// How an apply went worse than its plan foretold. A greater value is worse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Mishap {
    NodesWent,
    WorkloadsSuffered,
    Unfinished,
    TimedOut,
    Failed,
}

impl Mishap {
    fn of_resource(resource: &ResourceResult) -> Option<Self> {
        let applied = resource.applied.as_ref()?;
        if resource.was_refused {
            return Some(Self::Failed);
        }
        if applied.error.is_some() {
            return Some(if applied.timed_out { Self::TimedOut } else { Self::Unfinished });
        }
        applied.nodes.as_ref()?.went_unforeseen().then_some(Self::NodesWent)
    }

    fn of_plan(apply: &Apply) -> Option<Self> {
        let has_trouble = |seen: &SeenWorkloads| !seen.down.is_empty() || !seen.not_recovered.is_empty();
        match apply.ending {
            Ending::Failed => Some(Self::Failed),
            Ending::Interrupted | Ending::Unfinished => Some(Self::Unfinished),
            Ending::Complete => apply.workloads.iter().any(has_trouble).then_some(Self::WorkloadsSuffered),
        }
    }

    pub fn severity(self) -> Severity {
        if self == Self::NodesWent { Severity::Caution } else { Severity::Danger }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Standing {
    pub severity: Severity,
    /// The severity of what the changes do, leaving the caveat aside.
    pub effect_severity: Severity,
    pub caveat: Option<Caveat>,
    pub mishap: Option<Mishap>,
    pub impact: Impact,
    pub harms: Vec<Harm>,
    pub is_only_a_cause: bool,
    /// The severity of the worst finding of a team's rules.
    pub team_rule: Option<Severity>,
}

impl Default for Standing {
    fn default() -> Self {
        Self::CALM
    }
}

impl Standing {
    /// The standing of no change at all.
    pub const CALM: Self = Self {
        severity: Severity::Calm,
        effect_severity: Severity::Calm,
        caveat: None,
        mishap: None,
        impact: Impact::None,
        harms: Vec::new(),
        is_only_a_cause: false,
        team_rule: None,
    };

    pub fn of_resource(resource: &ResourceResult) -> Self {
        let mishap = Mishap::of_resource(resource);
        Self {
            severity: resource.severity,
            mishap,
            effect_severity: resource.effect_severity,
            caveat: resource.apply_fails.then_some(Caveat::ApplyFails),
            impact: resource.impact,
            harms: resource.harms.clone(),
            is_only_a_cause: resource.is_only_a_cause && mishap.is_none(),
            team_rule: resource.findings.iter().filter(|it| it.is_of_a_team()).map(|it| it.severity()).max(),
        }
    }

    pub fn of_plan(plan: &PlanResult) -> Self {
        let mut standing = Self::CALM;
        for resource in &plan.resources {
            standing.include(&Self::of_resource(resource));
        }
        standing.include_plan(plan);
        // A plan also holds whatever its causes bring about.
        Self { is_only_a_cause: false, ..standing }
    }

    pub fn of_results(results: &Results) -> Self {
        let mut standing = Self::CALM;
        for plan in &results.plans {
            standing.include(&Self::of_plan(plan));
        }
        if !results.errors.is_empty() {
            standing.include_caveat(Caveat::Unread);
        }
        standing
    }

    /// Becomes the worse of the two in each respect.
    pub fn include(&mut self, other: &Self) {
        self.severity = self.severity.max(other.severity);
        self.effect_severity = self.effect_severity.max(other.effect_severity);
        self.caveat = self.caveat.max(other.caveat);
        self.mishap = self.mishap.max(other.mishap);
        self.impact = self.impact.max(other.impact);
        self.team_rule = self.team_rule.max(other.team_rule);
        if !other.harms.is_empty() {
            self.harms = Harm::sorted(self.harms.iter().chain(&other.harms));
        }
        let does_nothing_itself = self.impact == Impact::None && !self.has_bad_news();
        self.is_only_a_cause = does_nothing_itself && (self.is_only_a_cause || other.is_only_a_cause);
    }

    /// Adds what holds for a plan as a whole, and for none of its resources.
    pub fn include_plan(&mut self, plan: &PlanResult) {
        self.mishap = self.mishap.max(plan.apply.as_ref().and_then(Mishap::of_plan));
        if let Some(mishap) = self.mishap {
            self.severity = self.severity.max(mishap.severity());
            self.is_only_a_cause = false;
        }
        match plan.status {
            Status::Complete => {}
            Status::Incomplete => self.include_caveat(Caveat::Incomplete),
            Status::Errored => self.include_caveat(Caveat::Errored),
        }
    }

    fn include_caveat(&mut self, caveat: Caveat) {
        self.caveat = self.caveat.max(Some(caveat));
        self.severity = Severity::Danger;
        self.is_only_a_cause = false;
    }

    /// Whether something must be said before the impact.
    pub fn has_bad_news(&self) -> bool {
        self.caveat.is_some() || self.mishap.is_some()
    }

    /// A greater value is listed first. Within a severity, real harm comes before a plan that is only not
    /// whole. Lost data ranks with a lost cluster, since neither comes back.
    pub fn rank(&self) -> impl Ord + use<> {
        let does_harm = self.effect_severity == Severity::Danger;
        let is_for_good = self.impact == Impact::ClusterDestroyed || self.harms.contains(&Harm::DataLoss);
        (self.severity, does_harm, is_for_good, self.caveat, self.impact)
    }

    /// What was not read could be anything.
    pub fn verdict(&self) -> Impact {
        let is_whole = self.caveat.is_none_or(|caveat| caveat == Caveat::ApplyFails);
        if is_whole { self.impact } else { self.impact.max(Impact::Unknown) }
    }
}
