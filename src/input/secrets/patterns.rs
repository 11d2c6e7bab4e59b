//! Searches text for any of many secrets.
//!
//! A plan can hold far more secrets than there is changed text to search, so the index is a hash
//! table that costs little to build, not an automaton.

use std::collections::{HashMap, HashSet};

use base64::Engine;
use base64::prelude::{BASE64_STANDARD, BASE64_STANDARD_NO_PAD};

use crate::plan::Value;

/// From this length a secret is found anywhere in a string; below it, only as a whole word.
const DISTINCTIVE: usize = 8;
/// Shorter values, such as `1` or `tcp`, are everywhere, so a match would not be a copy.
const SHORTEST: usize = 4;
/// The start of a long secret identifies it.
const PREFIX: usize = 48;
/// The prefix in base64.
const LONGEST: usize = 64;
/// Text that embeds a multi-line secret indents it, so its first lines are sought one by one.
const LINES: usize = 32;
const SHORTEST_LINE: usize = 24;

/// Settings that the rules read, and that say nothing about their owner.
const PUBLIC_TERMS: &[&str] = &[
    "COS_CONTAINERD",
    "UBUNTU_CONTAINERD",
    "SURGE",
    "BLUE_GREEN",
    "NO_SCHEDULE",
    "nvidia.com/gpu",
    "present",
    "default",
    "default-pool",
    "DELETE",
    "PREVENT",
    "ABANDON",
    "PROACTIVE",
    "OPPORTUNISTIC",
];
const CONTINENTS: &[&str] =
    &["africa", "asia", "australia", "europe", "me", "northamerica", "southamerica", "us"];

#[derive(Default)]
pub struct Patterns {
    anywhere: HashSet<Box<[u8]>>,
    words: HashSet<String>,
}

impl Patterns {
    pub fn add(&mut self, secret: &Value, with_short: bool) {
        let Some(text) = secret.as_str_or_digits() else {
            // One secret makes a whole object sensitive, along with the zone or version beside it.
            let members = secret.children().filter(|child| !child.as_str().is_some_and(is_public));
            return members.for_each(|child| self.add(child, with_short));
        };
        let trimmed = text.trim();
        if trimmed.len() < DISTINCTIVE {
            if with_short && trimmed.len() >= SHORTEST && !matches!(trimmed, "true" | "false" | "null") {
                self.words.insert(trimmed.into());
                self.insert(BASE64_STANDARD.encode(text).as_bytes());
            }
            return;
        }
        let start = &trimmed[..trimmed.floor_char_boundary(PREFIX)];
        if self.insert(start.as_bytes()) {
            self.add_encodings(start);
        }
        if trimmed.contains('\n') {
            let lines = trimmed.lines().take(LINES).map(str::trim);
            for line in lines.filter(|line| line.len() >= SHORTEST_LINE && !line.starts_with("-----")) {
                self.insert(&line.as_bytes()[..line.len().min(PREFIX)]);
            }
        }
    }

    fn add_encodings(&mut self, secret: &str) {
        // Inside longer text that is encoded, the groups of three can start at any byte.
        for offset in 0..3 {
            let bytes = &secret.as_bytes()[offset..];
            self.insert(&BASE64_STANDARD_NO_PAD.encode(bytes).as_bytes()[..bytes.len() * 4 / 3]);
        }
        if secret.contains(['"', '\\', '\n', '<', '>', '&']) {
            let json = Value::from(secret).to_json();
            let escaped = &json[1..json.len() - 1];
            self.insert(escaped.as_bytes());
            // As Go, and so `jsonencode`, writes it.
            self.insert(
                escaped.replace('<', r"\u003c").replace('>', r"\u003e").replace('&', r"\u0026").as_bytes(),
            );
        }
    }

    /// Returns whether the pattern is new.
    fn insert(&mut self, pattern: &[u8]) -> bool {
        self.anywhere.insert(pattern[..pattern.len().min(LONGEST)].into())
    }
}

/// A well-known setting, a Google Cloud region or zone, or a GKE version.
fn is_public(text: &str) -> bool {
    let mut parts = text.split('-');
    let is_area = |part: &str| {
        let directions = ["central", "north", "south", "east", "west"];
        let name = part.strip_suffix(|c: char| c.is_ascii_digit()).unwrap_or_default();
        let rest =
            directions.iter().fold(name, |rest, direction| rest.strip_prefix(direction).unwrap_or(rest));
        !name.is_empty() && rest.bytes().all(|byte| byte.is_ascii_digit())
    };
    let is_location = parts.next().is_some_and(|part| CONTINENTS.contains(&part))
        && parts.next().is_some_and(is_area)
        && parts.all(|zone| zone.len() == 1);
    let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
    let is_version =
        text.split_once("-gke.").is_some_and(|(release, build)| is_digits(release) && is_digits(build));
    is_location || is_version || PUBLIC_TERMS.contains(&text)
}

type Opening = [u8; DISTINCTIVE];

pub struct Matcher {
    patterns: Patterns,
    /// For the first bytes of each pattern, a bit for each length that starts with them.
    lengths: HashMap<Opening, u64>,
    /// A bit for each opening. It turns nearly every position away before it reaches `lengths`.
    filter: Vec<u32>,
}

impl Matcher {
    /// `None` if there is nothing to search for.
    pub fn new(patterns: Patterns) -> Option<Self> {
        let mut lengths: HashMap<Opening, u64> = HashMap::new();
        for pattern in &patterns.anywhere {
            if let Some(opening) = pattern.first_chunk() {
                *lengths.entry(*opening).or_default() |= 1 << (pattern.len() - DISTINCTIVE);
            }
        }
        let mut filter = vec![0; (lengths.len() * 8).next_power_of_two()];
        for opening in lengths.keys() {
            let (word, bit) = slot(opening, filter.len());
            filter[word] |= bit;
        }
        (!lengths.is_empty()).then_some(Self { patterns, lengths, filter })
    }

    pub fn finds(&self, text: &str) -> bool {
        self.has_copy(text.as_bytes()) || self.has_word(text)
    }

    fn has_copy(&self, text: &[u8]) -> bool {
        text.array_windows().enumerate().any(|(at, opening)| {
            let (word, bit) = slot(opening, self.filter.len());
            self.filter[word] & bit != 0 && self.starts_with_copy(&text[at..], opening)
        })
    }

    fn starts_with_copy(&self, text: &[u8], opening: &Opening) -> bool {
        let mut lengths = self.lengths.get(opening).copied().unwrap_or(0);
        while lengths != 0 {
            let candidate = text.get(..DISTINCTIVE + lengths.trailing_zeros() as usize);
            if candidate.is_some_and(|candidate| self.patterns.anywhere.contains(candidate)) {
                return true;
            }
            lengths &= lengths - 1;
        }
        false
    }

    fn has_word(&self, text: &str) -> bool {
        let plain = text.split(|c: char| !c.is_alphanumeric());
        let quoted = text.split(|c: char| c.is_whitespace() || "\"'=:,;/".contains(c));
        let is_secret =
            |word: &str| (SHORTEST..DISTINCTIVE).contains(&word.len()) && self.patterns.words.contains(word);
        !self.patterns.words.is_empty() && plain.chain(quoted).chain([text.trim()]).any(is_secret)
    }
}

/// Fibonacci hashing to a word and a bit, in a table whose size is a power of two.
fn slot(opening: &Opening, size: usize) -> (usize, u32) {
    let hash = u64::from_le_bytes(*opening).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((hash >> 35) as usize & (size - 1), 1 << (hash >> 59))
}
