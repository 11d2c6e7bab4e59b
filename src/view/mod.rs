//! What the viewer shows, with no browser in it. It runs in a worker and sends only the rows that
//! are on screen, so that the page's own work does not grow with the plan.

mod detail;
mod filter;
mod navigation;
mod outline;
mod overview;
mod rollout;
mod rows;
mod waves;

use serde::{Deserialize, Serialize};

pub use detail::Detail;
pub use filter::{Facets, Filter};
pub use navigation::Key;
pub use outline::Grouping;
pub use overview::{FindingLine, Overview, PlanLine};
pub use rollout::{CallLine, Figure, RolloutPanel, Trial, TrialOutcome};
pub use rows::{Row, RowKind, Spot};
pub use waves::{Drawing, Phase, PhaseKind, Wave, WaveChart, wave_chart};

use crate::analysis;
use crate::pack::{self, DEFAULT_BUDGET, Link, LinkOptions, Pack};
use crate::report::standing::Standing;
use crate::report::{Action, Impact, Report};
use filter::Matcher;
use navigation::Tree;
use outline::Subject;

/// The tree is never taller than this, so a frame covers it and a margin on each side.
pub const ROWS_IN_SIGHT: usize = 26;
const MARGIN: usize = 6;
const WINDOW: usize = ROWS_IN_SIGHT + 2 * MARGIN;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Command {
    /// The index of the first row in sight.
    Scroll(usize),
    Search(String),
    ToggleImpact(Impact),
    OnlyAction(Option<Action>),
    /// Shows the resources behind one line of the findings.
    ShowFinding(usize),
    ShowPlan(usize),
    /// Shows another resource of the selected one's plan.
    ShowAddress(String),
    ClearFilter,
    GroupBy(Grouping),
    Select(Spot),
    Toggle(Spot),
    Press(Key),
    ToggleUnchanged,
    MoreChanges,
    /// Works the selected resource's rollout out again with other settings.
    Try(Trial),
}

/// One screen of the tree.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    pub rows: Vec<Row>,
    pub total_rows: usize,
    /// Sent even when it is scrolled out of sight, so that it can keep the focus.
    pub cursor: Option<Row>,
    pub filter: Filter,
    pub facets: Facets,
    pub grouping: Grouping,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Update {
    pub frame: Frame,
    /// Present when it differs from the last one sent.
    pub detail: Option<Detail>,
    /// The cursor has moved, and should be brought into sight.
    pub follow: bool,
}

pub struct Session {
    pack: Pack,
    report: Report,
    matcher: Matcher,
    tree: Tree,
    top: usize,
    options: detail::Options,
    /// What the last detail was made from.
    shown: Option<(Option<Spot>, detail::Options)>,
}

impl Session {
    pub fn new(pack: Pack) -> Self {
        let report = analysis::report(&pack);
        let mut matcher = Matcher::default();
        matcher.set(&report, Filter::default());
        let mut tree = Tree::new(&report, &matcher, Grouping::Module);
        let focus = pack.focus.as_ref().and_then(|(plan, address)| find(&report, *plan, address));
        tree.show(&report, &matcher, focus.or_else(|| worst(&report)));
        Self { pack, report, matcher, tree, top: 0, options: detail::Options::default(), shown: None }
    }

    pub fn report(&self) -> &Report {
        &self.report
    }

    pub fn overview(&self) -> Overview {
        Overview::of(&self.report)
    }

    pub fn link(&mut self, viewer_url: &str, minimal: bool, to_selection: bool) -> Link {
        self.pack.focus = match self.tree.subject() {
            Some(Subject::Resource(plan, index)) if to_selection => {
                Some((plan, self.report.plans[plan].resources[index].address.clone()))
            }
            _ => None,
        };
        let link = pack::link(&self.pack, &LinkOptions { viewer_url, budget: DEFAULT_BUDGET, minimal });
        self.pack.focus = None;
        link
    }

    pub fn saved(&self, page: &str) -> Option<String> {
        crate::render::html::page(page, &self.pack, &self.report)
    }

    /// The first screen.
    pub fn start(&mut self) -> Update {
        self.update(true)
    }

    pub fn run(&mut self, command: Command) -> Update {
        let follow = !matches!(
            command,
            Command::Scroll(_) | Command::ToggleUnchanged | Command::MoreChanges | Command::Try(_)
        );
        let (filter, selected) = (self.matcher.filter().clone(), self.tree.subject());
        let (report, matcher) = (&self.report, &self.matcher);
        let mut finding = None;
        match command {
            Command::Scroll(top) => self.top = top,
            Command::Search(query) => self.narrow(Filter { query, ..filter }, None),
            Command::ToggleImpact(impact) => self.narrow(filter.toggled(impact), None),
            Command::OnlyAction(action) => self.narrow(Filter { action, ..filter }, None),
            Command::ClearFilter => self.narrow(Filter::default(), None),
            Command::ShowFinding(group) => {
                let members = report.groups.get(group).map_or(&[][..], |group| &group.members);
                let first = members.first().map(|member| Subject::Resource(member.plan, member.resource));
                (finding, self.shown) = (members.first().map(|member| member.finding), None);
                self.narrow(
                    Filter { finding: (members.len() > 1).then_some(group), ..Filter::default() },
                    first,
                );
            }
            Command::ShowPlan(plan) => {
                let subject = worst_of(report, plan).unwrap_or(Subject::Plan(plan));
                self.narrow(Filter::default(), Some(subject));
            }
            Command::ShowAddress(address) => {
                if let Some(subject) = selected.and_then(|subject| find(report, subject.plan()?, &address)) {
                    self.narrow(Filter::default(), Some(subject));
                }
            }
            Command::GroupBy(grouping) => {
                self.tree = Tree::new(report, matcher, grouping);
                self.tree.show(report, matcher, selected);
                self.tree.close_group(report, matcher);
                self.shown = None;
            }
            Command::Select(spot) => self.tree.select(report, matcher, spot),
            Command::Toggle(spot) => self.tree.toggle(report, matcher, spot),
            Command::Press(key) => self.tree.press(report, matcher, &key),
            Command::ToggleUnchanged => self.options.unchanged = !self.options.unchanged,
            Command::MoreChanges => self.options.extra_pages += 1,
            Command::Try(trial) => self.options.trial = trial,
        }
        if self.tree.subject() != selected {
            self.options = detail::Options::default();
        }
        let mut update = self.update(follow);
        if let Some(detail) = &mut update.detail {
            detail.finding = finding;
        }
        update
    }

    fn narrow(&mut self, filter: Filter, subject: Option<Subject>) {
        let subject = subject.or(self.tree.subject());
        if filter != *self.matcher.filter() {
            self.matcher.set(&self.report, filter);
            self.tree.refilter(&self.report, &self.matcher);
            self.shown = None;
        }
        self.tree.show(&self.report, &self.matcher, subject);
    }

    fn update(&mut self, follow: bool) -> Update {
        let (total_rows, cursor) = (self.tree.row_count(), self.tree.cursor_index());
        // The page scrolls the cursor into sight, and then says where it has got to.
        if let Some(index) = cursor
            && follow
        {
            self.top = self.top.clamp((index + 1).saturating_sub(ROWS_IN_SIGHT), index);
        }
        let first = self.top.saturating_sub(MARGIN).min(total_rows.saturating_sub(WINDOW));
        let row = |index| self.tree.row(&self.report, index);
        let frame = Frame {
            rows: (first..total_rows.min(first + WINDOW)).map(row).collect(),
            total_rows,
            cursor: cursor.map(row),
            filter: self.matcher.filter().clone(),
            facets: self.matcher.facets().clone(),
            grouping: self.tree.grouping(),
        };
        let source = Some((self.tree.spot(), self.options));
        let detail =
            (source != self.shown).then(|| Detail::of(&self.pack, &self.report, &self.tree, self.options));
        self.shown = source;
        Update { frame, detail, follow }
    }
}

fn find(report: &Report, plan: usize, address: &str) -> Option<Subject> {
    let index = report.plans.get(plan)?.resources.iter().position(|resource| resource.address == address)?;
    Some(Subject::Resource(plan, index))
}

/// The resource that the page opens first.
fn worst(report: &Report) -> Option<Subject> {
    let candidates = (0..report.plans.len()).rev().filter_map(|plan| worst_of(report, plan));
    let rank =
        |subject: &Subject| subject.resource(report).map(|resource| Standing::of_resource(resource).rank());
    candidates.max_by_key(rank)
}

fn worst_of(report: &Report, plan: usize) -> Option<Subject> {
    let resources = report.plans.get(plan)?.resources.iter().enumerate().rev();
    let (index, _) = resources.max_by_key(|(_, resource)| Standing::of_resource(resource).rank())?;
    Some(Subject::Resource(plan, index))
}
