//! The net change of access over a whole report, as a table for each kind.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use crate::groups::firsts;
use crate::prose::code;
use crate::report::{AccessChange, AccessKind, Severity};
use crate::results::Results;
use crate::sort;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AccessTable {
    pub title: String,
    pub headings: [String; 3],
    /// Worst first.
    pub rows: Vec<AccessRow>,
    pub left_out: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AccessRow {
    pub severity: Severity,
    pub verb: String,
    /// Prose, in the order of the headings.
    pub cells: [String; 3],
}

const TABLES: [(AccessKind, &str, [&str; 3]); 3] = [
    (AccessKind::Grant, "Who can do what", ["Who", "Can", "On"]),
    (AccessKind::Traffic, "Who can reach what", ["From", "To", "Port"]),
    (AccessKind::Route, "Where traffic goes", ["For", "To", "In"]),
];

pub fn access_tables(results: &Results, most_rows: usize) -> Vec<AccessTable> {
    let mut tables = Vec::new();
    for (kind, title, headings) in TABLES {
        let mut changes: Vec<(&str, &AccessChange)> = Vec::new();
        for plan in &results.plans {
            let mut all: Vec<_> = plan.resources.iter().flat_map(|resource| &resource.access).collect();
            all.retain(|change| change.kind == kind);
            changes.extend(firsts(&all, |change| change).into_iter().map(|change| (&*plan.name, change)));
        }
        sort::by_key(&mut changes, |(_, change)| Reverse(change.severity));
        let workspace = |name| if results.is_fleet() { format!(" in {}", code(name)) } else { String::new() };
        let rows: Vec<AccessRow> =
            changes.iter().take(most_rows).map(|(plan, change)| row(change, &workspace(plan))).collect();
        if !rows.is_empty() {
            let left_out = changes.len() - rows.len();
            tables.push(AccessTable {
                title: title.into(),
                headings: headings.map(String::from),
                rows,
                left_out,
            });
        }
    }
    tables
}

fn row(change: &AccessChange, workspace: &str) -> AccessRow {
    let (who, can, on) = (change.who.clone(), change.can.clone(), format!("{}{workspace}", change.on));
    let cells = if change.kind == AccessKind::Traffic { [who, on, can] } else { [who, can, on] };
    AccessRow { severity: change.severity, verb: change.change.as_str().into(), cells }
}
