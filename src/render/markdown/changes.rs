//! Writes resources and workspaces as table rows, and their changes as diffs.

use itertools::Itertools;

use super::escape::{code, prose, row};
use super::layout::Frame;
use super::marks::mark;
use crate::diff::reader::DiffRow;
use crate::prose::{shorten, visible, visible_line};
use crate::report::{Action, Severity};
use crate::results::{EntryResult, PlanResult, ResourceResult, Results, Standing};
use crate::words::review::clusters_of;
use crate::words::{self, DiffLine, DiffStyle, Located, Remark, labels};

const STYLE: DiffStyle = DiffStyle { two_lines: true, longest_value: 500, is_whole: false };
/// A diff that several resources share names this many of them. Each has a row of its own as well.
pub const MOST_HEADINGS: usize = 3;
/// More lines than these would fill the longest comment by themselves.
const MOST_LINES: usize = 2_000;

pub fn resource_table() -> Frame {
    Frame::new("| Terraform says | What really happens |\n| :-- | :-- |\n", "\n")
}

pub fn workspace_table() -> Frame {
    let head = "| Workspace | Cluster | Terraform says | What really happens |\n| :-- | :-- | :-- | :-- |\n";
    Frame::new(head, "\n")
}

/// No line inside can close it, because each starts with a sign or with four spaces.
pub fn diff_block() -> Frame {
    Frame::new("```diff\n", "```\n\n")
}

pub fn located_name(results: &Results, plan: &PlanResult, name: &str) -> String {
    if results.is_fleet() { format!("{} in {}", code(name), code(&plan.name)) } else { code(name) }
}

pub fn workspace_row(plan: &PlanResult) -> String {
    row([
        code(&plan.name),
        prose(&clusters_of(plan)),
        labels::summary(plan.summary),
        badges(&Standing::of_plan(plan)),
    ])
}

pub fn resource_row(results: &Results, located: &Located) -> String {
    let resource = located.resource;
    let symbol = code(labels::symbol(resource.action, resource.order));
    let imported = if resource.imported { ", imported" } else { "" };
    let mut planned =
        format!("{symbol} {}{imported}", located_name(results, located.plan, &resource.address));
    planned.extend(resource.source.iter().map(|source| format!("<br>{}", code(&source.to_string()))));

    let effect = words::real_effect(resource);
    let mut lines = vec![badges(&located.standing())];
    if !effect.detail.is_empty() {
        lines[0] += &format!(": {}", prose(&effect.detail));
    }
    lines.extend(effect.timeout.map(|timeout| format!("**{timeout}**")));
    lines.extend(effect.finding.filter(|title| *title != results.headline).map(|title| prose(&title)));
    lines.extend(words::remarks(resource).iter().map(remark));
    row([planned, lines.join("<br>")])
}

fn badges(standing: &Standing) -> String {
    let emphasis = if standing.severity >= Severity::Caution { "**" } else { "" };
    format!("{} {emphasis}{}{emphasis}", mark(standing), standing.text())
}

fn remark(remark: &Remark) -> String {
    let mut text = format!("{}:", remark.label);
    if !remark.text.is_empty() {
        text += &format!(" {}", prose(&remark.text));
    }
    if let Some(quoted) = remark.quoted {
        text += &format!(" {}", code(quoted));
    }
    text
}

/// Whether its diff may have more lines than these. It is counted without writing it.
pub fn is_longer(resource: &ResourceResult, lines: usize) -> bool {
    resource.diff().rows.iter().map(|row| 1 + row.lines.len().max(1)).sum::<usize>() > lines
}

/// One diff, which may be shown in two places when it is long.
pub struct Diff<'a> {
    headings: String,
    rows: &'a [DiffRow],
}

impl<'a> Diff<'a> {
    /// The resources must be alike. Where they have no rows, their headings say what the rows would.
    pub fn of_resources(results: &Results, alike: &[Located<'a>]) -> Self {
        let mut headings = String::new();
        let named = if alike.len() > MOST_HEADINGS { &alike[..1] } else { alike };
        for Located { plan, resource } in named {
            let mut ending = String::new();
            if alike.len() > MOST_HEADINGS {
                ending += &format!(" and {} more with the same edit", alike.len() - 1);
            }
            if results.severity < Severity::Caution {
                ending += &in_place_of_a_row(resource);
            }
            headings += &heading(results, plan, &resource.address, &ending);
        }
        Self { headings, rows: &alike[0].resource.diff().rows }
    }

    pub fn of_entry(results: &Results, plan: &PlanResult, entry: &'a EntryResult) -> Self {
        let action = format!(" ({})", labels::action(entry.action));
        Self { headings: heading(results, plan, &entry.address, &action), rows: &entry.changes.diff().rows }
    }

    pub fn whole(&self) -> String {
        self.headings.clone() + &self.lines(0, MOST_LINES, "")
    }

    pub fn start(&self, lines: usize) -> String {
        self.headings.clone() + &self.lines(0, self.split(lines), ", below if there is room")
    }

    /// What `start` leaves. Empty if that is nothing.
    pub fn rest(&self, lines: usize) -> String {
        let rest = self.lines(self.split(lines), MOST_LINES, "");
        if rest.is_empty() { rest } else { self.headings.clone() + &rest }
    }

    /// An old value is never parted from the new one.
    fn split(&self, lines: usize) -> usize {
        let mut around = words::diff_lines(self.rows, STYLE).skip(lines - 1).map(|line| line.sign);
        if around.next() == Some('-') && around.next() == Some('+') { lines + 1 } else { lines }
    }

    fn lines(&self, skipped: usize, most: usize, where_rest_is: &str) -> String {
        let mut lines = words::diff_lines(self.rows, STYLE).skip(skipped);
        let mut text: String = lines.by_ref().take(most).map(diff_line).collect();
        let rest = lines.count();
        if rest > 0 {
            text += &format!("#   … and {rest} more{where_rest_is}\n");
        }
        text
    }
}

/// " (create): not assessed".
fn in_place_of_a_row(resource: &ResourceResult) -> String {
    let is_plain_update = resource.action == Action::Update && !resource.imported;
    let is_only_moved =
        resource.action == Action::NoOp && resource.moved_from.is_some() && !resource.imported;
    let action = if is_plain_update || is_only_moved {
        String::new()
    } else {
        format!(" ({})", labels::planned(resource))
    };

    let mut notes = Vec::new();
    if resource.severity == Severity::Unassessed {
        notes.push("Not assessed".into());
    }
    let effect = words::real_effect(resource);
    notes.extend((!effect.detail.is_empty()).then_some(effect.detail));
    notes.extend(effect.finding);
    for Remark { label, text, quoted } in words::remarks(resource) {
        let quoted = quoted.map(|quoted| shorten(quoted, STYLE.longest_value)).unwrap_or_default();
        notes.push([label, &text, &quoted].iter().filter(|part| !part.is_empty()).join(" "));
    }
    if let Some(source) = &resource.source {
        // Only the file is shortened, so that the line is still given.
        notes.push(format!("{}:{}", shorten(&source.file, STYLE.longest_value), source.line));
    }
    if notes.is_empty() { action } else { format!("{action} · {}", visible(&notes.join(" · "))) }
}

fn heading(results: &Results, plan: &PlanResult, address: &str, ending: &str) -> String {
    let cut = |text| visible(&shorten(text, STYLE.longest_value)).into_owned();
    let workspace = if results.is_fleet() { format!(" in {}", cut(&plan.name)) } else { String::new() };
    format!("# {}{workspace}{ending}\n", cut(address))
}

fn diff_line(line: DiffLine) -> String {
    // The `diff` highlighter knows a changed line by `!`.
    let sign = if line.sign == '~' { '!' } else { line.sign };
    let mut text = format!("{sign}   {}", line.words.text);
    if let Some(note) = line.note {
        text += &format!("  # {}", shorten(&note.text, STYLE.longest_value));
    }
    format!("{}\n", visible_line(&text))
}
