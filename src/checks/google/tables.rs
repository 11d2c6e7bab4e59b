//! Finds the columns, families and rows that an edit to a table's schema drops.

use crate::diff::Leaf;
use crate::groups::Distinct;
use crate::judge::values::{lost_blocks, names_of};
use crate::judge::{Answer, Functions, Scope, functions};
use crate::plan::Value;

pub static FUNCTIONS: Functions = functions![
    Values(deletes_rows),
    Whole(drops_a_column),
    Placeholder(dropped_columns),
    Placeholder(dropped_families)
];

const SCHEMA: &str = "schema";

/// What `ALTER TABLE` can drop without losing data. Any other word is `COLUMN` or a column's name.
const NOT_COLUMNS: &[&str] = &["CONSTRAINT", "DEFAULT", "NOT", "ROW", "SYNONYM", "TTL"];

fn drops_a_column(scope: &Scope) -> Answer {
    Answer::or_unclear(lost_columns(scope).map(|columns| !columns.is_empty()), SCHEMA)
}

fn dropped_columns(scope: &Scope, _: &[&Leaf]) -> Option<String> {
    names_of(&lost_columns(scope)?)
}

fn column_names(schema: &Value) -> Option<Vec<Value>> {
    if schema.is_empty() {
        return Some(Vec::new());
    }
    Some(schema.embedded_json()?.children().filter_map(|column| column.get("name")).cloned().collect())
}

fn lost_columns(scope: &Scope) -> Option<Vec<Value>> {
    // A mask inside the JSON hides a description or a name, and equal names have equal masks.
    let mut dropped = column_names(scope.resource.before.get(SCHEMA)?)?;
    if dropped.is_empty() {
        return Some(dropped);
    }
    let folded = |name: &Value| name.as_str().map(str::to_ascii_lowercase);
    let kept: Distinct<_> = column_names(scope.resource.after.get(SCHEMA)?)?.iter().map(folded).collect();
    dropped.retain(|name| !kept.contains(&folded(name)));
    Some(dropped)
}

fn dropped_families(scope: &Scope, _: &[&Leaf]) -> Option<String> {
    let lost = lost_blocks(scope.old("column_family")?, scope.planned("column_family")?, &["family"]);
    names_of(lost.iter().filter_map(|block| block.get("family")))
}

/// Whether a new statement of a Spanner database deletes data.
fn deletes_rows(_: &Value, statement: &Value) -> bool {
    let text = without_comments(statement.as_str().unwrap_or_default()).to_ascii_uppercase();
    let words: Vec<&str> = text.split_whitespace().collect();
    match words[..] {
        ["DROP", "TABLE", ..] => true,
        ["ALTER", "TABLE", ..] => words.windows(2).any(|pair| match pair {
            ["DROP", what] => !NOT_COLUMNS.contains(&what.trim_end_matches(';')),
            ["ADD" | "REPLACE", "ROW"] | ["ADD" | "ALTER", "TTL"] => true,
            _ => false,
        }),
        _ => false,
    }
}

fn without_comments(statement: &str) -> String {
    let mut text = String::new();
    let mut rest = statement;
    while let Some(character) = rest.chars().next() {
        if rest.starts_with("/*") {
            rest = rest.split_once("*/").map_or("", |(_, after)| after);
            text.push(' ');
        } else if rest.starts_with("--") || character == '#' {
            rest = rest.split_once('\n').map_or("", |(_, after)| after);
            text.push(' ');
        } else {
            rest = &rest[character.len_utf8()..];
            text.push(character);
        }
    }
    text
}
