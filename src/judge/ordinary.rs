//! Judges a resource by the catalogue alone. Calm is a claim: a line is harmless, and a creation merely
//! adds something, only where a document says so.

use super::destruction::{self, Loss};
use super::{Answer, Assessment, Finding, Mention, ResourceChange, Role, Scope, facts, hidden, identity};
use crate::catalog::{Document, Lines, Named, Occasion, path_of};
use crate::diff::Leaf;
use crate::groups::Distinct;
use crate::plan::{Action, Value};
use crate::prose::code;
use crate::report::Impact;
use crate::sort;

static NEW_DEFAULT: Named = Named::new("provider-new-default");
static UNRECOGNISED: Named = Named::new("action-unrecognised");
static INVOKED: Named = Named::new("action-invoked");

pub fn assess(change: &ResourceChange) -> Assessment {
    let resource = change.resource;
    match resource.action {
        Action::Unrecognised => {
            let fact = facts::UnrecognisedAction { name: &change.display_name() };
            Assessment::of(vec![UNRECOGNISED.finding(Impact::Unknown, fact)])
        }
        Action::Invoke => {
            let fact = facts::Invokes { address: &code(&resource.address) };
            Assessment::of(vec![INVOKED.finding(Impact::NotAssessed, fact).mentioned(Mention::Surprise)])
        }
        _ if resource.address.is_data() => Assessment::default(),
        Action::Update => update(change),
        Action::Create => creation(change),
        Action::Delete => Assessment::of(destruction::findings(change, Loss::of(change))),
        Action::Replace => {
            let mut findings = destruction::findings(change, Loss::of(change));
            findings.extend(creation(change).findings);
            Assessment::of(findings)
        }
        Action::Read | Action::Forget | Action::NoOp => Assessment::default(),
    }
}

pub fn update(change: &ResourceChange) -> Assessment {
    let scope = Scope::of(change);
    let (outputs, edits): (Vec<usize>, Vec<usize>) =
        change.all_lines().into_iter().partition(|&line| is_output(&scope, &change.leaves[line]));
    let mut assessment = Assessment { harmless: outputs, ..Assessment::default() };
    // Outputs change because of some edit. If none is in sight, it could be any.
    if edits.is_empty() {
        assessment.least_impact = Impact::NotAssessed;
    }
    let (edits, of_defaults) = without_new_defaults(&scope, edits);
    assessment.findings.extend(of_defaults);
    let (unset, edits): (Vec<usize>, Vec<usize>) =
        edits.into_iter().partition(|&line| stays_unset(&scope, &change.leaves[line]));
    assessment.harmless.extend(unset);
    assessment.harmless.extend(claimed(&scope, |document| &document.harmless, &edits));

    assessment.findings.extend(scope.findings(Occasion::Update, &edits));
    let mut hidden_blocks = edits;
    hidden_blocks.retain(|&line| hides_a_rule(&scope, &change.leaves[line]));
    if !hidden_blocks.is_empty() {
        assessment.findings.push(hidden::blocks(change, &hidden_blocks));
    }
    // The last finding on a line is the one that annotates it.
    sort::by_key(&mut assessment.findings, |finding| (finding.apply_fails, finding.effect_severity()));
    assessment
}

fn creation(change: &ResourceChange) -> Assessment {
    let scope = Scope::of(change);
    let mut assessment = Assessment::of(scope.findings(Occasion::Create, &change.all_lines()));
    if change.resource.after == Value::NotShown && has_rules_on_creation(change) {
        assessment.least_impact = Impact::NotAssessed;
    }
    // A resource that is forgotten and created again meets its old self, which is still there.
    if change.resource.forgets_old {
        assessment.findings.extend(destruction::name_taken(change));
    }
    assessment
}

fn has_rules_on_creation(change: &ResourceChange) -> bool {
    change.rules.rules.iter().any(|rule| rule.on.contains(&Occasion::Create))
}

/// Whether a creation is known to do no more than add something.
/// The `judged` lines are known to do no harm.
pub fn merely_adds(change: &ResourceChange, judged: &[usize]) -> bool {
    let adds =
        change.kind.role != Role::Other || (change.rules.adds() && !sets_more_than_it_adds(change, judged));
    adds && !change.resource.forgets_old
}

fn sets_more_than_it_adds(change: &ResourceChange, judged: &[usize]) -> bool {
    let (scope, mut all_lines) = (Scope::of(change), change.all_lines());
    let judged: Distinct<usize> = judged.iter().copied().collect();
    all_lines.retain(|line| !judged.contains(line));
    let mut claims = change.rules.all(|document| &document.adds_unless);
    claims.any(|claim| answered(&scope, claim, &all_lines).any(|(_, answer)| answer != Answer::No))
}

/// The other lines, and the finding on those that only get a newer provider's defaults.
pub fn without_new_defaults(scope: &Scope, mut edits: Vec<usize>) -> (Vec<usize>, Option<Finding>) {
    let mut defaults = claimed(scope, |document| &document.new_defaults, &edits);
    if defaults.is_empty() {
        return (edits, None);
    }
    defaults.sort_unstable();
    defaults.dedup();
    edits.retain(|line| defaults.binary_search(line).is_err());
    let finding = NEW_DEFAULT.finding(Impact::None, facts::GetsNewDefaults { name: &scope.name() });
    (edits, Some(finding.on(&defaults, facts::NewDefault)))
}

/// The lines of which one of these claims surely holds.
fn claimed(scope: &Scope, claims: fn(&'static Document) -> &'static [Lines], edits: &[usize]) -> Vec<usize> {
    let answers = scope.rules.all(claims).flat_map(|claim| answered(scope, claim, edits));
    answers.filter(|(_, answer)| *answer == Answer::Yes).map(|(line, _)| line).collect()
}

/// Each of the chosen lines that the claim covers, and whether its condition holds there.
fn answered(scope: &Scope, claim: &Lines, chosen: &[usize]) -> impl Iterator<Item = (usize, Answer)> + use<> {
    let lines = scope.covered(&claim.changes, chosen);
    let answers = scope.answers(claim.when.as_ref(), &scope.change.pick(&lines));
    lines.into_iter().zip(answers)
}

pub fn is_computed(scope: &Scope, leaf: &Leaf) -> bool {
    scope.rules.documents.iter().any(|document| scope.is_under_any(&leaf.path, &document.computed))
}

pub fn is_output(scope: &Scope, leaf: &Leaf) -> bool {
    *leaf.after == Value::Unknown && is_computed(scope, leaf)
}

/// Most providers store "unset" as `false` or `0`. That is known only of the attributes that rules name.
fn stays_unset(scope: &Scope, leaf: &Leaf) -> bool {
    let is_named = || scope.rules.rules.iter().any(|rule| scope.is_under_any(&leaf.path, &rule.changes));
    leaf.is_still_unset() && scope.change.kind.zero_is_unset && is_named()
}

/// Whether the line is a whole block, unknown or masked, inside which a rule would look for a harm.
fn hides_a_rule(scope: &Scope, leaf: &Leaf) -> bool {
    let mut harmful = scope.rules.rules.iter().filter(|it| it.refused_by.is_some() || !it.harms.is_empty());
    !leaf.before.is_empty() && harmful.any(|rule| hides_attributes(leaf, &rule.changes))
}

/// Whether the line is a whole block, unknown or masked, inside which one of the attributes lies.
pub fn hides_attributes(leaf: &Leaf, attributes: &[String]) -> bool {
    if !matches!(*leaf.after, Value::Unknown | Value::Secret(_)) {
        return false;
    }
    let block: String = leaf.path.keys().flat_map(|key| [key, "."]).collect();
    attributes.iter().any(|path| path.starts_with(&block))
}

/// Whether the assessment of a creation or a destruction rests on the resource's values.
pub fn reads_values(change: &ResourceChange) -> bool {
    match change.resource.action {
        _ if change.resource.address.is_data() => false,
        Action::Create => {
            has_rules_on_creation(change)
                || change.resource.forgets_old
                || (change.rules.adds() && sets_more_than_it_adds(change, &[]))
        }
        Action::Delete | Action::Replace => change.rules.is_described || destruction::reads_values(change),
        _ => false,
    }
}

/// The name of a resource whose values every link carries, so that a link reads as its plan does.
pub fn name<'a>(change: &ResourceChange<'a>) -> Option<&'a str> {
    let is_named = change.rules.is_described || (change.resource.is_destroyed() && reads_values(change));
    if is_named { identity::display_name(change.resource) } else { None }
}

/// The unchanged attributes that the catalogue reads of this change, which a link must therefore carry.
pub fn context(change: &ResourceChange) -> Vec<String> {
    let (scope, all_lines) = (Scope::of(change), change.all_lines());
    let covers_a_line = |attributes: &[String]| !scope.covered(attributes, &all_lines).is_empty();
    let mut conditions = Vec::new();
    for rule in
        change.rules.rules.iter().filter(|rule| rule.changes.is_empty() || covers_a_line(&rule.changes))
    {
        conditions.extend(rule.conditions());
    }
    for claim in change.rules.all(|document| &document.harmless).filter(|claim| covers_a_line(&claim.changes))
    {
        conditions.extend(&claim.when);
    }
    if change.resource.is_destroyed() {
        conditions
            .extend(change.rules.documents.iter().flat_map(|document| document.destruction_conditions()));
    }
    // A link keeps all that lies beneath a path, so it can end where a `*` stands for any key.
    let up_to_star = |path: &str| path.split(".*").next().unwrap_or(path).to_string();
    let mut paths: Vec<String> = conditions.iter().flat_map(|it| it.attributes()).map(up_to_star).collect();
    paths.extend(change.rules.all(|document| &document.reads).cloned());
    paths.extend(change.rules.parent().into_iter().flat_map(|parent| parent.by.iter().cloned()));
    let before_relations = paths.len();
    for access in change.rules.all(|document| &document.access) {
        paths.extend(access.attributes().into_iter().chain(access.each.clone()));
    }
    paths.extend(change.rules.all(|document| &document.holds).map(|entry| path_of(entry).into()));
    paths.extend(change.rules.all(|document| &document.known_by).map(|entry| path_of(entry).into()));
    let is_related = paths.len() > before_relations;
    if change.rules.is_described || reads_values(change) || is_related {
        paths.extend(identity::context(change.resource));
    }
    paths
}
