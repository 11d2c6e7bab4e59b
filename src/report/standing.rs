//! How bad a resource, a plan or a set of them is. Every front takes its order, colour and badges from here.

use serde::{Deserialize, Serialize};

use super::{
    Applied, Apply, Ending, Finding, Harm, Impact, PlanReport, Report, ResourceReport, SeenWorkloads,
    Severity, Status, labels,
};

/// A short label, and the severity that gives it its colour.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Badge {
    pub topic: Topic,
    pub text: String,
    pub severity: Severity,
}

/// What a badge tells of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Topic {
    /// A plan or an apply fails, or an input is not whole.
    Failure,
    Harm(Harm),
    #[default]
    Other,
}

impl Badge {
    fn new(topic: Topic, text: &str, severity: Severity) -> Self {
        Self { topic, text: text.into(), severity }
    }

    pub fn of_caveat(caveat: Caveat) -> Self {
        Self::new(Topic::Failure, caveat.text(), Severity::Danger)
    }

    fn of_mishap(mishap: Mishap) -> Self {
        let topic = if mishap == Mishap::NodesWent { Topic::Other } else { Topic::Failure };
        Self::new(topic, mishap.text(), mishap.severity())
    }

    fn of_harm(harm: Harm, severity: Severity) -> Self {
        Self::new(Topic::Harm(harm), labels::harm(harm), severity)
    }

    pub fn of_impact(impact: Impact) -> Self {
        Self::new(Topic::Other, labels::impact(impact), Severity::of_impact(impact))
    }

    /// `disrupted` is also the impact of what a rule calls a risk without naming a harm, such as a new owner.
    fn of_risk(severity: Severity) -> Self {
        Self::new(Topic::Other, "Needs review", severity)
    }

    fn of_team_rule(severity: Severity) -> Self {
        Self::new(Topic::Other, "Team rule", severity)
    }

    /// For a change that touches nothing by itself but brings another about. It must not look harmless.
    fn cause() -> Self {
        Self::new(Topic::Other, "Cause", Severity::Unassessed)
    }

    pub fn of_outcome(severity: Severity) -> Self {
        Self::new(Topic::Other, "Outcome", severity)
    }

    pub fn of_finding(finding: &Finding) -> Self {
        if finding.apply_fails {
            return Self::of_caveat(Caveat::ApplyFails);
        }
        if finding.is_of_a_team() {
            return Self::of_team_rule(finding.severity);
        }
        if let Some(about) = finding.facts.about_workloads {
            return Self::new(Topic::Other, about.badge, finding.severity.max(Severity::Unassessed));
        }
        if let Some(harm) = Harm::ALL.iter().find(|harm| finding.harms.contains(harm))
            && finding.impact < Impact::NodesRecreatedLater
        {
            return Self::of_harm(*harm, finding.severity);
        }
        if finding.impact == Impact::Disrupted {
            return Self::of_risk(finding.severity);
        }
        // A warning, such as of a timeout, has no impact of its own but is no good news.
        if finding.impact == Impact::None && finding.paths.is_empty() {
            return Self::new(Topic::Other, "Note", Severity::Unassessed);
        }
        Self { severity: finding.severity, ..Self::of_impact(finding.impact) }
    }
}

/// What must be said before an impact, because the impact alone could read as the whole answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Caveat {
    ApplyFails,
    Incomplete,
    Unread,
    Errored,
}

impl Caveat {
    pub fn text(self) -> &'static str {
        match self {
            Self::ApplyFails => "Apply will fail",
            Self::Incomplete => "Plan incomplete",
            Self::Unread => "Input not read",
            Self::Errored => "Plan errored",
        }
    }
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
    fn of_resource(applied: &Applied) -> Option<Self> {
        if applied.error.is_some() {
            return Some(if applied.timed_out { Self::TimedOut } else { Self::Failed });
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

    fn text(self) -> &'static str {
        match self {
            Self::NodesWent => "Nodes went unforeseen",
            Self::WorkloadsSuffered => "Workloads in trouble",
            Self::Unfinished => "Apply not finished",
            Self::TimedOut => "Apply timed out",
            Self::Failed => "Apply failed",
        }
    }

    fn severity(self) -> Severity {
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

    pub fn of_resource(resource: &ResourceReport) -> Self {
        let mishap = resource.applied.as_ref().and_then(Mishap::of_resource);
        Self {
            severity: resource.severity,
            mishap,
            effect_severity: resource.facts.effect_severity,
            caveat: resource.apply_fails.then_some(Caveat::ApplyFails),
            impact: resource.impact,
            harms: resource.harms.clone(),
            is_only_a_cause: resource.facts.is_only_a_cause && mishap.is_none(),
            team_rule: resource.findings.iter().filter(|it| it.is_of_a_team()).map(|it| it.severity).max(),
        }
    }

    pub fn of_plan(plan: &PlanReport) -> Self {
        let mut standing = Self::CALM;
        for resource in &plan.resources {
            standing.include(&Self::of_resource(resource));
        }
        standing.include_plan(plan);
        // A plan also holds whatever its causes bring about.
        Self { is_only_a_cause: false, ..standing }
    }

    pub fn of_report(report: &Report) -> Self {
        let mut standing = Self::CALM;
        for plan in &report.plans {
            standing.include(&Self::of_plan(plan));
        }
        if !report.errors.is_empty() {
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
    pub fn include_plan(&mut self, plan: &PlanReport) {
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

    /// The severity whose colour it is drawn in.
    pub fn colour(&self) -> Severity {
        if self.is_only_a_cause {
            return Badge::cause().severity;
        }
        self.mishap.map_or(self.severity, |mishap| mishap.severity().max(self.severity))
    }

    pub fn badges(&self) -> Vec<Badge> {
        if self.is_only_a_cause {
            return vec![Badge::cause()];
        }
        let mut badges = Vec::from_iter(self.mishap.map(Badge::of_mishap));
        let has_come_true = self.caveat == Some(Caveat::ApplyFails) && self.mishap >= Some(Mishap::TimedOut);
        if !has_come_true {
            badges.extend(self.caveat.map(Badge::of_caveat));
        }
        // Beside bad news, a calm impact could be taken for the answer. Harms and a team's rule say
        // more than "disrupted", and harms say what a deletion does.
        let would_mislead = self.has_bad_news() && Severity::of_impact(self.impact) == Severity::Calm;
        let is_told = match self.impact {
            Impact::Disrupted => !self.harms.is_empty() || self.team_rule.is_some(),
            Impact::ResourceDestroyed => !self.harms.is_empty(),
            _ => false,
        };
        if self.impact == Impact::Disrupted && !is_told {
            badges.push(Badge::of_risk(self.effect_severity));
        } else if !would_mislead && !is_told {
            badges.push(Badge::of_impact(self.impact));
        }
        for harm in Harm::ALL {
            let goes_without_saying = *harm == Harm::Downtime && self.impact == Impact::ClusterDestroyed;
            if self.harms.contains(harm) && !goes_without_saying {
                badges.push(Badge::of_harm(*harm, self.effect_severity));
            }
        }
        badges.extend(self.team_rule.map(Badge::of_team_rule));
        badges
    }

    /// The badges on one line: "Plan errored · Nodes recreated".
    pub fn text(&self) -> String {
        self.badges().into_iter().map(|badge| badge.text).collect::<Vec<_>>().join(" · ")
    }
}
