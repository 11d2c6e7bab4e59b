//! The pieces of one line of a text plan.

use crate::plan::{Text, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Symbol {
    Same,
    Added,
    Removed,
    Changed,
}

/// Splits off the change symbol. Atlantis writes `!` for `~`.
pub fn symbol(line: &str) -> (Symbol, &str) {
    let line = line.trim();
    let (word, rest) = line.split_once([' ', '\t']).unwrap_or((line, ""));
    let symbol = match word {
        "+" => Symbol::Added,
        "-" => Symbol::Removed,
        "~" | "!" | "!~" | "-/+" | "+/-" => Symbol::Changed,
        _ => return (Symbol::Same, line),
    };
    (symbol, rest.trim_start())
}

/// Reads a string with Go's escapes, and returns what follows it.
pub fn quoted(text: &str) -> Option<(Text, &str)> {
    let mut rest = text.strip_prefix('"')?;
    let mut string = Text::default();
    loop {
        let stop = rest.find(['"', '\\'])?;
        string.push_str(&rest[..stop]);
        let mut chars = rest[stop..].chars();
        if chars.next() == Some('"') {
            return Some((string, chars.as_str()));
        }
        let escape = chars.next()?;
        rest = chars.as_str();
        let mut code_point = |digits: usize| {
            let hex;
            (hex, rest) = rest.split_at_checked(digits)?;
            char::from_u32(u32::from_str_radix(hex, 16).ok()?)
        };
        string.push(match escape {
            'n' => '\n',
            'r' => '\r',
            't' => '\t',
            'a' => '\x07',
            'b' => '\x08',
            'f' => '\x0c',
            'v' => '\x0b',
            'x' => code_point(2)?,
            'u' => code_point(4)?,
            'U' => code_point(8)?,
            other => other,
        });
    }
}

/// Reads an attribute name or a map key, and returns what follows it.
pub fn key(text: &str) -> Option<(Text, &str)> {
    quoted(text).or_else(|| {
        let end = text.find([' ', '\t']).filter(|&end| end > 0 && !text.starts_with('"'))?;
        Some((text[..end].into(), &text[end..]))
    })
}

/// Reads a string, number, boolean, null, or empty collection.
pub fn literal(text: &str) -> Option<(Value, &str)> {
    if text.starts_with('"') {
        return quoted(text).map(|(string, rest)| (Value::String(string), rest));
    }
    let (word, rest) = text.split_at(text.find([' ', ',', ')']).unwrap_or(text.len()));
    Some((Value::from_json(word)?, rest))
}
