//! Reads inputs, and puts results in a form to compare.

use nodequake::internal::analysis::{ResourceResult, Results};
use nodequake::internal::render::{html, markdown, terminal};
use nodequake::internal::{analysis, input, pack};
use nodequake::report::{Change, PlanReport, Report, ResourceReport};

pub fn report(input: impl AsRef<[u8]>) -> Report {
    nodequake::analyze("input", input.as_ref()).unwrap_or_else(|error| panic!("{error}"))
}

pub fn results(input: impl AsRef<[u8]>) -> Results {
    crate::support::results_of("input", input)
}

pub fn one_result(input: impl AsRef<[u8]>) -> ResourceResult {
    results(input).plans.remove(0).resources.remove(0)
}

pub fn one_plan(input: impl AsRef<[u8]>) -> PlanReport {
    let mut report = report(input);
    assert_eq!((report.plans.len(), &report.errors), (1, &vec![]));
    report.plans.remove(0)
}

pub fn one_resource(input: impl AsRef<[u8]>) -> ResourceReport {
    let mut plan = one_plan(input);
    assert_eq!(plan.resources.len(), 1);
    plan.resources.remove(0)
}

pub fn resource<'a>(plan: &'a PlanReport, address: &str) -> &'a ResourceReport {
    let found = plan.resources.iter().find(|resource| resource.address == address);
    found.unwrap_or_else(|| panic!("{address} is not listed"))
}

pub fn refusal(input: impl AsRef<[u8]>) -> String {
    nodequake::analyze("input", input.as_ref()).map(|report| report.headline).unwrap_err().to_string()
}

pub fn counts(plan: &PlanReport) -> [u32; 3] {
    [plan.summary.add, plan.summary.change, plan.summary.destroy]
}

/// Each change as `path: before -> after`, with `!` if it forces replacement and any remark.
pub fn lines(changes: &[Change]) -> Vec<String> {
    let line = |change: &Change| {
        let [before, after] = [&change.before, &change.after].map(|side| side.as_deref().unwrap_or("null"));
        let forces = if change.forces_replacement { " !" } else { "" };
        let remark = change.remark.as_ref().map(|remark| format!(" ({remark})")).unwrap_or_default();
        format!("{}: {before} -> {after}{forces}{remark}", change.path)
    };
    changes.iter().map(line).collect()
}

pub fn changes(input: impl AsRef<[u8]>) -> Vec<String> {
    lines(&one_resource(input).changes)
}

pub fn link(input: impl AsRef<[u8]>) -> String {
    let options =
        pack::LinkOptions { viewer_url: "https://example.com/", budget: usize::MAX, minimal: false };
    pack::link(&input::read("input", input.as_ref()).unwrap(), &options).url
}

pub fn saved(input: impl AsRef<[u8]>) -> String {
    let read = input::read("input", input.as_ref()).unwrap();
    html::page("<!doctype html><!--report--><!--/report-->", &read, &analysis::results(&read)).unwrap()
}

/// The masked plans, from which every output is made.
pub fn model(input: &str) -> String {
    format!("{:?}", input::read("input", input.as_bytes()).unwrap())
}

/// All that can leave the product for this input, with links and saved reports decoded.
pub fn every_output(input: &str) -> String {
    let (results, saved) = (results(input), saved(input));
    [
        serde_json::to_string(&report(input)).unwrap(),
        terminal::render(&results, &terminal::Options { width: 1000, colour: false, all: true }),
        markdown::render(&results, &markdown::Options { max_size: 1 << 20, link: None, report_url: None }),
        model(input),
        model(&link(input)),
        model(&saved),
        saved,
    ]
    .join("\n")
}
