//! Every kind of remedy that edits the configuration or the state must have a proof.

use std::collections::{BTreeMap, BTreeSet};

use nodequake::report::PlanReport;

use super::proofs;
use crate::{examples, plans, support};

/// The kinds in a piece of code. For HCL, a kind is an attribute with the blocks around it, such as
/// `resource.lifecycle.ignore_changes`. For commands, it is each one that writes a state.
fn kinds_in(code: &str) -> BTreeSet<String> {
    let mut kinds = BTreeSet::new();
    let mut blocks = Vec::new();
    for line in code.lines() {
        match line.split_whitespace().collect::<Vec<_>>().as_slice() {
            ["#", ..] => {}
            ["}"] => _ = blocks.pop(),
            [block, .., "{"] => blocks.push(*block),
            [attribute, "=", ..] => _ = kinds.insert(format!("{}.{attribute}", blocks.join("."))),
            ["terraform" | "tofu", "state", "pull" | "list" | "show", ..] => {}
            ["terraform" | "tofu", "state", verb, ..] => _ = kinds.insert(format!("state {verb}")),
            ["terraform" | "tofu", verb @ ("import" | "taint" | "untaint"), ..] => {
                kinds.insert((*verb).to_owned());
            }
            _ => {}
        }
    }
    kinds
}

/// The report of each rule's own example, and of each real plan.
fn reports() -> Vec<PlanReport> {
    let mut reports = Vec::new();
    for (_, fires, _) in examples::all() {
        reports.push(plans::report(&fires));
    }
    for case in support::cases() {
        reports.extend(support::report(&case, "plan.json").plans);
    }
    reports
}

#[test]
fn every_kind_of_remedy_has_a_proof() {
    let mut proven = BTreeSet::new();
    for proof in proofs() {
        proven.extend(kinds_in(&String::from_utf8(proof.recorded("pasted.txt")).unwrap()));
    }
    let mut unproven = BTreeMap::new();
    let resources = reports().into_iter().flat_map(|report| report.resources);
    for finding in resources.flat_map(|resource| resource.findings) {
        for remedy in &finding.remedies {
            let kinds = kinds_in(remedy.code.as_deref().unwrap_or_default());
            if remedy.language.as_deref() == Some("hcl") {
                assert!(!kinds.is_empty(), "{} gives HCL of no known kind", finding.rule);
            }
            for kind in kinds.difference(&proven) {
                unproven.insert(kind.clone(), finding.rule.clone());
            }
        }
    }
    assert!(unproven.is_empty(), "add a proof to tests/remedies for each of {unproven:#?}");
}

#[test]
fn a_kind_depends_on_the_shape_and_not_on_names_or_values() {
    let kinds = |code: &str| Vec::from_iter(kinds_in(code));
    let hcl = "resource \"a\" \"b\" {\n  # ...\n  timeouts {\n    update = \"2h\"\n  }\n  size = 3\n}";
    assert_eq!(kinds(hcl), ["resource.size", "resource.timeouts.update"]);
    assert_eq!(kinds("terraform state pull > a\nterraform state rm b\nkubectl get pods"), ["state rm"]);
}
