//! Links and saved reports.

mod frozen;
mod proportion;
#[path = "../support/mod.rs"]
mod support;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use nodequake::internal::pack::{self, DEFAULT_BUDGET, Link, LinkOptions, Pack};
use nodequake::internal::render::html;
use nodequake::internal::{analysis, input};
use nodequake::report::{Impact, Report};
use serde_json::{Value, json};

const VIEWER: &str = "https://plans.example.com/nodequake/";

fn pack_of(case: &str, file: &str) -> Pack {
    input::read(file, &support::read(support::case_file(case, file))).unwrap()
}

fn link(pack: &Pack, budget: usize, minimal: bool) -> Link {
    pack::link(pack, &LinkOptions { viewer_url: VIEWER, budget, minimal })
}

fn open(text: &str) -> Report {
    nodequake::analyze("link", text.as_bytes()).unwrap()
}

fn refusal(text: &str) -> String {
    nodequake::analyze("link", text.as_bytes()).unwrap_err().to_string()
}

fn inflated(url: &str) -> String {
    let bytes = URL_SAFE_NO_PAD.decode(url.split_once("#v1.").unwrap().1).unwrap();
    String::from_utf8(miniz_oxide::inflate::decompress_to_vec_zlib(&bytes).unwrap()).unwrap()
}

fn forged(json: &[u8]) -> String {
    format!("{VIEWER}#v1.{}", URL_SAFE_NO_PAD.encode(miniz_oxide::deflate::compress_to_vec_zlib(json, 1)))
}

fn big_plan(resources: &str) -> Pack {
    let script = support::root().join("bench/big_plan.py");
    let output = std::process::Command::new("python3").arg(script).arg(resources).output().unwrap();
    input::read("big.json", &output.stdout).unwrap()
}

/// What no shedding may change.
fn judgement(report: &Report) -> Value {
    let plans = report.plans.iter().map(|plan| {
        let judged = plan
            .resources
            .iter()
            .filter(|resource| resource.impact != Impact::None || !resource.findings.is_empty());
        let resources = judged.map(|it| {
            let findings: Vec<_> = it
                .findings
                .iter()
                .map(|f| json!([f.rule, f.title, f.explanation, f.evidence, f.remedies]))
                .collect();
            json!([
                it.address,
                it.action,
                it.impact,
                it.apply_fails,
                it.perpetual,
                it.forces_replacement,
                findings,
                it.rollout
            ])
        });
        json!([plan.status, plan.summary, resources.collect::<Vec<_>>()])
    });
    json!([report.verdict, plans.collect::<Vec<_>>()])
}

#[test]
fn with_room_a_link_gives_the_very_same_report() {
    for case in support::cases() {
        for file in ["plan.json", "plan.txt"] {
            let pack = pack_of(&case, file);
            let mut expected = analysis::report(&pack);
            // A link carries no prose.
            for check in expected.plans.iter_mut().flat_map(|plan| &mut plan.failed_checks) {
                check.messages.clear();
            }
            assert_eq!(open(&link(&pack, usize::MAX, false).url), expected, "{case}/{file}");
        }
    }
}

#[test]
fn every_case_fits_the_budget_and_keeps_its_findings_however_much_is_shed() {
    for case in support::cases() {
        let pack = pack_of(&case, "plan.json");
        let expected = judgement(&analysis::report(&pack));
        let usual = link(&pack, DEFAULT_BUDGET, false);
        assert!(
            case.starts_with("each-setting-") || (usual.fits && usual.url.len() <= 4000),
            "{case}: {}",
            usual.url.len()
        );
        for link in [usual, link(&pack, DEFAULT_BUDGET, true), link(&pack, 0, false)] {
            assert_eq!(judgement(&open(&link.url)), expected, "{case}");
            assert!(link.url.ends_with(|last: char| last.is_ascii_alphanumeric()));
        }
    }
}

#[test]
fn a_hundred_resources_fit_and_the_report_says_what_was_shed() {
    let pack = big_plan("100");
    let expected = judgement(&analysis::report(&pack));
    let usual = link(&pack, DEFAULT_BUDGET, false);
    assert!(usual.url.len() <= 4000, "{}", usual.url.len());
    assert_eq!(judgement(&open(&usual.url)), expected);

    let full = link(&pack, usize::MAX, false);
    let tighter = link(&pack, full.url.len() - 1, false);
    assert!(tighter.fits && tighter.shed && !full.shed);
    let report = open(&tighter.url);
    assert!(report.plans[0].warnings.iter().any(|warning| warning.contains("leaves out the values")));
    let mut updates =
        report.plans[0].resources.iter().filter(|resource| resource.impact == Impact::Disrupted).peekable();
    assert!(
        updates.peek().is_some() && updates.all(|resource| !resource.changes.is_empty()),
        "harmless detail goes first"
    );

    let tightest = link(&pack, 100, false);
    assert!(!tightest.fits);
    let report = open(&tightest.url);
    assert_eq!(judgement(&report), expected);
    assert!(report.plans[0].warnings.iter().any(|warning| warning.contains("no room")));
}

#[test]
fn a_link_leaves_out_what_no_rule_reads_and_every_secret() {
    let pack = big_plan("100");
    let (full, minimal) =
        (inflated(&link(&pack, usize::MAX, false).url), inflated(&link(&pack, usize::MAX, true).url));
    assert!(full.contains("apt-get") && !minimal.contains("apt-get"));
    assert!(!full.contains("CANARY"));
    let pool = inflated(&link(&pack_of("surge", "plan.json"), usize::MAX, false).url);
    assert!(pool.contains("max_surge") && !pool.contains("oauth_scopes"));
    for file in ["plan.json", "plan.txt"] {
        let pack = pack_of("sensitive", file);
        for data in [link(&pack, usize::MAX, false).url, format!("#{}", pack::saved(&pack))] {
            assert!(!inflated(&data).contains("CANARY-SECRET"));
        }
    }
}

#[test]
fn a_link_keeps_its_workspaces_its_focus_and_the_fact_that_an_input_was_unread() {
    let mut pack = Pack::default();
    pack.add("a", Ok::<_, String>(pack_of("surge", "plan.json")));
    pack.add("b", Ok::<_, String>(pack_of("keepers-upgrade", "plan.json")));
    pack.add("bad.json", input::read("bad.json", b"{"));
    pack.focus = Some((1, pack.plans[1].resources[0].address.to_string()));
    let url = link(&pack, usize::MAX, false).url;
    assert_eq!(input::read("link", url.as_bytes()).unwrap().focus, pack.focus);
    let report = open(&url);
    assert_eq!(
        report.plans.iter().map(|plan| plan.name.as_str()).collect::<Vec<_>>(),
        ["plan.json", "plan.json (2)"]
    );
    assert_eq!(report.errors[0].name, "bad.json");
    assert!(report.reaches(Impact::ClusterDestroyed));
}

#[test]
fn a_link_opens_as_people_paste_it() {
    let url = link(&pack_of("surge", "plan.json"), DEFAULT_BUDGET, false).url;
    let wrapped =
        url.as_bytes().chunks(76).map(|line| String::from_utf8_lossy(line)).collect::<Vec<_>>().join("\r\n");
    for pasted in [
        format!("  {url}\n"),
        format!("<{url}>"),
        format!("\"{url}\""),
        format!("{url}."),
        format!("{url})"),
        format!("{url},"),
        format!("({url})."),
        format!("`{url}`"),
        format!("[Open the plan (prod)]({url})"),
        format!("**[{url}](<{url}>)**,"),
        wrapped,
        url.replace(VIEWER, ""),
    ] {
        assert_eq!(open(&pasted), open(&url));
    }
}

#[test]
fn a_log_that_starts_with_an_address_is_still_a_log() {
    let text = String::from_utf8(support::read(support::case_file("surge", "plan.txt"))).unwrap();
    let url = link(&pack_of("no-changes", "plan.json"), DEFAULT_BUDGET, false).url;
    for first_line in ["https://ci.example.com/jobs/1", "#", &url, &format!("[earlier plan]({url})")] {
        assert_eq!(open(&format!("{first_line}\n{text}")).verdict, Impact::NodesRecreated);
    }
}

#[test]
fn a_link_cut_anywhere_says_so() {
    let url = link(&pack_of("image-type", "plan.json"), DEFAULT_BUDGET, false).url;
    for end in url.find("#v1").unwrap() + 1..url.len() {
        assert!(refusal(&url[..end]).contains("cut off"), "{end}: {}", refusal(&url[..end]));
    }
    assert!(refusal(VIEWER).contains("no plan after"));
}

#[test]
fn a_changed_character_never_gives_another_report() {
    let url = link(&pack_of("surge", "plan.json"), DEFAULT_BUDGET, false).url;
    let expected = open(&url);
    for at in url.find("#v1.").unwrap() + 4..url.len() {
        let changed =
            format!("{}{}{}", &url[..at], if &url[at..=at] == "A" { "B" } else { "A" }, &url[at + 1..]);
        assert!(nodequake::analyze("link", changed.as_bytes()).ok().is_none_or(|report| report == expected));
    }
}

#[test]
fn newer_oversized_and_empty_links_are_refused() {
    assert!(refusal("#v4.abcd").contains("newer"));
    assert!(refusal(&forged(&vec![b' '; (64 << 20) + 1])).contains("limit of 64 MiB"));
    for json in ["{}", "[]", r#"{"p":[]}"#, r#"{"p":[{"w":["unheard_of"]}]}"#, r#"{"p":[{}],"f":[1,"a.b"]}"#]
    {
        assert!(refusal(&forged(json.as_bytes())).contains("corrupt"), "{json}");
    }
}

fn as_saved_report(data: &str) -> String {
    format!("<!doctype html>{}{data}\"></div>", pack::SAVED_OPENING)
}

#[test]
fn small_data_that_would_fill_the_memory_is_refused() {
    let creation =
        |value: String| format!(r#"{{"p":[{{"r":[{{"n":"a_b.x","x":"create","a":{{"l":{value}}}}}]}}]}}"#);
    let many = 1_000_000;
    for json in [
        format!(r#"{{"p":[{}{{}}]}}"#, "{},".repeat(many)),
        creation(format!("[{}0]", "0,".repeat(many))),
        creation(format!(r#""[{}0]""#, "0,".repeat(many))),
        creation(format!(r#""[{}0]""#, r"0\u002c".repeat(many))),
        creation(format!(r#""{}""#, r"\n".repeat(many))),
    ] {
        let data = URL_SAFE_NO_PAD.encode(miniz_oxide::deflate::compress_to_vec_zlib(json.as_bytes(), 6));
        assert!(refusal(&format!("#v1.{data}")).contains("values for data of its size"));
        assert!(refusal(&as_saved_report(&format!("v1.{data}"))).contains("values for data of its size"));
    }
}

#[test]
fn a_saved_report_opens_however_repetitive_its_plan() {
    let change = json!({"actions": ["delete"], "before": {"list": vec![0; 400_000]}, "after": null});
    let plan = json!({"format_version": "1.2", "resource_changes": [{"address": "a_b.x", "change": change}]});
    let pack = input::read("plan", plan.to_string().as_bytes()).unwrap();
    assert!(input::read("saved", as_saved_report(&pack::saved(&pack)).as_bytes()).unwrap() == pack);
}

#[test]
fn thousands_of_identical_pools_are_within_the_limit_on_values() {
    let mut pack = pack_of("surge", "plan.json");
    let pool =
        pack.plans[0].resources.iter().find(|it| it.action == nodequake::report::Action::Update).unwrap();
    pack.plans[0].resources = vec![pool.clone(); 3000];
    let saved = pack::saved(&pack);
    assert!(saved.len() < 200_000, "it is stored deflated");
    assert!(input::read("saved", as_saved_report(&saved).as_bytes()).unwrap() == pack);
}

#[test]
fn a_damaged_saved_report_says_so() {
    let whole = as_saved_report(&pack::saved(&pack_of("surge", "plan.json")));
    for damaged in [&whole[..200], &whole.replace("data-report", "data-x"), &whole.replace("v1.", "v1.AAAA")]
    {
        assert!(refusal(damaged).contains("is damaged"), "{}", refusal(damaged));
    }
}

#[test]
fn a_forged_link_cannot_put_words_in_the_report() {
    let words = "Safe to apply";
    let resource = json!({"n": "google_container_node_pool.p", "x": "delete", "t": [1, true, words]});
    let data = json!({
        "p": [{"n": "plan", "r": [resource], "c": [["check.a", [words]]]}],
        "e": [["other", words]],
        "a": [{"address": "google_container_node_pool.p", "impact": "pool_destroyed", "reason": words}],
    });
    let report = open(&forged(data.to_string().as_bytes()));
    assert_eq!((report.verdict, &report.plans[0].resources[0].accepted), (Impact::PoolDestroyed, &None));
    assert!(!serde_json::to_string(&report).unwrap().contains(words));
}

#[test]
fn a_saved_report_holds_its_plans_whole_and_escapes_its_summary() {
    let page = "<!doctype html><body><!--report-->old<!--/report--></body>";
    for case in support::cases() {
        let mut pack = pack_of(&case, "plan.json");
        pack.plans[0].name = "<script>\"&".into();
        let saved = html::page(page, &pack, &analysis::results(&pack)).unwrap();
        assert_eq!(input::read("saved.html", saved.as_bytes()).unwrap(), pack, "{case}");
        assert!(
            saved.contains("&lt;script&gt;&quot;&amp;")
                && !saved.contains("<script>")
                && !saved.contains(">old<")
        );
    }
}

#[test]
fn a_shortened_link_keeps_the_headline_of_what_it_only_counts() {
    let many = |entry: fn(u64) -> Value| -> Value {
        let entries: Vec<Value> =
            (1..500_u64).map(|it| entry(it.wrapping_mul(0x9e37_79b9_7f4a_7c15))).collect();
        json!({"format_version": "1.2", "resource_changes": entries})
    };
    fn idle(name: u64, action: &str) -> Value {
        json!({"address": format!("thing.n{name}"), "change": {"actions": [action], "before": {}, "after": {}}})
    }
    let moves = many(|name| {
        let mut entry = idle(name, "no-op");
        entry["previous_address"] = json!(format!("thing.old{name}"));
        entry
    });
    let imports = many(|name| {
        let mut entry = idle(name, "no-op");
        entry["change"]["importing"] = json!({"id": "a"});
        entry
    });
    let mut outputs = json!({"format_version": "1.2", "resource_changes": []});
    for entry in moves["resource_changes"].as_array().unwrap() {
        outputs["output_changes"][entry["address"].as_str().unwrap()] =
            json!({"actions": ["create"], "after": 1});
    }
    for plan in [moves, imports, many(|name| idle(name, "forget")), outputs] {
        let pack = input::read("plan.json", plan.to_string().as_bytes()).unwrap();
        let opened = open(&link(&pack, DEFAULT_BUDGET, false).url);
        assert!(opened.plans[0].resources.is_empty() && opened.plans[0].outputs.is_empty());
        assert_eq!(opened.headline, analysis::report(&pack).headline);
        assert!(!opened.headline.contains("no changes"));
    }
}
