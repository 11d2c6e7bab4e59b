//! The words of a fact that code has established. They stand under `facts` in a rule file, from which
//! `build/facts.rs` declares the fact's type.

use std::borrow::Cow;

use super::template;
use crate::report::Remedy;

/// Where some words go.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    Title,
    /// Follows the title as it is.
    TitleEnd,
    /// A sentence before the rule's `why`.
    Lead,
    /// A sentence after it.
    Say,
    /// The same for a sentence that makes the finding "likely".
    Doubt,
    /// What is written on the changed lines.
    Note,
    RemedyTitle,
    RemedyText,
    RemedyFirst,
    /// A sentence that ends the first remedy.
    Advice,
    /// A piece of another fact's words.
    Phrase,
}

/// Something that code has established.
pub trait Fact: Sized {
    fn words(self) -> Words;

    fn phrase(self) -> String {
        self.words().into_phrase()
    }

    fn remedy(self) -> Remedy {
        self.words().into_remedy()
    }
}

/// A fact with its values filled in. Facts of different types can be kept and compared in this form.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Words(Vec<(Part, Cow<'static, str>)>);

impl Fact for Words {
    fn words(self) -> Words {
        self
    }
}

/// A fact that may not hold.
impl<F: Fact> Fact for Option<F> {
    fn words(self) -> Words {
        self.map(Fact::words).unwrap_or_default()
    }
}

impl Words {
    /// For a rule's own template, once it is filled.
    pub fn of(part: Part, text: impl Into<Cow<'static, str>>) -> Self {
        Self(vec![(part, text.into())])
    }

    /// Each part gets the first of its templates for which there are values. `{a}` stands for the first value.
    #[inline(never)]
    pub(super) fn fill(templates: &[(Part, &'static str)], values: &[Option<&str>]) -> Self {
        let value_of = |name: &str| Some(values[usize::from(name.as_bytes()[0] - b'a')]?.into());
        let mut words = Self::default();
        for &(part, text) in templates {
            if values.is_empty() {
                words.0.push((part, text.into()));
            } else if !words.has(part)
                && let Some(filled) = template::fill(text, &value_of)
            {
                words.0.push((part, filled.into()));
            }
        }
        words
    }

    pub fn has(&self, part: Part) -> bool {
        self.0.iter().any(|(own, _)| *own == part)
    }

    /// It is empty if the fact has no such words.
    pub fn take(&mut self, part: Part) -> Cow<'static, str> {
        let found = self.0.iter_mut().find(|(own, _)| *own == part);
        found.map(|(_, text)| std::mem::take(text)).unwrap_or_default()
    }

    #[inline(never)]
    fn into_phrase(mut self) -> String {
        self.take(Part::Phrase).into()
    }

    #[inline(never)]
    fn into_remedy(mut self) -> Remedy {
        self.take_remedy()
    }

    pub fn take_remedy(&mut self) -> Remedy {
        Remedy {
            title: self.take(Part::RemedyTitle).into(),
            text: self.take(Part::RemedyText).into(),
            first: self.has(Part::RemedyFirst).then(|| self.take(Part::RemedyFirst).into()),
            ..Remedy::default()
        }
    }
}

/// The facts of each folder of `rules`.
pub mod facts {
    use super::{Fact, Part, Words};

    include!(concat!(env!("OUT_DIR"), "/facts.rs"));
}
