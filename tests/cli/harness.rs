//! Runs the binary in a folder of its own, and makes plans for it.

use std::path::PathBuf;
use std::process::{Command, Output};

use crate::support::{case_file, read};
use nodequake::internal::analysis::Results;
use nodequake::report::Report;
use serde_json::{Value, json};
use tempfile::TempDir;

pub const VIEWER: &str = "https://example.com/viewer/";

#[derive(Debug)]
pub struct Run {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
    }
}

impl Run {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}{}", self.out, self.err);
        self
    }

    /// However the text is wrapped.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(unwrapped(&self.out).contains(text), "no {text:?} in:\n{}", self.out);
        self
    }

    #[track_caller]
    pub fn warns(self, text: &str) -> Self {
        assert!(self.err.contains(text), "no {text:?} in:\n{}", self.err);
        self
    }

    /// Exits with 1, gives this reason, and prints nothing else.
    #[track_caller]
    pub fn refuses(self, text: &str) {
        assert_eq!(self.exits(1).warns(text).out, "");
    }

    pub fn report(&self) -> Report {
        serde_json::from_str(&self.out).unwrap()
    }
}

pub fn unwrapped(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// Holds the case's JSON plan as `plan.json`.
    pub fn of(case: &str) -> Self {
        Self::new().with("plan.json", fixture(case, "plan.json"))
    }

    pub fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
        self
    }

    /// A shell script that the command finds first on its `PATH`.
    #[cfg(unix)]
    pub fn with_program(self, name: &str, script: &str) -> Self {
        // A file that this process has open for writing cannot be run, and another test's child may inherit it.
        let folder = self.with(&format!("bin/{name}.text"), format!("#!/bin/sh\n{script}\n"));
        let mut install = Command::new("install");
        assert!(
            install
                .arg(format!("{name}.text"))
                .arg(name)
                .current_dir(folder.path("bin"))
                .status()
                .unwrap()
                .success()
        );
        folder
    }

    /// With the real Terraform or OpenTofu that `NODEQUAKE_TERRAFORM` names.
    pub fn command_with_terraform(&self, line: &str) -> Command {
        let terraform = std::env::var("NODEQUAKE_TERRAFORM").expect("NODEQUAKE_TERRAFORM is set");
        let (name, rest) = line.split_once(' ').unwrap_or((line, ""));
        let mut command = self.command(&format!("{name} --terraform '{terraform}' {rest}"));
        command.env("CHECKPOINT_DISABLE", "1");
        command
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        String::from_utf8(read(self.path(name))).unwrap()
    }

    /// `line` is split as a shell would split it.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_nodequake"));
        command.args(shlex::split(line).unwrap()).current_dir(&self.0);
        command.env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
        if self.path("bin").exists() {
            command.env("PATH", format!("{}:/usr/bin:/bin", self.path("bin").display()));
        }
        command
    }

    pub fn run(&self, line: &str) -> Run {
        self.command(line).output().unwrap().into()
    }
}

pub fn fixture(case: &str, file: &str) -> Vec<u8> {
    read(case_file(case, file))
}

pub fn plan(entries: impl IntoIterator<Item = Value>) -> Value {
    json!({"format_version": "1.2", "resource_changes": entries.into_iter().collect::<Vec<_>>()})
}

/// A pool whose image changes.
pub fn rolling_pool(key: &str) -> Value {
    let side = |image| {
        json!({"name": key, "node_count": 2, "node_locations": ["a"],
        "node_config": [{"image_type": image}]})
    };
    json!({
        "address": format!("google_container_node_pool.pools[{}]", json!(key)),
        "change": {"actions": ["update"], "before": side("COS"), "after": side("COS_CONTAINERD")},
    })
}

/// Rolls, then updates and deletions that all differ, and last of all a deleted cluster.
pub fn large_plan(size: usize) -> String {
    let entry = |index: usize| match index % 3 {
        0 => rolling_pool(&format!("pool-{index}")),
        kind => json!({
            "address": format!("google_thing_{index}.it"),
            "change": {"actions": [if kind == 1 { "update" } else { "delete" }], "before": {"size": 0},
                "after": {"size": index}},
        }),
    };
    let cluster = json!({"address": "google_container_cluster.last", "change": {"actions": ["delete"],
        "before": {"name": "last"}}});
    plan((1..size).map(entry).chain([cluster])).to_string()
}

/// Has `text` in every place that a plan, its name or an acceptance can put it.
pub fn report_full_of(text: &str) -> Results {
    let mut pool = rolling_pool(text);
    pool["change"]["after"]["node_config"][0]["labels"] = json!({text: text});
    let lines = |last| json!({"script": format!("{text}\n{text}\n{last}"), text: last});
    let other = |actions| {
        json!({
            "address": format!("thing.{text}"),
            "previous_address": format!("old.{text}"),
            "change": {"actions": actions, "before": lines(1), "after": lines(2), "replace_paths": [[text]]},
        })
    };
    let mut plan = plan([pool, other(json!(["delete", "create"])), other(json!(["update"]))]);
    plan["resource_drift"] = json!([other(json!(["update"]))]);
    plan["output_changes"] = json!({text: {"actions": ["create"], "after": text}});
    plan["checks"] =
        json!([{"address": {"to_display": text}, "status": "fail", "problems": [{"message": text}]}]);
    let plan = plan.to_string();
    let mut report = crate::support::results([(text, plan.as_str()), (text, &plan), (text, "")]);
    assert_eq!((report.plans.len(), report.errors.len()), (2, 1));
    let mut applied = nodequake::report::Applied::default();
    applied.error = Some(text.into());
    report.plans[0].resources[0].accepted = Some(text.into());
    report.plans[0].resources[1].applied = Some(applied);
    report
}
