//! Keeps text as text in Markdown. GitHub and GitLab find mentions after parsing, and only outside
//! code, so whatever comes from a plan is written as code.

use crate::prose::{shorten, spans, visible, visible_line};

const LONGEST: usize = 400;
const ZERO_WIDTH_SPACE: &str = "&#8203;";

/// Any text, as a code span on one line.
pub fn code(text: &str) -> String {
    let text = visible(&shorten(text, LONGEST)).replace('`', "'");
    if text.trim().is_empty() { format!("`\"{text}\"`") } else { format!("`{text}`") }
}

/// The report's prose, whose backticks mark code.
pub fn prose(text: &str) -> String {
    spans(text).map(|(is_code, text)| if is_code { code(text) } else { words(text) }).collect()
}

fn words(text: &str) -> String {
    let mut escaped = String::new();
    for c in visible_line(text).chars() {
        match c {
            '@' | '#' => escaped.extend([&format!("&#{};", u32::from(c)), ZERO_WIDTH_SPACE]),
            '\\' | '*' | '_' | '[' | ']' | '<' | '>' | '&' | '~' | '$' => escaped.extend(['\\', c]),
            _ => escaped.push(c),
        }
    }
    escaped
}

/// Prose for a line of HTML, in which Markdown is not parsed.
pub fn html(text: &str) -> String {
    let span = |(is_code, text): (bool, &str)| {
        let text = visible(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        if is_code {
            format!("<code>{text}</code>")
        } else {
            text.replace('@', &format!("@{ZERO_WIDTH_SPACE}"))
        }
    };
    spans(text).map(span).collect()
}

/// A table splits at pipes before it sees code spans. Parsers disagree on an escaped pipe that
/// follows a backslash, so that one becomes a look-alike.
pub fn row(cells: impl IntoIterator<Item = String>) -> String {
    let cells: Vec<String> =
        cells.into_iter().map(|cell| cell.replace("\\|", "\\¦").replace('|', "\\|")).collect();
    format!("| {} |\n", cells.join(" | "))
}

pub fn fence(language: &str, code: &str) -> String {
    let body: String = code.lines().map(|line| format!("{}\n", visible_line(line))).collect();
    let longest_run = body.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}{language}\n{body}{fence}\n\n")
}

pub fn link(label: &str, url: &str) -> String {
    let encode = |byte: u8| match byte {
        b'!'..=b'~' if !b"<>()\\`\"".contains(&byte) => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    format!("[{label}]({})", url.bytes().map(encode).collect::<String>())
}
