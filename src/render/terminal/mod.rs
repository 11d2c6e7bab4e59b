//! The report for a terminal, in the order and the words of the comment.

mod access;
mod advice;
mod changes;
mod screen;
mod verdict;
mod workloads;

use crate::prose::count;
use crate::results::Results;
use crate::words::review::Review;
use crate::words::{self, GateText};
use screen::{BOLD, DIM, Screen};

pub struct Options {
    /// The column at which prose wraps.
    pub width: usize,
    pub colour: bool,
    /// Shows every resource by itself, and cuts nothing short.
    pub all: bool,
}

pub fn render(results: &Results, options: &Options) -> String {
    let review = if options.all { Review::in_full(results) } else { Review::of(results) };
    let gate = GateText::of(results);
    let resources = words::ranked_resources(results);
    let (alarming, others) = words::split_alarming(&resources);

    let mut page = Page::new(results, options);
    page.verdict(&review, gate.as_ref());
    page.notices();
    page.workspaces();
    for table in &review.access {
        page.access(table);
    }
    // Where nothing is alarming, the other changes are what the verdict is about.
    page.changes("Changes", if alarming.is_empty() { others } else { alarming });
    page.workloads();
    page.steps(&review);
    page.gate(gate.as_ref());
    page.rolls(alarming);
    if !alarming.is_empty() {
        page.changes("Other changes", others);
    }
    page.entries("Changed outside Terraform", &words::entries(results, |plan| &plan.drift));
    page.entries("Outputs", &words::entries(results, |plan| &plan.outputs));
    if options.all || !review.is_routine() || results.skipped > 0 {
        page.basis(&review);
    }
    if page.is_cut {
        page.screen.blank();
        page.screen.paragraph(0, DIM, "`--all` shows every resource, finding and remedy in full.");
    }
    page.screen.text
}

/// Only what is new after an apply whose review the reader has just seen.
pub fn render_outcome(results: &Results, options: &Options) -> String {
    let mut review = Review::of(results);
    review.problems.retain(|problem| problem.worst.is_none());
    (review.problems_left_out, review.applies) = (0, Vec::new());
    let mut page = Page::new(results, options);
    page.verdict(&review, None);
    page.steps(&review);
    page.screen.text
}

struct Page<'a> {
    screen: Screen,
    results: &'a Results,
    all: bool,
    /// Something was left out that `all` would show.
    is_cut: bool,
}

impl<'a> Page<'a> {
    fn new(results: &'a Results, options: &Options) -> Self {
        let screen = Screen { text: String::new(), width: options.width, colour: options.colour };
        Self { screen, results, all: options.all, is_cut: false }
    }

    fn limit(&self, most: usize) -> usize {
        if self.all { usize::MAX } else { most }
    }

    /// The items to show of a list that is cut at `most`.
    fn first<'i, T>(&self, items: &'i [T], most: usize) -> &'i [T] {
        &items[..items.len().min(self.limit(most))]
    }

    fn say_left_out(&mut self, indent: usize, number: usize, noun: &str) {
        if number > 0 {
            self.is_cut = true;
            let rest = count(number, &format!("more {noun}"));
            self.screen.line(indent, &[(DIM, &format!("… and {rest}"))]);
        }
    }

    fn heading(&mut self, text: &str) {
        self.screen.blank();
        self.screen.line(0, &[(BOLD, text)]);
    }
}
