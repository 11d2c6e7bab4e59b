//! `link` and `html`, and that no form of output holds a secret.

use nodequake::internal::render::html;
use nodequake::internal::{analysis, input};
use nodequake::report::Impact;

use crate::harness::{Folder, VIEWER, fixture, large_plan};

const HAS_PAGE: bool = !include_str!(concat!(env!("OUT_DIR"), "/nodequake.html")).is_empty();

fn link(folder: &Folder, flags: &str) -> crate::harness::Run {
    folder.run(&format!("link plan.json --viewer-url {VIEWER} {flags}"))
}

#[test]
fn a_link_says_who_can_read_it_and_opens_the_same_report() {
    let folder = Folder::of("keepers-mixed");
    let run = link(&folder, "").exits(0).warns("Anyone who has this link can read");
    assert!(run.out.starts_with(&format!("{VIEWER}#v1.")) && run.out.lines().count() == 1);
    assert_eq!(run.err.lines().count(), 1);
    let explain = |plan: &str| folder.run(&format!("explain '{plan}' --format json")).exits(0).report();
    let (opened, original) = (explain(run.out.trim()), explain("plan.json"));
    assert_eq!((opened.headline, opened.groups), (original.headline, original.groups));
    folder.run(&format!("explain '{}'", &run.out[..run.out.len() / 2])).refuses("link: This link");
}

#[test]
fn a_link_says_when_it_sheds_detail_and_when_it_does_not_fit() {
    let folder = Folder::new().with("plan.json", large_plan(90));
    let whole = link(&folder, "--budget 1000000").out.trim().len();
    let run = link(&folder, &format!("--budget {}", whole - 1)).exits(0).warns("leaves out detail");
    assert!(!run.err.contains("does not fit") && run.out.trim().len() < whole);
    link(&folder, "--budget 100").exits(0).warns("does not fit the budget");
    assert!(link(&folder, "--budget 1000000 --minimal").out.trim().len() < whole);
}

#[test]
fn a_link_can_point_at_a_resource_that_the_plan_has() {
    let folder = Folder::of("pool-replace");
    let url = link(&folder, "--resource google_container_node_pool.general").exits(0).out;
    let focus = input::read("link", url.as_bytes()).unwrap().focus;
    assert_eq!(focus, Some((0, "google_container_node_pool.general".into())));
    link(&folder, "--resource a.b").refuses("No plan has a change at `a.b`");
}

#[test]
fn html_writes_a_report_or_says_what_to_install() {
    let folder = Folder::of("image-type");
    let run = folder.run("html plan.json -o report.html");
    if HAS_PAGE {
        run.exits(0);
        assert_eq!(folder.run("explain report.html --format json").report().verdict, Impact::NodesRecreated);
        assert_eq!(folder.run("html plan.json -o -").out, folder.read("report.html"));
        folder.run("html plan.json -o nowhere/report.html").refuses("Cannot write `nowhere/report.html`");
    } else {
        run.refuses("rustup target add wasm32-unknown-unknown");
        assert!(!folder.path("report.html").exists());
    }
}

#[test]
fn html_never_overwrites_an_input() {
    let folder = Folder::of("image-type")
        .with("plan.txt", fixture("image-type", "plan.txt"))
        .with("ok.json", include_str!("accepted-v1.json"));
    for line in [
        "plan.json -o ./plan.json",
        ". -o plan.json",
        ". -o plan.txt",
        "plan.json --accept ok.json -o ok.json",
    ] {
        folder.run(&format!("html {line}")).refuses("would overwrite the input");
    }
    assert_eq!(folder.read("plan.json").as_bytes(), fixture("image-type", "plan.json"));
}

#[test]
fn a_saved_summary_calls_neither_a_cause_nor_a_warning_harmless() {
    let summary = |case: &str| {
        let pack = input::read(case, &fixture(case, "plan.json")).unwrap();
        html::page("<!--report--><!--/report-->", &pack, &analysis::results(&pack)).unwrap()
    };
    assert!(summary("keepers-upgrade").contains("<b>Cause</b>"));
    assert!(summary("multi-attr-v6").contains("Why: If GKE refuses"));
    assert!(summary("image-type").contains("<b>No disruption</b>"));
}

#[test]
fn no_output_holds_the_canary() {
    const CANARY: &str = "CANARY-SECRET";
    let state = fixture("sensitive", "before.tfstate");
    for file in ["plan.json", "plan.txt"] {
        let whole = fixture("sensitive", file);
        let folder =
            Folder::new().with("plan", &whole).with("state", &state).with("cut", &state[..state.len() - 9]);
        assert!(folder.read("plan").contains(CANARY));
        let markdown = format!("explain plan --format markdown --viewer-url {VIEWER}");
        let link = format!("link plan --viewer-url {VIEWER}");
        let mut lines =
            vec!["explain plan", "explain plan --all", "explain plan --format json", &markdown, &link];
        lines.extend(HAS_PAGE.then_some("html plan -o -"));
        for line in lines {
            let run = folder.run(line).exits(0);
            assert!(!run.out.is_empty() && !format!("{run:?}").contains(CANARY), "{line}");
            if !line.starts_with("explain") {
                assert!(
                    !format!("{:?}", input::read("", run.out.as_bytes()).unwrap()).contains(CANARY),
                    "{line}"
                );
            }
        }
        for line in [
            "explain state cut",
            "explain plan --accept state",
            "explain plan --accept plan",
            "repair-state --plan plan --state state -o out",
            "repair-state --plan plan --state cut -o out",
            "repair-state --plan state --state plan -o out",
        ] {
            assert!(!format!("{:?}", folder.run(line)).contains(CANARY), "{line}");
        }
    }
}
