//! Tells a value that a person could have chosen as a name from one that looks random.
//!
//! Two random values are equal only if one is a copy. Two ordinary ones, such as `prod`, `us-east1-b`
//! or `PROACTIVE`, can be equal by coincidence.

/// What stands between the parts of names, paths, emails and address ranges.
const SEPARATORS: &[char] = &['-', '_', '.', '/', ':', '@', ',', ' ', '*'];
/// Any part this short is ordinary, like the `n2d` of a machine type.
const LONGEST_CODE: usize = 3;
/// A name may have a generated part, as in `web-95d4`.
const LONGEST_GENERATED_PART: usize = 8;
const MOST_GENERATED_PARTS: usize = 2;
/// `cloudresourcemanager` is one word.
const LONGEST_WORD: usize = 24;
/// `postgresql` and `healthcheck` have runs of consonants; random letters have longer ones.
const MOST_CONSONANTS_IN_A_ROW: usize = 5;

pub fn is_ordinary(text: &str) -> bool {
    let parts: Vec<&str> = text.split(SEPARATORS).collect();
    // Constants are joined by underscores, and names with hyphens are not in capitals.
    let is_capitals = |part: &&str| part.len() > LONGEST_CODE && part.chars().all(char::is_uppercase);
    if text.contains('-') && parts.iter().any(is_capitals) {
        return false;
    }
    let mut generated_parts = 0;
    for part in &parts {
        if !part.chars().all(char::is_alphanumeric) {
            return false;
        }
        if part.len() <= LONGEST_CODE || is_words_then_digits(part) || is_amount(part) {
            continue;
        }
        if parts.len() == 1 || part.len() > LONGEST_GENERATED_PART || part.contains(char::is_uppercase) {
            return false;
        }
        generated_parts += 1;
    }
    generated_parts <= MOST_GENERATED_PARTS
}

/// Like `300s` or `512Mi`.
fn is_amount(part: &str) -> bool {
    let unit = part.trim_start_matches(char::is_numeric);
    matches!(unit, "ms" | "s" | "m" | "h" | "d" | "Ki" | "Mi" | "Gi" | "Ti" | "MB" | "GB" | "TB")
}

fn is_words_then_digits(part: &str) -> bool {
    let letters = part.trim_end_matches(char::is_numeric);
    let is_word = |word: &str| {
        let is_consonant = |c: char| c.is_ascii() && !"aeiouyAEIOUY".contains(c);
        word.chars().count() <= LONGEST_WORD
            && word.split(|c| !is_consonant(c)).all(|run| run.len() <= MOST_CONSONANTS_IN_A_ROW)
    };
    // Random letters change their case so often that their words are very short.
    let has_long_words = words(letters).count() <= letters.len().div_ceil(4);
    !letters.contains(char::is_numeric) && has_long_words && words(letters).all(is_word)
}

/// Like `hunter2`, the usual form of a weak password.
pub fn is_word_with_digits(text: &str) -> bool {
    text.chars().all(char::is_alphanumeric)
        && text.contains(char::is_alphabetic)
        && text.contains(char::is_numeric)
}

/// Like `PROACTIVE` or `POSTGRES_15`.
pub fn is_constant(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_uppercase())
        && text.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_')
}

/// Whether a key has the form that providers give to attributes.
pub fn is_attribute_name(key: &str) -> bool {
    key.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_') && is_ordinary(key)
}

/// The words and numbers of a name in any style: `tlsKey2`, `TLS_KEY_2` and `TLSKey2` each have three.
pub fn words(name: &str) -> impl Iterator<Item = &str> {
    let mut rest = name;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|c: char| !c.is_alphanumeric());
        let (word, after) = rest.split_at(first_word_length(rest)?);
        rest = after;
        Some(word)
    })
}

fn first_word_length(text: &str) -> Option<usize> {
    let mut previous = text.chars().next()?;
    for (at, current) in text.char_indices().skip(1) {
        let after = &text[at + current.len_utf8()..];
        // The `s` of `URLs` is a plural, not the start of a word.
        let goes_on_in_lower_case = after.starts_with(char::is_lowercase) && after != "s";
        let starts_word = current.is_uppercase() && (previous.is_lowercase() || goes_on_in_lower_case);
        if starts_word || !current.is_alphanumeric() || current.is_numeric() != previous.is_numeric() {
            return Some(at);
        }
        previous = current;
    }
    Some(text.len())
}
