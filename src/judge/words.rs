//! Fills the templates of a rule or of its effect, and chooses the note on a finding's lines.

use itertools::Itertools;

use super::values::names_of;
use super::{Finding, Function, Scope, facts};
use crate::catalog::{Effect, Fact, Words, WordsPart as Part, template};
use crate::diff::Leaf;
use crate::groups::distinct;
use crate::plan::Path;
use crate::prose::{all_of, code, list};
use crate::report::{AccessKind, AccessVerb, Evidence, Harm, Impact};

/// `None` where a rule's own summary says more.
pub fn usual_title(scope: &Scope, effect: Effect, attributes: &[Path], evidence: Evidence) -> Option<Words> {
    title(scope, &effect.words().title, &[], attributes, evidence)
}

/// A title from the first of the templates for which the plan shows enough.
pub fn title(
    scope: &Scope,
    templates: &[String],
    lines: &[&Leaf],
    attributes: &[Path],
    evidence: Evidence,
) -> Option<Words> {
    Some(Words::of(Part::Title, first_filled(scope, templates, lines, attributes, evidence)?))
}

/// The first of the templates for which the plan shows enough.
pub(super) fn first_filled(
    scope: &Scope,
    templates: &[String],
    lines: &[&Leaf],
    attributes: &[Path],
    evidence: Evidence,
) -> Option<String> {
    let value_of = |name: &str| match name {
        "name" => Some(scope.name()),
        "resource" => Some(scope.change.display_name()),
        "likely" | "may" => hedge(name, evidence),
        "attributes" => (!attributes.is_empty()).then(|| label(scope, attributes)),
        "key" => Some(code(lines.first()?.path.last_key())),
        "before" => names_of([&*lines.first()?.before]),
        "after" => names_of([&*lines.first()?.after]),
        "lost" => names_of(lines.iter().map(|line| &*line.before).filter(|old| !old.is_empty())),
        "nodes" => Some(all_of(scope.nodes, scope.node_noun())),
        "node" => Some(scope.node_noun().into()),
        _ => match scope.change.function(name)? {
            Function::Placeholder(fact) => fact(scope, lines),
            _ => None,
        },
    };
    templates.iter().find_map(|text| template::fill(text, &value_of))
}

/// The word itself in a finding that is likely. In any other, `likely` is left out and `may` has no value.
fn hedge(word: &str, evidence: Evidence) -> Option<String> {
    if evidence == Evidence::Likely {
        return Some(word.into());
    }
    (word == "likely").then(String::new)
}

/// "`disk_size_gb` and `disk_type`", without the blocks that hold most settings.
pub fn label(scope: &Scope, attributes: &[Path]) -> String {
    let wrappers = scope.change.kind.platform.map_or(&[][..], |platform| platform.wrapper_blocks);
    let short_name = |path: &Path| {
        let keys = path.keys().skip_while(|key| wrappers.contains(key)).join(".");
        if keys.is_empty() { code(path.last_key()) } else { code(keys) }
    };
    list(distinct(attributes.iter().map(short_name)))
}

/// What is written on the lines behind a finding.
pub fn note(finding: &Finding, effect: Effect) -> Words {
    if finding.apply_fails {
        return facts::MakesApplyFail.words();
    }
    let worst_harm = Harm::ALL.iter().find(|harm| finding.harms.contains(harm));
    let mut note = match worst_harm.filter(|_| effect.impact() <= Effect::Disrupt.impact()) {
        Some(Harm::DataLoss) => facts::LosesData.words(),
        Some(Harm::Exposure) => facts::OpensToWorld.words(),
        Some(Harm::Downtime) => facts::CausesDowntime.words(),
        Some(Harm::AccessLoss) => facts::CutsOffAccess.words(),
        None => Words::of(Part::Note, effect_note(effect, finding.evidence)),
    };
    if finding.perpetual { facts::ComesBack { note: &note.take(Part::Note) }.words() } else { note }
}

pub fn effect_note(effect: Effect, evidence: Evidence) -> String {
    let mut templates = effect.words().note.iter();
    templates.find_map(|text| template::fill(text, &|word| hedge(word, evidence))).unwrap_or_default()
}

/// The note for a finding that code raises, whose effect follows from its impact.
fn note_by_impact(finding: &Finding) -> Words {
    let effect = match finding.impact {
        Impact::None => Effect::Harmless,
        Impact::NotAssessed => Effect::NotAssessed,
        _ => Effect::Unknown,
    };
    note(finding, effect)
}

/// Puts such a finding on its lines, with that note.
pub fn noted(finding: Finding, lines: &[usize]) -> Finding {
    let note = note_by_impact(&finding);
    finding.on(lines, note)
}

/// The note on lines that change who can do or reach something.
pub fn note_on_access(finding: &Finding, kind: AccessKind, verb: AccessVerb) -> Words {
    match verb {
        _ if !finding.harms.is_empty() || finding.impact == Impact::Unknown => note_by_impact(finding),
        _ if kind == AccessKind::Route => facts::RoutesTraffic.words(),
        AccessVerb::Gains => facts::GrantsAccess.words(),
        AccessVerb::Loses => facts::LimitsAccess.words(),
        AccessVerb::Opens | AccessVerb::Closes | AccessVerb::Moves => {
            facts::FiltersTraffic { verb: verb.as_str() }.words()
        }
    }
}
