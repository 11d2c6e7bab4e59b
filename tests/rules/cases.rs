//! The verdicts, findings and headlines of the real plans in tests/plans.

use std::collections::{BTreeMap, BTreeSet};

use nodequake::report::Impact;

use crate::support::{case_file, cases, read, report};

#[test]
fn every_case_has_its_verdict_and_findings() {
    let lines = include_str!("cases.txt").lines().filter(|line| !line.starts_with('#'));
    let expected: BTreeMap<&str, &str> = lines.map(|line| line.split_once(' ').unwrap()).collect();
    for case in cases() {
        let words = expected.get(case.as_str()).unwrap_or_else(|| panic!("add {case} to cases.txt"));
        let mut wanted: BTreeSet<&str> = words.split(' ').collect();
        let plan = report(&case, "plan.json").plans.remove(0);
        let mut found = BTreeSet::from([plan.verdict.as_str()]);
        for resource in &plan.resources {
            found.extend(resource.findings.iter().map(|finding| finding.rule.as_str()));
            found.extend(
                resource
                    .apply_fails
                    .then_some("fails")
                    .into_iter()
                    .chain(resource.perpetual.then_some("perpetual")),
            );
        }
        if wanted.remove("...") {
            found.retain(|word| wanted.contains(word) || !word.contains('-'));
        }
        assert_eq!(found, wanted, "{case}");
    }
}

#[test]
fn a_failure_is_predicted_exactly_where_the_apply_failed() {
    for case in cases().iter().filter(|case| case_file(case, "apply.txt").exists()) {
        let failed = String::from_utf8_lossy(&read(case_file(case, "apply.txt"))).contains("Error: ");
        let plan = report(case, "plan.json").plans.remove(0);
        if plan.status == nodequake::report::Status::Complete {
            assert_eq!(plan.resources.iter().any(|resource| resource.apply_fails), failed, "{case}");
        }
    }
}

/// Text hides what does not change, so it may say less, but then it says that it does not know.
#[test]
fn text_is_never_calmer_than_json() {
    for case in cases().iter().filter(|case| case_file(case, "plan.txt").exists()) {
        let (json, text) =
            (report(case, "plan.json").plans.remove(0), report(case, "plan.txt").plans.remove(0));
        for shown in &text.resources {
            let full = json.resources.iter().find(|resource| resource.address == shown.address).unwrap();
            assert!(
                shown.impact >= full.impact || shown.impact == Impact::Unknown,
                "{case}: {}",
                shown.address
            );
        }
    }
}

#[test]
fn headlines_say_what_happens_and_why() {
    for (case, sentence) in [
        ("image-type", "Terraform says 2 updates in place. GKE will recreate both nodes of `default-pool-"),
        ("autoscaled-uneven", "GKE will recreate all 9 to 11 nodes of `general`."),
        ("multi-attr", "GKE will recreate all 6 nodes of `general`, 4 times over."),
        ("inline-pool", "GKE will recreate all 6 nodes of `general`. GKE will remove nodes from `batch`."),
        ("node-version", "GKE will recreate all 3 nodes of `default-pool`."),
        ("create-all", "It will create the cluster `prod` and the pool `general`."),
        ("machine-type-v4", "It will destroy the pool `general`, with 6 nodes, to change `machine_type`."),
        ("default-pool-removed", "It will destroy the pool `default-pool`, with 9 nodes."),
        (
            "cluster-replace-pool-by-name",
            "the pool `general`, with 6 nodes, though the plan shows no change to it.",
        ),
        (
            "cluster-replace-protected",
            "fail at `prod`, but only after it has destroyed the pool `general`, with 6 nodes. It would",
        ),
        (
            "cluster-settings",
            "GKE will recreate all 6 nodes of the cluster `prod` at the next maintenance window",
        ),
        ("master-upgrade-zonal", "It will restart the control plane of `prod`; pods keep running."),
        ("gpu-taint-v4", "GKE's own `nvidia.com/gpu` taint replaces `ml` on every apply."),
        ("gpu-taint-control-v7", "GKE will change `taint` live on `ml`, and recreate no node."),
        ("keepers-upgrade", "A module upgrade changes keepers, which replaces pools for nothing"),
        ("keepers-autoscaled", "starts with 3 nodes; today it has 36."),
        ("pool-renamed", "is destroyed only because its address becomes"),
        ("inline-pool-added", "A pool setting written on `prod` destroys the whole cluster."),
        ("inline-machine-type", "The change to `machine_type` on `general` is never sent."),
        ("surge-with-image-type", "rolls under its old surge settings"),
        ("mig-proactive", "Compute Engine will recreate all 6 VMs of `web`."),
        ("errored", "The plan errored"),
    ] {
        let headline = report(case, "plan.json").headline;
        assert!(headline.contains(sentence), "{case}: {headline}");
    }
}

#[test]
fn a_control_plane_restart_says_whether_the_api_stays_up() {
    let explanation = |case| report(case, "plan.json").plans[0].resources[0].findings[0].explanation.clone();
    assert!(explanation("master-upgrade-zonal").contains("is zonal, so its API is unavailable"));
    assert!(explanation("master-upgrade-regional").contains("is regional, so its API stays up"));
}

#[test]
fn an_opportunistic_group_is_assessed_and_linked_to_its_template() {
    let group = report("mig-opportunistic", "plan.json").plans.remove(0).resources.remove(0);
    assert_eq!(
        (group.impact, group.caused_by),
        (Impact::None, vec!["google_compute_instance_template.web".into()])
    );
}

#[test]
fn only_the_added_block_is_blamed_for_replacing_the_cluster() {
    for file in ["plan.json", "plan.txt"] {
        let changes = report("inline-pool-added", file).plans.remove(0).resources.remove(0).changes;
        let forcing: Vec<_> =
            changes.iter().filter(|change| change.forces_replacement).map(|change| &change.path).collect();
        assert!(
            !forcing.is_empty() && forcing.iter().all(|path| path.starts_with("node_pool[1]")),
            "{forcing:?}"
        );
    }
}
