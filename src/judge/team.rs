//! Runs a team's own rules, and words what they found.
//!
//! Their findings stay apart from a resource's assessment, so they explain no line and take none from a
//! built-in rule.

use itertools::Itertools;

use super::finding::Origin;
use super::{Answer, Finding, Match, Registry, ResourceChange, Scope, facts, hidden, ordinary};
use crate::catalog::team::{LONGEST_TEXT, TeamRules};
use crate::catalog::{Fact, Occasion, Rule, Source, Words, WordsPart as Part};
use crate::diff;
use crate::groups::{Distinct, distinct};
use crate::plan::{Action, Path, Plan, Resource, TeamFinding, Value, Weight};
use crate::prose::{code, shorten, visible};
use crate::report::{Evidence, Impact, Remedy, Severity};

const LONGEST_TITLE: usize = 300;

/// Attaches to each resource what the rules find on it.
pub fn apply(rules: &TeamRules, plan: &mut Plan, registry: &'static Registry) {
    for (index, resource) in plan.resources.iter_mut().enumerate() {
        if occasions(resource).is_empty() {
            continue;
        }
        let rules = rules.of_type(resource.address.kind());
        if !rules.is_empty() {
            resource.team_findings = find(&rules, registry.change(index, resource));
        }
    }
}

fn occasions(resource: &Resource) -> &'static [Occasion] {
    match resource.action {
        _ if resource.address.is_data() => &[],
        Action::Create => &[Occasion::Create],
        Action::Update => &[Occasion::Update],
        Action::Delete => &[Occasion::Destroy],
        // To its users a replaced resource is also one that is edited.
        Action::Replace => &[Occasion::Create, Occasion::Update, Occasion::Destroy],
        _ => &[],
    }
}

fn find(rules: &[&Rule], mut change: ResourceChange) -> Vec<TeamFinding> {
    let resource = change.resource;
    // A new resource lists no line for what is known only after apply, but a rule must not pass over one.
    if matches!(resource.action, Action::Create | Action::Replace) {
        let all = diff::between(&resource.before, &resource.after, change.kind.sets);
        change.leaves.extend(all.into_iter().filter(|leaf| *leaf.after == Value::Unknown));
    }
    let (scope, lines) = (Scope::of(&change), change.all_lines());
    let mut findings = Vec::new();
    for &rule in rules {
        let Some(&occasion) = occasions(resource).iter().find(|it| rule.on.contains(it)) else { continue };
        let found = scope.matches_among(&[rule], occasion, &lines).pop();
        findings.extend(found.or_else(|| behind_a_hidden_block(&scope, rule)).map(|it| stored(&scope, &it)));
    }
    findings
}

fn behind_a_hidden_block<'r>(scope: &Scope, rule: &'r Rule) -> Option<Match<'r>> {
    let lines = scope.change.select(|leaf| ordinary::hides_attributes(leaf, &rule.changes));
    let block = scope.change.leaves[*lines.first()?].path.dotted();
    Some(Match { rule, lines, answer: Answer::unclear(&block) })
}

fn stored(scope: &Scope, found: &Match) -> TeamFinding {
    let rule = found.rule;
    let mut lines = found.lines.clone();
    if rule.changes.is_empty() {
        let tested: Vec<&str> = rule.when.iter().flat_map(|condition| condition.attributes()).collect();
        lines = scope.change.select(|leaf| scope.is_under_any(&leaf.path, &tested));
    }
    let advice = rule.remedy.as_ref().map(|remedy| &remedy.0);
    let mut finding = TeamFinding {
        rule: rule.id.clone(),
        summary: rule.summary.clone(),
        title: found.title(scope, rule.effect(), Evidence::Documented).take(Part::Title).into(),
        why: rule.explanation.clone(),
        paths: distinct(scope.change.paths(&lines).iter().map(Path::to_string)),
        weight: if rule.severity == Some(Severity::Caution) { Weight::Caution } else { Weight::Danger },
        harms: rule.harms.clone(),
        remedy: advice.map(|advice| (advice.title.clone(), advice.text.clone())),
        run: advice.and_then(|advice| advice.run.clone()),
        sources: rule.source_addresses(),
        is_quoted: false,
    };
    if let Answer::Unclear(attribute) | Answer::Likely(attribute) = &found.answer {
        finding.why = format!("{} {}", hidden::sentence(attribute), finding.why);
    }
    if !found.answer.holds() {
        finding.title = facts::HiddenWhether { claim: &found.claim(scope) }.words().take(Part::Title).into();
        finding.summary = facts::HiddenWhetherItHolds { summary: &rule.summary }.phrase();
        finding.weight = Weight::Unclear;
        finding.harms.clear();
    }
    finding
}

/// The findings that are attached to the resource, as the report has them.
pub fn findings(change: &ResourceChange) -> Vec<Finding> {
    let attached = &change.resource.team_findings;
    if attached.is_empty() {
        return Vec::new();
    }
    let paths: Vec<String> = change.leaves.iter().map(|leaf| leaf.path.to_string()).collect();
    attached.iter().map(|stored| finding(stored, &paths)).collect()
}

fn finding(stored: &TeamFinding, paths: &[String]) -> Finding {
    let said = |text: &str, longest: usize| match plain(text, longest) {
        text if stored.is_quoted && !text.is_empty() => facts::QuotedFromLink { text: &text }.phrase(),
        text => text,
    };
    let heading = |text: &str| said(text.trim_end().trim_end_matches('.'), LONGEST_TITLE);
    let rule = Rule {
        id: plain(&stored.rule, LONGEST_TITLE),
        summary: heading(&stored.summary),
        explanation: said(&stored.why, LONGEST_TEXT),
        evidence: if stored.is_quoted { Evidence::LinkAuthor } else { Evidence::Team },
        sources: stored
            .sources
            .iter()
            .filter(|url| url.starts_with("https://"))
            .cloned()
            .map(Source)
            .collect(),
        ..Rule::default()
    };
    let remedy = match &stored.remedy {
        Some((title, text)) if !title.is_empty() => {
            let remedy =
                Remedy { title: heading(title), text: said(text, LONGEST_TEXT), ..Remedy::default() };
            remedy.with_code("sh", stored.run.clone())
        }
        _ => facts::KeepToRule { rule: &code(&rule.id) }.remedy(),
    };
    let impact = if stored.weight == Weight::Unclear { Impact::Unknown } else { Impact::Disrupted };
    let mut finding = Finding::new(Origin::Team(rule.into()), impact);
    finding.add(Words::of(Part::Title, heading(&stored.title)));
    finding.advise(remedy);
    finding.harm(&stored.harms);
    finding.rate(Some(if stored.weight == Weight::Danger { Severity::Danger } else { Severity::Caution }));
    let behind: Distinct<&str> = stored.paths.iter().map(String::as_str).collect();
    let lines: Vec<usize> = paths.iter().positions(|path| behind.contains(path.as_str())).collect();
    let rule = finding.evidence.whose_rule();
    match stored.weight {
        Weight::Unclear => finding.on(&lines, facts::MayBreakRule { rule }),
        Weight::Caution | Weight::Danger => finding.on(&lines, facts::BreaksRule { rule }),
    }
}

/// Someone else's words as prose: one line of bounded length, in which every backtick has its partner.
fn plain(text: &str, longest: usize) -> String {
    let one_line = text.split_whitespace().join(" ");
    let text = visible(&shorten(&one_line, longest)).into_owned();
    if text.matches('`').count().is_multiple_of(2) { text } else { text.replace('`', "'") }
}
