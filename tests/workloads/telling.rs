//! What the report says of the workloads, and whether its fixes work.

use crate::build::{App, Budget, Change, Cluster, Pool, Rule};
use crate::case;
use crate::cases;
use crate::play;
use crate::played;
use crate::support;
use crate::workload;
use crate::workloads;
use nodequake::internal::analysis::Results;
use nodequake::internal::render::terminal;
use nodequake::report::{Answer, Harm, Range, Report, Severity};
use serde_json::{Value, json};

pub fn terminal(report: &Results) -> String {
    terminal::render(report, &terminal::Options { width: 10_000, colour: false, all: true })
}

const ROLL: Change = Change::Surge { extra: 1, unavailable: 0, shrinks_machine: false };

fn one_app(change: Change, app: App) -> Cluster {
    Cluster {
        pools: vec![Pool { zones: 1, per_zone: 3, change }],
        apps: vec![App { millicpus: app.millicpus.max(50), ..app }],
    }
}

fn report(cluster: &Cluster) -> Results {
    played(cluster.plan().to_string(), cluster.snapshot().to_string())
}

#[test]
fn one_restart_is_caution_and_staying_down_is_danger() {
    let single = report(&one_app(ROLL, App { nodes: vec![0], ..App::default() }));
    assert_eq!((single.severity, &single.harms[..]), (Severity::Caution, &[Harm::Downtime][..]));
    assert!(
        terminal(&single).starts_with("All 3 nodes of `p0` are recreated, and 1 workload goes down briefly")
    );

    let smaller = Change::Surge { extra: 1, unavailable: 0, shrinks_machine: true };
    let large = report(&one_app(smaller, App { nodes: vec![0], millicpus: 2500, ..App::default() }));
    assert_eq!(large.severity, Severity::Danger);
    assert!(
        workload(&large.clone().into(), "app0")
            .explanation
            .contains("asks for 2500m CPU, and a node has 1830m CPU")
    );
}

#[test]
fn the_platforms_own_pods_raise_no_alarm_by_restarting() {
    let cluster = one_app(ROLL, App { nodes: vec![0], ..App::default() });
    let report = play(
        cluster.plan().to_string(),
        cluster.snapshot().to_string().replace("\"shop\"", "\"gmp-system\""),
    );
    assert!(workloads(&report).iter().all(|workload| workload.folded) && report.harms.is_empty());
}

#[test]
fn each_stranded_pod_is_told_the_filter_that_refuses_it() {
    let expected = [
        ("zone-removed", "disk-in-c", "a volume is tied to `us-central1-c`"),
        ("zone-removed", "one-per-zone", "anti-affinity"),
        ("pool-destroy", "by-name", "`cloud.google.com/gke-nodepool=batch`"),
        ("pool-destroy", "not-general", "notin (general)"),
        ("live-taint-label", "pinned", "the taint `dedicated=payments:NoExecute`"),
        ("scale-down", "zonal-four", "host port"),
        ("scale-down", "heavy", "too little room"),
        ("smaller-machine", "big-memory", "14336 MiB of memory"),
    ];
    for (name, app, words) in expected {
        let report = case(name).report();
        let workload = workload(&report, app);
        assert!(workload.explanation.contains(words) && !workload.remedies.is_empty(), "{workload:?}");
    }
}

#[test]
fn a_blocked_drain_adds_its_hours_to_the_roll_and_outlasts_the_timeout() {
    let with_budget = |budget| report(&one_app(ROLL, App { nodes: vec![0, 1], budget, ..App::default() }));
    let (free, blocked) = (with_budget(Budget::MaxUnavailable(1)), with_budget(Budget::MaxUnavailable(0)));
    let minutes = |results: &Results| {
        results.plans[0].resources[0].schedule.as_ref().unwrap().totals().minutes.unwrap()
    };
    assert_eq!((minutes(&free), minutes(&blocked)), (Range::new(12, 30), Range::new(132, 150)));
    assert!(terminal(&blocked).contains("Likely times out") && !terminal(&free).contains("times out"));
    assert!(terminal(&blocked).contains("2 h of it held by disruption budgets"));
}

#[test]
fn a_node_that_the_autoscaler_can_add_is_a_wait_and_not_a_loss() {
    let cluster =
        one_app(Change::Shrink, App { nodes: vec![0, 1, 2], rule: Rule::ApartByNode, ..App::default() });
    let with_maximum = |nodes: u32| {
        let mut plan = cluster.plan();
        for side in ["before", "after"] {
            plan["resource_changes"][0]["change"][side]["autoscaling"] = json!([{"max_node_count": nodes}]);
        }
        workload(&play(plan.to_string(), cluster.snapshot().to_string()), "app0").clone()
    };
    assert_eq!((with_maximum(2).stranded, with_maximum(3).stranded), (Answer::Yes, Answer::No));
    assert!(with_maximum(3).explanation.contains("wait some minutes for the autoscaler"));
}

#[test]
fn a_label_that_was_set_by_hand_may_not_come_back() {
    let cluster = one_app(ROLL, App { nodes: vec![0], rule: Rule::FirstPool, ..App::default() });
    let snapshot = cluster.snapshot().to_string();
    let by_hand = snapshot
        .replace(r#""nodeSelector":{"cloud.google.com/gke-nodepool""#, r#""nodeSelector":{"disk""#)
        .replace(r#""kubernetes.io/hostname":"#, r#""disk":"p0","kubernetes.io/hostname":"#);
    let stranded = |snapshot: &str| workload(&play(cluster.plan().to_string(), snapshot), "app0").stranded;
    assert_eq!((stranded(&snapshot), stranded(&by_hand)), (Answer::No, Answer::Maybe));
}

fn destroyed_cluster() -> Report {
    play(support::read(support::case_file("cluster-replace", "plan.json")), case("pool-replace").snapshot)
}

#[test]
fn a_destroyed_cluster_takes_every_workload_with_it() {
    let report = destroyed_cluster();
    let well_built = workload(&report, "well-built");
    assert_eq!((well_built.down, well_built.stranded), (Answer::Yes, Answer::Yes));
    for workload in workloads(&report) {
        assert_eq!(workload.outcome, "Goes with the cluster");
        assert!(workload.remedies.is_empty() && workload.stranded != Answer::Maybe, "{workload:?}");
    }
}

#[test]
fn a_snapshot_never_makes_a_report_calmer() {
    for case in cases() {
        let (alone, played) = (nodequake::analyze("plan.json", &case.plan).unwrap(), case.report());
        assert!(played.verdict >= alone.verdict && played.severity >= alone.severity, "{}", case.name);
    }
}

/// The block-style YAML of a snippet, as JSON.
fn parse_yaml(text: &str) -> Value {
    use saphyr_parser::{Event, Parser, ScalarStyle};
    let mut open: Vec<Vec<Value>> = vec![Vec::new()];
    for event in Parser::new_from_str(text) {
        let value = match event.unwrap().0 {
            Event::MappingStart(..) | Event::SequenceStart(..) => {
                open.push(Vec::new());
                continue;
            }
            Event::Scalar(text, ScalarStyle::Plain, ..) => text.parse().unwrap_or_else(|_| json!(text)),
            Event::Scalar(text, ..) => json!(text),
            Event::SequenceEnd => Value::Array(open.pop().unwrap()),
            Event::MappingEnd => {
                let flat = open.pop().unwrap();
                flat.chunks(2).map(|pair| (pair[0].as_str().unwrap().to_owned(), pair[1].clone())).collect()
            }
            _ => continue,
        };
        open.last_mut().unwrap().push(value);
    }
    open.remove(0).remove(0)
}

/// A JSON merge patch, in which null removes a key.
fn merge(target: &mut Value, patch: &Value) {
    for (key, value) in patch.as_object().unwrap() {
        match value {
            Value::Null => drop(target.as_object_mut().unwrap().remove(key)),
            Value::Object(_) => merge(&mut target[key], value),
            _ => target[key] = value.clone(),
        }
    }
}

#[test]
fn each_kind_of_snippet_removes_its_trouble() {
    let tries = [
        ("roll-two-nodes", "together", "PodDisruptionBudget", "down"),
        ("roll-two-nodes", "spread-by-luck", "PodDisruptionBudget", "down"),
        ("roll-two-nodes", "min-equals-replicas", "budget", "blocked"),
        ("roll-budgets", "min-67", "budget", "blocked"),
        ("roll-two-nodes", "report-once", "Job", "lost"),
        ("roll-two-nodes", "pinned-to-node", "Pod", "stranded"),
        ("smaller-machine", "old-type", "Pod", "stranded"),
        ("live-taint-label", "pinned", "tolerations", "stranded"),
    ];
    for (name, app, target, field) in tries {
        let case = case(name);
        let before = workload(&case.report(), app).clone();
        let snippet = parse_yaml(before.remedies[0].code.as_ref().unwrap());
        let after = case.report_with(|items| {
            for item in items.iter_mut() {
                let is_own = item["metadata"]["name"] == app || item["metadata"]["labels"]["app"] == app;
                match (target, item["kind"].as_str().unwrap()) {
                    _ if !is_own => {}
                    ("budget", "PodDisruptionBudget") => {
                        merge(&mut item["spec"], &snippet);
                        item["status"] = Value::Null;
                    }
                    ("Job", "Job") | ("Pod", "Pod") => merge(&mut item["spec"], &snippet),
                    ("tolerations", "Pod") => {
                        item["spec"]["tolerations"].as_array_mut().unwrap().push(snippet[0].clone())
                    }
                    _ => {}
                }
            }
            if snippet["kind"] == target {
                items.push(snippet.clone());
            }
        });
        assert_ne!(json!(before)[field], "no", "{app}");
        if let Some(after) = workloads(&after).iter().find(|workload| workload.name == app) {
            assert_eq!(json!(after)[field], "no", "{app}");
            assert!(
                after.down <= before.down
                    && after.blocked <= before.blocked
                    && after.stranded <= before.stranded,
                "{app}"
            );
        }
    }
}

#[test]
fn every_rule_about_workloads_fires_somewhere() {
    let mut fired = vec!["workload-not-checked".to_owned()];
    fired.extend(destroyed_cluster().groups.into_iter().map(|group| group.rule));
    for case in cases() {
        fired.extend(case.report().groups.into_iter().map(|group| group.rule));
    }
    for rule in nodequake::internal::rules::all().filter(|rule| rule.id.starts_with("workload-")) {
        assert!(fired.contains(&rule.id), "{}", rule.id);
    }
}

#[test]
fn the_last_zone_is_done_when_the_roll_is() {
    use nodequake::internal::render::markdown;
    let options = markdown::Options { max_size: markdown::DEFAULT_SIZE, link: None, report_url: None };
    let roll = case("roll-budgets");
    let comment = markdown::render(&played(roll.plan, roll.snapshot), &options);
    let last_zone = comment.lines().rfind(|line| line.starts_with('|') && line.contains("-c`")).unwrap();
    assert!(last_zone.contains("3.5 to 7 h"), "{comment}");
}
