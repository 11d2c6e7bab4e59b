//! Names one exact change, so that an approval covers it and no other.
//!
//! Teams keep fingerprints in labels. Whatever alters one here makes every standing approval lapse.

use std::borrow::Cow;

use sha2::{Digest, Sha256};

use crate::plan::PLACEHOLDER_START;
use crate::report::gate::LABEL_PREFIX;
use crate::report::{Change, ResourceReport};
use crate::sort;

/// With 96 bits, making a harmless and a harmful change with one fingerprint takes about 2^48 tries.
const HEX_DIGITS: usize = 24;

pub fn fingerprint(plan_name: &str, resource: &ResourceReport) -> String {
    // A masked key sorts by its number, which another plan may give differently.
    let mut changes: Vec<_> = resource.changes.iter().map(hashed_parts).collect();
    sort::by(&mut changes, |a, b| (&a.0, &a.1, &a.2).cmp(&(&b.0, &b.1, &b.2)));

    // JSON keeps the parts apart, whatever they hold.
    let action = (resource.action, resource.order);
    let parts = (plan_name, &resource.address, &resource.deposed, action, changes);
    let json = serde_json::to_vec(&parts).unwrap_or_default();
    let mut hex = format!("{:x}", Sha256::digest(json));
    hex.truncate(HEX_DIGITS);
    hex
}

type Side<'a> = Option<Cow<'a, str>>;

fn hashed_parts(change: &Change) -> (Cow<'_, str>, Side<'_>, Side<'_>, impl serde::Serialize) {
    (
        without_secret_numbers(&change.path),
        change.before.as_deref().map(without_secret_numbers),
        change.after.as_deref().map(without_secret_numbers),
        (change.before_kind, change.after_kind),
    )
}

/// Secrets are numbered across the whole run, so an edit elsewhere may give them other numbers.
fn without_secret_numbers(text: &str) -> Cow<'_, str> {
    if !text.contains(PLACEHOLDER_START) {
        return text.into();
    }
    let mut pieces = text.split(PLACEHOLDER_START);
    let mut plain = pieces.next().unwrap_or_default().to_string();
    for piece in pieces {
        let after_number = piece.trim_start_matches(|c: char| c == ' ' || c.is_ascii_digit());
        plain += PLACEHOLDER_START;
        plain += if after_number.starts_with(')') { after_number } else { piece };
    }
    plain.into()
}

/// Reads a fingerprint, or the label that holds one.
pub fn parse_fingerprint(text: &str) -> Option<String> {
    let digits = text.trim().trim_start_matches(LABEL_PREFIX);
    let is_whole = digits.len() == HEX_DIGITS && digits.bytes().all(|byte| byte.is_ascii_hexdigit());
    is_whole.then(|| digits.to_ascii_lowercase())
}
