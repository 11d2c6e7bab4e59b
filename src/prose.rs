//! Builds the pieces of sentences, and reads back their one piece of markup.
//!
//! The generic functions have hundreds of callers. Each hands over to a body that is compiled once, which
//! keeps the page small.

use std::borrow::Cow;
use std::fmt::Display;

use crate::measure::Range;

const LONGEST_NAME: usize = 160;

/// Puts the user's text between backticks, from which it cannot break out.
pub fn code(text: impl Display) -> String {
    between_backticks(&text)
}

#[inline(never)]
fn between_backticks(text: &dyn Display) -> String {
    let text = text.to_string();
    let text = shorten(&text, LONGEST_NAME);
    if text.is_empty() { "`\"\"`".into() } else { format!("`{}`", visible(&text).replace('`', "'")) }
}

/// "`web` in `prod`" where there are several plans, and else "`web`".
pub fn located(name: &str, plan_name: &str, names_plans: bool) -> String {
    if names_plans { format!("{} in {}", code(name), code(plan_name)) } else { code(name) }
}

/// How many characters of it are shown.
pub fn width(prose: &str) -> usize {
    prose.chars().filter(|&letter| letter != '`').count()
}

/// The parts of a sentence, each with whether it is code.
pub fn spans(prose: &str) -> impl Iterator<Item = (bool, &str)> {
    prose
        .split('`')
        .enumerate()
        .map(|(index, text)| (index % 2 == 1, text))
        .filter(|(_, text)| !text.is_empty())
}

/// Spells out characters that cannot be seen, that would move the cursor, break the line or reverse
/// the text, or that would make a CI runner take the text for a command. The escapes are HCL's, so a
/// quoted string in a remedy keeps its meaning.
pub fn visible(text: &str) -> Cow<'_, str> {
    if !text.contains(is_invisible) && !text.contains("##") {
        return text.into();
    }
    let mut shown = String::new();
    for (at, c) in text.char_indices() {
        let starts_command = c == '#' && text[..at].ends_with('#') && is_command_name(&text[at + 1..]);
        match c {
            '\n' | '\r' | '\t' => shown.extend(c.escape_default()),
            _ if starts_command || is_invisible(c) => shown.push_str(&escaped(c)),
            _ => shown.push(c),
        }
    }
    shown.into()
}

/// [`visible`] for text that starts a line, where GitHub Actions also takes `::` for a command.
pub fn visible_line(text: &str) -> Cow<'_, str> {
    let text = visible(text);
    if text.trim_start().starts_with("::") { text.replacen(':', &escaped(':'), 1).into() } else { text }
}

/// Runners look for `##[`, `##vso[` or `##teamcity[` anywhere in a line. This is what follows the `##`.
fn is_command_name(text: &str) -> bool {
    text.trim_start_matches(|c: char| c.is_ascii_alphabetic()).starts_with('[')
}

fn is_invisible(c: char) -> bool {
    match c {
        ' '..='~' => false,
        // Unicode's default ignorable code points, such as joiners, fillers and marks of direction.
        '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{3164}' | '\u{feff}' | '\u{ffa0}' => true,
        '\u{115f}'..='\u{1160}' | '\u{17b4}'..='\u{17b5}' | '\u{180b}'..='\u{180f}' => true,
        '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}' => true,
        '\u{fe00}'..='\u{fe0f}' | '\u{fff0}'..='\u{fff8}' | '\u{1bca0}'..='\u{1bca3}' => true,
        '\u{1d173}'..='\u{1d17a}' | '\u{e0000}'..='\u{e0fff}' => true,
        // The blank Braille pattern, and the other characters that only mark up their neighbours.
        '\u{2800}' | '\u{fff9}'..='\u{fffc}' | '\u{13430}'..='\u{1343f}' => true,
        // Any other space, such as the one that does not break, looks like a plain one.
        _ => c.is_control() || c.is_whitespace(),
    }
}

fn escaped(c: char) -> String {
    match u32::from(c) {
        number @ ..=0xffff => format!("\\u{number:04x}"),
        number => format!("\\U{number:08x}"),
    }
}

pub fn shorten(text: &str, bytes: usize) -> Cow<'_, str> {
    if text.len() <= bytes {
        text.into()
    } else {
        format!("{}…", &text[..text.floor_char_boundary(bytes)]).into()
    }
}

/// "1 node", "2 nodes".
pub fn count(number: impl TryInto<u64>, noun: &str) -> String {
    number_and_noun(number.try_into().unwrap_or(u64::MAX), noun)
}

#[inline(never)]
fn number_and_noun(number: u64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// "twice", "3 times over".
pub fn times(number: usize) -> String {
    if number == 2 { "twice".into() } else { format!("{number} times over") }
}

/// "3", or "3 to 5".
pub fn range(range: Range) -> String {
    if range.min == range.max { range.min.to_string() } else { format!("{} to {}", range.min, range.max) }
}

/// "1 wave", "9 to 11 waves".
pub fn counted(amount: Range, noun: &str) -> String {
    if amount.min == amount.max { count(amount.min, noun) } else { format!("{} {noun}s", range(amount)) }
}

pub fn nodes(size: Range) -> String {
    counted(size, "node")
}

/// "every node", "both nodes", "all 9 to 11 nodes".
pub fn all_of(size: Option<Range>, noun: &str) -> String {
    match size {
        None | Some(Range { min: 0, .. }) => format!("every {noun}"),
        Some(Range { max: 1, .. }) => format!("the only {noun}"),
        Some(Range { min: 2, max: 2 }) => format!("both {noun}s"),
        Some(size) => format!("all {}", counted(size, noun)),
    }
}

pub fn all_nodes(size: Option<Range>) -> String {
    all_of(size, "node")
}

/// "45 min", "2 h 5 min".
pub fn minutes(minutes: u32) -> String {
    match (minutes / 60, minutes % 60) {
        (0, _) => format!("{minutes} min"),
        (hours, 0) => format!("{hours} h"),
        (hours, rest) => format!("{hours} h {rest} min"),
    }
}

pub fn duration(span: Range) -> String {
    match span {
        Range { min, max } if min == max => minutes(min),
        Range { min, max: max @ ..60 } => format!("{min} to {}", minutes(max)),
        Range { min, max } => format!("{} to {}", minutes(min), minutes(max)),
    }
}

/// "a", "a and b", "a, b and c", "a, b, c and 4 more".
pub fn list(items: impl IntoIterator<Item = String>) -> String {
    let mut items = items.into_iter();
    first_few(&mut || items.next())
}

#[inline(never)]
fn first_few(next: &mut dyn FnMut() -> Option<String>) -> String {
    let items = &mut std::iter::from_fn(next).fuse();
    let mut shown: Vec<String> = items.take(4).collect();
    let rest = items.count();
    let last = match shown.pop() {
        Some(_) if rest > 0 => format!("{} more", rest + 1),
        last => last.unwrap_or_default(),
    };
    if shown.is_empty() { last } else { format!("{} and {last}", shown.join(", ")) }
}
