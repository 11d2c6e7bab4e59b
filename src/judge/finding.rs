//! Builds a finding from a rule.

use crate::catalog::{Fact, Rule, Words, WordsPart as Part};
use crate::report::facts::{FindingFacts, LineNote, Mention, Private};
use crate::report::{Evidence, Finding, Harm, Impact, Remedy, Severity};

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
            facts: Private(FindingFacts { summary: self.summary.clone(), ..FindingFacts::default() }),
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
            self.facts.lines.push(LineNote { change, rule: None, text: note.clone() });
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

    /// Says that it depends on the resource at this position, which a link must therefore carry.
    pub(crate) fn resting_on(mut self, position: usize) -> Self {
        self.facts.rests_on.push(position);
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
            self.facts.is_mild = severity < Severity::Danger;
            self.facts.is_grave = severity == Severity::Danger;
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

    /// The severity of what the change does, whether or not the apply gets that far.
    pub(crate) fn effect_severity(&self) -> Severity {
        if (self.harms.is_empty() && !self.facts.is_grave) || self.facts.is_mild {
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
