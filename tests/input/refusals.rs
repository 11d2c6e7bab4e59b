//! What is not a whole plan gets a message that names it, and never reads as "no changes".

use serde_json::json;

use crate::make::{self, fixture};
use crate::support::{case_file, read};
use crate::view::refusal;

#[test]
fn each_look_alike_is_named() {
    let utf16_without_mark: Vec<u8> = "{\"a\": 1}".bytes().flat_map(|byte| [byte, 0]).collect();
    let inputs: &[(Vec<u8>, &str)] = &[
        (vec![], "is empty"),
        ("\u{feff} \r\n".into(), "is empty"),
        (read(case_file("formats", "plan.tfplan")), "binary plan"),
        (read(case_file("formats", "before.tfstate")), "state file"),
        (read(case_file("formats", "state.show.json")), "without a plan file"),
        (r#"{"format_version":"1.0"}"#.into(), "without a plan file"),
        (read(case_file("formats", "plan.stream.jsonl")), "event stream"),
        (
            make::prefixed("2026-01-12T09:14:07Z ", &fixture("formats", "plan.stream.jsonl")).into(),
            "event stream",
        ),
        (r#"{"lineage":"a","encrypted_data":"AA==","encryption_version":"v0"}"#.into(), "encrypted OpenTofu"),
        (r#"{"remote_plan_format":1,"run_id":"run-a"}"#.into(), "HCP Terraform"),
        (r#"{"format_version":"2.0","resource_changes":[]}"#.into(), "Upgrade nodequake"),
        (r#"{"format_version":"1.0","valid":true,"diagnostics":[]}"#.into(), "not a Terraform plan"),
        (r#"{"format_version":"1.0","provider_schemas":{}}"#.into(), "not a Terraform plan"),
        ("{}".into(), "not a Terraform plan"),
        (r#"{"resource_changes":"none"}"#.into(), "not shaped like a plan"),
        (r#"{"resource_changes":[{"change":{"actions":["delete"]}}]}"#.into(), "has no address"),
        ("{“format_version”: “1.2”}".into(), "line 1, column 2"),
        ("[]".into(), "No Terraform plan was found"),
        (read(case_file("sensitive", "after.tf")), "No Terraform plan was found"),
        (read(case_file("formats", "apply.txt")), "No Terraform plan was found"),
        (b"\x1f\x8b\x08\0\0\0".into(), "compressed"),
        (utf16_without_mark, "byte order mark"),
    ];
    for (input, expected) in inputs {
        let message = refusal(input);
        assert!(message.contains(expected), "{expected}: {message}");
    }
}

#[test]
fn cut_json_is_called_cut_even_with_a_line_end_after_it() {
    let json = fixture("image-type", "plan.json");
    let half = &json[..json.len() / 2];
    for input in [half.to_string(), format!("{half}\n"), format!("[command]terraform show\n{half}\n")] {
        assert!(refusal(input).contains("cut off"));
    }
}

#[test]
fn a_break_in_a_log_is_placed_by_the_line_of_the_log() {
    assert!(refusal("one\ntwo\n{\"format_version\": oops}\n").contains("line 3"));
}

#[test]
fn a_message_never_quotes_the_input() {
    assert!(!refusal(r#"{"format_version":"1.2","errored":"CANARY"}"#).contains("CANARY"));
}

#[test]
fn half_a_surrogate_pair_is_not_called_too_deep() {
    let plan = make::plan(&[make::update(json!({"a": "HALF"}), json!({}))]).replace("HALF", r"\ud800");
    assert!(refusal(plan).contains("half a character"));
}

#[test]
fn windows_1252_is_refused_inside_a_plan_and_ignored_around_it() {
    let in_1252 = |text: String| text.chars().map(|c| u8::try_from(c).unwrap()).collect::<Vec<u8>>();
    let accents = make::plan(&[make::update(json!({"a": "é"}), json!({"a": "è"}))]);
    assert!(refusal(in_1252(accents)).contains("Save it as UTF-8"));
    let log = format!("Démarrage\n{}", make::text_update("thing.a", "      ~ a = 1 -> 2"));
    assert_eq!(crate::view::changes(in_1252(log)), ["a: 1 -> 2"]);
}
