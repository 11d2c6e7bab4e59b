//! The warnings about whole plans.

use indexmap::IndexMap;

use crate::report::prose::{code, list};
use crate::report::{Report, Status};
use crate::sort;

/// Each warning once, with the plans that it is about. Those of errored and incomplete plans come first.
pub fn warnings(report: &Report) -> Vec<String> {
    let mut plans: Vec<_> = report.plans.iter().collect();
    sort::by_key(&mut plans, |plan| plan.status == Status::Complete);
    let mut plans_by_warning: IndexMap<&str, Vec<&str>> = IndexMap::new();
    for plan in plans {
        for warning in &plan.warnings {
            plans_by_warning.entry(warning).or_default().push(&plan.name);
        }
    }
    let mut warnings = Vec::new();
    for (warning, names) in plans_by_warning {
        if report.plans.len() == 1 {
            warnings.push(warning.to_owned());
        } else {
            warnings.push(format!("{}: {warning}", list(names.into_iter().map(code))));
        }
    }
    warnings.extend(report.warnings.iter().cloned());
    warnings
}
