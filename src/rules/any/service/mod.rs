//! Judges an ordinary service from a table, so that its descriptor is little more than its facts.
//!
//! Every row that covers a changed line is asked once whether it holds, and each that does gives a finding.
//! A line is harmless if its rows do not hold. A line without a row leaves the resource not assessed.

mod edit;
mod lists;
pub mod remedies;
mod rows;

pub use edit::{Answer, Edit, is_hidden, is_lower_version, number, shown, version_numbers};
pub use lists::{lost_ranges, names_of};
pub use rows::{
    ACCESS_LOSS, ANY_LINE, DATA_LOSS, DOWNTIME, EXPOSURE, Effect, Row, calm, harmful, mild, note, refused,
    unassessed, unknown,
};

use super::destruction::{self, Loss};
use super::{harmless, hidden};
use crate::diff::{self, Leaf};
use crate::engine::table::Table;
use crate::engine::{Assessment, ResourceChange, identity, paths};
use crate::plan::{Action, Resource, Value};
use crate::report::{Evidence, Finding};
use crate::sort;

pub struct Service {
    /// The words that start its rules' summaries. A finding's title has the resource's name in their place,
    /// and a row's own title is what follows that name.
    pub subject: &'static str,
    pub table: Table<Effect>,
    /// Attributes whose change needs no finding, besides labels and the like. A row that holds still wins.
    pub harmless: &'static [&'static str],
    /// Numbers that need no finding when they rise.
    pub growing: &'static [&'static str],
    /// Other lines that need no finding, and that a path alone does not pick out.
    pub is_harmless: fn(&Leaf) -> bool,
    /// Attributes that only the provider sets, and that turn "known after apply" beside an edit.
    pub computed: &'static [&'static str],
    /// The unchanged attributes that its rows and `destroyed` read.
    pub context: &'static [&'static str],
    /// Corrects what deleting or replacing it costs. The loss starts as `data_holders.tsv` has it.
    pub destroyed: fn(&Resource, &mut Loss),
    /// Most providers store "unset" as `false` or `0`, so that going from one to the other is no change.
    pub zero_is_unset: bool,
}

/// The [`Kind`](crate::engine::Kind) of a static [`Service`], for a descriptor to end with
/// `..kind!(SERVICE)`.
macro_rules! kind {
    ($service:ident) => {
        $crate::engine::Kind {
            tables: &[&$service.table],
            assess: |change| $service.assess(change),
            reads_values: |resource| $service.reads_values(resource),
            context: |resource| $service.context(resource),
            name: $crate::rules::any::service::name,
            ..$crate::engine::Kind::PLAIN
        }
    };
}
pub(crate) use kind;

/// The attributes that hold the name which people know a resource by, the most telling first.
const NAMES: &[&str] = &[
    "table_id",
    "secret_id",
    "repository_id",
    "identifier",
    "cluster_identifier",
    "replication_group_id",
    "account_id",
    "name",
    "metadata.name",
    "manifest.metadata.name",
    "dataset_id",
    "cluster_id",
    "bucket",
];

/// A resource's name in the cloud, today or else once it is created.
pub fn name(resource: &Resource) -> Option<&str> {
    NAMES.iter().find_map(|key| resource.first_side().text(key))
}

/// What a link must carry of any resource that is named, or whose destruction is judged.
pub fn common_context(resource: &Resource) -> Vec<String> {
    let mut context = paths(NAMES);
    if name(resource).is_none() {
        context.push("id".into());
    }
    if resource.is_destroyed() {
        context.extend(destruction::context(resource));
    }
    if resource.action == Action::Replace {
        context.extend(paths(identity::NAMES));
        context.extend(paths(identity::SCOPES));
    }
    context
}

impl Service {
    /// The defaults, for a service to end with `..Service::PLAIN`.
    pub const PLAIN: Self = Self {
        subject: "A resource",
        table: Table { title: "", rows: &[] },
        harmless: &[],
        growing: &[],
        is_harmless: |_| false,
        computed: &[],
        context: &[],
        destroyed: |_, _| {},
        zero_is_unset: true,
    };

    pub fn assess(&self, change: &ResourceChange) -> Assessment {
        let resource = change.resource;
        match resource.action {
            Action::Update => self.update(change),
            Action::Create => Assessment::of(self.creation(change)),
            Action::Delete | Action::Replace => {
                let mut loss = Loss::of(resource);
                (self.destroyed)(resource, &mut loss);
                let mut findings = destruction::findings(change, loss);
                if resource.action == Action::Replace {
                    findings.extend(self.creation(change));
                }
                Assessment::of(findings)
            }
            _ => super::by_action(change),
        }
    }

    pub fn reads_values(&self, resource: &Resource) -> bool {
        match resource.action {
            Action::Create => self.rows().any(|row| row.effect.judges_creation),
            Action::Delete | Action::Replace => true,
            Action::Update => {
                let leaves = diff::leaves(resource);
                let has_row = |leaf| self.rows().any(|row| covers(row, leaf)) || self.hides_a_row(leaf);
                harmless::has_finding(resource, &leaves) || leaves.iter().any(has_row)
            }
            _ => false,
        }
    }

    pub fn context(&self, resource: &Resource) -> Vec<String> {
        let mut context = common_context(resource);
        context.extend(paths(self.context));
        context
    }

    fn rows(&self) -> impl Iterator<Item = &'static Row> {
        self.table.rows.iter().copied().flatten()
    }

    fn update(&self, change: &ResourceChange) -> Assessment {
        let mut assessment = harmless::assess(change, self.computed);
        assessment.harmless.extend(change.select(|leaf| {
            leaf.is_under_any(self.harmless)
                || (leaf.is_under_any(self.growing) && grows(leaf))
                || (self.is_harmless)(leaf)
        }));
        for row in self.rows().filter(|row| row.effect.judges_update) {
            let mut lines = lines_of(row, change);
            assessment.harmless.extend(&lines);
            if self.zero_is_unset {
                lines.retain(|&line| !change.leaves[line].is_still_unset());
            }
            if !lines.is_empty() {
                assessment.findings.extend(self.judge(row, change, &lines));
            }
        }
        let hidden_blocks = change.select(|leaf| self.hides_a_row(leaf));
        if !hidden_blocks.is_empty() {
            assessment.findings.push(hidden::blocks(change, &hidden_blocks));
        }
        // The last finding on a line is the one that annotates it.
        sort::by_key(&mut assessment.findings, |finding| (finding.apply_fails, finding.effect_severity()));
        assessment
    }

    /// A row without paths is about the creation itself, and so not about a replacement.
    fn creation(&self, change: &ResourceChange) -> Vec<Finding> {
        let resource = change.resource;
        let mut findings = Vec::new();
        for row in self.rows().filter(|row| row.effect.judges_creation) {
            let lines = lines_of(row, change);
            let is_about_creation = row.paths.is_empty() && resource.action == Action::Create;
            if is_about_creation || !lines.is_empty() {
                findings.extend(self.judge(row, change, &lines));
            } else if resource.after == Value::NotShown && !row.paths.is_empty() {
                let claim = format!("{} {}", change.display_name(), self.predicate(row));
                findings.push(hidden::condition(&row.rule, &claim, row.paths[0]));
            }
        }
        findings
    }

    fn judge(&self, row: &Row, change: &ResourceChange, lines: &[usize]) -> Option<Finding> {
        let edit = Edit { resource: change.resource, lines: change.pick(lines) };
        let answer = row.effect.holds.map_or(Answer::Yes, |holds| holds(&edit));
        if answer == Answer::No {
            return None;
        }
        let name = change.display_name();
        let predicate = row.own_title(&edit, &edit.lines).unwrap_or_else(|| self.predicate(row).into());
        if let Answer::Unclear(attribute) = answer {
            let claim = if row.apply_fails {
                format!("the apply fails at {name}")
            } else {
                format!("{name} {predicate}")
            };
            return Some(hidden::condition(&row.rule, &claim, attribute).on(lines, hidden::NOTE));
        }
        let mut finding = row.finding(row.effect.impact, &edit, &edit.lines);
        finding.facts.is_mild |= row.effect.is_mild;
        if let Answer::Likely(attribute) = answer {
            finding.doubt(&hidden::sentence(attribute));
        }
        let is_inferred = finding.evidence == Evidence::Likely;
        finding.title = format!("{name} {}", if is_inferred { hedge(&predicate) } else { predicate });
        let note = note(&finding);
        Some(finding.on(lines, note))
    }

    fn predicate(&self, row: &Row) -> &'static str {
        debug_assert!(row.rule.summary.starts_with(self.subject), "{}", row.rule.id);
        row.rule.summary.trim_start_matches(self.subject).trim_start()
    }

    /// Whether the line is a whole block, unknown or masked, inside which a row would look for a harm.
    fn hides_a_row(&self, leaf: &Leaf) -> bool {
        let is_whole = matches!(*leaf.after, Value::Unknown | Value::Secret(_));
        let is_computed = leaf.is_under_any(self.computed);
        if !is_whole || is_computed || leaf.before.is_empty() {
            return false;
        }
        let block: String = leaf.path.keys().flat_map(|key| [key, "."]).collect();
        let mut harmful = self.rows().filter(|row| row.apply_fails || !row.harms.is_empty());
        harmful.any(|row| row.paths.iter().any(|path| path.starts_with(&block)))
    }
}

fn covers(row: &Row, leaf: &Leaf) -> bool {
    row.paths == ANY_LINE || leaf.is_under_any(row.paths)
}

fn grows(leaf: &Leaf) -> bool {
    let old = if leaf.before.is_zero() { Some(0) } else { number(&leaf.before) };
    old.zip(number(&leaf.after)).is_some_and(|(old, new)| old <= new)
}

/// "restarts" becomes "likely restarts", and "is stopped" becomes "is likely stopped".
fn hedge(predicate: &str) -> String {
    match predicate.strip_prefix("is ") {
        Some(rest) => format!("is likely {rest}"),
        None => format!("likely {predicate}"),
    }
}

fn lines_of(row: &Row, change: &ResourceChange) -> Vec<usize> {
    let whole = Edit { resource: change.resource, lines: Vec::new() };
    change.select(|leaf| covers(row, leaf) && row.only_if.is_none_or(|condition| condition(&whole, leaf)))
}
