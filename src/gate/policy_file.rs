//! Reads a policy from TOML. A slip in a policy would let changes through unseen, so every one that
//! can be noticed is an error.

use serde::Deserialize;
use toml::Spanned;

use super::pattern;
use super::policy::{Policy, Section};
use super::selectors::Selectors;
use crate::catalog;
use crate::catalog::team::TeamRules;
use crate::decode::{NotUnicode, decode};
use crate::groups::Map;
use crate::prose::code;
use crate::report::{Harm, Impact, Severity};

#[derive(Debug, thiserror::Error)]
pub enum PolicyError {
    #[error(transparent)]
    Encoding(#[from] NotUnicode),
    #[error("line {line}: {message}")]
    At { line: usize, message: String },
}

pub struct PolicyFile {
    pub policy: Policy,
    /// Whether a label counts when the pull request's own author added it.
    pub author_may_approve: bool,
    /// The team's files of rules or their folders, from the policy's own folder.
    pub rules: Vec<String>,
    /// Each id that it names and that is not built in, with its line.
    other_ids: Vec<(String, usize)>,
}

impl PolicyFile {
    /// Call this once the team's rules are read.
    pub fn check_ids(&self, own: &TeamRules) -> Result<(), PolicyError> {
        match self.other_ids.iter().find(|(id, _)| own.rules().all(|rule| rule.id != *id)) {
            Some((id, line)) => {
                let message = format!("There is no rule {}. `nodequake rules` lists them.", code(id));
                Err(PolicyError::At { line: *line, message })
            }
            None => Ok(()),
        }
    }
}

struct Slip {
    /// The byte of the file at which the message points.
    offset: usize,
    message: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    version: Option<Spanned<u32>>,
    #[serde(default)]
    author_may_approve: bool,
    #[serde(default)]
    rules: Vec<String>,
    #[serde(default)]
    plans: Vec<FileSection>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct FileSection {
    #[serde(rename = "match")]
    patterns: Spanned<Vec<Spanned<String>>>,
    #[serde(default)]
    block: FileSelectors,
    #[serde(default)]
    allow: FileSelectors,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct FileSelectors {
    severities: Vec<Severity>,
    harms: Vec<Harm>,
    impacts: Vec<Impact>,
    rules: Vec<Spanned<String>>,
    types: Vec<Spanned<String>>,
}

pub fn read_policy(bytes: &[u8]) -> Result<PolicyFile, PolicyError> {
    let text = decode(bytes).strict()?;
    parse(&text).map_err(|Slip { offset, message }| PolicyError::At { line: line_at(&text, offset), message })
}

fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

fn parse(text: &str) -> Result<PolicyFile, Slip> {
    let file: File = toml::from_str(text).map_err(|error| {
        let offset = error.span().map_or(0, |span| span.start);
        Slip { offset, message: format!("This is not a policy: {}.", error.message().trim_end()) }
    })?;
    if let Some(version) = file.version
        && *version.get_ref() != 1
    {
        let message = format!("This policy is version {version}, and this nodequake reads version 1.");
        return Err(Slip { offset: version.span().start, message });
    }
    if file.plans.is_empty() {
        return Err(Slip { offset: 0, message: "This policy has no `[[plans]]` section.".into() });
    }

    let mut sections: Vec<Section> = Vec::new();
    let mut earlier = EarlierPatterns::default();
    let mut other_ids = Vec::new();
    for section in file.plans {
        for id in section.block.rules.iter().chain(&section.allow.rules) {
            if !catalog::has_rule(id.get_ref()) {
                other_ids.push((id.get_ref().clone(), line_at(text, id.span().start)));
            }
        }
        let patterns = patterns(section.patterns, &earlier)?;
        earlier.add(&patterns);
        sections.push(Section {
            patterns,
            block: selectors(section.block)?,
            allow: selectors(section.allow)?,
        });
    }
    Ok(PolicyFile {
        policy: Policy(sections),
        author_may_approve: file.author_may_approve,
        rules: file.rules,
        other_ids,
    })
}

/// By the text before their first `*`, with which whatever they cover must start.
#[derive(Default)]
struct EarlierPatterns(Map<String, Vec<String>>);

impl EarlierPatterns {
    fn add(&mut self, patterns: &[String]) {
        for pattern in patterns {
            let start = without_dot(pattern).split('*').next().unwrap_or_default();
            self.0.get_or_default(start.into()).push(pattern.clone());
        }
    }

    fn covering(&self, new: &str) -> Option<&String> {
        let new = without_dot(new);
        let starts = (0..=new.len()).filter_map(|end| new.get(..end));
        starts
            .filter_map(|start| self.0.get(start))
            .flatten()
            .find(|old| pattern::matches(without_dot(old), new))
    }
}

fn patterns(given: Spanned<Vec<Spanned<String>>>, earlier: &EarlierPatterns) -> Result<Vec<String>, Slip> {
    if given.get_ref().is_empty() {
        return Err(Slip { offset: given.span().start, message: "`match` names no pattern.".into() });
    }
    let mut patterns = Vec::new();
    for new in given.into_inner() {
        if let Some(old) = earlier.covering(new.get_ref()) {
            let (new_code, old_code) = (code(new.get_ref()), code(old));
            let message = format!("{new_code} is never used, because {old_code} comes first. Move it up.");
            return Err(Slip { offset: new.span().start, message });
        }
        patterns.push(new.into_inner());
    }
    Ok(patterns)
}

fn without_dot(pattern: &str) -> &str {
    pattern.strip_prefix("./").unwrap_or(pattern)
}

fn selectors(given: FileSelectors) -> Result<Selectors, Slip> {
    for name in &given.types {
        if !could_be_a_type(name.get_ref()) {
            let message = format!(
                "{} is not a resource type. Give one such as `random_id`, or a pattern such as `random_*`.",
                code(name.get_ref())
            );
            return Err(Slip { offset: name.span().start, message });
        }
    }
    Ok(Selectors {
        severities: given.severities,
        harms: given.harms,
        impacts: given.impacts,
        rules: given.rules.into_iter().map(Spanned::into_inner).collect(),
        types: given.types.into_iter().map(Spanned::into_inner).collect(),
    })
}

/// Any provider may add types, so only the shape can be checked. It tells a type from an address.
fn could_be_a_type(name: &str) -> bool {
    let is_allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || matches!(c, '_' | '-' | '*');
    !name.is_empty() && name.chars().all(is_allowed)
}
