//! The comment, as a parser of GitHub's Markdown reads it. `github_markdown` tries GitHub's own.

use crate::harness::{Folder, VIEWER, fixture, large_plan, plan, report_full_of};
use crate::support::{self, case_results, cases};
use comrak::nodes::NodeValue;
use nodequake::internal::analysis::Results;
use nodequake::internal::render::markdown::{DEFAULT_SIZE, Options, SMALLEST_SIZE, render};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;

pub fn comment(report: &Results, max_size: usize) -> String {
    let text = render(report, &Options { max_size, link: None, report_url: None });
    assert!(text.len() <= max_size, "{} > {max_size}", text.len());
    text
}

#[derive(Default)]
struct Parsed {
    /// Every block and every tag, in order.
    structure: Vec<String>,
    /// What is shown outside code: the only place where a mention works.
    text: String,
    links: Vec<String>,
    /// The cells of each row of each table.
    rows: Vec<Vec<String>>,
}

fn parse(markdown: &str) -> Parsed {
    let mut options = comrak::Options::default();
    (options.extension.table, options.extension.autolink, options.extension.strikethrough) =
        (true, true, true);
    let arena = comrak::Arena::new();
    let mut parsed = Parsed::default();
    for node in comrak::parse_document(&arena, markdown, &options).descendants() {
        let mut html = |html: &str| {
            for (tag, text) in html.split('<').filter_map(|part| part.split_once('>')) {
                assert!(
                    ["details", "summary", "br", "sub", "code"].contains(&tag.trim_start_matches('/')),
                    "{markdown}"
                );
                parsed.structure.push(tag.into());
                parsed.text += if tag == "code" { "" } else { text };
            }
        };
        match &node.data.borrow().value {
            NodeValue::HtmlBlock(block) => html(&block.literal),
            NodeValue::HtmlInline(tag) => html(tag),
            NodeValue::Text(text) => parsed.text += text,
            NodeValue::Code(_) => {}
            NodeValue::Link(link) | NodeValue::Image(link) => parsed.links.push(link.url.clone()),
            other => parsed.structure.push(other.xml_node_name().into()),
        }
        if matches!(node.data.borrow().value, NodeValue::TableRow(_)) {
            parsed.rows.push(Vec::from_iter(node.children().map(|cell| {
                String::from_iter(cell.descendants().map(|inline| match &inline.data.borrow().value {
                    NodeValue::Text(text) => text.to_string(),
                    NodeValue::Code(code) => code.literal.clone(),
                    _ => String::new(),
                }))
            })));
        }
    }
    let tags = |name: &str| parsed.structure.iter().filter(|tag| *tag == name).count();
    assert_eq!(tags("details"), tags("/details"), "{markdown}");
    parsed
}

#[test]
fn the_verdict_the_diff_and_the_fix_come_before_any_fold() {
    let text = comment(&case_results("surge", "plan.json"), DEFAULT_SIZE);
    assert!(text.starts_with("### 🔶 All 12 nodes of `general` are recreated\n\nGKE · "), "{text}");
    assert_eq!(parse(&text).rows[1][1], "🔶 Nodes recreated: 12 nodes, 24 min to 1 h");
    let (in_view, _) = text.split_once("<details>").unwrap();
    for part in ["/ `prod` · 0 to add", "\n-   version = ", "\n+   version = ", "**Before you apply**"] {
        assert!(in_view.contains(part), "{part}: {text}");
    }
    assert!(!text.contains("Left out"));
}

#[test]
fn every_change_of_every_case_is_in_its_comment() {
    for case in cases() {
        let report = case_results(&case, "plan.json");
        let text = comment(&report, 1 << 20);
        assert!(!text.contains("Left out"), "{case}");
        for resource in &report.plans[0].resources {
            assert!(text.contains(&resource.address), "{case}: {}", resource.address);
            let diff = resource.diff();
            assert!(
                resource.changes.leaves.is_empty() || !diff.rows.is_empty(),
                "{case}: {}",
                resource.address
            );
            for row in &diff.rows {
                assert!(text.contains(&format!("   {}", row.name)), "{case}: {}", row.name);
            }
        }
    }
}

#[test]
fn a_change_without_a_rule_shows_its_edits_and_counts_its_noise() {
    let before = json!({"revision": 4, "values": "a: 1\nb: 2\n", "version": "1.0"});
    let after = json!({"values": "a: 1\nb: 3\n", "version": "2.0"});
    let change =
        json!({"actions": ["update"], "before": before, "after": after, "after_unknown": {"revision": true}});
    let plan = plan([json!({"address": "acme_release.web", "change": change})]).to_string();
    let text = comment(&support::results_of("plan.json", plan.as_bytes()), DEFAULT_SIZE);
    let in_view = text.split("<details>").next().unwrap();
    let places =
        ["!   values › b = 2 → 3", "!   version = \"1.0\" → \"2.0\"", "#   folded: 1 known after apply"];
    assert!(places.map(|line| in_view.find(line).expect(line)).is_sorted(), "{text}");
}

#[test]
fn the_gate_says_how_to_pass_it() {
    let folder = Folder::of("surge");
    let line = "explain plan.json --format markdown --fail-on nodes_recreated";
    let blocked = folder.run(line).exits(2).says("### 🔶 Blocked: All 12 nodes").says("> [!CAUTION]");
    let (_, label) = blocked.out.split_once("`nodequake-ok:").unwrap();
    let approved = folder.run(&format!("{line} --approve {}", &label[..24])).exits(0);
    assert!(!approved.says("The gate is passed.").says("Approved: `google_").out.contains("Blocked"));
}

#[test]
fn a_headline_about_a_plan_that_passes_does_not_read_as_the_reason_for_the_block() {
    let folder = Folder::new()
        .with("envs/dev/plan.json", fixture("surge", "plan.json"))
        .with("envs/prod/plan.json", fixture("labels-only", "plan.json"))
        .with("envs/test/plan.json", "{");
    for format in ["markdown", "text"] {
        let run = folder.run(&format!(
            "explain envs/dev envs/prod envs/test/plan.json --format {format} --fail-on data_loss"
        ));
        run.says("Blocked in 1 of 3 plans. ");
    }
}

#[test]
fn figures_that_a_text_plan_hides_are_not_guessed() {
    let parsed = parse(&comment(&case_results("machine-type-v7", "plan.txt"), DEFAULT_SIZE));
    assert_eq!(parsed.rows[1][1], "🔶 Nodes recreated");
    assert!(parsed.text.contains("How long: Not known"));
}

#[test]
fn many_plans_are_ranked() {
    let plans = ["no-changes", "keepers-upgrade", "errored", "keepers-autoscaled"];
    let text = comment(&support::results(plans.map(|case| (case, fixture(case, "plan.json")))), DEFAULT_SIZE);
    let ranked: Vec<_> = parse(&text).rows[1..6].iter().map(|row| row[0].clone()).collect();
    assert_eq!(ranked, ["errored", "keepers-upgrade", "keepers-autoscaled", "Workspace", "no-changes"]);
    let top =
        "### 🔺 7 pools are destroyed, and 1 plan failed\n\n**Incomplete: 1 plan failed** · 4 workspaces";
    assert!(text.starts_with(top) && text.contains("No disruption in 1 workspace"), "{text}");
}

#[test]
fn calm_things_are_cut_first_and_only_over_the_limit() {
    let case =
        |index: usize| ["labels-only", "pool-replace", "autoscaling-only", "machine-type-v7"][index % 4];
    let report =
        support::results((0..40).map(|index| (format!("env-{index}"), fixture(case(index), "plan.json"))));
    let whole = comment(&report, DEFAULT_SIZE);
    assert!(!whole.contains("Left out"), "{whole}");
    assert_eq!(comment(&report, whole.len() + 2), whole);
    let rows_with =
        |text: &str, mark| parse(text).rows.iter().filter(|row| row.concat().contains(mark)).count();
    for size in (SMALLEST_SIZE..whole.len()).step_by(997) {
        let text = comment(&report, size);
        assert!(text.contains("Left out for size"), "{size}");
        let has_all_alarms =
            ["🔺", "🔶"].iter().all(|mark| rows_with(&text, *mark) == rows_with(&whole, *mark));
        assert!(has_all_alarms || rows_with(&text, "✓") == 0, "{text}");
    }
}

#[test]
fn it_fits_every_size_keeps_the_worst_and_says_what_is_left_out() {
    let large = support::results_of("plan.json", large_plan(1500).as_bytes());
    let many = support::results(cases().iter().map(|case| (case, fixture(case, "plan.json"))));
    let long = report_full_of(&"long name ".repeat(300));
    for size in (SMALLEST_SIZE..4000).step_by(173).chain([10_000, 32_768, DEFAULT_SIZE]) {
        for report in [&large, &many, &long] {
            let text = comment(report, size);
            let is_whole = std::ptr::eq(report, &long) && size > 10_000;
            assert!(is_whole || parse(&text).text.contains("Left out for size:"), "{text}");
        }
        let text = comment(&large, size);
        assert!(
            text.starts_with("### 🔺 Cluster `last` is destroyed") && text.contains("cluster.last`"),
            "{text}"
        );
    }
}

#[test]
fn what_is_shown_and_what_is_left_out_add_up() {
    let text = comment(&support::results_of("plan.json", large_plan(300).as_bytes()), 8000);
    let shown = parse(&text).rows.iter().filter(|row| row[0] != "Terraform says").count();
    assert!(shown > 1 && text.contains(&format!("size:** {} changes", 200 - shown)), "{text}");
    assert!(text.contains("100 unassessed changes"), "{text}");
}

#[test]
fn it_links_to_the_viewer_or_else_to_the_report() {
    const REPORT: &str = "https://example.com/report(1).html";
    let last_link = |folder: &Folder, flags: &str| {
        let run = folder
            .run(&format!("explain plan.json --format markdown --viewer-url {VIEWER} {flags}"))
            .exits(0);
        (parse(&run.out).links.pop().unwrap_or_default(), run.out)
    };
    let small = Folder::of("image-type");
    let (link, _) = last_link(&small, &format!("--report-url '{REPORT}'"));
    small.run(&format!("explain '{link}'")).exits(0).says("Nodes recreated");
    let large = Folder::new().with("plan.json", large_plan(3000));
    assert_eq!(
        last_link(&large, &format!("--report-url '{REPORT}'")).0,
        "https://example.com/report%281%29.html"
    );
    assert!(last_link(&large, "").1.contains("**Left out for size:** 1 link"));
}

/// Whatever the text, the comment has the shape that it has for a harmless word.
fn assert_stays_text(hostile: &str) {
    // The same number of lines, since a value of several is shown line by line.
    let harmless = hostile.split('\n').map(|line| "x".repeat(line.len())).collect::<Vec<_>>().join("\n");
    let text = comment(&report_full_of(&format!("x{hostile}x")), DEFAULT_SIZE);
    let (found, expected) =
        (parse(&text), parse(&comment(&report_full_of(&format!("x{harmless}x")), DEFAULT_SIZE)));
    assert_eq!(
        (&found.structure, &found.links, &found.text),
        (&expected.structure, &expected.links, &expected.text),
        "{text}"
    );
    // GitLab runs a line that starts with a slash as a command.
    assert!(!text.contains("\n/"), "{text}");
}

pub const PIECES: &[&str] = &[
    "|",
    "\\",
    "`",
    "```",
    "~~~",
    "\n",
    "\r",
    " ",
    "@octocat",
    "#1",
    "</details>",
    "</code>",
    "<img src=x>",
    "<!--",
    "[a](https://example.com)",
    "www.example.com",
    "**",
    "&#64;",
    "/merge",
    "- ",
    "> ",
    "\"",
    "é",
];

#[test]
fn known_tricks_stay_text() {
    let tricks = ["\\|", "\\\\|", "` @octocat `", "\n```\n@octocat\n", "\n\n<script>", "\n/merge\n"];
    for hostile in PIECES.iter().chain(&tricks) {
        assert_stays_text(hostile);
    }
}

proptest! {
    #![proptest_config(Config { cases: 96, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_mix_of_tricks_stays_text(pieces in prop::collection::vec(prop::sample::select(PIECES), 1..5)) {
        assert_stays_text(&pieces.concat());
    }
}
