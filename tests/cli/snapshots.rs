//! The whole output for a fair set of plans, in each format. Read every difference before accepting it
//! with `INSTA_UPDATE=always cargo test --test cli snapshots`.

use crate::harness::{Folder, fixture};

const CASES: &[&str] = &[
    "autoscaled-uneven",
    "blue-green",
    "cluster-replace-protected",
    "cluster-settings",
    "default-pool",
    "errored",
    "gpu-taint-v4",
    "image-type",
    "keepers-real-change",
    "labels-only",
    "mig-proactive",
    "multi-attr",
    "pool-renamed",
    "scale-down",
];

fn check(name: &str, folder: &Folder, input: &str, formats: &[&str]) {
    for format in formats {
        let run = folder.run(&format!("explain {input} --format {format}")).exits(0);
        let output =
            if *format == "json" { serde_json::to_string_pretty(&run.report()).unwrap() } else { run.out };
        insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!(format!("{name}.{format}"), output);
        });
    }
}

#[test]
fn json_plans() {
    for case in CASES {
        check(case, &Folder::of(case), "plan.json", &["text", "markdown", "json"]);
    }
}

#[test]
fn a_text_plan() {
    let folder = Folder::new().with("plan.txt", fixture("surge-with-image-type", "plan.txt"));
    check("from-text", &folder, "plan.txt", &["text", "markdown", "json"]);
}

#[test]
fn every_action_of_terraform() {
    check("core-actions", &Folder::of("core-actions"), "plan.json", &["text", "markdown"]);
}

#[test]
fn several_workspaces() {
    let mut folder = Folder::new();
    for (workspace, case) in
        [("dev", "no-changes"), ("eu", "keepers-upgrade"), ("us", "keepers-upgrade"), ("web", "two-pools")]
    {
        folder = folder.with(&format!("envs/{workspace}/plan.json"), fixture(case, "plan.json"));
    }
    check("fleet", &folder, "envs", &["text", "markdown"]);
}
