//! Finds the secrets that a name gives away inside a text of any kind.

use std::ops::Range;

use super::{names, script, yaml};
use crate::plan::{PLACEHOLDER_START, UNKNOWN};

/// How many documents deep, each inside a string of the last, texts are read. Each layer reads the
/// text again, so a limit keeps the work linear.
pub const MAX_LAYERS: usize = 4;

#[derive(Default)]
pub struct Found {
    /// The bytes to mask. Spans may overlap, and are in no order.
    pub spans: Vec<Range<usize>>,
    /// The secrets without their quotes and escapes, to find their copies by.
    pub secrets: Vec<String>,
}

pub fn find_named(text: &str) -> Found {
    find_in_layer(text, 0)
}

pub fn find_in_layer(text: &str, layer: usize) -> Found {
    let mut found = Found::default();
    script::find_logins(text, &mut found);
    script::find_after_keywords(text, &mut found);
    if names::may_hold_secret_name(text) {
        script::find_private_keys(text, &mut found);
        script::find_named_values(text, &mut found);
        yaml::find_named_nodes(text, layer, &mut found);
    }
    found
}

/// Whether a value under a telling name is plainly no secret: a switch, a variable or a placeholder.
pub fn says_nothing(value: &str) -> bool {
    matches!(value, "" | "true" | "false" | "null" | "~" | UNKNOWN)
        || is_variable(value)
        || is_placeholder(value)
}

/// `${name}`, `$NAME` or Kubernetes' `$(NAME)`.
fn is_variable(value: &str) -> bool {
    let Some(name) = value.strip_prefix('$') else { return false };
    if let Some(name) = name.strip_prefix(['{', '(']).and_then(|name| name.strip_suffix(['}', ')'])) {
        return name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    }
    name.contains('_') && name.chars().all(|c| c.is_ascii_uppercase() || c == '_')
}

pub fn is_placeholder(value: &str) -> bool {
    let number = value.strip_prefix(PLACEHOLDER_START).and_then(|rest| rest.strip_suffix(')'));
    number.is_some_and(|number| number.trim_start().chars().all(|c| c.is_ascii_digit()))
}
