//! A finding's title and explanation. A finding keeps only what its facts add to its rule's words, and the two are
//! joined when it is shown.

use itertools::Itertools;

use super::{Finding, LineNote};
use crate::catalog::{Fact, Rule, Words, WordsPart as Part};
use crate::report::Evidence;

#[derive(Clone, Debug, Default)]
pub struct Wording {
    title: Option<String>,
    /// The sentences before and after the rule's `why`.
    before: String,
    after: String,
    /// A rule that may hold, whose `why` and sources take the place of those of the finding's own.
    stands_for: Option<&'static Rule>,
}

impl Finding {
    pub fn title(&self) -> &str {
        self.wording.title.as_deref().unwrap_or(&self.rule.summary)
    }

    pub fn explanation(&self) -> String {
        let parts = [&self.wording.before, &self.explaining_rule().explanation, &self.wording.after];
        parts.into_iter().filter(|part| !part.is_empty()).join(" ")
    }

    pub fn sources(&self) -> Vec<String> {
        self.explaining_rule().source_addresses()
    }

    fn explaining_rule(&self) -> &Rule {
        self.wording.stands_for.unwrap_or(&self.rule)
    }

    /// Adds a fact. Each of its words goes where the rule file puts it, and its remedy comes first.
    pub(crate) fn add(&mut self, fact: impl Fact) {
        self.add_words(fact.words());
    }

    fn add_words(&mut self, mut words: Words) {
        if words.has(Part::Title) {
            self.wording.title = Some(words.take(Part::Title).into());
        }
        if words.has(Part::TitleEnd) {
            self.wording.title = Some(self.title().to_owned() + &words.take(Part::TitleEnd));
        }
        append(&mut self.wording.before, &words.take(Part::Lead));
        append(&mut self.wording.after, &words.take(Part::Say));
        if words.has(Part::Doubt) {
            if self.evidence != Evidence::NotEstablished {
                self.evidence = Evidence::Likely;
            }
            append(&mut self.wording.after, &words.take(Part::Doubt));
        }
        if words.has(Part::RemedyTitle) {
            self.advise(words.take_remedy());
        }
        if let Some(remedy) = self.remedies.first_mut() {
            append(&mut remedy.text, &words.take(Part::Advice));
        }
    }

    pub(in crate::judge) fn stand_for(&mut self, rule: &'static Rule) {
        self.wording.stands_for = Some(rule);
    }

    /// Takes over the explanation and the remedies of a finding on its cause.
    pub(crate) fn explain_by(&mut self, mut cause: Self) {
        append(&mut self.wording.after, &cause.explanation());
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

    /// Whether a reader is told the same by both. Positions in the plan, which a link changes, do not count.
    pub(in crate::judge) fn reads_as(&self, other: &Self) -> bool {
        let outcome = |it: &Self| (it.impact, it.severity(), it.apply_fails, it.perpetual, it.evidence);
        self.rule.id == other.rule.id
            && outcome(self) == outcome(other)
            && self.harms == other.harms
            && self.lines == other.lines
            && self.title() == other.title()
            && self.explanation() == other.explanation()
            && self.remedies == other.remedies
    }
}

impl LineNote {
    pub(crate) fn replace_by(&mut self, fact: impl Fact) {
        self.text = fact.words().take(Part::Note);
    }
}

fn append(text: &mut String, sentence: &str) {
    if !text.is_empty() && !sentence.is_empty() {
        text.push(' ');
    }
    text.push_str(sentence);
}
