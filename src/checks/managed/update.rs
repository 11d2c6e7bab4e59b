//! Judges the lines of an update by the catalogue, and sorts them into calls.

use super::facts;
use crate::catalog::{Effect, Occasion, Refuser, Rule};
use crate::diff::Leaf;
use crate::judge::remedies::ignore_changes;
use crate::judge::{Assessment, Finding, Match, ResourceChange, Scope, hidden, ordinary, untold, words};
use crate::plan::Value;
use crate::report::Impact;
use crate::roll::{Call, Schedule};
use crate::sort;

pub struct Judged {
    pub finding: Finding,
    pub effect: Effect,
    pub lines: Vec<usize>,
    refused_by: Option<Refuser>,
}

pub struct Update<'a> {
    change: &'a ResourceChange<'a>,
    /// The rule for a line that no other covers.
    unknown: &'static Rule,
    pub judged: Vec<Judged>,
    harmless: Vec<usize>,
}

impl<'a> Update<'a> {
    pub fn of(change: &'a ResourceChange<'a>, unknown: &'static Rule) -> Self {
        let mut judged = Vec::new();
        if let Some(finding) = hidden::update(change, unknown) {
            judged.push(Judged { finding, effect: Effect::Unknown, lines: Vec::new(), refused_by: None });
        }
        Self { change, unknown, judged, harmless: Vec::new() }
    }

    pub fn of_all(scope: &Scope<'a>, unknown: &'static Rule) -> Self {
        let mut update = Self::of(scope.change, unknown);
        update.judge(scope, scope.change.all_lines());
        update
    }

    pub fn judge(&mut self, scope: &Scope, lines: Vec<usize>) {
        let leaves = &self.change.leaves;
        let is_noise = |&line: &usize| {
            let leaf = &leaves[line];
            ordinary::is_computed(scope, leaf) || (leaf.is_still_unset() && leaf.whole_element_at.is_none())
        };
        let (noise, edits): (Vec<usize>, Vec<usize>) = lines.into_iter().partition(is_noise);
        self.harmless.extend(noise);
        let mut matches = scope.matches(Occasion::Update, &edits);
        // The last finding on a line is the one that annotates it.
        sort::by_key(&mut matches, |found| {
            (found.rule.refused_by.is_some(), found.rule.effect() == Effect::Unknown)
        });
        let untold = untold(&edits, &matches);
        // A block that comes or goes brings its unset attributes along.
        let are_unset = untold.iter().all(|&line| leaves[line].is_still_unset());
        if are_unset && (untold.is_empty() || untold.len() < edits.len()) {
            self.harmless.extend(untold);
        } else {
            self.judged.push(by_rule(scope, self.unknown, Effect::Unknown, untold));
        }
        self.judged.extend(matches.into_iter().map(|found| by_match(scope, found)));
    }

    /// Adds a finding that code raises.
    pub fn add(
        &mut self,
        scope: &Scope,
        rule: &'static Rule,
        effect: Effect,
        lines: Vec<usize>,
    ) -> &mut Finding {
        let position = self.judged.len();
        self.judged.push(by_rule(scope, rule, effect, lines));
        &mut self.judged[position].finding
    }

    pub fn findings_with(&mut self, effect: Effect) -> impl Iterator<Item = &mut Finding> {
        self.judged.iter_mut().filter(move |judged| judged.effect == effect).map(|judged| &mut judged.finding)
    }

    /// One call for each position that a line has, in order, as far as the first that is refused.
    pub fn calls(&self, position: &dyn Fn(&Leaf) -> usize) -> Vec<Call> {
        let mut sent = Vec::new();
        for judged in self.judged.iter().filter(|judged| judged.effect.is_sent()) {
            sent.extend(judged.lines.iter().map(|&line| (position(&self.change.leaves[line]), line, judged)));
        }
        sort::by_key(&mut sent, |&(position, line, _)| (position, line));
        let mut calls = Vec::new();
        for request in sent.chunk_by(|a, b| a.0 == b.0) {
            let (mut call, mut refusals) = (Call::default(), Vec::new());
            for &(_, line, judged) in request {
                call.changes.push(line);
                call.impact = call.impact.max(judged.finding.impact);
                refusals.extend(judged.refused_by);
            }
            call.changes.dedup();
            if !refusals.contains(&Refuser::Provider) {
                calls.push(call);
            }
            if !refusals.is_empty() {
                break;
            }
        }
        calls
    }

    pub fn finish(self, schedule: Option<Schedule>) -> Assessment {
        let mut findings = Vec::new();
        for Judged { finding, effect, lines, .. } in self.judged {
            let note = words::note(&finding, effect);
            findings.push(finding.on(&lines, note));
        }
        Assessment { findings, harmless: self.harmless, schedule, ..Assessment::default() }
    }
}

/// Nothing rolls in a pool that has no nodes.
fn effect_in(scope: &Scope, effect: Effect) -> Effect {
    let is_empty = scope.nodes.is_some_and(|nodes| nodes.max == 0);
    if effect == Effect::Roll && is_empty { Effect::RollOfNothing } else { effect }
}

fn by_match(scope: &Scope, found: Match<'static>) -> Judged {
    if let Some(finding) = found.unclear(scope) {
        return Judged { finding, effect: Effect::Unknown, lines: found.lines, refused_by: None };
    }
    let effect = effect_in(scope, found.rule.effect());
    let mut finding = found.untitled(scope, effect.impact());
    add_doubts(scope, effect, &scope.change.pick(&found.lines), &mut finding);
    finding.add(found.title(scope, effect, finding.evidence));
    if effect == Effect::Roll && !found.rule.is_perpetual() {
        let attributes = found.attributes(scope);
        finding.remedies.extend(ignore_changes(scope.resource, facts::RollCanBeHeldBack, &attributes));
    }
    Judged { finding, effect, refused_by: found.rule.refused_by, lines: found.lines }
}

fn by_rule(scope: &Scope, rule: &'static Rule, effect: Effect, lines: Vec<usize>) -> Judged {
    let leaves = scope.change.pick(&lines);
    let effect = effect_in(scope, effect);
    let mut finding = rule.general_finding(effect.impact());
    add_doubts(scope, effect, &leaves, &mut finding);
    let paths = scope.change.paths(&lines);
    finding.add(words::usual_title(scope, effect, &paths, finding.evidence));
    Judged { finding, effect, lines, refused_by: None }
}

fn add_doubts(scope: &Scope, effect: Effect, leaves: &[&Leaf], finding: &mut Finding) {
    if effect == Effect::RollOfNothing {
        finding.add(facts::PoolIsEmpty);
    }
    // A template's own lines show whether its next version differs.
    let is_of_template = |leaf: &Leaf| {
        scope.template.is_some() && leaf.path.last_key() == "version" && !leaf.path.is_under("version")
    };
    let may_stay = leaves.iter().all(|leaf| *leaf.after == Value::Unknown && !is_of_template(leaf));
    if may_stay && finding.impact >= Impact::ControlPlane && effect != Effect::Unknown {
        finding.add(hidden::MayStay);
    }
}
