//! Tells the names that give a secret away, such as `password` or `API_KEY`, from those that do not.

use std::sync::LazyLock;

use super::ordinary::words;
use super::patterns::Words;

const PASSWORD_TERMS: &[&str] = &["password", "passwd", "passphrase", "pwd"];

/// A term matches with or without separators, as in `api_key` and `APIKEY`. A bare `key` is no
/// term, because taints and tags have keys.
const OTHER_TERMS: &[&str] = &[
    "access key",
    "account key",
    "admin pass",
    "api key",
    "app key",
    "auth key",
    "auth string",
    "authorization",
    "bcrypt hash",
    "client key",
    "connection string",
    "credential",
    "db pass",
    "docker config json",
    "encryption key",
    "integration key",
    "key pass",
    "kube config",
    "license key",
    "master auth",
    "master key",
    "pem pkcs",
    "plain text",
    "private key",
    "raw key",
    "require pass",
    "root pass",
    "secret",
    "secret key",
    "shared key",
    "signing key",
    "store pass",
    "tls key",
    "token",
    "webhook url",
];

/// A name with one of these words after its term describes a secret and is none: `secretName`,
/// `password_length`, `token_endpoint`. They are in order, for a binary search.
#[rustfmt::skip]
const DESCRIBING_WORDS: &[&str] = &[
    "accessor", "age", "algorithm", "annotations", "arn", "arns", "audience", "audiences", "authentication",
    "cidrs", "claim", "claims", "class", "complexity", "count", "create", "creator", "days", "dir", "duration",
    "enabled", "encryption", "endpoint", "engine", "expiration", "expires", "expiry", "file", "format",
    "header", "history", "hours", "id", "ids", "interval", "issuer", "kind", "labels", "length", "lifetime",
    "limit", "link", "location", "manager", "method", "methods", "minutes", "mode", "mount", "name", "names",
    "namespace", "path", "period", "permission", "permissions", "plugin", "policies", "policy", "prefix",
    "prevention", "project", "provider", "ref", "reference", "refs", "region", "required", "role", "roles",
    "rotation", "schedule", "scope", "scopes", "seconds", "size", "source", "status", "stdin", "store",
    "strategy", "time", "timeout", "ttl", "type", "types", "units", "uri", "url", "uses", "validity",
    "version", "volume", "volumes",
];

/// Runs of words that hold a term, but name a stored secret or a setting.
const REFERENCES: &[&str] = &[
    "binary authorization",
    "existing secret",
    "existing secret key",
    "existing secret password",
    "existing secrets",
    "external secret",
    "external secrets",
    "from secret",
    "from secrets",
    "http tokens",
    "image pull secret",
    "image pull secrets",
    "max tokens",
];

/// The last word of every term. Most keys and texts hold none, and need no closer look.
static LAST_WORDS: LazyLock<Words> = LazyLock::new(|| {
    let terms = PASSWORD_TERMS.iter().chain(OTHER_TERMS);
    Words::in_any_case(terms.filter_map(|term| term.rsplit(' ').next()))
});

/// A host with one of these endings is a namespace, as in `token.actions.githubusercontent.com:sub`.
const DOMAINS: &[&str] = &[".com", ".io", ".net", ".org", ".dev", ".sh"];

/// Longer words are data, not names.
const LONGEST_NAME: usize = 256;

/// How a name gives a secret away.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Telling {
    No,
    /// Other words follow the term, as in `PASSWORD_PROD`. A block of such a name holds settings.
    Inside,
    /// The name ends in the term, as in `db_password`.
    AtEnd,
}

pub fn may_hold_secret_name(text: &str) -> bool {
    LAST_WORDS.find(text, 0).is_some()
}

/// A place inside the first word from `start` on that may be a telling name.
pub fn next_candidate(text: &str, start: usize) -> Option<usize> {
    LAST_WORDS.find(text, start).map(|word| word.start)
}

/// Whether JSON may set anything that has a telling name. This is much quicker than parsing it.
pub fn may_be_set_in(json: &str, telling: &mut dyn FnMut(&str) -> Telling) -> bool {
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '-');
    let mut at = 0;
    while let Some(word) = LAST_WORDS.find(json, at) {
        let start = json[..word.start].trim_end_matches(is_in_name).len();
        at = json.len() - json[word.end..].trim_start_matches(is_in_name).len();
        let value = json[at..].strip_prefix("\":").map(str::trim_start).unwrap_or_default();
        let is_unset = ["null", "\"\"", "[]", "{}", "false", "true"].iter().any(|it| value.starts_with(it));
        if !is_unset && telling(&json[start..at]) != Telling::No {
            return true;
        }
    }
    false
}

/// Whether a member with this key names the value beside it, as `Name` and `header_name` do.
pub fn is_label_key(key: &str) -> bool {
    ends_in_one_of(key, &["name", "key", "header", "variable"])
}

pub fn is_value_key(key: &str) -> bool {
    ends_in_one_of(key, &["value", "values"])
}

/// An object with one of these keys is a taint, a toleration or a selector, whose value is no secret.
pub fn is_selector_key(key: &str) -> bool {
    matches!(key, "effect" | "operator")
}

fn ends_in_one_of(key: &str, endings: &[&str]) -> bool {
    endings.iter().any(|ending| {
        let end = key.len().checked_sub(ending.len()).and_then(|start| key.get(start..));
        end.is_some_and(|end| end.eq_ignore_ascii_case(ending))
    })
}

pub fn is_secret_name(name: &str) -> bool {
    telling(name) != Telling::No
}

pub fn telling(name: &str) -> Telling {
    telling_by(name, &[PASSWORD_TERMS, OTHER_TERMS])
}

pub fn is_password_name(name: &str) -> bool {
    telling_by(name, &[PASSWORD_TERMS]) != Telling::No
}

fn telling_by(name: &str, terms: &[&[&str]]) -> Telling {
    if name.len() > LONGEST_NAME || !may_hold_secret_name(name) {
        return Telling::No;
    }
    let is_letters = |word: &&str| word.starts_with(char::is_alphabetic);
    let is_host = |part: &str| part.len() < name.len() && DOMAINS.iter().any(|domain| part.ends_with(domain));
    let parts = name.split([':', '/']).filter(|part| !is_host(part));
    let words: Vec<&str> = parts.flat_map(words).filter(is_letters).collect();
    // Only as a word of its own does `pass` mean a password: `bypass` does not.
    if words.last().is_some_and(|word| word.eq_ignore_ascii_case("pass")) {
        return Telling::AtEnd;
    }
    let mut letters = String::with_capacity(name.len());
    let mut telling = Telling::No;
    for (index, word) in words.iter().enumerate() {
        letters.push_str(word);
        letters.make_ascii_lowercase();
        if DESCRIBING_WORDS.binary_search(&&letters[letters.len() - word.len()..]).is_ok() {
            telling = Telling::No;
        }
        let singular = letters.strip_suffix('s');
        let is_last = |term: &&str| ends_in(&letters, term) || singular.is_some_and(|it| ends_in(it, term));
        let has_term = terms.iter().any(|terms| terms.iter().any(is_last));
        if has_term && !REFERENCES.iter().any(|reference| ends_in(&letters, reference)) {
            telling = if index + 1 == words.len() { Telling::AtEnd } else { Telling::Inside };
        }
    }
    telling
}

fn ends_in(letters: &str, term: &str) -> bool {
    let mut letters = letters.bytes().rev();
    term.bytes().rev().all(|byte| byte == b' ' || letters.next() == Some(byte))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_describing_words_are_in_order() {
        assert!(super::DESCRIBING_WORDS.is_sorted());
    }
}
