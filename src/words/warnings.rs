//! Puts what is known about a plan as a whole into words.

use super::labels;
use crate::groups::{Distinct, groups};
use crate::plan::{Notice, Plan};
use crate::prose::{code, count, list, shorten};
use crate::report::Status;
use crate::results::Results;
use crate::snapshot::Snapshot;
use crate::sort;

/// A provider's error can hold a whole API response. Its start says what went wrong.
const LONGEST_ERROR: usize = 300;

const FROM_TEXT: &str = "Read from text, which hides unchanged values such as node counts, surge settings \
                         and the pools that do not change. The JSON from `terraform show -json tfplan` has \
                         them, and may change the verdict.";

pub fn of(plan: &Plan) -> Vec<String> {
    let mut deferred = Vec::new();
    let mut unreadable = Vec::new();
    for notice in &plan.notices {
        match notice {
            Notice::Deferred(address) => deferred.push(code(address)),
            Notice::Unreadable(address) => unreadable.push(code(address)),
            _ => {}
        }
    }
    let mut warnings = Vec::new();
    if !deferred.is_empty() {
        warnings
            .push(format!("Terraform deferred {} to a later plan; that is not assessed.", list(deferred)));
    }
    if !unreadable.is_empty() {
        warnings.push(format!(
            "Some lines of {} could not be read, so changes may be missing.",
            list(unreadable)
        ));
    }
    warnings.extend(plan.notices.iter().filter_map(|notice| sentence(notice, plan)));
    warnings
}

pub fn of_unused_snapshots(snapshots: &[Snapshot], used: &Distinct<usize>) -> Vec<String> {
    let mut warnings = Vec::new();
    for (index, snapshot) in snapshots.iter().enumerate() {
        if used.contains(&index) {
            continue;
        }
        let why = if snapshot.is_stray() {
            "It is of another cluster, or the plan is text or a shortened link, which hides the instance \
             groups by which a cluster is known."
        } else {
            "Another one of its cluster is at least as new."
        };
        warnings.push(format!("The snapshot {} was not used. {why}", code(&snapshot.name)));
    }
    warnings
}

fn sentence(notice: &Notice, plan: &Plan) -> Option<String> {
    let sentence = match notice {
        Notice::Errored => failure(plan),
        Notice::Targeted => "The plan leaves resources out, as with `-target`. \
                             The next full plan may hold more changes."
            .into(),
        Notice::Trimmed => {
            "The JSON plans resources but has no `resource_changes`. Use it unfiltered.".into()
        }
        Notice::Miscounted(stated) if *stated == plan.summary() => {
            "The entries to import or forget do not come to what the `Plan:` line says. \
             Part of the text is missing."
                .into()
        }
        Notice::Miscounted(stated) => format!(
            "The `Plan:` line says {}, but the entries come to {}. Part of the text is missing or repeated.",
            labels::summary(*stated),
            labels::summary(plan.summary())
        ),
        Notice::Cut => "The text ends before the plan does, or starts after it, so changes may be \
                        missing."
            .into(),
        // JSON would add nothing to a run that failed before it planned anything.
        Notice::FromText if plan.resources.is_empty() && plan.notices.contains(&Notice::Errored) => {
            return None;
        }
        Notice::FromText => FROM_TEXT.into(),
        Notice::ValuesLeftOut(entries) => format!(
            "This link leaves out the values of {} that no rule reads. Every finding is here.",
            count(*entries, "change")
        ),
        Notice::ResourcesLeftOut(entries) => {
            format!(
                "This link had no room for {}. Every finding is here.",
                count(*entries, "harmless change")
            )
        }
        Notice::Deferred(_) | Notice::Unreadable(_) => return None,
    };
    Some(sentence)
}

fn failure(plan: &Plan) -> String {
    let what_happened = if plan.failures.is_empty() {
        "Terraform stopped with an error, which is in the output of `terraform plan`.".into()
    } else {
        // Errors are shortened only here, after masking, since half a secret would not be found.
        let errors: Vec<String> =
            plan.failures.iter().map(|error| code(shorten(error, LONGEST_ERROR))).collect();
        format!("Terraform stopped with an error: {}.", errors.join("; "))
    };
    format!("{what_happened} Changes may be missing. Fix the error, then plan again.")
}

/// Each warning once, with the plans that it is about. Those of errored and incomplete plans come first.
pub fn all_warnings(results: &Results) -> Vec<String> {
    let mut plans: Vec<_> = results.plans.iter().collect();
    sort::by_key(&mut plans, |plan| plan.status == Status::Complete);
    let mut given: Vec<(&str, &str)> = Vec::new();
    for plan in plans {
        given.extend(plan.warnings.iter().map(|warning| (warning.as_str(), plan.name.as_str())));
    }
    let mut warnings = Vec::new();
    for alike in groups(&given, |(warning, _)| warning) {
        let (warning, _) = alike[0];
        if results.is_fleet() {
            warnings.push(format!("{}: {warning}", list(alike.iter().map(|(_, plan)| code(plan)))));
        } else {
            warnings.push(warning.to_owned());
        }
    }
    warnings.extend(results.warnings.iter().cloned());
    warnings
}

/// For a front that lists the failed checks elsewhere, and has room for only so many warnings.
pub fn first_warnings(results: &Results, most: usize) -> Vec<String> {
    let mut warnings = Vec::new();
    let failed_checks: usize = results.plans.iter().map(|plan| plan.failed_checks.len()).sum();
    if failed_checks > 0 {
        warnings.push(format!("{} failed.", count(failed_checks, "check")));
    }
    warnings.extend(all_warnings(results));
    if warnings.len() > most {
        let left_out = count(warnings.len() - most, "more warning");
        warnings.truncate(most);
        warnings.push(format!("Not listed: {left_out}. Select a workspace in the tree to read its own."));
    }
    warnings
}
