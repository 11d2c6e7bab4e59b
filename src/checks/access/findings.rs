//! Finds the rule for each row, and gathers the rows of a resource into its findings and its table.

use std::sync::LazyLock;

use itertools::Itertools;

use super::names::{self, Names};
use super::{Lasts, Outcome, Row, Source, facts};
use crate::catalog::{self, AccessPattern, Fact, Named, Rule, Words, WordsPart, template};
use crate::groups::{Groups, distinct, groups};
use crate::judge::{AssessedPlan, Assessment, Finding, Relation, destruction, hidden, words};
use crate::plan::{Action, Value};
use crate::prose::list;
use crate::report::{AccessChange, AccessKind, AccessVerb, Evidence, Impact, Severity};
use crate::sort;

/// The most rows that one resource puts into the tables, the worst first.
const MOST_ROWS: usize = 64;

pub static SAME_TWICE: Named = Named::new("iam-same-grant-twice");
pub static GRANT_STAYS: Named = Named::new("iam-removal-harmless");
pub static TRAFFIC_STAYS: Named = Named::new("firewall-removal-harmless");

/// The first rule whose pattern fits a row decides.
static RULES: LazyLock<Vec<&Rule>> = LazyLock::new(|| catalog::rules_in("access/"));

/// `earlier` gives what other rules have found in the resource at a position.
pub fn judge<'f>(
    plan: &AssessedPlan,
    outcomes: &[Outcome],
    earlier: &dyn Fn(usize) -> &'f [Finding],
) -> Vec<Relation> {
    if outcomes.is_empty() {
        return Vec::new();
    }
    let names = Names::of(plan);
    let mut relations = Vec::new();
    for of_resource in outcomes.chunk_by(|a, b| a.position() == b.position()) {
        let change = of_resource[0].source.change;
        let worst_earlier =
            earlier(change.index).iter().map(Finding::effect_severity).max().unwrap_or_default();
        let mut judge = Judge { names: &names, worst_earlier, added: Assessment::default() };
        for outcome in of_resource {
            judge.add(outcome);
        }
        let tells_the_deletion = judge.tell_deletion(of_resource);
        let mut added = judge.added;
        sort::by_key(&mut added.findings, Finding::effect_severity);
        sort::by_key(&mut added.access, |row| std::cmp::Reverse(row.severity));
        added.access.truncate(MOST_ROWS);
        relations.push(Relation::Addition { to: change.index, added: Box::new(added), tells_the_deletion });
    }
    relations
}

struct Judge<'a> {
    names: &'a Names<'a>,
    /// The severity of what other rules have found in the resource.
    worst_earlier: Severity,
    added: Assessment,
}

/// Why a row has no finding of a rule, or which rule gives it one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Verdict {
    /// An index into the rules.
    Rule(usize),
    OnlyListed,
    Hidden,
    NoRule,
}

impl Judge<'_> {
    fn add(&mut self, outcome: &Outcome) {
        let (source, resource) = (outcome.source, outcome.source.change.resource);
        let lines = source.lines(source.access.kind != AccessKind::Route && outcome.entries_differ);
        let mut alike: Groups<(Verdict, Lasts), &Row> = Groups::default();
        for row in &outcome.rows {
            alike.add((verdict(source, row), row.lasts), row);
            self.added.rests_on.extend(self.names.read_for(row));
        }
        self.added.rests_on.extend(&outcome.rests_on);

        // Text leaves out what stays, which may be the effect or the condition of an edited entry.
        let hides_context =
            resource.partial && resource.action == Action::Update && !source.access.google_iam;
        let has_no_rule = alike.iter().any(|((verdict, _), _)| *verdict == Verdict::NoRule);
        let shows_the_edit = outcome.entries_differ || !edits_something_else(source);
        if outcome.is_read
            && !has_no_rule
            && shows_the_edit
            && !(hides_context && source.access.policy.is_some())
        {
            self.added.harmless.extend(&lines);
        } else if resource.action == Action::Create || !lines.is_empty() {
            self.added.least_impact = Impact::NotAssessed;
        }
        for ((verdict, lasts), rows) in alike {
            let finding = match verdict {
                Verdict::Rule(rule) => Some(self.finding(source, RULES[rule], &rows, lasts)),
                Verdict::Hidden => Some(hidden::access(source.change)),
                Verdict::OnlyListed | Verdict::NoRule => None,
            };
            let severity = match &finding {
                Some(finding) => finding.effect_severity(),
                None if verdict == Verdict::NoRule => self.worst_earlier.max(Severity::Unassessed),
                None => self.worst_earlier,
            };
            if lasts == Lasts::ForGood && !outcome.is_guess {
                self.list(source, &rows, severity);
            }
            let Some(finding) = finding else { continue };
            self.added.findings.push(if resource.action == Action::Replace {
                finding.on(&source.change.select(|leaf| leaf.forces), destruction::ForcesReplacement)
            } else {
                let note = words::note_on_access(&finding, source.access.kind, rows[0].verb);
                finding.on(&lines, note)
            });
        }
    }

    fn finding(&mut self, source: Source, rule: &'static Rule, rows: &[&Row], lasts: Lasts) -> Finding {
        let resource = source.change.resource;
        let is_deletion = resource.is_destroyed() && !rows[0].verb.adds();
        let impact = if is_deletion { Impact::ResourceDestroyed } else { rule.effect().impact() };
        let told_by = if lasts == Lasts::IfDeletedLast { &SAME_TWICE } else { rule };
        let is_likely = lasts != Lasts::ForGood || rule.evidence == Evidence::Likely;
        let mut finding = told_by.finding(impact, self.title(source, rule, rows, is_likely));
        finding.harm(&rule.harms);
        finding.rate(rule.severity);
        if lasts == Lasts::Briefly {
            finding.rate(Some(Severity::Caution));
            finding.add(facts::GivenAgain);
        }
        if let Some(reason) = destruction::why(resource).filter(|_| is_deletion) {
            finding.add(reason);
        }
        if !rule.harms.is_empty() && !rows[0].verb.adds() {
            self.added.affects.extend(rows.iter().flat_map(|row| self.names.running_as(&row.who)));
        }
        finding
    }

    fn title(&self, source: Source, rule: &'static Rule, rows: &[&Row], is_likely: bool) -> Words {
        let listed = |words: &dyn Fn(&Row) -> String| list(distinct(rows.iter().map(|row| words(row))));
        let is_one = rows.iter().map(|row| &row.who).all_equal();
        let value_of = |name: &str| {
            Some(match name {
                "who" => listed(&|row| self.names.who(row)),
                "can" => listed(&|row| self.names.can(row)),
                // A row that is on nothing in particular takes the next template.
                "on" if rows.iter().all(|row| row.on.name == Value::Null) => return None,
                "on" => listed(&|row| self.on(source, row)),
                "gains" if is_one => facts::OneGains.phrase(),
                "gains" => facts::SeveralGain.phrase(),
                "loses" if is_one => facts::OneLoses.phrase(),
                "loses" => facts::SeveralLose.phrase(),
                "change" => change_of_route(rows[0]),
                "likely" => is_likely.then_some(facts::Likely).phrase(),
                _ => source.change.display_name(),
            })
        };
        let mut title = rule
            .title
            .iter()
            .find_map(|text| template::fill(text, &value_of))
            .unwrap_or_else(|| rule.summary.clone());
        if let Some(first) = title.get_mut(..1) {
            first.make_ascii_uppercase();
        }
        Words::of(WordsPart::Title, title)
    }

    fn on(&self, source: Source, row: &Row) -> String {
        match row.on.name {
            Value::NotShown => source.change.display_name(),
            _ => self.names.with_noun(&row.on),
        }
    }

    /// Rows that differ only in their permission or their ports are one row of the table.
    fn list(&mut self, source: Source, rows: &[&Row], severity: Severity) {
        let alike =
            groups(rows, |row| (row.verb, &row.who, &row.on, &row.target, &row.limits, row.is_outbound));
        for rows in alike.into_iter().take(MOST_ROWS) {
            let first = rows[0];
            let (mut who, mut on) = (self.names.who(first), self.on(source, first));
            if let Some(target) = &first.target {
                on = facts::TargetInGroup { target: &self.names.with_noun(target), group: &on }.phrase();
            }
            if first.is_outbound {
                std::mem::swap(&mut who, &mut on);
            }
            let can = distinct(rows.iter().map(|row| self.names.can(row))).join(", ");
            self.added.access.push(AccessChange {
                kind: source.access.kind,
                change: first.verb,
                who,
                can: names::limited(can, &first.limits),
                on,
                severity,
            });
        }
    }

    /// Whether the findings say all that a deletion does. If it does nothing, one is added that says so.
    fn tell_deletion(&mut self, outcomes: &[Outcome]) -> bool {
        let (change, access) = (outcomes[0].source.change, outcomes[0].source.access);
        let is_plain = outcomes.iter().all(|it| it.is_read && it.source.access.only_listed.is_empty());
        if !change.resource.is_destroyed() || !access.is_whole_resource || !is_plain {
            return false;
        }
        if self.added.findings.iter().any(|finding| finding.impact == Impact::ResourceDestroyed) {
            return true;
        }
        let is_lost = |row: &Row| !row.verb.adds();
        let has_entries = outcomes.iter().any(|outcome| !outcome.rests_on.is_empty());
        if !has_entries || outcomes.iter().flat_map(|outcome| &outcome.rows).any(is_lost) {
            return false;
        }
        let name = &change.display_name();
        let finding = match access.kind {
            AccessKind::Grant => GRANT_STAYS.finding(Impact::None, facts::NoAccessLost { name }),
            _ => TRAFFIC_STAYS.finding(Impact::None, facts::NoTrafficLost { name }),
        };
        self.added
            .findings
            .push(finding.on(&change.select(|leaf| leaf.forces), destruction::ForcesReplacement));
        true
    }
}

/// Whether the elements of a list differ in more than their descriptions, although their entries do not.
fn edits_something_else(source: Source) -> bool {
    let (Some(each), resource) = (&source.access.each, source.change.resource) else { return false };
    let settings = |side: &Value| {
        let mut all = Vec::new();
        for element in side.list(each).unwrap_or_default() {
            let Value::Object(element) = element else { continue };
            let members =
                element.members().iter().filter(|(key, value)| key != "description" && !value.is_zero());
            all.push(Value::object(members.cloned().collect()));
        }
        all.into_iter().collect::<foldhash::HashSet<_>>()
    };
    resource.action == Action::Update && settings(&resource.before) != settings(&resource.after)
}

fn change_of_route(row: &Row) -> String {
    match row.verb {
        AccessVerb::Closes => facts::RouteCloses.phrase(),
        AccessVerb::Opens if row.has_others => facts::RouteAlsoLeads.phrase(),
        _ => facts::RouteLeads.phrase(),
    }
}

fn verdict(source: Source, row: &Row) -> Verdict {
    if source.access.only_listed.contains(&row.verb) {
        return Verdict::OnlyListed;
    }
    let found = RULES.iter().position(|rule| rule.access.iter().any(|pattern| fits(pattern, source, row)));
    let is_grave = found.is_some_and(|rule| RULES[rule].effect().impact() >= Impact::Disrupted);
    if row.verb.adds()
        && !is_grave
        && (row.who.is_hidden() || row.can.is_hidden())
        && !is_own_name(source, row)
    {
        return Verdict::Hidden;
    }
    found.map_or(Verdict::NoRule, Verdict::Rule)
}

/// Text hides the unchanged name of a policy, a role or a record, which could be no wider for that.
fn is_own_name(source: Source, row: &Row) -> bool {
    let names_its_holder = source.access.policy.is_some() && !source.access.who.is_empty();
    let defines_a_role = matches!(row.can.noun.as_str(), "permission" | "verb");
    (names_its_holder || defines_a_role || source.access.kind == AccessKind::Route) && !row.can.is_hidden()
}

fn fits(pattern: &AccessPattern, source: Source, row: &Row) -> bool {
    let resource = source.change.resource;
    let is_on_new =
        row.on.is_unknown() || (resource.action == Action::Create && !source.access.is_whole_resource);
    let is_limited =
        || row.limits.iter().any(|limit| limit.narrows() && pattern.limited_by.matches(&limit.key));
    let flags = [
        (pattern.outbound, row.is_outbound),
        (pattern.on_new, is_on_new),
        (pattern.defined, row.is_defined),
        (pattern.has_others, row.has_others),
    ];
    let is_excepted =
        |inner: &AccessPattern| fits(inner, source, &Row { is_denial: inner.denial, ..row.clone() });
    (pattern.change.is_empty() || pattern.change.contains(&row.verb))
        && pattern.kind.is_none_or(|kind| kind == source.access.kind)
        && pattern.denial == row.is_denial
        && (pattern.types.is_empty() || pattern.types.matches(resource.address.kind()))
        && (pattern.action.is_empty() || pattern.action.contains(&resource.action))
        && flags.iter().all(|(wanted, is)| wanted.is_none_or(|wanted| wanted == *is))
        && row.who.fits(&pattern.who)
        && row.can.fits(&pattern.can)
        && row.on.fits(&pattern.on)
        && row.was.fits(&pattern.was)
        && (pattern.limited_by.is_empty() || is_limited())
        && !pattern.except.iter().any(is_excepted)
}
