//! The short labels beside a resource, a finding or a plan, and their colours.

use serde::{Deserialize, Serialize};

use super::labels;
use crate::judge::{Concern, Finding};
use crate::report::{Harm, Impact, Severity};
use crate::results::{Caveat, Mishap, Standing};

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
            return Self::of_team_rule(finding.severity());
        }
        if let Some(about) = finding.about_workloads {
            let text = match about.concern {
                Concern::NotChecked => "Not checked",
                Concern::Minor => "Note",
                Concern::Outage => "Downtime",
                Concern::Risk => "At risk",
                Concern::BlockedDrain => "Drain blocked",
                Concern::NoNode => "No node",
            };
            return Self::new(Topic::Other, text, finding.severity().max(Severity::Unassessed));
        }
        if let Some(harm) = Harm::ALL.iter().find(|harm| finding.harms.contains(harm))
            && finding.impact < Impact::NodesRecreatedLater
        {
            return Self::of_harm(*harm, finding.severity());
        }
        if finding.impact == Impact::Disrupted {
            return Self::of_risk(finding.severity());
        }
        // A warning, such as of a timeout, has no impact of its own but is no good news.
        if finding.impact == Impact::None && finding.lines.is_empty() {
            return Self::new(Topic::Other, "Note", Severity::Unassessed);
        }
        Self { severity: finding.severity(), ..Self::of_impact(finding.impact) }
    }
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

impl Mishap {
    fn text(self) -> &'static str {
        match self {
            Self::NodesWent => "Nodes went unforeseen",
            Self::WorkloadsSuffered => "Workloads in trouble",
            Self::Unfinished => "Apply not finished",
            Self::TimedOut => "Apply timed out",
            Self::Failed => "Apply failed",
        }
    }
}

impl Standing {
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
