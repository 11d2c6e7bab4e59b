//! A team's own files of rules. They may only add findings, so they get a part of the format.

use std::sync::Arc;

use super::format::{Document, Rule};
use super::load::{line_at, load};
use super::yaml::{self, Slip};
use crate::decode::decode;
use crate::plan::Value;
use crate::prose::code;

pub const DOCUMENT_KEYS: &[&str] = &["types", "except", "on", "rules", "cases"];
pub const RULE_KEYS: &[&str] =
    &["id", "summary", "changes", "on", "when", "severity", "harms", "title", "why", "remedy", "sources"];
pub const REMEDY_KEYS: &[&str] = &["title", "text", "run"];

/// These two limits hold for all the files of a run together.
const MOST_BYTES: usize = 1 << 20;
const MOST_RULES: usize = 500;
/// Each finding repeats its rule's words.
pub const LONGEST_TEXT: usize = 2000;

#[derive(Clone, Default)]
pub struct TeamRules {
    files: Vec<Arc<File>>,
}

struct File {
    text: String,
    documents: Vec<Document>,
}

impl TeamRules {
    /// Whether the bytes look like a file of rules. No form of a plan or a snapshot starts as one does.
    pub fn recognises(bytes: &[u8]) -> bool {
        let start = decode(&bytes[..bytes.len().min(MOST_BYTES)]).text;
        let is_content = |line: &&str| !line.trim().is_empty() && !line.trim_start().starts_with('#');
        let mut lines = start.lines().filter(is_content).skip_while(|line| line.starts_with("---"));
        let first_key = lines.next().and_then(|line| line.split_once(':')).unwrap_or_default().0;
        DOCUMENT_KEYS.contains(&first_key) && (first_key == "rules" || start.contains("\nrules:"))
    }

    /// Adds one file. A file that was added before is passed over.
    pub fn add(&mut self, bytes: &[u8]) -> Result<(), Slip> {
        let of_the_file = |message: &str| Slip { line: 1, message: message.into() };
        let too_large = || of_the_file("a team's rules are limited to 1 MiB in all");
        if bytes.len() > MOST_BYTES {
            return Err(too_large());
        }
        let text = decode(bytes).strict().map_err(|_| of_the_file("this is not UTF-8; save it as that"))?;
        if self.files.iter().any(|file| file.text == text) {
            return Ok(());
        }
        if text.len() + self.files.iter().map(|file| file.text.len()).sum::<usize>() > MOST_BYTES {
            return Err(too_large());
        }
        check_file(&text)?;
        let documents = load(&text, &|_, _| false)?;
        let added: usize = documents.iter().map(|document| document.rules.len()).sum();
        if added == 0 {
            return Err(of_the_file("this file holds no rule"));
        }
        if added + self.rules().count() > MOST_RULES {
            return Err(of_the_file(&format!("a team's rules are limited to {MOST_RULES} in all")));
        }
        self.files.push(Arc::new(File { text: text.into(), documents }));
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    pub fn documents(&self) -> impl Iterator<Item = &Document> {
        self.files.iter().flat_map(|file| &file.documents)
    }

    pub fn rules(&self) -> impl Iterator<Item = &Rule> {
        self.documents().flat_map(|document| &document.rules)
    }

    pub fn of_type(&self, name: &str) -> Vec<&Rule> {
        let holds = |document: &&Document| document.types.matches(name) && !document.except.matches(name);
        self.documents().filter(holds).flat_map(|document| &document.rules).collect()
    }
}

/// Refuses what only a built-in file may say. The loader then checks the rest.
fn check_file(text: &str) -> Result<(), Slip> {
    let mut ids: Vec<String> = Vec::new();
    for json in yaml::documents(text)? {
        // The loader names the line of what is no JSON.
        let Some(document) = Value::from_json(&json.text) else { continue };
        let slip = |from: usize, (key, message): Refusal| {
            let offset = json.text[from..].find(&format!("{}:", Value::from(key).to_json())).unwrap_or(0);
            Slip { line: line_at(&json, from + offset), message }
        };
        check_document(&document).map_err(|refusal| slip(0, refusal))?;
        // A key of a later rule is looked for behind the id of the rule before it.
        let mut from = 0;
        for rule in document.member("rules").items() {
            from += json.text[from..].find(&format!("\"id\":{}", rule.member("id").to_json())).unwrap_or(0);
            check_rule(rule, &ids).map_err(|refusal| slip(from, refusal))?;
            ids.extend(rule.member("id").as_str().map(String::from));
            from = json.text.ceil_char_boundary(from + 1);
        }
    }
    Ok(())
}

/// The key at which the slip stands, and what is wrong.
type Refusal<'a> = (&'a str, String);

fn check_document(document: &Value) -> Result<(), Refusal<'_>> {
    only_keys(document, DOCUMENT_KEYS, "file")?;
    if [Value::Null, Value::List(Vec::new())].contains(document.member("types")) {
        return Err(("rules", "`types` must say which resource types the rules are about".into()));
    }
    for rule in document.member("rules").items() {
        only_keys(rule, RULE_KEYS, "rule")?;
    }
    Ok(())
}

fn only_keys<'a>(value: &'a Value, known: &[&str], what: &'a str) -> Result<(), Refusal<'a>> {
    let listed = || format!("`{}`", known.join("`, `"));
    let Value::Object(object) = value else {
        return Err((what, format!("a {what} is a map of the keys {}", listed())));
    };
    match object.members().iter().find(|(key, _)| !known.contains(&key.as_str())) {
        Some((key, _)) => {
            Err((key, format!("a team's {what} cannot have {}; its keys are {}", code(key), listed())))
        }
        None => Ok(()),
    }
}

fn check_rule<'a>(rule: &'a Value, earlier_ids: &[String]) -> Result<(), Refusal<'a>> {
    let id = rule.member("id").as_str().unwrap_or_default();
    if super::has_rule(id) {
        return Err(("id", format!("{} is the id of a built-in rule", code(id))));
    }
    if earlier_ids.iter().any(|earlier| earlier == id) {
        return Err(("id", format!("{} is the id of an earlier rule", code(id))));
    }
    if matches!(rule.member("severity").as_str(), Some("calm" | "unassessed")) {
        return Err(("severity", "a team's rule only adds findings, so it is `danger` or `caution`".into()));
    }
    if *rule.member("remedy") != Value::Null {
        only_keys(rule.member("remedy"), REMEDY_KEYS, "remedy")?;
    }
    let mut sources = rule.member("sources").items().iter().filter_map(Value::as_str);
    if let Some(source) = sources.find(|source| !source.starts_with("https://")) {
        return Err(("sources", format!("{} is no `https://` address", code(source))));
    }
    if calls_a_function(rule.member("when")) {
        return Err(("check", "only a built-in rule can have `check`".into()));
    }
    for (key, value) in rule.members() {
        if key != "when" && key != "changes" && value.to_json().len() > LONGEST_TEXT {
            return Err((key, format!("{} is limited to {LONGEST_TEXT} bytes", code(key))));
        }
    }
    Ok(())
}

fn calls_a_function(condition: &Value) -> bool {
    condition.members().iter().any(|(key, _)| key == "check") || condition.children().any(calls_a_function)
}
