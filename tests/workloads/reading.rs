//! Snapshots as people really save them, and those that cannot be relied on.

use crate::build::{App, Budget, Change, Cluster, Pool};
use crate::case;
use crate::play;
use crate::played;
use crate::support;
use crate::telling::terminal;
use crate::workload;
use crate::workloads;
use nodequake::internal::analysis;
use nodequake::internal::analysis::Results;
use nodequake::internal::input::Batch;
use nodequake::report::{Answer, Report, Severity};
use serde_json::{Value, json};

/// A roll that harms nothing.
pub fn well_built() -> Cluster {
    let change = Change::Surge { extra: 1, unavailable: 0, shrinks_machine: false };
    let app = App { millicpus: 100, budget: Budget::MaxUnavailable(1), nodes: vec![0, 1], ..App::default() };
    Cluster { pools: vec![Pool { zones: 2, per_zone: 1, change }], apps: vec![app.clone(), app] }
}

fn edited(edit: impl FnOnce(&mut Vec<Value>)) -> Results {
    let mut snapshot = well_built().snapshot();
    edit(snapshot["items"].as_array_mut().unwrap());
    played(well_built().plan().to_string(), snapshot.to_string())
}

fn replaced(from: &str, to: &str) -> Results {
    played(well_built().plan().to_string(), well_built().snapshot().to_string().replace(from, to))
}

#[track_caller]
fn assert_not_calm(report: &Results, words: &str) {
    let text = terminal(report);
    assert!(text.contains(words), "{text}");
    assert!(!text.contains("keep serving") && !text.contains(" harm"), "{text}");
    let mut findings = report.plans[0].resources.iter().flat_map(|resource| &resource.findings);
    assert!(!report.errors.is_empty() || findings.any(|finding| finding.rule.id == "workload-not-checked"));
}

#[test]
fn a_whole_snapshot_can_say_that_nothing_goes_down() {
    let report = edited(|_| {});
    let text = terminal(&report);
    assert!(text.contains("are recreated, and both workloads keep serving"), "{text}");
    assert!(text.contains("Nothing goes down: both workloads keep serving."), "{text}");
    assert_eq!((report.severity, report.plans[0].snapshots[0].age_minutes), (Severity::Caution, Some(5)));
    assert!(workload(&report.into(), "logs").folded);
}

#[test]
fn a_snapshot_is_read_however_it_was_saved() {
    let case = case("zone-removed");
    let expected = case.report();
    let value: Value = serde_json::from_slice(&case.snapshot).unwrap();
    let pretty = serde_json::to_string_pretty(&value).unwrap();
    let utf16: Vec<u8> = format!("\u{feff}{pretty}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let list = |keep: fn(&Value) -> bool| {
        let items: Vec<&Value> =
            value["items"].as_array().unwrap().iter().filter(|item| keep(item)).collect();
        json!({"apiVersion": "v1", "items": items, "kind": "List"}).to_string()
    };
    let service = r#"{"kind": "Service", "spec": {"selector": {"app": "db"}, "ports": 3}, "status": []},"#;
    let forms = [
        format!("\u{feff}{}", pretty.replace('\n', "\r\n")).into_bytes(),
        utf16,
        format!("$ kubectl get nodes,pods,pdb,pv -A -o json\nWarning: v1 is old\n{pretty}\n").into_bytes(),
        format!("{pretty}\nError from server (Forbidden): cronjobs.batch is forbidden\n").into_bytes(),
        format!("{}\n{}\n", list(|item| item["kind"] == "Node"), list(|item| item["kind"] != "Node"))
            .into_bytes(),
        format!(r#"{{"kind": "List", "apiVersion": "v1", "items": {}}}"#, value["items"]).into_bytes(),
        pretty.replacen("\"items\": [", &format!("\"items\": [{service}"), 1).into_bytes(),
    ];
    for (index, form) in forms.iter().enumerate() {
        assert_eq!(play(&case.plan, form), expected, "form {index}");
    }
    let swapped = nodequake::analyze_all([("snapshot.json", &case.snapshot), ("plan.json", &case.plan)]);
    assert_eq!(swapped, expected);
}

#[test]
fn a_snapshot_in_a_folder_is_played_and_a_manifest_is_skipped() {
    let case = case("zone-removed");
    let mut batch = Batch::default();
    batch.add_found("prod/plan.json", &case.plan);
    batch.add_found("prod/cluster.json", &case.snapshot);
    batch.add_found("prod/app.json", br#"{"apiVersion": "v1", "kind": "List", "items": [{"kind": "Pod"}]}"#);
    batch.end_folder("prod", 3);
    let finished = batch.finish_with_files();
    assert_eq!(finished.skipped, ["prod/app.json"]);
    assert_eq!(workloads(&analysis::report(&finished.pack)), workloads(&case.report()));
}

#[test]
fn a_snapshot_that_is_cut_anywhere_is_named_as_unread() {
    let (plan, snapshot) = (well_built().plan().to_string(), well_built().snapshot().to_string());
    for cut in (1..snapshot.len()).step_by(37) {
        for part in [&snapshot[..cut], &snapshot[cut..]] {
            let report = play(&plan, part);
            assert_eq!((report.errors.len(), report.severity), (1, Severity::Danger), "{part}");
            assert_eq!(report.plans[0].workloads, None);
        }
    }
    assert_not_calm(&played(&plan, &snapshot[..900]), "is cut off");
    assert_not_calm(&played(&plan, format!("{snapshot}{snapshot}")), "several clusters");
}

#[test]
fn a_table_gets_the_right_command() {
    let table =
        "NAME          STATUS   ROLES    AGE   VERSION\nnode/gke-a    Ready    <none>   3d    v1.33.1\n";
    let message = &play(well_built().plan().to_string(), table).errors[0].message;
    assert!(message.contains("is a table") && message.contains("kubectl get nodes,pods"), "{message}");
}

/// In kubectl's layout. Strings are quoted unless they are plain words.
fn yaml(value: &Value, indent: &str) -> String {
    match value {
        Value::Object(members) if !members.is_empty() => {
            let line = |(key, member): (&String, &Value)| {
                let inner = if member.is_array() { indent.into() } else { format!("{indent}  ") };
                format!("\n{indent}{key}:{}", yaml(member, &inner))
            };
            members.iter().map(line).collect()
        }
        Value::Array(items) if !items.is_empty() => {
            let line = |item| format!("\n{indent}- {}", yaml(item, &format!("{indent}  ")).trim_start());
            items.iter().map(line).collect()
        }
        Value::String(word)
            if word.starts_with(char::is_uppercase) && word.len() > 5 && !word.contains(' ') =>
        {
            format!(" {word}")
        }
        scalar => format!(" {scalar}"),
    }
}

#[test]
fn a_snapshot_is_read_as_yaml_in_an_array_and_inside_a_log() {
    let case = case("zone-removed");
    let value: Value = serde_json::from_slice(&case.snapshot).unwrap();
    let (pretty, yaml) = (serde_json::to_string_pretty(&value).unwrap(), yaml(&value, ""));
    let stamped: String = pretty.lines().map(|line| format!("2026-01-12T09:14:07Z {line}\n")).collect();
    let forms = [
        yaml.clone(),
        format!("Fetching cluster endpoint and auth data.\n---{}\r\ndone", yaml.replace('\n', "\r\n")),
        format!("I0101 10:00:00.000000 123 request.go:697] Waited for 1.1s\n{pretty}\nNo resources found\n"),
        serde_json::to_string_pretty(&[&value]).unwrap(),
        stamped,
    ];
    for (index, form) in forms.iter().enumerate() {
        assert_eq!(play(&case.plan, form), case.report(), "form {index}");
    }
    let plan = str::from_utf8(&case.plan).unwrap().trim();
    for log in [format!("{plan}{pretty}"), format!("{pretty}\n{plan}"), format!("{plan}\n{yaml}")] {
        let report = nodequake::analyze("log", log.as_bytes()).unwrap();
        assert_eq!((workloads(&report), &report.errors), (workloads(&case.report()), &vec![]));
    }
    for broken in [&pretty[..pretty.len() / 2], &pretty[pretty.len() / 2..], &yaml[..yaml.len() / 2]] {
        assert!(!nodequake::analyze_all([("log", format!("{plan}\n{broken}"))]).errors.is_empty());
    }
}

#[test]
fn the_lists_of_a_cluster_are_joined_across_the_files_of_a_folder() {
    let (plan, snapshot) = (well_built().plan().to_string(), well_built().snapshot());
    let list = |kinds: &[&str]| {
        let items = snapshot["items"].as_array().unwrap().iter();
        let items: Vec<_> = items.filter(|item| kinds.iter().any(|kind| item["kind"] == *kind)).collect();
        json!({"apiVersion": "v1", "items": items, "kind": "List"}).to_string()
    };
    let (nodes, pods) = (list(&["Node"]), list(&["Pod"]));
    // A status tells a cluster's budgets from a manifest's.
    let budgets = list(&["PodDisruptionBudget"]).replace(r#""spec":"#, r#""status":{},"spec":"#);
    let with = |files: &[(&str, &String)]| nodequake::analyze_all([&[("plan.json", &plan)], files].concat());
    let expected = Report::from(edited(|_| {}));
    for report in [
        with(&[
            ("pods.json", &pods),
            ("nodes.json", &nodes),
            ("pdb.json", &budgets),
            ("pv.json", &list(&[])),
        ]),
        with(&[("prod.json", &list(&["Node", "Pod"])), ("pdb.json", &budgets)]),
        with(&[("a.json", &nodes), ("b.json", &pods), ("c.json", &budgets)]),
    ] {
        assert_eq!((workloads(&report), &report.errors), (workloads(&expected), &vec![]));
    }
    for [first, second] in [["prod/nodes.json", "dev/pods.json"], ["prod-nodes.json", "dev-pods.json"]] {
        assert_eq!(with(&[(first, &nodes), (second, &pods)]).errors.len(), 2, "{first}");
    }
}

#[test]
fn a_text_plan_asks_for_its_json_and_not_for_another_snapshot() {
    let text = support::read(support::case_file("machine-type-v7", "plan.txt"));
    let shown = terminal(&played(text, support::read(support::root().join("www/shop-snapshot.json"))));
    assert!(shown.contains("Give the plan's JSON") && !shown.contains("Take the snapshot again"), "{shown}");
}

#[test]
fn a_snapshot_alone_asks_for_the_plan() {
    let snapshot = well_built().snapshot().to_string();
    assert!(nodequake::analyze("s", snapshot.as_bytes()).unwrap_err().to_string().contains("give the plan"));
    assert!(nodequake::analyze_all([("s", snapshot)]).errors[0].message.contains("give the plan"));
}

#[test]
fn a_missing_kind_is_said_and_is_never_calm() {
    let without = |kind: &str| edited(|items| items.retain(|item| item["kind"] != kind));
    assert_not_calm(&without("Node"), "holds no nodes");
    assert_not_calm(&without("Pod"), "holds no pods");
    let report = without("PodDisruptionBudget");
    assert_not_calm(&report, "holds no disruption budgets");
    assert_eq!(workload(&report.into(), "app0").blocked, Answer::Maybe);
    assert_not_calm(&replaced("kube-system", "shop"), "only one namespace");
    assert_not_calm(
        &replaced("\"nodeName\":\"gke-prod-p0-1", "\"nodeName\":\"other"),
        "lacks some of the nodes",
    );
}

#[test]
fn a_disk_whose_volume_is_missing_is_not_taken_to_move_freely() {
    let report =
        case("zone-removed").report_with(|items| items.retain(|item| item["kind"] != "PersistentVolume"));
    assert_eq!(workload(&report, "disk-in-c").stranded, Answer::Maybe);
}

#[test]
fn a_snapshot_of_another_cluster_is_not_played_though_its_pools_have_the_same_names() {
    for report in [replaced("gce://acme/", "gce://acme-dev/"), replaced("000beef", "000cafe")] {
        assert!(report.plans[0].workloads.is_none());
        assert_not_calm(&report, "was not used. It is of another cluster");
    }
    let text = support::read(support::case_file("zone-removed", "plan.txt"));
    assert_not_calm(&played(text, case("zone-removed").snapshot), "the plan is text");
}

#[test]
fn an_old_snapshot_gives_no_no() {
    let old = [
        (replaced("2026-01-02T10", "2025-12-20T10"), "13 days older"),
        (
            replaced("e2-standard-4", "n1-standard-4"),
            "`n1-standard-4` nodes there and `e2-standard-4` in the plan",
        ),
        (
            edited(|items| items.retain(|item| !item.to_string().contains("p0-1000beef"))),
            "1 node there and 2 in the plan",
        ),
    ];
    for (report, words) in old {
        assert_not_calm(&report, words);
        let report = Report::from(report);
        let app = workload(&report, "app0");
        assert!(![app.down, app.blocked, app.stranded, app.lost].contains(&Answer::No), "{app:?}");
    }
}

#[test]
fn each_plan_of_a_fleet_gets_the_newest_snapshot_of_its_own_cluster() {
    let (zonal, built) = (case("zone-removed"), well_built());
    let (plan, snapshot) = (built.plan().to_string(), built.snapshot().to_string());
    let older = snapshot.replace("T10:00", "T09:00").replace("app1", "gone");
    let unchecked = support::read(support::case_file("image-type", "plan.json"));
    let report = support::results([
        ("older.json", older.as_bytes()),
        ("a.json", &zonal.plan),
        ("b.json", plan.as_bytes()),
        ("c.json", &unchecked),
        ("of-b.json", snapshot.as_bytes()),
        ("of-a.json", &zonal.snapshot),
    ]);
    let names: Vec<_> =
        report.plans.iter().map(|plan| plan.snapshots.first().map(|it| it.name.as_str())).collect();
    assert_eq!(names, [Some("of-a.json"), Some("of-b.json"), None]);
    assert_eq!(
        Report::from(report.clone()).plans[2].resources,
        nodequake::analyze("c.json", &unchecked).unwrap().plans[0].resources
    );
    assert!(report.warnings[0].contains("`older.json` was not used"));
    assert!(terminal(&report).contains("Some clusters were not checked"));
}
