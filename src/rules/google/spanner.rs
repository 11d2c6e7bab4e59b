//! Spanner databases. An edited statement replaces the database, and an appended one is run.

use super::sources::provider_source;
use crate::engine::table::Table;
use crate::engine::{Kind, Rule};
use crate::plan::Value;
use crate::report::Evidence::Source;
use crate::rules::any::service::remedies::COPY_FIRST;
use crate::rules::any::service::{DATA_LOSS, Row, Service, harmful, kind};

pub static KIND: Kind = Kind { types: &["google_spanner_database"], ..kind!(DATABASE) };

/// What `ALTER TABLE` can drop without losing data. Any other word is `COLUMN` or a column's name.
const NOT_COLUMNS: &[&str] = &["CONSTRAINT", "DEFAULT", "NOT", "ROW", "SYNONYM", "TTL"];

static DATABASE: Service = Service {
    subject: "A Spanner database",
    table: Table { title: "Spanner database attributes", rows: &[ROWS] },
    destroyed: |resource, loss| {
        if resource.is_replaced_for("ddl") {
            loss.note("To change the schema in place, leave the old statements alone and append new ones.");
        }
    },
    ..Service::PLAIN
};

static ROWS: &[Row] = &[harmful(DATA_LOSS, &["ddl"], Rule {
    id: "spanner-ddl-deletes",
    summary: "A Spanner database runs a statement that deletes data",
    explanation: "It drops a table or a column, or makes rows expire. No guard against deletion stops that.",
    evidence: Source,
    sources: &[provider_source!("spanner", "spanner_database")],
    remedy: COPY_FIRST,
})
.when(|edit| edit.any(|_, statement| deletes_data(statement)))];

fn deletes_data(statement: &Value) -> bool {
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
