//! Finds the rules that hold on a resource's changed lines, and makes their findings.

use itertools::Itertools;

use super::remedies::{ignore_changes, upgrade_provider};
use super::{Answer, Finding, Function, Mention, Scope, facts, hidden, words};
use crate::catalog::{Addition, Effect, Fact, Occasion, Rule, Words, WordsPart as Part};
use crate::diff::Leaf;
use crate::plan::{Path, Step, Version, VersionRange};
use crate::report::{Evidence, Impact};
use crate::sort;

/// A rule that holds, or may hold, and the lines on which it does.
pub struct Match<'r> {
    pub rule: &'r Rule,
    /// Empty if the rule is about the resource as a whole.
    pub lines: Vec<usize>,
    pub answer: Answer,
}

/// What one rule answered for each line that it covers.
struct Asked<'r> {
    rule: &'r Rule,
    answers: Vec<(usize, Answer)>,
}

impl Scope<'_> {
    /// The scope's own rules that hold on the chosen lines, in the order of their first lines.
    pub fn matches(&self, occasion: Occasion, chosen: &[usize]) -> Vec<Match<'static>> {
        self.matches_among(&self.rules.rules, occasion, chosen)
    }

    /// The findings of those rules.
    pub fn findings(&self, occasion: Occasion, chosen: &[usize]) -> Vec<Finding> {
        self.matches(occasion, chosen).iter().map(|found| found.finding(self)).collect()
    }

    pub fn matches_among<'r>(
        &self,
        rules: &[&'r Rule],
        occasion: Occasion,
        chosen: &[usize],
    ) -> Vec<Match<'r>> {
        let (mut matches, mut all_asked) = (Vec::new(), Vec::new());
        for &rule in rules.iter().filter(|rule| rule.on.contains(&occasion)) {
            if rule.changes.is_empty() {
                matches.push(Match { rule, lines: Vec::new(), answer: self.answer(rule.when.as_ref(), &[]) });
                continue;
            }
            let lines = self.covered(&rule.changes, chosen);
            if !lines.is_empty() {
                let answers = self.answers(rule.when.as_ref(), &self.change.pick(&lines));
                all_asked.push(Asked { rule, answers: lines.into_iter().zip(answers).collect() });
            }
        }
        for position in 0..all_asked.len() {
            matches.push(what_is_left(&all_asked, position));
        }
        matches.retain(|found| found.answer != Answer::No);
        sort::by_key(&mut matches, |found| found.lines.first().copied());
        matches
    }

    /// Those of the chosen lines that lie under one of the attributes.
    pub fn covered(&self, attributes: &[String], chosen: &[usize]) -> Vec<usize> {
        let is_covered = |&line: &usize| self.is_under_any(&self.change.leaves[line].path, attributes);
        chosen.iter().copied().filter(is_covered).collect()
    }

    /// Adds what one `also` of a rule says, if its condition holds.
    pub fn add(&self, addition: &Addition, lines: &[&Leaf], attributes: &[Path], finding: &mut Finding) {
        match self.answer(addition.when.as_ref(), lines) {
            Answer::Yes => {}
            Answer::Likely(attribute) => hidden::doubt(finding, &attribute),
            Answer::Unclear(attribute) if !addition.harms.is_empty() => {
                finding.impact = finding.impact.max(Impact::Unknown);
                return finding.add(Words::of(Part::Say, hidden::sentence(&attribute)));
            }
            Answer::Unclear(_) | Answer::No => return,
        }
        finding.harm(&addition.harms);
        finding.rate(addition.severity);
        finding.impact = finding.impact.max(addition.effect.map_or(Impact::None, Effect::impact));
        let evidence = finding.evidence;
        let sentence = |templates| words::first_filled(self, templates, lines, attributes, evidence);
        finding.add(sentence(&addition.say).map(|text| Words::of(Part::Say, text)));
        finding.add(sentence(&addition.doubt).map(|text| Words::of(Part::Doubt, text)));
        if let Some(title) = &addition.ignore {
            finding.advise(ignore_changes(self.resource, Words::of(Part::Phrase, title.clone()), attributes));
        }
        if let Some(upgrade) = &addition.upgrade
            && let Some(version) = self.nearest_fix(&upgrade.to)
        {
            let provider = self.resource.address.kind().split('_').next().unwrap_or_default();
            finding.advise(upgrade_provider(provider, version, &upgrade.why));
        }
    }

    /// Of a fix that was released for several major versions, the one that needs no major upgrade.
    pub fn nearest_fix(&self, fixes: &[impl AsRef<str>]) -> Option<Version> {
        let mut versions = fixes.iter().map(|fix| VersionRange::from_constraint(fix.as_ref()).from);
        let is_near = |fix: &Version| self.resource.provider.below <= Version::minor(fix.0 + 1, 0);
        versions.clone().find(is_near).or(versions.next_back())
    }
}

/// One rule's lines, without those that another rule takes from it.
fn what_is_left<'r>(all_asked: &[Asked<'r>], position: usize) -> Match<'r> {
    let Asked { rule, answers } = &all_asked[position];
    let mut taken = Vec::new();
    for (other_position, other) in all_asked.iter().enumerate() {
        let comes_first = other_position < position || !rule.instead_of.matches(&other.rule.id);
        if other_position != position && comes_first && other.rule.instead_of.matches(&rule.id) {
            taken.extend(other.answers.iter().filter(|(_, answer)| answer.holds()).map(|(line, _)| *line));
        }
    }
    taken.sort_unstable();
    let mut found = Match { rule, lines: Vec::new(), answer: Answer::No };
    for (line, answer) in answers {
        if *answer != Answer::No && taken.binary_search(line).is_err() {
            found.lines.push(*line);
            found.answer = found.answer.or(answer.clone());
        }
    }
    found
}

/// Those of the chosen lines on which no rule holds.
pub fn untold(chosen: &[usize], matches: &[Match]) -> Vec<usize> {
    let holding = matches.iter().filter(|found| found.answer.holds());
    let mut told: Vec<usize> = holding.flat_map(|found| &found.lines).copied().collect();
    told.sort_unstable();
    chosen.iter().copied().filter(|line| told.binary_search(line).is_err()).collect()
}

impl Match<'_> {
    /// The changed attributes, each as deep as the rule names it.
    pub fn attributes(&self, scope: &Scope) -> Vec<Path> {
        let attribute = |&line: &usize| {
            let path = &scope.change.leaves[line].path;
            let entries = self.rule.changes.iter().filter(|entry| scope.is_under(path, entry));
            let keys = entries.map(|entry| entry.split('.').count()).max().unwrap_or(1);
            up_to_key(path, keys + scope.block.iter().count())
        };
        self.lines.iter().map(attribute).dedup().collect()
    }

    /// The rule's own title, if it has one that can be filled.
    pub fn own_title(&self, scope: &Scope, evidence: Evidence) -> Option<Words> {
        let lines = scope.change.pick(&self.lines);
        words::title(scope, &self.rule.title, &lines, &self.attributes(scope), evidence)
    }

    /// The rule's own title, and otherwise the usual one of the effect.
    pub fn title(&self, scope: &Scope, effect: Effect, evidence: Evidence) -> Words {
        // A roll that does not take place is not what the rule's title is about.
        let is_called_off = matches!(effect, Effect::TurnOver | Effect::RollOfNothing);
        let own = if is_called_off { None } else { self.own_title(scope, evidence) };
        let usual = || words::usual_title(scope, effect, &self.attributes(scope), evidence);
        let mut title = own
            .or_else(usual)
            .unwrap_or_else(|| facts::RuleHolds { summary: &self.rule.summary, name: &scope.name() }.words());
        if self.rule.irreversible {
            return facts::Irreversible { title: &title.take(Part::Title) }.words();
        }
        title
    }

    /// What may be so, to follow "The plan does not show whether".
    pub fn claim(&self, scope: &Scope) -> String {
        if self.rule.refused_by.is_some() {
            return facts::ClaimOfFailure { name: &scope.name() }.phrase();
        }
        let mut about_the_name = self.rule.title.to_vec();
        about_the_name.retain(|template| template.starts_with("{name}"));
        let lines = scope.change.pick(&self.lines);
        words::first_filled(scope, &about_the_name, &lines, &self.attributes(scope), Evidence::Documented)
            .unwrap_or_else(|| {
                facts::ClaimOfRule { name: &scope.name(), summary: &self.rule.summary }.phrase()
            })
    }
}

impl Match<'static> {
    /// The finding of a rule that holds, under its summary. A platform may add to it before it is titled.
    pub fn untitled(&self, scope: &Scope, impact: Impact) -> Finding {
        let (rule, lines) = (self.rule, scope.change.pick(&self.lines));
        let mut finding = rule.general_finding(impact);
        finding.harm(&rule.harms);
        finding.rate(rule.severity);
        finding.perpetual = rule.is_perpetual();
        finding.apply_fails = rule.refused_by.is_some();
        if rule.surprising || rule.irreversible {
            finding.mention = Some(Mention::Surprise);
        }
        for addition in &rule.also {
            scope.add(addition, &lines, &self.attributes(scope), &mut finding);
        }
        let details = rule.details.as_deref().and_then(|name| scope.change.function(name));
        if let Some(Function::Details(add_details)) = details {
            add_details(scope, &lines, &mut finding);
        }
        if let Answer::Likely(attribute) = &self.answer {
            hidden::doubt(&mut finding, attribute);
        }
        finding
    }

    /// Where the plan hides whether the rule holds, the finding that says so.
    pub fn unclear(&self, scope: &Scope) -> Option<Finding> {
        let Answer::Unclear(attribute) = &self.answer else { return None };
        Some(hidden::condition(self.rule, &self.claim(scope), attribute))
    }

    /// The whole finding, on its lines.
    pub fn finding(&self, scope: &Scope) -> Finding {
        if let Some(finding) = self.unclear(scope) {
            return finding.on(&self.lines, facts::MayDoHarm);
        }
        let effect = self.rule.effect();
        let mut finding = self.untitled(scope, effect.impact());
        finding.add(self.title(scope, effect, finding.evidence));
        let note = words::note(&finding, effect);
        finding.on(&self.lines, note)
    }
}

/// The path up to and including its nth key.
fn up_to_key(path: &Path, keys: usize) -> Path {
    let key_positions = path.0.iter().positions(|step| matches!(step, Step::Key(_)));
    let end = key_positions.take(keys).last().map_or(0, |position| position + 1);
    Path(path.0[..end].to_vec())
}
