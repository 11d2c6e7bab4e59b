//! What one rule has found in one resource.

mod wording;

use std::borrow::Cow;
use std::ops::Deref;
use std::sync::Arc;

use crate::catalog::{Advice, Fact, Rule, Words};
use crate::report::{Evidence, Harm, Impact, Remedy, Severity};
use crate::roll::Timeout;
use wording::Wording;

#[derive(Clone, Debug)]
pub struct Finding {
    pub rule: Origin,
    wording: Wording,
    pub remedies: Vec<Remedy>,
    pub impact: Impact,
    pub harms: Vec<Harm>,
    /// The apply is expected to fail because of this.
    pub apply_fails: bool,
    /// The diff behind it will come back after the apply.
    pub perpetual: bool,
    pub evidence: Evidence,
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

/// The rule behind a finding.
#[derive(Clone, Debug)]
pub enum Origin {
    BuiltIn(&'static Rule),
    /// A team's, as a plan or a link carries it.
    Team(Arc<Rule>),
}

impl Deref for Origin {
    type Target = Rule;

    fn deref(&self) -> &Rule {
        match self {
            Self::BuiltIn(rule) => rule,
            Self::Team(rule) => rule,
        }
    }
}

/// What a finding says of one changed line.
#[derive(Clone, Debug, PartialEq)]
pub struct LineNote {
    /// An index into the resource's changes.
    pub change: usize,
    /// A rule that explains this line better than the finding's own.
    pub rule: Option<&'static str>,
    pub text: Cow<'static, str>,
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

/// What a finding says of workloads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AboutWorkloads {
    pub concern: Concern,
    /// How many workloads it says go down.
    pub down: u32,
    /// How many it says run on, but could not start again.
    pub cannot_restart: u32,
}

/// What troubles those workloads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Concern {
    NotChecked,
    Minor,
    Risk,
    BlockedDrain,
    NoNode,
    Outage,
}

impl Rule {
    /// A finding that starts from one fact. Its title is the rule's summary unless a fact gives another.
    pub fn finding(&'static self, impact: Impact, fact: impl Fact) -> Finding {
        self.finding_in(fact.words(), impact, false)
    }

    /// This is compiled once, and not for each fact.
    #[inline(never)]
    fn finding_in(&'static self, words: Words, impact: Impact, apply_fails: bool) -> Finding {
        let mut finding = Finding { apply_fails, ..self.general_finding(impact) };
        finding.add(words);
        finding
    }

    pub fn general_finding(&'static self, impact: Impact) -> Finding {
        Finding::new(Origin::BuiltIn(self), impact)
    }

    /// A finding that the apply will fail here.
    pub fn failure(&'static self, fact: impl Fact) -> Finding {
        self.finding_in(fact.words(), Impact::None, true)
    }
}

impl Remedy {
    /// Attaches something to paste, if there is anything.
    pub(crate) fn with_code(mut self, language: &str, code: Option<String>) -> Self {
        if code.is_some() {
            self.language = Some(language.into());
            self.code = code;
        }
        self
    }
}

impl Finding {
    pub(super) fn new(rule: Origin, impact: Impact) -> Self {
        let mut remedies = Vec::new();
        if let Some(advice) = &rule.remedy {
            let Advice { title, text, run, first } = advice.0.clone();
            remedies.push(Remedy { title, text, first, ..Remedy::default() }.with_code("sh", run));
        }
        Self {
            evidence: rule.evidence,
            rule,
            wording: Wording::default(),
            remedies,
            impact,
            harms: Vec::new(),
            apply_fails: false,
            perpetual: false,
            lines: Vec::new(),
            is_mild: false,
            is_grave: false,
            leads: false,
            is_avoidable: false,
            timeout: None,
            fails_after_deleting: false,
            mention: None,
            pool_loss: None,
            about_workloads: None,
            rests_on: Vec::new(),
        }
    }

    /// Puts the finding before the resource's others of the same rank.
    pub(crate) fn leading(mut self) -> Self {
        self.leads = true;
        self
    }

    /// Says that the first remedy removes the finding and keeps the edit.
    pub(crate) fn avoidable(mut self) -> Self {
        self.is_avoidable = true;
        self
    }

    /// Has the headline repeat the finding.
    pub(crate) fn mentioned(mut self, mention: Mention) -> Self {
        self.mention = Some(mention);
        self
    }

    /// Says that it depends on the resource at this position, which a link must therefore carry.
    pub(crate) fn resting_on(mut self, position: usize) -> Self {
        self.rests_on.push(position);
        self
    }

    /// Adds harms. Whatever has a harm is at least `disrupted`.
    pub(crate) fn harm(&mut self, harms: &[Harm]) {
        if !harms.is_empty() {
            self.harms = Harm::sorted(self.harms.iter().chain(harms));
            self.impact = self.impact.max(Impact::Disrupted);
        }
    }

    /// Sets how alarming its effect is, where a rule says so.
    pub(crate) fn rate(&mut self, severity: Option<Severity>) {
        if let Some(severity) = severity {
            self.is_mild = severity < Severity::Danger;
            self.is_grave = severity == Severity::Danger;
        }
    }

    /// Puts a remedy that fits this resource before the general one.
    pub(crate) fn advise(&mut self, remedy: impl Into<Option<Remedy>>) {
        if let Some(remedy) = remedy.into() {
            self.remedies.insert(0, remedy);
        }
    }

    /// Attaches something to paste to the first remedy.
    pub(crate) fn paste(&mut self, language: &str, code: impl Into<Option<String>>) {
        if let (Some(remedy), Some(code)) = (self.remedies.first_mut(), code.into()) {
            remedy.language = Some(language.into());
            remedy.code = Some(code);
        }
    }

    pub fn is_of_a_team(&self) -> bool {
        self.evidence.is_of_a_team()
    }

    pub fn severity(&self) -> Severity {
        if self.apply_fails { Severity::Danger } else { self.effect_severity() }
    }

    /// The severity of what the change does, whether or not the apply gets that far.
    pub(crate) fn effect_severity(&self) -> Severity {
        if (self.harms.is_empty() && !self.is_grave) || self.is_mild {
            Severity::of_impact(self.impact)
        } else {
            Severity::Danger
        }
    }
}
