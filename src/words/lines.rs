//! The rows of a diff as lines of text, with what two long values share left out.

use std::borrow::Cow;

use crate::diff::reader::{Diff, DiffRow, Note, Side, Sign, TextLine, Words};
use crate::prose::{count, shorten, visible};
use crate::report::{LineKind, Severity};

/// In bytes. A longer value shows only the words that change, and what is near them.
const LONGEST_WHOLE_VALUE: usize = 60;
const LONGEST_WHOLE_LINE: usize = 120;
const CONTEXT: usize = 30;
/// Up to this many bytes, an old and a new value are easily compared on one line.
const LONGEST_PAIR: usize = 100;
const LONGEST_IN_GIST: usize = 32;

/// One line of a diff. Its text holds no control character.
pub struct DiffLine {
    /// `+`, `-`, `~`, a space for context, or `#` for a remark.
    pub sign: char,
    pub words: Words,
    pub note: Option<Note>,
}

#[derive(Clone, Copy)]
pub struct DiffStyle {
    /// A long or alarming change takes a removed and an added line, and not one line with an arrow.
    pub two_lines: bool,
    /// In bytes. Longer names and values are cut.
    pub longest_value: usize,
    /// What two long values share is shown too.
    pub is_whole: bool,
}

/// Whether a string that is a whole value is quoted. Strings in a list or an object always are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Quotes {
    Always,
    /// Only where the string could not be seen without them, or not be told from the other side.
    IfNeeded,
}

pub fn diff_lines<'a>(
    rows: impl IntoIterator<Item = &'a DiffRow> + 'a,
    style: DiffStyle,
) -> impl Iterator<Item = DiffLine> + 'a {
    rows.into_iter().flat_map(move |row| {
        style.value_lines(row).into_iter().chain(row.lines.iter().map(move |line| style.text_line(line)))
    })
}

/// `env "MODE" › value: a → b, and 2 more`. It is empty if there is no row.
pub fn gist(diff: &Diff) -> String {
    let Some(first) = diff.rows.first() else { return String::new() };
    let style = DiffStyle { two_lines: false, longest_value: LONGEST_IN_GIST, is_whole: false };
    let name = shorten(&first.short_name, LONGEST_WHOLE_VALUE);
    let [old, new] = [&first.before, &first.after].map(|side| {
        let side = side.as_ref()?;
        Some(style.cut(&near_changes(&side.words, LONGEST_IN_GIST, LONGEST_IN_GIST / 4)).text)
    });
    let mut gist = match (first.sign, old, new) {
        (_, Some(old), Some(new)) => format!("{name}: {old} → {new}"),
        (Sign::Added, _, Some(new)) if first.lines.is_empty() => format!("+ {name}: {new}"),
        (Sign::Removed, Some(old), _) if first.lines.is_empty() => format!("- {name}: {old}"),
        (Sign::Added, ..) => format!("+ {name}"),
        (Sign::Removed, ..) => format!("- {name}"),
        (Sign::Folded, ..) => name.into(),
        _ if first.lines.is_empty() => {
            format!("{name}: {}", first.note.as_ref().map_or("", |note| &note.text))
        }
        _ => format!("{name}: {}", line_counts(first)),
    };
    if diff.edits().len() > 1 {
        gist += &format!(", and {} more", diff.edits().len() - 1);
    }
    visible(&gist).into()
}

/// "1 line removed, 2 added".
pub fn line_counts(row: &DiffRow) -> String {
    let lines = |kind| row.lines.iter().filter(|line| line.kind == kind).count();
    match (lines(LineKind::Removed), lines(LineKind::Added)) {
        (0, added) => format!("{} added", count(added, "line")),
        (removed, 0) => format!("{} removed", count(removed, "line")),
        (removed, added) => format!("{} removed, {added} added", count(removed, "line")),
    }
}

impl DiffStyle {
    /// The old and the new value.
    pub fn sides(self, row: &DiffRow, quotes: Quotes) -> [Option<Words>; 2] {
        // Only quotes tell the number 1 from the string "1".
        let are_alike =
            matches!((&row.before, &row.after), (Some(a), Some(b)) if a.words.text == b.words.text);
        [&row.before, &row.after].map(|side| {
            let Side { words, is_string } = side.as_ref()?;
            let needs_quotes = are_alike || words.text.is_empty() || words.text.trim() != words.text;
            let words = self.cut(&self.brief(words, LONGEST_WHOLE_VALUE));
            if !is_string || (quotes == Quotes::IfNeeded && !needs_quotes) {
                return Some(words);
            }
            let mut quoted = Words::from("\"");
            for (text, is_changed) in words.pieces() {
                quoted.push(&text.replace('"', "\\\""), is_changed);
            }
            quoted.push("\"", false);
            Some(quoted)
        })
    }

    pub fn line(self, line: &TextLine) -> Words {
        self.cut(&self.brief(&line.words, LONGEST_WHOLE_LINE))
    }

    fn brief(self, words: &Words, longest_whole: usize) -> Words {
        if self.is_whole { words.clone() } else { near_changes(words, longest_whole, CONTEXT) }
    }

    fn cut(self, words: &Words) -> Words {
        let mut cut = Words::default();
        let mut room = self.longest_value;
        for (text, is_changed) in words.pieces() {
            cut.push(&visible(&shorten(text, room)), is_changed);
            let Some(left) = room.checked_sub(text.len()) else { break };
            room = left;
        }
        // What a runner takes for a command may span two pieces.
        match visible(&cut.text) {
            Cow::Owned(text) if text != cut.text => text.into(),
            _ => cut,
        }
    }

    fn value_lines(self, row: &DiffRow) -> Vec<DiffLine> {
        let name = self.cut(&row.name.as_str().into()).text;
        let sign = match row.sign {
            Sign::Changed => '~',
            Sign::Added => '+',
            Sign::Removed => '-',
            Sign::Folded => '#',
        };
        let note = row.note.as_ref().map(|note| Note { text: visible(&note.text).into(), ..*note });
        if !row.lines.is_empty() {
            return vec![DiffLine { sign, words: format!("{name}:").into(), note }];
        }
        let named = |value: &Words| {
            let operator = if row.is_member { format!("{sign}=") } else { "=".into() };
            let mut words = Words::from(format!("{name} {operator} "));
            words.append(value);
            words
        };
        match self.sides(row, Quotes::Always) {
            [Some(old), Some(new)] => {
                let is_alarming = row.forces_replacement
                    || note.as_ref().is_some_and(|it| it.severity >= Severity::Caution);
                let mut words = named(&old);
                if self.two_lines && (is_alarming || old.text.len() + new.text.len() > LONGEST_PAIR) {
                    let removed = DiffLine { sign: '-', words, note: None };
                    return vec![removed, DiffLine { sign: '+', words: named(&new), note }];
                }
                words.push(" → ", false);
                words.append(&new);
                vec![DiffLine { sign, words, note }]
            }
            [Some(value), None] | [None, Some(value)] => vec![DiffLine { sign, words: named(&value), note }],
            [None, None] => vec![DiffLine { sign, words: name.as_str().into(), note }],
        }
    }

    fn text_line(self, line: &TextLine) -> DiffLine {
        let (sign, lead) = match line.kind {
            LineKind::Removed => ('-', "  "),
            LineKind::Added => ('+', "  "),
            LineKind::Same => (' ', "  "),
            LineKind::Gap => (' ', "  @@ "),
        };
        let mut words = Words::from(lead);
        words.append(&self.line(line));
        DiffLine { sign, words, note: None }
    }
}

/// Leaves out of a long text what is further than `context` bytes from every change.
fn near_changes(words: &Words, longest_whole: usize, context: usize) -> Words {
    if words.text.len() <= longest_whole || words.changed.is_empty() {
        return words.clone();
    }
    let is_break = |c: char| !c.is_alphanumeric() && !matches!(c, '_' | '-' | '.');
    let pieces = words.pieces();
    let mut brief = Words::default();
    for (index, &(text, is_changed)) in pieces.iter().enumerate() {
        let head = if index == 0 { 0 } else { text.floor_char_boundary(context) };
        let tail = if index == pieces.len() - 1 { 0 } else { context };
        let tail = text.ceil_char_boundary(text.len().saturating_sub(tail));
        if is_changed || tail <= head + context / 4 {
            brief.push(text, is_changed);
            continue;
        }
        // Half a word would mislead, so the cut falls between two where it can.
        let (head, tail) = (&text[..head], &text[tail..]);
        let head = &head[..head.rfind(is_break).unwrap_or(head.len())];
        let tail = &tail[tail.find(is_break).unwrap_or(0)..];
        brief.push(&format!("{head}…{tail}"), false);
    }
    brief
}
