//! Reads a file of rules, and refuses a slip with its line. The loader stands in for a compiler.

use super::condition::{Change, Condition};
use super::format::{Addition, Document, Occasion, Rule};
use super::template;
use super::yaml::{self, Slip};
use crate::plan::VersionRange;

/// What a named function can be used for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Check,
    Placeholder,
    Details,
}

/// A slip, and the text of the document at which it stands.
struct Mistake {
    at: String,
    message: String,
}

/// `has_function` says which named functions the file may use.
pub fn load(text: &str, has_function: &dyn Fn(&str, Purpose) -> bool) -> Result<Vec<Document>, Slip> {
    let mut documents = Vec::new();
    for json in yaml::documents(text)? {
        let document = parse(&json.text).map_err(|error| {
            let message = error.to_string();
            let without_place = message.rsplit_once(" at line ").map_or(&*message, |(start, _)| start);
            Slip { line: json.first_line + error.line().saturating_sub(1), message: without_place.into() }
        })?;
        if let Err(Mistake { at, message }) = check(&document, has_function) {
            let quoted = format!("\"{at}\"");
            let offset = json.text.find(&format!("\"id\":{quoted}")).or(json.text.find(&quoted)).unwrap_or(0);
            return Err(Slip { line: line_at(&json, offset), message });
        }
        documents.push(document);
    }
    Ok(documents)
}

/// The line of the file on which this byte of a document stands.
pub(super) fn line_at(json: &yaml::Json, offset: usize) -> usize {
    json.first_line + json.text[..offset].matches('\n').count()
}

pub(super) fn parse(json: &str) -> serde_json::Result<Document> {
    let mut document: Document = serde_json::from_str(json)?;
    if document.on.is_empty() {
        document.on = vec![Occasion::Create, Occasion::Update];
    }
    for rule in document.rules.iter_mut().filter(|rule| rule.on.is_empty()) {
        rule.on.clone_from(&document.on);
    }
    Ok(document)
}

fn check(document: &Document, has_function: &dyn Fn(&str, Purpose) -> bool) -> Result<(), Mistake> {
    let checker = Checker { has_function };
    for rule in &document.rules {
        let at = if rule.id.is_empty() { "rules" } else { &rule.id };
        checker.rule(rule).map_err(|message| Mistake { at: at.into(), message })?;
    }
    let claims = document.harmless.iter().chain(&document.adds_unless).chain(&document.new_defaults);
    for condition in claims.flat_map(|lines| &lines.when) {
        checker.condition(condition, true).map_err(|message| Mistake { at: "harmless".into(), message })?;
    }
    let of_destruction = || -> Result<(), String> {
        // A replacement's lines are those that force it.
        for condition in document.destruction_conditions() {
            checker.condition(condition, true)?;
        }
        document.destroyed.iter().try_for_each(|addition| checker.sentences(addition))
    };
    of_destruction().map_err(|message| Mistake { at: "types".into(), message })
}

struct Checker<'a> {
    has_function: &'a dyn Fn(&str, Purpose) -> bool,
}

impl Checker<'_> {
    fn rule(&self, rule: &Rule) -> Result<(), String> {
        let is_plain = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-';
        if rule.id.is_empty() || !rule.id.bytes().all(is_plain) {
            return Err("a rule needs an `id` of small letters, digits and hyphens".into());
        }
        if rule.summary.is_empty() {
            return Err("a rule needs a `summary`".into());
        }
        if rule.on.contains(&Occasion::Destroy) && !rule.changes.is_empty() {
            return Err(
                "a deletion changes no line, so a rule on `destroy` takes `of` in its condition".into()
            );
        }
        for condition in rule.conditions() {
            self.condition(condition, !rule.changes.is_empty())?;
        }
        for addition in &rule.also {
            self.sentences(addition)?;
        }
        for version in rule.in_place_from.iter().chain(&*rule.unsent_in) {
            check_constraint(version)?;
        }
        if rule.access.is_empty() {
            self.templates(&rule.title)?;
        }
        let mut placeholders = rule.title.iter().flat_map(|title| template::placeholders(title));
        if !rule.access.is_empty() && !placeholders.all(|name| template::OF_ACCESS.contains(&name)) {
            return Err(format!(
                "a rule on access has only the placeholders {}",
                template::OF_ACCESS.join(", ")
            ));
        }
        rule.details.iter().try_for_each(|name| self.function(name, Purpose::Details))
    }

    fn condition(&self, outermost: &Condition, has_lines: bool) -> Result<(), String> {
        for condition in outermost.with_inner() {
            if condition.needs_a_line() && !has_lines {
                return Err("a test has nothing to look at: give it `of`, or give the rule `changes`".into());
            }
            if !condition.of.is_empty() && !condition.tests_values() && condition.check.is_none() {
                return Err("`of` needs a test beside it, such as `is` or `becomes`".into());
            }
            let compares_lists =
                !condition.loses_block.is_empty() || condition.change == Some(Change::Narrows);
            if compares_lists && condition.of.is_empty() {
                return Err("`loses_block` and `narrows` need the list in `of`".into());
            }
            condition.provider.iter().try_for_each(|constraint| check_constraint(constraint))?;
            condition.check.iter().try_for_each(|name| self.function(name, Purpose::Check))?;
        }
        Ok(())
    }

    fn sentences(&self, addition: &Addition) -> Result<(), String> {
        self.templates(&addition.say)?;
        self.templates(&addition.doubt)
    }

    fn templates(&self, templates: &[String]) -> Result<(), String> {
        for name in templates.iter().flat_map(|text| template::placeholders(text)) {
            if !template::BUILT_IN.contains(&name) && !(self.has_function)(name, Purpose::Placeholder) {
                return Err(format!(
                    "`{{{name}}}` is not among the placeholders {}",
                    template::BUILT_IN.join(", ")
                ));
            }
        }
        Ok(())
    }

    fn function(&self, name: &str, purpose: Purpose) -> Result<(), String> {
        if (self.has_function)(name, purpose) {
            Ok(())
        } else {
            Err(format!("no function is called `{name}`"))
        }
    }
}

fn check_constraint(constraint: &str) -> Result<(), String> {
    if VersionRange::from_constraint(constraint) == VersionRange::ANY {
        return Err(format!("`{constraint}` is no version or version constraint"));
    }
    Ok(())
}
