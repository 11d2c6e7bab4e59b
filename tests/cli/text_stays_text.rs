//! A plan's text cannot hide itself or command a CI runner, in any format.

use assert_cmd::Command;
use serde_json::{Value, json};

fn update(address: &str, before: &str, after: &str) -> String {
    let change = json!({"actions": ["update"], "before": {"value": before}, "after": {"value": after}});
    json!({"format_version": "1.2", "resource_changes": [{"address": address, "change": change}]}).to_string()
}

/// Standard output, then standard error.
fn explain(plan: &str, arguments: &[&str]) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_nodequake"));
    command.env_remove("CLICOLOR_FORCE").args(["explain", "-"]).args(arguments).write_stdin(plan);
    let output = command.output().unwrap();
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

fn image_change(before: &str, after: &str) -> String {
    let side = |image: &str| json!({"name": "web", "node_config": [{"image_type": image}]});
    let change = json!({"actions": ["update"], "before": side(before), "after": side(after)});
    let resource = json!({"address": "google_container_node_pool.web", "change": change});
    json!({"format_version": "1.2", "resource_changes": [resource]}).to_string()
}

#[test]
fn no_line_is_a_command_for_a_ci_runner() {
    for command in [
        "::error::boom",
        "  ::add-mask::boom",
        "##[error]boom",
        "x ###vso[task.complete]boom",
        "##teamcity[boom]",
    ] {
        let (before, after) = (format!("a\n{command}\n"), format!("b\n{command}\n"));
        let in_address = format!("a_b.x[{}]", json!(command));
        for plan in [image_change(&before, &after), update(&in_address, &before, &after)] {
            for format in ["text", "markdown", "json"] {
                // The file that does not exist puts the command on standard error too.
                let printed = explain(&plan, &[command, "--all", "--format", format]);
                assert!(printed.contains("boom"), "{printed}");
                for line in printed.lines() {
                    let has_marker = ["##[", "##vso[", "##teamcity["].iter().any(|it| line.contains(it));
                    assert!(!has_marker && !line.trim_start().starts_with("::"), "{format}: {line}");
                }
            }
        }
    }
}

#[test]
fn escaping_a_command_does_not_change_the_json() {
    let printed = explain(&update("a_b.x", "# a", "###[error]b"), &["--format", "json"]);
    let report: Value = serde_json::from_str(&printed).unwrap();
    let change = &report["plans"][0]["resources"][0]["changes"][0];
    assert_eq!([&change["before"], &change["after"]], ["# a", "###[error]b"]);
}

#[test]
fn an_invisible_character_is_spelt_out() {
    for (character, spelt) in [
        ('\u{200b}', r"\u200b"),
        ('\u{a0}', r"\u00a0"),
        ('\u{ad}', r"\u00ad"),
        ('\u{3164}', r"\u3164"),
        ('\u{fe0f}', r"\ufe0f"),
        ('\u{feff}', r"\ufeff"),
        ('\u{e0041}', r"\U000e0041"),
    ] {
        for format in ["text", "markdown"] {
            let printed = explain(&image_change("prod", &format!("pr{character}od")), &["--format", format]);
            assert!(printed.contains(&format!("pr{spelt}od")) && !printed.contains(character), "{printed}");
        }
    }
    assert!(explain(&update("a_b.x", "prod", "उत्पादन 本番 é"), &["--all"]).contains("उत्पादन 本番 é"));
}

#[test]
fn prose_wraps_by_the_columns_that_it_takes() {
    let message = "本番環境 ".repeat(40);
    let instance =
        json!({"address": {"to_display": "check.a"}, "status": "fail", "problems": [{"message": message}]});
    let check = json!({"address": {"to_display": "check.a"}, "status": "fail", "instances": [instance]});
    let plan = json!({"format_version": "1.2", "resource_changes": [], "checks": [check]});
    let printed = explain(&plan.to_string(), &[]);
    assert_eq!(printed.matches("本番環境").count(), 40, "{printed}");
    for line in printed.lines() {
        assert!(unicode_width::UnicodeWidthStr::width(line) <= 100, "{line}");
    }
}
