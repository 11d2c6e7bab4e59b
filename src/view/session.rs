//! One open report: it takes the reader's commands, and answers with what is now on screen.

use serde::{Deserialize, Serialize};

use super::detail::{Detail, Requests};
use super::filter::{Counts, Filter};
use super::keys::{self, Key};
use super::label::Label;
use super::outline::Grouping;
use super::overview::Overview;
use super::rows::Row;
use super::subject::{Entry, Subject};
use super::tour::{self, Direction, Stop};
use super::tree::{RowId, Tree};
use super::trial::{Setting, Trial};
use crate::analysis;
use crate::pack::{self, DEFAULT_BUDGET, FocusKind, Link, LinkOptions, Pack};
use crate::report::{Action, Report};
use crate::results::Results;
use crate::sort;
use crate::words::review::findings_behind;

/// The tree is never taller than this, so a frame covers it and a margin on each side.
pub const ROWS_IN_SIGHT: usize = 44;
const MARGIN: usize = 6;
const WINDOW: usize = ROWS_IN_SIGHT + 2 * MARGIN;
/// Up to this many rows are all sent, so that each can be as tall as its text needs.
const FEW_ROWS: usize = 100;
/// Making this many resources searchable takes about a frame, so no other command waits for longer.
const PREPARED_AT_ONCE: usize = 1000;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Command {
    /// The index of the first row in sight.
    Scroll(usize),
    Search(String),
    /// Does some of the work that the first search would have to do. It changes nothing on screen.
    PrepareSearch,
    ToggleEffect(Label),
    OnlyAction(Option<Action>),
    ClearFilter,
    GroupBy(Grouping),
    /// Shows the resources behind one of the review's problems.
    ShowProblem(usize),
    /// Shows another resource of the selected one's plan.
    ShowAddress(String),
    Click(RowId),
    Toggle(RowId),
    Press(Key),
    NextFinding,
    PreviousFinding,
    ToggleUnchanged,
    ToggleLiteral,
    ShowMore,
    /// Draws another call of the selected resource.
    DrawCall(usize),
    /// Works the drawn roll out again with what the reader has typed.
    Try {
        setting: Setting,
        text: String,
    },
}

/// How far the page goes to bring the selected row into sight.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reveal {
    #[default]
    NotAtAll,
    /// Only the tree scrolls, because the reader is busy with something else on the page.
    InTree,
    InWindow,
    /// The first of its lines are brought into the window too.
    WithLines,
    /// So is its open finding.
    WithFinding,
}

/// One screen of the tree.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    pub rows: Vec<Row>,
    pub total_rows: usize,
    /// Sent even when it is scrolled out of sight, so that it can keep the focus.
    pub cursor: Option<Row>,
    pub filter: Filter,
    pub counts: Counts,
    /// Set while the reader goes from finding to finding.
    pub stop: Option<Stop>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Update {
    pub frame: Frame,
    /// `None` after a scroll, which cannot change it.
    pub detail: Option<Detail>,
    pub reveal: Reveal,
    /// The first search would be slow, so `PrepareSearch` should follow once this is drawn.
    pub should_prepare_search: bool,
}

pub struct Session {
    pack: Pack,
    results: Results,
    overview: Overview,
    tree: Tree,
    first_in_sight: usize,
    requests: Requests,
    /// What the reader has tried on the resources that are not selected.
    trials: Vec<(Entry, Trial)>,
    /// The resources of the problem that the filter names, in order.
    problem_members: Vec<Entry>,
}

impl Command {
    fn reveal(&self) -> Reveal {
        match self {
            Self::Scroll(_)
            | Self::PrepareSearch
            | Self::ToggleUnchanged
            | Self::ToggleLiteral
            | Self::ShowMore
            | Self::DrawCall(_)
            | Self::Try { .. } => Reveal::NotAtAll,
            Self::Search(_) | Self::ToggleEffect(_) | Self::OnlyAction(_) | Self::GroupBy(_) => {
                Reveal::InTree
            }
            Self::NextFinding | Self::PreviousFinding => Reveal::WithFinding,
            _ => Reveal::InWindow,
        }
    }
}

impl Session {
    pub fn new(pack: Pack) -> Self {
        let results = analysis::results_for_page(&pack);
        Self {
            overview: Overview::of(&pack, &results),
            tree: Tree::new(&results),
            pack,
            results,
            first_in_sight: 0,
            requests: Requests::default(),
            trials: Vec::new(),
            problem_members: Vec::new(),
        }
    }

    /// What the page draws, which may lack fingerprints.
    pub fn results(&self) -> &Results {
        &self.results
    }

    /// The report as the command line and `analyze()` give it.
    pub fn report(&self) -> Report {
        analysis::report(&self.pack)
    }

    pub fn overview(&self) -> &Overview {
        &self.overview
    }

    /// The first screen, at the row that a link names or else at the worst resource.
    pub fn start(&mut self) -> Update {
        let mut reveal = Reveal::InTree;
        if let Some((plan, address)) = &self.pack.focus
            && let Some(subject) = Subject::find(&self.results, *plan, address, &self.pack.focus_kind)
        {
            self.tree.show(&self.results, Some(subject));
            reveal = Reveal::WithLines;
        } else {
            self.tree.show_worst(&self.results);
        }
        let should_prepare_search = self.tree.applied.counts.all_resources > PREPARED_AT_ONCE;
        Update { should_prepare_search, ..self.update(reveal) }
    }

    pub fn link(&mut self, viewer_url: &str, minimal: bool, to_selection: bool) -> Link {
        self.pack.focus = None;
        self.pack.focus_kind = FocusKind::default();
        if to_selection
            && let Some(subject) = self.tree.subject()
            && let (Some(plan), Some(address)) = (subject.plan(), subject.address(&self.results))
        {
            self.pack.focus = Some((plan, address.into()));
            self.pack.focus_kind = subject.focus_kind(&self.results);
        }
        let link = pack::link(&self.pack, &LinkOptions { viewer_url, budget: DEFAULT_BUDGET, minimal });
        self.pack.focus = None;
        self.pack.focus_kind = FocusKind::default();
        link
    }

    pub fn saved(&self, page: &str) -> Option<String> {
        crate::render::html::page(page, &self.pack, &self.results)
    }

    pub fn run(&mut self, command: Command) -> Update {
        let reveal = command.reveal();
        let selected = self.tree.subject();
        let mut filter = self.tree.applied.filter.clone();
        let (mut finding, mut stop) = (None, None);
        match command {
            Command::Scroll(row) => {
                self.first_in_sight = row;
                return Update { frame: self.frame(), ..Update::default() };
            }
            Command::PrepareSearch => {
                let is_done = self.tree.applied.search.prepare(&self.pack, &self.results, PREPARED_AT_ONCE);
                return Update { frame: self.frame(), should_prepare_search: !is_done, ..Update::default() };
            }
            Command::Search(query) => {
                self.tree.applied.search.prepare(&self.pack, &self.results, usize::MAX);
                self.narrow(Filter { query, ..filter }, selected);
            }
            Command::ToggleEffect(effect) => {
                filter.toggle(effect);
                self.narrow(filter, selected);
            }
            Command::OnlyAction(action) => self.narrow(Filter { action, ..filter }, selected),
            Command::ClearFilter => self.narrow(Filter::default(), selected),
            Command::GroupBy(grouping) => self.tree.regroup(&self.results, grouping),
            Command::ShowProblem(problem) => finding = self.show_problem(problem),
            Command::ShowAddress(address) => self.show_address(&address),
            Command::Click(id) => self.tree.click(&self.results, id),
            Command::Toggle(id) => self.tree.toggle(&self.results, id),
            Command::Press(key) => keys::press(&mut self.tree, &self.results, &key),
            Command::NextFinding => (finding, stop) = self.step(Direction::Forwards).unzip(),
            Command::PreviousFinding => (finding, stop) = self.step(Direction::Backwards).unzip(),
            Command::ToggleUnchanged => self.requests.unchanged = !self.requests.unchanged,
            Command::ToggleLiteral => self.requests.literal = !self.requests.literal,
            Command::ShowMore => self.requests.more = self.requests.more.saturating_add(1),
            Command::DrawCall(call) => self.requests.trial.call = Some(call),
            Command::Try { setting, text } => self.try_setting(setting, text),
        }
        if self.tree.subject() != selected || finding.is_some() {
            let last =
                std::mem::replace(&mut self.requests, Requests { finding, stop, ..Requests::default() });
            if let Some(Subject::Resource(entry)) = selected
                && last.trial != Trial::default()
            {
                self.trials.push((entry, last.trial));
            }
            let is_selected =
                |(entry, _): &(Entry, Trial)| self.tree.subject() == Some(Subject::Resource(*entry));
            if let Some(position) = self.trials.iter().position(is_selected) {
                self.requests.trial = self.trials.swap_remove(position).1;
            }
        }
        self.update(reveal)
    }

    fn narrow(&mut self, filter: Filter, subject: Option<Subject>) {
        if filter != self.tree.applied.filter {
            let members = if filter.problem.is_some() { Some(&self.problem_members[..]) } else { None };
            self.tree.applied.set(&self.results, filter, members);
            self.tree.refilter(&self.results);
        }
        self.tree.show(&self.results, subject);
    }

    /// Returns the finding to open.
    fn show_problem(&mut self, index: usize) -> Option<usize> {
        let worst = self.overview.review.problems.get(index)?.worst?;
        self.problem_members = findings_behind(&self.results, worst).into_iter().map(Entry::from).collect();
        sort::by(&mut self.problem_members, Ord::cmp);
        self.problem_members.dedup();
        let problem = if self.problem_members.len() > 1 { Some(index) } else { None };
        self.narrow(Filter { problem, ..Filter::default() }, Some(Subject::Resource(worst.into())));
        Some(worst.finding)
    }

    fn show_address(&mut self, address: &str) {
        if let Some(plan) = self.tree.subject().and_then(Subject::plan)
            && let Some(subject) = Subject::find(&self.results, plan, address, &FocusKind::Resource)
        {
            self.narrow(Filter::default(), Some(subject));
        }
    }

    /// Returns the finding to open.
    fn step(&mut self, direction: Direction) -> Option<(usize, Stop)> {
        // A resource's first finding is open until the reader asks for another.
        let (member, stop) =
            tour::step(&self.results, &self.tree, self.requests.finding.unwrap_or(0), direction)?;
        self.tree.show(&self.results, Some(tour::subject(&member)));
        Some((member.finding, stop))
    }

    fn try_setting(&mut self, setting: Setting, text: String) {
        let resource = self.tree.subject().and_then(|subject| subject.resource(&self.results));
        if let Some(schedule) = resource.and_then(|resource| resource.schedule.as_ref()) {
            self.requests.trial.set(schedule, setting, text);
        }
    }

    fn update(&mut self, reveal: Reveal) -> Update {
        // The page scrolls the row into sight, and then says where it has got to.
        if let Some(cursor) = self.tree.cursor
            && reveal != Reveal::NotAtAll
        {
            self.first_in_sight =
                self.first_in_sight.clamp((cursor + 1).saturating_sub(ROWS_IN_SIGHT), cursor);
        }
        let detail = Detail::of(&self.pack, &self.results, &self.tree, &self.requests);
        Update { frame: self.frame(), detail: Some(detail), reveal, should_prepare_search: false }
    }

    fn frame(&self) -> Frame {
        let total_rows = self.tree.rows.len();
        let window = if total_rows <= FEW_ROWS { total_rows } else { WINDOW };
        let first = self.first_in_sight.saturating_sub(MARGIN).min(total_rows - window);
        let row = |index| Row::new(&self.results, &self.tree, index);
        Frame {
            rows: (first..first + window).map(row).collect(),
            total_rows,
            cursor: self.tree.cursor.map(row),
            filter: self.tree.applied.filter.clone(),
            counts: self.tree.applied.counts.clone(),
            stop: self.requests.stop,
        }
    }
}
