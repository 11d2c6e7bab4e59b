//! The comment as GitHub's own parser, cmark-gfm, renders it. `scripts/test rust` installs the parser.

use crate::harness::{Folder, fixture, report_full_of};
use crate::markdown::{PIECES, comment};
use crate::support::{self, case_results, cases};
use assert_cmd::Command;
use nodequake::internal::render::markdown::{DEFAULT_SIZE, SMALLEST_SIZE};

/// With the extensions that GitHub turns on. Raw HTML is kept, so that any that slips through is seen.
fn html(markdown: &str) -> String {
    let mut command = Command::new("cmark-gfm");
    for extension in ["table", "autolink", "strikethrough", "tagfilter", "tasklist", "footnotes"] {
        command.args(["--extension", extension]);
    }
    let output = command.arg("--unsafe").write_stdin(markdown).output().expect("cmark-gfm is on PATH");
    assert!(output.status.success());
    String::from_utf8(output.stdout).unwrap()
}

/// Every tag in order, and the text outside code, which is the only place where a mention works.
#[derive(Debug, Default, PartialEq)]
struct Shape {
    tags: Vec<String>,
    text: String,
}

/// It fails if the tags do not nest.
fn shape(html: &str) -> Shape {
    let mut shape = Shape::default();
    let mut open: Vec<&str> = Vec::new();
    for part in html.split('<').skip(1) {
        let (tag, text) = part.split_once('>').unwrap();
        let name = tag.split(' ').next().unwrap();
        if let Some(closed) = name.strip_prefix('/') {
            assert_eq!(open.pop(), Some(closed), "{html}");
        } else if name != "br" {
            open.push(name);
        }
        shape.tags.push(tag.into());
        if !open.contains(&"code") {
            shape.text += text;
        }
    }
    assert!(open.is_empty(), "{html}");
    shape
}

#[track_caller]
fn assert_no_markup_shows(markdown: &str) {
    let text = shape(&html(markdown)).text;
    for markup in ["**", "`", "| ", "&lt;", "\\"] {
        assert!(!text.contains(markup), "{markup} shows in:\n{markdown}");
    }
}

#[test]
#[ignore = "needs cmark-gfm"]
fn every_comment_renders_whole_at_any_size() {
    for case in cases() {
        assert_no_markup_shows(&comment(&case_results(&case, "plan.json"), DEFAULT_SIZE));
    }
    let fleet = support::results(cases().iter().map(|case| (case, fixture(case, "plan.json"))));
    for size in [SMALLEST_SIZE, 1_500, 3_000, 10_000, DEFAULT_SIZE, 1 << 20] {
        assert_no_markup_shows(&comment(&fleet, size));
    }
}

#[test]
#[ignore = "needs cmark-gfm"]
fn the_table_the_diff_the_fix_and_the_gate_are_in_view_in_that_order() {
    let run =
        Folder::of("gpu-spot-roll").run("explain plan.json --format markdown --fail-on caution").exits(2);
    let html = html(&run.out);
    let (mut rest, _) = html.split_once("<details>").unwrap();
    for part in [
        "<h3>🔶 Blocked: All 12 nodes of <code>gpu</code> are recreated</h3>",
        "<table>",
        "<code class=\"language-diff\">",
        "<ol>",
        "<code class=\"language-hcl\">",
        "</ol>",
        "<blockquote>\n<p>[!CAUTION]\n<strong>Blocked",
        "<code>nodequake-ok:",
        "</blockquote>",
    ] {
        rest = rest.split_once(part).unwrap_or_else(|| panic!("no {part} in its place in:\n{html}")).1;
    }
}

#[test]
#[ignore = "needs cmark-gfm"]
fn a_plans_text_stays_text() {
    let shape_with = |text: &str| shape(&html(&comment(&report_full_of(&format!("x{text}x")), DEFAULT_SIZE)));
    let tricks =
        ["\\|", "\\\\|", "` @octocat `", "\n```\n@octocat\n", "\n\n<script>", "[^1]", "a@example.com"];
    for hostile in PIECES.iter().chain(&tricks) {
        let lines: Vec<String> = hostile.split('\n').map(|line| "x".repeat(line.len())).collect();
        assert_eq!(shape_with(hostile), shape_with(&lines.join("\n")), "{hostile:?}");
    }
}
