//! Compares texts by line, and shows each hunk under the heading that encloses it.

use super::{TextLine, words};
use crate::diff::subsequence::{anchored, gaps};
use crate::prose::shorten;
use crate::report::LineKind;

/// How many unchanged lines are shown on each side of a change.
const CONTEXT: usize = 1;
const MOST_HEADINGS: usize = 3;
/// In bytes.
const LONGEST_HEADING: usize = 60;

pub fn has_lines(text: &str) -> bool {
    text.trim_end().contains('\n')
}

pub fn compare(before: &str, after: &str) -> Vec<TextLine> {
    // A last line break is shown only where it comes or goes.
    let ends_alike = before.is_empty() || after.is_empty() || before.ends_with('\n') == after.ends_with('\n');
    let [old, new] = [before, after].map(|text| -> Vec<&str> {
        if ends_alike { text.split_terminator('\n').collect() } else { text.split('\n').collect() }
    });
    let line = |kind, text: &str| TextLine { kind, words: text.into() };
    let gaps = gaps(&anchored(&old, &new), old.len(), new.len());

    let mut lines = Vec::new();
    let mut headings = Headings::default();
    let mut shown = 0;
    for (index, [removed, added]) in gaps.iter().enumerate() {
        let start = added.start.saturating_sub(CONTEXT);
        if start > shown {
            let first = if added.is_empty() { old[removed.start] } else { new[added.start] };
            let within = headings.enclosing(&new[..added.start], first);
            let within = if within.is_empty() { within } else { format!(", in {within}") };
            lines.push(line(LineKind::Gap, &format!("line {}{within}", start + 1)));
        }
        lines.extend(new[start.max(shown)..added.start].iter().map(|text| line(LineKind::Same, text)));

        let (first_removed, first_added) = (lines.len(), lines.len() + removed.len());
        lines.extend(old[removed.clone()].iter().map(|text| line(LineKind::Removed, text)));
        lines.extend(new[added.clone()].iter().map(|text| line(LineKind::Added, text)));
        if removed.len() == added.len() {
            for offset in 0..added.len() {
                let [old, new] = words::compare(old[removed.start + offset], new[added.start + offset]);
                (lines[first_removed + offset].words, lines[first_added + offset].words) = (old, new);
            }
        }
        let next = gaps.get(index + 1).map_or(new.len(), |[_, added]| added.start);
        shown = next.min(added.end + CONTEXT);
        lines.extend(new[added.end..shown].iter().map(|text| line(LineKind::Same, text)));
    }
    lines
}

/// The lines that enclose the last one read: a `[section]`, then each that is indented less than the next.
#[derive(Default)]
struct Headings<'a> {
    read: usize,
    section: Option<&'a str>,
    open: Vec<&'a str>,
}

impl<'a> Headings<'a> {
    /// "server › location /api". `above` are all the lines before that one.
    fn enclosing(&mut self, above: &[&'a str], line: &str) -> String {
        for &earlier in above[self.read..].iter().filter(|earlier| !earlier.trim().is_empty()) {
            while self.open.pop_if(|heading| indent(heading) >= indent(earlier)).is_some() {}
            if earlier.starts_with('[') && earlier.trim_end().ends_with(']') {
                self.section = Some(earlier);
            } else {
                self.open.push(earlier);
            }
        }
        self.read = above.len();
        let enclosing = &self.open[..self.open.partition_point(|heading| indent(heading) < indent(line))];
        let nearest = &enclosing[enclosing.len().saturating_sub(MOST_HEADINGS)..];
        let written =
            |heading: &&'a str| shorten(heading.trim().trim_end_matches(['{', ':', ' ']), LONGEST_HEADING);
        self.section.iter().chain(nearest).map(written).collect::<Vec<_>>().join(" › ")
    }
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}
