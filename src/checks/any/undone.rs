//! An apply that takes back what something else did, where no rule knows who did it.

use itertools::Itertools;

use super::facts;
use crate::catalog::{Fact, Named};
use crate::diff::Leaf;
use crate::groups::{Distinct, distinct};
use crate::judge::remedies::ignore_changes;
use crate::judge::{
    Assessed, AssessedPlan, Finding, Functions, Relation, ResourceChange, Scope, functions, ordinary,
};
use crate::plan::{Path, Step, Value};
use crate::prose::{code, count, list};
use crate::report::{Impact, Severity};

pub static FUNCTIONS: Functions = functions![Line(undoes_drift), Placeholder(undone)];

static UNDONE: Named = Named::new("drift-undone");
static HARMLESSLY_UNDONE: Named = Named::new("drift-undone-harmlessly");

/// Blocks that are lists in every provider. Any other may be a set, which `ignore_changes` cannot index.
const LISTS: &[&str] = &["metadata", "settings", "spec", "template"];

fn undoes_drift(scope: &Scope, leaf: &Leaf) -> bool {
    scope.change.undone.contains(&leaf.path)
}

fn undone(_: &Scope, leaves: &[&Leaf]) -> Option<String> {
    Some(what_happens(leaves))
}

/// "erases 2 `backend` entries that something else added".
fn what_happens(leaves: &[&Leaf]) -> String {
    let element = |leaf: &&Leaf| Some(Path(leaf.path.0[..leaf.whole_element_at?].to_vec()));
    let attribute = |leaf: &&Leaf| element(leaf).unwrap_or_else(|| leaf.path.clone());
    let name = |path: Path| code(path.keys().skip_while(|key| LISTS.contains(key)).join("."));
    let names = list(distinct(leaves.iter().map(attribute).map(name)));
    let elements: Option<Vec<Path>> = leaves.iter().map(element).collect();
    let what = &match elements {
        Some(elements) => {
            let elements = &count(distinct(elements).len(), "element");
            facts::WholeElements { elements, names: &names }.phrase()
        }
        None => names,
    };
    if leaves.iter().all(|leaf| leaf.is_removal()) {
        facts::ErasesAddition { what }.phrase()
    } else if leaves.iter().all(|leaf| leaf.before.is_empty()) {
        facts::RestoresRemoval { what }.phrase()
    } else {
        facts::RevertsEdit { what }.phrase()
    }
}

pub fn relate(plan: &AssessedPlan) -> Vec<Relation> {
    let drifted =
        plan.resources.iter().filter(|it| !it.change.undone.is_empty() && !it.change.kind.is_state_only);
    drifted.flat_map(of_resource).collect()
}

fn of_resource(assessed: &Assessed) -> Vec<Relation> {
    let (change, notes) = (&assessed.change, assessed.notes());
    let known_harmless: Distinct<usize> = assessed.assessment.harmless.iter().copied().collect();
    // A rule that calls a line a permanent diff knows who writes its value.
    let perpetual = assessed.assessment.findings.iter().filter(|finding| finding.perpetual);
    let with_writer: Distinct<usize> = perpetual.flat_map(|it| &it.lines).map(|line| line.change).collect();
    let (mut alarming, mut harmless, mut others) = (Vec::new(), Vec::new(), Vec::new());
    for line in change.select(|leaf| change.undone.contains(&leaf.path)) {
        match notes[line] {
            _ if with_writer.contains(&line) => {}
            Some((finding, _)) if finding.apply_fails || finding.effect_severity() >= Severity::Caution => {
                alarming.push(line)
            }
            None if known_harmless.contains(&line) => harmless.push(line),
            _ => others.push(line),
        }
    }
    let mut relations = Vec::new();
    if !alarming.is_empty() {
        let fact = facts::AlsoUndoes { undone: &what_happens(&change.pick(&alarming)) }.words();
        relations.push(Relation::Remark { on: change.index, fact });
    }
    for (rule, impact, lines) in
        [(&UNDONE, Impact::Disrupted, others), (&HARMLESSLY_UNDONE, Impact::None, harmless)]
    {
        if !lines.is_empty() {
            relations.push(Relation::finding(change.index, finding(change, rule, impact, &lines)));
        }
    }
    relations
}

fn finding(change: &ResourceChange, rule: &'static Named, impact: Impact, lines: &[usize]) -> Finding {
    let leaves = change.pick(lines);
    let fact = facts::Undoes { name: &change.display_name(), undone: &what_happens(&leaves) };
    let mut finding = rule.finding(impact, fact);
    let scope = Scope::of(change);
    // Terraform cannot ignore what only the provider sets.
    if !leaves.iter().any(|leaf| ordinary::is_computed(&scope, leaf)) {
        let paths: Vec<Path> =
            leaves.iter().map(|leaf| ignorable(&leaf.path, &change.resource.before)).collect();
        finding.remedies.extend(ignore_changes(change.resource, facts::HasAnotherWriter, &paths));
    }
    finding.on(lines, facts::UndoesDrift)
}

/// As much of a path as `ignore_changes` surely takes. It can reach neither into a set nor into a string.
fn ignorable(path: &Path, mut value: &Value) -> Path {
    let mut kept = Path::default();
    for step in &path.0 {
        let inner = match (value, step) {
            (Value::Object(object), Step::Key(key)) => object.get(key),
            (Value::Null, Step::Key(_)) => None,
            (Value::List(blocks), Step::Index(0)) if LISTS.contains(&kept.last_key()) => blocks.first(),
            _ => break,
        };
        kept.0.push(step.clone());
        value = inner.unwrap_or(&Value::Null);
    }
    kept
}
