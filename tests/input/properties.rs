//! What holds for any input. The seed is fixed, so a failure repeats.

use nodequake::internal::diff::{Edit, EditKind, edits};
use nodequake::internal::plan::{Step, Value as Model};
use nodequake::report::{Impact, Status};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use crate::make::{self, POOL, entry, plan, with};
use crate::{support, view};

const ACTIONS: &[&[&str]] = &[&["update"], &["delete", "create"], &["create"], &["delete"], &["no-op"]];

fn config() -> Config {
    Config { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

fn values(
    keys: &'static [&str],
    leaves: impl Strategy<Value = Value> + 'static,
) -> impl Strategy<Value = Value> {
    let nested = leaves.prop_recursive(3, 30, 4, move |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 1..5).prop_map(Value::from),
            prop::collection::vec((select(keys), inner), 1..4).prop_map(Value::from_iter),
        ]
    });
    prop::collection::vec((select(keys), nested), 1..4).prop_map(Value::from_iter)
}

/// Bodies with the keys that the rules and the masking read, in any shape.
fn bodies() -> impl Strategy<Value = Value> {
    let keys = &["node_config", "image_type", "taint", "name", "node_count", "node_pool", "token", "a.b"];
    let strings = select(&["", "a", "COS", "[1]", "{\"a\":2}", "x\ny", "(known after apply)", "é\"\\"][..]);
    let leaves = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        (0..3).prop_map(Value::from),
        strings.prop_map(Value::from)
    ];
    values(keys, leaves)
}

fn entries() -> impl Strategy<Value = Value> {
    let addresses = select(&[POOL, "google_container_cluster.main", "random_id.a", "thing.a"][..]);
    let actions = select(ACTIONS);
    (addresses, actions, [bodies(), bodies(), bodies(), bodies()]).prop_map(
        |(address, actions, [old, new, a, b])| {
            let fields =
                json!({"after_unknown": a, "before_sensitive": b, "replace_paths": [["node_config", 0]]});
            with(entry(address, actions, old, new), fields)
        },
    )
}

/// Applies the edits beneath one value, whose path has `depth` steps.
fn apply(value: &Model, edits: &[&Edit], depth: usize) -> Model {
    if let Some(edit) = edits.iter().find(|edit| edit.path.0.len() == depth) {
        assert_eq!(edit.before, value);
        return edit.after.clone();
    }
    let under =
        |step: Step| edits.iter().copied().filter(|edit| edit.path.0[depth] == step).collect::<Vec<_>>();
    match value {
        Model::Object(object) => {
            let mut members = object.members().to_vec();
            for edit in edits {
                let Step::Key(key) = &edit.path.0[depth] else { panic!("an index into an object") };
                let old = object.get(key).unwrap_or(&Model::Null);
                members.push((key.clone(), apply(old, &under(Step::Key(key.clone())), depth + 1)));
            }
            Model::object(members)
        }
        Model::List(items) => {
            let is = |edit: &Edit, kind| edit.kind == kind && edit.path.0.len() == depth + 1;
            let mut kept = Vec::new();
            for (index, item) in items.iter().enumerate() {
                let mut own = under(Step::Index(index));
                own.retain(|edit| !is(edit, EditKind::Inserted));
                if !own.iter().any(|edit| is(edit, EditKind::Removed)) {
                    kept.push(apply(item, &own, depth + 1));
                }
            }
            for edit in edits.iter().filter(|edit| is(edit, EditKind::Inserted)) {
                let Step::Index(index) = edit.path.0[depth] else { panic!("a key into a list") };
                kept.insert(index, edit.after.clone());
            }
            Model::List(kept)
        }
        Model::Null if !edits.is_empty() => apply(&Model::object(Vec::new()), edits, depth),
        _ => value.clone(),
    }
}

/// Leaves out what the diff leaves out by design: empty members, and the order of sets and named blocks.
fn canonical(value: &Model, key: &str) -> Model {
    match value {
        Model::Object(object) => {
            let members = object.members().iter().map(|(key, member)| (key.clone(), canonical(member, key)));
            let members: Vec<_> = members.filter(|(_, member)| !member.is_empty()).collect();
            if members.is_empty() { Model::Null } else { Model::object(members) }
        }
        Model::List(items) => {
            let mut items: Vec<_> = items.iter().map(|item| canonical(item, key)).collect();
            if key == "tags" || items.iter().all(|item| item.text("name").is_some()) {
                items.sort_by_key(Model::to_json);
            }
            Model::List(items)
        }
        _ => value.clone(),
    }
}

fn diffable() -> impl Strategy<Value = Value> {
    let block =
        (select(&["x", "y", "z"][..]), 0..2).prop_map(|(name, size)| json!({"name": name, "a": size}));
    values(&["a", "b", "tags"], prop_oneof![(0..4).prop_map(Value::from), block])
}

fn samples() -> Vec<String> {
    let reports = ["atlantis-split-comments.txt", "network-tag-0.11.txt", "goog-gke-labels-terragrunt.txt"];
    let read =
        |name| std::fs::read_to_string(support::root().join("tests/field-reports").join(name)).unwrap();
    reports.map(read).into_iter().chain(["terraform-apply.txt", "tofu.json"].map(make::shapes)).collect()
}

/// Wraps a value and its mask in containers.
fn bury(mut value: Value, mut mask: Value, in_lists: &[bool]) -> (Value, Value) {
    for &in_list in in_lists.iter().chain(&[false]) {
        (value, mask) = match in_list {
            true => (json!(["other", value]), json!([false, mask])),
            false => (json!({"k": value, "other": 1}), json!({"k": mask})),
        };
    }
    (value, mask)
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn no_damage_to_a_real_plan_panics(
        sample in select(samples()),
        splices in prop::collection::vec((any::<[Index; 2]>(), 0..60usize, 0..60usize), 1..6),
    ) {
        let mut bytes = sample.into_bytes();
        for ([to, from], removed, added) in splices {
            let piece: Vec<u8> = bytes[from.index(bytes.len())..].iter().take(added).copied().collect();
            let to = to.index(bytes.len());
            bytes.splice(to..bytes.len().min(to + removed), piece);
        }
        match nodequake::analyze("input", &bytes) {
            Ok(report) => prop_assert!(!report.plans.is_empty()),
            Err(error) => prop_assert!(error.to_string().ends_with('.')),
        }
    }

    #[test]
    fn applying_the_diff_to_before_gives_after(before in diffable(), after in diffable()) {
        let [before, after] = [before, after].map(|value| Model::from_json(&value.to_string()).unwrap());
        let edits = edits(&before, &after);
        let applied = apply(&before, &edits.iter().collect::<Vec<_>>(), 0);
        prop_assert_eq!(canonical(&applied, ""), canonical(&after, ""));
    }

    #[test]
    fn a_link_to_any_plan_gives_the_same_report(entries in prop::collection::vec(entries(), 1..3)) {
        let plan = plan(&entries);
        prop_assert_eq!(view::report(view::link(&plan)), view::report(&plan));
    }

    #[test]
    fn a_planted_secret_reaches_no_output(
        tail in "[ -~é\n]{0,70}",
        around in ["[ -~]{0,8}", "[ -~]{0,8}"],
        places in [prop::collection::vec(any::<bool>(), 0..4), prop::collection::vec(any::<bool>(), 0..4)],
        actions in select(ACTIONS),
        address in select(&[POOL, "thing.a"][..]),
        side in select(&["before_sensitive", "after_sensitive"][..]),
        as_json in any::<bool>(),
    ) {
        let secret = format!("CANARY-7{tail}");
        let (original, mask) = bury(json!(secret), json!(true), &places[0]);
        let marked = with(entry(address, actions, original.clone(), original), json!({side: mask}));
        let (copy, _) = bury(json!(format!("{}{secret}{}", around[0], around[1])), Value::Null, &places[1]);
        let copy = if as_json { json!({"document": copy.to_string()}) } else { copy };
        let plan = plan(&[entry("thing.copy", &["update"], json!({}), copy), marked]);
        prop_assert!(!view::every_output(&plan).contains("CANARY"));
    }
}

/// Outputs follow the `Plan:` line, and nothing counts them, so only resources can be vouched for.
#[test]
fn a_cut_plan_never_reads_as_complete_while_missing_a_change() {
    let small = plan(&[make::update(json!({"a": 1}), json!({"a": 2}))]);
    let plans = samples().into_iter().chain([make::fixture("core-actions", "plan.txt")]);
    let mut complete = 0;
    for (text, step) in
        plans.map(|text| (text, 97)).chain([(small, 1), (make::fixture("surge", "plan.txt"), 1)])
    {
        let changes = |report: &nodequake::report::Report| -> Vec<_> {
            let resources = report.plans.iter().flat_map(|plan| &plan.resources);
            resources.map(|r| (r.address.clone(), r.action, r.impact, r.changes.len())).collect()
        };
        let whole = changes(&view::report(&text));
        let line_ends = text.match_indices('\n').map(|(at, _)| at + 1);
        for end in (0..text.len()).step_by(step).chain(line_ends) {
            let Ok(report) = nodequake::analyze("input", &text.as_bytes()[..end]) else { continue };
            if report.errors.is_empty() && report.plans.iter().all(|plan| plan.status == Status::Complete) {
                assert_eq!(changes(&report), whole, "cut at {end}");
                complete += 1;
            } else {
                assert!(report.reaches(Impact::ClusterDestroyed));
            }
        }
    }
    assert!(complete > 0);
}
