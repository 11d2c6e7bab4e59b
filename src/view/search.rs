//! Finds the words of a search among names and values.

use super::subject::{Entry, Subject};
use crate::diff::Leaf;
use crate::diff::reader::DiffRow;
use crate::pack::Pack;
use crate::plan::Value;
use crate::plan::document::{self, Room};
use crate::results::Results;

/// What stands between the names and values of a line that was pasted from Terraform, or from a review.
const SIGNS: &[&str] = &["=", "->", "→", "›", "~", "+", "-", "!", "+=", "-=", "-/+", "+/-"];
const PUNCTUATION: &[char] = &['"', '\'', '`', '“', '”', ',', '{', '}'];
/// In bytes. An unchanged value that is longer is a document, which would match nearly any word.
const LONGEST_UNCHANGED: usize = 200;

#[derive(Default)]
pub struct Search {
    words: Vec<Word>,
    /// For each plan, those of each resource. They must all be made before a search.
    texts: Vec<Vec<Texts>>,
}

struct Word {
    text: String,
    /// It stands before `=`.
    is_key: bool,
}

/// Both are in lower case.
struct Texts {
    names_and_values: String,
    /// By itself, the name of an attribute finds only the resources in which that changes.
    unchanged_keys: String,
}

impl Search {
    /// Makes the texts of at most so many more resources. Returns whether all are made.
    pub fn prepare(&mut self, pack: &Pack, results: &Results, mut most: usize) -> bool {
        self.texts.resize_with(results.plans.len(), Vec::new);
        for (plan, texts) in self.texts.iter_mut().enumerate() {
            for index in texts.len()..results.plans[plan].resources.len() {
                if most == 0 {
                    return false;
                }
                most -= 1;
                texts.push(Texts::of(pack, results, Entry { plan, index }));
            }
        }
        true
    }

    pub fn set(&mut self, query: &str) {
        let query = query.to_lowercase();
        // Terraform ends some lines with a comment, and starts the heading of each entry with one.
        let query = query.trim().split(" # ").next().unwrap_or_default();
        let query = query.strip_prefix("# ").and_then(|heading| heading.split(' ').next()).unwrap_or(query);
        self.words.clear();
        for word in query.split_whitespace() {
            if let ("=", Some(last)) = (word, self.words.last_mut()) {
                last.is_key = true;
            }
            let text = word.trim_matches(PUNCTUATION);
            if !text.is_empty() && !SIGNS.contains(&word) && !["null", "[", "]"].contains(&text) {
                self.words.push(Word { text: text.into(), is_key: false });
            }
        }
    }

    pub fn is_active(&self) -> bool {
        !self.words.is_empty()
    }

    pub fn finds_resource(&self, entry: Entry) -> bool {
        self.words.iter().all(|Word { text, is_key }| {
            let texts = &self.texts[entry.plan][entry.index];
            texts.names_and_values.contains(text) || (*is_key && texts.unchanged_keys.contains(text))
        })
    }

    /// For drift, outputs and checks, which are few.
    pub fn finds_other(&self, results: &Results, subject: Subject) -> bool {
        if !self.is_active() {
            return true;
        }
        let text = text_of(results, subject).to_lowercase();
        self.words.iter().all(|word| text.contains(&word.text))
    }

    /// Whether a line holds any of the words.
    pub fn finds_line(&self, row: &DiffRow) -> bool {
        if !self.is_active() {
            return false;
        }
        let mut text = String::new();
        add_row(&mut text, row);
        let text = text.to_lowercase();
        self.words.iter().any(|word| text.contains(&word.text))
    }
}

impl Texts {
    fn of(pack: &Pack, results: &Results, entry: Entry) -> Self {
        let mut names_and_values = text_of(results, Subject::Resource(entry));
        let mut unchanged_keys = String::new();
        let mut pending = vec![&entry.source(pack, results).before];
        while let Some(value) = pending.pop() {
            if let Some(text) = value.as_str_or_digits().filter(|text| text.len() <= LONGEST_UNCHANGED) {
                add_part(&mut names_and_values, text);
            }
            if let Value::Object(object) = value {
                for (key, _) in object.members().iter().filter(|(_, member)| !member.is_empty()) {
                    add_part(&mut unchanged_keys, key);
                }
            }
            pending.extend(value.children());
        }
        Self {
            names_and_values: names_and_values.to_lowercase(),
            unchanged_keys: unchanged_keys.to_lowercase(),
        }
    }
}

fn text_of(results: &Results, subject: Subject) -> String {
    let mut text = format!("{}\n", subject.address(results).unwrap_or_default());
    if let Some(resource) = subject.resource(results) {
        let names = [&resource.name, &resource.real_name, &resource.moved_from];
        add_parts(&mut text, names.map(Option::as_ref));
        let clusters = resource.cluster.iter().chain(&resource.affected_clusters);
        add_parts(&mut text, clusters.map(|cluster| cluster.name.as_ref()));
    }
    if let Some(plan) = subject.plan()
        && results.is_fleet()
    {
        add_parts(&mut text, [Some(&results.plans[plan].name)]);
    }
    let Some(changes) = subject.changes(results) else { return text };
    for (leaf, name) in changes.leaves.iter().zip(changes.names()) {
        add_parts(&mut text, [Some(&leaf.path.to_string()), name.as_ref()]);
        for value in [leaf.before.as_text(), leaf.after.as_text()].into_iter().flatten() {
            add_part(&mut text, &value);
        }
    }
    // Making every diff would slow the first key down. Only these show what their leaves do not.
    let may_be_encoded =
        |leaf: &Leaf| leaf.after.as_text().is_some_and(|it| document::decode(&it, Room::FULL).is_some());
    if changes.leaves.is_empty() || changes.leaves.iter().any(may_be_encoded) {
        for row in subject.lines(results) {
            add_row(&mut text, row);
        }
    }
    text
}

fn add_row(text: &mut String, row: &DiffRow) {
    let sides = [&row.before, &row.after].map(|side| side.as_ref().map(|side| &side.words.text));
    add_parts(text, [Some(&row.name), Some(&row.path)].into_iter().chain(sides));
    add_parts(text, row.lines.iter().map(|line| Some(&line.words.text)));
}

fn add_parts<'a>(text: &mut String, parts: impl IntoIterator<Item = Option<&'a String>>) {
    for part in parts.into_iter().flatten() {
        add_part(text, part);
    }
}

fn add_part(text: &mut String, part: &str) {
    text.push_str(part);
    text.push('\n');
}
