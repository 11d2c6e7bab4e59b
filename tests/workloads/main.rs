//! Plans that are played on cluster snapshots.

#[path = "../support/mod.rs"]
mod support;

mod build;
mod clouds;
mod edges;
mod needs;
mod observed;
mod orders;
mod player;
mod reading;
mod sharing;
mod telling;

use std::path::PathBuf;

use nodequake::internal::analysis::Results;
use nodequake::report::{Report, Workload};
use serde_json::Value;

/// One folder of tests/drains/cases.
pub struct Case {
    pub name: String,
    pub observed: Value,
    pub plan: Vec<u8>,
    pub snapshot: Vec<u8>,
}

fn cases_folder() -> PathBuf {
    support::root().join("tests/drains/cases")
}

pub fn case(name: &str) -> Case {
    let folder = cases_folder().join(name);
    let observed: Value = serde_json::from_slice(&support::read(folder.join("observed.json"))).unwrap();
    let plan = support::read(folder.join(observed["plan"].as_str().unwrap()));
    Case { name: name.into(), observed, plan, snapshot: support::read(folder.join("snapshot.json")) }
}

pub fn cases() -> Vec<Case> {
    let mut names: Vec<_> =
        cases_folder().read_dir().unwrap().map(|entry| entry.unwrap().file_name()).collect();
    names.sort();
    names.iter().map(|name| case(name.to_str().unwrap())).collect()
}

pub fn play(plan: impl AsRef<[u8]>, snapshot: impl AsRef<[u8]>) -> Report {
    nodequake::analyze_all([("plan.json", plan.as_ref()), ("snapshot.json", snapshot.as_ref())])
}

pub fn played(plan: impl AsRef<[u8]>, snapshot: impl AsRef<[u8]>) -> Results {
    support::results([("plan.json", plan.as_ref()), ("snapshot.json", snapshot.as_ref())])
}

impl Case {
    pub fn report(&self) -> Report {
        play(&self.plan, &self.snapshot)
    }

    /// The report after an edit to the snapshot's list of objects.
    pub fn report_with(&self, edit: impl FnOnce(&mut Vec<Value>)) -> Report {
        let mut snapshot: Value = serde_json::from_slice(&self.snapshot).unwrap();
        edit(snapshot["items"].as_array_mut().unwrap());
        play(&self.plan, snapshot.to_string())
    }
}

pub fn workloads(report: &Report) -> &[Workload] {
    report.plans[0]
        .workloads
        .as_deref()
        .unwrap_or_else(|| panic!("{:?} {:?}", report.errors, report.warnings))
}

pub fn workload<'a>(report: &'a Report, name: &str) -> &'a Workload {
    workloads(report)
        .iter()
        .find(|workload| workload.name == name)
        .unwrap_or_else(|| panic!("{name} is not listed"))
}
