//! Tells the names that give a secret away, such as `password` or `API_KEY`, from those that do not.

use std::sync::LazyLock;

use aho_corasick::Input;
use aho_corasick::automaton::Automaton;
use aho_corasick::dfa::DFA;

use super::ordinary::words;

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
    "kube config",
    "license key",
    "master key",
    "pem pkcs",
    "plain text",
    "private key",
    "raw key",
    "root pass",
    "secret",
    "secret key",
    "shared key",
    "signing key",
    "tls key",
    "token",
    "webhook url",
];

/// A name with one of these words after its term describes a secret and is none: `secretName`,
/// `password_length`, `token_endpoint`.
#[rustfmt::skip]
const DESCRIBING_WORDS: &[&str] = &[
    "accessor", "algorithm", "annotations", "arn", "arns", "audience", "authentication", "class", "count",
    "create", "creator", "days", "dir", "duration", "enabled", "endpoint", "engine", "expiration", "expiry",
    "file", "format", "header", "id", "ids", "interval", "issuer", "kind", "labels", "length", "lifetime",
    "link", "location", "manager", "method", "mode", "mount", "name", "names", "namespace", "path", "period",
    "policy", "prefix", "project", "provider", "ref", "reference", "refs", "region", "required", "role",
    "rotation", "scope", "scopes", "seconds", "size", "source", "stdin", "store", "time", "timeout", "ttl",
    "type", "units", "uri", "url", "validity", "version", "volume", "volumes",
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
static LAST_WORDS: LazyLock<Option<DFA>> = LazyLock::new(|| {
    let terms = PASSWORD_TERMS.iter().chain(OTHER_TERMS);
    let last_words = terms.filter_map(|term| term.rsplit(' ').next());
    DFA::builder().ascii_case_insensitive(true).build(last_words).ok()
});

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
    let Some(last_words) = &*LAST_WORDS else { return true };
    last_words.try_find(&Input::new(text).earliest(true)) != Ok(None)
}

pub fn is_secret_name(name: &str) -> bool {
    telling(name) != Telling::No
}

pub fn telling(name: &str) -> Telling {
    telling_by(name, PASSWORD_TERMS).max(telling_by(name, OTHER_TERMS))
}

pub fn is_password_name(name: &str) -> bool {
    telling_by(name, PASSWORD_TERMS) != Telling::No
}

fn telling_by(name: &str, terms: &[&str]) -> Telling {
    if name.len() > LONGEST_NAME || !may_hold_secret_name(name) {
        return Telling::No;
    }
    let is_letters = |word: &&str| word.starts_with(char::is_alphabetic);
    let words: Vec<String> = words(name).filter(is_letters).map(str::to_lowercase).collect();
    // Only as a word of its own does `pass` mean a password: `bypass` does not.
    if words.last().is_some_and(|word| word == "pass") {
        return Telling::AtEnd;
    }
    let mut letters = String::new();
    let mut telling = Telling::No;
    for (index, word) in words.iter().enumerate() {
        if DESCRIBING_WORDS.contains(&word.as_str()) {
            telling = Telling::No;
        }
        letters.push_str(word);
        let singular = letters.strip_suffix('s').unwrap_or(&letters);
        let has_term = terms.iter().any(|term| ends_in(&letters, term) || ends_in(singular, term));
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
