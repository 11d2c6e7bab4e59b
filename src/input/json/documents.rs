//! Finds the JSON among the lines of a log: plans, event streams, and what is left of broken ones.

use serde::de::IgnoredAny;

use super::events::{Event, Events};
use super::wire::Document;
use crate::fields;
use crate::fields::Fault;
use crate::input::Problem;
use crate::input::part::{Content, Form};
use crate::input::secrets::Vault;

/// What opens a plan as Terraform writes it, or with its keys sorted.
const FIRST_KEYS: &[&str] = &[
    "format_version",
    "plan_format_version",
    "terraform_version",
    "resource_changes",
    "action_invocations",
    "applyable",
    "checks",
    "configuration",
    "@level",
    "@module",
];
/// Keys that only a plan or its event stream has. Outside any whole document, they are the remains
/// of one. The last ones are what a plan keeps when it loses all but its end.
const TELLING_KEYS: &[&str] = &[
    "format_version",
    "resource_changes",
    "planned_values",
    "after_unknown",
    "after_sensitive",
    "@module",
    "prior_state",
    "root_module",
    "constant_value",
    "relevant_attributes",
    "applyable",
    "errored",
];
/// The values inside a text plan are indented at least this far.
const VALUE_INDENT: &str = "      ";

#[derive(Default)]
pub struct Documents {
    pub contents: Vec<Content>,
    /// The log without its JSON plans.
    pub rest: String,
    /// Whole JSON that is easily mistaken for a plan, such as state.
    pub look_alike: Option<Problem>,
}

struct Scanner<'a> {
    log: &'a str,
    is_lossy: bool,
    vault: &'a mut Vault,
    found: Documents,
    /// Only the first broken document is reported, since its remains would be reported again.
    has_broken: bool,
    /// Other JSON is not tried before this offset, so that no text is parsed over and over.
    tried_until: usize,
    /// Kept so that a long line of many documents is searched for its end only once.
    line_end: usize,
}

pub fn in_log(log: &str, is_lossy: bool, vault: &mut Vault) -> Documents {
    let log = log.trim_end();
    let found = Documents::default();
    let mut scanner = Scanner { log, is_lossy, vault, found, has_broken: false, tried_until: 0, line_end: 0 };
    let mut at = 0;
    while at < log.len() {
        at = scanner.read_from(at);
    }
    scanner.found.contents.retain(|it| !matches!(it, Content::Events(events) if events.is_only_init()));
    for content in &mut scanner.found.contents {
        // An older Terraform does not list the changes of a saved plan as it applies them.
        if let Content::Events(events) = content
            && events.log.has_begun()
            && events.listing().is_empty()
        {
            *content = Content::Apply(std::mem::take(&mut events.log));
        }
    }
    scanner.found
}

fn has_key_of_a_plan(text: &str) -> bool {
    let is_key = |before: &str| TELLING_KEYS.iter().any(|key| is_quoted_at_end(before, key));
    text.match_indices("\":").any(|(at, _)| is_key(&text[..at]))
}

/// A quote with a backslash before it is inside a string, so its key is not matched here.
fn is_quoted_at_end(text: &str, key: &str) -> bool {
    text.strip_suffix(key).is_some_and(|before| before.ends_with('"'))
}

impl Scanner<'_> {
    /// Reads a document or a line, and returns where it ends.
    fn read_from(&mut self, at: usize) -> usize {
        if at >= self.line_end {
            self.line_end = self.log[at..].find('\n').map_or(self.log.len(), |length| at + length + 1);
        }
        let line = &self.log[at..self.line_end];
        if !line.starts_with(VALUE_INDENT) {
            if let Some(start) = self.opening(at, line)
                && let Some(end) = self.document(start)
            {
                return end;
            }
            if has_key_of_a_plan(line) && !is_in_text_plan(line) {
                self.note_broken(Problem::Fragment);
            }
        }
        self.found.rest.push_str(line);
        at + line.len()
    }

    /// Where JSON opens on this line: at its start, or for a plan, after any prefix.
    fn opening(&self, at: usize, line: &str) -> Option<usize> {
        let first = at + line.len() - line.trim_start_matches([' ', '\t', ',', '[']).len();
        if self.log[first..].starts_with('{') && first >= self.tried_until {
            return Some(first);
        }
        if is_in_text_plan(line) {
            return None;
        }
        let mut braces = line.match_indices('{').map(|(offset, _)| at + offset);
        braces.find(|&brace| opens_plan(&self.log[brace..]))
    }

    /// Returns where the document ends, or `None` if its lines should be read as text.
    fn document(&mut self, start: usize) -> Option<usize> {
        let text = &self.log[start..];
        let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
        let (problem, lines) = match values.next()? {
            Ok(_) => {
                let json = &text[..values.byte_offset()];
                match super::document(json) {
                    Ok(document) => {
                        self.whole(&document, json);
                        return Some(start + json.len());
                    }
                    Err(problem) => (problem, json.lines().count()),
                }
            }
            Err(error) if error.is_eof() => (Problem::Cut, usize::MAX),
            Err(error) => {
                let sound_lines = error.line().saturating_sub(1);
                (Fault::from(error).into(), sound_lines)
            }
        };
        if !opens_plan(text) {
            self.tried_until = start + length_of_lines(text, lines);
            return None;
        }
        if !self.has_broken {
            let lines_before = self.log[..start].matches('\n').count();
            self.note_broken(problem.after_lines(lines_before));
        }
        // A cut plan ends on its own line, and the next line may open another.
        Some(start + length_of_lines(text, lines.max(1)))
    }

    fn whole(&mut self, document: &Document, json: &str) {
        let is_lossy = self.is_lossy && json.contains(char::REPLACEMENT_CHARACTER);
        match super::plan(document, is_lossy, self.vault) {
            Ok(plan) => self.found.contents.push(Content::plan(plan, Form::Json)),
            Err(Problem::Stream) => self.event(json),
            Err(Problem::OtherJson) if wraps_a_plan(json) => self.note_broken(Problem::Wrapped),
            Err(Problem::OtherJson) => {}
            Err(problem @ (Problem::State | Problem::ShownState)) => {
                self.found.look_alike.get_or_insert(problem);
            }
            Err(problem) => self.found.contents.push(Content::Unread(problem)),
        }
    }

    fn event(&mut self, json: &str) {
        let event: Event = fields::parse(json).unwrap_or_default();
        if event.is_debug_log() {
            return;
        }
        let continues =
            matches!(self.found.contents.last(), Some(Content::Events(_))) && !event.opens_a_run();
        if !continues {
            self.found.contents.push(Content::Events(Events::default()));
        }
        if let Some(Content::Events(events)) = self.found.contents.last_mut() {
            events.add(event);
            events.log.hear(&super::apply::event(json));
        }
    }

    fn note_broken(&mut self, problem: Problem) {
        if !self.has_broken {
            self.has_broken = true;
            self.found.contents.push(Content::Unread(problem));
        }
    }
}

/// Whether other JSON holds a plan, as an object or as a string.
fn wraps_a_plan(json: &str) -> bool {
    ["\"resource_changes\"", "\\\"resource_changes\\\"", "will perform the following actions", " to destroy."]
        .iter()
        .any(|mark| json.contains(mark))
}

/// A changed value, or a line of a heredoc, whose symbol a comment moved to the margin.
fn is_in_text_plan(line: &str) -> bool {
    matches!(line.trim_start().as_bytes(), [b'+' | b'-' | b'~' | b'!', b' ', ..])
}

fn opens_plan(text: &str) -> bool {
    let Some(key) = text[1..].trim_start().strip_prefix('"') else { return false };
    // The line may end inside the first key.
    let start =
        key[..key.floor_char_boundary("format_version\n".len())].split('\n').next().unwrap_or_default();
    "format_version".starts_with(start)
        || FIRST_KEYS.iter().any(|first| key.strip_prefix(first).is_some_and(|rest| rest.starts_with('"')))
}

/// The bytes that the first `lines` of `text` take, with their line ends.
fn length_of_lines(text: &str, lines: usize) -> usize {
    text.split_inclusive('\n').take(lines).map(str::len).sum()
}
