//! Learns the prefixes of tools that are not known by their shape. Terraform starts its marks at the
//! margin, so whatever stands before one is a prefix.

use std::collections::BTreeSet;

use super::Stream;
use crate::groups::Map;
use crate::input::part::Unit;
use crate::input::text::{Mark, is_inside_an_entry};

/// Longer than the path of any unit, and short enough that each line takes little work.
const LONGEST_PREFIX: usize = 200;

#[derive(Default)]
struct Prefix {
    /// It stands before a mark that prose does not quote, and that must not be missed.
    is_certain: bool,
    lines: usize,
    stream: Option<usize>,
}

#[derive(Default)]
struct Prefixes<'a> {
    known: Map<&'a str, Prefix>,
    lengths: BTreeSet<usize>,
}

/// One stream for each prefix that several lines share, and one for the rest.
pub fn split(stream: Stream) -> Vec<Stream> {
    let mut prefixes = Prefixes::learn(&stream.text);
    if prefixes.known.is_empty() {
        return vec![stream];
    }
    // A prefix that only one line has changes from line to line, or is prose that quotes a mark.
    let has_hidden_lines = prefixes.known.values().any(|prefix| prefix.is_certain && prefix.lines == 1);
    prefixes.known = prefixes.known.into_iter().filter(|(_, prefix)| prefix.lines > 1).collect();

    let mut streams = vec![Stream { unit: stream.unit.clone(), text: String::new(), has_hidden_lines }];
    for line in stream.text.lines() {
        let (position, text) = match prefixes.find(line) {
            Some((length, prefix)) => {
                let position = *prefix.stream.get_or_insert_with(|| {
                    let unit = inner_unit(&stream.unit, &line[..length]);
                    streams.push(Stream { unit, text: String::new(), has_hidden_lines: false });
                    streams.len() - 1
                });
                (position, line.get(length + 1..).unwrap_or_default())
            }
            None => (0, line),
        };
        streams[position].text.extend([text, "\n"]);
    }
    streams
}

fn inner_unit(outer: &Unit, prefix: &str) -> Unit {
    let name = prefix.trim_matches(|c: char| c.is_whitespace() || "[]:|>".contains(c));
    Unit { name: format!("{} {name}", outer.name).trim().into(), is_workspace: outer.is_workspace }
}

impl<'a> Prefixes<'a> {
    fn learn(text: &'a str) -> Self {
        let mut prefixes = Self::default();
        for line in text.lines() {
            prefixes.learn_from(line);
        }
        if !prefixes.known.is_empty() {
            for line in text.lines() {
                if let Some((_, prefix)) = prefixes.find(line) {
                    prefix.lines += 1;
                }
            }
        }
        prefixes
    }

    fn learn_from(&mut self, line: &'a str) {
        if line.is_empty() || is_inside_an_entry(line) || Mark::of(line).is_some() {
            return;
        }
        let head = &line[..line.floor_char_boundary(LONGEST_PREFIX)];
        for (space, _) in head.match_indices([' ', '\t']) {
            let (prefix, rest) = line.split_at(space);
            if prefix.is_empty() || prefix.ends_with([' ', '\t']) {
                continue;
            }
            let is_label = prefix.ends_with([']', ':', '|', '>']);
            let is_certain = match Mark::of(rest) {
                Some(mark) if mark.is_unmistakable() => true,
                Some(Mark::Diff | Mark::Totals(_) | Mark::Legend | Mark::Trailer)
                    if prefix.ends_with([']', '|']) =>
                {
                    true
                }
                Some(Mark::Listing { .. } | Mark::NoChanges | Mark::Outputs) => false,
                Some(Mark::Header | Mark::Diff | Mark::Error { .. } | Mark::Initializing) if is_label => {
                    false
                }
                None if is_label && rest.trim_start().starts_with("\"format_version\":") => false,
                _ => continue,
            };
            self.known.get_or_default(prefix).is_certain |= is_certain;
            self.lengths.insert(prefix.len());
            return;
        }
    }

    /// The longest prefix of the line, with its length.
    fn find(&mut self, line: &str) -> Option<(usize, &mut Prefix)> {
        let ends_a_word = |length: usize| matches!(line.as_bytes().get(length), None | Some(b' ' | b'\t'));
        let is_known = |length: usize| line.get(..length).is_some_and(|start| self.known.contains_key(start));
        let length = self.lengths.iter().rev().copied().find(|&it| ends_a_word(it) && is_known(it))?;
        Some((length, self.known.get_mut(&line[..length])?))
    }
}
