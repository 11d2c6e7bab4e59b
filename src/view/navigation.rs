//! Which rows are open, where the cursor is, and how keys move it: the WAI-ARIA tree pattern.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::filter::Matcher;
use super::outline::{Grouping, Outline, ROOT, Section, Subject};
use super::rows::{Placed, Row, Spot, Tally};
use crate::report::{Impact, Report};

/// Up to this many resources, modules start open.
const SMALL_PLAN: usize = 60;
const PAGE_ROWS: usize = 15;
/// Past this many results, a search leaves resources closed.
const FEW_RESULTS: usize = 50;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Key {
    Up,
    Down,
    Left,
    Right,
    Home,
    End,
    PageUp,
    PageDown,
    Enter,
    OpenSiblings,
    NextFinding,
    PreviousFinding,
    /// What has been typed in quick succession.
    Typed(String),
}

pub struct Tree {
    pub(super) outline: Outline,
    grouping: Grouping,
    tallies: Vec<Tally>,
    open: Vec<bool>,
    rows: Vec<Placed>,
    cursor: Option<usize>,
}

impl Tree {
    pub fn new(report: &Report, matcher: &Matcher, grouping: Grouping) -> Self {
        let outline = Outline::new(report, grouping);
        let mut tree =
            Self { outline, grouping, tallies: Vec::new(), open: Vec::new(), rows: Vec::new(), cursor: None };
        tree.refilter(report, matcher);
        tree
    }

    /// Works out what the filter lets through, and what starts open. `show` must follow.
    pub fn refilter(&mut self, report: &Report, matcher: &Matcher) {
        let nodes = &self.outline.nodes;
        self.tallies = vec![Tally::default(); nodes.len()];
        for (index, node) in nodes.iter().enumerate().skip(1).rev() {
            if matcher.passes(report, node.subject) {
                self.tallies[index].add(&Tally::of(report, node.subject));
            }
            let tally = self.tallies[index].clone();
            self.tallies[node.parent].add(&tally);
        }
        let (is_filtered, shown) = (matcher.filter().is_active(), matcher.facets().shown);
        let starts_open = |subject: Subject| match subject {
            Subject::Section(section) => is_filtered || section == Section::Checks,
            Subject::Module => is_filtered || shown <= SMALL_PLAN || report.plans.len() > 1,
            Subject::Plan(_) => is_filtered || report.plans.len() <= 3,
            Subject::Alike => matcher.is_searching(),
            _ => {
                matcher.is_searching()
                    && shown <= FEW_RESULTS
                    && subject.changes(report).iter().any(|change| matcher.highlights(change))
            }
        };
        self.open = nodes
            .iter()
            .zip(&self.tallies)
            .map(|(node, tally)| tally.is_shown && starts_open(node.subject))
            .collect();
    }

    /// Opens the way to a subject and puts the cursor on it; failing that, on the first entry shown.
    pub fn show(&mut self, report: &Report, matcher: &Matcher, subject: Option<Subject>) {
        let is_wanted =
            |&node: &usize| self.tallies[node].is_shown && Some(self.outline.nodes[node].subject) == subject;
        let wanted =
            subject.and_then(Subject::plan).and_then(|_| (1..self.outline.nodes.len()).find(is_wanted));
        let first_entry =
            || self.in_order().into_iter().find(|&node| self.outline.nodes[node].children.is_empty());
        let node = wanted.or_else(first_entry);
        self.go_to(report, matcher, node);
    }

    /// Moves the cursor out to its group of identical changes, which left open would hide the other groups.
    pub fn close_group(&mut self, report: &Report, matcher: &Matcher) {
        let parent = self.spot().map(|spot| self.outline.nodes[spot.node].parent);
        if let Some(node) = parent.filter(|&node| self.outline.nodes[node].subject == Subject::Alike) {
            self.toggle(report, matcher, Spot { node, change: None });
        }
    }

    fn go_to(&mut self, report: &Report, matcher: &Matcher, node: Option<usize>) {
        for node in node.into_iter().flat_map(|node| self.outline.ancestors(node).chain([node])) {
            self.open[node] = true;
        }
        self.lay_out(report, matcher, node.map(|node| Spot { node, change: None }));
    }

    fn shown_children(&self, node: usize) -> impl DoubleEndedIterator<Item = usize> {
        self.outline.nodes[node].children.iter().copied().filter(|&child| self.tallies[child].is_shown)
    }

    /// Every node that the filter lets through, as if all were open.
    fn in_order(&self) -> Vec<usize> {
        let (mut order, mut pending) = (Vec::new(), vec![ROOT]);
        while let Some(node) = pending.pop() {
            order.extend((node != ROOT).then_some(node));
            pending.extend(self.shown_children(node).rev());
        }
        order
    }

    fn lay_out(&mut self, report: &Report, matcher: &Matcher, cursor: Option<Spot>) {
        let mut rows = Vec::new();
        let mut pending = self.place_children(report, matcher, ROOT, 1);
        while let Some(placed) = pending.pop() {
            if placed.spot.change.is_none() && self.open[placed.spot.node] {
                pending.extend(self.place_children(report, matcher, placed.spot.node, placed.level + 1));
            }
            rows.push(placed);
        }
        self.cursor = rows.iter().position(|placed| Some(placed.spot) == cursor);
        self.rows = rows;
    }

    /// Last first. A search that finds some of a resource's lines shows only those.
    fn place_children(&self, report: &Report, matcher: &Matcher, node: usize, level: usize) -> Vec<Placed> {
        let changes = self.outline.nodes[node].subject.changes(report);
        let mut lines: Vec<usize> = (0..changes.len())
            .filter(|&line| matcher.is_searching() && matcher.highlights(&changes[line]))
            .collect();
        if lines.is_empty() {
            lines.extend(0..changes.len());
        }
        let nodes = self.shown_children(node).map(|node| Spot { node, change: None });
        let spots: Vec<Spot> =
            nodes.chain(lines.into_iter().map(|line| Spot { node, change: Some(line) })).collect();
        let siblings = spots.len();
        spots
            .into_iter()
            .enumerate()
            .rev()
            .map(|(index, spot)| Placed { spot, level, position: index + 1, siblings })
            .collect()
    }

    pub fn grouping(&self) -> Grouping {
        self.grouping
    }

    pub fn row_count(&self) -> usize {
        self.rows.len()
    }

    pub fn cursor_index(&self) -> Option<usize> {
        self.cursor
    }

    pub fn spot(&self) -> Option<Spot> {
        self.cursor.map(|index| self.rows[index].spot)
    }

    pub fn subject(&self) -> Option<Subject> {
        self.spot().map(|spot| self.outline.nodes[spot.node].subject)
    }

    /// `None` for a row that has nothing to open.
    fn is_open(&self, report: &Report, spot: Spot) -> Option<bool> {
        let node = self.outline.nodes.get(spot.node).filter(|_| spot.change.is_none())?;
        (!node.children.is_empty() || !node.subject.changes(report).is_empty()).then(|| self.open[spot.node])
    }

    pub fn row(&self, report: &Report, index: usize) -> Row {
        let placed = self.rows[index];
        Row::new(
            report,
            &self.outline,
            placed,
            index,
            self.is_open(report, placed.spot),
            &self.tallies[placed.spot.node],
        )
    }

    /// How many of the shown resources beneath a node have each impact, worst first.
    pub fn impacts_under(&self, report: &Report, top: usize) -> Vec<(Impact, usize)> {
        let (mut counts, mut pending) = (BTreeMap::new(), vec![top]);
        while let Some(node) = pending.pop() {
            if let Some(resource) = self.outline.nodes[node].subject.resource(report) {
                *counts.entry(resource.impact).or_insert(0) += 1;
            }
            pending.extend(self.shown_children(node));
        }
        counts.into_iter().rev().collect()
    }

    /// A click selects an entry, and opens or closes a row that only holds others.
    pub fn select(&mut self, report: &Report, matcher: &Matcher, spot: Spot) {
        if self.outline.nodes.get(spot.node).is_some_and(|node| !node.children.is_empty()) {
            return self.toggle(report, matcher, spot);
        }
        self.cursor = self.rows.iter().position(|placed| placed.spot == spot).or(self.cursor);
    }

    pub fn toggle(&mut self, report: &Report, matcher: &Matcher, spot: Spot) {
        if let Some(is_open) = self.is_open(report, spot) {
            self.open[spot.node] = !is_open;
            self.lay_out(report, matcher, Some(spot));
        }
    }

    pub fn press(&mut self, report: &Report, matcher: &Matcher, key: &Key) {
        let Some(last) = self.rows.len().checked_sub(1) else { return };
        let at = self.cursor.unwrap_or(0);
        let Placed { spot, level, .. } = self.rows[at];
        let target = match (key, self.is_open(report, spot)) {
            (Key::Right, Some(false)) | (Key::Left, Some(true)) | (Key::Enter, _) => {
                return self.toggle(report, matcher, spot);
            }
            (Key::Right, None) => at,
            (Key::Down | Key::Right, _) => at + 1,
            (Key::Up, _) => at.saturating_sub(1),
            (Key::Left, _) => self.rows[..at].iter().rposition(|placed| placed.level < level).unwrap_or(at),
            (Key::Home, _) => 0,
            (Key::End, _) => last,
            (Key::PageUp, _) => at.saturating_sub(PAGE_ROWS),
            (Key::PageDown, _) => at + PAGE_ROWS,
            (Key::Typed(text), _) => self.starting_with(report, text, at).unwrap_or(at),
            (Key::OpenSiblings, _) => {
                let siblings = &self.outline.nodes[self.outline.nodes[spot.node].parent].children;
                siblings
                    .iter()
                    .filter(|_| spot.change.is_none())
                    .for_each(|&sibling| self.open[sibling] = true);
                return self.lay_out(report, matcher, Some(spot));
            }
            (Key::NextFinding | Key::PreviousFinding, _) => {
                let next = self.next_finding(report, spot.node, matches!(key, Key::NextFinding));
                return next.map_or((), |node| self.go_to(report, matcher, Some(node)));
            }
        };
        self.cursor = Some(target.min(last));
    }

    /// One letter, however often it is repeated, moves on; a longer word may match where the cursor is.
    fn starting_with(&self, report: &Report, typed: &str, at: usize) -> Option<usize> {
        let typed = typed.to_lowercase();
        let first = typed.chars().next()?;
        let (prefix, start) =
            if typed.chars().all(|c| c == first) { (first.to_string(), at + 1) } else { (typed, at) };
        (start..self.rows.len()).chain(0..start).find(|&index| {
            self.rows[index].spot.label(report, &self.outline).to_lowercase().starts_with(&prefix)
        })
    }

    fn next_finding(&self, report: &Report, from: usize, forwards: bool) -> Option<usize> {
        let mut order = self.in_order();
        if !forwards {
            order.reverse();
        }
        let after = order.iter().position(|&node| node == from).map_or(0, |position| position + 1);
        order.rotate_left(after);
        let findings = |node: usize| {
            self.outline.nodes[node].subject.resource(report).map_or(&[][..], |resource| &resource.findings)
        };
        let matters = |&node: &usize| {
            findings(node).iter().any(|finding| finding.impact > Impact::None || finding.apply_fails)
        };
        order
            .iter()
            .copied()
            .find(matters)
            .or_else(|| order.iter().copied().find(|&node| !findings(node).is_empty()))
    }
}
