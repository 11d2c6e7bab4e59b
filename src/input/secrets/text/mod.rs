//! Finds the secrets that a name, a shape or a command gives away inside a text of any kind.

pub mod commands;
pub mod script;
mod shapes;
pub mod yaml;

use std::ops::Range;

use super::settings::says_nothing;
use super::{names, ordinary};
use crate::plan::document::{self, Content, Decoded, Room};
use script::QUOTES;

#[derive(Default)]
pub struct Found {
    /// The bytes to mask. Spans may overlap, and are in no order.
    pub spans: Vec<Range<usize>>,
    /// The secrets without their quotes and escapes, to find their copies by.
    pub secrets: Vec<String>,
}

impl Found {
    /// Adds a value without the quotes around it, unless it is plainly no secret.
    pub fn add(&mut self, text: &str, span: Range<usize>) {
        let is_wrapping = |c: char| QUOTES.contains(&c) || c.is_whitespace() || c == '\\';
        let value = text[span.clone()].trim_start_matches(is_wrapping);
        let start = span.end - value.len();
        let value = value.trim_end_matches(is_wrapping);
        if says_nothing(value) {
            return;
        }
        self.spans.push(start..start + value.len());
        self.secrets.push(value.into());
        // The rest of a line may hold a comment or a command after the secret.
        if let Some((first_word, _)) = value.split_once(char::is_whitespace)
            && !ordinary::is_ordinary(first_word)
        {
            self.secrets.push(first_word.into());
        }
    }

    /// Adds a stretch that is masked whole if what it stands for holds a secret.
    pub fn add_holder(&mut self, span: Range<usize>, inside: Self) {
        if !inside.spans.is_empty() {
            self.spans.push(span);
            self.secrets.extend(inside.secrets);
        }
    }
}

pub fn find_named(text: &str) -> Found {
    find_within(text, Room::FULL)
}

pub fn find_within(text: &str, room: Room) -> Found {
    let mut found = Found::default();
    shapes::find_tokens(text, &mut found);
    if text.contains(':') {
        shapes::find_in_urls(text, &mut found);
    }
    shapes::find_signatures(text, &mut found);
    script::find_logins(text, &mut found);
    let has_words = text.contains(' ');
    if has_words {
        script::find_after_keywords(text, &mut found);
        commands::find_in_script(text, &mut found);
        commands::find_piped(text, &mut found);
    }
    let has_name = names::may_hold_secret_name(text);
    if has_name {
        script::find_private_keys(text, &mut found);
        script::find_named_values(text, &mut found);
    }
    if has_name || (has_words && commands::may_be_in(text)) {
        yaml::find_named_nodes(text, room, &mut found);
    }
    for (span, content) in document::decoded_parts(text, room) {
        match content {
            Content::Open(decoded) => found.add_holder(span, find_in_decoded(&decoded)),
            Content::Closed => found.spans.push(span),
        }
    }
    found
}

fn find_in_decoded(Decoded { text, room }: &Decoded) -> Found {
    let mut found = find_within(text, *room);
    // Basic authentication and Docker's `auth` are `user:password` in base64.
    if let Some((user, password)) = text.trim_end().split_once(':')
        && user.starts_with(char::is_alphabetic)
        && ordinary::is_ordinary(user)
        && !password.contains(char::is_whitespace)
        && !password.starts_with("//")
    {
        found.add(text, user.len() + 1..text.len());
    }
    found
}
