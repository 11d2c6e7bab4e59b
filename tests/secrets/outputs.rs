//! What the tests of this folder share.

use nodequake::internal::analysis;
use nodequake::internal::input::{self, Batch};
use nodequake::internal::pack::{self, Pack};
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use crate::make::{self, entry, update, with};
use crate::view;

#[track_caller]
pub fn assert_hidden(input: &str, secret: &str) {
    assert!(input.contains(secret), "the input lacks the secret");
    assert!(!view::every_output(input).contains(secret), "{secret} got out of {:.1500}", input);
}

pub fn sensitive_variable(value: impl Into<Value>) -> Value {
    json!({
        "variables": {"v": {"value": value.into()}},
        "configuration": {"root_module": {"variables": {"v": {"sensitive": true}}}},
    })
}

pub fn set_to(value: impl Into<Value>) -> Value {
    update(json!({"a": null}), json!({"a": value.into()}))
}

/// An unchanged Kubernetes Secret that holds this value.
pub fn unrelated_secret(value: &str) -> Value {
    let body = json!({"data": {"SETTING": value}});
    let marks = json!({"before_sensitive": {"data": true}, "after_sensitive": {"data": true}});
    with(entry("kubernetes_secret.app", &["no-op"], body.clone(), body), marks)
}

pub fn document(case: &str) -> Value {
    serde_json::from_str(&make::fixture(case, "plan.json")).unwrap()
}

/// What the report shows for a new attribute that holds this text.
pub fn shown(text: &str, sections: Value) -> String {
    let resource = view::one_resource(make::plan_with(&[set_to(text)], sections));
    resource.changes[0].after.clone().unwrap()
}

/// Every output is made from the pack, so it and its report and link stand for them all.
pub fn all_of_batch(batch: Batch) -> String {
    let pack: Pack = batch.finish();
    let options =
        pack::LinkOptions { viewer_url: "https://example.com/", budget: usize::MAX, minimal: false };
    let opened = input::read("link", pack::link(&pack, &options).url.as_bytes());
    format!("{pack:?} {:?} {opened:?}", analysis::report(&pack))
}

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
