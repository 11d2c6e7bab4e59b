//! Searches text for copies of known secrets, and decides which matches are only coincidence.

use std::collections::HashSet;
use std::ops::Range;

use aho_corasick::{AhoCorasick, AhoCorasickKind, Match};

use super::encodings::{decodings, in_base64, without_white_space};
use super::known::Origin;
use super::ordinary::{is_ordinary, is_word_with_digits};

/// A shorter word is a copy only where it stands alone: `main` is not in `domain`.
const SHORTEST_INSIDE_WORDS: usize = 8;
/// With digits or signs in it, a shorter value is distinct enough, as in `mysql -phunter2`.
const SHORTEST_MIXED_INSIDE_WORDS: usize = 6;
/// The start of a longer secret identifies it, and keeps the automaton small.
const LONGEST_PATTERN: usize = 96;

/// Where a match counts as a copy.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reach {
    Everywhere,
    /// A password that is a plain word, such as `postgres`, can also be a name.
    OutsideStructure,
    /// An ordinary value is public if the structure shows it anyway, and a secret otherwise.
    UnlessInStructure,
    Nowhere,
}

impl Reach {
    fn of(secret: &str, origin: Origin) -> Self {
        match origin {
            _ if !is_ordinary(secret) => Self::Everywhere,
            Origin::Named | Origin::Marked => Self::UnlessInStructure,
            Origin::Password if secret.chars().all(char::is_alphabetic) => Self::OutsideStructure,
            Origin::Password | Origin::Identifier => Self::Everywhere,
        }
    }
}

/// What kind of text is searched.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Context {
    Structure,
    FreeText,
}

pub enum Copies {
    /// The plain copies. Masking these spans leaves none.
    At(Vec<Range<usize>>),
    /// A copy is encoded or long, so there is no telling where it ends.
    Somewhere,
}

impl Copies {
    pub fn is_empty(&self) -> bool {
        matches!(self, Self::At(spans) if spans.is_empty())
    }
}

struct Pattern {
    /// An index into `reaches`.
    secret: usize,
    /// The pattern is the whole secret as it is written.
    is_exact: bool,
    must_stand_alone: bool,
}

pub struct Search {
    /// `None` if it could not be built, which takes gigabytes of secrets. Everything is masked then.
    automaton: Option<AhoCorasick>,
    patterns: Vec<Pattern>,
    reaches: Vec<Reach>,
}

impl Search {
    pub fn new(secrets: &[(&str, Origin)]) -> Self {
        let mut texts: Vec<String> = Vec::new();
        let mut patterns = Vec::new();
        for (index, &(secret, _)) in secrets.iter().enumerate() {
            let mut add = |text: &str, is_secret_itself: bool| {
                let start = &text[..text.floor_char_boundary(LONGEST_PATTERN)];
                let is_exact = is_secret_itself && start.len() == text.len();
                patterns.push(Pattern { secret: index, is_exact, must_stand_alone: must_stand_alone(text) });
                texts.push(start.into());
            };
            add(secret, true);
            let squeezed = without_white_space(secret);
            if squeezed != secret && squeezed.len() >= SHORTEST_INSIDE_WORDS {
                add(&squeezed, false);
            }
            for form in in_base64(secret) {
                patterns.push(Pattern { secret: index, is_exact: false, must_stand_alone: false });
                texts.push(form);
            }
        }
        let automaton =
            AhoCorasick::builder().kind(Some(AhoCorasickKind::NoncontiguousNFA)).build(texts).ok();
        let reaches = secrets.iter().map(|&(secret, origin)| Reach::of(secret, origin)).collect();
        Self { automaton, patterns, reaches }
    }

    pub fn depends_on_structure(&self) -> bool {
        self.reaches.contains(&Reach::UnlessInStructure)
    }

    /// Stops searching for the ordinary values that this part of the structure shows.
    pub fn note_structure(&mut self, text: &str) {
        let shown: Vec<usize> = self
            .matches(text, Context::FreeText)
            .map(|found| &self.patterns[found.pattern()])
            .filter(|pattern| pattern.is_exact)
            .map(|pattern| pattern.secret)
            .collect();
        for secret in shown {
            if self.reaches[secret] == Reach::UnlessInStructure {
                self.reaches[secret] = Reach::Nowhere;
            }
        }
    }

    pub fn copies(&self, text: &str, context: Context) -> Copies {
        if self.automaton.is_none() {
            return Copies::Somewhere;
        }
        if self.patterns.is_empty() {
            return Copies::At(Vec::new());
        }
        let mut spans = Vec::new();
        let mut plain_secrets = HashSet::new();
        for found in self.matches(text, context) {
            if !self.patterns[found.pattern()].is_exact {
                return Copies::Somewhere;
            }
            plain_secrets.insert(self.patterns[found.pattern()].secret);
            add_span(&mut spans, found.range());
        }
        // One secret may be in the text both plain and encoded.
        let has_both =
            !spans.is_empty() && self.has_encoded_copy(&blanked(text, &spans), context, &HashSet::new());
        if has_both || self.has_encoded_copy(text, context, &plain_secrets) {
            return Copies::Somewhere;
        }
        Copies::At(spans)
    }

    fn has_encoded_copy(&self, text: &str, context: Context, ignored: &HashSet<usize>) -> bool {
        let has_copy = |text: &str| {
            self.matches(text, context).any(|found| !ignored.contains(&self.patterns[found.pattern()].secret))
        };
        let has_wrapped_copy = |text: &str| text.contains('\n') && has_copy(&without_white_space(text));
        has_wrapped_copy(text) || decodings(text).iter().any(|text| has_copy(text) || has_wrapped_copy(text))
    }

    /// The matches that count, in the order in which they end.
    fn matches(&self, text: &str, context: Context) -> impl Iterator<Item = Match> {
        let all = self.automaton.iter().flat_map(move |automaton| automaton.find_overlapping_iter(text));
        all.filter(move |found| {
            let pattern = &self.patterns[found.pattern()];
            let is_in_reach = match self.reaches[pattern.secret] {
                Reach::Everywhere => true,
                Reach::OutsideStructure | Reach::UnlessInStructure => context == Context::FreeText,
                Reach::Nowhere => false,
            };
            is_in_reach && (!pattern.must_stand_alone || stands_alone(text, found.range()))
        })
    }
}

fn must_stand_alone(secret: &str) -> bool {
    let is_mixed = is_word_with_digits(secret) || !is_ordinary(secret);
    secret.len() < if is_mixed { SHORTEST_MIXED_INSIDE_WORDS } else { SHORTEST_INSIDE_WORDS }
}

fn stands_alone(text: &str, span: Range<usize>) -> bool {
    let before = &text[..span.start];
    // MySQL's clients take their password as `-pPASSWORD`.
    let starts_word = !before.ends_with(char::is_alphanumeric) || before.ends_with(" -p");
    starts_word && !text[span.end..].starts_with(char::is_alphanumeric)
}

/// Adds a span that ends no earlier than the others, joined with those that it overlaps.
pub fn add_span(spans: &mut Vec<Range<usize>>, mut span: Range<usize>) {
    while let Some(last) = spans.pop_if(|last| last.end > span.start) {
        span.start = span.start.min(last.start);
    }
    spans.push(span);
}

/// The text with NULs in place of the spans, which are in order and apart. Offsets stay as they are.
pub fn blanked(text: &str, spans: &[Range<usize>]) -> String {
    let mut rest = String::with_capacity(text.len());
    for span in spans {
        rest.push_str(&text[rest.len()..span.start]);
        rest.push_str(&"\0".repeat(span.len()));
    }
    rest.push_str(&text[rest.len()..]);
    rest
}
