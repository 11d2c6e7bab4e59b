//! Ranges of bytes in a text.

use std::ops::Range;

use crate::sort;

/// The spans in order, with those that overlap joined into one.
pub fn joined(mut spans: Vec<Range<usize>>) -> Vec<Range<usize>> {
    spans.retain(|span| !span.is_empty());
    sort::by_key(&mut spans, |span| span.start);
    let mut joined: Vec<Range<usize>> = Vec::new();
    for span in spans {
        match joined.last_mut() {
            Some(last) if span.start < last.end => last.end = last.end.max(span.end),
            _ => joined.push(span),
        }
    }
    joined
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
