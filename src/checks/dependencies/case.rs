//! One change while it is judged, and the rest of the plan around it.

use std::cell::OnceCell;

use super::facts;
use super::gateways::Gateways;
use super::iam::{Holder, Holders};
use super::links::last_part;
use crate::catalog::{Fact, Rule, Words};
use crate::checks::access::Outcome;
use crate::groups::Groups;
use crate::judge::dependents::{Need, Users};
use crate::judge::destruction::{self, Loss};
use crate::judge::{AssessedPlan, Assessment, Finding, ResourceChange, hidden, identity, ordinary, words};
use crate::plan::{Action, Resource, Value};
use crate::report::{Harm, Impact};

/// The addresses that all of a plan's `affects` may hold together, so that a report stays in proportion.
const MOST_AFFECTED_IN_PLAN: usize = 20_000;
/// Each change names this many, however large the plan is.
const LEAST_AFFECTED: usize = 8;

/// The plan, with indexes that are built when a rule first asks for them.
pub struct Surroundings<'a> {
    pub plan: &'a AssessedPlan<'a>,
    outcomes: &'a [Outcome<'a>],
    most_users: usize,
    holders: OnceCell<Holders>,
    gateways: OnceCell<Gateways<'a>>,
    created: OnceCell<Created<'a>>,
}

/// The position of a created resource, by its type and each of its names, and by its type alone.
type Created<'a> = Groups<(&'a str, Option<&'a str>), usize>;

impl<'a> Surroundings<'a> {
    pub fn of(plan: &'a AssessedPlan<'a>, outcomes: &'a [Outcome<'a>]) -> Self {
        let changes = plan.changes().filter(|change| change.resource.action != Action::NoOp).count();
        Self {
            plan,
            outcomes,
            most_users: (MOST_AFFECTED_IN_PLAN / changes.max(1)).max(LEAST_AFFECTED),
            holders: OnceCell::new(),
            gateways: OnceCell::new(),
            created: OnceCell::new(),
        }
    }

    pub fn holders(&self) -> &Holders {
        self.holders.get_or_init(|| Holders::of(self.plan))
    }

    pub fn gateways(&self) -> &Gateways<'a> {
        self.gateways.get_or_init(|| Gateways::of(self.plan))
    }

    /// A resource of this type that the plan creates. Without a name, any such resource.
    pub fn created(&self, kind: &str, name: Option<&str>) -> Option<usize> {
        self.created.get_or_init(|| self.find_created()).get(&(kind, name)).first().copied()
    }

    fn find_created(&self) -> Created<'a> {
        let mut created = Created::default();
        for change in self.plan.changes() {
            let resource = change.resource;
            if !matches!(resource.action, Action::Create | Action::Replace) || resource.imported {
                continue;
            }
            let kind = resource.address.kind();
            created.add((kind, None), change.index);
            for key in identity::NAMES.iter().chain(&["email", "project_id"]) {
                if let Some(name) = resource.after.text(key) {
                    created.add((kind, Some(last_part(name))), change.index);
                }
            }
        }
        created
    }
}

pub struct Case<'a> {
    pub change: &'a ResourceChange<'a>,
    pub resource: &'a Resource,
    pub around: &'a Surroundings<'a>,
    assessment: Assessment,
}

impl<'a> Case<'a> {
    pub fn new(change: &'a ResourceChange<'a>, around: &'a Surroundings<'a>) -> Self {
        let resource = change.resource;
        let is_update = resource.action == Action::Update;
        let assessment = if is_update { ordinary::update(change) } else { Assessment::default() };
        Self { change, resource, around, assessment }
    }

    pub fn name(&self) -> String {
        self.change.display_name()
    }

    /// What the change does to access. `None` if it leaves its entries alone.
    pub fn outcome(&self) -> Option<&'a Outcome<'a>> {
        let outcomes = self.around.outcomes;
        Some(&outcomes[outcomes.binary_search_by_key(&self.change.index, Outcome::position).ok()?])
    }

    /// Text lists no unchanged resource, so it cannot show who depends on this one.
    pub fn hides_users(&self) -> bool {
        self.resource.partial
    }

    pub fn users(&self, needs: impl IntoIterator<Item = Need>) -> Users<'a> {
        self.around.plan.dependents.needing(&Vec::from_iter(needs), self.around.most_users)
    }

    /// The pools that run as one of the accounts. If there are any, the answer rests on their grants.
    pub fn users_holding(&mut self, holders: &[Holder]) -> Users<'a> {
        let users = self.users(holders.iter().map(|holder| Need::Account(holder.account.clone())));
        if !users.is_empty() {
            self.assessment.rests_on.extend(holders.iter().map(|holder| holder.resource));
        }
        users
    }

    /// Records the users, and states the effect on them.
    pub fn reaches(&mut self, users: &Users, effect: impl Fact) -> Words {
        if users.is_empty() {
            return self.hides_users().then_some(facts::UsersNotShown).words();
        }
        self.assessment.affects.extend(users.resources());
        self.assessment.affects_elsewhere.extend(users.elsewhere());
        facts::Reaches { users: &users.names(), effect: &effect.phrase() }.words()
    }

    /// Adds what [`Self::reaches`] states to a finding, and names the users in its title.
    pub fn tell(&mut self, finding: &mut Finding, users: &Users, effect: impl Fact) {
        finding.add(self.reaches(users, effect));
        if !users.is_empty() {
            finding.add(facts::HarmsUsers { users: &users.names() });
        }
    }

    /// The answer depends on that resource, so a link must carry it.
    pub fn rest_on(&mut self, other: usize) {
        self.assessment.rests_on.push(other);
    }

    pub fn finding(&self, rule: &'static Rule, harms: &[Harm], fact: impl Fact) -> Finding {
        let impact = if self.resource.is_destroyed() { Impact::ResourceDestroyed } else { Impact::None };
        let mut finding = rule.finding(impact, fact);
        finding.harm(harms);
        finding
    }

    pub fn changes(&self, paths: &[&str]) -> bool {
        self.change.edits(paths)
    }

    /// Adds a finding about the changed lines under these paths.
    pub fn add(&mut self, finding: Finding, paths: &[&str]) {
        if self.resource.action == Action::Replace {
            let forcing = self.change.forcing_lines();
            return self.assessment.findings.push(finding.on(&forcing, destruction::ForcesReplacement));
        }
        let lines = self.change.lines_under(paths);
        self.assessment.findings.push(words::noted(finding, &lines));
    }

    pub fn withdraw(&mut self, rule: &Rule) {
        self.assessment.findings.retain(|finding| finding.rule.id != rule.id);
    }

    /// Says that `rule` may hold, and that the attribute which would tell is hidden.
    pub fn add_unclear(&mut self, rule: &'static Rule, claim: impl Fact, attribute: &str, paths: &[&str]) {
        self.add(hidden::condition(rule, &claim.phrase(), attribute), paths);
    }

    /// The lines under these paths need no finding beyond those that they have.
    pub fn explain(&mut self, paths: &[&str]) {
        let lines = self.change.lines_under(paths);
        self.assessment.harmless.extend(lines);
    }

    pub fn is_deleted(&self) -> bool {
        destruction::is_deleted(self.resource)
    }

    /// Adds the findings of a deletion or replacement, with its guards.
    pub fn destroy(&mut self, mut loss: Loss, users: &Users, effect: impl Fact) {
        if self.is_deleted() {
            loss.state(self.reaches(users, effect));
        }
        for mut finding in destruction::findings(self.change, loss) {
            if !finding.harms.is_empty() && !users.is_empty() {
                finding.add(facts::HarmsUsers { users: &users.names() });
            }
            self.assessment.findings.push(finding);
        }
    }

    /// Adds the findings that the deletion of any other type would have.
    pub fn destroy_plainly(&mut self) {
        self.assessment.findings.extend(destruction::findings(self.change, Loss::of(self.change)));
    }

    /// The loss by a rule of the type's own, with these harms and no others.
    pub fn loss(&self, rule: &'static Rule, harms: &[Harm]) -> Loss {
        Loss { rule: Some(rule), harms: harms.to_vec(), ..Loss::of(self.change) }
    }

    /// Whether a link left out every value.
    pub fn shows_nothing(&self) -> bool {
        self.resource.before == Value::NotShown || self.resource.after == Value::NotShown
    }

    pub fn at_least(&mut self, impact: Impact) {
        self.assessment.least_impact = self.assessment.least_impact.max(impact);
    }

    pub fn finish(mut self) -> Assessment {
        self.assessment.affects.sort_unstable();
        self.assessment.affects.dedup();
        self.assessment
    }
}
