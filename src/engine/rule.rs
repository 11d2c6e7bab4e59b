//! What every rule declares, and how it builds a finding.

use crate::report::facts::{FindingFacts, LineNote, Mention, Private};
use crate::report::{Evidence, Finding, Harm, Impact, Remedy, Severity};

/// The descriptor from which findings, `nodequake rules` and the rule reference are all written.
#[derive(Debug)]
pub struct Rule {
    pub id: &'static str,
    /// The title of a finding that holds for several resources, so it must be true of every one.
    pub summary: &'static str,
    pub explanation: &'static str,
    pub evidence: Evidence,
    pub sources: &'static [&'static str],
    pub remedy: Advice,
}

/// The remedy that holds wherever a rule fires.
#[derive(Clone, Copy, Debug)]
pub struct Advice {
    /// A short imperative.
    pub title: &'static str,
    pub text: &'static str,
}

pub const fn advice(title: &'static str, text: &'static str) -> Advice {
    Advice { title, text }
}

impl Rule {
    pub fn finding(&self, impact: Impact, title: String) -> Finding {
        Finding {
            rule: self.id.into(),
            title,
            explanation: self.explanation.into(),
            impact,
            evidence: self.evidence,
            sources: self.sources.iter().map(|&source| source.into()).collect(),
            remedies: vec![Remedy::plain(self.remedy.title, self.remedy.text)],
            facts: Private(FindingFacts { summary: self.summary, ..FindingFacts::default() }),
            ..Finding::default()
        }
    }

    /// A finding that the apply will fail here.
    pub fn failure(&self, title: String) -> Finding {
        Finding { apply_fails: true, ..self.finding(Impact::None, title) }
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
    /// Names the changed lines behind the finding, and writes `note` on each.
    pub(crate) fn on(mut self, leaves: &[usize], note: &str) -> Self {
        for &change in leaves {
            self.facts.lines.push(LineNote { change, rule: None, text: note.into() });
        }
        self
    }

    /// Puts the finding before the resource's others of the same rank.
    pub(crate) fn leading(mut self) -> Self {
        self.facts.leads = true;
        self
    }

    /// Says that the first remedy removes the finding and keeps the edit.
    pub(crate) fn avoidable(mut self) -> Self {
        self.facts.is_avoidable = true;
        self
    }

    /// Has the headline repeat the finding.
    pub(crate) fn mentioned(mut self, mention: Mention) -> Self {
        self.facts.mention = Some(mention);
        self
    }

    /// Adds harms. Whatever has a harm is at least `disrupted`.
    pub(crate) fn harm(&mut self, harms: &[Harm]) {
        if !harms.is_empty() {
            self.harms = Harm::sorted(self.harms.iter().chain(harms));
            self.impact = self.impact.max(Impact::Disrupted);
        }
    }

    /// Adds what is particular to this resource.
    pub(crate) fn say(&mut self, sentence: impl AsRef<str>) {
        self.explanation.push(' ');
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

    /// The severity of what the change does, whether or not the apply gets that far.
    pub(crate) fn effect_severity(&self) -> Severity {
        if self.harms.is_empty() || self.facts.is_mild {
            Severity::of_impact(self.impact)
        } else {
            Severity::Danger
        }
    }
}
