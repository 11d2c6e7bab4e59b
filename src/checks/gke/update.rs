//! A pool or cluster that is updated in place.

use super::call_order::{self, MACHINE};
use super::calls::{self, SentLine};
use super::scope::{self, default_pool};
use super::{call_sequence, facts, place, strategy, unsent};
use crate::catalog::facts::managed::RollCanBeHeldBack;
use crate::catalog::{Effect, Named, Occasion, Rule};
use crate::diff::Leaf;
use crate::judge::remedies::ignore_changes;
use crate::judge::{
    Assessment, Finding, Match, Part, ResourceChange, Scope, hidden, ordinary, untold, words,
};
use crate::plan::{Path, Value};
use crate::report::{Evidence, Impact};
use crate::roll::{Method, Roll};

static UNKNOWN: Named = Named::new("gke-unknown-change");
static NO_DEFAULT_POOL: Named = Named::new("gke-default-pool-missing");

/// A finding, the effect that it reports, and the lines that it is about.
struct Judged {
    finding: Finding,
    effect: Effect,
    lines: Vec<usize>,
    attributes: Vec<Path>,
    /// Only some rolls go blue-green where the pool says so.
    follows_strategy: bool,
}

pub fn assess(change: &ResourceChange) -> Assessment {
    let mut findings = Vec::from_iter(hidden::update(change, &UNKNOWN));
    let mut sent = Vec::new();
    for (scope, lines) in scope::split(change, &change.all_lines()) {
        let (lines, of_defaults) = ordinary::without_new_defaults(&scope, lines);
        findings.extend(of_defaults);
        let mut matches = scope.matches(Occasion::Update, &lines);
        let doubts: Vec<Match> = matches.extract_if(.., |found| !found.answer.holds()).collect();
        let mut all_judged: Vec<Judged> = matches.iter().map(|found| judge(&scope, found)).collect();
        all_judged.extend(unknown(&scope, untold(&lines, &matches)));
        for Judged { finding, effect, lines, attributes, follows_strategy } in all_judged {
            if effect.is_sent() {
                for &leaf in &lines {
                    sent.push(SentLine { leaf, part: scope.part, impact: finding.impact, follows_strategy });
                }
            }
            let note = words::note(&finding, effect);
            findings.push(finding.on(&lines, note));
            if effect.is_sent() && goes_to_missing_pool(&scope) {
                let (name, attributes) = (&change.display_name(), &words::label(&scope, &attributes));
                findings.push(NO_DEFAULT_POOL.failure(facts::NoDefaultPool { name, attributes }));
            }
        }
        findings.extend(doubts.iter().map(|doubt| doubt.finding(&scope)));
    }
    let calls = calls::in_order(change, &sent);
    findings.extend(call_sequence::findings(change, &calls));
    Assessment { findings, schedule: Some(calls::schedule(change, calls)), ..Assessment::default() }
}

fn judge(scope: &Scope, found: &Match<'static>) -> Judged {
    let (rule, attributes) = (found.rule, found.attributes(scope));
    let (finding, effect) = match unsent::finding(scope, rule, &attributes) {
        Some(finding) => (finding, Effect::Unsent),
        None if rule.effect() == Effect::Replace => {
            let mut finding = unknown_finding(scope, &attributes);
            finding.add(facts::NoLongerReplaces);
            (finding, Effect::Unknown)
        }
        None => sent_finding(scope, found, &attributes),
    };
    Judged {
        finding,
        effect,
        lines: found.lines.clone(),
        attributes,
        follows_strategy: rule.effect() == Effect::Roll,
    }
}

fn sent_finding(scope: &Scope, found: &Match<'static>, attributes: &[Path]) -> (Finding, Effect) {
    let (rule, leaves) = (found.rule, scope.change.pick(&found.lines));
    let roll = roll_of(scope, rule, leaves[0]);
    let effect = effect_on(scope, rule, roll.as_ref());
    let mut finding = found.untitled(scope, effect.impact());
    describe_effect(scope, rule, effect, &mut finding);
    if finding.impact >= Impact::ControlPlane {
        doubt_whether_anything_changes(&leaves, &mut finding);
        unsent::doubt_whether_sent(scope, rule, attributes, &mut finding);
    }
    let roll = if effect.is_roll() { roll } else { None };
    if let Some(roll) = &roll {
        strategy::describe(roll, scope.pool().size(), &mut finding);
    }
    if rule.set_by_platform && rule.title.is_empty() {
        let attributes = &words::label(scope, attributes);
        finding.add(facts::OwnValueComesBack { attributes, name: &scope.name() });
    } else {
        let sized = Scope { nodes: calls::size_to_quote(scope, &leaves[0].path), ..scope.clone() };
        finding.add(found.title(&sized, effect, finding.evidence));
    }
    if let Some(roll) = &roll {
        doubt_strategy(scope, roll, leaves[0], &mut finding);
    }
    if finding.impact == Impact::NodesRecreated && !rule.is_perpetual() {
        finding.remedies.extend(ignore_changes(scope.resource, RollCanBeHeldBack, attributes));
    }
    (finding, effect)
}

/// `None` if there are no such lines.
fn unknown(scope: &Scope, lines: Vec<usize>) -> Option<Judged> {
    let attributes = scope.change.paths(&lines);
    if attributes.is_empty() {
        return None;
    }
    let finding = unknown_finding(scope, &attributes);
    Some(Judged { finding, effect: Effect::Unknown, lines, attributes, follows_strategy: false })
}

fn unknown_finding(scope: &Scope, attributes: &[Path]) -> Finding {
    let title = words::usual_title(scope, Effect::Unknown, attributes, Evidence::NotEstablished);
    UNKNOWN.finding(Impact::Unknown, title)
}

/// The roll that a rule starts on one pool.
fn roll_of(scope: &Scope, rule: &'static Rule, leaf: &Leaf) -> Option<Roll> {
    if !rule.effect().is_roll() || scope.part == Part::Cluster {
        return None;
    }
    let position = call_order::in_pool(&scope.relative(&leaf.path));
    Some(calls::roll_at(scope, position, rule.effect() == Effect::Roll))
}

fn effect_on(scope: &Scope, rule: &'static Rule, roll: Option<&Roll>) -> Effect {
    match roll {
        Some(roll) if roll.method == Method::ShortLived => Effect::TurnOver,
        Some(roll) if roll.likely_nodes().is_some_and(|nodes| nodes.max == 0) => Effect::RollOfNothing,
        _ if rule.effect() == Effect::RollAtWindow && scope.has_no_maintenance_window() => Effect::RollSoon,
        _ => rule.effect(),
    }
}

fn describe_effect(scope: &Scope, rule: &'static Rule, effect: Effect, finding: &mut Finding) {
    match effect {
        Effect::TurnOver => finding.add(facts::ShortLived),
        Effect::RollOfNothing => {
            finding.add(facts::IsEmpty);
            if scope.pool().autoscales() != Some(false) {
                finding.add(facts::MayGrowBeforeApply);
            }
        }
        Effect::ControlPlaneRestart if !finding.apply_fails => {
            match place::is_zonal(&scope.resource.before) {
                Some(true) => finding.add(facts::Zonal),
                Some(false) => finding.add(facts::Regional),
                None => finding.add(facts::HiddenLocation),
            }
        }
        Effect::Unsent if !rule.set_by_platform => unsent::doubt_newer_providers(scope, finding),
        Effect::RollSoon => finding.add(facts::NoMaintenanceWindow),
        _ => {}
    }
}

fn doubt_whether_anything_changes(leaves: &[&Leaf], finding: &mut Finding) {
    if leaves.iter().all(|leaf| *leaf.after == Value::Unknown) {
        finding.add(hidden::MayStay);
    }
    let stays_off = |leaf: &&Leaf| leaf.path.last_key() == "enabled" && leaf.is_still_unset();
    if leaves.iter().all(stays_off) {
        finding.add(facts::StaysOff);
    }
}

/// That the nodes are recreated is certain, so this doubt stays out of the title.
fn doubt_strategy(scope: &Scope, roll: &Roll, leaf: &Leaf, finding: &mut Finding) {
    let is_blue_green = matches!(roll.method, Method::BlueGreen { .. } | Method::AutoscaledBlueGreen { .. });
    if is_blue_green && scope.is_under_any(&leaf.path, MACHINE) {
        finding.add(facts::MaySurgeInstead);
    }
}

fn goes_to_missing_pool(scope: &Scope) -> bool {
    scope.part == Part::DefaultPool
        && default_pool(scope.resource).is_none()
        && (scope.lists_pools() || scope.before.flag("remove_default_node_pool") == Some(true))
}
