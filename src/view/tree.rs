//! Which rows of the outline are shown and open, and which is selected.

use serde::{Deserialize, Serialize};

use super::filter::AppliedFilter;
use super::outline::{Grouping, Outline, ROOT};
use super::subject::{Section, Subject};
use crate::results::{Results, Standing};

/// Up to this many resources, modules start open.
const SMALL_PLAN: usize = 60;
/// Up to this many resources, each starts open if it has few lines, since all of them fit on the screen.
const TINY_PLAN: usize = 3;
const FEW_LINES: usize = 3;
/// Up to this many workspaces, each starts open.
const SMALL_FLEET: usize = 3;
/// Past this many results, a search leaves resources closed.
const FEW_RESULTS: usize = 50;

/// A node of the outline, or one changed line of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RowId {
    pub node: usize,
    pub line: Option<usize>,
}

impl RowId {
    fn of_node(node: usize) -> Self {
        Self { node, line: None }
    }
}

/// Where a row stands in the tree. Levels and positions count from 1, as ARIA does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RowPosition {
    pub id: RowId,
    pub level: usize,
    pub among_siblings: usize,
    pub siblings: usize,
}

/// What the filter lets through of a node and of all that is beneath it.
#[derive(Clone, Default)]
pub struct Contents {
    is_shown: bool,
    pub entries: usize,
    pub worst: Option<Standing>,
}

impl Contents {
    fn include(&mut self, other: &Self) {
        self.is_shown |= other.is_shown;
        self.entries += other.entries;
        if let Some(standing) = &other.worst {
            self.worst.get_or_insert_default().include(standing);
        }
    }
}

pub struct Tree {
    pub outline: Outline,
    pub applied: AppliedFilter,
    /// One for each node.
    pub contents: Vec<Contents>,
    open: Vec<bool>,
    /// The rows whose ancestors are all open, from the top.
    pub rows: Vec<RowPosition>,
    /// An index into `rows`.
    pub cursor: Option<usize>,
}

impl Tree {
    pub fn new(results: &Results) -> Self {
        let mut tree = Self {
            outline: Outline::new(results, Grouping::Module),
            applied: AppliedFilter::new(results),
            contents: Vec::new(),
            open: Vec::new(),
            rows: Vec::new(),
            cursor: None,
        };
        tree.refilter(results);
        tree
    }

    pub fn regroup(&mut self, results: &Results, grouping: Grouping) {
        let selected = self.subject();
        self.outline = Outline::new(results, grouping);
        self.refilter(results);
        self.show(results, selected);
        // A group of identical changes that stayed open would hide the other groups.
        if let Some(id) = self.selected() {
            let parent = self.outline.nodes[id.node].parent;
            if self.outline.nodes[parent].subject == Subject::SameChange {
                self.toggle(results, RowId::of_node(parent));
            }
        }
    }

    /// Works out what the filter lets through, and what starts open. `show` must follow.
    pub fn refilter(&mut self, results: &Results) {
        let nodes = &self.outline.nodes;
        self.contents = vec![Contents::default(); nodes.len()];
        for (index, node) in nodes.iter().enumerate().skip(1).rev() {
            if self.applied.passes(results, node.subject) {
                self.contents[index].include(&Contents {
                    is_shown: true,
                    entries: usize::from(node.subject.address(results).is_some()),
                    worst: node.subject.resource(results).map(Standing::of_resource),
                });
            }
            let contents = self.contents[index].clone();
            self.contents[node.parent].include(&contents);
        }
        self.open = (0..nodes.len())
            .map(|node| self.contents[node].is_shown && self.starts_open(results, nodes[node].subject))
            .collect();
    }

    fn starts_open(&self, results: &Results, subject: Subject) -> bool {
        let is_filtered = self.applied.filter.is_active();
        let shown = self.applied.counts.shown_resources;
        match subject {
            Subject::RollingPlans => true,
            Subject::CalmPlans => is_filtered,
            Subject::Section(section) => is_filtered || section == Section::Checks,
            Subject::Module => is_filtered || shown <= SMALL_PLAN || results.is_fleet(),
            Subject::Plan(_) => !self.applied.is_only_by_effect() || results.plans.len() <= SMALL_FLEET,
            Subject::SameChange => self.applied.is_searching(),
            _ if self.applied.is_searching() => {
                let is_found = |row| self.applied.search.finds_line(row);
                shown <= TINY_PLAN || (shown <= FEW_RESULTS && subject.lines(results).iter().any(is_found))
            }
            _ => shown <= TINY_PLAN && subject.lines(results).len() <= FEW_LINES,
        }
    }

    /// Opens the way to a subject and selects it; failing that, the first entry that is shown.
    pub fn show(&mut self, results: &Results, subject: Option<Subject>) {
        let node = subject.and_then(|subject| self.node_of(subject)).or_else(|| self.first_entry());
        if let Some(node) = node {
            self.open[node] = true;
            for ancestor in self.outline.ancestors(node) {
                self.open[ancestor] = true;
            }
        }
        self.lay_out(results, node.map(RowId::of_node));
    }

    /// The outline is sorted, so its first entry is the worst. Calm workspaces stay folded.
    pub fn show_worst(&mut self, results: &Results) {
        let first = self.shown_children(ROOT).next();
        if first.is_some_and(|node| self.outline.nodes[node].subject == Subject::CalmPlans) {
            self.lay_out(results, first.map(RowId::of_node));
        } else {
            self.show(results, None);
        }
    }

    fn node_of(&self, subject: Subject) -> Option<usize> {
        // Modules and groups belong to no plan, and cannot be told apart by their subject.
        subject.plan()?;
        let node = self.outline.nodes.iter().position(|node| node.subject == subject)?;
        self.contents[node].is_shown.then_some(node)
    }

    fn first_entry(&self) -> Option<usize> {
        let mut node = self.shown_children(ROOT).next()?;
        while let Some(child) = self.shown_children(node).next() {
            node = child;
        }
        Some(node)
    }

    fn shown_children(&self, node: usize) -> impl Iterator<Item = usize> {
        self.outline.nodes[node].children.iter().copied().filter(|&child| self.contents[child].is_shown)
    }

    fn lay_out(&mut self, results: &Results, selected: Option<RowId>) {
        let mut rows = Vec::new();
        let mut pending = self.children_last_first(results, ROOT, 1);
        while let Some(row) = pending.pop() {
            if row.id.line.is_none() && self.open[row.id.node] {
                pending.extend(self.children_last_first(results, row.id.node, row.level + 1));
            }
            rows.push(row);
        }
        self.cursor = rows.iter().position(|row| Some(row.id) == selected);
        self.rows = rows;
    }

    /// The lines that a search finds come first. It hides none of the others.
    fn children_last_first(&self, results: &Results, node: usize, level: usize) -> Vec<RowPosition> {
        let subject = self.outline.nodes[node].subject;
        let all = subject.lines(results);
        let (found, others): (Vec<usize>, Vec<usize>) =
            (0..all.len()).partition(|&line| self.applied.search.finds_line(&all[line]));
        let mut ids: Vec<RowId> = self.shown_children(node).map(RowId::of_node).collect();
        ids.extend(found.into_iter().chain(others).map(|line| RowId { node, line: Some(line) }));
        let mut rows = Vec::new();
        for (index, &id) in ids.iter().enumerate().rev() {
            rows.push(RowPosition { id, level, among_siblings: index + 1, siblings: ids.len() });
        }
        rows
    }

    pub fn selected(&self) -> Option<RowId> {
        Some(self.rows[self.cursor?].id)
    }

    pub fn subject(&self) -> Option<Subject> {
        Some(self.outline.nodes[self.selected()?.node].subject)
    }

    pub fn label<'a>(&'a self, results: &'a Results, id: RowId) -> &'a str {
        match id.line {
            Some(line) => &self.outline.nodes[id.node].subject.lines(results)[line].name,
            None => self.outline.label(results, id.node),
        }
    }

    /// `None` for a row that has nothing to open.
    pub fn is_open(&self, results: &Results, id: RowId) -> Option<bool> {
        let node = self.outline.nodes.get(id.node)?;
        let is_empty = node.children.is_empty() && node.subject.lines(results).is_empty();
        if id.line.is_some() || is_empty {
            return None;
        }
        Some(self.open[id.node])
    }

    /// A click opens or closes a row that holds others. It selects an entry, and opens it.
    pub fn click(&mut self, results: &Results, id: RowId) {
        let holds_others = self.outline.nodes.get(id.node).is_some_and(|node| !node.children.is_empty());
        if holds_others || self.is_open(results, id) == Some(false) {
            self.toggle(results, id);
        } else if let Some(index) = self.rows.iter().position(|row| row.id == id) {
            self.cursor = Some(index);
        }
    }

    pub fn toggle(&mut self, results: &Results, id: RowId) {
        if let Some(is_open) = self.is_open(results, id) {
            self.open[id.node] = !is_open;
            self.lay_out(results, Some(id));
        }
    }

    pub fn open_siblings(&mut self, results: &Results, id: RowId) {
        if id.line.is_some() {
            return;
        }
        let parent = self.outline.nodes[id.node].parent;
        for &sibling in &self.outline.nodes[parent].children {
            self.open[sibling] = true;
        }
        self.lay_out(results, Some(id));
    }
}
