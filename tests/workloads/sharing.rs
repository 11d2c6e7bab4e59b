//! What leaves the machine: reports, links and saved reports.

use base64::Engine;
use nodequake::internal::input::Batch;
use nodequake::internal::pack::{self, LinkOptions, Pack};
use nodequake::internal::render::markdown;
use nodequake::internal::{analysis, pack::SAVED_OPENING};
use nodequake::report::Report;
use serde_json::{Value, json};

use crate::reading::well_built;
use crate::telling::terminal;
use crate::{case, cases, support, workloads};

pub fn read(plan: impl AsRef<[u8]>, snapshot: impl AsRef<[u8]>) -> Pack {
    let mut batch = Batch::default();
    batch.add("plan.json", plan.as_ref());
    batch.add("snapshot.json", snapshot.as_ref());
    batch.finish()
}

pub fn link(pack: &Pack, minimal: bool) -> String {
    pack::link(pack, &LinkOptions { viewer_url: "https://example.com/", budget: usize::MAX, minimal }).url
}

pub fn open(text: &str) -> Report {
    nodequake::analyze("link", text.as_bytes()).unwrap()
}

fn inflated(data: &str) -> String {
    let deflated =
        base64::engine::general_purpose::URL_SAFE_NO_PAD.decode(data.rsplit('.').next().unwrap()).unwrap();
    String::from_utf8(miniz_oxide::inflate::decompress_to_vec_zlib(&deflated).unwrap()).unwrap()
}

fn every_output(pack: &Pack) -> String {
    let results = analysis::results(pack);
    let options = markdown::Options { max_size: markdown::DEFAULT_SIZE, link: None, report_url: None };
    let stored = inflated(&link(pack, false)) + &inflated(&pack::saved(pack));
    serde_json::to_string(&analysis::report(pack)).unwrap()
        + &terminal(&results)
        + &markdown::render(&results, &options)
        + &stored
}

#[test]
fn links_and_saved_reports_give_the_same_answers() {
    for case in cases() {
        let pack = read(&case.plan, &case.snapshot);
        let report = analysis::report(&pack);
        assert_eq!(open(&format!("{SAVED_OPENING}{}\"></div>", pack::saved(&pack))), report, "{}", case.name);
        for minimal in [false, true] {
            let url = link(&pack, minimal);
            assert!(url.contains("#v2.") && url.len() < 5000, "{}: {}", case.name, url.len());
            let opened = open(&url);
            assert_eq!(workloads(&opened), workloads(&report), "{}", case.name);
            assert_eq!(
                (&opened.plans[0].snapshots, &opened.groups),
                (&report.plans[0].snapshots, &report.groups)
            );
        }
    }
}

#[test]
fn a_link_names_no_workload_that_is_left_alone() {
    let case = case("pool-destroy");
    let stored = inflated(&link(&read(&case.plan, &case.snapshot), false));
    assert!(stored.contains("by-name") && !stored.contains("elsewhere"));
}

#[test]
fn a_link_without_workloads_stays_at_version_one() {
    let case = case("pool-destroy");
    let pack = read(&case.plan, well_built().snapshot().to_string());
    let url = link(&pack, false);
    assert!(url.contains("#v1.") && !inflated(&url).contains("app0"));
    assert_eq!(open(&url).groups, analysis::report(&pack).groups);
}

#[test]
fn the_frozen_samples_of_version_two_open_whole() {
    let expected = case("zone-removed").report();
    for file in ["workloads.url", "workloads.html"] {
        let opened = nodequake::analyze(
            file,
            &support::read(support::root().join("tests/workloads/frozen").join(file)),
        )
        .unwrap();
        assert_eq!(workloads(&opened), workloads(&expected), "{file}");
        assert_eq!(opened.plans[0].snapshots[0].workloads, expected.plans[0].snapshots[0].workloads);
    }
}

#[test]
fn a_forged_link_is_refused_or_read_but_never_crashes() {
    let case = case("zone-removed");
    let wire: Value =
        serde_json::from_str(&inflated(&link(&read(&case.plan, &case.snapshot), true))).unwrap();
    let mut pointers = Vec::new();
    collect_numbers(&wire, String::new(), &mut pointers);
    let mut refused = 0;
    for pointer in &pointers {
        for number in [0, 7, u64::from(u32::MAX), u64::MAX] {
            let mut forged = wire.clone();
            *forged.pointer_mut(pointer).unwrap() = json!(number);
            let deflated = miniz_oxide::deflate::compress_to_vec_zlib(forged.to_string().as_bytes(), 1);
            let url = format!("#v2.{}", base64::engine::general_purpose::URL_SAFE_NO_PAD.encode(deflated));
            refused += usize::from(nodequake::analyze("link", url.as_bytes()).is_err());
        }
    }
    assert!(refused > 10 && refused < pointers.len() * 4);
}

/// The first few entries of each list stand for the rest.
fn collect_numbers(value: &Value, pointer: String, found: &mut Vec<String>) {
    match value {
        Value::Number(_) => found.push(pointer),
        Value::Array(items) => {
            for (index, item) in items.iter().enumerate().filter(|(index, _)| index % 5 < 2 && *index < 12) {
                collect_numbers(item, format!("{pointer}/{index}"), found);
            }
        }
        Value::Object(members) => {
            for (key, member) in members {
                collect_numbers(member, format!("{pointer}/{}", key.replace('/', "~1")), found);
            }
        }
        _ => {}
    }
}

#[test]
fn no_environment_value_argument_annotation_or_other_label_reaches_any_output() {
    for case in cases() {
        assert!(String::from_utf8_lossy(&case.snapshot).contains("PLANTED-SNAPSHOT-SECRET"));
        let mut snapshot: Value = serde_json::from_slice(&case.snapshot).unwrap();
        for item in snapshot["items"].as_array_mut().unwrap() {
            item["metadata"]["annotations"]["note"] = json!("PLANTED");
            item["metadata"]["labels"]["owner"] = json!("PLANTED");
            item["status"]["message"] = json!("PLANTED");
            if item["kind"] == "Pod" {
                item["spec"]["containers"][0]["args"] = json!(["--token=PLANTED"]);
                item["spec"]["containers"][0]["image"] = json!("PLANTED");
            }
        }
        assert!(!every_output(&read(&case.plan, snapshot.to_string())).contains("PLANTED"), "{}", case.name);
    }
    let broken = well_built().snapshot().to_string().replace("\"100m\"", "\"PLANTED\"");
    let pack = read(well_built().plan().to_string(), broken);
    assert!(pack.errors.len() == 1 && !every_output(&pack).contains("PLANTED"));
}

#[test]
fn a_value_that_the_plan_marks_is_masked_in_the_snapshot_too() {
    let case = case("pool-destroy");
    let mut plan: Value = serde_json::from_slice(&case.plan).unwrap();
    let secret = "tenant-7f3k9q2x";
    plan["output_changes"]["tenant"] =
        json!({"actions": ["create"], "after": secret, "after_sensitive": true});
    let pack = read(plan.to_string(), String::from_utf8_lossy(&case.snapshot).replace("by-name", secret));
    assert!(!every_output(&pack).contains(secret));
    let answers = |report: &Report| {
        let mut answers: Vec<_> =
            workloads(report).iter().map(|it| (it.down, it.blocked, it.stranded, it.lost)).collect();
        answers.sort();
        answers
    };
    assert_eq!(answers(&analysis::report(&pack)), answers(&case.report()));
}
