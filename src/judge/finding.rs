//! What one rule has found in one resource.

use std::borrow::Cow;

use crate::catalog::{Fact, Rule, Words, WordsPart as Part};
use crate::report::{Evidence, Harm, Impact, Remedy, Severity};
use crate::roll::Timeout;

#[derive(Clone, Debug, Default)]
pub struct Finding {
    pub rule: String,
    pub title: String,
    pub explanation: String,
    pub sources: Vec<String>,
    pub remedies: Vec<Remedy>,
    pub impact: Impact,
    pub harms: Vec<Harm>,
    /// The apply is expected to fail because of this.
    pub apply_fails: bool,
    /// The diff behind it will come back after the apply.
    pub perpetual: bool,
    pub evidence: Evidence,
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
    /// Such as "Stays down".
    pub badge: &'static str,
    /// How many workloads it says go down.
    pub down: u32,
    /// How many it says run on, but could not start again.
    pub cannot_restart: u32,
}

impl Rule {
    /// A finding that starts from one fact. Its title is the rule's summary unless a fact gives another.
    pub fn finding(&self, impact: Impact, fact: impl Fact) -> Finding {
        let mut finding = self.general_finding(impact);
        finding.add(fact);
        finding
    }

    pub fn general_finding(&self, impact: Impact) -> Finding {
        let mut remedies = Vec::new();
        if let Some(advice) = self.remedy.as_ref().map(|remedy| &remedy.0) {
            let remedy = Remedy::plain(&advice.title, &advice.text).with_code("sh", advice.run.clone());
            remedies.push(Remedy { first: advice.first.clone(), ..remedy });
        }
        Finding {
            rule: self.id.clone(),
            title: self.summary.clone(),
            explanation: self.explanation.clone(),
            impact,
            evidence: self.evidence,
            sources: self.source_addresses(),
            remedies,
            summary: self.summary.clone(),
            ..Finding::default()
        }
    }

    /// A finding that the apply will fail here.
    pub fn failure(&self, fact: impl Fact) -> Finding {
        Finding { apply_fails: true, ..self.finding(Impact::None, fact) }
    }
}

impl Remedy {
    pub(crate) fn plain(title: &str, text: &str) -> Self {
        Self { title: title.into(), text: text.into(), ..Self::default() }
    }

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
    /// Adds a fact. Each of its words goes where the rule file puts it, and its remedy comes first.
    pub(crate) fn add(&mut self, fact: impl Fact) {
        self.add_words(fact.words());
    }

    fn add_words(&mut self, mut words: Words) {
        if words.has(Part::Title) {
            self.title = words.take(Part::Title).into();
        }
        self.title += &words.take(Part::TitleEnd);
        if words.has(Part::Lead) {
            self.explanation = format!("{} {}", words.take(Part::Lead), self.explanation);
        }
        if words.has(Part::Say) {
            self.say(words.take(Part::Say));
        }
        if words.has(Part::Doubt) {
            self.doubt(&words.take(Part::Doubt));
        }
        if words.has(Part::RemedyTitle) {
            self.advise(words.take_remedy());
        }
        if words.has(Part::Advice) {
            self.add_to_remedy(&words.take(Part::Advice));
        }
    }

    /// Takes over the explanation and the remedies of a finding on its cause.
    pub(crate) fn explain_by(&mut self, mut cause: Self) {
        self.say(cause.explanation);
        cause.remedies.retain(|remedy| !self.remedies.contains(remedy));
        self.remedies.splice(0..0, cause.remedies);
    }

    /// Names the changed lines behind the finding, and writes the fact's note on each.
    pub(crate) fn on(self, leaves: &[usize], fact: impl Fact) -> Self {
        self.noting(leaves, fact.words())
    }

    fn noting(mut self, leaves: &[usize], mut words: Words) -> Self {
        let note = words.take(Part::Note);
        for &change in leaves {
            self.lines.push(LineNote { change, rule: None, text: note.clone() });
        }
        self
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

    /// Adds what is particular to this resource.
    pub(crate) fn say(&mut self, sentence: impl AsRef<str>) {
        if !self.explanation.is_empty() {
            self.explanation.push(' ');
        }
        self.explanation.push_str(sentence.as_ref());
    }

    /// Marks the finding as resting on something that the plan does not show.
    pub(crate) fn doubt(&mut self, why: &str) {
        if self.evidence != Evidence::NotEstablished {
            self.evidence = Evidence::Likely;
        }
        self.say(why);
    }

    /// Puts a remedy that fits this resource before the general one.
    pub(crate) fn advise(&mut self, remedy: impl Into<Option<Remedy>>) {
        if let Some(remedy) = remedy.into() {
            self.remedies.insert(0, remedy);
        }
    }

    /// Adds a sentence to the first remedy.
    pub(crate) fn add_to_remedy(&mut self, sentence: &str) {
        if let Some(remedy) = self.remedies.first_mut() {
            remedy.text.push(' ');
            remedy.text.push_str(sentence);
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

    /// Whether a reader is told the same by both. Positions in the plan, which a link changes, do not count.
    pub(super) fn reads_as(&self, other: &Self) -> bool {
        (&self.rule, &self.title, &self.explanation, &self.sources, &self.remedies, &self.lines)
            == (&other.rule, &other.title, &other.explanation, &other.sources, &other.remedies, &other.lines)
            && (self.impact, &self.harms, self.severity(), self.apply_fails, self.perpetual, self.evidence)
                == (
                    other.impact,
                    &other.harms,
                    other.severity(),
                    other.apply_fails,
                    other.perpetual,
                    other.evidence,
                )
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

impl LineNote {
    pub(crate) fn replace_by(&mut self, fact: impl Fact) {
        self.text = fact.words().take(Part::Note);
    }
}
