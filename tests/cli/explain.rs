//! Arguments, inputs and exit codes.

use std::fs::File;
use std::process::Stdio;

use nodequake::internal::input::MAX_BYTES;
use nodequake::report::{Impact, Range};

use crate::harness::{Folder, Run, fixture, large_plan};
use crate::support::report;

#[test]
fn json_is_the_report_of_the_library() {
    let run = Folder::of("image-type").run("explain plan.json --format json").exits(0);
    assert_eq!(run.report(), report("image-type", "plan.json"));
    assert_eq!(run.err, "");
}

#[test]
fn a_dash_reads_standard_input() {
    let folder = Folder::of("image-type");
    let output = folder.command("explain -").stdin(File::open(folder.path("plan.json")).unwrap()).output();
    Run::from(output.unwrap()).exits(0).says("Nodes recreated").says("Inputs: `stdin`");
}

#[test]
fn wrong_usage_exits_with_1() {
    let folder = Folder::of("image-type");
    for (line, reason) in [
        ("", "Usage:"),
        ("explain", "<PLAN>"),
        ("explain plan.json --fail-on anything", "nodes_recreated"),
        ("explain plan.json --minutes-per-wave 9-4", "whole minutes"),
        ("explain plan.json --minutes-per-wave 0", "whole minutes"),
        ("explain plan.json --max-size 5000", "need `--format markdown`"),
        ("explain plan.json --format markdown --max-size 999", "1000"),
        ("explain plan.json --format markdown --report-url 'javascript:alert(1)'", "starts with https://"),
        ("link plan.json", "--viewer-url"),
        ("rules no-such-rule", "There is no rule `no-such-rule`"),
    ] {
        folder.run(line).refuses(reason);
    }
}

#[test]
fn every_command_has_help_with_an_example() {
    for command in ["", "explain", "html", "link", "repair-state", "rules", "completions"] {
        Folder::new().run(&format!("{command} --help")).exits(0).says("Example");
    }
    Folder::new().run("--version").exits(0).says(env!("CARGO_PKG_VERSION"));
}

#[test]
fn rules_and_completions_are_printed() {
    let folder = Folder::new();
    folder.run("rules").exits(0).says("gke-image-type");
    folder.run("rules gke-image-type").exits(0).says("https://");
    for shell in ["bash", "zsh", "fish", "powershell"] {
        folder.run(&format!("completions {shell}")).exits(0).says("minutes-per-wave");
    }
}

#[test]
fn one_bad_file_is_named_and_hides_no_other() {
    let folder = Folder::of("image-type").with("cut.json", &fixture("image-type", "plan.json")[..900]);
    let run = folder.run("explain cut.json plan.json missing.json --fail-on live").exits(1);
    let run = run.warns("cut.json: This JSON is cut off").warns("missing.json: There is no such file");
    run.says("Not read: `cut.json`").says("recreated, and 2 inputs could not be read");
    let report = folder.run("explain cut.json plan.json --format json").exits(1).report();
    assert_eq!((report.verdict, report.errors[0].name.as_str()), (Impact::NodesRecreated, "cut.json"));
}

#[test]
fn with_nothing_read_there_is_no_verdict() {
    let folder = Folder::new().with("plan.json", "");
    for command in
        ["explain", "explain --format json", "html -o out.html", "link --viewer-url https://example.com"]
    {
        folder.run(&format!("{command} plan.json")).refuses("plan.json: This input is empty");
    }
    assert!(!folder.path("out.html").exists());
    let comment = folder.run("explain plan.json --format markdown").exits(1).out;
    assert!(
        comment.starts_with("### ❌ 1 input could not be read") && !comment.contains("No disruption"),
        "{comment}"
    );
}

#[test]
fn an_oversized_file_or_stream_is_refused() {
    let folder = Folder::new();
    File::create(folder.path("huge.json")).unwrap().set_len(MAX_BYTES + 1).unwrap();
    folder.run("explain huge.json").refuses("huge.json: This input is over the limit of 512 MiB");
    let output = folder.command("explain -").stdin(File::open(folder.path("huge.json")).unwrap()).output();
    Run::from(output.unwrap()).refuses("stdin: This input is over the limit of 512 MiB");
}

#[test]
fn a_closed_pipe_changes_nothing() {
    let folder = Folder::new().with("plan.json", large_plan(30));
    for (line, code) in [
        ("explain plan.json --format json", 0),
        ("explain plan.json --fail-on pool_destroyed", 2),
        ("completions bash", 0),
        ("--help", 0),
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = folder.command(line).stdout(Stdio::from(writer)).output();
        assert!(!Run::from(output.unwrap()).exits(code).err.contains("error"));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    let full = File::options().write(true).open("/dev/full").unwrap();
    let output = Folder::of("image-type").command("explain plan.json").stdout(full).output();
    Run::from(output.unwrap()).refuses("Cannot write the output");
}

#[test]
fn minutes_per_wave_sets_the_time() {
    for (given, minutes) in [("7", Range::new(14, 14)), ("1-30", Range::new(2, 60))] {
        let line = format!("explain plan.json --format json --minutes-per-wave {given}");
        let report = Folder::of("image-type").run(&line).exits(0).report();
        let rollout = report.plans[0].resources.iter().find_map(|resource| resource.rollout.as_ref());
        assert_eq!(rollout.unwrap().minutes, Some(minutes));
    }
}

#[test]
fn colour_is_for_terminals_and_no_color_wins() {
    let folder = Folder::of("image-type");
    let has_colour = |variables: &[&str]| {
        let output =
            folder.command("explain plan.json").envs(variables.iter().map(|name| (name, "1"))).output();
        output.unwrap().stdout.contains(&0x1b)
    };
    assert!(has_colour(&["CLICOLOR_FORCE"]));
    assert!(!has_colour(&[]) && !has_colour(&["CLICOLOR_FORCE", "NO_COLOR"]));
}
