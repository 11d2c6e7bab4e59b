//! Tells the CI job: GitHub's summary, outputs and annotations, and GitLab's Code Quality report.

use std::cmp::Reverse;
use std::fs::OpenOptions;
use std::io::Write;
use std::path::Path;

use super::base::path_in_checkout;
use super::environment::variable;
use crate::Outcome;
use crate::output;
use nodequake::internal::analysis::{ResourceResult, Results};
use nodequake::internal::prose::{shorten, visible};
use nodequake::report::{Severity, Status};
use serde_json::json;

/// GitHub shows this many errors of one step, and as many warnings.
const MOST_ANNOTATIONS: usize = 10;

/// A change that is worth a word beside its line.
struct Mark<'a> {
    resource: &'a ResourceResult,
    /// From the root of the checkout.
    file: String,
    line: usize,
    message: String,
}

/// Worst first.
fn marks(results: &Results) -> Vec<Mark<'_>> {
    let mut marks = Vec::new();
    for resource in results.plans.iter().flat_map(|plan| &plan.resources) {
        if resource.severity >= Severity::Caution
            && let (Some(source), Some(finding)) = (&resource.source, resource.findings.first())
            && let Some(file) = path_in_checkout(Path::new(&source.file))
        {
            let message = format!("{}: {}. {}", resource.address, finding.title(), finding.explanation());
            marks.push(Mark { resource, file, line: source.line, message: shorten(&message, 1000).into() });
        }
    }
    marks.sort_by_key(|mark| Reverse(mark.resource.severity));
    marks
}

pub fn code_quality(results: &Results) -> String {
    let issue = |mark: &Mark| {
        json!({
            "description": visible(&mark.message),
            "check_name": mark.resource.findings[0].rule.id,
            "fingerprint": mark.resource.fingerprint,
            "severity": if mark.resource.severity == Severity::Danger { "critical" } else { "major" },
            "location": {"path": mark.file, "lines": {"begin": mark.line}},
        })
    };
    marks(results).iter().map(issue).collect::<serde_json::Value>().to_string()
}

/// Writes the annotations and the outputs that need a report.
pub fn describe(results: &Results) -> Outcome<()> {
    let status = match results.plans.iter().map(|plan| plan.status).max() {
        Some(Status::Complete) if results.errors.is_empty() => "complete",
        Some(Status::Incomplete) if results.errors.is_empty() => "incomplete",
        Some(Status::Errored) if results.errors.is_empty() => "errored",
        _ => "unreadable",
    };
    set_output("status", status)?;
    if !results.plans.is_empty() {
        set_output("verdict", results.verdict.as_str())?;
    }
    if variable("GITHUB_ACTIONS").is_none() {
        return Ok(());
    }
    let data = |text: &str| visible(text).replace('%', "%25");
    for Mark { resource, file, line, message } in marks(results).iter().take(MOST_ANNOTATIONS) {
        let level = if resource.severity == Severity::Danger { "error" } else { "warning" };
        let file = data(file).replace(':', "%3A").replace(',', "%2C");
        output::print(format!("::{level} file={file},line={line},title=nodequake::{}\n", data(message)))?;
    }
    Ok(())
}

pub fn set_summary(markdown: &str) -> Outcome<()> {
    append("GITHUB_STEP_SUMMARY", markdown)
}

pub fn set_output(name: &str, value: &str) -> Outcome<()> {
    append("GITHUB_OUTPUT", &format!("{name}={}\n", visible(value)))
}

/// Does nothing where the variable is not set.
fn append(name: &str, text: &str) -> Outcome<()> {
    let Some(path) = variable(name) else { return Ok(()) };
    let file = OpenOptions::new().create(true).append(true).open(path);
    file.and_then(|mut file| file.write_all(text.as_bytes()))
        .map_err(|error| format!("Cannot write `{name}`: {error}."))
}
